//! The steps between numbered positions, and distances along them.
//!
//! Four bytes for each node and four for each edge; four more for each edge where costs differ.

use super::{Distance, Node};
use crate::resources::budget::Budget;
use crate::store::{BudgetedVec, KeySet};
use crate::task::Batch;
use fewest_model::{Cost, Limit};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

pub struct Edges {
    /// Node `n` has the edges `first[n]..first[n + 1]`. Nodes past the end have none.
    first: BudgetedVec<u32>,
    targets: BudgetedVec<Node>,
    /// `None` when every edge costs 1.
    costs: Option<BudgetedVec<u32>>,
}

impl Edges {
    pub fn new(unit_costs: bool, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            first: BudgetedVec::filled(1, 0, budget)?,
            targets: BudgetedVec::new(budget)?,
            costs: (!unit_costs)
                .then(|| BudgetedVec::new(budget))
                .transpose()?,
        })
    }

    /// Adds an edge from the first node that is not closed.
    #[inline]
    pub fn add(&mut self, target: Node, cost: Cost) -> Result<(), Limit> {
        if let Some(costs) = &mut self.costs {
            // No step costs more than `MAX_STEP_COST`, which fits.
            costs.push(cost as u32)?;
        }
        self.targets.push(target)
    }

    pub fn close_node(&mut self) -> Result<(), Limit> {
        let end = u32::try_from(self.targets.len()).map_err(|_| Limit::Memory)?;
        self.first.push(end)
    }

    /// Adds the steps of `batch`, and closes its `sources` nodes. New positions join `keys`.
    pub fn add_batch(
        &mut self,
        sources: usize,
        batch: &Batch,
        keys: &mut KeySet,
    ) -> Result<(), Limit> {
        let mut targets = Vec::new();
        keys.insert_all(&batch.keys, &mut targets)?;
        let mut steps = Vec::from_iter(
            (0..targets.len())
                .map(|index| (batch.sources[index], targets[index], batch.costs[index])),
        );
        steps.sort_unstable();
        let mut steps = steps.into_iter().peekable();
        for source in 0..sources as u32 {
            while let Some((_, target, cost)) = steps.next_if(|step| step.0 == source) {
                self.add(target, cost.into())?;
            }
            self.close_node()?;
        }
        Ok(())
    }

    /// The nodes from `from` to a goal, by the first edge of each that loses nothing.
    pub fn cheapest_way(&self, from: Node, to_goal: &[Distance]) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(from), |&node| {
            let mut edges = self
                .leaving(node)
                .filter(|_| to_goal[node as usize] > Distance::ZERO);
            edges
                .find(|&edge| self.is_tight(node, edge, to_goal))
                .map(|edge| self.target(edge))
        })
    }

    pub fn closed_nodes(&self) -> usize {
        self.first.len() - 1
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// The numbers of the edges that leave `node`.
    #[inline]
    pub fn leaving(&self, node: Node) -> Range<usize> {
        match self.first.get(node as usize..node as usize + 2) {
            Some(&[first, end]) => first as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn targets(&self, node: Node) -> &[Node] {
        &self.targets[self.leaving(node)]
    }

    #[inline]
    pub fn target(&self, edge: usize) -> Node {
        self.targets[edge]
    }

    #[inline]
    pub fn cost(&self, edge: usize) -> Cost {
        self.costs.as_ref().map_or(1, |costs| costs[edge].into())
    }

    pub fn between(&self, from: Node, to: Node) -> Option<usize> {
        self.leaving(from).find(|&edge| self.target(edge) == to)
    }

    /// Whether `edge`, which leaves `from`, begins a cheapest way to a goal.
    #[inline]
    pub fn is_tight(&self, from: Node, edge: usize, to_goal: &[Distance]) -> bool {
        let rest = to_goal[self.target(edge) as usize];
        rest != Distance::NO_WAY
            && rest.then(Distance::of(self.cost(edge))) == to_goal[from as usize]
    }

    /// The edges that `keep` accepts, given the node they leave and their number.
    pub fn filtered(
        &self,
        keep: impl Fn(Node, usize) -> bool,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut kept = Self::new(self.costs.is_none(), budget)?;
        for node in 0..self.closed_nodes() as Node {
            budget.check_now_and_then(node as usize)?;
            for edge in self.leaving(node).filter(|&edge| keep(node, edge)) {
                kept.add(self.target(edge), self.cost(edge))?;
            }
            kept.close_node()?;
        }
        Ok(kept)
    }

    /// Every edge turned round, in a graph of `nodes` nodes.
    pub fn reversed(&self, nodes: usize, budget: &Budget) -> Result<Self, Limit> {
        let mut first = BudgetedVec::filled(nodes + 1, 0, budget)?;
        for (edge, &target) in self.targets.iter().enumerate() {
            budget.check_now_and_then(edge)?;
            first[target as usize] += 1;
        }
        for node in 0..nodes {
            first[node + 1] += first[node];
        }
        let room = || BudgetedVec::filled(self.len(), 0, budget);
        let mut targets = room()?;
        let mut costs = self.costs.is_some().then(room).transpose()?;
        // Each entry of `first` now marks the end of its node's edges, and counts down to the start.
        for node in (0..self.closed_nodes() as Node).rev() {
            budget.check_now_and_then(node as usize)?;
            for edge in self.leaving(node) {
                let place = &mut first[self.target(edge) as usize];
                *place -= 1;
                targets[*place as usize] = node;
                if let Some(costs) = &mut costs {
                    costs[*place as usize] = self.cost(edge) as u32;
                }
            }
        }
        Ok(Self {
            first,
            targets,
            costs,
        })
    }

    /// The fewest moves from any of `sources` to each of `nodes` nodes.
    pub fn moves_from(
        &self,
        sources: impl Iterator<Item = Node>,
        nodes: usize,
        budget: &Budget,
    ) -> Result<BudgetedVec<Distance>, Limit> {
        let mut moves = BudgetedVec::filled(nodes, Distance::NO_WAY, budget)?;
        let mut queue = BudgetedVec::new(budget)?;
        for source in sources {
            moves[source as usize] = Distance::ZERO;
            queue.push(source)?;
        }
        let mut done = 0;
        while let Some(&node) = queue.get(done) {
            budget.check_now_and_then(done)?;
            done += 1;
            for &next in self.targets(node) {
                if moves[next as usize] == Distance::NO_WAY {
                    moves[next as usize] = moves[node as usize].then(Distance::of(1));
                    queue.push(next)?;
                }
            }
        }
        Ok(moves)
    }

    /// The least cost from any of `sources` to each of `nodes` nodes.
    pub fn costs_from(
        &self,
        sources: impl Iterator<Item = Node>,
        nodes: usize,
        budget: &Budget,
    ) -> Result<BudgetedVec<Distance>, Limit> {
        if self.costs.is_none() {
            return self.moves_from(sources, nodes, budget);
        }
        let mut least = BudgetedVec::filled(nodes, Distance::NO_WAY, budget)?;
        let mut frontier: BinaryHeap<_> = sources
            .map(|source| Reverse((Distance::ZERO, source)))
            .collect();
        for &Reverse((_, source)) in &frontier {
            least[source as usize] = Distance::ZERO;
        }
        let mut memory = budget.empty_reservation();
        let mut done = 0;
        while let Some(Reverse((cost, node))) = frontier.pop() {
            if done % 4096 == 0 {
                budget.check()?;
                memory.resize(frontier.capacity() * size_of::<(Cost, Node)>())?;
            }
            done += 1;
            if cost > least[node as usize] {
                continue;
            }
            for edge in self.leaving(node) {
                let (next, cost) = (self.target(edge), cost.then(Distance::of(self.cost(edge))));
                if cost < least[next as usize] {
                    least[next as usize] = cost;
                    frontier.push(Reverse((cost, next)));
                }
            }
        }
        Ok(least)
    }
}
