// The games that can be painted, the most often asked for first.

import { klotski, parkingJam, rushHour } from "./blocks.js";
import { cube } from "./cube.js";
import { floodIt, kami, matchBoxes } from "./floods.js";
import { blockJam } from "./gates.js";
import { iceMaze, lightsOut, oneStroke, paintMaze, pegSolitaire } from "./marks.js";
import { loopover, tiles } from "./numbers.js";
import { ricochet } from "./ricochet.js";
import { sokoban } from "./sokoban.js";
import { blocksWorld } from "./towers.js";
import { ballSort, waterSort } from "./tubes.js";

export const GAMES = [
  waterSort,
  ballSort,
  klotski,
  rushHour,
  sokoban,
  tiles,
  blockJam,
  parkingJam,
  floodIt,
  cube,
  lightsOut,
  oneStroke,
  paintMaze,
  iceMaze,
  kami,
  matchBoxes,
  pegSolitaire,
  ricochet,
  loopover,
  blocksWorld,
];
