//! Why a solution is shortest, or why there is none, as data that a puzzle can put into words.

use crate::{Value, VarId};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    /// Every cheaper way (when unsolvable, every way) was searched. `searched` counts stored
    /// positions: mirror images may count once, and a search from both ends counts both.
    Exhausted { searched: u64 },
    /// Lower bounds on the distance left ruled out whatever was not searched.
    Bound { searched: u64 },
    /// Moves only rearrange distinct values. Without a `blank`, each amounts to an even number of
    /// swaps; with one, to an odd number just when it takes `blank` to a place of the other colour.
    /// So parity and colour together never change, and the goal's differ from the start's.
    Parity { blank: Option<Value> },
    /// No move changes the total, and no goal has the start's.
    Invariant(Weights),
    /// No move changes any of these totals, and each goal differs from the start in one of them.
    /// A `goal_total` is that of some goals which its weights rule out; the same weights come
    /// again for each other total.
    Invariants(Vec<Weights>),
    /// Every move changes the total in proportion to its cost, so all solutions cost the same.
    EqualLengths(Weights),
    /// The goal needs a value in `var` that no sequence of moves can put there.
    OutOfReach { var: VarId },
    /// The order of moves does not matter, so how often each is made solves linear equations.
    /// These have so many solutions, and all were compared.
    Linear { solutions: u64 },
    /// Moves are permutations that make a group of this `order`, in decimal, and none of it takes
    /// the start to a goal. A near miss leaves these variables wrong.
    OutsideGroup { order: String, wrong: Vec<VarId> },
}

/// A number for each value of each variable, added up over a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// Those that are not zero.
    pub weights: Vec<Weight>,
    /// Totals are taken modulo this, if given.
    pub modulus: Option<u32>,
    pub start_total: i64,
    pub goal_total: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    pub var: VarId,
    pub value: Value,
    pub weight: i64,
}

impl Weights {
    pub fn total(&self, position: &[Value]) -> i64 {
        let present = self.weights.iter().filter(|w| position[w.var] == w.value);
        let sum: i64 = present.map(|w| w.weight).sum();
        self.modulus.map_or(sum, |m| sum.rem_euclid(m.into()))
    }
}
