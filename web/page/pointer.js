// Turns presses, drags and keys on a board's picture into actions.

/** @import { Action, View } from "./types" */

/** A pointer that strays less than this share of a spot is still clicking. */
const SLACK = 0.25;
const MOST_SLACK = 16;
/** Pixels by which a press may miss a spot, as on the line between two cells. */
const MISS = 10;
/** Pixels that a finger travels for a swipe. */
const SWIPE = 24;

/** @type {Record<string, [number, number, string] | undefined>} */
const DIRECTIONS = {
  ArrowLeft: [-1, 0, "←"],
  ArrowRight: [1, 0, "→"],
  ArrowUp: [0, -1, "↑"],
  ArrowDown: [0, 1, "↓"],
};

/** @param {EventTarget | null} target */
export function spotAt(target) {
  const spot = target instanceof Element ? target.closest("[data-spot]") : null;
  return spot instanceof SVGElement ? spot : null;
}

/** @param {SVGElement} spot */
export const nameOf = (spot) => spot.dataset.spot ?? "";

/** @param {Element} box */
export const spotsIn = (box) =>
  [...box.querySelectorAll("[data-spot]")].filter((spot) => spot instanceof SVGElement);

/** @param {Element} element */
function middle(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export class Pointer {
  #box;
  #act;
  /** @type {{ spot: SVGElement, frame: DOMRect, x: number, y: number, dragging: boolean } | null} */
  #press = null;
  /** @type {{ x: number, y: number } | null} Where a swipe may have begun. */
  #swipe = null;
  /** @type {Pick<View, "steers" | "action" | "hasKeys">} */
  keys = { steers: false, action: null, hasKeys: false };

  /**
   * @param {HTMLElement} box
   * @param {(action: Action) => void} act
   */
  constructor(box, act) {
    this.#box = box;
    this.#act = act;
    box.addEventListener("pointerdown", (event) => {
      const [x, y] = [event.clientX, event.clientY];
      const spot = this.#near(x, y, MISS);
      if (!event.isPrimary || event.button !== 0) return;
      if (this.keys.hasKeys) this.#swipe = { x, y };
      if (spot) this.#press = { spot, frame: spot.getBoundingClientRect(), x, y, dragging: false };
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#lift(event));
    addEventListener("pointercancel", () => {
      if (this.#press?.dragging) act({ do: "release" });
      [this.#press, this.#swipe] = [null, null];
    });
    addEventListener("keydown", (event) => this.#key(event));
    // Chrome ignores `touch-action` on the parts of an SVG, and would scroll instead of dragging.
    const holdPage = (/** @type {TouchEvent} */ event) => {
      if (this.#swipe || this.#press?.spot.matches(".movable, .held, .part"))
        event.preventDefault();
    };
    box.addEventListener("touchstart", holdPage, { passive: false });
  }

  get isDragging() {
    return this.#press?.dragging ?? false;
  }

  /**
   * The spot at a point, or else the nearest within `reach` pixels.
   * @param {number} x
   * @param {number} y
   * @param {number} reach
   */
  #near(x, y, reach) {
    const hit = spotAt(document.elementFromPoint(x, y));
    if (hit) return hit;
    const gaps = spotsIn(this.#box).map((spot) => {
      const { left, right, top, bottom } = spot.getBoundingClientRect();
      const [across, down] = [Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)];
      return { spot, gap: Math.hypot(across, down) };
    });
    return gaps.filter(({ gap }) => gap <= reach).sort((a, b) => a.gap - b.gap)[0]?.spot ?? null;
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const press = this.#press;
    if (!press || this.#swipe) return;
    const [x, y] = [event.clientX - press.x, event.clientY - press.y];
    const name = nameOf(press.spot);
    if (!press.dragging) {
      if (Math.hypot(x, y) < Math.min(SLACK * press.frame.width, MOST_SLACK)) return;
      press.dragging = true;
      this.#act({ do: "grab", spot: name });
    }
    // A block is drawn at its first cell. Of identical travellers, only one is dragged.
    const held = press.spot.matches(".part") ? "[data-piece].held" : `[data-piece="${name}"]`;
    const piece = [...this.#box.querySelectorAll(held)].at(-1);
    const scale = this.#box.querySelector("svg")?.getScreenCTM()?.a ?? 1;
    if (piece instanceof SVGElement) piece.style.translate = `${x / scale}px ${y / scale}px`;
  }

  /** @param {PointerEvent} event */
  #lift({ clientX, clientY }) {
    const [press, swipe] = [this.#press, this.#swipe];
    [this.#press, this.#swipe] = [null, null];
    const [across, down] = swipe ? [clientX - swipe.x, clientY - swipe.y] : [0, 0];
    if (Math.hypot(across, down) > SWIPE) {
      const [sideways, upright] = [across < 0 ? "←" : "→", down < 0 ? "↑" : "↓"];
      return this.#act({
        do: "steer",
        arrow: Math.abs(across) > Math.abs(down) ? sideways : upright,
      });
    }
    if (!press) return;
    const { spot, frame } = press;
    if (!press.dragging) return this.#act({ do: "click", spot: nameOf(spot) });
    // A block lands where it is seen, wherever within its cell it was held.
    const [x, y] = spot.matches(".part")
      ? [frame.x + frame.width / 2 - press.x, frame.y + frame.height / 2 - press.y]
      : [0, 0];
    const near = (/** @type {number} */ reach) => this.#near(clientX + x, clientY + y, reach);
    // A piece may be flung any distance through its gate.
    const gate = near(Infinity)?.matches("[data-spot^=g]");
    const over = near(gate ? Infinity : 1.5 * Math.min(frame.width, frame.height));
    this.#act(over ? { do: "drop", from: nameOf(spot), to: nameOf(over) } : { do: "release" });
  }

  /** @param {SVGElement | undefined} spot */
  focus(spot) {
    if (!spot) return;
    for (const other of spotsIn(this.#box)) other.tabIndex = other === spot ? 0 : -1;
    spot.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { target, key } = event;
    const { steers, action, hasKeys } = this.keys;
    const spot = target instanceof Node && this.#box.contains(target) ? spotAt(target) : null;
    // A game of keys takes them wherever the focus is, unless a field has a use for them.
    const isFree = !(target instanceof Element && target.closest("input, textarea, select"));
    const isPlaying = hasKeys && isFree && this.#box.offsetParent && !this.#box.closest("[inert]");
    if (!(spot || isPlaying) || event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = DIRECTIONS[key];
    const isAction =
      key.toLowerCase() === "x" || (key === " " && (spot || target === document.body));
    if (direction && steers) this.#act({ do: "steer", arrow: direction[2] });
    else if (action && isAction) this.#act({ do: "play", text: action });
    else if (!spot) return;
    else if (direction) this.focus(this.#neighbour(spot, direction));
    else if (["Enter", " "].includes(key)) this.#act({ do: "click", spot: nameOf(spot) });
    else if (key === "Escape") this.#act({ do: "release" });
    else return;
    event.preventDefault();
  }

  /**
   * The nearest spot that way, preferring those straight ahead.
   * @param {SVGElement} from
   * @param {[number, number, string]} direction
   */
  #neighbour(from, [right, down]) {
    const origin = middle(from);
    const ways = spotsIn(this.#box).map((spot) => {
      const [x, y] = [middle(spot).x - origin.x, middle(spot).y - origin.y];
      const ahead = x * right + y * down;
      return { spot, ahead, effort: ahead + 2 * Math.abs(x * down - y * right) };
    });
    return ways.filter((way) => way.ahead > 1).sort((a, b) => a.effort - b.effort)[0]?.spot;
  }
}
