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
  /** A small level, as `read` takes it, for the list of games. */
  sample: string;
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
  /** Throws an `Error` that says what is wrong with the text. */
  read(text: string): Level;
  /** The lines of its puzzle file after `game`. */
  write(level: Level): string[];
}
