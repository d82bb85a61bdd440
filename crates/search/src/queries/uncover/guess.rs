//! One guess at the hidden layers, and what is known of which positions can be solved under it.

use crate::Halt;
use fewest_model::{Position, Value};
use fewest_task::Machine;
use fewest_task::resources::budget::Budget;
use fewest_task::store::{BudgetedVec, KeySet};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A search that has expanded this many positions gives up, and the guess counts as lost.
const MOST_EXPANSIONS: usize = 1500;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Unknown,
    Lost,
    /// With the next position of a solution; at a goal, its own number.
    Won(u32),
}

#[derive(Clone, Copy)]
struct Node {
    fate: Fate,
    /// The last search that reached it, from 1, and from where.
    search: u32,
    parent: u32,
}

/// Searches under one guess share what they learn, since their starts are near each other.
pub(super) struct Guess<'a> {
    machine: &'a Machine,
    hidden: Value,
    /// What each hidden layer is. They never move, so their order is the same in every position.
    layers: Vec<Value>,
    keys: KeySet,
    nodes: BudgetedVec<Node>,
    searches: u32,
}

/// How far stacks are from holding one name each: their runs of equal pieces, and the pieces above
/// the lowest runs. Then how many stacks are in use.
pub(super) fn disorder(machine: &Machine, key: &[u64]) -> (usize, usize) {
    let Some(shape) = machine.strings() else {
        return (0, 0);
    };
    let (strings, mut runs, mut used) = (shape.open(key), 0, 0);
    for &slot in &shape.slot_of {
        let pieces = strings.stack(slot);
        let lowest = pieces.chunk_by(u8::eq).next_back().map_or(0, <[u8]>::len);
        runs += pieces.chunk_by(u8::eq).count() + pieces.len() - lowest;
        used += usize::from(lowest > 0);
    }
    (runs, used)
}

/// `position` with `layers` in place of its hidden ones.
pub(super) fn filled(position: &[Value], hidden: Value, layers: &[Value]) -> Position {
    let mut layers = layers.iter();
    let mut shown = |value| (value == hidden).then(|| layers.next().copied()).flatten();
    (position.iter().map(|&value| shown(value).unwrap_or(value))).collect()
}

impl<'a> Guess<'a> {
    /// `machine` must take the positions that these layers make.
    pub fn new(
        machine: &'a Machine,
        hidden: Value,
        layers: Vec<Value>,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        Ok(Self {
            machine,
            hidden,
            layers,
            keys: KeySet::new(machine.words(), budget)?,
            nodes: BudgetedVec::new(budget)?,
            searches: 0,
        })
    }

    pub fn fill(&self, position: &[Value]) -> Position {
        filled(position, self.hidden, &self.layers)
    }

    fn number(&mut self, keys: &[u64], numbers: &mut Vec<u32>) -> Result<(), Halt> {
        numbers.clear();
        self.keys.insert_all(keys, numbers)?;
        let (fate, search, parent) = (Fate::Unknown, 0, 0);
        while self.nodes.len() < self.keys.len() {
            self.nodes.push(Node {
                fate,
                search,
                parent,
            })?;
        }
        Ok(())
    }

    /// Whether a greedy search finds a solution from a position that has no layer guessed yet.
    /// It adds the positions that it expands to `work`.
    pub fn solves(
        &mut self,
        position: &[Value],
        work: &mut usize,
        budget: &Budget,
    ) -> Result<bool, Halt> {
        let (machine, mut numbers) = (self.machine, Vec::new());
        self.number(&machine.pack(position), &mut numbers)?;
        let (start, mut expander) = (numbers[0], machine.expander(budget));
        self.searches += 1;
        let first = &mut self.nodes[start as usize];
        (first.search, first.parent) = (self.searches, start);
        let (mut frontier, mut expanded) =
            (BinaryHeap::from([(Reverse((0, 0)), start)]), Vec::new());
        while let Some((_, here)) = frontier.pop() {
            let (key, fate) = (self.keys.key(here as usize), self.nodes[here as usize].fate);
            if fate == Fate::Lost {
                continue;
            } else if fate != Fate::Unknown || machine.is_goal(key, budget)? {
                self.win(here);
                return Ok(true);
            } else if expanded.len() == MOST_EXPANSIONS {
                return Ok(false);
            }
            budget.check()?;
            *work += 1;
            expanded.push(here);
            let successors = expander.successors(key)?;
            self.number(successors.keys(), &mut numbers)?;
            for (&next, (key, _)) in numbers.iter().zip(successors.iter()) {
                let node = &mut self.nodes[next as usize];
                if node.search != self.searches {
                    (node.search, node.parent) = (self.searches, here);
                    let is_known = node.fate != Fate::Unknown;
                    let distance = if is_known {
                        (0, 0)
                    } else {
                        disorder(machine, key)
                    };
                    frontier.push((Reverse(distance), next));
                }
            }
        }
        (expanded.into_iter()).for_each(|lost| self.nodes[lost as usize].fate = Fate::Lost);
        Ok(false)
    }

    /// Marks the way by which the last search came to `end`.
    fn win(&mut self, end: u32) {
        let (mut here, mut next) = (end, end);
        loop {
            let node = &mut self.nodes[here as usize];
            if node.fate == Fate::Unknown {
                node.fate = Fate::Won(next);
            }
            if node.parent == here {
                return;
            }
            (here, next) = (node.parent, here);
        }
    }

    /// The positions after `start` in the solution that was found from there.
    pub fn solution(&self, start: &[Value]) -> impl Iterator<Item = Position> {
        let next = |&here: &usize| match self.nodes[here].fate {
            Fate::Won(next) if next as usize != here => Some(next as usize),
            _ => None,
        };
        let numbers = std::iter::successors(self.keys.find(&self.machine.pack(start)), next);
        (numbers.skip(1)).map(|number| self.machine.unpack(self.keys.key(number)))
    }
}
