// Games in which each cell holds one of a few signs: Lights Out, peg solitaire and one stroke.

/** @import { Look, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import {
  count,
  drawn,
  EMPTY,
  emptyLook,
  grid,
  offBy,
  painted,
  remove,
  sides,
  WALL,
  writePicture,
} from "./level.js";

/** Where the stroke begins. There is only one. */
const PEN = "@";

/**
 * @param {() => Record<string, Look>} looks Of each sign but the empty cell.
 * @param {string} example
 * @returns {Pick<ReadyGame, "drags" | "tools" | "tap" | "look" | "example" | "sample" | "adopt" | "write">}
 */
function marking(looks, example) {
  return {
    drags: true,
    tools: () => Object.entries(looks()).map(([id, look]) => ({ ...look, id })),
    tap(level, index, piece, dragging) {
      const isThere = level.cells[index]?.piece === piece;
      if (piece === PEN) remove(level, PEN);
      level.cells[index] = { piece: isThere && !dragging ? EMPTY : piece };
      return undefined;
    },
    look: ({ cells }, index) => looks()[cells[index]?.piece ?? EMPTY] ?? emptyLook(),
    example,
    sample: drawn(example),
    adopt: (reading) => painted(reading, (piece) => ({ piece: piece === "S" ? PEN : piece })),
    write: (level) => [writePicture("start", level)],
  };
}

const offBoard = () => ({ label: inWords("no cell", "没有格子"), classes: "wall" });

/** @type {ReadyGame} */
export const lightsOut = {
  ...marking(
    () => ({ o: { label: inWords("lit", "亮"), colour: "#f0e442" }, [WALL]: offBoard() }),
    ".o./ooo/.o.",
  ),
  write: (level) => [writePicture("start", level), 'colours = { o = "#f0e442" }'],
  name: "lights-out",
  title: () => inWords("Lights Out", "点灯"),
  instructions: () =>
    inWords("Tap the lights that are on. All must go out.", "点出亮着的灯。目标是全部熄灭。"),
  dimensions: () => sides(2, 12),
  blank: () => grid(5, 5),
  faults: (level) =>
    count(level, "o") > 0 ? [] : [inWords("No light is on.", "还没有亮着的灯。")],
};

/** @type {ReadyGame} */
export const pegSolitaire = {
  ...marking(
    () => ({
      o: { label: inWords("peg", "棋子"), colour: "#0072b2", classes: "round" },
      [WALL]: offBoard(),
    }),
    "#...#/..o../.ooo./..o../#.o.#",
  ),
  name: "peg-solitaire",
  title: () => inWords("Peg solitaire", "孔明棋"),
  instructions: () =>
    inWords(
      "Tap the holes that have a peg. One must be left.",
      "点出有棋子的位置。目标是只剩一颗。",
    ),
  dimensions: () => sides(3, 9),
  blank: () =>
    grid(7, 7, (row, column) => ({
      piece: Math.min(Math.abs(row - 3), Math.abs(column - 3)) > 1 ? WALL : EMPTY,
    })),
  faults: (level) =>
    count(level, "o") > 1 ? [] : [inWords("Place at least two pegs.", "至少要放两颗棋子。")],
};

/** @type {ReadyGame} */
export const oneStroke = {
  ...marking(
    () => ({
      [PEN]: { label: inWords("start", "起点"), text: "★", colour: "#d55e00", classes: "round" },
      [WALL]: offBoard(),
    }),
    "@..#/..../#...",
  ),
  name: "one-stroke",
  title: () => inWords("One stroke", "一笔画"),
  instructions: () =>
    inWords(
      "Tap the start, and the cells that are missing. The line must visit every other cell once.",
      "点出起点和没有格子的位置。一笔要走遍其余每一格，不能重复。",
    ),
  dimensions: () => sides(2, 12),
  blank: () => grid(5, 5),
  faults: (level) => offBy(inWords("start", "起点"), count(level, PEN), 1),
};
