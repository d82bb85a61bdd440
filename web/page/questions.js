// Solve, count, analyze and pictures: one at a time, with progress and a way to cancel.

/** @import { Action, Analysis, Answer, Progress } from "./types" */

import { call, GONE, post, Refusal } from "./api.js";
import { barChart, facts } from "./charts.js";
import { button, download, find, make, part } from "./dom.js";
import { digits, say } from "./words.js";

/** Milliseconds between looks at a search's progress. */
const POLL = 250;
const BUTTONS = ["solve", "count", "analyze", "svg", "pixels"];

/**
 * @typedef {object} Studio
 * @property {() => string} table
 * @property {() => string} name What downloads are called.
 * @property {(cost: number) => string} amount
 * @property {(action: Action) => Promise<void>} act
 * @property {() => Promise<void>} reopen
 *
 * @typedef {(path: string, details: object) => Promise<Response>} Send
 */

/** @param {Answer} answer */
function proof({ outcome, proof }) {
  return make("p", { className: outcome === "unsolvable" ? "bad" : "quiet" }, proof);
}

export class Questions {
  #studio;
  #running = new AbortController();

  /** @param {Studio} studio */
  constructor(studio) {
    this.#studio = studio;
    const subject = find("subject", HTMLSelectElement);
    const pixels = () => (subject.value === "animation" ? "gif" : "png");
    subject.onchange = () => {
      button("pixels").textContent = `↓ ${pixels().toUpperCase()}`;
    };
    button("solve").onclick = () => this.#run((send) => this.#solve(send));
    button("count").onclick = () => this.#run((send) => this.#count(send));
    button("analyze").onclick = () => this.#run((send) => this.#analyze(send));
    button("svg").onclick = () => this.#run((send) => this.#picture(send, subject.value, "svg"));
    button("pixels").onclick = () =>
      this.#run((send) => this.#picture(send, subject.value, pixels()));
  }

  /**
   * Drops the search and the answer, which were about the puzzle as it was.
   * @param {boolean} ready Whether there is a puzzle to ask about.
   */
  reset(ready) {
    this.#running.abort();
    part("answer").replaceChildren();
    part("working").hidden = true;
    for (const id of BUTTONS) button(id).disabled = !ready;
  }

  /** @param {(send: Send) => Promise<Node[]>} ask */
  async #run(ask) {
    this.reset(true);
    this.#running = new AbortController();
    const { signal } = this.#running;
    const ticket = String(Math.random());
    button("cancel").onclick = () => post("cancel", { ticket }).catch(() => this.reset(true));
    part("progress").textContent = "";
    part("working").hidden = false;
    const watching = setInterval(() => this.#watch(ticket), POLL);
    const shown = await ask((path, details) =>
      post(path, { table: this.#studio.table(), ticket, ...details }, signal),
    ).catch(async (error) => {
      if (error instanceof Refusal && error.status === GONE)
        await this.#studio.reopen().then(() => this.#run(ask));
      return [make("p", { className: "bad" }, error.message)];
    });
    clearInterval(watching);
    if (signal.aborted) return;
    part("working").hidden = true;
    part("answer").replaceChildren(...shown);
  }

  /** @param {string} ticket */
  async #watch(ticket) {
    /** @type {Progress | null} */
    const progress = await call("progress", { ticket }).catch(() => null);
    if (!progress) return;
    const bound = progress.lowerBound
      ? ` · ${say().atLeast(this.#studio.amount(progress.lowerBound))}`
      : "";
    part("progress").textContent = say().searched(progress.positions) + bound;
  }

  /** @param {Send} send */
  async #solve(send) {
    /** @type {Answer} */
    const answer = await (await send("ask", { question: "solve" })).json();
    if (answer.outcome !== "solved") return [proof(answer)];
    await this.#studio.act({ do: "seek", at: 0 });
    const shortest = [say().shortest, this.#studio.amount(answer.cost ?? 0)];
    return [facts([shortest]), proof(answer), make("p", {}, say().stepThrough)];
  }

  /** @param {Send} send */
  async #count(send) {
    /** @type {Answer} */
    const answer = await (await send("ask", { question: "count" })).json();
    if (answer.outcome !== "solved") return [proof(answer)];
    const figures = [
      [say().solutions, digits(answer.solutions ?? 0)],
      [say().shortest, this.#studio.amount(answer.cost ?? 0)],
    ];
    return [facts(figures), proof(answer)];
  }

  /** @param {Send} send */
  async #analyze(send) {
    /** @type {Analysis} */
    const analysis = await (await send("ask", { question: "analyze" })).json();
    const { amount } = this.#studio;
    const charts = make(
      "div",
      { className: "charts" },
      barChart(say().fromStart, [...analysis.layers.entries()]),
    );
    if (analysis.outcome !== "complete")
      return [make("p", { className: "bad" }, say().partial), charts];
    const figures = [
      [say().positions, digits(analysis.positions)],
      [say().goals, digits(analysis.goals)],
      [say().deadEnds, digits(analysis.dead_ends)],
    ];
    if (analysis.hardest) {
      figures.push([say().hardest, amount(analysis.hardest.cost)]);
      charts.append(
        barChart(
          say().toGoal,
          analysis.distances.map(({ cost, positions }) => [cost, positions]),
        ),
      );
    }
    const firstMoves = analysis.first_moves.map(({ move, rating, cost }) =>
      make(
        "span",
        { className: { best: "good", slower: "", fatal: "bad" }[rating] },
        make("code", {}, move),
        ` ${cost === null ? say().loses : amount(cost)}`,
      ),
    );
    return [
      facts(figures),
      charts,
      make("h3", {}, say().firstMoves),
      make("div", { className: "row first-moves" }, ...firstMoves),
    ];
  }

  /**
   * @param {Send} send
   * @param {string} subject
   * @param {string} format
   */
  async #picture(send, subject, format) {
    const response = await send("picture", { subject, format });
    download(`${this.#studio.name()}-${subject}.${format}`, await response.blob());
    const missing = String.fromCodePoint(
      ...JSON.parse(response.headers.get("missing-glyphs") ?? "[]"),
    );
    return missing ? [make("p", { className: "bad" }, say().noFont(missing))] : [];
  }
}
