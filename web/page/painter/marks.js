// Games in which each cell holds one of a few signs: Lights Out, peg solitaire and the mazes.

/** @import { Look, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import {
  count,
  drawn,
  EMPTY,
  emptyLook,
  grid,
  offBoard,
  offBy,
  painted,
  piecesOf,
  remove,
  sides,
  toggle,
  WALL,
  wallLook,
  writeColours,
  writePicture,
} from "./level.js";

/** Where a walk begins, and where it must end. There is only one of each. */
const [PEN, END] = ["@", "E"];

/**
 * @param {() => Record<string, Look>} looks Of each sign but the empty cell.
 * @param {string} example
 * @param {string} pen What the engine calls the one who walks.
 * @returns {Pick<ReadyGame, "drags" | "tools" | "tap" | "look" | "example" | "sample" | "adopt" | "write">}
 */
function marking(looks, example, pen = PEN) {
  return {
    drags: true,
    tools: () => Object.entries(looks()).map(([id, look]) => ({ ...look, id })),
    tap(level, index, piece, dragging) {
      const wasThere = level.cells[index]?.piece === piece;
      if (!wasThere && (piece === PEN || piece === END)) remove(level, piece);
      toggle(level, index, piece, dragging);
    },
    look: ({ cells }, index) => looks()[cells[index]?.piece ?? EMPTY] ?? emptyLook(),
    example,
    sample: drawn(example),
    adopt(reading) {
      const level = painted(reading, (piece) => ({ piece: piece === pen ? PEN : piece }));
      const end = reading.floor?.flat().indexOf(END) ?? -1;
      if (end >= 0) level.cells[end] = { piece: END };
      return level;
    },
    write: (level) => [
      writePicture("start", level),
      ...writeColours(
        piecesOf(level)
          .filter((piece) => looks()[piece]?.colour)
          .map((piece) => [piece === PEN ? pen : piece, looks()[piece]?.colour]),
      ),
    ],
  };
}

const start = () => ({
  label: inWords("start", "起点"),
  text: "★",
  colour: "#d55e00",
  classes: "round",
});
const end = () => ({ label: inWords("end", "终点"), text: "⚑", classes: "target" });

/** @type {ReadyGame} */
export const lightsOut = {
  ...marking(
    () => ({ o: { label: inWords("lit", "亮"), colour: "#f0e442" }, [WALL]: offBoard() }),
    ".o./ooo/.o.",
  ),
  name: "lights-out",
  title: () => inWords("Lights Out", "点灯"),
  instructions: () =>
    inWords("Tap the lights that are on. All must go out.", "点出亮着的灯。目标是全部熄灭。"),
  dimensions: () => sides(2, 12),
  size: [5, 5],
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
  size: [7, 7],
  // A cross, where the sides allow one.
  blank(rows, columns) {
    const isOut = (/** @type {number} */ at, /** @type {number} */ side) =>
      side >= 7 && side % 2 === 1 && Math.abs(at - (side - 1) / 2) > 1;
    return grid(rows, columns, (row, column) => ({
      piece: isOut(row, rows) && isOut(column, columns) ? WALL : EMPTY,
    }));
  },
  faults: (level) =>
    count(level, "o") > 1 ? [] : [inWords("Place at least two pegs.", "至少要放两颗棋子。")],
};

/** @type {ReadyGame} */
export const oneStroke = {
  ...marking(
    () => ({
      [PEN]: start(),
      [WALL]: offBoard(),
    }),
    "@..#/..../#...",
    "S",
  ),
  name: "one-stroke",
  title: () => inWords("One stroke", "一笔画"),
  instructions: () =>
    inWords(
      "Tap the start, and the cells that are missing. The line must visit every other cell once.",
      "点出起点和没有格子的位置。一笔要走遍其余每一格，不能重复。",
    ),
  dimensions: () => sides(2, 12),
  size: [5, 5],
  faults: (level) => offBy(start().label, count(level, PEN), 1),
};

/** @type {ReadyGame} */
export const paintMaze = {
  ...marking(
    () => ({
      [PEN]: start(),
      [WALL]: wallLook(),
      "*": { label: inWords("painted", "已涂色"), colour: "#f5c9a3" },
    }),
    "@.../.##./....",
  ),
  name: "paint-maze",
  title: () => inWords("Paint maze", "涂色迷宫"),
  instructions: () =>
    inWords(
      "Tap the start and the walls. The ball rolls until it is stopped, and must pass over every cell.",
      "点出起点和墙。小球一直滚到被挡住为止，要经过每一格。",
    ),
  dimensions: () => sides(2, 24),
  size: [7, 7],
  faults: oneStroke.faults,
};

/** @type {ReadyGame} */
export const iceMaze = {
  ...marking(
    () => ({
      [PEN]: start(),
      [END]: end(),
      [WALL]: { ...wallLook(), label: inWords("rock", "石头") },
    }),
    "@..#/..../#.E./..#.",
  ),
  name: "ice-maze",
  title: () => inWords("Ice maze", "溜冰迷宫"),
  instructions: () =>
    inWords(
      "Tap the start, the end and the rocks. You glide until you are stopped, and must stop on the end.",
      "点出起点、终点和石头。一直滑到被挡住为止，要正好停在终点上。",
    ),
  dimensions: () => sides(2, 24),
  size: [7, 7],
  faults: (level) => [...oneStroke.faults(level), ...offBy(end().label, count(level, END), 1)],
};
