//! A puzzle file: its keys checked, its variants laid over it, and its cases compiled.

mod claims;
mod idle;
mod item;
pub(crate) mod keys;
mod pack;
pub(crate) mod shape;
mod source;
mod syntax;
mod text;

pub use claims::{Claim, Shortest};
pub(crate) use item::{Data, Item, Table, keyword};
pub use pack::PackLevel;
pub use source::{MAX_FILE_BYTES, decode};
pub(crate) use source::{Source, normalized, plain_form};
pub(crate) use text::Text;

use crate::error::Result;
use crate::expr::Compiler;
use crate::kind::{Context, FORMATS, Format, Param};
use crate::{Error, Puzzle, words};
use std::sync::Arc;

/// Which of a file's puzzles is meant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    pub variant: Option<String>,
    /// Values in place of the file's own. The last for a name wins.
    pub params: Vec<(String, i64)>,
    pub metric: Option<String>,
    /// The text of a position to start from.
    pub from: Option<String>,
}

/// A file whose syntax and keys are sound, in every variant.
#[derive(Clone, Debug)]
pub struct PuzzleFile {
    source: Arc<Source>,
    base: Table,
    variants: Arc<[(Text, Table)]>,
}

impl PuzzleFile {
    /// `name` is what errors call the file.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_source(Source::decode(name, bytes)?)
    }

    pub(crate) fn from_source(source: Arc<Source>) -> Result<Self> {
        let read = || {
            let root = syntax::parse(&source.text)?;
            let (base, variants) = layers(&root)?;
            let (source, variants) = (source.clone(), variants.into());
            let file = Self {
                source,
                base,
                variants,
            };
            file.check_for_idle_keys()?;
            Ok(file)
        };
        read().map_err(|error: Error| error.within(&source))
    }

    /// The file as decoded.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The text of a top-level key such as `name`, `about`, `source` or `kind`.
    pub fn get(&self, key: &str) -> Option<&str> {
        Some(self.base.get(key)?.text().ok()?)
    }

    /// In the order of the file.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.variants.iter().map(|(name, _)| name.as_str())
    }

    /// Whether the file is a puzzle without any variant. The rules of a level pack may not be.
    pub fn is_complete(&self) -> bool {
        let has = |keys: &&[&str]| keys.iter().any(|key| self.base.get(key).is_some());
        self.variants.is_empty()
            || format_of(&self.base).is_ok_and(|format| format.needs.iter().all(has))
    }

    /// The parameters that a variant, or the file without one, has, with their usual values.
    pub fn params(&self, variant: Option<&str>) -> Result<Vec<(String, i64)>> {
        let params = self.layer(variant).and_then(|table| params(&table, &[]));
        let params = params.map_err(|error| error.within(&self.source))?;
        Ok(params.iter().map(Param::to_pair).collect())
    }

    pub fn compile(&self, case: &Case) -> Result<Puzzle> {
        let compile = || {
            if case.variant.is_none() && !self.is_complete() {
                return Err(self.needs_a_variant());
            }
            let table = self.layer(case.variant.as_deref())?;
            let format = format_of(&table)?;
            let from = match (&case.from, table.get("from")) {
                (Some(text), _) => Some(Text::outside(text)),
                (None, from) => from.map(Item::text).transpose()?.cloned(),
            };
            let params = params(&table, &case.params)?;
            let context = Context {
                file: self.clone(),
                compiler: Compiler::new(params.iter().map(Param::to_pair)),
                params,
                metric: metric(&table, case.metric.as_deref())?,
                from,
                table,
            };
            Puzzle::compile(self, case, format, context)
        };
        compile().map_err(|error| error.within(&self.source))
    }

    /// The file without a variant, then each variant as written.
    pub(crate) fn tables(&self) -> impl Iterator<Item = &Table> {
        let variants = self.variants.iter().map(|(_, table)| table);
        [&self.base].into_iter().chain(variants)
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn needs_a_variant(&self) -> Error {
        let first = self.variants().next().unwrap_or_default();
        Error::new(words!(
            "this file is a puzzle only with one of its variants",
            "这个文件要选定一个变体才是完整的谜题"
        ))
        .at(self.base.span)
        .hint(words!(
            "add `--variant {first}`, or `--all-variants` for each in turn",
            "请加上 `--variant {first}`，或用 `--all-variants` 逐个运行"
        ))
    }

    /// The file with a variant laid over it.
    fn layer(&self, variant: Option<&str>) -> Result<Table> {
        let Some(wanted) = variant.map(normalized) else {
            return Ok(self.base.clone());
        };
        match self.variants.iter().find(|(name, _)| **name == wanted) {
            Some((_, variant)) => Ok(overlay(&self.base, variant, true)),
            None => Err(Error::new(words!(
                "the file has no variant `{wanted}`",
                "文件里没有变体 `{wanted}`"
            ))
            .hint(words!("it has no variants at all", "这个文件没有任何变体"))
            .suggest(&wanted, self.variants())),
        }
    }
}

/// The file without its variants, and each variant, with their keys checked.
fn layers(root: &Table) -> Result<(Table, Vec<(Text, Table)>)> {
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
    let tables = written.iter().map(|&(_, table)| table);
    let with_kind = [&base]
        .into_iter()
        .chain(tables)
        .find(|t| kind(t).is_some());
    let format = format_of(with_kind.unwrap_or(&base))?;
    let checked_base = check_keys(&base, format)?;
    let mut variants = Vec::new();
    for (name, table) in written {
        let own = kind(table).map_or(Ok(format), |_| format_of(table))?;
        if own.name != format.name {
            check_keys(&base, own)?;
        }
        variants.push((name.clone(), check_keys(table, own)?));
    }
    Ok((checked_base, variants))
}

fn kind(table: &Table) -> Option<&Item> {
    let is_kind = |item: &&Item| keyword(&item.key, ["kind"]).is_some();
    table.items.iter().find(is_kind)
}

fn format_of(table: &Table) -> Result<&'static Format> {
    let Some(item) = kind(table) else {
        let misspelt = |item: &&Item| crate::nearest(&item.key, ["kind"]).is_some();
        if let Some(item) = table.items.iter().find(misspelt) {
            return Err(shape::unknown(item, keys::COMMON));
        }
        let kinds = keys::KINDS.join(", ");
        let error = Error::new(words!("`kind` is missing", "缺少 `kind`")).at(table.span);
        return Err(error.hint(words!(
            "begin with a line such as kind = \"board\"; the kinds are {kinds}",
            "请在开头写一行，例如 kind = \"board\"；可选的种类有 {kinds}"
        )));
    };
    let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
    let name = item.word(&names)?;
    Ok(FORMATS[names.iter().take_while(|&&other| other != name).count()])
}

fn check_keys(table: &Table, format: &Format) -> Result<Table> {
    let known = [keys::COMMON, format.keys].concat();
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

/// `over` in place of the same keys of `under`. At the top, three tables merge by key instead.
fn overlay(under: &Table, over: &Table, is_top: bool) -> Table {
    let mut items = under.items.to_vec();
    for item in over.items.iter() {
        let key = item.key.as_str();
        let Some(old) = items.iter_mut().find(|old| old.key.as_str() == key) else {
            items.push(item.clone());
            continue;
        };
        match (&old.data, &item.data) {
            (Data::Table(below), Data::Table(above))
                if is_top && matches!(key, "params" | "boat" | "state") =>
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

fn params(table: &Table, changes: &[(String, i64)]) -> Result<Vec<Param>> {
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
fn metric(table: &Table, asked: Option<&str>) -> Result<Option<&'static str>> {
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
