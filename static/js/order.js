/** What to ask of the server for a project: the files that it needs, and the options. */

import { decodeLeniently } from "./file-text.js";
import { isRenderable, kindOf, ofKind } from "./names.js";
import { firstMain, neededBy } from "./references.js";

/**
 * @import { Entry, Project } from "./project.js"
 * @typedef {{files: Entry[], options: Record<string, string>}} Order
 * @typedef {{main: Entry, entries: Entry[]}} Model A main file among the files around it.
 */

const SIGNATURE_BYTES = 4096;

/**
 * The server refuses such a file by its start, with advice, so the rest needn't travel.
 * @param {Entry} entry
 */
function abridged(entry) {
  if (kindOf(entry.name) !== "unsupported") return entry;
  return { ...entry, blob: entry.blob.slice(0, SIGNATURE_BYTES) };
}

/**
 * Without a loose scene or model to start from, the choice is the server's.
 * @param {Entry[]} entries
 * @param {Entry | undefined} main
 */
async function filesFor(entries, main) {
  if (main && kindOf(main.name) === "unsupported") return [main];
  if (main && kindOf(main.name) !== "archive") return neededBy(main, entries);
  const archives = main ? [main] : ofKind(entries, "archive");
  return archives.length ? [...archives, ...ofKind(entries, "material", "texture", "buffer")]
    : entries;
}

/**
 * Settles the project's main file and what that needs.
 * @param {Project} project
 * @param {AbortSignal} signal
 */
export async function resolve(project, signal) {
  const { entries, settings } = project;
  const main = project.main ? project.find(project.main) : await firstMain(entries);
  const files = await filesFor(entries, main);
  signal.throwIfAborted();
  project.main ??= main?.name;
  project.needed = [...new Set(files.concat(project.find(settings.environment) ?? []))];
}

/**
 * @param {Project} project One that is resolved.
 * @param {Record<string, string>} chosen The options that hold for every project.
 * @returns {Order}
 */
export function pictureOrder(project, chosen) {
  const { main, needed = [] } = project;
  const options = { ...chosen, ...project.settings, ...project.view };
  const rivals = needed.filter(({ name }) => isRenderable(name) || kindOf(name) === "archive");
  const obvious = rivals.every(({ name }) => name === main);
  if (main && !obvious && kindOf(main) !== "archive") options.main = main;
  if (project.skipsMissing) options.missing = "skip";
  return { files: needed.map(abridged), options };
}

/**
 * Adds an earlier model to compare with. Its files get a folder of their own, since two versions
 * often have the same names.
 * @param {Order} order
 * @param {string} main
 * @param {Model} earlier
 * @returns {Promise<Order>}
 */
export async function comparisonOrder({ files, options }, main, earlier) {
  /**
   * @param {string} folder
   * @param {Entry[]} entries
   */
  const moved = (folder, entries) => entries.map((one) => ({ ...one, name: folder + one.name }));
  const before = await neededBy(earlier.main, earlier.entries);
  return {
    files: [...moved("before/", before), ...files],
    options: { ...options, main, against: `before/${earlier.main.name}` },
  };
}

/**
 * Every model of the project, each in its own view.
 * @param {Project} project
 * @param {Record<string, string>} chosen
 * @returns {Order}
 */
export function catalogOrder({ entries }, chosen) {
  const files = entries.filter(({ name }) => {
    return !["unsupported", "other"].includes(kindOf(name)) || /(^|\/)raypost\.options$/.test(name);
  });
  return { files, options: { ...chosen, failed: "skip" } };
}

/**
 * Whether the picture will be a photo, by an option or by a line of the scene.
 * @param {Order} order
 */
export async function isPhoto({ files, options }) {
  if (options.look) return options.look === "photo";
  const [scene] = ofKind(files, "scene");
  const bytes = await scene?.blob.arrayBuffer().catch(() => undefined);
  return Boolean(bytes && /^[ \t]*photo\b/m.test(decodeLeniently(bytes)));
}

/**
 * The same picture, no larger than this, and as quick as can be.
 * @param {Order} order
 * @param {number} side
 * @param {boolean} photo
 * @returns {Order}
 */
export function draftOrder({ files, options }, side, photo) {
  const asked = Number(options.size) || Math.max(Number(options.width), Number(options.height));
  const size = String(Math.min(asked || side, side));
  return { files, options: { ...options, size, samples: "1", ...(photo && { look: "studio" }) } };
}
