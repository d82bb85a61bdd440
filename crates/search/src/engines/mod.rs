//! The searches, behind one interface so that they can take turns.
//!
//! An engine is one file with a [`SearchEngine`], and one line in [`ENGINES`].

mod beam;
mod best_first;

mod bounded_layers;
mod breadth_first;
mod dijkstra;
mod frontier;
mod group;
mod halfway;
mod ida_star;
mod linear;
mod neighbourhood;
mod novelty;
mod problem;
pub(crate) mod reference;
mod refinement;
mod space;
mod stages;
mod subgroups;
#[cfg(test)]
mod tests;
mod two_ended_a_star;

pub(crate) use breadth_first::{Aim, Bidirectional, Layers, Outcome, Pruning};
pub(crate) use problem::Problem;
pub(crate) use space::Space;

use crate::{Halt, Limit, tuning};
use fewest_heuristics::Heuristics;
use fewest_model::Cost;
use fewest_task::reports::answer::{Found, Solution, Verdict};
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::Work;
use fewest_task::resources::context::Context;
use std::sync::Arc;

/// Until there is something to judge them by, the earlier leads. So those that suit few puzzles,
/// and suit them well, come first.
#[rustfmt::skip]
pub(crate) const ENGINES: &[Listing] = &[
    listing(&[Engine::Algebra], Role::Exact, 0, linear::start),
    listing(&[Engine::Algebra], Role::Exact, 2, group::start),
    listing(&[Engine::IdaStar], Role::Prover, 0, ida_star::start),
    listing(&[Engine::Subgroups], Role::ProvingFinder, 20, subgroups::start),
    listing(&[Engine::Forward, Engine::TwoEnded], Role::Blind, 100, start_blind),
    listing(&[Engine::AStar], Role::Informed, 10, best_first::start_a_star),
    listing(&[Engine::BackwardAStar], Role::Informed, 50, best_first::start_a_star_backward),
    listing(&[Engine::Bounded], Role::Informed, 100, bounded_layers::start),
    listing(&[Engine::Halfway], Role::Prover, 100, halfway::start),
    listing(&[Engine::TwoEndedAStar], Role::Informed, 100, two_ended_a_star::start),
    listing(&[Engine::Words], Role::Finder, 10, group::start_finder),
    listing(&[Engine::Refinement], Role::Finder, 10, refinement::start),
    listing(&[Engine::Stages], Role::Finder, 10, stages::start),
    listing(&[Engine::Beam], Role::Finder, 0, beam::start),
    listing(&[Engine::Greedy], Role::Finder, 10, best_first::start_greedy),
    listing(&[Engine::BackwardGreedy], Role::Finder, 50, best_first::start_greedy_backward),
    listing(&[Engine::Novelty], Role::Finder, 10, novelty::start),
    listing(&[Engine::ShortCuts], Role::Improver, 0, neighbourhood::start),
];

pub(crate) struct Listing {
    /// What a caller may ask for it by.
    pub names: &'static [Engine],
    pub role: Role,
    /// The work of starting it, for each part of the machine's size.
    pub price: Work,
    pub start: Start,
}

type Start = for<'a> fn(&'a Problem<'a>, &Heuristics) -> Started<'a>;

const fn listing(names: &'static [Engine], role: Role, price: Work, start: Start) -> Listing {
    Listing {
        names,
        role,
        price,
        start,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Proves lower bounds with no heuristic. It applies to every puzzle, and always ends.
    Blind,
    /// Decides by algebra where it applies, and has no lower bound until then.
    Exact,
    /// Proves lower bounds by means of its own.
    Prover,
    /// Proves lower bounds with the task's heuristics, and waits for one.
    Informed,
    /// Looks for any solution, and then for better ones.
    Finder,
    /// Does that by means of its own, and proves lower bounds on the way.
    ProvingFinder,
    /// Shortens the best solution, and waits for one.
    Improver,
}

pub(crate) type Started<'a> = Result<Result<Box<dyn SearchEngine + 'a>, Unfit>, Limit>;

pub(crate) trait SearchEngine {
    fn method(&self) -> Method;

    /// Goes on until it has done about `turn.until` in all. It may do nothing, if its next step
    /// is larger than that allows.
    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt>;

    fn standing(&self) -> Standing;

    /// What it has done beside that for all engines, by making tables.
    fn shared_work(&self) -> Work {
        0
    }
}

pub(crate) struct Turn<'a> {
    pub until: Work,
    pub incumbent: &'a mut Incumbent,
    pub heuristics: &'a Heuristics,
    /// What they say of the start.
    pub start_bound: Cost,
}

impl Turn<'_> {
    /// The most that tables of an engine's own may take: one that trails must not hold up the leader.
    pub fn table_allowance(&self) -> Work {
        self.until.saturating_mul(tuning::OWN_TABLES_FACTOR)
    }
}

pub(crate) enum Status {
    Decided(Verdict<Found>),
    Paused,
    /// It has nothing more to offer.
    Withdrawn,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    pub work: Work,
    /// Positions.
    pub searched: u64,
    /// What it has proven alone: no solution costs less.
    pub lower_bound: Cost,
}

/// The best solution and the best lower bound of all engines together.
#[derive(Default)]
pub(crate) struct Incumbent {
    pub best: Option<Solution>,
    pub lower_bound: Cost,
    /// What a solution must cost less than, even if there is none yet.
    pub ceiling: Option<Cost>,
    /// Keys from the start to where the last beam to stall came nearest to a goal, in a group.
    pub lead: Option<Arc<[u64]>>,
}

impl Incumbent {
    /// Only cheaper solutions are of interest.
    pub fn cost(&self) -> Cost {
        let best = self.best.as_ref().map(|best| best.cost);
        best.or(self.ceiling).unwrap_or(Cost::MAX)
    }

    pub fn offer(&mut self, solution: Solution) {
        if solution.cost < self.cost() {
            self.best = Some(solution);
        }
    }

    /// Whether the best solution costs over half as much again as the lower bound.
    pub fn is_long(&self) -> bool {
        self.cost() / 3 * 2 > self.lower_bound
    }

    pub fn is_proven(&self) -> bool {
        self.cost() <= self.lower_bound
    }
}

fn start_blind<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    blind(problem.space()?, problem.aim, problem.context).map(Ok)
}

/// Breadth-first search, or Dijkstra's where costs differ; from both ends if `space` allows.
pub(crate) fn blind<'a>(
    space: &'a Space<'a>,
    aim: Aim,
    context: &'a Context,
) -> Result<Box<dyn SearchEngine + 'a>, Limit> {
    Ok(match space.machine.model().has_unit_costs() {
        true => Box::new(Bidirectional::new(space, aim, [None, None], 0, context)?),
        false => Box::new(dijkstra::Dijkstra::new(space, aim, context)?),
    })
}
