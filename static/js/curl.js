/** The request as a command for a POSIX shell. */

import { hasToken, renderUrl } from "./api.js";
import { find } from "./dom.js";

/** @import { Entry } from "./workspace.js" */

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

/**
 * How one file is posted, and for one that is not on the user's disk, the step that fetches or
 * writes it into the temporary folder.
 * @param {Entry} entry
 * @param {number} index
 * @returns {{step?: string, form: string}}
 */
function fileArguments({ name, typed, url }, index) {
  const plain = /^\w[\w.-]*$/.test(name);
  const rename = plain ? "" : quote(`;filename=${formQuote(name)}`);
  if (typed === undefined && !url) {
    return { form: plain ? `file=@${name}` : quote(`file=@${formQuote(`./${name}`)}`) + rename };
  }
  const path = `"$dir"/${plain ? name : `.${index}`}`;
  const step = typed === undefined
    ? `curl -fsS ${quote(url ?? "")} -o ${path}`
    : `printf %s ${quote(typed)} > ${path}`;
  return { step, form: `file=@${path}${rename}` };
}

/**
 * @param {Entry[]} entries
 * @param {Record<string, string>} options
 * @param {string} output
 */
function curlCommand(entries, options, output) {
  const files = entries.map(fileArguments);
  const steps = files.flatMap(({ step }) => step ?? []);
  const post = [
    `curl --fail-with-body ${quote(renderUrl(options))}`,
    ...(hasToken() ? ['-H "Authorization: Bearer $RAYPOST_TOKEN"'] : []),
    ...files.map(({ form }) => `-F ${form}`),
    `-o ${quote(output)}`,
  ].join(" \\\n  ");
  return [...(steps.length ? ["dir=$(mktemp -d)"] : []), ...steps, post].join(" &&\n");
}

/**
 * Copies the command and shows it. A page served over plain HTTP from another machine has no
 * clipboard, so there the command is left selected.
 * @param {Entry[]} entries
 * @param {Record<string, string>} options
 * @param {string} output
 */
export async function copyAsCurl(entries, options, output) {
  const command = curlCommand(entries, options, output);
  const copied = await navigator.clipboard?.writeText(command).then(() => true, () => false);
  const fromDisk = entries.some(({ typed, url }) => typed === undefined && !url);
  find("curl-title", HTMLElement).textContent = copied ? "Copied" : "Copy this command";
  find("curl-note", HTMLElement).textContent = [
    fromDisk ? "Run it in the folder that you added the files from." : "Run it anywhere.",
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
