//! Every search algorithm. A puzzle is known here only as a [`fewest_model::Model`].
//!
//! Each folder imports only from those before it: `task`, `store`, `heuristics`, `engines`,
//! `portfolio`, `queries`. The files beside this one come before them all.

mod answer;
mod budget;
mod context;
mod cpu;
#[cfg(test)]
mod derivations;
mod engine;
mod engines;
mod event;
mod heuristics;
mod key;
#[cfg(test)]
#[path = "../tests/properties/models/mod.rs"]
mod models;
mod portfolio;
mod queries;
#[cfg(test)]
mod samples;
mod store;
mod task;
mod tuning;

pub use answer::{Counts, Exploration, Solution, Stop, Verdict};
pub use budget::{Budget, Reservation};
pub use context::{Context, Host};
pub use cpu::prefetch;
pub use engine::Engine;
pub use event::{Event, HeuristicKind, Method, Progress, Unfit};
pub use fewest_model::{Halt, Limit};
pub use num_bigint::BigUint;
pub use portfolio::{DistanceOracle, Hint, Searcher, count, solve, solve_any};
pub use queries::*;
pub use task::{
    Batch, Description, Expander, Keep, Machine, Successors, Symmetry, disprove, reserve_copy,
};
