//! Directions as letters: `UULD`, `NNWS`, Sokoban's `3r2(lU)`, and `R3U2` for sliding tiles.

use super::direction::Direction;
use super::notation::Notation;
use super::reading::Grammar;
use crate::answers::grammar::{Convention, Cursor, Phrase, Sort};
use crate::formats::import::expand_runs;
use crate::language::file::plain_form;

/// The longest solution that repeat counts may expand to.
pub(super) const MOST_LETTERS: usize = 1 << 20;

pub(super) fn of_letter(letter: char) -> Option<Direction> {
    let (down, right) = match plain_form(letter).to_ascii_lowercase() {
        'u' => (-1, 0),
        'd' => (1, 0),
        'l' => (0, -1),
        'r' => (0, 1),
        _ => return None,
    };
    Some(Direction { down, right })
}

/// The letter of LURD that one of N, E, S and W stands for.
fn from_compass(letter: char) -> Option<char> {
    let index = "nesw".find(plain_form(letter).to_ascii_lowercase())?;
    "urdl".chars().nth(index)
}

pub(super) fn of_compass_letter(letter: char) -> Option<Direction> {
    from_compass(letter).and_then(of_letter)
}

impl<'a> Grammar<'a> {
    /// The next word as letters of LURD. An answer keeps to those or to the compass, since one
    /// that has both `S` and `D` means the keys W, A, S and D.
    fn letters(&self, cursor: &mut Cursor) -> Option<String> {
        let (text, next) = (cursor.text(), cursor.next());
        let is_compass = !text.chars().all(|c| of_letter(c).is_some());
        let letters = match is_compass {
            true => text.chars().map(from_compass).collect::<Option<_>>()?,
            false => text.chars().map(plain_form).collect(),
        };
        // "We" and "see" are English, `e2` is a cell, and `NE` may be one diagonal.
        let is_single = text.chars().nth(1).is_none();
        let is_clear = !text.contains(char::is_lowercase)
            || !text.contains(char::is_uppercase) && cursor.at == 0 && next.is_at_line_end()
            || is_single && !(next.is_glued() && next.sort() == Some(Sort::Number));
        let is_sound = !is_compass || is_clear && (is_single || !self.board.has_diagonals());
        (is_sound
            && !self.is_at_tile(cursor)
            && *cursor.uses_compass.get_or_insert(is_compass) == is_compass)
            .then_some(letters)
    }

    /// LURD, with or without counts, brackets and Sokoban's mark `*`.
    pub fn by_letters(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        use Convention::{CountAfter, CountBefore};
        self.steering?;
        let (mut written, mut depth, mut end) = (String::new(), 0usize, None);
        let mut probe = *cursor;
        while let Some(sort) = probe.sort() {
            let (text, is_after_count) = (
                probe.text(),
                written.ends_with(|c: char| c.is_ascii_digit()),
            );
            let mut number = probe;
            match sort {
                Sort::Word => match self.letters(&mut probe) {
                    Some(letters) => written += &letters,
                    None => break,
                },
                Sort::Number
                    if number.count().is_some() && (!is_after_count || probe.is_glued()) =>
                {
                    written.extend(text.chars().map(plain_form))
                }
                Sort::Open if probe.sign() == Some('(') && (is_after_count || depth > 0) => {
                    (depth, _) = (depth + 1, written.push('('));
                }
                Sort::Close if depth > 0 => (depth, _) = (depth - 1, written.push(')')),
                Sort::Markup if probe.sign() == Some('*') && !written.is_empty() => {}
                // Programs wrap long solutions anywhere, even within a count.
                Sort::Newline
                    if depth > 0
                        || is_after_count
                            && self.board.notation == Some(Notation::Lurd)
                            && !cursor.is_forced(CountAfter) => {}
                _ => break,
            }
            probe.advance();
            end = (depth == 0 && sort != Sort::Newline)
                .then_some((probe, written.len()))
                .or(end);
        }
        let (after, length) = end?;
        written.truncate(length);
        written
            .contains(char::is_alphabetic)
            .then(|| *cursor = after)?;
        let is_digit = |c: char| c.is_ascii_digit();
        let counts_follow = match (
            written.starts_with(is_digit) || written.contains('('),
            written.ends_with(is_digit),
        ) {
            _ if !written.contains(is_digit) => false,
            // Sokoban's counts always come first, so there is nothing to say.
            (_, false)
                if self.board.notation == Some(Notation::Lurd) && written.starts_with(is_digit) =>
            {
                false
            }
            _ if self.board.notation == Some(Notation::Lurd) => {
                cursor.convention(&[CountBefore, CountAfter]) == CountAfter
            }
            (true, _) => cursor.convention(&[CountBefore, CountAfter]) == CountAfter,
            (false, _) => cursor.convention(&[CountAfter, CountBefore]) == CountAfter,
        };
        if counts_follow {
            written = counts_first(&written)?;
        }
        let letters = expand_runs(&written, MOST_LETTERS.max(written.len()))?.into_bytes();
        let way = |letter: u8| of_letter(letter.into()).expect("only directions were kept");
        let is_reversed = self.is_reversed(cursor);
        Some(self.steered(letters.len(), move |index| way(letters[index]), is_reversed))
    }
}

/// `r3u` as `3ru`.
fn counts_first(written: &str) -> Option<String> {
    let (mut turned, mut rest) = (String::new(), written);
    while let Some(letter) = rest.chars().next() {
        let count = rest[1..]
            .find(|c: char| !c.is_ascii_digit())
            .unwrap_or(rest.len() - 1);
        turned += &rest[1..=count];
        turned.push(Some(letter).filter(char::is_ascii_alphabetic)?);
        rest = &rest[count + 1..];
    }
    Some(turned)
}
