//! Pours as people write them: "fill the 5-litre jug", "pour 3 from A into B (2, 3)", "把 B 倒空".

use super::{Jugs, Pour};
use crate::answers::grammar::transfer::{Places, lexicon};
use crate::answers::grammar::{Cursor, Lexicon, Phrase, Sort, Term, Vocabulary};
use crate::{State, Words, words};

#[rustfmt::skip]
const WORDS: &Vocabulary = &[
    (Term::Fill, "fill|fill up|refill|装满|灌满|加满|注满|接满"),
    (Term::Empty, "empty|empty out|dump|drain|pour out|倒空|倒掉|清空"),
    (Term::Full, "until full|until it is full|直到装满|倒满"),
    (Term::Outside, "tap|faucet|drain|sink|水龙头"),
];

impl Jugs {
    pub(super) fn own_lexicon(&self) -> Lexicon {
        let mut lexicon = lexicon(&self.names);
        lexicon.add_words(WORDS);
        lexicon
    }

    pub(super) fn phrase(&self, cursor: &mut Cursor) -> Option<Phrase<'_>> {
        let places = Places {
            names: &self.names,
            capacities: &self.capacities,
        };
        let bare = |cursor: &mut Cursor| places.place(cursor).map(|(jug, _)| jug);
        let jug = |cursor: &mut Cursor| cursor.attempt(bare).or_else(|| cursor.bracketed(bare));
        let end = |cursor: &mut Cursor| {
            let jug = places
                .place(cursor)
                .map(|(jug, is_number)| (Some(jug), is_number));
            jug.or_else(|| cursor.has(Term::Outside).then_some((None, false)))
        };
        let route = |cursor: &mut Cursor| places.route(cursor, end, Some);
        let amount = |cursor: &mut Cursor| {
            let amount = cursor.count()?;
            cursor.has_here(Term::Unit);
            Some(amount)
        };
        let route_first = |cursor: &mut Cursor| {
            let pour = route(cursor)?;
            let told = |it: &mut Cursor| {
                amount(it).filter(|_| it.saw_verb && it.is_at_line_end() || it.unit.is_some())
            };
            Some((
                pour,
                cursor.bracketed(amount).or_else(|| cursor.attempt(told)),
            ))
        };
        let amount_first = |cursor: &mut Cursor| {
            let amount = amount(cursor)?;
            Some((route(cursor)?, Some(amount)))
        };
        // The verb stands before its jug in English, and may follow it in Chinese.
        let by_verb = |cursor: &mut Cursor, verb, side| {
            let first = cursor.attempt(|it| it.has(verb).then(|| jug(it))?);
            let own = first.or_else(|| {
                cursor.attempt(|it| jug(it).filter(|_| !it.text().is_ascii() && it.has(verb)))
            })?;
            let other = cursor.attempt(|it| it.has(side).then(|| end(it))?);
            cursor.saw_verb = true;
            Some((Some(own), other.and_then(|(other, _)| other)))
        };
        let fill = |it: &mut Cursor| {
            by_verb(it, Term::Fill, Term::From).map(|(to, from)| ((from, to), None))
        };
        let empty = |it: &mut Cursor| by_verb(it, Term::Empty, Term::To).map(|pour| (pour, None));
        let (pour, amount): (Pour, _) =
            cursor.longest([&route_first, &amount_first, &fill, &empty])?;
        let fills = cursor.has(Term::Full);
        let levels = cursor.attempt(|it| self.levels_after(it));
        let phrase = Phrase::text(self.write_pour(pour));
        Some(phrase.checked(move |before, after| {
            let short = pour
                .1
                .filter(|&jug| fills && after.values[jug] < self.capacities[jug]);
            let short = short.map(|jug| {
                words!(
                    "it does not fill {jug}",
                    "这一步没有把 {jug} 倒满",
                    jug = self.names.shown(jug)
                )
            });
            short.or_else(|| self.untruth(pour, amount, levels.as_deref(), before, after))
        }))
    }

    /// The level of each jug after a move, as in "→ (2, 3)". After a move that is itself in
    /// brackets, that would be the next move.
    fn levels_after(&self, cursor: &mut Cursor) -> Option<Vec<usize>> {
        cursor.sign_here(".");
        let is_pointed_at = cursor.token(Sort::Arrow).is_some() || cursor.sign_here("=-").is_some();
        let levels = |it: &mut Cursor| {
            self.capacities
                .iter()
                .map(|_| it.find(Cursor::digits_here))
                .collect()
        };
        cursor
            .bracketed(levels)
            .filter(|_| is_pointed_at || cursor.saw_verb || cursor.is_at_line_end())
    }

    fn untruth(
        &self,
        (from, to): Pour,
        amount: Option<usize>,
        levels: Option<&[usize]>,
        before: &State,
        after: &State,
    ) -> Option<Words> {
        let jug = from.or(to)?;
        let poured = before.values[jug].abs_diff(after.values[jug]) as usize;
        if let Some(said) = amount.filter(|&said| said != poured) {
            return Some(words!(
                "it pours {poured}, not {said}",
                "这一步倒的是 {poured}，不是 {said}"
            ));
        }
        let real = Vec::from_iter(after.values.iter().map(|&level| level as usize));
        let said = levels.filter(|&said| said != real)?;
        Some(words!(
            "it leaves {real:?} in the jugs, not {said:?}",
            "之后各壶是 {real:?}，不是 {said:?}"
        ))
    }
}
