//! Breadth-first layers of a dense space as bit arrays: three bits for each possible position.

mod ranked;
mod wordwise;

use crate::budget::Budget;
use crate::context::Context;
use crate::context::locked;
use crate::cpu::accelerated;
use crate::store::BudgetedVec;
use crate::task::{Machine, members};
use crate::{Halt, Limit};
use ranked::Ranked;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
pub(crate) use wordwise::{Renumbering, Wordwise};

/// Words that one job scans.
const SLICE: usize = 1 << 13;

/// Words of bits, each after its index.
type Words = [(u64, u64)];

/// How positions are numbered, and so how a word of them is expanded.
pub(crate) enum Numbering<'a> {
    /// By their keys, 64 at a time.
    Keys(Wordwise),
    /// By a perfect ranking, one at a time.
    Ranks(Ranked<'a>),
}

impl<'a> Numbering<'a> {
    pub fn by_keys(machine: &Machine, budget: &Budget) -> Result<Option<Self>, Limit> {
        let vars = Vec::from_iter(0..machine.model().domains.len());
        Ok(Wordwise::new(machine, &vars, budget)?.map(Self::Keys))
    }

    pub fn by_ranks(machine: &'a Machine, room: usize) -> Option<Self> {
        Ranked::new(machine, room).map(Self::Ranks)
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Keys(wordwise) => wordwise.size(),
            Self::Ranks(ranked) => ranked.size(),
        }
    }

    pub fn bytes(&self) -> usize {
        usize::try_from(self.size().div_ceil(64) * 8 * 3).unwrap_or(usize::MAX)
    }

    /// Whether a search that has `found` positions, `width` of them in its last layer, should begin
    /// again here: enough of the numbers are in use, and a layer pays for a scan of the arrays.
    pub fn pays(&self, found: u64, width: u64) -> bool {
        let (in_use, in_layer) = match self {
            Self::Keys(_) => (512, 16_384),
            Self::Ranks(_) => (256, 2048),
        };
        found >= self.size() / in_use && width >= self.size() / in_layer
    }

    /// Appends the size of each layer to `layers`, from the start's on.
    pub fn explore(&self, layers: &mut BudgetedVec<u64>, budget: &Context) -> Result<(), Halt> {
        let start = match self {
            Self::Keys(wordwise) => wordwise.start(),
            Self::Ranks(ranked) => ranked.start(),
        };
        let mut positions = 0;
        self.sweep(
            &|array| mark(array, start),
            &|_, _, _| {},
            &mut |found| {
                positions += found;
                budget.report(layers.len() as u64, positions, None);
                layers.push(found).map(|()| true)
            },
            budget,
        )
    }

    /// For each position, `step` times its distance from what `seed` marks. The
    /// greatest entry but one stands for that or more, and the greatest for no way at all.
    pub fn distances(
        &self,
        seed: &dyn Fn(&[AtomicU64]),
        step: u8,
        budget: &Context,
    ) -> Result<Vec<u8>, Halt> {
        let mut distances = vec![u8::MAX; self.size() as usize];
        let slices = Vec::from_iter(distances.chunks_mut(64 * SLICE).map(Mutex::new));
        let note = |depth: usize, job: usize, fresh: &Words| {
            let slice = &mut **locked(&slices[job]);
            for &(index, bits) in fresh {
                members(bits)
                    .for_each(|bit| slice[index as usize % SLICE * 64 + bit] = depth as u8 * step);
            }
        };
        let mut layers_left = (u8::MAX - 1) / step;
        self.sweep(
            seed,
            &note,
            &mut |_| {
                layers_left -= 1;
                Ok(layers_left > 0)
            },
            budget,
        )?;
        if layers_left == 0 {
            distances
                .iter_mut()
                .for_each(|distance| *distance = (*distance).min((u8::MAX - 1) / step * step));
        }
        Ok(distances)
    }

    /// Each job gives `note` the depth, its own number and what it found. `go_on` hears each layer's size.
    fn sweep(
        &self,
        seed: &dyn Fn(&[AtomicU64]),
        note: &(dyn Fn(usize, usize, &Words) + Sync),
        go_on: &mut dyn FnMut(u64) -> Result<bool, Limit>,
        budget: &Context,
    ) -> Result<(), Halt> {
        let _memory = budget.reserve(self.bytes())?;
        let array = || {
            let mut words = Vec::with_capacity(self.bytes() / 24);
            while words.len() < self.bytes() / 24 {
                budget.check()?;
                words.resize_with(
                    (words.len() + (1 << 22)).min(self.bytes() / 24),
                    AtomicU64::default,
                );
            }
            Ok::<_, Limit>(words)
        };
        let (seen, mut arriving, mut next) = (array()?, array()?, array()?);
        seed(&arriving);
        for depth in 0.. {
            let job = |job: usize| {
                budget.check()?;
                let (first, end) = (job * SLICE, seen.len().min((job + 1) * SLICE));
                let fresh = self.expand(
                    &arriving[first..end],
                    &seen[first..end],
                    first,
                    &next,
                    budget,
                )?;
                note(depth, job, &fresh);
                Ok(fresh
                    .iter()
                    .map(|word| u64::from(word.1.count_ones()))
                    .sum::<u64>())
            };
            let found = budget
                .run_jobs(seen.len().div_ceil(SLICE), job)
                .into_iter()
                .sum::<Result<u64, Halt>>()?;
            if found == 0 || !go_on(found)? {
                break;
            }
            std::mem::swap(&mut arriving, &mut next);
        }
        Ok(())
    }

    /// Moves the unseen of `arriving`, which begins at word `first`, into `seen`, marks their
    /// successors in `next`, and gives them.
    fn expand(
        &self,
        arriving: &[AtomicU64],
        seen: &[AtomicU64],
        first: usize,
        next: &[AtomicU64],
        budget: &Budget,
    ) -> Result<Vec<(u64, u64)>, Halt> {
        let mut fresh = Vec::new();
        for ((arrived, seen), index) in arriving.iter().zip(seen).zip(first as u64..) {
            let bits = arrived.load(Relaxed);
            if bits != 0 {
                arrived.store(0, Relaxed);
                let old = seen.load(Relaxed);
                if bits & !old != 0 {
                    seen.store(old | bits, Relaxed);
                    fresh.push((index, bits & !old));
                }
            }
        }
        match self {
            Self::Keys(wordwise) => accelerated(
                #[inline(always)]
                || wordwise.expand(&fresh, next),
            ),
            Self::Ranks(ranked) => ranked.expand(&fresh, next, budget)?,
        }
        Ok(fresh)
    }
}

#[inline(always)]
pub(crate) fn mark(array: &[AtomicU64], number: u64) {
    array[(number / 64) as usize].fetch_or(1 << (number % 64), Relaxed);
}
