//! Successors of packed positions: one position at a time, or a batch at a time.

mod rounds;
mod steps;

use super::placements::{Flooder, Placements, Unjammer};
use super::repeats::Repeats;
use super::select::{Block, RuleSet};
use super::successors::{Batch, Successors};
use super::{Machine, Twins};
use crate::key::by_width;
use crate::resources::budget::{Budget, Reservation};
use crate::resources::cpu::accelerated;
use crate::task::operations::CompiledOperation;
use fewest_model::{Halt, Limit};
use rounds::Candidates;
use std::sync::Arc;

/// The words that one expansion may fill between two looks at the limits.
const UNCHECKED_WORDS: usize = 1 << 15;
/// So much effort may go by between two looks too, in steps that are made of many moves.
const UNCHECKED_EFFORT: u64 = 1 << 14;
/// A move with consequences takes about this many times as long as one without.
const CONSEQUENCES_EFFORT: u64 = 32;

/// Leaves out the rules that [`Twins`] make needless, for each position of a batch.
struct Skipper {
    twins: Arc<Twins>,
    equal: Vec<u32>,
    /// Where each position's part of `equal` begins, and where the last ends.
    bounds: Vec<usize>,
}

impl Skipper {
    #[inline(always)]
    fn study(&mut self, keys: &[u64], words: usize) {
        self.equal.clear();
        self.bounds.truncate(1);
        for key in keys.chunks_exact(words) {
            self.twins.find(key, &mut self.equal);
            self.bounds.push(self.equal.len());
        }
    }
}

/// The rules of `block`, number `index`, to try at `key`, number `source` of those last studied.
#[inline(always)]
fn select(
    block: &Block,
    index: usize,
    skipper: Option<&Skipper>,
    key: &[u64],
    source: u32,
) -> RuleSet {
    let Some(Skipper {
        twins,
        equal,
        bounds,
    }) = skipper
    else {
        return block.select(key);
    };
    let equal = &equal[bounds[source as usize]..bounds[source as usize + 1]];
    block.select_among(key, twins.needed(index, equal))
}

/// Scratch space for finding successors. Each thread needs its own.
pub struct Expander<'a> {
    machine: &'a Machine,
    budget: &'a Budget,
    /// One position may have millions of runs.
    memory: Option<Reservation>,
    /// For the batch that it fills, which callers keep as long as they keep this.
    batch_memory: Option<Reservation>,
    found: Successors,
    repeats: Repeats,
    /// Where runs stand: a position, then a word holding the run's key and cost. With free moves,
    /// the positions that they reach, each followed by a word that is 0.
    runs: Vec<u64>,
    run_repeats: Repeats,
    wide: Vec<u64>,
    candidates: Vec<Candidates>,
    skipper: Option<Skipper>,
    flooder: Flooder,
    effort: u64,
    /// What `effort` was at the last look at the limits.
    checked_effort: u64,
}

impl<'a> Expander<'a> {
    pub(super) fn new(machine: &'a Machine, budget: &'a Budget) -> Self {
        Self {
            machine,
            budget,
            memory: None,
            batch_memory: None,
            found: Successors {
                words: machine.words(),
                ..Successors::default()
            },
            repeats: Repeats::default(),
            runs: Vec::new(),
            run_repeats: Repeats::default(),
            wide: Vec::new(),
            candidates: Vec::new(),
            skipper: None,
            flooder: Flooder::default(),
            effort: 0,
            checked_effort: 0,
        }
    }

    /// With `twins`, it gives a member of each class of successors, and no longer all of them.
    pub fn skipping(mut self, twins: Option<Arc<Twins>>) -> Self {
        self.skipper = twins.map(|twins| Skipper {
            twins,
            equal: Vec::new(),
            bounds: vec![0],
        });
        self
    }

    /// The rules tried and the blocks consulted since it was last asked: a measure of time taken.
    pub fn take_effort(&mut self) -> u64 {
        self.checked_effort = self.checked_effort.wrapping_sub(self.effort);
        std::mem::take(&mut self.effort)
    }

