// The game panel: the board, the moves made and to make, and how far the goal is.

/** @import { Table } from "./table.js" */
/** @import { Action, Answer, Game, Move, View } from "./types" */

import { Board } from "./board.js";
import { button, find, make, part, svgUrl, write } from "./dom.js";
import { lang, say } from "./words.js";

/** Milliseconds between the moves of a line that plays itself. */
const BEAT = 200;
/** Milliseconds that a best move is waited for, before any good one is sought too. */
const PATIENCE = 700;

/** @param {Answer | null} answer */
const isProven = (answer) => answer?.outcome === "solved" || answer?.outcome === "unsolvable";

/**
 * @typedef {object} Studio
 * @property {Table} table
 * @property {(action: Action) => Promise<void>} act Sends an action, then shows the new view.
 * @property {(error: unknown) => void} report
 * @property {() => void} onThinking Hears that `isThinking` may have changed.
 */

export class Play {
  #studio;
  #board;
  /** @type {Game | null} */
  #game = null;
  /** @type {Answer | null} What is known of the way on from here. */
  #advice = null;
  /** @type {number | undefined} */
  #best;
  #wantsHint = false;
  #autoplaying = false;
  #timer = 0;
  /** @type {number | null} Where the slider is, while the board has yet to get there. */
  #sought = null;
  #searches = 0;
  #forGame = new AbortController();
  #forPosition = new AbortController();

  /** @param {Studio} studio */
  constructor(studio) {
    this.#studio = studio;
    this.#board = new Board(part("board"), (action) => this.#act(action));
    for (const name of /** @type {const} */ (["undo", "redo"])) {
      button(name).onclick = () => this.#act({ do: name });
    }
    // The moves stay, to be redone.
    button("restart").onclick = () => this.#act({ do: "seek", at: 0 });
    button("hint").onclick = () => this.#hint();
    button("autoplay").onclick = () => this.#autoplay(!this.#autoplaying);
    const seek = find("seek", HTMLInputElement);
    seek.oninput = () => this.#seek(seek.valueAsNumber);
    addEventListener("keydown", (event) => {
      const typing = event.target instanceof Element && event.target.closest("textarea, select");
      const name = { h: "hint", u: "undo", r: "redo" }[event.key];
      const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
      if (name && isPlain && !typing && !part("workshop").hidden) button(name).click();
    });
  }

  /** @param {Action} action */
  #act(action) {
    this.#autoplay(false);
    if (!this.#game?.hasHidden) this.#studio.act(action);
  }

  /** @param {number} at */
  async #seek(at) {
    const isSeeking = this.#sought !== null;
    this.#sought = at;
    if (isSeeking) return;
    this.pause();
    for (let sent = -1; sent !== this.#sought; await this.#studio.act({ do: "seek", at: sent }))
      sent = this.#sought;
    this.#sought = null;
  }

  get hasHidden() {
    return this.#game?.hasHidden ?? false;
  }

  get isThinking() {
    return this.#searches > 0;
  }

  pause() {
    this.#autoplay(false);
  }

  /** Brings the board and its buttons on screen. */
  reveal() {
    part("stage").scrollIntoView({ block: "nearest" });
  }

  /** Ends the searches that nobody asked for. Hint starts one again. */
  stopThinking() {
    this.#forGame.abort();
    this.#forPosition.abort();
    this.#showStatus();
  }

  /** @param {number} cost */
  amount(cost) {
    return this.#game?.unitCosts ? say().moves(cost) : say().cost(cost);
  }

