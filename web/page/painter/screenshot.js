// From a screenshot to a level: the page decodes the picture, and the engine reads it. A dialog asks
// for what is not known: the game, or where its board is and how large.

/** @import { Box, Level, ReadyGame, Shot } from "./types" */

import { call } from "../api.js";
import { button, make, part, shape, tell } from "../dom.js";
import { messageOf } from "../refusal.js";
import { inWords, lang, say } from "../words.js";
import { GAMES } from "./games.js";
import { adopted } from "./level.js";
import { keepPicture, rectangle } from "./picture.js";
import { control, label, stepper } from "./screen.js";

/** The most that the engine takes. */
const MOST_PIXELS = 1_000_000;
/** A shorter drag is a tap. */
const LEAST_BOX = 16;

const sheet = make("canvas");
const overlay = /** @type {SVGSVGElement} */ (shape("svg", { id: "shot-frame" }));
const chooser = make("input", { type: "file", id: "shot-file", accept: "image/*", hidden: true });
const dialog = make(
  "dialog",
  { id: "shot" },
  make("div", { id: "shot-picture" }, sheet, overlay),
  make(
    "div",
    { id: "shot-controls" },
    make("p", { id: "shot-message", role: "status" }),
    make("div", { id: "shot-games" }),
    make("div", { id: "shot-size" }),
    make("div", { className: "row" }, control("shot-read", "primary"), control("shot-cancel")),
  ),
);
document.body.append(chooser, dialog);

/** @type {ReadyGame | undefined} Unknown until the player says. */
let game;
/** @type {Box | undefined} */
let box;
let size = { rows: 0, columns: 0 };
/** The picture that was last made of `sheet`. */
let lastId = 0;
let isFraming = false;
/** Aborted when its answer is no longer wanted. */
let reading = new AbortController();
/** @type {(game: ReadyGame, level: Level) => void} */
let onRead = () => {};

/**
 * @param {"game" | "wait" | "frame"} question
 * @param {string} message
 */
function ask(question, message) {
  isFraming = question === "frame";
  label({
    "shot-message": message,
    "shot-read": inWords("Read it", "识别"),
    "shot-cancel": say().cancel,
  });
  part("shot-games").hidden = question !== "game";
  for (const id of ["shot-size", "shot-read"]) part(id).hidden = !isFraming;
  showBox();
  if (!dialog.open) dialog.showModal();
}

function showBox() {
  overlay.replaceChildren(...(box ? [shape("rect", rectangle(box))] : []));
  button("shot-read").disabled = !box;
}

function showSize() {
  const steppers = /** @type {const} */ (["columns", "rows"]).flatMap((axis) => {
    const dimension = game?.dimensions()[axis];
    const set = (/** @type {number} */ next) => {
      size[axis] = next;
      showSize();
    };
    return dimension ? [stepper(`shot-${axis}`, dimension, size[axis], set)] : [];
  });
  part("shot-size").replaceChildren(...steppers);
}

/** @param {string} cause */
function askForFrame(cause) {
  const how = inWords(
    "Drag a box round the level, and give its size.",
    "请拖出一个框把关卡框住，并给出它的大小。",
  );
  const sentence = cause
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/[.。]?$/, inWords(". ", "。"));
  ask("frame", cause ? sentence + how : how);
  showSize();
}

/** @returns {Promise<string>} The picture's RGBA in base64. */
function pixels() {
  const data = sheet.getContext("2d")?.getImageData(0, 0, sheet.width, sheet.height).data;
  const reader = new FileReader();
  reader.readAsDataURL(new Blob(data ? [data] : []));
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
  });
}

/** @param {Box} box */
function cutOut([x, y, width, height]) {
  const piece = make("canvas", { width, height });
  piece.getContext("2d")?.drawImage(sheet, -x, -y);
  return piece.toDataURL("image/jpeg", 0.8);
}

/**
 * @param {ReadyGame} game
 * @param {Shot & { found: true }} shot
 */
function take(game, shot) {
  const level = adopted(game, {
    start: shot.start,
    capacity: shot.capacities,
    colours: shot.colours,
  });
  if (!level) return askForFrame(inWords("No level was found", "没有找到关卡"));
  const indexOf = (/** @type {number} */ line, /** @type {number} */ at) =>
    game.isTubes ? (level.rows - 1 - at) * level.columns + line : line * level.columns + at;
  /** @type {(Box | null)[]} */
  const places = level.cells.map(() => null);
  for (const [line, boxes] of shot.places.entries())
    for (const [at, place] of boxes.entries()) places[indexOf(line, at)] = place;
  const doubts = shot.doubts.map(({ places, ...words }) => ({
    cells: places.map((place) => indexOf(...place)),
    ...words,
  }));
  // With a margin, the player sees whether something lies beside what was read.
  const [x, y, width, height] = shot.box;
  const margin = Math.round(Math.max(width, height) / 25);
  const [left, top] = [Math.max(0, x - margin), Math.max(0, y - margin)];
  const [right, bottom] = [
    Math.min(sheet.width, x + width + margin),
    Math.min(sheet.height, y + height + margin),
  ];
  /** @type {Box} */
  const shown = [left, top, right - left, bottom - top];
  [lastId, box, size] = [Date.now(), shot.box, { rows: level.rows, columns: level.columns }];
  keepPicture(game, { id: lastId, url: cutOut(shown), box: shown, places });
  dialog.close();
  onRead(game, {
    ...level,
    shelves: game.isTubes ? shot.rows : undefined,
    picture: lastId,
    doubts,
  });
}

