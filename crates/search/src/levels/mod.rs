//! New starts for a model's rules and goal, whose least cost lies in a range.
//!
//! Where every candidate fits in a table, levels are drawn from that, and "hardest" and "no more"
//! are proven. Otherwise they come from tables of what random starts reach, and then from climbing
//! away from a goal. Effort is counted in positions and searches, so a seed repeats its levels.

mod climb;
mod shortlist;
mod starts;
mod table;
mod totals;

use crate::graph::Rules;
use crate::{Budget, Halt, Limit, Machine, Solution, note};
use fastrand::Rng;
use fewest_model::{Cost, Fault, Model, Proof};
use shortlist::Shortlist;
use starts::Starts;
use std::ops::RangeInclusive;
use table::Table;

/// The most positions in a table of every candidate: at first, and once that has not been enough.
/// A proof of the hardest is worth more.
const FIRST_TABLE: usize = 1 << 17;
const WHOLE_TABLE: usize = 1 << 21;
const WHOLE_TABLE_FOR_HARDEST: usize = 20 << 20;
/// The most positions that one random start may reach, and that all may together.
const COMPONENT: usize = 1 << 18;
const ALL_COMPONENTS: usize = 1 << 22;
/// What taking one more random start is reckoned to cost, in positions.
const SAMPLE_COST: usize = 200;
/// Tables are kept to make up a shortfall, but no more than this.
const RESERVES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    /// The least cost of a solution.
    pub costs: RangeInclusive<Cost>,
    pub count: usize,
    pub seed: u64,
    /// Only starts that have one shortest solution.
    pub unique: bool,
    /// The dearest starts in the range, in place of a spread.
    pub hardest: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Levels {
    /// A shortest solution of each, which begins with its start. Easiest first, unless the
    /// hardest were wanted. No two are alike under a symmetry that the search finds.
    pub levels: Vec<(Solution, Proof)>,
    /// Every well-formed start was considered: no level is harder, and if there are too few, no more exist.
    pub exhaustive: bool,
    pub stopped: Option<Limit>,
}

pub fn generate(model: &Model, wanted: &Wanted, budget: &Budget) -> Result<Levels, Fault> {
    let rules = Rules::new(Machine::new(model), budget);
    let mut generator = Generator {
        shortlist: Shortlist::new(&rules.machine, wanted, budget),
        starts: Starts::new(model, &model.well_formed),
        random: Rng::with_seed(wanted.seed),
        reserves: Vec::new(),
        rules,
        wanted,
        budget,
    };
    let (exhaustive, stopped) = match generator.run() {
        Ok(exhaustive) => (exhaustive, None),
        Err(Halt::Limit(limit)) => (false, Some(limit)),
        Err(Halt::Fault(fault)) => return Err(fault),
    };
    Ok(Levels {
        levels: generator.shortlist.finish(),
        exhaustive,
        stopped,
    })
}

struct Generator<'a> {
    rules: Rules,
    wanted: &'a Wanted,
    budget: &'a Budget,
    shortlist: Shortlist<'a>,
    starts: Starts<'a>,
    random: Rng,
    /// Tables with more levels to give, which would be much like those already taken.
    reserves: Vec<Table>,
}

