//! Keys that do nothing. One that some variant puts to use is not unused.

use super::{PuzzleFile, format_of, overlay};
use crate::language::error::{Result, Span};
use crate::language::file::{Data, Item, Table, plain_form};
use crate::{Error, words};
use std::collections::HashSet;

impl PuzzleFile {
    pub(super) fn check_for_unused_keys(&self) -> Result<()> {
        let variants = self.variants.iter();
        let variants = variants.map(|(_, variant)| overlay(&self.base, variant, true));
        let base = self.has_needed_keys().then(|| self.base.clone());
        let mut layers = Vec::new();
        for table in base.into_iter().chain(variants) {
            let unused = unused_keys(&table)?;
            layers.push((table, unused));
        }
        let has_effect = |key: Span| {
            layers.iter().any(|(table, unused)| {
                unused.iter().all(|error| error.span() != key)
                    && table.any(&mut |item| item.key.span() == key)
            })
        };
        let mut judged = HashSet::new();
        let mut errors = layers.iter().flat_map(|(_, unused)| unused);
        match errors.find(|error| judged.insert(error.span()) && !has_effect(error.span())) {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }
}

/// An error at each key that does nothing in this one layer.
pub(super) fn unused_keys(table: &Table) -> Result<Vec<Error>> {
    let mut unused = (format_of(table)?.unused_keys)(table);
    unused.extend(unused_params(table));
    Ok(unused)
}

/// The parts of an expression that may be names.
pub(super) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| plain_form(c).is_ascii() && !c.is_alphanumeric() && c != '_')
}

fn unused_params(table: &Table) -> Vec<Error> {
    let Some(Data::Table(params)) = table.get("params").map(|item| &item.data) else {
        return Vec::new();
    };
    let is_prose = |item: &&Item| {
        matches!(
            &*item.key,
            "name" | "about" | "source" | "expect" | "params"
        )
    };
    let rules = Table {
        items: table
            .items
            .iter()
            .filter(|item| !is_prose(item))
            .cloned()
            .collect(),
        span: table.span,
    };
    let mut unused: HashSet<&str> = params.items.iter().map(|param| &*param.key).collect();
    let mut strike = |text: &str| {
        words_of(text).for_each(|word| _ = unused.remove(word));
        unused.is_empty()
    };
    // Keys count too: an entry to assign, `"p[n - 1]"`, is an expression.
    rules.any(&mut |item| {
        strike(&item.key) || matches!(&item.data, Data::Text(text) if strike(text))
    });
    let unused = params
        .items
        .iter()
        .filter(|param| unused.contains(&*param.key));
    unused
        .map(|param| {
            param.no_effect(words!(
                "no expression uses this parameter: use it or remove it",
                "没有任何表达式用到这个参数：请使用它或删掉它"
            ))
        })
        .collect()
}
