/** The row of projects, and the offer to undo a removal. */

import { find, make, onSingleClick, replaceKeepingFocus } from "./dom.js";
import { baseName } from "./names.js";

/**
 * @import { Project } from "./project.js"
 * @import { Removal } from "./workspace.js"
 */

/**
 * @param {Project[]} projects
 * @param {Project} current
 * @param {Record<"show" | "remove", (project: Project) => void>} actions
 */
export function showProjects(projects, current, actions) {
  const tabs = projects.map((project) => {
    const { id, title, entries } = project;
    const show = make("button", {
      className: entries.some(({ edited }) => edited) ? "name edited" : "name",
      value: `show ${id}`,
      ariaLabel: `Show ${title}`,
      ariaCurrent: String(project === current),
      onclick: () => actions.show(project),
    }, title);
    const remove = make("button", {
      className: "remove",
      value: `remove ${id}`,
      ariaLabel: `Close ${title}`,
      onclick: onSingleClick(() => actions.remove(project)),
    }, "×");
    return make("li", {}, show, remove);
  });
  const list = find("projects", HTMLElement);
  replaceKeepingFocus(list, tabs.length > 1 ? tabs : [], "add-files");
  list.hidden = tabs.length < 2;
}

/** @param {Removal | undefined} removal */
export function showRemoval(removal) {
  const bar = find("undo-bar", HTMLElement);
  if (!removal && bar.contains(document.activeElement)) find("add-files", HTMLElement).focus();
  bar.hidden = !removal;
  if (!removal) return;
  const { verb, entries } = removal;
  const edited = entries.find((entry) => entry.edited);
  const others = entries.length - 1;
  find("undo-text", HTMLElement).textContent = [
    `${verb} ${edited ? "your edited " : ""}${baseName((edited ?? entries[0]).name)}`,
    others ? ` and ${others} more ${others === 1 ? "file" : "files"}.` : ".",
  ].join("");
}
