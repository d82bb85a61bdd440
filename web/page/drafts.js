// What outlives a reload: each file's edits, case and moves, in the browser's storage.
//
// Tabs share the storage, so only the fields that have changed are ever written.

/** @import { Case, Line, PuzzleFile, Written } from "./types" */

/**
 * @typedef {object} Draft
 * @property {string | null} text `null` while unedited, so that changes on disk show.
 * @property {Case} case
 * @property {string[]} moves
 * @property {number} at
 * @property {string} given The case that the command line or a link chose.
 * @property {string} [base] The text that the edits were made to.
 * @property {string} [name] Of a file that exists only in this browser.
 * @property {string} [start] The position that the moves were made from.
 * @property {Line | null} [aside] The player's own moves, while a solution is on the board.
 * @property {Written} [written] What the text itself set, when it was last sound.
 */

/** Names the format of what is stored. Fields that may be missing can be added to it. */
const PREFIX = "fewest.1.";
/** Begins the key of a file that is new, uploaded, or from a link. */
const OWN = "own:";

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
 * @param {unknown} value `null` forgets it.
 * @returns {boolean} Whether it was stored.
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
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
  return kept?.given === given ? kept : { ...fresh, text: kept?.text ?? null, base: kept?.base };
}

/**
 * @param {PuzzleFile} file
 * @param {Partial<Draft>} changes
 * @returns {boolean} Whether they were stored.
 */
export function amend(file, changes) {
  const own = isOwn(file) ? { name: file.name, base: file.text } : {};
  return remember(file.key, { ...draftOf(file), ...own, ...changes });
}

/** @param {(key: string) => void} onChange Hears of what another tab stores. */
export function watchOtherTabs(onChange) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) onChange(key.slice(PREFIX.length));
  });
}

/** @param {PuzzleFile} file */
export const isOwn = (file) => file.key.startsWith(OWN);

/**
 * A file that has no home but this browser. The same text is the same file.
 * @param {string} name
 * @param {string} text
 * @returns {PuzzleFile}
 */
export function ownFile(name, text) {
  let hash = 0;
  for (const character of name + text)
    hash = (Math.imul(hash, 31) + (character.codePointAt(0) ?? 0)) | 0;
  const isAnother = (/** @type {string} */ key) => (recall(key)?.base ?? text) !== text;
  while (isAnother(OWN + hash)) hash++;
  return { key: OWN + hash, name, text };
}

/** @returns {PuzzleFile[]} */
export function ownFiles() {
  /** @type {string[]} */
  let keys = [];
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + OWN));
  } catch {}
  return keys.sort().flatMap((stored) => {
    const key = stored.slice(PREFIX.length);
    const { name, base, given } = recall(key) ?? {};
    return base === undefined ? [] : [{ key, name, text: base, case: JSON.parse(given) }];
  });
}
