//! Best-first search: A* (Hart, Nilsson and Raphael 1968), and greedy search that starts again as
//! weighted A* after each solution (Richter, Thayer and Ruml 2010).
//!
//! It goes in rounds. Threads expand the best few open positions, and the tree takes in their
//! successors in a fixed order, so the number of threads changes nothing. With a quick heuristic,
//! A* stores only the successors that it needs now (partial expansion; Yoshizumi and others 2000).

use crate::answer::Verdict;
use crate::budget::{Budget, Reservation, Work};
use crate::engine::Engine;
use crate::engines::{Aim, Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::event::{HeuristicKind, Method, Unfit};
use crate::heuristics::{Estimate, Heuristic, Heuristics, Request, bound_of_kind};
use crate::key::nth;
use crate::store::{Candidates, NodeId, SearchTree};
use crate::task::{Backward, Batch, Encoding, PackedSpace, Positions, StateSpace};
use crate::{Halt, Limit, tuning};
use fastrand::Rng;
use fewest_model::{Cost, Proof};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) fn start_a_star<'a>(problem: &'a Problem<'a>, heuristics: &Heuristics) -> Started<'a> {
    let machine = problem.machine();
    if problem.aim != Aim::Path {
        return Ok(Err(Unfit::Question));
    }
    if machine.greatest_cost() > tuning::MAX_A_STAR_STEP {
        return Ok(Err(Unfit::Moves));
    }
    let space: Arc<dyn StateSpace> = match problem.piece_lists(false)? {
        Some(lists) => lists,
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

/// The order's value, then the parts of the estimate.
type Priority = (u64, u32);

/// A node, with its cost when it was queued.
type Queued = (NodeId, u32);

struct BestFirst<'a> {
    problem: &'a Problem<'a>,
    space: Arc<dyn StateSpace + 'a>,
    order: Order,
    /// For a space whose goal is not the task's.
    own_heuristic: Option<Arc<dyn Heuristic>>,
    tree: SearchTree,
    open: BTreeMap<Priority, Vec<Queued>>,
    open_len: usize,
    open_memory: Reservation,
    /// The version of the heuristics at the last fresh start, and the work done by then.
    began: Option<(u32, Work)>,
    expanded: usize,
    /// How far down the open list the present dive has come.
    dive: Option<Priority>,
    random: Rng,
    standing: Standing,
}

/// What the threads of one round share.
struct Round<'r> {
    space: &'r dyn StateSpace,
    tree: &'r SearchTree,
    heuristic: Option<&'r Arc<dyn Heuristic>>,
    budget: &'r Budget,
    order: Order,
    /// The order's value for the first position of the round.
    level: u64,
    /// Only cheaper solutions are wanted.
    ceiling: Cost,
    least_step: Cost,
    is_partial: bool,
}

/// What one job found: successors, each with its priority or `None` at a goal, and positions to
/// expand again later.
type Expansion = (Candidates<Option<Priority>>, Vec<(Priority, Queued)>, Work);

impl<'a> BestFirst<'a> {
    fn new(
        problem: &'a Problem<'a>,
        space: Arc<dyn StateSpace + 'a>,
        order: Order,
    ) -> Result<Self, Limit> {
        Ok(Self {
            tree: SearchTree::new(space.words(), problem.context)?,
            problem,
            space,
            order,
            open: BTreeMap::new(),
            own_heuristic: None,
            open_len: 0,
            open_memory: problem.context.empty_reservation(),
            began: None,
            expanded: 0,
            dive: None,
            random: Rng::with_seed(0),
            standing: Standing::default(),
        })
    }

    fn begin(&mut self, version: u32) -> Result<(), Limit> {
        let context = self.problem.context;
        self.tree = SearchTree::new(self.space.words(), context)?;
        let root = Candidates::roots(
            &self.space.key(self.problem.start, context),
            self.space.words(),
            (),
        );
        let nodes = self
            .tree
            .insert(&[root], false, context, |taken| taken)?
            .concat();
        self.open = BTreeMap::from([((0, 0), vec![(nodes[0].0, 0)])]);
        (self.open_len, self.expanded, self.began) = (1, 0, Some((version, self.standing.work)));
        Ok(())
    }

