//! Best-first search from both ends, by the order of BAE* (Sadhukhan 2013; Alcázar and others 2020).
//!
//! A position's *level* is twice its cost, plus the bound on what is to come, less the bound on
//! what lies behind. So a detour is charged by both bounds, and each side covers only half of what
//! they miss. On a cheapest solution, a position's levels from the two ends add up to twice the
//! cost. With consistent bounds no step lowers a level, so each side is Dijkstra's search.

mod round;
mod side;

use crate::answer::{Solution, Verdict};
use crate::budget::Work;
use crate::engines::{Aim, Problem, SearchEngine, Space, Standing, Started, Status, Turn};
use crate::event::{Method, Unfit};
use crate::heuristics::Heuristics;
use crate::store::{Candidates, NodeId, SearchTree};
use crate::task::{Machine, Symmetry};
use crate::{Engine, Halt, tuning};
use fewest_model::{Cost, Proof};
use round::{Bounds, Round};
use side::Side;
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
        space: Space { symmetry, ..*space },
        ends: [(machine, problem.start), (backward, goals)],
        dearest_step,
        bounds: None,
        sides: Vec::new(),
        standing: Standing::default(),
    })))
}

struct TwoEndedAStar<'a> {
    problem: &'a Problem<'a>,
    space: Space<'a>,
    /// The moves and the first positions of each side.
    ends: [(&'a Machine, &'a [u64]); 2],
    dearest_step: Cost,
    bounds: Option<Bounds>,
    /// With a mirror, the side from the start stands for both.
    sides: Vec<Side>,
    standing: Standing,
}

impl TwoEndedAStar<'_> {
    /// Begins again with better bounds; false if there is none on the way back.
    fn renew(&mut self, turn: &mut Turn) -> Result<bool, Halt> {
        let Some(to_goal) = turn.heuristics.consistent_bound().cloned() else {
            return Ok(false);
        };
        self.sides.clear();
        let mut to_start = None;
        if !self.space.symmetry.has_mirror() {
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
        let mut first_nodes = Vec::new();
        for (machine, keys) in &self.ends[..count] {
            let mut keys = keys.to_vec();
            self.space.symmetry.canonicalize(&mut keys);
            let roots = Candidates::roots(&keys, machine.words(), ());
            let mut expanded = SearchTree::new(machine.words(), context)?;
            first_nodes.push(
                expanded
                    .insert(&[roots], false, context, nodes_of)?
                    .concat(),
            );
            self.sides.push(Side::new(expanded, context));
        }
        for (side, nodes) in first_nodes.iter().enumerate() {
            self.expand(side, nodes, turn)?;
        }
        Ok(true)
    }

    fn round(&mut self, side: usize, turn: &mut Turn) -> Result<(), Halt> {
        let (context, words) = (self.problem.context, self.space.machine.words());
        let Standing { work, searched, .. } = self.standing;
        let allowed = (turn.until - work).max(work / tuning::TWO_ENDED_OVERRUN_ONE_IN);
        let affordable = allowed / (1 + work / searched.max(1));
        let own = &mut self.sides[side];
        let size = (own.expanded.len() / 16)
            .clamp(64, tuning::LARGEST_TWO_ENDED_ROUND)
            .min(8 + affordable as usize)
            .min(1 + context.memory() / 8192 / words);
        let lists = own.pop(size * (words + 1))?;
        let jobs = Vec::from_iter(
            lists.chunks(
                lists
                    .len()
                    .div_ceil(1 + lists.iter().map(Vec::len).sum::<usize>() / 8192),
            ),
        );
        let candidates = context.run_jobs(jobs.len(), |job| {
            let entries = jobs[job].concat();
            let arrival = |entry: &[u64]| {
                (
                    (entry[words] >> 32) as u32,
                    Some(entry[words] as NodeId),
                    (),
                )
            };
            let arrivals = Vec::from_iter((0..).zip(entries.chunks_exact(words + 1).map(arrival)));
            Candidates::new(&entries, words, words + 1, &arrivals)
        });
        let nodes = own
            .expanded
            .insert(&candidates, false, context, nodes_of)?
            .concat();
        let work = candidates.iter().map(Candidates::len).sum::<usize>() as Work * 3
            + tuning::WORK_PER_ROUND;
        self.standing.work += work;
        self.expand(side, &nodes, turn)
    }

    /// `nodes` have just joined the side's tree.
    fn expand(&mut self, side: usize, nodes: &[NodeId], turn: &mut Turn) -> Result<(), Halt> {
        let (context, Some(bounds)) = (self.problem.context, &self.bounds) else {
            return Ok(());
        };
        let round = Round {
            machine: self.ends[side].0,
            space: &self.space,
            bounds,
            sides: &self.sides,
            side,
            ceiling: turn.incumbent.cost().min(tuning::MAX_A_STAR_COST),
            budget: context,
        };
        let jobs = Vec::from_iter(nodes.chunks((nodes.len() / 4).clamp(32, 512)));
        let mut meetings = Vec::new();
        for expansion in context.run_jobs(jobs.len(), |job| round.expand(jobs[job])) {
            let (expansion, own) = (expansion?, &mut self.sides[side]);
            self.standing.work += expansion.work;
            meetings.extend(expansion.meeting);
            for (level, entries) in expansion.successors {
                own.queue(level, entries)?;
            }
        }
        self.standing.searched += nodes.len() as u64;
        if let Some((_, parent, middle)) = meetings
            .into_iter()
            .min()
            .filter(|meeting| meeting.0 < turn.incumbent.cost())
        {
            turn.incumbent.offer(self.solution(side, parent, middle)?);
        }
        Ok(())
    }

    fn solution(
        &self,
        side: usize,
        parent: NodeId,
        mut middle: Vec<u64>,
    ) -> Result<Solution, Halt> {
        let (symmetry, other) = (
            &self.space.symmetry,
            &self.sides[(side + 1) % self.sides.len()].expanded,
        );
        symmetry.reflect(&mut middle);
        let own = self.sides[side].expanded.chain(parent);
        let mut theirs = other.chain(other.find(&middle).expect("they met there"));
        symmetry.reflect(&mut theirs);
        let mut classes = Vec::from_iter(
            own.chunks_exact(middle.len())
                .chain(theirs.rchunks_exact(middle.len())),
        );
        if side == 1 {
            classes.reverse();
        }
        self.space.solution(classes.into_iter())
    }
}

fn nodes_of(taken: Vec<(NodeId, u32, ())>) -> Vec<NodeId> {
    taken.into_iter().map(|node| node.0).collect()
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
            let levels = [0, self.sides.len() - 1].map(|side| self.sides[side].level(ceiling));
            let lower_bound = (levels[0] + levels[1]).div_ceil(2).min(ceiling);
            if turn.incumbent.best.is_none() && lower_bound >= tuning::MAX_A_STAR_COST / 2 {
                let is_exhausted = |side: &Side| {
                    side.waiting.is_empty()
                        && (side.expanded.len() as Cost)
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
            let open = (0..self.sides.len()).filter(|&side| !self.sides[side].waiting.is_empty());
            // A level adds to the bound only when it is finished, so they go by turns, a level each.
            let side = open.min_by_key(|&side| (levels[side], side)).unwrap_or(0);
            self.round(side, turn)?;
        }
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
