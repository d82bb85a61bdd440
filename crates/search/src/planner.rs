//! Chooses an engine for each question.

use crate::{Budget, Counts, Exploration, Solution, Verdict, reference};
use fewest_model::{Fault, Model};

/// One cheapest solution.
pub fn solve(model: &Model, budget: &Budget) -> Result<Verdict<Solution>, Fault> {
    reference::solve(model, budget)
}

/// How many cheapest solutions there are.
pub fn count(model: &Model, budget: &Budget) -> Result<Verdict<Counts>, Fault> {
    reference::count(model, budget)
}

/// How many positions lie at each number of moves from the start.
pub fn explore(model: &Model, budget: &Budget) -> Result<Exploration, Fault> {
    reference::explore(model, budget)
}
