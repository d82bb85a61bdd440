//! Every key of the file format.

use super::shape::Shape::{self, Either, Flag, Integer, Keys, List, Named, Text, Word};
use super::shape::{Key, key};

pub(crate) const KINDS: &[&str] = &["river", "board", "stacks", "jugs", "rules"];
pub(crate) const METRICS: &[&str] = &["move", "line", "piece", "push"];
pub(crate) const GRIDS: &[&str] = &["square", "ring", "hex", "graph"];
pub(crate) const TAKES: &[&str] = &["one", "run", "any"];
pub(crate) const NOTATIONS: &[&str] = &["rush", "lurd"];
pub(crate) const HOWS: &[&str] = &["step", "jump", "slide", "glide", "leap", "toggle", "shift"];
pub(crate) const DIRECTIONS: &[&str] = &[
    "up",
    "down",
    "left",
    "right",
    "up-left",
    "up-right",
    "down-left",
    "down-right",
    "orthogonal",
    "diagonal",
    "all",
    "along",
];
const CONSEQUENCE_DIRECTION: Shape = Either(&[Word(DIRECTIONS), Word(&["same"])]);

/// An integer, or an expression that gives one.
const NUMBER: Shape = Either(&[Integer, Text]);
const NUMBERS: Shape = Either(&[List(&NUMBER), Text]);
const NUMBER_OR_NUMBERS: Shape = Either(&[Integer, Text, List(&NUMBER)]);
const TEXTS: Shape = Either(&[List(&Text), Text]);
const PARAMS: Shape = Named(&[], &Integer);
const NAMES: Shape = Either(&[List(&NUMBER), NUMBER]);
const PROSE: Shape = Either(&[Text, Keys(LANGUAGES)]);

#[rustfmt::skip]
const LANGUAGES: &[Key] = &[
    key("en", Text, "In English."),
    key("zh", Text, "In Chinese."),
];

#[rustfmt::skip]
pub(crate) const COMMON: &[Key] = &[
    key("kind", Word(KINDS), "Which family of rules the puzzle has."),
    key("game", Text, "A ready-made game, which supplies the kind, the rules and the goal."),
    key("name", PROSE, "The puzzle's title."),
    key("about", PROSE, "The rules in plain words."),
    key("source", Text, "Where the puzzle or its answers come from."),
    key("params", PARAMS, "Named integers that expressions can use and --set can change."),
    key("const", Named(&[], &Shape::Any), "Named texts, numbers and lists for expressions."),
    key("define", Named(&[], &NUMBER), "Named expressions, with or without parameters: \"near(a, b)\"."),
    key("colours", Named(&[], &Text), "The CSS colour in which each name is drawn."),
    key("from", Text, "A position to begin at instead of the usual start."),
    key("never", TEXTS, "Conditions that make a position illegal."),
    key("goal_when", Text, "A condition that the last position must meet."),
    key("expect", List(&Keys(CLAIM)), "Claims for `fewest check` to test."),
];

#[rustfmt::skip]
const CLAIM: &[Key] = &[
    key("params", PARAMS, "The parameters that the claim is about."),
    key("variant", Text, "The variant that the claim is about."),
    key("metric", Word(METRICS), "The metric that the claim is about."),
    key("without", TEXTS, "The named moves and consequences to leave out."),
    key("shortest", Either(&[Integer, Word(&["unsolvable"])]), "The least cost of a solution."),
    key("solutions", NUMBER, "How many solutions are shortest."),
    key("positions", NUMBER, "How many positions can be reached."),
];

#[rustfmt::skip]
pub(crate) const RIVER: &[Key] = &[
    key("travellers", Either(&[List(&Text), Named(&[], &Named(TRAVELLER, &NUMBER))]), "Who must cross: names, or a table of names to their details."),
    key("goal", Text, "The bank where travellers must end, or \"any\"."),
    key("banks", List(&Text), "The banks, first to last; more than two make islands."),
    key("boat", Keys(BOAT), "The boat's size, rowers, routes and cost."),
    key("never_ashore", TEXTS, "Conditions that no bank may meet."),
    key("never_aboard", TEXTS, "Conditions that no boatload may meet."),
];

