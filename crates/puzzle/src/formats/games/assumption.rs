//! What a reader took for granted where a level's text is silent. Every answer says it.

use super::side;
use crate::formats::import::TilePuzzle;
use crate::{Words, words};
use fewest_scene::Side;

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
    /// The text of a goal that is the game's usual one.
    Goal(String),
    /// A fact without its full stop, and the rest of the sentence, which only a file's author can use.
    WithAdvice(Words, Words),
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
            Self::Car(car) => return Self::exit(car, Side::Right).note(),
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
            Self::Goal(goal) => goal_words(goal),
            Self::WithAdvice(fact, advice) => Words::join([fact.clone(), advice.clone()], "", ""),
            Self::Other(sentence) => sentence.clone(),
        })
    }

    /// As [`Self::note`], for a player who sees the level painted, and has no file.
    pub fn plain_note(&self) -> Option<Words> {
        match self {
            Self::Car(car) => Self::exit(car, Side::Right).plain_note(),
            Self::Tiles { .. } | Self::Goal(_) => None,
            Self::WithAdvice(fact, _) => Some(words!("{fact}.", "{fact}。", fact = fact.clone())),
            _ => self.note(),
        }
    }

    /// This car reaches that edge.
    pub fn exit(car: &str, exit: Side) -> Self {
        Self::WithAdvice(
            words!(
                "The goal assumed is to drive car {car} to the {side} edge",
                "假定的目标是把 {car} 车开到{side}边缘",
                side = side::in_words(exit)
            ),
            words!(
                "; `--car`, or `car` in a puzzle file, names another.",
                "；要换一辆车请用 `--car`，或在谜题文件里写 `car`。"
            ),
        )
    }
}

/// `goal` is the text of a position.
pub(crate) fn goal_words(goal: &str) -> Words {
    words!("The goal assumed is `{goal}`.", "假定的目标是 `{goal}`。")
}