  /** @param {Game} game */
  begin(game) {
    this.#game = game;
    this.#best = undefined;
    this.#advice = null;
    this.#autoplay(false);
    document.title = `${game.title} · Fewest`;
    write(part("title"), game.title);
    write(part("about"), [game.about, ...game.notes].filter(Boolean).join(" "));
    write(part("goal-when"), game.goalWhen);
    part("condition").hidden = !game.goalWhen;
    part("goal").hidden = game.goals.length === 0;
    const goals = game.goals.map(svgUrl);
    part("goal-pictures").replaceChildren(
      ...goals.map((src) => make("img", { src, alt: say().goal })),
    );
    if (game.view.movable.length === 0) find("legal-box", HTMLDetailsElement).open = true;
    this.show(game.view);
    this.#forGame.abort();
    this.#forGame = new AbortController();
    this.#ask({ question: "best" }, this.#forGame.signal, (answer) => {
      this.#best = answer.outcome === "solved" ? (answer.cost ?? undefined) : undefined;
    });
  }

  /**
   * @param {string} name Of a file that has no game.
   * @param {string} why A phone has the editor's own message out of view.
   */
  clear(name, why) {
    this.#game = null;
    this.pause();
    this.stopThinking();
    document.title = `${name} · Fewest`;
    part("title").textContent = name;
    part("about").replaceChildren(make("span", { className: "bad" }, why));
    part("controls").replaceChildren();
  }

  /** @param {View} view */
  show(view) {
    if (!this.#game) return;
    this.#game.view = view;
    this.#board.show(view);
    if (view.refusal) this.#wantsHint = false;
    if (view.moved) {
      this.#wantsHint = false;
      this.#showMoves(view);
      this.#think();
    }
    this.#showStatus();
  }

  #think() {
    const wait = this.#advice && !isProven(this.#advice) ? 0 : PATIENCE;
    this.#advice = null;
    this.#forPosition.abort();
    const searches = new AbortController();
    this.#forPosition = searches;
    const keep = (/** @type {Answer} */ answer) => {
      const isNoWorse = (answer.cost ?? Infinity) <= (this.#advice?.cost ?? Infinity);
      if (isProven(answer) || isNoWorse) this.#advice = answer;
      if (isProven(answer)) searches.abort();
    };
    this.#ask({ question: "hint" }, searches.signal, keep);
    const fallBack = () =>
      searches.signal.aborted || this.#ask({ question: "hint", any: true }, searches.signal, keep);
    setTimeout(fallBack, wait);
  }

  /**
   * @param {{ question: string, any?: boolean }} question
   * @param {AbortSignal} signal
   * @param {(answer: Answer) => void} keep
   */
  async #ask(question, signal, keep) {
    if (this.#game?.hasHidden) return;
    const purpose = question.question === "hint" ? JSON.stringify(question) : undefined;
    this.#searches++;
    this.#studio.onThinking();
    try {
      const answer = await this.#studio.table.ask(question, { signal, purpose });
      if (signal.aborted) return;
      keep(answer);
      this.#showStatus();
    } catch (error) {
      if (signal.aborted) return;
      this.stopThinking();
      this.#studio.report(error);
    } finally {
      this.#searches--;
      this.#studio.onThinking();
    }
  }

  /** @param {Move} move */
  #moveButton({ text, words }) {
    const onclick = () => this.#act({ do: "play", text });
    return make("button", { type: "button", value: text, title: text, onclick }, words);
  }

  /** @param {View} view */
  #showMoves({ at, length, line, legal, legalCount }) {
    button("undo").disabled = at === 0;
    button("redo").disabled = at === length;
    button("restart").disabled = at === 0;
    button("autoplay").disabled = length === 0;
    part("legal-count").textContent = say().legal(legalCount);
    const hadFocus = part("legal").contains(document.activeElement);
    part("legal").replaceChildren(...legal.map((move) => this.#moveButton(move)));
    if (hadFocus) part("legal").querySelector("button")?.focus({ preventScroll: true });
    const slider = { max: length, value: this.#sought ?? at, disabled: length === 0 };
    Object.assign(find("seek", HTMLInputElement), slider);
    const items = line.map(({ text, words }, index) => {
      const onclick = () => this.#act({ do: "seek", at: index + 1 });
      // A move's text is short, but may have English words in it.
      const label = lang() === "zh" && /[a-z]{2}/.test(text) ? words : text;
      const ariaCurrent = index + 1 === at ? "step" : null;
      return make(
        "li",
        {},
        make(
          "button",
          { type: "button", title: words, ariaCurrent, onclick },
          `${index + 1}. ${label}`,
        ),
      );
    });
    part("line").replaceChildren(...items);
    part("line").scrollTop = (items[at - 1]?.offsetTop ?? 0) - part("line").clientHeight / 2;
  }

  #showStatus() {
    if (!this.#game) return;
    const { view } = this.#game;
    const [className, textContent] = this.#outlook(view);
    Object.assign(part("outlook"), { className, textContent });
    part("used").textContent = say().used(this.amount(view.cost));
    part("best").textContent = this.#best === undefined ? "" : say().best(this.amount(this.#best));
    button("hint").disabled =
      view.solved || this.#game.hasHidden || (this.#advice !== null && !this.#advice.next);
    const hint = this.#wantsHint ? this.#advice : null;
    this.#board.point(hint?.next);
    part("message").replaceChildren(...this.#message(view, hint?.next));
  }

  /** @param {View} view */
  #outlook({ solved, cost }) {
    if (this.#game?.hasHidden) return ["", say().hiddenHere];
    if (solved) return ["good", cost === this.#best ? say().perfect : say().solved];
    if (!this.#advice) return ["quiet", this.#forPosition.signal.aborted ? "" : say().thinking];
    if (this.#advice.outcome === "unsolvable") return ["bad", say().lost];
    if (typeof this.#advice.cost !== "number") return ["quiet", say().unknown];
    const left = this.amount(this.#advice.cost);
    return ["", this.#advice.outcome === "solved" ? say().toGo(left) : say().atMostToGo(left)];
  }

  /**
   * @param {View} view
   * @param {Move | null | undefined} hinted
   */
  #message({ refusal, choices, held, line, at }, hinted) {
    if (hinted) return [say().tryThis, this.#moveButton(hinted)];
    if (refusal) return [make("span", { className: "bad" }, say().refused(refusal))];
    if (choices.length > 0) return [say().which, ...choices.map((move) => this.#moveButton(move))];
    if (this.#game?.kind === "river" && held.length > 0) return [say().aboard(held.length)];
    const last = line[at - 1];
    return last ? [make("span", { className: "quiet" }, `${at}. ${last.words}`)] : [];
  }

  /** Shows the hint; asked again, makes it. */
  #hint() {
    const shown = this.#wantsHint && this.#advice?.next;
    this.#wantsHint = !shown;
    if (!this.#advice && this.#forPosition.signal.aborted) this.#think();
    if (shown) this.#act({ do: "play", text: shown.text });
    else this.#showStatus();
  }

  /** @param {boolean} on */
  #autoplay(on) {
    clearTimeout(this.#timer);
    this.#autoplaying = on;
    button("autoplay").textContent = on ? say().pause : say().autoplay;
    if (!on) return;
    this.reveal();
    this.#advance(button("redo").disabled ? { do: "seek", at: 0 } : { do: "redo" });
  }

  /** @param {Action} action */
  async #advance(action) {
    const before = this.#game?.view;
    await this.#studio.act(action);
    clearTimeout(this.#timer);
    if (!this.#autoplaying) return;
    if (button("redo").disabled || this.#game?.view === before) return this.#autoplay(false);
    const wait = Math.max(0, this.#board.restsAt - performance.now()) + BEAT;
    this.#timer = window.setTimeout(() => this.#advance({ do: "redo" }), wait);
  }
}
