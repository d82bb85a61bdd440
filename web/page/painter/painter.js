// "Solve my level": choosing a game, and entering a level by a screenshot, by tapping or by pasting.

/** @import { Level, Pasted, ReadyGame } from "./types" */

import { call } from "../api.js";
import { button, find, make, part, tell, write } from "../dom.js";
import { fragment, puzzleLink, share } from "../links.js";
import { BAD_INPUT, hasStatus, messageOf } from "../refusal.js";
import { recall, remember, watchOtherTabs } from "../storage.js";
import { inWords, lang, say } from "../words.js";
import { arrange, miniature, swatch } from "./canvas.js";
import { GAMES } from "./games.js";
import { adopted, areEqual, blank, fileOf, narrowed, placeOf, resized } from "./level.js";
import { showPicture } from "./picture.js";
import { control, labelScreen, showPalette, stepper } from "./screen.js";
import { canReframe, chooseScreenshot, reframe, watchScreenshots } from "./screenshot.js";
import { shelvesOf, spread, waterSort } from "./tubes.js";

/** Far more than the largest level that can be painted. */
const MOST_PASTED = 20_000;
const AXES = /** @type {const} */ (["columns", "rows"]);
/** With more cells along a side, a finger needs the zoom. */
const MOST_UNZOOMED = { alone: 10, besidePicture: 7 };
/** The tool that shows the spare ones. No piece has a `|` in its name. */
const MORE = "|more";

let game = waterSort;
let level = blank(game);
/** The tool that the player has picked, if any. */
let picked = "";
let showsSpare = false;
/** @type {Level[]} */
let history = [];
/** @type {HTMLButtonElement[]} */
let cells = [];
/** @type {number | null} The cell that the mouse went down on, until it is dragged off it. */
let origin = null;
/** @type {number | null} The doubtful cell whose colour is being asked for. */
let asked = null;
/** What the engine has said of the level as it is now. */
let remark = { text: "", className: "" };

const key = () => `level:${game.name}`;
const pastedKey = () => `pasted:${game.name}`;
const text = () => fileOf(game, level);
const fields = () => new URLSearchParams(location.hash.slice(1));
const doubtful = () => level.doubts?.flatMap((doubt) => doubt.cells) ?? [];
const isInDoubt = () => (level.doubts ?? []).length > 0;

function stepsLink() {
  const link = fragment({ steps: text(), game: game.name });
  return game.isTubes && !game.caption ? `${link}&rows=${shelvesOf(level)}` : link;
}

/** Beside a screenshot none is held at first, so that a stray tap spoils nothing. */
function tool() {
  const tools = game.tools(level);
  if (tools.some(({ id }) => id === picked)) return picked;
  return game.next?.(level) ?? (level.picture ? "" : (tools[0]?.id ?? ""));
}

const starter = Object.assign(control("from-screenshot", "primary large"), {
  onclick: chooseScreenshot,
});
const starterNote = make("p", { className: "quiet" });
part("game-list").before(starter, starterNote);

export function showGames() {
  const card = (/** @type {ReadyGame} */ game) =>
    make(
      "a",
      { href: fragment({ game: game.name }) },
      miniature(game),
      make("strong", {}, game.title()),
    );
  part("game-list").replaceChildren(...GAMES.map(card));
  const names = GAMES.filter((it) => it.hasScreenshots).map((it) => it.title());
  write(starter, inWords("Choose a screenshot", "选择截图"));
  write(
    starterNote,
    inWords(
      `Or paste or drop one here: ${names.join(", ")}.`,
      `也可以把截图粘贴或拖到这里。支持${names.join("、")}。`,
    ),
  );
}

/** @param {ReadyGame} chosen */
export function paint(chosen) {
  if (chosen !== game) history = [];
  game = chosen;
  [picked, showsSpare] = ["", false];
  document.title = `${game.title()} · Fewest`;
  labelScreen();
  write(part("painter-title"), game.title());
  part("from-picture").hidden = !game.hasScreenshots;
  find("pasted", HTMLTextAreaElement).placeholder = game.example.replaceAll("/", "\n");
  find("pasted", HTMLTextAreaElement).value = recall(pastedKey()) ?? "";
  show(recall(key()) ?? blank(game), true);
  const linked = fields().get("level");
  if (linked === null) return;
  if (linked === text()) dropLink();
  else openLinked(linked);
}

/** From now on, the address stands for the stored level. */
function dropLink() {
  if (fields().has("level")) window.history.replaceState(null, "", fragment({ game: game.name }));
}

/**
 * Shows the level of a link. It takes the place of the stored one only once it is changed.
 * @param {string} file
 */
async function openLinked(file) {
  const address = location.hash;
  part("easel").inert = true;
  note(inWords("Opening the level…", "正在打开关卡……"), "quiet");
  const reading = await readText(file, true).catch(() => null);
  if (address !== location.hash) return;
  const read = reading?.isPlain ? adopted(game, reading) : null;
  if (!read) return location.replace(puzzleLink("text", file, {}));
  const rows = fields().get("rows") ?? "";
  if (/^[1-9]\d*(,[1-9]\d*)*$/.test(rows) && !game.caption)
    read.shelves = rows.split(",").map(Number);
  history.push(level);
  show(read, true);
}

