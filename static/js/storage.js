/**
 * Keeps the workspace across reloads. Typed text and settings are one JSON record, written at once.
 * A tab reads its own copy, and a new tab the latest. Other files go to IndexedDB, by id.
 */

import { kindOf } from "./names.js";
import { Project } from "./project.js";
import { workspace } from "./workspace.js";

/**
 * @import { Entry } from "./project.js"
 * @import { Removal } from "./workspace.js"
 *
 * @typedef {Omit<Entry, "blob">} KeptEntry
 * @typedef {Pick<Project, "id" | "example" | "main" | "openId" | "settings" | "view">
 *   & {entries: KeptEntry[]}} KeptProject
 *
 * @typedef {object} Kept
 * @property {number} version
 * @property {Record<string, string>} options
 * @property {string} current
 * @property {KeptProject[]} projects
 * @property {{verb: Removal["verb"], project: string, entries: KeptEntry[]}[]} removals
 */

/** Raise it when the format changes. Each version has its own keys, so none spoils another's. */
const VERSION = 1;
const KEY = `raypost-workspace-${VERSION}`;
const FILES = "files";
const MOST_BYTES = 100e6;
const MOST_FILES = 1000;

/** @type {string | undefined} */
let written;
/** @type {Set<string>} The ids of the files in the database. */
let stored = new Set();
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function fileStore() {
  if (!database) {
    const request = indexedDB.open(KEY);
    request.onupgradeneeded = () => request.result.createObjectStore(FILES);
    database = settled(request);
  }
  return (await database).transaction(FILES, "readwrite").objectStore(FILES);
}

/** @param {Entry} entry */
function isOnlyOnDisk({ typed, url }) {
  return typed === undefined && !url;
}

/** @param {Project} project The files to keep of it. Of a very large one, only what is written. */
function worthKeeping({ entries }) {
  const readable = entries.filter(({ name }) => kindOf(name) !== "unsupported");
  const bytes = readable.reduce((sum, { blob }) => sum + blob.size, 0);
  const small = bytes <= MOST_BYTES && readable.length <= MOST_FILES;
  return small ? readable : readable.filter((entry) => !isOnlyOnDisk(entry));
}

/** @param {Entry[]} entries */
async function storeFiles(entries) {
  const before = stored;
  const now = (stored = new Set(entries.map(({ id }) => id)));
  const added = entries.filter(({ id }) => !before.has(id));
  const gone = [...before].filter((id) => !now.has(id));
  if (!added.length && !gone.length) return;
  const store = await fileStore();
  for (const id of gone) store.delete(id);
  for (const { id, blob } of added) store.put(blob, id);
}

/** @param {Record<string, string>} options */
export function keep(options) {
  const projects = workspace.projects.map((project) => {
    const { id, example, main, openId, settings, view } = project;
    return { id, example, main, openId, settings, view, entries: worthKeeping(project) };
  });
  const removals = workspace.removals.map(({ verb, project, entries }) => {
    return { verb, project: project.id, entries: entries.filter(({ edited }) => edited) };
  });
  /** @type {Kept} */
  const kept = { version: VERSION, options, current: workspace.current.id, projects, removals };
  written = JSON.stringify(kept, (key, value) => (key === "blob" ? undefined : value));
  // The files are still on disk, so a failure to keep them loses nothing.
  storeFiles(projects.flatMap(({ entries }) => entries).filter(isOnlyOnDisk)).catch(() => {});
  try {
    sessionStorage.setItem(KEY, written);
    localStorage.setItem(KEY, written);
  } catch {
    // Storage is full or blocked, which isKept tells.
  }
}

/** Whether the text would outlive this tab. It won't if another tab has written since. */
export function isKept() {
  try {
    return localStorage.getItem(KEY) === written;
  } catch {
    return false;
  }
}

/** @param {KeptEntry} entry */
async function contentOf({ id, typed, url }) {
  if (typed !== undefined) return new Blob([typed]);
  if (url) return fetch(url).then((response) => (response.ok ? response.blob() : undefined));
  stored.add(id);
  return /** @type {Promise<Blob | undefined>} */ (settled((await fileStore()).get(id)));
}

/** @param {KeptEntry[]} kept Those whose content is gone are left out. */
async function revive(kept) {
  const entries = kept.map(async (entry) => {
    const blob = await contentOf(entry).catch(() => undefined);
    return blob ? [{ ...entry, blob }] : [];
  });
  return (await Promise.all(entries)).flat();
}

/** @returns {Kept | undefined} */
function read() {
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "");
    return kept.version === VERSION ? kept : undefined;
  } catch {
    return undefined;
  }
}

/** Fills the workspace with what was kept, and returns the options. */
export async function restore() {
  const kept = read();
  if (!kept) return {};
  const projects = await Promise.all(kept.projects.map(async (saved) => {
    const project = Object.assign(new Project([]), saved, { entries: await revive(saved.entries) });
    const packed = project.entries.some(({ name }) => kindOf(name) === "archive");
    if (!packed && !project.find(project.main)) project.chooseMain(undefined);
    if (!project.find(project.settings.environment)) delete project.settings.environment;
    return project;
  }));
  const byId = new Map(projects.map((project) => [project.id, project]));
  for (const { verb, project: id, entries } of kept.removals) {
    const project = byId.get(id) ?? Object.assign(new Project([]), { id });
    byId.set(id, project);
    if (entries.length) workspace.removals.push({ verb, project, entries: await revive(entries) });
  }
  workspace.projects = projects.filter(({ entries }) => entries.length);
  const last = workspace.projects.find(({ id }) => id === kept.current) ?? workspace.projects[0];
  if (last) workspace.current = last;
  return kept.options;
}

/** Empties the database, also of what other tabs have left. The next `keep` does the rest. */
export async function forgetFiles() {
  stored.clear();
  await fileStore().then((store) => settled(store.clear())).catch(() => {});
}
