//! Applies a rule to 64 positions at once.
//!
//! A key's low six bits choose a bit of a word, and its other bits the word. A rule then picks
//! bits with a mask, rotates them, and lands them in one other word.

use super::{BitArray, Numbered, Words};
use crate::resources::budget::{Budget, Reservation};
use crate::resources::cpu::accelerated;
use crate::task::{BLOCK, Block, Field, Layout, Machine, Patch, blocks};
use fewest_model::{Condition, Halt, Limit, Test, VarId};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const LOW_BITS: u32 = 6;
const MAX_BITS: u32 = 44;

/// Masks of the bits that a rule moves, each with how far.
type Rotations = SmallVec<[(u64, u32); 1]>;

pub struct Wordwise {
    start: u64,
    layout: Arc<Layout>,
    /// The rules that neither read nor change the word, merged.
    within: Rotations,
    /// The others: chosen by the word, and leading to one.
    blocks: Vec<Block>,
    across: Vec<(Patch, Rotations)>,
    _memory: Reservation,
}

#[inline(always)]
fn rotated(rotations: &[(u64, u32)], bits: u64) -> u64 {
    rotations
        .iter()
        .fold(0, |all, &(mask, by)| all | (bits & mask).rotate_left(by))
}

impl Wordwise {
    /// For keys that hold `vars`. `None` unless every rule is a plain patch of one word.
    pub fn new(machine: &Machine, vars: &[VarId], budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(machine) = machine.ground() else {
            return Ok(None);
        };
        let bits = vars.iter().map(|&var| machine.layout.fields[var].bits());
        if bits.sum::<u32>() > MAX_BITS || machine.has_compound_steps() {
            return Ok(None);
        }
        // The freest variables move most often, so they should be the ones inside a word.
        let mut fewest_tests = vec![usize::MAX; machine.model().domains.len()];
        for action in machine.rules.iter().map(|rule| &rule.action) {
            for (var, _) in &action.writes {
                fewest_tests[*var] = action.condition.tests().len().min(fewest_tests[*var]);
            }
        }
        let mut order = vars.to_vec();
        order.sort_by_key(|&var| fewest_tests[var]);
        let machine = machine.reordered(&order, budget)?;
        let layout = &machine.layout;
        let Some((ground, patches)) = machine.ground().zip(machine.plain_patches()) else {
            return Ok(None);
        };
        let is_low = |var: VarId| layout.fields[var].shift < LOW_BITS;
        if order
            .iter()
            .any(|&var| is_low(var) && layout.fields[var].in_place() >> LOW_BITS != 0)
        {
            return Ok(None);
        }
        let (mut within, mut rules, mut across) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (rule, &patch) in ground
            .rules
            .iter()
            .zip(patches)
            .filter(|(rule, _)| rule.opens)
        {
            let (low, high): (Vec<&Test>, Vec<&Test>) = rule
                .action
                .condition
                .tests()
                .iter()
                .partition(|test| is_low(test.var));
            let stays = high.is_empty() && rule.action.writes.iter().all(|write| is_low(write.0));
            let mut own = BTreeMap::new();
            let masks = if stays { &mut within } else { &mut own };
            for bit in (0..64).filter(|&bit| {
                low.iter()
                    .all(|test| test.values.contains(layout.read(&[bit], test.var)))
            }) {
                *masks
                    .entry((patch.apply(bit).wrapping_sub(bit) % 64) as u32)
                    .or_insert(0) |= 1 << bit;
            }
            if !stays {
                rules.push(rule.clone());
                across.push((
                    patch,
                    own.into_iter().map(|(by, mask)| (mask, by)).collect(),
                ));
            }
        }
        let mut memory = budget.empty_reservation();
        Ok(Some(Self {
            start: machine.start()[0],
            layout: Arc::clone(layout),
            within: within.into_iter().map(|(by, mask)| (mask, by)).collect(),
            blocks: blocks(
                layout,
                &rules,
                machine.start(),
                |var| !is_low(var),
                &mut memory,
                budget,
            )?,
            across,
            _memory: memory,
        }))
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    /// Marks in `array` every position that passes the tests of `goal` on its variables.
    pub fn mark_all(
        &self,
        goal: &Condition,
        array: &BitArray,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let layout = &self.layout;
        let passes = |key: u64, is_low: bool| {
            goal.tests().iter().all(|test| {
                let field = layout.fields[test.var];
                field.mask == 0
                    || (field.shift < LOW_BITS) != is_low
                    || test.values.contains(layout.read(&[key], test.var))
            })
        };
        let bits = (0..self.size().min(64))
            .fold(0, |bits, bit| bits | u64::from(passes(bit, true)) << bit);
        for (word, index) in array.iter().zip(0..self.size().div_ceil(64)) {
            budget.check_now_and_then(index as usize)?;
            if passes(index << LOW_BITS, false) {
                word.fetch_or(bits, Relaxed);
            }
        }
        Ok(())
    }

    /// From keys that are laid out as `other` to its own numbers.
    pub fn renumbering(&self, other: &Layout) -> Renumbering {
        let fields = &self.layout.fields;
        let chunks = other.chunks((0..fields.len()).filter(|&var| fields[var].mask != 0), 10);
        let lookups = chunks.iter().map(|chunk| {
            let number = |entry| {
                chunk
                    .vars
                    .iter()
                    .map(|&var| fields[var].placed(other.code_in(chunk, entry, var)))
                    .sum()
            };
            (chunk.field, (0..=chunk.field.mask).map(number).collect())
        });
        Renumbering {
            words: other.words,
            lookups: lookups.collect(),
        }
    }

    /// Marks in `next` the successors of the positions in `words`, each given with its index.
    #[inline(always)]
    fn mark_successors(&self, words: &Words, next: &BitArray) {
        for &(index, bits) in words {
            let key = index << LOW_BITS;
            next[index as usize].fetch_or(rotated(&self.within, bits), Relaxed);
            for (block, across) in self.blocks.iter().zip(self.across.chunks(BLOCK)) {
                for (mut rules, across) in block.select(&[key]).0.into_iter().zip(across.chunks(64))
                {
                    while rules != 0 {
                        let (patch, rotations) = &across[rules.trailing_zeros() as usize];
                        rules &= rules - 1;
                        let moved = rotated(rotations, bits);
                        if moved != 0 {
                            next[(patch.apply(key) >> LOW_BITS) as usize].fetch_or(moved, Relaxed);
                        }
                    }
                }
            }
        }
    }
}

impl Numbered for Wordwise {
    fn size(&self) -> u64 {
        1 << self.layout.bits()
    }

    fn expand(
        &self,
        fresh: &Words,
        _: &BitArray,
        ahead: &[Vec<AtomicU64>],
        _: &Budget,
    ) -> Result<(), Halt> {
        accelerated(
            #[inline(always)]
            || self.mark_successors(fresh, &ahead[1]),
        );
        Ok(())
    }
}

pub struct Renumbering {
    words: usize,
    lookups: Vec<(Field, Box<[u64]>)>,
}

impl Renumbering {
    /// Fills `numbers` with the number of each of `keys`.
    pub fn number_all(&self, keys: &[u64], numbers: &mut Vec<u64>) {
        numbers.clear();
        numbers.resize(keys.len() / self.words, 0);
        for (field, table) in &self.lookups {
            for (number, key) in numbers.iter_mut().zip(keys.chunks_exact(self.words)) {
                *number |= table[field.get(key) as usize];
            }
        }
    }
}
