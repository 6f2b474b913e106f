/** Turning a model by dragging its picture, or with the keys. */

import { find, onClick } from "./dom.js";

const HOME = { azimuth: 35, elevation: 25, zoom: 1 }; // the studio's own view
const DEGREES_A_PIXEL = 0.5;

/**
 * What each key adds to azimuth and elevation, and multiplies zoom by. An arrow acts like a drag.
 * @type {Record<string, [number, number, number] | undefined>}
 */
const KEYS = {
  "ArrowLeft": [10, 0, 1],
  "ArrowRight": [-10, 0, 1],
  "ArrowUp": [0, -10, 1],
  "ArrowDown": [0, 10, 1],
  "+": [0, 0, 1.25],
  "=": [0, 0, 1.25],
  "-": [0, 0, 0.8],
};

const picture = find("picture", HTMLImageElement);
const hint = find("orbit-hint", HTMLElement);
const resetButton = find("reset-view", HTMLButtonElement);

let view = HOME;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @returns {Record<string, string>} */
export function viewOptions() {
  if (view === HOME) return {};
  const angles = { azimuth: view.azimuth.toFixed(0), elevation: view.elevation.toFixed(0) };
  const zoom = view.zoom.toFixed(2);
  return zoom === "1.00" ? angles : { ...angles, zoom };
}

export function resetView() {
  view = HOME;
  resetButton.hidden = true;
}

/** @param {boolean} allowed Orbiting would replace a classic scene's own camera. */
export function allowOrbit(allowed) {
  hint.hidden = !allowed;
  if (allowed) {
    picture.tabIndex = 0;
    picture.setAttribute("aria-describedby", hint.id);
  } else {
    picture.removeAttribute("tabindex");
    picture.removeAttribute("aria-describedby");
  }
}

/**
 * @param {() => void} onMove
 * @param {() => void} onReset
 */
export function watchOrbit(onMove, onReset) {
  /** @param {[number, number, number]} step */
  function move([right, above, closer]) {
    view = {
      azimuth: (((view.azimuth + right) % 360) + 360) % 360,
      elevation: clamp(view.elevation + above, -89, 89),
      zoom: clamp(view.zoom * closer, 0.1, 20),
    };
    resetButton.hidden = false;
    onMove();
  }

  let last = { x: 0, y: 0 };
  picture.addEventListener("pointerdown", (event) => {
    if (hint.hidden || event.button !== 0 || !event.isPrimary) return;
    picture.setPointerCapture(event.pointerId);
    last = event;
  });
  picture.addEventListener("pointermove", (event) => {
    if (hint.hidden || !event.isPrimary || !picture.hasPointerCapture(event.pointerId)) return;
    const [across, down] = [event.x - last.x, event.y - last.y];
    last = event;
    if (across || down) move([-across * DEGREES_A_PIXEL, down * DEGREES_A_PIXEL, 1]);
  });
  picture.addEventListener("keydown", (event) => {
    const step = KEYS[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(step);
  });
  onClick("reset-view", () => {
    resetView();
    picture.focus();
    onReset();
  });
}
