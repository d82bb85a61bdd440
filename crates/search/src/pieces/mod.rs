//! IDA* with distance tables, for puzzles whose moves only rearrange values.
//!
//! It finds the first shortest solution in dictionary order, which depends on neither the tables
//! nor the threads. The search goes in rounds that each take the first few branches still open and
//! search each for a fixed number of positions, so its count of positions does not depend on the
//! threads either, and it can pause after any round.

mod game;
mod groups;
mod guide;
mod ladder;
mod order;
mod ranking;
mod seams;
mod shuffle;
mod stock;
mod table;
#[cfg(test)]
mod tests;
mod views;
mod walk;

use crate::{Budget, Counts, Halt, Limit, Solution, Verdict};
use fewest_model::{Condition, Cost, Model, Proof};
use game::Game;
use guide::ENDLESS;
use ladder::Ladder;
use std::sync::{Arc, Mutex, PoisonError};
use stock::Arrangement;
use walk::{Branch, Walk};

/// The search gives up beyond this cost, where it is most likely going round in circles.
const MAX_BOUND: u32 = 2000;
/// Until a pass has searched this many positions, its rounds have one branch and so one thread.
const SMALL_PASS: u64 = 1 << 15;
const BRANCHES_PER_ROUND: usize = 128;

/// A search that can be paused, to give other engines their turn.
pub struct Pieces {
    game: Game,
    start: Arrangement,
    ladder: Option<Arc<Mutex<Ladder>>>,
    pass: Pass,
    searched: u64,
    /// The part of `searched` that the ladder has not been told of.
    untold: u64,
}

/// The search for solutions of one cost.
struct Pass {
    bound: u32,
    counting: bool,
    /// The last comes first in dictionary order.
    open: Vec<Branch>,
    searched: u64,
    next_bound: u32,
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
            next_bound: ENDLESS,
            solution: None,
            counts: Vec::new(),
        }
    }
}

impl Pieces {
    /// `None` unless the moves of `model` only rearrange values.
    pub fn new(model: &Model) -> Option<Self> {
        let (game, start) = Game::new(model)?;
        Some(Self {
            game,
            start,
            ladder: None,
            pass: Pass::new(0, false),
            searched: 0,
            untold: 0,
        })
    }

    /// No solution costs less.
    pub fn lower_bound(&self) -> Cost {
        self.pass.bound.into()
    }

    pub fn has_given_up(&self) -> bool {
        self.pass.bound > MAX_BOUND
    }

    /// Where many pieces are alike, many ways lead to each position, and a search that remembers
    /// none of them is at a loss.
    pub fn are_mostly_distinct(&self) -> bool {
        let twins = self.game.stock.twins.iter();
        let most_alike = twins
            .map(|set| (set & !self.game.blanks).count_ones())
            .max();
        most_alike.unwrap_or(0) as usize * 4 <= self.game.stock.len()
    }

    /// A quick first test of whether tables could say much: the goal places a good part of the
    /// pieces, and no value but one, which may be the blank, is common.
    pub fn may_pay(model: &Model) -> bool {
        let places_many = |goal: &Condition| goal.tests().len() * 3 >= model.domains.len();
        let mut values = model.start.clone();
        values.sort_unstable();
        let counts = values.chunk_by(|a, b| a == b).map(<[_]>::len);
        let common = counts.filter(|count| count * 4 > values.len());
        common.count() <= 1 && model.goals.iter().all(places_many)
    }

    /// About how many moves' worth of work one position takes: each tries every shuffle.
    pub fn work_per_position(&self) -> u64 {
        1 + self.game.shuffles.len().saturating_sub(128) as u64 / 16
    }

    /// Searches on until about `cap` positions have been searched in all; `None` if that is too few.
    pub fn solve(&mut self, cap: u64, budget: &Budget) -> Result<Option<Verdict<Solution>>, Halt> {
        self.answer(false, cap, budget, |this| {
            let mut here = this.start;
            let mut path = vec![this.game.stock.position(&here)];
            for &via in this.pass.solution.iter().flatten() {
                this.game.shuffles[usize::from(via)].apply(&{ here }, &mut here);
                path.push(this.game.stock.position(&here));
            }
            let cost = this.lower_bound();
            Solution { path, cost }
        })
    }

    /// Like [`Self::solve`]. It visits each shortest solution, so it suits puzzles that have few.
    pub fn count(&mut self, cap: u64, budget: &Budget) -> Result<Option<Verdict<Counts>>, Halt> {
        self.answer(true, cap, budget, |this| {
            let found = (0..)
                .zip(&this.pass.counts)
                .filter(|(_, count)| **count > 0);
            Counts {
                cost: this.lower_bound(),
                by_length: found.map(|(steps, &n)| (steps, n.into())).collect(),
            }
        })
    }

    fn answer<T>(
        &mut self,
        counting: bool,
        cap: u64,
        budget: &Budget,
        read: impl Fn(&Self) -> T,
    ) -> Result<Option<Verdict<T>>, Halt> {
        if self.pass.counting != counting {
            self.pass = Pass::new(self.pass.bound, counting);
        }
        if self.game.is_goal(&self.start) {
            (self.pass.open, self.pass.counts) = (Vec::new(), vec![1]);
        }
        loop {
            if self.pass.open.is_empty() {
                let searched = self.searched;
                let proof = Proof::Bound { searched };
                if self.pass.solution.is_some() || !self.pass.counts.is_empty() {
                    return Ok(Some(Verdict::Solved(read(self), proof)));
                }
                if self.pass.next_bound == ENDLESS {
                    return Ok(Some(Verdict::Unsolvable(proof)));
                }
                self.pass = Pass::new(self.pass.next_bound, counting);
            }
            if self.searched >= cap || self.has_given_up() {
                return Ok(None);
            }
            self.round(budget)?;
            let bound = self.lower_bound();
            budget.report(bound, self.searched, Some(bound));
        }
    }

    fn round(&mut self, budget: &Budget) -> Result<(), Limit> {
        let (game, pass) = (&self.game, &mut self.pass);
        let ladder = (self.ladder).get_or_insert_with(|| Ladder::shared(game, budget));
        let mut ladder = ladder.lock().unwrap_or_else(PoisonError::into_inner);
        let guide = ladder.climb(game, &self.start, std::mem::take(&mut self.untold), budget)?;
        let order = ladder.order(game, pass.counting, budget);
        drop(ladder);
        let walk = Walk {
            game,
            start: &self.start,
            guide: &guide,
            order: &order,
            bound: pass.bound,
            counting: pass.counting,
        };
        let (branches, allowance) = match pass.searched {
            ..SMALL_PASS => (1, (self.searched / 2).clamp(256, SMALL_PASS / 4)),
            _ => (
                BRANCHES_PER_ROUND,
                (self.searched / 256).clamp(512, 1 << 18),
            ),
        };
        let last = pass.open.len() - 1;
        let reports = budget.run_jobs(branches.min(last + 1), |job| {
            budget.check()?;
            Ok(walk.search(&pass.open[last - job], allowance))
        });
        let reports: Vec<_> = reports.into_iter().collect::<Result<_, Limit>>()?;
        pass.open.truncate(last + 1 - reports.len());
        for report in reports.into_iter().rev() {
            for total in [&mut self.searched, &mut self.untold, &mut pass.searched] {
                *total += report.searched;
            }
            pass.next_bound = pass.next_bound.min(report.next_bound);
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
