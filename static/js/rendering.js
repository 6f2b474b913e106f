/** Turns the current project into pictures: full ones, quick frames, and files to download. */

import { showProgress } from "./activity.js";
import * as api from "./api.js";
import { copyAsCurl } from "./curl.js";
import { find, saveAs } from "./dom.js";
import { isRenderable, stemOf } from "./names.js";
import { showDifference } from "./notices.js";
import { chosenComparison, chosenOptions } from "./options.js";
import { allowTurning, currentView } from "./orbit.js";
import {
  catalogOrder, comparisonOrder, draftOrder, isPhoto, pictureOrder, resolve,
} from "./order.js";
import { Scheduler } from "./scheduler.js";
import { showRemarks, showSource } from "./source.js";
import * as stage from "./stage.js";
import { Turntable } from "./turntable.js";
import { workspace } from "./workspace.js";

/**
 * @import { Order } from "./order.js"
 * @import { Project } from "./project.js"
 */

const FRAME_SIZE = 320;
const CELL_SIZE = 200;
/** Past either of these, a request for each frame would make a drag stutter. */
const HEAVY = { bytes: 2e6, milliseconds: 500 };

/** @type {Record<string, {extension: string, options: Record<string, string>}>} */
const EXPORTS = {
  turntable: { extension: "webp", options: { views: "36", animate: "3", format: "webp" } },
  sheet: { extension: "png", options: { views: "front,right,top,iso" } },
};

export const scheduler = new Scheduler(renderFull, renderFrame);

/** @type {{project: Project, main?: string, zoom: number, image: Blob} | undefined} */
let shown;
/** @type {Turntable | undefined} Only a heavy model has one. */
let turntable;
let moving = false;
/** Download was pressed while the picture was on its way. */
let downloadIsDue = false;

/** Never the model's bare name, which its texture often has. */
function outputName(suffix = "render.png") {
  const { report, main } = workspace.current;
  return `${stemOf(report?.main ?? main ?? "raypost").replace(/[^\p{L}\p{N}]+/gu, "-")}-${suffix}`;
}

/** @param {Project} project */
async function orderFor(project) {
  const order = pictureOrder(project, chosenOptions());
  const earlier = chosenComparison();
  return earlier && project.main ? comparisonOrder(order, project.main, earlier) : order;
}

function showsCurrent() {
  return shown?.project === workspace.current && shown.main === workspace.current.main;
}

/** @param {boolean} isMoving */
function begin(isMoving = false) {
  moving = isMoving;
  stage.showState("busy");
}

/** @param {AbortSignal} signal */
async function renderFull(signal) {
  const project = workspace.current;
  if (!showsCurrent()) {
    stage.dimPicture();
    allowTurning(false);
    dropTurntable();
  }
  if (!project.entries.length) {
    stage.showState("empty", "No files");
    return;
  }
  begin();
  try {
    await resolve(project, signal);
    showSource();
    const order = await orderFor(project);
    if (await isPhoto(order)) await previewPhoto(order, signal);
    const picture = await api.render(order, signal, showProgress);
    await stage.showPicture(picture, signal);
    succeed(project, order, picture);
  } catch (error) {
    if (!signal.aborted) fail(error);
  }
}

/**
 * @param {Order} order
 * @param {AbortSignal} signal
 */
async function previewPhoto({ files, options }, signal) {
  const studio = { ...options, look: "studio", samples: "" };
  const { image } = await api.render({ files, options: studio }, signal, showProgress);
  await stage.showImage(image, signal);
}

/**
 * @param {Project} project
 * @param {Order} order
 * @param {api.Picture} picture
 */
function succeed(project, order, picture) {
  const { report, image, timings } = picture;
  shown = { project, main: project.main, zoom: currentView().zoom, image };
  project.report = report;
  project.notePacked([report.main, ...report.textures, ...report.unused_files]);
  showRemarks(undefined, picture);
  showDifference(report.difference);
  showSource();
  allowTurning(report.look !== "classic");
  if (downloadIsDue) download();

  const bytes = order.files.reduce((sum, { blob }) => sum + blob.size, 0);
  const heavy = bytes > HEAVY.bytes || timings.parse + timings.build > HEAVY.milliseconds;
  const turns = report.look !== "classic" && !report.difference;
  if (heavy && turns) prepareTurntable(order, report.look);
  else dropTurntable();
}

