// What outlives a reload of a file in the workshop: its edits, its chosen case, and its games.
//
// Each is stored apart, and only when this tab's user changes it. There is a game for each puzzle
// that the file has been, so an edit or a control that is put back also brings the moves back.
// Earlier releases stored all three under the file's own key, where they are still looked for.

/** @import { Case, Game, Known, Line, PuzzleFile, Written } from "./types" */

import {
  forget,
  isStored,
  keysUnder,
  newestFirst,
  placeKey,
  recall,
  recallForTab,
  remember,
  rememberForTab,
  rememberPlace,
} from "./storage.js";

/**
 * @typedef {object} Choice
 * @property {Case} case
 * @property {Written} [written] What the text itself set, when it was last sound.
 */

/**
 * @typedef {object} Played
 * @property {string} puzzle
 * @property {string} start
 * @property {string[]} moves
 * @property {number} at
 * @property {boolean} isSolvers Whether Solve put these moves on the board.
 * @property {Line[]} aside The player's own lines that are not on the board, the latest first.
 * @property {(Known & Line) | null} solution The best that Solve found, and the step reached in it.
 */

/** Begins the key of a file that is new, uploaded, or from a link. */
const OWN = "own:";

/** @type {Played} */
const UNPLAYED = {
  puzzle: "",
  start: "",
  moves: [],
  at: 0,
  isSolvers: false,
  aside: [],
  solution: null,
};

/** @param {string} key A file's. */
const choiceKey = (key) => `choice:${key}`;

export class Draft {
  /** @type {string | null} `null` while unedited, so that changes on disk show. */
  text = null;
  /** @type {string | undefined} The text that the edits were made to. */
  base;
  /** @type {Choice} */
  choice;
  /** The game on the board. Its moves may be more than the puzzle now allows. */
  game = UNPLAYED;
  /** Whether it was stored, and no longer is. The next change stores it again, whole. */
  isDeleted = false;
  #wasStored = false;

  /** @param {PuzzleFile} file */
  constructor(file) {
    this.file = file;
    this.catchUp();
    // Other flags on the command line, or in a link, choose anew.
    const kept = [recallForTab(choiceKey(file.key)), recall(file.key)].find(
      (choice) => choice?.case && choice.given === this.#given,
    );
    this.choice = { case: kept?.case ?? file.case ?? {}, written: kept?.written };
  }

  get #given() {
    return JSON.stringify(this.file.case ?? null);
  }

  #gameKey(puzzle = "") {
    return placeKey(`game:${JSON.stringify(this.file.key)}:${puzzle}`);
  }

  /** Takes in the edits that are stored. */
  catchUp() {
    const kept = recall(this.file.key);
    this.isDeleted = this.#wasStored && !kept;
    if (kept) [this.text, this.base, this.#wasStored] = [kept.text ?? null, kept.base, true];
  }

  /** @returns {Played | null} This game as another tab has since left it. */
  playedElsewhere() {
    const stored = recall(this.#gameKey(this.game.puzzle));
    return JSON.stringify(stored) === JSON.stringify(this.game) ? null : stored;
  }

  /**
   * The game that was left in this puzzle, or else the moves last made from the same start.
   * @param {Game} opened
   * @returns {Played}
   */
  gameOf({ puzzle, start }) {
    const own = recall(this.#gameKey(puzzle));
    if (own) return own;
    const others = newestFirst(this.#gameKey()).map(recall);
    const old = this.#oldGame();
    const games = [this.game, ...others, old];
    const last = games.find((game) => game?.start === start && game.moves.length > 0);
    const played = { ...(last ?? UNPLAYED), puzzle, start, solution: null };
    // An earlier release did not note which puzzle its game was of. It is the one that opens first.
    const isOld = old && others.length === 0 && (old.start || start) === start;
    return isOld ? rememberPlace(this.#gameKey(puzzle), { ...old, puzzle, start }) : played;
  }

  /** @returns {Played | null} */
  #oldGame() {
    const { moves = [], at, start = "", aside, given } = recall(this.file.key) ?? {};
    if (moves.length === 0 || (!start && given !== this.#given)) return null;
    return { ...UNPLAYED, moves, at, start, aside: aside ? [aside] : [], isSolvers: !!aside };
  }

  /**
   * @param {string} text
   * @returns {boolean} Whether it was stored.
   */
  edit(text) {
    this.#restore();
    if (this.text === null) this.base = this.file.text;
    this.text = text === this.file.text ? null : text;
    return this.#storeText();
  }

  /** @param {Choice} choice */
  choose(choice) {
    this.#restore();
    this.choice = choice;
    rememberForTab(choiceKey(this.file.key), { ...choice, given: this.#given });
  }

  /** @param {Partial<Played>} changes */
  play(changes) {
    this.#restore();
    this.game = rememberPlace(this.#gameKey(this.game.puzzle), { ...this.game, ...changes });
  }

  /**
   * Stores a file that has no other home, unless it is stored already.
   * @returns {boolean} Whether it will outlast the page.
   */
  house() {
    return !isOwn(this.file) || isStored(this.file.key) || this.#storeText();
  }

  discard() {
    const { key } = this.file;
    for (const part of [key, choiceKey(key), ...keysUnder(this.#gameKey())]) forget(part);
  }

  #storeText() {
    const { key, name } = this.file;
    const own = isOwn(this.file) && { name, given: this.#given };
    this.#wasStored = true;
    const base = own ? this.file.text : this.base;
    return remember(key, { ...own, ...recall(key), text: this.text, base });
  }

  #restore() {
    if (!this.isDeleted) return void this.house();
    this.isDeleted = false;
    this.#storeText();
    this.choose(this.choice);
    if (this.game.puzzle) this.play({});
  }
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
  return keysUnder(OWN)
    .sort()
    .flatMap((key) => {
      const { name, base, given } = { ...recall(key), ...recallForTab(choiceKey(key)) };
      return base === undefined ? [] : [{ key, name, text: base, case: JSON.parse(given) }];
    });
}
