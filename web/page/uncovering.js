// A level with hidden layers, in the view of steps: make these moves, say what appeared, go on.

/** @import { Board } from "./board.js" */
/** @import { Table } from "./table.js" */
/** @import { Report, ToldLeg } from "./types" */

import { keepLeg, legIn } from "./answers.js";
import { button, find, make, part, write } from "./dom.js";
import { BAD_INPUT, hasStatus, messageOf } from "./refusal.js";
import { say } from "./words.js";

export class Uncovering {
  #table;
  #board;
  #puzzle;
  #signal;
  /** @type {ToldLeg | null} */
  #told = null;
  /** How many of its moves are made. */
  #made = 0;
  #isWaiting = false;

  /**
   * @param {Table} table
   * @param {Board} board
   * @param {string} puzzle
   * @param {AbortSignal} signal Aborted on leaving.
   */
  constructor(table, board, puzzle, signal) {
    this.#table = table;
    this.#board = board;
    this.#puzzle = puzzle;
    this.#signal = signal;
    const field = find("seen-name", HTMLInputElement);
    part("seen").onsubmit = (event) => {
      event.preventDefault();
      const typed = field.value.trim();
      const colour = this.#told?.colours.find(({ label }) => label === typed)?.name ?? typed;
      if (colour) this.#report({ do: "reveal", colour });
    };
    button("retract").onclick = () => this.#report({ do: "retract" });
    button("forget").onclick = () =>
      confirm(say().confirmForget) && this.#report({ do: "begin" }, null);
  }

  /** Takes up the leg that was being followed, or finds the first. */
  async begin() {
    const kept = legIn(this.#puzzle);
    const told = await this.#ask({ leg: kept?.leg }).catch((error) => {
      if (!kept || !hasStatus(error, BAD_INPUT)) throw error;
      kept.made = 0;
      return this.#ask({});
    });
    this.#follow(told, kept?.made ?? 0);
  }

  get made() {
    return this.#made;
  }

  /** @param {number} step */
  goTo(step) {
    const told = this.#told;
    if (!told || this.#isWaiting) return;
    const made = Math.max(0, step);
    if (made < told.frames.length) this.#follow(told, made);
    else if (told.next === "restart") this.#report({ do: "begin" });
  }

  /** The player has started the level again. What was seen is kept. */
  restart() {
    this.#report({ do: "restart" });
  }

  /**
   * @param {object} request
   * @returns {Promise<ToldLeg>}
   */
  async #ask(request) {
    const { body } = await this.#table.search("uncover", request, { signal: this.#signal });
    return JSON.parse(await body.text());
  }

  /**
   * @param {Report} report
   * @param {unknown} leg The one that it follows.
   */
  async #report(report, leg = this.#told?.leg) {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    write(part("steps-count"), say().thinking);
    try {
      this.#follow(await this.#ask({ leg, report }), 0);
    } catch (error) {
      if (this.#signal.aborted) return;
      write(part("steps-count"), "");
      part("steps-detail").replaceChildren(make("span", { className: "bad" }, messageOf(error)));
    } finally {
      this.#isWaiting = false;
    }
  }

  /**
   * @param {ToldLeg} told
   * @param {number} made
   */
  #follow(told, made) {
    const frame = told.frames[made];
    if (!frame || this.#signal.aborted) return;
    [this.#told, this.#made] = [told, made];
    keepLeg(this.#puzzle, { leg: told.leg, made });
    const { svg, upcoming } = frame;
    this.#board.draw(svg);
    this.#board.point(upcoming);
    write(part("steps-count"), upcoming ? say().stepOf(made + 1, told.frames.length - 1) : "");
    write(part("steps-words"), upcoming?.words ?? "");
    write(part("steps-detail"), upcoming ? "" : told.prompt);
    write(part("steps-notes"), say().seenSoFar(told.level));
    button("previous").disabled = made === 0;
    button("next").disabled = !upcoming && told.next !== "restart";
    button("steps-restart").disabled = false;
    const max = told.frames.length - 1;
    Object.assign(find("steps-seek", HTMLInputElement), { max, value: made, disabled: max === 0 });
    button("retract").disabled = !told.canRetract;
    part("steps").dataset.hidden = upcoming ? "moving" : told.next;
    find("seen-name", HTMLInputElement).value = "";
    const colours = told.colours.map(({ name, label, ground, letters }) => {
      const onclick = () => this.#report({ do: "reveal", colour: name });
      const choice = make("button", { type: "button", onclick }, label);
      Object.assign(choice.style, { background: ground, color: letters });
      return choice;
    });
    part("seen-colours").replaceChildren(...colours);
  }
}
