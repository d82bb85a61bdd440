//! Every search algorithm. A puzzle is known here only as a [`fewest_model::Model`].

mod answer;
mod budget;
mod engine;
mod invariants;
mod planner;
mod reference;
mod rewrite;
#[cfg(test)]
mod samples;

pub use answer::{Counts, Exploration, Solution, Stop, Verdict};
pub use budget::{Budget, Halt, Host, Limit, Note, Progress, Reservation};
pub use engine::Engine;
pub use num_bigint::BigUint;
pub use planner::{count, explore, solve};