impl Generator<'_> {
    /// Fills the shortlist, and says whether every candidate was considered.
    fn run(&mut self) -> Result<bool, Halt> {
        let hardest = self.wanted.hardest;
        let mut goals = self.goals(FIRST_TABLE);
        let mut exhaustive = self.try_whole_table(goals.as_deref(), FIRST_TABLE)?;
        // Few goals and moves that can be undone make a larger table the cheapest source of levels.
        let samples_first =
            !hardest && (goals.is_none() || self.rules.machine.backward().is_none());
        if !exhaustive && samples_first {
            self.sample_components()?;
        }
        let has_enough = samples_first && self.shortlist.is_settled();
        if !exhaustive && !has_enough {
            let most = if hardest {
                WHOLE_TABLE_FOR_HARDEST
            } else {
                WHOLE_TABLE
            };
            goals = goals.or_else(|| self.goals(most));
            self.reserves.retain(Table::is_exact);
            exhaustive = self.try_whole_table(goals.as_deref(), most)?;
        }
        self.explain(exhaustive);
        if !exhaustive {
            if !samples_first {
                self.sample_components()?;
            }
            self.climb(goals.as_deref())?;
        }
        for table in &mut self.reserves {
            table.offer(usize::MAX, &mut self.shortlist)?;
        }
        Ok(exhaustive)
    }

    /// The goals, if they are few enough to seed a table of `most` positions.
    fn goals(&self, most: usize) -> Option<Vec<u64>> {
        let machine = &self.rules.machine;
        let room = self.budget.memory_left() / (64 + 16 * machine.words());
        machine.goal_keys(room.min(most / 8))
    }

    /// Adds a table of up to `most` positions, and says whether it holds every candidate.
    fn try_whole_table(&mut self, goals: Option<&[u64]>, most: usize) -> Result<bool, Halt> {
        let table = match self.whole_table(goals, most) {
            Err(Halt::Limit(Limit::Memory)) => None,
            table => table?,
        };
        let exhaustive = table.as_ref().is_some_and(Table::is_exact);
        // A partial table for the hardest is large, and the searches to come need its memory.
        let keep = exhaustive || !self.wanted.hardest;
        match table {
            Some(table) if keep => self.reserves.push(table),
            Some(mut table) => _ = table.offer(usize::MAX, &mut self.shortlist)?,
            None => {}
        }
        Ok(exhaustive)
    }

    fn explain(&self, exhaustive: bool) {
        self.budget.host.explain(match exhaustive {
            true => note!(
                "Every candidate fits in one table, and levels are drawn from it.",
                "所有候选局面都放得进一张表，关卡直接从表中抽取。",
            ),
            false => note!(
                "The candidates do not fit in one table, so levels are sought from random starts and by walking away from a goal.",
                "候选局面太多，放不进一张表，因此从随机局面出发、或从目标倒着走来寻找关卡。",
            ),
        });
    }

    /// Backward from the goals as far as the range goes, or else forward from every start.
    fn whole_table(&mut self, goals: Option<&[u64]>, most: usize) -> Result<Option<Table>, Halt> {
        let (rules, wanted, random) = (&self.rules, self.wanted, &mut self.random);
        if let Some(goals) = goals.filter(|_| rules.machine.backward().is_some()) {
            return Table::backward(rules, goals, most, wanted, random, self.budget).map(Some);
        }
        match self.starts.all(&rules.machine, most, self.budget)? {
            Some(seeds) => Table::forward(rules, &seeds, most, wanted, random, self.budget),
            None => Ok(None),
        }
    }

    /// Takes a level from what each of many starts reaches, as long as that tends to be little.
    fn sample_components(&mut self) -> Result<(), Halt> {
        let budget = self.budget.quiet();
        let quota = if self.wanted.hardest { usize::MAX } else { 1 };
        let mut start = Some(self.rules.machine.model().start.clone());
        let (mut spent, mut fitted, mut overflowed) = (0, 0, 0);
        while !self.shortlist.is_settled() && spent < ALL_COMPONENTS && overflowed < fitted + 2 {
            let Some(seed) = start.take().or_else(|| self.starts.any(&mut self.random)) else {
                break;
            };
            let seed = self.rules.machine.pack(&seed);
            let (rules, random) = (&self.rules, &mut self.random);
            match Table::forward(rules, &seed, COMPONENT, self.wanted, random, &budget) {
                Ok(Some(mut table)) => {
                    fitted += 1;
                    spent += table.positions() + SAMPLE_COST;
                    let has_more = table.offer(quota, &mut self.shortlist)?;
                    if has_more && self.reserves.len() < RESERVES {
                        self.reserves.push(table);
                    }
                }
                Ok(None) | Err(Halt::Limit(Limit::Memory)) => {
                    overflowed += 1;
                    spent += COMPONENT;
                }
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }
}
