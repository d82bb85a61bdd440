//! Counts solutions by dynamic programming, a move at a time, without visiting them.
//!
//! The ways to leave a node along an edge are the ways to be there, less (when a move may not be
//! undone) those that have just come the other way along that edge.

use super::routes::Routes;
use crate::Limit;
use crate::portfolio::Searcher;
use fewest_task::store::{BudgetedVec, Node, START, Tally, big};
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// How many solutions have each of `lengths`, where positions may recur.
pub(super) fn ways_by_length(
    routes: &Routes,
    lengths: &RangeInclusive<u64>,
    no_undo: bool,
    searcher: &Searcher,
) -> Result<BTreeMap<u64, BigUint>, Limit> {
    let edges = &routes.edges;
    let opposites = no_undo.then(|| opposites(routes, searcher)).transpose()?;
    let tracked_edges = if no_undo { edges.len() } else { 0 };
    let mut now = Layer::new(routes.nodes(), tracked_edges, searcher)?;
    let mut next = Layer::new(routes.nodes(), tracked_edges, searcher)?;
    if routes.may_finish(START, 0, lengths) {
        now.arrive(START, &[1])?;
    }
    let mut by_length = BTreeMap::new();
    let mut answer_memory = searcher.empty_reservation();
    let (mut made, mut expanded, mut ways) = (0, 0, Vec::new());
    while !now.nodes.is_empty() {
        searcher.check()?;
        searcher.report(made, expanded as u64, None);
        let mut finished = BigUint::ZERO;
        for &node in now.nodes.iter() {
            expanded += 1;
            searcher.check_now_and_then(expanded)?;
            let arrivals = now.at_node.get(node as usize);
            if routes.is_goal(node) {
                finished += big(arrivals);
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
                if !is_zero(&ways) {
                    next.arrive(edges.target(edge), &ways)?;
                    next.along_edge.add(edge, &ways)?;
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
fn opposites(routes: &Routes, searcher: &Searcher) -> Result<BudgetedVec<Option<u32>>, Limit> {
    let edges = &routes.edges;
    let mut opposites = BudgetedVec::filled(edges.len(), None, searcher)?;
    for node in 0..routes.nodes() as Node {
        searcher.check_now_and_then(node as usize)?;
        for edge in edges.leaving(node) {
            opposites[edge] = edges.between(edges.target(edge), node).map(|e| e as u32);
        }
    }
    Ok(opposites)
}

/// The ways to make some number of moves, by where they end and by their last edge.
struct Layer {
    at_node: Tally,
    along_edge: Tally,
    /// Those whose numbers are not zero.
    nodes: BudgetedVec<Node>,
    edges: BudgetedVec<u32>,
}

impl Layer {
    fn new(nodes: usize, edges: usize, searcher: &Searcher) -> Result<Self, Limit> {
        let mut layer = Self {
            at_node: Tally::new(searcher)?,
            along_edge: Tally::new(searcher)?,
            nodes: BudgetedVec::new(searcher)?,
            edges: BudgetedVec::new(searcher)?,
        };
        layer.at_node.resize(nodes)?;
        layer.along_edge.resize(edges)?;
        Ok(layer)
    }

    #[inline]
    fn arrive(&mut self, node: Node, ways: &[u64]) -> Result<(), Limit> {
        if is_zero(self.at_node.get(node as usize)) {
            self.nodes.push(node)?;
        }
        self.at_node.add(node as usize, ways)
    }

    fn clear(&mut self) {
        while let Some(node) = self.nodes.pop() {
            self.at_node.zero(node as usize);
        }
        while let Some(edge) = self.edges.pop() {
            self.along_edge.zero(edge as usize);
        }
    }
}

#[inline]
fn is_zero(limbs: &[u64]) -> bool {
    limbs.iter().all(|&limb| limb == 0)
}

/// `less` must be no greater than `total`, but may have more limbs or fewer.
#[inline]
fn subtract(total: &mut [u64], less: &[u64]) {
    let mut borrow = false;
    for (index, limb) in total.iter_mut().enumerate() {
        (*limb, borrow) = limb.borrowing_sub(less.get(index).copied().unwrap_or(0), borrow);
    }
}
