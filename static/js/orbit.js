/** Turning and zooming the picture: by pointer, wheel, fingers or keys. */

import { find, onClick } from "./dom.js";

const HOME = { azimuth: 35, elevation: 25, zoom: 1, turned: false }; // the studio's own view
const DEGREES_A_PIXEL = 0.5;
const ZOOM_A_PIXEL = { wheel: 0.002, trackpadPinch: 0.01 };
const PIXELS_A_LINE = 30;
const TOUCH_SLOP = 10;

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
let mayTurn = false;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

export function currentView() {
  return view;
}

/**
 * Angles would replace a scene's own camera, so a zoom alone sends none.
 * @returns {Record<string, string>}
 */
function viewOptions() {
  const angles = { azimuth: view.azimuth.toFixed(0), elevation: view.elevation.toFixed(0) };
  const zoom = view.zoom.toFixed(2);
  return { ...(view.turned && angles), ...(zoom !== "1.00" && { zoom }) };
}

/** @param {Record<string, string>} options */
export function showView(options) {
  const numbers = Object.entries(options).map(([name, value]) => [name, Number(value)]);
  view = { ...HOME, ...Object.fromEntries(numbers), turned: "azimuth" in options };
  resetButton.hidden = !numbers.length;
}

/** @param {boolean} allowed A classic scene keeps its own camera, and can only be zoomed. */
export function allowTurning(allowed) {
  mayTurn = allowed;
  hint.hidden = !allowed;
  picture.toggleAttribute("data-turns", allowed);
}

/** @param {(step: [number, number, number]) => void} move */
function watchPointers(move) {
  /** @type {Map<number, {x: number, y: number}>} Where each pointer last had an effect. */
  const held = new Map();
  let dragging = false;

  picture.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    picture.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event);
    dragging = event.pointerType !== "touch";
  });
  picture.addEventListener("lostpointercapture", (event) => held.delete(event.pointerId));
  picture.addEventListener("pointermove", (event) => {
    const last = held.get(event.pointerId);
    if (!last) return;
    const other = [...held.values()].find((point) => point !== last);
    const [across, down] = [event.x - last.x, event.y - last.y];
    // A finger that sets out upwards or downwards is scrolling the page.
    dragging ||= Math.abs(across) > Math.max(TOUCH_SLOP, Math.abs(down));
    if (!other && !dragging) return;
    held.set(event.pointerId, event);
    if (other) {
      const [before, now] = [last, event].map(({ x, y }) => Math.hypot(x - other.x, y - other.y));
      if (before && now) move([0, 0, now / before]);
    } else if (mayTurn && (across || down)) {
      move([-across * DEGREES_A_PIXEL, down * DEGREES_A_PIXEL, 1]);
    }
  });
}

/** @param {(options: Record<string, string>, moving: boolean) => void} onView */
export function watchOrbit(onView) {
  /** @param {[number, number, number]} step */
  function move([right, above, closer]) {
    view = {
      azimuth: (((view.azimuth + right) % 360) + 360) % 360,
      elevation: clamp(view.elevation + above, -89, 89),
      zoom: clamp(view.zoom * closer, 0.1, 20),
      turned: view.turned || Boolean(right || above),
    };
    resetButton.hidden = false;
    onView(viewOptions(), true);
  }

  watchPointers(move);
  picture.addEventListener("wheel", (event) => {
    event.preventDefault();
    const lines = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL;
    const rate = event.ctrlKey ? ZOOM_A_PIXEL.trackpadPinch : ZOOM_A_PIXEL.wheel;
    if (event.deltaY) move([0, 0, Math.exp(-event.deltaY * (lines ? PIXELS_A_LINE : 1) * rate)]);
  }, { passive: false });
  picture.addEventListener("keydown", (event) => {
    const step = KEYS[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    if (step[2] === 1 && !mayTurn) return;
    event.preventDefault();
    move(step);
  });
  onClick("reset-view", () => {
    showView({});
    picture.focus();
    onView({}, false);
  });
}
