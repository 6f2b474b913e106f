/** The files on the page, and which of them is the main one. */

/**
 * @typedef {"scene" | "model" | "buffer" | "material" | "texture" | "archive" | "other"} Kind
 *
 * @typedef {object} Entry
 * @property {string} name The path, with its folders.
 * @property {Blob} blob
 * @property {string} [url] Where an example's file came from.
 * @property {string} [typed] The text, once it has been edited here.
 *
 * @typedef {object} Workspace
 * @property {Entry[]} entries
 * @property {string} [main] The file that the user last meant to see.
 * @property {string} [example] The example that this is, as long as nothing in it has changed.
 */

/** @type {[Kind, RegExp][]} */
const KINDS = [
  ["scene", /\.(scn|scene)$/i],
  ["model", /\.(gltf|glb|obj|stl|ply|3mf|fbx|dae|zae|3ds|off)(\.gz)?$/i],
  ["buffer", /\.bin$/i],
  ["material", /\.mtl$/i],
  ["texture", /\.(png|jpe?g|p[gpn]m|webp|tga|bmp|tiff?|gif|psd|hdr|exr)$/i],
  ["archive", /\.(zip|tar|tgz|tar\.gz)$/i],
];

/**
 * A guess from the name. The server has the last word on what a file is.
 * @param {string} name
 * @returns {Kind}
 */
export function kindOf(name) {
  return KINDS.find(([, pattern]) => pattern.test(name))?.[0] ?? "other";
}

/**
 * @param {Entry[]} entries
 * @param {...Kind} kinds
 */
export function ofKind(entries, ...kinds) {
  return entries.filter(({ name }) => kinds.includes(kindOf(name)));
}

/** @param {Entry[]} entries */
export function hasArchive(entries) {
  return ofKind(entries, "archive").length > 0;
}

/** @param {Entry[]} entries */
function mainCandidates(entries) {
  const scenes = ofKind(entries, "scene");
  return scenes.length ? scenes : ofKind(entries, "model");
}

/**
 * The main file, where the names alone leave no doubt.
 * @param {Entry[]} entries
 */
export function obviousMain(entries) {
  const candidates = mainCandidates(entries);
  return candidates.length === 1 && !hasArchive(entries) ? candidates[0].name : undefined;
}

/** @param {Workspace} workspace */
export function mainName({ entries, main }) {
  return main ?? obviousMain(entries);
}

/**
 * The main scene, or for a model its materials, as those are what people change by hand.
 * @param {Workspace} workspace
 * @returns {Entry | undefined}
 */
export function firstToEdit(workspace) {
  const { entries } = workspace;
  const name = mainName(workspace);
  const main = entries.filter((entry) => entry.name === name);
  return [...ofKind(main, "scene"), ...ofKind(entries, "material"), ...main, ...entries][0];
}

/**
 * Adds files, in place of any with the same names. An untouched example gives way to anything but
 * materials and textures. A new scene or model becomes the main file, unless a model was missed.
 * @param {Workspace} workspace
 * @param {Entry[]} added
 * @param {string[]} missed The files that the last render lacked.
 * @returns {Workspace}
 */
export function withFiles(workspace, added, missed) {
  const supplies = ofKind(added, "buffer", "material", "texture").length === added.length;
  const base = workspace.example && !supplies ? { entries: [], main: undefined } : workspace;
  const byName = new Map([...base.entries, ...added].map((entry) => [entry.name, entry]));
  const modelMissed = missed.some((name) => kindOf(name) === "model");
  const candidates = modelMissed ? ofKind(added, "scene") : mainCandidates(added);
  let main = base.main;
  if (candidates.length === 1) main = candidates[0].name;
  else if (candidates.length || (hasArchive(added) && !missed.length)) main = undefined;
  return { entries: [...byName.values()], main };
}

/**
 * @param {Workspace} workspace
 * @param {Entry} removed
 * @returns {Workspace}
 */
export function withoutFile({ entries, main }, removed) {
  const mainIsGone = removed.name === main || kindOf(removed.name) === "archive";
  const kept = entries.filter((entry) => entry !== removed);
  return { entries: kept, main: mainIsGone ? undefined : main };
}

/**
 * Changes the entry in place. Editing a scene also makes it the main file.
 * @param {Workspace} workspace
 * @param {Entry} entry
 * @param {string} typed
 * @returns {Workspace}
 */
export function withText({ entries, main }, entry, typed) {
  Object.assign(entry, { typed, blob: new Blob([typed]) });
  return { entries, main: kindOf(entry.name) === "scene" ? entry.name : main };
}
