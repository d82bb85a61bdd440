//! Trips as people write them: "farmer + chicken", "the farmer returns alone", "人带鸡过河".

use super::{BOAT, River};
use crate::grammar::{Convention, Cursor, Lexicon, Misfit, Phrase, Sort, Term, Unit, Vocabulary};
use crate::{Lang, State, words};
use fewest_model::{Move, Value};
use std::collections::BTreeMap;

#[rustfmt::skip]
const WORDS: &Vocabulary = &[
    (Term::And, "+|&|and|with|together with|along with|和|与|跟|及|同"),
    (Term::Carry, "take|takes|took|bring|brings|carry|carries|ferry|ferries|带|带着|载|载着|运|送"),
    (Term::Cross, "cross|crosses|crossed|across|over|row|rows|travel|travels|go|goes|come|comes|forward|\
        alone|together|by himself|by herself|the river|the bridge|river|bridge|to the other side|\
        去|过河|渡河|过去|过桥|划船|独自|一起|单独|空手|自己"),
    (Term::Back, "back|return|returns|returned|←|<-|<|回|返回|回来|回去"),
    (Term::Verb, "send|sends"),
    (Term::Filler, "bank|side|shore"),
];

/// What the words of one trip have said so far.
#[derive(Default)]
struct Told {
    load: BTreeMap<usize, Value>,
    from: Option<usize>,
    to: Option<usize>,
    goes_back: bool,
    /// Whether a verb came before any name, as in "take the goat": the one who rows is understood.
    is_order: bool,
    /// Whether the last word lets another traveller follow.
    is_open: bool,
}

fn plural(name: &str) -> String {
    let endings = [
        ("child", "children"),
        ("man", "men"),
        ("fe", "ves"),
        ("f", "ves"),
        ("y", "ies"),
        ("x", "xes"),
        ("s", "ses"),
    ];
    let inflect =
        |&(ending, plural): &(&str, &str)| Some(format!("{}{plural}", name.strip_suffix(ending)?));
    endings
        .iter()
        .find_map(inflect)
        .unwrap_or(format!("{name}s"))
}

impl River {
    pub(super) fn own_lexicon(&self) -> Lexicon {
        let mut lexicon = Lexicon::default();
        lexicon.add_words(WORDS);
        let names = &self.travellers.names;
        for (index, name) in names.all().iter().enumerate() {
            // The x of `2xcannibal` is part of the word.
            for form in [name.clone(), plural(name), format!("{name}s")] {
                if form == *name || !names.has(&form) {
                    lexicon.add(&form, Term::Piece(index));
                    lexicon.add(&format!("x{form}"), Term::Move(index));
                }
            }
        }
        for bank in 0..self.banks.len() {
            lexicon.add(self.banks.0.shown(bank), Term::Place(bank));
            lexicon.add(self.bank_words(bank).get(Lang::Zh), Term::Place(bank));
        }
        // Pictures have the first bank on the left.
        if self.banks.0.all() == ["near", "far"] {
            lexicon.add_words(&[
                (Term::Place(0), "left|左岸"),
                (Term::Place(1), "right|右岸"),
            ]);
        }
        lexicon
    }

    /// The text of a move, from the least position that it can be made in.
    pub(super) fn text_of(&self, rule: &Move) -> Option<String> {
        let tests = rule.condition.tests();
        let mut values = vec![0; self.variables];
        for test in tests {
            values[test.var] = test.values.iter().next()?;
        }
        let mut to = values.clone();
        for effect in &rule.effects {
            to[effect.var] = effect.value.eval(&values).ok()?.try_into().ok()?;
        }
        let (moves, cost) = (Vec::new(), 0);
        Some(
            self.write_trip(
                &self.trip(&State::new(values), &fewest_model::Step { moves, to, cost }),
            ),
        )
    }

    /// "dog", "2 cannibals", "2xcannibal", "cannibal × 2".
    fn travellers(cursor: &mut Cursor) -> Option<(usize, usize)> {
        let counted = |cursor: &mut Cursor| {
            let count = cursor.count()?;
            let fused = |it: &mut Cursor| {
                it.term_here(|term| match term {
                    Term::Move(group) => Some(group),
                    _ => None,
                })
            };
            let group = cursor.piece().or_else(|| fused(cursor));
            Some((
                group.or_else(|| cursor.has(Term::Times).then(|| cursor.piece())?)?,
                count,
            ))
        };
        let named = |cursor: &mut Cursor| {
            let group = cursor.piece()?;
            let count = cursor.attempt(|it| it.has_here(Term::Times).then(|| it.digits_here())?);
            Some((group, count.unwrap_or(1)))
        };
        cursor.longest([&named, &counted])
    }

    fn bank(cursor: &mut Cursor) -> Option<usize> {
        let bank = cursor.term(|term| match term {
            Term::Place(bank) => Some(bank),
            _ => None,
        })?;
        _ = ["bank", "side", "shore"]
            .iter()
            .any(|noun| cursor.has_words(noun));
        Some(bank)
    }

