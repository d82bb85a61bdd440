//! What a reader took for granted where a level's text is silent. Every answer says it.

use crate::formats::import::TilePuzzle;
use crate::{Words, words};

/// A level, read.
#[derive(Debug, Default)]
pub(crate) struct ReadLevel {
    /// The lines of a puzzle file that follow from it, with its `start` in the usual form.
    pub keys: String,
    /// Lines that stand whatever keys the user gave, because they are made from those.
    pub restated: String,
    pub assumed: Vec<Assumption>,
}

#[derive(Clone, Debug)]
pub(crate) enum Assumption {
    /// This car reaches the right edge.
    Car(String),
    /// The goal of sliding tiles, and whether the user gave it.
    Tiles { puzzle: TilePuzzle, is_given: bool },
    /// A box stands on each of these cells, as rows and columns. The level's own signs say so, and
    /// it is repeated only where there is no solution.
    Boxes(Vec<(usize, usize)>),
    /// How many tubes there are, how many of them are empty, and which end is written first.
    Tubes {
        count: usize,
        empty: usize,
        is_top_first: bool,
    },
    /// A likely slip, which is said only where there is no solution.
    Suspicion(Words),
    /// Anything about which a sentence says all.
    Other(Words),
}

impl ReadLevel {
    pub fn new(keys: String, assumed: impl IntoIterator<Item = Assumption>) -> Self {
        let assumed = assumed.into_iter().collect();
        let restated = String::new();
        Self {
            keys,
            restated,
            assumed,
        }
    }
}

impl From<Words> for Assumption {
    fn from(sentence: Words) -> Self {
        Self::Other(sentence)
    }
}

impl Assumption {
    /// The sentence that goes with every answer, if it needs one.
    pub fn note(&self) -> Option<Words> {
        Some(match self {
            Self::Car(car) => words!(
                "The goal assumed is to drive car {car} to the right edge; `--car`, or `car` in a puzzle file, names another.",
                "假定的目标是把 {car} 车开到右边缘；要换一辆车请用 `--car`，或在谜题文件里写 `car`。"
            ),
            Self::Tiles { is_given: true, .. } | Self::Boxes(_) | Self::Suspicion(_) => {
                return None;
            }
            Self::Tiles { puzzle, .. } => goal_words(&puzzle.goal.text()),
            &Self::Tubes {
                count,
                empty,
                is_top_first,
            } => {
                let way = match is_top_first {
                    true => words!(
                        "from the top down, since their empty places come first",
                        "从上往下（因为空位写在前面）"
                    ),
                    false => words!("from the bottom up", "从下往上"),
                };
                words!(
                    "The {count} tubes, {empty} of them empty, were read {way}.",
                    "共 {count} 根管，其中 {empty} 根是空的；每根都是{way}读的。",
                    way
                )
            }
            Self::Other(sentence) => sentence.clone(),
        })
    }
}

/// `goal` is the text of a position.
pub(crate) fn goal_words(goal: &str) -> Words {
    words!("The goal assumed is `{goal}`.", "假定的目标是 `{goal}`。")
}
