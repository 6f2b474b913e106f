/** The panel of projects, files and text: what it shows, and what its controls do. */

import { problemOf } from "./api.js";
import { askName, confirmClearing } from "./dialogs.js";
import { find, onClick, saveAs } from "./dom.js";
import * as editor from "./editor.js";
import { markExample } from "./examples.js";
import { showFiles } from "./file-list.js";
import { baseName, folderOf, isRenderable, ofKind, stemOf } from "./names.js";
import { showProblem, showWarnings } from "./notices.js";
import { showSettings } from "./options.js";
import { newId, textEntry } from "./project.js";
import { showProjects, showRemoval } from "./project-list.js";
import { belongingsOf, neededBy } from "./references.js";
import { workspace } from "./workspace.js";
import { zip } from "./zip.js";

/**
 * @import { Picture, Problem, Remark } from "./api.js"
 * @import { Entry, Project } from "./project.js"
 *
 * @typedef {object} Listeners
 * @property {() => void} onFiles The files have changed, or which of them is shown.
 * @property {() => void} onText
 * @property {() => void} onOpen
 * @property {() => void} onClear
 */

const MOST_COMPARISONS = 500;

/** @type {Listeners} */
let listeners;
/** @type {Entry | undefined} The file that the page opened unasked, until the user does a thing. */
let offered;

/** The models that the current one could be compared with, its replaced versions among them. */
function comparisons() {
  const { current, projects, removals } = workspace;
  const main = current.find(current.main);
  if (!main || !isRenderable(main.name)) return [];
  const replaced = removals.filter(({ verb }) => verb === "Replaced").reverse();
  const groups = [
    ...replaced.map(({ project, entries }) => {
      const rest = project.entries.filter((now) => !entries.some(({ name }) => name === now.name));
      return { note: " (replaced)", mains: entries, entries: [...entries, ...rest] };
    }),
    ...projects.map(({ entries }) => ({ note: "", mains: entries, entries })),
  ];
  return groups.flatMap(({ note, mains, entries }) => {
    return ofKind(mains, "scene", "model").filter((other) => other !== main).map((other) => {
      return { label: other.name + note, model: { main: other, entries } };
    });
  }).slice(0, MOST_COMPARISONS);
}

/** Brings the panel, and the controls that depend on the files, up to date. */
export function showSource() {
  const project = workspace.current;
  if (!project.openEntry) {
    offered = project.firstToEdit;
    project.openId = offered?.id;
  }
  showProjects(workspace.projects, project, { show: showProject, remove: removeProject });
  showRemoval(workspace.removals.at(-1));
  showFiles(project, { open, choose, remove });
  showSettings(project, comparisons());
  markExample(project.example);
  find("open-name", HTMLElement).textContent = project.openEntry?.name ?? "";
  find("file-bar", HTMLElement).hidden = !project.entries.length;
  find("download-zip", HTMLButtonElement).disabled = !project.entries.length;
  find("download-catalog", HTMLElement).hidden = !project.hasSeveralModels;
  return editor.showEntry(project.openEntry);
}

/**
 * An error opens its file only while the user has neither chosen one nor typed.
 * @param {Problem | undefined} problem
 * @param {Picture} [picture]
 */
export function showRemarks(problem, picture) {
  const project = workspace.current;
  const warnings = picture?.warnings ?? [];
  if (!project.skipsMissing) project.missing = problem?.missing ?? [];
  showProblem(problem, visit, choose);
  find("borrow-missing", HTMLElement).hidden = !lenders().length;
  showWarnings(warnings, picture?.warningCount ?? 0, visit);
  editor.markLines(problem ? [problem] : warnings, problem ? "error" : "warning");
  if (problem && offered && offered === project.openEntry && !editor.isTyping()) {
    visit(problem, false);
  }
}

/** @param {Remark} remark */
async function visit({ file, line }, withCaret = true) {
  const entry = workspace.current.find(file);
  if (!entry) return;
  await open(entry);
  if (line && workspace.current.openEntry === entry) editor.revealLine(line, withCaret);
}

/** @param {Entry} entry */
function open(entry) {
  offered = undefined;
  workspace.current.openId = entry.id;
  listeners.onOpen();
  return showSource();
}

/** @param {string} name */
function choose(name) {
  workspace.current.chooseMain(name);
  listeners.onFiles();
}

/** @param {Entry} entry A scene or model takes with it what nothing else needs. */
async function remove(entry) {
  const project = workspace.current;
  const belongings = isRenderable(entry.name) ? await belongingsOf(entry, project.entries) : [];
  if (!project.entries.includes(entry)) return;
  workspace.remove(project, [entry, ...belongings]);
  listeners.onFiles();
}

/** @param {Project} project */
function showProject(project) {
  workspace.show(project);
  listeners.onFiles();
}

/** @param {Project} project */
function removeProject(project) {
  workspace.remove(project, project.entries);
  listeners.onFiles();
}

/** The files of other projects that have the names which this one lacks. */
function lenders() {
  const { current, projects } = workspace;
  return projects.filter((other) => other !== current).flatMap(({ entries }) => {
    return entries.filter((entry) => current.lacks(entry)).map((entry) => ({ entry, entries }));
  });
}

async function borrowMissing() {
  const project = workspace.current;
  const lent = await Promise.all(lenders().map(({ entry, entries }) => {
    return isRenderable(entry.name) ? neededBy(entry, entries) : [entry];
  }));
  const absent = new Map(lent.flat().map((entry) => [entry.name, { ...entry, id: newId() }]));
  workspace.put(project, [...absent.values()].filter(({ name }) => !project.find(name)));
  listeners.onFiles();
}

async function createFile() {
  const project = workspace.current;
  const suggestion = project.missing[0] ?? "";
  const name = await askName("New file", suggestion, (wanted) => Boolean(project.find(wanted)));
  if (!name) return;
  const path = name.includes("/") ? name : folderOf(project.main ?? "") + name;
  const entry = { ...textEntry(path, ""), edited: true };
  project.example = undefined;
  workspace.put(project, [entry]);
  project.openId = entry.id;
  listeners.onFiles();
  await open(entry);
  editor.revealLine(1, true);
}

async function renameFile() {
  const project = workspace.current;
  const entry = project.openEntry;
  if (!entry) return;
  const isTaken = (/** @type {string} */ wanted) => (project.find(wanted) ?? entry) !== entry;
  const name = await askName("Rename", entry.name, isTaken);
  if (!name || name === entry.name) return;
  project.rename(entry, name);
  listeners.onFiles();
}

async function downloadZip() {
  const { entries, title } = workspace.current;
  try {
    saveAs(await zip(entries), `${stemOf(title)}.zip`);
  } catch (error) {
    showProblem({ ...problemOf(error), title: "The zip can’t be made" }, visit, choose);
  }
}

/** @param {Listeners} given */
export function watchSource(given) {
  listeners = given;
  editor.watchEditor((entry, text) => {
    const project = workspace.current;
    const wasMarked = entry.edited && project.needed?.includes(entry);
    offered = undefined;
    project.edit(entry, text);
    if (!wasMarked) showSource();
    listeners.onText();
  });
  onClick("undo", () => {
    workspace.undo();
    listeners.onFiles();
  });
  onClick("borrow-missing", borrowMissing);
  onClick("new-file", createFile);
  onClick("rename", renameFile);
  onClick("download-zip", downloadZip);
  onClick("download-file", () => {
    const entry = workspace.current.openEntry;
    if (entry) saveAs(entry.blob, baseName(entry.name));
  });
  onClick("clear", async () => {
    if (await confirmClearing()) listeners.onClear();
  });
}
