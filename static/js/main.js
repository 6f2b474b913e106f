/** Joins the parts of the page: whatever changes is kept, and leads to a render. */

import { setToken } from "./api.js";
import { closeMenus } from "./dialogs.js";
import { find, onClick, onSubmit } from "./dom.js";
import { listExamples, loadExample, starterScene } from "./examples.js";
import { watchIntake } from "./intake.js";
import { showDifference } from "./notices.js";
import { chosenOptions, endComparison, showOptions, watchOptions } from "./options.js";
import { showView, watchOrbit } from "./orbit.js";
import * as rendering from "./rendering.js";
import { showRemarks, showSource, watchSource } from "./source.js";
import * as stage from "./stage.js";
import * as storage from "./storage.js";
import { workspace } from "./workspace.js";

/** @import { Example } from "./examples.js" */

const { scheduler, fail } = rendering;

/** @type {Example | undefined} The example on its way. Any later change overtakes it. */
let awaited;

function keep() {
  storage.keep(chosenOptions());
  find("not-kept", HTMLElement).hidden = !workspace.hasEdits || storage.isKept();
}

function filesChanged() {
  awaited = undefined;
  endComparison();
  showView(workspace.current.view);
  showRemarks(undefined);
  showDifference(undefined);
  showSource();
  keep();
  scheduler.now();
}

function textChanged() {
  awaited = undefined;
  showView(workspace.current.view);
  keep();
  stage.showState("busy");
  scheduler.afterPause();
}

/** @param {Record<string, string>} settings */
function optionsChanged(settings) {
  const project = workspace.current;
  if (settings.camera !== project.settings.camera) showView((project.view = {}));
  project.settings = settings;
  keep();
  scheduler.now();
}

/** @param {Example} example */
async function pickExample(example) {
  awaited = example;
  scheduler.cancel();
  stage.showState("busy");
  const project = await loadExample(example);
  if (awaited !== example) return;
  workspace.show(project);
  filesChanged();
}

function cancel() {
  awaited = undefined;
  rendering.cancel();
}

async function clearAll() {
  workspace.clear();
  showOptions({});
  filesChanged();
  await storage.forgetFiles();
}

stage.showState("busy");
const restored = storage.restore().then(showOptions, () => {}); // a damaged record is passed over

watchIntake({
  async onFiles(added) {
    await restored;
    workspace.add(added);
    filesChanged();
  },
  onEnvironment(picture) {
    workspace.current.settings.environment = picture.name;
    workspace.put(workspace.current, [picture]);
    filesChanged();
  },
  onError: fail,
});
watchSource({ onFiles: filesChanged, onText: textChanged, onOpen: keep, onClear: clearAll });
watchOptions(optionsChanged);
watchOrbit((view, moving) => {
  workspace.current.view = view;
  if (moving) rendering.followView();
  else scheduler.now();
});

onClick("new-scene", () => {
  workspace.show(starterScene());
  filesChanged();
});
onClick("download", rendering.download);
onClick("download-turntable", () => rendering.downloadViews("turntable"));
onClick("download-sheet", () => rendering.downloadViews("sheet"));
onClick("download-catalog", rendering.downloadCatalog);
onClick("copy-curl", () => rendering.copyCommand().catch(fail));
onClick("cancel", cancel);
onClick("skip-missing", () => {
  workspace.current.skipsMissing = true;
  scheduler.now();
});
onSubmit("render-form", () => scheduler.now());
onSubmit("token-form", () => {
  const field = find("token", HTMLInputElement);
  setToken(field.value.trim());
  field.value = "";
  scheduler.now();
});

addEventListener("click", ({ target }) => closeMenus(target), { capture: true });
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || closeMenus(null) || document.querySelector("dialog[open]")) return;
  if (stage.isBusy()) cancel();
});
addEventListener("beforeunload", (event) => {
  if (workspace.hasEdits && !storage.isKept()) event.preventDefault();
});

await restored;
// The view changes too often to be kept each time.
addEventListener("pagehide", () => storage.isKept() && keep());
if (workspace.projects.length) filesChanged();
listExamples((example) => pickExample(example).catch(fail))
  .then(([first]) => (workspace.projects.length ? undefined : pickExample(first)))
  .catch(fail);
