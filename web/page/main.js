// The studio: ties the editor, the game and the questions to one file and its draft.

/** @import { Action, Opened, PuzzleFile, Shelf, View } from "./types" */

import { call, GONE, Refusal } from "./api.js";
import { browse } from "./catalogue.js";
import { showControls } from "./controls.js";
import { button, download, part } from "./dom.js";
import { draftOf, recall, remember } from "./drafts.js";
import { Editor } from "./editor.js";
import { Play } from "./play.js";
import { Questions } from "./questions.js";
import { lang, say, speak } from "./words.js";

/** Milliseconds of quiet after which typing reaches the board. */
const TYPING_PAUSE = 200;
const FIRST_PUZZLE = "english-sixteen";

/** @type {Shelf} */
let shelf = { given: null, families: [] };
/** @type {PuzzleFile} */
let file = { key: "", name: "", text: "" };
let draft = draftOf(file);
let table = "";
/** The key of the file whose game is on show, and whether its text has since got an error. */
let shown = "";
let stale = true;
let typing = 0;
/** Changes reach the server one at a time, in the order in which they were made. */
let queue = Promise.resolve();

const editor = new Editor((text) => {
  draft.text = text === file.text ? null : text;
  save();
  clearTimeout(typing);
  typing = window.setTimeout(() => inTurn(open), TYPING_PAUSE);
});
const play = new Play({ act, report });
const questions = new Questions({
  table: () => table,
  name: () => stem(file),
  amount: (cost) => play.amount(cost),
  act,
  reopen: () => inTurn(open),
});

/** @param {PuzzleFile} file */
function stem({ name }) {
  return name.replace(/^.*[\\/]|\.toml$/g, "");
}

/** @param {string | null} message */
function warn(message) {
  Object.assign(part("trouble"), { textContent: message, hidden: !message });
}

/** @param {unknown} error */
function report(error) {
  if (error instanceof Refusal && error.status === GONE) inTurn(open);
  else if (error instanceof Refusal && error.problem.line) editor.show(error.problem);
  else warn(error instanceof Error ? error.message : String(error));
}

/** @param {() => Promise<void>} job */
function inTurn(job) {
  queue = queue.then(job).catch(report);
  return queue;
}

function save() {
  button("revert").hidden = draft.text === null;
  const stored = remember(file.key, draft);
  warn(stored || draft.text === null ? null : say().unsaved);
}

/** @param {View} view */
function keep({ line, at }) {
  Object.assign(draft, { moves: line.map((move) => move.text), at });
  save();
}

/** Compiles the text. While it has an error, the last good board stays, greyed. */
async function open() {
  const asked = draft;
  const request = { ...draft, text: editor.text, name: file.name, lang: lang(), replaces: table };
  /** @type {Opened} */
  const { controls, error, game } = await call("open", request);
  table = game?.table ?? table;
  if (asked !== draft) return;
  editor.show(error);
  stale = !game;
  if (game) shown = file.key;
  part("playing").inert = stale;
  part("playing").hidden = shown !== file.key;
  if (shown !== file.key) play.clear(stem(file));
  questions.reset(Boolean(game));
  if (controls) {
    showControls(controls, (chosen) => {
      draft = { ...draft, case: chosen, moves: [], at: 0 };
      inTurn(open);
    });
  }
  if (game) {
    draft.case = controls?.case ?? {};
    keep(game.view);
    play.begin(game);
  }
}

/** @param {Action} action */
function act(action) {
  const asked = draft;
  const send = () => call("act", { table, action });
  return inTurn(async () => {
    if (stale || asked !== draft) return;
    /** @type {View} */
    const view = await send().catch(async (error) => {
      if (error.status !== GONE) throw error;
      await open();
      return send();
    });
    if (asked !== draft) return;
    keep(view);
    play.show(view);
  });
}

/** @param {PuzzleFile} chosen */
function choose(chosen) {
  file = chosen;
  draft = draftOf(file);
  editor.text = draft.text ?? file.text;
  part("file-name").textContent = `${stem(file)}.toml`;
  history.replaceState(null, "", file === shelf.given ? "." : `#${file.name}`);
  save();
  inTurn(open);
}

/** @param {string} name */
function builtIn(name) {
  return shelf.families.flatMap((family) => family.entries).find((entry) => entry.name === name);
}

button("browse").onclick = () => browse(shelf, choose);
button("save").onclick = () => download(`${stem(file)}.toml`, new Blob([editor.text]));
button("revert").onclick = () => {
  if (confirm(say().confirmRevert) && remember(file.key, null)) choose(file);
};
button("language").onclick = () => {
  speak(lang() === "zh" ? "en" : "zh");
  remember("lang", lang());
  inTurn(async () => {
    shelf = { ...(await call("shelf", { lang: lang() })), given: shelf.given };
    await open();
  });
};
addEventListener("hashchange", () => choose(builtIn(location.hash.slice(1)) ?? file));

// The server writes its own language into the page; the reader's choice comes first.
const wanted = [lang(), navigator.language].some((tag) => tag.startsWith("zh")) ? "zh" : "en";
speak(recall("lang") ?? wanted);
inTurn(async () => {
  shelf = await call("shelf", { lang: lang() });
  const asked = builtIn(location.hash.slice(1)) ?? shelf.given;
  choose(asked ?? builtIn(FIRST_PUZZLE) ?? file);
  if (!asked) browse(shelf, choose);
});
