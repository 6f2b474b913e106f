/** The list of a project's files, each with its role. */

import { find, make, onSingleClick, replaceKeepingFocus } from "./dom.js";
import { baseName, folderOf, isRenderable, kindOf } from "./names.js";

/**
 * @import { Entry, Project } from "./project.js"
 *
 * @typedef {object} Actions
 * @property {(entry: Entry) => void} open
 * @property {(name: string) => void} choose
 * @property {(entry: Entry) => void} remove
 */

const MOST_ROWS = 1000;

const list = find("files", HTMLUListElement);

/** @param {number} bytes */
function sizeText(bytes) {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * @param {Project} project
 * @param {string} name
 * @param {boolean} unused
 */
function roleOf({ report, main }, name, unused) {
  const kind = kindOf(name);
  if (kind === "unsupported") return kind;
  if (name === (report?.main ?? main)) return "main";
  if (report?.textures.includes(name)) return "texture";
  if (unused && !isRenderable(name) && kind !== "archive") return "unused";
  return kind === "other" ? "" : kind;
}

/** @param {string} path Its folders are apart, so that they can be the first to be cut short. */
function pathParts(path) {
  return [make("span", { className: "folders" }, folderOf(path)), make("span", {}, baseName(path))];
}

/**
 * @param {string} name
 * @param {string} role
 * @param {boolean} canBeMain
 * @param {Actions} actions
 * @param {Node[]} cells The first holds the name.
 */
function makeRow(name, role, canBeMain, actions, [first, ...rest]) {
  const label = role === "unsupported" ? "Why?" : "Make main";
  const choose = make("button", {
    className: "choose",
    value: `choose ${name}`,
    hidden: !canBeMain,
    ariaLabel: `${label}: ${name}`,
    onclick: () => actions.choose(name),
  }, label);
  const row = make("li", {}, first, choose, make("span", { className: "role" }, role), ...rest);
  row.dataset.role = role;
  return row;
}

/**
 * @param {Project} project
 * @param {Entry} entry
 * @param {Actions} actions
 */
function entryRow(project, entry, actions) {
  const { name, edited, blob } = entry;
  const unused = Boolean(project.needed) && !project.uses(entry);
  const role = roleOf(project, name, unused);
  const standsAlone = isRenderable(name) || role === "unsupported" || role === "archive" && unused;
  const open = make("button", {
    className: edited ? "name edited" : "name",
    value: `open ${entry.id}`,
    title: name,
    ariaLabel: edited ? `${name}, edited` : name,
    ariaCurrent: String(entry.id === project.openId),
    onclick: () => actions.open(entry),
  }, ...pathParts(name));
  const remove = make("button", {
    className: "remove",
    value: `remove ${entry.id}`,
    ariaLabel: `Remove ${name}`,
    onclick: onSingleClick(() => actions.remove(entry)),
  }, "×");
  const size = make("span", { className: "size" }, sizeText(blob.size));
  const canBeMain = standsAlone && role !== "main" && name !== project.main;
  return makeRow(name, role, canBeMain, actions, [open, size, remove]);
}

/**
 * @param {Project} project
 * @param {string} name Of a file inside an archive.
 * @param {Actions} actions
 */
function packedRow(project, name, actions) {
  const role = roleOf(project, name, Boolean(project.report?.unused_files.includes(name)));
  const label = make("span", { className: "name", title: name }, ...pathParts(name));
  const row = makeRow(name, role, isRenderable(name) && role !== "main", actions, [label]);
  row.className = "packed";
  return row;
}

/**
 * Of very many files, those in use and then the models are listed first.
 * @param {Project} project
 */
function listed({ entries, needed = [] }) {
  if (entries.length <= MOST_ROWS) return entries;
  const models = entries.filter(({ name }) => isRenderable(name));
  return [...new Set([...needed, ...models, ...entries])].slice(0, MOST_ROWS);
}

/**
 * @param {Project} project
 * @param {Actions} actions
 */
export function showFiles(project, actions) {
  const rows = [
    ...listed(project).map((entry) => entryRow(project, entry, actions)),
    ...[...project.packed].slice(0, MOST_ROWS).map((name) => packedRow(project, name, actions)),
  ];
  const unlisted = project.entries.length + project.packed.size - rows.length;
  if (unlisted) rows.push(make("li", { className: "packed" }, `and ${unlisted} more`));
  replaceKeepingFocus(list, rows, "add-files");
  list.dataset.inspected = String(Boolean(project.report));
}
