// Solve, count, analyze and pictures: one at a time, with progress and a way to cancel.

/** @import { Played } from "./drafts.js" */
/** @import { Table } from "./table.js" */
/** @import { Analysis, Answer, Known, Line, Options, Proofs } from "./types" */

import { isStatic } from "./api.js";
import { barChart, facts } from "./charts.js";
import { button, download, find, make, part } from "./dom.js";
import { asPng } from "./png.js";
import { messageOf } from "./refusal.js";
import { describe, solve, standing } from "./solving.js";
import { haveSameMoves } from "./table.js";
import { digits, lang, say } from "./words.js";

/**
 * @typedef {object} Studio
 * @property {Table} table
 * @property {() => string} name What downloads are called.
 * @property {(cost: number) => string} amount
 * @property {() => Promise<string | null>} obstacle Why nothing can be asked, once typing has settled.
 * @property {() => Played} game
 * @property {(changes: Partial<Played>) => void} keep
 * @property {(line: Line, changes: Partial<Played>) => Promise<void>} load
 * @property {() => boolean} isThinking Whether hints are being sought.
 * @property {() => void} stopThinking
 * @property {() => string | null} uncovering For a level with hidden layers, where it is solved.
 */

/** @typedef {() => Node[]} Telling An answer, which can be told again in another language. */

/** @param {{ outcome: string, proofs: Proofs }} answer */
function proof({ outcome, proofs }) {
  const text = proofs[lang()];
  return make("p", { className: outcome === "unsolvable" ? "bad" : "quiet" }, text);
}

