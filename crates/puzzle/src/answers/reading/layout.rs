//! How an answer is laid out round its moves: lists, separators, units and lines of prose.

use crate::answers::grammar::{Cursor, MOST_FILLERS, Sort, Term, Unit};

/// A move is not looked for in a line or brackets of more tokens than this, as one unit.
const LONGEST_UNIT: usize = 64;
/// A line of this many words is prose, even with no full stop.
const PROSE_WORDS: usize = 5;
#[rustfmt::skip]
const VERBS: &[Term] = &[Term::Verb, Term::Carry, Term::Cross, Term::Return, Term::Fill, Term::Empty];

impl Cursor<'_> {
    pub(super) fn skip_markup(&mut self) {
        let start = self.at;
        while self.at < start + MOST_FILLERS && self.token_here(Sort::Markup).is_some() {}
    }

    /// The same place at the end of its line.
    pub(super) fn line_end(mut self) -> Self {
        while !matches!(self.sort(), None | Some(Sort::Newline)) {
            self.advance();
        }
        self
    }

    /// Passes over the number of a list's item, such as `3.`, `(3)`, `Step 3:` or `第三步`. Where it
    /// could also be part of a move, it must be the number that is due.
    pub(crate) fn item_number(&mut self, opens_line: bool) -> Option<usize> {
        let number = self.attempt(|cursor| {
            cursor.skip_markup();
            let (opening, is_circled) = (
                cursor.sign_here("([|"),
                cursor.text() >= "①" && cursor.text() <= "⑩",
            );
            let is_step = cursor.text().eq_ignore_ascii_case("step") || cursor.text() == "步";
            let is_move = cursor.is_at_name();
            let is_named = (cursor.word_here(|term| (term == Term::Step).then_some(()))).is_some();
            cursor.sign_here("#");
            let number = match is_named || is_circled {
                true => cursor.number_here()?,
                false => cursor.digits_here()?,
            };
            let is_due = cursor
                .next_item
                .map_or(opens_line && number <= 1, |due| due == number);
            let is_counted = ["步", "次", "趟"]
                .iter()
                .any(|unit| is_named && cursor.has_words(unit));
            cursor.skip_markup();
            let (is_tabbed, mark) = (cursor.peek()?.gap >= 4, cursor.text());
            let closing = cursor.sign_here(".):]|,-");
            let is_sure = match (opening, closing) {
                // The puzzle may call a move "step 1".
                _ if is_named && is_move => is_due && closing == Some(':'),
                _ if is_step || is_counted || is_circled => return Some(number),
                (None, Some('.' | ')')) => opens_line || is_due,
                (None, Some(':')) | (Some('|'), Some('|')) => is_due,
                (Some('(' | '['), Some(')' | ']')) => is_due && cursor.sort() == Some(Sort::Word),
                (None, Some('-')) => is_due && is_named && !cursor.is_glued(),
                (None, Some(',')) => {
                    // Numbered tiles may be listed with the same sign.
                    let is_list = || {
                        cursor
                            .rest_of_line()
                            .any(|it| it.sort() == Some(Sort::Comma))
                            || number <= 1 && cursor.line_end().peek().is_none()
                    };
                    is_due && mark == "、" && (cursor.sort() != Some(Sort::Number) || !is_list())
                }
                (None, None) => is_due && is_tabbed && cursor.sort() == Some(Sort::Word),
                _ => false,
            };
            (is_sure && !cursor.is_at_line_end()).then_some(number)
        })?;
        self.next_item = Some(number.saturating_add(1));
        Some(number)
    }

    /// Passes over a bullet at the start of a line.
    pub(super) fn bullet(&mut self) -> bool {
        let is_direction = self.sort() == Some(Sort::Arrow) && self.has_compass_anywhere();
        let is_sign = !is_direction && self.sign().is_some_and(|sign| "-+>".contains(sign));
        let is_found = is_sign && !self.next().is_glued() && !self.next().is_at_line_end()
            || self.sign().is_some_and(|sign| "•·◦▪‣".contains(sign));
        self.at += usize::from(is_found);
        is_found
    }

    /// The start of the first line of a numbered list. What is above it is no move.
    pub(super) fn list_start(mut self) -> Option<Self> {
        while self.peek().is_some() {
            let mut item = self;
            item.bullet();
            item.next_item = None;
            let mut free = item;
            match item.item_number(true) {
                Some(0 | 1) => return Some(self),
                Some(_) => return None,
                None if free.has_here(Term::Free) => return Some(self),
                None => self = self.line_end().next(),
            }
        }
        None
    }

    /// The units that begin here, the largest first: the inside of brackets, or else the line
    /// and its parts. `opened_by` is what came last, and `is_list` that it opened all the moves.
    pub(super) fn units(
        self,
        opened_by: Sort,
        is_first: bool,
        is_list: bool,
    ) -> impl Iterator<Item = Self> {
        let ends: &[&[Sort]] = match opened_by {
            Sort::Open if is_list => &[&[], &[Sort::Newline, Sort::Semicolon, Sort::Comma]],
            Sort::Open => &[&[]],
            Sort::Newline => &[
                &[Sort::Newline],
                &[Sort::Newline, Sort::Semicolon],
                &[Sort::Newline, Sort::Semicolon, Sort::Comma],
            ],
            Sort::Semicolon => &[
                &[Sort::Newline, Sort::Semicolon],
                &[Sort::Newline, Sort::Semicolon, Sort::Comma],
            ],
            Sort::Comma => &[&[Sort::Newline, Sort::Semicolon, Sort::Comma]],
            _ => &[],
        };
        let mut last_end = None;
        ends.iter().filter_map(move |ends| {
            let (mut probe, mut depth) = (self, 0usize);
            while let Some(sort) = probe
                .sort()
                .filter(|sort| depth > 0 || !ends.contains(sort) && *sort != Sort::Close)
            {
                depth = depth + usize::from(sort == Sort::Open) - usize::from(sort == Sort::Close);
                probe = Some(probe.next()).filter(|probe| probe.at - self.at <= LONGEST_UNIT)?;
            }
            let mut unit = self;
            unit.end = probe.at;
            unit.unit = Some(match opened_by {
                Sort::Open if !is_list => Unit::Tuple,
                Sort::Open if ends.is_empty() => Unit::Whole,
                _ if is_first && probe.next().peek().is_none() => Unit::Whole,
                _ => Unit::Part,
            });
            (last_end.replace(unit.end) != Some(unit.end)).then_some(unit)
        })
    }

    /// The sentence that begins here, as a unit. A comma ends it where it has a verb, and the next
    /// clause has a verb or a subject of its own.
    pub(super) fn sentence(self) -> Option<Self> {
        let is_end = |place: &Self| {
            matches!(
                place.sort(),
                None | Some(Sort::Newline | Sort::Semicolon | Sort::Close)
            ) || place.sign() == Some('.') && place.next().sort() == Some(Sort::Word)
        };
        // The bar of a table and the Chinese comma of lists end no clause.
        let is_comma = |place: &Self| matches!(place.text(), "," | "，");
        let begins_sentence = |mut clause: Self, is_after_verb: bool| {
            clause.skip_markup();
            let words = clause.rest_of_line().take(LONGEST_UNIT);
            let mut words = words.take_while(|it| !is_end(it) && !is_comma(it));
            clause.is_at(&[Term::Back])
                || is_after_verb && clause.is_at_name()
                || words.any(|it| it.is_at(VERBS))
        };
        let (mut end, mut has_verb, mut is_after_verb) = (self, false, false);
        while !(is_end(&end)
            || has_verb && is_comma(&end) && begins_sentence(end.next(), is_after_verb))
        {
            is_after_verb = end.at > self.at && end.is_at(&[Term::Cross, Term::Return]);
            has_verb |= end.is_at(VERBS) || end.is_at(&[Term::Back]);
            end = Some(end.next()).filter(|end| end.at - self.at <= LONGEST_UNIT)?;
        }
        let mut unit = self.within(Unit::Part);
        unit.end = end.at;
        has_verb.then_some(unit)
    }

    /// Each place from here to the end of the line.
    pub(super) fn rest_of_line(self) -> impl Iterator<Item = Self> {
        let places = std::iter::successors(Some(self), |place| Some(place.next()));
        places.take_while(|place| !matches!(place.sort(), None | Some(Sort::Newline)))
    }

    /// The last token of this line that is no markup, in half width.
    pub(super) fn last_sign(self) -> Option<char> {
        let signs = self
            .rest_of_line()
            .filter(|place| place.sort() != Some(Sort::Markup));
        signs.last()?.sign()
    }

    /// Whether the line that begins here is a sentence, a heading or a rule.
    pub(super) fn is_prose(self) -> bool {
        let words = self.rest_of_line().filter(|place| {
            place.sort() == Some(Sort::Word)
                && !(place.next().is_glued() && place.next().sort() == Some(Sort::Number))
        });
        let has_arrow = self
            .rest_of_line()
            .any(|place| place.sort() == Some(Sort::Arrow));
        let is_rule = self.rest_of_line().count() >= 3
            && self
                .rest_of_line()
                .all(|it| matches!(it.sign(), Some('-' | '=')));
        let mut closing = self;
        let is_closing = closing.has_here(Term::Done) && closing.is_at_line_end();
        let is_heading = self.sign() == Some('#') || self.last_sign() == Some(':') || is_closing;
        let is_sentence =
            matches!(self.last_sign(), Some('.' | '!')) || words.count() >= PROSE_WORDS;
        // As Sokoban programs write them: "Title: Warm up", "Best solution 12/3".
        let begins_with = |term| self.rest_of_line().take(2).any(|it| it.is_at(&[term]));
        let is_title = begins_with(Term::Title)
            || begins_with(Term::LeadIn) && !self.rest_of_line().any(|it| it.sign() == Some(':'));
        is_rule || is_heading || is_title || is_sentence && !has_arrow
    }

    /// Whether the rest of this line comments on a finished solution: "(7 moves)", "Total: 7".
    pub(super) fn is_comment(self) -> bool {
        matches!(self.sign(), Some('(' | '#'))
            || self.rest_of_line().any(|it| it.sign() == Some(':'))
    }

    /// Whether this line begins as an order does: "Then move ...".
    pub(super) fn is_order(mut self) -> bool {
        let is_label = self.is_comment();
        self.skip_markup();
        while self.has_here(Term::Then) || self.token_here(Sort::Comma).is_some() {}
        !is_label && self.is_at(VERBS)
    }

    /// Whether the first word from here on is a number, a verb or something of the puzzle, or is
    /// joined to a sign as in `A>B`, or begins a route as in "from X to Y".
    pub(super) fn begins_like_move(mut self) -> bool {
        while !matches!(self.sort(), None | Some(Sort::Word | Sort::Number)) {
            self.advance();
        }
        let (next, mut word) = (self.next(), self);
        word.end = next.at;
        let mut route = self;
        while route.has_any_here(&[Term::From, Term::Filler]) {}
        route.advance();
        let is_route = route.token_here(Sort::Arrow).is_some()
            || route.has_words("to")
            || route.has_words("到");
        self.sort() == Some(Sort::Number)
            || is_route && !route.has_words("the")
            || next.is_glued() && matches!(next.sort(), Some(Sort::Arrow | Sort::Number))
            || self.is_at_name()
            || word.mentions_puzzle()
            || self.is_order()
    }

    /// Whether this line ends a paragraph, or has a bulleted list below it.
    pub(super) fn ends_paragraph(self) -> bool {
        let mut below = self.line_end().next();
        below.sort() == Some(Sort::Newline) || below.bullet() || below.sign() == Some('*')
    }

    /// Whether the rest of this line has a name or a direction, and so may be a move.
    pub(super) fn mentions_puzzle(self) -> bool {
        let is_name = |term| {
            matches!(
                term,
                Term::Place(_) | Term::Piece(_) | Term::Move(_) | Term::Direction(..)
            )
        };
        let mut numbering_end = self.at;
        self.rest_of_line().any(|mut place| {
            // The numbers of "1-indexed" and "numbered 0, 1, 2" name nothing.
            if place
                .term_here(|term| matches!(term, Term::Numbering(_)).then_some(()))
                .is_some()
            {
                while matches!(place.sort(), Some(Sort::Number | Sort::Comma)) {
                    place.advance();
                }
                numbering_end = place.at;
                return false;
            }
            // "a" and "I" are English more often than they are names.
            let is_english = matches!(place.text(), "a" | "I" | "s" | "d");
            !is_english
                && place.at >= numbering_end
                && place
                    .term_here(|term| is_name(term).then_some(()))
                    .is_some()
        })
    }

    /// Passes over a label before the first move, as in "My plan: " or "moves = ".
    pub(super) fn label(&mut self) -> bool {
        let is_end = |place: &Self| {
            place.sort() == Some(Sort::Sign) && matches!(place.sign(), Some(':' | '='))
        };
        let is_plain = |place: &Self| {
            matches!(
                place.sort(),
                Some(
                    Sort::Word
                        | Sort::Number
                        | Sort::Comma
                        | Sort::Markup
                        | Sort::Open
                        | Sort::Close
                )
            ) || matches!(place.sign(), Some('\'' | '/'))
        };
        let end = self
            .rest_of_line()
            .find(|place| !is_plain(place))
            .filter(is_end);
        let is_label = |end: &Self| {
            let mut words = *self;
            words.end = end.at;
            end.at > self.at && (!words.mentions_puzzle() || end.next().is_at_line_end())
        };
        match end.filter(is_label) {
            Some(end) => *self = end.next(),
            None => return self.has_here(Term::LeadIn),
        }
        true
    }
}
