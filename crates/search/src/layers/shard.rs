//! The positions that a sweep must recognise, split by hash so that threads need no locks and
//! each part stays in the cache while it is filled.

use super::tally::Tally;
use crate::key::hash;
use crate::key_set::KeySet;
use crate::{Budget, Limit};

/// The same whatever the number of threads, so that results are too.
pub(super) const SHARDS: usize = 64;
/// Keys inserted between checks for room.
const PIECE: usize = 1024;

#[inline(always)]
pub(super) fn shard_of(key: &[u64]) -> usize {
    (hash(key) >> (64 - SHARDS.ilog2())) as usize
}

pub(super) struct Shard {
    pub set: KeySet,
    /// The number of shortest ways into each class, when counting.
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

    pub fn newest_keys(&self) -> &[u64] {
        &self.set.keys()[self.newest * self.words..]
    }

    /// Forgets the `count` oldest keys, and starts a new layer.
    pub fn begin_layer(&mut self, count: usize) -> Result<(), Limit> {
        if count > 0 {
            self.set.forget(count)?;
            self.ways.iter_mut().for_each(|ways| ways.forget(count));
        }
        (self.previous, self.newest) = (self.newest.saturating_sub(count), self.set.len());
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
            tally.resize(self.set.len())?;
            for (index, &number) in self.numbers.iter().enumerate() {
                if number as usize >= self.newest {
                    tally.add(number as usize, ways(piece * PIECE + index))?;
                }
            }
        }
        Ok(())
    }

    /// The same contents as [`SHARDS`] shards.
    pub fn split(&self, budget: &Budget) -> Result<Vec<Self>, Limit> {
        let fresh = |_| Self::new(self.words, self.ways.is_some(), budget);
        let mut shards: Vec<Self> = (0..SHARDS).map(fresh).collect::<Result<_, _>>()?;
        for numbers in [
            0..self.previous,
            self.previous..self.newest,
            self.newest..self.set.len(),
        ] {
            shards
                .iter_mut()
                .try_for_each(|shard| shard.begin_layer(0))?;
            for number in numbers {
                let key = self.set.key(number);
                let ways = self.ways.as_ref().map_or(&[][..], |ways| ways.get(number));
                shards[shard_of(key)].absorb(key, |_| ways)?;
            }
        }
        Ok(shards)
    }
}