export class Questions {
  #studio;
  #running = new AbortController();
  /** @type {AbortController | null} Ends the search that is under way, and keeps its answer. */
  #stop = null;
  /** @type {Telling | null} */
  #telling = null;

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
    button("cancel").onclick = () => {
      this.#stop?.abort();
      studio.stopThinking();
    };
    button("to-solution").onclick = () => {
      const { solution } = studio.game();
      if (solution) this.#follow(solution, solution.at);
    };
    button("to-mine").onclick = () => this.#takeUpMine();
  }

  /**
   * Drops the search and the answers, which were about the puzzle as it was.
   * @param {string | null} [problem]
   */
  reset(problem) {
    this.#running.abort();
    this.#end(problem ? () => [make("p", { className: "bad" }, problem)] : null);
  }

  /** @param {Telling | null} telling */
  #tell(telling) {
    this.#telling = telling;
    part("answer").replaceChildren(...(telling?.() ?? []));
  }

  /** @param {Telling | null} telling */
  #end(telling) {
    this.#tell(telling);
    part("working").hidden = true;
    this.#stop = null;
    this.showCancel();
    this.showWays();
  }

  showCancel() {
    button("cancel").disabled = !this.#stop && !this.#studio.isThinking();
  }

  /** Says again what was last answered, or else what Solve once found for the game that has opened. */
  begin() {
    const { solution } = this.#studio.game();
    this.#tell(this.#telling ?? (solution ? () => [this.#verdict(solution)] : null));
    // Hidden layers have no moves to count or to draw.
    const isHidden = this.#studio.uncovering() !== null;
    for (const id of ["count", "analyze"]) button(id).disabled = isHidden;
    const subject = find("subject", HTMLSelectElement);
    for (const option of subject.options) option.disabled = isHidden && option.value !== "ends";
    if (isHidden) Object.assign(subject, { value: "ends" }).dispatchEvent(new Event("change"));
    this.showWays();
  }

  /** @param {Known} solution */
  #verdict(solution) {
    return make("p", {}, standing(solution, this.#studio.amount));
  }

  #isOnSolution() {
    return haveSameMoves(this.#studio.table.line, this.#studio.game().solution);
  }

  /** The line on the board if it is the player's own, and otherwise none. */
  #mine() {
    const { line } = this.#studio.table;
    return line.moves.length > 0 && !this.#studio.game().isSolvers ? [line] : [];
  }

  /** Offers whichever of the solution and the player's own moves is not on the board. */
  showWays() {
    const { solution, aside, isSolvers } = this.#studio.game();
    button("to-solution").textContent =
      solution && isSolvers ? say().shorter(this.#studio.amount(solution.cost)) : say().toSolution;
    button("to-solution").hidden = !solution || this.#isOnSolution();
    button("to-mine").hidden = aside.length === 0;
  }

  /**
   * Puts a solution on the board. The player's own moves are set aside.
   * @param {Known} found
   */
  #follow(found, at = 0) {
    const solution = { ...found, at };
    const mine = this.#mine().filter((line) => !haveSameMoves(line, found));
    const aside = [...mine, ...this.#studio.game().aside];
    return this.#studio.load(solution, { solution, aside, isSolvers: true });
  }

  /** What was on the board can be gone back to: a solution at its step, or own moves in turn. */
  #takeUpMine() {
    const { table, game, load } = this.#studio;
    const {
      solution,
      aside: [latest, ...others],
    } = game();
    const left = solution && this.#isOnSolution() ? { ...solution, at: table.line.at } : solution;
    const aside = [...others, ...this.#mine()];
    if (latest) load(latest, { solution: left, aside, isSolvers: false });
  }

  /** @param {(options: Options) => Promise<Telling>} ask */
  async #run(ask, isSolving = false) {
    const obstacle = await this.#studio.obstacle();
    if (obstacle) return this.reset(obstacle);
    this.#running.abort();
    this.#running = new AbortController();
    const [{ signal }, stop] = [this.#running, new AbortController()];
    this.#stop = stop;
    this.showCancel();
    this.#tell(() => []);
    part("progress").textContent = "";
    part("working").hidden = false;
    const answer = await ask({
      signal,
      stop: stop.signal,
      onProgress: (progress) => {
        part("progress").textContent = describe(progress, this.#studio.amount);
      },
    }).catch((error) => () => [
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
    const elsewhere = this.#studio.uncovering();
    if (elsewhere) {
      location.assign(elsewhere);
      return () => [];
    }
    const { table, amount, game, keep } = this.#studio;
    /** @type {Promise<unknown> | undefined} */
    let shown;
    /** The first solution goes on the board. A shorter one is only offered. */
    const hear = (/** @type {Known} */ found) => {
      this.#tell(() => [this.#verdict(found)]);
      const offer = () => {
        const { solution } = game();
        if (options.signal?.aborted) return;
        const { outcome, lowerBound } = found;
        const isAsShort = solution?.cost === found.cost;
        keep({ solution: isAsShort ? { ...solution, outcome, lowerBound } : { ...found, at: 0 } });
        this.showWays();
      };
      shown = shown?.then(offer) ?? this.#follow(found);
      return shown;
    };
    const last = await solve(table, options, hear);
    await table.settled();
    const { best } = last;
    if (!best || options.signal?.aborted) return () => [proof(last)];
    await hear(best);
    const how = () => make("p", { className: "quiet" }, say().stepThrough);
    if (best.outcome !== "solved") return () => [this.#verdict(best), how()];
    return () => [facts([[say().shortest, amount(best.cost)]]), proof(last), how()];
  }

  /** @param {Options} options */
  async #count(options) {
    /** @type {Answer} */
    const answer = await this.#studio.table.ask({ question: "count" }, options);
    if (answer.outcome !== "solved") return () => [proof(answer)];
    const figures = () => [
      [say().solutions, digits(answer.solutions ?? 0)],
      [say().shortest, this.#studio.amount(answer.cost ?? 0)],
    ];
    return () => [facts(figures()), proof(answer)];
  }

  /** @param {Options} options */
  async #analyze(options) {
    const analysis = await this.#studio.table.ask({ question: "analyze" }, options);
    return () => this.#figures(analysis);
  }

  /** @param {Analysis} analysis */
  #figures(analysis) {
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
    return () => (missing ? [make("p", { className: "bad" }, say().noFont(missing))] : []);
  }
}
