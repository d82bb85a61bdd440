// Levels as grids of cells, and their text.

/** @import { Cell, Level, Reading, ReadyGame, Tool } from "./types" */

import { inWords } from "../words.js";

export const EMPTY = ".";
export const WALL = "#";

/**
 * @param {number} rows
 * @param {number} columns
 * @param {(row: number, column: number) => Cell} cell
 * @returns {Level}
 */
export function grid(rows, columns, cell = () => ({ piece: EMPTY })) {
  const cells = Array.from({ length: rows * columns }, (_, index) =>
    cell(Math.floor(index / columns), index % columns),
  );
  return { rows, columns, cells };
}

/**
 * @param {Level} level
 * @param {number} row
 * @param {number} column
 */
export const cellAt = ({ columns, cells }, row, column) =>
  column >= 0 && column < columns ? cells[row * columns + column] : undefined;

/**
 * @param {Level} level
 * @param {number} index
 * @returns {[number, number]} Its row and its column.
 */
export const placeOf = ({ columns }, index) => [Math.floor(index / columns), index % columns];

/**
 * @param {Level} level
 * @param {number} rows
 * @param {number} columns
 */
export const cropped = (level, rows, columns, piece = EMPTY) =>
  grid(rows, columns, (row, column) => cellAt(level, row, column) ?? { piece });

/**
 * @param {ReadyGame} game
 * @param {{ rows: number, columns: number }} [size]
 */
export const blank = (game, { rows, columns } = { rows: game.size[0], columns: game.size[1] }) =>
  (game.blank ?? grid)(rows, columns);

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export const areEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * @param {ReadyGame} game
 * @param {Level} level
 * @param {number} rows
 * @param {number} columns
 * @returns {Level}
 */
export function resized(game, level, rows, columns) {
  const { colours, shelves, picture } = level;
  const sized = areEqual(level.cells, blank(game, level).cells)
    ? blank(game, { rows, columns })
    : (game.resize ?? cropped)(structuredClone(level), rows, columns);
  // Tubes grow at the top.
  const lowered = game.isTubes ? rows - level.rows : 0;
  const moved = (/** @type {number} */ index) => {
    const [row, column] = placeOf(level, index);
    const isKept = column < columns && row + lowered >= 0 && row + lowered < rows;
    return isKept ? [(row + lowered) * columns + column] : [];
  };
  const doubts = narrowed(level, (cells) => cells.flatMap(moved));
  // Beside a screenshot the rows are the game's own, so only the last one changes.
  const last = (shelves?.at(-1) ?? 0) + columns - level.columns;
  const kept = picture && shelves ? [...shelves.slice(0, -1), last].filter(Boolean) : shelves;
  return { colours, shelves: kept, picture, doubts, ...sized };
}

/**
 * The doubts that are left. One about the whole level has no cells, and stays.
 * @param {Level} level
 * @param {(cells: number[]) => number[]} left Which of a doubt's cells are still in doubt.
 */
export const narrowed = ({ doubts }, left) =>
  doubts?.flatMap((doubt) => {
    if (doubt.cells.length === 0) return [doubt];
    const cells = left(doubt.cells);
    return cells.length > 0 ? [{ ...doubt, cells }] : [];
  });

/**
 * The level that the engine has read, or null if this game's painter cannot hold it.
 * @param {ReadyGame} game
 * @param {Reading} reading
 */
export function adopted(game, reading) {
  const level = game.adopt(reading);
  const fits = (/** @type {"rows" | "columns"} */ axis) => {
    const { least = 0, most = Infinity } = game.dimensions()[axis] ?? {};
    return level && level[axis] >= least && level[axis] <= most;
  };
  return fits("rows") && fits("columns") ? level : null;
}

/**
 * @param {ReadyGame} game
 * @param {Level} level
 */
export const fileOf = (game, level) =>
  `${[`game = "${game.name}"`, ...game.write(level)].join("\n")}\n`;

/**
 * The cell on each side of one.
 * @param {Level} level
 * @param {number} index
 */
export function neighbours(level, index) {
  const [row, column] = placeOf(level, index);
  return Object.entries({
    up: cellAt(level, row - 1, column),
    down: cellAt(level, row + 1, column),
    left: cellAt(level, row, column - 1),
    right: cellAt(level, row, column + 1),
  });
}

