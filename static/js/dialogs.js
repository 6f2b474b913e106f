/** Questions to the user, and the small menus. */

import { find } from "./dom.js";

/**
 * Resolves to whether the answer was yes.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
function ask(id) {
  const dialog = find(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}

/**
 * @param {string} title
 * @param {string} suggestion
 * @param {(name: string) => boolean} isTaken
 */
export async function askName(title, suggestion, isTaken) {
  const field = find("file-name", HTMLInputElement);
  const check = () => {
    const name = field.value.trim();
    const malformed = name.split("/").some((part) => !part || /^\.|\\/.test(part));
    field.setCustomValidity(
      malformed ? "Give a name such as wood.mtl or parts/leg.scn."
        : isTaken(name) ? "Another file has this name." : "",
    );
  };
  find("name-title", HTMLElement).textContent = title;
  Object.assign(field, { value: suggestion, oninput: check });
  check();
  const answer = ask("name-dialog");
  field.select();
  return (await answer) ? field.value.trim() : undefined;
}

export function confirmClearing() {
  return ask("clear-dialog");
}

/** @param {EventTarget | null} spared A menu's own button toggles it, so that one is left alone. */
export function closeMenus(spared) {
  const open = [...document.querySelectorAll(".menu[open]")];
  for (const menu of open) {
    const button = menu.querySelector("summary");
    if (spared instanceof Node && button?.contains(spared)) continue;
    if (menu.contains(document.activeElement)) button?.focus();
    menu.removeAttribute("open");
  }
  return open.length > 0;
}
