//! The keys of kind `stacks`.

use super::{NUMBER_OR_NUMBERS, NUMBERS};
use crate::language::file::shape::Shape::{self, Either, Flag, List, Text, Word};
use crate::language::file::shape::{Key, key};

pub(crate) const TAKES: &[&str] = &["one", "run", "any"];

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
