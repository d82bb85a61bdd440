// The games that can be painted, the most often asked for first.

import { klotski, rushHour } from "./blocks.js";
import { lightsOut, oneStroke, pegSolitaire } from "./marks.js";
import { loopover, tiles } from "./numbers.js";
import { ricochet } from "./ricochet.js";
import { sokoban } from "./sokoban.js";
import { ballSort, waterSort } from "./tubes.js";

export const GAMES = [
  waterSort,
  ballSort,
  klotski,
  rushHour,
  sokoban,
  tiles,
  lightsOut,
  oneStroke,
  pegSolitaire,
  ricochet,
  loopover,
];
