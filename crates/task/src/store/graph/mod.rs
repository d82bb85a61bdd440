//! An explicit graph of positions, for questions that need more than the last layers of a search.
//!
//! It grows breadth first from some seeds. Nodes are numbered in the order they are met, whatever
//! the number of threads. A node costs its key and about 17 bytes, an edge 4.

mod distance;
mod edges;
mod rules;

pub use distance::Distance;
pub use edges::Edges;
pub use rules::Rules;

use crate::reports::answer::Solution;
use crate::resources::budget::Budget;
use crate::resources::context::Context;
use crate::store::{BudgetedVec, KeySet};
use fewest_model::{Halt, Limit, Model, Position, Proof, Value};
use num_bigint::BigUint;
use rules::Expansion;
use std::ops::Range;

pub type Node = u32;

/// The first seed.
pub const START: Node = 0;

/// About how many words of successors are held at once, and how many a thread takes at a time.
const WAVE_WORDS: usize = 1 << 16;
const JOB_WORDS: usize = 1 << 13;

pub struct Graph {
    rules: Rules,
    keys: KeySet,
    is_goal: BudgetedVec<bool>,
    /// Those of the nodes expanded so far. Under symmetry, one for each position of a next class.
    edges: Edges,
    /// Where each whole layer ends.
    layer_ends: BudgetedVec<Node>,
}

impl Graph {
    /// `seeds` are keys, one after another.
    pub fn new(rules: Rules, seeds: &[u64], budget: &Budget) -> Result<Self, Halt> {
        let words = rules.machine.words();
        let mut graph = Self {
            keys: KeySet::new(words, budget)?,
            is_goal: BudgetedVec::new(budget)?,
            edges: Edges::new(rules.machine.model().has_unit_costs(), budget)?,
            layer_ends: BudgetedVec::new(budget)?,
            rules,
        };
        for seeds in seeds.chunks(words * JOB_WORDS) {
            budget.check()?;
            graph.number(seeds, budget)?;
        }
        graph.layer_ends.push(graph.len() as Node)?;
        Ok(graph)
    }

    /// A graph in which no edge leaves a goal. `seeds` are the start, then any that it reaches.
    pub fn until_goals(rules: &Rules, seeds: &[Position], budget: &Budget) -> Result<Self, Halt> {
        let keys = seeds.iter().flat_map(|seed| rules.machine.pack(seed));
        Self::new(rules.clone(), &Vec::from_iter(keys), budget)
    }

    /// Adds every edge within `depth` moves of the seeds, unless that takes more than about
    /// `positions` nodes, and says whether it did. After a halt it must not grow again.
    pub fn grow(&mut self, depth: u64, positions: usize, budget: &Context) -> Result<bool, Halt> {
        while !self.is_complete() && self.layer_ends.len() as u64 <= depth {
            if self.len() >= positions {
                return Ok(false);
            }
            budget.check()?;
            let layers = self.layer_ends.len();
            budget.report(layers as u64 - 1, self.len() as u64, None);
            let (done, layer_end) = (self.edges.closed_nodes(), self.layer_ends[layers - 1]);
            let words_each = (1 + self.edges.len() / done.max(1)) * self.rules.machine.words();
            let wave = (WAVE_WORDS / words_each).min(positions / words_each).max(1);
            let end = (done + wave).min(layer_end as usize);
            self.expand(done..end, (JOB_WORDS / words_each).max(1), budget)?;
            if end == layer_end as usize && self.len() > end {
                self.layer_ends.push(self.len() as Node)?;
            }
        }
        Ok(true)
    }

    fn expand(&mut self, nodes: Range<usize>, job: usize, budget: &Context) -> Result<(), Halt> {
        let expansions = budget.run_jobs(nodes.len().div_ceil(job), |index| {
            let first = nodes.start + index * job;
            let nodes = first..nodes.end.min(first + job);
            let sources = nodes.map(|node| (self.key(node as Node), self.is_goal[node]));
            self.rules.expand(sources, budget)
        });
        expansions
            .into_iter()
            .try_for_each(|found| self.add(&found?, budget))
    }