/** @param {ReadyGame} chosen */
async function read(chosen) {
  const hints = isFraming ? { box, size: [size.rows, size.columns] } : {};
  if (!isFraming) size = { rows: chosen.size[0], columns: chosen.size[1] };
  game = chosen;
  reading = new AbortController();
  const { signal } = reading;
  ask("wait", inWords("Reading the picture…", "正在识别图片……"));
  try {
    const { width, height } = sheet;
    const request = {
      lang: lang(),
      game: chosen.name,
      width,
      height,
      pixels: await pixels(),
      ...hints,
    };
    /** @type {Shot} */
    const shot = await call("screenshot", request, { signal });
    if (signal.aborted) return;
    if (shot.found) take(chosen, shot);
    else askForFrame(shot.message);
  } catch (error) {
    if (!signal.aborted) askForFrame(messageOf(error));
  }
}

/**
 * @param {Blob} file
 * @param {ReadyGame | undefined} known
 */
async function open(file, known) {
  const image = await createImageBitmap(file).catch(() => null);
  if (!image)
    return tell(
      inWords("This is no picture that the browser can open.", "浏览器打不开这张图片。"),
      "bad",
    );
  reading.abort();
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (image.width * image.height)));
  sheet.width = Math.max(1, Math.floor(image.width * scale));
  sheet.height = Math.max(1, Math.floor(image.height * scale));
  const context = sheet.getContext("2d", { willReadFrequently: true });
  if (context) context.imageSmoothingQuality = "high";
  context?.drawImage(image, 0, 0, sheet.width, sheet.height);
  image.close();
  overlay.setAttribute("viewBox", `0 0 ${sheet.width} ${sheet.height}`);
  [box, lastId, isFraming] = [undefined, 0, false];
  if (known?.hasScreenshots) return read(known);
  const choice = (/** @type {ReadyGame} */ game) =>
    make(
      "button",
      { type: "button", className: "primary", onclick: () => read(game) },
      game.title(),
    );
  part("shot-games").replaceChildren(...GAMES.filter((it) => it.hasScreenshots).map(choice));
  ask("game", inWords("Which game is this?", "这是哪个游戏？"));
}

export const chooseScreenshot = () => chooser.click();

/**
 * Whether the whole screenshot of this level is still at hand.
 * @param {Level} level
 */
export const canReframe = (level) => level.picture === lastId;

export const reframe = () => askForFrame("");

/**
 * Takes pictures that are chosen, pasted or dropped.
 * @param {() => { game?: ReadyGame } | null} wanted Null where the page has no use for one.
 * @param {typeof onRead} listener
 */
export function watchScreenshots(wanted, listener) {
  onRead = listener;
  const receive = (/** @type {Event} */ event, /** @type {File | undefined} */ file) => {
    const place = wanted();
    if (!place || !file) return;
    event.preventDefault();
    open(file, place.game);
  };
  chooser.onchange = (event) => {
    receive(event, chooser.files?.[0]);
    chooser.value = "";
  };
  addEventListener("paste", (event) => {
    // Cells that are copied from a spreadsheet come with a picture of themselves.
    const isText = event.target === part("pasted") && event.clipboardData?.getData("text");
    if (!isText) receive(event, event.clipboardData?.files[0]);
  });
  addEventListener("drop", (event) => receive(event, event.dataTransfer?.files[0]));
  addEventListener("dragover", (event) => {
    if (wanted() && event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

/** @param {PointerEvent} event */
function pointOf({ clientX, clientY }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(overlay.getScreenCTM()?.inverse());
  const within = (/** @type {number} */ at, /** @type {number} */ most) =>
    Math.round(Math.min(Math.max(at, 0), most));
  return { x: within(point.x, sheet.width), y: within(point.y, sheet.height) };
}

overlay.onpointerdown = (/** @type {PointerEvent} */ down) => {
  if (!isFraming) return;
  const from = pointOf(down);
  overlay.setPointerCapture(down.pointerId);
  overlay.onpointermove = (move) => {
    const to = pointOf(move);
    const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
    if (Math.min(width, height) < LEAST_BOX) return;
    box = [Math.min(from.x, to.x), Math.min(from.y, to.y), width, height];
    showBox();
  };
};
overlay.addEventListener("lostpointercapture", () => {
  overlay.onpointermove = null;
});
button("shot-read").onclick = () => game && read(game);
button("shot-cancel").onclick = () => dialog.close();
dialog.onclose = () => dialog.open || reading.abort();
addEventListener("hashchange", () => dialog.close());
