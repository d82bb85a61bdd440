//! A* (Hart, Nilsson and Raphael 1968), and greedy search that starts again as weighted A* after
//! each solution (Richter, Thayer and Ruml 2010). Both run on a [`Frontier`], where a position costs
//! its key and about 36 bytes.
//!
//! With a quick heuristic, A* stores only the successors that it needs now, and expands their parent
//! again for the rest (partial expansion; Yoshizumi and others 2000).

use super::frontier::{Finish, Frontier, Repeats};
use crate::engines::{Aim, Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit, tuning};
use fewest_heuristics::{Estimate, Heuristic, Heuristics, Request, bound_of_kind};
use fewest_model::{Cost, Proof};
use fewest_task::reports::answer::Verdict;
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::{HeuristicKind, Method, Unfit};
use fewest_task::resources::budget::Work;
use fewest_task::{Backward, Encoding, PackedSpace, Positions, Transitions};
use std::sync::Arc;

pub(super) fn start_a_star<'a>(problem: &'a Problem<'a>, heuristics: &Heuristics) -> Started<'a> {
    let machine = problem.machine();
    if problem.aim != Aim::Path {
        return Ok(Err(Unfit::Question));
    }
    if machine.greatest_cost() > tuning::MAX_A_STAR_STEP {
        return Ok(Err(Unfit::Moves));
    }
    let space: Arc<dyn Transitions> = match problem.special_space(false)? {
        Some(space) => space,
        None if heuristics.bound().is_none() && machine.model().has_unit_costs() => {
            return Ok(Err(Unfit::NoHeuristic));
        }
        // Symmetry is worth using, but not worth waiting for.
        None => Arc::new(match problem.space.get() {
            Some(space) => PackedSpace::new(machine, Arc::clone(&space.symmetry)),
            None => PackedSpace::plain(machine),
        }),
    };
    Ok(Ok(Box::new(BestFirst::new(
        problem,
        space,
        Order::Cheapest,
    )?)))
}

pub(super) fn start_greedy<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    Ok(Ok(Box::new(BestFirst::new(
        problem,
        problem.plain_space(true)?,
        Order::Weighted(0),
    )?)))
}

pub(super) fn start_a_star_backward<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let walks_freely = problem.task.pieces(problem.context)?.is_some_and(|pieces| {
        pieces
            .walker
            .as_ref()
            .is_some_and(|walker| walker.step_cost == 0)
    });
    match problem.aim == Aim::Path
        && walks_freely
        && problem.machine().greatest_cost() <= tuning::MAX_A_STAR_STEP
    {
        true => start_backward(problem, Order::Cheapest),
        false => Ok(Err(Unfit::Moves)),
    }
}

pub(super) fn start_greedy_backward<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    start_backward(problem, Order::Weighted(0))
}

fn start_backward<'a>(problem: &'a Problem<'a>, order: Order) -> Started<'a> {
    let Some(space) = Backward::new(problem.task, problem.start, problem.context)? else {
        return Ok(Err(Unfit::Goals));
    };
    let request = Request {
        task: &space.task,
        start: space.task.machine.start(),
        ..problem.request()
    };
    let own_heuristic = match bound_of_kind(HeuristicKind::Matching, &request) {
        Err(Halt::Limit(limit)) => return Err(limit),
        Ok(Some(heuristic)) => Some(heuristic),
        _ => return Ok(Err(Unfit::NoHeuristic)),
    };
    Ok(Ok(Box::new(BestFirst {
        own_heuristic,
        ..BestFirst::new(problem, Arc::new(space), order)?
    })))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    /// By a lower bound on the cost of a solution.
    Cheapest,
    /// By the estimate, plus the cost so far times this one of [`tuning::GREEDY_COST_WEIGHTS`].
    Weighted(usize),
}

impl Order {
    fn repeats(self) -> Repeats {
        match self {
            Self::Weighted(0) => Repeats::Dropped,
            _ => Repeats::Reopened,
        }
    }
}

struct BestFirst<'a> {
    problem: &'a Problem<'a>,
    order: Order,
    /// For a space whose goal is not the task's.
    own_heuristic: Option<Arc<dyn Heuristic>>,
    /// A priority is the order's value, and then the parts of the estimate.
    frontier: Frontier<'a>,
    /// The version of the heuristics at the last fresh start, and the work done by then.
    began: Option<(u32, Work)>,
    standing: Standing,
}

impl<'a> BestFirst<'a> {
    fn new(
        problem: &'a Problem<'a>,
        space: Arc<dyn Transitions + 'a>,
        order: Order,
    ) -> Result<Self, Limit> {
        Ok(Self {
            problem,
            order,
            own_heuristic: None,
            frontier: Frontier::new(space, &[], order.repeats(), problem.context)?,
            began: None,
            standing: Standing::default(),
        })
    }

    fn begin(&mut self, version: u32) -> Result<(), Limit> {
        let (context, space) = (self.problem.context, Arc::clone(&self.frontier.space));
        let root = space.key(self.problem.start, context);
        self.frontier = Frontier::new(space, &root, self.order.repeats(), context)?;
        self.began = Some((version, self.standing.work));
        Ok(())
    }

