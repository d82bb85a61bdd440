//! Tests the claims in a file's `expect` against searches, which never see them.

use crate::{
    Answer, Error, Label, Outcome, Puzzle, Solver, Source, Stoppable, Verdict, VerifyOptions,
};
#[cfg(feature = "cli")]
use fewest_puzzle::Case;
use fewest_puzzle::{Claim, Shortest};
use serde::Serialize;
#[cfg(feature = "cli")]
use std::collections::HashSet;

const UNSOLVABLE: &str = "unsolvable";
/// What a claim says of its intended solution.
const SHORTEST: &str = "shortest";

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
    /// The moves of a solution that is shorter than the claimed `shortest` or the intended
    /// `solution`, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortcut: Option<Vec<String>>,
    /// Where it failed: what is wrong with the intended `solution`, and what was assumed in reading
    /// the level, which the claim may not have meant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One claimed figure, beside the true one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// `shortest`, `solution`, `solutions` or `positions`.
    pub key: &'static str,
    /// Decimal digits, or `unsolvable`. A `solution` is `shortest`, `longer`, `illegal` or `unfinished`.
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

impl Stoppable for Check {
    fn was_stopped(&self) -> bool {
        self.outcome == Outcome::Limit || self.figures.iter().any(|it| it.found.is_none())
    }
}

impl Stoppable for Option<Check> {
    fn was_stopped(&self) -> bool {
        self.as_ref().is_some_and(Check::was_stopped)
    }
}

/// A claim to test, or a case that has none and must still compile.
#[cfg(feature = "cli")]
pub(crate) struct Test {
    source: Source,
    case: Case,
    claim: Option<Claim>,
}

#[cfg(feature = "cli")]
impl Test {
    pub fn all_of(source: &Source) -> Result<Vec<Self>, Error> {
        let test = |case, claim| Self {
            source: source.clone(),
            case,
            claim,
        };
        let claims = source.file().claims()?;
        let claimed: HashSet<_> = claims.iter().map(|it| it.case.variant.clone()).collect();
        let unclaimed = source.every_variant().filter(|it| !claimed.contains(it));
        let unclaimed = unclaimed.map(|variant| Case {
            variant,
            ..Case::default()
        });
        let claims = claims.into_iter().map(|it| test(it.case.clone(), Some(it)));
        Ok(claims.chain(unclaimed.map(|it| test(it, None))).collect())
    }

    /// The file's name and the case as written.
    pub fn label(&self) -> Label {
        Label {
            puzzle: self.source.name().to_owned(),
            variant: self.case.variant.clone(),
            params: self.case.params.iter().cloned().collect(),
            metric: self.case.metric.clone(),
            without: self.case.without.clone(),
            level: self.source.level().map(String::from),
        }
    }

    pub fn run(&self, solver: &Solver) -> Result<Option<Check>, Error> {
        let compiled = self
            .source
            .file()
            .compile_within(&self.case, &solver.budget().meter());
        solver.take_stock();
        let puzzle = match compiled {
            Err(error) if error.limit().is_some() => return Ok(Some(self.untested())),
            compiled => Puzzle::new(self.source.name(), compiled?),
        };
        puzzle.inner().check_has_task()?;
        let check = |claim| solver.check_claim(&puzzle, claim);
        self.claim.as_ref().map(check).transpose()
    }

    /// What stands for the test when a limit came before it.
    pub fn untested(&self) -> Check {
        let figure = |(key, expected): (_, Option<String>)| {
            let (expected, found) = (expected?, None);
            Some(Figure {
                key,
                expected,
                found,
            })
        };
        let figures = self.claim.iter().flat_map(|claim| {
            [
                ("shortest", claim.shortest.map(claimed_cost)),
                ("solution", claim.solution.as_ref().map(|_| SHORTEST.into())),
                ("solutions", claim.solutions.clone()),
                ("positions", claim.positions.clone()),
            ]
        });
        Check {
            label: self.label(),
            outcome: Outcome::Limit,
            line: self.claim.as_ref().map_or(1, |claim| claim.line),
            figures: figures.filter_map(figure).collect(),
            shortcut: None,
            notes: Vec::new(),
        }
    }
}

fn claimed_cost(shortest: Shortest) -> String {
    match shortest {
        Shortest::Cost(cost) => cost.to_string(),
        Shortest::Unsolvable => UNSOLVABLE.into(),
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
    fn check_claim(&self, puzzle: &Puzzle, claim: &Claim) -> Result<Check, Error> {
        puzzle.check_nothing_hidden()?;
        let mut figures = Vec::new();
        let mut note = |key, expected, found| {
            figures.push(Figure {
                key,
                expected,
                found,
            })
        };
        let (mut shortcut, mut notes) = (None, Vec::new());
        if claim.shortest.is_some() || claim.solution.is_some() {
            let answer = self.solve(puzzle)?;
            // The dearest that the claim takes a shortest solution to be.
            let mut par = 0;
            if let Some(shortest) = claim.shortest {
                par = match shortest {
                    Shortest::Cost(cost) => cost,
                    Shortest::Unsolvable => u64::MAX,
                };
                let found = figure(&answer, |found| found.cost.to_string(), UNSOLVABLE);
                note("shortest", claimed_cost(shortest), found);
            }
            if let Some(intended) = &claim.solution {
                puzzle.learn(&answer);
                let options = VerifyOptions {
                    search_once: true,
                    ..VerifyOptions::default()
                };
                let score = self.verify_with(puzzle, intended, &options)?;
                let found = match (score.outcome, score.shortest) {
                    (Outcome::Valid, Some(true)) => Some(SHORTEST),
                    (Outcome::Valid, Some(false)) => Some("longer"),
                    (Outcome::Valid, None) if answer.outcome() == Outcome::Unsolvable => {
                        Some(UNSOLVABLE)
                    }
                    (Outcome::Valid | Outcome::Limit, _) => None,
                    (outcome, _) => Some(outcome.name()),
                };
                par = par.max(if score.outcome == Outcome::Valid {
                    score.cost
                } else {
                    0
                });
                notes.extend(found.filter(|&it| it != SHORTEST).map(|_| score.reason));
                note("solution", SHORTEST.into(), found.map(String::from));
            }
            let best = match &answer.verdict {
                Verdict::Limit { best, .. } => best.as_deref(),
                _ => answer.found(),
            };
            let shorter = best.filter(|best| best.cost < par);
            shortcut = shorter.map(|best| best.texts().map(String::from).collect());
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
            shortcut,
            notes: match outcome {
                Outcome::Failed => [notes, puzzle.assumptions(self.lang)].concat(),
                _ => Vec::new(),
            },
        })
    }
}

fn figure<T: 'static>(
    answer: &Answer<T>,
    of: fn(&T) -> String,
    if_unsolvable: &str,
) -> Option<String> {
    let unsolvable = answer.outcome() == Outcome::Unsolvable;
    answer
        .found()
        .map(of)
        .or(unsolvable.then(|| if_unsolvable.into()))
}
