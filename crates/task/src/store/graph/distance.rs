//! The exact distance between nodes of a graph, where there may be no way at all.

use fewest_model::Cost;

/// A cost or a number of moves, or no way, which comes after them all in order. It takes no more
/// room than a cost, and gives its number only as an `Option`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance(Cost);

impl Distance {
    pub const ZERO: Self = Self(0);
    pub const NO_WAY: Self = Self(Cost::MAX);

    #[inline(always)]
    pub(super) fn of(cost: Cost) -> Self {
        Self(cost)
    }

    #[inline(always)]
    pub fn get(self) -> Option<Cost> {
        (self != Self::NO_WAY).then_some(self.0)
    }

    /// That of going one way and then the other.
    #[inline(always)]
    pub fn then(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}
