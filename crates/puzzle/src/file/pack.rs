//! Writes a level pack: one case's rules as a file of their own, with a variant for each new start.

use super::idle::idle_keys;
use super::{Data, Item, Table, Text};
use crate::Puzzle;
use crate::error::{Result, Span};

/// A list that would make a longer line than this is written one entry to a line.
const LONGEST_LINE: usize = 100;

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
        for (level, number) in levels.iter().zip(1..) {
            let (from, shortest) = (string(&level.from), level.shortest);
            let solutions = if level.unique { ", solutions = 1" } else { "" };
            text += &format!("\n[variants.level-{number}]\nfrom = {from}\n");
            text += &format!("expect = [{{ shortest = {shortest}{solutions} }}]\n");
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
        // Dropping one key can leave another idle.
        while let Some(idle) = idle_keys(&table)?.first()
            && table.any(&mut |item| item.key.span() == idle.span())
        {
            table.items = without(&table.items, idle.span());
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

fn top_level(item: &Item) -> String {
    let (name, line) = (key(&item.key), entry(item));
    let too_long = line.chars().count() > LONGEST_LINE;
    let indented = |lines: Vec<String>| {
        lines
            .iter()
            .map(|it| format!("  {it},\n"))
            .collect::<String>()
    };
    match &item.data {
        Data::Text(text) if text.contains('\n') => {
            let lines: Vec<String> = text.split('\n').map(escaped).collect();
            format!("{name} = \"\"\"\n{}\"\"\"\n", lines.join("\n"))
        }
        Data::List(items) if too_long => {
            format!(
                "{name} = [\n{}]\n",
                indented(items.iter().map(value).collect())
            )
        }
        Data::Table(table) if too_long => {
            let dotted = |inner| format!("{name}.{}\n", entry(inner));
            table.items.iter().map(dotted).collect()
        }
        _ => line + "\n",
    }
}

fn entry(item: &Item) -> String {
    format!("{} = {}", key(&item.key), value(item))
}

fn value(item: &Item) -> String {
    let joined = |items: &[Item], write: fn(&Item) -> String| {
        Vec::from_iter(items.iter().map(write)).join(", ")
    };
    match &item.data {
        Data::Text(text) => string(text),
        Data::Integer(number) => number.to_string(),
        Data::Flag(flag) => flag.to_string(),
        Data::List(items) => format!("[{}]", joined(items, value)),
        Data::Table(table) if table.items.is_empty() => "{}".to_owned(),
        Data::Table(table) => format!("{{ {} }}", joined(&table.items, entry)),
    }
}

fn key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    match !name.is_empty() && name.chars().all(is_bare) {
        true => name.to_owned(),
        false => string(name),
    }
}

pub(crate) fn string(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// Also escapes what TOML allows but a terminal would act on.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => format!("\\u{:04X}", u32::from(c)),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
