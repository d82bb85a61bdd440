//! New starts for a model's rules and goal, whose least cost lies in a range.
//!
//! Where every candidate fits in a table, levels are drawn from that, and "hardest" and "no more"
//! are proven. Otherwise they come from tables of what random starts reach, and then from climbing
//! away from a goal. Effort is counted in positions and searches, so a seed repeats its levels.

mod climb;
mod evening;
mod nearby;
mod shortlist;
mod spread;
mod starts;
mod table;
mod totals;

use crate::portfolio::Searcher;
use crate::{Halt, Limit, tuning};
use fastrand::Rng;
use fewest_model::{Cost, Fault, Model, Proof};
use fewest_task::reports::answer::Solution;
use fewest_task::reports::event::Event;
use fewest_task::resources::budget::Reservation;
use fewest_task::store::Rules;
use fewest_task::{Machine, conserved_totals};
pub use nearby::{Glance, Nearby, glance};
use shortlist::Shortlist;
pub use spread::Spread;
use starts::Starts;
use std::ops::RangeInclusive;
use std::sync::Arc;
use table::Table;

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

impl Wanted {
    /// The costs to aim at where levels are sampled. If the range has no real end, they stay near
    /// its beginning.
    pub fn aimed_costs(&self) -> RangeInclusive<Cost> {
        const WIDEST: Cost = 100;
        let (least, most) = (*self.costs.start(), *self.costs.end());
        let near = least.saturating_mul(2).saturating_add(20).min(most);
        least..=if most.saturating_sub(least) <= WIDEST {
            most
        } else {
            near
        }
    }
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

pub fn generate(model: &Model, wanted: &Wanted, searcher: &Searcher) -> Result<Levels, Fault> {
    let mut generator = None;
    let ended = Generator::new(model, wanted, searcher)
        .map_err(Halt::from)
        .and_then(|new| generator.insert(new).run());
    let (exhaustive, stopped) = match ended {
        Ok(exhaustive) => (exhaustive, None),
        Err(Halt::Limit(limit)) => (false, Some(limit)),
        Err(Halt::Fault(fault)) => return Err(fault),
    };
    let levels = generator
        .map(|generator| generator.shortlist.finish())
        .unwrap_or_default();
    Ok(Levels {
        levels,
        exhaustive,
        stopped,
    })
}

struct Generator<'a> {
    rules: Rules,
    wanted: &'a Wanted,
    searcher: &'a Searcher,
    shortlist: Shortlist<'a>,
    starts: Starts<'a>,
    random: Rng,
    /// Their keys, once they have been listed.
    goals: Option<Vec<u64>>,
    /// Tables with more levels to give, which would be much like those already taken.
    reserves: Vec<Table>,
    _memory: Reservation,
}

impl<'a> Generator<'a> {
    fn new(model: &'a Model, wanted: &'a Wanted, searcher: &'a Searcher) -> Result<Self, Limit> {
        // Candidates may hold any values. The planner's task has shorter keys, for those that levels reach.
        let rules = Rules::new(Arc::new(Machine::new(model, searcher)?), searcher.engine);
        let mut well_formed = model.well_formed.clone();
        let mut memory = searcher.empty_reservation();
        well_formed.extend(conserved_totals(&rules.machine, &mut memory)?);
        Ok(Self {
            starts: Starts::new(model, &well_formed),
            shortlist: Shortlist::new(&rules.machine, well_formed, wanted, searcher)?,
            random: Rng::with_seed(wanted.seed),
            reserves: Vec::new(),
            goals: None,
            _memory: memory,
            rules,
            wanted,
            searcher,
        })
    }

    /// Fills the shortlist, and says whether every candidate was considered.
    fn run(&mut self) -> Result<bool, Halt> {
        let exhaustive =
            self.try_whole_table(tuning::FIRST_LEVEL_TABLE)? || self.run_on_large_space()?;
        self.searcher.host.event(Event::LevelsFromTable(exhaustive));
        for table in &mut self.reserves {
            table.offer(usize::MAX, &mut self.shortlist)?;
        }
        if !exhaustive && !self.wanted.hardest && self.shortlist.levels.is_full() {
            self.even_out()?;
        }
        Ok(exhaustive)
    }

