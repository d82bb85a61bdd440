// Sliding tiles and Loopover: every number once.

/** @import { Level, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import {
  count,
  cropped,
  drawn,
  EMPTY,
  emptyLook,
  eraser,
  offBy,
  painted,
  remove,
  sides,
  WALL,
  writePicture,
} from "./level.js";

const MOST_NAMED = 6;

/**
 * @param {number} gaps
 * @returns {Omit<ReadyGame, "name" | "title" | "instructions" | "example" | "sample">}
 */
function numbered(gaps) {
  const numbers = (/** @type {Level} */ { cells }) =>
    cells.slice(gaps).map((_, index) => String(index + 1));
  const missing = (/** @type {Level} */ level) =>
    numbers(level).filter((name) => count(level, name) === 0);
  const strays = (/** @type {Level} */ level) =>
    level.cells
      .map(({ piece }) => piece)
      .filter((piece) => piece !== EMPTY && !numbers(level).includes(piece));
  return {
    dimensions: () => sides(2, 10),
    size: [4, 4],
    resize(level, rows, columns) {
      const resized = cropped(structuredClone(level), rows, columns);
      for (const piece of strays(resized)) remove(resized, piece);
      return resized;
    },
    tools: (level) => [
      ...numbers(level).map((id) => ({
        id,
        label: id,
        text: id,
        classes: count(level, id) ? "used" : "",
      })),
      eraser(),
    ],
    next: (level) => missing(level)[0] ?? "",
    tap(level, index, piece) {
      // The second tap of a double tap must not lay the next number over this one.
      if (piece === missing(level)[0] && level.cells[index]?.piece !== EMPTY) return;
      remove(level, piece);
      level.cells[index] = { piece };
    },
    look({ cells }, index) {
      const piece = cells[index]?.piece ?? EMPTY;
      return piece === EMPTY ? emptyLook() : { label: piece, text: piece, colour: "#0072b2" };
    },
    faults(level) {
      const [absent, name] = [missing(level), inWords("tiles", "方块")];
      const total = numbers(level).length;
      const wrong = [...new Set(strays(level))].flatMap((piece) =>
        offBy(piece, count(level, piece), 0),
      );
      if (absent.length > MOST_NAMED) return offBy(name, total - absent.length, total);
      return [...numbers(level).flatMap((piece) => offBy(piece, count(level, piece), 1)), ...wrong];
    },
    // A tile is numbered by its place in the goal, so Loopover's A is 1. Sliding tiles keep their
    // numbers, and so can be painted only with the usual goal.
    adopt(reading) {
      const order = reading.goal?.flat() ?? [];
      const number = (/** @type {string} */ name) => String(order.indexOf(name) + 1);
      const isUsual = (/** @type {string} */ name, /** @type {number} */ index) =>
        gaps === 0
          ? name !== WALL && order.indexOf(name) === index
          : name === (index + gaps < order.length ? String(index + 1) : EMPTY);
      if (!order.every(isUsual)) return null;
      return painted(reading, (name) => ({ piece: gaps === 0 ? number(name) : name }));
    },
    write: (level) => [writePicture("start", level)],
  };
}

/** @type {ReadyGame} */
export const tiles = {
  ...numbered(1),
  name: "tiles",
  title: () => inWords("Sliding tiles", "数字华容道"),
  instructions: () =>
    inWords(
      "Tap where 1 is, then 2, and so on. Leave the gap empty: it belongs at the bottom right in the end.",
      "依次点 1、2、3……所在的格子。空位留着不点，它最后应在右下角。",
    ),
  example: "1 2 3/4 . 6/7 5 8",
  sample: drawn("123/4.6/758", "123/456/78."),
};

/** @type {ReadyGame} */
export const loopover = {
  ...numbered(0),
  name: "loopover",
  title: () => inWords("Loopover", "循环拼图"),
  instructions: () =>
    inWords(
      "Tap where 1 is, then 2, and so on. With letters, A is 1.",
      "依次点 1、2、3……所在的格子。如果是字母，A 就是 1。",
    ),
  example: "3 1 2/4 5 6/7 8 9",
  sample: drawn("312/456/789", "123/456/789"),
};
