//! The kinds of puzzle, each of which compiles a file to a model and puts it back in words.

pub(crate) mod board;
pub(crate) mod ground;
pub(crate) mod jugs;
pub(crate) mod kind;
pub(crate) mod names;
pub(crate) mod river;
pub(crate) mod rules;
pub(crate) mod script;
pub(crate) mod stacks;
pub(crate) mod variables;

use kind::Format;

/// The kinds that a puzzle file can name. Only reading one and the schema need the list.
pub(crate) const FORMATS: &[&Format] = &[
    &river::FORMAT,
    &board::FORMAT,
    &stacks::FORMAT,
    &jugs::FORMAT,
    &rules::FORMAT,
];
