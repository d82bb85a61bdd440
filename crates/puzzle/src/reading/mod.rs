//! Reads an answer as people and programs write it.
//!
//! [`frame`] finds the moves in the text, [`tokens`] splits them, and [`pass`] walks through them,
//! asking the kind's grammar for one [`Phrase`] at a time. Three rules hold throughout: a detail
//! that is given must be true; words between moves that cannot be read are a fault; and where a
//! [`Convention`] is open, the text is read in each way, and the reading that gets furthest is named.

mod convention;
mod cursor;
mod frame;
mod layout;
mod lexicon;
mod pass;
mod tokens;
pub(crate) mod transfer;

pub use convention::Convention;
pub(crate) use cursor::{Cursor, Unit};
pub use frame::split_answers;
pub(crate) use lexicon::{Lexicon, Term, Vocabulary};
pub(crate) use tokens::Sort;

use crate::error::Result;
use crate::file::normalized;
use crate::{Error, Failure, Puzzle, State, Words, words};
use convention::Conventions;
use cursor::Script;
use fewest_model::{Cost, Meter, MoveId, Step};
use frame::Frame;
use pass::{Manner, Pass};

/// How to read an answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions<'a> {
    /// These are taken, and their alternatives are not tried.
    pub conventions: &'a [Convention],
    /// Whether each written move is a whole one, which joins no other in a run.
    pub is_as_written: bool,
    /// Whether to fill in [`Reading::steps`], which hold a position each.
    pub keeps_steps: bool,
}

/// What an answer comes to, up to its first fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The number of paid moves, joined into runs where that is cheaper.
    pub length: u64,
    pub cost: Cost,
    /// The number of single moves, free ones too, and for Sokoban how many of them push.
    pub moves: u64,
    pub pushes: Option<u64>,
    /// As in [`crate::Followed`], if they were asked for.
    pub steps: Vec<Step>,
    pub end: State,
    pub is_at_goal: bool,
    pub failure: Option<Failure>,
    /// Those that the reading depends on.
    pub conventions: Vec<Convention>,
    /// Whether the answer is not moves, but that there is no solution.
    pub claims_unsolvable: bool,
    /// How far it got: in tokens, then in written moves.
    progress: (usize, usize),
    /// Whether a move was told in words.
    has_verbs: bool,
}

impl Reading {
    fn is_valid(&self) -> bool {
        self.is_at_goal && self.failure.is_none()
    }

    fn rank(&self) -> impl Ord {
        let progress = self.failure.as_ref().map(|_| self.progress);
        (self.is_valid(), self.failure.is_none(), progress)
    }
}

/// What a kind's grammar needs, made when the first answer is read.
pub(crate) struct Phrasebook {
    pub lexicon: Lexicon,
    /// The model's moves, by the place that they start from, where a grammar needs that.
    pub moves_from: Vec<Vec<MoveId>>,
}

impl From<Lexicon> for Phrasebook {
    fn from(lexicon: Lexicon) -> Self {
        let moves_from = Vec::new();
        Self {
            lexicon,
            moves_from,
        }
    }
}

/// Why a phrase that has the form of a move stands for none in a position.
pub(crate) enum Misfit {
    /// What it says is untrue, or against the rules.
    Wrong(Words),
    /// It could be any of several moves.
    Ambiguous(Words),
}

impl From<Words> for Misfit {
    fn from(why: Words) -> Self {
        Self::Wrong(why)
    }
}

type Resolve<'a> = dyn Fn(usize, &State) -> Result<String, Misfit> + 'a;
type Check<'a> = dyn Fn(&State, &State) -> Option<Words> + 'a;

/// A few words that stand for one move, or for several in a row. Finding it needs no position.
pub(crate) struct Phrase<'a> {
    count: usize,
    /// Fewest's own text for the move of an index, from the position before it.
    resolve: Box<Resolve<'a>>,
    /// What is untrue of a move, from the positions before and after it.
    check: Option<Box<Check<'a>>>,
}

impl<'a> Phrase<'a> {
    pub fn many(
        count: usize,
        resolve: impl Fn(usize, &State) -> Result<String, Misfit> + 'a,
    ) -> Self {
        Self {
            count,
            resolve: Box::new(resolve),
            check: None,
        }
    }

    pub fn one(resolve: impl Fn(&State) -> Result<String, Misfit> + 'a) -> Self {
        Self::many(1, move |_, state| resolve(state))
    }

    pub fn text(text: String) -> Self {
        Self::one(move |_| Ok(text.clone()))
    }

    pub fn checked(self, check: impl Fn(&State, &State) -> Option<Words> + 'a) -> Self {
        let check = Some(Box::new(check) as Box<Check>);
        Self { check, ..self }
    }
}

impl Puzzle {
    pub(crate) fn phrasebook(&self) -> &Phrasebook {
        let new = || self.kind().phrasebook();
        self.derived().phrasebook.get_or_init(new)
    }

    /// Plays an answer from the start, up to the first move that cannot be read, is illegal or
    /// comes after a goal.
    ///
    /// # Errors
    /// If `meter` stops it, or an expression of the puzzle fails.
    pub fn read(&self, answer: &str, options: ReadOptions, meter: &Meter) -> Result<Reading> {
        if u32::try_from(answer.len() * 2).is_err() {
            let cause = words!("the answer is larger than 2 GB", "答案超过了 2 GB");
            return Err(Error::new(cause).hint(words!("give only the moves", "请只给出走法")));
        }
        let mut memory = meter.booking();
        memory.grow(2 * answer.len())?;
        let answer = normalized(answer);
        let frame = Frame::of(&answer, &self.titles());
        let script = Script::new(&frame.moves, &self.phrasebook().lexicon, meter)?;
        let options = ReadOptions {
            is_as_written: options.is_as_written || frame.is_as_written,
            ..options
        };
        let read = |forced, manner| Pass::run(self, &script, forced, manner, options, meter);
        let asked = Conventions::from_iter(options.conventions.iter().copied());
        let mut best = read(asked, Manner::Grammar)?;
        let (mut readings, mut next) = (vec![asked], 0);
        while !best.is_valid() {
            let others = script.passed_over.take().iter();
            for forced in Vec::from_iter(others.map(|other| readings[next].with(other))) {
                readings.extend((!readings.contains(&forced)).then_some(forced));
            }
            next += 1;
            let Some(&forced) = readings.get(next) else {
                break;
            };
            let other = read(forced, Manner::Grammar)?;
            // Almost any list of names goes on for a while as solitary trips.
            let is_credible = !forced.has(Convention::Apart) || other.failure.is_none();
            if is_credible && other.rank() > best.rank() {
                best = other;
            }
        }
        if !best.is_valid()
            && (frame.is_as_written
                || best.has_verbs
                || !frame.moves.is_ascii()
                || best.failure.as_ref().is_some_and(|it| it.unread.is_some()))
        {
            let told = read(asked, Manner::OwnWords)?;
            if told.rank() > best.rank() {
                best = told;
            }
        }
        if !best.is_valid() {
            let first = Cursor::new(&script, asked);
            let lines = std::iter::successors(Some(first), |line| Some(line.line_end().next()));
            let mut lines = lines.take_while(|line| line.peek().is_some());
            best.claims_unsolvable = lines.any(Cursor::claims_unsolvable);
        }
        Ok(best)
    }
}
