// One game in the engine. Changes reach it one at a time, in the order in which they were made.

/** @import { Action, Game, Line, Opened, Opening, Options, View } from "./types" */

import { call, send } from "./api.js";
import { GONE, hasStatus } from "./refusal.js";
import { lang } from "./words.js";

/**
 * @param {{ moves: string[] }} one
 * @param {{ moves: string[] } | null} other
 */
export const haveSameMoves = (one, other) => one.moves.join("\n") === other?.moves.join("\n");

export class Table {
  #id = "";
  /** @type {Opening | null} Of the game that is open, if the text is sound. */
  #opening = null;
  /** @type {Line} Enough to bring the game back if the engine drops it. */
  #line = { moves: [], at: 0 };
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** Aborted when another game takes this one's place. */
  #current = new AbortController();

  get isOpen() {
    return this.#opening !== null;
  }

  /**
   * @template T
   * @param {(signal: AbortSignal) => Promise<T>} job
   * @returns {Promise<T | null>} `null` if another game has taken over meanwhile.
   */
  #inTurn(job) {
    const { signal } = this.#current;
    const result = this.#queue
      .then(() => (signal.aborted ? null : job(signal)))
      .then(
        (value) => (signal.aborted ? null : value),
        (error) => (signal.aborted ? null : Promise.reject(error)),
      );
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Drops the game, and all that was still to be done with it. */
  close() {
    this.#current.abort();
    this.#current = new AbortController();
    this.#opening = null;
  }

  /**
   * @param {Pick<Opening, "name" | "text" | "case" | "rows" | "controlled">} details
   * @param {(game: Game) => Line} [lineOf] The moves to begin with, once the puzzle is known.
   */
  open(details, lineOf) {
    this.close();
    this.#line = { moves: [], at: 0 };
    const opening = { ...details, ...this.#line, lang: lang() };
    return this.#inTurn((signal) => this.#open(opening, signal, lineOf));
  }

  /**
   * @param {Opening} opening
   * @param {AbortSignal} signal
   * @param {(game: Game) => Line} [lineOf]
   */
  async #open(opening, signal, lineOf) {
    const request = { ...opening, ...this.#line, replaces: this.#id };
    /** @type {Opened} */
    const opened = await call("open", request, { signal });
    const { game } = opened;
    this.#id = game?.table ?? this.#id;
    if (!game || signal.aborted) return opened;
    const { moves = [], at = 0 } = lineOf?.(game) ?? {};
    if (moves.length > 0)
      game.view = await call("act", { table: game.table, line: { moves, at } }, { signal });
    if (signal.aborted) return opened;
    this.#opening = { ...opening, start: game.start, controlled: false };
    this.#note(game.view);
    return opened;
  }

  /** @param {View} view */
  #note({ line, beyond, at }) {
    this.#line = { moves: [...line.map((move) => move.text), ...beyond], at };
  }

  get line() {
    return this.#line;
  }

  /** @param {{ action: Action } | { line: Line }} change */
  #change(change) {
    return this.#inTurn(async (signal) => {
      const opening = this.#opening;
      if (!opening) return null;
      const request = () => call("act", { table: this.#id, lang: opening.lang, ...change });
      /** @type {View} */
      const view = await request().catch(async (error) => {
        if (!hasStatus(error, GONE)) throw error;
        await this.#open(opening, signal);
        return request();
      });
      if (signal.aborted) return null;
      this.#note(view);
      return view;
    });
  }

  /** @param {Action} action */
  act(action) {
    return this.#change({ action });
  }

  /** @param {Line} line Replaces the moves made, and those that can be redone. */
  load({ moves, at }) {
    return this.#change({ line: { moves, at } });
  }

  /** Resolves once all that was asked before has been done. */
  settled() {
    return this.#queue;
  }

  /**
   * A search about the game as it stands. Play goes on meanwhile.
   * @param {string} route
   * @param {object} request
   * @param {Options} options
   */
  async search(route, request, options) {
    // A change of language opens the game again under a search that goes on.
    if (!this.#opening) await this.#queue;
    const [opening, table] = [this.#opening, this.#id];
    if (!opening) throw new Error("no game is open");
    const attempt = () => {
      const game = { table: this.#id, opening, line: this.#line };
      return send(route, { ...request, table: this.#id, lang: lang() }, { ...options, game });
    };
    return attempt().catch(async (error) => {
      if (!hasStatus(error, GONE) || options.signal?.aborted) throw error;
      await this.#inTurn(async (signal) => this.#id === table && this.#open(opening, signal));
      return attempt();
    });
  }

  /**
   * @param {object} question
   * @param {Options} options
   */
  async ask(question, options) {
    return JSON.parse(await (await this.search("ask", question, options)).body.text());
  }
}
