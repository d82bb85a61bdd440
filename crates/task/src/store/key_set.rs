//! A set of keys that numbers them in the order they came.
//!
//! Keys lie in one flat list, and an open-addressed index of 32-bit numbers finds them:
//! 8 bytes a word, and 8 to 16 more, for each key.

use crate::key::{by_width, hash, nth, same, width};
use crate::resources::budget::{Budget, Reservation};
use crate::resources::cpu::prefetch;
use crate::store::grow;
use fewest_model::Limit;

/// An index of up to this many slots stays in the cache, so it can be kept emptier.
const SMALL_INDEX: usize = 1 << 17;
const MAX_WARM_BYTES: usize = 4 << 20;
/// Keys looked up together: one for each bit of a word.
const GROUP: usize = 64;

pub struct KeySet {
    words: usize,
    keys: Vec<u64>,
    /// One more than a key's number, or 0 where empty. The length is a power of two.
    slots: Vec<u32>,
    memory: Reservation,
}

#[inline(always)]
fn home(key: &[u64]) -> usize {
    // The highest bits choose a shard.
    (hash(key) >> 24) as usize
}

impl KeySet {
    pub fn new(words: usize, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            words,
            keys: Vec::new(),
            slots: vec![0],
            memory: budget.reserve(size_of::<u32>())?,
        })
    }

    pub fn len(&self) -> usize {
        self.keys.len() / self.words
    }

    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    pub fn key(&self, number: usize) -> &[u64] {
        nth(&self.keys, self.words, number)
    }

    #[inline(always)]
    pub fn find(&self, key: &[u64]) -> Option<usize> {
        let mut place = home(key);
        loop {
            place &= self.slots.len() - 1;
            let number = (self.slots[place] as usize).checked_sub(1)?;
            if same(nth(&self.keys, key.len(), number), key) {
                return Some(number);
            }
            place += 1;
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[u64]) {
        prefetch(&self.slots[home(key) & (self.slots.len() - 1)]);
    }

    /// The number of the key that [`Self::find`] will compare first.
    #[inline(always)]
    pub fn first_candidate(&self, key: &[u64]) -> Option<usize> {
        (self.slots[home(key) & (self.slots.len() - 1)] as usize).checked_sub(1)
    }

    /// Streams the whole set into the cache if `lookups` are about to fetch much of it anyway.
    pub fn warm(&self, lookups: usize) {
        if self.memory.bytes() < MAX_WARM_BYTES.min(lookups * 64) {
            self.slots.iter().step_by(16).for_each(prefetch);
            self.keys.iter().step_by(8).for_each(prefetch);
        }
    }

    /// Adds those of `keys` that are new, and appends the number of each of them to `numbers`.
    pub fn insert_all(&mut self, keys: &[u64], numbers: &mut Vec<u32>) -> Result<(), Limit> {
        let count = keys.len() / self.words;
        grow(&mut self.keys, keys.len(), &mut self.memory)?;
        let wanted = Self::slots_for(self.len() + count);
        if wanted > self.slots.len() {
            self.reindex(wanted)?;
        }
        let first = numbers.len();
        numbers.resize(first + count, 0);
        by_width!(self.words, N => self.insert_with_room::<N>(keys, &mut numbers[first..]));
        Ok(())
    }

    fn slots_for(keys: usize) -> usize {
        (keys * if keys * 4 <= SMALL_INDEX { 4 } else { 2 }).next_power_of_two()
    }

    /// Most keys are repeats that sit in their first slot. Two passes without branches settle those
    /// (and fetch the memory for the others, many at a time), so few branches are mispredicted.
    fn insert_with_room<const N: usize>(&mut self, incoming: &[u64], numbers: &mut [u32]) {
        let words = width::<N>(self.words);
        let mut len = self.len();
        self.keys.resize(self.keys.len() + incoming.len(), 0);
        let (keys, slots) = (&mut self.keys[..], &mut self.slots[..]);
        let mask = slots.len() - 1;
        let mut places = [0; GROUP];
        for (incoming, numbers) in incoming
            .chunks(GROUP * words)
            .zip(numbers.chunks_mut(GROUP))
        {
            for (index, number) in numbers.iter_mut().enumerate() {
                places[index % GROUP] = home(nth(incoming, words, index)) & mask;
                *number = slots[places[index % GROUP]].saturating_sub(1);
            }
            let mut unsettled = 0u64;
            for (index, &number) in numbers.iter().enumerate() {
                let settled = same(
                    nth(keys, words, number as usize),
                    nth(incoming, words, index),
                );
                unsettled |= u64::from(!settled | (len == 0)) << index;
            }
            while unsettled != 0 {
                let index = unsettled.trailing_zeros() as usize;
                unsettled &= unsettled - 1;
                let (key, mut place) = (nth(incoming, words, index), places[index]);
                while slots[place] != 0 && !same(nth(keys, words, slots[place] as usize - 1), key) {
                    place = (place + 1) & mask;
                }
                if slots[place] == 0 {
                    keys[len * words..][..words].copy_from_slice(key);
                    len += 1;
                    slots[place] = len as u32;
                }
                numbers[index] = slots[place] - 1;
            }
        }
        self.keys.truncate(len * words);
    }

    /// Forgets the `count` oldest keys; the others are numbered from 0 again.
    pub fn forget(&mut self, count: usize) -> Result<(), Limit> {
        let slots = Self::slots_for(self.len()).min(self.slots.len());
        self.keys.drain(..count * self.words);
        self.reindex(slots)
    }

    fn reindex(&mut self, slots: usize) -> Result<(), Limit> {
        if slots > u32::MAX as usize {
            return Err(Limit::Memory);
        }
        self.memory
            .resize(self.keys.capacity() * size_of::<u64>() + slots * size_of::<u32>())?;
        self.slots.clear();
        self.slots.shrink_to(slots);
        self.slots
            .try_reserve_exact(slots)
            .map_err(|_| Limit::Memory)?;
        self.slots.resize(slots, 0);
        by_width!(self.words, N => self.place_all::<N>());
        Ok(())
    }

    fn place_all<const N: usize>(&mut self) {
        let mask = self.slots.len() - 1;
        for (key, number) in self.keys.chunks_exact(width::<N>(self.words)).zip(1..) {
            let mut place = home(key) & mask;
            while self.slots[place] != 0 {
                place = (place + 1) & mask;
            }
            self.slots[place] = number;
        }
    }
}
