// The blocks world. The first half of the columns are the towers as they are, and the rest as they should be.

/** @import { Level, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import { EMPTY, emptyLook, eraser, piecesOf, placeOf } from "./level.js";
import { levelOf, tubesOf } from "./tubes.js";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const TALLEST = 12;

/**
 * The towers of the start, and those of the goal.
 * @param {Level} level
 */
function halves(level) {
  const towers = tubesOf(level).map((tower) => tower.filter((piece) => piece !== EMPTY));
  return [towers.slice(0, level.columns / 2), towers.slice(level.columns / 2)];
}

/**
 * @param {string[][][]} both As from `halves`.
 * @param {number} rows
 * @param {number} columns
 * @returns {Level}
 */
function joined(both, rows, columns) {
  const padded = both.flatMap((half) =>
    Array.from({ length: columns / 2 }, (_, at) => half[at] ?? []),
  );
  return { ...levelOf(padded, rows, columns), shelves: [columns / 2, columns / 2] };
}

/** @param {string} piece */
const look = (piece) =>
  piece === EMPTY ? emptyLook() : { label: piece, text: piece, colour: "#0072b2" };

/** @type {ReadyGame} */
export const blocksWorld = {
  name: "blocks-world",
  title: () => inWords("Blocks world", "积木世界"),
  instructions: () =>
    inWords(
      "Choose a block, and tap its tower: above as it stands now, and below as it should. Begin at the bottom.",
      "先选积木，再点它所在的一摞：上面一排是现在的样子，下面一排是目标。请从最底下的放起。",
    ),
  example: "c a | b -> a b c",
  sample: { start: [["c", "a"], ["b"]], goal: [["a", "b"], ["c"]] },
  isTubes: true,
  caption: ({ columns }, column) =>
    column < columns / 2 ? inWords("now", "现在") : inWords("goal", "目标"),
  dimensions: () => ({
    columns: {
      label: inWords("Towers", "摞数"),
      least: 2,
      most: 20,
      step: 2,
      figure: (all) => all / 2,
    },
    rows: { label: inWords("Height", "高度"), least: 2, most: TALLEST },
  }),
  size: [4, 6],
  blank: (rows, columns) => joined([], rows, columns),
  resize: (level, rows, columns) => joined(halves(level), rows, columns),
  tools(level) {
    const names = piecesOf(level);
    const spare = LETTERS.filter((letter) => !names.includes(letter));
    const all = [...names, ...spare.slice(0, Math.max(1, 6 - names.length))].sort();
    return [...all.map((id) => ({ ...look(id), id })), eraser()];
  },
  tap(level, index, tool) {
    const [both, [, column]] = [halves(level), placeOf(level, index)];
    const [tower = [], half = []] = [
      both.flat()[column],
      both[Number(column >= level.columns / 2)],
    ];
    if (tool !== EMPTY && tower.length === level.rows && !tower.includes(tool)) return;
    const taken = tool === EMPTY ? (level.cells[index]?.piece ?? EMPTY) : tool;
    for (const other of half) if (other.includes(taken)) other.splice(other.indexOf(taken), 1);
    if (tool !== EMPTY) tower.push(tool);
    level.cells = joined(both, level.rows, level.columns).cells;
  },
  look: ({ cells }, index) => look(cells[index]?.piece ?? EMPTY),
  faults(level) {
    const [now = [], goal = []] = halves(level).map((half) => half.flat());
    if (now.length + goal.length === 0) return [inWords("There is no block yet.", "还没有积木。")];
    const lacking = (/** @type {string[]} */ half) =>
      piecesOf(level)
        .filter((piece) => !half.includes(piece))
        .sort()
        .join(" ");
    return [
      lacking(now) && inWords(`not yet above: ${lacking(now)}`, `上排还缺：${lacking(now)}`),
      lacking(goal) &&
        inWords(`not yet in the goal: ${lacking(goal)}`, `目标里还缺：${lacking(goal)}`),
    ].filter(Boolean);
  },
  adopt({ start, goal = [] }) {
    if (!start.flat().every((name) => /^[\p{L}\p{N}]+$/u.test(name))) return null;
    const rows = Math.max(2, ...[...start, ...goal].map((tower) => tower.length));
    return joined([start, goal], rows, 2 * Math.max(start.length, goal.length));
  },
  write(level) {
    const text = (/** @type {string[][]} */ half) =>
      half
        .filter((tower) => tower.length > 0)
        .map((tower) => tower.join(" "))
        .join(" | ");
    return [`start = "${halves(level).map(text).join(" -> ")}"`];
  },
};
