//! What a question about solutions comes to. Each type serialises to the command line's JSON.

use crate::{BigUint, Limit, Solution, Uncover, Words};
use serde::{Serialize, Serializer};
use std::any::Any;
use std::collections::BTreeMap;

/// Which puzzle an answer is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Label {
    /// The built-in name or the path that it was loaded by.
    pub puzzle: String,
    /// `None` for the file without a variant.
    pub variant: Option<String>,
    /// Every parameter, whether set or left as in the file.
    pub params: BTreeMap<String, i64>,
    /// How moves are counted; only boards have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metric: Option<String>,
    /// The mechanics that were left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<String>,
    /// The level as it was read from a screenshot, as the text of `start`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
}

/// The answer to `solve`, `count` or `list`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer<T> {
    /// The puzzle asked about.
    #[serde(flatten)]
    pub label: Label,
    /// What was found or proven.
    #[serde(flatten)]
    pub verdict: Verdict<T>,
    /// Why the verdict holds, in words; at a limit, what is proven so far.
    pub proof: String,
    /// `proof` in every language, for a page whose reader may switch.
    #[serde(skip)]
    pub(crate) proof_words: Words,
    /// Sentences that say what was assumed in reading the level, and what one move is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(flatten)]
    pub(crate) zero: Option<Zero>,
}

/// What a count reports in JSON where it is proven that there is nothing to count.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Zero {
    #[serde(serialize_with = "decimal")]
    solutions: BigUint,
    by_length: BTreeMap<u64, String>,
}

impl<T: Any> Answer<T> {
    /// What was asked for, if it was found. Where any solution would do, that may be one which is
    /// not proven shortest. `None` does not mean "unsolvable".
    pub fn found(&self) -> Option<&T> {
        match &self.verdict {
            Verdict::Solved(found) => Some(found),
            Verdict::Found { solution, .. } => (&**solution as &dyn Any).downcast_ref(),
            _ => None,
        }
    }
}

impl<T> Answer<T> {
    /// The kind of verdict.
    pub fn outcome(&self) -> Outcome {
        match self.verdict {
            Verdict::Solved(_) => Outcome::Solved,
            Verdict::Found { .. } => Outcome::Found,
            Verdict::Unsolvable => Outcome::Unsolvable,
            Verdict::NoneInRange { .. } => Outcome::NoneInRange,
            Verdict::Limit { .. } => Outcome::Limit,
            Verdict::Uncover(_) => Outcome::Uncover,
        }
    }
}

impl Answer<Solution> {
    /// The best solution that is known, whether or not it is proven shortest.
    pub fn best(&self) -> Option<&Solution> {
        match &self.verdict {
            Verdict::Solved(solution) => Some(solution),
            Verdict::Found { solution, .. } => Some(solution),
            Verdict::Limit { best, .. } => best.as_deref(),
            Verdict::Unsolvable | Verdict::NoneInRange { .. } | Verdict::Uncover(_) => None,
        }
    }
}

/// A yes, a proven no, or a search that stopped before it knew.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict<T> {
    /// What was asked for.
    Solved(T),
    /// A solution that is not proven shortest, where any would do.
    #[non_exhaustive]
    Found {
        /// The solution.
        #[serde(flatten)]
        solution: Box<Solution>,
        /// No solution costs less.
        lower_bound: u64,
    },
    /// It is proven that there is no solution.
    Unsolvable,
    /// It is proven that no solution has the number of moves asked for, though others exist.
    #[non_exhaustive]
    NoneInRange {
        /// The fewest moves of any solution, where known.
        #[serde(skip_serializing_if = "Option::is_none")]
        shortest: Option<u64>,
        /// The most moves of any solution, where known.
        #[serde(skip_serializing_if = "Option::is_none")]
        longest: Option<u64>,
    },
    /// The search was stopped.
    #[non_exhaustive]
    Limit {
        /// What stopped it.
        #[serde(serialize_with = "limit_name")]
        limit: Limit,
        /// No solution costs less.
        lower_bound: u64,
        /// A solution that is not proven shortest.
        #[serde(skip_serializing_if = "Option::is_none")]
        best: Option<Box<Solution>>,
    },
    /// Some layers are hidden, so nothing is proven. These moves uncover one.
    Uncover(Box<Uncover>),
}

/// The `outcome` of any answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// There are solutions of the kind asked for.
    Solved,
    /// It is proven that there is no solution.
    Unsolvable,
    /// There are solutions, but none with the number of moves asked for.
    NoneInRange,
    /// Every position was reached.
    Complete,
    /// The moves are legal and end at the goal.
    Valid,
    /// A move breaks a rule.
    Illegal,
    /// The moves are legal but do not end at the goal.
    Unfinished,
    /// Every figure of a claim is true.
    Passed,
    /// A figure of a claim is proven wrong.
    Failed,
    /// The search was stopped before it knew.
    Limit,
    /// There is a solution, which is not proven shortest.
    Found,
    /// The moves uncover a hidden layer, and nothing is proven.
    Uncover,
}

impl Outcome {
    /// As in JSON, such as `none_in_range`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Found => "found",
            Self::Unsolvable => "unsolvable",
            Self::NoneInRange => "none_in_range",
            Self::Complete => "complete",
            Self::Valid => "valid",
            Self::Illegal => "illegal",
            Self::Unfinished => "unfinished",
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Limit => "limit",
            Self::Uncover => "uncover",
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Numbers of solutions are strings, since many readers of JSON would round them.
pub(crate) fn decimal<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

/// A number of positions: a JSON number, or past 128 bits a string.
pub(crate) struct Whole<'a>(pub &'a BigUint);

impl Serialize for Whole<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (u64::try_from(self.0), u128::try_from(self.0)) {
            (Ok(number), _) => serializer.serialize_u64(number),
            (_, Ok(number)) => serializer.serialize_u128(number),
            _ => decimal(self.0, serializer),
        }
    }
}

pub(crate) fn whole<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    Whole(number).serialize(serializer)
}

pub(crate) fn wholes<S: Serializer>(numbers: &[BigUint], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(numbers.iter().map(Whole))
}

fn limit_name<S: Serializer>(limit: &Limit, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(limit.name())
}

pub(crate) fn optional_limit<S: Serializer>(
    limit: &Option<Limit>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    limit.map(Limit::name).serialize(serializer)
}
