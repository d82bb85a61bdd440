//! Breadth-first search under a rising bound, pruned by distance tables that grow with the work.
//! Beside it, ever wider beams look for a solution that would end the search early.

use crate::answer::Found;
use crate::layers::{Aim, Meeting, Outcome, Pruning, Sweep};
use crate::space::Space;
use crate::tables::{Plan, Tables, Target};
use crate::{Budget, Halt, Limit, Solution, note};
use fewest_model::Cost;
use std::sync::Arc;

/// Building one table entry costs about as much as generating this many successors.
const WORK_PER_ENTRY: u64 = 4;
const MIN_ENTRIES: u64 = 1 << 10;
/// Beams get one part in this many of the work.
const BEAM_SHARE: u64 = 4;

pub(crate) struct Bounded<'a> {
    space: &'a Space<'a>,
    budget: &'a Budget,
    aim: Aim,
    plan: Option<Plan>,
    /// To the goal, and to the start if a sweep from the goal needs them.
    tables: [Option<Arc<Tables>>; 2],
    /// The search under the present bound.
    round: Option<(Meeting<'a>, Cost)>,
    /// By how much the bound rises, and the work that the last round took.
    stride: Cost,
    last_round: u64,
    /// Work and positions of finished rounds, beams and tables.
    spent: u64,
    searched: u64,
    /// The width of the next beam, 0 once one did not fit, and the work of the last.
    beam_width: usize,
    last_beam: u64,
    pub lower_bound: Cost,
    /// What other engines have proven.
    pub rival_bound: Cost,
    /// The shortest solution that a beam has found.
    pub best: Option<Solution>,
}

impl<'a> Bounded<'a> {
    pub fn new(space: &'a Space<'a>, aim: Aim, budget: &'a Budget) -> Option<Self> {
        let model = space.machine.model();
        let applies = space.backward.is_some()
            && model.has_unit_costs()
            && !model.has_runs()
            && model.interchangeable.is_empty();
        applies.then_some(Self {
            space,
            budget,
            aim,
            plan: None,
            tables: [None, None],
            round: None,
            stride: 1,
            last_round: 0,
            spent: 0,
            searched: 0,
            beam_width: 1,
            last_beam: 0,
            lower_bound: 0,
            rival_bound: 0,
            best: None,
        })
    }

    pub fn has_tables(&self) -> bool {
        self.plan.is_some()
    }

    pub fn searched(&self) -> u64 {
        self.searched + self.round.as_ref().map_or(0, |round| round.0.searched())
    }

    /// Goes on until about `work` has been done in all. `None` if it has no tables to work with.
    /// While its tables say less than other engines have proven, it only improves them.
    pub fn run(&mut self, work: u64) -> Result<Option<Outcome>, Halt> {
        self.improve_tables(work)?;
        let Some(tables) = self.tables[0].clone() else {
            return Ok(None);
        };
        let Some(estimate) = tables.estimate(self.space.machine.start()) else {
            return Ok(Some(Outcome::Exhausted));
        };
        self.lower_bound = self.lower_bound.max(estimate);
        if self.aim == Aim::Path && self.lower_bound >= self.rival_bound {
            self.widen_beams(&tables, work / BEAM_SHARE)?;
        }
        while self.spent < work && self.lower_bound >= self.rival_bound {
            if let Some(best) = self.best.take_if(|best| best.cost <= self.lower_bound) {
                return Ok(Some(Outcome::Found(Found::Solution(best))));
            }
            let (mut meeting, bound) = self.round.take().map_or_else(|| self.next_round(), Ok)?;
            let (budget, before, proven) = (self.budget, self.searched, self.lower_bound);
            let report = |meeting: &Meeting| {
                budget.report(
                    meeting.span() as u64,
                    before + meeting.searched(),
                    Some(proven),
                )
            };
            match meeting.run(work - self.spent, &report)? {
                Outcome::Exhausted if meeting.was_cut() => {}
                outcome => {
                    self.round = Some((meeting, bound));
                    return Ok(Some(outcome));
                }
            }
            let done = meeting.work();
            self.stride = if done < 2 * self.last_round {
                self.stride * 2
            } else {
                self.stride.div_ceil(2)
            };
            (self.last_round, self.lower_bound) = (done, bound + 1);
            self.spent += done;
            self.searched += meeting.searched();
        }
        Ok(Some(Outcome::Paused))
    }

    fn next_round(&self) -> Result<(Meeting<'a>, Cost), Limit> {
        let below_best = self.best.as_ref().map_or(Cost::MAX, |best| best.cost - 1);
        let bound = below_best.min(self.lower_bound + self.stride - 1);
        let pruning = self
            .tables
            .clone()
            .map(|tables| tables.map(|tables| Pruning { tables, bound }));
        Ok((
            Meeting::new(self.space, self.aim, pruning, self.lower_bound, self.budget)?,
            bound,
        ))
    }

