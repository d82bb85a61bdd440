//! How many solutions there are.

use crate::answers::answer::{Zero, decimal};
use crate::{Answer, BigUint, Error, Outcome, Puzzle, Scope, Solver};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

/// Exact numbers of solutions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// The least cost among the solutions counted.
    pub cost: u64,
    /// How many there are in all.
    #[serde(serialize_with = "decimal")]
    pub solutions: BigUint,
    /// How many have each number of moves. No entry is zero.
    #[serde(serialize_with = "decimals")]
    pub by_length: BTreeMap<u64, BigUint>,
}

impl Solver {
    /// Counts the shortest solutions without listing them.
    ///
    /// # Errors
    /// If an expression of the puzzle fails in a position that the search meets.
    pub fn count(&self, puzzle: &Puzzle) -> Result<Answer<Counts>, Error> {
        self.count_with(puzzle, Scope::default())
    }

    /// Counts the solutions in `scope`.
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn count_with(&self, puzzle: &Puzzle, scope: Scope) -> Result<Answer<Counts>, Error> {
        puzzle.check_nothing_hidden()?;
        let verdict = fewest_search::count_within(puzzle.model(), scope, &self.budget());
        let mut answer = self.answer(puzzle, scope, verdict, |counts| {
            Ok(Counts {
                cost: counts.cost,
                solutions: counts.total(),
                by_length: counts.by_length,
            })
        })?;
        let none = matches!(answer.outcome(), Outcome::Unsolvable | Outcome::NoneInRange);
        answer.zero = none.then(Zero::default);
        Ok(answer)
    }
}

fn decimals<S: Serializer>(
    by_length: &BTreeMap<u64, BigUint>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let entry = |(length, count): (&u64, &BigUint)| (length.to_string(), count.to_string());
    serializer.collect_map(by_length.iter().map(entry))
}
