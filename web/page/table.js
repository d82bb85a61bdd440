// One game in the engine. Changes reach it one at a time, in the order in which they were made.

/** @import { Action, Line, Opened, Opening, Options, View } from "./types" */

import { call, send } from "./api.js";
import { GONE, hasStatus } from "./refusal.js";
import { lang } from "./words.js";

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

  /** @param {Omit<Opening, "lang">} details */
  open(details) {
    this.close();
    const opening = { ...details, lang: lang() };
    this.#line = { moves: details.moves, at: details.at };
    return this.#inTurn((signal) => this.#open(opening, signal));
  }

  /**
   * @param {Opening} opening
   * @param {AbortSignal} signal
   */
  async #open(opening, signal) {
    const request = { ...opening, ...this.#line, replaces: this.#id };
    /** @type {Opened} */
    const opened = await call("open", request, { signal });
    this.#id = opened.game?.table ?? this.#id;
    if (opened.game && !signal.aborted) {
      this.#opening = { ...opening, start: opened.game.start };
      this.#note(opened.game.view);
    }
    return opened;
  }

  /** @param {View} view */
  #note({ line, length, at }) {
    // A view holds only the beginning of a very long line.
    const isKnown = length > line.length && length === this.#line.moves.length;
    this.#line = { moves: isKnown ? this.#line.moves : line.map((move) => move.text), at };
    return this.#line;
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
      if ("line" in change) this.#line = change.line;
      this.#note(view);
      return view;
    });
  }

  /** @param {Action} action */
  act(action) {
    return this.#change({ action });
  }

  /** @param {Line} line Replaces the moves made, and those that can be redone. */
  load(line) {
    return this.#change({ line });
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
