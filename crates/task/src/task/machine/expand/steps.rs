//! The steps of one position, rule by rule: single moves, runs, and free moves before a paid one.

use super::{Expander, select};
use crate::key::{same, width};
use crate::task::machine::Successors;
use crate::task::machine::select::{BLOCK, RuleSet};
use fewest_model::{Cost, Fault, Halt, RunKey};

impl Expander<'_> {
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
    pub(super) fn expand_one<const N: usize>(&mut self, key: &[u64]) -> Result<(), Halt> {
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
    pub(super) fn expand_past_free_moves(&mut self, start: &[u64]) -> Result<(), Halt> {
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
}
