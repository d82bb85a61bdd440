// Block Jam. The outer ring of the grid is the frame, and a colour there is a gate.

/** @import { Cell, Level, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import { colourLook, colourTools, writeShades } from "./colours.js";
import { colouring, signOf } from "./floods.js";
import {
  cellAt,
  EMPTY,
  eraser,
  grid,
  joins,
  neighbours,
  piecesOf,
  placeNamed,
  placeOf,
  sides,
  WALL,
  wallLook,
  writePicture,
} from "./level.js";

/** So many numbers tell apart the blocks of any map. */
const MOST_NUMBERS = 4;

/**
 * On how many sides of the frame a cell lies: 2 in a corner.
 * @param {Level} level
 * @param {number} index
 */
function edgesAt(level, index) {
  const [row, column] = placeOf(level, index);
  return Number(row % (level.rows - 1) === 0) + Number(column % (level.columns - 1) === 0);
}

/**
 * The frame moves with the edge, and takes its gates along.
 * @type {NonNullable<ReadyGame["resize"]>}
 */
function resize(level, rows, columns) {
  const before = (
    /** @type {number} */ at,
    /** @type {number} */ now,
    /** @type {number} */ old,
  ) => (at === now - 1 ? old - 1 : at < old - 1 ? at : Number.NaN);
  return grid(rows, columns, (row, column) => {
    const isFrame = row % (rows - 1) === 0 || column % (columns - 1) === 0;
    const old = cellAt(
      level,
      before(row, rows, level.rows),
      before(column, columns, level.columns),
    );
    return old ?? { piece: isFrame ? WALL : EMPTY };
  });
}

/**
 * @param {number} rows
 * @param {number} columns
 */
const framed = (rows, columns) => resize(grid(0, 0), rows, columns);

/** @type {ReadyGame["adopt"]} */
function adopt({ start, singles = [], gates = [], colours }) {
  const level = framed(start.length + 2, (start[0]?.length ?? 0) + 2);
  /** @type {Map<string | number, number[]>} The cells of each block. */
  const blocks = new Map();
  for (const [row, names] of start.entries()) {
    for (const [column, name] of names.entries()) {
      const index = (row + 1) * level.columns + column + 1;
      const key = singles.includes(name) ? index : name;
      if (name === EMPTY || name === WALL) level.cells[index] = { piece: name };
      else blocks.set(key, [...(blocks.get(key) ?? []), index]);
    }
  }
  for (const cells of blocks.values()) {
    const [row, column] = placeOf(level, cells[0] ?? 0);
    const piece = start[row - 1]?.[column - 1]?.replace(/\d+$/, "") ?? "";
    if (!/^\D+$/.test(piece)) return null;
    const near = cells.flatMap((index) => neighbours(level, index).map(([, cell]) => cell));
    let block = 1;
    while (near.some((cell) => cell?.piece === piece && (cell.block ?? 1) === block)) block++;
    for (const index of cells) level.cells[index] = block > 1 ? { piece, block } : { piece };
  }
  for (const [side, names, piece] of gates) {
    for (const [row, column] of names.split(" ").map(placeNamed)) {
      const down = Number(side === "down") - Number(side === "up");
      const right = Number(side === "right") - Number(side === "left");
      level.cells[(row + 1 + down) * level.columns + column + 1 + right] = { piece };
    }
  }
  return { ...level, colours };
}

/** @param {Level} level */
function faults(level) {
  const on = (/** @type {number} */ edges) =>
    piecesOf({
      ...level,
      cells: level.cells.filter((_, index) => edgesAt(level, index) === edges),
    });
  if (on(0).length === 0) return [inWords("There is no block yet.", "还没有方块。")];
  const shut = on(0).filter((piece) => !on(1).includes(piece));
  const names = shut.map((piece) => colourLook(level, piece).label);
  return names.map((name) => inWords(`${name}: no gate`, `${name}：还没有门`));
}

const withFrame = (/** @type {"rows" | "columns"} */ axis) => ({
  ...sides(3, 18)[axis],
  figure: (/** @type {number} */ size) => size - 2,
});

/** @type {ReadyGame} */
export const blockJam = {
  ...colouring("###b#/#r..r/#rb.r/#####"),
  name: "block-jam",
  title: () => inWords("Block Jam", "彩块出门"),
  instructions: () =>
    inWords(
      "Paint the blocks, and their gates in the frame. Where two of a colour touch, tap each cell of one again to number it.",
      "画出方块，并在外框上画出它们的门。同色的两块挨在一起时，把其中一块的每格再点一次，给它编号。",
    ),
  sample: {
    start: [
      ["red", EMPTY, EMPTY],
      ["red", "blue", EMPTY],
    ],
    gates: [
      ["up", "c1", "blue"],
      ["right", "c1 c2", "red"],
    ],
  },
  dimensions: () => ({ rows: withFrame("rows"), columns: withFrame("columns") }),
  size: [8, 8],
  blank: framed,
  resize,
  tools: (level) => [...colourTools(level), { ...wallLook(), id: WALL }, eraser()],
  tap(level, index, piece, dragging) {
    const [old, edges] = [level.cells[index], edgesAt(level, index)];
    const isAgain = old?.piece === piece && !dragging;
    const block = (old?.block ?? 1) + 1;
    if (edges > 0)
      level.cells[index] = { piece: edges > 1 || isAgain || piece === EMPTY ? WALL : piece };
    else if (!isAgain || piece === EMPTY) level.cells[index] = { piece };
    else
      level.cells[index] =
        piece === WALL || block > MOST_NUMBERS ? { piece: EMPTY } : { piece, block };
  },
  look(level, index) {
    const { piece = EMPTY, block } = level.cells[index] ?? {};
    if (piece === WALL) return wallLook();
    const { label, colour } = colourLook(level, piece);
    if (piece === EMPTY) return { label };
    if (edgesAt(level, index) > 0)
      return { label: inWords(`${label} gate`, `${label}色的门`), colour, classes: "gate" };
    const isJoined = (/** @type {Cell} */ other) =>
      other.piece === piece &&
      other.block === block &&
      edgesAt(level, level.cells.indexOf(other)) === 0;
    const text = `${block ?? ""}`;
    return {
      label: `${label} ${text}`.trim(),
      text,
      colour,
      classes: joins(level, index, isJoined),
    };
  },
  faults,
  adopt,
  write: (level) => [
    writePicture("start", level, ({ piece, block }) => signOf(level, piece) + (block ?? "")),
    ...writeShades(level, piecesOf(level), (piece) => signOf(level, piece)),
  ],
};
