//! Disjoint sets of small numbers.

pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    /// The least member of the set that holds `item`.
    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}
