//! Estimates of the cost to a goal: lower bounds, dead-end tests and guidance.
//!
//! A heuristic is one file with a [`Source`], and one line in [`SOURCES`]. Every engine then uses
//! it wherever it does better than the others.

mod clearing;
mod cycles;
mod distance_table;
mod domain_distances;
mod estimate;
mod exits;
mod floods;
mod formulas;
mod gaps;
mod library;
mod matching;
mod mobility;
mod pattern_databases;
mod potentials;
mod projections;
mod relaxation;
mod stacks;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tuning;
mod win_conditions;

pub use estimate::{Estimate, UNIT};
pub use gaps::{Gaps, IncrementalGaps, PermutationSet};
pub use library::{Derived, Funding, GuideId, Heuristics};
pub use pattern_databases::{MaxHeuristic, Readings, Schedule, TableCache};
pub use tuning::{WORK_PER_DEPTH_FIRST_POSITION, WORK_PER_STORED_POSITION};

use fewest_model::Halt;
use fewest_task::reports::event::HeuristicKind;
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::resources::context::Context;
use fewest_task::{Encoding, Positions, Task};
use std::sync::Arc;

/// Each with what it must have saved before it is first asked, for each part of the machine's
/// size. Guidance is tried in this order.
const SOURCES: &[(HeuristicKind, Work, Source)] = &[
    (HeuristicKind::Guide, 0, formulas::offer_guide),
    (HeuristicKind::WinConditions, 0, win_conditions::offer),
    (HeuristicKind::Mobility, 0, mobility::offer),
    (HeuristicKind::Exits, 1, exits::offer),
    (
        HeuristicKind::PatternDatabases,
        50,
        pattern_databases::offer,
    ),
    (HeuristicKind::Floods, 0, floods::offer),
    (HeuristicKind::Clearing, 0, clearing::offer),
    (HeuristicKind::Matching, 10, matching::offer),
    (HeuristicKind::Stacks, 2, stacks::offer),
    (HeuristicKind::Gaps, 30, gaps::offer),
    (HeuristicKind::DomainDistances, 20, domain_distances::offer),
    (HeuristicKind::Potentials, 500, potentials::offer),
    (HeuristicKind::Projections, 300, projections::offer),
    (HeuristicKind::Relaxation, 100, relaxation::offer),
    (HeuristicKind::Cycles, 20, cycles::offer),
    (HeuristicKind::GoalCount, 1, formulas::offer_goal_count),
];

pub trait Heuristic: Send + Sync {
    /// Writes the estimate of each position.
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt>;

    /// Whether no estimate is above the true cost. If not, it is only guidance.
    fn is_admissible(&self) -> bool;

    /// Whether, besides, no step lowers the bound by more than it costs.
    fn is_consistent(&self) -> bool {
        false
    }

    /// About the work of one estimate.
    fn work(&self, encoding: Encoding) -> Work;
}

impl dyn Heuristic {
    pub fn estimates(&self, positions: Positions, budget: &Budget) -> Result<Vec<Estimate>, Halt> {
        let mut estimates = vec![Estimate::ZERO; positions.len()];
        self.estimate(positions, &mut estimates, budget)?;
        Ok(estimates)
    }
}

/// The bound that one source gives for nothing.
pub fn bound_of_kind(
    kind: HeuristicKind,
    request: &Request,
) -> Result<Option<Arc<dyn Heuristic>>, Halt> {
    let source = SOURCES.iter().find(|source| source.0 == kind);
    let offer = source
        .map(|source| {
            source.2(
                request,
                Allowance {
                    work: 0,
                    entries_so_far: 0,
                },
            )
        })
        .transpose()?;
    Ok(offer
        .into_iter()
        .flat_map(|offer| offer.heuristics)
        .find(|heuristic| heuristic.is_admissible()))
}

/// Derives heuristics for a task, within about an allowance of work.
type Source = fn(&Request, Allowance) -> Result<Offer, Halt>;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub task: &'a Task,
    /// A typical position. What is derived must hold for any start that the task admits.
    pub start: &'a [u64],
    pub context: &'a Context,
    pub tables: &'a TableCache,
}

#[derive(Clone, Copy)]
struct Allowance {
    work: Work,
    /// The entries of the source's last offer, which a new one should well exceed.
    entries_so_far: u64,
}

/// The default is nothing, now or later.
#[derive(Default)]
struct Offer {
    /// If there are any, they replace those of its last offer.
    heuristics: Vec<Arc<dyn Heuristic>>,
    entries: u64,
    work: Work,
    /// Whether a larger allowance may buy better ones.
    can_grow: bool,
    /// The allowance that will buy far better ones, if it knows of such.
    saving_for: Option<Work>,
    /// Whether an engine has since made larger tables, which are then to be had for nothing.
    is_outdated: Option<Box<dyn Fn() -> bool + Send + Sync>>,
}

impl Offer {
    fn only(heuristic: impl Heuristic + 'static) -> Self {
        Self {
            heuristics: vec![Arc::new(heuristic)],
            ..Self::default()
        }
    }
}
