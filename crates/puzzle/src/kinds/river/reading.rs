//! Trips as people write them: "farmer + chicken", "the farmer returns alone", "人带鸡过河".

use super::{BOAT, River};
use crate::answers::grammar::{
    Convention, Cursor, Lexicon, Misfit, Phrase, Sort, Term, Unit, Vocabulary,
};
use crate::{Lang, State, words};
use fewest_model::{Move, Value};
use std::collections::BTreeMap;

#[rustfmt::skip]
const WORDS: &Vocabulary = &[
    (Term::And, "+|&|and|和|与|跟|及|同"),
    (Term::With, "with|together with|along with|taking|carrying|bringing|把|将"),
    (Term::Carry, "take|takes|took|bring|brings|brought|carry|carries|ferry|ferries|transport|transports|\
        带|带着|带上|载|载着|运|送"),
    (Term::Cross, "cross|crosses|crossed|row|rows|travel|travels|go|goes|come|comes|去|过河|渡河|过去|过桥|划船"),
    (Term::Return, "return|returns|returned|回|返回|回来|回去"),
    (Term::Across, "across|over|again|the river|the bridge|river|bridge|to the other side|to the other bank"),
    (Term::Forward, "forward|forwards"),
    (Term::Back, "back|←|<-|<"),
    (Term::Alone, "alone|by himself|by herself|by itself|on his own|on her own|empty-handed|\
        独自|独自一人|单独|空手|空船|自己"),
    (Term::Together, "together|一起"),
    (Term::Verb, "send|sends"),
    (Term::Filler, "bank|side|shore"),
];

const VERBS: [Term; 3] = [Term::Carry, Term::Return, Term::Cross];
const ADVERBS: [Term; 5] = [
    Term::Back,
    Term::Forward,
    Term::Alone,
    Term::Together,
    Term::Across,
];

/// What the words of one trip have said so far.
#[derive(Default)]
struct Told {
    load: BTreeMap<usize, Value>,
    from: Option<usize>,
    to: Option<usize>,
    /// Its [`VERBS`] and [`ADVERBS`].
    words: Vec<Term>,
    /// Whether a verb came before any name, as in "take the goat": the one who rows is understood.
    is_order: bool,
    /// Whether the last word lets another traveller follow.
    is_open: bool,
    /// Whether it is a whole sentence, as "Ann returns" is, which "and Bo" does not continue.
    is_closed: bool,
}

impl Told {
    fn says(&self, terms: &[Term]) -> bool {
        self.words.iter().any(|word| terms.contains(word))
    }

    fn goes_back(&self) -> bool {
        self.says(&[Term::Return, Term::Back])
    }

    /// Adds what further words say of the same trip.
    fn add(&mut self, more: Self) {
        self.words.extend(more.words);
        (self.from, self.to) = (self.from.or(more.from), self.to.or(more.to));
    }
}

