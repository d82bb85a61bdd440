//! Tells the brackets round a list of moves from those round one move, which is never split.

use super::pass::Pass;
use super::phrases::quote;
use crate::answers::grammar::{Cursor, MOST_FILLERS, Sort, Unit};
use crate::{Failure, words};
use std::ops::Range;

/// No more brackets than this stand round all of an answer.
const MOST_LISTS: usize = 4;

/// The brackets that a pass has gone into, by their tokens.
#[derive(Default)]
pub(super) struct Brackets {
    /// Each with whether it is square, so that its items are moves.
    lists: Vec<(Range<usize>, bool)>,
    last_move: Range<usize>,
}

impl Brackets {
    pub fn is_move_at(&self, at: usize) -> bool {
        self.last_move.contains(&at)
    }

    pub fn is_list_at(&self, at: usize) -> bool {
        !self.is_move_at(at) && self.lists.iter().any(|(list, _)| list.contains(&at))
    }
}

/// The place after the bracket that closes `open`, or the end of the text.
fn after_close(open: Cursor) -> Cursor {
    let (mut place, mut depth) = (open.next(), 1usize);
    while let Some(sort) = place.sort().filter(|_| depth > 0) {
        depth = depth + usize::from(sort == Sort::Open) - usize::from(sort == Sort::Close);
        place.advance();
    }
    place
}

impl<'a> Pass<'a> {
    /// Notes what the bracket at `open` holds: one move, if others stand outside it or it is an item of a list.
    pub(super) fn enter_bracket(&mut self, open: Cursor<'a>) {
        if self.brackets.is_move_at(open.at) {
            return;
        }
        let (after, lists) = (after_close(open), &self.brackets.lists);
        let mut inside = open.next();
        _ = inside.token_here(Sort::Newline);
        // A list may be wrapped once more, or in an object.
        let is_wrapper = inside.sort() == Some(Sort::Open) || open.sign() == Some('{');
        let is_item = (lists.iter()).any(|(list, is_square)| *is_square && list.contains(&open.at));
        let is_move = self.follower.made() > 0
            || open.next_item.is_some()
            || lists.len() == MOST_LISTS
            || is_item && !is_wrapper
            || self.is_before_move(open, after);
        // LaTeX opens a formula with `\[`.
        let is_formula = open.at > 0 && self.script.between(open.at - 1, open.at) == "\\";
        match is_move {
            true => self.brackets.last_move = open.at..after.at,
            false => {
                let is_square = open.sign() == Some('[') && !is_formula;
                self.brackets.lists.push((open.at..after.at, is_square));
            }
        }
    }

    /// Whether a move comes next: in brackets like `open`, or bare and in no sentence below.
    fn is_before_move(&self, open: Cursor<'a>, mut next: Cursor<'a>) -> bool {
        let mut is_below = false;
        for _ in 0..MOST_FILLERS {
            match next.sort() {
                Some(Sort::Open) => {
                    let holds_move = |mut it: Cursor<'a>| {
                        it.end = after_close(it).at;
                        self.parse(it.next().within(Unit::Tuple)).is_some()
                    };
                    return next.sign() == open.sign() && holds_move(next);
                }
                Some(Sort::Word | Sort::Number) | None => break,
                sort => is_below |= sort == Some(Sort::Newline),
            }
            next.advance();
        }
        !(is_below && next.is_prose()) && self.parse(next).is_some()
    }

    /// The failure, if a phrase from `start` up to `after` leaves part of a move's brackets over.
    pub(super) fn unfilled(&self, start: Cursor<'a>, after: Cursor<'a>) -> Option<Failure> {
        let bracket = &self.brackets.last_move;
        let mut rest = after.within(Unit::Tuple);
        rest.end = bracket.end.max(after.at);
        (bracket.contains(&start.at) && !rest.is_spent()).then(|| {
            let why = words!(
                "these brackets stand for one move, and what they hold is not one",
                "这对括号表示一步，但里面写的不是一步"
            );
            let text = quote(self.script.between(bracket.start, bracket.end));
            Failure::unreadable(self.follower.made(), text, why)
        })
    }
}
