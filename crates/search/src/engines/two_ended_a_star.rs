//! Best-first search from both ends, by the order of BAE* (Sadhukhan 2013; Alcázar and others 2020).
//!
//! A position's *level* is twice its cost, plus the bound on what is to come, less the bound on
//! what lies behind. So a detour is charged by both bounds, and each side covers only half of what
//! they miss. On a cheapest solution, a position's levels from the two ends add up to twice the
//! cost. With consistent bounds no step lowers a level, so each side is Dijkstra's search.
//!
//! Each side is a [`Frontier`] that defers repeats. An expanded position costs its key and about 28
//! bytes, and an open one its key and 8.

use super::frontier::{Frontier, Repeats, Successors, facing};
use crate::engines::{Aim, Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Engine, Halt, tuning};
use fewest_heuristics::{Estimate, Heuristic, Heuristics};
use fewest_model::{Cost, Proof};
use fewest_task::reports::answer::Verdict;
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::store::SearchTree;
use fewest_task::{Machine, PackedSpace, Positions, Symmetry, Transitions};
use std::sync::Arc;

pub(super) fn start<'a>(problem: &'a Problem<'a>, heuristics: &Heuristics) -> Started<'a> {
    let machine = problem.machine();
    if problem.aim != Aim::Path {
        return Ok(Err(Unfit::Question));
    }
    let dearest_step = machine.greatest_cost();
    // Only sorted rows are stored, and a bound need not be consistent across a sorting.
    if machine.has_compound_steps()
        || dearest_step > tuning::MAX_A_STAR_STEP
        || !machine.model().interchangeable.is_empty()
    {
        return Ok(Err(Unfit::Moves));
    }
    if problem.has_walker()? && problem.engine != Engine::TwoEndedAStar {
        return Ok(Err(Unfit::Moves));
    }
    if heuristics.consistent_bound().is_none() {
        return Ok(Err(Unfit::NoHeuristic));
    }
    let space = problem.space()?;
    let Some((backward, goals)) = space
        .backward
        .zip(space.goals)
        .filter(|ends| !ends.1.is_empty())
    else {
        return Ok(Err(Unfit::Goals));
    };
    let symmetry = match space.keeps_start()
        && space.symmetry.order() <= tuning::MAX_BOUNDED_IMAGES.into()
        && space.symmetry.can_list_images()
    {
        true => Arc::clone(&space.symmetry),
        false => Arc::new(Symmetry::none(machine)),
    };
    Ok(Ok(Box::new(TwoEndedAStar {
        problem,
        symmetry,
        ends: [(machine, problem.start), (backward, goals)],
        dearest_step,
        bounds: None,
        sides: Vec::new(),
        standing: Standing::default(),
    })))
}

struct TwoEndedAStar<'a> {
    problem: &'a Problem<'a>,
    symmetry: Arc<Symmetry>,
    /// The moves and the first positions of each side.
    ends: [(&'a Machine, &'a [u64]); 2],
    dearest_step: Cost,
    bounds: Option<Bounds>,
    /// With a mirror, the side from the start stands for both.
    sides: Vec<Frontier<'a>>,
    standing: Standing,
}

struct Bounds {
    version: u32,
    to_goal: Arc<dyn Heuristic>,
    /// `None` if the mirror gives it.
    to_start: Option<Arc<dyn Heuristic>>,
}

/// What the threads of one round share.
struct Round<'r> {
    machine: &'r Machine,
    symmetry: &'r Symmetry,
    bounds: &'r Bounds,
    is_backward: bool,
    /// What the other side has expanded; `None` if the mirror stands for that.
    other: Option<&'r SearchTree>,
    other_level: Cost,
    ceiling: Cost,
    budget: &'r Budget,
}

impl TwoEndedAStar<'_> {
    /// Begins again with better bounds; false if there is none on the way back.
    fn renew(&mut self, turn: &mut Turn) -> Result<bool, Halt> {
        let Some(to_goal) = turn.heuristics.consistent_bound().cloned() else {
            return Ok(false);
        };
        self.sides.clear();
        let mut to_start = None;
        if !self.symmetry.has_mirror() {
            let (bound, work) = self.problem.bound_to_start(self.ends[1].1, |request| {
                turn.heuristics
                    .consistent_bound_for(request, turn.table_allowance())
            })?;
            self.standing.work += work;
            if bound.is_none() {
                return Ok(false);
            }
            to_start = bound;
        }
        let context = self.problem.context;
        let count = 1 + usize::from(to_start.is_some());
        self.bounds = Some(Bounds {
            version: turn.heuristics.consistent_version(),
            to_goal,
            to_start,
        });
        for (machine, keys) in &self.ends[..count] {
            let space = PackedSpace::new(machine, Arc::clone(&self.symmetry));
            let roots = space.key(keys, context);
            self.sides.push(Frontier::new(
                Arc::new(space),
                &roots,
                Repeats::Deferred,
                context,
            )?);
        }
        Ok(true)
    }

    /// Expands some positions of one side's lowest level. `levels` are those of both sides.
    fn round(
        &mut self,
        side: usize,
        levels: [Cost; 2],
        ceiling: Cost,
        turn: &mut Turn,
    ) -> Result<(), Halt> {
        let (Some(bounds), Problem { start, context, .. }) = (&self.bounds, self.problem) else {
            return Ok(());
        };
        let (own, other) = facing(&mut self.sides, side);
        let Standing { work, searched, .. } = self.standing;
        let allowed = (turn.until - work).max(work / tuning::TWO_ENDED_OVERRUN_ONE_IN);
        let affordable = allowed / (1 + work / searched.max(1));
        // Large rounds are quicker, but a level far larger than all before it is probably the last,
        // and there small ones reach the other side sooner.
        let size = (own.taken_below_level / 16)
            .max(own.round_size())
            .clamp(64, tuning::LARGEST_TWO_ENDED_ROUND)
            .min(8 + affordable as usize)
            .min(1 + context.memory() / 8192 / start.len());
        let nodes = own.take(size, levels[side] + 1, &mut self.standing)?;
        let round = Round {
            machine: self.ends[0].0,
            symmetry: &self.symmetry,
            bounds,
            is_backward: side == 1,
            other,
            other_level: levels[1 - side],
            ceiling,
            budget: context,
        };
        self.standing.work += tuning::WORK_PER_ROUND;
        let finish = own.expand(&nodes, &mut self.standing, &|successors| {
            round.rate(successors)
        })?;
        if let Some(finish) = finish.filter(|finish| finish.cost < turn.incumbent.cost()) {
            let other = round.other.unwrap_or(&own.tree);
            let way = own.way_through(finish, other, Some(round.symmetry), round.is_backward);
            turn.incumbent
                .offer(self.sides[0].space.solution(start, &way, context)?);
        }
        Ok(())
    }
}

