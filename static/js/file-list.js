/** The list of files, each with its role. */

import { find, make } from "./dom.js";
import { hasArchive, kindOf, mainName } from "./workspace.js";

/** @import { Report } from "./api.js" */
/** @import { Entry, Workspace } from "./workspace.js" */
/** @typedef {Record<"open" | "choose" | "remove", (entry: Entry) => void>} Actions */

const list = find("files", HTMLUListElement);

/** @param {number} bytes */
function sizeText(bytes) {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/**
 * The roles that the server has named, by file. Until it has, only the main file may be known.
 * @param {Workspace} workspace
 * @param {Report | undefined} report
 */
function knownRoles(workspace, report) {
  /** @type {Map<string, string>} */
  const roles = new Map();
  for (const name of report?.textures ?? []) roles.set(name, "texture");
  for (const name of report?.unused_files ?? []) roles.set(name, "unused");
  const main = report?.main ?? mainName(workspace);
  return main ? roles.set(main, "main") : roles;
}

/** @param {string} path Its folders are apart, so that they can be the first to be cut short. */
function pathParts(path) {
  const start = path.lastIndexOf("/") + 1;
  const folders = make("span", { className: "folders" }, path.slice(0, start));
  return [folders, make("span", {}, path.slice(start))];
}

/**
 * @param {string} role
 * @param {...Node} cells
 */
function makeRow(role, ...cells) {
  const row = make("li", {}, ...cells);
  row.dataset.role = role;
  return row;
}

/**
 * @param {Entry} entry
 * @param {string | undefined} known
 * @param {boolean} isOpen
 * @param {Actions} actions
 */
function entryRow(entry, known, isOpen, actions) {
  const { name } = entry;
  const kind = kindOf(name);
  const role = known ?? (kind === "other" ? "" : kind);
  const canBeMain = role !== "main" && (kind === "scene" || kind === "model");
  /**
   * @param {keyof Actions} action
   * @param {Partial<HTMLButtonElement>} properties
   * @param {...(Node | string)} label
   */
  const button = (action, properties, ...label) => {
    const common = { className: action, value: action + name };
    const onclick = () => actions[action](entry);
    return make("button", { ...common, ...properties, onclick }, ...label);
  };
  const opener = { className: "name", title: name, ariaLabel: name, ariaCurrent: String(isOpen) };
  return makeRow(
    role,
    button("open", opener, ...pathParts(name)),
    button("choose", { hidden: !canBeMain, ariaLabel: `Make main: ${name}` }, "Make main"),
    make("span", { className: "role" }, role),
    make("span", { className: "size" }, sizeText(entry.blob.size)),
    button("remove", { ariaLabel: `Remove ${name}` }, "×"),
  );
}

/** @param {[string, string]} file The name and role of a file inside an archive. */
function packedRow([name, role]) {
  const label = make("span", { className: "name", title: name }, ...pathParts(name));
  const row = makeRow(role, label, make("span", { className: "role" }, role));
  row.className = "packed";
  return row;
}

/**
 * @param {Workspace} workspace
 * @param {Report | undefined} report
 * @param {Entry | undefined} open The file in the editor.
 * @param {Actions} actions
 */
export function showFiles(workspace, report, open, actions) {
  const { entries } = workspace;
  const roles = knownRoles(workspace, report);
  const rows = entries.map((entry) => {
    return entryRow(entry, roles.get(entry.name), entry === open, actions);
  });
  for (const { name } of entries) roles.delete(name);
  if (hasArchive(entries)) rows.push(...[...roles].reverse().map(packedRow));

  const focused = list.querySelector("button:focus")?.getAttribute("value");
  list.replaceChildren(...rows);
  list.dataset.inspected = String(Boolean(report));
  if (!focused) return;
  const buttons = [...list.querySelectorAll("button")].filter(({ hidden }) => !hidden);
  const same = buttons.find(({ value }) => value === focused);
  (same ?? buttons[0] ?? find("add-files", HTMLElement)).focus();
}
