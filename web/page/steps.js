// A level's solution, one large step at a time: the board, the move in words, and Next.

/** @import { ReadyGame } from "./painter/types" */
/** @import { Case, Game, Solved, SolvedMove, View } from "./types" */

import { Board } from "./board.js";
import { button, find, part, write } from "./dom.js";
import { fragment, puzzleLink, share } from "./links.js";
import { messageOf } from "./refusal.js";
import { describe, solve, standing } from "./solving.js";
import { Table } from "./table.js";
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
let isCatchingUp = false;
let countsPushes = false;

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
  announce(say().cannotSolve, "bad");
  write(part("steps-detail"), messageOf(error));
}

function showWords() {
  const step = steps[made];
  const onTheWay = step?.slice(0, -1).map((move) => move.arrow ?? `${move.words}.`) ?? [];
  write(part("steps-count"), step ? say().stepOf(made + 1, steps.length) : "");
  write(part("steps-words"), step?.at(-1)?.words ?? say().solved);
  write(part("steps-detail"), onTheWay.length > 0 ? say().first(onTheWay) : "");
  button("previous").disabled = made === 0;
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

/** @param {number} change */
function go(change) {
  if (steps.length === 0) return;
  made = Math.max(0, Math.min(steps.length, made + change));
  showWords();
  catchUp().catch(fail);
}

/** @param {Solved} solved */
async function follow(solved) {
  [steps, made] = [grouped(solved.moves ?? []), 0];
  announce(standing(solved, amount), solved.outcome === "solved" ? "good" : "");
  showWords();
  button("shorter").hidden = true;
  showBoard(await table.load({ moves: steps.flat().map((move) => move.text), at: wanted() }));
}

/**
 * Someone who has begun to follow a solution keeps it, and is offered the shorter one.
 * @param {Solved} last
 * @param {Solved | undefined} first
 */
async function conclude(last, first) {
  if (!last.moves) {
    const isProven = last.outcome === "unsolvable";
    announce(isProven ? say().noSolution : say().noneFound, "bad");
    write(part("steps-words"), isProven ? say().checkLevel : "");
    write(part("steps-detail"), last.proof);
  } else if (first?.cost === last.cost) {
    announce(standing(last, amount), last.outcome === "solved" ? "good" : "");
  } else if (made === 0) {
    await follow(last);
  } else {
    const onclick = () => follow(last).catch(fail);
    const textContent = say().shorter(amount(last.cost ?? 0));
    Object.assign(button("shorter"), { hidden: false, onclick, textContent });
  }
}

/**
 * @param {string} text
 * @param {Case} chosen
 * @param {AbortSignal} signal
 */
async function search(text, chosen, signal) {
  const stop = new AbortController();
  button("steps-stop").onclick = () => stop.abort();
  const opened = await table.open({ name: "level.toml", text, case: chosen, moves: [], at: 0 });
  if (!opened) return;
  game = opened.game;
  countsPushes = opened.controls?.metric === "push";
  if (!game) return fail([opened.error?.message, opened.error?.hint].filter(Boolean).join(" — "));
  document.title = `${game.title} · Fewest`;
  board.show(game.view);
  /** @type {Solved | undefined} */
  let first;
  const last = await solve(
    table,
    {
      signal,
      stop: stop.signal,
      onProgress: (progress) => write(part("steps-progress"), describe(progress, amount)),
    },
    (found) => {
      first = found;
      write(part("steps-progress"), say().seekingShorter);
      if (!signal.aborted) follow(found).catch(fail);
    },
  );
  if (!signal.aborted) await conclude(last, first);
}

/**
 * @param {string} text
 * @param {Case} chosen
 * @param {ReadyGame | undefined} painted The game whose painter wrote it.
 */
export async function enter(text, chosen, painted) {
  const { signal } = visit;
  [steps, made] = [[], 0];
  for (const id of ["board", "count", "words", "detail", "progress"])
    part(`steps-${id}`).replaceChildren();
  for (const id of ["previous", "next"]) button(id).disabled = true;
  button("shorter").hidden = true;
  const back = painted ? fragment({ game: painted.name }) : "#games";
  Object.assign(find("steps-back", HTMLAnchorElement), { href: back });
  find("steps-file", HTMLAnchorElement).href = puzzleLink("text", text, chosen);
  button("steps-share").onclick = () => share(puzzleLink("steps", text, chosen));
  announce(say().thinking, "quiet");
  part("steps-working").hidden = false;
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
addEventListener("keydown", ({ key, altKey }) => {
  const change = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (change && !altKey && !part("steps").hidden) go(change);
});
