// The workshop: ties the editor, the game and the questions to one file and its draft.

/** @import { Draft } from "./drafts.js" */
/** @import { Case, Line, PuzzleFile, View } from "./types" */

import { call } from "./api.js";
import { badControl, showControls, yieldToText } from "./controls.js";
import { button, download, part, tell, write } from "./dom.js";
import { amend, draftOf, isOwn, remember, watchOtherTabs } from "./drafts.js";
import { Editor } from "./editor.js";
import { puzzleLink, share } from "./links.js";
import { Play } from "./play.js";
import { Questions } from "./questions.js";
import { messageOf, Refusal } from "./refusal.js";
import { Table } from "./table.js";
import { say } from "./words.js";

/** Milliseconds of quiet after which typing reaches the board. */
const TYPING_PAUSE = 200;
const GAME_PARTS = ["playing", "ways", "lists"];

/** @type {PuzzleFile} */
let file = { key: "", name: "", text: "" };
let draft = draftOf(file);
let isActive = false;
/** The key of the file whose game is on show. */
let shown = "";
let typing = 0;
/** Resolves when the latest text has been compiled and shown. */
let opening = Promise.resolve();

const table = new Table();
const editor = new Editor((text) => {
  const base = draft.text === null ? file.text : draft.base;
  save({ text: text === file.text ? null : text, base });
  clearTimeout(typing);
  typing = window.setTimeout(open, TYPING_PAUSE);
});
const play = new Play({ table, act: (action) => show(table.act(action)), report });
const questions = new Questions({
  table,
  name: () => stem(file),
  amount: (cost) => play.amount(cost),
  obstacle,
  aside: () => draft.aside ?? null,
  load,
  stopThinking: () => play.stopThinking(),
});

/** @param {PuzzleFile} file */
function stem({ name }) {
  return name.replace(/^.*[\\/]|\.toml$/g, "");
}

/** @param {unknown} error */
function report(error) {
  if (error instanceof Refusal && error.problem.line) editor.show(error.problem);
  else tell(messageOf(error), "bad");
}

/** @param {Partial<Draft>} changes */
function save(changes) {
  Object.assign(draft, changes);
  if (!amend(file, changes) && draft.text !== null) tell(say().unsaved, "bad");
  showFileState();
}

function showFileState() {
  button("revert").disabled = draft.text === null;
  // A draft from before `base` was kept may be as stale as any.
  const isStale = draft.text !== null && draft.base !== file.text;
  const notice = draft.base === undefined ? say().showingEdits : say().changedOnDisk;
  write(part("notice"), isStale ? notice : "");
}

/** @param {Promise<View | null>} change */
async function show(change) {
  const view = await change.catch(report);
  if (!view) return;
  if (view.moved) save({ ...table.line, case: draft.case, start: draft.start });
  play.show(view);
  questions.showWays();
}

/**
 * @param {Line} line
 * @param {Line | null} aside
 */
async function load(line, aside) {
  play.pause();
  save({ aside });
  await show(table.load(line));
  play.reveal();
}

/** Waits for the latest text to be compiled, and says what keeps it from being asked about. */
async function obstacle() {
  if (typing) open();
  for (let last; last !== opening; await last) last = opening;
  await table.settled();
  return badControl() ?? (table.isOpen ? null : say().mendFirst);
}

function open() {
  clearTimeout(typing);
  typing = 0;
  questions.reset();
  play.stopThinking();
  opening = compile().catch(report);
}

/** While the text has an error, the last good board stays, greyed. */
async function compile() {
  const { moves, at, start } = draft;
  const details = { name: file.name, text: editor.text, case: draft.case, moves, at, start };
  const opened = await table.open(details);
  if (!opened) return;
  const { controls, error, game } = opened;
  if (controls) {
    const yielded = yieldToText(controls.case, draft.written, controls.written);
    save({ written: controls.written, ...(yielded && { case: yielded }) });
    if (yielded) return compile();
  }
  editor.show(error);
  if (game) shown = file.key;
  for (const id of GAME_PARTS)
    Object.assign(part(id), { inert: !game, hidden: shown !== file.key });
  if (shown !== file.key) play.clear(stem(file));
  if (controls) showControls(controls, choose);
  if (!game) return;
  const aside = game.start === (start ?? game.start) ? draft.aside : null;
  const played = { ...table.line, case: controls?.case ?? {}, start: game.start, aside };
  // Storing an unchanged game would undo a move that another tab has made since.
  if (JSON.stringify({ ...draft, ...played }) !== JSON.stringify(draft)) save(played);
  play.begin(game);
  questions.showWays();
}

/** @param {Case | null} chosen */
function choose(chosen) {
  if (chosen) {
    save({ case: chosen, moves: [], at: 0, aside: null });
    return open();
  }
  questions.reset(badControl());
  play.stopThinking();
  for (const id of GAME_PARTS) part(id).inert = true;
}

/** @param {PuzzleFile} chosen */
export function enter(chosen) {
  [file, draft, isActive] = [chosen, draftOf(chosen), true];
  editor.text = draft.text ?? file.text;
  part("file-name").textContent = `${stem(file)}.toml`;
  button("discard").hidden = !isOwn(file);
  showFileState();
  open();
}

export function leave() {
  isActive = false;
  clearTimeout(typing);
  typing = 0;
  questions.reset();
  play.pause();
  play.stopThinking();
  table.close();
}

/** @param {PuzzleFile} fresh A file as it now is on disk. */
export function refresh(fresh) {
  if (!isActive || fresh.key !== file.key || fresh.text === file.text) return;
  file = fresh;
  showFileState();
  if (draft.text === null) enter(file);
}

watchOtherTabs((key) => {
  const { text, base } = draftOf(file);
  if (!isActive || key !== file.key || text === draft.text) return;
  Object.assign(draft, { text, base });
  editor.text = text ?? file.text;
  showFileState();
  open();
});

button("save").onclick = async () => {
  const request = { name: file.name, text: editor.text, case: draft.case };
  // The text can be saved even when the engine has gone.
  const { text } = await call("save", request).catch(() => request);
  download(`${stem(file)}.toml`, new Blob([text]));
};
button("share").onclick = () => share(puzzleLink("text", editor.text, draft.case));
button("revert").onclick = () => {
  if (!confirm(say().confirmRevert)) return;
  save({ text: null });
  enter(file);
};
button("discard").onclick = () => {
  if (!confirm(say().confirmDiscard)) return;
  leave();
  remember(file.key, null);
  location.replace("#catalogue");
};
