//! What a `Solver` can be asked: one file for each command, and runs of many cases.

pub(crate) mod analyze;
pub(crate) mod batch;
mod boards;
pub(crate) mod check;
pub(crate) mod count;
pub(crate) mod explore;
pub(crate) mod generate;
pub(crate) mod hidden_game;
pub(crate) mod list;
#[cfg(feature = "cli")]
pub(crate) mod marking;
pub(crate) mod needed_mechanics;
pub(crate) mod solve;
pub(crate) mod tasks;
pub(crate) mod uncover;
pub(crate) mod variations;
pub(crate) mod verify;
pub(crate) mod walls;
