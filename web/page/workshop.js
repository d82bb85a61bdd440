// The workshop: ties the editor, the game and the questions to one file and its draft.

/** @import { Played } from "./drafts.js" */
/** @import { Case, Line, PuzzleFile, View } from "./types" */

import { call } from "./api.js";
import { badControl, showControls, yieldToText } from "./controls.js";
import { button, download, part, tell, write } from "./dom.js";
import { Draft, isOwn } from "./drafts.js";
import { Editor } from "./editor.js";
import { puzzleLink, share } from "./links.js";
import { Play } from "./play.js";
import { Questions } from "./questions.js";
import { messageOf, Refusal } from "./refusal.js";
import { watchOtherTabs } from "./storage.js";
import { haveSameMoves, Table } from "./table.js";
import { say } from "./words.js";

/** Milliseconds of quiet after which typing reaches the board. */
const TYPING_PAUSE = 200;
const GAME_PARTS = ["playing", "lists"];

let draft = new Draft({ key: "", name: "", text: "" });
let isActive = false;
/** Whether the user asked for the file as it was written, and got edits from before. */
let hasOldEdits = false;
/** The key of the file whose game is on show. */
let shown = "";
let typing = 0;
/** Whether this tab's user has changed the text or the case since it was last compiled. */
let isChangedHere = false;
/** Resolves when the latest text has been compiled and shown. */
let opening = Promise.resolve();
/** @type {string | null} Why the engine gave no answer about the latest text. */
let failure = null;
let isFollowingOtherTab = false;

const table = new Table();
const editor = new Editor((text) => {
  edit(text);
  openSoon();
});
const play = new Play({
  table,
  act: (action) => {
    recover();
    return show(table.act(action));
  },
  report,
  onThinking: () => questions.showCancel(),
});
const questions = new Questions({
  table,
  name: () => stem().replace(/\.\w+$/, ""),
  amount: (cost) => play.amount(cost),
  obstacle,
  game: () => draft.game,
  keep,
  load,
  isThinking: () => play.isThinking,
  stopThinking: () => play.stopThinking(),
  uncovering: () => (play.hasHidden ? puzzleLink("steps", editor.text, draft.choice.case) : null),
});

function stem() {
  return draft.file.name.replace(/^.*[\\/]|\.toml$/g, "");
}

/** A file in another format keeps its extension. */
function fileName() {
  return /\.(?!toml$)\w+$/.test(draft.file.name) ? stem() : `${stem()}.toml`;
}

/** @param {unknown} error */
function report(error) {
  if (error instanceof Refusal && error.problem.line) editor.show(error.problem);
  else tell(messageOf(error), "bad");
}

/** @param {string} text */
function edit(text) {
  if (!draft.edit(text)) tell(say().unsaved, "bad");
  isChangedHere = true;
  showFileState();
}

/** @param {Partial<Played>} changes */
function keep(changes) {
  draft.play(changes);
  showFileState();
}

function notice() {
  if (draft.isDeleted) return say().deletedElsewhere;
  if (draft.text === null) return "";
  // A draft from before `base` was kept may be as stale as any.
  if (draft.base === undefined) return say().showingEdits;
  if (draft.base !== draft.file.text) return say().changedOnDisk;
  return hasOldEdits ? say().editedBefore : "";
}

function showFileState() {
  hasOldEdits &&= draft.text !== null;
  button("revert").disabled = draft.text === null;
  write(part("notice"), notice());
}

/**
 * Shows and stores what the user did.
 * @param {Promise<View | null>} change
 * @param {Partial<Played>} [changes]
 */
async function show(change, changes) {
  const view = await change.catch(report);
  if (!view) return;
  const isSolvers = draft.game.isSolvers && haveSameMoves(table.line, draft.game);
  if (view.moved) keep({ ...table.line, isSolvers, ...changes });
  play.show(view);
  questions.showWays();
}

/**
 * @param {Line} line
 * @param {Partial<Played>} changes
 */
async function load(line, changes) {
  play.pause();
  await show(table.load(line), changes);
  play.reveal();
}

/** Waits for the latest text to be compiled, and says what keeps it from being asked about. */
async function obstacle() {
  if (typing || failure) open();
  for (let last; last !== opening; await last) last = opening;
  await table.settled();
  return badControl() ?? failure ?? (table.isOpen ? null : say().mendFirst);
}

function open() {
  questions.reset();
  reopen();
}

function reopen() {
  clearTimeout(typing);
  [typing, failure] = [0, null];
  play.stopThinking();
  opening = compile().catch((error) => {
    failure = messageOf(error);
    report(error);
  });
}

