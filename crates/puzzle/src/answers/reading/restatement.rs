//! A move that is given twice, once as text and once in words, is one move.

use super::pass::Pass;
use super::phrases::quote;
use crate::answers::follow::Before;
use crate::answers::grammar::{Cursor, Sort, Unit};
use crate::{Failure, Lang, words};

impl Pass<'_> {
    /// Passes over the same move told again in words, as in `A>C (move disc 1 from A to C)`.
    /// Gives the failure if they tell another story.
    pub(super) fn restatement(&mut self, before: &Before, said: &str) -> Option<Failure> {
        let mut start = self.cursor;
        start.skip_markup();
        let mut comment = start;
        while matches!(
            comment.sort(),
            Some(Sort::Close | Sort::Comma | Sort::Markup)
        ) {
            comment.advance();
        }
        if comment.sign() == Some('#') {
            start = comment;
        }
        let is_set_off = start.peek()?.gap >= 2 && !start.is_at_line_end();
        // After a move that is itself in brackets, or as a list's number, they begin the next.
        let is_gloss = start.sign() == Some('(')
            && self.script.tokens[start.at - 1].sort != Sort::Close
            && { start }.item_number(false).is_none();
        let opening = start.sign_here("(-:#");
        if !matches!(opening, Some('(' | '#'))
            && (self.cursor.saw_verb || opening.is_none() && !is_set_off)
        {
            return None;
        }
        let step = self.follower.last_step();
        let words = self.puzzle.step_words(before.state(), &step);
        let is_only_name = [Lang::En, Lang::Zh]
            .iter()
            .any(|&lang| crate::kinds::names::written(words.get(lang)) == said);
        // Of two moves with one result, a search tells of the one that the interpreter finds.
        let twin = || {
            let twin = self
                .follower
                .interpreter()
                .step_to(before.state().values(), &step.to);
            self.after_words(start, &self.puzzle.step_words(before.state(), &twin.ok()??))
        };
        let echo = self
            .after_words(start, &words)
            .or_else(|| (opening.is_none() && start.next_item.is_some()).then(twin)?);
        if let Some(after) = echo.filter(|_| !is_only_name) {
            self.cursor = after;
            self.follower.end_run();
            return None;
        }
        let opened_by = if opening == Some('(') {
            Sort::Open
        } else {
            Sort::Newline
        };
        let unit = start
            .units(opened_by, false, false)
            .take(1)
            .map(|unit| Cursor::within(unit, Unit::Part));
        let (phrase, after) = self.filling(start, unit)?;
        let (index, told) = (
            self.follower.made() - 1,
            quote(self.script.between(start.at, after.at)),
        );
        let own = self.puzzle.kind().write_step(before.state(), &step);
        match (phrase.resolve)(0, before.state()) {
            _ if !after.saw_verb && !is_gloss => None,
            Ok(text) if text == own && phrase.count == 1 => {
                self.cursor = after;
                self.untrue(&phrase, before, told)
            }
            _ if !after.saw_verb && !self.cursor.saw_verb => None,
            _ => {
                let why = words!("it is not the move `{told}`", "它与 `{told}` 不符");
                Some(Failure::illegal(index, said, why))
            }
        }
    }
}
