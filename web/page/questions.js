// Solve, count, analyze and pictures: one at a time, with progress and a way to cancel.

/** @import { Table } from "./table.js" */
/** @import { Analysis, Answer, Line, Options, Solved } from "./types" */

import { isStatic } from "./api.js";
import { barChart, facts } from "./charts.js";
import { button, download, find, make, part } from "./dom.js";
import { asPng } from "./png.js";
import { messageOf } from "./refusal.js";
import { describe, solve, standing } from "./solving.js";
import { digits, say } from "./words.js";

/**
 * @typedef {object} Studio
 * @property {Table} table
 * @property {() => string} name What downloads are called.
 * @property {(cost: number) => string} amount
 * @property {() => Promise<string | null>} obstacle Why nothing can be asked, once typing has settled.
 * @property {() => Line | null} aside The player's own moves, while a solution is on the board.
 * @property {(line: Line, aside: Line | null) => Promise<void>} load
 * @property {() => void} stopThinking
 */

/** @param {{ outcome: string, proof: string }} answer */
function proof({ outcome, proof }) {
  return make("p", { className: outcome === "unsolvable" ? "bad" : "quiet" }, proof);
}

export class Questions {
  #studio;
  #running = new AbortController();
  /** @type {string[] | null} The solution on offer. */
  #solution = null;

  /** @param {Studio} studio */
  constructor(studio) {
    this.#studio = studio;
    const subject = find("subject", HTMLSelectElement);
    const pixels = () => (subject.value === "animation" ? "gif" : "png");
    subject.onchange = () => {
      button("pixels").textContent = `↓ ${pixels().toUpperCase()}`;
      button("pixels").disabled = isStatic && pixels() === "gif";
    };
    button("solve").onclick = () => this.#run((options) => this.#solve(options), true);
    button("count").onclick = () => this.#run((options) => this.#count(options));
    button("analyze").onclick = () => this.#run((options) => this.#analyze(options));
    button("svg").onclick = () =>
      this.#run((options) => this.#picture(options, subject.value, "svg"));
    button("pixels").onclick = () =>
      this.#run((options) => this.#picture(options, subject.value, pixels()));
    button("to-solution").onclick = () => this.#follow(this.#solution ?? []);
    button("to-mine").onclick = () => studio.load(studio.aside() ?? studio.table.line, null);
  }

  /**
   * Drops the search and the answers, which were about the puzzle as it was.
   * @param {string | null} [problem]
   */
  reset(problem) {
    this.#running.abort();
    this.#solution = null;
    this.#end(problem ? [make("p", { className: "bad" }, problem)] : []);
  }

  /** @param {Node[]} answer */
  #end(answer) {
    part("answer").replaceChildren(...answer);
    part("working").hidden = true;
    button("cancel").disabled = true;
    this.showWays();
  }

  #isOnSolution() {
    const { moves } = this.#studio.table.line;
    return this.#solution?.join("\n") === moves.join("\n");
  }

  /** Offers whichever of the solution and the player's own moves is not on the board. */
  showWays() {
    button("to-solution").hidden = !this.#solution || this.#isOnSolution();
    button("to-mine").hidden = !this.#studio.aside();
  }

  /** @param {string[]} moves A solution to put on the board. The player's own moves are set aside. */
  async #follow(moves) {
    const { table, aside, load } = this.#studio;
    const isOwn = table.line.moves.length > 0 && !this.#isOnSolution();
    const isSame = table.line.moves.join("\n") === moves.join("\n");
    this.#solution = moves;
    await load({ moves, at: 0 }, isOwn && !isSame ? table.line : aside());
  }

  /** @param {(options: Options) => Promise<Node[]>} ask */
  async #run(ask, isSolving = false) {
    const obstacle = await this.#studio.obstacle();
    if (obstacle) return this.reset(obstacle);
    this.#running.abort();
    this.#running = new AbortController();
    const [{ signal }, stop] = [this.#running, new AbortController()];
    const onclick = () => {
      stop.abort();
      this.#studio.stopThinking();
    };
    Object.assign(button("cancel"), { onclick, disabled: false });
    part("answer").replaceChildren();
    part("progress").textContent = "";
    part("working").hidden = false;
    const answer = await ask({
      signal,
      stop: stop.signal,
      onProgress: (progress) => {
        part("progress").textContent = describe(progress, this.#studio.amount);
      },
    }).catch((error) => [
      make("p", { className: "bad" }, messageOf(error)),
      make("p", { className: "quiet" }, part("progress").textContent ?? ""),
    ]);
    if (signal.aborted) return;
    this.#end(answer);
    // A solution shows on the board.
    if (!this.#isOnSolution() || !isSolving) part("answer").scrollIntoView({ block: "nearest" });
  }

  /** @param {Options} options */
  async #solve(options) {
    const { table, amount } = this.#studio;
    const texts = (/** @type {Solved} */ solved) => solved.moves?.map((move) => move.text) ?? [];
    const verdict = (/** @type {Solved} */ solved) => make("p", {}, standing(solved, amount));
    /** @type {Solved | undefined} */
    let first;
    const last = await solve(table, options, (found) => {
      if (options.signal?.aborted) return;
      first = found;
      part("answer").replaceChildren(verdict(found));
      this.#follow(texts(found));
    });
    if (!last.moves || options.signal?.aborted) return [proof(last)];
    await table.settled();
    if (!first || (last.cost !== first.cost && this.#isOnSolution() && table.line.at === 0)) {
      await this.#follow(texts(last));
    } else if (last.cost !== first.cost) {
      // Someone who has begun to step through the first one is not interrupted.
      this.#solution = texts(last);
    }
    const how = make("p", { className: "quiet" }, say().stepThrough);
    if (last.outcome !== "solved") return [verdict(last), how];
    return [facts([[say().shortest, amount(last.cost ?? 0)]]), proof(last), how];
  }

  /** @param {Options} options */
  async #count(options) {
    /** @type {Answer} */
    const answer = await this.#studio.table.ask({ question: "count" }, options);
    if (answer.outcome !== "solved") return [proof(answer)];
    const figures = [
      [say().solutions, digits(answer.solutions ?? 0)],
      [say().shortest, this.#studio.amount(answer.cost ?? 0)],
    ];
    return [facts(figures), proof(answer)];
  }

  /** @param {Options} options */
  async #analyze(options) {
    /** @type {Analysis} */
    const analysis = await this.#studio.table.ask({ question: "analyze" }, options);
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
   * @param {Options} options
   * @param {string} subject
   * @param {string} format
   */
  async #picture(options, subject, format) {
    // The engine of the static page leaves pixels to the browser.
    const isDrawnHere = isStatic && format === "png";
    const request = { subject, format: isDrawnHere ? "svg" : format };
    const { body, missing } = await this.#studio.table.search("picture", request, options);
    download(`${this.#studio.name()}-${subject}.${format}`, isDrawnHere ? await asPng(body) : body);
    return missing ? [make("p", { className: "bad" }, say().noFont(missing))] : [];
  }
}
