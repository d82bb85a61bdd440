//! The values of a file, with typed access that explains what it wanted.

use super::{Text, plain_form};
use crate::language::error::{Result, Span};
use crate::{Error, Words, words};
use std::sync::Arc;

/// A value and the key it stands under. The entries of a list share the list's key.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub key: Text,
    pub span: Span,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Text(Text),
    Integer(i64),
    Flag(bool),
    List(Arc<[Item]>),
    Table(Table),
}

/// Items in the order of the file.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub items: Arc<[Item]>,
    /// What to point at when a key is missing.
    pub span: Span,
}

impl Item {
    pub fn error(&self, cause: Words) -> Error {
        Error::new(cause).at(self.span)
    }

    /// The error for a value of the wrong type; `wanted` is such as "a list of names".
    pub fn wrong_type(&self, wanted: Words) -> Error {
        let found = match self.data {
            Data::Text(_) => words!("text", "文本"),
            Data::Integer(_) => words!("a number", "数字"),
            Data::Flag(_) => words!("true or false", "布尔值"),
            Data::List(_) => words!("a list", "列表"),
            Data::Table(_) => words!("a table", "表"),
        };
        let key = &self.key;
        self.error(words!(
            "`{key}` needs {wanted} here, not {found}",
            "`{key}` 在这里需要{wanted}，而不是{found}",
            wanted,
            found
        ))
    }

    /// The error for a key that does nothing where it stands; `why` is the hint.
    pub fn no_effect(&self, why: Words) -> Error {
        let key = &self.key;
        let cause = words!("`{key}` has no effect here", "`{key}` 在这里不起作用");
        key.error(cause).hint(why)
    }

    pub fn text(&self) -> Result<&Text> {
        match &self.data {
            Data::Text(text) => Ok(text),
            _ => Err(self
                .wrong_type(words!("text", "文本"))
                .hint(words!("write it in quotes", "请加上引号"))),
        }
    }

    /// Text for people: one text, or a table of `en` and `zh`.
    pub fn words(&self) -> Result<Words> {
        let Data::Table(table) = &self.data else {
            let text = self.text()?.as_str();
            return Ok(Words::new(text, text));
        };
        let en = table.get("en").or(table.get("zh"));
        let en = en.map_or_else(|| table.require("en", "en = \"Title\""), Ok)?;
        let zh = table.get("zh").unwrap_or(en);
        Ok(Words::new(en.text()?.as_str(), zh.text()?.as_str()))
    }

    /// An integer written as one, not as an expression.
    pub fn plain_integer(&self) -> Result<i64> {
        match self.data {
            Data::Integer(value) => Ok(value),
            _ => Err(self
                .wrong_type(words!("a whole number", "整数"))
                .hint(words!(
                    "write digits without quotes",
                    "请直接写数字，不加引号"
                ))),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match self.data {
            Data::Flag(value) => Ok(value),
            _ => Err(self
                .wrong_type(words!("true or false", "布尔值"))
                .hint(words!(
                    "write `true` or `false` without quotes",
                    "请写 `true` 或 `false`，不加引号"
                ))),
        }
    }

    pub fn list(&self) -> Result<&[Item]> {
        match &self.data {
            Data::List(items) => Ok(items),
            _ => Err(self
                .wrong_type(words!("a list", "列表"))
                .hint(words!("put it in [ ]", "请放在 [ ] 里"))),
        }
    }

    /// The entries of a list; any other value stands for a list of itself.
    pub fn one_or_more(&self) -> &[Item] {
        match &self.data {
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// One string or a list of them.
    pub fn texts(&self) -> Result<Vec<&Text>> {
        self.one_or_more().iter().map(Item::text).collect()
    }

    pub fn table(&self) -> Result<&Table> {
        match &self.data {
            Data::Table(table) => Ok(table),
            _ => Err(self.wrong_type(words!("a table", "表")).hint(words!(
                "write it as {{ key = value }}",
                "请写成 {{ 键 = 值 }}"
            ))),
        }
    }

    /// The one of `choices` that it spells, in any letter case.
    pub fn word(&self, choices: &[&'static str]) -> Result<&'static str> {
        let (key, written) = (&self.key, self.text()?);
        keyword(written, choices.iter().copied()).ok_or_else(|| {
            let cause = words!(
                "`{key}` cannot be `{written}`",
                "`{key}` 不能是 `{written}`"
            );
            self.error(cause).suggest(written, choices)
        })
    }

    /// Whether it is the text `word`, in any letter case.
    pub fn is_word(&self, word: &'static str) -> bool {
        matches!(&self.data, Data::Text(text) if keyword(text, [word]).is_some())
    }
}

/// The one of `choices` that `written` spells, whatever its case, width and choice of `-` or `_`.
pub(crate) fn keyword<'a>(
    written: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let fold = |c: char| match plain_form(c) {
        '_' | ' ' => '-',
        c => c.to_ascii_lowercase(),
    };
    let spells = |choice: &&str| {
        written
            .trim()
            .chars()
            .map(fold)
            .eq(choice.chars().map(fold))
    };
    choices.into_iter().find(spells)
}

impl Table {
    pub fn get(&self, key: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.key.as_str() == key)
    }

    /// `example` is a line that would supply the key.
    pub fn require(&self, key: &str, example: &str) -> Result<&Item> {
        self.get(key).ok_or_else(|| {
            Error::new(words!("`{key}` is missing", "缺少 `{key}`"))
                .at(self.span)
                .hint(words!("add it, as in {example}", "请补上，例如 {example}"))
        })
    }

    /// A key that is true or false; false where it is missing.
    pub fn flag(&self, key: &str) -> Result<bool> {
        self.get(key).map_or(Ok(false), Item::flag)
    }

    /// A key that is one of `choices`; the first of them where it is missing.
    pub fn word(&self, key: &str, choices: &[&'static str]) -> Result<&'static str> {
        self.get(key)
            .map_or(Ok(choices[0]), |item| item.word(choices))
    }

    /// A key that is one string or a list of them; none where it is missing.
    pub fn texts(&self, key: &str) -> Result<Vec<&Text>> {
        self.get(key).map_or(Ok(Vec::new()), Item::texts)
    }

    /// The items of a key that is a table; none where it is missing.
    pub fn entries(&self, key: &str) -> Result<&[Item]> {
        self.get(key)
            .map_or(Ok(&[]), |item| Ok(&item.table()?.items))
    }

    /// Whether `found` holds for an item in it, however deep.
    pub fn any(&self, found: &mut impl FnMut(&Item) -> bool) -> bool {
        fn search(item: &Item, found: &mut impl FnMut(&Item) -> bool) -> bool {
            found(item)
                || match &item.data {
                    Data::List(items) | Data::Table(Table { items, .. }) => {
                        items.iter().any(|inner| search(inner, found))
                    }
                    _ => false,
                }
        }
        self.items.iter().any(|item| search(item, found))
    }
}
