/** The row of examples, and the scene that "New scene" starts from. */

import { unreachable } from "./api.js";
import { find, make } from "./dom.js";
import { newId, Project, textEntry } from "./project.js";

/** @typedef {{folder: string, title: string, files: string[]}} Example */

const STARTER = {
  "scene.scn": "studio\nmtllib scene.mtl\n\nusemtl paint\nsphere 0 1 0  1\n",
  "scene.mtl": "newmtl paint\nKa .8 .2 .08\nKd .8 .2 .08\nKs .15\nNs 200\n",
};

const row = find("examples", HTMLElement);

/** @param {string} path */
async function fetchFile(path) {
  const response = await fetch(`examples/${path}`).catch(() => undefined);
  if (!response?.ok) throw unreachable();
  return response;
}

/**
 * @param {(example: Example) => void} onPick
 * @returns {Promise<Example[]>}
 */
export async function listExamples(onPick) {
  /** @type {Example[]} */
  const examples = await (await fetchFile("index.json")).json();
  for (const example of examples) {
    const preview = make("img", { src: `examples/previews/${example.folder}.png`, alt: "" });
    const properties = { value: example.folder, onclick: () => onPick(example) };
    row.append(make("button", properties, preview, example.title));
  }
  return examples;
}

/** @param {string | undefined} folder */
export function markExample(folder) {
  for (const button of row.querySelectorAll("button")) {
    button.ariaCurrent = String(button.value === folder);
  }
}

/** @param {Example} example */
export async function loadExample({ folder, files }) {
  const entries = files.map(async (name) => {
    const response = await fetchFile(`${folder}/${name}`);
    return { id: newId(), name, url: response.url, blob: await response.blob() };
  });
  return new Project(await Promise.all(entries), folder);
}

export function starterScene() {
  return new Project(Object.entries(STARTER).map((file) => textEntry(...file)), "starter");
}