/** @param {unknown} error */
export function fail(error) {
  const problem = api.problemOf(error);
  const project = workspace.current;
  downloadIsDue = false;
  project.report = undefined;
  if (problem.option?.name === "main") {
    project.notePacked(problem.option.values.filter(isRenderable));
  }
  stage.showState("failed", "Not rendered");
  if (!showsCurrent()) stage.hidePicture();
  showRemarks(problem);
  showSource();
}

export function cancel() {
  scheduler.cancel();
  dropTurntable();
  downloadIsDue = false;
  showRemarks(undefined);
  stage.showState("cancelled", "Cancelled", "Press Render to try again.");
}

function dropTurntable() {
  turntable?.close();
  turntable = undefined;
}

/**
 * @param {Order} order
 * @param {string} look
 */
function prepareTurntable({ files, options }, look) {
  const unmoved = Object.entries(options).filter(([name]) => !(name in workspace.current.view));
  const still = { files: files.map((file) => ({ ...file })), options: Object.fromEntries(unmoved) };
  const draft = draftOrder(still, CELL_SIZE, look === "photo");
  if (!turntable?.isFor(draft)) {
    dropTurntable();
    turntable = new Turntable(draft, () => moving && showStandIn());
  }
  turntable.prepare(currentView().elevation);
}

function showStandIn() {
  const view = currentView();
  const cell = view.turned ? turntable?.nearest(view) : undefined;
  if (cell) stage.showCell(cell, view.zoom);
  else stage.showCell(stage.wholePicture(), view.zoom / (shown?.zoom ?? 1));
}

/** Follows a view that is changing, and renders in full once it rests. */
export function followView() {
  begin(true);
  if (!turntable) {
    scheduler.inMotion();
    return;
  }
  turntable.prepare(currentView().elevation);
  showStandIn();
  scheduler.afterPause();
}

/** @param {AbortSignal} signal */
async function renderFrame(signal) {
  const order = await orderFor(workspace.current);
  const draft = draftOrder(order, FRAME_SIZE, await isPhoto(order));
  const { image } = await api.render(draft, signal, showProgress);
  await stage.showImage(image, signal, true);
}

export function download() {
  downloadIsDue = stage.isBusy();
  if (shown && !downloadIsDue) saveAs(shown.image, outputName());
}

/**
 * Saves a file that takes a request of its own. The picture then follows anew, if it was overtaken.
 * @param {(signal: AbortSignal) => Promise<{file: Blob, name: string, note?: string}>} make
 */
function saveMade(make) {
  const wasDone = find("stage", HTMLElement).dataset.state === "done";
  scheduler.now(async (signal) => {
    begin();
    try {
      await resolve(workspace.current, signal);
      const { file, name, note } = await make(signal);
      saveAs(file, name);
      if (wasDone) stage.showState("done", `Saved ${name}`, note);
      else scheduler.now();
    } catch (error) {
      if (!signal.aborted) fail(error);
    }
  });
}

/** @param {"turntable" | "sheet"} kind */
export function downloadViews(kind) {
  const { extension, options } = EXPORTS[kind];
  saveMade(async (signal) => {
    const order = pictureOrder(workspace.current, chosenOptions());
    delete order.options.camera;
    if (kind === "sheet") for (const angle of ["azimuth", "elevation"]) delete order.options[angle];
    Object.assign(order.options, options);
    const { image } = await api.render(order, signal, showProgress);
    return { file: image, name: outputName(`${kind}.${extension}`) };
  });
}

export function downloadCatalog() {
  saveMade(async (signal) => {
    const order = catalogOrder(workspace.current, chosenOptions());
    const { zip, models, failed } = await api.catalog(order, signal, showProgress);
    const note = `${models} models${failed ? `, of which ${failed} failed` : ""}. Open index.html.`;
    return { file: zip, name: "catalog.zip", note };
  });
}

/** The command names only the files that the server used. */
export async function copyCommand() {
  const project = workspace.current;
  await resolve(project, new AbortController().signal);
  const { files, options } = await orderFor(project);
  const used = files.filter(({ name }) => !project.report?.unused_files.includes(name));
  await copyAsCurl({ files: used, options }, outputName());
}
