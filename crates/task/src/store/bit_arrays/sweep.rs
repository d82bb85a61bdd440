//! Uniform-cost search over numbered positions, with a bit array for each distance that can be
//! waiting (Dial 1969). It takes three bits for each number where all steps cost 1, and one more
//! for each further unit that a step can cost.

use crate::resources::budget::Budget;
use crate::resources::context::Context;
use fewest_model::{Halt, Limit};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Words that one job scans.
pub const SLICE: usize = 1 << 11;

pub type BitArray = [AtomicU64];

/// Words of bits, each after its index.
pub type Words = [(u64, u64)];

/// Marks the positions that a search begins with.
pub type Seed<'a> = &'a dyn Fn(&BitArray) -> Result<(), Limit>;

/// Positions that are numbered from 0, and the steps between them.
pub trait Numbered: Sync {
    fn size(&self) -> u64;

    /// What the dearest step costs.
    fn dearest_step(&self) -> usize {
        1
    }

    /// Whether [`Self::expand`] may mark successors that cost nothing.
    fn has_free_steps(&self) -> bool {
        false
    }

    /// Marks each successor of `fresh` in `ahead[cost]`. `seen` holds `fresh` already, and no other
    /// thread touches those words of it.
    fn expand(
        &self,
        fresh: &Words,
        seen: &BitArray,
        ahead: &[Vec<AtomicU64>],
        budget: &Budget,
    ) -> Result<(), Halt>;

    /// What [`sweep`] reserves.
    fn bytes(&self) -> usize {
        let words = usize::try_from(self.size() / 64 + 1).unwrap_or(usize::MAX);
        words.saturating_mul(8 * (self.dearest_step() + 2))
    }
}

#[inline(always)]
pub fn mark(array: &BitArray, number: u64) {
    array[(number / 64) as usize].fetch_or(1 << (number % 64), Relaxed);
}

/// Visits positions in order of their distance from those that `seed` marks. Each job gives `note`
/// the distance and the new positions in its [`SLICE`]. `go_on` hears each distance that has
/// positions, and their number. The result is false if that stopped the search.
pub fn sweep(
    positions: &dyn Numbered,
    seed: Seed,
    note: &(dyn Fn(usize, &Words) + Sync),
    go_on: &mut dyn FnMut(usize, u64) -> Result<bool, Limit>,
    context: &Context,
) -> Result<bool, Halt> {
    let _memory = context.reserve(positions.bytes())?;
    let (len, has_free_steps) = (
        positions.size() as usize / 64 + 1,
        positions.has_free_steps(),
    );
    let array = |_| {
        let mut words = Vec::with_capacity(len);
        while words.len() < len {
            context.check()?;
            words.resize_with(len.min(words.len() + (1 << 22)), AtomicU64::default);
        }
        Ok::<_, Limit>(words)
    };
    let mut ahead: Vec<_> = (0..=positions.dearest_step())
        .map(array)
        .collect::<Result<_, _>>()?;
    let (seen, mut distance, mut last_found) = (array(0)?, 0, 0);
    seed(&ahead[0])?;
    while distance < last_found + ahead.len() {
        let job = |job: usize| {
            context.check()?;
            let (slice, mut fresh) = (job * SLICE..len.min((job + 1) * SLICE), Vec::new());
            let words = ahead[0][slice.clone()].iter().zip(&seen[slice.clone()]);
            for ((arrived, seen), index) in words.zip(slice) {
                let mut bits = arrived.load(Relaxed);
                if bits != 0 {
                    // Other jobs may be marking this very word.
                    match has_free_steps {
                        true => bits = arrived.swap(0, Relaxed),
                        false => arrived.store(0, Relaxed),
                    }
                    let old = seen.load(Relaxed);
                    if bits & !old != 0 {
                        seen.store(old | bits, Relaxed);
                        fresh.push((index as u64, bits & !old));
                    }
                }
            }
            if !fresh.is_empty() {
                note(distance, &fresh);
                positions.expand(&fresh, &seen, &ahead, context)?;
            }
            Ok(fresh
                .iter()
                .map(|word| u64::from(word.1.count_ones()))
                .sum::<u64>())
        };
        let mut found = 0;
        loop {
            let counts = context.run_jobs(len.div_ceil(SLICE), job).into_iter();
            let count = counts.sum::<Result<u64, Halt>>()?;
            found += count;
            if count == 0 || !has_free_steps {
                break;
            }
        }
        if found > 0 {
            if !go_on(distance, found)? {
                return Ok(false);
            }
            last_found = distance;
        }
        ahead.rotate_left(1);
        distance += 1;
    }
    Ok(true)
}
