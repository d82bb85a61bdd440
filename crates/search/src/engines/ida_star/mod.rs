//! IDA* (Korf 1985) for puzzles whose moves only rearrange values. It keeps pattern databases and
//! gaps up to date move by move, and asks any other bound that says more.
//!
//! It finds the first shortest solution in dictionary order, which depends on neither the tables
//! nor the threads. The search goes in rounds that each take the first few branches still open and
//! search each for a fixed number of positions, so its count of positions does not depend on the
//! threads either, and it can pause after any round.

mod depth_first;
#[cfg(test)]
mod tests;

use crate::engines::{Aim, Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit, tuning};
use depth_first::{Branch, DepthFirst};
use fewest_heuristics::{Gaps, Heuristics, IncrementalGaps, MaxHeuristic, Readings, Schedule};
use fewest_model::{Condition, Cost, Model, Proof};
use fewest_task::reports::answer::{Counts, Found, Solution, Verdict};
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::Work;
use fewest_task::resources::context::locked;
use fewest_task::{Arrangement, BitSet, Encoding, Permutation, PermutationTask, Positions};
use std::sync::{Arc, Mutex};

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    Ok(IdaStar::new(problem)?
        .map(|engine| Box::new(engine) as _)
        .ok_or(Unfit::Moves))
}

struct IdaStar<'a> {
    problem: &'a Problem<'a>,
    task: &'a PermutationTask,
    start: Arrangement,
    schedule: Arc<Mutex<Schedule>>,
    gaps: Option<IncrementalGaps>,
    /// Whether the gaps say more than the tables do, so that larger ones are unlikely to pay.
    gaps_lead: bool,
    has_sought_gaps: bool,
    pass: Pass,
    searched: u64,
    /// Of reading tables, and of the other bounds.
    other_work: Work,
    table_work: Work,
    /// The part of `searched` that has not yet paid for tables.
    untold: u64,
}

/// The search for solutions of one cost.
struct Pass {
    bound: u32,
    counting: bool,
    /// The last comes first in dictionary order.
    open: Vec<Branch>,
    searched: u64,
    /// `None` while nothing has been passed over but dead ends.
    next_bound: Option<u32>,
    /// Comes after everything that is still open.
    solution: Option<Vec<u16>>,
    /// How many solutions have each number of steps.
    counts: Vec<u64>,
}

impl Pass {
    fn new(bound: u32, counting: bool) -> Self {
        Self {
            bound,
            counting,
            open: vec![Branch::default()],
            searched: 0,
            next_bound: None,
            solution: None,
            counts: Vec::new(),
        }
    }
}

impl<'a> IdaStar<'a> {
    fn new(problem: &'a Problem<'a>) -> Result<Option<Self>, Limit> {
        let may_pay = problem.engine == Engine::IdaStar || may_suit_tables(problem.task.model());
        let task = may_pay.then(|| problem.task.permutations()).flatten();
        let Some(task) =
            task.filter(|task| problem.engine == Engine::IdaStar || task.suits_tables())
        else {
            return Ok(None);
        };
        Ok(task
            .piece_set
            .arrangement(&problem.machine().unpack(problem.start))
            .map(|start| Self {
                problem,
                task,
                start,
                schedule: problem.tables.schedule(task),
                gaps: None,
                gaps_lead: false,
                has_sought_gaps: false,
                pass: Pass::new(0, problem.aim == Aim::Count),
                searched: 0,
                other_work: 0,
                table_work: 0,
                untold: 0,
            }))
    }

    /// Gaps cost nothing to keep up where moves are long, and say little where they are short.
    fn seek_gaps(&mut self) -> Result<(), Limit> {
        let is_long = |permutation: &Permutation| permutation.sends.len() > 2;
        if !std::mem::replace(&mut self.has_sought_gaps, true)
            && self.task.permutations.iter().any(is_long)
        {
            let gaps = Gaps::new(self.problem.task, self.problem.context)?;
            self.gaps = gaps.map(|gaps| IncrementalGaps::new(&gaps, self.task));
        }
        Ok(())
    }

    fn found(&self) -> Found {
        let (piece_set, cost) = (&self.task.piece_set, self.pass.bound.into());
        if self.pass.counting {
            let found = (0..)
                .zip(&self.pass.counts)
                .filter(|(_, count)| **count > 0);
            return Found::Counts(Counts {
                cost,
                by_length: found.map(|(steps, &n)| (steps, n.into())).collect(),
            });
        }
        let mut here = self.start;
        let mut path = vec![piece_set.position(&here)];
        for &via in self.pass.solution.iter().flatten() {
            self.task.permutations[usize::from(via)].apply(&{ here }, &mut here);
            path.push(piece_set.position(&here));
        }
        Found::Solution(Solution { path, cost })
    }

