//! Breadth-first search over hashed layers of packed positions.
//!
//! A position costs its key in a flat list, and its key and 8 to 16 bytes of index again for as
//! long as it can recur: never in a graded puzzle, for two layers in a reversible one.

mod bidirectional;
mod history;
mod layers;
mod shard;
mod stepper;

pub(crate) use bidirectional::{Bidirectional, Outcome};
pub(crate) use layers::{Aim, Layers};
pub(crate) use stepper::Pruning;
