/** The text editor: a plain text area over coloured, numbered lines. */

import { find, make } from "./dom.js";
import { readText } from "./file-text.js";
import { TextHistory } from "./text-history.js";

/**
 * @import { Remark } from "./api.js"
 * @import { Entry } from "./project.js"
 * @import { Snapshot } from "./text-history.js"
 *
 * @typedef {object} FileState What the editor remembers of each file.
 * @property {TextHistory} history
 * @property {[start: number, end: number]} selection
 * @property {[left: number, top: number]} scroll
 */

const LINE_HEIGHT = 20; // as in source.css
const COLOURED_COLUMNS = 400;
const TOKEN = /(?<comment>(?<!\S)#.*)|(?<keyword>^\s*[a-z_]\w*)|(?<number>(?<!\S)[-+.\d][-+.\de]*(?!\S))|\S+|\s+/gis;
const NO_FILE = { text: undefined, excuse: "Add files, or start a new scene." };

const area = find("text", HTMLTextAreaElement);
const backdrop = find("lines", HTMLElement);

/** @type {WeakMap<Entry, FileState>} */
const states = new WeakMap();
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

/** @param {Entry} entry */
function stateOf(entry) {
  const state = states.get(entry) ??
    { history: new TextHistory(), selection: [0, 0], scroll: [0, 0] };
  states.set(entry, state);
  return state;
}

/** @returns {Snapshot} */
function snapshot() {
  return { text: area.value, start: area.selectionStart, end: area.selectionEnd };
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
    if (open && !area.readOnly) {
      stateOf(open).selection = [area.selectionStart, area.selectionEnd];
      stateOf(open).scroll = [area.scrollLeft, area.scrollTop];
    }
    open = entry;
    loaded = load(entry);
  } else if (!area.readOnly) {
    area.ariaLabel = `Text of ${entry.name}`; // it may have been renamed
  }
  return loaded;
}

/** @param {Entry | undefined} entry */
async function load(entry) {
  area.readOnly = true; // what is typed now would go to the wrong file
  const { text, excuse } = entry ? await readText(entry) : NO_FILE;
  if (entry !== open || !area.readOnly) return;
  Object.assign(area, {
    value: text ?? "",
    placeholder: excuse ?? "",
    disabled: text === undefined,
    readOnly: false,
    ariaLabel: entry ? `Text of ${entry.name}` : "File text",
  });
  if (entry) {
    area.setSelectionRange(...stateOf(entry).selection);
    area.scrollTo(...stateOf(entry).scroll);
  }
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

/** @param {KeyboardEvent} event */
function historyKey({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  if (key.toLowerCase() === "z") return shiftKey ? "historyRedo" : "historyUndo";
  return key === "y" && ctrlKey ? "historyRedo" : undefined;
}

/** @param {(entry: Entry, text: string) => void} onEdit */
export function watchEditor(onEdit) {
  /**
   * @param {Event} event
   * @param {string | undefined} command
   */
  function travel(event, command) {
    if (command !== "historyUndo" && command !== "historyRedo") return;
    event.preventDefault();
    const next = open && !area.readOnly && stateOf(open).history.step(command, snapshot());
    if (!open || !next) return;
    area.value = next.text;
    area.setSelectionRange(next.start, next.end);
    textChanged();
    const line = next.text.slice(0, next.start).split("\n").length;
    const offset = line * LINE_HEIGHT - area.scrollTop;
    if (offset < 0 || offset > area.clientHeight) revealLine(line, false);
    onEdit(open, next.text);
  }

  let before = snapshot();
  area.addEventListener("keydown", (event) => travel(event, historyKey(event)));
  area.addEventListener("beforeinput", (event) => {
    travel(event, event.inputType);
    before = snapshot();
  });
  area.addEventListener("input", (event) => {
    textChanged();
    if (!open) return;
    stateOf(open).history.record(before, snapshot(), /** @type {InputEvent} */ (event).inputType);
    onEdit(open, area.value);
  });
  area.addEventListener("scroll", paint);
  new ResizeObserver(paint).observe(area);
}
