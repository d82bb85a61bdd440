//! One end of the search. Most successors are never expanded, so they wait in plain lists, and
//! repeats are dropped only when their turn comes.

use crate::Limit;
use crate::budget::{Budget, Reservation};
use crate::store::SearchTree;
use fewest_model::Cost;
use std::collections::BTreeMap;

/// What one end has expanded, and what waits there.
pub(super) struct Side {
    pub expanded: SearchTree,
    pub waiting: Waiting,
    memory: Reservation,
}

/// By level: keys, each followed by a word with its cost and its parent.
type Waiting = BTreeMap<Cost, Vec<Vec<u64>>>;

impl Side {
    pub fn new(expanded: SearchTree, budget: &Budget) -> Self {
        Self {
            expanded,
            waiting: Waiting::new(),
            memory: budget.empty_reservation(),
        }
    }

    /// Levels of `ceiling` and above are dropped, so no more is known than that.
    pub fn level(&self, ceiling: Cost) -> Cost {
        self.waiting
            .keys()
            .next()
            .map_or(ceiling, |&level| level.min(ceiling))
    }

    pub fn queue(&mut self, level: Cost, entries: Vec<u64>) -> Result<(), Limit> {
        self.memory.grow(bytes(&entries))?;
        self.waiting.entry(level).or_default().push(entries);
        Ok(())
    }

    /// Some lists of the lowest level, with about `words` in all, which is a whole number of entries.
    pub fn pop(&mut self, words: usize) -> Result<Vec<Vec<u64>>, Limit> {
        let (mut taken, mut total) = (Vec::new(), 0);
        if let Some(mut lists) = self.waiting.first_entry() {
            if let Some(long) = lists
                .get_mut()
                .last_mut()
                .filter(|list| list.len() > 2 * words)
            {
                return Ok(vec![long.split_off(long.len() - words)]);
            }
            while let Some(list) = lists
                .get_mut()
                .pop_if(|list| total < words && list.len() <= 2 * words)
            {
                total += list.len();
                taken.push(list);
            }
            if lists.get().is_empty() {
                lists.remove();
            }
        }
        self.memory
            .resize(self.memory.bytes() - taken.iter().map(bytes).sum::<usize>())?;
        Ok(taken)
    }

    pub fn drop_from(&mut self, ceiling: Cost) -> Result<(), Limit> {
        let dropped = self.waiting.split_off(&ceiling);
        self.memory
            .resize(self.memory.bytes() - dropped.values().flatten().map(bytes).sum::<usize>())
    }
}

fn bytes(list: &Vec<u64>) -> usize {
    64 + list.capacity() * size_of::<u64>()
}
