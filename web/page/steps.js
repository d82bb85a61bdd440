// A level's solution, one large step at a time: the board, the move in words, and Next.

/** @import { Followed } from "./answers.js" */
/** @import { Found, Game, Known, Options, SolvedMove, Told, View } from "./types" */

import { bestOf, followedIn, keepBest, keepFollowed } from "./answers.js";
import { Board } from "./board.js";
import { button, find, part, tell, write } from "./dom.js";
import { caseIn, fragment, puzzleLink, share } from "./links.js";
import { GAMES } from "./painter/games.js";
import { messageOf } from "./refusal.js";
import { describe, solve, standing } from "./solving.js";
import { Table } from "./table.js";
import { Uncovering } from "./uncovering.js";
import { lang, say } from "./words.js";

const table = new Table();
const board = new Board(part("steps-board"));
const slider = find("steps-seek", HTMLInputElement);
/** Aborted on leaving. */
let visit = new AbortController();
/** @type {Game | null} */
let game = null;
/** @type {SolvedMove[][]} Each is a move that counts, after any free ones that lead up to it. */
let steps = [];
/** How many steps are made. The board may lag behind, while a key is held. */
let made = 0;
/** What all the steps cost. */
let total = 0;
/** @type {Promise<unknown> | null} Set once a solution is shown. No other takes its place unasked. */
let showing = null;
let isCatchingUp = false;
let countsPushes = false;
/** @type {Uncovering | null} Takes over for a level with hidden layers. */
let uncovering = null;

/** @param {number} cost */
function amount(cost) {
  if (countsPushes) return say().pushes(cost);
  return game?.unitCosts ? say().moves(cost) : say().cost(cost);
}

/** @param {SolvedMove[]} moves */
function grouped(moves) {
  /** @type {SolvedMove[][]} */
  const groups = [[]];
  for (const move of moves) {
    groups.at(-1)?.push(move);
    if (!move.free) groups.push([]);
  }
  return groups.filter((group) => group.length > 0);
}

/**
 * @param {string} text
 * @param {string} className
 */
function announce(text, className) {
  write(part("steps-verdict"), text);
  part("steps-verdict").className = className;
}

/** @param {unknown} error */
function fail(error) {
  // The steps can still be read.
  if (steps.length > 0) return tell(messageOf(error), "bad");
  giveUp(say().cannotSolve, messageOf(error));
}

/**
 * With no steps to follow, the way back to the level takes the place of Next.
 * @param {string} verdict
 * @param {string} advice
 */
function giveUp(verdict, advice) {
  announce(verdict, "bad");
  write(part("steps-detail"), advice);
  part("steps").dataset.failed = "";
}

function showWords() {
  const step = steps[made];
  const onTheWay = step?.slice(0, -1).map((move) => move.arrow ?? `${move.words}.`) ?? [];
  write(part("steps-count"), step ? say().stepOf(made + 1, steps.length) : "");
  write(part("steps-words"), step?.at(-1)?.words ?? say().solved);
  write(part("steps-detail"), onTheWay.length > 0 ? say().first(onTheWay) : "");
  for (const id of ["previous", "steps-restart"]) button(id).disabled = made === 0;
  button("next").disabled = !step;
  Object.assign(slider, { max: steps.length, value: made, disabled: steps.length === 0 });
}

/** The board rests just before the move that counts, and points at it. */
const wanted = () => steps.slice(0, made + 1).flat().length - (made < steps.length ? 1 : 0);

/** @param {View | null} view */
function showBoard(view) {
  if (!view) return;
  board.show(view);
  board.point(view.upcoming);
}

async function catchUp() {
  if (isCatchingUp) return;
  isCatchingUp = true;
  try {
    while (table.isOpen && table.line.at !== wanted()) {
      const before = table.line.at;
      showBoard(await table.act({ do: "seek", at: wanted() }));
      if (table.line.at === before) break;
    }
  } finally {
    isCatchingUp = false;
  }
}

