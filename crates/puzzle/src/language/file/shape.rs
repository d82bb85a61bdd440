//! The shapes that values may have: one description for the check of keys and for the schema.

use super::keys::{BOARD, BOARD_MOVE, COMMON, CONSEQUENCE};
use super::{Data, Item, Table, Text, keyword};
use crate::language::error::Result;
use crate::{Error, words};

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// Any value but a table.
    Any,
    Text,
    Flag,
    Integer,
    Word(&'static [&'static str]),
    List(&'static Shape),
    /// A table with these keys and no others.
    Keys(&'static [Key]),
    /// A table with these keys, whose other keys are the author's own names.
    Named(&'static [Key], &'static Shape),
    Either(&'static [Shape]),
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// What an editor shows for it.
    pub about: &'static str,
}

pub(crate) const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

impl Shape {
    /// The item with its known keys spelled as the shape spells them. Types are left to its reader.
    fn conform(self, item: &Item) -> Result<Item> {
        let data = match (self.choose(&item.data), &item.data) {
            (Some(Self::List(shape)), Data::List(entries)) => {
                let entries = entries.iter().map(|entry| shape.conform(entry));
                Data::List(entries.collect::<Result<_>>()?)
            }
            // One table may stand for a list of one.
            (Some(Self::List(shape)), _) => return shape.conform(item),
            (Some(Self::Keys(keys)), Data::Table(table)) => {
                Data::Table(conform(table, keys, |item| Err(unknown(item, keys)))?)
            }
            (Some(Self::Named(keys, shape)), Data::Table(table)) => {
                Data::Table(conform(table, keys, |item| shape.conform(item))?)
            }
            _ => return Ok(item.clone()),
        };
        Ok(Item {
            data,
            ..item.clone()
        })
    }

    /// The alternative that describes the inside of a list or a table.
    fn choose(self, data: &Data) -> Option<Self> {
        match (self, data) {
            (Self::Either(shapes), _) => {
                let chosen = || shapes.iter().filter_map(|shape| shape.choose(data));
                let is_table = |shape: &Self| !matches!(shape, Self::List(_));
                chosen().find(is_table).or_else(|| chosen().next())
            }
            (Self::List(_), Data::List(_) | Data::Table(_)) => Some(self),
            (Self::Keys(_) | Self::Named(..), Data::Table(_)) => Some(self),
            _ => None,
        }
    }
}

/// The table with `keys` spelled as they are there; `other` deals with the rest.
pub(crate) fn conform(
    table: &Table,
    keys: &[Key],
    other: impl Fn(&Item) -> Result<Item>,
) -> Result<Table> {
    let mut items = Vec::with_capacity(table.items.len());
    let mut seen = Vec::new();
    for item in table.items.iter() {
        let spelled = |key: &&Key| keyword(&item.key, [key.name]).is_some();
        let Some(&Key { name, shape, .. }) = keys.iter().find(spelled) else {
            items.push(other(item)?);
            continue;
        };
        if seen.contains(&name) {
            let cause = words!("`{name}` is given twice", "`{name}` 出现了两次");
            return Err(item
                .key
                .error(cause)
                .hint(words!("keep one of them", "请只保留一个")));
        }
        seen.push(name);
        let mut item = shape.conform(item)?;
        if item.key.as_str() != name {
            item.key = Text::derived(name, item.key.span());
        }
        items.push(item);
    }
    Ok(Table {
        items: items.into(),
        span: table.span,
    })
}

pub(crate) fn unknown(item: &Item, keys: &[Key]) -> Error {
    let name = &item.key;
    let error = name.error(words!("unknown key `{name}`", "未知的键 `{name}`"));
    let has = |keys: &[Key], name: &str| keys.iter().any(|key| key.name == name);
    let is_in_board_rule = has(keys, "pattern");
    if has(COMMON, name) || (is_in_board_rule || has(keys, "side")) && has(BOARD, name) {
        return error.hint(words!(
            "`{name}` belongs at the top of the file, above the first [heading]",
            "`{name}` 应写在文件开头，第一个 [标题] 之前"
        ));
    } else if is_in_board_rule && has(BOARD_MOVE, name) {
        return error.hint(words!(
            "a move may have `{name}`, but a consequence may not",
            "`{name}` 只能用在走法里，不能用在连锁反应里"
        ));
    } else if is_in_board_rule && has(CONSEQUENCE, name) {
        return error.hint(words!(
            "a consequence, under `then`, may have `{name}`, but a move may not",
            "`{name}` 只能用在 `then` 的连锁反应里，不能用在走法里"
        ));
    }
    error.suggest(name, keys.iter().map(|key| key.name))
}
