/** The text editor: a plain text area over coloured, numbered lines. */

import { find, make } from "./dom.js";
import { readText } from "./file-text.js";

/** @import { Remark } from "./api.js" */
/** @import { Entry } from "./workspace.js" */

const LINE_HEIGHT = 20; // as in source.css
const COLOURED_COLUMNS = 400;
const TOKEN = /(?<comment>(?<!\S)#.*)|(?<keyword>^\s*[a-z_]\w*)|(?<number>(?<!\S)[-+.\d][-+.\de]*(?!\S))|\S+|\s+/gis;
const NO_FILE = { text: undefined, excuse: "Add files, or start a new scene." };

const area = find("text", HTMLTextAreaElement);
const backdrop = find("lines", HTMLElement);

/** @type {Entry | undefined} */
let open;
let loaded = Promise.resolve();
/** @type {{remarks: Remark[], severity: string}} */
let marks = { remarks: [], severity: "" };
/** @type {string[]} */
let lines = [];

/** @param {string} line */
function colour(line) {
  return [...line.matchAll(TOKEN)].map(({ 0: text, groups = {} }) => {
    const className = Object.keys(groups).find((name) => groups[name]);
    return className ? make("span", { className }, text) : text;
  });
}

/** Paints only the lines in view, so that a long file costs no more than a short one. */
function paint() {
  const first = Math.max(0, Math.floor(area.scrollTop / LINE_HEIGHT) - 1);
  const visible = lines.slice(first, first + area.clientHeight / LINE_HEIGHT + 3);
  const rows = visible.map((text, index) => {
    const number = first + index + 1;
    const marked = marks.remarks.some(({ file, line }) => file === open?.name && line === number);
    const tokens = [...colour(text.slice(0, COLOURED_COLUMNS)), text.slice(COLOURED_COLUMNS)];
    const code = make("span", { className: "code" }, ...tokens);
    const ordinal = make("span", { className: "ordinal" }, String(number));
    return make("div", { className: marked ? marks.severity : "" }, ordinal, code);
  });
  backdrop.replaceChildren(...rows);
  backdrop.style.top = `${first * LINE_HEIGHT - area.scrollTop}px`;
  backdrop.style.setProperty("--scrolled", `${-area.scrollLeft}px`);
}

function textChanged() {
  lines = area.disabled ? [] : area.value.split("\n");
  paint();
}

export function openEntry() {
  return open;
}

export function isTyping() {
  return document.activeElement === area;
}

/**
 * Settles once the text is there, even if an earlier call began to load it.
 * @param {Entry | undefined} entry
 */
export function showEntry(entry) {
  if (!entry || entry !== open) {
    open = entry;
    loaded = load(entry);
  }
  return loaded;
}

/** @param {Entry | undefined} entry */
async function load(entry) {
  area.readOnly = true; // what is typed now would go to the wrong file
  const { text, excuse } = entry ? await readText(entry) : NO_FILE;
  if (entry !== open) return;
  Object.assign(area, {
    value: text ?? "",
    placeholder: excuse ?? "",
    disabled: text === undefined,
    readOnly: false,
    ariaLabel: entry ? `Text of ${entry.name}` : "File text",
  });
  area.setSelectionRange(0, 0);
  area.scrollTo(0, 0);
  textChanged();
}

/**
 * @param {number} line
 * @param {boolean} withCaret
 */
export function revealLine(line, withCaret) {
  if (withCaret) {
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    area.setSelectionRange(start, start);
    area.focus();
  }
  area.scrollTo(0, line * LINE_HEIGHT - area.clientHeight / 2);
}

/**
 * @param {Remark[]} remarks
 * @param {"warning" | "error"} severity
 */
export function markLines(remarks, severity) {
  marks = { remarks, severity };
  paint();
}

/** @param {(entry: Entry, text: string) => void} onEdit */
export function watchEditor(onEdit) {
  area.addEventListener("input", () => {
    textChanged();
    if (open) onEdit(open, area.value);
  });
  area.addEventListener("scroll", paint);
  new ResizeObserver(paint).observe(area);
}
