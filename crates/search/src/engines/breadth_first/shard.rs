//! The positions that a sweep must recognise, split by hash so that threads need no locks and
//! each part stays in the cache while it is filled.

use crate::Limit;
use fewest_task::key::hash;
use fewest_task::resources::budget::Budget;
use fewest_task::store::{KeySet, Tally};

/// Keys inserted between checks for room.
const PIECE: usize = 1024;

/// `shards` is a power of two, at most 256.
#[inline(always)]
pub(super) fn shard_of(key: &[u64], shards: usize) -> usize {
    (hash(key) >> 56) as usize & (shards - 1)
}

pub(super) struct Shard {
    pub set: KeySet,
    /// The number of shortest ways into each class from `previous` on, when counting.
    pub ways: Option<Tally>,
    /// Where the layer before the newest begins, and where the newest does.
    pub previous: usize,
    pub newest: usize,
    words: usize,
    numbers: Vec<u32>,
}

impl Shard {
    pub fn new(words: usize, counting: bool, budget: &Budget) -> Result<Self, Limit> {
        let ways = counting.then(|| Tally::new(budget)).transpose()?;
        Ok(Self {
            set: KeySet::new(words, budget)?,
            ways,
            previous: 0,
            newest: 0,
            words,
            numbers: Vec::new(),
        })
    }

    /// Empty unless it is counting, and the class lies in one of the last two layers.
    pub fn ways_into(&self, number: usize) -> &[u64] {
        let counted = self.ways.as_ref().zip(number.checked_sub(self.previous));
        counted.map_or(&[], |(ways, index)| ways.get(index))
    }

    pub fn newest_keys(&self) -> &[u64] {
        &self.set.keys()[self.newest * self.words..]
    }

    /// Forgets the `count` oldest keys, and starts a new layer.
    pub fn begin_layer(&mut self, count: usize) -> Result<(), Limit> {
        let first_kept = self.newest.max(count);
        self.ways
            .iter_mut()
            .for_each(|ways| ways.forget(first_kept - self.previous));
        if count > 0 {
            self.set.forget(count)?;
        }
        (self.previous, self.newest) = (first_kept - count, self.set.len());
        Ok(())
    }

    /// Adds the unseen among `keys` to the newest layer. `ways(i)` more ways lead to key `i`.
    #[inline]
    pub fn absorb<'a>(
        &mut self,
        keys: &[u64],
        ways: impl Fn(usize) -> &'a [u64],
    ) -> Result<(), Limit> {
        for (piece, keys) in keys.chunks(PIECE * self.words).enumerate() {
            self.numbers.clear();
            self.set.insert_all(keys, &mut self.numbers)?;
            let Some(tally) = &mut self.ways else {
                continue;
            };
            tally.resize(self.set.len() - self.previous)?;
            for (index, &number) in self.numbers.iter().enumerate() {
                if number as usize >= self.newest {
                    tally.add(number as usize - self.previous, ways(piece * PIECE + index))?;
                }
            }
        }
        Ok(())
    }

    /// The contents of `old` as `count` shards.
    pub fn redivide(old: Vec<Self>, count: usize, budget: &Budget) -> Result<Vec<Self>, Limit> {
        let (words, counting) = (old[0].words, old[0].ways.is_some());
        let mut shards: Vec<Self> = (0..count)
            .map(|_| Self::new(words, counting, budget))
            .collect::<Result<_, _>>()?;
        let mut bins = vec![(Vec::new(), Vec::new()); count];
        for age in 0..3 {
            shards
                .iter_mut()
                .try_for_each(|shard| shard.begin_layer(0))?;
            for from in &old {
                let bounds = [0, from.previous, from.newest, from.set.len()];
                for first in (bounds[age]..bounds[age + 1]).step_by(16 * PIECE) {
                    for number in first..bounds[age + 1].min(first + 16 * PIECE) {
                        let (keys, numbers) = &mut bins[shard_of(from.set.key(number), count)];
                        keys.extend_from_slice(from.set.key(number));
                        numbers.push(number);
                    }
                    for (shard, (keys, numbers)) in shards.iter_mut().zip(&mut bins) {
                        shard.absorb(keys, |at| from.ways_into(numbers[at]))?;
                        keys.clear();
                        numbers.clear();
                    }
                }
            }
        }
        Ok(shards)
    }
}