#[rustfmt::skip]
const TRAVELLER: &[Key] = &[
    key("count", NUMBER, "How many identical travellers have this name."),
    key("each", NUMBERS, "One traveller, told apart from the others, for each of these."),
    key("start", Text, "The bank to start on."),
    key("goal", Text, "The bank to end on, or \"any\"."),
];

#[rustfmt::skip]
const BOAT: &[Key] = &[
    key("seats", NUMBER, "How many the boat holds."),
    key("rowers", TEXTS, "Who can row; everyone by default."),
    key("start", Text, "The bank where the boat starts."),
    key("routes", List(&List(&Text)), "The pairs of banks that the boat can go between."),
    key("cost", NUMBER, "What a trip costs, from its load."),
];

const PICTURE: Shape = Either(&[Text, Keys(COMPUTED_PICTURE)]);

#[rustfmt::skip]
pub(crate) const BOARD: &[Key] = &[
    key("start", PICTURE, "The board at the start: `.` is empty and `#` is off the board."),
    key("goal", Either(&[PICTURE, List(&PICTURE)]), "The board to reach, or a list of them; `?` is anything."),
    key("grid", Word(GRIDS), "How cells adjoin."),
    key("lines", TEXTS, "On a graph, the cells along each straight line."),
    key("walls", TEXTS, "Pairs of neighbouring cells with a thin wall between them."),
    key("moves", Either(&[List(&Either(&[Word(HOWS), Keys(BOARD_MOVE)])), Word(HOWS)]), "How pieces move."),
    key("metric", Word(METRICS), "What counts as one move."),
    key("turns", List(&TEXTS), "Groups of pieces that move in rotation."),
    key("notation", Word(NOTATIONS), "A second way to write and read moves: A+3, or LURD."),
    key("blocks", Flag, "Whether touching cells of one name are a rigid block."),
    key("singles", NAMES, "With `blocks`, names of which each cell is a block of its own."),
    key("car", NUMBER, "With game = \"rush-hour\", the car to drive to the right edge."),
    key("floor", PICTURE, "Terrain under the pieces, which never changes: `.` is plain floor."),
    key("absent_pieces", NAMES, "Pieces that the rules may name, though no level of the file has them."),
    key("absent_floors", NAMES, "Floors that the rules may name, though no level of the file has them."),
    key("portals", TEXTS, "Pairs of cells: a piece put on one goes to the other, if that is empty."),
    key("then", List(&Either(&[Word(&["step"]), Keys(CONSEQUENCE)])), "What happens by itself after each move."),
];

#[rustfmt::skip]
const COMPUTED_PICTURE: &[Key] = &[
    key("rows", NUMBER, "The number of rows."),
    key("cols", NUMBER, "The number of columns."),
    key("cell", Text, "An expression of `r` and `c`, from 0, that gives each cell."),
];

#[rustfmt::skip]
const BOARD_MOVE: &[Key] = &[
    key("how", Either(&[Word(HOWS), List(&Word(HOWS))]), "The way or ways of moving."),
    key("pattern", Text, "Cells and what they become: \"@ $ . -> . @ $\"."),
    key("pieces", Either(&[List(&NUMBER), Text]), "The pieces that move this way; all by default."),
    key("directions", Either(&[List(&Word(DIRECTIONS)), Word(DIRECTIONS)]), "The directions of the move."),
    key("cost", NUMBER, "What the move costs; 1 by default."),
    key("free", Flag, "Whether the move costs nothing."),
    key("chain", Flag, "Whether one piece's consecutive moves of this sort count as one."),
    key("span", NUMBER_OR_NUMBERS, "How many pieces a jump passes over."),
    key("over", Either(&[Word(&["any", "other", "own"]), List(&NUMBER)]), "Which pieces a jump may pass over."),
    key("capture", Flag, "Whether a jump removes what it passes over."),
    key("stop", Word(&["any", "piece"]), "What may end a glide."),
    key("by", NUMBERS, "How far a leap goes along and across."),
    key("name", PROSE, "What answers and `without` call the mechanic."),
    key("when", Text, "A condition, which also sees `direction`, `source` and `ahead`."),
    key("mirror", Flag, "Whether a pattern also applies with its rows in the other order."),
    key("leaves", NUMBER, "The piece that is left where the moving one began."),
    key("together", Flag, "Whether one step or glide sends all its pieces the same way."),
    key("shape", Text, "The cells that a toggle affects, centred on the tapped one: \".x./xxx/.x.\"."),
    key("cycle", List(&NUMBER), "The names that a toggle runs through, in order."),
];

