// What the page and the server say to each other. The server's side is src/cli/studio/.

export type Lang = "en" | "zh";

export interface Case {
  variant?: string | null;
  params?: Record<string, number>;
  metric?: string | null;
  from?: string | null;
}

/** A puzzle file: the one given to `fewest serve`, or one of the catalogue. */
export interface PuzzleFile {
  key: string;
  name: string;
  text: string;
  summary?: string;
  /** Only where the command line chose one. */
  case?: Case | null;
}

export interface Shelf {
  given: PuzzleFile | null;
  families: { title: string; entries: PuzzleFile[] }[];
}

export interface Problem {
  message: string;
  hint?: string | null;
  line?: number | null;
  column?: number | null;
}

export interface Controls {
  variants: string[];
  /** Whether the file is a puzzle without any variant. */
  complete: boolean;
  params: Record<string, number>;
  metric: string | null;
  /** What is left of the case that was asked for, now that the file may have changed. */
  case: Case;
}

export interface Move {
  text: string;
  words: string;
}

export interface View {
  /** Only when the position has changed. */
  svg: string | null;
  /** Moves made, out of the `length` that can be redone. */
  at: number;
  length: number;
  cost: number;
  solved: boolean;
  line: Move[];
  legal: Move[];
  legalCount: number;
  /** The moves that the last click could mean. */
  choices: Move[];
  refusal: string | null;
  held: string[];
  movable: string[];
  targets: string[];
}

export interface Game {
  table: string;
  title: string;
  about: string | null;
  kind: string;
  goals: string[];
  goalWhen: string | null;
  unitCosts: boolean;
  view: View;
}

export interface Opened {
  controls: Controls | null;
  error: Problem | null;
  game: Game | null;
}

export type Action =
  | { do: "click" | "grab"; spot: string }
  | { do: "drop"; from: string; to: string }
  | { do: "play"; text: string }
  | { do: "seek"; at: number }
  | { do: "undo" | "redo" | "restart" | "release" };

export interface Answer {
  outcome: string;
  proof: string;
  cost?: number;
  solutions?: string;
  next?: Move | null;
  spots?: string[];
}

/** The JSON of `fewest analyze`. */
export interface Analysis {
  outcome: string;
  positions: number | string;
  layers: (number | string)[];
  goals: number | string;
  dead_ends: number | string;
  distances: { cost: number; positions: number | string }[];
  hardest: { cost: number } | null;
  first_moves: { move: string; rating: "best" | "slower" | "fatal"; cost: number | null }[];
}

export interface Progress {
  positions: number;
  lowerBound: number | null;
}
