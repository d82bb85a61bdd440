//! One reading of an answer, from its first token to its first fault.

use super::brackets::Brackets;
use super::phrases::quote;
use super::{ReadOptions, Reading};
use crate::answers::follow::{Before, Follower};
use crate::answers::grammar::{Conventions, Cursor, Misfit, Phrase, Script, Sort, Term};
use crate::language::error::Result;
use crate::{Failure, Puzzle};
use fewest_model::Meter;

/// The work of looking for a phrase at one place.
const PHRASE_WORK: u64 = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// By the kind's grammar.
    Grammar,
    /// The same, but paragraphs of prose above the moves are passed over whatever they mention.
    AfterProse,
    /// Each line is the very words that Fewest has for one of the legal moves.
    OwnWords,
}

/// A phrase, and the place after it.
pub(super) type Found<'a> = (Phrase<'a>, Cursor<'a>);

pub(super) struct Pass<'a> {
    pub puzzle: &'a Puzzle,
    pub script: &'a Script<'a>,
    pub manner: Manner,
    is_as_written: bool,
    pub meter: &'a Meter,
    pub follower: Follower<'a>,
    pub brackets: Brackets,
    pub cursor: Cursor<'a>,
    /// The strongest separator since the last move.
    opened_by: Sort,
    /// Whether this line is an item of a list, or has had a move.
    is_in_item: bool,
    /// The first line of prose since the last move. It is a fault if another move follows.
    prose: Option<Cursor<'a>>,
    has_verbs: bool,
}

impl<'a> Pass<'a> {
    pub fn run(
        puzzle: &'a Puzzle,
        script: &'a Script<'a>,
        forced: Conventions,
        manner: Manner,
        options: ReadOptions,
        meter: &'a Meter,
    ) -> Result<Reading> {
        let start = Cursor::new(script, forced);
        let mut pass = Self {
            puzzle,
            script,
            manner,
            is_as_written: options.is_as_written,
            meter,
            follower: Follower::new(puzzle, puzzle.start(), 0, meter),
            brackets: Brackets::default(),
            cursor: start,
            opened_by: Sort::Newline,
            is_in_item: false,
            prose: None,
            has_verbs: false,
        };
        pass.cursor = pass.first_move(start)?;
        let failure = pass.read_moves()?;
        let progress = (pass.cursor.at, pass.follower.made());
        Ok(Reading {
            conventions: pass.cursor.taken.iter().collect(),
            progress,
            has_verbs: pass.has_verbs,
            ..Reading::of(puzzle, pass.follower, failure, options, meter)?
        })
    }

    /// Counts one look for a phrase, and the words looked up since the last.
    pub fn spend(&self) -> Result<()> {
        Ok(self.meter.spend(PHRASE_WORK + self.script.work.take())?)
    }

