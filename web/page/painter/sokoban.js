// Sokoban, in the usual signs of its level files.

/** @import { Cell, Level, Look, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import {
  cellAt,
  count,
  cropped,
  drawn,
  EMPTY,
  emptyLook,
  eraser,
  grid,
  offBy,
  painted,
  remove,
  sides,
  WALL,
  wallLook,
  writeColours,
  writePicture,
} from "./level.js";

const [PLAYER, CRATE, TARGET] = ["@", "$", "target"];

/** @type {Record<string, Cell>} */
const SIGNS = {
  "#": { piece: WALL },
  "-": { piece: EMPTY },
  ".": { piece: EMPTY, floor: TARGET },
  $: { piece: CRATE },
  "*": { piece: CRATE, floor: TARGET },
  "@": { piece: PLAYER },
  "+": { piece: PLAYER, floor: TARGET },
};

/**
 * @param {Cell} cell
 * @returns {Look}
 */
function look({ piece, floor }) {
  /** @type {Record<string, Look>} */
  const looks = {
    [WALL]: wallLook(),
    [CRATE]: { label: inWords("crate", "箱子"), colour: "#e69f00" },
    [PLAYER]: { label: inWords("player", "小人"), text: "☺", colour: "#0072b2", classes: "round" },
  };
  const own = looks[piece];
  if (!floor) return own ?? emptyLook();
  const label = [own?.label, inWords("target", "目标点")].filter(Boolean).join(", ");
  return { ...own, label, classes: `${own?.classes ?? ""} target` };
}

/**
 * @param {number} rows
 * @param {number} columns
 * @param {(row: number, column: number) => Cell | undefined} [inside]
 */
const walled = (rows, columns, inside) =>
  grid(rows, columns, (row, column) =>
    row % (rows - 1) === 0 || column % (columns - 1) === 0
      ? { piece: WALL }
      : (inside?.(row, column) ?? { piece: EMPTY }),
  );

/**
 * With a wall round it, unless it has one.
 * @param {Level} level
 */
function closed(level) {
  const { rows, columns } = level;
  const inside = walled(rows, columns, (row, column) => cellAt(level, row, column));
  return inside.cells.every(({ piece }, index) => piece === level.cells[index]?.piece)
    ? level
    : walled(rows + 2, columns + 2, (row, column) => cellAt(level, row - 1, column - 1));
}

/** @type {ReadyGame} */
export const sokoban = {
  name: "sokoban",
  title: () => inWords("Sokoban", "推箱子"),
  instructions: () =>
    inWords(
      "Paint the walls, the crates, their targets and the player. A crate may stand on a target.",
      "画出墙、箱子、目标点和小人。箱子可以放在目标点上。",
    ),
  example: "######/#--#.#/#@$--#/#----#/######",
  sample: drawn("######/#..#.#/#@$..#/#....#/######", "/????$"),
  drags: true,
  dimensions: () => sides(3, 30),
  size: [7, 7],
  blank: walled,
  resize: (level, rows, columns) => cropped(level, rows, columns, WALL),
  tools: () => [
    ...[WALL, CRATE].map((id) => ({ ...look({ piece: id }), id })),
    { ...look({ piece: EMPTY, floor: TARGET }), id: TARGET },
    { ...look({ piece: PLAYER }), id: PLAYER },
    eraser(),
  ],
  tap(level, index, tool, dragging) {
    const { piece, floor } = level.cells[index] ?? { piece: EMPTY };
    if (tool === PLAYER) remove(level, PLAYER);
    level.cells[index] =
      tool === TARGET
        ? { piece: piece === WALL ? EMPTY : piece, floor: floor && !dragging ? undefined : TARGET }
        : {
            piece: piece === tool && !dragging ? EMPTY : tool,
            floor: tool === CRATE || tool === PLAYER ? floor : undefined,
          };
  },
  look: ({ cells }, index) => look(cells[index] ?? { piece: EMPTY }),
  faults(level) {
    const targets = level.cells.filter((cell) => cell.floor).length;
    const crates = count(level, CRATE);
    return [
      ...offBy(inWords("player", "小人"), count(level, PLAYER), 1),
      ...offBy(inWords("crates", "箱子"), crates, Math.max(targets, crates, 1)),
      ...offBy(inWords("targets", "目标点"), targets, Math.max(targets, crates, 1)),
    ];
  },
  adopt: (reading) => painted(reading, (piece, wanted) => ({ piece, floor: wanted && TARGET })),
  write(level) {
    const sign = (/** @type {Cell} */ { piece, floor }) =>
      Object.entries(SIGNS).find(([, cell]) => cell.piece === piece && cell.floor === floor)?.[0] ??
      "-";
    return [
      writePicture("start", closed(level), sign, ""),
      'metric = "push"',
      ...writeColours([PLAYER, CRATE].map((piece) => [piece, look({ piece }).colour])),
    ];
  },
};
