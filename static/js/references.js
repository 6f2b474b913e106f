/**
 * Which files a model needs, so that no others are sent. This errs towards too many: the server
 * makes the exact choice among them.
 */

import { decodeLeniently } from "./file-text.js";
import { baseName, folderOf, isRenderable, kindOf, ofKind, stemOf } from "./names.js";

/** @import { Entry } from "./project.js" */

const NAMING_LINE = /(?<=^[ \t]*(?:mtllib|model|include|environment|map_\w+|bump|norm|decal)\s).*/gim;
const EXTENSION = /\.(?:mtl|bin|png|jpe?g|p[gpn]m|webp|tga|bmp|tiff?|gif|psd|hdr|exr|dds|ktx)/gi;
const SELF_CONTAINED = /\.(stl|3mf|zae|off)(\.gz)?$/i;
const LONGEST_NAME = 256;
const GLB_HEADER_BYTES = 20;

/** @type {WeakMap<Blob, Promise<string[]>>} */
const mentionsByBlob = new WeakMap();

/**
 * The part of a file that can hold names.
 * @param {Entry} entry
 */
async function namingPart({ name, blob }) {
  if (/\.gz$/i.test(name)) {
    return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")));
  }
  if (!/\.glb$/i.test(name)) return blob;
  const header = new DataView(await blob.slice(0, GLB_HEADER_BYTES).arrayBuffer());
  return blob.slice(GLB_HEADER_BYTES, GLB_HEADER_BYTES + header.getUint32(12, true));
}

/**
 * Scraps of text that each hold a file's name. In a model of any format, that is what leads up to
 * a known extension.
 * @param {Entry} entry
 */
async function readMentions(entry) {
  const kind = kindOf(entry.name);
  if (SELF_CONTAINED.test(entry.name) || kind === "texture" || kind === "buffer") return [];
  const text = decodeLeniently(await (await namingPart(entry)).arrayBuffer());
  const lines = kind === "model" ? [] : text.match(NAMING_LINE) ?? [];
  const scraps = kind === "scene" ? [] : [...text.matchAll(EXTENSION)].map((match) => {
    const before = text.slice(Math.max(0, match.index - LONGEST_NAME), match.index);
    return before.split(/[\p{Cc}"]/u).at(-1) + match[0];
  });
  return [...new Set([...lines, ...scraps])];
}

/** @param {Entry} entry One that can't be read names nothing here; the render will say why. */
function mentionsIn(entry) {
  const mentions = mentionsByBlob.get(entry.blob) ?? readMentions(entry).catch(() => []);
  mentionsByBlob.set(entry.blob, mentions);
  return mentions;
}

/**
 * Matches the name however it is written: with any case, escapes, code page or UDIM tile.
 * @param {string} name
 */
function spellings(name) {
  const parts = name.normalize().split(/(?:[^\w.-]|1\d{3}(?!\d))+/);
  const pattern = parts.join(".*").replace(/\.(?!\*)/g, "\\.");
  return new RegExp(`(?<![\\w-])${pattern}(?![\\w-])`, "i");
}

/**
 * Returns a function that gives the files which a mention may mean. Failing those, an image in
 * another format will do.
 * @param {Entry[]} entries
 */
function makeFinder(entries) {
  const known = entries.map((entry) => ({
    entry,
    exact: spellings(baseName(entry.name).replace(/\.gz$/i, "")),
    converted: kindOf(entry.name) === "texture" ? spellings(stemOf(entry.name)) : undefined,
  }));
  return (/** @type {string} */ mention, /** @type {Entry} */ from) => {
    const exact = known.filter((file) => file.exact.test(mention));
    const fits = exact.length || kindOf(mention.trim()) === "material"
      ? exact
      : known.filter(({ converted }) => converted?.test(baseName(mention)));
    const found = fits.map(({ entry }) => entry);
    const beside = found.filter(({ name }) => folderOf(name) === folderOf(from.name));
    const outdone = (/** @type {Entry} */ entry) => !beside.includes(entry) &&
      beside.some(({ name }) => baseName(name) === baseName(entry.name));
    return /[/\\]/.test(mention) ? found : found.filter((entry) => !outdone(entry));
  };
}

/**
 * The files that these name, and so on, after themselves.
 * @param {Entry[]} roots
 * @param {ReturnType<typeof makeFinder>} find
 */
async function follow(roots, find) {
  const reached = new Set(roots);
  let whole = true;
  for (const entry of reached) {
    for (const mention of await mentionsIn(entry)) {
      const found = find(mention, entry);
      whole &&= found.length > 0;
      for (const file of found) reached.add(file);
    }
  }
  return { files: [...reached], whole };
}

/**
 * What the server may take although nothing names it: an MTL beside the model, or the only image.
 * @param {Entry} main
 * @param {Entry[]} named Itself, and the files that it names.
 * @param {Entry[]} entries
 */
function sparesFor(main, named, entries) {
  const isBare = named.length === 1 && kindOf(main.name) === "model";
  const others = entries.filter((entry) => !named.includes(entry));
  const beside = others.filter(({ name }) => folderOf(name) === folderOf(main.name));
  const shared = beside.some(({ name }) => isRenderable(name));
  const libraries = ofKind(beside, "material").filter(({ name }) => {
    return !shared || [stemOf(main.name), baseName(main.name)].includes(stemOf(name));
  });
  const images = ofKind(beside, "texture");
  return isBare && !shared && !libraries.length && images.length === 1 ? images : libraries;
}

/**
 * The main file, and then all that it may need. Archives may hold what is found nowhere else.
 * @param {Entry} main
 * @param {Entry[]} entries
 */
export async function neededBy(main, entries, find = makeFinder(entries)) {
  const named = (await follow([main], find)).files;
  const spares = sparesFor(main, named, entries);
  const { files, whole } = await follow([...named, ...spares], find);
  return whole ? files : [...new Set([...files, ...ofKind(entries, "archive")])];
}

/**
 * The materials, textures and buffers that only this scene or model needs.
 * @param {Entry} owner
 * @param {Entry[]} entries
 */
export async function belongingsOf(owner, entries) {
  const find = makeFinder(entries);
  let own = ofKind(await neededBy(owner, entries, find), "material", "texture", "buffer");
  for (const other of ofKind(entries, "scene", "model")) {
    if (other === owner || !own.length) continue;
    const theirs = await neededBy(other, entries, find);
    own = own.filter((entry) => !theirs.includes(entry));
  }
  return own;
}

/**
 * What to show first: a scene that no other includes, or else a model.
 * @param {Entry[]} entries
 */
export async function firstMain(entries) {
  const scenes = ofKind(entries, "scene");
  const find = makeFinder(scenes);
  const included = new Set();
  for (const scene of scenes) {
    for (const mention of await mentionsIn(scene)) {
      for (const part of find(mention, scene)) included.add(part);
    }
  }
  const outermost = scenes.filter((scene) => !included.has(scene));
  return [...outermost, ...scenes, ...ofKind(entries, "model")].at(0);
}
