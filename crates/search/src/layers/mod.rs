//! Breadth-first search over hashed layers of packed positions.
//!
//! A position costs its key in a flat list, and its key and 8 to 16 bytes of index again for as
//! long as it can recur: never in a graded puzzle, for two layers in a reversible one.

mod codec;
mod history;
mod meeting;
mod shard;
mod stepper;
mod sweep;
pub(crate) mod tally;

pub(crate) use meeting::{Meeting, Outcome};
pub(crate) use stepper::Pruning;
pub(crate) use sweep::{Aim, Sweep};
