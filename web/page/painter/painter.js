// "Solve my level": choosing a game, and entering a level by tapping or pasting.

/** @import { Level, Pasted, ReadyGame } from "./types" */

import { call } from "../api.js";
import { button, find, make, part, tell, write } from "../dom.js";
import { fragment, puzzleLink, share } from "../links.js";
import { messageOf } from "../refusal.js";
import { recall, remember, watchOtherTabs } from "../storage.js";
import { say } from "../words.js";
import { arrange, miniature, swatch } from "./canvas.js";
import { GAMES } from "./games.js";
import { cropped, placeOf } from "./level.js";
import { waterSort } from "./tubes.js";

/** Far more than the largest level that can be painted. */
const MOST_PASTED = 20_000;
const AXES = /** @type {const} */ (["columns", "rows"]);

let game = waterSort;
let level = game.blank();
let tool = "";
/** @type {Level[]} */
let history = [];
/** @type {HTMLButtonElement[]} */
let cells = [];
/** @type {number | null} The cell that the mouse went down on, until it is dragged off it. */
let origin = null;

const key = () => `level:${game.name}`;
const pastedKey = () => `pasted:${game.name}`;
const text = () => `${[`game = "${game.name}"`, ...game.write(level)].join("\n")}\n`;

export function showGames() {
  const card = (/** @type {ReadyGame} */ game) =>
    make(
      "a",
      { href: fragment({ game: game.name }) },
      miniature(game),
      make("strong", {}, game.title()),
    );
  part("game-list").replaceChildren(...GAMES.map(card));
}

/** @param {ReadyGame} chosen */
export function paint(chosen) {
  if (chosen !== game) history = [];
  game = chosen;
  level = recall(key()) ?? game.blank();
  tool = game.tools(level)[0]?.id ?? "";
  document.title = `${game.title()} · Fewest`;
  write(part("painter-title"), game.title());
  write(part("paste-notes"), "");
  write(part("instructions"), game.instructions());
  find("pasted", HTMLTextAreaElement).placeholder = game.example.replaceAll("/", "\n");
  write(part("paste-error"), "");
  find("pasted", HTMLTextAreaElement).value = recall(pastedKey()) ?? "";
  layOut();
}

/** @param {Level} next */
function change(next) {
  if (JSON.stringify(next) === JSON.stringify(level)) return;
  history.push(level);
  adopt(next);
}

/** @param {Level} next */
function adopt(next) {
  const isResized = AXES.some((axis) => next[axis] !== level[axis]);
  level = next;
  if (!remember(key(), level)) tell(say().unsaved, "bad");
  if (isResized) layOut();
  else refresh();
}

/**
 * @param {number} index
 * @param {boolean} dragging
 */
function tap(index, dragging) {
  const next = structuredClone(level);
  tool = game.tap(next, index, tool, dragging) ?? tool;
  change(next);
  refresh();
}

/** @param {number} index */
function cell(index) {
  const onpointerdown = () => {
    origin = index;
  };
  const onpointerenter = (/** @type {PointerEvent} */ { buttons, pointerType }) => {
    if (!game.drags || buttons !== 1 || pointerType === "touch" || origin === index) return;
    if (origin !== null) tap(origin, true);
    origin = null;
    tap(index, true);
  };
  const onclick = () => tap(index, false);
  return make("button", {
    type: "button",
    className: "cell",
    onclick,
    onpointerdown,
    onpointerenter,
  });
}

/** @param {"rows" | "columns"} axis */
function stepper(axis) {
  const { label, least, most } = game.dimensions()[axis];
  const step = (/** @type {number} */ by, /** @type {string} */ sign) => {
    const size = { ...level, [axis]: level[axis] + by };
    const id = `${by > 0 ? "more" : "fewer"}-${axis}`;
    const onclick = () => {
      change((game.resize ?? cropped)(structuredClone(level), size.rows, size.columns));
      button(id).focus();
    };
    const disabled = size[axis] < least || size[axis] > most;
    return make(
      "button",
      { type: "button", id, ariaLabel: `${label} ${sign}`, disabled, onclick },
      sign,
    );
  };
  const figure = make("output", {}, String(level[axis]));
  return make(
    "div",
    { className: "stepper" },
    make("span", { className: "quiet" }, label),
    step(-1, "−"),
    figure,
    step(1, "+"),
  );
}

