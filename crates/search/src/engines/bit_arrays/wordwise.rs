//! Applies a rule to 64 positions at once.
//!
//! A key's low six bits choose a bit of a word, and its other bits the word. A rule then picks
//! bits with a mask, rotates them, and lands them in one other word.

use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::task::{BLOCK, Block, Machine, Patch, blocks};
use fewest_model::{Test, VarId};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const LOW_BITS: u32 = 6;
const MAX_BITS: u32 = 44;

/// Masks of the bits that a rule moves, each with how far.
type Rotations = SmallVec<[(u64, u32); 1]>;

pub(crate) struct Wordwise {
    start: u64,
    bits: u32,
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
    /// `None` unless every rule is a plain patch of one word.
    pub fn new(machine: &Machine, budget: &Budget) -> Result<Option<Self>, Limit> {
        if machine.bits() > MAX_BITS || machine.has_compound_steps() {
            return Ok(None);
        }
        // The freest variables move most often, so they should be the ones inside a word.
        let mut fewest_tests = vec![usize::MAX; machine.model().domains.len()];
        for action in machine.rules.iter().map(|rule| &rule.action) {
            for (var, _) in &action.writes {
                fewest_tests[*var] = action.condition.tests().len().min(fewest_tests[*var]);
            }
        }
        let mut order: Vec<VarId> = (0..fewest_tests.len()).collect();
        order.sort_by_key(|&var| fewest_tests[var]);
        let machine = machine.reordered(&order, budget)?;
        let (layout, Some(patches)) = (&machine.layout, machine.plain_patches()) else {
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
        for (rule, &patch) in machine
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
            bits: machine.bits(),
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

    pub fn size(&self) -> u64 {
        1 << self.bits
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    /// Marks in `next` the successors of the positions in `words`, each given with its index.
    #[inline(always)]
    pub fn expand(&self, words: &[(u64, u64)], next: &[AtomicU64]) {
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
