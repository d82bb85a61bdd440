//! Breadth-first heuristic search (Zhou and Hansen 2006): layers pruned by a heuristic, under a
//! rising bound. Unlike A*, it works from both ends, uses a mirror, and counts.

use crate::Halt;
use crate::budget::Work;
use crate::engine::Engine;
use crate::engines::{
    Aim, Bidirectional, Outcome, Problem, Pruning, SearchEngine, Space, Standing, Started, Status,
    Turn,
};
use crate::event::{Method, Unfit};
use crate::heuristics::{Heuristic, Heuristics, Request};
use crate::task::exactly;
use fewest_model::{Cost, Proof};
use std::sync::Arc;

pub(super) fn start<'a>(problem: &'a Problem<'a>, heuristics: &Heuristics) -> Started<'a> {
    if !problem.machine().model().has_unit_costs() {
        return Ok(Err(Unfit::Moves));
    }
    // A* goes from push to push there, while layers would go through every step of every walk.
    let has_walker = problem
        .task
        .pieces(problem.context)?
        .is_some_and(|pieces| pieces.is_exact && pieces.walker.is_some());
    if has_walker && problem.aim == Aim::Path && problem.engine != Engine::Bounded {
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
    fn renew(&mut self, heuristics: &Heuristics) -> Result<(), Halt> {
        let (
            Space {
                machine,
                start,
                goals,
                symmetry,
                ..
            },
            context,
        ) = (self.space, self.problem.context);
        self.finished = self.standing();
        (self.round, self.stride, self.last_round) = (None, 1, 0);
        (self.version, self.heuristics) = (
            Some(heuristics.version),
            [heuristics.bound().cloned(), None],
        );

        // A class has one distance from the start only if the symmetries leave the start alone.
        if let Some(goals) =
            goals.filter(|_| !symmetry.has_mirror() && symmetry.class_size(start) == 1u8.into())
            && let Some(goal) = goals.get(..machine.words())
            && let Some(task) = self.problem.task.reversed(
                machine.unpack(goal),
                exactly(&machine.unpack(start)),
                context,
            )?
        {
            let context = &context.quiet();
            let request = Request {
                task: &task,
                start: task.machine.start(),
                context,
                tables: self.problem.tables,
            };
            let (heuristic, work) = heuristics.bound_for(&request)?;
            self.heuristics[1] = heuristic;
            self.finished.work += work + 20 * machine.size();
        }
        Ok(())
    }
}

impl SearchEngine for BoundedLayers<'_> {
    fn method(&self) -> Method {
        Method::BoundedLayers
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        if self.version != Some(turn.heuristics.version) {
            self.renew(turn.heuristics)?;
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
            self.stride = if done < 2 * self.last_round {
                self.stride * 2
            } else {
                self.stride.div_ceil(2)
            };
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
