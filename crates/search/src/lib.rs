//! Every search algorithm. A puzzle is known here only as a [`fewest_model::Model`].

mod answer;
mod any_solution;
mod budget;
mod cpu;
mod engine;
mod invariants;
mod key;
mod machine;
mod partition;
mod planner;
mod reference;
mod rewrite;
#[cfg(test)]
mod samples;
mod symmetry;

pub use answer::{Counts, Exploration, Solution, Stop, Verdict};
pub use budget::{Budget, Halt, Host, Limit, Note, Progress, Reservation};
pub use engine::Engine;
pub use machine::{Batch, Expander, Machine, Successors};
pub use num_bigint::BigUint;
pub use planner::{count, explore, solve};
pub use symmetry::{Fold, Keep};
