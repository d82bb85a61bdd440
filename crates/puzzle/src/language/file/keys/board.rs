//! The keys of kind `board`.

use super::{NAMES, NUMBER, NUMBER_OR_NUMBERS, NUMBERS, PROSE, TEXTS, VARIABLE};
use crate::language::file::shape::Shape::{self, Either, Flag, Keys, List, Named, Text, Word};
use crate::language::file::shape::{Key, key};

pub(crate) const METRICS: &[&str] = &["move", "line", "piece", "push"];
pub(crate) const GRIDS: &[&str] = &["square", "ring", "hex", "graph"];
pub(crate) const NOTATIONS: &[&str] = &["rush", "lurd"];
pub(crate) const HOWS: &[&str] = &[
    "step", "jump", "slide", "glide", "leap", "toggle", "shift", "cycle", "flood", "clear",
];
pub(crate) const SIDES: &[&str] = &["up", "down", "left", "right", "all"];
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
const CONSEQUENCE_HOW: Shape = Word(&["step", "clear"]);
const CONSEQUENCE_DIRECTION: Shape = Either(&[Word(DIRECTIONS), Word(&["same"])]);

const PICTURE: Shape = Either(&[Text, Keys(COMPUTED_PICTURE)]);

#[rustfmt::skip]
pub(crate) const BOARD: &[Key] = &[
    key("start", PICTURE, "The board at the start: `.` is empty and `#` is off the board."),
    key("goal", Either(&[PICTURE, List(&PICTURE)]), "The board to reach, or a list of them; `?` is anything, and \"empty\" is a board with no piece."),
    key("grid", Word(GRIDS), "How cells adjoin."),
    key("lines", TEXTS, "On a graph, the cells along each straight line."),
    key("walls", TEXTS, "Pairs of neighbouring cells with a thin wall between them."),
    key("moves", Either(&[List(&Either(&[Word(HOWS), Keys(BOARD_MOVE)])), Word(HOWS)]), "How pieces move."),
    key("metric", Word(METRICS), "What counts as one move."),
    key("turns", List(&TEXTS), "Groups of pieces that move in rotation."),
    key("notation", Word(NOTATIONS), "A second way to write and read moves: A+3, or LURD."),
    key("blocks", Flag, "Whether touching cells of one name are a rigid block."),
    key("singles", NAMES, "With `blocks`, names of which each cell is a block of its own."),
    key("car", NUMBER, "With game = \"rush-hour\", the car to drive out."),
    key("exit", Text, "With game = \"rush-hour\", the side that the car leaves by: up, down, left or right."),
    key("turn", Flag, "With game = \"ricochet\", whether the robot on the target must have turned."),
    key("size", NUMBER, "With game = \"cube\", the stickers along an edge: 2 or 3."),
    key("exits", List(&Keys(EXIT)), "Where pieces can leave the board."),
    key("state", Named(&[], &Keys(VARIABLE)), "Variables that are part of the position: switches, keys and counters."),
    key("legend", Named(&[], &NUMBER), "Signs of `start` that stand for a piece and its floor: \"*\" = \"$:o\"."),
    key("floor", PICTURE, "Terrain under the pieces, which never changes: `.` is plain floor."),
    key("absent_pieces", NAMES, "Pieces that the rules may name, though no level of the file has them."),
    key("absent_floors", NAMES, "Floors that the rules may name, though no level of the file has them."),
    key("portals", TEXTS, "Pairs of cells: a piece put on one goes to the other, if that is empty."),
    key("then", List(&Either(&[CONSEQUENCE_HOW, Keys(CONSEQUENCE)])), "What happens by itself after each move."),
];

#[rustfmt::skip]
const COMPUTED_PICTURE: &[Key] = &[
    key("rows", NUMBER, "The number of rows."),
    key("cols", NUMBER, "The number of columns."),
    key("cell", Text, "An expression of `r` and `c`, from 0, that gives each cell."),
];

#[rustfmt::skip]
const EXIT: &[Key] = &[
    key("side", Word(SIDES), "The edge of the picture that it is in."),
    key("cells", TEXTS, "Its cells along that edge; all by default."),
    key("pieces", NAMES, "The pieces that it takes; all by default."),
];

#[rustfmt::skip]
pub(crate) const BOARD_MOVE: &[Key] = &[
    key("how", Either(&[Word(HOWS), List(&Word(HOWS))]), "The way or ways of moving."),
    key("pattern", Text, "Cells and what they become: \"@ $ . -> . @ $\"."),
    key("pieces", Either(&[List(&NUMBER), Text]), "The pieces that move this way, or the names that a flood paints with; all by default."),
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
    key("cells", TEXTS, "The rings of a cycle: what each cell holds goes on to the next."),
    key("times", NUMBER_OR_NUMBERS, "The powers of a cycle that are moves: [1, 2, -1] gives R, R2 and R'."),
    key("at", Text, "The cell whose region a flood paints; any region by default."),
    key("least", NUMBER, "The fewest cells that a clear empties together; 2 by default."),
    key("set", Named(&[], &NUMBER_OR_NUMBERS), "New values for the variables of `state`, all assigned at once."),
];

#[rustfmt::skip]
pub(crate) const CONSEQUENCE: &[Key] = &[
    key("name", PROSE, "What answers and `without` call the mechanic."),
    key("how", Either(&[CONSEQUENCE_HOW, List(&CONSEQUENCE_HOW)]), "A piece goes to an empty neighbour, or all large regions vanish."),
    key("least", NUMBER, "The fewest cells that a clear empties together; 2 by default."),
    key("straight", Flag, "Whether a clear empties unbroken rows and columns of one name, in place of regions."),
    key("pattern", Text, "Cells and what they become: \"{a}:~ . -> . {a}\"."),
    key("pieces", Either(&[List(&NUMBER), Text]), "The pieces that it applies to; all by default."),
    key("directions", Either(&[List(&CONSEQUENCE_DIRECTION), CONSEQUENCE_DIRECTION]), "Its directions; `same` is that of the player's move."),
    key("when", Text, "A condition, which also sees `direction`, `source` and `ahead`."),
    key("mirror", Flag, "Whether a pattern also applies with its rows in the other order."),
    key("leaves", NUMBER, "The piece that is left where the moving one began."),
];
