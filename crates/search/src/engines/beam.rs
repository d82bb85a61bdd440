//! Beam search: keeps the most promising positions of each layer, and begins again with a wider
//! beam when one ends. Each heuristic takes its turn as the guide, and the most successful gets
//! most of the work.
//!
//! Depth-first search is at the mercy of the order of the moves, where one bad early move hides
//! millions of dead ends. A beam is not.

use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit, tuning};
use fewest_heuristics::{Estimate, GuideId, Heuristic, Heuristics, UNIT};
use fewest_model::{Cost, Proof};
use fewest_task::key::{hash, nth};
use fewest_task::reports::answer::{Solution, Verdict};
use fewest_task::reports::event::Method;
use fewest_task::resources::budget::{Budget, Reservation, Work};
use fewest_task::resources::context::locked;
use fewest_task::store::{BudgetedVec, KeySet};
use fewest_task::{Batch, Positions, Transitions};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    Ok(Ok(Box::new(Beams {
        problem,
        space: problem.plain_space(true)?,
        is_improving: false,
        records: BTreeMap::new(),
        beam: None,
        standing: Standing::default(),
    })))
}

struct Beams<'a> {
    problem: &'a Problem<'a>,
    space: Arc<dyn Transitions + 'a>,
    /// Whether there is a solution. Until then a walker's steps are not counted, which is quicker.
    is_improving: bool,
    records: BTreeMap<GuideId, Record>,
    beam: Option<Beam>,
    standing: Standing,
}

/// How one guide has done.
struct Record {
    /// Of its next beam; 0 once one did not fit in memory.
    width: usize,
    work: Work,
    /// Of the tables that it had last time.
    entries: u64,
    cheapest: Cost,
}

struct Beam {
    id: GuideId,
    guide: Arc<dyn Heuristic>,
    width: usize,
    /// What the estimate counts for, beside the cost so far.
    weight: u64,
    /// Every position kept so far, and the number of its parent.
    kept: KeySet,
    parents: BudgetedVec<u32>,
    /// The newest layer: numbers in `kept`, with costs.
    layer: Vec<(u32, Cost)>,
    depth: usize,
    /// The least estimate so far, with its depth and its number.
    nearest: (u32, usize, u32),
    has_dropped: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child {
    /// The cost and the estimate together, and then a hash, so that ties favour no variable.
    score: (u64, u32),
    job: u32,
    index: u32,
    /// In parts.
    estimate: u32,
    parent: u32,
}

impl Beams<'_> {
    /// A beam for the guide that has had least work, counting that of the less successful dearly.
    fn next_beam(&mut self, turn: &Turn) -> Result<Option<Beam>, Halt> {
        let (heuristics, best) = (turn.heuristics, turn.incumbent.best.as_ref());
        if best.is_some() && !std::mem::replace(&mut self.is_improving, true) {
            self.space = self.problem.plain_space(false)?;
        }
        for (id, entries, _) in heuristics.guides() {
            let fresh = Record {
                width: tuning::FIRST_BEAM_WIDTH,
                work: 0,
                entries,
                cheapest: Cost::MAX,
            };
            let record = self.records.entry(id).or_insert(fresh);
            if std::mem::replace(&mut record.entries, entries) != entries {
                (record.width, record.work) = (
                    tuning::FIRST_BEAM_WIDTH.max(record.width / 4),
                    record.work / 4,
                );
            }
        }
        let cheapest = self.records.values().map(|record| record.cheapest).min();
        let is_best = |guide: &Arc<dyn Heuristic>| {
            heuristics
                .best_guide()
                .is_some_and(|best| Arc::ptr_eq(best, guide))
        };
        let first_source = heuristics
            .guides()
            .find(|guide| is_best(guide.2))
            .map(|guide| guide.0.0);
        let claim = |id: &GuideId| {
            let Record {
                work,
                cheapest: own,
                ..
            } = self.records[id];
            let is_favourite = if cheapest == Some(Cost::MAX) {
                Some(id.0) == first_source
            } else {
                Some(own) == cheapest
            };
            work * match cheapest {
                _ if is_favourite => 1,
                Some(cheapest) if own - cheapest > cheapest / 4 => tuning::FAR_BETTER_GUIDE_SHARE,
                _ => tuning::FAVOURITE_GUIDE_SHARE,
            }
        };
        let usable = heuristics
            .guides()
            .filter(|guide| self.records[&guide.0].width > 0);
        let Some((id, _, guide)) = usable.min_by_key(|guide| claim(&guide.0)) else {
            return Ok(None);
        };
        let context = self.problem.context;
        let mut kept = KeySet::new(self.space.words(), context)?;
        kept.insert_all(
            &self.space.key(self.problem.start, context),
            &mut Vec::new(),
        )?;
        // A guide that says a fifth of the best solution is taken to say a fifth of every cost.
        let start = Positions::of(self.problem.machine(), self.problem.start);
        let at_start = guide.estimates(start, context)?[0].bound().unwrap_or(0);
        let weight = best.and_then(|best| best.cost.checked_div(at_start));
        Ok(Some(Beam {
            weight: weight.map_or(1, |weight| weight.clamp(1, tuning::HEAVIEST_GUIDE)),
            id,
            guide: Arc::clone(guide),
            width: self.records[&id].width,
            kept,
            parents: BudgetedVec::filled(1, 0, context)?,
            layer: vec![(0, 0)],
            depth: 0,
            nearest: (u32::MAX, 0, 0),
            has_dropped: false,
        }))
    }