    fn round(&mut self, turn: &Turn) -> Result<(), Halt> {
        let (task, pass, context) = (self.task, &mut self.pass, self.problem.context);
        let payment = std::mem::take(&mut self.untold)
            / if self.gaps_lead {
                tuning::GAPS_LEAD_DISCOUNT
            } else {
                1
            };
        let mut schedule = locked(&self.schedule);
        let before = schedule.work;
        let heuristic = schedule.pay(task, &self.start, payment, context)?;
        self.table_work += schedule.work - before;
        let order = schedule.move_pruning(task, pass.counting, context);
        drop(schedule);
        let Some(by_tables) =
            heuristic.bound(&self.start, BitSet::MAX, &mut Readings::default(), u32::MAX)
        else {
            (pass.open, pass.next_bound) = (Vec::new(), None);
            return Ok(());
        };
        let by_gaps = self
            .gaps
            .as_ref()
            .map_or(0, |gaps| gaps.bound(gaps.count(&self.start)));
        self.gaps_lead = by_gaps > by_tables;
        // Others take far longer for a position, and so must say clearly more.
        let (machine, own) = (self.problem.machine(), Cost::from(by_tables.max(by_gaps)));
        let other = turn
            .heuristics
            .bound()
            .filter(|_| turn.start_bound > own + own / 8 || context.eager);
        let by_other = other.map(|other| {
            |here: &Arrangement| {
                let key = machine.pack(&task.piece_set.position(here));
                // No bound is right too, and the next round meets the limit.
                let estimates = other.estimates(Positions::of(machine, &key), context);
                estimates.map_or(Some(0), |all| all[0].bound().map(|bound| bound as u32))
            }
        });
        let work_each = other.map_or(0, |other| {
            tuning::WORK_PER_LONE_ESTIMATE + other.work(Encoding::Packed(machine))
        });
        let search = DepthFirst {
            other: by_other.as_ref().map(|other| other as _),
            task,
            start: &self.start,
            heuristic: if by_gaps > 2 * by_tables {
                &MaxHeuristic::default()
            } else {
                &heuristic
            },
            gaps: self
                .gaps
                .as_ref()
                .filter(|_| by_gaps >= by_tables - by_tables / 4),
            order: &order,
            bound: pass.bound,
            counting: pass.counting,
        };
        let (branches, allowance) = match pass.searched {
            ..tuning::SMALL_PASS => (1, (self.searched / 2).clamp(256, tuning::SMALL_PASS / 4)),
            _ => (
                tuning::BRANCHES_PER_ROUND,
                (self.searched / 256).clamp(512, 1 << 18),
            ),
        };
        let last = pass.open.len() - 1;
        let reports = context.run_jobs(branches.min(last + 1), |job| {
            context.check()?;
            Ok(search.search(&pass.open[last - job], allowance))
        });
        let reports: Vec<_> = reports.into_iter().collect::<Result<_, Limit>>()?;
        pass.open.truncate(last + 1 - reports.len());
        for report in reports.into_iter().rev() {
            for total in [&mut self.searched, &mut self.untold, &mut pass.searched] {
                *total += report.searched;
            }
            self.other_work += report.searched * search.heuristic.lookups() as Work
                / tuning::LOOKUPS_PER_WORK
                + report.judged / 2
                + report.estimated * work_each;
            self.untold += report.estimated * work_each / tuning::WORK_PER_DEPTH_FIRST_POSITION;
            pass.next_bound = pass.next_bound.into_iter().chain(report.next_bound).min();
            (pass.counts).resize(pass.counts.len().max(report.counts.len()), 0);
            (pass.counts.iter_mut().zip(report.counts)).for_each(|(all, some)| *all += some);
            if report.solution.is_some() {
                pass.open.clear();
                pass.solution = report.solution;
            }
            pass.open.extend(report.rest.into_iter().rev());
        }
        Ok(())
    }
}

/// A quick first test: the goal places a good part of the pieces, and no value but one, which may
/// be the blank, is common.
fn may_suit_tables(model: &Model) -> bool {
    let places_many =
        |goal: &Condition| goal.tests().len() * 3 >= model.domains.len() || !goal.when().is_empty();
    let mut values = model.start.clone();
    values.sort_unstable();
    let common = values
        .chunk_by(|a, b| a == b)
        .filter(|alike| alike.len() * 4 > values.len());
    common.count() <= 1 && model.goals.iter().all(places_many)
}

impl SearchEngine for IdaStar<'_> {
    fn method(&self) -> Method {
        Method::IdaStar
    }

    /// Counting visits each shortest solution, so it suits puzzles that have few.
    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        self.seek_gaps()?;
        if self.task.is_goal(&self.start) {
            (self.pass.open, self.pass.counts) = (Vec::new(), vec![1]);
        }
        loop {
            if self.pass.open.is_empty() {
                let proof = Proof::Bound {
                    searched: self.searched,
                };
                if self.pass.solution.is_some() || !self.pass.counts.is_empty() {
                    return Ok(Status::Decided(Verdict::Solved(self.found(), proof)));
                }
                let Some(bound) = self.pass.next_bound else {
                    return Ok(Status::Decided(Verdict::Unsolvable(proof)));
                };
                self.pass = Pass::new(bound, self.pass.counting);
            }
            if self.pass.bound > tuning::MAX_DEPTH_FIRST_BOUND {
                return Ok(Status::Withdrawn);
            }
            if self.standing().work >= turn.until
                || Cost::from(self.pass.bound) >= turn.incumbent.cost()
            {
                return Ok(Status::Paused);
            }
            self.round(turn)?;
        }
    }

    fn shared_work(&self) -> Work {
        self.table_work
    }

    fn standing(&self) -> Standing {
        let carrying = self.task.permutations[self.task.permutations.len() / 2]
            .sends
            .len() as Work
            / 6;
        Standing {
            work: self.searched * (tuning::WORK_PER_DEPTH_FIRST_POSITION + carrying)
                + self.other_work,
            searched: self.searched,
            lower_bound: self.pass.bound.into(),
        }
    }
}
