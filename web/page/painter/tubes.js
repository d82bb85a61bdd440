// Water sort and ball sort. A tube is a column, whose top is row 0. Walls top up a shorter one.

/** @import { Level, Look, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import { colourLook, colourTools, writeShades } from "./colours.js";
import {
  cellAt,
  count,
  EMPTY,
  eraser,
  grid,
  offBy,
  piecesOf,
  placeOf,
  toggle,
  WALL,
} from "./level.js";

const HIDDEN = "?";
const TALLEST = 16;
/** More tubes than this stand in several rows, as they do in the games. */
const MOST_ON_A_SHELF = 7;
const SAMPLE = [["red", "blue", "red"], ["blue", "green", "green"], ["green", "red", "blue"], []];

/**
 * @param {Level} level
 * @param {string} piece
 * @returns {Look}
 */
function look(level, piece) {
  if (piece === HIDDEN)
    return { label: inWords("hidden", "未知"), text: HIDDEN, colour: "#565d68" };
  if (piece === WALL) return { label: inWords("no room", "没有位置"), classes: "absent" };
  return colourLook(level, piece);
}

/**
 * @param {number} tubes
 * @param {number} shelves
 */
export const spread = (tubes, shelves) =>
  Array.from({ length: shelves }, (_, index) => Math.ceil((tubes - index) / shelves));

/**
 * How many tubes stand in each row.
 * @param {Level} level
 */
export function shelvesOf({ shelves = [], columns }) {
  if (shelves.reduce((sum, tubes) => sum + tubes, 0) === columns) return shelves;
  return spread(columns, Math.min(columns, shelves.length || Math.ceil(columns / MOST_ON_A_SHELF)));
}

/**
 * @param {Level} level
 * @returns {string[][]} Each tube from the bottom, with its empty places.
 */
export const tubesOf = (level) =>
  Array.from({ length: level.columns }, (_, column) =>
    Array.from(
      { length: level.rows },
      (_, up) => cellAt(level, level.rows - 1 - up, column)?.piece ?? EMPTY,
    ),
  );

/**
 * @param {string[][]} tubes
 * @param {number} rows
 * @param {number} columns
 */
export const levelOf = (tubes, rows, columns) =>
  grid(rows, columns, (row, column) => ({ piece: tubes[column]?.[rows - 1 - row] ?? EMPTY }));

/** @param {string} piece */
const isLayer = (piece) => piece !== EMPTY && piece !== WALL;

/** @param {Level} level */
const heightsOf = (level) => tubesOf(level).map((tube) => tube.filter((it) => it !== WALL).length);

/** @param {Level} level */
const used = (level) => piecesOf(level).filter((piece) => piece !== HIDDEN);

/**
 * The amounts of a colour that fill whole tubes, the least first.
 * @param {Level} level
 */
function wholeAmounts(level) {
  const sums = new Set([0]);
  for (const height of heightsOf(level)) for (const sum of [...sums]) sums.add(sum + height);
  return [...sums].sort((one, other) => one - other).slice(1);
}

/** @param {Level} level */
function wrongCounts(level) {
  const [amounts, hidden] = [wholeAmounts(level), count(level, HIDDEN)];
  const colours = used(level).map((piece) => {
    const found = count(level, piece);
    const more = amounts.find((amount) => amount >= found) ?? found;
    const fewer = amounts.findLast((amount) => amount < found) ?? -Infinity;
    const wanted = found - fewer < more - found ? fewer : more;
    return { missing: more - found, faults: offBy(look(level, piece).label, found, wanted) };
  });
  const missing = colours.reduce((sum, colour) => sum + colour.missing, 0);
  // The hidden layers make up what the colours lack, and whole tubes of colours that are unseen.
  if (hidden === missing || amounts.includes(hidden - missing)) return [];
  const faults = colours.flatMap((colour) => colour.faults);
  if (hidden === 0) return faults;
  const unfit = inWords(
    `With ${hidden} hidden, the colours do not fill whole tubes.`,
    `算上 ${hidden} 个未知的，各种颜色仍不能正好装满试管。`,
  );
  return [unfit, ...faults];
}

/** @param {Level} level */
function faults(level) {
  if (piecesOf(level).length === 0) return [inWords("The tubes are empty.", "试管还是空的。")];
  const tubes = tubesOf(level);
  const gaps = tubes.flatMap((tube) =>
    tube.filter((piece, up) => piece === EMPTY && tube.slice(up).some(isLayer)),
  ).length;
  const counts = wrongCounts(level);
  if (gaps > 0)
    return [
      ...counts,
      inWords(`left to fill under a colour: ${gaps}`, `颜色下面还有 ${gaps} 格没填`),
    ];
  const covered = tubes.findIndex((tube) => tube.findLast(isLayer) === HIDDEN) + 1;
  if (covered === 0) return counts;
  return [
    ...counts,
    inWords(`tube ${covered}: tap its top colour`, `请点出第 ${covered} 管最上面的颜色`),
  ];
}

