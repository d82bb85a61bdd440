//! Tests the claims in a file's `expect` against searches, which never see them.

use crate::{Answer, Error, Label, Outcome, Puzzle, Solver, Source};
use fewest_puzzle::{Claim, Shortest};
use serde::Serialize;

const UNSOLVABLE: &str = "unsolvable";

/// How one entry of an `expect` list fared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The case that it is about.
    #[serde(flatten)]
    pub label: Label,
    /// [`Outcome::Passed`], [`Outcome::Failed`], or [`Outcome::Limit`] if no figure is wrong but
    /// some could not be found.
    pub outcome: Outcome,
    /// Where it stands in the file, from 1.
    pub line: usize,
    /// Each figure that it claims.
    pub figures: Vec<Figure>,
}

/// One claimed figure, beside the true one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// `shortest`, `solutions` or `positions`.
    pub key: &'static str,
    /// Decimal digits, or `unsolvable`.
    pub expected: String,
    /// In the same form; `None` if a limit stopped the search.
    pub found: Option<String>,
}

impl Figure {
    /// Whether the claim is proven wrong.
    pub fn is_wrong(&self) -> bool {
        self.found
            .as_ref()
            .is_some_and(|found| *found != self.expected)
    }
}

impl Solver {
    /// Tests every claim of a file and of its variants, in order.
    ///
    /// # Errors
    /// If a claim is malformed, or its case does not compile.
    pub fn check(&self, source: &Source) -> Result<Vec<Check>, Error> {
        let check = |claim: &Claim| self.check_claim(&source.compile(&claim.case)?, claim);
        source.file().claims()?.iter().map(check).collect()
    }

    /// `puzzle` is the claim's case.
    pub(crate) fn check_claim(&self, puzzle: &Puzzle, claim: &Claim) -> Result<Check, Error> {
        let mut figures = Vec::new();
        let mut note = |key, expected, found| {
            figures.push(Figure {
                key,
                expected,
                found,
            })
        };
        if let Some(shortest) = claim.shortest {
            let expected = match shortest {
                Shortest::Cost(cost) => cost.to_string(),
                Shortest::Unsolvable => UNSOLVABLE.into(),
            };
            let found = figure(
                &self.solve(puzzle)?,
                |found| found.cost.to_string(),
                UNSOLVABLE,
            );
            note("shortest", expected, found);
        }
        if let Some(expected) = claim.solutions.clone() {
            let found = figure(
                &self.count(puzzle)?,
                |found| found.solutions.to_string(),
                "0",
            );
            note("solutions", expected, found);
        }
        if let Some(expected) = claim.positions.clone() {
            let explored = self.explore(puzzle)?;
            let found = explored
                .limit
                .is_none()
                .then(|| explored.positions.to_string());
            note("positions", expected, found);
        }
        let outcome = if figures.iter().any(Figure::is_wrong) {
            Outcome::Failed
        } else if figures.iter().any(|figure| figure.found.is_none()) {
            Outcome::Limit
        } else {
            Outcome::Passed
        };
        Ok(Check {
            label: puzzle.label().clone(),
            outcome,
            line: claim.line,
            figures,
        })
    }
}

fn figure<T>(answer: &Answer<T>, of: fn(&T) -> String, if_unsolvable: &str) -> Option<String> {
    let unsolvable = answer.outcome() == Outcome::Unsolvable;
    answer
        .found()
        .map(of)
        .or(unsolvable.then(|| if_unsolvable.into()))
}
