//! The file and its variants as layers: their keys checked, and one laid over another.

use crate::context::Param;
use crate::kinds::kind::Format;
use crate::kinds::{FORMATS, script};
use crate::language::error::{Result, Span};
use crate::language::file::shape::Key;
use crate::language::file::{Data, Item, Table, Text, keys, keyword, normalized, shape};
use crate::{Error, Game, words};
use std::collections::BTreeMap;

/// The file without its variants, and each variant, with their keys checked.
pub(super) fn layers(root: &Table) -> Result<(Table, Vec<(Text, Table)>)> {
    let is_variants = |item: &&Item| keyword(&item.key, ["variants"]).is_some();
    let items = root.items.iter().filter(|item| !is_variants(item));
    let base = Table {
        items: items.cloned().collect(),
        span: root.span,
    };
    let mut written = Vec::new();
    for item in root.items.iter().filter(is_variants) {
        for variant in item.table()?.items.iter() {
            written.push((&variant.key, variant.table()?));
        }
    }
    let tables = || {
        [&base]
            .into_iter()
            .chain(written.iter().map(|&(_, table)| table))
    };
    let with_kind = tables().find(|t| kind(t).is_some());
    let games = game_keys(tables());
    let format = format_of(with_kind.unwrap_or(&base))?;
    let checked_base = check_keys(&base, format, &games)?;
    let mut variants = Vec::new();
    for (name, table) in written {
        let own = kind(table).map_or(Ok(format), |_| format_of(table))?;
        if own.name != format.name {
            check_keys(&base, own, &games)?;
        }
        variants.push((name.clone(), check_keys(table, own, &games)?));
    }
    Ok((checked_base, variants))
}

/// The `kind`, or else the `game`, which has one.
fn kind(table: &Table) -> Option<&Item> {
    let find = |key| {
        table
            .items
            .iter()
            .find(|item| keyword(&item.key, [key]).is_some())
    };
    find("kind").or_else(|| find("game"))
}

pub(super) fn format_of(table: &Table) -> Result<&'static Format> {
    // Only the table that is made for a game has a `kind` that stands nowhere in the file.
    if kind(table)
        .is_some_and(|item| item.span == Span::NOWHERE && item.is_word(script::FORMAT.name))
    {
        return Ok(&script::FORMAT);
    }
    let Some(item) = kind(table) else {
        let misspelt = |item: &&Item| {
            item.key.as_str() != "name" && crate::nearest(&item.key, ["kind", "game"]).is_some()
        };
        if let Some(item) = table.items.iter().find(misspelt) {
            return Err(shape::unknown(item, keys::COMMON));
        }
        let kinds = keys::KINDS.join(", ");
        let error = Error::new(words!("`kind` is missing", "缺少 `kind`")).at(table.span);
        return Err(error.hint(words!(
            "begin with a line such as kind = \"board\"; the kinds are {kinds}. A ready-made game needs only game = \"NAME\"",
            "请在开头写一行，例如 kind = \"board\"；可选的种类有 {kinds}。现成的游戏只需写 game = \"名字\""
        )));
    };
    let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
    let name = match keyword(&item.key, ["game"]) {
        Some(_) => Game::named(item)?.kind,
        None => item.word(&names)?,
    };
    Ok(FORMATS[names.iter().take_while(|&&other| other != name).count()])
}

/// The keys of the ready-made games that these tables name.
fn game_keys<'a>(tables: impl Iterator<Item = &'a Table>) -> Vec<Key> {
    let items = tables.flat_map(|table| table.items.iter());
    let named = items.filter(|item| keyword(&item.key, ["game"]).is_some());
    let games = named.filter_map(|item| Game::named(item).ok());
    let keys = BTreeMap::from_iter(games.flat_map(Game::keys).map(|key| (key.name, *key)));
    keys.into_values().collect()
}

fn check_keys(table: &Table, format: &Format, game_keys: &[Key]) -> Result<Table> {
    let known = [game_keys, keys::COMMON, format.keys].concat();
    shape::conform(table, &known, |item| {
        let name = &item.key;
        let has_it = |other: &&&Format| other.keys.iter().any(|key| key.name == name.as_str());
        let near = crate::nearest(name, known.iter().map(|key| key.name).chain(["variants"]));
        Err(match FORMATS.iter().find(has_it) {
            Some(other) => item.no_effect(words!(
                "it is a key of kind `{other}`, and this puzzle's kind is `{own}`",
                "它是 `{other}` 类谜题的键，而这个谜题是 `{own}` 类",
                other = other.name,
                own = format.name,
            )),
            None if name.as_str() == "variants" => item.no_effect(words!(
                "a variant cannot have variants of its own",
                "变体里不能再有变体"
            )),
            None if near == Some("variants") => shape::unknown(item, &[]).suggest(name, near),
            None => shape::unknown(item, &known),
        })
    })
}

/// `over` in place of the same keys of `under`. At the top, some tables merge by key instead.
pub(super) fn overlay(under: &Table, over: &Table, is_top: bool) -> Table {
    let mut items = under.items.to_vec();
    for item in over.items.iter() {
        let key = item.key.as_str();
        let Some(old) = items.iter_mut().find(|old| old.key.as_str() == key) else {
            items.push(item.clone());
            continue;
        };
        match (&old.data, &item.data) {
            (Data::Table(below), Data::Table(above))
                if is_top
                    && matches!(
                        key,
                        "params" | "boat" | "state" | "const" | "define" | "colours"
                    ) =>
            {
                old.data = Data::Table(overlay(below, above, false));
            }
            _ => *old = item.clone(),
        }
    }
    Table {
        items: items.into(),
        span: over.span,
    }
}

pub(super) fn params(table: &Table, changes: &[(String, i64)]) -> Result<Vec<Param>> {
    let mut params = Vec::new();
    if let Some(item) = table.get("params") {
        for param in item.table()?.items.iter() {
            let (name, value) = (param.key.clone(), param.plain_integer()?);
            params.push(Param { name, value });
        }
    }
    for (name, value) in changes {
        let name = normalized(name);
        match params.iter_mut().find(|param| *param.name == name) {
            Some(param) => param.value = *value,
            None => {
                let cause = words!(
                    "the puzzle has no parameter `{name}`",
                    "谜题没有参数 `{name}`"
                );
                return Err(Error::new(cause)
                    .hint(words!("it has no `params` at all", "这个谜题没有 `params`"))
                    .suggest(&name, params.iter().map(|param| &param.name)));
            }
        }
    }
    Ok(params)
}

/// The metric in force, for a kind that has one.
pub(super) fn metric(table: &Table, asked: Option<&str>) -> Result<Option<&'static str>> {
    let format = format_of(table)?;
    let has_metrics = format.keys.iter().any(|key| key.name == "metric");
    let own = table.word("metric", keys::METRICS)?;
    match asked {
        None => Ok(has_metrics.then_some(own)),
        Some(asked) if has_metrics => keyword(asked, keys::METRICS.iter().copied())
            .map(Some)
            .ok_or_else(|| {
                let cause = words!(
                    "there is no metric `{asked}`",
                    "没有 `{asked}` 这种计步方式"
                );
                Error::new(cause).suggest(asked, keys::METRICS)
            }),
        Some(_) => Err(Error::new(words!(
            "a puzzle of kind `{kind}` has no metric",
            "`{kind}` 类谜题没有计步方式可选",
            kind = format.name,
        ))
        .hint(words!(
            "only boards have one: leave it out",
            "只有棋盘类谜题才有，请去掉这一项"
        ))),
    }
}