/** @param {Level} next */
function change(next) {
  if (areEqual(next, level)) return;
  history.push(level);
  adopt(next);
}

/** @param {Level} next */
function adopt(next) {
  if (!remember(key(), next)) tell(say().unsaved, "bad");
  dropLink();
  show(next);
}

/** @param {Level} next */
function show(next, isNew = false) {
  const shape = (/** @type {Level} */ it) => [it.rows, it.columns, it.shelves, it.picture];
  const isReshaped = isNew || !areEqual(shape(next), shape(level));
  [level, asked, remark] = [next, null, { text: "", className: "" }];
  if (game.next) picked = "";
  part("easel").inert = false;
  if (isReshaped) layOut();
  refresh();
}

/**
 * @param {string} text
 * @param {string} className
 */
function note(text, className) {
  remark = { text, className };
  refresh();
}

/**
 * A doubt is settled cell by cell, or at once by a change that makes the counts right.
 * @param {number} index
 * @param {string} held
 * @param {boolean} dragging
 */
function apply(index, held, dragging) {
  const next = structuredClone(level);
  game.tap(next, index, held, dragging);
  const isChanged = (/** @type {number} */ at) => !areEqual(next.cells[at], level.cells[at]);
  const mendsCounts = game.faults(level).length > 0 && game.faults(next).length === 0;
  const isRecounted = (/** @type {number[]} */ cells) =>
    game.isTubes &&
    mendsCounts &&
    (cells.some(isChanged) || cells.every((at) => next.cells[at]?.piece === held));
  next.doubts = narrowed(next, (cells) =>
    isRecounted(cells) ? [] : cells.filter((at) => at !== index && !isChanged(at)),
  );
  change(next);
}

/**
 * @param {number} index
 * @param {boolean} dragging
 */
function tap(index, dragging) {
  if (game.drags && !dragging && (tool() === "" || doubtful().includes(index))) {
    [asked, picked] = [asked === index ? null : index, ""];
    refresh();
  } else if (tool() !== "") apply(index, tool(), dragging);
  // A block is taken away by any tool.
  else if (level.picture) apply(index, game.tools(level).at(-1)?.id ?? "", false);
}

/** @param {string} id */
function pick(id) {
  const cell = asked;
  if (id === MORE) showsSpare = true;
  else if (cell === null) picked = id;
  else {
    asked = null;
    apply(cell, id, true);
  }
  refresh();
}

