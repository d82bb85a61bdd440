//! Solutions other than one shortest: those of an exact length or up to one, counted or listed.
//!
//! Each question first goes to the planner, whose answer often settles it on a space of any size.
//! What is left is answered on an explicit graph of the positions that the range can reach.

mod by_length;
mod by_oracle;
mod count;
mod list;
mod probe;
mod routes;
mod shortest;
mod solve;
mod walker;
mod ways;

pub use count::count_within;
pub use list::{Solutions, list};
pub use solve::solve_within;

use std::ops::RangeInclusive;

/// Which solutions a question is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub moves: Moves,
    pub revisit: Revisit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Moves {
    /// Those of least cost.
    #[default]
    Shortest,
    Exactly(u64),
    AtMost(u64),
}

/// Whether a solution may return to a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Revisit {
    #[default]
    Never,
    /// To any but the one it has just left.
    NoUndo,
    Any,
}

impl Revisit {
    pub const ALL: &[Self] = &[Self::Never, Self::NoUndo, Self::Any];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::NoUndo => "no-undo",
            Self::Any => "any",
        }
    }
}

impl Moves {
    /// The numbers of moves asked for; `None` when the cost is what matters.
    fn lengths(self) -> Option<RangeInclusive<u64>> {
        match self {
            Self::Shortest => None,
            Self::Exactly(moves) => Some(moves..=moves),
            Self::AtMost(moves) => Some(0..=moves),
        }
    }
}
