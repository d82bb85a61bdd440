// Games in which each cell holds one of a few signs: Lights Out, peg solitaire and one stroke.

/** @import { Look, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import {
  count,
  EMPTY,
  emptyLook,
  grid,
  offBy,
  readPicture,
  remove,
  sides,
  unknownSign,
  WALL,
  writePicture,
} from "./level.js";

/** Where the stroke begins. There is only one. */
const PEN = "@";

/**
 * @param {() => Record<string, Look>} looks Of each sign but the empty cell.
 * @param {Record<string, string>} spellings The other characters that stand for each sign.
 * @returns {Pick<ReadyGame, "drags" | "tools" | "tap" | "look" | "read" | "write">}
 */
function marking(looks, spellings) {
  const readSign = (/** @type {string} */ sign) => {
    const [piece] =
      Object.entries(spellings).find(([own, others]) => [own, ...others].includes(sign)) ?? [];
    if (!piece) throw unknownSign(sign);
    return { piece };
  };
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
    read: (text) => readPicture(text, readSign),
    write: (level) => [writePicture("start", level)],
  };
}

const offBoard = () => ({ label: inWords("no cell", "没有格子"), classes: "wall" });

/** @type {ReadyGame} */
export const lightsOut = {
  ...marking(
    () => ({ o: { label: inWords("lit", "亮"), colour: "#f0e442" }, [WALL]: offBoard() }),
    { o: "O1*xX●亮", [EMPTY]: "0_-○灭", [WALL]: "" },
  ),
  write: (level) => [writePicture("start", level), 'colours = { o = "#f0e442" }'],
  name: "lights-out",
  title: () => inWords("Lights Out", "点灯"),
  instructions: () =>
    inWords("Tap the lights that are on. All must go out.", "点出亮着的灯。目标是全部熄灭。"),
  sample: ".o./ooo/.o.",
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
    { o: "O1*xX●", [EMPTY]: "0_-○", [WALL]: "" },
  ),
  name: "peg-solitaire",
  title: () => inWords("Peg solitaire", "孔明棋"),
  instructions: () =>
    inWords(
      "Tap the holes that have a peg. One must be left.",
      "点出有棋子的位置。目标是只剩一颗。",
    ),
  sample: "#...#/..o../.ooo./..o../#.o.#",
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
    { [PEN]: "Ss*起", [EMPTY]: "0_-o", [WALL]: "1xX" },
  ),
  name: "one-stroke",
  title: () => inWords("One stroke", "一笔画"),
  instructions: () =>
    inWords(
      "Tap the start, and the cells that are missing. The line must visit every other cell once.",
      "点出起点和没有格子的位置。一笔要走遍其余每一格，不能重复。",
    ),
  sample: "@..#/..../#...",
  dimensions: () => sides(2, 12),
  blank: () => grid(5, 5),
  faults: (level) => offBy(inWords("start", "起点"), count(level, PEN), 1),
};
