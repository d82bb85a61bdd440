//! Layers that show only once they are on top.
//!
//! Where counting leaves one possibility they are filled in, and the puzzle is like any other.
//! Otherwise their sign is one more piece, and the model says what it may stand for.

use super::deal::{self, Count};
use super::setup::{Setup, Take, Written, capacities, goal_called, written_stacks};
use crate::context::Context;
use crate::kinds::names::{check_count, split_at_sign, written};
use crate::language::error::{Result, Span};
use crate::language::expr::Datum;
use crate::language::file::{Text, plain_form};
use crate::{Error, Words, words};
use std::collections::BTreeMap;

type Census = BTreeMap<Datum, usize>;

/// The hidden layers of a level that has some.
pub struct Hidden {
    pub sign: String,
    layers: usize,
    /// Some of the ways that they could be, in any order; none once they are filled in.
    pub bags: Vec<Vec<Datum>>,
    /// What they all are, if counting shows that.
    pub filling: Option<Datum>,
}

fn census(stacks: &Written) -> Census {
    let mut census = Census::new();
    for piece in stacks.iter().flat_map(|(pieces, _)| pieces).flatten() {
        *census.entry(piece.clone()).or_default() += 1;
    }
    census
}

impl Hidden {
    /// Where the start or `from` hides something, makes `stacks` the level to solve, since `from`
    /// may show names that the start does not.
    pub fn read(context: &Context, stacks: &mut Written, span: Span) -> Result<Option<Self>> {
        let Some(item) = context.table.get("hidden") else {
            return Ok(None);
        };
        let sign = item.text()?.to_string();
        let mark = Datum::Text(sign.clone());
        let mut usual = census(stacks);
        let is_known = usual.remove(&mark).is_none();
        let goal = match (context.table.get("goal"), goal_called("sorted", context)) {
            (Some(goal), None) if !is_known && goal_called("empty", context).is_none() => {
                written_stacks(context, goal)?
            }
            _ => Written::new(),
        };
        let mut span = span;
        if let Some(from) = &context.from {
            let names = usual.keys().cloned().chain(census(&goal).into_keys());
            let level = level_of(from, &Vec::from_iter(names.chain([mark.clone()])));
            if is_known && !census(&level).contains_key(&mark) {
                return Ok(None);
            }
            check_is_same_level(context, from, stacks, &level, &usual)?;
            (*stacks, span) = (level, from.span());
        }
        let mut seen = census(stacks);
        let Some(layers) = seen.remove(&mark) else {
            return Ok(None);
        };
        let shows_all = !goal.is_empty() && goal.iter().all(|(pieces, _)| pieces.is_some());
        let mut hidden = Self {
            sign,
            layers,
            bags: Vec::new(),
            filling: None,
        };
        let capacity = goal_called("sorted", context).and(context.table.get("capacity"));
        let (bags, is_sure) = match capacity {
            _ if context.table.get("leave").is_some() => return Err(hidden.uncountable().at(span)),
            _ if is_known => (hidden.rest_of(usual, &seen), true),
            _ if shows_all => (hidden.rest_of(census(&goal), &seen), true),
            Some(item) => {
                let count = match context.table.flag("table")? {
                    true => layers + seen.values().sum::<usize>(),
                    false => stacks.len(),
                };
                hidden.dealt(&seen, &capacities(context, item, count)?)
            }
            None => return Err(hidden.uncountable().at(span)),
        };
        let bag = (bags.first()).ok_or_else(|| hidden.impossible(&seen).at(span))?;
        if is_sure && bag.iter().all(|name| *name == bag[0]) {
            let pieces = stacks.iter_mut().flat_map(|(pieces, _)| pieces).flatten();
            (pieces.filter(|piece| **piece == mark)).for_each(|piece| piece.clone_from(&bag[0]));
            hidden.filling = Some(bag[0].clone());
        } else {
            hidden.bags = bags;
        }
        Ok(Some(hidden))
    }

