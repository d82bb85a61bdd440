//! One reading of an answer, from its first token to its first fault.

use super::convention::Conventions;
use super::cursor::{Cursor, Script, Unit};
use super::{Misfit, Phrase, ReadOptions, Reading, Sort, Term};
use crate::error::Result;
use crate::follow::{Before, Follower};
use crate::{Failure, Lang, Puzzle, Words, words};
use fewest_model::{Meter, Step};

/// The most characters of unreadable text that are quoted.
const MOST_QUOTED: usize = 120;
/// The most tokens in a word that is tried as Fewest's own text of a move.
const LONGEST_WORD: usize = 256;
/// The work of looking for a phrase at one place.
const PHRASE_WORK: u64 = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// By the kind's grammar.
    Grammar,
    /// Each line is the very words that Fewest has for one of the legal moves.
    OwnWords,
}

/// A phrase, and the place after it.
type Found<'a> = (Phrase<'a>, Cursor<'a>);

pub(super) struct Pass<'a> {
    puzzle: &'a Puzzle,
    script: &'a Script<'a>,
    manner: Manner,
    is_as_written: bool,
    meter: &'a Meter,
    follower: Follower<'a>,
    cursor: Cursor<'a>,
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
            cursor: start.list_start().unwrap_or(start),
            opened_by: Sort::Newline,
            is_in_item: false,
            prose: None,
            has_verbs: false,
        };
        let failure = pass.read_moves()?;
        let progress = (pass.cursor.at, pass.follower.made());
        let (mut length, mut cost, mut moves, mut pushes) = (0, 0, 0, puzzle.pushes(&[]));
        let (mut steps, mut memory) = (Vec::new(), meter.booking());
        let (end, failure) = pass.follower.finish(failure, |step| {
            (length, cost) = (length + u64::from(step.cost > 0), cost + step.cost);
            moves += step.moves.len() as u64;
            pushes = pushes.zip(puzzle.pushes(&step.moves)).map(|(a, b)| a + b);
            if options.keeps_steps {
                memory.grow(step.bytes())?;
                steps.push(step);
            }
            Ok(())
        })?;
        let is_at_goal = puzzle.model().meets_goal(end.values());
        Ok(Reading {
            length,
            cost,
            moves,
            pushes,
            steps,
            is_at_goal: is_at_goal.map_err(|fault| puzzle.fault(fault))?,
            end,
            failure,
            conventions: pass.cursor.taken.iter().collect(),
            claims_unsolvable: false,
            progress,
            has_verbs: pass.has_verbs,
        })
    }

    fn read_moves(&mut self) -> Result<Option<Failure>> {
        let first = self.cursor;
        while let Some(sort) = self.cursor.sort() {
            self.meter.spend(PHRASE_WORK)?;
            if sort == Sort::Newline {
                (self.opened_by, self.is_in_item) = (sort, false);
                self.cursor.advance();
                continue;
            }
            let opens_line = self.opened_by == Sort::Newline && !self.is_in_item;
            if self.own_word(self.cursor).is_none() && self.skip_list_mark(opens_line) {
                (self.opened_by, self.is_in_item) = (Sort::Newline, true);
                continue;
            }
            if opens_line && self.is_aside()? {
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
                return Ok(Some(self.unreadable(self.cursor)?));
            };
            if let Some(prose) = self.prose {
                self.cursor = prose;
                return Ok(Some(self.unreadable(prose)?));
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
            .model()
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
            is_finished
                || !line.mentions_puzzle()
                || self.follower.made() == 0 && line.last_sign() == Some(':')
        };
        if !line.is_prose() || line.claims_unsolvable() || !is_harmless() {
            return Ok(false);
        }
        let mut labelled = line;
        let has_label = self.follower.made() == 0 && labelled.label() && !labelled.is_at_line_end();
        Ok(!(self.is_all_moves(line)? || has_label && self.is_all_moves(labelled)?))
    }

    /// Whether this line is the moves so far over again, in the notation that Fewest prints below them.
    fn is_recap(&self, line: Cursor) -> Result<bool> {
        if line.next_item.is_none() {
            return Ok(false);
        }
        let text = self.script.between(line.at, line.line_end().at);
        let script = Script::new(text, &self.puzzle.phrasebook().lexicon, self.meter)?;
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

    /// The places where the word that begins here may end: at a space, then before punctuation.
    fn word_ends(start: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> {
        let goes_on = |place: &Cursor| place.is_glued() && place.sort() != Some(Sort::Newline);
        let places = std::iter::successors(Some(start.next()), move |place| {
            goes_on(place).then(|| place.next())
        });
        let places = places.take(LONGEST_WORD);
        let is_punctuation = |place: &Cursor| {
            matches!(
                place.sort(),
                Some(Sort::Comma | Sort::Semicolon | Sort::Markup | Sort::Close)
            ) || place.sign() == Some('.')
        };
        let (whole, first) = (places.clone().last(), places.clone().find(is_punctuation));
        whole.into_iter().chain(first)
    }

    /// The word that begins here, if it is exactly the text of one of the model's moves.
    fn own_word(&self, start: Cursor<'a>) -> Option<(&'a str, Cursor<'a>)> {
        let index = self.puzzle.moves_by_text()?;
        let mut words =
            Self::word_ends(start).map(|end| (self.script.between(start.at, end.at), end));
        words.find(|(word, _)| index.contains_key(crate::follow::split_rank(word).0))
    }

    /// The word that begins here, if the kind reads it as its own text in some other spelling.
    fn respelt_word(&self, start: Cursor<'a>) -> Option<(&'a str, Cursor<'a>)> {
        let mut words =
            Self::word_ends(start).map(|end| (self.script.between(start.at, end.at), end));
        let is_known = |leg: &String| {
            (self.puzzle.moves_by_text()).is_none_or(|index| index.contains_key(leg))
        };
        words.find(|(word, _)| {
            let legs = self.puzzle.kind().read_step(self.follower.here(), word);
            legs.is_ok_and(|legs| legs.iter().all(is_known))
        })
    }

    fn parse(&self, mut cursor: Cursor<'a>) -> Option<Found<'a>> {
        cursor.saw_verb = false;
        let mut phrase = self.puzzle.kind().read_phrase(self.puzzle, &mut cursor)?;
        let rank = cursor.attempt(|it| it.sign_here("~").and(it.digits_here()));
        if let Some(rank) = rank {
            let resolve = phrase.resolve;
            phrase.resolve =
                Box::new(move |index, state| Ok(format!("{}~{rank}", resolve(index, state)?)));
        }
        Some((phrase, cursor))
    }

    /// A phrase that fills one of `units`.
    fn filling(
        &self,
        start: Cursor<'a>,
        mut units: impl Iterator<Item = Cursor<'a>>,
    ) -> Option<Found<'a>> {
        let (phrase, mut after) =
            units.find_map(|unit| self.parse(unit).filter(|(_, after)| after.is_spent()))?;
        (after.at, after.end, after.unit) = (after.end, start.end, None);
        Some((phrase, after))
    }

    fn phrase_at(&self, start: Cursor<'a>, opened_by: Sort) -> Result<Option<Found<'a>>> {
        self.meter.spend(PHRASE_WORK)?;
        if self.manner == Manner::OwnWords {
            return self.own_words(start);
        }
        let verbatim = |(word, after): (&str, Cursor<'a>)| (Phrase::text(word.to_owned()), after);
        let own = self.own_word(start);
        // Fewest sets its words for a move off from the text by two spaces.
        let is_set_off = |after: &Cursor| {
            after.at > start.at + 2
                && after
                    .peek()
                    .is_some_and(|it| it.gap >= 2 && it.sort == Sort::Word)
        };
        if let Some(own) = own.filter(|(_, after)| after.is_at_line_end() || is_set_off(after)) {
            return Ok(Some(verbatim(own)));
        }
        if own.is_none()
            && matches!(
                start.sort(),
                Some(Sort::Comma | Sort::Semicolon | Sort::Close)
            )
        {
            return Ok(None);
        }
        let is_first = self.follower.made() == 0;
        let filled = self.filling(start, start.units(opened_by, is_first));
        // Where `a`, `b` and `a b` are all moves, `a b` is two.
        let is_lone_word =
            own.is_some_and(|(_, after)| !after.is_glued() && self.own_word(after).is_some());
        let is_named = self.puzzle.phrasebook().lexicon.is_loose && is_lone_word;
        let parsed = filled.or_else(|| self.parse(start)).filter(|_| !is_named);
        Ok(match (own, parsed) {
            (Some(own), Some((_, after))) if after.at <= own.1.at => Some(verbatim(own)),
            // The grammar may know only the start of a word that the kind can read whole.
            (_, Some(parsed))
                if parsed.1.is_glued()
                    && matches!(
                        parsed.1.sort(),
                        Some(Sort::Sign | Sort::Word | Sort::Number | Sort::Arrow)
                    ) =>
            {
                let longer = self
                    .respelt_word(start)
                    .filter(|(_, after)| after.at > parsed.1.at);
                Some(longer.map_or(parsed, verbatim))
            }
            (_, Some(parsed)) => Some(parsed),
            (_, None) if matches!(start.sort(), Some(Sort::Open | Sort::Markup)) => {
                own.map(verbatim)
            }
            (_, None) => own.or_else(|| self.respelt_word(start)).map(verbatim),
        })
    }

    /// The place after Fewest's words for `step`, if they come next in either language.
    fn after_words(&self, start: Cursor<'a>, words: &Words) -> Option<Cursor<'a>> {
        [Lang::En, Lang::Zh].into_iter().find_map(|lang| {
            let mut after = start;
            (after.has_words(words.get(lang)) && after.is_at_line_end()).then_some(after)
        })
    }

    /// The legal move whose words are the rest of this line.
    fn own_words(&self, start: Cursor<'a>) -> Result<Option<Found<'a>>> {
        let (puzzle, here, mut after) = (self.puzzle, self.follower.here(), None);
        let mut is_told = |step: &Step| {
            after = self.after_words(start, &puzzle.step_words(here, step));
            after.is_some()
        };
        let interpreter = self.follower.interpreter();
        let step = match interpreter.has_free_moves() {
            true => (puzzle
                .moves_within(here, self.meter)?
                .into_iter()
                .map(|(_, step)| step))
            .find(&mut is_told),
            false => (interpreter.find_step(here.values(), is_told))
                .map_err(|halt| puzzle.halted(halt))?,
        };
        let Some((step, after)) = step.zip(after) else {
            return Ok(None);
        };
        let text = puzzle.step_text_within(here, &step, self.meter)?;
        Ok(Some((Phrase::text(text), after)))
    }

    /// Makes the moves of a phrase.
    fn play(&mut self, (phrase, after): Found<'a>) -> Result<Option<Failure>> {
        let start = self.cursor;
        let said = quote(self.script.between(start.at, after.at));
        self.has_verbs |= after.saw_verb;
        self.cursor = after;
        for index in 0..phrase.count {
            let made = match self.resolve(&phrase, index, self.follower.here(), said) {
                Ok(text) => self.follower.make(&text)?,
                Err(failure) => Err(failure),
            };
            let failure = match made {
                Err(failure) => failure,
                Ok(before) => {
                    let is_only = phrase.count == 1;
                    let untrue = self.untrue(&phrase, &before, said);
                    let Some(failure) =
                        untrue.or_else(|| self.restatement(&before, said).filter(|_| is_only))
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

    fn resolve(
        &self,
        phrase: &Phrase,
        index: usize,
        state: &crate::State,
        said: &str,
    ) -> Result<String, Failure> {
        (phrase.resolve)(index, state).map_err(|misfit| match misfit {
            Misfit::Wrong(why) => Failure::illegal(self.follower.made(), said, why),
            Misfit::Ambiguous(why) => Failure::unreadable(self.follower.made(), said, why),
        })
    }

    /// What a phrase says of the move just made, and is not so.
    fn untrue(&self, phrase: &Phrase, before: &Before, said: &str) -> Option<Failure> {
        let why = phrase.check.as_ref()?(before.state(), self.follower.here())?;
        Some(Failure::illegal(self.follower.made() - 1, said, why))
    }

    /// Passes over the same move told again in words, as in `A>C (move disc 1 from A to C)`.
    /// Gives the failure if they tell another story.
    fn restatement(&mut self, before: &Before, said: &str) -> Option<Failure> {
        let mut start = self.cursor;
        start.skip_markup();
        let is_set_off = start.peek()?.gap >= 2 && !start.is_at_line_end();
        let opening = start.sign_here("(-:#");
        if self.cursor.saw_verb || opening.is_none() && !is_set_off {
            return None;
        }
        let step = self.follower.last_step();
        let words = self.puzzle.step_words(before.state(), &step);
        let is_only_name = [Lang::En, Lang::Zh]
            .iter()
            .any(|&lang| crate::names::written(words.get(lang)) == said);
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
            .units(opened_by, false)
            .take(1)
            .map(|unit| Cursor::within(unit, Unit::Part));
        let (phrase, after) = self
            .filling(start, unit)
            .filter(|(_, after)| after.saw_verb)?;
        let (index, told) = (
            self.follower.made() - 1,
            quote(self.script.between(start.at, after.at)),
        );
        let own = self.puzzle.kind().write_step(before.state(), &step);
        match self.resolve(&phrase, 0, before.state(), told) {
            Ok(text) if text == own && phrase.count == 1 => {
                self.cursor = after;
                self.untrue(&phrase, before, told)
            }
            _ => {
                let why = words!("it is not the move `{told}`", "它与 `{told}` 不符");
                Some(Failure::illegal(index, said, why))
            }
        }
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
        let end =
            next.at + super::tokens::tokens(unread.unread.as_deref().unwrap_or_default()).count();
        Ok(Failure::unreadable(
            failure.index,
            quote(self.script.between(start.at, end.min(next.end))),
            unread.plain,
        ))
    }

    /// The failure for the text from `start` up to the next separator, or the next word that is a move.
    fn unreadable(&self, start: Cursor<'a>) -> Result<Failure> {
        let (mut end, mut depth) = (start.next(), 0);
        let is_terse = |place: Cursor<'a>| {
            Self::word_ends(place).any(|end| {
                self.parse(place)
                    .is_some_and(|(_, after)| after.at == end.at && after.at > place.at + 2)
            })
        };
        while let Some(sort) = end.sort().filter(|_| end.at < start.at + MOST_QUOTED) {
            depth += i32::from(sort == Sort::Open) - i32::from(sort == Sort::Close);
            let is_separator = depth <= 0 && matches!(sort, Sort::Comma | Sort::Semicolon);
            if depth < 0
                || sort == Sort::Newline
                || is_separator
                || !end.is_glued() && is_terse(end)
            {
                break;
            }
            end.advance();
        }
        // The whole of a word is quoted, even where its start was read.
        let mut first = start.at;
        while first > 0 && start.at - first < MOST_QUOTED && self.script.is_inside_word(first) {
            first -= 1;
        }
        let text = quote(self.script.between(first, end.at));
        let (kind, here) = (self.puzzle.kind(), self.follower.here());
        let why = match kind.read_step(here, text) {
            Err(why) if !text.contains(char::is_whitespace) => why,
            _ => words!(
                "these words are no move of this puzzle",
                "这些文字不是这个谜题的走法"
            ),
        };
        Ok(Failure::unreadable(self.follower.made(), text, why))
    }
}

/// A text without its markup, cut to a length that can be shown.
fn quote(text: &str) -> &str {
    let bare = text.trim_matches(|c: char| "\"`*.,;。".contains(c) || c.is_whitespace());
    let text = if bare.is_empty() { text } else { bare };
    let end = text.char_indices().nth(MOST_QUOTED).map(|(at, _)| at);
    &text[..end.unwrap_or(text.len())]
}