    /// The best open positions, the newest first. For A*, all have one bound.
    fn pop(&mut self, level: u64) -> Vec<Queued> {
        let wanted = (self.expanded / tuning::EXPANSIONS_PER_ROUND_SIZE)
            .clamp(tuning::SMALLEST_ROUND, tuning::LARGEST_ROUND);
        let wanted = wanted.min(1 + self.problem.context.memory() / 4096 / self.space.words() / 16);
        let mut taken = if self.order == Order::Weighted(0) {
            self.dive(wanted / 2)
        } else {
            Vec::new()
        };
        while taken.len() < wanted
            && let Some(mut bucket) = self
                .open
                .first_entry()
                .filter(|bucket| self.order != Order::Cheapest || bucket.key().0 == level)
        {
            let nodes = bucket.get_mut();
            taken.extend(nodes.drain(nodes.len().saturating_sub(wanted - taken.len())..));
            if nodes.is_empty() {
                bucket.remove();
            }
        }
        (self.open_len, self.expanded) = (self.open_len - taken.len(), self.expanded + taken.len());
        taken
    }

    /// Greedy search can sink all its work in one dead end. So half goes to dives, which begin at a
    /// random estimate and take the newest positions of each lower one (compare Xie and others 2014).
    fn dive(&mut self, wanted: usize) -> Vec<Queued> {
        let onward = self
            .dive
            .and_then(|above| self.open.range(..above).next_back())
            .map(|bucket| *bucket.0);
        self.dive = onward.or_else(|| self.random.choice(self.open.keys()).copied());
        let Some((priority, nodes)) = self
            .dive
            .and_then(|priority| Some((priority, self.open.get_mut(&priority)?)))
        else {
            return Vec::new();
        };
        let end = if onward.is_some() {
            nodes.len()
        } else {
            self.random.usize(1..=nodes.len())
        };
        let taken = (end.saturating_sub(wanted)..end)
            .rev()
            .map(|index| nodes.swap_remove(index))
            .collect();
        if nodes.is_empty() {
            self.open.remove(&priority);
        }
        taken
    }

    fn queue(&mut self, nodes: &[(Priority, Queued)]) -> Result<(), Limit> {
        self.open_len += nodes.len();
        self.open_memory
            .resize(2 * size_of::<Queued>() * self.open_len + 100 * self.open.len())?;
        for alike in nodes.chunk_by(|a, b| a.0 == b.0) {
            self.open
                .entry(alike[0].0)
                .or_default()
                .extend(alike.iter().map(|node| node.1));
        }
        Ok(())
    }

    /// Expands some positions, and gives the cheapest goal that it reached.
    fn round(
        &mut self,
        level: u64,
        heuristic: Option<&Arc<dyn Heuristic>>,
        ceiling: Cost,
    ) -> Result<Option<NodeId>, Halt> {
        let (context, encoding) = (self.problem.context, self.space.encoding());
        let has_walks =
            matches!(encoding, Encoding::Listed(lists) if lists.pieces.walker.is_some());
        let is_quick =
            heuristic.is_some_and(|heuristic| heuristic.work(encoding) <= tuning::QUICK_HEURISTIC);
        let taken = self.pop(level);
        let round = Round {
            space: &*self.space,
            tree: &self.tree,
            heuristic,
            budget: context,
            order: self.order,
            level,
            ceiling,
            least_step: self.problem.least_step,
            is_partial: self.order == Order::Cheapest
                && is_quick
                && !has_walks
                && self.problem.has_unit_costs,
        };
        let jobs =
            Vec::from_iter(taken.chunks((taken.len() / 8).clamp(tuning::SMALLEST_ROUND * 2, 256)));
        let mut candidates = Vec::new();
        let mut memory = context.empty_reservation();
        for expansion in context.run_jobs(jobs.len(), |job| round.expand(jobs[job])) {
            let (found, later, work) = expansion?;
            memory.grow(found.len() * (64 + 16 * self.space.words()))?;
            self.standing.work += work + found.len() as Work * tuning::WORK_PER_STORED_POSITION;
            candidates.push(found);
            self.queue(&later)?;
        }
        let file = |taken: Vec<(NodeId, u32, Option<Priority>)>| {
            let goal = taken
                .iter()
                .filter(|node| node.2.is_none())
                .map(|node| (node.1, node.0))
                .min();
            let mut open = Vec::with_capacity(taken.len());
            open.extend(
                taken
                    .iter()
                    .filter_map(|&(node, cost, priority)| Some((priority?, (node, cost)))),
            );
            open.sort_by_key(|node| node.0);
            (open, goal)
        };
        let (before, mut goals) = (self.tree.len(), Vec::new());
        for (open, goal) in
            self.tree
                .insert(&candidates, self.order != Order::Weighted(0), context, file)?
        {
            self.queue(&open)?;
            goals.extend(goal);
        }
        self.standing.searched += (self.tree.len() - before) as u64;
        self.standing.work += tuning::WORK_PER_ROUND;
        Ok(goals.into_iter().min().map(|goal| goal.1))
    }
}

