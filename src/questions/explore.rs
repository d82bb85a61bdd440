//! How many positions there are, and how far from the start.

use crate::answers::answer::{optional_limit, whole, wholes};
use crate::{BigUint, Error, Label, Lang, Limit, Outcome, Puzzle, Solver};
use serde::Serialize;

/// The positions that legal moves reach from the start, going on past goals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exploration {
    /// The puzzle asked about.
    #[serde(flatten)]
    pub label: Label,
    /// [`Outcome::Complete`] or [`Outcome::Limit`].
    pub outcome: Outcome,
    /// The sum of the layers; at a limit there may be more.
    #[serde(serialize_with = "whole")]
    pub positions: BigUint,
    /// How many positions lie at each number of moves from the start, from 0. Each is exact,
    /// even at a limit.
    #[serde(serialize_with = "wholes")]
    pub layers: Vec<BigUint>,
    /// What stopped the search, if anything did.
    #[serde(
        serialize_with = "optional_limit",
        skip_serializing_if = "Option::is_none"
    )]
    pub limit: Option<Limit>,
    /// Sentences that say what was assumed in reading the level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Exploration {
    pub(crate) fn new(puzzle: &Puzzle, found: fewest_search::Exploration, lang: Lang) -> Self {
        Self {
            label: puzzle.label().clone(),
            outcome: found.stopped.map_or(Outcome::Complete, |_| Outcome::Limit),
            positions: found.positions(),
            layers: found.layers,
            limit: found.stopped,
            notes: puzzle.assumptions(lang),
        }
    }
}

impl Solver {
    /// Counts every position, layer by layer.
    ///
    /// # Errors
    /// If an expression of the puzzle fails in a position that the search meets.
    pub fn explore(&self, puzzle: &Puzzle) -> Result<Exploration, Error> {
        puzzle.check_nothing_hidden()?;
        let found = fewest_search::explore(puzzle.model(), &self.budget());
        let found = found.map_err(|fault| puzzle.fault(fault))?;
        Ok(Exploration::new(puzzle, found, self.lang))
    }
}
