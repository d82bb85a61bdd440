// Looks for a solution in two stages: any at all, and then the shortest with its proof.

/** @import { Table } from "./table.js" */
/** @import { Known, Options, Progress, Solved } from "./types" */

import { CANCELLED, hasStatus } from "./refusal.js";
import { say } from "./words.js";

/**
 * @param {Table} table
 * @param {Options} options
 * @param {(first: Solved) => void} onFound Hears of a solution while the search goes on.
 * @returns {Promise<Solved>} The best that is known in the end.
 */
export async function solve(table, options, onFound) {
  /** @type {Solved} */
  const first = await table.ask({ question: "solution", any: true }, options);
  if (first.outcome !== "found") return first;
  onFound(first);
  return shorten(table, options, first);
}

/**
 * @param {Table} table
 * @param {Options} options
 * @param {Solved} first A solution that is not proven shortest.
 * @returns {Promise<Solved>} The best that is known in the end.
 */
export async function shorten(table, options, first) {
  let lowerBound = first.lowerBound ?? 0;
  const onProgress = (/** @type {Progress} */ progress) => {
    lowerBound = Math.max(lowerBound, progress.lowerBound ?? 0);
    options.onProgress?.(progress);
  };
  /** @type {Solved} */
  const last = await table
    .ask({ question: "solution" }, { ...options, onProgress })
    .catch((error) => (hasStatus(error, CANCELLED) ? first : Promise.reject(error)));
  if (last.outcome === "solved") return last;
  const best = (last.cost ?? Infinity) < (first.cost ?? Infinity) ? last : first;
  return { ...best, lowerBound: Math.max(lowerBound, last.lowerBound ?? 0) };
}

/**
 * @param {Solved} solved
 * @returns {Known}
 */
export function known({ outcome, cost, lowerBound, moves }) {
  return { outcome, cost: cost ?? 0, lowerBound, moves: moves?.map((move) => move.text) ?? [] };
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
export function describe({ positions, lowerBound, upperBound }, amount) {
  const bounds = [
    lowerBound && say().atLeast(amount(lowerBound)),
    upperBound && say().atMost(amount(upperBound)),
  ];
  return [...bounds, say().searched(positions)].filter(Boolean).join(" · ");
}
