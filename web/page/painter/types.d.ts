// What the painter knows of a ready-made game: how a level looks and is entered, but no rules.

/** It is stored in the browser as it is. */
export interface Level {
  rows: number;
  columns: number;
  /** In reading order. `.` is an empty cell. */
  cells: Cell[];
  /** The shade of each name that came with a pasted text or a screenshot, as `#rrggbb`. */
  colours?: Record<string, string>;
  /** How many tubes stand in each row. */
  shelves?: number[];
  /** Names the picture that it was read from. */
  picture?: number;
  /** What the reader of that picture was not sure of, and the player has not settled. `zh` is `message` in Chinese. */
  doubts?: { cells: number[]; message: string; zh?: string }[];
}

/** The left, the top, the width and the height, in pixels. */
export type Box = [number, number, number, number];

/** The part of a screenshot that shows a level. It is stored as it is. */
export interface Picture {
  id: number;
  url: string;
  box: Box;
  /** Where each cell of the level is, as long as it has as many cells. */
  places: (Box | null)[];
}

/** What the engine makes of a screenshot. Its places are numbered as in `start`. */
export type Shot =
  | { found: false; message: string }
  | {
      found: true;
      start: string[][];
      capacities: number[];
      rows: number[];
      colours: Record<string, string>;
      box: Box;
      places: Box[][];
      doubts: { places: [number, number][]; message: string; zh: string }[];
    };

export interface Cell {
  piece: string;
  /** What lies under the piece, such as a target. */
  floor?: string;
  /** Whether a thin wall runs along that side. */
  right?: boolean;
  below?: boolean;
  /** Tells apart blocks of one colour that touch. The first has none. */
  block?: number;
}

/** A level in the engine's signs: `.` is empty, `#` is off the board, and `?` in a goal is anything. */
export interface Reading {
  /** Rows, or tubes from the bottom. */
  start: string[][];
  goal?: string[][];
  /** The names of which each cell is a block of its own. */
  singles?: string[];
  floor?: string[][];
  /** What a tube holds: one number, or one for each. */
  capacity?: number[];
  /** The two cells of each thin wall. */
  walls?: string[];
  /** The side, the cells and the colour of each. */
  gates?: [string, string, string][];
  colours?: Record<string, string>;
}

/** What the engine makes of a pasted text. */
export interface Pasted extends Reading {
  /** A puzzle file with that text as its start. */
  file: string;
  /** Whether the rows say all there is to say. */
  isPlain: boolean;
  /** What was assumed. */
  notes: string[];
}

/** How a cell, or a tool in the palette, is shown. */
export interface Look {
  /** Says what it is, in words. */
  label: string;
  text?: string;
  colour?: string;
  classes?: string;
}

export interface Tool extends Look {
  id: string;
  /** Whether it is offered only on request. */
  isSpare?: boolean;
}

export interface Dimension {
  label: string;
  least: number;
  most: number;
  /** By how much it changes at a time. */
  step?: number;
  /** The number that a player counts, where the grid has more than the board. */
  figure?(size: number): number;
}

export interface ReadyGame {
  /** As in a puzzle file's `game`. */
  name: string;
  title(): string;
  instructions(): string;
  /** A small level as a player would paste it. */
  example: string;
  /** A small level for the list of games. */
  sample: Reading;
  /** Columns are tubes, which stand apart and wrap. */
  isTubes?: boolean;
  /** What to write under a tube. The default is its number. */
  caption?(level: Level, column: number): string;
  /** Whether a tap sets one cell, so that the mouse can paint all that it is dragged over. */
  drags?: boolean;
  /** Whether the engine can read it from a screenshot. */
  hasScreenshots?: boolean;
  dimensions(): Partial<Record<"rows" | "columns", Dimension>>;
  /** The rows and columns that it begins with. */
  size: [number, number];
  /** The default has only empty cells. */
  blank?(rows: number, columns: number): Level;
  /** For a level that is not blank. The default keeps the top left corner. */
  resize?(level: Level, rows: number, columns: number): Level;
  /** The tool that the level calls for next, in a game that is entered in order. */
  next?(level: Level): string;
  tools(level: Level): Tool[];
  /** While dragging, it never takes back what is there. */
  tap(level: Level, index: number, tool: string, dragging: boolean): void;
  look(level: Level, index: number): Look;
  /** What keeps it from being solved, such as counts that are off. */
  faults(level: Level): string[];
  /** Null for a level that has more in it than can be painted. */
  adopt(reading: Reading): Level | null;
  /** The lines of its puzzle file after `game`. */
  write(level: Level): string[];
}