/**
 * The classes that draw a cell as one with those neighbours that are part of its block.
 * @param {Level} level
 * @param {number} index
 * @param {(other: Cell) => boolean} isJoined
 */
export const joins = (level, index, isJoined) =>
  neighbours(level, index)
    .flatMap(([way, other]) => (other && isJoined(other) ? [`joins-${way}`] : []))
    .join(" ");

/**
 * @param {string} name Such as `b3`.
 * @returns {[number, number]} Its row and its column, from 0.
 */
export const placeNamed = (name) => [Number(name.slice(1)) - 1, name.charCodeAt(0) - 97];

/**
 * The names on a level, in reading order.
 * @param {Level} level
 */
export const piecesOf = ({ cells }) =>
  [...new Set(cells.map(({ piece }) => piece))].filter(
    (piece) => piece !== EMPTY && piece !== WALL,
  );

/**
 * Puts a piece on a cell, or takes it off if it is there already.
 * @type {ReadyGame["tap"]}
 */
export function toggle({ cells }, index, piece, dragging) {
  cells[index] = { piece: cells[index]?.piece === piece && !dragging ? EMPTY : piece };
}

/**
 * @param {Level} level
 * @param {string} piece
 */
export const count = ({ cells }, piece) => cells.filter((cell) => cell.piece === piece).length;

/**
 * @param {Level} level
 * @param {string} piece
 */
export function remove({ cells }, piece) {
  for (const cell of cells) if (cell.piece === piece) cell.piece = EMPTY;
}

/**
 * @param {number} least
 * @param {number} most
 */
export const sides = (least, most) => ({
  rows: { label: inWords("Rows", "行数"), least, most },
  columns: { label: inWords("Columns", "列数"), least, most },
});

/** @returns {Tool} */
export const eraser = () => ({ id: EMPTY, label: inWords("erase", "擦除"), text: "⌫" });
export const emptyLook = () => ({ label: inWords("empty", "空") });
export const wallLook = () => ({ label: inWords("wall", "墙"), classes: "wall" });
export const offBoard = () => ({ label: inWords("no cell", "没有格子"), classes: "wall" });

/**
 * "red: 3 of 4", unless they agree.
 * @param {string} name
 * @param {number} found
 * @param {number} wanted
 */
export const offBy = (name, found, wanted) =>
  found === wanted
    ? []
    : [inWords(`${name}: ${found} of ${wanted}`, `${name}：有 ${found} 个，应有 ${wanted} 个`)];

/**
 * The level on a grid that the engine has read.
 * @param {Reading} reading
 * @param {(piece: string, wanted: string | undefined) => Cell} cell Also gets what the goal wants there.
 */
export const painted = ({ start, goal }, cell = (piece) => ({ piece })) =>
  grid(start.length, start[0]?.length ?? 0, (row, column) => {
    const wanted = goal?.[row]?.[column];
    return cell(
      start[row]?.[column] ?? EMPTY,
      wanted === "?" || wanted === WALL ? undefined : wanted,
    );
  });

/**
 * A game's sample as the engine would read it: one character a cell, with `/` between rows.
 * @param {string} start
 * @param {string} goal
 * @returns {Reading}
 */
export function drawn(start, goal = "") {
  const rows = (/** @type {string} */ text) => text.split("/").map((row) => [...row]);
  return { start: rows(start), goal: rows(goal) };
}

/** @param {[string, string | undefined][]} shades Names with their colours. */
export function writeColours(shades) {
  const entries = shades.map(([name, shade]) => `${JSON.stringify(name)} = "${shade}"`);
  return entries.length > 0 ? [`colours = { ${entries.join(", ")} }`] : [];
}

/**
 * @param {string} key
 * @param {Level} level
 * @param {(cell: Cell) => string} sign
 * @param {string} gap
 */
export function writePicture(
  key,
  { rows, columns, cells },
  sign = (cell) => cell.piece,
  gap = " ",
) {
  const signs = cells.map(sign);
  const width = Math.max(...signs.map((text) => text.length));
  const lines = Array.from({ length: rows }, (_, row) =>
    signs.slice(row * columns, (row + 1) * columns).map((text) => text.padStart(width)),
  );
  return `${key} = """\n${lines.map((line) => line.join(gap)).join("\n")}\n"""`;
}
