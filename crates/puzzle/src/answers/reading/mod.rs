//! Reads an answer as people and programs write it.
//!
//! [`conclusion`] and [`frame`] find the moves in the text. If [`exact`] does not know them for
//! Fewest's own, [`pass`] walks through their tokens, asking the kind's grammar for one phrase at a
//! time. Four rules hold throughout: the puzzle's names win over words; a detail that is given must be
//! true; words between moves that cannot be read are a fault; and where a [`Convention`] is open,
//! the text is read in each way, and the reading that gets furthest is named.

mod brackets;
mod claims;
mod conclusion;
mod exact;
mod frame;
mod layout;
mod pass;
mod phrases;
mod printed;
mod restatement;
mod table;

pub use frame::json_text;
pub use printed::split_answers;

use crate::answers::follow::Follower;
use crate::answers::grammar::{Convention, Conventions, Cursor, Lexicon, Script};
use crate::language::error::Result;
use crate::language::file::normalized;
use crate::{Error, Failure, Puzzle, State, words};
use conclusion::Conclusion;
use fewest_model::{Cost, Meter, Step};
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
    /// Sums up the moves that `follower` has made.
    fn of(
        puzzle: &Puzzle,
        follower: Follower,
        failure: Option<Failure>,
        options: ReadOptions,
        meter: &Meter,
    ) -> Result<Self> {
        let (mut length, mut cost, mut moves, mut pushes) = (0, 0, 0, puzzle.pushes(&[]));
        let (mut steps, mut memory) = (Vec::new(), meter.booking());
        let (end, failure) = follower.finish(failure, |step| {
            (length, cost) = (length + u64::from(step.cost > 0), cost + step.cost);
            moves += step.moves.len() as u64;
            pushes = pushes.zip(puzzle.pushes(&step.moves)).map(|(a, b)| a + b);
            if options.keeps_steps {
                memory.grow(step.bytes())?;
                steps.push(step);
            }
            Ok(())
        })?;
        let is_at_goal = puzzle.model_of_rules().meets_goal(end.values());
        Ok(Self {
            length,
            cost,
            moves,
            pushes,
            steps,
            is_at_goal: is_at_goal.map_err(|fault| puzzle.fault(fault))?,
            end,
            failure,
            conventions: Vec::new(),
            claims_unsolvable: false,
            progress: (0, 0),
            has_verbs: false,
        })
    }

    /// Whether it solves the puzzle, or says that nothing does.
    fn is_decisive(&self) -> bool {
        self.is_valid() || self.claims_unsolvable
    }

    fn is_valid(&self) -> bool {
        self.is_at_goal && self.failure.is_none()
    }

    fn rank(&self) -> impl Ord {
        let progress = self.failure.as_ref().map(|_| self.progress);
        (self.is_valid(), self.failure.is_none(), progress)
    }
}

impl Puzzle {
    fn lexicon(&self) -> &Lexicon {
        let new = || self.kind().lexicon();
        self.derived().lexicon.get_or_init(new)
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
        let answer = frame::without_colour(normalized(answer));
        let (text, titles) = (frame::tagged(&answer).trim(), self.titles());
        let read = |text| self.read_frame(&Frame::of(text, &titles), options, meter);
        let is_prose = !text.starts_with('{') && printed::without_title(text, &titles).is_none();
        let Some(conclusion) = is_prose.then(|| Conclusion::of(text)).flatten() else {
            return read(text);
        };
        let concluded = read(&conclusion.text)?;
        // Moves below it are a later answer, unless they only begin to explain it.
        let below = read(conclusion.below)?;
        let is_explanation = match &below.failure {
            Some(failure) => failure.unread.is_some() && concluded.moves > 0,
            None => !below.is_at_goal && below.moves < concluded.moves,
        };
        if below.moves > 0 && !is_explanation {
            return match concluded.is_decisive() && !below.is_valid() {
                true => self.two_answers(&conclusion.text, options, meter),
                false => Ok(below),
            };
        }
        // After a solution: "Can it be done in fewer moves?", "Answer: No."
        if concluded.claims_unsolvable
            && conclusion.is_reply(text)
            && let whole = read(text)?
            && whole.is_at_goal
        {
            return Ok(whole);
        }
        let has_no_move = concluded.moves == 0
            && concluded
                .failure
                .as_ref()
                .is_none_or(|it| it.unread.is_some());
        // "Answer: 7 moves" and "Answer: see above" leave the moves above them standing.
        let is_remark = conclusion.is_count()
            || conclusion.is_labelled && has_no_move && {
                let script = Script::new(&conclusion.text, self.lexicon(), meter)?;
                !Cursor::new(&script, Conventions::default()).begins_like_move()
            };
        if concluded.is_decisive() || !is_remark {
            return Ok(concluded);
        }
        let whole = read(conclusion.rest(text))?;
        Ok(if whole.is_decisive() || whole.moves > concluded.moves {
            whole
        } else {
            concluded
        })
    }

    /// The reading of a text that does not say which of its answers counts.
    fn two_answers(&self, text: &str, options: ReadOptions, meter: &Meter) -> Result<Reading> {
        let why = words!(
            "two different answers are given; give only one",
            "这里有两个不同的答案，请只给出一个"
        );
        let failure = Failure::unreadable(0, phrases::quote(text), why);
        let follower = Follower::new(self, self.start(), 0, meter);
        Reading::of(self, follower, Some(failure), options, meter)
    }

    fn read_frame(&self, frame: &Frame, options: ReadOptions, meter: &Meter) -> Result<Reading> {
        if frame.has_two_answers {
            return self.two_answers(&frame.moves, options, meter);
        }
        let options = ReadOptions {
            is_as_written: options.is_as_written || frame.is_as_written(),
            ..options
        };
        // Counted from 0, `1>2` is not the move that has that text.
        if !options.conventions.contains(&Convention::FromZero)
            && let Some(follower) = exact::follow(self, frame, options.is_as_written, meter)?
            && let reading = Reading::of(self, follower, None, options, meter)?
            && reading.is_valid()
        {
            return Ok(reading);
        }
        let moves = table::as_list(&frame.moves, self.lexicon(), meter)?;
        let script = Script::new(&moves, self.lexicon(), meter)?;
        let read = |forced, manner| Pass::run(self, &script, forced, manner, options, meter);
        let asked = Conventions::from_iter(options.conventions.iter().copied());
        let first = Cursor::new(&script, asked);
        let asked = first.with_stated(asked);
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
        let has_words = |failure: &Failure| {
            failure.unread.is_some() || best.has_verbs || !frame.moves.is_ascii()
        };
        if !best.is_valid()
            && (frame.is_as_written() || best.failure.as_ref().is_some_and(has_words))
        {
            let told = read(asked, Manner::OwnWords)?;
            if told.rank() > best.rank() {
                best = told;
            }
        }
        // Prose that names a piece may have held a move, so it is dropped only from a whole solution.
        if best
            .failure
            .as_ref()
            .is_some_and(|it| it.index == 0 && it.unread.is_some())
        {
            for &forced in &readings {
                let other = read(forced, Manner::AfterProse)?;
                if other.is_valid() {
                    return Ok(other);
                }
            }
        }
        // After moves that reach the goal, the claim is words that cannot be read.
        if !best.is_valid() && (!best.is_at_goal || best.moves == 0) {
            best.claims_unsolvable = first.concludes_unsolvable();
        }
        Ok(best)
    }
}
