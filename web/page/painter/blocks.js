// Klotski, Rush Hour and Parking Jam. The cells of one block share a letter.

/** @import { Level, Look, Reading, ReadyGame, Tool } from "./types" */

import { inWords } from "../words.js";
import {
  cellAt,
  cropped,
  drawn,
  EMPTY,
  emptyLook,
  eraser,
  grid,
  joins,
  offBy,
  painted,
  piecesOf,
  placeOf,
  remove,
  sides,
  WALL,
  wallLook,
  writeColours,
  writePicture,
} from "./level.js";

/** The car to free. */
const RED_CAR = "X";
const LETTERS = [..."ABCDEFGHIJKLMNOPQSTUVWYZabcdefghijklmnpqstuvwyz"];
const KLOTSKI_SAMPLE = "BAAC/BAAC/DFFE/DGHE/I..J";
const RUSH_HOUR_SAMPLE = "BB...C/D..E.C/DXXE.C/D..E../F...GG/F.HHH.";
const PARKING_SAMPLE = "#AAB/C..B/CDD#/...#";
const RED = "#d55e00";
const SHADES = ["#0072b2", "#56b4e9", "#009e73", "#8d959e", "#6f4fb0", "#e6c229"];

/** @param {Level} level */
const spareLetter = ({ cells }) =>
  LETTERS.find((letter) => !cells.some(({ piece }) => piece === letter));

/**
 * @param {Level} level
 * @param {string} piece
 */
function extent(level, piece) {
  const places = level.cells.flatMap((cell, index) =>
    cell.piece === piece ? [placeOf(level, index)] : [],
  );
  const span = (/** @type {0 | 1} */ axis) => new Set(places.map((place) => place[axis])).size;
  return { rows: span(0), columns: span(1), cells: places.length };
}

/**
 * @param {number} rows
 * @param {number} columns
 * @param {string} label
 * @param {string} [colour]
 * @returns {Tool}
 */
const tool = (rows, columns, label, colour = SHADES[0]) => ({
  id: `${rows}x${columns}`,
  label,
  colour,
  classes: `shape rows-${rows} columns-${columns}`,
});

/**
 * Takes a block away, or lays one from its top left cell, or else wherever it fits over that cell.
 * @type {ReadyGame["tap"]}
 */
function tap(level, index, id) {
  const old = level.cells[index]?.piece ?? EMPTY;
  if (old !== EMPTY || id === EMPTY) {
    if (old === WALL) level.cells[index] = { piece: EMPTY };
    else remove(level, old);
    return;
  }
  const [rows = 1, columns = 1] =
    { [RED_CAR]: [1, 2], [WALL]: [1, 1] }[id] ?? id.split("x").map(Number);
  const piece = id === RED_CAR || id === WALL ? id : spareLetter(level);
  const [row, column] = placeOf(level, index);
  const from = (/** @type {number} */ top, /** @type {number} */ left) =>
    grid(rows, columns).cells.map((_, part) =>
      cellAt(level, top + Math.floor(part / columns), left + (part % columns)),
    );
  const ways = grid(rows, columns).cells.map((_, part) =>
    from(row - Math.floor(part / columns), column - (part % columns)),
  );
  const isFree = (/** @type {string | undefined} */ other) =>
    other === EMPTY || (other === RED_CAR && id === RED_CAR);
  const way = ways.find((cells) => cells.every((cell) => isFree(cell?.piece)));
  if (!way || !piece) return;
  if (piece === RED_CAR) remove(level, RED_CAR);
  for (const cell of way) Object.assign(cell ?? {}, { piece });
}

/**
 * @param {Level} level
 * @param {number} index
 * @param {(piece: string) => boolean} isChief
 * @returns {Look}
 */
function look(level, index, isChief) {
  const piece = level.cells[index]?.piece ?? EMPTY;
  if (piece === EMPTY) return emptyLook();
  if (piece === WALL) return wallLook();
  const classes = joins(level, index, (other) => other.piece === piece);
  const text = /up|left/.test(classes) ? "" : piece;
  return { label: piece, text, colour: shadeOf(level, piece, isChief), classes };
}

/**
 * @param {Level} level
 * @param {string} piece
 * @param {(piece: string) => boolean} isChief
 */
const shadeOf = ({ colours }, piece, isChief) =>
  colours?.[piece] ?? (isChief(piece) ? RED : SHADES[(piece.charCodeAt(0) + 1) % SHADES.length]);

/**
 * What the games of blocks share.
 * @param {(level: Level, piece: string) => boolean} isChief Whether it is the block to free.
 * @param {string[]} keys More lines of the file.
 * @returns {Pick<ReadyGame, "resize" | "tap" | "look" | "write">}
 */
const withBlocks = (isChief, ...keys) => ({
  resize,
  tap,
  look: (level, index) => look(level, index, (piece) => isChief(level, piece)),
  write: (level) => [
    writePicture("start", level),
    ...keys,
    ...writeColours(
      piecesOf(level).map((name) => [name, shadeOf(level, name, (it) => isChief(level, it))]),
    ),
  ],
});

const vehicles = () => [
  tool(1, 2, inWords("car across", "横放小车")),
  tool(2, 1, inWords("car down", "竖放小车")),
  tool(1, 3, inWords("truck across", "横放卡车")),
  tool(3, 1, inWords("truck down", "竖放卡车")),
  { ...wallLook(), id: WALL },
  eraser(),
];