    /// Tries the sources of levels, the cheapest first, and says whether a table held them all.
    fn run_on_large_space(&mut self) -> Result<bool, Halt> {
        // A table is the only proof of the hardest, and is cheap if it can grow back from few goals.
        let can_go_backward = self.goals.is_some() && self.rules.machine.backward().is_some();
        let is_table_first = self.wanted.hardest || can_go_backward;
        if is_table_first && self.try_larger_table()? {
            return Ok(true);
        }
        self.sample_components()?;
        // Tables and walks follow moves, so they give little where moves seldom lead to a level.
        if self.should_change_levels() {
            self.even_out()?;
        }
        if !is_table_first && !self.shortlist.is_settled() && self.try_larger_table()? {
            return Ok(true);
        }
        self.climb(self.goals.clone().as_deref())?;
        Ok(false)
    }

    fn should_change_levels(&self) -> bool {
        !self.wanted.hardest && self.shortlist.are_starts_rare() && !self.shortlist.is_settled()
    }

    fn try_larger_table(&mut self) -> Result<bool, Halt> {
        self.reserves.retain(Table::is_exact);
        self.try_whole_table(if self.wanted.hardest {
            tuning::WHOLE_TABLE_FOR_HARDEST
        } else {
            tuning::WHOLE_LEVEL_TABLE
        })
    }

    /// The goals, if they are few enough to seed a table of `most` positions.
    fn list_goals(&self, most: usize) -> Option<Vec<u64>> {
        let machine = &self.rules.machine;
        let room = self.searcher.memory_left() / (64 + 16 * machine.words());
        machine.goal_keys(room.min(most / 8))
    }

    /// Adds a table of up to `most` positions, and says whether it holds every candidate.
    fn try_whole_table(&mut self, most: usize) -> Result<bool, Halt> {
        self.goals = self.goals.take().or_else(|| self.list_goals(most));
        let table = match self.whole_table(most) {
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

    /// Backward from the goals as far as the range goes, or else forward from every start.
    fn whole_table(&mut self, most: usize) -> Result<Option<Table>, Halt> {
        let (rules, wanted, random) = (&self.rules, self.wanted, &mut self.random);
        if let Some(goals) = self
            .goals
            .as_ref()
            .filter(|_| rules.machine.backward().is_some())
        {
            return Table::backward(rules, goals, most, wanted, random, self.searcher).map(Some);
        }
        match self.starts.all(&rules.machine, most, self.searcher)? {
            Some(seeds) => Table::forward(rules, &seeds, most, wanted, random, self.searcher),
            None => Ok(None),
        }
    }

    /// Takes a level from what each of many starts reaches, as long as that tends to be little.
    fn sample_components(&mut self) -> Result<(), Halt> {
        let searcher = self.searcher.quiet();
        let quota = if self.wanted.hardest { usize::MAX } else { 1 };
        let mut start = Some(self.rules.machine.model().start.clone());
        let (mut spent, mut fitted, mut overflowed) = (0, 0, 0);
        while !self.shortlist.is_settled()
            && spent < tuning::ALL_COMPONENTS
            && overflowed < fitted + 2
            && !(spent > tuning::COMPONENT && self.should_change_levels())
        {
            let Some(seed) = start.take().or_else(|| self.starts.any(&mut self.random)) else {
                break;
            };
            let seed = self.rules.machine.pack(&seed);
            let (rules, random) = (&self.rules, &mut self.random);
            match Table::forward(
                rules,
                &seed,
                tuning::COMPONENT,
                self.wanted,
                random,
                &searcher,
            ) {
                Ok(Some(mut table)) => {
                    fitted += 1;
                    spent += table.positions() + tuning::SAMPLE_COST;
                    let has_more = table.offer(quota, &mut self.shortlist)?;
                    if has_more && self.reserves.len() < tuning::RESERVE_TABLES {
                        self.reserves.push(table);
                    }
                }
                Ok(None) | Err(Halt::Limit(Limit::Memory)) => {
                    overflowed += 1;
                    spent += tuning::COMPONENT;
                }
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }
}