/** @param {number} index */
function cell(index) {
  const onpointerdown = () => {
    origin = index;
  };
  const onpointerenter = (/** @type {PointerEvent} */ { buttons, pointerType }) => {
    if (!game.drags || buttons !== 1 || pointerType === "touch" || origin === index) return;
    if (tool() === "") return;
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

function steppers() {
  const sizes = AXES.flatMap((axis) => {
    const dimension = game.dimensions()[axis];
    const resize = (/** @type {number} */ size) => {
      const wanted = { ...level, [axis]: size };
      change(resized(game, level, wanted.rows, wanted.columns));
    };
    return dimension ? [stepper(axis, dimension, level[axis], resize)] : [];
  });
  if (!game.isTubes || game.caption) return sizes;
  const shelves = { label: inWords("Rows", "排数"), least: 1, most: Math.min(level.columns, 5) };
  const restack = (/** @type {number} */ count) =>
    change({ ...level, shelves: spread(level.columns, count) });
  return [...sizes, stepper("shelves", shelves, shelvesOf(level).length, restack)];
}

function layOut() {
  cells = level.cells.map((_, index) => cell(index));
  part("canvas").replaceChildren(arrange(game, level, cells));
  part("size").replaceChildren(...steppers());
  const shelves = game.isTubes ? shelvesOf(level) : [level.columns];
  const longestSide = Math.max(level.rows * shelves.length, ...shelves);
  const isLarge = longestSide > MOST_UNZOOMED[level.picture ? "besidePicture" : "alone"];
  part("zoom").hidden = !isLarge;
  if (!isLarge && button("zoom").ariaPressed === "true") button("zoom").click();
}

/** @param {number} index */
function placeInWords(index) {
  const [row, column] = placeOf(level, index);
  const [across, up] = [column + 1, level.rows - row];
  return game.isTubes
    ? inWords(`tube ${across}, place ${up}`, `第 ${across} 管第 ${up} 层`)
    : inWords(`row ${row + 1}, column ${across}`, `第 ${row + 1} 行第 ${across} 列`);
}

/** @param {boolean} hasPicture */
function instructions(hasPicture) {
  if (isInDoubt())
    return inWords(
      "Not all was clear. Tap what is wrong to change it, or else press “It matches”.",
      "有的地方没看清。有错就点它修改，没错就按“核对无误”。",
    );
  if (!hasPicture) return game.instructions();
  return game.drags
    ? inWords(
        "Compare with the picture. Tap a place that is wrong or marked, then its colour.",
        "请对照截图。先点有错或带标记的位置，再点它的颜色。",
      )
    : inWords(
        "Compare with the picture. Tap a wrong car to take it away, and put the right one.",
        "请对照截图。点有错的车可以拿走，再放上对的。",
      );
}

function showVerdict() {
  const faults = game.faults(level);
  const line = (/** @type {string} */ className) => (/** @type {string} */ text) =>
    make("span", { className }, text);
  const question = inWords("Tap its colour above.", "请在上面点它的颜色。");
  part("faults").replaceChildren(
    ...(asked === null ? [] : [line("doubt")(`${placeInWords(asked)}: ${question}`)]),
    ...faults.map(line("bad")),
    ...(remark.text
      ? [Object.assign(line(remark.className)(remark.text), { id: "paste-notes" })]
      : []),
    ...(level.doubts ?? []).map(({ message, zh }) =>
      line("doubt")(inWords(message, zh ?? message)),
    ),
  );
  // A proof about a level that was misread would be believed.
  for (const id of ["solve-level", "share-level"])
    button(id).disabled = faults.length > 0 || isInDoubt();
  Object.assign(button("confirm"), { hidden: !isInDoubt(), disabled: faults.length > 0 });
  button("unpaint").disabled = history.length === 0;
}

function refresh() {
  const marked = doubtful();
  for (const [index, element] of cells.entries()) {
    const look = game.look(level, index);
    const doubt = marked.includes(index) ? inWords(" (in doubt)", "（不确定）") : "";
    element.ariaLabel = `${placeInWords(index)}: ${look.label}${doubt}`;
    element.classList.toggle("doubtful", doubt !== "");
    element.classList.toggle("asked", index === asked);
    element.replaceChildren(swatch(look));
  }
  const hasPicture = showPicture(game, level, asked === null ? marked : [asked]);
  write(part("instructions"), instructions(hasPicture));
  part("reframe").hidden = !canReframe(level);
  const all = game.tools(level);
  const tools = all.filter(({ isSpare }) => showsSpare || !isSpare);
  const more = { id: MORE, label: inWords("more", "更多"), text: "+" };
  showPalette(tools.length < all.length ? [...tools, more] : tools, tool(), pick);
  showVerdict();
}

/**
 * @param {string} text
 * @param {boolean} isFile
 * @returns {Promise<Pasted>}
 */
const readText = (text, isFile) => call("paste", { game: game.name, text, isFile, lang: lang() });

async function readPasted() {
  const pasted = find("pasted", HTMLTextAreaElement).value;
  if (/^\s*(game|kind)\s*=/m.test(pasted)) return location.assign(puzzleLink("text", pasted, {}));
  if (pasted.length > MOST_PASTED) throw new Error(say().tooLarge);
  const address = location.hash;
  const reading = await readText(pasted, false);
  if (address !== location.hash) return;
  const read = reading.isPlain ? adopted(game, reading) : null;
  // What cannot be painted whole is solved as it was pasted.
  if (!read) return location.assign(puzzleLink("steps", reading.file, {}));
  change(read);
  note(reading.notes.join(" "), "quiet");
  scrollTo(0, 0);
}

/** Some slips only the engine can see, such as a twisted corner. They are best mended here. */
async function solve() {
  const [address, checked] = [location.hash, level];
  note(inWords("Checking the level…", "正在检查关卡……"), "quiet");
  const refusal = await readText(text(), true).then(
    () => "",
    (error) => (hasStatus(error, BAD_INPUT) ? messageOf(error) : ""),
  );
  if (address !== location.hash || checked !== level) return;
  note(refusal, "bad");
  if (!refusal) location.assign(stepsLink());
}

addEventListener("pointerup", () => {
  origin = null;
});
watchOtherTabs(() => {
  const stored = recall(key());
  if (!stored || areEqual(stored, level) || fields().has("level")) return;
  // Undoing to a level from before would take back the other tab's work too.
  history = [];
  show(stored);
});
watchScreenshots(
  () => ({ games: {}, painter: { game } })[document.body.dataset.view ?? ""] ?? null,
  (chosen, read) => {
    dropLink();
    paint(chosen);
    change(read);
    location.assign(fragment({ game: chosen.name }));
  },
);
part("pasted").oninput = () =>
  remember(pastedKey(), find("pasted", HTMLTextAreaElement).value.slice(0, MOST_PASTED));
button("from-picture").onclick = chooseScreenshot;
button("reframe").onclick = reframe;
button("confirm").onclick = () => change({ ...level, doubts: [] });
button("solve-level").onclick = solve;
button("share-level").onclick = () => share(stepsLink());
button("edit-level").onclick = () => location.assign(puzzleLink("text", text(), {}));
button("unpaint").onclick = () => adopt(history.pop() ?? level);
button("clear").onclick = () => change({ shelves: level.shelves, ...blank(game, level) });
button("read").onclick = () => {
  write(part("paste-error"), "");
  readPasted().catch((error) => {
    write(part("paste-error"), messageOf(error));
    part("paste-error").scrollIntoView({ block: "nearest" });
  });
};
