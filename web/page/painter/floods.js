// Games in which each cell has a colour: Flood-It, Kami and the boxes that match.

/** @import { Level, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import { colourLook, colourTools, writeShades } from "./colours.js";
import {
  cellAt,
  count,
  EMPTY,
  eraser,
  grid,
  offBoard,
  painted,
  piecesOf,
  sides,
  toggle,
  WALL,
  writePicture,
} from "./level.js";

/** @type {Record<string, string>} */
const INITIALS = { r: "red", g: "green", b: "blue", y: "yellow" };

/** @param {string} example With the first letter of each colour. */
const spelt = (example) => ({
  start: example.split("/").map((row) => [...row].map((sign) => INITIALS[sign] ?? sign)),
});

/**
 * What a board's picture calls a colour. A space would part it into two cells.
 * @param {Level} level
 * @param {string} piece
 */
export const signOf = (level, piece) =>
  piece === EMPTY || piece === WALL ? piece : colourLook(level, piece).label.replaceAll(" ", "_");

/**
 * @param {string} example
 * @returns {Omit<ReadyGame, "name" | "title" | "instructions" | "size">}
 */
export const colouring = (example) => ({
  example,
  sample: spelt(example),
  drags: true,
  dimensions: () => sides(2, 32),
  tools: (level) => [...colourTools(level), { ...offBoard(), id: WALL }, eraser()],
  tap: toggle,
  look(level, index) {
    const piece = level.cells[index]?.piece ?? EMPTY;
    return piece === WALL ? offBoard() : colourLook(level, piece);
  },
  faults: unpainted,
  adopt: (reading) => ({ ...painted(reading), colours: reading.colours }),
  write: (level) => [
    writePicture("start", level, ({ piece }) => signOf(level, piece)),
    ...writeShades(level, piecesOf(level), (piece) => signOf(level, piece)),
  ],
});

/** @param {Level} level */
function unpainted(level) {
  const left = count(level, EMPTY);
  return left > 0 ? [inWords(`cells left to colour: ${left}`, `还有 ${left} 格没有颜色`)] : [];
}

/** @type {ReadyGame} */
export const floodIt = {
  ...colouring("rrgby/gbyrg/ygrbb/brgyr"),
  name: "flood-it",
  title: () => inWords("Flood-It", "泛洪填色"),
  instructions: () =>
    inWords(
      "Choose a colour, then tap every cell that has it. The flood begins at the top left.",
      "先选颜色，再点所有是这种颜色的格子。填色从左上角开始。",
    ),
  hasScreenshots: true,
  size: [6, 6],
};

/** @type {ReadyGame} */
export const kami = {
  ...colouring("rrgrr/ggbgg/ggbgg/rrgrr"),
  name: "kami",
  title: () => inWords("Kami", "神之折纸"),
  instructions: () =>
    inWords(
      "Choose a colour, then tap every cell that has it. A move floods any one region.",
      "先选颜色，再点所有是这种颜色的格子。每一步可以给任意一片区域换色。",
    ),
  size: [6, 6],
};

/** @type {ReadyGame} */
export const matchBoxes = {
  ...colouring(".b../.rb./rbr."),
  name: "match-boxes",
  title: () => inWords("Match boxes", "移箱消除"),
  instructions: () =>
    inWords(
      "Give each kind of box a colour, and tap where those boxes are. The bottom row rests on the floor.",
      "给每种箱子选一种颜色，再点这些箱子的位置。最下面一行贴着地面。",
    ),
  size: [6, 7],
  // The floor stays where it is.
  resize: (level, rows, columns) =>
    grid(
      rows,
      columns,
      (row, column) => cellAt(level, row + level.rows - rows, column) ?? { piece: EMPTY },
    ),
  faults(level) {
    if (piecesOf(level).length === 0) return [inWords("There is no box yet.", "还没有箱子。")];
    const floating = level.cells.filter(
      ({ piece }, index) =>
        piece !== EMPTY && piece !== WALL && level.cells[index + level.columns]?.piece === EMPTY,
    ).length;
    return floating > 0
      ? [inWords(`boxes in the air: ${floating}`, `有 ${floating} 个箱子悬空`)]
      : [];
  },
};
