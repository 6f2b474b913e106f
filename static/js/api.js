/** Asking the server for a picture. */

/**
 * @typedef {{detail: string, file?: string, line?: number}} Remark
 * @typedef {{cause?: string, option?: {name: string, values: string[]}}} Remedy
 * @typedef {{missing?: string[], unreadable_count?: number}} MissingFiles
 * @typedef {Remark & Remedy & MissingFiles & {title: string, status?: number, code?: string}} Problem
 * @typedef {{main: string, look: string, textures: string[], unused_files: string[]}} Report
 * @typedef {{files: {name: string, blob: Blob}[], options: Record<string, string>}} Order
 * @typedef {(phase: string, fraction: number) => void} OnProgress The fraction is NaN if unknown.
 *
 * @typedef {object} Picture
 * @property {Blob} png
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

/** @param {string} given Kept until the tab is closed. */
export function setToken(given) {
  token = given;
  tabStorage()?.setItem(TOKEN_KEY, given);
}

export function hasToken() {
  return Boolean(token);
}

/** @param {Order["options"]} options */
export function renderUrl(options) {
  const url = new URL("v1/render", location.href);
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
 * @param {Order} order
 * @param {AbortSignal} signal
 * @param {(request: XMLHttpRequest) => void} prepare
 * @returns {Promise<string>}
 */
function post(order, signal, prepare) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", renderUrl(order.options));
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

/** @param {string} base64 */
function decodePng(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes], { type: "image/png" });
}

/**
 * @param {Order} order
 * @param {AbortSignal} signal
 * @param {OnProgress} [onProgress]
 * @returns {Promise<Picture>}
 */
export async function render(order, signal, onProgress) {
  const stream = await post(order, signal, (request) => {
    request.setRequestHeader("Accept", "text/event-stream");
    request.upload.onprogress = ({ loaded, total }) => onProgress?.("upload", loaded / total);
    request.onprogress = () => {
      const { name, data } = lastEvent(request.responseText);
      if (name === "progress") onProgress?.(data.phase, data.total ? data.done / data.total : NaN);
    };
  });
  const { name, data } = lastEvent(stream);
  if (name === "error") throw new Refusal(data);
  if (name !== "result") throw unreachable();
  const { png, warnings, warning_count: warningCount, timings, ...report } = data;
  return { png: decodePng(png), report, warnings, warningCount, timings };
}