    pub fn successors(&mut self, key: &[u64]) -> Result<&Successors, Halt> {
        self.found.keys.clear();
        self.found.costs.clear();
        self.repeats.clear();
        self.runs.clear();
        self.run_repeats.clear();
        if let Some(operation) = &self.machine.operation {
            self.operate(&**operation, key)?;
        } else if self.machine.has_free_moves {
            self.expand_past_free_moves(key)?;
        } else if let Some(placements) = self.placements_for_runs() {
            self.flood_one(placements, key)?;
        } else {
            by_width!(key.len(), N => accelerated(#[inline(always)] || self.expand_one::<N>(key)))?;
        }
        Ok(&self.found)
    }

    /// Fills `batch` with the successors of `keys`; a few hundred positions at a time is fastest.
    /// Unless `distinct` is asked for, a position may list a successor twice, or itself.
    pub fn expand(&mut self, keys: &[u64], distinct: bool, batch: &mut Batch) -> Result<(), Halt> {
        let machine = self.machine;
        if let Some(placements) = self.placements_for_runs().filter(|_| !distinct) {
            return self.flood_many(placements, keys, false, batch);
        }
        if self.goes_one_by_one() || distinct && !machine.steps_are_distinct() {
            return self.expand_each(keys, batch);
        }
        Ok(
            by_width!(machine.words(), N => accelerated(#[inline(always)] || self.expand_many::<N, false>(keys, batch)))?,
        )
    }

    /// As [`Self::expand`], with costs. It may leave out steps that no cheapest solution needs.
    pub fn expand_with_costs(&mut self, keys: &[u64], batch: &mut Batch) -> Result<(), Halt> {
        match self.machine.exits() {
            Some(exits) => self.leave_or_expand(Unjammer::new(exits), keys, batch),
            None => self.expand_all_with_costs(keys, batch),
        }
    }

    /// Where a piece can leave at once, that is the only step given.
    fn leave_or_expand(
        &mut self,
        mut unjammer: Unjammer,
        keys: &[u64],
        batch: &mut Batch,
    ) -> Result<(), Halt> {
        let (mut leaving, mut stuck) = (Batch::default(), Batch::default());
        for (key, source) in keys.chunks_exact(self.machine.words()).zip(0..) {
            match unjammer.leave_once(key, &mut leaving.keys) {
                true => leaving.sources.push(source),
                false => {
                    stuck.keys.extend_from_slice(key);
                    stuck.sources.push(source);
                }
            }
        }
        self.effort += unjammer.effort;
        self.expand_all_with_costs(&stuck.keys, batch)?;
        for source in &mut batch.sources {
            *source = stuck.sources[*source as usize];
        }
        batch.keys.append(&mut leaving.keys);
        batch.sources.append(&mut leaving.sources);
        (batch.costs).resize(batch.sources.len(), unjammer.step_cost() as u32);
        Ok(())
    }

    fn expand_all_with_costs(&mut self, keys: &[u64], batch: &mut Batch) -> Result<(), Halt> {
        if let Some(placements) = self.placements_for_runs() {
            return self.flood_many(placements, keys, true, batch);
        }
        if self.goes_one_by_one() {
            return self.expand_each(keys, batch);
        }
        Ok(match self.machine.words() {
            1 => accelerated(
                #[inline(always)]
                || self.expand_many::<1, true>(keys, batch),
            ),
            _ => accelerated(
                #[inline(always)]
                || self.expand_many::<0, true>(keys, batch),
            ),
        }?)
    }

    /// The view that finds runs. Single moves are found sooner by selecting rules.
    fn placements_for_runs(&self) -> Option<&'a Placements> {
        let machine = Some(self.machine).filter(|machine| machine.has_runs());
        machine?.placements().map(Arc::as_ref)
    }

    #[cfg(test)]
    pub(super) fn has_flooded(&self) -> bool {
        self.flooder.has_run()
    }

    fn flood_one(&mut self, placements: &Placements, key: &[u64]) -> Result<(), Halt> {
        self.effort += self.flooder.flood(placements, key);
        (self.flooder).append_keys(placements, key, &mut self.found.keys);
        let costs = self.flooder.costs(placements);
        self.found.costs.extend(costs.map(u64::from));
        self.found.drop_repeats(key, &mut self.repeats);
        Ok(self.check_if_grown(0, &mut 0)?)
    }

    fn flood_many(
        &mut self,
        placements: &Placements,
        keys: &[u64],
        with_costs: bool,
        batch: &mut Batch,
    ) -> Result<(), Halt> {
        batch.clear();
        let (words, size) = (self.machine.words(), placements.batch_size());
        for (keys, first) in keys.chunks(size * words).zip((0..).step_by(size)) {
            self.effort += self.flooder.flood(placements, keys);
            self.make_room(batch, self.flooder.len() * words)?;
            self.flooder.append_keys(placements, keys, &mut batch.keys);
            (batch.sources).extend(self.flooder.sources().map(|source| first + source));
            if with_costs {
                batch.costs.extend(self.flooder.costs(placements));
            }
            self.check_if_grown(0, &mut 0)?;
        }
        Ok(())
    }

    /// Reserves the memory for so many `more` words of keys in `batch`, once it is large.
    fn make_room(&mut self, batch: &mut Batch, more: usize) -> Result<(), Limit> {
        let needed = batch.keys.len() + more;
        if needed > batch.keys.capacity().max(UNCHECKED_WORDS) {
            let wanted = needed + batch.keys.len() / 4;
            let memory = self
                .batch_memory
                .get_or_insert_with(|| self.budget.empty_reservation());
            memory.resize(wanted * 8 + wanted / self.found.words * 16)?;
            batch.keys.reserve_exact(wanted - batch.keys.len());
        }
        Ok(())
    }

    fn goes_one_by_one(&self) -> bool {
        self.machine.has_compound_steps() || self.machine.operation.is_some()
    }

    fn operate(&mut self, operation: &dyn CompiledOperation, key: &[u64]) -> Result<(), Halt> {
        self.effort += operation.expand(key, &mut self.found.keys, &mut self.found.costs)?;
        self.found.drop_repeats(key, &mut self.repeats);
        Ok(self.check_if_grown(0, &mut 0)?)
    }

    /// As [`Self::expand`], with distinct successors and their costs.
    pub fn expand_each(&mut self, keys: &[u64], batch: &mut Batch) -> Result<(), Halt> {
        batch.clear();
        for (key, source) in keys.chunks_exact(self.machine.words()).zip(0..) {
            self.successors(key)?;
            self.make_room(batch, self.found.keys.len())?;
            let found = &self.found;
            batch.keys.extend_from_slice(&found.keys);
            batch
                .costs
                .extend(found.costs.iter().map(|&cost| cost as u32));
            batch.sources.resize(batch.costs.len(), source);
        }
        Ok(())
    }

    pub(super) fn reaches_goal_for_free(&mut self, key: &[u64]) -> Result<bool, Halt> {
        let machine = self.machine;
        self.successors(key)?;
        for record in self.runs.chunks_exact(key.len() + 1) {
            if machine.goal.holds(&machine.layout, &record[..key.len()])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Looks at the limits if the expansion has grown much since it was last `checked`, or if this
    /// and earlier expansions have taken long.
    #[inline(always)]
    fn check_if_grown(&mut self, done: usize, checked: &mut usize) -> Result<(), Limit> {
        let size = done + self.runs.len() + self.found.keys.len();
        if size > *checked + UNCHECKED_WORDS {
            *checked = size;
            self.check()?;
        }
        let unchecked = match self.machine.stages.is_empty() {
            true => UNCHECKED_EFFORT,
            false => UNCHECKED_EFFORT / CONSEQUENCES_EFFORT,
        };
        if self.effort.wrapping_sub(self.checked_effort) > unchecked {
            self.checked_effort = self.effort;
            self.budget.check()?;
        }
        Ok(())
    }

    #[cold]
    fn check(&mut self) -> Result<(), Limit> {
        // Lists double as they grow, and each record has up to eight slots of an index.
        let records = self.found.len() + self.runs.len() / (self.found.words + 1);
        let bytes = 16 * (self.runs.len() + self.found.keys.len()) + 80 * records;
        let memory = self
            .memory
            .get_or_insert_with(|| self.budget.empty_reservation());
        memory.resize(bytes.max(memory.bytes()))?;
        self.budget.check()
    }
}
