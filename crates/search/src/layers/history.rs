//! The finished layers of a sweep, as flat lists of keys.

use crate::key_set::grow;
use crate::{Budget, Limit, Reservation};

pub(super) struct History {
    words: usize,
    keys: Vec<u64>,
    /// Where each layer begins in `keys`.
    starts: Vec<usize>,
    keeps_all: bool,
    booked: Reservation,
}

impl History {
    /// Unless it `keeps_all`, it holds the newest layer alone.
    pub fn new(words: usize, keeps_all: bool, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            words,
            keys: Vec::new(),
            starts: Vec::new(),
            keeps_all,
            booked: budget.reserve(0)?,
        })
    }

    pub fn push<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [u64]> + Clone,
    ) -> Result<(), Limit> {
        if !self.keeps_all {
            self.keys.clear();
            self.starts.clear();
        }
        grow(&mut self.starts, 1, &mut self.booked)?;
        grow(
            &mut self.keys,
            parts.clone().map(<[u64]>::len).sum(),
            &mut self.booked,
        )?;
        self.starts.push(self.keys.len());
        parts.for_each(|keys| self.keys.extend_from_slice(keys));
        Ok(())
    }

    pub fn newest(&self) -> &[u64] {
        &self.keys[self.starts.last().copied().unwrap_or(0)..]
    }

    /// Keeps the keys of the newest layer whose index passes `keep`.
    pub fn thin(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let (first, words) = (self.keys.len() - self.newest().len(), self.words);
        let mut end = first;
        for index in (0..self.newest().len() / words).filter(|&index| keep(index)) {
            self.keys
                .copy_within(first + index * words..first + (index + 1) * words, end);
            end += words;
        }
        self.keys.truncate(end);
    }

    /// The layers below `depth`, the deepest first.
    pub fn below(&self, depth: usize) -> impl Iterator<Item = &[u64]> {
        self.starts[..=depth]
            .windows(2)
            .rev()
            .map(|bounds| &self.keys[bounds[0]..bounds[1]])
    }
}