const texts = () => steps.flat().map((move) => move.text);

/** @param {number} step */
function goTo(step) {
  if (uncovering) return uncovering.goTo(step);
  const next = Math.max(0, Math.min(steps.length, step));
  if (!game || steps.length === 0 || next === made) return;
  made = next;
  keepFollowed(game.puzzle, { moves: texts(), made });
  showWords();
  catchUp().catch(fail);
}

/** @param {number} change */
const go = (change) => goTo((uncovering?.made ?? made) + change);

/** Says how the solution that is followed stands, and offers a shorter one if any is known. */
function showStanding() {
  const puzzle = game?.puzzle ?? "";
  const best = bestOf(puzzle);
  const outcome = best?.cost === total ? best.outcome : "found";
  const verdict = standing({ outcome, cost: total, lowerBound: best?.lowerBound ?? null }, amount);
  announce(verdict, outcome === "solved" ? "good" : "");
  button("shorter").hidden = !best || best.cost >= total;
  if (!best) return;
  const onclick = () => {
    const followed = { moves: best.moves, made: 0 };
    keepFollowed(puzzle, followed);
    showing = follow(followed).catch(fail);
  };
  Object.assign(button("shorter"), { onclick, textContent: say().shorter(amount(best.cost)) });
}

/**
 * The engine replays a solution, and puts it in the words of the page's language.
 * @param {Followed} followed
 * @returns {Promise<boolean>} Whether it solves the puzzle.
 */
async function follow({ moves, made: step }) {
  const { signal } = visit;
  steps = [];
  if (!(await table.load({ moves, at: 0 }))) return false;
  /** @type {Told} */
  const told = await table.ask({ question: "line" }, { signal }).catch((error) => {
    if (!signal.aborted) throw error;
  });
  if (signal.aborted || !told.moves) return false;
  [steps, total] = [grouped(told.moves), told.cost ?? 0];
  made = Math.min(step, steps.length);
  showStanding();
  showWords();
  showBoard(await table.load({ moves: texts(), at: wanted() }));
  return true;
}

/**
 * The first solution is shown, and is from then on the one that is followed. Others are offered.
 * @param {string} puzzle
 * @param {Known} found
 * @param {Followed | null} before What was stored when the search began.
 */
function hear(puzzle, found, before) {
  const { signal } = visit;
  keepBest(puzzle, found);
  write(part("steps-progress"), say().seekingShorter);
  if (showing) return showing.then(() => signal.aborted || showStanding());
  const followed = { moves: found.moves, made: 0 };
  // Another tab may have begun meanwhile, and its step must not be lost.
  if (JSON.stringify(followedIn(puzzle)) === JSON.stringify(before)) keepFollowed(puzzle, followed);
  showing = follow(followed).catch(fail);
  return showing;
}

/** @param {Found} found */
function explain({ outcome, proofs }) {
  const checks = new Map(Object.entries(say().checks));
  const check = checks.get(game?.readyMade ?? "") ?? say().checkLevel;
  if (outcome === "unsolvable") giveUp(say().noSolution, check);
  else giveUp(say().noneFound, check);
  write(part("steps-proof"), proofs[lang()]);
}

/**
 * Takes up the solution that was followed before, or else the best that any tab has found.
 * @param {string} puzzle
 * @returns {Promise<Known | null>} The best that is known, if one is now shown.
 */
async function resume(puzzle) {
  const [stored, best] = [followedIn(puzzle), bestOf(puzzle)];
  const followed = stored ?? (best && { moves: best.moves, made: 0 });
  if (!followed || !(await follow(followed))) return null;
  if (!stored) keepFollowed(puzzle, followed);
  showing = Promise.resolve();
  return best ?? { outcome: "found", cost: total, moves: followed.moves, lowerBound: null };
}

/**
 * @param {Game} opened
 * @param {AbortSignal} signal
 */
