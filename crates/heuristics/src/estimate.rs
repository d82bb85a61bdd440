//! What a heuristic says of one position.

use fewest_model::Cost;

/// The parts in a cost of 1. Fractions guide a search better than their ceilings do.
pub const UNIT: u32 = 60;

/// Some parts of a cost, or a dead end, which comes after them all in order.
///
/// It has no arithmetic, and gives a number only as an `Option`, so a dead end cannot get into a
/// sum or a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Estimate(u32);

impl Estimate {
    pub const ZERO: Self = Self(0);
    /// No goal can be reached. This is a claim of proof, even in guidance.
    pub const DEAD_END: Self = Self(u32::MAX);

    /// However many they are, this is no dead end.
    #[inline(always)]
    pub fn of_parts(parts: u64) -> Self {
        Self(parts.min(u64::from(u32::MAX / 2)) as u32)
    }

    /// `cost / divisor`, rounded up so that its bound stays the same.
    #[inline(always)]
    pub fn of_cost(cost: Cost, divisor: u32) -> Self {
        let parts = cost.saturating_mul(UNIT.into());
        Self::of_parts(match divisor {
            1 => parts,
            _ => parts.div_ceil(divisor.into()),
        })
    }

    /// The least estimate whose bound is above `cost`.
    pub fn beyond(cost: Cost) -> Self {
        Self(Self::of_cost(cost, 1).0 + 1)
    }

    #[inline(always)]
    pub fn is_dead_end(self) -> bool {
        self == Self::DEAD_END
    }

    /// `None` at a dead end.
    #[inline(always)]
    pub fn parts(self) -> Option<u32> {
        (!self.is_dead_end()).then_some(self.0)
    }

    /// The lower bound that it gives if it is admissible; `None` at a dead end.
    #[inline(always)]
    pub fn bound(self) -> Option<Cost> {
        self.parts().map(|parts| parts.div_ceil(UNIT).into())
    }
}
