// Shows the manifest that the page holds. Cards are made only as they come into view.

/**
 * @typedef {{file?: string, line?: number, detail: string}} Message
 * @typedef {{triangles: number, dimensions: number[] | null, unit: string | null, format: string,
 *   exporter: string | null, materials: string[]}} Report
 * @typedef {{model: string, picture?: string, picture_sha256?: string, inspect?: Report,
 *   inputs?: {path: string}[], warnings?: Message[], warning_count?: number,
 *   error?: Message}} Entry
 */

const CARDS_AT_ONCE = 96;
/** @type {Record<string, number>} */
const METRES = { um: 1e-6, mm: 1e-3, cm: 1e-2, in: 0.0254, ft: 0.3048 };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const order = /** @type {HTMLSelectElement} */ (byId("order"));
const details = /** @type {HTMLDialogElement} */ (byId("details"));
const whole = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @type {Entry[]} */
const entries = JSON.parse(byId("manifest").textContent ?? "").models;
/** @type {Entry[]} */
let shown = [];
let opened = 0;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {string} path */
const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);
/** @param {string} path */
const nameOf = (path) => path.slice(folderOf(path).length);
/** @param {Entry} entry */
const hasProblem = (entry) => Boolean(entry.error || entry.warning_count);
/** @param {Entry} entry */
const trianglesOf = (entry) => entry.inspect?.triangles ?? 0;
/** @param {Entry} entry */
const sizeOf = ({ inspect }) =>
  Math.max(0, ...(inspect?.dimensions ?? [])) * (METRES[inspect?.unit ?? ""] ?? 1);
/** @param {string} text */
const folded = (text) => text.normalize().toLowerCase();
const currentFolder = () => new URLSearchParams(location.hash.slice(1)).get("in") ?? "";

/** @param {Entry} entry */
function dimensionsOf({ inspect }) {
  if (!inspect?.dimensions) return "";
  const sides = inspect.dimensions.map((side) => short.format(side));
  return `${sides.join(" × ")} ${inspect.unit ?? ""}`;
}

/** The manifest spells a byte that is no UTF-8 as \xNN. @param {Entry} entry */
function addressOf({ picture = "", picture_sha256: digest = "" }) {
  const path = picture.split("/").map(encodeURIComponent).join("/");
  return `./${path.replace(/%5Cx([89A-F][0-9A-F])/g, "%$1")}?${digest.slice(0, 8)}`;
}

/** @param {Entry} entry */
function stageFor(entry) {
  if (!entry.picture) return make("span", { className: "stage broken" }, "Not drawn");
  const image = make("img", { loading: "lazy", alt: "", src: addressOf(entry) });
  return make("span", { className: "stage" }, image);
}

/** @param {Entry} entry @param {number} index */
function cardFor(entry, index) {
  const triangles = trianglesOf(entry) ? counted(trianglesOf(entry), "triangle") : "";
  const lines = [folderOf(entry.model), dimensionsOf(entry), entry.error?.detail ?? triangles];
  const card = make("button", { className: "card", title: entry.model, onclick: () => show(index) },
    stageFor(entry),
    make("span", { className: "caption" },
      make("b", {}, ...nameOf(entry.model).split(/(?=\.[^.]*$)/).map((part) =>
        make("span", {}, part))),
      ...lines.map((line) => make("small", {}, line))));
  if (entry.warning_count) {
    card.append(make("span", { className: "badge warning" },
      counted(entry.warning_count, "warning")));
  }
  return make("li", {}, card);
}

/** @param {Message} message @param {string} className */
function noteFor({ file, line, detail }, className) {
  return make("p", { className }, `${file ?? ""}${line ? `:${line}` : ""}${file ? ": " : ""}`,
    detail);
}

