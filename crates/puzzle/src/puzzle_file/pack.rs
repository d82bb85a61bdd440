//! Writes a level pack: one case's rules as a file of their own, with a variant for each new start.

use super::unused_keys::unused_keys;
use crate::Puzzle;
use crate::error::{Result, Span};
use crate::file::write::{string, top_level};
use crate::file::{Data, Item, Table, Text};

/// One variant of a level pack.
#[derive(Clone, Debug)]
pub struct PackLevel {
    /// The text of its start.
    pub from: String,
    pub shortest: u64,
    /// Whether it has only one shortest solution.
    pub unique: bool,
}

impl Puzzle {
    /// The text of a file with this case's variant, parameters and metric, and these levels.
    pub fn level_pack(&self, levels: &[PackLevel]) -> Result<String> {
        let rules = self.own_rules()?;
        let mut text: String = rules.items.iter().map(top_level).collect();
        let without = match &self.case().without[..] {
            [] => String::new(),
            names => format!(
                "without = [{}], ",
                Vec::from_iter(names.iter().map(|name| string(name))).join(", ")
            ),
        };
        for (level, number) in levels.iter().zip(1..) {
            let (from, shortest) = (string(&level.from), level.shortest);
            let solutions = if level.unique { ", solutions = 1" } else { "" };
            text += &format!("\n[variants.level-{number}]\nfrom = {from}\n");
            text += &format!("expect = [{{ {without}shortest = {shortest}{solutions} }}]\n");
        }
        Ok(text)
    }

    /// The keys in force, less those about the file's own start and those that only other variants use.
    fn own_rules(&self) -> Result<Table> {
        let mut table = self.file().layer(self.case().variant.as_deref())?;
        let mut items = table.items.to_vec();
        items.retain(|item| !matches!(&*item.key, "about" | "source" | "from" | "expect"));
        if let Some(metric) = self.metric().filter(|_| self.case().metric.is_some()) {
            items.retain(|item| &*item.key != "metric");
            items.push(Item {
                key: Text::outside("metric"),
                span: Span::NOWHERE,
                data: Data::Text(Text::outside(metric)),
            });
        }
        for item in items.iter_mut().filter(|item| &*item.key == "params") {
            if let Data::Table(params) = &mut item.data {
                let set = |(param, (_, value)): (&Item, &(String, i64))| Item {
                    data: Data::Integer(*value),
                    ..param.clone()
                };
                params.items = params.items.iter().zip(self.params()).map(set).collect();
            }
        }
        table.items = items.into();
        // Dropping one key can leave another unused.
        while let Some(unused) = unused_keys(&table)?.first()
            && table.any(&mut |item| item.key.span() == unused.span())
        {
            table.items = without(&table.items, unused.span());
        }
        Ok(table)
    }
}

/// `items` without the key at `span`, however deep it lies.
fn without(items: &[Item], span: Span) -> std::sync::Arc<[Item]> {
    let pruned = |item: &Item| {
        let mut item = item.clone();
        if let Data::List(items) | Data::Table(Table { items, .. }) = &mut item.data {
            *items = without(items, span);
        }
        item
    };
    let kept = items.iter().filter(|item| item.key.span() != span);
    kept.map(pruned).collect()
}
