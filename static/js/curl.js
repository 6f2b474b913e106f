/** The request as a command for a POSIX shell. */

import { hasToken, urlOf } from "./api.js";
import { find } from "./dom.js";

/**
 * @import { Order } from "./order.js"
 * @import { Entry } from "./project.js"
 */

const MOST_INLINE_BYTES = 64e3;

/**
 * One shell word. Control characters are spelled out, since a terminal would act on them.
 * @param {string} text
 */
function quote(text) {
  if (/^[\w@=:,./+-]+$/.test(text)) return text;
  const spelled = text.replaceAll("'", "'\\''").replace(/(?![\n\t])\p{Cc}/gu, (character) => {
    const bytes = [...new TextEncoder().encode(character)];
    return `'"$(printf '${bytes.map((byte) => `\\${byte.toString(8)}`).join("")}')"'`;
  });
  return `'${spelled}'`;
}

/** @param {string} name A file name inside curl's -F, where `;` and `,` have a meaning. */
function formQuote(name) {
  return `"${name.replace(/["\\]/g, "\\$&")}"`;
}

/** @param {Entry} entry */
function batchOf({ typed, disk }) {
  return typed === undefined ? disk?.batch : undefined;
}

/**
 * A browser doesn't tell where a file is, only which came together. The command is to run in the
 * folder of the batch with the most bytes.
 * @param {Entry[]} files
 */
function homeBatch(files) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const file of files) {
    const batch = batchOf(file);
    if (batch) sizes.set(batch, (sizes.get(batch) ?? 0) + file.blob.size);
  }
  return [...sizes].sort((a, b) => b[1] - a[1]).at(0)?.[0];
}

/**
 * The start of a command that prints the file, unless it has to be read from the user's disk.
 * @param {Entry} entry
 * @param {string | undefined} home
 */
async function printer(entry, home) {
  const { typed, url, blob } = entry;
  if (typed !== undefined) return `printf %s ${quote(typed)}`;
  if (url) return `curl -fsS ${quote(url)}`;
  if (batchOf(entry) === home || blob.size > MOST_INLINE_BYTES) return undefined;
  const base64 = btoa(String.fromCharCode(...new Uint8Array(await blob.arrayBuffer())));
  return `printf %s '${base64.replace(/.{76}(?=.)/g, "$&\n")}' | base64 -d`;
}

/**
 * How one file is posted, and the step that first writes it into the temporary folder, if any.
 * @param {Entry} entry
 * @param {number} index
 * @param {string | undefined} print
 * @returns {{step?: string, form: string}}
 */
function fileArguments({ name, disk }, index, print) {
  const plain = /^\w[\w.-]*$/.test(name);
  const rename = quote(`;filename=${formQuote(name)}`);
  if (!print) {
    if (plain && disk?.path === name) return { form: `file=@${name}` };
    return { form: quote(`file=@${formQuote(`./${disk?.path}`)}`) + rename };
  }
  const path = `"$dir"/${plain ? name : `.${index}`}`;
  return { step: `${print} > ${path}`, form: `file=@${path}${plain ? "" : rename}` };
}

/**
 * The reply replaces the output only if it is a picture, and is shown otherwise.
 * @param {{step?: string, form: string}[]} files
 * @param {Order["options"]} options
 * @param {string} output
 */
function curlCommand(files, options, output) {
  const reply = '"$dir"/.reply';
  const post = [
    `curl --fail-with-body ${quote(urlOf("render", options))}`,
    ...(hasToken() ? ['-H "Authorization: Bearer $RAYPOST_TOKEN"'] : []),
    ...files.map(({ form }) => `-F ${form}`),
    `-o ${reply}`,
  ].join(" \\\n  ");
  const finish = `mv ${reply} ${quote(`./${output}`)} || { cat ${reply} >&2; false; }`;
  const steps = files.flatMap(({ step }) => step ?? []);
  return ["dir=$(mktemp -d)", ...steps, post, finish].join(" &&\n");
}

/**
 * Copies the command and shows it. A page served over plain HTTP from another machine has no
 * clipboard, so there the command is left selected.
 * @param {Order} order
 * @param {string} output
 */
export async function copyAsCurl({ files, options }, output) {
  const home = homeBatch(files);
  const printers = await Promise.all(files.map((file) => printer(file, home)));
  const parts = files.map((file, index) => fileArguments(file, index, printers[index]));
  const command = curlCommand(parts, options, output);
  const copied = await navigator.clipboard?.writeText(command).then(() => true, () => false);
  const fromDisk = files.filter((_, index) => !printers[index]);
  const anchor = fromDisk.find((file) => batchOf(file) === home)?.disk?.path.split("/")[0];
  const apart = fromDisk.filter((file) => batchOf(file) !== home).map(({ disk }) => disk?.path);
  find("curl-title", HTMLElement).textContent = copied ? "Copied" : "Copy this command";
  find("curl-note", HTMLElement).textContent = [
    anchor ? `Run it in the folder that holds ${anchor}.` : "Run it anywhere.",
    apart.length ? `That folder must also hold ${apart.join(", ")}.` : "",
    hasToken() ? "Set RAYPOST_TOKEN first." : "",
    `It writes ${output}.`,
  ].join(" ");
  const area = find("curl-command", HTMLTextAreaElement);
  area.value = command;
  find("curl-dialog", HTMLDialogElement).showModal();
  if (copied) return;
  area.focus();
  area.select();
}
