/** Holds the page's state, and joins the parts: whatever changes leads to a render. */

import * as api from "./api.js";
import { copyAsCurl } from "./curl.js";
import { find, onClick, onSubmit } from "./dom.js";
import * as editor from "./editor.js";
import { listExamples, loadExample, markExample, starterScene } from "./examples.js";
import { showFiles } from "./file-list.js";
import { watchIntake } from "./intake.js";
import { showProblem, showWarnings } from "./notices.js";
import { chosenOptions, resetUpAxis, watchOptions } from "./options.js";
import { allowOrbit, resetView, viewOptions, watchOrbit } from "./orbit.js";
import { Scheduler } from "./scheduler.js";
import * as stage from "./stage.js";
import {
  firstToEdit, hasArchive, mainName, obviousMain, ofKind, withFiles, withoutFile, withText,
} from "./workspace.js";

/** @import { Example } from "./examples.js" */
/** @import { Entry, Workspace } from "./workspace.js" */

const FRAME_SIZE = 320;

/** @type {Workspace} */
let workspace = { entries: [] };
/** @type {Workspace[]} The user's own files that others have replaced, the latest first. */
let putAside = [];
/** @type {api.Report | undefined} What the last render made of the files. */
let report;
/** @type {Example | undefined} The example on its way. Any later change overtakes it. */
let awaited;
/** @type {{names: string[], skip: boolean}} */
let missing = { names: [], skip: false };

const scheduler = new Scheduler(renderFull, renderFrame);

/** @returns {api.Order} */
function currentOrder() {
  const options = { ...chosenOptions(), ...viewOptions() };
  const { entries, main } = workspace;
  if (main && main !== obviousMain(entries)) options.main = main;
  if (missing.skip) options.missing = "skip";
  return { files: entries, options };
}

/** Never the model's bare name, which its texture often has. */
function outputName() {
  const path = report?.main ?? "raypost";
  return `${path.replace(/^.*\/|\.[^.]*$/gs, "").replace(/[^\p{L}\p{N}]+/gu, "-")}-render.png`;
}

/** @param {AbortSignal} signal */
async function renderFull(signal) {
  const order = currentOrder();
  if (!order.files.length) {
    stage.showState("empty", "No files");
    return;
  }
  stage.showState("busy");
  stage.showProgress("upload", NaN);
  try {
    const picture = await api.render(order, signal, stage.showProgress);
    await stage.showPicture(picture, signal);
    showRemarks(undefined, picture);
    report = picture.report;
    showWorkspace();
  } catch (error) {
    if (!signal.aborted) fail(error);
  }
}

/** @param {AbortSignal} signal */
async function renderFrame(signal) {
  const { files, options } = currentOrder();
  stage.showState("busy");
  const size = String(Math.min(Number(options.size ?? FRAME_SIZE), FRAME_SIZE));
  const { png } = await api.render({ files, options: { ...options, size, samples: "1" } }, signal);
  await stage.showFrame(png, signal);
}

/** @param {unknown} error */
function fail(error) {
  const problem = error instanceof api.Refusal
    ? error.problem
    : { title: "Something went wrong", detail: String(error) };
  stage.showState("failed", "Not rendered");
  if (!report) stage.hidePicture(); // it is of other files
  showRemarks(problem);
  if (!editor.isTyping()) visit(problem, false);
}

/**
 * @param {api.Problem | undefined} problem
 * @param {api.Picture} [picture]
 */
function showRemarks(problem, picture) {
  const warnings = picture?.warnings ?? [];
  if (!missing.skip) missing.names = problem?.missing ?? [];
  showProblem(problem, visit, hasArchive(workspace.entries));
  showWarnings(warnings, picture?.warningCount ?? 0, visit);
  editor.markLines(problem ? [problem] : warnings, problem ? "error" : "warning");
}

/** @param {api.Remark} remark */
async function visit({ file, line }, withCaret = true) {
  const entry = workspace.entries.find(({ name }) => name === file);
  if (!entry) return;
  await open(entry);
  if (line && editor.openEntry() === entry) editor.revealLine(line, withCaret);
}

