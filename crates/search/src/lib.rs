//! Every search algorithm. A puzzle is known here only as a [`fewest_model::Model`].
//!
//! Each folder imports only from those before it: `task`, `store`, `heuristics`, `engines`,
//! `portfolio`, `queries`. `resources`, `reports` and the files beside this one come before them all.

#[cfg(test)]
mod derivations;
mod engines;
mod heuristics;
mod key;
#[cfg(test)]
#[path = "../tests/properties/models/mod.rs"]
mod models;
mod portfolio;
mod queries;
mod reports;
mod resources;
#[cfg(test)]
mod samples;
mod store;
mod task;
mod tuning;

pub use fewest_model::{Halt, Limit};
pub use num_bigint::BigUint;
pub use portfolio::{DistanceOracle, Hint, Searcher, count, solve, solve_any};
pub use queries::*;
pub use reports::answer::{Counts, Exploration, Solution, Stop, Verdict};
pub use reports::engine::Engine;
pub use reports::event::{Event, HeuristicKind, Method, Progress, Unfit};
pub use resources::budget::{Budget, Reservation};
pub use resources::context::{Context, Host};
pub use resources::cpu::prefetch;
pub use task::{
    Batch, Description, Expander, Keep, Machine, Successors, Symmetry, disprove, reserve_copy,
};
