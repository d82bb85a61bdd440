//! Every search algorithm. A puzzle is known here only as a [`fewest_model::Model`].

mod analysis;
mod answer;
mod any_solution;
mod bits;
mod bounded;
mod budget;
mod cpu;
#[cfg(test)]
mod derivations;
mod diagram;
mod distances;
mod engine;
mod graph;
mod invariants;
mod key;
mod key_set;
mod layers;
mod levels;
mod machine;
mod partial;
mod partition;
mod pieces;
mod planner;
mod ranges;
mod ranking;
mod reference;
mod rewrite;
#[cfg(test)]
mod samples;
mod space;
mod symmetry;
mod tables;
mod weighted;

pub use analysis::{Analysis, Fraction, Hardest, Survey, analyze};
pub use answer::{Counts, Exploration, Solution, Stop, Verdict};
pub use budget::{Budget, Halt, Host, Limit, Note, Progress, Reservation};
pub use cpu::prefetch;
pub use diagram::{Arrow, Diagram, Place, diagram};
pub use distances::{Distances, Hint};
pub use engine::Engine;
pub use invariants::disprove;
pub use levels::{Levels, Wanted, generate};
pub use machine::{Batch, Expander, Machine, Successors};
pub use num_bigint::BigUint;
pub use planner::{count, explore, solve};
pub use ranges::{Moves, Revisit, Scope, Solutions, count_within, list, solve_within};
pub use symmetry::{Fold, Keep};
