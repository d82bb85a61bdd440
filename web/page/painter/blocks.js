// Klotski and Rush Hour. The cells of one block share a letter.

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
  offBy,
  painted,
  placeOf,
  remove,
  sides,
  WALL,
  wallLook,
  writePicture,
} from "./level.js";

/** The car to free. */
const RED_CAR = "X";
const LETTERS = [..."ABCDEFGHIJKLMNOPQSTUVWYZabcdefghijklmnpqstuvwyz"];
const KLOTSKI_SAMPLE = "BAAC/BAAC/DFFE/DGHE/I..J";
const RUSH_HOUR_SAMPLE = "BB...C/D..E.C/DXXE.C/D..E../F...GG/F.HHH.";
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

/** @param {Level} level */
const blocksOf = ({ cells }) =>
  [...new Set(cells.map(({ piece }) => piece))].filter(
    (piece) => piece !== EMPTY && piece !== WALL,
  );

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
  return undefined;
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
  const [row, column] = placeOf(level, index);
  const ways = /** @type {const} */ ([
    ["up", -1, 0],
    ["down", 1, 0],
    ["left", 0, -1],
    ["right", 0, 1],
  ]);
  const joins = ways.filter(
    ([, down, right]) => cellAt(level, row + down, column + right)?.piece === piece,
  );
  return {
    label: piece,
    text: joins.some(([way]) => way === "up" || way === "left") ? "" : piece,
    colour: isChief(piece) ? RED : SHADES[LETTERS.indexOf(piece) % SHADES.length],
    classes: joins.map(([way]) => `joins-${way}`).join(" "),
  };
}

/** @type {NonNullable<ReadyGame["resize"]>} */
function resize(level, rows, columns) {
  const smaller = cropped(structuredClone(level), rows, columns);
  for (const piece of blocksOf(level)) {
    if (extent(smaller, piece).cells !== extent(level, piece).cells) remove(smaller, piece);
  }
  return smaller;
}

/**
 * Gives each block a letter, if all are rectangles and there are letters enough.
 * @param {Reading} reading
 * @param {string} [redCar]
 */
function lettered(reading, redCar) {
  const letters = new Map([EMPTY, WALL].map((sign) => [sign, sign]));
  if (redCar) letters.set(redCar, RED_CAR);
  let used = 0;
  const level = painted(reading, (name) => {
    const piece = letters.get(name) ?? LETTERS[used++] ?? EMPTY;
    if (!reading.singles?.includes(name)) letters.set(name, piece);
    return { piece };
  });
  const extents = blocksOf(level).map((piece) => extent(level, piece));
  const areRectangles = extents.every(({ rows, columns, cells }) => rows * columns === cells);
  return areRectangles && used <= LETTERS.length ? level : null;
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
  dimensions: () => sides(3, 7),
  blank: () => grid(5, 4),
  resize,
  tools: () => [
    tool(2, 2, inWords("large", "大方块"), RED),
    tool(2, 1, inWords("tall", "竖块")),
    tool(1, 2, inWords("wide", "横块")),
    tool(1, 1, inWords("small", "小方块")),
    eraser(),
  ],
  tap,
  look: (level, index) => look(level, index, (piece) => isLarge(level, piece)),
  faults: (level) =>
    offBy(
      inWords("large block", "大方块"),
      blocksOf(level).filter((piece) => isLarge(level, piece)).length,
      1,
    ),
  adopt: (reading) => lettered(reading),
  write: (level) => [writePicture("start", level)],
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
  dimensions: () => sides(4, 8),
  blank: () => grid(6, 6),
  resize,
  tools: () => [
    { ...tool(1, 2, inWords("red car", "红车"), RED), id: RED_CAR },
    tool(1, 2, inWords("car across", "横放小车")),
    tool(2, 1, inWords("car down", "竖放小车")),
    tool(1, 3, inWords("truck across", "横放卡车")),
    tool(3, 1, inWords("truck down", "竖放卡车")),
    { ...wallLook(), id: WALL },
    eraser(),
  ],
  tap,
  look: (level, index) => look(level, index, (piece) => piece === RED_CAR),
  faults: (level) =>
    offBy(inWords("red car", "红车"), Number(blocksOf(level).includes(RED_CAR)), 1),
  adopt: (reading) =>
    lettered(
      reading,
      reading.goal?.flat().find((name) => name !== "?" && name !== WALL),
    ),
  write: (level) => [writePicture("start", level), `car = "${RED_CAR}"`],
};
