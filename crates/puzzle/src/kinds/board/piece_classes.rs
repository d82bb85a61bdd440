//! The pieces of a board, and the values that stand for them in a cell.
//!
//! 0 is an empty cell. Identical pieces form a class, which has one value for each cell of its
//! shape; a piece that is no block has a shape of one cell.

use super::picture::{EMPTY, OFF, UNNAMED, plain_name};
use crate::language::error::{Result, Span};
use crate::language::file::{Data, Item};
use crate::{Error, words};
use fewest_model::{Value, ValueSet};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

pub(super) const VACANT: Value = 0;

/// Rows down and columns right from a piece's first cell to each of its cells, in reading order.
pub(super) type Shape = Vec<(isize, isize)>;

/// An index into [`PieceClasses::names`].
pub(super) type PieceId = usize;

#[derive(Clone, Default)]
pub(super) struct PieceClasses {
    pub names: Vec<String>,
    pub all: Vec<Class>,
    /// Names that only other variants give to a piece. Shared rules may mention them.
    pub absent: HashSet<String>,
    /// With blocks, the names that several blocks of one cell share. Their pieces are consecutive.
    pub singles: HashSet<String>,
    ids: HashMap<String, PieceId>,
    class_of_piece: Vec<usize>,
    /// From value 1.
    class_of_value: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Class {
    pub shape: Shape,
    /// The value of the shape's first cell.
    pub first: Value,
    pub members: Vec<PieceId>,
    /// Whether expressions see its members' one name, or `*`.
    pub is_named: bool,
}

impl Class {
    pub fn values(&self) -> Range<Value> {
        self.first..self.first + self.shape.len() as Value
    }
}

impl PieceClasses {
    /// Adds a class with no members yet.
    pub fn add_class(&mut self, shape: Shape, is_named: bool) -> usize {
        let (class, first) = (self.all.len(), self.size());
        self.class_of_value.extend(shape.iter().map(|_| class));
        let members = Vec::new();
        self.all.push(Class {
            shape,
            first,
            members,
            is_named,
        });
        class
    }

    pub fn add_member(&mut self, class: usize, name: &str) {
        self.ids.entry(name.to_owned()).or_insert(self.names.len());
        self.all[class].members.push(self.names.len());
        self.names.push(name.to_owned());
        self.class_of_piece.push(class);
    }

    /// Adds a piece of one cell, unless it is known.
    pub fn add_piece(&mut self, name: &str) {
        if self.id(name).is_none() {
            let class = self.add_class(vec![(0, 0)], true);
            self.add_member(class, name);
        }
    }

    /// The same classes, where each of `names` that is a nameless block stands for all like it.
    pub fn answering_to(&self, names: &[String]) -> Self {
        let mut classes = self.clone();
        for (name, piece) in names.iter().filter_map(|name| Some((name, self.id(name)?))) {
            let class = &mut classes.all[self.class_of_piece[piece]];
            if !std::mem::replace(&mut class.is_named, true) {
                class.members = vec![piece];
            }
            classes.absent.insert(name.clone());
        }
        classes
    }

    /// How many values a cell has.
    pub fn size(&self) -> u32 {
        self.class_of_value.len() as u32 + 1
    }

    /// Every value but that of an empty cell.
    pub fn occupied(&self) -> ValueSet {
        ValueSet::range(1..self.size())
    }

    pub fn id(&self, name: &str) -> Option<PieceId> {
        self.ids.get(name).copied()
    }

    pub fn class_of_piece(&self, piece: PieceId) -> &Class {
        &self.all[self.class_of_piece[piece]]
    }

    /// `value` must not be that of an empty cell.
    pub fn class_of_value(&self, value: Value) -> &Class {
        &self.all[self.class_of_value[value as usize - 1]]
    }

    /// What an expression sees in a cell with this value.
    pub fn seen_as(&self, value: Value) -> &str {
        if value == VACANT {
            return EMPTY;
        }
        let class = self.class_of_value(value);
        if class.is_named {
            &self.names[class.members[0]]
        } else {
            UNNAMED
        }
    }

    /// The values that an expression sees as `name`.
    pub fn values_seen_as(&self, name: &str) -> ValueSet {
        match self.id(name).map(|piece| self.class_of_piece(piece)) {
            Some(class) if class.is_named => ValueSet::range(class.values()),
            _ => (0..self.size())
                .filter(|&value| self.seen_as(value) == name)
                .collect(),
        }
    }

    /// The value of the first cell of a named piece; `None` for one that is absent here.
    pub fn first_value(&self, name: &str, span: Span) -> Result<Option<Value>> {
        match self.id(name) {
            Some(piece) => Ok(Some(self.class_of_piece(piece).first)),
            None if self.absent.contains(name) => Ok(None),
            None => Err(self.unknown(name, span)),
        }
    }

    /// The first values of the pieces that a list names.
    pub fn listed(&self, list: &Item) -> Result<ValueSet> {
        if list.one_or_more().is_empty() {
            let cause = words!("this list names no piece", "这个列表里一个棋子也没有");
            return Err(list.error(cause).hint(words!(
                "name one, or leave the list out",
                "请写上棋子，或删掉这个列表"
            )));
        }
        let value = |item: &Item| self.first_value(&piece_name(item)?, item.span);
        list.one_or_more()
            .iter()
            .map(value)
            .filter_map(Result::transpose)
            .collect()
    }

    pub fn unknown(&self, name: &str, span: Span) -> Error {
        let cause = match name {
            EMPTY | OFF => words!("`{name}` is not a piece", "`{name}` 不是棋子"),
            _ => words!(
                "there is no piece `{name}` on this board",
                "棋盘上没有 `{name}` 这个棋子"
            ),
        };
        let hint = words!("the start has no pieces", "起始图案里没有任何棋子");
        Error::new(cause)
            .at(span)
            .hint(hint)
            .suggest(name, &self.names)
    }
}

/// A piece's name in a list, where a numbered tile may go without quotes.
pub(super) fn piece_name(item: &Item) -> Result<String> {
    match item.data {
        Data::Integer(number) => Ok(number.to_string()),
        _ => Ok(plain_name(item.text()?.trim()).replace(char::is_whitespace, "_")),
    }
}
