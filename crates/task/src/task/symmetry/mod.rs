//! Symmetry reduction: automorphisms of the rules, found from them alone, so that a search stores one position of each class.

mod automorphisms;
mod graph;
mod group;
mod images;

pub use automorphisms::{Edge, Graph};
pub use graph::Label;

use crate::key::same;
use crate::reports::answer::Solution;
use crate::resources::budget::{Budget, Reservation, Work};
use crate::task::{Description, Machine, Pool, Rows, Twins};
use fewest_model::{Halt, Limit};
use graph::RuleGraph;
use images::Images;
use num_bigint::BigUint;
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
/// The same machine always gives the same group.
#[derive(Default)]
pub struct Symmetry {
    words: usize,
    group: Group,
    /// A symmetry that exchanges the start and the goal, and takes classes to classes.
    mirror: Option<Images>,
    memory: Option<Reservation>,
}

#[derive(Default)]
enum Group {
    #[default]
    Trivial,
    Listed(Images),
    Sorted(Vec<Rows>),
}

impl Symmetry {
    /// The group that tells all positions apart.
    pub fn none(machine: &Machine) -> Self {
        Self {
            words: machine.words(),
            ..Self::default()
        }
    }

    /// Keys already have interchangeable rows sorted, which an image would undo.
    pub fn can_be_found(machine: &Machine) -> bool {
        machine.model().interchangeable.is_empty() && machine.ground().is_some()
    }

    pub fn find(machine: &Machine, keep: Keep, budget: &Budget) -> Result<Self, Limit> {
        let pools = Vec::from_iter((keep == Keep::Goal).then(|| Pool::whole(machine)));
        Self::find_from(machine, keep, machine.start(), None, &pools, budget)
    }

    /// With the only `goal` of a reversible machine, it finds a mirror too if there is one.
    /// It keeps what each of `pools` holds.
    pub fn find_from(
        machine: &Machine,
        keep: Keep,
        start: &[u64],
        goal: Option<&[u64]>,
        pools: &[Pool],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut symmetry = Self::none(machine);
        let Some(machine) = &machine.ground().filter(|_| Self::can_be_found(machine)) else {
            return Ok(symmetry);
        };
        let layout = &machine.layout;
        let Some(rules) =
            RuleGraph::new(machine, keep, start, goal, pools, MAX_GRAPH_EDGES, budget)?
        else {
            return Ok(symmetry);
        };
        let generators = automorphisms::generators(&rules.graph, MAX_WORK, budget)?;
        let facts = &rules.facts;
        let start = machine.unpack(start);
        let in_start = |fact: usize| start[facts[fact].0] == facts[fact].1;
        let keeps_ends = |images: &Vec<u32>| {
            goal.is_none()
                || (0..facts.len()).all(|fact| in_start(fact) == in_start(images[fact] as usize))
        };
        let max = if goal.is_some() {
            2 * MAX_ELEMENTS
        } else {
            MAX_ELEMENTS
        };
        let _listing = budget.reserve(if generators.found.is_empty() {
            0
        } else {
            12 * max * facts.len()
        })?;
        let (elements, whole) = group::elements(&generators.found, facts.len(), max);
        let (elements, mirrors): (Vec<_>, Vec<_>) = elements.into_iter().partition(keeps_ends);
        if !whole || !generators.complete {
            let keeping: Vec<_> = generators.found.into_iter().filter(keeps_ends).collect();
            let rows = group::rows(layout, facts, &keeping);
            symmetry.group =
                Group::Sorted(rows.iter().map(|rows| Rows::new(layout, rows)).collect());
            if symmetry.order() > elements.len().into() {
                return Ok(symmetry);
            }
        }
        let mut memory = budget.empty_reservation();
        symmetry.group = match elements.len() {
            1 => Group::Trivial,
            _ => match Images::new(layout, facts, &elements, &mut memory)? {
                Some(images) => Group::Listed(images),
                None => return Ok(Self::none(machine)),
            },
        };
        // Those that keep the ends are half of a group, so any of the others respects their classes.
        if let Some(mirror) = mirrors.get(..1) {
            symmetry.mirror = Images::new(layout, facts, mirror, &mut memory)?;
        }
        symmetry.memory = Some(memory);
        Ok(symmetry)
    }