impl Round<'_> {
    /// The bounds on what is to come and on what lies behind each successor. Each is the greatest
    /// over a whole class, or it would not be consistent from class to class.
    fn bounds(&self, successors: &mut Successors) -> Result<[Vec<Estimate>; 2], Halt> {
        let mut images = self.symmetry.images(&successors.batch.keys);
        let count = images.len() / successors.batch.keys.len().max(1);
        let mut greatest = |heuristic: &Arc<dyn Heuristic>, images: &[u64]| {
            let positions = Positions::of(self.machine, images);
            successors.work += (1 + heuristic.work(positions.encoding)) * positions.len() as Work;
            let estimates = heuristic.estimates(positions, self.budget)?;
            let most = |class: &[Estimate]| class.iter().copied().fold(Estimate::ZERO, Ord::max);
            Ok::<_, Halt>(Vec::from_iter(
                estimates.chunks_exact(count.max(1)).map(most),
            ))
        };
        let Bounds {
            to_goal, to_start, ..
        } = self.bounds;
        let ahead = greatest(to_goal, &images)?;
        self.symmetry.mirror(&mut images);
        let mut bounds = [
            ahead,
            greatest(to_start.as_ref().unwrap_or(to_goal), &images)?,
        ];
        bounds.rotate_left(self.is_backward.into());
        Ok(bounds)
    }

    /// Opens successors by level, and looks for them on the other side.
    fn rate(&self, successors: &mut Successors) -> Result<(), Halt> {
        let encoding = Positions::of(self.machine, &[]).encoding;
        if self.bounds.to_goal.work(encoding) > tuning::CHEAPER_THAN_LOOKUP {
            successors.drop_repeats();
        }
        let ([ahead, behind], mut near_other) = (self.bounds(successors)?, Vec::new());
        for (index, (ahead, behind)) in ahead.iter().zip(behind).enumerate() {
            let (cost, bounds) = (successors.cost(index), ahead.bound().zip(behind.bound()));
            let Some((ahead, behind)) = bounds.filter(|(ahead, _)| cost + ahead < self.ceiling)
            else {
                continue;
            };
            // Its level on the other side is no less than this.
            if ahead + behind <= self.other_level || ahead == 0 {
                near_other.push(index);
            }
            let level = 2 * cost + ahead - behind;
            if level < self.ceiling {
                successors.open(index, (level, 0));
            }
        }
        let other = self.other.unwrap_or(successors.tree);
        successors.meet(&near_other, other, Some(self.symmetry));
        Ok(())
    }
}

impl SearchEngine for TwoEndedAStar<'_> {
    fn method(&self) -> Method {
        Method::TwoEndedAStar
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let is_stale = |bounds: &Bounds| bounds.version != turn.heuristics.consistent_version();
        if self.bounds.as_ref().is_none_or(is_stale) && !self.renew(turn)? {
            return Ok(Status::Withdrawn);
        }
        loop {
            let ceiling = turn.incumbent.cost().min(tuning::MAX_A_STAR_COST);
            self.sides
                .iter_mut()
                .try_for_each(|side| side.drop_from(ceiling))?;
            let levels =
                [0, self.sides.len() - 1].map(|side| self.sides[side].level().unwrap_or(ceiling));
            let lower_bound = (levels[0] + levels[1]).div_ceil(2).min(ceiling);
            if turn.incumbent.best.is_none() && lower_bound >= tuning::MAX_A_STAR_COST / 2 {
                let is_exhausted = |side: &Frontier| {
                    side.level().is_none()
                        && (side.tree.len() as Cost)
                            < tuning::MAX_A_STAR_COST / 4 / self.dearest_step
                };
                return Ok(match self.sides.iter().any(is_exhausted) {
                    true => Status::Decided(Verdict::Unsolvable(Proof::Bound {
                        searched: self.standing.searched,
                    })),
                    false => Status::Withdrawn,
                });
            }
            self.standing.lower_bound = self.standing.lower_bound.max(lower_bound);
            if lower_bound == ceiling {
                return Ok(Status::Withdrawn);
            }
            if self.standing.work >= turn.until {
                return Ok(Status::Paused);
            }
            // A level adds to the bound only when it is finished, so they go by turns, a level each.
            self.round(usize::from(levels[1] < levels[0]), levels, ceiling, turn)?;
        }
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
