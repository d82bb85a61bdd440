//! The keys of kind `board`.

use super::{NAMES, NUMBER, NUMBER_OR_NUMBERS, NUMBERS, PROSE, TEXTS};
use crate::language::file::shape::Shape::{self, Either, Flag, Keys, List, Text, Word};
use crate::language::file::shape::{Key, key};

pub(crate) const METRICS: &[&str] = &["move", "line", "piece", "push"];
pub(crate) const GRIDS: &[&str] = &["square", "ring", "hex", "graph"];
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
