// Ricochet Robots: robots, one target, and thin walls between cells.

/** @import { Cell, Level, Look, ReadyGame } from "./types" */

import { inWords } from "../words.js";
import {
  cellAt,
  count,
  drawn,
  EMPTY,
  emptyLook,
  eraser,
  offBy,
  painted,
  placeNamed,
  placeOf,
  remove,
  sides,
  WALL,
  wallLook,
  writeColours,
  writePicture,
} from "./level.js";

/** @type {Record<string, [string, string, string]>} Names in English and Chinese, and a shade. */
const ROBOTS = {
  R: ["red", "红", "#d93025"],
  G: ["green", "绿", "#1e8e3e"],
  B: ["blue", "蓝", "#2a5bd7"],
  Y: ["yellow", "黄", "#f5dc3c"],
};

/**
 * @param {string} letter
 * @returns {Look}
 */
function robot(letter) {
  const [en, zh, colour] = ROBOTS[letter] ?? [];
  return { label: inWords(`${en} robot`, `${zh}色机器人`), text: letter, colour, classes: "round" };
}

/**
 * @param {string} letter
 * @returns {Look}
 */
function target(letter) {
  const [en, zh] = ROBOTS[letter] ?? [];
  return { label: inWords(`${en} target`, `${zh}色目标`), text: letter, classes: "target" };
}

/**
 * @param {Level} level
 * @param {number} index
 */
function cellName(level, index) {
  const [row, column] = placeOf(level, index);
  return `${String.fromCharCode(97 + column)}${row + 1}`;
}

/** @param {Level} level */
function walls(level) {
  return level.cells.flatMap(({ right, below }, index) => {
    const [row, column] = placeOf(level, index);
    const beyond = [
      right && column + 1 < level.columns && index + 1,
      below && row + 1 < level.rows && index + level.columns,
    ];
    return beyond.flatMap((other) =>
      other ? [`"${cellName(level, index)} ${cellName(level, other)}"`] : [],
    );
  });
}

/** @type {ReadyGame["adopt"]} */
function adopt(reading) {
  const level = painted(reading, (piece, floor) => ({ piece, floor }));
  for (const wall of reading.walls ?? []) {
    const ends = wall.split(" ").map(placeNamed);
    const [one, other] = ends.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    const cell = one && cellAt(level, ...one);
    if (!cell || !other) return null;
    cell[one[0] === other[0] ? "right" : "below"] = true;
  }
  const isKnown = (/** @type {Cell} */ { piece }) =>
    piece === EMPTY || piece === WALL || Object.hasOwn(ROBOTS, piece);
  return level.cells.every(isKnown) && level.cells.filter(({ floor }) => floor).length === 1
    ? level
    : null;
}

/** @type {ReadyGame} */
export const ricochet = {
  name: "ricochet",
  title: () => inWords("Ricochet Robots", "碰撞机器人"),
  instructions: () =>
    inWords(
      "Place the robots and one target. For a thin wall, tap the cell to its left, or the one above it.",
      "放好机器人和一个目标。要画薄墙，请点它左边或上边的格子。",
    ),
  example: "R..../...../...#./...r./..#.B",
  sample: drawn("R..../...../...#./...../..#.B", "///???R"),
  dimensions: () => sides(3, 16),
  size: [8, 8],
  tools: () => [
    ...Object.keys(ROBOTS).map((id) => ({ ...robot(id), id })),
    ...Object.keys(ROBOTS).map((id) => ({ ...target(id), id: id.toLowerCase() })),
    { id: "right", label: inWords("wall on the right", "右侧的墙"), classes: "wall-right" },
    { id: "below", label: inWords("wall below", "下方的墙"), classes: "wall-below" },
    { ...wallLook(), id: WALL },
    eraser(),
  ],
  tap(level, index, tool) {
    const cell = level.cells[index] ?? { piece: EMPTY };
    if (tool === "right" || tool === "below") cell[tool] = !cell[tool];
    else if (tool === EMPTY) level.cells[index] = { piece: EMPTY };
    else if (tool === WALL) level.cells[index] = { piece: cell.piece === WALL ? EMPTY : WALL };
    else if (Object.hasOwn(ROBOTS, tool)) {
      remove(level, tool);
      cell.piece = tool;
    } else {
      for (const other of level.cells) other.floor = undefined;
      Object.assign(cell, {
        floor: tool.toUpperCase(),
        piece: cell.piece === WALL ? EMPTY : cell.piece,
      });
    }
  },
  look({ cells }, index) {
    const { piece, floor, right, below } = cells[index] ?? { piece: EMPTY };
    const bare = floor ? target(floor) : emptyLook();
    /** @type {Look} */
    const own = piece === WALL ? wallLook() : piece === EMPTY ? bare : robot(piece);
    const classes = [own.classes, floor && "target", right && "wall-right", below && "wall-below"];
    return { ...own, classes: classes.filter(Boolean).join(" ") };
  },
  faults(level) {
    const targets = level.cells.flatMap(({ floor }) => (floor ? [floor] : []));
    const wanted = (/** @type {string} */ letter) =>
      targets.includes(letter) || count(level, letter) > 0;
    const robots = Object.keys(ROBOTS).filter(wanted);
    return [
      ...offBy(inWords("target", "目标"), targets.length, 1),
      ...robots.flatMap((letter) => offBy(robot(letter).label, count(level, letter), 1)),
    ];
  },
  adopt,
  write(level) {
    const present = Object.entries(ROBOTS).filter(([letter]) => count(level, letter) > 0);
    return [
      writePicture("start", level),
      writePicture("goal", level, ({ piece, floor }) => floor ?? (piece === WALL ? WALL : "?")),
      ...(walls(level).length > 0 ? [`walls = [${walls(level).join(", ")}]`] : []),
      ...writeColours(present.map(([letter, [, , shade]]) => [letter, shade])),
    ];
  },
};
