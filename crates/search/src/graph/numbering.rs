//! Numbers packed positions in the order they are first met.
//!
//! Each costs its words, and 6 to 12 bytes of index.

use super::{Booked, Node};
use crate::key::{hash, nth, same};
use crate::{Budget, Limit, Reservation};
use hashbrown::HashTable;

pub(crate) struct Numbering {
    words: usize,
    keys: Booked<u64>,
    index: HashTable<Node>,
    index_memory: Reservation,
}

impl Numbering {
    pub fn new(words: usize, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            words,
            keys: Booked::new(budget)?,
            index: HashTable::new(),
            index_memory: budget.reserve(0)?,
        })
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    #[inline]
    pub fn key(&self, node: Node) -> &[u64] {
        nth(&self.keys, self.words, node as usize)
    }

    #[inline]
    pub fn find(&self, key: &[u64]) -> Option<Node> {
        let is_it = |&node: &Node| same(self.key(node), key);
        self.index.find(hash(key), is_it).copied()
    }

    /// The number of `key`, which is the next unused one if `key` is new.
    #[inline]
    pub fn number(&mut self, key: &[u64]) -> Result<Node, Limit> {
        if let Some(node) = self.find(key) {
            return Ok(node);
        }
        if self.len() == self.index.capacity() {
            self.grow()?;
        }
        self.keys.extend(key)?;
        let node = self.len() as Node;
        self.enter(node);
        Ok(node)
    }

    #[inline]
    fn enter(&mut self, node: Node) {
        let key_hash = |&node: &Node| hash(nth(&self.keys, self.words, node as usize));
        self.index.insert_unique(key_hash(&node), node, key_hash);
    }

    /// Builds a larger index from the keys, so that the old one can be freed first.
    fn grow(&mut self) -> Result<(), Limit> {
        let len = self.len();
        let capacity = (2 * len).max(112);
        if capacity >= Node::MAX as usize {
            return Err(Limit::Memory);
        }
        let slots = (capacity * 8 / 7).next_power_of_two();
        self.index_memory.resize(slots * (size_of::<Node>() + 1))?;
        self.index = HashTable::new();
        self.index = HashTable::with_capacity(capacity);
        (0..len as Node).for_each(|node| self.enter(node));
        Ok(())
    }
}
