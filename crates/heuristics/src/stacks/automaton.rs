//! What each stack may hold in a goal, as an automaton that reads its pieces from the bottom.

use super::Values;
use super::layers::{Layers, members};
use fewest_model::Value;
use fewest_task::Ending;

#[derive(Clone, PartialEq)]
pub(super) enum Endings {
    Listed(Vec<Ending>),
    Layered(Layers),
    Free,
}

impl Endings {
    pub fn listed(&self) -> Option<&Vec<Ending>> {
        match self {
            Self::Listed(endings) => Some(endings),
            _ => None,
        }
    }

    pub fn layers(&self) -> Option<&Layers> {
        match self {
            Self::Layered(layers) => Some(layers),
            _ => None,
        }
    }
}

pub(super) type Node = u32;
const REFUSED: Node = Node::MAX;

pub(super) struct Automaton {
    values: usize,
    /// For each node, the values that may come next; and for each node and value, the next node.
    wanted: Vec<Values>,
    next: Vec<Node>,
}

impl Automaton {
    pub fn new(values: usize) -> Self {
        Self {
            values,
            wanted: Vec::new(),
            next: Vec::new(),
        }
    }

    fn add_node(&mut self) -> Node {
        self.wanted.push(0);
        self.next.resize(self.next.len() + self.values, REFUSED);
        self.wanted.len() as Node - 1
    }

    fn link(&mut self, from: Node, value: Value, to: Node) {
        self.wanted[from as usize] |= 1 << value;
        self.next[from as usize * self.values + value as usize] = to;
    }

    #[inline(always)]
    fn after(&self, node: Node, value: Value) -> Node {
        self.next[node as usize * self.values + value as usize]
    }

    /// Adds those of `endings` that have only `allowed` values, and gives their first node.
    pub fn add(&mut self, endings: &Endings, allowed: Values, blank: Value) -> Node {
        let root = self.add_node();
        match endings {
            Endings::Free => members(allowed).for_each(|value| self.link(root, value, root)),
            Endings::Listed(listed) => {
                let fits = |ending: &&Ending| ending.iter().all(|value| allowed >> value & 1 == 1);
                for ending in listed.iter().filter(fits) {
                    ending.iter().fold(root, |node, &value| {
                        if self.after(node, value) == REFUSED {
                            let new = self.add_node();
                            self.link(node, value, new);
                        }
                        self.after(node, value)
                    });
                }
            }
            Endings::Layered(layers) => {
                let mut nodes = vec![(blank, root)];
                for layer in &layers.allowed {
                    let above = Vec::from_iter(members(allowed).map(|it| (it, self.add_node())));
                    for (lower, from) in std::mem::replace(&mut nodes, above) {
                        let fits =
                            |(upper, _): &&(Value, _)| layer[lower as usize] >> upper & 1 == 1;
                        (nodes.iter().filter(fits))
                            .for_each(|&(upper, to)| self.link(from, upper, to));
                    }
                }
            }
        }
        root
    }

    /// How many of a stack's `pieces` a goal could keep, and the values that could then come next.
    #[inline(always)]
    pub fn kept(&self, mut node: Node, pieces: &[Value]) -> (usize, Values) {
        let mut height = 0;
        while let Some(next) = pieces.get(height).map(|&value| self.after(node, value))
            && next != REFUSED
        {
            (node, height) = (next, height + 1);
        }
        (height, self.wanted[node as usize])
    }
}
