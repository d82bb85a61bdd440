//! Finds the phrase at one place of an answer: Fewest's own text or words, or what the kind's grammar reads.

use super::pass::{Found, Manner, Pass};
use crate::answers::grammar::{Convention, Cursor, Phrase, Sort, Term, Token};
use crate::language::error::Result;
use crate::{Failure, Lang, Words, words};

/// The most characters of unreadable text that are quoted.
const MOST_QUOTED: usize = 120;
/// The most tokens in a word that is tried as Fewest's own text of a move.
const LONGEST_WORD: usize = 256;

impl<'a> Pass<'a> {
    /// The places where the word that begins here may end: at a space, then before punctuation.
    pub(super) fn word_ends(start: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> {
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
    pub(super) fn own_word(&self, start: Cursor<'a>) -> Option<(&'a str, Cursor<'a>)> {
        // Counted from 0, `1>2` is not the move that has that text.
        let index = self
            .puzzle
            .moves_by_text()
            .filter(|_| !start.is_forced(Convention::FromZero))?;
        let mut words =
            Self::word_ends(start).map(|end| (self.script.between(start.at, end.at), end));
        words.find(|(word, _)| index.contains_key(crate::answers::follow::split_rank(word).0))
    }

    /// The word that begins here, if the kind reads it as its own text in some other spelling.
    pub(super) fn respelt_word(&self, start: Cursor<'a>) -> Option<(&'a str, Cursor<'a>)> {
        let mut words =
            Self::word_ends(start).map(|end| (self.script.between(start.at, end.at), end));
        let is_known = |leg: &String| {
            (self.puzzle.moves_by_text()).is_none_or(|index| index.contains_key(leg))
        };
        words.find(|(word, _)| {
            let legs = self.puzzle.kind().read_step(
                self.puzzle.model_of_rules(),
                self.follower.here(),
                word,
            );
            legs.is_ok_and(|legs| legs.iter().all(is_known))
        })
    }

    pub(super) fn parse(&self, mut cursor: Cursor<'a>) -> Option<Found<'a>> {
        cursor.saw_verb = false;
        let read = |it: &mut Cursor| {
            self.puzzle
                .kind()
                .read_phrase(self.puzzle.model_of_rules(), it)
        };
        // As in `move(A, C)`.
        let called = |it: &mut Cursor| it.has_here(Term::Verb).then(|| it.bracketed(read))?;
        let mut phrase = cursor.attempt(read).or_else(|| cursor.attempt(called))?;
        let rank = cursor.attempt(|it| it.sign_here("~").and(it.digits_here()));
        if let Some(rank) = rank {
            let resolve = phrase.resolve;
            phrase.resolve =
                Box::new(move |index, state| Ok(format!("{}~{rank}", resolve(index, state)?)));
        }
        Some((phrase, cursor))
    }

    /// A phrase that fills one of `units`.
    pub(super) fn filling(
        &self,
        start: Cursor<'a>,
        mut units: impl Iterator<Item = Cursor<'a>>,
    ) -> Option<Found<'a>> {
        let (phrase, mut after) =
            units.find_map(|unit| self.parse(unit).filter(|(_, after)| after.is_spent()))?;
        (after.at, after.end, after.unit) = (after.end, start.end, None);
        Some((phrase, after))
    }

    pub(super) fn phrase_at(
        &self,
        mut start: Cursor<'a>,
        opened_by: Sort,
    ) -> Result<Option<Found<'a>>> {
        let is_after_sentence = std::mem::take(&mut start.saw_verb);
        self.spend()?;
        if self.manner == Manner::OwnWords {
            return self.own_words(start);
        }
        let verbatim = |(word, after): (&str, Cursor<'a>)| (Phrase::text(word.to_owned()), after);
        let own = self.own_word(start);
        // A word such as `A>C` is a whole move before a separator, another such word, or the two
        // spaces after which Fewest tells it in words.
        let is_set_off = |after: &Cursor<'a>| {
            let is_apart = |next: Token| match next.sort {
                Sort::Comma | Sort::Semicolon => true,
                Sort::Word | Sort::Number => {
                    next.gap >= 2 || next.gap == 1 && self.own_word(*after).is_some()
                }
                _ => false,
            };
            after.at > start.at + 2 && after.peek().is_some_and(is_apart)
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
        let is_list = opened_by == Sort::Open && self.brackets.is_list_at(start.at);
        let sentence = match opened_by {
            _ if self.brackets.is_move_at(start.at) => None,
            Sort::Comma if is_after_sentence => start.sentence(),
            // One that runs to the end of its part is among the units.
            Sort::Newline | Sort::Semicolon | Sort::Open => start.sentence().filter(|it| {
                let end = self.script.tokens.get(it.end);
                end.is_some_and(|end| matches!(end.sort, Sort::Comma | Sort::Sign))
            }),
            _ => None,
        };
        let units = start.units(opened_by, self.follower.made() == 0, is_list);
        let filled = self.filling(start, sentence.into_iter().chain(units));
        // Where `a`, `b` and `a b` are all moves, `a b` is two.
        let is_lone_word =
            own.is_some_and(|(_, after)| !after.is_glued() && self.own_word(after).is_some());
        let is_named = self.puzzle.lexicon().is_loose && is_lone_word;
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
    pub(super) fn after_words(&self, start: Cursor<'a>, words: &Words) -> Option<Cursor<'a>> {
        [Lang::En, Lang::Zh].into_iter().find_map(|lang| {
            let mut after = start;
            (after.has_words(words.get(lang)) && after.is_at_line_end()).then_some(after)
        })
    }

    /// The legal move whose words are the rest of this line.
    pub(super) fn own_words(&self, start: Cursor<'a>) -> Result<Option<Found<'a>>> {
        let mut after = None;
        let text = self.follower.told_move(|words| {
            after = self.after_words(start, words);
            after.is_some()
        })?;
        Ok(text.map(Phrase::text).zip(after))
    }

    /// The failure for the text from `start` up to the next separator, or the next word that is a move.
    pub(super) fn unreadable(&self, start: Cursor<'a>) -> Result<Failure> {
        let (mut end, mut depth) = (start.next(), i32::from(start.sort() == Some(Sort::Open)));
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
        let why = match kind.read_step(self.puzzle.model_of_rules(), here, text) {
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
pub(super) fn quote(text: &str) -> &str {
    let bare = text.trim_matches(|c: char| "\"`*.,;。".contains(c) || c.is_whitespace());
    let text = if bare.is_empty() { text } else { bare };
    let end = text.char_indices().nth(MOST_QUOTED).map(|(at, _)| at);
    &text[..end.unwrap_or(text.len())]
}
