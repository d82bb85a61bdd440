// What outlives a reload: each file's edits, case and moves, in the browser's storage.

/** @import { Case, PuzzleFile } from "./types" */

/**
 * @typedef {object} Draft
 * @property {string | null} text `null` while unedited, so that changes on disk show.
 * @property {Case} case
 * @property {string[]} moves
 * @property {number} at
 * @property {string} given The case that the command line chose.
 */

/** Names the format of what is stored. */
const PREFIX = "fewest.1.";

/** @param {string} key */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} Whether it was stored.
 */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {PuzzleFile} file
 * @returns {Draft}
 */
export function draftOf(file) {
  const given = JSON.stringify(file.case ?? null);
  const fresh = { case: file.case ?? {}, moves: [], at: 0, given };
  const kept = recall(file.key);
  // Other flags on the command line begin another game, but edits stay.
  return kept?.given === given ? kept : { ...fresh, text: kept?.text ?? null };
}
