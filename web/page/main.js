// The studio's views, and which of them the address asks for. Back and Forward go between them.

/** @import { PuzzleFile, Shelf } from "./types" */

import { call, isStatic } from "./api.js";
import { showCatalogue } from "./catalogue.js";
import { button, find, part, tell } from "./dom.js";
import { Draft, ownFile, ownFiles } from "./drafts.js";
import { showHelp } from "./help.js";
import { caseIn, fragment } from "./links.js";
import { GAMES } from "./painter/games.js";
import { paint, showGames } from "./painter/painter.js";
import { messageOf } from "./refusal.js";
import { whenServerReturns } from "./server.js";
import * as steps from "./steps.js";
import { recall, remember } from "./storage.js";
import { lang, say, speak } from "./words.js";
import * as workshop from "./workshop.js";

/** More than the engine takes in one request. */
const MOST_UPLOAD_BYTES = 250_000;

/** @type {Shelf} */
let shelf = { given: null, families: [] };

/** @param {unknown} error */
const report = (error) => tell(messageOf(error), "bad");

/** @param {string} view */
function reveal(view) {
  document.body.dataset.view = view;
  part("loading").hidden = true;
  for (const element of document.querySelectorAll("main")) element.hidden = element.id !== view;
  document.title = "Fewest";
}

/**
 * @param {URLSearchParams} fields
 * @returns {PuzzleFile | null | undefined}
 */
function fileIn(fields) {
  const text = fields.get("text");
  if (text !== null) return { ...ownFile("level.toml", text), case: caseIn(fields) };
  if (fields.has("draft")) return ownFiles().find((file) => file.key === fields.get("draft"));
  if (fields.has("file") || location.hash === "") return shelf.given;
  return shelf.families.flatMap(({ entries }) => entries).find(({ name }) => fields.has(name));
}

/** @param {boolean} isUpload Whether the address names a file that was just opened. */
function route(isUpload = false) {
  workshop.leave();
  steps.leave();
  const fields = new URLSearchParams(location.hash.slice(1));
  const game = GAMES.find(({ name }) => name === fields.get("game"));
  const [level, file] = [fields.get("steps"), fileIn(fields)];
  if (level !== null) {
    reveal("steps");
    steps.enter(fields);
  } else if (game) {
    reveal("painter");
    paint(game);
  } else if (file) {
    reveal("workshop");
    workshop.enter(file, isUpload || fields.has("text"));
  } else if (fields.has("catalogue") || fields.has("draft")) {
    reveal("catalogue");
    showCatalogue(shelf);
  } else if (fields.has("help")) {
    reveal("help");
    showHelp();
  } else {
    reveal("games");
    showGames();
  }
}

/** @param {PuzzleFile} file */
function adopt(file) {
  const link = fragment(new Draft(file).house() ? { draft: file.key } : { text: file.text });
  if (link !== location.hash) history.pushState(null, "", link);
  route(true);
  scrollTo(0, 0);
}

async function fetchShelf() {
  shelf = await call("shelf", { lang: lang() }).catch((error) => {
    report(error);
    return shelf;
  });
}

/** Another editor may have saved the file meanwhile. */
async function lookAtDisk() {
  if (!shelf.given) return;
  shelf = await call("shelf", { lang: lang() }).catch(() => shelf);
  if (shelf.given) workshop.refresh(shelf.given);
}

function beginFile() {
  const names = ownFiles().map((file) => file.name);
  let number = 1;
  while (names.includes(`puzzle-${number}.toml`)) number++;
  adopt(ownFile(`puzzle-${number}.toml`, say().newFile));
}

for (const element of document.querySelectorAll(".new"))
  element.addEventListener("click", beginFile);
for (const element of document.querySelectorAll(".open"))
  element.addEventListener("click", () => part("upload").click());
part("upload").onchange = async () => {
  const input = find("upload", HTMLInputElement);
  const [upload] = input.files ?? [];
  input.value = "";
  if (!upload) return;
  if (upload.size > MOST_UPLOAD_BYTES) return tell(say().tooLarge, "bad");
  const bytes = [...new Uint8Array(await upload.arrayBuffer())];
  const request = { name: upload.name, bytes, lang: lang() };
  await call("convert", request).then(({ name, text }) => adopt(ownFile(name, text)), report);
};
button("language").onclick = async () => {
  speak(lang() === "zh" ? "en" : "zh");
  remember("lang", lang());
  await fetchShelf();
  if (document.body.dataset.view === "workshop") workshop.retell();
  else route();
};
addEventListener("hashchange", () => {
  route();
  scrollTo(0, 0);
});
addEventListener("focus", lookAtDisk);
whenServerReturns(() => {
  part("trouble").hidden = true;
  if (document.body.dataset.view === "steps") route();
  workshop.recover();
  lookAtDisk();
});

// The server writes its own language into the page; the reader's choice comes first.
const wanted = [lang(), navigator.language].some((tag) => tag.startsWith("zh")) ? "zh" : "en";
speak(recall("lang") ?? wanted);
part("loading").textContent = say().loading;
// These need no shelf, which comes from an engine that may still be on its way.
const needsNoShelf = () => /^#(steps|game|text)=/.test(location.hash);
if (needsNoShelf() || (isStatic && location.hash === "")) route();
fetchShelf().then(() => (needsNoShelf() && document.body.dataset.view) || route());
