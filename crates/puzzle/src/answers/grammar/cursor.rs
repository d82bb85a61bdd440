//! A place in an answer, from which a kind's grammar takes the words of one move.
//!
//! A cursor is a few numbers, so a grammar backtracks by trying each form on a copy.

use super::convention::{Convention, Conventions};
use super::lexicon::{Lexicon, Symbol, Term};
use super::tokens::{Sort, Token, tokens};
use crate::language::error::Result;
use crate::language::file::plain_form;
use fewest_model::{Booking, Meter};
use std::cell::Cell;

/// The most words or signs in a row that are passed over. Without a limit, a text of nothing else
/// would take quadratic time.
pub(crate) const MOST_FILLERS: usize = 12;

/// An answer's text as tokens.
pub(crate) struct Script<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub(super) symbols: Vec<Symbol>,
    pub(super) lexicon: &'a Lexicon,
    /// The conventions that some reading could have taken, and did not.
    pub passed_over: Cell<Conventions>,
    /// The work of looking up words, until a reader takes it to its meter.
    pub work: Cell<u64>,
    /// Whether it has a `+`; and an arrow that points up, down or left.
    has_plus: bool,
    has_compass: bool,
    _memory: Booking,
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str, lexicon: &'a Lexicon, meter: &Meter) -> Result<Self> {
        let (mut all, mut symbols) = (Vec::new(), Vec::new());
        let (mut memory, mut folded) = (meter.booking(), String::new());
        for token in tokens(text) {
            if all.len() == all.capacity() {
                let more = all.len() / 4 + 64;
                memory.grow(more * (size_of::<Token>() + size_of::<Symbol>()))?;
                all.reserve_exact(more);
                symbols.reserve_exact(more);
            }
            if all.len() % 1024 == 1023 {
                meter.spend(10_000)?;
            }
            folded.clear();
            token.fold(text, &mut folded);
            symbols.push(lexicon.symbol(&folded));
            all.push(token);
        }
        let is_compass = |token: &Token| {
            token.sort == Sort::Sign && "↑↓←⬆⬇⬅↖↗↙↘^<".contains(&text[token.range()])
        };
        let is_wordless = !all
            .iter()
            .any(|it| matches!(it.sort, Sort::Word | Sort::Number));
        Ok(Self {
            text,
            has_plus: text.contains(['+', '＋']),
            has_compass: is_wordless || all.iter().any(is_compass),
            tokens: all,
            symbols,
            lexicon,
            passed_over: Cell::default(),
            work: Cell::default(),
            _memory: memory,
        })
    }

    /// Whether a token goes on with the word that the one before it is in.
    pub fn is_inside_word(&self, at: usize) -> bool {
        let is_part = |token: &Token| {
            matches!(
                token.sort,
                Sort::Word | Sort::Number | Sort::Sign | Sort::Arrow
            )
        };
        self.tokens.get(at).is_some_and(|token| token.gap == 0) && is_part(&self.tokens[at - 1])
    }

    /// The text from one token up to another.
    pub fn between(&self, first: usize, end: usize) -> &'a str {
        match &self.tokens[first..end] {
            [] => "",
            some => &self.text[some[0].range().start..some[some.len() - 1].range().end],
        }
    }
}

/// A stretch of an answer that a move is asked to fill.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    /// Brackets that hold one move.
    Tuple,
    /// One of several lines, or parts of a line.
    Part,
    /// All of the answer.
    Whole,
}

/// One of the ways in which a move may be written.
type Form<'f, 'a, T> = &'f dyn Fn(&mut Cursor<'a>) -> Option<T>;

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(super) script: &'a Script<'a>,
    pub at: usize,
    pub end: usize,
    /// Within a unit, commas are passed over and a move needs no connecting words.
    pub unit: Option<Unit>,
    /// The conventions that must be taken, and those that were.
    pub forced: Conventions,
    pub taken: Conventions,
    /// The number that the next item of a numbered list would have.
    pub next_item: Option<usize>,
    pub saw_verb: bool,
    /// Whether the letters for directions so far were N, E, S and W, and not U, R, D and L.
    pub uses_compass: Option<bool>,
}

impl<'a> Cursor<'a> {
    pub fn new(script: &'a Script<'a>, forced: Conventions) -> Self {
        Self {
            script,
            at: 0,
            end: script.tokens.len(),
            unit: None,
            forced,
            taken: Conventions::default(),
            next_item: None,
            saw_verb: false,
            uses_compass: None,
        }
    }

