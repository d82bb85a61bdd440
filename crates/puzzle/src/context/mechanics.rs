//! The named moves and consequences of a puzzle, and leaving some of them out.

use crate::kinds::names::written;
use crate::language::error::Result;
use crate::language::file::{Data, Item, Table, normalized};
use crate::{Error, Lang, Words, words};
use std::cell::{Cell, RefCell};

/// The names that a case drops, and the mechanics that compiling has met.
pub(crate) struct Mechanics {
    /// Each with whether it has matched anything.
    without: Vec<(String, Cell<bool>)>,
    all: RefCell<Vec<Words>>,
}

fn is_alike(a: &str, b: &str) -> bool {
    written(a.trim()).eq_ignore_ascii_case(&written(b.trim()))
}

/// The mechanic of a `rules` move called `flip {k}` is `flip`.
pub(crate) fn stem(template: &str) -> &str {
    let fixed = template.split('{').next().unwrap_or_default().trim();
    if fixed.is_empty() { template } else { fixed }
}

impl Mechanics {
    pub fn new(without: &[String]) -> Self {
        let unmatched = |name: &String| (normalized(name), Cell::new(false));
        Self {
            without: without.iter().map(unmatched).collect(),
            all: RefCell::default(),
        }
    }

    /// Whether the case drops what has this name.
    pub fn drops(&self, name: &str) -> bool {
        let matching = self
            .without
            .iter()
            .filter(|(dropped, _)| is_alike(dropped, name));
        matching.map(|(_, matched)| matched.set(true)).count() > 0
    }

    /// The same for a name in either language.
    pub fn drops_either(&self, name: &Words) -> bool {
        self.drops(name.get(Lang::En)) | self.drops(name.get(Lang::Zh))
    }

    /// The first dropped name that has matched nothing so far.
    pub fn unmatched(&self) -> Option<&String> {
        let (name, _) = self.without.iter().find(|(_, matched)| !matched.get())?;
        Some(name)
    }

    /// Notes a mechanic, and says whether the case keeps it.
    pub fn keeps(&self, name: &Words) -> bool {
        let is_dropped = self.drops_either(name);
        let mut all = self.all.borrow_mut();
        if !is_dropped && !all.contains(name) {
            all.push(name.clone());
        }
        !is_dropped
    }

    /// The dropped names that have matched so far.
    pub fn dropped(&self) -> Vec<String> {
        let matched = self.without.iter().filter(|(_, matched)| matched.get());
        matched.map(|(name, _)| name.clone()).collect()
    }

    /// The mechanics that the case keeps. A dropped name that no table of the file has is an error.
    pub fn finish<'a>(&self, tables: impl Iterator<Item = &'a Table>) -> Result<Vec<Words>> {
        let all = self.all.take();
        if self.unmatched().is_none() {
            return Ok(all);
        }
        let lists = tables
            .flat_map(|table| ["moves", "then"].map(|key| table.get(key)))
            .flatten();
        for entry in lists.flat_map(Item::one_or_more) {
            if let Data::Table(table) = &entry.data
                && let Some(Ok(name)) = table.get("name").map(Item::words)
            {
                self.drops(stem(name.get(Lang::En)));
                self.drops(name.get(Lang::Zh));
            }
        }
        let Some(name) = self.unmatched() else {
            return Ok(all);
        };
        let cause = words!(
            "no move or consequence is called `{name}`",
            "没有叫 `{name}` 的走法或连锁反应"
        );
        let hint = words!(
            "give a table of `moves` or `then` a name, as in name = \"{name}\"",
            "请给 `moves` 或 `then` 里的某个表起名，例如 name = \"{name}\""
        );
        Err(Error::new(cause)
            .hint(hint)
            .suggest(name, all.iter().map(|name| name.get(Lang::En))))
    }
}
