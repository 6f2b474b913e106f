/** A model or scene, with the files that belong to it and the way it is looked at. */

import { baseName, isRenderable, kindOf, ofKind, sameBaseName } from "./names.js";

/**
 * @import { Report } from "./api.js"
 *
 * @typedef {object} Entry One file. It stays the same object through edits and renames.
 * @property {string} id
 * @property {string} name The path, with its folders.
 * @property {Blob} blob
 * @property {{path: string, batch: string}} [disk] Its name when it came, and what it came with.
 * @property {string} [url] Where an example's file came from.
 * @property {string} [typed] The text, if it was written here.
 * @property {boolean} [edited]
 * @property {boolean} [stray] It came without a model, and may be meant for the next one.
 */

export function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/**
 * @param {string} name
 * @param {string} typed
 * @returns {Entry}
 */
export function textEntry(name, typed) {
  return { id: newId(), name, typed, blob: new Blob([typed]) };
}

export class Project {
  id = newId();
  /** @type {Entry[]} */
  entries;
  /** @type {string | undefined} The example that this is, until one of its files changes. */
  example;
  /** @type {string | undefined} The file to render, which may be inside an archive. */
  main;
  /** @type {string | undefined} The id of the file in the editor. */
  openId;
  /** @type {Record<string, string>} The options that suit only this model, such as its up axis. */
  settings = {};
  /** @type {Record<string, string>} */
  view = {};

  /** @type {Entry[] | undefined} What the main file may need. */
  needed;
  /** @type {Report | undefined} What the last render made of that. */
  report;
  /** @type {string[]} What the last render lacked. */
  missing = [];
  skipsMissing = false;
  /** @type {Set<string>} The names that the server has found in the archives. */
  packed = new Set();

  /**
   * @param {Entry[]} entries
   * @param {string} [example]
   */
  constructor(entries, example) {
    this.entries = entries;
    this.example = example;
  }

  get title() {
    return baseName(this.main ?? this.entries[0]?.name ?? "");
  }

  /** Whether nothing in it is the user's. */
  get isDisposable() {
    return this.entries.every(({ disk }) => this.example && !disk);
  }

  get openEntry() {
    return this.entries.find(({ id }) => id === this.openId);
  }

  /** The main scene, or for a model its materials, as those are what people change by hand. */
  get firstToEdit() {
    const files = this.needed ?? [];
    return [...ofKind(files, "scene"), ...ofKind(files, "material"), ...files].at(0);
  }

  get hasSeveralModels() {
    const names = [...this.entries.map(({ name }) => name), ...this.packed];
    return names.filter(isRenderable).length > 1;
  }

  /** @param {string | undefined} name */
  find(name) {
    return this.entries.find((entry) => entry.name === name);
  }

  /** @param {Entry} entry */
  uses(entry) {
    return Boolean(this.needed?.includes(entry)) && !this.report?.unused_files.includes(entry.name);
  }

  /** @param {Entry} entry */
  lacks(entry) {
    return this.missing.some((name) => sameBaseName(name, entry.name));
  }

  /**
   * The file of which this is a new version. One that was picked by itself has lost its folders.
   * @param {string} name
   */
  versionOf(name) {
    const exact = this.find(name);
    if (exact || name.includes("/")) return exact;
    const alike = this.entries.filter((entry) => baseName(entry.name) === name);
    const likely = alike.length > 1 ? alike.filter((entry) => this.uses(entry)) : alike;
    return likely.length === 1 ? likely[0] : undefined;
  }

  /** @param {string | undefined} name */
  chooseMain(name) {
    if (name === this.main) return;
    const { environment } = this.settings;
    this.settings = environment ? { environment } : {};
    this.view = {};
    this.main = name;
    this.openId = undefined;
    this.#forgetRender();
  }

  /**
   * Adds files in place of any with the same names, and returns those.
   * @param {Entry[]} added
   */
  put(added) {
    const byName = new Map(this.entries.map((entry) => [entry.name, entry]));
    const replaced = added.flatMap((entry) => {
      const old = byName.get(entry.name);
      byName.set(entry.name, entry);
      if (old && old.id === this.openId) this.openId = entry.id;
      return old ?? [];
    });
    this.entries = [...byName.values()];
    if (replaced.length) this.example = undefined;
    if (ofKind(replaced, "archive").length) this.#forgetArchives();
    this.#forgetRender();
    return replaced;
  }

  /** @param {Entry[]} removed */
  take(removed) {
    this.entries = this.entries.filter((entry) => !removed.includes(entry));
    if (removed.some(({ stray }) => !stray)) this.example = undefined;
    if (ofKind(removed, "archive").length) this.#forgetArchives();
    if (removed.some(({ name }) => name === this.main)) this.chooseMain(undefined);
    if (!this.find(this.settings.environment)) delete this.settings.environment;
    this.#forgetRender();
  }

  /**
   * Typing in a scene that is no part of the picture makes it the main file.
   * @param {Entry} entry
   * @param {string} typed
   */
  edit(entry, typed) {
    Object.assign(entry, { typed, blob: new Blob([typed]), edited: true });
    this.example = undefined;
    if (kindOf(entry.name) === "scene" && this.needed && !this.needed.includes(entry)) {
      this.chooseMain(entry.name);
      this.openId = entry.id;
    }
  }

  /**
   * @param {Entry} entry
   * @param {string} name
   */
  rename(entry, name) {
    if (this.main === entry.name) this.main = name;
    if (this.settings.environment === entry.name) this.settings.environment = name;
    entry.name = name;
    this.example = undefined;
    this.#forgetRender();
  }

  /** @param {string[]} names Those that the server has mentioned. */
  notePacked(names) {
    if (!ofKind(this.needed ?? [], "archive").length) return;
    for (const name of names) if (!this.find(name)) this.packed.add(name);
  }

  #forgetArchives() {
    if (!this.find(this.main)) this.main = undefined;
    this.packed.clear();
  }

  #forgetRender() {
    this.needed = this.report = undefined;
    this.missing = [];
    this.skipsMissing = false;
  }
}
