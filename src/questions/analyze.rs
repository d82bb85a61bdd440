//! How far every position is from the goal, and what that says about a puzzle.

use crate::answers::answer::{decimal, whole};
use crate::questions::needed_mechanics::Mechanic;
use crate::{BigUint, Error, Exploration, Puzzle, Solver};
use fewest_model::{Position, Step};
use fewest_search::Fraction;
use serde::Serialize;

/// The answer to `analyze`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The puzzle, the outcome, and the positions by their distance from the start.
    #[serde(flatten)]
    pub exploration: Exploration,
    /// `None` when a limit stopped the search.
    #[serde(flatten)]
    pub survey: Option<Survey>,
    /// The named moves and consequences of a solvable puzzle, each with whether it is needed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mechanics: Vec<Mechanic>,
}

/// What is known once every position's distance to the goal is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// How many of the positions are goals.
    #[serde(serialize_with = "whole")]
    pub goals: BigUint,
    /// How many cannot reach a goal.
    #[serde(serialize_with = "whole")]
    pub dead_ends: BigUint,
    /// How many lie at each least cost from a goal, nearest first. No entry is empty.
    pub distances: Vec<Distance>,
    /// `None` for an unsolvable puzzle.
    pub hardest: Option<Hardest>,
    /// The cost of a shortest solution; `None` for an unsolvable puzzle.
    pub cost: Option<u64>,
    /// How many shortest solutions there are.
    #[serde(serialize_with = "decimal")]
    pub solutions: BigUint,
    /// Every move from the start, best first. None if the start is a goal.
    pub first_moves: Vec<FirstMove>,
    /// The positions between the start and the end that every shortest solution passes through.
    pub bottlenecks: Vec<Bottleneck>,
    /// The chance that random play, even among the next positions, is a shortest solution.
    pub chance: Chance,
}

/// The positions at one distance from the goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Distance {
    /// The least cost to a goal.
    pub cost: u64,
    /// How many they are.
    #[serde(serialize_with = "whole")]
    pub positions: BigUint,
}

/// The positions farthest from a goal, of those that can reach one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hardest {
    /// The least cost from each to a goal.
    pub cost: u64,
    /// How many they are.
    #[serde(serialize_with = "whole")]
    pub count: BigUint,
    /// The text of up to four.
    pub examples: Vec<String>,
    #[serde(skip)]
    pub(crate) values: Vec<Position>,
}

/// A move from the start, and what it leads to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FirstMove {
    /// The move's text.
    #[serde(rename = "move")]
    pub text: String,
    /// How it compares with the others.
    pub rating: Rating,
    /// The least cost of a whole solution that begins with it; `None` if it is fatal.
    pub cost: Option<u64>,
}

/// What a move does to the prospects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rating {
    /// It begins a shortest solution.
    Best,
    /// The goal can still be reached, at a greater cost.
    Slower,
    /// The goal can no longer be reached.
    Fatal,
}

/// A position on every shortest solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Bottleneck {
    /// The cost of getting there.
    pub cost: u64,
    /// Its text.
    pub position: String,
}

/// An exact probability, in lowest terms.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chance {
    /// Above the line.
    #[serde(serialize_with = "decimal")]
    pub numerator: BigUint,
    /// Below it.
    #[serde(serialize_with = "decimal")]
    pub denominator: BigUint,
    /// Their quotient, which is 0 when too small for a float.
    pub approximate: f64,
}

impl Chance {
    fn new(fraction: Fraction) -> Self {
        let mut chance = Self {
            numerator: fraction.numerator,
            denominator: fraction.denominator,
            approximate: 0.0,
        };
        let (mantissa, exponent) = chance.binary();
        chance.approximate = mantissa * exponent.exp2();
        chance
    }

    /// The quotient as a number and a power of two to scale it by, which never underflow.
    pub(crate) fn binary(&self) -> (f64, f64) {
        let split = |number: &BigUint| {
            let dropped = number.bits().saturating_sub(64);
            let leading = u64::try_from(number >> dropped).unwrap_or(u64::MAX);
            (leading as f64, dropped as f64)
        };
        let (above, below) = (split(&self.numerator), split(&self.denominator));
        (above.0 / below.0, above.1 - below.1)
    }
}

impl Solver {
    /// Finds the distance to the goal of every position that the start reaches.
    ///
    /// # Errors
    /// If an expression of the puzzle fails in a position that the search meets.
    pub fn analyze(&self, puzzle: &Puzzle) -> Result<Analysis, Error> {
        puzzle.check_nothing_hidden()?;
        puzzle.inner().check_has_task()?;
        let budget = self.budget();
        let mut mechanics = self.glance_at_mechanics(puzzle, &budget);
        let found = fewest_search::analyze(puzzle.model(), &budget);
        let found = found.map_err(|fault| puzzle.fault(fault))?;
        let survey = found.survey.map(|survey| Survey::new(puzzle, survey));
        if survey.as_ref().is_some_and(|survey| survey.cost.is_some()) {
            mechanics = self.settle_mechanics(puzzle, &mechanics, &budget);
        }
        Ok(Analysis {
            exploration: Exploration::new(puzzle, found.exploration, self.lang),
            survey,
            mechanics,
        })
    }
}

impl Survey {
    fn new(puzzle: &Puzzle, found: fewest_search::Survey) -> Self {
        let rules = puzzle.inner();
        let text = |position: &Position| rules.position_text(&rules.state(position));
        let first_move = |(step, cost): &(Step, Option<u64>)| FirstMove {
            text: rules.step_text(rules.start(), step),
            rating: match cost {
                None => Rating::Fatal,
                _ if *cost == found.cost => Rating::Best,
                _ => Rating::Slower,
            },
            cost: *cost,
        };
        let mut first_moves: Vec<_> = found.first_moves.iter().map(first_move).collect();
        first_moves.sort_by_key(|first| first.cost.unwrap_or(u64::MAX));
        let bottlenecks = found.bottlenecks.iter().map(|(cost, position)| Bottleneck {
            cost: *cost,
            position: text(position),
        });
        Self {
            goals: found.by_distance.get(&0).cloned().unwrap_or_default(),
            dead_ends: found.dead_ends,
            distances: (found.by_distance.into_iter())
                .map(|(cost, positions)| Distance { cost, positions })
                .collect(),
            hardest: found.hardest.map(|hardest| Hardest {
                cost: hardest.cost,
                count: hardest.count,
                examples: hardest.examples.iter().map(text).collect(),
                values: hardest.examples,
            }),
            cost: found.cost,
            solutions: found.solutions,
            first_moves,
            bottlenecks: bottlenecks.collect(),
            chance: Chance::new(found.chance),
        }
    }
}
