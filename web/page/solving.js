// Looks for a solution in two stages: any at all, and then the shortest with its proof.

/** @import { Table } from "./table.js" */
/** @import { Found, Known, Options, Progress, Solved } from "./types" */

import { CANCELLED, hasStatus } from "./refusal.js";
import { say } from "./words.js";

/** Milliseconds for which the shortest is waited for, since what is shown once is never swapped. */
const PATIENCE = 1500;

/**
 * @param {Table} table
 * @param {Options} options
 * @param {(best: Known) => void} onFound Hears of a solution, and then of each shorter one.
 * @param {Known | null} best One that is known already.
 * @returns {Promise<Found>} The best that is known in the end, however the search ended.
 */
export async function solve(table, options, onFound, best = null) {
  const began = performance.now();
  let [lowerBound, isTelling, waiting] = [best?.lowerBound ?? 0, best !== null, 0];
  const tell = () => {
    if (best && !options.signal?.aborted) onFound({ ...best, lowerBound });
  };
  /** @type {(cost: number, moves: string[]) => void} */
  const note = (cost, moves) => {
    if (best && best.cost <= cost) return;
    best = { outcome: "found", cost, moves, lowerBound };
    if (isTelling) tell();
  };
  /** @type {Options} */
  const watched = {
    ...options,
    onProgress(progress) {
      lowerBound = Math.max(lowerBound, progress.lowerBound ?? 0);
      if (progress.best) note(...progress.best);
      if (progress.positions !== undefined) options.onProgress?.(progress);
    },
  };
  /** @returns {Promise<Found>} */
  const ask = async (/** @type {boolean} */ any) => {
    /** @type {Solved | null} */
    const answer = await table
      .ask({ question: "solution", any }, watched)
      .catch((error) => (best && hasStatus(error, CANCELLED) ? null : Promise.reject(error)));
    const moves = answer?.moves?.map((move) => move.text);
    const { outcome = "limit", proofs = { en: "", zh: "" }, cost = 0 } = answer ?? {};
    lowerBound = Math.max(lowerBound, answer?.lowerBound ?? 0);
    if (moves && outcome === "solved") best = { outcome, cost: cost ?? 0, moves, lowerBound };
    else if (moves) note(cost ?? 0, moves);
    return { outcome, proofs, best: best && { ...best, lowerBound } };
  };
  if (!best) {
    const first = await ask(true);
    if (first.outcome !== "found") return first;
    const begin = () => {
      isTelling = true;
      tell();
    };
    waiting = window.setTimeout(begin, began + PATIENCE - performance.now());
  }
  return ask(false).finally(() => clearTimeout(waiting));
}

/**
 * What is known of a solution's length, in a sentence.
 * @param {Pick<Solved, "outcome" | "cost" | "lowerBound">} solved
 * @param {(cost: number) => string} amount
 */
export function standing({ outcome, cost, lowerBound }, amount) {
  if (outcome === "solved") return say().proven(amount(cost ?? 0));
  const bound = lowerBound ? say().needsAtLeast(amount(lowerBound)) : "";
  return say().unproven(amount(cost ?? 0)) + bound;
}

/**
 * @param {Progress} progress
 * @param {(cost: number) => string} amount
 */
export function describe({ positions = 0, lowerBound, upperBound }, amount) {
  const bounds = [
    lowerBound && say().atLeast(amount(lowerBound)),
    upperBound && say().atMost(amount(upperBound)),
  ];
  return [...bounds, say().searched(positions)].filter(Boolean).join(" · ");
}