    /// Runs a form, and moves on only if it fits.
    pub fn attempt<T>(&mut self, form: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let found = form(&mut copy)?;
        *self = copy;
        Some(found)
    }

    /// Runs the form that takes the most tokens; of equals, the first.
    pub fn longest<T, const N: usize>(&mut self, forms: [Form<'_, 'a, T>; N]) -> Option<T> {
        let mut best: Option<(T, Self)> = None;
        for form in forms {
            let mut copy = *self;
            let found =
                form(&mut copy).filter(|_| best.as_ref().is_none_or(|(_, end)| copy.at > end.at));
            best = found.map(|found| (found, copy)).or(best);
            // No other can be longer.
            if best.as_ref().is_some_and(|(_, end)| {
                matches!(end.sort(), None | Some(Sort::Semicolon))
                    || end.sort() == Some(Sort::Newline)
                        && self.unit != Some(Unit::Tuple)
                        && self.script.tokens[end.at - 1].sort != Sort::Number
            }) {
                break;
            }
        }
        let (found, end) = best?;
        *self = end;
        Some(found)
    }

    pub fn within(mut self, unit: Unit) -> Self {
        self.unit = Some(unit);
        self
    }

    pub fn is_forced(&self, convention: Convention) -> bool {
        self.forced.has(convention)
    }

    /// The next token, with nothing passed over.
    pub fn peek(&self) -> Option<Token> {
        self.script.tokens[..self.end].get(self.at).copied()
    }

    pub fn sort(&self) -> Option<Sort> {
        self.peek().map(|token| token.sort)
    }

