// Levels as grids of cells, and their text.

/** @import { Cell, Level, Reading, Tool } from "./types" */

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
export const cropped = (level, rows, columns) =>
  grid(rows, columns, (row, column) => cellAt(level, row, column) ?? { piece: EMPTY });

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