    /// Makes the next layer, and gives a solution if that reaches a goal.
    fn advance(&mut self, beam: &mut Beam, turn: &Turn) -> Result<Option<Solution>, Halt> {
        let (context, space, ceiling) = (self.problem.context, &*self.space, turn.incumbent.cost());
        let jobs = Vec::from_iter(beam.layer.chunks((beam.layer.len() / 8).clamp(32, 512)));
        let (mut keys, mut children) = (Vec::new(), Vec::new());
        let memory = Mutex::new(context.empty_reservation());
        for found in context.run_jobs(jobs.len(), |job| {
            beam.children(space, jobs[job], job as u32, ceiling, &memory, context)
        }) {
            let (own_keys, own, work) = found?;
            self.standing.work += work;
            keys.push(own_keys);
            children.extend(own);
        }
        // Twice the width leaves room for repeats and dead ends.
        if children.len() > 2 * beam.width {
            children.select_nth_unstable(2 * beam.width);
            children.truncate(2 * beam.width);
            beam.has_dropped = true;
        }
        children.sort_unstable();
        (beam.depth, self.standing.work) =
            (beam.depth + 1, self.standing.work + tuning::WORK_PER_ROUND);
        beam.layer.clear();
        let bound = turn
            .heuristics
            .bound()
            .filter(|bound| !Arc::ptr_eq(bound, &beam.guide));
        let (mut generator, mut rest) = (space.generator(context), &children[..]);
        while let Some(some) = rest
            .split_off(..rest.len().min(beam.width - beam.layer.len()).min(1 << 14))
            .filter(|some| !some.is_empty())
        {
            context.check()?;
            let keys = Vec::from_iter(
                some.iter()
                    .flat_map(|child| {
                        nth(
                            &keys[child.job as usize],
                            space.words(),
                            child.index as usize,
                        )
                    })
                    .copied(),
            );
            let positions = Positions {
                keys: &keys,
                encoding: space.encoding(),
            };
            let bounds = match bound {
                Some(bound) => {
                    let jobs = Vec::from_iter(
                        keys.chunks(space.words() * (some.len() / 4).clamp(64, 512)),
                    );
                    let own = context.run_jobs(jobs.len(), |job| {
                        bound.estimates(
                            Positions {
                                keys: jobs[job],
                                ..positions
                            },
                            context,
                        )
                    });
                    own.into_iter().collect::<Result<Vec<_>, _>>()?.concat()
                }
                None => some
                    .iter()
                    .map(|child| child.estimate * u32::from(beam.guide.is_admissible()))
                    .map(|parts| Estimate::of_parts(parts.into()))
                    .collect(),
            };
            self.standing.work += some.len() as Work
                * (2 * tuning::WORK_PER_STORED_POSITION
                    + bound.map_or(0, |bound| bound.work(positions.encoding)));
            let mut numbers = Vec::new();
            beam.kept.insert_all(&keys, &mut numbers)?;
            for ((child, number), estimate) in some.iter().zip(numbers).zip(bounds) {
                if number as usize != beam.parents.len() {
                    continue;
                }
                beam.parents.push(child.parent)?;
                let cost =
                    (child.score.0 - beam.weight * u64::from(child.estimate)) / u64::from(UNIT);
                if estimate == Estimate::ZERO
                    && generator.is_goal(beam.kept.key(number as usize))?
                {
                    return space
                        .solution(self.problem.start, &beam.chain(number), context)
                        .map(Some);
                }
                if estimate.bound().is_some_and(|bound| cost + bound < ceiling) {
                    beam.layer.push((number, cost));
                    beam.nearest = beam.nearest.min((child.estimate, beam.depth, number));
                }
            }
        }
        beam.has_dropped |= !rest.is_empty();
        self.standing.searched += beam.layer.len() as u64;
        Ok(None)
    }
}

