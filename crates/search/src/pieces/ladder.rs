//! Ever larger tables, each set made once the searches have done about as much work as it costs.
//!
//! All searches of one game under one budget share a ladder, and their work counts together.

use super::game::Game;
use super::groups::{Grouper, ties};
use super::guide::{Guide, Table};
use super::order::Order;
use super::stock::Arrangement;
use super::table::{Charge, Spec};
use super::views::{self, View};
use crate::{Budget, Limit, note};
use std::sync::{Arc, Mutex, PoisonError};

/// Begins every key. Change it when the meaning of a stored table changes.
const FORMAT: &[u8] = b"piece table 1\n";
/// The most entries of one table on the lowest rung, as a power of 2; each rung has 4 times more.
const SMALLEST: u32 = 9;
const LARGEST: u32 = 31;
/// Smaller sets of tables are quicker to make than to find on disk.
const WORTH_STORING: u64 = 1 << 19;
/// How many entries load in the time that one position takes to search.
const LOADED_PER_POSITION: u64 = 64;
/// The most sequences tried for an [`Order`]; beyond this it outgrows the processor's cache.
const MAX_TRIALS: u64 = 1 << 15;

/// The tables of one step up the ladder.
struct Rung {
    specs: Vec<Spec>,
    entries: u64,
    /// How many positions must have been searched before they are made.
    price: u64,
    sought_in_cache: bool,
}

pub(super) struct Ladder {
    description: Vec<u8>,
    views: Vec<View>,
    /// Those not yet reached, the smallest first.
    rungs: Vec<Rung>,
    searched: u64,
    guide: Arc<Guide>,
    /// For solving and for counting, each with the number of trials that made it.
    orders: [Option<(usize, Arc<Order>)>; 2],
}

impl Ladder {
    /// The ladder that `budget` keeps for `game`.
    pub fn shared(game: &Game, budget: &Budget) -> Arc<Mutex<Self>> {
        static FIRST_COME: Mutex<()> = Mutex::new(());
        let description = [FORMAT, &game.description()].concat();
        let _turn = FIRST_COME.lock().unwrap_or_else(PoisonError::into_inner);
        budget.recall(&description).unwrap_or_else(|| {
            let ladder = Arc::new(Mutex::new(Self::new(game, description.clone())));
            budget.keep(description, Arc::clone(&ladder));
            ladder
        })
    }

    fn new(game: &Game, description: Vec<u8>) -> Self {
        let ties = ties(game);
        let (views, grouper) = (views::find(game, &ties), Grouper::new(game, &ties));
        let mut rungs: Vec<Rung> = Vec::new();
        for power in (SMALLEST..=LARGEST).step_by(2) {
            let specs = grouper.specs(1 << power, &views);
            let entries = specs.iter().map(|spec| spec.size(game)).sum();
            if rungs
                .last()
                .is_none_or(|last| entries >= 2 * last.entries.max(1))
            {
                let price = |spec: &Spec| match spec.follows_blank(game) {
                    true => spec.size(game) * 3,
                    false => spec.size(game) * (1 + game.shuffles.len() as u64 / 8),
                };
                rungs.push(Rung {
                    price: specs.iter().map(price).sum(),
                    sought_in_cache: entries < WORTH_STORING,
                    specs,
                    entries,
                });
            }
        }
        Self {
            description,
            views,
            rungs,
            searched: 0,
            guide: Arc::default(),
            orders: [None, None],
        }
    }

    /// Counts `searched` more positions, and gives the best guide that all the work has paid for.
    pub fn climb(
        &mut self,
        game: &Game,
        start: &Arrangement,
        searched: u64,
        budget: &Budget,
    ) -> Result<Arc<Guide>, Limit> {
        self.searched += searched;
        for height in (0..self.rungs.len()).rev() {
            let rung = &mut self.rungs[height];
            let may_make = self.searched >= rung.price;
            let may_load = self.searched >= rung.entries / LOADED_PER_POSITION;
            if !may_make && (!may_load || std::mem::replace(&mut rung.sought_in_cache, true)) {
                continue;
            }
            if let Some(tables) = self.tables(game, &self.rungs[height], may_make, budget)? {
                let guide = Guide::new(game, start, &tables, &self.views);
                let (count, entries) = (tables.len(), self.rungs[height].entries);
                let (estimates, searched) = (guide.estimates(), self.searched);
                budget.host.explain(note!(
                    "tables: after {searched} positions, {count} distance tables over groups of pieces, \
                     {entries} entries in all; estimates in use: {estimates}",
                    "距离表：已搜索 {searched} 个局面，按棋子分组的距离表共 {count} 张、{entries} 项；\
                     采用的估计有 {estimates} 个",
                ));
                self.guide = Arc::new(guide);
                self.rungs.drain(..=height);
                break;
            }
        }
        Ok(Arc::clone(&self.guide))
    }

    /// The best order that all the work has paid for. It grows in large steps, as each starts afresh.
    pub fn order(&mut self, game: &Game, counting: bool, budget: &Budget) -> Arc<Order> {
        let earned = 8u64
            .pow((self.searched / 128).max(1).ilog(8))
            .min(MAX_TRIALS) as usize;
        let trials = earned.min(budget.memory_left() / 4 / Order::bytes_per_trial(game));
        let kept = &mut self.orders[usize::from(counting)];
        kept.take_if(|(tried, _)| *tried * 4 < trials);
        let make = || (trials, Arc::new(Order::new(game, trials, counting)));
        Arc::clone(&kept.get_or_insert_with(make).1)
    }

    /// `None` if they do not fit, or are not all in the cache and may not be made.
    fn tables(
        &self,
        game: &Game,
        rung: &Rung,
        may_make: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Arc<Table>>>, Limit> {
        let reserve = |bytes: u64| budget.reserve(usize::try_from(bytes).ok()?).ok();
        // Tables stay for the rest of the run, and must leave other searches room.
        if rung.entries > budget.memory() as u64 / 2 {
            return Ok(None);
        }
        let scratch = rung.specs.iter().map(|spec| spec.scratch(game)).max();
        let memory: Option<Vec<_>> = rung.specs.iter().map(|s| reserve(s.size(game))).collect();
        let (Some(memory), Some(_scratch)) = (memory, reserve(scratch.unwrap_or(0))) else {
            return Ok(None);
        };
        let mut tables = Vec::new();
        for (&spec, memory) in rung.specs.iter().zip(memory) {
            let key = (rung.entries >= WORTH_STORING).then(|| self.key(&spec));
            let stored = key.as_ref().and_then(|key| budget.host.load_table(key));
            let distances = match stored.filter(|table| table.len() == memory.bytes()) {
                Some(distances) => distances,
                None if may_make => {
                    let distances = spec.fill(game, budget)?;
                    key.inspect(|key| budget.host.store_table(key, &distances));
                    distances
                }
                None => return Ok(None),
            };
            tables.push(Arc::new(Table {
                spec,
                distances,
                _memory: memory,
            }));
        }
        Ok(Some(tables))
    }

    fn key(&self, spec: &Spec) -> Vec<u8> {
        let charge = match spec.charge {
            Charge::Whole => 0,
            Charge::Shared { scale } => scale,
        };
        let parts = [&spec.group.to_le_bytes()[..], &charge.to_le_bytes()];
        [&self.description[..], &parts.concat()].concat()
    }
}
