/** Asking the server for a picture or a catalogue. */

/**
 * @import { Order } from "./order.js"
 *
 * @typedef {{detail: string, file?: string, line?: number}} Remark
 * @typedef {{cause?: string, option?: {name: string, values: string[]}}} Remedy
 * @typedef {{missing?: string[], unreadable_count?: number}} MissingFiles
 * @typedef {{title: string, status?: number, code?: string}} Verdict
 * @typedef {Verdict & Remark & Remedy & MissingFiles} Problem
 * @typedef {(phase: string, fraction: number) => void} OnProgress The fraction is NaN if unknown.
 *
 * @typedef {object} Report
 * @property {string} main
 * @property {string} look
 * @property {string[]} textures
 * @property {string[]} unused_files
 * @property {string[]} cameras
 * @property {string[]} variants
 * @property {{changed: boolean}} [difference] Only a comparison has it.
 *
 * @typedef {object} Picture
 * @property {Blob} image
 * @property {Report} report
 * @property {Remark[]} warnings
 * @property {number} warningCount
 * @property {Record<string, number>} timings Milliseconds, by phase.
 */

const TOKEN_KEY = "raypost-token";

let token = tabStorage()?.getItem(TOKEN_KEY);

/** A browser that blocks cookies refuses this too. */
function tabStorage() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/**
 * @param {unknown} error
 * @returns {Problem}
 */
export function problemOf(error) {
  if (error instanceof Refusal) return error.problem;
  return { title: "Something went wrong", detail: String(error) };
}

/** @param {string} given Kept until the tab is closed. */
export function setToken(given) {
  token = given;
  tabStorage()?.setItem(TOKEN_KEY, given);
}

export function hasToken() {
  return Boolean(token);
}

/**
 * @param {string} route
 * @param {Order["options"]} options
 */
export function urlOf(route, options) {
  const url = new URL(`v1/${route}`, location.href);
  url.search = new URLSearchParams(options).toString();
  return url.href;
}

export function unreachable() {
  return new Refusal({
    title: "The server can’t be reached",
    detail: "Check that raypost is running, then press Render. Your files are still here.",
  });
}

/**
 * A browser won't send a file that was saved again after it was picked, and reports that as if
 * the network had failed.
 * @param {Order} order
 */
async function whyUnsent({ files }) {
  for (const { name, blob } of files) {
    if (await blob.slice(0, 1).arrayBuffer().catch(() => undefined)) continue;
    return new Refusal({ title: "A file has changed on disk", detail: `Add ${name} again.` });
  }
  return unreachable();
}

/** @param {XMLHttpRequest} request One that failed, perhaps at a proxy. */
function refusalOf(request) {
  if (request.getResponseHeader("Content-Type")?.startsWith("application/problem+json")) {
    return new Refusal(JSON.parse(request.responseText));
  }
  return new Refusal({
    status: request.status,
    title: "No answer from raypost",
    detail: `A proxy on the way answered with status ${request.status}.`,
  });
}

/**
 * Unlike fetch, XMLHttpRequest tells how an upload is going.
 * @param {string} route
 * @param {Order} order
 * @param {AbortSignal} signal
 * @param {(request: XMLHttpRequest) => void} prepare
 * @returns {Promise<string>}
 */
function post(route, order, signal, prepare) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", urlOf(route, order.options));
    if (token) request.setRequestHeader("Authorization", `Bearer ${token}`);
    prepare(request);
    request.onloadend = () => {
      if (signal.aborted) reject(signal.reason);
      else if (request.status === 200) resolve(request.responseText);
      else if (request.status) reject(refusalOf(request));
      else whyUnsent(order).then(reject);
    };
    signal.addEventListener("abort", () => request.abort());

    const form = new FormData();
    for (const { name, blob } of order.files) form.append("file", blob, name);
    request.send(form);
  });
}

/**
 * The last whole event of a stream. Each one supersedes those before it.
 * @param {string} stream
 */
function lastEvent(stream) {
  const block = stream.split("\n\n").at(-2) ?? "";
  const [, name, data] = /^event: (\w+)\ndata: (.*)/s.exec(block) ?? [];
  return { name, data: data && JSON.parse(data) };
}

/**
 * @param {string} base64
 * @param {string} type
 */
function decode(base64, type) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes], { type });
}

/**
 * The data of the result event.
 * @param {string} route
 * @param {Order} order
 * @param {AbortSignal} signal
 * @param {OnProgress} [onProgress]
 */
async function stream(route, order, signal, onProgress) {
  const events = await post(route, order, signal, (request) => {
    request.setRequestHeader("Accept", "text/event-stream");
    request.upload.onprogress = ({ loaded, total }) => onProgress?.("upload", loaded / total);
    request.onprogress = () => {
      const { name, data } = lastEvent(request.responseText);
      if (name === "progress") onProgress?.(data.phase, data.total ? data.done / data.total : NaN);
    };
  });
  const { name, data } = lastEvent(events);
  if (name === "error") throw new Refusal(data);
  if (name !== "result") throw unreachable();
  return data;
}

/**
 * @param {Order} order
 * @param {AbortSignal} signal
 * @param {OnProgress} [onProgress]
 * @returns {Promise<Picture>}
 */
export async function render(order, signal, onProgress) {
  const data = await stream("render", order, signal, onProgress);
  const { format, [data.format]: base64, warnings, warning_count, timings, ...report } = data;
  const image = decode(base64, `image/${format}`);
  return { image, report, warnings, warningCount: warning_count, timings };
}

/**
 * @param {Order} order
 * @param {AbortSignal} signal
 * @param {OnProgress} onProgress
 * @returns {Promise<{zip: Blob, models: number, failed: number}>}
 */
export async function catalog(order, signal, onProgress) {
  const data = await stream("catalog", order, signal, onProgress);
  return { ...data, zip: decode(data.zip, "application/zip") };
}
