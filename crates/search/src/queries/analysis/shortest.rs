//! Facts about all shortest solutions together, read from the edges that lie on one.
//!
//! Under symmetry, a node carries the total for its whole class. Every member has the same edges to
//! other classes, so sending that total along one member's edges keeps the totals exact.

use crate::Limit;
use fewest_model::{Cost, Position};
use fewest_task::resources::budget::Budget;
use fewest_task::store::{Distance, Graph, Node, START};
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_integer::Integer;
use std::collections::BTreeSet;

/// In lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fraction {
    pub numerator: BigUint,
    pub denominator: BigUint,
}

impl Fraction {
    pub fn new(numerator: BigUint, denominator: BigUint) -> Self {
        let common = numerator.gcd(&denominator);
        Self {
            numerator: numerator / &common,
            denominator: denominator / common,
        }
    }
}

pub(super) struct ShortestSolutions<'a> {
    graph: &'a Graph,
    to_goal: &'a [Distance],
}

/// The ways to get somewhere, and the chance of doing so, over a denominator shared by its layer.
#[derive(Default)]
struct Arrivals {
    ways: BigUint,
    chance: BigUint,
}

impl<'a> ShortestSolutions<'a> {
    pub fn new(graph: &'a Graph, to_goal: &'a [Distance]) -> Self {
        Self { graph, to_goal }
    }

    fn onward(&self, node: Node) -> impl Iterator<Item = Node> {
        let edges = self.graph.edges();
        let tight = move |&edge: &usize| edges.is_tight(node, edge, self.to_goal);
        let onward = edges.leaving(node).filter(tight);
        onward.map(|edge| edges.target(edge))
    }

    /// How many there are, and the chance that random play is one of them.
    pub fn count_and_chance(&self, budget: &Budget) -> Result<(BigUint, Fraction), Limit> {
        let degree = |node: Node| self.graph.edges().leaving(node).len().max(1);
        let mut memory = budget.empty_reservation();
        let (mut won, mut denominator) = (Arrivals::default(), BigUint::from(1u8));
        let (ways, chance) = (denominator.clone(), denominator.clone());
        let mut layer = HashMap::from([(START, Arrivals { ways, chance })]);
        while !layer.is_empty() {
            let degrees: BTreeSet<usize> = layer.keys().map(|&node| degree(node)).collect();
            let lcm = |scale: BigUint, degree: usize| scale.lcm(&degree.into());
            let scale = degrees.into_iter().fold(1u8.into(), lcm);
            denominator *= &scale;
            won.chance *= &scale;
            let bytes_each = 200 + denominator.bits() as usize / 4;
            let mut next = HashMap::<Node, Arrivals>::new();
            let held = layer.len();
            for (turn, (node, here)) in layer.into_iter().enumerate() {
                budget.check_now_and_then(turn)?;
                memory.resize((held + next.len()) * bytes_each)?;
                if self.to_goal[node as usize] == Distance::ZERO {
                    won.ways += &here.ways;
                    won.chance += &here.chance * &scale;
                }
                let share = here.chance * (&scale / degree(node));
                for target in self.onward(node) {
                    let there = next.entry(target).or_default();
                    there.ways += &here.ways;
                    there.chance += &share;
                }
            }
            layer = next;
        }
        Ok((won.ways, Fraction::new(won.chance, denominator)))
    }

    /// Sweeps from the start to the goal. A position that is all that the sweep holds is on every one.
    pub fn bottlenecks(&self, budget: &Budget) -> Result<Vec<(Cost, Position)>, Limit> {
        let Some(total) = self.to_goal[START as usize].get() else {
            return Ok(Vec::new());
        };
        let mut bottlenecks = Vec::new();
        let mut memory = budget.empty_reservation();
        let mut sweep = BTreeSet::from([(total, START)]);
        let mut turns = 0;
        while let Some((left @ 1.., node)) = sweep.pop_last() {
            turns += 1;
            budget.check_now_and_then(turns)?;
            if sweep.is_empty() && node != START && self.graph.size([node]) == 1u8.into() {
                bottlenecks.push((total - left, self.graph.position(node)));
            }
            sweep.extend(
                self.onward(node)
                    .filter_map(|to| Some((self.to_goal[to as usize].get()?, to))),
            );
            let position_bytes = 48 + size_of_val(&self.graph.model().start[..]);
            memory.resize(sweep.len() * 32 + bottlenecks.len() * position_bytes)?;
        }
        Ok(bottlenecks)
    }
}
