//! The case that a page has chosen with its controls, and how it is written into the file.

use crate::{Case, Solver, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml_edit::{DocumentMut, InlineTable, Item, TableLike, value};

/// A [`Case`] as the page holds it.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Choice {
    pub variant: Option<String>,
    pub params: BTreeMap<String, i64>,
    pub metric: Option<String>,
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<String>,
}

impl Choice {
    #[cfg(feature = "serve")]
    pub fn of(case: Case) -> Self {
        Self {
            variant: case.variant,
            params: case.params,
            metric: case.metric,
            from: case.from,
            without: case.without,
        }
    }

    pub fn case(&self) -> Case {
        Case {
            variant: self.variant.clone(),
            params: self.params.clone(),
            metric: self.metric.clone(),
            from: self.from.clone(),
            without: self.without.clone(),
            ..Case::default()
        }
    }

    /// Without what an edit has taken out of the file, and with a level if the file is a pack.
    pub fn within(mut self, source: &Source) -> Self {
        self.variant
            .take_if(|chosen| !source.variants().any(|name| name == chosen));
        if self.variant.is_none() && !source.is_complete() {
            self.variant = source.variants().next().map(String::from);
        }
        if let Ok(known) = source.file().params(self.variant.as_deref()) {
            self.params
                .retain(|name, _| known.iter().any(|(other, _)| other == name));
        }
        let kind = source.file().get("kind");
        (self.metric).take_if(|_| kind.is_some_and(|kind| !kind.eq_ignore_ascii_case("board")));
        self
    }

    /// Whether it compiles, or only ran into a limit.
    pub fn may_compile(&self, source: &Source, solver: &Solver) -> bool {
        let error = solver.compile(source, &self.case()).err();
        error.is_none_or(|error| error.limit().is_some())
    }

    pub fn counted_by(&self, metric: &str) -> Self {
        Self {
            metric: Some(metric.to_owned()),
            ..self.clone()
        }
    }

    /// The choices in which a parameter is a little off `value`. Smaller cases compile sooner.
    pub fn near(&self, name: &str, value: i64) -> impl Iterator<Item = Self> {
        [-1, 1, -2, 2].into_iter().map(move |change| {
            let mut other = Self {
                from: None,
                ..self.clone()
            };
            (other.params).insert(name.to_owned(), value.saturating_add(change));
            other
        })
    }

    /// A file whose only puzzle is this case, variant and all.
    pub fn alone(&self, source: &Source, solver: &Solver) -> Option<String> {
        let puzzle = solver.compile(source, &self.case()).ok()?;
        let rules = puzzle.inner().level_pack(&[]).ok()?;
        let start = puzzle.start();
        let from = format!("from = {}\n{rules}", toml_edit::Value::from(&start));
        [rules, from].into_iter().find(|text| {
            let written = Source::from_text("puzzle.toml", text);
            let written = written.and_then(|it| solver.compile(&it, &Case::default()));
            written.is_ok_and(|it| it.start() == start)
        })
    }

    /// The metric that the file's own text gives for this variant.
    pub fn written_metric(&self, source: &Source) -> Option<String> {
        let mut file: DocumentMut = source.text().parse().ok()?;
        let holder = holder(&mut file, self.variant.as_deref(), |it| {
            it.contains_key("metric")
        })?;
        holder.get("metric")?.as_str().map(String::from)
    }

    /// The file's text with these parameters and this metric as its own. Claims keep the values
    /// that they were made for. `None` if the text cannot be edited.
    pub fn written_into(&self, source: &Source, solver: &Solver) -> Option<String> {
        let mut file: DocumentMut = source.text().parse().ok()?;
        self.pin_claims(file.as_table_mut(), None, source, solver);
        let variants = file.get_mut("variants").and_then(Item::as_table_like_mut);
        for (name, variant) in variants.into_iter().flat_map(TableLike::iter_mut) {
            self.pin_claims(
                variant.as_table_like_mut()?,
                Some(name.get()),
                source,
                solver,
            );
        }
        let variant = self.variant.as_deref();
        for (name, &number) in &self.params {
            let sets_it =
                |it: &dyn TableLike| it.get("params").is_some_and(|it| it.get(name).is_some());
            set(
                params_of(holder(&mut file, variant, sets_it)?)?,
                name,
                number.into(),
            );
        }
        if let Some(metric) = &self.metric {
            let table = holder(&mut file, variant, |it| it.contains_key("metric"))?;
            set(table, "metric", metric.into());
        }
        Some(file.to_string())
    }

    fn pin_claims(
        &self,
        table: &mut dyn TableLike,
        variant: Option<&str>,
        source: &Source,
        solver: &Solver,
    ) {
        let claims: Vec<&mut dyn TableLike> = match table.get_mut("expect") {
            Some(Item::ArrayOfTables(claims)) => claims.iter_mut().map(|it| it as _).collect(),
            Some(Item::Value(toml_edit::Value::Array(claims))) => (claims.iter_mut())
                .filter_map(|it| Some(it.as_inline_table_mut()? as _))
                .collect(),
            other => Vec::from_iter(other.and_then(Item::as_table_like_mut)),
        };
        for claim in claims {
            let named = claim.get("variant").and_then(Item::as_str).or(variant);
            let case = Case {
                variant: named.map(String::from),
                ..Case::default()
            };
            let usual = source.file().params(case.variant.as_deref());
            for (name, number) in usual.unwrap_or_default() {
                if self
                    .params
                    .get(&name)
                    .is_some_and(|&chosen| chosen != number)
                    && let Some(params) = params_of(claim)
                {
                    params.entry(&name).or_insert(value(number));
                }
            }
            if self.metric.is_some()
                && !claim.contains_key("metric")
                && let Ok(puzzle) = solver.compile(source, &case)
                && let Some(usual) = &puzzle.label().metric
            {
                claim.insert("metric", value(usual));
            }
            claim.fmt();
        }
    }
}

/// The variant's table if it `has` a setting, and else the file's.
fn holder<'a>(
    file: &'a mut DocumentMut,
    variant: Option<&str>,
    has: impl Fn(&dyn TableLike) -> bool,
) -> Option<&'a mut dyn TableLike> {
    let own = |name: &&str| {
        let table = file.get("variants").and_then(|all| all.get(name));
        table.and_then(Item::as_table_like).is_some_and(&has)
    };
    match variant.filter(own) {
        Some(name) => file["variants"][name].as_table_like_mut(),
        None => Some(file.as_table_mut()),
    }
}

fn params_of(table: &mut dyn TableLike) -> Option<&mut dyn TableLike> {
    let params = table.entry("params").or_insert(value(InlineTable::new()));
    params.as_table_like_mut()
}

/// Keeps the comments around an old value.
fn set(table: &mut dyn TableLike, key: &str, mut new: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => _ = table.insert(key, Item::Value(new)),
    }
}
