//! Every search algorithm. A puzzle is known here only as a [`fewest_model::Model`].
//!
//! Each folder imports only from those before it: `engines`, `portfolio`, `queries`.

#[cfg(test)]
mod derivations;
mod engines;
mod portfolio;
mod queries;
#[cfg(test)]
mod testing;
mod tuning;

pub use fewest_model::{Halt, Limit};
pub use fewest_task::reports::answer::{Counts, Exploration, Solution, Stop, Verdict};
pub use fewest_task::reports::engine::Engine;
pub use fewest_task::reports::event::{Event, HeuristicKind, Method, Progress, Unfit};
pub use fewest_task::resources::budget::{Budget, Reservation};
pub use fewest_task::resources::context::{Context, Host};
pub use fewest_task::resources::cpu::prefetch;
pub use fewest_task::{
    Batch, Description, Expander, Keep, Machine, Successors, Symmetry, disprove, reserve_copy,
};
pub use num_bigint::BigUint;
pub use portfolio::{DistanceOracle, Hint, Searcher, count, solve, solve_any};
pub use queries::*;
