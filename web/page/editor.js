// The file's text, with numbered lines that wrap, and its error marked.
//
// A text area with clear letters lies over a copy of the text, which is what shows.

/** @import { Problem } from "./types" */

import { find, make, part } from "./dom.js";
import { say } from "./words.js";

/** A longer text is copied in one piece, without numbers, so that typing stays quick. */
const MOST_LINES = 5000;

export class Editor {
  #source = find("source", HTMLTextAreaElement);
  /** @type {Problem | null} */
  #problem = null;

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    this.#source.addEventListener("input", () => {
      this.#copy();
      onEdit(this.text);
    });
  }

  get text() {
    return this.#source.value;
  }

  set text(text) {
    this.#source.value = text;
    this.show(null);
  }

  /** @param {string} text As it was changed elsewhere. The caret stays among the same letters. */
  follow(text) {
    const [old, { selectionStart, selectionEnd }] = [this.text, this.#source];
    this.text = text;
    let same = 0;
    while (same < old.length && old[same] === this.text[same]) same++;
    const moved = (/** @type {number} */ offset) =>
      offset <= same ? offset : Math.max(same, offset + this.text.length - old.length);
    this.#source.setSelectionRange(moved(selectionStart), moved(selectionEnd));
  }

  #copy() {
    const lines = this.text.split("\n");
    const rows = lines.slice(0, MOST_LINES).map((line, index) => {
      if (index + 1 !== this.#problem?.line) return make("div", {}, line);
      const characters = [...line];
      const column = (this.#problem.column ?? 1) - 1;
      const [before, after] = [characters.slice(0, column), characters.slice(column + 1)];
      const mark = make("mark", {}, characters[column] ?? "");
      return make("div", { id: "faulty-line" }, before.join(""), mark, after.join(""));
    });
    const rest = lines.slice(MOST_LINES);
    if (rest.length > 0) rows.push(make("div", { textContent: rest.join("\n") }));
    part("lines").replaceChildren(...rows);
  }

  /** @param {Problem | null} problem */
  show(problem) {
    this.#problem = problem;
    this.#copy();
    this.#source.ariaInvalid = String(Boolean(problem));
    part("error").replaceChildren();
    if (!problem) return;
    if (problem.line) {
      const onclick = () => this.goToError();
      part("error").append(make("button", { type: "button", onclick }, say().line(problem.line)));
      // Someone who is typing keeps their place.
      if (document.activeElement !== this.#source) this.#placeCaret();
    }
    part("error").append(
      make("strong", { className: "bad" }, problem.message),
      make("p", { className: "quiet" }, problem.hint ?? ""),
    );
  }

  goToError() {
    this.#source.focus({ preventScroll: true });
    this.#placeCaret();
    part("editor").scrollIntoView({ block: "nearest" });
  }

  #placeCaret() {
    const { line, column } = this.#problem ?? {};
    if (!line) return;
    const lines = this.text.split("\n");
    const start = [...(lines[line - 1] ?? "")].slice(0, (column ?? 1) - 1).join("");
    const offset = [...lines.slice(0, line - 1), start].join("\n").length;
    this.#source.setSelectionRange(offset, offset);
    const [box, mark] = [part("editor"), part("lines").querySelector("mark")];
    const below = (mark ?? box).getBoundingClientRect().top - box.getBoundingClientRect().top;
    box.scrollTop += below - box.clientHeight / 2;
  }
}
