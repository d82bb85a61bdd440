// What the painter knows of a ready-made game: how a level looks and is entered, but no rules.

/** It is stored in the browser as it is. */
export interface Level {
  rows: number;
  columns: number;
  /** In reading order. `.` is an empty cell. */
  cells: Cell[];
}

export interface Cell {
  piece: string;
  /** What lies under the piece, such as a target. */
  floor?: string;
  /** Whether a thin wall runs along that side. */
  right?: boolean;
  below?: boolean;
}

/** A level in the engine's signs: `.` is empty, `#` is off the board, and `?` in a goal is anything. */
export interface Reading {
  /** Rows, or tubes from the bottom. */
  start: string[][];
  goal?: string[][];
  /** The names of which each cell is a block of its own. */
  singles?: string[];
  capacity?: number | null;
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
}

export interface Dimension {
  label: string;
  least: number;
  most: number;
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
  /** Whether the mouse paints all that it is dragged over. */
  drags?: boolean;
  dimensions(): Record<"rows" | "columns", Dimension>;
  blank(): Level;
  /** The default keeps the top left corner. */
  resize?(level: Level, rows: number, columns: number): Level;
  tools(level: Level): Tool[];
  /** May give the tool to take up next. While dragging, it never takes back what is there. */
  tap(level: Level, index: number, tool: string, dragging: boolean): string | undefined;
  look(level: Level, index: number): Look;
  /** What keeps it from being solved, such as counts that are off. */
  faults(level: Level): string[];
  /** Null for a level that has more in it than can be painted. */
  adopt(reading: Reading): Level | null;
  /** The lines of its puzzle file after `game`. */
  write(level: Level): string[];
}