/** @type {ReadyGame["tap"]} */
function tap(level, index, tool, dragging) {
  if (tool !== WALL && level.cells[index]?.piece !== WALL)
    return toggle(level, index, tool, dragging);
  // The tube now ends here, and a colour may make it taller too.
  const [top, column] = placeOf(level, index);
  for (let row = 0; row < level.rows; row++) {
    const cell = cellAt(level, row, column) ?? { piece: EMPTY };
    if (row < top) cell.piece = WALL;
    else if (cell.piece === WALL) cell.piece = row === top && tool !== WALL ? tool : EMPTY;
  }
}

/**
 * @param {string[][]} tubes
 * @param {number[]} heights
 * @param {number} columns
 */
function ofHeights(tubes, heights, columns) {
  const rows = Math.max(0, ...heights);
  const filled = heights.map((height, column) =>
    Array.from({ length: rows }, (_, up) => (up < height ? (tubes[column]?.[up] ?? EMPTY) : WALL)),
  );
  return levelOf(filled, rows, columns);
}

/**
 * Only the tallest tubes grow.
 * @type {NonNullable<ReadyGame["resize"]>}
 */
function resize(level, rows, columns) {
  const heights = heightsOf(level).map((own) => (own < level.rows ? Math.min(own, rows) : rows));
  return ofHeights(tubesOf(level), heights, columns);
}

/** @type {ReadyGame["adopt"]} */
function adopt({ start, capacity = [], colours = {} }) {
  const heights = start.map((_, index) => capacity[index % capacity.length] ?? 0);
  const fits = start.every((tube, index) => tube.length <= (heights[index] ?? 0));
  if (!fits || Math.max(...heights) > TALLEST || /[|/;#]/.test(start.join())) return null;
  // After a change, a colour called 0 might be read as empty room.
  const safe = (/** @type {string} */ name) => (name === "0" ? "⓪" : name);
  const tubes = start.map((tube) => tube.map(safe));
  const shades = Object.entries(colours).map(([name, shade]) => [safe(name), shade]);
  return { ...ofHeights(tubes, heights, tubes.length), colours: Object.fromEntries(shades) };
}

/** @param {Level} level */
function write(level) {
  const name = (/** @type {string} */ piece) =>
    piece === HIDDEN ? piece : look(level, piece).label;
  const between = used(level).some((piece) => name(piece).includes(" ")) ? ", " : " ";
  const tubes = tubesOf(level).map((tube) => tube.filter(isLayer).map(name).join(between));
  const heights = heightsOf(level);
  return [
    `capacity = ${new Set(heights).size > 1 ? `[${heights.join(", ")}]` : heights[0]}`,
    `start = ${JSON.stringify(tubes.join(" | ").trim())}`,
    ...writeShades(level, used(level), name),
  ];
}

/**
 * @param {string} name
 * @param {() => string} title
 * @param {string} classes
 * @returns {ReadyGame}
 */
const sorting = (name, title, classes) => ({
  name,
  title,
  instructions: () =>
    inWords(
      "Choose a colour, then tap every place that has it. Count the empty tubes too.",
      "先选颜色，再点所有是这种颜色的位置。空试管也要算上。",
    ),
  example: SAMPLE.map((tube) => tube.join(" ")).join(" | "),
  sample: { start: SAMPLE, capacity: [3] },
  isTubes: true,
  drags: true,
  dimensions: () => ({
    columns: { label: inWords("Tubes", "试管数"), least: 2, most: 30 },
    rows: { label: inWords("Height", "高度"), least: 2, most: TALLEST },
  }),
  hasScreenshots: true,
  size: [4, 5],
  resize,
  tools: (level) => [
    ...colourTools(level).map((tool) => ({ ...tool, classes })),
    { ...look(level, HIDDEN), id: HIDDEN, classes },
    { id: WALL, label: inWords("tube top", "管口"), text: "⤒" },
    eraser(),
  ],
  tap,
  look: (level, index) => ({ classes, ...look(level, level.cells[index]?.piece ?? EMPTY) }),
  faults,
  adopt,
  write,
});

export const waterSort = sorting("water-sort", () => inWords("Water sort", "倒水排序"), "");
export const ballSort = sorting("ball-sort", () => inWords("Ball sort", "彩球排序"), "round");
