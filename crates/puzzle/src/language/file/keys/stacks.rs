//! The keys of kind `stacks`.

use super::{NUMBER, NUMBER_OR_NUMBERS, NUMBERS};
use crate::language::file::shape::Shape::{self, Either, Flag, List, Text, Word};
use crate::language::file::shape::{Key, key};

pub(crate) const TAKES: &[&str] = &["one", "run", "any"];

const STACK_LIST: Shape = Either(&[List(&NUMBERS), Text]);

#[rustfmt::skip]
pub(crate) const STACKS: &[Key] = &[
    key("start", STACK_LIST, "The stacks at the start, each from bottom to top."),
    key("goal", STACK_LIST, "The stacks to reach, with \"?\" for one that does not matter; or \"sorted\", or \"empty\"."),
    key("allow", Text, "A condition on `piece`, `below`, `source`, `target`, `height` and `top` for a move."),
    key("cost", NUMBER, "What a move costs, from 1. It sees what `allow` sees."),
    key("leave", Text, "A condition on a top `piece` and `stacks`, under which it leaves play by itself."),
    key("table", Flag, "Whether there is always an empty stack to spare."),
    key("hidden", Text, "The sign of a layer that shows only once it is on top, such as \"?\"."),
    key("take", Word(TAKES), "Whether a move takes one piece, a run of equal ones, or any number."),
    key("liquid", Flag, "Whether answers speak of pouring between tubes."),
    key("any_order", Flag, "Whether stacks of one capacity are identical."),
    key("capacity", NUMBER_OR_NUMBERS, "The most that a stack holds, for all or for each."),
    key("names", List(&Text), "What answers call the stacks."),
];