/** Opens the details of one of the models that are shown. @param {number} index */
function show(index) {
  const entry = shown[index];
  if (!entry) return;
  opened = index;
  const folder = folderOf(entry.model);
  const facts = Object.entries({
    Folder: folder,
    Dimensions: dimensionsOf(entry),
    Triangles: entry.inspect && whole.format(trianglesOf(entry)),
    Format: entry.inspect?.format,
    Exporter: entry.inspect?.exporter,
    Materials: entry.inspect?.materials.join(", "),
    Files: entry.inputs?.map(({ path }) =>
      path.startsWith(folder) ? path.slice(folder.length) : path).join("\n"),
  }).flatMap(([term, text]) => text ? [make("dt", {}, term), make("dd", {}, text)] : []);
  const close = make("button",
    { className: "close", ariaLabel: "Close", onclick: () => details.close() }, "✕");
  details.replaceChildren(stageFor(entry), make("div", { className: "facts" },
    make("h2", {}, nameOf(entry.model)), make("dl", {}, ...facts),
    ...(entry.error ? [noteFor(entry.error, "error")] : []),
    ...(entry.warnings ?? []).map((warning) => noteFor(warning, "warning"))), close);
  if (!details.open) details.showModal();
  close.focus();
}

/** How many models lie below each folder. */
function countFolders() {
  /** @type {Map<string, number>} */
  const counts = new Map([["", entries.length]]);
  for (const { model } of entries) {
    for (let end = 0; (end = model.indexOf("/", end) + 1);) {
      counts.set(model.slice(0, end), (counts.get(model.slice(0, end)) ?? 0) + 1);
    }
  }
  return counts;
}

/** The tree is open on the way to the current folder. A large one omits folders of one model. */
function showFolders() {
  const current = currentFolder();
  const links = [...folders].flatMap(([folder, count]) => {
    const path = folder.slice(0, -1);
    if (!current.startsWith(folderOf(path)) || (count === 1 && folders.size > 100)) return [];
    const link = make("a", { href: `#${new URLSearchParams({ in: folder })}` },
      make("span", {}, nameOf(path) || "All"), make("small", {}, whole.format(count)));
    link.style.setProperty("--depth", String(path.split("/").length - 1));
    if (folder === current) link.ariaCurrent = "page";
    return [link];
  });
  byId("folders").replaceChildren(...links);
  byId("folders").hidden = links.length < 2;
}

function showMore() {
  const start = byId("grid").childElementCount;
  const next = shown.slice(start, start + CARDS_AT_ONCE);
  byId("grid").append(...next.map((entry, index) => cardFor(entry, start + index)));
  byId("more").hidden = start + next.length >= shown.length;
  nearEnd.disconnect();
  nearEnd.observe(byId("more"));
}

function showModels() {
  const words = folded(search.value).split(/\s+/);
  const folder = currentFolder();
  const onlyProblems = byId("problems").ariaPressed === "true";
  shown = entries.filter((entry, index) => entry.model.startsWith(folder) &&
    (!onlyProblems || hasProblem(entry)) && words.every((word) => texts[index].includes(word)));
  const measure = order.value === "size" ? sizeOf : trianglesOf;
  if (order.value !== "name") shown.sort((a, b) => measure(b) - measure(a));
  byId("status").textContent = shown.length === entries.length ? ""
    : `${whole.format(shown.length)} of ${counted(entries.length, "model")}`;
  byId("grid").replaceChildren();
  showMore();
}

const folders = countFolders();
const texts = entries.map(({ model, inspect }) => folded(`${model} ${inspect?.materials ?? ""}`));
const nearEnd = new IntersectionObserver(([end]) => end.isIntersecting && showMore(),
  { rootMargin: "600px" });
const problems = entries.filter(hasProblem).length;

byId("totals").textContent = `${counted(entries.length, "model")} · ` +
  counted(entries.reduce((sum, entry) => sum + trianglesOf(entry), 0), "triangle");
byId("problems").textContent = `${whole.format(problems)} to check`;
byId("problems").hidden = !problems;
byId("problems").onclick = () => {
  byId("problems").ariaPressed = String(byId("problems").ariaPressed !== "true");
  showModels();
};
byId("more").onclick = showMore;
search.oninput = order.onchange = showModels;
details.addEventListener("click", (event) => {
  if (event.target === details) details.close();
});
details.addEventListener("keydown", ({ key }) => {
  if (key === "ArrowLeft" || key === "ArrowRight") show(opened + (key === "ArrowLeft" ? -1 : 1));
});
onhashchange = () => {
  showFolders();
  showModels();
  scrollTo(0, 0);
};
showFolders();
showModels();

export {};