/** @type {NonNullable<ReadyGame["resize"]>} */
function resize(level, rows, columns) {
  const smaller = cropped(structuredClone(level), rows, columns);
  for (const piece of piecesOf(level)) {
    if (extent(smaller, piece).cells !== extent(level, piece).cells) remove(smaller, piece);
  }
  return smaller;
}

/**
 * Gives a letter to each block that has none of its own, if all are rectangles and there are
 * letters enough.
 * @param {Reading} reading
 * @param {string} [redCar]
 */
function lettered(reading, redCar) {
  const letters = new Map([EMPTY, WALL].map((sign) => [sign, sign]));
  if (redCar) letters.set(redCar, RED_CAR);
  const names = reading.start.flat();
  const spare = LETTERS.filter((letter) => !names.includes(letter));
  const suits = (/** @type {string} */ name) =>
    LETTERS.includes(name) || /^[R1-9\p{Script=Han}]$/u.test(name);
  /** @type {Record<string, string>} */
  const colours = {};
  const level = painted(reading, (name) => {
    const isSingle = reading.singles?.includes(name);
    const piece = letters.get(name) ?? (suits(name) && !isSingle ? name : spare.shift()) ?? "";
    if (!isSingle) letters.set(name, piece);
    const shade = reading.colours?.[name];
    if (shade) colours[piece] = shade;
    return { piece };
  });
  const extents = piecesOf(level).map((piece) => extent(level, piece));
  const areRectangles = extents.every(({ rows, columns, cells }) => rows * columns === cells);
  return areRectangles && !piecesOf(level).includes("") ? { ...level, colours } : null;
}

/**
 * @param {Level} level
 * @param {string} piece
 */
function isLarge(level, piece) {
  const { rows, columns } = extent(level, piece);
  return rows === 2 && columns === 2;
}

/** @type {ReadyGame} */
export const klotski = {
  name: "klotski",
  title: () => inWords("Klotski", "华容道"),
  instructions: () =>
    inWords(
      "Choose a shape, and tap where its top left corner goes. Tap a block to take it away. The large one leaves at the bottom.",
      "先选形状，再点它左上角所在的格子。点已有的滑块可以拿走。大方块（曹操）从下方正中离开。",
    ),
  example: KLOTSKI_SAMPLE,
  sample: drawn(KLOTSKI_SAMPLE),
  // The exit is in the middle, so the width is even.
  dimensions: () => ({ ...sides(3, 8), columns: { ...sides(4, 8).columns, step: 2 } }),
  size: [5, 4],
  ...withBlocks(isLarge),
  tools: () => [
    tool(2, 2, inWords("large", "大方块"), RED),
    tool(2, 1, inWords("tall", "竖块")),
    tool(1, 2, inWords("wide", "横块")),
    tool(1, 1, inWords("small", "小方块")),
    eraser(),
  ],
  faults: (level) => [
    ...offBy(
      inWords("large block", "大方块"),
      piecesOf(level).filter((piece) => isLarge(level, piece)).length,
      1,
    ),
    ...(level.columns % 2
      ? [inWords("The columns must be even in number.", "列数须是偶数。")]
      : []),
  ],
  adopt: (reading) => lettered(reading),
};

/** @type {ReadyGame} */
export const rushHour = {
  name: "rush-hour",
  title: () => inWords("Rush Hour", "塞车时间"),
  instructions: () =>
    inWords(
      "Choose a vehicle, and tap where its top or left end goes. Tap one to take it away. The red car leaves on the right.",
      "先选车，再点它最上或最左的格子。点已有的车可以拿走。红车从右边开出去。",
    ),
  example: RUSH_HOUR_SAMPLE,
  sample: drawn(RUSH_HOUR_SAMPLE, RED_CAR),
  hasScreenshots: true,
  dimensions: () => sides(4, 12),
  size: [6, 6],
  ...withBlocks((_, piece) => piece === RED_CAR, `car = "${RED_CAR}"`),
  tools: () => [{ ...tool(1, 2, inWords("red car", "红车"), RED), id: RED_CAR }, ...vehicles()],
  faults: (level) =>
    offBy(inWords("red car", "红车"), Number(piecesOf(level).includes(RED_CAR)), 1),
  adopt: (reading) =>
    lettered(
      reading,
      reading.goal?.flat().find((name) => name !== "?" && name !== WALL) ?? RED_CAR,
    ),
};

/** @type {ReadyGame} */
export const parkingJam = {
  name: "parking-jam",
  title: () => inWords("Parking Jam", "挪车出库"),
  instructions: () =>
    inWords(
      "Choose a vehicle, and tap where its top or left end goes. Tap one to take it away. All must drive out, and only walls stop them.",
      "先选车，再点它最上或最左的格子。点已有的车可以拿走。所有的车都要开出去，只有墙会挡路。",
    ),
  example: PARKING_SAMPLE,
  sample: drawn(PARKING_SAMPLE),
  dimensions: () => sides(3, 16),
  size: [6, 6],
  ...withBlocks(() => false),
  tools: vehicles,
  faults: (level) =>
    piecesOf(level).length > 0 ? [] : [inWords("There is no car yet.", "还没有车。")],
  adopt: (reading) => lettered(reading),
};