    /// Builds larger tables if half of the work now allowed pays for much larger ones.
    fn improve_tables(&mut self, work: u64) -> Result<(), Halt> {
        let Space {
            machine,
            backward: Some(backward),
            goals,
            fold,
        } = self.space
        else {
            return Ok(());
        };
        let affordable = work.saturating_sub(self.spent) / (4 * WORK_PER_ENTRY);
        let max_entries = affordable
            .min(self.budget.memory() as u64 / 24)
            .max(MIN_ENTRIES);
        let larger = |plan: &Plan| {
            self.plan
                .as_ref()
                .is_none_or(|old| plan.entries > 2 * old.entries)
        };
        let Some(plan) = Plan::new(machine, max_entries).filter(larger) else {
            return Ok(());
        };
        self.searched = self.searched();
        self.spent +=
            self.round.take().map_or(0, |round| round.0.work()) + plan.entries * WORK_PER_ENTRY;
        (self.tables, self.stride, self.last_round) = ([None, None], 1, 0);
        (self.beam_width, self.last_beam) = (1, 0);
        let target = goals
            .as_deref()
            .map_or(Target::Tests(&machine.model().goals), Target::Keys);
        self.tables[0] = Tables::build(&plan, backward, target, self.budget)?.map(Arc::new);
        // A class has one distance from the start only if the symmetries leave the start alone.
        if goals.is_some() && !fold.has_mirror() && fold.class_size(machine.start()) == 1u8.into() {
            self.tables[1] =
                Tables::build(&plan, machine, Target::Keys(machine.start()), self.budget)?
                    .map(Arc::new);
        }
        if let Some(steps) = self.tables[0]
            .as_ref()
            .and_then(|tables| tables.estimate(machine.start()))
        {
            let (count, entries) = (plan.len(), plan.entries);
            self.budget.host.explain(note!(
                "bounded: {count} distance tables over parts of the puzzle, {entries} entries in all, add up to at least {steps} moves",
                "bounded：谜题各部分的 {count} 张距离表（共 {entries} 项）相加，至少需要 {steps} 步",
            ));
        }
        self.plan = Some(plan);
        Ok(())
    }

    /// Runs beams, each twice as wide as the last, while one takes at most about half of `work`.
    fn widen_beams(&mut self, tables: &Arc<Tables>, work: u64) -> Result<(), Halt> {
        let is_settled = |this: &Self| {
            this.best
                .as_ref()
                .is_some_and(|best| best.cost <= this.lower_bound)
        };
        while self.beam_width > 0 && 4 * self.last_beam <= work && !is_settled(self) {
            let before = self.spent;
            match self.beam(tables, self.beam_width) {
                Err(Halt::Limit(Limit::Memory)) => self.beam_width = 0,
                ended => ended?,
            }
            // A beam that dropped nothing gains no work from its width, and must still end.
            self.last_beam = (self.spent - before).max(self.beam_width as u64);
            self.beam_width *= 2;
        }
        Ok(())
    }

    /// Keeps only the `width` most promising positions of each layer.
    fn beam(&mut self, tables: &Arc<Tables>, width: usize) -> Result<(), Halt> {
        let Space {
            machine,
            backward,
            fold,
            ..
        } = self.space;
        let bound = self
            .best
            .as_ref()
            .map_or(2 * self.lower_bound, |best| best.cost - 1);
        let pruning = Some(Pruning {
            tables: Arc::clone(tables),
            bound,
        });
        let mut sweep = Sweep::new(
            (machine, *backward),
            fold,
            machine.start(),
            Aim::Path,
            pruning,
            self.budget,
        )?;
        while sweep.width() > 0 && bound >= self.lower_bound {
            sweep.advance()?;
            let frontier = sweep.frontier(0..sweep.width());
            let shares = tables.shares(&frontier);
            let keys = frontier.chunks_exact(machine.words()).zip(&shares);
            for (key, _) in keys.filter(|entry| *entry.1 == 0) {
                if machine.is_goal(key)? {
                    let classes = sweep.trace(key, sweep.depth)?;
                    self.best = Some(
                        self.space
                            .solution(classes.rchunks_exact(machine.words()))?,
                    );
                    self.spent += sweep.work;
                    return Ok(());
                }
            }
            if shares.len() > width {
                let mut order = shares.clone();
                let (better, &mut last, _) = order.select_nth_unstable(width);
                let mut ties = better.iter().filter(|&&share| share == last).count();
                sweep.thin(|index| {
                    let tied = shares[index] == last && ties > 0;
                    ties -= usize::from(tied);
                    tied || shares[index] < last
                });
            }
        }
        self.spent += sweep.work;
        Ok(())
    }
}