    /// Takes the next words of a trip.
    fn read_part(&self, cursor: &mut Cursor, told: &mut Told) -> Option<()> {
        let is_first = told.load.is_empty();
        let passenger = |cursor: &mut Cursor| {
            // Fewest sets its words for a trip off from the text by two spaces.
            let is_set_off = cursor.peek()?.gap >= 2;
            let is_joined = cursor.has(Term::And) || told.is_open || is_first;
            let (group, count) = Self::travellers(cursor)?;
            let total = (told.load.get(&group).copied().unwrap_or(0))
                .saturating_add(count.try_into().unwrap_or(Value::MAX));
            let is_listed = match cursor.unit {
                _ if is_joined => true,
                Some(Unit::Tuple) => true,
                _ if is_set_off => false,
                Some(Unit::Part)
                    if !cursor.has_plus_anywhere()
                        && total <= self.travellers.groups[group].count =>
                {
                    cursor.convention(&[Convention::Together, Convention::Apart])
                        == Convention::Together
                }
                _ => false,
            };
            is_listed.then_some((group, total))
        };
        // A verb before a colon heads the next trip.
        let verb = |cursor: &mut Cursor, wanted| {
            let found = cursor.attempt(|it| {
                (it.has(wanted) && (is_first || it.sign() != Some(':'))).then_some(())
            });
            found.is_some()
        };
        let source = |cursor: &mut Cursor| {
            let (is_marked, bank) = (cursor.has(Term::From), Self::bank(cursor)?);
            let mut onward = *cursor;
            (is_marked || onward.connector().is_some()).then_some(bank)
        };
        if let Some((group, total)) = cursor.attempt(passenger) {
            told.load.insert(group, total);
            told.is_open = false;
        } else if let Some(bank) = cursor.attempt(source) {
            told.from.replace(bank).is_none().then_some(())?;
        } else if let Some(bank) = cursor.attempt(|it| it.connector().and_then(|_| Self::bank(it)))
        {
            told.to.replace(bank).is_none().then_some(())?;
        } else {
            let said = [Term::Carry, Term::Back, Term::Cross]
                .into_iter()
                .find(|&term| verb(cursor, term))?;
            told.is_open |= said == Term::Carry;
            told.goes_back |= said == Term::Back;
            told.is_order |= is_first && cursor.sign() != Some(':');
            cursor.saw_verb = true;
        }
        Some(())
    }

    fn remark(&self, cursor: &mut Cursor) -> Option<Told> {
        let mut told = Told::default();
        cursor.attempt(|it| self.read_part(it, &mut told))?;
        while cursor.attempt(|it| self.read_part(it, &mut told)).is_some() {}
        told.load.is_empty().then_some(told)
    }

    pub(super) fn phrase(&self, cursor: &mut Cursor) -> Option<Phrase<'_>> {
        let mut told = Told::default();
        cursor.attempt(|it| it.token_here(Sort::Arrow));
        while cursor.attempt(|it| self.read_part(it, &mut told)).is_some() {}
        // A remark in brackets, such as "(back)", names nobody.
        if !told.load.is_empty()
            && let Some(remark) = cursor.bracketed(|it| self.remark(it))
        {
            told.goes_back |= remark.goes_back;
            (told.from, told.to) = (told.from.or(remark.from), told.to.or(remark.to));
        }
        cursor.attempt(|it| it.token_here(Sort::Arrow).filter(|_| it.is_at_line_end()));
        // A `+` that leads nowhere shows that a name was not understood.
        if cursor.sign() == Some('+') {
            return None;
        }
        let mut rowers = (0..self.boat.rowers.len()).filter(|&group| self.boat.rowers[group]);
        if let (true, Some(rower), None) = (told.is_order, rowers.next(), rowers.next())
            && self.travellers.groups[rower].count == 1
        {
            told.load.entry(rower).or_insert(1);
        }
        told.load.retain(|_, count| *count > 0);
        (!told.load.is_empty()).then(|| Phrase::one(move |state| self.resolve(&told, state)))
    }

    fn resolve(&self, told: &Told, state: &State) -> Result<String, Misfit> {
        let from = state.values[BOAT] as usize;
        let goes_nowhere = told.goes_back && from == 0 && self.boat.start == 0;
        if goes_nowhere || told.from.is_some_and(|said| said != from) {
            let bank = self.bank_words(from);
            return Err(words!("the boat is at {bank}", "船在{bank}", bank).into());
        }
        let load = Vec::from_iter(told.load.iter().map(|(&group, &count)| (group, count)));
        let load = self.write_party(&load).join("+");
        match told.to {
            None if self.banks.len() == 2 => Ok(load),
            Some(to) if self.banks.len() == 2 && to != from => Ok(load),
            Some(to) => Ok(format!("{load}>{}", self.banks.0.written(to))),
            None => Err(Misfit::Ambiguous(words!(
                "say which bank the boat goes to",
                "请写明船去哪一个岸"
            ))),
        }
    }
}
