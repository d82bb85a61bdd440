//! The successors of a whole batch, where each step is one rule.

use super::{Expander, select};
use crate::key::{nth, width};
use crate::task::machine::select::{BLOCK, RuleSet};
use crate::task::machine::{Batch, LastRegions};
use fewest_model::Fault;

/// Up to 64 rules that pass at one position of a batch.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidates {
    rules: u64,
    first_rule: u32,
    source: u32,
}

impl Expander<'_> {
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
    pub(super) fn expand_many<const N: usize, const COSTS: bool>(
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
        let (mut made, mut regions) = (0, LastRegions::default());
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
                    None => machine.make_in_batch(
                        rule,
                        key,
                        next,
                        Some((&mut regions, source as usize)),
                    )?,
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
