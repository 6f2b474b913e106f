/** The picture and its status line. */

import { beginActivity, endActivity } from "./activity.js";
import { find, make } from "./dom.js";

/**
 * @import { Picture } from "./api.js"
 * @typedef {"empty" | "busy" | "done" | "failed" | "cancelled"} State
 * @typedef {{source: CanvasImageSource, x: number, y: number, width: number, height: number}} Cell
 */

const stage = find("stage", HTMLElement);
const image = find("picture", HTMLImageElement);
const canvas = find("stand-in", HTMLCanvasElement);
const activity = find("activity", HTMLElement);
const status = find("status", HTMLElement);

/**
 * @param {State} state
 * @param {string} [headline]
 * @param {string} [details]
 */
export function showState(state, headline = "", details = "") {
  if (activity.contains(document.activeElement)) find("render", HTMLElement).focus();
  stage.dataset.state = state;
  find("invitation", HTMLElement).hidden = state !== "empty";
  find("copy-curl", HTMLButtonElement).disabled = state === "empty";
  find("download", HTMLButtonElement).disabled = state !== "done" && state !== "busy";
  if (state === "busy") {
    beginActivity();
    return;
  }
  endActivity();
  if (state === "empty") hidePicture();
  if (state !== "done") dimPicture();
  status.replaceChildren(make("strong", {}, headline), details);
}

export function isBusy() {
  return stage.dataset.state === "busy";
}

export function hidePicture() {
  image.hidden = canvas.hidden = true;
}

export function dimPicture() {
  image.classList.add("stale");
  canvas.hidden = true;
}

/**
 * Swaps the picture in once it is decoded, so that nothing flickers.
 * @param {Blob} picture
 * @param {AbortSignal} signal
 * @param {boolean} [isDraft] It then takes the size of the last full picture.
 */
export async function showImage(picture, signal, isDraft = false) {
  const next = make("img", { src: URL.createObjectURL(picture) });
  await next.decode().catch(() => {}); // a picture too large to decode ahead may still be shown
  URL.revokeObjectURL(signal.aborted ? next.src : image.src);
  signal.throwIfAborted();
  Object.assign(image, { src: next.src, hidden: false, className: "" });
  canvas.hidden = true;
  const size = { width: next.naturalWidth, height: next.naturalHeight };
  if (!isDraft) {
    stage.style.setProperty("--width", String(size.width));
    stage.style.setProperty("--height", String(size.height));
  }
  return size;
}

/** @returns {Cell} */
export function wholePicture() {
  return { source: image, x: 0, y: 0, width: image.naturalWidth, height: image.naturalHeight };
}

/**
 * Covers the picture with a part of another, magnified about its centre.
 * @param {Cell} cell
 * @param {number} zoom
 */
export function showCell({ source, x, y, width, height }, zoom) {
  Object.assign(canvas, { width, height, hidden: false });
  const [left, top] = [(width * (1 - zoom)) / 2, (height * (1 - zoom)) / 2];
  const context = canvas.getContext("2d");
  context?.drawImage(source, x, y, width, height, left, top, width * zoom, height * zoom);
}

/** @param {number} milliseconds */
function duration(milliseconds) {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (milliseconds < 0.1) return "<0.1 ms";
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

/**
 * @param {Picture} picture
 * @param {AbortSignal} signal
 */
export async function showPicture({ image, timings }, signal) {
  const { width, height } = await showImage(image, signal);
  const phases = Object.entries(timings);
  const total = phases.reduce((sum, [, time]) => sum + time, 0);
  const details = phases
    .map(([phase, time]) => `${phase} ${duration(time)}`.replaceAll(" ", "\u00a0"))
    .join(" · ");
  showState("done", `${width} × ${height} in ${duration(total)}`, details);
}
