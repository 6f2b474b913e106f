/** What the server has to say: one problem, or some warnings. */

import { hasToken } from "./api.js";
import { find, make } from "./dom.js";

/** @import { Problem, Remark, Report } from "./api.js" */
/** @typedef {(remark: Remark) => void} OnVisit Shows the place that a remark is about. */

/** @type {Record<string, string | undefined>} */
const TITLES = {
  ambiguous: "It isn’t clear what to render",
  bad_content: "This can’t be rendered",
  limit_exceeded: "This is past the server’s limits",
  memory_limit: "This needs more memory than the server has",
  missing_file: "Some files are missing or unreadable",
  time_limit: "This took too long",
  unsupported_type: "raypost can’t read this kind of file",
};

/**
 * @param {Remark} remark
 * @param {OnVisit} onVisit
 */
function placeButton(remark, onVisit) {
  const place = [remark.file, remark.line && `line ${remark.line}`].filter(Boolean).join(", ");
  return make("button", { className: "link place", onclick: () => onVisit(remark) }, place);
}

/**
 * The detail, less what the list of missing files says, and less the options that buttons set here.
 * @param {Problem} problem
 */
function brief({ detail, cause, option, missing, unreadable_count }) {
  if (missing?.length && !unreadable_count) return "";
  if (option?.name === "main") return "Choose one of these.";
  return cause ?? detail;
}

/**
 * The server words its problems for programs and their authors. A few need plainer words here.
 * @param {Problem} problem
 * @returns {Problem}
 */
function reworded(problem) {
  if (problem.status === 401) {
    const title = hasToken() ? "That token was not accepted" : "This server needs a token";
    return { title, detail: "Ask whoever runs it. The token stays in this tab." };
  }
  if (problem.status === 503) {
    return { title: "The server is busy", detail: "Wait a moment, then press Render." };
  }
  return { ...problem, title: TITLES[problem.code ?? ""] ?? problem.title, detail: brief(problem) };
}

/**
 * @param {Problem | undefined} problem
 * @param {OnVisit} onVisit
 * @param {(name: string) => void} onChoose Makes that file the main one.
 */
export function showProblem(problem, onVisit, onChoose) {
  const card = find("problem", HTMLElement);
  if (card.contains(document.activeElement)) find("render", HTMLElement).focus();
  card.hidden = !problem;
  if (!problem) return;

  const shown = reworded(problem);
  const missing = problem.missing ?? [];
  const heading = shown.file && !missing.length ? placeButton(shown, onVisit) : shown.title;
  find("problem-title", HTMLElement).replaceChildren(heading);
  find("problem-detail", HTMLElement).textContent = shown.detail;
  find("missing", HTMLElement).replaceChildren(...missing.map((name) => make("li", {}, name)));
  find("missing-actions", HTMLElement).hidden = !missing.length;
  const mains = problem.option?.name === "main" ? problem.option.values : [];
  find("main-choices", HTMLElement).replaceChildren(...mains.map((name) => {
    return make("button", { className: "link", onclick: () => onChoose(name) }, name);
  }));
  find("token-form", HTMLElement).hidden = problem.status !== 401;
  if (problem.status === 401 && !document.activeElement?.matches("textarea")) {
    find("token", HTMLElement).focus();
  }
}

/** @param {Report["difference"]} difference */
export function showDifference(difference) {
  find("legend", HTMLElement).hidden = !difference;
  find("legend", HTMLElement).classList.toggle("unchanged", difference?.changed === false);
}

/**
 * @param {Remark[]} warnings
 * @param {number} count Of all warnings, of which the server sends only the first.
 * @param {OnVisit} onVisit
 */
export function showWarnings(warnings, count, onVisit) {
  find("warnings", HTMLElement).hidden = !count;
  find("warning-count", HTMLElement).textContent = count === 1 ? "1 warning" : `${count} warnings`;
  const items = warnings.map((warning) => {
    const place = warning.file ? [placeButton(warning, onVisit), " "] : [];
    return make("li", {}, ...place, warning.detail);
  });
  find("warning-list", HTMLElement).replaceChildren(...items);
}
