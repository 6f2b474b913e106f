/** The picture, its progress and its status line. */

import { find, make } from "./dom.js";

/** @import { Picture } from "./api.js" */
/** @typedef {"empty" | "busy" | "done" | "failed" | "cancelled"} State */

/** @type {Record<string, string | undefined>} */
const PHASES = { upload: "Uploading", parse: "Reading", build: "Building", render: "Rendering" };

const stage = find("stage", HTMLElement);
const image = find("picture", HTMLImageElement);
const activity = find("activity", HTMLElement);
const progress = find("progress", HTMLProgressElement);
const status = find("status", HTMLElement);
const download = find("download", HTMLButtonElement);

/**
 * @param {State} state
 * @param {string} [headline]
 * @param {string} [details]
 */
export function showState(state, headline = "", details = "") {
  if (activity.contains(document.activeElement)) find("render", HTMLElement).focus();
  stage.dataset.state = state;
  activity.classList.remove("underway");
  find("invitation", HTMLElement).hidden = state !== "empty";
  find("copy-curl", HTMLButtonElement).disabled = state === "empty";
  download.disabled = state !== "done";
  if (state === "busy") return;
  if (state === "empty") hidePicture();
  image.classList.toggle("stale", state !== "done");
  status.replaceChildren(make("strong", {}, headline), details);
}

export function hidePicture() {
  image.hidden = true;
}

/** @type {import("./api.js").OnProgress} */
export function showProgress(phase, fraction) {
  activity.classList.add("underway");
  find("phase", HTMLElement).textContent = PHASES[phase] ?? "Waiting";
  if (Number.isFinite(fraction)) progress.value = fraction;
  else progress.removeAttribute("value");
}

/**
 * Swaps the picture in once it is decoded, so that nothing flickers. It takes the size of the last
 * full picture.
 * @param {Blob} png
 * @param {AbortSignal} signal
 */
export async function showFrame(png, signal) {
  const next = make("img", { src: URL.createObjectURL(png) });
  await next.decode().catch(() => {}); // a picture too large to decode ahead may still be shown
  URL.revokeObjectURL(signal.aborted ? next.src : image.src);
  signal.throwIfAborted();
  Object.assign(image, { src: next.src, hidden: false });
  return { width: next.naturalWidth, height: next.naturalHeight };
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
export async function showPicture({ png, timings }, signal) {
  const { width, height } = await showFrame(png, signal);
  image.style.setProperty("--width", String(width));
  image.style.setProperty("--height", String(height));
  const phases = Object.entries(timings);
  const total = phases.reduce((sum, [, time]) => sum + time, 0);
  const details = phases
    .map(([phase, time]) => `${phase} ${duration(time)}`.replaceAll(" ", "\u00a0"))
    .join(" · ");
  showState("done", `${width} × ${height} in ${duration(total)}`, details);
}

/** @param {string} name */
export function downloadPicture(name) {
  make("a", { href: image.src, download: name }).click();
}
