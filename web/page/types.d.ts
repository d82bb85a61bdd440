// What the page and the engine say to each other. The engine's side is src/studio/.

export type Lang = "en" | "zh";

export interface Case {
  variant?: string | null;
  params?: Record<string, number>;
  metric?: string | null;
  from?: string | null;
  without?: string[];
}

/** A puzzle file: the one given to `fewest serve`, one of the catalogue, or the visitor's own. */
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
  /** Those that the puzzle can be counted by. */
  metrics: string[];
  /** What is left of the case that was asked for, now that the file may have changed. */
  case: Case;
  written: Written;
}

/** What a file's own text sets, for one variant. */
export interface Written {
  variant: string | null;
  params: Record<string, number>;
  metric: string | null;
}

/** Moves, of which the first `at` are made and the rest can be redone. */
export interface Line {
  moves: string[];
  at: number;
}

export interface Opening extends Line {
  name: string;
  text: string;
  case: Case;
  lang: Lang;
  /** The moves are dropped unless the puzzle still starts here. */
  start?: string;
  /** How many tubes stand in each row. */
  rows?: number[];
  /** Asks for only those controls that can change the puzzle, which takes longer. */
  controlled?: boolean;
}

export interface Move {
  text: string;
  words: string;
}

export interface OfferedMove extends Move {
  spots: string[];
  /** The one of them that it ends on. */
  target: string | null;
}

export interface View {
  /** Only when the picture has changed. */
  svg: string | null;
  /** Whether the position has. */
  moved: boolean;
  /** Moves made, out of the `length` that can be redone. */
  at: number;
  length: number;
  cost: number;
  solved: boolean;
  /** The beginning of the line, and the rest of a very long one without words. */
  line: Move[];
  beyond: string[];
  /** The move that would be redone. */
  upcoming: OfferedMove | null;
  legal: Move[];
  legalCount: number;
  /** The moves that the last click could mean. */
  choices: Move[];
  refusal: string | null;
  /** Whether one piece makes every move, so that the arrow keys move it. */
  steers: boolean;
  /** The move that X makes, in a game with an action key. */
  action: string | null;
  /** Whether the game is played with keys alone, as those in PuzzleScript are. */
  hasKeys: boolean;
  held: string[];
  movable: string[];
  targets: string[];
}

export interface Game {
  table: string;
  title: string;
  about: string | null;
  /** What was assumed in reading the level. */
  notes: string[];
  kind: string;
  /** The name of its ready-made game, if it is one. */
  readyMade: string | null;
  /** The same for every text and case that mean this puzzle. */
  puzzle: string;
  start: string;
  goals: string[];
  goalWhen: string | null;
  /** Whether some layers are hidden. The game then has no moves: `uncover` leads through it. */
  hasHidden: boolean;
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
  | { do: "steer"; arrow: string }
  | { do: "play"; text: string }
  | { do: "seek"; at: number }
  | { do: "undo" | "redo" | "restart" | "release" };

/** Why an outcome holds, in each language. */
export type Proofs = Record<Lang, string>;

export interface Answer {
  outcome: string;
  /** Not for a hint. */
  proofs: Proofs;
  /** For a hint that is not proven, an upper bound. */
  cost?: number | null;
  solutions?: string;
  next?: OfferedMove | null;
}

export interface SolvedMove extends Move {
  free: boolean;
  /** For a free move to the next cell. */
  arrow: string | null;
}

/** The best solution known, or why there is none. */
export interface Solved {
  outcome: "solved" | "found" | "limit" | "unsolvable";
  proofs: Proofs;
  cost: number | null;
  lowerBound: number | null;
  moves: SolvedMove[] | null;
}

/** A game's own line, told as a solution is. It has no moves unless it reaches a goal. */
export type Told = Pick<Solved, "cost" | "moves">;

/** A solution as the page stores it. */
export interface Known extends Pick<Solved, "outcome" | "lowerBound"> {
  cost: number;
  moves: string[];
}

/** How a search for a solution ended. */
export interface Found extends Pick<Solved, "outcome" | "proofs"> {
  best: Known | null;
}

/** What a player says in a level with hidden layers. */
export type Report = { do: "begin" | "retract" | "restart" } | { do: "reveal"; colour: string };

/** The reply to `uncover`: the moves up to the next thing that the player must say or do. */
export interface ToldLeg {
  /** To keep and send back: with a report for the next leg, and without one for this again. */
  leg: unknown;
  /** One before each move, and one after the last. */
  frames: { svg: string; upcoming: Omit<OfferedMove, "text"> | null }[];
  next: "reveal" | "restart" | "finished" | "unsolvable";
  prompt: string;
  colours: { name: string; label: string; ground: string; letters: string }[];
  canRetract: boolean;
  /** The level's start, with all that has been seen. */
  level: string;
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
  positions?: number;
  lowerBound?: number | null;
  upperBound?: number | null;
  /** The cost and the moves of the best solution so far. It may come alone. */
  best?: [number, string[]] | null;
}

export interface Options {
  /** Abandons the request. */
  signal?: AbortSignal;
  /** Ends a search, whose answer so far is still wanted if it can be had. */
  stop?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Searches for one purpose build on each other, where the engine must keep them apart. */
  purpose?: string;
  /** For a search: the game that it is about, in case the engine needs a copy. */
  game?: { table: string; opening: Opening; line: Line };
}

/** `missing` holds the characters of a picture that no font had. */
export type Send = (
  route: string,
  request: object,
  options: Options,
) => Promise<{ body: Blob; missing: string }>;

export type ToWorker =
  | { module: WebAssembly.Module; seconds: number; megabytes: number }
  | { route: string; request: string };

export interface WasmReply {
  status: number;
  kind: string;
  body: Uint8Array<ArrayBuffer>;
}

export interface FromWorker {
  progress?: Progress;
  reply?: WasmReply;
  crash?: string;
}

/** The `Engine` of web/engine. */
export interface WasmEngine {
  handle(route: string, request: string): WasmReply & { free(): void };
}