    /// How many symmetries it has, the identity included.
    pub fn order(&self) -> BigUint {
        match &self.group {
            Group::Trivial => 1u8.into(),
            Group::Listed(images) => images.count.into(),
            Group::Sorted(groups) => groups.iter().flat_map(|rows| 1..=rows.len()).product(),
        }
    }

    /// About the work of finding one key's class.
    pub fn work(&self) -> Work {
        match &self.group {
            Group::Trivial => 0,
            Group::Listed(images) => (images.count * self.words.pow(2) / 4) as Work,
            Group::Sorted(groups) => groups.iter().map(Rows::len).sum::<usize>() as Work / 2,
        }
    }

    /// Real positions from `start` that pass through `classes`, the first of which is the start's.
    pub fn solution<'k>(
        &self,
        machine: &Machine,
        start: &[u64],
        classes: impl Iterator<Item = &'k [u64]>,
    ) -> Result<Solution, Halt> {
        // No limit may cost a solution that is found.
        let budget = &Budget::default();
        let mut expander = machine.expander(budget);
        let mut here = start.to_vec();
        let mut solution = Solution {
            path: vec![machine.unpack(&here)],
            cost: 0,
        };
        for class in classes.skip(1) {
            let steps = expander
                .successors(&here)?
                .iter()
                .filter(|(next, _)| self.is_in_class(next, class));
            let (next, cost) = steps
                .min_by_key(|step| step.1)
                .expect("each member of a class has the same steps");
            here.copy_from_slice(next);
            solution.path.push(machine.unpack(next));
            solution.cost += cost;
        }
        Ok(solution)
    }

    /// How many images are looked up for each key.
    pub fn listed(&self) -> usize {
        match &self.group {
            Group::Listed(images) => images.count,
            Group::Trivial | Group::Sorted(_) => 0,
        }
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        self.memory.as_ref().map_or(0, Reservation::bytes)
    }

    /// Adds all that decides which key stands for a class.
    pub fn describe(&self, description: &mut Description) {
        match &self.group {
            Group::Trivial => {}
            Group::Listed(images) => images.describe(description),
            Group::Sorted(groups) => {
                description.list(groups, |description, rows| rows.describe(description))
            }
        }
    }

    /// What lets a search with `machine` skip steps that lead to the same class as others.
    pub fn twins(&self, machine: &Machine) -> Option<Arc<Twins>> {
        match &self.group {
            Group::Sorted(groups) => Twins::new(machine, groups).map(Arc::new),
            Group::Trivial | Group::Listed(_) => machine.twin_rows(),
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

    pub fn has_mirror(&self) -> bool {
        self.mirror.is_some()
    }

    /// Replaces each of `keys` by a position that lies as far from the goal as it does from the start.
    pub fn mirror(&self, keys: &mut [u64]) {
        self.mirror.iter().for_each(|mirror| mirror.least(keys));
    }

    /// As [`Self::mirror`], for classes.
    pub fn reflect(&self, keys: &mut [u64]) {
        if self.has_mirror() {
            self.mirror(keys);
            self.canonicalize(keys);
        }
    }

    pub fn can_list_images(&self) -> bool {
        !matches!(self.group, Group::Sorted(_))
    }

    /// All images of the first key, then of the second, and so on, if [`Self::can_list_images`].
    pub fn images(&self, keys: &[u64]) -> Vec<u64> {
        match &self.group {
            Group::Listed(images) => images.all(keys),
            Group::Trivial | Group::Sorted(_) => keys.to_vec(),
        }
    }

    /// Whether `key` belongs to the class whose key is `class`.
    pub fn is_in_class(&self, key: &[u64], class: &[u64]) -> bool {
        let mut key = smallvec::SmallVec::<[u64; 4]>::from_slice(key);
        self.canonicalize(&mut key);
        same(&key, class)
    }
}
