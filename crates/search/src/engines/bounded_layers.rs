//! Breadth-first heuristic search (Zhou and Hansen 2006): layers pruned by a heuristic, under a
//! rising bound. Unlike A*, it works from both ends, uses a mirror, and counts.

use crate::engines::{
    Aim, Bidirectional, Outcome, Problem, Pruning, SearchEngine, Space, Standing, Started, Status,
    Turn,
};
use crate::{Halt, tuning};
use fewest_heuristics::{Heuristic, Heuristics};
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::Work;

use fewest_model::{Cost, Proof};
use std::sync::Arc;

pub(super) fn start<'a>(problem: &'a Problem<'a>, heuristics: &Heuristics) -> Started<'a> {
    if !problem.machine().model().has_unit_costs() {
        return Ok(Err(Unfit::Moves));
    }
    if problem.has_walker()? && problem.aim == Aim::Path && problem.engine != Engine::Bounded {
        return Ok(Err(Unfit::Moves));
    }
    if heuristics.bound().is_none() {
        return Ok(Err(Unfit::NoHeuristic));
    }
    Ok(Ok(Box::new(BoundedLayers {
        problem,
        space: problem.space()?,
        version: None,
        heuristics: [None, None],
        round: None,
        stride: 1,
        last_round: 0,
        finished: Standing::default(),
    })))
}

struct BoundedLayers<'a> {
    problem: &'a Problem<'a>,
    space: &'a Space<'a>,
    version: Option<u32>,
    /// To the goal, and to the start if a search from the goal can use one.
    heuristics: [Option<Arc<dyn Heuristic>>; 2],
    /// The search under the present bound.
    round: Option<(Bidirectional<'a>, Cost)>,
    /// By how much the bound rises, and the work that the last round took.
    stride: Cost,
    last_round: Work,
    /// Without the present round.
    finished: Standing,
}

impl BoundedLayers<'_> {
    /// Begins again with better heuristics.
    fn renew(&mut self, turn: &Turn) -> Result<(), Halt> {
        let heuristics = turn.heuristics;
        self.finished = self.standing();
        (self.round, self.last_round) = (None, 0);
        (self.version, self.heuristics) = (
            Some(heuristics.version()),
            [heuristics.bound().cloned(), None],
        );

        if let Some(goals) = self.space.goals
            && !self.space.symmetry.has_mirror()
            && self.space.keeps_start()
        {
            let (heuristic, work) = self.problem.bound_to_start(goals, |request| {
                heuristics.bound_for(request, turn.table_allowance())
            })?;
            self.heuristics[1] = heuristic;
            self.finished.work += work;
        }
        Ok(())
    }
}

impl SearchEngine for BoundedLayers<'_> {
    fn method(&self) -> Method {
        Method::BoundedLayers
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        if self.version != Some(turn.heuristics.version()) {
            self.renew(turn)?;
            self.finished.lower_bound = self.finished.lower_bound.max(turn.start_bound);
        }
        while self.finished.work < turn.until && self.finished.lower_bound < turn.incumbent.cost() {
            let (search, bound) = match &mut self.round {
                Some(round) => round,
                None => {
                    let proven = self.finished.lower_bound;
                    let bound = (proven + self.stride).min(turn.incumbent.cost()) - 1;
                    let pruning = self
                        .heuristics
                        .clone()
                        .map(|heuristic| heuristic.map(|heuristic| Pruning { heuristic, bound }));
                    let search = Bidirectional::new(
                        self.space,
                        self.problem.aim,
                        pruning,
                        proven,
                        self.problem.context,
                    )?;
                    self.round.insert((search, bound))
                }
            };
            match search.run_until(turn.until - self.finished.work)? {
                Outcome::Exhausted if search.was_cut() => {}
                outcome => {
                    return Ok(outcome.status(Proof::Bound {
                        searched: self.standing().searched,
                    }));
                }
            }
            let (done, lower_bound) = (search.work(), *bound + 1);
            if self.last_round > 0 {
                let growth = (done as f64 / self.last_round as f64).max(1.01);
                let fitting = self.stride as f64 * tuning::ROUND_GROWTH.log(growth);
                self.stride = (fitting.round() as Cost).clamp(1, 2 * self.stride);
            }
            self.finished = Standing {
                lower_bound,
                ..self.standing()
            };
            self.finished.work += self.space.machine.size();
            (self.last_round, self.round) = (done, None);
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        let round = self
            .round
            .as_ref()
            .map(|round| round.0.standing())
            .unwrap_or_default();
        Standing {
            work: self.finished.work + round.work,
            searched: self.finished.searched + round.searched,
            ..self.finished
        }
    }
}
