//! The finished layers of a sweep, as flat lists of keys.

use crate::Limit;
use fewest_task::resources::budget::{Budget, Reservation};
use fewest_task::store::grow;

pub(super) struct History {
    keys: Vec<u64>,
    /// Where each layer begins in `keys`.
    starts: Vec<usize>,
    keeps_all: bool,
    memory: Reservation,
}

impl History {
    /// Unless it `keeps_all`, it holds the newest layer alone.
    pub fn new(keeps_all: bool, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            keys: Vec::new(),
            starts: Vec::new(),
            keeps_all,
            memory: budget.empty_reservation(),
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
        grow(&mut self.starts, 1, &mut self.memory)?;
        grow(
            &mut self.keys,
            parts.clone().map(<[u64]>::len).sum(),
            &mut self.memory,
        )?;
        self.starts.push(self.keys.len());
        parts.for_each(|keys| self.keys.extend_from_slice(keys));
        Ok(())
    }

    pub fn newest(&self) -> &[u64] {
        &self.keys[self.starts.last().copied().unwrap_or(0)..]
    }

    /// The layers below `depth`, the deepest first.
    pub fn below(&self, depth: usize) -> impl Iterator<Item = &[u64]> {
        self.starts[..=depth]
            .windows(2)
            .rev()
            .map(|bounds| &self.keys[bounds[0]..bounds[1]])
    }
}
