//! Floods from one cell. All that they change is which of the start's regions have joined that
//! cell's, and its name. The name does not matter, since no neighbour has it.

use super::nodes::Nodes;
use super::{Floods, RegionGraph};
use crate::reports::answer::Solution;
use crate::resources::budget::{Budget, Work};
use crate::resources::cpu::accelerated;
use crate::task::{
    Batch, Bits, Encoding, Generator, MOST_BITS, Machine, Positions, Transitions, by_size,
};
use fewest_model::{Cost, Halt, Position, Value};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A key is the set of the start's regions that are flooded.
pub struct Growth {
    machine: Arc<Machine>,
    graph: RegionGraph,
    nodes: Nodes,
    /// The region that grows.
    root: usize,
    /// Whether its steps and goals are the task's. Otherwise it only gives a bound.
    pub is_exact: bool,
}

impl Growth {
    pub fn new(machine: &Arc<Machine>) -> Option<Self> {
        let (floods, model) = (Floods::new(machine)?, machine.model());
        let cell = model.fills().next()?.cell;
        model.fills().all(|fill| fill.cell == cell).then_some(())?;
        let mut graph = RegionGraph::default();
        graph.read(floods.grid, &model.start);
        let root = graph.region_of[cell].filter(|_| graph.len() <= MOST_BITS)? as usize;
        let holding = |value: Value| {
            Vec::from_iter(
                (0..graph.len()).filter(|&node| model.start[graph.first_cells[node]] == value),
            )
        };
        let values = BTreeSet::from_iter(model.fills().map(|fill| fill.value));
        let mut names = Vec::from_iter(values.into_iter().map(holding));
        names.retain(|nodes| nodes.iter().any(|&node| node != root));
        Some(Self {
            machine: Arc::clone(machine),
            nodes: by_size!(graph.len(), W => Nodes::new::<W>(&graph, &names)),
            graph,
            root,
            is_exact: floods.is_plain,
        })
    }

    pub fn regions(&self) -> usize {
        self.graph.len()
    }

    /// Whether a key of the machine is the start with one region grown. Only then does anything
    /// here hold for it.
    pub fn covers(&self, packed: &[u64]) -> bool {
        let (position, cells) = (self.machine.unpack(packed), self.graph.region_of.len());
        let name = position[self.graph.first_cells[self.root]];
        name != 0 && self.position(&self.own_key(packed), name)[..cells] == position[..cells]
    }

    fn name_of(&self, node: usize) -> Value {
        self.machine.model().start[self.graph.first_cells[node]]
    }

    fn position(&self, key: &[u64], name: Value) -> Position {
        let mut position = self.machine.model().start.clone();
        for (value, node) in position.iter_mut().zip(&self.graph.region_of) {
            if node.is_some_and(|node| key[node as usize / 64] >> (node % 64) & 1 == 1) {
                *value = name;
            }
        }
        position
    }

    /// One of the machine's keys for `key`.
    pub fn packed(&self, key: &[u64]) -> Vec<u64> {
        let beside = by_size!(self.regions(), W => {
            let flooded = Bits::<W>::from_words(key);
            Vec::from_iter((self.nodes.around(flooded) ^ flooded).iter().map(|node| self.name_of(node)))
        });
        let possible = self.machine.possible(0);
        let name = possible
            .iter()
            .find(|name| *name != 0 && !beside.contains(name));
        self.machine
            .pack(&self.position(key, name.unwrap_or(self.name_of(self.root))))
    }

    pub fn packing_work(&self) -> Work {
        self.graph.region_of.len() as Work / 3
    }

    fn own_key(&self, packed: &[u64]) -> Vec<u64> {
        by_size!(self.regions(), W => self.flooded::<W>(packed).0[..self.words()].to_vec())
    }

    #[inline(always)]
    fn flooded<const W: usize>(&self, packed: &[u64]) -> Bits<W> {
        let code =
            |node: usize| self.machine.layout.fields[self.graph.first_cells[node]].get(packed);
        let (own, mut alike) = (code(self.root), Bits::EMPTY);
        for node in 0..self.regions() {
            alike.0[node / 64] |= u64::from(code(node) == own) << (node % 64);
        }
        Bits::one(self.root).closed_under(
            #[inline(always)]
            |nodes| self.nodes.around(nodes) & alike,
        )
    }

    /// Tells `visit` the index of each position, the floods that it needs at least, or `None` at a
    /// dead end, and how many regions are not yet flooded.
    #[inline(always)]
    pub fn survey(&self, positions: Positions, mut visit: impl FnMut(usize, Option<u32>, usize)) {
        let is_own = matches!(positions.encoding, Encoding::Grown(_));
        let words = if is_own {
            self.words()
        } else {
            self.machine.words()
        };
        by_size!(self.regions(), W => accelerated(#[inline(always)] || {
            for (index, key) in positions.keys.chunks_exact(words).enumerate() {
                let flooded = if is_own { Bits::<W>::from_words(key) } else { self.flooded(key) };
                visit(index, self.nodes.floods_needed(flooded), self.regions() - flooded.len());
            }
        }))
    }
}

impl Transitions for Growth {
    fn words(&self) -> usize {
        self.regions().div_ceil(64)
    }

    fn encoding(&self) -> Encoding<'_> {
        Encoding::Grown(self)
    }

    fn key(&self, packed: &[u64], _: &Budget) -> Vec<u64> {
        self.own_key(packed)
    }

    fn generator<'a>(&'a self, _: &'a Budget) -> Box<dyn Generator + 'a> {
        Box::new(self)
    }

    fn solution(&self, start: &[u64], chain: &[u64], _: &Budget) -> Result<Solution, Halt> {
        let keys = chain.chunks_exact(self.words());
        let steps = keys
            .clone()
            .zip(keys.skip(1))
            .filter_map(|(before, after)| {
                let [old, new] = [before, after].map(Bits::<{ MOST_BITS / 64 }>::from_words);
                Some(self.position(after, self.name_of((old ^ new).first()?)))
            });
        let path = Vec::from_iter([self.machine.unpack(start)].into_iter().chain(steps));
        Ok(Solution {
            cost: path.len() as Cost - 1,
            path,
        })
    }
}

impl Generator for &Growth {
    fn expand(&mut self, keys: &[u64], batch: &mut Batch) -> Result<Work, Halt> {
        batch.clear();
        let words = self.words();
        by_size!(self.regions(), W => accelerated(#[inline(always)] || {
            for (key, source) in keys.chunks_exact(words).zip(0..) {
                self.nodes.each_flood(Bits::<W>::from_words(key), |next| {
                    batch.keys.extend_from_slice(&next.0[..words]);
                    batch.sources.push(source);
                });
            }
        }));
        batch.costs.resize(batch.sources.len(), 1);
        Ok((keys.len() + batch.sources.len()) as Work)
    }

    fn is_goal(&mut self, key: &[u64]) -> Result<bool, Halt> {
        Ok(key
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum::<usize>()
            == self.regions())
    }
}
