/** Files and folders that come in by drop or picker. */

import { find, onClick } from "./dom.js";
import { newId } from "./project.js";

/**
 * @import { Entry } from "./project.js"
 * @typedef {{name: string, blob: Blob}} Arrival
 *
 * @typedef {object} Listeners
 * @property {(entries: Entry[]) => void} onFiles
 * @property {(picture: Entry) => void} onEnvironment
 * @property {(error: unknown) => void} onError
 */

/** @param {string} name What systems leave in folders: `.git`, `.DS_Store` and the like. */
function isClutter(name) {
  return name.startsWith(".") || name === "__MACOSX";
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function listFolder(folder) {
  const reader = folder.createReader();
  const children = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return children.filter(({ name }) => !isClutter(name));
    children.push(...batch);
  }
}

/**
 * @param {FileSystemEntry} item
 * @returns {Promise<Arrival[]>}
 */
async function filesUnder(item) {
  if (item.isDirectory) {
    const children = await listFolder(/** @type {FileSystemDirectoryEntry} */ (item));
    return (await Promise.all(children.map(filesUnder))).flat();
  }
  const file = /** @type {FileSystemFileEntry} */ (item);
  const blob = await new Promise((resolve, reject) => file.file(resolve, reject));
  return [{ name: item.fullPath.slice(1), blob }];
}

/** @param {DataTransfer} transfer */
async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const file = item.getAsFile();
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    return file ? [{ name: file.name, blob: file }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** @param {HTMLInputElement} picker */
function takePickedFiles(picker) {
  const picked = [...(picker.files ?? [])]
    .filter((file) => !file.webkitRelativePath.split("/").slice(1).some(isClutter))
    .map((file) => ({ name: file.webkitRelativePath || file.name, blob: file }));
  picker.value = ""; // so that picking the same file again counts as a change
  return picked;
}

/**
 * @param {Arrival[]} files
 * @returns {Entry[]}
 */
function asEntries(files) {
  const batch = newId();
  const entries = files.map((file) => ({ ...file, id: newId(), disk: { path: file.name, batch } }));
  return entries.sort((a, b) => a.name.localeCompare(b.name));
}

/** @param {Listeners} listeners */
export function watchIntake({ onFiles, onEnvironment, onError }) {
  /** @param {Arrival[]} files */
  const deliver = (files) => {
    if (files.length) onFiles(asEntries(files));
  };

  const skyPicker = find("environment-picker", HTMLInputElement);
  onClick("add-environment", () => skyPicker.click());
  skyPicker.addEventListener("change", () => {
    asEntries(takePickedFiles(skyPicker)).forEach((picture) => onEnvironment(picture));
  });

  const filePicker = find("file-picker", HTMLInputElement);
  const folderPicker = find("folder-picker", HTMLInputElement);
  onClick("add-files", () => filePicker.click());
  onClick("add-missing", () => filePicker.click());
  onClick("add-folder", () => folderPicker.click());
  for (const picker of [filePicker, folderPicker]) {
    picker.addEventListener("change", () => deliver(takePickedFiles(picker)));
  }

  const veil = find("drop-veil", HTMLElement);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = false;
  });
  document.addEventListener("dragleave", () => (veil.hidden = true));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = true;
    droppedFiles(event.dataTransfer).then(deliver, onError);
  });
}