    /// Where the moves begin: at a numbered list, unless a line of moves stands right above it.
    fn first_move(&self, start: Cursor<'a>) -> Result<Cursor<'a>> {
        let Some(list) = start.list_start().filter(|list| list.at > 0) else {
            return Ok(start);
        };
        let mut above = list;
        let earlier = &self.script.tokens[..list.at - 1];
        above.at = earlier
            .iter()
            .rposition(|token| token.sort == Sort::Newline)
            .map_or(0, |end| end + 1);
        Ok(if !above.is_prose() && self.is_all_moves(above)? {
            above
        } else {
            list
        })
    }

    fn read_moves(&mut self) -> Result<Option<Failure>> {
        let first = self.cursor;
        while let Some(sort) = self.cursor.sort() {
            self.spend()?;
            if sort == Sort::Newline {
                // A move in brackets may take several lines.
                if self.opened_by != Sort::Open || !self.brackets.is_move_at(self.cursor.at) {
                    (self.opened_by, self.is_in_item) = (sort, false);
                }
                self.cursor.advance();
                continue;
            }
            let opens_line = self.opened_by == Sort::Newline && !self.is_in_item;
            let unmarked = self.cursor;
            if self.skip_list_mark(opens_line) {
                if (self.own_word(unmarked)).is_some_and(|(_, end)| end.at >= self.cursor.at) {
                    self.cursor = unmarked;
                } else {
                    (self.opened_by, self.is_in_item) = (Sort::Newline, true);
                    continue;
                }
            }
            let last = self
                .cursor
                .at
                .checked_sub(1)
                .map(|last| self.script.tokens[last].sort);
            if matches!(last, None | Some(Sort::Newline)) && self.is_aside()? {
                let is_summary = !self.cursor.is_prose();
                let is_preamble = self.follower.made() == 0;
                self.prose = self
                    .prose
                    .or((!is_preamble && !is_summary).then_some(self.cursor));
                self.cursor = self.cursor.line_end();
                continue;
            }
            let Some(found) = self.phrase_at(self.cursor, self.opened_by)? else {
                if self.skip_separator() || self.follower.made() == 0 && self.cursor.label() {
                    continue;
                }
                if self.follower.made() > 0 && self.is_last_comment()? {
                    self.prose = self.prose.or(Some(self.cursor));
                    self.cursor = self.cursor.line_end();
                    continue;
                }
                return Ok(Some(self.unreadable(self.cursor)?));
            };
            if let Some(prose) = self.prose {
                self.cursor = prose;
                return Ok(Some(self.unreadable(prose)?));
            }
            if let Some(failure) = self.unfilled(self.cursor, found.1) {
                self.cursor = found.1;
                return Ok(Some(failure));
            }
            if let Some(failure) = self.play(found)? {
                return Ok(Some(failure));
            }
            (self.opened_by, self.is_in_item) = (Sort::Word, true);
        }
        // Words with no move among them are not an empty solution.
        if self.follower.made() == 0 && first.is_prose() && !self.is_at_goal()? {
            self.cursor = first;
            return self.unreadable(first).map(Some);
        }
        Ok(None)
    }

    fn skip_list_mark(&mut self, opens_line: bool) -> bool {
        opens_line && (self.cursor.has_here(Term::Free) || self.cursor.bullet())
            || (self.opened_by == Sort::Newline || self.cursor.next_item.is_some())
                && self
                    .cursor
                    .item_number(self.opened_by == Sort::Newline && !self.is_in_item)
                    .is_some()
    }

    fn skip_separator(&mut self) -> bool {
        if self.cursor.sort() == Some(Sort::Open) {
            // An empty item of a list is a move that cannot be read.
            let is_empty = self.cursor.next().sort() == Some(Sort::Close);
            if is_empty && self.brackets.is_list_at(self.cursor.at) {
                return false;
            }
            self.enter_bracket(self.cursor);
        }
        let cursor = &mut self.cursor;
        let is_after_move = self.opened_by == Sort::Word;
        let is_even_dash =
            cursor.sign() == Some('-') && cursor.is_glued() == cursor.next().is_glued();
        self.opened_by = match cursor.sort() {
            Some(Sort::Comma) if self.opened_by == Sort::Newline => Sort::Newline,
            Some(sort @ (Sort::Open | Sort::Comma | Sort::Semicolon)) => sort,
            Some(Sort::Close) => Sort::Word,
            Some(Sort::Markup) => self.opened_by,
            Some(Sort::Arrow) if is_after_move => Sort::Comma,
            _ if is_even_dash && is_after_move => Sort::Comma,
            _ => {
                let is_found = cursor.has_here(Term::Then);
                self.opened_by = if is_found && is_after_move {
                    Sort::Semicolon
                } else {
                    self.opened_by
                };
                return is_found;
            }
        };
        cursor.advance();
        true
    }

    fn is_at_goal(&self) -> Result<bool> {
        let reached = self
            .puzzle
            .model_of_rules()
            .meets_goal(self.follower.here().values());
        reached.map_err(|fault| self.puzzle.fault(fault))
    }

    /// Whether the line that begins here is no moves, but words before or after them. Until the
    /// goal is reached, a line that may be about a move is never passed over.
    fn is_aside(&self) -> Result<bool> {
        let line = self.cursor;
        let is_finished = self.is_at_goal()?;
        if is_finished && self.follower.made() > 0 && self.is_recap(line)? {
            return Ok(true);
        }
        let is_harmless = || {
            is_finished && !line.is_order()
                || !self.may_hold_move(line)
                || self.follower.made() == 0
                    && (line.last_sign() == Some(':')
                        || self.manner == Manner::AfterProse && line.ends_paragraph())
        };
        let is_claim = || line.claims_unsolvable() || is_finished && line.denies_solution();
        if !line.is_prose() || is_claim() || !is_harmless() {
            return Ok(false);
        }
        let mut labelled = line;
        let has_label = self.follower.made() == 0 && labelled.label() && !labelled.is_at_line_end();
        Ok(!(self.is_all_moves(line)? || has_label && self.is_all_moves(labelled)?))
    }

    /// Whether the rest of a line names something of the puzzle, or has a move somewhere in it.
    fn may_hold_move(&self, mut line: Cursor<'a>) -> bool {
        line.end = line.line_end().at;
        let mut words = line
            .rest_of_line()
            .filter(|place| place.at == line.at || !place.is_glued());
        line.mentions_puzzle()
            || words.any(|place| self.spend().is_err() || self.parse(place).is_some())
    }

    /// Whether the unreadable words here are a comment after the goal, and not a spoilt move.
    fn is_last_comment(&self) -> Result<bool> {
        let mut from_bracket = self.cursor;
        from_bracket.at -= usize::from(self.opened_by == Sort::Open);
        let is_set_off =
            !self.is_in_item || from_bracket.sign().is_some_and(|sign| "(#".contains(sign));
        Ok(is_set_off
            && from_bracket.is_comment()
            && !self.cursor.denies_solution()
            && !self.may_hold_move(self.cursor)
            && self.is_at_goal()?)
    }

    /// Whether this line is the moves so far over again, in the notation that Fewest prints below them.
    fn is_recap(&self, line: Cursor) -> Result<bool> {
        if line.next_item.is_none() {
            return Ok(false);
        }
        let text = self.script.between(line.at, line.line_end().at);
        let script = Script::new(text, self.puzzle.lexicon(), self.meter)?;
        let options = ReadOptions::default();
        Ok(Pass::run(
            self.puzzle,
            &script,
            line.forced,
            Manner::Grammar,
            options,
            self.meter,
        )?
        .is_valid())
    }

    /// Whether the rest of a line has the form of moves, legal or not.
    fn is_all_moves(&self, mut line: Cursor<'a>) -> Result<bool> {
        let (mut opened_by, mut has_move) = (Sort::Newline, false);
        line.end = line.line_end().at;
        while !matches!(line.sort(), None | Some(Sort::Newline)) {
            if let Some((_, after)) = self.phrase_at(line, opened_by)? {
                (line, opened_by, has_move) = (after, Sort::Word, true);
            } else if let Some(sort) = line
                .sort()
                .filter(|sort| !matches!(sort, Sort::Word | Sort::Number | Sort::Sign))
            {
                (line, opened_by) = (line.next(), sort);
            } else if !line.has_here(Term::Then) {
                return Ok(false);
            }
        }
        Ok(has_move)
    }

    /// Makes the moves of a phrase.
    fn play(&mut self, (phrase, after): Found<'a>) -> Result<Option<Failure>> {
        let start = self.cursor;
        let said = quote(self.script.between(start.at, after.at));
        self.has_verbs |= after.saw_verb;
        self.cursor = after;
        for index in 0..phrase.count {
            let made = match (phrase.resolve)(index, self.follower.here()) {
                Ok(text) if text.is_empty() => break,
                Ok(text) => self.follower.make(&text)?,
                Err(Misfit::Wrong(why)) => Err(Failure::illegal(self.follower.made(), said, why)),
                Err(Misfit::Ambiguous(why)) => {
                    Err(Failure::unreadable(self.follower.made(), said, why))
                }
            };
            let failure = match made {
                Err(failure) => failure,
                Ok(before) => {
                    let is_only = phrase.count == 1;
                    let untrue = self.untrue(&phrase, &before, said);
                    let Some(failure) =
                        untrue.or_else(|| is_only.then(|| self.restatement(&before, said))?)
                    else {
                        if self.is_as_written || self.manner == Manner::OwnWords {
                            self.follower.end_run();
                        }
                        continue;
                    };
                    self.follower.take_back(before);
                    failure
                }
            };
            return self.doubted(failure, start, after).map(Some);
        }
        Ok(None)
    }

    /// What a phrase says of the move just made, and is not so.
    pub fn untrue(&self, phrase: &Phrase, before: &Before, said: &str) -> Option<Failure> {
        let why = phrase.check.as_ref()?(before.state(), self.follower.here())?;
        Some(Failure::illegal(self.follower.made() - 1, said, why))
    }

    /// A move that fails was perhaps misread, if words that cannot be read come right after it.
    fn doubted(
        &mut self,
        failure: Failure,
        start: Cursor<'a>,
        after: Cursor<'a>,
    ) -> Result<Failure> {
        let mut next = after;
        next.skip_markup();
        let is_closed =
            Self::word_ends(start).any(|end| end.at == after.at) && after.at > start.at + 2;
        let mut separator = next;
        let is_followed = matches!(next.sort(), Some(Sort::Word | Sort::Number | Sort::Sign))
            && !separator.has_here(Term::Then)
            && separator.item_number(false).is_none();
        if failure.unread.is_some()
            || is_closed
            || !is_followed
            || self.phrase_at(next, Sort::Word)?.is_some()
        {
            return Ok(failure);
        }
        self.cursor = start;
        let unread = self.unreadable(next)?;
        let end = next.at
            + crate::answers::grammar::tokens(unread.unread.as_deref().unwrap_or_default()).count();
        Ok(Failure::unreadable(
            failure.index,
            quote(self.script.between(start.at, end.min(next.end))),
            unread.plain,
        ))
    }
}