    /// What is left of `all` beside what is seen, if that is just as much as is hidden.
    fn rest_of(&self, mut all: Census, seen: &Census) -> Vec<Vec<Datum>> {
        for (name, &count) in seen {
            match all.get_mut(name) {
                Some(total) if *total >= count => *total -= count,
                _ => return Vec::new(),
            }
        }
        let bag = Vec::from_iter(all.into_iter().flat_map(|(name, count)| vec![name; count]));
        Vec::from_iter((bag.len() == self.layers).then_some(bag))
    }

    /// Some bags with which each name fills whole stacks, and whether there can be no other.
    fn dealt(&self, seen: &Census, capacities: &[usize]) -> (Vec<Vec<Datum>>, bool) {
        let (names, counts): (Vec<&Datum>, Vec<usize>) = seen.iter().unzip();
        let name = |index: usize| match index.checked_sub(names.len()) {
            None => names[index].clone(),
            Some(unseen) => Datum::Text(format!("{}{}", self.sign, unseen + 1)),
        };
        let bag = |totals: Vec<usize>| {
            let more = |(index, total)| vec![name(index); total - counts.get(index).unwrap_or(&0)];
            Vec::from_iter(totals.into_iter().enumerate().flat_map(more))
        };
        match deal::count(&counts, self.layers, capacities) {
            Count::Impossible => (Vec::new(), true),
            Count::Certain(index) => (vec![vec![name(index); self.layers]], true),
            Count::Open(drawn) => (drawn.into_iter().map(bag).collect(), false),
        }
    }

    /// The names that a position does not have yet, with the sign last.
    pub fn other_names(&self) -> impl Iterator<Item = Datum> {
        let sign = self.filling.is_none().then(|| self.sign.clone());
        (self.bags.iter().flatten().cloned()).chain(sign.map(Datum::Text))
    }

    pub fn is_sign(&self, name: &str) -> bool {
        is_sign(name, &self.sign)
    }

    /// Says that counting filled them in, if it did.
    pub fn note(&self) -> Option<Words> {
        let (sign, name, layers) = (&self.sign, self.filling.as_ref()?, self.layers);
        Some(match layers {
            1 => words!(
                "The one `{sign}` was filled in as {name}, which is all that counting leaves.",
                "按数量推算，唯一的 `{sign}` 只能是 {name}，已经填上。"
            ),
            _ => words!(
                "The {layers} `{sign}` were filled in as {name}, which is all that counting leaves.",
                "按数量推算，{layers} 个 `{sign}` 只能都是 {name}，已经填上。"
            ),
        })
    }

    fn uncountable(&self) -> Error {
        let sign = &self.sign;
        Error::new(words!(
            "nothing says what could lie under a `{sign}`",
            "无从知道 `{sign}` 可能是什么"
        ))
        .hint(words!(
            "give `capacity` with goal = \"sorted\", or a goal that shows every piece; `leave` cannot be used",
            "请写 `capacity` 和 goal = \"sorted\"，或者给出列明全部物件的目标；不能使用 `leave`"
        ))
    }

    fn impossible(&self, seen: &Census) -> Error {
        let (sign, layers) = (&self.sign, self.layers);
        let counted = |(name, count)| words!("{count} of `{name}`", "{count} 个 `{name}`");
        Error::new(words!(
            "whatever is hidden, the numbers cannot come out right: there are {seen} and {layers} of `{sign}`",
            "无论看不见的是什么，数量都对不上：现在有 {seen} 和 {layers} 个 `{sign}`",
            seen = Words::list(seen.iter().map(counted))
        ))
        .hint(words!(
            "look for a name that is misspelt or taken for a similar one, and write one `{sign}` for each hidden layer",
            "请检查有没有写错或把相近的两种弄混；每个看不见的格子都要写一个 `{sign}`"
        ))
    }
}

fn is_sign(name: &str, sign: &str) -> bool {
    name.chars()
        .map(plain_form)
        .eq(sign.chars().map(plain_form))
}

