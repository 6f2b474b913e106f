/** The controls for render options. One that is left at "Auto" is not sent. */

import { find, onClick } from "./dom.js";
import { isPanorama } from "./names.js";

/**
 * @import { Model } from "./order.js"
 * @import { Project } from "./project.js"
 * @typedef {Record<string, string>} Options
 */

const SIZE = String.raw`\s*([1-9]\d*)\s*(?:[xX×*]\s*([1-9]\d*)\s*)?`;
const CUSTOM = "custom";

const size = find("size", HTMLInputElement);
const exposure = find("exposure", HTMLInputElement);
const against = find("against", HTMLSelectElement);
/** @param {string} id */
const select = (id) => find(id, HTMLSelectElement);
/** These hold for every project. */
const shared = [select("look"), select("samples"), select("background"), select("color"), exposure];
/** These belong to one model. */
const own = ["up", "camera", "variant", "environment"].map(select);
/** The menus whose last choice is any colour, each with its colour well. */
const wells = new Map(["background", "color"].map((id) => {
  return [select(id), find(`${id}-well`, HTMLInputElement)];
}));

/** @type {Map<string, Model>} The choices of `against`, by the id of the main file. */
let comparable = new Map();

/** @param {(HTMLInputElement | HTMLSelectElement)[]} controls */
function valuesOf(controls) {
  const chosen = controls.filter(({ value, validity }) => value && validity.valid);
  return Object.fromEntries(chosen.map(({ id, value }) => {
    return [id, value === CUSTOM ? wells.get(select(id))?.value.slice(1) ?? "" : value];
  }));
}

/** @returns {Options} */
export function chosenOptions() {
  const [, width, height] = new RegExp(`^${SIZE}$`).exec(size.value) ?? [];
  return { ...(height ? { width, height } : width && { size: width }), ...valuesOf(shared) };
}

export function chosenComparison() {
  return comparable.get(against.value);
}

export function endComparison() {
  against.value = "";
}

function showWellsAndCount() {
  for (const [menu, well] of wells) well.hidden = menu.value !== CUSTOM;
  const tucked = [...find("more-options", HTMLElement).querySelectorAll("select"), exposure];
  const count = tucked.filter(({ value }) => value).length;
  find("more-count", HTMLElement).textContent = count ? ` · ${count}` : "";
}

/** @param {Options} options */
export function showOptions(options) {
  size.value = options.height ? `${options.width}×${options.height}` : options.size ?? "";
  for (const control of shared) control.value = options[control.id] ?? "";
  for (const [menu, well] of wells) {
    if (menu.selectedIndex >= 0) continue;
    menu.value = CUSTOM;
    well.value = `#${options[menu.id]}`;
  }
  showWellsAndCount();
}

/**
 * Puts these after the menu's first choice. A menu that hasn't changed is left alone, since it may
 * be open.
 * @param {HTMLSelectElement} menu
 * @param {[label: string, value: string][]} choices
 */
function offer(menu, choices) {
  const [first, ...old] = menu.options;
  const { value } = menu;
  if (JSON.stringify(old.map((one) => [one.text, one.value])) !== JSON.stringify(choices)) {
    menu.replaceChildren(first, ...choices.map((choice) => new Option(...choice)));
    menu.value = choices.some((choice) => choice[1] === value) ? value : "";
  }
  menu.closest(".optional")?.toggleAttribute("hidden", !choices.length);
}

/**
 * @param {Project} project
 * @param {{label: string, model: Model}[]} others What it could be compared with.
 */
export function showSettings({ entries, report, settings }, others) {
  /** @type {(name: string) => [string, string]} */
  const named = (name) => [name, name];
  const skies = entries.map(({ name }) => name).filter((name) => {
    return isPanorama(name) || name === settings.environment;
  });
  const { camera, variant } = settings; // without a report, these must still be there to unset
  offer(select("environment"), skies.map(named));
  offer(select("variant"), (report?.variants ?? (variant ? [variant] : [])).map(named));
  offer(select("camera"), report?.cameras.map((name, i) => [name || `Camera ${i}`, `${i}`]) ??
    (camera ? [[`Camera ${camera}`, camera]] : []));
  offer(against, others.map(({ label, model }) => [label, model.main.id]));
  comparable = new Map(others.map(({ model }) => [model.main.id, model]));
  for (const menu of own) menu.value = settings[menu.id] ?? "";
  showWellsAndCount();
}

/** @param {(settings: Options) => void} onChange Gets the options that belong to the model. */
export function watchOptions(onChange) {
  size.pattern = SIZE;
  for (const menu of wells.keys()) menu.add(new Option("Colour…", CUSTOM));
  find("options", HTMLElement).addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && !target.reportValidity()) return;
    showWellsAndCount();
    onChange(valuesOf(own));
  });
  onClick("more", () => {
    const open = find("more-options", HTMLElement).classList.toggle("open");
    find("more", HTMLElement).ariaExpanded = String(open);
  });
}