#[rustfmt::skip]
const CONSEQUENCE: &[Key] = &[
    key("name", PROSE, "What answers and `without` call the mechanic."),
    key("how", Either(&[Word(&["step"]), List(&Word(&["step"]))]), "A piece goes to an empty neighbour."),
    key("pattern", Text, "Cells and what they become: \"{a}:~ . -> . {a}\"."),
    key("pieces", Either(&[List(&NUMBER), Text]), "The pieces that it applies to; all by default."),
    key("directions", Either(&[List(&CONSEQUENCE_DIRECTION), CONSEQUENCE_DIRECTION]), "Its directions; `same` is that of the player's move."),
    key("when", Text, "A condition, which also sees `direction`, `source` and `ahead`."),
    key("mirror", Flag, "Whether a pattern also applies with its rows in the other order."),
    key("leaves", NUMBER, "The piece that is left where the moving one began."),
];

const STACK_LIST: Shape = Either(&[List(&NUMBERS), Text]);

#[rustfmt::skip]
pub(crate) const STACKS: &[Key] = &[
    key("start", STACK_LIST, "The stacks at the start, each from bottom to top."),
    key("goal", STACK_LIST, "The stacks to reach, with \"?\" for one that does not matter; or \"sorted\"."),
    key("allow", Text, "A condition on `piece`, `source`, `target`, `height` and `top` for a move."),
    key("take", Word(TAKES), "Whether a move takes one piece, a run of equal ones, or any number."),
    key("liquid", Flag, "Whether answers speak of pouring between tubes."),
    key("any_order", Flag, "Whether stacks of one capacity are identical."),
    key("capacity", NUMBER_OR_NUMBERS, "The most that a stack holds, for all or for each."),
    key("names", List(&Text), "What answers call the stacks."),
];

#[rustfmt::skip]
pub(crate) const JUGS: &[Key] = &[
    key("capacity", NUMBERS, "What each jug holds when full."),
    key("start", NUMBERS, "What each jug holds at the start; nothing by default."),
    key("goal", NUMBERS, "What each jug must hold; \"?\" for one that does not matter."),
    key("tap", Flag, "Whether a jug can be filled from a tap."),
    key("drain", Flag, "Whether a jug can be emptied away."),
    key("allow", Text, "A condition on `source`, `target` and `amount` for a pour."),
    key("names", List(&Text), "What answers call the jugs."),
];

#[rustfmt::skip]
pub(crate) const RULES: &[Key] = &[
    key("state", Named(&[], &Keys(VARIABLE)), "The variables of a position."),
    key("moves", List(&Keys(RULE)), "The moves that rewrite the variables."),
];

#[rustfmt::skip]
const VARIABLE: &[Key] = &[
    key("start", NUMBER_OR_NUMBERS, "Its value, or its list of values, at the start."),
    key("one_of", NUMBERS, "The values that each entry may hold."),
    key("shape", NUMBERS, "The rows and columns in which a list is drawn; [n, 1] is a pile."),
];

#[rustfmt::skip]
const RULE: &[Key] = &[
    key("name", Text, "What answers call the move; {k} stands for a value of `for`."),
    key("for", Named(&[], &NUMBERS), "One move for each combination of these values."),
    key("when", Text, "A condition for the move."),
    key("cost", NUMBER, "What the move costs; 1 by default."),
    key("free", Flag, "Whether the move costs nothing."),
    key("set", Named(&[], &NUMBER_OR_NUMBERS), "The new values, all assigned at once."),
    key("tap", Text, "The entry that a player clicks to make the move."),
];
