//! What a search can say. The types keep a proof apart from a search that merely stopped.

use fewest_model::{Cost, Fault, Halt, Limit, Position, Proof};
use num_bigint::BigUint;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<T> {
    /// The answer, and why nothing cheaper was missed.
    Solved(T, Proof),
    /// A solution that is not proven shortest, where any would do. None costs less than the bound.
    Unproven(Solution, Cost),
    Unsolvable(Proof),
    /// Solvable, but proven not in the numbers of moves asked for.
    NoneInRange {
        /// The fewest moves of any solution, where known.
        shortest: Option<u64>,
        /// The most moves of any solution, where known.
        longest: Option<u64>,
    },
    Stopped(Stop),
}

impl<T> Verdict<T> {
    /// The answer and its proof; or else this verdict, as one about any other question.
    pub fn solved<U>(self) -> Result<(T, Proof), Verdict<U>> {
        match self {
            Self::Solved(answer, proof) => Ok((answer, proof)),
            Self::Unproven(solution, bound) => Err(Verdict::Unproven(solution, bound)),
            Self::Unsolvable(proof) => Err(Verdict::Unsolvable(proof)),
            Self::NoneInRange { shortest, longest } => {
                Err(Verdict::NoneInRange { shortest, longest })
            }
            Self::Stopped(stop) => Err(Verdict::Stopped(stop)),
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Verdict<U> {
        match self.solved() {
            Ok((answer, proof)) => Verdict::Solved(change(answer), proof),
            Err(other) => other,
        }
    }
}

/// What was proven when a limit ended the search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub limit: Limit,
    /// No solution costs less.
    pub lower_bound: Cost,
    /// A solution that is not proven shortest.
    pub best: Option<Solution>,
}

impl Stop {
    /// What to answer when a search that has proven `lower_bound`, and found nothing, halts.
    pub fn verdict<T>(halt: Halt, lower_bound: Cost) -> Result<Verdict<T>, Fault> {
        match halt {
            Halt::Fault(fault) => Err(fault),
            Halt::Limit(limit) => Ok(Verdict::Stopped(Self {
                limit,
                lower_bound,
                best: None,
            })),
        }
    }
}

/// A solution as found. [`fewest_model::Model::replay`] checks it and names its moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// From the start to a goal; interchangeable rows may stand in any order.
    pub path: Vec<Position>,
    pub cost: Cost,
}

impl Solution {
    /// About what it holds in memory.
    pub fn bytes(&self) -> usize {
        let each = |first: &Position| 2 * size_of::<Position>() + size_of_val(&first[..]);
        self.path.len() * self.path.first().map_or(0, each)
    }

    /// The number of moves.
    pub fn length(&self) -> u64 {
        self.path.len() as u64 - 1
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The least cost among the solutions counted.
    pub cost: Cost,
    /// How many solutions have each number of moves. No entry is zero.
    pub by_length: BTreeMap<u64, BigUint>,
}

impl Counts {
    pub fn total(&self) -> BigUint {
        self.by_length.values().sum()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exploration {
    /// How many positions lie at each number of moves from the start. Only whole layers appear.
    pub layers: Vec<BigUint>,
    /// Set when there may be further layers.
    pub stopped: Option<Limit>,
}

impl Exploration {
    pub fn positions(&self) -> BigUint {
        self.layers.iter().sum()
    }
}

/// What an engine that can answer either question was asked for.
pub enum Found {
    Solution(Solution),
    Counts(Counts),
}

impl Found {
    pub fn into_solution(self) -> Solution {
        match self {
            Self::Solution(solution) => solution,
            Self::Counts(_) => unreachable!("a solution was asked for"),
        }
    }

    pub fn into_counts(self) -> Counts {
        match self {
            Self::Counts(counts) => counts,
            Self::Solution(_) => unreachable!("counts were asked for"),
        }
    }
}
