//! Symmetry, found from the rules alone, so that a search stores one position of each class.

mod automorphisms;
mod graph;
mod group;
mod images;

use crate::key::same;
use crate::machine::{Machine, Rows, Twins};
use graph::Graph;
use images::Images;
use num_bigint::BigUint;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Looking up more images than this for every successor costs more than it saves.
const MAX_ELEMENTS: usize = 128;
const MAX_GRAPH_EDGES: usize = 4_000_000;
/// In edges visited: a second or two.
const MAX_WORK: usize = 600_000_000;

/// What the symmetries must leave as it is, besides the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Start,
    Goal,
    StartAndGoal,
}

/// A group of symmetries, and one key for each class of positions under it.
/// The same machine always gives the same fold.
#[derive(Default)]
pub struct Fold {
    words: usize,
    group: Group,
    /// A symmetry that exchanges the start and the goal, and takes classes to classes.
    mirror: Option<Images>,
}

#[derive(Default)]
enum Group {
    #[default]
    Trivial,
    Listed(Images),
    Sorted(Vec<Rows>),
}

impl Fold {
    /// The fold that tells all positions apart.
    pub fn none(machine: &Machine) -> Self {
        Self {
            words: machine.words(),
            ..Self::default()
        }
    }

    pub fn find(machine: &Machine, keep: Keep) -> Self {
        Self::search(machine, keep, None).unwrap_or_else(|| Self::none(machine))
    }

    /// Like [`Keep::StartAndGoal`] for a reversible machine whose only goal is `goal`, and finds
    /// a mirror too if there is one.
    pub(crate) fn find_with_mirror(machine: &Machine, goal: &[u64]) -> Self {
        Self::search(machine, Keep::StartAndGoal, Some(goal)).unwrap_or_else(|| Self::none(machine))
    }

    fn search(machine: &Machine, keep: Keep, goal: Option<&[u64]>) -> Option<Self> {
        // Keys already have these rows sorted, which an image would undo.
        if !machine.model().interchangeable.is_empty() {
            return None;
        }
        let layout = &machine.layout;
        let graph = Graph::new(machine, keep, goal, MAX_GRAPH_EDGES)?;
        let generators = automorphisms::generators(&graph, MAX_WORK);
        let facts = &graph.facts;
        let start = machine.unpack(machine.start());
        let in_start = |fact: usize| start[facts[fact].0] == facts[fact].1;
        let keeps_ends = |symmetry: &Vec<u32>| {
            goal.is_none()
                || (0..facts.len()).all(|fact| in_start(fact) == in_start(symmetry[fact] as usize))
        };
        let max = if goal.is_some() {
            2 * MAX_ELEMENTS
        } else {
            MAX_ELEMENTS
        };
        let (elements, whole) = group::elements(&generators.found, facts.len(), max);
        let (elements, mirrors): (Vec<_>, Vec<_>) = elements.into_iter().partition(keeps_ends);
        let mut fold = Self::none(machine);
        if !whole || !generators.complete {
            let keeping: Vec<_> = generators.found.into_iter().filter(keeps_ends).collect();
            let rows = group::rows(layout, facts, &keeping);
            fold.group = Group::Sorted(rows.iter().map(|rows| Rows::new(layout, rows)).collect());
            if fold.order() > elements.len().into() {
                return Some(fold);
            }
        }
        fold.group = match elements.len() {
            1 => Group::Trivial,
            _ => Group::Listed(Images::new(layout, facts, &elements)?),
        };
        // Those that keep the ends are half of a group, so any of the others respects their classes.
        fold.mirror = mirrors
            .get(..1)
            .and_then(|mirror| Images::new(layout, facts, mirror));
        Some(fold)
    }

    /// How many symmetries it has, the identity included.
    pub fn order(&self) -> BigUint {
        match &self.group {
            Group::Trivial => 1u8.into(),
            Group::Listed(images) => images.count.into(),
            Group::Sorted(groups) => groups.iter().flat_map(|rows| 1..=rows.len()).product(),
        }
    }

    /// How many images are looked up for each key.
    pub(crate) fn listed(&self) -> usize {
        match &self.group {
            Group::Listed(images) => images.count,
            Group::Trivial | Group::Sorted(_) => 0,
        }
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let listed = if let Group::Listed(images) = &self.group {
            Some(images)
        } else {
            None
        };
        listed
            .into_iter()
            .chain(&self.mirror)
            .map(Images::bytes)
            .sum()
    }

    /// What lets a search with `machine` skip steps that lead to the same class as others.
    pub(crate) fn twins(&self, machine: &Machine) -> Option<Arc<Twins>> {
        match &self.group {
            Group::Sorted(groups) => Twins::new(machine, groups).map(Arc::new),
            Group::Trivial | Group::Listed(_) => None,
        }
    }

    pub fn is_trivial(&self) -> bool {
        matches!(self.group, Group::Trivial)
    }

    /// Replaces each of `keys` by the key of its class.
    pub fn canonicalize(&self, keys: &mut [u64]) {
        match &self.group {
            Group::Trivial => {}
            Group::Listed(images) => images.least(keys),
            Group::Sorted(groups) => {
                for key in keys.chunks_exact_mut(self.words) {
                    groups.iter().for_each(|rows| rows.sort(key));
                }
            }
        }
    }

    /// How many positions the class with this key has.
    pub fn class_size(&self, key: &[u64]) -> BigUint {
        self.total_size(key)
    }

    /// How many positions the classes with these keys have in all.
    pub fn total_size(&self, keys: &[u64]) -> BigUint {
        match &self.group {
            Group::Trivial => (keys.len() / self.words.max(1)).into(),
            Group::Listed(images) => images.distinct(keys).into(),
            Group::Sorted(groups) => {
                let size = |key| {
                    groups
                        .iter()
                        .map(|rows| rows.arrangements(key))
                        .product::<BigUint>()
                };
                keys.chunks_exact(self.words).map(size).sum()
            }
        }
    }

    pub(crate) fn has_mirror(&self) -> bool {
        self.mirror.is_some()
    }

    /// Replaces each of `keys` by the class that lies as far from the goal as it does from the start.
    pub(crate) fn reflect(&self, keys: &mut [u64]) {
        if let Some(mirror) = &self.mirror {
            mirror.least(keys);
            self.canonicalize(keys);
        }
    }

    /// Whether `key` belongs to the class whose key is `class`.
    pub fn is_in_class(&self, key: &[u64], class: &[u64]) -> bool {
        let mut key = smallvec::SmallVec::<[u64; 4]>::from_slice(key);
        self.canonicalize(&mut key);
        same(&key, class)
    }
}

impl Hash for Fold {
    /// Covers everything that decides which key stands for a class.
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.group {
            Group::Trivial => {}
            Group::Listed(images) => images.hash(state),
            Group::Sorted(groups) => groups.hash(state),
        }
    }
}
