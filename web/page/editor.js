// The file's text, with numbered lines and its error marked.

/** @import { Problem } from "./types" */

import { find, make, part } from "./dom.js";
import { say } from "./words.js";

export class Editor {
  #source = find("source", HTMLTextAreaElement);
  #numbers = make("div", { id: "numbers" });
  #mark = make("div", { id: "faulty-line", hidden: true });

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    part("lines").append(this.#mark, this.#numbers);
    this.#source.addEventListener("input", () => {
      this.#number();
      onEdit(this.text);
    });
    this.#source.addEventListener("scroll", () => {
      part("lines").style.translate = `0 ${-this.#source.scrollTop}px`;
    });
  }

  get text() {
    return this.#source.value;
  }

  set text(text) {
    this.#source.value = text;
    this.#number();
  }

  #number() {
    const numbers = this.text.split("\n").map((_, index) => index + 1);
    this.#numbers.textContent = numbers.join("\n");
  }

  /** @param {Problem | null} problem */
  show(problem) {
    const line = problem?.line;
    this.#source.ariaInvalid = String(Boolean(problem));
    this.#mark.hidden = !line;
    part("error").replaceChildren();
    if (!problem) return;
    if (line) {
      this.#mark.style.top = `${line - 1}lh`;
      const onclick = () => this.#goTo(line, problem.column ?? 1);
      part("error").append(make("button", { type: "button", onclick }, say().line(line)));
    }
    part("error").append(
      make("strong", { className: "bad" }, problem.message),
      make("p", { className: "quiet" }, problem.hint ?? ""),
    );
  }

  /**
   * @param {number} line
   * @param {number} column In characters, from 1.
   */
  #goTo(line, column) {
    const lines = this.text.split("\n");
    const start = [...(lines[line - 1] ?? "")].slice(0, column - 1).join("");
    const offset = [...lines.slice(0, line - 1), start].join("\n").length;
    this.#source.focus();
    this.#source.setSelectionRange(offset, offset);
    this.#source.scrollTop = this.#mark.offsetTop - this.#source.clientHeight / 2;
  }
}