    fn add(&mut self, expansion: &Expansion, budget: &Budget) -> Result<(), Halt> {
        let targets = self.number(&expansion.keys, budget)?;
        let mut steps = targets.iter().zip(&expansion.costs);
        for &degree in &expansion.degrees {
            for (&target, &cost) in steps.by_ref().take(degree) {
                self.edges.add(target, cost)?;
            }
            self.edges.close_node()?;
        }
        Ok(())
    }

    /// The node of each of `keys`, made if it is new.
    fn number(&mut self, keys: &[u64], budget: &Budget) -> Result<Vec<Node>, Halt> {
        let mut nodes = Vec::new();
        self.keys.insert_all(keys, &mut nodes)?;
        for new in self.is_goal.len()..self.keys.len() {
            self.is_goal
                .push(self.rules.is_goal(self.keys.key(new), budget)?)?;
        }
        Ok(nodes)
    }

    pub fn len(&self) -> usize {
        self.is_goal.len()
    }

    /// Whether every node has its edges.
    pub fn is_complete(&self) -> bool {
        self.edges.closed_nodes() == self.len()
    }

    pub fn model(&self) -> &Model {
        self.rules.machine.model()
    }

    pub fn edges(&self) -> &Edges {
        &self.edges
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.len() as Node
    }

    /// The nodes at each number of moves from the seeds. Only whole layers appear.
    pub fn layers(&self) -> impl Iterator<Item = Range<Node>> {
        let starts = [0].into_iter().chain(self.layer_ends.iter().copied());
        starts.zip(self.layer_ends.iter()).map(|(a, &b)| a..b)
    }

    pub fn goals(&self) -> impl Iterator<Item = Node> {
        self.nodes().filter(|&node| self.is_goal[node as usize])
    }

    pub fn key(&self, node: Node) -> &[u64] {
        self.keys.key(node as usize)
    }

    /// In canonical form.
    pub fn position(&self, node: Node) -> Position {
        let machine = &self.rules.machine;
        machine.model().canonical(&machine.unpack(self.key(node)))
    }

    pub fn find(&self, position: &[Value]) -> Option<Node> {
        let mut key = self.rules.machine.try_pack(position)?;
        self.rules.symmetry.canonicalize(&mut key);
        self.keys.find(&key).map(|node| node as Node)
    }

    /// How many positions `nodes` stand for.
    pub fn size(&self, nodes: impl IntoIterator<Item = Node>) -> BigUint {
        let (mut total, mut keys) = (BigUint::ZERO, Vec::new());
        for node in nodes {
            keys.extend_from_slice(self.key(node));
            if keys.len() >= JOB_WORDS {
                total += self.rules.symmetry.total_size(&keys);
                keys.clear();
            }
        }
        total + self.rules.symmetry.total_size(&keys)
    }

    /// The least cost from each node to a goal.
    pub fn costs_to_goal(&self, budget: &Budget) -> Result<BudgetedVec<Distance>, Limit> {
        let reversed = self.edges.reversed(self.len(), budget)?;
        reversed.costs_from(self.goals(), self.len(), budget)
    }

    /// The solution along `nodes`, in a graph that has no symmetry.
    pub fn solution(&self, nodes: impl IntoIterator<Item = Node>) -> Solution {
        let nodes: Vec<Node> = nodes.into_iter().collect();
        let steps = nodes
            .windows(2)
            .filter_map(|pair| self.edges.between(pair[0], pair[1]));
        Solution {
            cost: steps.map(|edge| self.edges.cost(edge)).sum(),
            path: nodes.iter().map(|&node| self.position(node)).collect(),
        }
    }

    pub fn proof(&self) -> Proof {
        let searched = self.len() as u64;
        Proof::Exhausted { searched }
    }
}
