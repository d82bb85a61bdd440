// What outlives a reload of a solution that is being followed.
//
// The best solution that any tab has found is stored apart from the one that the user follows, so
// a search that ends in an idle tab moves nobody. Moves are stored without words, in no language.

/** @import { Known } from "./types" */

import { placeKey, recall, recallForTab, rememberForTab, rememberPlace } from "./storage.js";

/**
 * @typedef {object} Followed
 * @property {string[]} moves
 * @property {number} made How many of its steps.
 */

/** @param {string} puzzle */
const bestKey = (puzzle) => placeKey(`best:${puzzle}`);
/** @param {string} puzzle */
const followedKey = (puzzle) => placeKey(`followed:${puzzle}`);

/**
 * @param {string} puzzle
 * @returns {Known | null}
 */
export const bestOf = (puzzle) => recall(bestKey(puzzle));

/**
 * Only a shorter solution takes the place of another. A proof or a bound holds for either.
 * @param {string} puzzle
 * @param {Known} found
 */
export function keepBest(puzzle, found) {
  const old = bestOf(puzzle);
  const best = old && old.cost <= found.cost ? old : found;
  const outcome = found.outcome === "solved" && found.cost === best.cost ? "solved" : best.outcome;
  const lowerBound = Math.max(old?.lowerBound ?? 0, found.lowerBound ?? 0);
  rememberPlace(bestKey(puzzle), { ...best, outcome, lowerBound });
}

/**
 * @param {string} puzzle
 * @returns {Followed | null}
 */
export const followedIn = (puzzle) => recallForTab(followedKey(puzzle));

/**
 * @param {string} puzzle
 * @param {Followed} followed
 */
export function keepFollowed(puzzle, followed) {
  rememberPlace(followedKey(puzzle), followed, rememberForTab);
}

/** @typedef {{ leg: unknown, made: number }} Reached In a level with hidden layers. */

/** @param {string} puzzle */
const legKey = (puzzle) => placeKey(`leg:${puzzle}`);

/**
 * @param {string} puzzle
 * @returns {Reached | null}
 */
export const legIn = (puzzle) => recallForTab(legKey(puzzle));

/**
 * @param {string} puzzle
 * @param {Reached} reached
 */
export function keepLeg(puzzle, reached) {
  rememberPlace(legKey(puzzle), reached, rememberForTab);
}
