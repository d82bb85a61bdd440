//! Keys as people write them: `up`, `left twice`, `UULDX`, `→`, `向左`.

use crate::answers::grammar::{Cursor, Lexicon, Phrase, Sort, Term, Vocabulary};
use crate::formats::import::expand_runs;
use crate::language::file::plain_form;
use fewest_scene::Screen;
use fewest_script::Key;

/// The most keys that a count may stand for.
const MOST_REPEATS: usize = 1 << 16;

/// In the order of [`Key::ALL`].
const LETTERS: &str = "udlrx";

#[rustfmt::skip]
const WORDS: &Vocabulary = &[
    (Term::Move(0), "up|north|↑|⬆|上"),
    (Term::Move(1), "down|south|↓|⬇|下"),
    (Term::Move(2), "left|west|←|⬅|左"),
    (Term::Move(3), "right|east|右"),
    (Term::Move(4), "action|space|动作|动作键"),
    (Term::Verb, "press|presses|push|walk|按"),
];

fn key_of(sign: char) -> Option<Key> {
    let index = LETTERS.find(plain_form(sign).to_ascii_lowercase());
    let index = index.or((0..Key::ALL.len()).find(|&key| Screen::key_sign(key) == sign));
    Some(Key::ALL[index?])
}

/// By its name, its letter or its arrow.
pub(super) fn key_named(text: &str) -> Option<Key> {
    let named = Key::ALL
        .into_iter()
        .find(|key| key.name().eq_ignore_ascii_case(text));
    named.or_else(|| key_of(text.parse().ok()?))
}

pub(super) fn lexicon() -> Lexicon {
    let mut lexicon = Lexicon::default();
    lexicon.add_words(WORDS);
    lexicon
}

pub(super) fn phrase<'a>(cursor: &mut Cursor) -> Option<Phrase<'a>> {
    let keys = cursor.attempt(letters).or_else(|| cursor.attempt(word))?;
    Some(Phrase::many(keys.len(), move |index, _| {
        Ok(keys[index].name().to_owned())
    }))
}

/// `UULDX`, or with counts before the letters, `2ULDX`.
fn letters(cursor: &mut Cursor) -> Option<Vec<Key>> {
    let (mut probe, mut written, mut end) = (*cursor, String::new(), None);
    while written.is_empty() || probe.is_glued() {
        let text = String::from_iter(probe.text().chars().map(plain_form));
        match probe.sort() {
            Some(Sort::Word) if text.chars().all(|sign| key_of(sign).is_some()) => {
                end = Some((probe.next(), written.len() + text.len()));
            }
            Some(Sort::Number) => {}
            _ => break,
        }
        written += &text;
        probe.advance();
    }
    let (after, length) = end?;
    *cursor = after;
    expand_runs(&written[..length], MOST_REPEATS.max(length))?
        .chars()
        .map(key_of)
        .collect()
}

/// "up", "press left twice", "right 3 times", "向左".
fn word(cursor: &mut Cursor) -> Option<Vec<Key>> {
    cursor.has(Term::To);
    let key = cursor.find(|cursor| {
        if cursor.sort() == Some(Sort::Arrow) && cursor.is_arrow_a_direction() {
            cursor.advance();
            return Some(Key::Right);
        }
        cursor.word_here(|term| match term {
            Term::Move(index) => Some(Key::ALL[index]),
            _ => None,
        })
    })?;
    let count = cursor.attempt(|cursor| {
        cursor.has_here(Term::Times);
        let count = cursor
            .count()
            .filter(|count| (1..=MOST_REPEATS).contains(count))?;
        // An `x` after the count is the action key.
        _ = key_named(cursor.text()).is_none() && cursor.has_here(Term::Times);
        Some(count)
    });
    Some(vec![key; count.unwrap_or(1)])
}