async function search({ puzzle }, signal) {
  const stop = new AbortController();
  button("steps-stop").onclick = () => stop.abort();
  part("steps-working").hidden = false;
  const [known, before] = [await resume(puzzle), followedIn(puzzle)];
  if (signal.aborted || known?.outcome === "solved") return;
  if (known) write(part("steps-progress"), say().seekingShorter);
  /** @type {Options} */
  const options = {
    signal,
    stop: stop.signal,
    onProgress: (progress) => write(part("steps-progress"), describe(progress, amount)),
  };
  const last = await solve(table, options, (found) => hear(puzzle, found, before), known);
  if (signal.aborted) return;
  if (last.best) await hear(puzzle, last.best, before);
  else explain(last);
}

/**
 * "Change the level" opens it in its game's painter, and else in the editor.
 * @param {URLSearchParams} fields
 * @param {string | null} name Of its ready-made game.
 */
function linkBack(fields, name) {
  const [level, rows] = [fields.get("steps") ?? "", fields.get("rows")];
  const file = puzzleLink("text", level, caseIn(fields));
  const isPainted =
    GAMES.some((game) => game.name === name) && file === puzzleLink("text", level, {});
  const href = isPainted ? fragment({ game: name ?? "", level, ...(rows && { rows }) }) : file;
  for (const id of ["steps-back", "steps-mend"]) find(id, HTMLAnchorElement).href = href;
  find("steps-file", HTMLAnchorElement).href = file;
}

/**
 * @param {URLSearchParams} fields
 * @param {AbortSignal} signal
 */
async function open(fields, signal) {
  const rows = fields
    .get("rows")
    ?.match(/\d{1,3}/g)
    ?.map(Number);
  const text = fields.get("steps") ?? "";
  const opened = await table.open({ name: "level.toml", text, case: caseIn(fields), rows });
  if (!opened) return;
  game = opened.game;
  countsPushes = opened.controls?.metric === "push";
  const cause = [opened.error?.message, opened.error?.hint].filter(Boolean).join(" — ");
  if (!game) return giveUp(say().cannotRead, cause);
  document.title = `${game.title} · Fewest`;
  linkBack(fields, game.readyMade);
  write(part("steps-notes"), game.notes.join(" "));
  board.show(game.view);
  announce(game.hasHidden ? say().hiddenPlan : say().thinking, game.hasHidden ? "" : "quiet");
  if (!game.hasHidden) return search(game, signal);
  part("steps-notes").hidden = false;
  uncovering = new Uncovering(table, board, game.puzzle, signal);
  return uncovering.begin();
}

/** @param {URLSearchParams} fields Those of the address, which holds the level. */
export async function enter(fields) {
  const { signal } = visit;
  [game, steps, made, showing, uncovering] = [null, [], 0, null, null];
  for (const state of ["hidden", "failed"]) delete part("steps").dataset[state];
  for (const id of ["board", "count", "words", "detail", "progress", "notes", "proof"])
    part(`steps-${id}`).replaceChildren();
  for (const id of ["previous", "next", "steps-restart"]) button(id).disabled = true;
  Object.assign(slider, { max: 0, disabled: true });
  for (const id of ["shorter", "steps-working"]) part(id).hidden = true;
  linkBack(fields, fields.get("game"));
  button("steps-share").onclick = () => share(location.hash);
  announce(say().loading, "quiet");
  // A level that was painted leaves nothing to assume.
  part("steps-notes").hidden = fields.has("game");
  await open(fields, signal).catch((error) => signal.aborted || fail(error));
  if (!signal.aborted) part("steps-working").hidden = true;
}

export function leave() {
  visit.abort();
  visit = new AbortController();
  table.close();
}

button("next").onclick = () => go(1);
button("previous").onclick = () => go(-1);
button("steps-restart").onclick = () => (uncovering ? uncovering.restart() : goTo(0));
slider.oninput = () => goTo(slider.valueAsNumber);
addEventListener("keydown", ({ key, altKey, target }) => {
  if (target instanceof HTMLInputElement) return;
  const change = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (change && !altKey && !part("steps").hidden) go(change);
});
