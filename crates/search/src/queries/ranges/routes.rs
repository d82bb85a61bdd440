//! The part of a graph that solutions can use, and what is known of the way on from each node.

use crate::Limit;
use fewest_task::resources::budget::Budget;
use fewest_task::store::{BudgetedVec, Distance, Edges, Graph, Node, START};
use std::ops::RangeInclusive;

const NO_WAY: u32 = u32::MAX;

pub(super) struct Routes {
    /// No edge leaves a goal, and each lies on a way from the start to one.
    pub edges: Edges,
    /// The least cost from each node to a goal.
    pub to_goal: BudgetedVec<Distance>,
    /// The fewest moves to a goal: of an even number, and of an odd.
    fewest: BudgetedVec<[u32; 2]>,
    /// No way to a goal that repeats no position has more moves. Exact where none can recur.
    most: BudgetedVec<u32>,
    /// Equal for nodes that can reach each other.
    component: BudgetedVec<Node>,
    pub can_recur: bool,
}

impl Routes {
    /// The steps of solutions that have at most `moves` moves.
    pub fn within(graph: &Graph, moves: u64, budget: &Budget) -> Result<Self, Limit> {
        let (edges, nodes) = (graph.edges(), graph.len());
        let before = edges.moves_from([START].into_iter(), nodes, budget)?;
        let reversed = edges.reversed(nodes, budget)?;
        let after = reversed.moves_from(graph.goals(), nodes, budget)?;
        drop(reversed);
        let fits = |from: Node, edge| {
            let (before, after) = (before[from as usize], after[edges.target(edge) as usize]);
            before
                .then(after)
                .get()
                .is_some_and(|others| others < moves)
        };
        Self::new(graph, edges.filtered(fits, budget)?, budget)
    }

    /// The steps of the cheapest ways to a goal.
    pub fn cheapest(graph: &Graph, budget: &Budget) -> Result<Self, Limit> {
        let (edges, to_goal) = (graph.edges(), graph.costs_to_goal(budget)?);
        let tight = |from, edge| edges.is_tight(from, edge, &to_goal);
        Self::new(graph, edges.filtered(tight, budget)?, budget)
    }

    fn new(graph: &Graph, edges: Edges, budget: &Budget) -> Result<Self, Limit> {
        let nodes = graph.len();
        let reversed = edges.reversed(nodes, budget)?;
        let mut routes = Self {
            to_goal: reversed.costs_from(graph.goals(), nodes, budget)?,
            fewest: fewest_by_parity(graph, &reversed, budget)?,
            most: BudgetedVec::filled(nodes, 0, budget)?,
            component: BudgetedVec::filled(nodes, Node::MAX, budget)?,
            can_recur: false,
            edges,
        };
        routes.find_components(&reversed, budget)?;
        Ok(routes)
    }

    /// Kosaraju's method. It meets each component after all those that it leads to.
    fn find_components(&mut self, reversed: &Edges, budget: &Budget) -> Result<(), Limit> {
        let mut members = BudgetedVec::new(budget)?;
        let order = finishing_order(reversed, self.nodes(), budget)?;
        for (turn, &root) in order.iter().rev().enumerate() {
            budget.check_now_and_then(turn)?;
            if self.component[root as usize] != Node::MAX {
                continue;
            }
            self.component[root as usize] = root;
            members.clear();
            members.push(root)?;
            let (mut done, mut beyond) = (0, 0);
            while let Some(&node) = members.get(done) {
                done += 1;
                for &next in self.edges.targets(node) {
                    if self.component[next as usize] == Node::MAX {
                        self.component[next as usize] = root;
                        members.push(next)?;
                    } else if self.component[next as usize] != root {
                        beyond = beyond.max(self.most[next as usize] + 1);
                    }
                }
            }
            self.can_recur |= members.len() > 1;
            for &node in members.iter() {
                self.most[node as usize] = members.len() as u32 - 1 + beyond;
            }
        }
        Ok(())
    }

    pub fn nodes(&self) -> usize {
        self.most.len()
    }

    #[inline]
    pub fn is_goal(&self, node: Node) -> bool {
        self.fewest[node as usize][0] == 0
    }

    /// The fewest moves from `node` to a goal.
    #[inline]
    pub fn fewest(&self, node: Node) -> u64 {
        let [even, odd] = self.fewest[node as usize];
        even.min(odd).into()
    }

    /// At least as many moves as any way from `node` to a goal has, unless it repeats a position.
    #[inline]
    pub fn most(&self, node: Node) -> u64 {
        self.most[node as usize].into()
    }

    /// Whether a solution that steps from `from` to `to` could come back.
    #[inline]
    pub fn can_return(&self, from: Node, to: Node) -> bool {
        self.component[from as usize] == self.component[to as usize]
    }

    /// False if no solution of these `lengths` is at `node` after `made` moves.
    #[inline]
    pub fn may_finish(&self, node: Node, made: u64, lengths: &RangeInclusive<u64>) -> bool {
        let Some(left) = lengths.end().checked_sub(made) else {
            return false;
        };
        if self.is_goal(node) {
            return made >= *lengths.start();
        }
        let [even, odd] = self.fewest[node as usize];
        let needed = match (lengths.start() == lengths.end(), left % 2) {
            (true, 0) => even,
            (true, _) => odd,
            (false, _) => even.min(odd),
        };
        needed != NO_WAY && u64::from(needed) <= left
    }
}

fn fewest_by_parity(
    graph: &Graph,
    reversed: &Edges,
    budget: &Budget,
) -> Result<BudgetedVec<[u32; 2]>, Limit> {
    let mut fewest = BudgetedVec::filled(graph.len(), [NO_WAY; 2], budget)?;
    let (mut layer, mut next_layer) = (BudgetedVec::new(budget)?, BudgetedVec::new(budget)?);
    for goal in graph.goals() {
        fewest[goal as usize][0] = 0;
        layer.push(goal)?;
    }
    let mut moves = 0;
    while !layer.is_empty() {
        moves += 1;
        while let Some(node) = layer.pop() {
            budget.check_now_and_then(layer.len())?;
            for &earlier in reversed.targets(node) {
                let known = &mut fewest[earlier as usize][moves as usize % 2];
                if *known == NO_WAY {
                    *known = moves;
                    next_layer.push(earlier)?;
                }
            }
        }
        std::mem::swap(&mut layer, &mut next_layer);
    }
    Ok(fewest)
}

/// Every node, in the order that a depth-first search leaves them.
fn finishing_order(
    edges: &Edges,
    nodes: usize,
    budget: &Budget,
) -> Result<BudgetedVec<Node>, Limit> {
    let mut order = BudgetedVec::new(budget)?;
    let mut entered = BudgetedVec::filled(nodes, false, budget)?;
    let mut stack = BudgetedVec::new(budget)?;
    for root in 0..nodes as Node {
        if !std::mem::replace(&mut entered[root as usize], true) {
            stack.push((root, edges.leaving(root)))?;
        }
        while let Some((node, untried)) = stack.last_mut() {
            match untried.next().map(|edge| edges.target(edge)) {
                Some(next) if entered[next as usize] => {}
                Some(next) => {
                    entered[next as usize] = true;
                    stack.push((next, edges.leaving(next)))?;
                }
                None => {
                    order.push(*node)?;
                    stack.pop();
                    budget.check_now_and_then(order.len())?;
                }
            }
        }
    }
    Ok(order)
}
