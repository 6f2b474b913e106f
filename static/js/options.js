/** The controls for render options. One that is left at "Auto" is not sent. */

import { find } from "./dom.js";

const size = find("size", HTMLInputElement);
const samples = find("samples", HTMLSelectElement);
const background = find("background", HTMLSelectElement);
const colour = find("colour", HTMLInputElement);
const up = find("up", HTMLSelectElement);
const custom = new Option("Colour…");

/** @returns {Record<string, string>} */
export function chosenOptions() {
  const chosen = [size, samples, background, up].filter(({ value }) => value);
  return Object.fromEntries(chosen.map(({ name, value }) => [name, value]));
}

/** The up axis belongs to one model, whereas the other options suit the next one too. */
export function resetUpAxis() {
  up.value = "";
}

/** @param {() => void} onChange */
export function watchOptions(onChange) {
  background.add(custom);
  find("options", HTMLElement).addEventListener("change", () => {
    custom.value = colour.value.slice(1);
    colour.hidden = !custom.selected;
    onChange();
  });
}