    /// The next token's text; empty at the end.
    pub fn text(&self) -> &'a str {
        self.peek()
            .map_or("", |token| &self.script.text[token.range()])
    }

    /// The first character of the next token, in half width.
    pub fn sign(&self) -> Option<char> {
        self.text().chars().next().map(plain_form)
    }

    /// Whether the next token follows the last with no space.
    pub fn is_glued(&self) -> bool {
        self.peek().is_some_and(|token| token.gap == 0)
    }

    /// The same place, one token on.
    pub fn next(mut self) -> Self {
        self.at = self.end.min(self.at + 1);
        self
    }

    pub fn advance(&mut self) {
        *self = self.next();
    }

    pub fn is_at_line_end(&self) -> bool {
        let mut rest = *self;
        let is_trailing = |rest: &Self| {
            matches!(rest.sort(), Some(Sort::Markup | Sort::Close)) || rest.sign() == Some('.')
        };
        while rest.at < self.at + MOST_FILLERS && is_trailing(&rest) {
            rest.advance();
        }
        matches!(rest.sort(), None | Some(Sort::Newline))
    }

    /// Passes over one word or sign that adds nothing to a move.
    fn skip_filler(&mut self) -> bool {
        let is_layout = match self.sort() {
            Some(Sort::Markup) => true,
            Some(Sort::Comma) => self.unit.is_some(),
            Some(Sort::Newline) => self.unit == Some(Unit::Tuple),
            _ => false,
        };
        if is_layout {
            self.advance();
            return true;
        } else if self.text().eq_ignore_ascii_case("a") && self.next().is_glued() {
            // An article has a space after it.
            return false;
        }
        let start = self.at;
        let is_found = self
            .term_here(|term| matches!(term, Term::Verb | Term::Filler).then_some(()))
            .is_some();
        if is_found && !self.saw_verb {
            self.saw_verb = Self { at: start, ..*self }.has_here(Term::Verb);
        }
        is_found
    }

    /// Runs a form here or, failing that, after any fillers.
    pub fn find<T>(&mut self, form: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        self.peek()?;
        self.attempt(|cursor| {
            for _ in 0..MOST_FILLERS {
                if let Some(found) = cursor.attempt(&form) {
                    return Some(found);
                } else if !cursor.skip_filler() {
                    break;
                }
            }
            None
        })
    }

    pub fn term<T: PartialEq>(&mut self, pick: impl Fn(Term) -> Option<T>) -> Option<T> {
        self.find(|cursor| cursor.term_here(&pick))
    }

    pub fn has(&mut self, wanted: Term) -> bool {
        self.term(|term| (term == wanted).then_some(())).is_some()
    }

    pub fn piece(&mut self) -> Option<usize> {
        self.term(|term| match term {
            Term::Piece(index) => Some(index),
            _ => None,
        })
    }

    pub fn token_here(&mut self, sort: Sort) -> Option<&'a str> {
        let text = (self.sort()? == sort).then(|| self.text())?;
        self.advance();
        Some(text)
    }

    pub fn token(&mut self, sort: Sort) -> Option<&'a str> {
        self.find(|cursor| cursor.token_here(sort))
    }

    pub fn sign_here(&mut self, signs: &str) -> Option<char> {
        let sign = self
            .sign()
            .filter(|&sign| signs.contains(sign) && self.sort() != Some(Sort::Arrow))?;
        self.advance();
        Some(sign)
    }

    pub fn digits_here(&mut self) -> Option<usize> {
        let digits = self.token_here(Sort::Number)?.chars();
        let digits = digits.filter_map(|c| plain_form(c).to_digit(10));
        Some(digits.fold(0, |number: usize, digit| {
            number.saturating_mul(10).saturating_add(digit as usize)
        }))
    }

    pub fn number_here(&mut self) -> Option<usize> {
        self.digits_here().or_else(|| {
            self.term_here(|term| match term {
                Term::Number(number) => Some(number),
                _ => None,
            })
        })
    }

    /// A number that a move could do without, and so is not the number of a list's next item.
    pub fn count(&mut self) -> Option<usize> {
        self.find(|cursor| {
            let (is_apart, number) = (!cursor.is_glued(), cursor.number_here()?);
            let mut rest = *cursor;
            let is_item = rest.sign_here(".)").is_some() && !rest.is_at_line_end();
            (!(is_apart && is_item && cursor.next_item == Some(number))).then_some(number)
        })
    }

    /// What leads from one place to another: an arrow, a dash or a word. Two that are equal may
    /// belong to one route.
    pub fn connector(&mut self) -> Option<(Sort, bool)> {
        self.find(|cursor| {
            let manner = (cursor.sort()?, cursor.is_glued());
            let is_found = cursor.token_here(Sort::Arrow).is_some()
                || cursor.sign_here("-").is_some()
                || cursor.has_here(Term::To);
            is_found.then_some(manner)
        })
    }

    /// Runs a form on what stands in brackets next, which it must fill. The number of a list's
    /// next item is no such thing.
    pub fn bracketed<T>(&mut self, form: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        self.find(|cursor| {
            cursor.token_here(Sort::Open)?;
            let mut item = *cursor;
            if item
                .digits_here()
                .is_some_and(|number| cursor.next_item == Some(number))
                && item.token_here(Sort::Close).is_some()
                && !item.is_at_line_end()
            {
                return None;
            }
            let outer = cursor.unit.replace(Unit::Tuple);
            let found = form(cursor)?;
            // A verb after a number makes it a remark, as in "(3 moves)".
            let had_verb = std::mem::take(&mut cursor.saw_verb);
            cursor.token(Sort::Close).filter(|_| !cursor.saw_verb)?;
            cursor.saw_verb = had_verb;
            cursor.unit = outer;
            Some(found)
        })
    }

    /// Which of `options` is taken: one that is forced or was taken before, or else the first.
    pub fn convention(&mut self, options: &[Convention]) -> Convention {
        let forced = options.iter().find(|&&option| self.forced.has(option));
        let taken = || options.iter().find(|&&option| self.taken.has(option));
        let chosen = *forced.or_else(taken).unwrap_or(&options[0]);
        if forced.is_none() {
            let known = self.script.passed_over.get().iter();
            let others = known.chain(options.iter().copied().filter(|&option| option != chosen));
            self.script.passed_over.set(others.collect());
        }
        self.taken = self.taken.with(chosen);
        chosen
    }

    pub fn has_plus_anywhere(&self) -> bool {
        self.script.has_plus
    }

    pub fn has_compass_anywhere(&self) -> bool {
        self.script.has_compass
    }

    /// Whether an arrow that points right is a direction here, and not what leads to the next move.
    pub fn is_arrow_a_direction(&self) -> bool {
        self.script.has_compass || self.next().is_at_line_end()
    }

    /// Passes over `words`, if they come next whatever their case and spacing.
    pub fn has_words(&mut self, words: &str) -> bool {
        let (mut wanted, mut found) = (String::new(), String::new());
        let fits = |cursor: &mut Self| {
            for token in tokens(words) {
                token.fold(words, &mut wanted);
                cursor.peek()?.fold(cursor.script.text, &mut found);
                (wanted == found).then(|| cursor.advance())?;
            }
            Some(())
        };
        self.attempt(fits).is_some()
    }

    /// Whether nothing but fillers and full stops is left of its unit.
    pub fn is_spent(mut self) -> bool {
        while self.skip_filler() || self.sign_here(".!)]}").is_some() {}
        self.at == self.end
    }
}
