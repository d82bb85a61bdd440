//! The finished layers of a sweep, as flat lists of keys, and the way back through them.
//!
//! No parent is stored: a way back is found by looking for a predecessor in each layer.

use crate::key::{by_width, nth, same, width};
use crate::key_set::grow;
use crate::{Batch, Budget, Fold, Halt, Limit, Machine, Reservation};
use foldhash::HashSet;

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

    /// Classes from `end`, in layer `depth`, back to layer 0. `machine` made the layers, and
    /// `opposite` undoes its steps.
    pub fn trace(
        &self,
        (machine, opposite): (&Machine, Option<&Machine>),
        fold: &Fold,
        end: &[u64],
        depth: usize,
    ) -> Result<Vec<u64>, Halt> {
        let mut chain = end.to_vec();
        let mut expander = opposite.unwrap_or(machine).expander();
        let mut batch = Batch::default();
        for bounds in self.starts[..=depth].windows(2).rev() {
            let (layer, here) = (
                &self.keys[bounds[0]..bounds[1]],
                &chain[chain.len() - self.words..],
            );
            let mut parent = None;
            if opposite.is_some() {
                expander.expand(here, false, &mut batch)?;
                fold.canonicalize(&mut batch.keys);
                parent =
                    by_width!(self.words, N => first_among::<N>(layer, &batch.keys, self.words));
            } else {
                for keys in layer.chunks(64 * self.words) {
                    expander.expand(keys, false, &mut batch)?;
                    fold.canonicalize(&mut batch.keys);
                    if let Some(found) = batch
                        .keys
                        .chunks_exact(self.words)
                        .position(|key| same(key, here))
                    {
                        parent = Some(nth(keys, self.words, batch.sources[found] as usize));
                        break;
                    }
                }
            }
            chain
                .extend_from_slice(parent.expect("each position has a parent in the layer before"));
        }
        Ok(chain)
    }
}

fn first_among<'a, const N: usize>(
    layer: &'a [u64],
    wanted: &[u64],
    words: usize,
) -> Option<&'a [u64]> {
    let words = width::<N>(words);
    let (mut keys, wanted) = (layer.chunks_exact(words), wanted.chunks_exact(words));
    if wanted.len() <= 4 {
        return keys.find(|key| wanted.clone().any(|other| same(key, other)));
    }
    let wanted: HashSet<&[u64]> = wanted.collect();
    keys.find(|key| wanted.contains(key))
}
