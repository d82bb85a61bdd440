//! The grammar that stacks and jugs share: something goes from one place to another.

use super::{Convention, Cursor, Lexicon, Sort, Term, Unit, Vocabulary};
use crate::kinds::names::Names;

#[rustfmt::skip]
const WORDS: &Vocabulary = &[
    (Term::Verb, "pour|pours|poured|put|take|place|transfer|shift|倒|放|拿|搬|移入"),
    (Term::Filler, "peg|rod|pole|tower|post|stack|pile|tube|bottle|vial|flask|jug|jar|bucket|cup|column|\
        container|remaining|contents|top|topmost|water|柱|柱子|杆|塔|堆|管|试管|瓶|瓶子|壶|杯|桶|号|第|根|水|上|里|中"),
    (Term::PieceNoun, "disk|disc|disks|discs|ring|ball|balls|block|blocks|piece|pieces|盘|盘子|圆盘|球|块"),
    (Term::Unit, "l|litre|litres|liter|liters|gal|gallon|gallons|ml|unit|units|升|加仑|格|层|份"),
    (Term::To, "on|in"),
];

pub(crate) fn lexicon(places: &Names) -> Lexicon {
    let mut lexicon = Lexicon::default();
    lexicon.add_words(WORDS);
    for (index, name) in places.all().iter().enumerate() {
        lexicon.add_name(name, Term::Place(index));
    }
    lexicon
}

/// Stacks or jugs, which go by their names or by numbers.
pub(crate) struct Places<'a> {
    pub names: &'a Names,
    /// Those of jugs. Empty for stacks.
    pub capacities: &'a [u32],
}

/// A place, and whether it went by a number that is not its name.
pub(crate) type Place = (usize, bool);

impl Places<'_> {
    pub fn place(&self, cursor: &mut Cursor) -> Option<Place> {
        // "A" is a name only where it is not the article of one that follows.
        let place = cursor.find(|cursor| {
            let by_capacity = cursor.attempt(|cursor| {
                cursor.has_here(Term::Filler);
                let capacity = cursor.number_here()?;
                cursor.sign_here("-");
                cursor
                    .has_here(Term::Unit)
                    .then(|| self.with_capacity(capacity))?
            });
            // Names that are the numbers from 1 may still be counted from 0.
            let is_numbered = cursor.sort() == Some(Sort::Number)
                && self.has_numbers_for_names()
                && (cursor.unit == Some(Unit::Tuple)
                    || cursor.text() == "0"
                    || cursor.is_forced(Convention::FromZero));
            let named = || {
                cursor.term_here(|term| match term {
                    Term::Place(index) => Some(index),
                    _ => None,
                })
            };
            let named = by_capacity
                .or_else(|| (!is_numbered).then(named)?)
                .map(|index| (index, false));
            named.or_else(|| Some((self.numbered(cursor)?, true)))
        })?;
        // Nouns may follow too: "the 5-litre jug", "A 柱上".
        loop {
            let mut after = *cursor;
            let is_name = |term| matches!(term, Term::Place(_) | Term::Piece(_)).then_some(());
            let mut name = after;
            if after.sort() != Some(Sort::Word)
                || name.term_here(is_name).is_some()
                || !after.has_here(Term::Filler)
            {
                return Some(place);
            }
            let mut next = after;
            if cursor.text().is_ascii()
                && (next.term_here(is_name).is_some() || next.sort() == Some(Sort::Number))
            {
                return Some(place);
            }
            *cursor = after;
        }
    }

    fn has_numbers_for_names(&self) -> bool {
        self.names
            .all()
            .iter()
            .zip(1..)
            .all(|(name, number)| name.parse() == Ok(number))
    }

    fn with_capacity(&self, capacity: usize) -> Option<usize> {
        let mut jugs =
            (0..self.capacities.len()).filter(|&jug| self.capacities[jug] as usize == capacity);
        jugs.next().filter(|_| jugs.next().is_none())
    }

    fn numbered(&self, cursor: &mut Cursor) -> Option<usize> {
        use Convention::{Capacity, FromOne, FromZero};
        let number = cursor.digits_here()?;
        let is_by_name = self
            .names
            .all()
            .iter()
            .any(|name| name.parse::<usize>().is_ok());
        if is_by_name && !self.has_numbers_for_names() {
            return None;
        }
        let options = match cursor.unit {
            Some(Unit::Tuple) if !is_by_name => [FromZero, FromOne, Capacity],
            _ => [FromOne, FromZero, Capacity],
        };
        let index =
            match cursor.convention(&options[..if self.capacities.is_empty() { 2 } else { 3 }]) {
                FromZero => number,
                FromOne => number.checked_sub(1)?,
                _ => self.with_capacity(number)?,
            };
        (index < self.names.len()).then_some(index)
    }

    /// "from A to B", "A -> B", "AB", or within a unit "A, B". `place` reads each end.
    pub fn route<T>(
        &self,
        cursor: &mut Cursor,
        place: impl Fn(&mut Cursor) -> Option<(T, bool)>,
        of_name: impl Fn(usize) -> T,
    ) -> Option<(T, T)> {
        let spelt = cursor.attempt(|cursor| {
            let is_marked = cursor.has(Term::From);
            let (from, is_number) = place(cursor)?;
            let is_joined = cursor.connector().is_some();
            let (to, is_also_number) = place(cursor)?;
            // In "1 to C", the number is what moves.
            let is_alike = is_marked || is_number == is_also_number;
            (is_alike && (is_joined || cursor.unit.is_some())).then_some((from, to))
        });
        let backwards = |cursor: &mut Cursor| {
            let (to, _) = cursor.has(Term::To).then(|| place(cursor))??;
            Some((cursor.has(Term::From).then(|| place(cursor))??.0, to))
        };
        spelt.or_else(|| cursor.attempt(backwards)).or_else(|| {
            cursor.find(|cursor| {
                let word = cursor.token_here(Sort::Word)?;
                let (from, to) = word.split_at_checked(1).filter(|(_, to)| to.len() == 1)?;
                let is_capitals = word.bytes().all(|byte| byte.is_ascii_uppercase());
                let find = |name| self.names.find(name).filter(|_| is_capitals).map(&of_name);
                Some((find(from)?, find(to)?))
            })
        })
    }
}