    /// Expands some positions from `level` on, and gives the cheapest step to a goal that it found.
    /// Only solutions cheaper than `ceiling` are wanted.
    fn round(
        &mut self,
        level: Cost,
        heuristic: Option<&Arc<dyn Heuristic>>,
        ceiling: Cost,
    ) -> Result<Option<Finish>, Halt> {
        let (frontier, order, problem) = (&mut self.frontier, self.order, self.problem);
        let (size, is_optimal) = (frontier.round_size(), order == Order::Cheapest);
        // Greedy search can sink all its work in one dead end, so half of it goes to dives.
        let mut nodes = match order {
            Order::Weighted(0) => frontier.dive(size / 2)?,
            _ => Vec::new(),
        };
        let limit = if is_optimal { level + 1 } else { Cost::MAX };
        nodes.extend(frontier.take(size - nodes.len(), limit, &mut self.standing)?);
        let space = Arc::clone(&frontier.space);
        let (encoding, context, least_step) =
            (space.encoding(), problem.context, problem.least_step);
        let has_walks = matches!(encoding, Encoding::Listed(it) if it.pieces.walker.is_some());
        let is_quick = heuristic.is_some_and(|it| it.work(encoding) <= tuning::QUICK_HEURISTIC);
        let is_partial = is_optimal && is_quick && !has_walks && problem.has_unit_costs;
        let is_admissible = heuristic.is_none_or(|it| it.is_admissible());
        self.standing.work += tuning::WORK_PER_ROUND;
        frontier.expand(&nodes, &mut self.standing, &|successors| {
            if !is_partial {
                successors.drop_repeats();
            }
            let mut estimates = vec![Estimate::ZERO; successors.len()];
            if let Some(heuristic) = heuristic {
                let keys = &successors.batch.keys;
                heuristic.estimate(Positions { keys, encoding }, &mut estimates, context)?;
                successors.work += heuristic.work(encoding) * estimates.len() as Work;
            }
            // For each parent, the best priority of the successors that are put off.
            let mut put_off = vec![(Cost::MAX, 0); successors.nodes.len()];
            for (index, estimate) in estimates.iter().enumerate() {
                let Some((estimate, bound)) = estimate.parts().zip(estimate.bound()) else {
                    continue;
                };
                let cost = successors.cost(index);
                let bound = if is_admissible { bound } else { 0 };
                let total = cost + bound.max(least_step);
                if bound == 0 && successors.is_goal(index)? {
                    successors.finish(index, 0);
                } else if total >= ceiling {
                    continue;
                } else if let Order::Weighted(step) = order {
                    let value = Cost::from(estimate) + cost * tuning::GREEDY_COST_WEIGHTS[step];
                    successors.open(index, (value, estimate));
                } else if is_partial && total > level {
                    let best = &mut put_off[successors.batch.sources[index] as usize];
                    *best = (total, estimate).min(*best);
                } else {
                    successors.open(index, (total.max(level), estimate));
                }
            }
            for (&node, priority) in successors.nodes.iter().zip(put_off) {
                if priority.0 != Cost::MAX {
                    successors.postpone(node, priority);
                }
            }
            Ok(())
        })
    }
}

impl SearchEngine for BestFirst<'_> {
    fn method(&self) -> Method {
        // Only a search from the goal has a heuristic of its own.
        match (self.order, self.own_heuristic.is_some()) {
            (Order::Cheapest, false) => Method::AStar,
            (Order::Cheapest, true) => Method::BackwardAStar,
            (Order::Weighted(_), false) => Method::Greedy,
            (Order::Weighted(_), true) => Method::BackwardGreedy,
        }
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let (heuristics, is_optimal) = (turn.heuristics, self.order == Order::Cheapest);
        let heuristic = if is_optimal {
            heuristics.bound()
        } else {
            heuristics.best_guide()
        };
        // Bounded layers then do all that A* does, and need go only half way.
        let has_mirror = self
            .problem
            .space
            .get()
            .is_some_and(|space| space.symmetry.has_mirror());
        if is_optimal
            && has_mirror
            && self.problem.has_unit_costs
            && self.problem.engine != Engine::AStar
            && heuristic.is_some()
            && matches!(self.frontier.space.encoding(), Encoding::Packed(_))
        {
            return Ok(Status::Withdrawn);
        }
        let own_heuristic = self.own_heuristic.clone();
        let heuristic = own_heuristic.as_ref().or(heuristic);
        if heuristic.is_none() && !is_optimal {
            return Ok(Status::Paused);
        }
        // A* can go on with a better bound, unless that is beyond all it has proven. Greedy search
        // is stuck with the choices that it has made.
        let is_stale = |(version, work)| match is_optimal {
            _ if version == heuristics.version() || own_heuristic.is_some() => false,
            true => turn.start_bound > self.standing.lower_bound,
            false => self.standing.work >= 2 * work,
        };
        if self.began.is_none_or(is_stale) {
            self.begin(heuristics.version())?;
        }
        while self.standing.work < turn.until {
            let level = self.frontier.level();
            if is_optimal {
                self.standing.lower_bound = level
                    .unwrap_or(Cost::MAX)
                    .max(turn.start_bound)
                    .min(turn.incumbent.cost());
            }
            let level = match (level, &turn.incumbent.best) {
                (None, None) => {
                    return Ok(Status::Decided(Verdict::Unsolvable(Proof::Bound {
                        searched: self.standing.searched,
                    })));
                }
                (None, Some(_)) => return Ok(Status::Withdrawn),
                (Some(level), _)
                    if is_optimal
                        && level >= turn.incumbent.cost().min(tuning::MAX_A_STAR_COST) =>
                {
                    return Ok(Status::Withdrawn);
                }
                (Some(level), _) => level,
            };
            let ceiling = turn.incumbent.cost();
            let finish = self.round(level, heuristic, ceiling)?;
            let Some(finish) = finish.filter(|finish| finish.cost < ceiling) else {
                continue;
            };
            let (way, Problem { start, context, .. }) = (self.frontier.way(finish), self.problem);
            turn.incumbent
                .offer(self.frontier.space.solution(start, &way, context)?);
            if let Order::Weighted(step) = self.order {
                if step + 1 < tuning::GREEDY_COST_WEIGHTS.len() {
                    self.order = Order::Weighted(step + 1);
                    self.begin(heuristics.version())?;
                }
                break;
            }
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
