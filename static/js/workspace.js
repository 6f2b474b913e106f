/** All the projects on the page, and what was removed from them. */

import { isPanorama, isRenderable, kindOf, ofKind } from "./names.js";
import { Project } from "./project.js";

/**
 * @import { Entry } from "./project.js"
 *
 * @typedef {object} Removal
 * @property {"Removed" | "Replaced"} verb
 * @property {Project} project
 * @property {Entry[]} entries
 * @property {string} [main] The project's at that time.
 */

class Workspace {
  /** @type {Project[]} */
  projects = [];
  /** While there are no projects, an empty one stands in. */
  current = new Project([]);
  /** @type {Removal[]} The latest is last. */
  removals = [];

  /** @param {Project} project Joins the others, of which untouched examples give way. */
  show(project) {
    this.projects = this.projects.filter((other) => other === project || !other.isDisposable);
    if (!this.projects.includes(project)) this.projects.push(project);
    this.current = project;
  }

  /**
   * Files that came together stay together: as a new project, or in the one that they are for.
   * @param {Entry[]} added
   */
  add(added) {
    const home = this.#homeFor(added);
    if (!home) {
      const strays = this.current.entries.filter((old) => old.stray && !this.current.uses(old));
      const adopted = strays.filter((old) => !added.some(({ name }) => name === old.name));
      if (adopted.length) this.current.take(adopted);
      this.show(new Project([...added, ...adopted]));
      return;
    }
    const alone = !added.some(({ name }) => isRenderable(name));
    for (const entry of added) {
      const old = home.versionOf(entry.name);
      entry.stray = alone && !old && !home.lacks(entry);
      entry.name = old?.name ?? entry.name;
    }
    const sky = added.find(({ name, stray }) => stray && isPanorama(name));
    if (sky) home.settings.environment = sky.name;
    const subjects = added.filter((entry) => isRenderable(entry.name));
    if (subjects.length === 1 && !home.lacks(subjects[0])) {
      const old = home.find(subjects[0].name);
      if (!old || !home.uses(old)) home.chooseMain(subjects[0].name);
    }
    this.put(home, added);
  }

  /**
   * @param {Entry[]} added
   * @returns {Project | undefined}
   */
  #homeFor(added) {
    const { current } = this;
    const subjects = ofKind(added, "scene", "model", "archive");
    if (added.some((entry) => current.lacks(entry)) && subjects.every((entry) => {
      return current.lacks(entry) || kindOf(entry.name) === "archive";
    })) return current;

    const own = [current, ...this.projects].filter(({ isDisposable }) => !isDisposable);
    if (subjects.length) {
      const revised = own.find((project) => subjects.some(({ name }) => project.versionOf(name)));
      const onlyArchives = ofKind(subjects, "archive").length === subjects.length;
      const wanted = onlyArchives && current.missing.length && !current.skipsMissing;
      return revised ?? (wanted ? current : undefined);
    }
    if (added.some(({ name }) => current.versionOf(name))) return current;
    return ofKind(added, "buffer", "material", "texture").length ? current : undefined;
  }

  /**
   * @param {Project} project
   * @param {Entry[]} added
   */
  put(project, added) {
    const entries = project.put(added);
    if (entries.length) this.removals.push({ verb: "Replaced", project, entries });
    this.show(project);
  }

  /**
   * @param {Project} project
   * @param {Entry[]} entries
   */
  remove(project, entries) {
    this.removals.push({ verb: "Removed", project, entries, main: project.main });
    if (entries.length < project.entries.length) {
      project.take(entries);
      return;
    }
    project.entries = []; // its view and settings wait for an undo
    this.projects = this.projects.filter((other) => other !== project);
    if (project === this.current) this.current = this.projects.at(-1) ?? new Project([]);
  }

  /** Brings back what went last. Typed text that has to make room goes to the end of the queue. */
  undo() {
    const removal = this.removals.pop();
    if (!removal) return;
    const { project, entries, main } = removal;
    const displaced = project.put(entries).filter(({ edited }) => edited);
    if (displaced.length) this.removals.unshift({ verb: "Replaced", project, entries: displaced });
    if (main) project.chooseMain(main);
    this.show(project);
  }

  clear() {
    Object.assign(this, new Workspace());
  }

  get hasEdits() {
    return [...this.projects, ...this.removals].some(({ entries }) => {
      return entries.some(({ edited }) => edited);
    });
  }
}

export const workspace = new Workspace();
