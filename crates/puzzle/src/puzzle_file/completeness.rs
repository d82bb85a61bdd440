//! Whether a file is a puzzle by itself, or only the rules that its variants share.

use super::unused_keys::words_of;
use super::{Case, PuzzleFile, format_of};
use crate::language::error::Span;
use crate::language::file::{Data, Item, Table};
use std::collections::HashSet;

/// The tables in which a file gives names for its expressions.
const NAMING_KEYS: [&str; 4] = ["params", "const", "define", "state"];

impl PuzzleFile {
    /// Whether the file is a puzzle without any variant. The rules of a level pack may not be.
    pub fn is_complete(&self) -> bool {
        *self.is_complete.get_or_init(|| {
            // A word may only look like the variants' name, as a loop's own variable does.
            let compiles = || self.compile(&Case::default()).is_ok();
            self.has_needed_keys() && (!self.uses_name_of_variants(|_| true) || compiles())
        })
    }

    pub(super) fn has_needed_keys(&self) -> bool {
        let has = |keys: &&[&str]| keys.iter().any(|key| self.base.get(key).is_some());
        if self.script.is_some() {
            return self.variants.len() == 1;
        }
        self.variants.is_empty()
            || has(&&["game"][..]) && has(&&["start"][..])
            || format_of(&self.base).is_ok_and(|format| format.needs.iter().all(has))
    }

    /// Whether the expression at `span` uses a name that only variants give.
    pub(super) fn lacks_a_name_at(&self, span: Span) -> bool {
        self.uses_name_of_variants(|item| {
            item.span.start <= span.start && span.end <= item.span.end
        })
    }

    fn uses_name_of_variants(&self, is_meant: impl Fn(&Item) -> bool) -> bool {
        let own: HashSet<&str> = names(&self.base).collect();
        let theirs = self.variants.iter().flat_map(|(_, table)| names(table));
        let theirs: HashSet<&str> = theirs.filter(|name| !own.contains(name)).collect();
        !theirs.is_empty()
            && self.base.any(&mut |item| match &item.data {
                Data::Text(text) => {
                    is_meant(item) && words_of(text).any(|word| theirs.contains(word))
                }
                _ => false,
            })
    }
}

fn names(table: &Table) -> impl Iterator<Item = &str> {
    let entries = NAMING_KEYS
        .iter()
        .flat_map(|key| table.entries(key).unwrap_or_default());
    // A definition's name comes before its parameters.
    entries.filter_map(|item| words_of(&item.key).find(|word| !word.is_empty()))
}