function layOut() {
  cells = level.cells.map((_, index) => cell(index));
  part("canvas").replaceChildren(arrange(game, level, cells));
  part("size").replaceChildren(...AXES.map(stepper));
  refresh();
}

function showPalette() {
  const tools = game.tools(level);
  if (!tools.some(({ id }) => id === tool)) tool = tools[0]?.id ?? "";
  const hadFocus = part("palette").contains(document.activeElement);
  const buttons = tools.map((look) => {
    const onclick = () => {
      tool = look.id;
      showPalette();
    };
    const [ariaLabel, ariaPressed] = [look.label, String(look.id === tool)];
    const caption = look.text === look.label ? "" : make("small", {}, look.label);
    return make(
      "button",
      { type: "button", ariaLabel, ariaPressed, onclick },
      swatch(look),
      caption,
    );
  });
  part("palette").replaceChildren(...buttons);
  if (hadFocus) buttons.find((it) => it.ariaPressed === "true")?.focus({ preventScroll: true });
}

function refresh() {
  for (const [index, element] of cells.entries()) {
    const [look, [row, column]] = [game.look(level, index), placeOf(level, index)];
    const place = game.isTubes
      ? say().inTube(column + 1, level.rows - row)
      : say().inGrid(row + 1, column + 1);
    element.ariaLabel = `${place}: ${look.label}`;
    element.replaceChildren(swatch(look));
  }
  showPalette();
  const faults = game.faults(level);
  part("faults").replaceChildren(...faults.map((fault) => make("span", {}, fault)));
  for (const id of ["solve-level", "share-level"]) button(id).disabled = faults.length > 0;
  button("unpaint").disabled = history.length === 0;
}

async function readPasted() {
  const pasted = find("pasted", HTMLTextAreaElement).value;
  if (/^\s*(game|kind)\s*=/m.test(pasted)) return location.assign(puzzleLink("text", pasted, {}));
  if (pasted.length > MOST_PASTED) throw new Error(say().tooLarge);
  const asked = game;
  /** @type {Pasted} */
  const reading = await call("paste", { game: game.name, text: pasted });
  if (asked !== game) return;
  const read = reading.isPlain ? game.adopt(reading) : null;
  // What cannot be painted whole is solved as it was pasted.
  if (!read) return location.assign(puzzleLink("steps", reading.file, {}));
  for (const axis of AXES) {
    const { label, least, most } = game.dimensions()[axis];
    if (!(read[axis] >= least && read[axis] <= most))
      throw new Error(say().badSize(label, read[axis], least, most));
  }
  change(read);
  write(part("paste-notes"), reading.notes.join(" "));
  part("canvas").scrollIntoView({ block: "nearest" });
}

addEventListener("pointerup", () => {
  origin = null;
});
watchOtherTabs(() => {
  const stored = recall(key());
  if (!stored || JSON.stringify(stored) === JSON.stringify(level)) return;
  // Undoing to a level from before would take back the other tab's work too.
  [level, history] = [stored, []];
  layOut();
});
part("pasted").oninput = () =>
  remember(pastedKey(), find("pasted", HTMLTextAreaElement).value.slice(0, MOST_PASTED));
button("solve-level").onclick = () => location.assign(fragment({ steps: text(), game: game.name }));
button("share-level").onclick = () => share(puzzleLink("steps", text(), {}));
button("edit-level").onclick = () => location.assign(puzzleLink("text", text(), {}));
button("unpaint").onclick = () => adopt(history.pop() ?? level);
button("clear").onclick = () =>
  change((game.resize ?? cropped)(game.blank(), level.rows, level.columns));
button("read").onclick = () => {
  for (const id of ["paste-error", "paste-notes"]) write(part(id), "");
  readPasted().catch((error) => write(part("paste-error"), messageOf(error)));
};
