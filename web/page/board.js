// Shows the picture that the engine sent, and marks what can be done on it.

/** @import { Action, OfferedMove, View } from "./types" */

import { shape } from "./dom.js";
import { nameOf, Pointer, spotAt, spotsIn } from "./pointer.js";
import { say } from "./words.js";

/** @param {SVGElement} spot */
function frameOf(spot) {
  const { x, y, width, height } = /** @type {SVGGraphicsElement} */ (spot).getBBox();
  return { x: x + width / 2, y: y + height / 2, top: y, isTall: height > 1.5 * width };
}

/**
 * An arrow between two spots. Between tubes or pegs it arches over those in the way.
 * @param {ReturnType<typeof frameOf>} from
 * @param {ReturnType<typeof frameOf>} to
 */
function arrow(from, to) {
  const arches = from.isTall && to.isTall && from.top === to.top;
  const [start, end] = arches ? [from.top + 22, to.top + 22] : [from.y, to.y];
  const bend = { x: (from.x + to.x) / 2, y: (start + end) / 2 - (arches ? 70 : 0) };
  const angle = Math.atan2(end - bend.y, to.x - bend.x);
  const wing = (/** @type {number} */ turn) =>
    `${to.x - 15 * Math.cos(angle + turn)} ${end - 15 * Math.sin(angle + turn)}`;
  const tip = `${to.x} ${end}`;
  // It begins beside the piece's middle, which has its name.
  const lead = arches ? 0 : 15;
  const foot = `${from.x + lead * Math.cos(angle)} ${start + lead * Math.sin(angle)}`;
  const d = `M${foot}Q${bend.x} ${bend.y} ${tip}M${wing(0.55)}L${tip}L${wing(-0.55)}`;
  return shape("g", { class: "arrow" }, shape("path", { d }), shape("path", { d }));
}

export class Board {
  #box;
  #pointer;
  /** When the move now on show comes to rest. */
  restsAt = 0;

  /**
   * @param {HTMLElement} box
   * @param {(action: Action) => void} [act] Without it, the board is only to look at.
   */
  constructor(box, act) {
    this.#box = box;
    this.#pointer = act && new Pointer(box, act);
  }

  /** @param {View} view */
  show(view) {
    if (view.svg) this.draw(view.svg);
    if (!this.#pointer) return;
    this.#pointer.keys = view;
    this.#mark("movable", view.movable);
    this.#mark("target", view.targets);
    // Travellers who are held sit in the boat, and the others of their name are not held.
    const aboard = (/** @type {string} */ name) => name.replace(/^t\d+\./, "a");
    this.#mark("held", view.held.map(aboard));
    for (const spot of spotsIn(this.#box)) spot.ariaPressed = String(spot.matches(".held"));
    if (!this.#box.querySelector("[tabindex='0']")) {
      this.#box.querySelector(".movable")?.setAttribute("tabindex", "0");
    }
    if (this.#pointer.isDragging) return;
    for (const piece of this.#box.querySelectorAll("[data-piece]")) piece.removeAttribute("style");
  }

  /** @param {Omit<OfferedMove, "text"> | null | undefined} move Is marked, with an arrow where it has a way. */
  point(move) {
    const left = [...(move?.spots ?? [])];
    const spots = spotsIn(this.#box);
    // Identical travellers share a name: only as many are marked as are named.
    const marked = spots.filter((spot) => {
      const index = left.indexOf(nameOf(spot));
      this.#toggle(spot, "hinted", index >= 0);
      return index >= 0 && left.splice(index, 1);
    });
    this.#box.querySelector(".arrow")?.remove();
    const target = marked.find((spot) => nameOf(spot) === move?.target);
    // A block, or the paint that floods a region.
    const taken = marked.filter((spot) => spot.matches(".part, [data-spot^=c]"));
    const sources = taken.length > 0 ? taken : marked.filter((spot) => spot !== target);
    if (!target || sources.length === 0) return;
    const to = frameOf(target);
    const distance = (/** @type {{ x: number, y: number }} */ { x, y }) =>
      Math.hypot(x - to.x, y - to.y);
    const [from = to] = sources.map(frameOf).sort((a, b) => distance(a) - distance(b));
    target.parentElement?.append(arrow(from, to));
  }

  /**
   * @param {string} mark
   * @param {string[]} names
   */
  #mark(mark, names) {
    const named = new Set(names);
    for (const spot of spotsIn(this.#box)) this.#toggle(spot, mark, named.has(nameOf(spot)));
  }

  /**
   * A block takes the marks of its first cell.
   * @param {SVGElement} spot
   * @param {string} mark
   * @param {boolean} on
   */
  #toggle(spot, mark, on) {
    spot.classList.toggle(mark, on);
    if (!spot.classList.contains("part")) return;
    for (const block of this.#box.querySelectorAll(`[data-piece="${nameOf(spot)}"]`))
      block.classList.toggle(mark, on);
  }

  /** @param {string} markup Made by the engine, which escapes every name. */
  draw(markup) {
    const focused = spotAt(document.activeElement);
    const picture = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    if (!(picture instanceof SVGSVGElement)) return;
    this.#box.replaceChildren(picture);
    const seconds = Number.parseFloat(picture.querySelector("[dur]")?.getAttribute("dur") ?? "0");
    picture.setCurrentTime(matchMedia("(prefers-reduced-motion)").matches ? seconds : 0);
    this.restsAt = performance.now() + 1000 * seconds;
    for (const name of /** @type {const} */ (["tap", "drain", "boat"]))
      picture.querySelector(`[data-spot=${name}] title`)?.replaceChildren(say()[name]);
    if (!this.#pointer) return;
    const spots = spotsIn(this.#box);
    for (const spot of spots) {
      spot.role = "button";
      spot.tabIndex = -1;
    }
    if (!focused) return;
    const twins = (/** @type {SVGElement} */ spot) => spot.textContent === focused.textContent;
    const same = spots.find((spot) => nameOf(spot) === nameOf(focused));
    this.#pointer.focus(same ?? spots.find(twins) ?? spots[0]);
  }
}
