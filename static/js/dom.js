/** Finding and making elements. Text only ever enters the page as text nodes. */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`#${id} is not an ${type.name}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onClick(id, action) {
  find(id, HTMLButtonElement).addEventListener("click", () => action());
}

/**
 * Runs the action in place of posting the form.
 * @param {string} id
 * @param {() => void} action
 */
export function onSubmit(id, action) {
  find(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * A handler that ignores the second half of a double click, which would hit the next row.
 * @param {() => void} action
 */
export function onSingleClick(action) {
  return (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) action();
  };
}

/**
 * Refills a list of buttons. The focus stays on the one with the same value, or else nearby.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} items
 * @param {string} fallbackId What takes the focus if no button is left.
 */
export function replaceKeepingFocus(list, items, fallbackId) {
  const unchanged = items.length === list.children.length &&
    items.every((item, i) => item.isEqualNode(list.children[i]));
  if (unchanged) return; // a click that is half done would be lost with its button
  const focused = list.querySelector("button:focus")?.getAttribute("value");
  list.replaceChildren(...items);
  if (!focused) return;
  const buttons = [...list.querySelectorAll("button")].filter(({ hidden }) => !hidden);
  const same = buttons.find(({ value }) => value === focused);
  (same ?? buttons[0] ?? find(fallbackId, HTMLElement)).focus();
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
