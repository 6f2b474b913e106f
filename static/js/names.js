/** What a file's name tells. The server has the last word on what a file is. */

/**
 * @typedef {"scene" | "model" | "buffer" | "material" | "texture" | "archive" | "unsupported"
 *   | "other"} Kind
 */

/** @type {[Kind, RegExp][]} */
const KINDS = [
  ["scene", /\.(scn|scene)(\.gz)?$/i],
  ["model", /\.(gltf|glb|obj|stl|ply|3mf|fbx|dae|zae|3ds|off)(\.gz)?$/i],
  ["buffer", /\.bin(\.gz)?$/i],
  ["material", /\.mtl(\.gz)?$/i],
  ["texture", /\.(png|jpe?g|p[gpn]m|webp|tga|bmp|tiff?|gif|psd|hdr|exr)(\.gz)?$/i],
  ["archive", /\.(zip|tar|tgz|tar\.gz)$/i],
  ["unsupported", /\.(blend\d?|usd[acz]?|ste?p|ige?s|3dm|skp|wrl|x3d|amf|lwo|max|c4d|rar|7z)$/i],
];

/**
 * @param {string} name
 * @returns {Kind}
 */
export function kindOf(name) {
  return KINDS.find(([, pattern]) => pattern.test(name))?.[0] ?? "other";
}

/**
 * @template {{name: string}} T
 * @param {T[]} files
 * @param {...Kind} kinds
 */
export function ofKind(files, ...kinds) {
  return files.filter(({ name }) => kinds.includes(kindOf(name)));
}

/** @param {string} name */
export function isRenderable(name) {
  return ["scene", "model"].includes(kindOf(name));
}

/** @param {string} name Light of any brightness, as an environment has it. */
export function isPanorama(name) {
  return /\.(hdr|exr)$/i.test(name);
}

/** @param {string} path */
export function baseName(path) {
  return path.replace(/^.*[/\\]/s, "");
}

/** @param {string} path The result ends in a slash, unless it is empty. */
export function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** @param {string} path */
export function stemOf(path) {
  return baseName(path).replace(/\.[^.]*(\.gz)?$/i, "");
}

/**
 * @param {string} one
 * @param {string} other
 */
export function sameBaseName(one, other) {
  return baseName(one).toLowerCase() === baseName(other).toLowerCase();
}
