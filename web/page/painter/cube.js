// The cube and the pocket cube as a net: U on top, then L, F, R and B in a row, and D below.

/** @import { Look, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import { colourLook } from "./colours.js";
import {
  count,
  drawn,
  EMPTY,
  eraser,
  grid,
  offBoard,
  offBy,
  painted,
  toggle,
  WALL,
  writePicture,
} from "./level.js";

/** @type {Record<string, string>} By the letters of the engine's net. */
const COLOURS = { w: "white", y: "yellow", g: "green", b: "blue", r: "red", o: "orange" };
/** The colour of each face's centre, with white on top and green in front. */
const NET = ["#w##", "ogrb", "#y##"];

/** @param {number} rows */
function net(rows) {
  const size = rows / 3;
  return grid(rows, 4 * size, (row, column) => {
    const face = NET[Math.floor(row / size)]?.[Math.floor(column / size)] ?? WALL;
    const isCentre = size === 3 && row % 3 === 1 && column % 3 === 1;
    return { piece: face === WALL || isCentre ? face : EMPTY };
  });
}

/**
 * @param {string} piece
 * @returns {Look}
 */
const sticker = (piece) => colourLook(grid(0, 0), COLOURS[piece] ?? EMPTY);

/** @type {ReadyGame} */
export const cube = {
  name: "cube",
  title: () => inWords("Cube", "魔方"),
  instructions: () =>
    inWords(
      "Hold white on top and green in front, and colour the unfolded cube. Its middle row is left, front, right and back. Or paste a scramble.",
      "白色朝上、绿色朝前，照着给展开图涂色。中间一排依次是左、前、右、后。也可以粘贴打乱公式。",
    ),
  example: "R U2 F'",
  sample: drawn("##wg####/##wg####/oogyrrwb/oogyrrwb/##yb####/##yb####"),
  drags: true,
  dimensions: () => ({
    rows: {
      label: inWords("Size", "阶数"),
      least: 6,
      most: 9,
      step: 3,
      figure: (rows) => rows / 3,
    },
  }),
  size: [9, 12],
  blank: net,
  resize: (_, rows) => net(rows),
  tools: () => [...Object.keys(COLOURS).map((id) => ({ ...sticker(id), id })), eraser()],
  tap(level, index, piece, dragging) {
    if (level.cells[index]?.piece !== WALL) toggle(level, index, piece, dragging);
  },
  look(level, index) {
    const piece = level.cells[index]?.piece ?? EMPTY;
    if (piece === WALL) return { ...offBoard(), classes: "outside" };
    const size = level.rows / 3;
    const [row, column] = [Math.floor(index / level.columns), index % level.columns];
    const edges = [
      (column + 1) % size === 0 && "wall-right",
      (row + 1) % size === 0 && "wall-below",
    ];
    return { ...sticker(piece), text: "", classes: edges.filter(Boolean).join(" ") };
  },
  faults: (level) =>
    Object.keys(COLOURS).flatMap((piece) =>
      offBy(sticker(piece).label, count(level, piece), (level.rows / 3) ** 2),
    ),
  adopt(reading) {
    const level = painted(reading);
    return level.cells.every(({ piece }) => piece === WALL || Object.hasOwn(COLOURS, piece))
      ? level
      : null;
  },
  write: (level) => [writePicture("start", level)],
};
