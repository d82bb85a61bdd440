//! Seeded property tests: every engine against the reference solver, and every other question
//! against brute force. A failure names its family and seed.
//!
//! `FEWEST_SEEDS=5000` tries that many models of each family in place of the usual few.

mod analysis;
mod brute_force;
mod engines;
mod known_faults;
mod levels;
mod operations;
mod ranges;
mod reach;
mod regions;
mod related;
mod structure;

use fewest_model::Model;
use fewest_search::{Engine, Searcher, Solution};

/// A searcher under which small models take the paths, and the turns, that are meant for large ones.
fn searcher(engine: Engine, threads: usize) -> Searcher {
    let mut searcher = Searcher::new(threads, 1 << 30);
    (searcher.engine, searcher.context.eager) = (engine, true);
    searcher.context.work_scale = 1 << 12;
    searcher
}

/// Holds `solution` to the plain interpreter.
#[track_caller]
fn assert_replays(model: &Model, solution: &Solution, case: &str) {
    let steps = model.replay(&model.start, &solution.path).unwrap();
    let steps = steps.unwrap_or_else(|| panic!("{case}: does not replay: {solution:?}"));
    let cost: u64 = steps.iter().map(|step| step.cost).sum();
    assert_eq!(cost, solution.cost, "{case}: the cost of {solution:?}");
}
