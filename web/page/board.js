// Shows the picture that the server sent, and reports what is clicked, dragged or keyed on it.

/** @import { Action, View } from "./types" */

import { part } from "./dom.js";

/** A pointer that strays fewer pixels than this is still clicking. */
const SLACK = 6;

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {EventTarget | null} target */
function spotAt(target) {
  const spot = target instanceof Element ? target.closest("[data-spot]") : null;
  return spot instanceof SVGElement ? spot : null;
}

/** @param {SVGElement} spot */
const nameOf = (spot) => spot.dataset.spot ?? "";

/** @param {Element} element */
function middle(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export class Board {
  #box = part("board");
  #act;
  /** @type {{ spot: SVGElement, x: number, y: number, dragging: boolean } | null} */
  #press = null;
  /** @type {SVGElement | null} */
  #lastClicked = null;
  /** @type {string[]} */
  #held = [];
  /** When the move now on show comes to rest. */
  restsAt = 0;

  /** @param {(action: Action) => void} act */
  constructor(act) {
    this.#act = act;
    this.#box.addEventListener("pointerdown", (event) => {
      const spot = spotAt(event.target);
      if (!spot || !event.isPrimary || event.button !== 0) return;
      this.#press = { spot, x: event.clientX, y: event.clientY, dragging: false };
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#lift(event));
    addEventListener("pointercancel", () => this.#letGo());
    this.#box.addEventListener("keydown", (event) => this.#key(event));
    // Chrome ignores `touch-action` on the parts of an SVG, and would scroll instead of dragging.
    const holdPage = (/** @type {TouchEvent} */ event) => {
      if (spotAt(event.target)?.matches(".movable, .held")) event.preventDefault();
    };
    this.#box.addEventListener("touchstart", holdPage, { passive: false });
  }

  /** @param {string} selector */
  #all(selector) {
    return [...this.#box.querySelectorAll(selector)].filter((part) => part instanceof SVGElement);
  }

  /** @param {View} view */
  show(view) {
    if (view.svg) this.#draw(view.svg);
    this.#held = view.held;
    this.mark("movable", view.movable);
    this.mark("target", view.targets);
    this.markSome("held", view.held);
    for (const spot of this.#all("[data-spot]"))
      spot.ariaPressed = String(spot.classList.contains("held"));
    if (!this.#box.querySelector("[tabindex='0']")) {
      this.#box.querySelector(".movable")?.setAttribute("tabindex", "0");
    }
  }

  /**
   * @param {string} mark
   * @param {string[]} names
   */
  mark(mark, names) {
    for (const spot of this.#all("[data-spot]"))
      this.#toggle(spot, mark, names.includes(nameOf(spot)));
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
    for (const block of this.#all(`[data-piece="${nameOf(spot)}"]`))
      block.classList.toggle(mark, on);
  }

  /**
   * Identical travellers share a name: only as many are marked as are named, those clicked first.
   * @param {string} mark
   * @param {string[]} names
   */
  markSome(mark, names) {
    const left = [...names];
    const rank = (/** @type {SVGElement} */ spot) =>
      spot.classList.contains("held") ? 0 : spot === this.#lastClicked ? 1 : 2;
    for (const spot of this.#all("[data-spot]").sort((a, b) => rank(a) - rank(b))) {
      const index = left.indexOf(nameOf(spot));
      if (index >= 0) left.splice(index, 1);
      this.#toggle(spot, mark, index >= 0);
    }
  }

  /** @param {string} markup Made by the server, which escapes every name. */
  #draw(markup) {
    const focused = spotAt(document.activeElement);
    const picture = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    if (!(picture instanceof SVGSVGElement)) return;
    this.#box.replaceChildren(picture);
    const seconds = Number.parseFloat(picture.querySelector("[dur]")?.getAttribute("dur") ?? "0");
    picture.setCurrentTime(matchMedia("(prefers-reduced-motion)").matches ? seconds : 0);
    this.restsAt = performance.now() + 1000 * seconds;
    const spots = this.#all("[data-spot]");
    for (const spot of spots) {
      spot.role = "button";
      spot.tabIndex = -1;
    }
    if (focused) this.#focus(spots.find((spot) => nameOf(spot) === nameOf(focused)) ?? spots[0]);
  }

  /** @param {SVGElement | undefined} spot */
  #focus(spot) {
    if (!spot) return;
    for (const other of this.#all("[data-spot]")) other.tabIndex = other === spot ? 0 : -1;
    spot.focus({ preventScroll: true });
  }

  /** @param {SVGElement} spot */
  #click(spot) {
    this.#lastClicked = spot;
    this.#act({ do: "click", spot: nameOf(spot) });
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const press = this.#press;
    if (!press) return;
    const [x, y] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.dragging) {
      if (Math.hypot(x, y) < SLACK) return;
      press.dragging = true;
      this.#lastClicked = press.spot;
      this.#act({ do: "grab", spot: nameOf(press.spot) });
    }
    const scale = this.#box.querySelector("svg")?.getScreenCTM()?.a ?? 1;
    for (const name of new Set(this.#held)) {
      const count = this.#held.filter((other) => other === name).length;
      for (const piece of this.#all(`[data-piece="${name}"]`).slice(-count)) {
        piece.style.translate = `${x / scale}px ${y / scale}px`;
      }
    }
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    const press = this.#press;
    if (!press) return;
    this.#letGo();
    const over = spotAt(document.elementFromPoint(event.clientX, event.clientY));
    if (!press.dragging) this.#click(press.spot);
    else if (!over) this.#act({ do: "release" });
    else if (over !== press.spot)
      this.#act({ do: "drop", from: nameOf(press.spot), to: nameOf(over) });
  }

  #letGo() {
    this.#press = null;
    for (const piece of this.#all("[data-piece]")) piece.style.translate = "";
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const spot = spotAt(event.target);
    const direction = DIRECTIONS[event.key];
    if (!spot) return;
    if (direction) this.#focus(this.#neighbour(spot, direction));
    else if (event.key === "Enter" || event.key === " ") this.#click(spot);
    else if (event.key === "Escape") this.#act({ do: "release" });
    else return;
    event.preventDefault();
  }

  /**
   * The nearest spot that way, preferring those straight ahead.
   * @param {SVGElement} from
   * @param {[number, number]} direction
   */
  #neighbour(from, [right, down]) {
    const origin = middle(from);
    const ways = this.#all("[data-spot]").map((spot) => {
      const [x, y] = [middle(spot).x - origin.x, middle(spot).y - origin.y];
      const ahead = x * right + y * down;
      return { spot, ahead, effort: ahead + 2 * Math.abs(x * down - y * right) };
    });
    return ways.filter((way) => way.ahead > 1).sort((a, b) => a.effort - b.effort)[0]?.spot;
  }
}