/// The stacks of a position's text. A name that is none of `known` is new.
fn level_of(text: &Text, known: &[Datum]) -> Written {
    let has_numbers = matches!(known.first(), Some(Datum::Int(_)));
    let piece = |name: &str| {
        let find = |is_meant: &dyn Fn(&str) -> bool| {
            (known.iter()).find(|known| is_meant(&written(&known.to_string())))
        };
        let found = find(&|known| is_sign(name, known));
        let found = found.or_else(|| find(&|known| known.eq_ignore_ascii_case(name)));
        let number = || name.parse().ok().filter(|_| has_numbers).map(Datum::Int);
        (found.cloned().or_else(number)).unwrap_or_else(|| Datum::Text(name.to_owned()))
    };
    let stack = |part: &str| {
        let pieces = part.split_whitespace().map(piece).collect();
        (Some(pieces), text.span_of_part(part))
    };
    split_at_sign(text, '|').into_iter().map(stack).collect()
}

/// `from` must have as many layers as the start, and at least the pieces that show there.
fn check_is_same_level(
    context: &Context,
    from: &Text,
    start: &Written,
    level: &Written,
    shown: &Census,
) -> Result<()> {
    if !context.table.flag("table")? {
        check_count("from", level.len(), start.len(), from.span())?;
    }
    let found = census(level);
    let [count, wanted] = [&found, &census(start)].map(|it| it.values().sum::<usize>());
    let hides_less = |(name, count): &(&Datum, &usize)| found.get(*name).unwrap_or(&0) < *count;
    let starts_hidden = shown.values().sum::<usize>() < wanted;
    let cause = match shown.iter().find(hides_less).filter(|_| starts_hidden) {
        _ if count != wanted => words!(
            "the position has {count} layers, and the puzzle has {wanted}",
            "这个局面里有 {count} 格，而谜题里是 {wanted} 格"
        ),
        Some((name, count)) => words!(
            "the position has fewer of `{name}` than the {count} that the start shows",
            "这个局面里的 `{name}` 比起始局面里看得见的 {count} 个还少"
        ),
        None => return Ok(()),
    };
    Err(from.error(cause).hint(words!(
        "copy the position, and change only the layers that have appeared",
        "请照抄局面，只改动已经露出来的那些格子"
    )))
}

impl Setup {
    /// The piece that stands for a layer which is not known.
    pub fn hidden_piece(&self) -> Option<usize> {
        let is_open = self.hidden.as_ref()?.filling.is_none();
        is_open.then(|| self.pieces.len() - 1)
    }

    /// How many there can be of a piece, once every layer is known.
    pub fn most_of(&self, piece: usize) -> usize {
        match self.hidden_piece() {
            Some(hidden) if piece == hidden => 0,
            // With capacities, the bags are only some of the possibilities.
            Some(hidden) if self.capacities.is_some() => self.counts[piece] + self.counts[hidden],
            _ => {
                let bags = self.hidden.iter().flat_map(|hidden| &hidden.bags);
                let more = bags
                    .take(1)
                    .flatten()
                    .filter(|&it| *it == self.pieces[piece]);
                self.counts[piece] + more.count()
            }
        }
    }

    /// What the model needs to guess at those layers.
    pub fn unknowns(&self) -> Option<fewest_model::Hidden> {
        let value = |piece: usize| piece as u32 + 1;
        let of_name = |name| self.pieces.iter().position(|it| it == name).map(value);
        let bags = self.hidden.iter().flat_map(|hidden| &hidden.bags);
        Some(fewest_model::Hidden {
            value: value(self.hidden_piece()?),
            bags: (bags.map(|bag| bag.iter().filter_map(of_name).collect())).collect(),
        })
    }

    /// A player must be able to tell which moves are legal from what shows.
    pub fn check_moves_are_plain(&self, context: &Context) -> Result<()> {
        let reads = |name| self.moves_see(name, context).then_some(name);
        let keys = [
            self.has_table.then_some("table"),
            (self.take == Take::Any).then_some("take = \"any\""),
            (!self.never.is_empty()).then_some("never"),
            reads("below"),
            reads("stacks"),
        ];
        let Some((key, _)) = keys.into_iter().flatten().next().zip(self.hidden_piece()) else {
            return Ok(());
        };
        let cause = words!(
            "`{key}` cannot be used while layers are hidden",
            "还有看不见的格子时，不能使用 `{key}`"
        );
        Err(Error::new(cause).at(self.span).hint(words!(
            "write what the hidden layers are, or let moves depend only on the pieces on top",
            "请写出那些格子是什么，或者让走法只取决于最上面的物件"
        )))
    }
}