/** @param {Entry | undefined} entry */
async function open(entry) {
  const shown = editor.showEntry(entry);
  showWorkspace();
  await shown;
}

function showWorkspace() {
  showFiles(workspace, report, editor.openEntry(), {
    open,
    choose: ({ name }) => chooseMain(name),
    remove: (entry) => changeFiles(withoutFile(workspace, entry)),
  });
  allowOrbit(report?.look === "studio" || report?.look === "photo");
  markExample(workspace.example);
  find("undo-bar", HTMLElement).hidden = !putAside.length;
}

/** @param {Workspace} next */
function changeFiles(next) {
  const { entries } = next;
  const newSubject = mainName(next) !== mainName(workspace) || !mainName(next);
  if (newSubject) {
    resetView();
    resetUpAxis();
  }
  workspace = next;
  awaited = report = undefined;
  missing = { names: [], skip: false };
  showRemarks(undefined);
  const stillOpen = entries.find(({ name }) => name === editor.openEntry()?.name);
  open(newSubject || !stillOpen ? firstToEdit(next) : stillOpen);
  scheduler.now();
}

/** @param {string} main */
function chooseMain(main) {
  changeFiles({ entries: workspace.entries, main });
}

/** The workspace as a list of one, unless it is empty or an untouched example. */
function ownFiles() {
  return workspace.entries.length && !workspace.example ? [workspace] : [];
}

/** @param {Workspace} next */
function replaceFiles(next) {
  putAside = [...ownFiles(), ...putAside];
  changeFiles(next);
}

/** Done again and again, this goes through all that was put aside. */
function bringBack() {
  const [latest, ...earlier] = putAside;
  putAside = [...earlier, ...ownFiles()];
  changeFiles(latest);
}

/**
 * An archive is usually a whole model, so a second one takes the place of the first.
 * @param {Entry[]} added
 */
function addFiles(added) {
  const all = [...workspace.entries, ...added];
  const onlyArchives = ofKind(all, "archive").length === all.length;
  if (onlyArchives && !missing.names.length) replaceFiles({ entries: added });
  else changeFiles(withFiles(workspace, added, missing.names));
}

/** @param {Example} example */
async function pickExample(example) {
  awaited = example;
  const loaded = await loadExample(example);
  if (awaited === example) replaceFiles(loaded);
}

watchIntake(addFiles, fail);
watchOptions(() => scheduler.now());
watchOrbit(() => scheduler.inMotion(), () => scheduler.now());
editor.watchEditor((entry, text) => {
  workspace = withText(workspace, entry, text);
  awaited = undefined;
  markExample(undefined);
  stage.showState("busy");
  scheduler.afterPause();
});

onClick("new-scene", () => replaceFiles(starterScene()));
onClick("undo", bringBack);
onClick("download", () => stage.downloadPicture(outputName()));
onClick("copy-curl", () => copyAsCurl(workspace.entries, currentOrder().options, outputName()));
onClick("cancel", () => {
  scheduler.cancel();
  showRemarks(undefined);
  stage.showState("cancelled", "Cancelled", "Press Render to try again.");
});
onClick("skip-missing", () => {
  missing.skip = true;
  scheduler.now();
});
onSubmit("render-form", () => scheduler.now());
onSubmit("main-form", () => chooseMain(find("main-name", HTMLInputElement).value.trim()));
onSubmit("token-form", () => {
  api.setToken(find("token", HTMLInputElement).value.trim());
  scheduler.now();
});
addEventListener("beforeunload", (event) => {
  const own = [...ownFiles(), ...putAside].flatMap(({ entries }) => entries);
  if (own.some(({ typed }) => typed !== undefined)) event.preventDefault();
});

listExamples((example) => pickExample(example).catch(fail))
  .then(([first]) => (workspace.entries.length ? undefined : pickExample(first)))
  .catch(fail);
