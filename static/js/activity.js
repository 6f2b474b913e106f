/** The progress of a request: its phase, its percentage, and the time so far. */

import { find } from "./dom.js";

/** @type {Record<string, string | undefined>} */
const PHASES = { upload: "Uploading", parse: "Reading", build: "Building", render: "Rendering" };
const SILENCE_MS = 4000;
const TICK_MS = 250;

const progress = find("progress", HTMLProgressElement);

let began = 0;
let heard = { time: 0, phase: "", fraction: NaN };
let timer = 0;

function paint() {
  const now = performance.now();
  const silent = now - heard.time > SILENCE_MS;
  const known = Number.isFinite(heard.fraction) && !silent;
  const phase = silent ? "The server isn’t answering" : PHASES[heard.phase] ?? "Waiting";
  const seconds = `${Math.floor((now - began) / 1000)} s`;
  find("phase", HTMLElement).textContent = phase;
  find("elapsed", HTMLElement).textContent =
    known ? `${Math.floor(heard.fraction * 100)}% · ${seconds}` : seconds;
  if (known) progress.value = heard.fraction;
  else progress.removeAttribute("value");
}

/** @type {import("./api.js").OnProgress} */
export function showProgress(phase, fraction) {
  heard = { time: performance.now(), phase, fraction };
  paint();
}

export function endActivity() {
  clearInterval(timer);
}

export function beginActivity() {
  endActivity();
  began = performance.now();
  timer = setInterval(paint, TICK_MS);
  showProgress("", NaN);
}
