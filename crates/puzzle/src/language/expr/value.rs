//! What an expression evaluates to while the position is still unknown.

use super::Diagnostic;
use crate::{Words, words};
use fewest_model::Expr;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

/// A value that no position changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Datum {
    Int(i64),
    Text(String),
    List(Vec<Datum>),
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                f.write_str(&items.join(","))
            }
        }
    }
}

/// A value that may depend on the position. `True` and `False` are 1 and 0.
#[derive(Clone, Debug)]
pub enum Val {
    Int(i64),
    /// An integer that is not a constant.
    Computed(Expr),
    Text(Arc<str>),
    List(Rc<List>),
    Choice(Rc<Choice>),
    Family(Rc<Family>),
    /// A list in which each number stands as many times as its expression says.
    /// It may not be a condition: `weight` alone is a mistake for `sum(weight)`.
    Attribute(Rc<[(i64, Expr)]>),
    /// An error to raise in the positions that use this value.
    Failed(Diagnostic),
}

/// A list whose length may depend on the position: it holds the items that are present.
#[derive(Clone, Debug)]
pub struct List {
    pub(super) items: Vec<Item>,
    pub(super) packing: Packing,
    /// Its order is no part of a position, so nothing may depend on it.
    pub(super) unordered: bool,
    /// It is a slice whose length may change from one turn of a loop to the next.
    pub(super) is_window: bool,
    nesting: u32,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// 1 where the item is in the list, else 0; `None` if it always is.
    pub present: Option<Expr>,
    pub value: Val,
}

/// What is known of which items are present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// All of them, by construction: comparing it with such a list of another length is a mistake.
    Fixed,
    /// The absent ones are all at the end.
    Front,
    /// The absent ones are all at the beginning.
    Back,
    Scattered,
}

/// One of several values, as the position decides.
#[derive(Debug)]
pub struct Choice {
    pub(super) selector: Selector,
    pub(super) options: Rc<[Val]>,
    /// For a cell's content: the names that it makes sense to compare it with.
    pub(super) vocabulary: Option<super::Vocabulary>,
    nesting: u32,
}

#[derive(Clone, Debug)]
pub(super) enum Selector {
    Index(Expr),
    /// A test for each option; exactly one holds.
    Cases(Vec<Expr>),
}

/// Travellers of one name who are told apart: a count that can be indexed, as in `wife[2]`.
#[derive(Debug)]
pub struct Family {
    pub(super) total: Expr,
    /// Sorted by key.
    pub(super) members: Vec<(Datum, Expr)>,
}

impl Item {
    pub(super) fn always(value: Val) -> Self {
        Self {
            present: None,
            value,
        }
    }

    pub(super) fn presence(&self) -> Expr {
        self.present.clone().unwrap_or_else(|| Expr::constant(1))
    }
}

impl List {
    pub fn new(mut items: Vec<Item>, packing: Packing) -> Self {
        items.retain_mut(|item| {
            let constant = item.present.as_ref().and_then(Expr::as_const);
            item.present.take_if(|_| constant.is_some());
            constant != Some(0)
        });
        Self {
            nesting: 1 + deepest(items.iter().map(|item| &item.value)),
            items,
            packing,
            unordered: false,
            is_window: false,
        }
    }

    pub fn fixed(values: impl IntoIterator<Item = Val>) -> Self {
        let items = values.into_iter().map(Item::always).collect();
        Self::new(items, Packing::Fixed)
    }

    pub fn unordered(self, unordered: bool) -> Self {
        Self { unordered, ..self }
    }

    /// Whether every item is present in every position.
    pub(super) fn is_full(&self) -> bool {
        self.packing == Packing::Fixed || self.items.iter().all(|item| item.present.is_none())
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Val> {
        self.items.iter().map(|item| &item.value)
    }
}

impl Choice {
    pub(super) fn new(selector: Selector, options: Rc<[Val]>) -> Self {
        Self {
            nesting: 1 + deepest(options.iter()),
            selector,
            options,
            vocabulary: None,
        }
    }
}

fn deepest<'a>(values: impl Iterator<Item = &'a Val>) -> u32 {
    values.map(Val::nesting).max().unwrap_or(0)
}

impl Val {
    /// `options[index]`, where `index` is always in range.
    pub fn one_of(index: Expr, options: &Rc<[Val]>) -> Self {
        if let Some(index) = index.as_const() {
            return options[index as usize].clone();
        }
        let numbers: Option<Vec<Expr>> = options.iter().map(Self::as_number).collect();
        match numbers {
            Some(numbers) => Expr::select(index, numbers).into(),
            None => Choice::new(Selector::Index(index), options.clone()).into(),
        }
    }

    /// Each member is a key and how many (0 or 1) of that traveller there are.
    pub fn family(mut members: Vec<(Datum, Expr)>) -> Self {
        let total = Expr::sum(members.iter().map(|(_, count)| count.clone()));
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Self::Family(Rc::new(Family { total, members }))
    }

    pub(super) fn as_number(&self) -> Option<Expr> {
        match self {
            Self::Int(value) => Some(Expr::constant(*value)),
            Self::Computed(expr) => Some(expr.clone()),
            Self::Family(family) => Some(family.total.clone()),
            _ => None,
        }
    }

    /// The same as a constant, if it is a plain integer or string.
    pub(super) fn as_atom(&self) -> Option<Datum> {
        match self {
            Self::Int(value) => Some(Datum::Int(*value)),
            Self::Text(text) => Some(Datum::Text(text.to_string())),
            _ => None,
        }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Attribute(_))
    }

    pub(super) fn nesting(&self) -> u32 {
        match self {
            Self::List(list) => list.nesting,
            Self::Choice(choice) => choice.nesting,
            _ => 0,
        }
    }

    /// Its type, for an error message.
    pub(super) fn described(&self) -> Words {
        match self {
            Self::Int(_) | Self::Computed(_) | Self::Family(_) => words!("a number", "数"),
            Self::Text(text) => words!("the name '{text}'", "名字“{text}”"),
            Self::List(_) | Self::Attribute(_) => words!("a list", "列表"),
            Self::Choice(_) | Self::Failed(_) => words!("a name", "名字"),
        }
    }
}

impl From<Expr> for Val {
    fn from(expr: Expr) -> Self {
        expr.as_const().map_or(Self::Computed(expr), Self::Int)
    }
}

impl From<List> for Val {
    fn from(list: List) -> Self {
        Self::List(Rc::new(list))
    }
}

impl From<Choice> for Val {
    fn from(choice: Choice) -> Self {
        Self::Choice(Rc::new(choice))
    }
}

impl From<&Datum> for Val {
    fn from(datum: &Datum) -> Self {
        match datum {
            Datum::Int(value) => Self::Int(*value),
            Datum::Text(text) => Self::Text(text.as_str().into()),
            Datum::List(items) => List::fixed(items.iter().map(Self::from)).into(),
        }
    }
}
