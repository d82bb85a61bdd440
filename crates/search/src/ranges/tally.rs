//! Counts solutions by dynamic programming, a move at a time, without visiting them.
//!
//! The ways to leave a node along an edge are the ways to be there, less (when a move may not be
//! undone) those that have just come the other way along that edge.

use super::routes::Routes;
use crate::graph::{Booked, Node, START, check_now_and_then};
use crate::{Budget, Limit};
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// How many solutions have each of `lengths`, where positions may recur.
pub(super) fn tally(
    routes: &Routes,
    lengths: &RangeInclusive<u64>,
    no_undo: bool,
    budget: &Budget,
) -> Result<BTreeMap<u64, BigUint>, Limit> {
    let edges = &routes.edges;
    let opposites = no_undo.then(|| opposites(routes, budget)).transpose()?;
    let tracked_edges = if no_undo { edges.len() } else { 0 };
    let mut now = Layer::new(routes.nodes(), tracked_edges, budget)?;
    let mut next = Layer::new(routes.nodes(), tracked_edges, budget)?;
    if routes.may_finish(START, 0, lengths) {
        now.arrive(START, &[1])?;
    }
    let mut by_length = BTreeMap::new();
    let mut answer_memory = budget.reserve(0)?;
    let (mut made, mut expanded, mut ways) = (0, 0, Vec::new());
    while !now.nodes.is_empty() {
        budget.check()?;
        budget.report(made, expanded as u64, None);
        if now.is_nearly_full() {
            now.widen(budget)?;
            next.widen(budget)?;
        }
        let mut finished = BigUint::ZERO;
        for &node in now.nodes.iter() {
            expanded += 1;
            check_now_and_then(expanded, budget)?;
            let arrivals = now.at_node.get(node as usize);
            if routes.is_goal(node) {
                finished += to_big(arrivals);
            }
            for edge in edges.leaving(node) {
                if !routes.may_finish(edges.target(edge), made + 1, lengths) {
                    continue;
                }
                let Some(opposites) = &opposites else {
                    next.arrive(edges.target(edge), arrivals)?;
                    continue;
                };
                arrivals.clone_into(&mut ways);
                if let Some(opposite) = opposites[edge] {
                    subtract(&mut ways, now.along_edge.get(opposite as usize));
                }
                if ways.iter().any(|&limb| limb != 0) {
                    next.arrive(edges.target(edge), &ways)?;
                    next.along_edge.get_mut(edge).copy_from_slice(&ways);
                    next.edges.push(edge as u32)?;
                }
            }
        }
        if finished != BigUint::ZERO {
            answer_memory.resize(answer_memory.bytes() + 64 + finished.bits() as usize / 8)?;
            by_length.insert(made, finished);
        }
        now.clear();
        std::mem::swap(&mut now, &mut next);
        made += 1;
    }
    Ok(by_length)
}

/// For each edge, the one that undoes it.
fn opposites(routes: &Routes, budget: &Budget) -> Result<Booked<Option<u32>>, Limit> {
    let edges = &routes.edges;
    let mut opposites = Booked::filled(edges.len(), None, budget)?;
    for node in 0..routes.nodes() as Node {
        check_now_and_then(node as usize, budget)?;
        for edge in edges.leaving(node) {
            opposites[edge] = edges.between(edges.target(edge), node).map(|e| e as u32);
        }
    }
    Ok(opposites)
}

/// The ways to make some number of moves, by where they end and by their last edge.
struct Layer {
    at_node: Numbers,
    along_edge: Numbers,
    /// Those whose numbers are not zero.
    nodes: Booked<Node>,
    edges: Booked<u32>,
}

impl Layer {
    fn new(nodes: usize, edges: usize, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            at_node: Numbers::zeros(nodes, 1, budget)?,
            along_edge: Numbers::zeros(edges, 1, budget)?,
            nodes: Booked::new(budget)?,
            edges: Booked::new(budget)?,
        })
    }

    #[inline]
    fn arrive(&mut self, node: Node, ways: &[u64]) -> Result<(), Limit> {
        let total = self.at_node.get_mut(node as usize);
        if total.iter().all(|&limb| limb == 0) {
            self.nodes.push(node)?;
        }
        add(total, ways);
        Ok(())
    }

    /// Fewer than 2³² edges enter a node, so one move cannot overflow numbers with 32 bits to spare.
    fn is_nearly_full(&self) -> bool {
        let top = |&node: &Node| self.at_node.get(node as usize)[self.at_node.width - 1];
        self.nodes.iter().any(|node| top(node) >> 32 != 0)
    }

    fn widen(&mut self, budget: &Budget) -> Result<(), Limit> {
        self.at_node = self.at_node.wider(budget)?;
        self.along_edge = self.along_edge.wider(budget)?;
        Ok(())
    }

    fn clear(&mut self) {
        while let Some(node) = self.nodes.pop() {
            self.at_node.get_mut(node as usize).fill(0);
        }
        while let Some(edge) = self.edges.pop() {
            self.along_edge.get_mut(edge as usize).fill(0);
        }
    }
}

/// Big numbers of one width, low limb first, in one block: millions of `BigUint`s would each allocate.
struct Numbers {
    width: usize,
    limbs: Booked<u64>,
}

impl Numbers {
    fn zeros(len: usize, width: usize, budget: &Budget) -> Result<Self, Limit> {
        let limbs = Booked::filled(len * width, 0, budget)?;
        Ok(Self { width, limbs })
    }

    fn wider(&self, budget: &Budget) -> Result<Self, Limit> {
        let mut wider = Self::zeros(self.limbs.len() / self.width, self.width + 1, budget)?;
        for (index, number) in self.limbs.chunks(self.width).enumerate() {
            wider.get_mut(index)[..self.width].copy_from_slice(number);
        }
        Ok(wider)
    }

    #[inline]
    fn get(&self, index: usize) -> &[u64] {
        &self.limbs[index * self.width..][..self.width]
    }

    #[inline]
    fn get_mut(&mut self, index: usize) -> &mut [u64] {
        &mut self.limbs[index * self.width..][..self.width]
    }
}

#[inline]
fn add(total: &mut [u64], more: &[u64]) {
    let mut carry = false;
    for (limb, &more) in total.iter_mut().zip(more) {
        (*limb, carry) = limb.carrying_add(more, carry);
    }
}

#[inline]
fn subtract(total: &mut [u64], less: &[u64]) {
    let mut borrow = false;
    for (limb, &less) in total.iter_mut().zip(less) {
        (*limb, borrow) = limb.borrowing_sub(less, borrow);
    }
}

fn to_big(limbs: &[u64]) -> BigUint {
    let halves = |&limb: &u64| [limb as u32, (limb >> 32) as u32];
    BigUint::new(limbs.iter().flat_map(halves).collect())
}
