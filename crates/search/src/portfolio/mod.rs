//! Who runs when.
//!
//! A question starts with the cheapest search, and spends on invariants, symmetry and tables only
//! in proportion to the work already done. Work is counted, never timed, so the same input always
//! takes the same course. The constants are in [`crate::tuning`].

mod oracle;
mod pace;
mod planner;
mod scheduler;
mod shares;

pub use oracle::{DistanceOracle, Hint};
pub(crate) use planner::Planner;

use crate::tuning;
use fewest_heuristics::TableCache;
use fewest_model::{Fault, Model};
use fewest_task::Machine;
use fewest_task::reports::answer::{Counts, Solution, Verdict};
use fewest_task::reports::engine::Engine;
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::resources::context::Context;
use std::ops::Deref;
use std::sync::Arc;

/// A context, with what outlasts one task: the choice of engine, and the tables. Clones share those.
#[derive(Clone, Default)]
pub struct Searcher {
    pub context: Context,
    pub engine: Engine,
    tables: TableCache,
}

impl Deref for Searcher {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Searcher {
    /// `memory` is in bytes.
    pub fn new(threads: usize, memory: usize) -> Self {
        Self {
            context: Context::new(threads, Budget::new(memory)),
            ..Self::default()
        }
    }

    /// For a search inside another, whose progress and choices would only confuse.
    pub(crate) fn quiet(&self) -> Self {
        Self {
            context: self.context.quiet(),
            ..self.clone()
        }
    }

    /// As [`Self::quiet`], with no tables from elsewhere and no hurry, so that a second run finds
    /// what the first did.
    pub(crate) fn repeatable(&self) -> Self {
        let mut context = self.context.clone();
        (context.host, context.budget.timeout) = (Arc::new(()), None);
        Self {
            context,
            engine: self.engine,
            tables: TableCache::default(),
        }
    }

    /// The work that a plain search gets before anything is derived.
    pub(crate) fn plain_allowance(&self, machine: &Machine) -> Work {
        let for_rules = tuning::PLAIN_SEARCH_PER_RULE * machine.bulk();
        Work::from(self.engine == Engine::Auto) * self.scaled(tuning::PLAIN_SEARCH + for_rules)
    }
}

/// One cheapest solution.
pub fn solve(model: &Model, searcher: &Searcher) -> Result<Verdict<Solution>, Fault> {
    Planner::new(model).solve(&model.start, searcher)
}

/// The first reasonable solution: [`Verdict::Unproven`], unless it happens to be proven cheapest.
pub fn solve_any(model: &Model, searcher: &Searcher) -> Result<Verdict<Solution>, Fault> {
    Planner::new(model).solve_any(&model.start, searcher)
}

/// How many cheapest solutions there are.
pub fn count(model: &Model, searcher: &Searcher) -> Result<Verdict<Counts>, Fault> {
    Planner::new(model).count(&model.start, searcher)
}
