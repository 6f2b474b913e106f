/** A file's bytes as text for the editor. */

import { kindOf } from "./names.js";

/** @import { Entry } from "./project.js" */

const MOST_BYTES = 1e6; // a text area is sluggish past this

/**
 * As on the server, only a byte-order mark declares an encoding other than UTF-8.
 * @param {Uint8Array} bytes
 */
function encodingOf([first, second]) {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

/** @param {ArrayBuffer} bytes What isn't text comes out as replacement characters. */
export function decodeLeniently(bytes) {
  return new TextDecoder(encodingOf(new Uint8Array(bytes))).decode(bytes);
}

/**
 * The text, or why there is none to edit. Decoding is strict, since saving a guess would change
 * the names in the file.
 * @param {Entry} entry
 * @returns {Promise<{text?: string, excuse?: string}>}
 */
export async function readText({ name, blob, typed }) {
  if (typed !== undefined) return { text: typed };
  if (kindOf(name) === "archive") return { excuse: "To edit its files, unpack the archive first." };
  if (blob.size > MOST_BYTES) return { excuse: "This file is too large to edit here." };
  try {
    const bytes = new Uint8Array(await blob.arrayBuffer());
    const encoding = encodingOf(bytes);
    if (encoding === "utf-8" && bytes.includes(0)) return { excuse: "This file is not text." };
    return { text: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    return { excuse: "This file can’t be read as UTF-8 text." };
  }
}
