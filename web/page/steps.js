// A level's solution, one large step at a time: the board, the move in words, and Next.

/** @import { Followed } from "./answers.js" */
/** @import { ReadyGame } from "./painter/types" */
/** @import { Case, Game, Options, Solved, SolvedMove, Told, View } from "./types" */

import { bestOf, followedIn, keepBest, keepFollowed } from "./answers.js";
import { Board } from "./board.js";
import { button, find, part, tell, write } from "./dom.js";
import { fragment, puzzleLink, share } from "./links.js";
import { messageOf } from "./refusal.js";
import { describe, shorten, solve, standing } from "./solving.js";
import { Table } from "./table.js";
import { Uncovering } from "./uncovering.js";
import { say } from "./words.js";

const table = new Table();
const board = new Board(part("steps-board"));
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
/** Whether the user has taken this solution up, so that no other may take its place unasked. */
let isBegun = false;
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
  announce(say().cannotSolve, "bad");
  write(part("steps-detail"), messageOf(error));
}

function showWords() {
  const step = steps[made];
  const onTheWay = step?.slice(0, -1).map((move) => move.arrow ?? `${move.words}.`) ?? [];
  write(part("steps-count"), step ? say().stepOf(made + 1, steps.length) : "");
  write(part("steps-words"), step?.at(-1)?.words ?? say().solved);
  write(part("steps-detail"), onTheWay.length > 0 ? say().first(onTheWay) : "");
  for (const id of ["previous", "steps-restart"]) button(id).disabled = made === 0;
  button("next").disabled = !step;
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

/** @param {number} change */
function go(change) {
  if (uncovering) return uncovering.go(change);
  const next = Math.max(0, Math.min(steps.length, made + change));
  if (!game || steps.length === 0 || next === made) return;
  [made, isBegun] = [next, true];
  keepFollowed(game.puzzle, { moves: texts(), made });
  showWords();
  catchUp().catch(fail);
}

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
    resume(followed).catch(fail);
  };
  Object.assign(button("shorter"), { onclick, textContent: say().shorter(amount(best.cost)) });
}

/** @param {Told} solution */
async function follow({ moves, cost }, step = 0) {
  [steps, total] = [grouped(moves ?? []), cost ?? 0];
  made = Math.min(step, steps.length);
  showStanding();
  showWords();
  showBoard(await table.load({ moves: texts(), at: wanted() }));
}

/**
 * The engine replays a stored solution, and puts it in the words of the page's language.
 * @param {Followed} followed
 * @returns {Promise<Told | null>} `null` unless it solves the puzzle.
 */
async function resume({ moves, made }) {
  const { signal } = visit;
  steps = [];
  if (!(await table.load({ moves, at: 0 }))) return null;
  /** @type {Told} */
  const told = await table.ask({ question: "line" }, { signal }).catch((error) => {
    if (!signal.aborted) throw error;
  });
  if (signal.aborted || !told.moves) return null;
  isBegun = true;
  await follow(told, made);
  return told;
}

/**
 * Someone who has begun to follow a solution keeps it, and is offered the shorter one.
 * @param {string} puzzle
 * @param {Solved} last
 */
async function conclude(puzzle, last) {
  if (last.moves) {
    keepBest(puzzle, last);
    if (isBegun || (steps.length > 0 && last.cost === total)) showStanding();
    else await follow(last);
    return;
  }
  const isProven = last.outcome === "unsolvable";
  announce(isProven ? say().noSolution : say().noneFound, "bad");
  write(part("steps-words"), isProven ? say().checkLevel : "");
  write(part("steps-detail"), last.proof);
}

/**
 * @param {string} text
 * @param {Case} chosen
 * @param {AbortSignal} signal
 */
async function search(text, chosen, signal) {
  const stop = new AbortController();
  button("steps-stop").onclick = () => stop.abort();
  const opened = await table.open({ name: "level.toml", text, case: chosen });
  if (!opened) return;
  game = opened.game;
  countsPushes = opened.controls?.metric === "push";
  if (!game) return fail([opened.error?.message, opened.error?.hint].filter(Boolean).join(" — "));
  document.title = `${game.title} · Fewest`;
  write(part("steps-notes"), game.notes.join(" "));
  board.show(game.view);
  const { puzzle } = game;
  if (game.hasHidden) {
    announce(say().hiddenPlan, "");
    part("steps-working").hidden = true;
    part("steps-notes").hidden = false;
    uncovering = new Uncovering(table, board, puzzle, signal);
    return uncovering.begin();
  }
  const followed = followedIn(puzzle);
  const resumed = followed && (await resume(followed));
  if (signal.aborted || (resumed && bestOf(puzzle)?.outcome === "solved")) return;
  /** @type {Options} */
  const options = {
    signal,
    stop: stop.signal,
    onProgress: (progress) => write(part("steps-progress"), describe(progress, amount)),
  };
  if (resumed) write(part("steps-progress"), say().seekingShorter);
  const last = resumed
    ? await shorten(table, options, { ...resumed, outcome: "found", proof: "", lowerBound: null })
    : await solve(table, options, (first) => {
        keepBest(puzzle, first);
        if (signal.aborted) return;
        write(part("steps-progress"), say().seekingShorter);
        follow(first).catch(fail);
      });
  if (!signal.aborted) await conclude(puzzle, last);
}

/**
 * @param {string} text
 * @param {Case} chosen
 * @param {ReadyGame | undefined} painted The game whose painter wrote it.
 */
export async function enter(text, chosen, painted) {
  const { signal } = visit;
  [steps, made, isBegun, uncovering] = [[], 0, false, null];
  delete part("steps").dataset.hidden;
  for (const id of ["board", "count", "words", "detail", "progress", "notes"])
    part(`steps-${id}`).replaceChildren();
  for (const id of ["previous", "next", "steps-restart"]) button(id).disabled = true;
  button("shorter").hidden = true;
  const back = painted ? fragment({ game: painted.name }) : "#games";
  Object.assign(find("steps-back", HTMLAnchorElement), { href: back });
  find("steps-file", HTMLAnchorElement).href = puzzleLink("text", text, chosen);
  button("steps-share").onclick = () => share(puzzleLink("steps", text, chosen));
  announce(say().thinking, "quiet");
  part("steps-working").hidden = false;
  // A level that was painted leaves nothing to assume.
  part("steps-notes").hidden = Boolean(painted);
  await search(text, chosen, signal).catch((error) => signal.aborted || fail(error));
  if (!signal.aborted) part("steps-working").hidden = true;
}

export function leave() {
  visit.abort();
  visit = new AbortController();
  table.close();
}

button("next").onclick = () => go(1);
button("previous").onclick = () => go(-1);
button("steps-restart").onclick = () => (uncovering ? uncovering.restart() : go(-made));
addEventListener("keydown", ({ key, altKey, target }) => {
  if (target instanceof HTMLInputElement) return;
  const change = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (change && !altKey && !part("steps").hidden) go(change);
});
