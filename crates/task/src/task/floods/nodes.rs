//! Sets of the start's regions, which are the nodes of a graph, and what floods from one of them do.

use super::RegionGraph;
use crate::task::Bits;

/// Tables of sets, each as wide as the `W` that all methods must be given.
pub(super) struct Nodes {
    /// For each byte of a set and each value of it, those nodes and all that touch them.
    around: Vec<u64>,
    /// The nodes of each name that a move can flood with.
    names: Vec<u64>,
    all: Vec<u64>,
}

#[inline(always)]
fn sets<const W: usize>(words: &[u64]) -> impl Iterator<Item = Bits<W>> {
    words.as_chunks().0.iter().map(|&set| Bits(set))
}

impl Nodes {
    pub fn new<const W: usize>(graph: &RegionGraph, names: &[Vec<usize>]) -> Self {
        let mut beside = Vec::from_iter((0..graph.len()).map(Bits::<W>::one));
        for &(a, b) in &graph.borders {
            for (own, other) in [(a as usize, b as usize), (b as usize, a as usize)] {
                beside[own] = beside[own] | Bits::one(other);
            }
        }
        let mut around = Vec::new();
        for eight in beside.chunks(8) {
            let mut table = [Bits::EMPTY; 256];
            for byte in 1..256usize {
                let lowest = eight.get(byte.trailing_zeros() as usize);
                table[byte] = table[byte & (byte - 1)] | *lowest.unwrap_or(&Bits::EMPTY);
            }
            around.extend(table.iter().flat_map(|set| set.0));
        }
        let set = |nodes: &Vec<usize>| Bits::<W>::from_iter(nodes.iter().copied()).0;
        Self {
            around,
            names: names.iter().flat_map(set).collect(),
            all: Bits::<W>::from_iter(0..graph.len()).0.to_vec(),
        }
    }

    #[inline(always)]
    pub fn all<const W: usize>(&self) -> Bits<W> {
        Bits::from_words(&self.all)
    }

    /// `nodes`, and all that touch them.
    #[inline(always)]
    pub fn around<const W: usize>(&self, nodes: Bits<W>) -> Bits<W> {
        let tables = self.around.as_chunks::<W>().0.as_chunks::<256>().0;
        let bytes = nodes.0.map(u64::to_le_bytes);
        let mut around = Bits::EMPTY;
        for (table, &byte) in tables.iter().zip(bytes.as_flattened()) {
            around = around | Bits(table[usize::from(byte)]);
        }
        around
    }

    /// What the floods that a shortest solution may need make of `flooded`. A flood that joins
    /// nothing is never needed. One that takes all that is left of its name must be made some time,
    /// and loses nothing by being made now, so it is then the only one.
    #[inline(always)]
    pub fn each_flood<const W: usize>(&self, flooded: Bits<W>, mut visit: impl FnMut(Bits<W>)) {
        let near = self.around(flooded);
        let useful = || sets(&self.names).filter(|&name| !(name & near & !flooded).is_empty());
        match useful().find(|&name| (name & !near).is_empty()) {
            Some(name) => visit(flooded | name),
            None => useful().for_each(|name| visit(flooded | name & near)),
        }
    }

    /// Puchert's bound on the floods that are still needed, or `None` if none suffice.
    ///
    /// The last flood of each name takes all that is left of it. Let those be made as early as they
    /// can be, and let every other flood take all neighbours, whatever their names. The flooded set
    /// then always includes that of any real play, so no real play needs fewer floods of either sort.
    #[inline(always)]
    pub fn floods_needed<const W: usize>(&self, mut flooded: Bits<W>) -> Option<u32> {
        let (mut needed, mut wanted) = (0, Bits::EMPTY);
        for name in sets(&self.names) {
            needed += u32::from(!(name & !flooded).is_empty());
            wanted = wanted | name;
        }
        if !(self.all() & !wanted & !flooded).is_empty() {
            return None;
        }
        let mut near = self.around(flooded);
        while !(self.all() & !near).is_empty() {
            let mut finished = Bits::EMPTY;
            for name in sets(&self.names) {
                finished = finished | name.only_if((name & !near).is_empty());
            }
            let is_blind = (finished & !flooded).is_empty();
            let taken = (finished | near.only_if(is_blind)) & !flooded;
            if taken.is_empty() {
                return None;
            }
            needed += u32::from(is_blind);
            flooded = flooded | taken;
            near = near | self.around(taken);
        }
        Some(needed)
    }
}
