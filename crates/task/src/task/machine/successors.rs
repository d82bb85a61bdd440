//! The lists that an expansion fills.

use super::repeats::Repeats;
use crate::key::{nth, same};
use fewest_model::Cost;

/// The distinct positions that one step reaches, each with its least cost.
#[derive(Default)]
pub struct Successors {
    pub(super) words: usize,
    pub(super) keys: Vec<u64>,
    pub(super) costs: Vec<Cost>,
}

impl Successors {
    pub fn len(&self) -> usize {
        self.costs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.costs.is_empty()
    }

    /// Keeps each position once, with its least cost, and `start` not at all.
    pub(super) fn drop_repeats(&mut self, start: &[u64], repeats: &mut Repeats) {
        let (words, mut kept) = (self.words, 0);
        for index in 0..self.len() {
            if same(start, nth(&self.keys, words, index)) {
                continue;
            }
            if kept < index {
                self.keys
                    .copy_within(index * words..(index + 1) * words, kept * words);
            }
            match repeats.earlier(&self.keys, words, kept) {
                Some(earlier) => self.costs[earlier] = self.costs[earlier].min(self.costs[index]),
                None => (self.costs[kept], kept) = (self.costs[index], kept + 1),
            }
        }
        self.keys.truncate(kept * words);
        self.costs.truncate(kept);
    }

    /// All of them, one after another.
    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], Cost)> {
        self.keys
            .chunks_exact(self.words)
            .zip(self.costs.iter().copied())
    }
}

/// The successors of many positions, in a fixed but unspecified order.
#[derive(Default)]
pub struct Batch {
    pub keys: Vec<u64>,
    /// For each successor, the index of the position that it came from.
    pub sources: Vec<u32>,
    /// What each step costs, where that was asked for.
    pub costs: Vec<u32>,
}

impl Batch {
    /// Keeps the successors that `keep` accepts, given their index and cost.
    pub fn retain(&mut self, mut keep: impl FnMut(usize, u32) -> bool) {
        let (words, mut kept) = (self.keys.len() / self.costs.len().max(1), 0);
        for index in 0..self.costs.len() {
            if keep(index, self.costs[index]) {
                for word in 0..words {
                    self.keys[kept * words + word] = self.keys[index * words + word];
                }
                (self.sources[kept], self.costs[kept]) = (self.sources[index], self.costs[index]);
                kept += 1;
            }
        }
        self.keys.truncate(kept * words);
        self.sources.truncate(kept);
        self.costs.truncate(kept);
    }

    pub fn reserve(&mut self, successors: usize, words: usize) {
        self.keys.reserve(successors * words);
        self.sources.reserve(successors);
        self.costs.reserve(successors);
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        self.sources.clear();
        self.costs.clear();
    }
}
