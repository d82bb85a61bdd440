//! Positions and steps as best-first engines and heuristics see them, whichever way keys are written.

use super::pieces::{Cell, PieceLists, Pieces};
use crate::key::nth;
use crate::reports::answer::Solution;
use crate::resources::budget::{Budget, Work};
use crate::task::{Batch, Expander, Growth, Machine, Symmetry, Twins};
use fewest_model::Halt;
use std::borrow::Cow;
use std::sync::Arc;

/// All that a search needs of a puzzle.
pub trait Transitions: Sync {
    /// The width of a key.
    fn words(&self) -> usize;

    fn encoding(&self) -> Encoding<'_>;

    /// Its own key for one of the machine's.
    fn key(&self, packed: &[u64], budget: &Budget) -> Vec<u64>;

    fn generator<'a>(&'a self, budget: &'a Budget) -> Box<dyn Generator + 'a>;

    /// Real positions, from the machine's key `start`, through the keys of `chain`, which begins with the start's.
    fn solution(&self, start: &[u64], chain: &[u64], budget: &Budget) -> Result<Solution, Halt>;
}

/// One thread's means of finding successors.
pub trait Generator {
    /// Fills `batch` with the successors of `keys` and their costs. It may leave out those that no
    /// cheapest solution needs.
    fn expand(&mut self, keys: &[u64], batch: &mut Batch) -> Result<Work, Halt>;

    fn is_goal(&mut self, key: &[u64]) -> Result<bool, Halt>;
}

#[derive(Clone, Copy)]
pub enum Encoding<'a> {
    Packed(&'a Machine),
    Listed(&'a PieceLists),
    Grown(&'a Growth),
}

impl Encoding<'_> {
    /// About the work of turning one key into the machine's.
    pub fn packing_work(self) -> Work {
        match self {
            Self::Packed(_) => 0,
            Self::Listed(lists) => lists.pieces.packing_work(),
            Self::Grown(growth) => growth.packing_work(),
        }
    }
}

/// Keys, one after another, that can be read in any encoding.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub keys: &'a [u64],
    pub encoding: Encoding<'a>,
}

impl<'a> Positions<'a> {
    pub fn of(machine: &'a Machine, keys: &'a [u64]) -> Self {
        Self {
            keys,
            encoding: Encoding::Packed(machine),
        }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
            / match self.encoding {
                Encoding::Packed(machine) => machine.words(),
                Encoding::Listed(lists) => lists.words(),
                Encoding::Grown(growth) => growth.words(),
            }
    }

    /// As keys of the machine.
    pub fn packed(&self) -> Cow<'a, [u64]> {
        match self.encoding {
            Encoding::Packed(_) => self.keys.into(),
            Encoding::Listed(lists) => lists.packed(self.keys).into(),
            Encoding::Grown(growth) => (self.keys.chunks_exact(growth.words()))
                .flat_map(|key| growth.packed(key))
                .collect(),
        }
    }

    #[inline(always)]
    pub fn places(&self, pieces: &Pieces, index: usize, places: &mut [Cell]) {
        match self.encoding {
            Encoding::Packed(machine) => {
                pieces.read(nth(self.keys, machine.words(), index), places)
            }
            Encoding::Listed(lists) => lists.read(nth(self.keys, lists.words(), index), places),
            Encoding::Grown(_) => unreachable!("a task that floods has no pieces"),
        }
    }
}

/// The machine's own keys, one for each class under a symmetry that keeps the goal.
pub struct PackedSpace<'a> {
    machine: &'a Machine,
    symmetry: Arc<Symmetry>,
    twins: Option<Arc<Twins>>,
    is_counting: bool,
}

impl<'a> PackedSpace<'a> {
    pub fn new(machine: &'a Machine, symmetry: Arc<Symmetry>) -> Self {
        Self {
            machine,
            twins: symmetry.twins(machine),
            symmetry,
            is_counting: false,
        }
    }

    /// The same, with one step for each distinct successor of a position and none left out.
    pub fn for_counting(self) -> Self {
        Self {
            twins: None,
            is_counting: true,
            ..self
        }
    }

    pub fn plain(machine: &'a Machine) -> Self {
        Self::new(machine, Arc::new(Symmetry::none(machine)))
    }
}

impl Transitions for PackedSpace<'_> {
    fn words(&self) -> usize {
        self.machine.words()
    }

    fn encoding(&self) -> Encoding<'_> {
        Encoding::Packed(self.machine)
    }

    fn key(&self, packed: &[u64], _: &Budget) -> Vec<u64> {
        let mut key = packed.to_vec();
        self.symmetry.canonicalize(&mut key);
        key
    }

    fn generator<'a>(&'a self, budget: &'a Budget) -> Box<dyn Generator + 'a> {
        let expander = self.machine.expander(budget).skipping(self.twins.clone());
        Box::new(PackedGenerator {
            space: self,
            expander,
            budget,
        })
    }

    fn solution(&self, start: &[u64], chain: &[u64], _: &Budget) -> Result<Solution, Halt> {
        self.symmetry
            .solution(self.machine, start, chain.chunks_exact(self.words()))
    }
}

struct PackedGenerator<'a> {
    space: &'a PackedSpace<'a>,
    expander: Expander<'a>,
    budget: &'a Budget,
}

impl Generator for PackedGenerator<'_> {
    fn expand(&mut self, keys: &[u64], batch: &mut Batch) -> Result<Work, Halt> {
        match self.space.is_counting {
            true => self.expander.expand_each(keys, batch)?,
            false => self.expander.expand_with_costs(keys, batch)?,
        }
        self.space.symmetry.canonicalize(&mut batch.keys);
        Ok(
            self.expander.take_effort() * self.space.machine.work_per_rule()
                + batch.sources.len() as Work * self.space.symmetry.work(),
        )
    }

    fn is_goal(&mut self, key: &[u64]) -> Result<bool, Halt> {
        self.space.machine.is_goal(key, self.budget)
    }
}
