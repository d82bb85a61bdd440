// Water sort and ball sort. A tube is a column, whose top is row 0.

/** @import { Level, Look, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import { cellAt, count, EMPTY, emptyLook, eraser, grid, offBy } from "./level.js";

/** @type {[string, string, string][]} Each has its English name, its Chinese name and its shade. */
const COLOURS = [
  ["red", "红", "#d93025"],
  ["orange", "橙", "#f28c1e"],
  ["yellow", "黄", "#f5dc3c"],
  ["lime", "浅绿", "#a4e05a"],
  ["green", "绿", "#1e8e3e"],
  ["teal", "青", "#1fb5a8"],
  ["sky", "浅蓝", "#7cc4f5"],
  ["blue", "蓝", "#2a5bd7"],
  ["purple", "紫", "#7b3fb5"],
  ["pink", "粉", "#f48fb1"],
  ["brown", "棕", "#7a4a22"],
  ["grey", "灰", "#8d959e"],
  ["olive", "橄榄", "#7d8420"],
  ["navy", "深蓝", "#1a2a66"],
  ["white", "白", "#fbfaf6"],
  ["black", "黑", "#23272e"],
];
const SAMPLE = [["red", "blue", "red"], ["blue", "green", "green"], ["green", "red", "blue"], []];

/**
 * @param {string} piece
 * @returns {Look}
 */
function look(piece) {
  const [en, zh, colour] = COLOURS.find(([name]) => name === piece) ?? [];
  return en && zh ? { label: inWords(en, zh), text: inWords(en, zh), colour } : emptyLook();
}

/**
 * @param {Level} level
 * @returns {string[][]} Each tube from the bottom, with its empty places.
 */
const tubesOf = (level) =>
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
const levelOf = (tubes, rows, columns) =>
  grid(rows, columns, (row, column) => ({ piece: tubes[column]?.[rows - 1 - row] ?? EMPTY }));

/** @param {Level} level */
const used = (level) => COLOURS.map(([name]) => name).filter((name) => count(level, name) > 0);

/** @param {Level} level */
function faults(level) {
  if (used(level).length === 0) return [inWords("The tubes are empty.", "试管还是空的。")];
  const gaps = tubesOf(level).flatMap((tube, index) =>
    tube.some((piece, up) => piece !== EMPTY && tube[up - 1] === EMPTY)
      ? [inWords(`tube ${index + 1} has a gap`, `第 ${index + 1} 管中间有空缺`)]
      : [],
  );
  // A colour may fill several tubes.
  const counts = used(level).flatMap((name) => {
    const found = count(level, name);
    return offBy(look(name).label, found, Math.max(1, Math.round(found / level.rows)) * level.rows);
  });
  return [...counts, ...gaps];
}

/**
 * A name that is no colour of the palette gets one that is spare.
 * @type {ReadyGame["adopt"]}
 */
function adopt({ start: tubes, capacity }) {
  // A hidden layer is no colour, and cannot be painted.
  if (tubes.flat().includes("?")) return null;
  const spare = COLOURS.map(([name]) => name);
  const take = (/** @type {number} */ index) => (index < 0 ? undefined : spare.splice(index, 1)[0]);
  const spelt = (/** @type {string} */ name) =>
    COLOURS.find((colour) => colour.includes(name))?.[0] ?? "";
  const names = [...new Set(tubes.flat())];
  const own = names.map((name) => take(spare.indexOf(spelt(name))));
  const colours = own.map((colour) => colour ?? take(0));
  if (colours.includes(undefined)) return null;
  const filled = tubes.map((tube) => tube.map((name) => colours[names.indexOf(name)] ?? EMPTY));
  return levelOf(filled, capacity ?? 0, tubes.length);
}

/** @param {Level} level */
function write(level) {
  const name = (/** @type {string} */ piece) => look(piece).label;
  const tubes = tubesOf(level).map((tube) =>
    tube
      .filter((piece) => piece !== EMPTY)
      .map(name)
      .join(" "),
  );
  const shades = used(level).map((piece) => `"${name(piece)}" = "${look(piece).colour}"`);
  return [
    `capacity = ${level.rows}`,
    `start = "${tubes.join(" | ").trim()}"`,
    `colours = { ${shades.join(", ")} }`,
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
  sample: { start: SAMPLE, capacity: 3 },
  isTubes: true,
  drags: true,
  dimensions: () => ({
    columns: { label: inWords("Tubes", "试管数"), least: 2, most: 20 },
    rows: { label: inWords("Height", "高度"), least: 2, most: 12 },
  }),
  blank: () => grid(4, 5),
  resize: (level, rows, columns) => levelOf(tubesOf(level), rows, columns),
  tools: () => [...COLOURS.map(([id]) => ({ ...look(id), id, classes })), eraser()],
  tap({ cells }, index, piece, dragging) {
    cells[index] = { piece: cells[index]?.piece === piece && !dragging ? EMPTY : piece };
    return undefined;
  },
  look: ({ cells }, index) => ({ ...look(cells[index]?.piece ?? EMPTY), classes }),
  faults,
  adopt,
  write,
});

export const waterSort = sorting("water-sort", () => inWords("Water sort", "倒水排序"), "");
export const ballSort = sorting("ball-sort", () => inWords("Ball sort", "彩球排序"), "round");
