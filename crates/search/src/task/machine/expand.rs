//! Successors of packed positions: one position at a time, or a batch at a time.

use super::repeats::Repeats;
use super::select::{BLOCK, Block, RuleSet};
use super::successors::{Batch, Successors};
use super::{Machine, Twins};
use crate::key::{by_width, nth, same, width};
use crate::resources::budget::{Budget, Reservation};
use crate::resources::cpu::accelerated;
use crate::task::operations::Transitions;
use crate::{Halt, Limit};
use fewest_model::{Cost, Fault, RunKey};
use std::sync::Arc;

/// The words that one expansion may fill between two looks at the limits.
const UNCHECKED_WORDS: usize = 1 << 15;
/// So much effort may go by between two looks too, in steps that are made of many moves.
const UNCHECKED_EFFORT: u64 = 1 << 14;
/// A move with consequences takes about this many times as long as one without.
const CONSEQUENCES_EFFORT: u64 = 32;

/// Up to 64 rules that pass at one position of a batch.
#[derive(Clone, Copy, Default)]
struct Candidates {
    rules: u64,
    first_rule: u32,
    source: u32,
}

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
            effort: 0,
            checked_effort: 0,
        }
    }

    /// With `twins`, it gives a member of each class of successors, and no longer all of them.
    pub(crate) fn skipping(mut self, twins: Option<Arc<Twins>>) -> Self {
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
        } else {
            by_width!(key.len(), N => accelerated(#[inline(always)] || self.expand_one::<N>(key)))?;
        }
        Ok(&self.found)
    }

    /// Fills `batch` with the successors of `keys`; a few hundred positions at a time is fastest.
    /// Unless `distinct` is asked for, a position may list a successor twice, or itself.
    pub fn expand(&mut self, keys: &[u64], distinct: bool, batch: &mut Batch) -> Result<(), Halt> {
        let machine = self.machine;
        if self.goes_one_by_one() || distinct && !machine.steps_are_distinct() {
            return self.expand_each(keys, batch);
        }
        Ok(
            by_width!(machine.words(), N => accelerated(#[inline(always)] || self.expand_many::<N, false>(keys, batch)))?,
        )
    }

    /// As [`Self::expand`], with costs.
    pub(crate) fn expand_with_costs(
        &mut self,
        keys: &[u64],
        batch: &mut Batch,
    ) -> Result<(), Halt> {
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

    fn goes_one_by_one(&self) -> bool {
        self.machine.has_compound_steps() || self.machine.operation.is_some()
    }

    fn operate(&mut self, operation: &dyn Transitions, key: &[u64]) -> Result<(), Halt> {
        self.effort += operation.expand(key, &mut self.found.keys, &mut self.found.costs)?;
        self.found.drop_repeats(key, &mut self.repeats);
        Ok(self.check_if_grown(0, &mut 0)?)
    }

    /// As [`Self::expand`], with distinct successors and their costs.
    pub(crate) fn expand_each(&mut self, keys: &[u64], batch: &mut Batch) -> Result<(), Halt> {
        batch.clear();
        for (key, source) in keys.chunks_exact(self.machine.words()).zip(0..) {
            self.successors(key)?;
            let (found, needed) = (&self.found, batch.keys.len() + self.found.keys.len());
            if needed > batch.keys.capacity().max(UNCHECKED_WORDS) {
                let wanted = needed + batch.keys.len() / 4;
                let memory = self
                    .batch_memory
                    .get_or_insert_with(|| self.budget.empty_reservation());
                memory.resize(wanted * 8 + wanted / found.words * 16)?;
                batch.keys.reserve_exact(wanted - batch.keys.len());
            }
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

    /// Notes a position that free moves reach, unless it is known.
    #[inline(always)]
    fn reach_for_free(&mut self, key: &[u64]) {
        let (stride, count) = (key.len() + 1, self.runs.len() / (key.len() + 1));
        self.runs.extend_from_slice(key);
        self.runs.push(0);
        if self
            .run_repeats
            .earlier(&self.runs, stride, count)
            .is_some()
        {
            self.runs.truncate(count * stride);
        }
    }

    #[inline(always)]
    fn expand_one<const N: usize>(&mut self, key: &[u64]) -> Result<(), Halt> {
        let machine = self.machine;
        let words = width::<N>(key.len());
        let start = &key[..words];

        let (mut narrow, mut wide) = ([0; 4], std::mem::take(&mut self.wide));
        wide.resize(if N == 0 { 2 * words } else { 0 }, 0);
        let (here, next) = if N == 0 {
            &mut wide[..]
        } else {
            &mut narrow[..2 * N]
        }
        .split_at_mut(words);
        if let Some(skipper) = &mut self.skipper {
            skipper.study(start, words);
        }
        self.open_steps::<false>(start, start, next)?;
        let (mut done, mut checked) = (0, 0);
        while let Some(run) = self.runs.get(done..done + words + 1) {
            done += words + 1;
            self.effort += 1;
            here.copy_from_slice(&run[..words]);
            let (run_key, cost) = (run[words] as RunKey, run[words] >> RunKey::BITS);
            self.check_if_grown(done, &mut checked)?;
            for &rule in &machine.followers[run_key as usize] {
                if machine.compiled[rule].passes(&machine.layout, here)
                    && machine.make(rule, here, next)?
                {
                    self.arrive(start, next, rule, cost);
                }
            }
        }
        self.wide = wide;
        Ok(())
    }

    /// A breadth-first search over the free moves, with the paid ones tried at each position.
    fn expand_past_free_moves(&mut self, start: &[u64]) -> Result<(), Halt> {
        let (mut here, mut next) = (start.to_vec(), start.to_vec());
        let (mut done, mut checked) = (0, 0);
        self.reach_for_free(start);
        while let Some(key) = self.runs.get(done..done + start.len()) {
            here.copy_from_slice(key);
            done += start.len() + 1;
            self.check_if_grown(done, &mut checked)?;
            self.open_steps::<true>(start, &here, &mut next)?;
        }
        Ok(())
    }

    /// Tries every rule that may open a step at `here`, which free moves reach from `start`.
    #[inline(always)]
    fn open_steps<const FREE: bool>(
        &mut self,
        start: &[u64],
        here: &[u64],
        next: &mut [u64],
    ) -> Result<(), Fault> {
        let machine = self.machine;
        self.effort += machine.blocks.len() as u64;
        for (index, block) in machine.blocks.iter().enumerate() {
            let RuleSet(passing) = select(block, index, self.skipper.as_ref(), here, 0);
            for (part, mut rules) in passing.into_iter().enumerate() {
                while rules != 0 {
                    let rule = index * BLOCK + part * 64 + rules.trailing_zeros() as usize;
                    rules &= rules - 1;
                    self.effort += 1;
                    if !machine.make(rule, here, next)? {
                        continue;
                    }
                    match machine.compiled[rule].cost(&machine.layout, here)? {
                        0 if FREE => self.reach_for_free(next),
                        _ if FREE && same(here, next) => {}
                        cost => self.arrive(start, next, rule, cost),
                    }
                }
            }
        }
        Ok(())
    }

    /// Notes that a step from `start` has come to `next` by `rule`.
    #[inline(always)]
    fn arrive(&mut self, start: &[u64], next: &[u64], rule: usize, cost: Cost) {
        let words = start.len();
        let (closes, ends) = self.machine.joints[rule];
        // Where any rule can begin and end a step, coming to a place again leads nowhere new.
        let is_plain = self.machine.has_plain_runs;
        if is_plain && same(start, next) {
            return;
        }
        if let Some(run_key) = ends {
            let count = self.runs.len() / (words + 1);
            self.runs.extend_from_slice(&next[..words]);
            self.runs.push(cost << RunKey::BITS | u64::from(run_key));
            if self
                .run_repeats
                .earlier(&self.runs, words + 1, count)
                .is_some()
            {
                self.runs.truncate(count * (words + 1));
                if is_plain {
                    return;
                }
            }
        }
        if !closes || same(start, next) || self.machine.is_pass(start, next) {
            return;
        }
        let Successors { keys, costs, .. } = &mut self.found;
        keys.extend_from_slice(&next[..words]);
        match self.repeats.earlier(keys, words, costs.len()) {
            None => costs.push(cost),
            Some(earlier) => {
                keys.truncate(costs.len() * words);
                costs[earlier] = cost.min(costs[earlier]);
            }
        }
    }

    /// Applies each rule to the whole batch.
    #[inline(always)]
    fn apply_all(&mut self, keys: &[u64], words: usize, batch: &mut Batch) {
        let (rules, count) = (&self.machine.compiled, keys.len() / words);
        batch.keys.resize(rules.len() * keys.len(), 0);
        batch.sources.clear();
        for (index, rule) in rules.iter().enumerate() {
            rule.rewrite_all(
                keys,
                words,
                &mut batch.keys[index * keys.len()..][..keys.len()],
            );
            batch.sources.extend(0..count as u32);
        }
        self.effort += (batch.sources.len() + count) as u64;
    }

    /// Selects for the whole batch, then applies one rule of each entry in rounds, so that no
    /// branch depends on how many moves a position has.
    #[inline(always)]
    fn expand_many<const N: usize, const COSTS: bool>(
        &mut self,
        keys: &[u64],
        batch: &mut Batch,
    ) -> Result<(), Fault> {
        let machine = self.machine;
        let words = width::<N>(machine.words());
        if machine.is_unconditional && self.skipper.is_none() {
            self.apply_all(keys, words, batch);
            if COSTS {
                batch.costs.clear();
                for rule in &machine.compiled {
                    let cost = rule.cost(&machine.layout, keys)? as u32;
                    batch
                        .costs
                        .resize(batch.costs.len() + keys.len() / words, cost);
                }
            }
            return Ok(());
        }
        let (mut live, mut total) = (0, 0);
        if let Some(skipper) = &mut self.skipper {
            skipper.study(keys, words);
        }
        for (index, block) in machine.blocks.iter().enumerate() {
            let needed = live + keys.len() / words * (BLOCK / 64) + 1;
            if self.candidates.len() < needed {
                self.candidates.resize(needed, Candidates::default());
            }
            let candidates = &mut self.candidates[..];
            let parts = (machine.rules.len() - index * BLOCK).div_ceil(64);
            for (key, source) in keys.chunks_exact(words).zip(0..) {
                let RuleSet(passing) = select(block, index, self.skipper.as_ref(), key, source);
                for (part, &rules) in passing.iter().enumerate() {
                    if part < parts {
                        let first_rule = (index * BLOCK + part * 64) as u32;
                        candidates[live] = Candidates {
                            rules,
                            first_rule,
                            source,
                        };
                        live += usize::from(rules != 0);
                        total += rules.count_ones() as usize;
                    }
                }
            }
        }
        self.effort += (total + machine.blocks.len() * keys.len() / words) as u64;
        if N > 0 {
            batch.keys.resize(total * words, 0);
        }
        batch.sources.resize(total, 0);
        if COSTS {
            batch.costs.resize(total, 0);
        }
        let sources = &mut batch.sources[..];
        let patches = &machine.patches[..];
        let mut made = 0;
        while live > 0 {
            // Wide keys get room a round at a time, since few of the candidates may be legal.
            if N == 0 && batch.keys.len() < (made + live) * words {
                batch.keys.resize((made + live) * words, 0);
            }
            let out = &mut batch.keys[..];
            let candidates = &mut self.candidates[..live];
            live = 0;
            for index in 0..candidates.len() {
                let Candidates {
                    rules,
                    first_rule,
                    source,
                } = candidates[index];
                let rule = (first_rule + rules.trailing_zeros()) as usize;
                let rules = rules & (rules - 1);
                candidates[live] = Candidates {
                    rules,
                    first_rule,
                    source,
                };
                live += usize::from(rules != 0);
                let key = nth(keys, words, source as usize);
                let next = &mut out[made * words..][..words];
                sources[made] = source;
                let is_legal = match patches.get(rule * words..(rule + 1) * words) {
                    Some(patches) => {
                        for word in 0..words {
                            next[word] = patches[word].apply(key[word]);
                        }
                        true
                    }
                    None => machine.make(rule, key, next)?,
                };
                if COSTS && is_legal {
                    batch.costs[made] = machine.compiled[rule].cost(&machine.layout, key)? as u32;
                }
                made += usize::from(is_legal);
            }
        }
        batch.keys.truncate(made * words);
        batch.sources.truncate(made);
        batch.costs.truncate(made);
        Ok(())
    }
}