impl Beam {
    /// The successors of some of the layer that it has not kept before, and the work that they took.
    fn children(
        &self,
        space: &dyn Transitions,
        parents: &[(u32, Cost)],
        job: u32,
        ceiling: Cost,
        memory: &Mutex<Reservation>,
        budget: &Budget,
    ) -> Result<(Vec<u64>, Vec<Child>, Work), Halt> {
        budget.check()?;
        let keys = Vec::from_iter(
            parents
                .iter()
                .flat_map(|parent| self.kept.key(parent.0 as usize))
                .copied(),
        );
        let (mut batch, words) = (Batch::default(), space.words());
        let mut work =
            space.generator(budget).expand(&keys, &mut batch)? + 3 * batch.costs.len() as Work;
        let (mut distinct, mut numbers) = (KeySet::new(words, budget)?, Vec::new());
        distinct.insert_all(&batch.keys, &mut numbers)?;
        distinct
            .keys()
            .chunks_exact(words)
            .for_each(|key| self.kept.prefetch(key));
        let mut cheapest = vec![(Cost::MAX, 0); distinct.len()];
        for ((&number, &source), &step) in numbers.iter().zip(&batch.sources).zip(&batch.costs) {
            let (parent, cost) = parents[source as usize];
            cheapest[number as usize] =
                cheapest[number as usize].min((cost + Cost::from(step), parent));
        }
        let (mut keys, mut distinct_keys) = (Vec::new(), distinct.keys().chunks_exact(words));
        cheapest.retain(|_| {
            distinct_keys
                .next()
                .filter(|key| self.kept.find(key).is_none())
                .map(|key| keys.extend_from_slice(key))
                .is_some()
        });
        locked(memory)
            .grow(2 * size_of_val(&keys[..]) + 3 * size_of::<Child>() * cheapest.len())?;
        let positions = Positions {
            keys: &keys,
            encoding: space.encoding(),
        };
        let estimates = self.guide.estimates(positions, budget)?;
        work += (2 + self.guide.work(positions.encoding)) * estimates.len() as Work;
        let is_admissible = Cost::from(self.guide.is_admissible());
        let child = |(((cost, parent), estimate), index): (((Cost, u32), Estimate), u32)| {
            let (estimate, bound) = estimate.parts().zip(estimate.bound())?;
            let score = (
                cost * Cost::from(UNIT) + self.weight * Cost::from(estimate),
                (hash(nth(&keys, words, index as usize)) >> 32) as u32,
            );
            (cost + is_admissible * bound < ceiling).then_some(Child {
                score,
                job,
                index,
                estimate,
                parent,
            })
        };
        let children = cheapest
            .into_iter()
            .zip(estimates)
            .zip(0..)
            .filter_map(child)
            .collect();
        Ok((keys, children, work))
    }

    /// Whether it has long come no nearer to a goal.
    fn has_stalled(&self) -> bool {
        self.has_dropped && self.depth > self.nearest.1 + self.nearest.1 / 2 + tuning::BEAM_PATIENCE
    }

    fn chain(&self, end: u32) -> Vec<u64> {
        let parent = |&number: &u32| (number != 0).then(|| self.parents[number as usize]);
        let numbers = Vec::from_iter(std::iter::successors(Some(end), parent));
        numbers
            .iter()
            .rev()
            .flat_map(|&number| self.kept.key(number as usize))
            .copied()
            .collect()
    }
}

impl SearchEngine for Beams<'_> {
    fn method(&self) -> Method {
        Method::Beam
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        while self.standing.work < turn.until && !turn.incumbent.is_proven() {
            let beam = self
                .beam
                .take()
                .map_or_else(|| self.next_beam(turn), |beam| Ok(Some(beam)))?;
            let Some(mut beam) = beam else {
                return Ok(if turn.heuristics.are_all_tried() {
                    Status::Withdrawn
                } else {
                    Status::Paused
                });
            };
            let before = self.standing.work;
            let advanced = self.advance(&mut beam, turn);
            let Some(record) = self.records.get_mut(&beam.id) else {
                continue;
            };
            record.work += self.standing.work - before;
            match advanced {
                Err(Halt::Limit(Limit::Memory)) => record.width = 0,
                Err(halt) => return Err(halt),
                Ok(None) if beam.layer.is_empty() && !beam.has_dropped => {
                    let proof = Proof::Bound {
                        searched: beam.kept.len() as u64,
                    };
                    return Ok(if turn.incumbent.best.is_none() {
                        Status::Decided(Verdict::Unsolvable(proof))
                    } else {
                        Status::Withdrawn
                    });
                }
                Ok(None) if !beam.layer.is_empty() && !beam.has_stalled() => self.beam = Some(beam),
                Ok(found) => {
                    // A beam that dropped nothing would do no better if it were wider.
                    record.width *= if beam.has_dropped { 2 } else { 0 };
                    if let Some(solution) = found {
                        record.cheapest = record.cheapest.min(solution.cost);
                        turn.incumbent.offer(solution);
                    } else if beam.has_dropped && self.problem.task.group().is_some() {
                        let Problem { start, context, .. } = *self.problem;
                        let lead = self
                            .space
                            .solution(start, &beam.chain(beam.nearest.2), context)?
                            .path;
                        turn.incumbent.lead = Some(
                            lead.iter()
                                .flat_map(|position| self.problem.machine().pack(position))
                                .collect(),
                        );
                    }
                }
            }
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