/// Whether an English verb comes next. A sentence has one; in Chinese it may have several.
fn is_at_english_verb(cursor: &Cursor) -> bool {
    cursor.unit != Some(Unit::Tuple) && cursor.text().is_ascii() && cursor.is_at(&VERBS)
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
        let names = self.travellers.names.all();
        for (index, name) in names.iter().enumerate() {
            lexicon.add_name(name, Term::Piece(index));
        }
        for bank in 0..self.banks.len() {
            lexicon.add_name(self.banks.0.shown(bank), Term::Place(bank));
            lexicon.add_form(self.bank_words(bank).get(Lang::Zh), Term::Place(bank));
        }
        for (index, name) in names.iter().enumerate() {
            for form in [name.clone(), plural(name), format!("{name}s")] {
                lexicon.add_form(&form, Term::Piece(index));
                // The x of `2xcannibal` is part of the word.
                lexicon.add_form(&format!("x{form}"), Term::Move(index));
            }
        }
        lexicon.add_words(&[(Term::Place(self.boat.start), "original|starting|原岸")]);
        if let Some(rower) = self.only_rower() {
            lexicon.add_words(&[(Term::Piece(rower), "he|she|他|她")]);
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
            let mut name = *cursor;
            let is_name = name.piece().is_some();
            let count = cursor.count()?;
            let fused = |it: &mut Cursor| {
                it.term_here(|term| match term {
                    Term::Move(group) => Some(group),
                    _ => None,
                })
            };
            // Where travellers go by numbers, `1 2` is two of them.
            let group = (!is_name).then(|| cursor.piece()).flatten();
            let group = group.or_else(|| fused(cursor));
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

    /// Takes the next traveller of a trip.
    fn read_passenger(&self, cursor: &mut Cursor, told: &mut Told) -> Option<()> {
        // Fewest sets its words for a trip off from the text by two spaces.
        let is_set_off = cursor.peek()?.gap >= 2;
        let is_after_comma = cursor.sort() == Some(Sort::Comma);
        let had_verb = cursor.saw_verb;
        let is_with = cursor.has(Term::With);
        let (is_added, is_first) = (cursor.has(Term::And), told.load.is_empty());
        let (group, count) = Self::travellers(cursor)?;
        let total = (told.load.get(&group).copied().unwrap_or(0))
            .saturating_add(count.try_into().unwrap_or(Value::MAX));
        let begins_sentence = told.is_closed && (is_added || is_after_comma)
            || told.says(&VERBS) && !is_first && is_at_english_verb(cursor);
        let is_aboard = match cursor.unit {
            Some(Unit::Tuple) => true,
            _ if is_with || told.is_open => true,
            _ if begins_sentence => false,
            _ if is_added || is_first => true,
            Some(Unit::Part)
                if !is_set_off
                    && !cursor.has_plus_anywhere()
                    && total <= self.travellers.groups[group].count =>
            {
                // One sentence, or one numbered step, is one trip.
                let rest = std::iter::successors(Some(*cursor), |it| Some(it.next()));
                let has_verb = told.says(&VERBS)
                    || rest.take(cursor.end - cursor.at).any(|it| it.is_at(&VERBS));
                let options = [Convention::Together, Convention::Apart];
                let count = if has_verb || cursor.next_item.is_some() {
                    1
                } else {
                    2
                };
                cursor.convention(&options[..count]) == Convention::Together
            }
            _ => false,
        };
        is_aboard.then(|| {
            told.load.insert(group, total);
            // "Move the goat" and "把鸡带回来" are orders too.
            told.is_order |= is_first && (is_with || cursor.saw_verb && !had_verb);
            (told.is_open, told.is_closed) = (false, false);
        })
    }

    /// Takes all who travel from brackets that belong to a verb: "cross(ann, bo)", "(ann, bo) cross".
    fn read_bracketed(&self, cursor: &mut Cursor, told: &mut Told) -> Option<()> {
        (told.load.is_empty() && cursor.unit != Some(Unit::Tuple)).then_some(())?;
        let party = cursor.bracketed(|it| Some(self.told(it)))?;
        let has_verb = !told.words.is_empty() || cursor.is_at(&VERBS) || cursor.is_at(&ADVERBS);
        (has_verb && party.words.is_empty() && !party.load.is_empty())
            .then(|| (told.load, told.is_open) = (party.load, false))
    }

    fn read_bank(cursor: &mut Cursor, told: &mut Told) -> Option<()> {
        let source = |cursor: &mut Cursor| {
            let (is_marked, bank) = (cursor.has(Term::From), Self::bank(cursor)?);
            let mut onward = *cursor;
            (is_marked || onward.connector().is_some()).then_some(bank)
        };
        let (said, bank) = match cursor.attempt(source) {
            Some(bank) => (&mut told.from, bank),
            None => (
                &mut told.to,
                cursor.connector().and_then(|_| Self::bank(cursor))?,
            ),
        };
        said.is_none().then(|| *said = Some(bank))
    }

    fn read_word(cursor: &mut Cursor, told: &mut Told) -> Option<()> {
        let is_first = told.load.is_empty();
        let is_after_space = cursor.unit != Some(Unit::Tuple) && !cursor.is_glued();
        if told.says(&VERBS) && is_at_english_verb(cursor)
            || told.says(&[Term::Cross, Term::Return]) && is_after_space && cursor.is_at(&VERBS)
        {
            return None;
        }
        let said = cursor
            .term(|term| (VERBS.contains(&term) || ADVERBS.contains(&term)).then_some(term))?;
        // A verb before a colon heads the next trip.
        let is_heading = cursor.sign() == Some(':');
        (is_first || !is_heading).then(|| {
            told.words.extend((!told.says(&[said])).then_some(said));
            told.is_open |= said == Term::Carry;
            told.is_closed |= !is_first && matches!(said, Term::Cross | Term::Return);
            told.is_order |= is_first && !is_heading;
            cursor.saw_verb = true;
        })
    }

    /// Takes words for as long as they tell of one trip.
    fn told(&self, cursor: &mut Cursor) -> Told {
        let mut told = Told::default();
        while (cursor.attempt(|it| self.read_passenger(it, &mut told)))
            .or_else(|| cursor.attempt(|it| self.read_bracketed(it, &mut told)))
            .or_else(|| cursor.attempt(|it| Self::read_bank(it, &mut told)))
            .or_else(|| cursor.attempt(|it| Self::read_word(it, &mut told)))
            .is_some()
        {}
        told
    }

    /// Words of a trip that name nobody.
    fn remark(&self, cursor: &mut Cursor) -> Option<Told> {
        let start = cursor.at;
        Some(self.told(cursor)).filter(|told| cursor.at > start && told.load.is_empty())
    }

    /// The one traveller who can row, if there is no other.
    fn only_rower(&self) -> Option<usize> {
        let mut rowers = (0..self.boat.rowers.len()).filter(|&group| self.boat.rowers[group]);
        let rower = rowers.next().filter(|_| rowers.next().is_none())?;
        (self.travellers.groups[rower].count == 1).then_some(rower)
    }

    pub(super) fn phrase(&self, cursor: &mut Cursor) -> Option<Phrase<'_>> {
        let is_after_arrow = cursor.token_here(Sort::Arrow).is_some();
        let mut told = self.told(cursor);
        if !told.load.is_empty()
            && let Some(remark) = cursor.bracketed(|it| self.remark(it))
        {
            told.add(remark);
        }
        // "Take the goat and cross" is one trip.
        let is_only_loaded = told.words == [Term::Carry] && told.to.is_none();
        let sequel = cursor.attempt(|it| {
            (is_only_loaded && it.has_here(Term::And)).then_some(())?;
            self.remark(it)
                .filter(|sequel| !sequel.says(&[Term::Alone]))
        });
        let arrow = cursor.attempt(|it| it.token_here(Sort::Arrow).filter(|_| it.is_at_line_end()));
        // Where other trips have `←`, this says which way.
        if (is_after_arrow || arrow.is_some()) && cursor.has_compass_anywhere() {
            told.words.push(Term::Forward);
        }
        // A `+` that leads nowhere shows that a name was not understood.
        if cursor.sign() == Some('+') {
            return None;
        }
        if let Some(rower) = self.only_rower().filter(|_| told.is_order) {
            told.load.entry(rower).or_insert(1);
        }
        told.load.retain(|_, count| *count > 0);
        if told.load.is_empty() {
            return None;
        }
        match (sequel, self.only_rower()) {
            // "Take the goat and return" is two from the first bank, and one from the other.
            (Some(mut sequel), Some(rower)) if sequel.goes_back() => {
                sequel.load.insert(rower, 1);
                return Some(Phrase::many(2, move |index, state| {
                    let bank = state.values[BOAT] as usize;
                    match index {
                        0 => self.resolve(&told, state),
                        _ if bank == sequel.to.unwrap_or(self.boat.start) => Ok(String::new()),
                        _ => self.resolve(&sequel, state),
                    }
                }));
            }
            (sequel, _) => told.add(sequel.unwrap_or_default()),
        }
        Some(Phrase::one(move |state| self.resolve(&told, state)))
    }

    fn resolve(&self, told: &Told, state: &State) -> Result<String, Misfit> {
        let from = state.values[BOAT] as usize;
        let goes_nowhere = told.goes_back() && from == 0
            || told.says(&[Term::Forward]) && from + 1 == self.banks.len();
        if goes_nowhere && self.boat.start == 0 || told.from.is_some_and(|said| said != from) {
            let bank = self.bank_words(from);
            return Err(words!("the boat is at {bank}", "船在{bank}", bank).into());
        }
        let aboard: u64 = told.load.values().copied().map(u64::from).sum();
        if aboard > 1 && told.says(&[Term::Alone]) {
            return Err(words!(
                "it puts {aboard} in the boat, so nobody is alone",
                "船上有 {aboard} 个，并不是独自过河"
            )
            .into());
        } else if aboard == 1 && told.says(&[Term::Together]) {
            return Err(words!(
                "it names only one to go together",
                "说是一起过河，却只有一个"
            )
            .into());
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