impl Round<'_> {
    fn expand(&self, nodes: &[Queued]) -> Result<Expansion, Halt> {
        self.budget.check()?;
        let (tree, words) = (self.tree, self.space.words());
        nodes.iter().for_each(|node| tree.prefetch(node.0));
        let nodes = Vec::from_iter(
            nodes
                .iter()
                .copied()
                .filter(|&(node, cost)| tree.cost(node) == cost),
        );
        let keys = Vec::from_iter(nodes.iter().flat_map(|node| tree.key(node.0)).copied());
        let (mut generator, mut batch) = (self.space.generator(self.budget), Batch::default());
        let mut work = generator.expand(&keys, &mut batch)? + 4 * nodes.len() as Work;
        for (cost, &source) in batch.costs.iter_mut().zip(&batch.sources) {
            *cost = cost
                .saturating_add(nodes[source as usize].1)
                .min(u32::MAX - 1);
        }
        if !self.is_partial {
            work += 3 * batch.costs.len() as Work;
            let known = tree.costs_of(&batch.keys);
            let reopens = self.order != Order::Weighted(0);
            batch.retain(|index, cost| known[index] == u32::MAX || reopens && cost < known[index]);
        }
        let positions = Positions {
            keys: &batch.keys,
            encoding: self.space.encoding(),
        };
        let mut estimates = vec![Estimate::ZERO; batch.costs.len()];
        if let Some(heuristic) = self.heuristic {
            heuristic.estimate(positions, &mut estimates, self.budget)?;
            work += heuristic.work(positions.encoding) * estimates.len() as Work;
        }
        let is_admissible = self
            .heuristic
            .is_none_or(|heuristic| heuristic.is_admissible());
        let (mut found, mut next_level) = (
            Vec::with_capacity(estimates.len()),
            vec![(u64::MAX, 0); nodes.len()],
        );
        for (index, estimate) in estimates.iter().enumerate() {
            let Some((estimate, bound)) = estimate.parts().zip(estimate.bound()) else {
                continue;
            };
            let (key, cost, source) = (
                nth(&batch.keys, words, index),
                batch.costs[index],
                batch.sources[index] as usize,
            );
            let bound = if is_admissible { bound } else { 0 };
            let is_goal = bound == 0 && generator.is_goal(key)?;
            let total = Cost::from(cost)
                + if is_goal {
                    0
                } else {
                    bound.max(self.least_step)
                };
            if total >= self.ceiling {
                continue;
            }
            if self.is_partial && total > self.level && !is_goal {
                next_level[source] = next_level[source].min((total, estimate));
                continue;
            }
            let value = match self.order {
                Order::Cheapest => total.max(self.level),
                Order::Weighted(step) => {
                    Cost::from(estimate) + Cost::from(cost) * tuning::GREEDY_COST_WEIGHTS[step]
                }
            };
            found.push((
                index as u32,
                (
                    cost,
                    Some(nodes[source].0),
                    (!is_goal).then_some((value, estimate)),
                ),
            ));
        }
        let later = next_level
            .into_iter()
            .zip(nodes)
            .filter(|node| node.0.0 != u64::MAX);
        let mut later = Vec::from_iter(later);
        later.sort_by_key(|node| node.0);
        Ok((
            Candidates::new(&batch.keys, words, words, &found),
            later,
            work,
        ))
    }
}

impl SearchEngine for BestFirst<'_> {
    fn method(&self) -> Method {
        if self.order == Order::Cheapest {
            Method::AStar
        } else {
            Method::Greedy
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
            && matches!(self.space.encoding(), Encoding::Packed(_))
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
            let level = self.open.first_key_value().map(|bucket| bucket.0.0);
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
            let Some(goal) = self.round(level, heuristic, turn.incumbent.cost())? else {
                continue;
            };
            turn.incumbent.offer(self.space.solution(
                self.problem.start,
                &self.tree.chain(goal),
                self.problem.context,
            )?);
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