function openSoon() {
  clearTimeout(typing);
  typing = window.setTimeout(open, TYPING_PAUSE);
}

/** Sends the text again, if it did not reach the engine. */
export function recover() {
  if (isActive && failure) open();
}

/** While the text has an error, the last good board stays, greyed. */
async function compile() {
  const { file, choice } = draft;
  let played = draft.game;
  const opened = await table.open(
    { name: file.name, text: editor.text, case: choice.case, controlled: true },
    (game) => {
      played = draft.gameOf(game);
      return played;
    },
  );
  if (!opened) return;
  const { controls, error, game } = opened;
  if (controls) {
    const yielded = yieldToText(choice.case, choice.written, controls.written);
    const next = { case: yielded ?? choice.case, written: controls.written };
    if (isChangedHere && JSON.stringify(next) !== JSON.stringify(choice)) draft.choose(next);
    draft.choice = next;
    if (yielded) return compile();
    if (!typing) isChangedHere = false;
  }
  editor.show(error);
  if (game) shown = file.key;
  for (const id of GAME_PARTS)
    Object.assign(part(id), { inert: !game, hidden: shown !== file.key });
  if (shown !== file.key) play.clear(stem(), error?.message ?? "");
  if (controls) showControls(controls, choose);
  const isOneOfMany = choice.case.variant && game?.kind !== "puzzlescript";
  button("save-all").hidden = !isOneOfMany;
  button("save").textContent = isOneOfMany ? say().saveVariant : say().save;
  if (!game) return;
  draft.game = played;
  play.begin(game);
  questions.begin();
  followOtherTab();
}

/** @param {Case | null} chosen */
function choose(chosen) {
  if (chosen) {
    draft.choose({ ...draft.choice, case: chosen });
    isChangedHere = true;
    showFileState();
    return open();
  }
  questions.reset(badControl());
  play.stopThinking();
  for (const id of GAME_PARTS) part(id).inert = true;
}

/**
 * @param {PuzzleFile} file
 * @param {boolean} isFromOutside Whether it came by Open or by a link, which know of no edits.
 */
export function enter(file, isFromOutside) {
  [draft, isActive, hasOldEdits, isChangedHere] = [new Draft(file), true, isFromOutside, false];
  editor.text = draft.text ?? file.text;
  part("file-name").textContent = fileName();
  button("discard").hidden = !isOwn(file);
  showFileState();
  open();
}

/** Shows all again, in the page's language. Answers stay, and a search goes on. */
export function retell() {
  showFileState();
  if (typing) open();
  else reopen();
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

/** Shows the draft's text, after a change that was not typed here. */
function showText() {
  const before = editor.text;
  showFileState();
  if (before === (draft.text ?? draft.file.text)) return;
  editor.follow(draft.text ?? draft.file.text);
  openSoon();
}

/** @param {PuzzleFile} fresh A file as it now is on disk. */
export function refresh(fresh) {
  if (!isActive || fresh.key !== draft.file.key || fresh.text === draft.file.text) return;
  draft.file = fresh;
  showText();
}

/** Tabs on one puzzle share its game, so that a move in one never replaces the other's moves. */
async function followOtherTab() {
  const played = table.isOpen && !isFollowingOtherTab && draft.playedElsewhere();
  if (!played) return;
  isFollowingOtherTab = true;
  play.pause();
  const view = await table.load(played).catch(report);
  isFollowingOtherTab = false;
  if (!view) return;
  draft.game = played;
  play.show(view);
  questions.showWays();
  followOtherTab();
}

watchOtherTabs(() => {
  if (!isActive) return;
  const { text } = draft;
  draft.catchUp();
  if (draft.text === text) showFileState();
  else showText();
  followOtherTab();
});

/** @param {boolean} whole Whether to save every variant, and not the chosen one alone. */
async function save(whole) {
  const request = { name: draft.file.name, text: editor.text, case: draft.choice.case, whole };
  // The text can be saved even when the engine has gone.
  const { name, text } = await call("save", request).catch(() => ({
    ...request,
    name: fileName(),
  }));
  download(name, new Blob([text]));
}

button("save").onclick = () => save(false);
button("save-all").onclick = () => save(true);
button("share").onclick = () => share(puzzleLink("text", editor.text, draft.choice.case));
button("revert").onclick = () => {
  if (!confirm(say().confirmRevert)) return;
  edit(draft.file.text);
  showText();
};
button("discard").onclick = () => {
  if (!confirm(say().confirmDiscard)) return;
  leave();
  draft.discard();
  location.replace("#catalogue");
};
