//! Items back to TOML.

use super::{Data, Item};

/// A list that would make a longer line than this is written one entry to a line.
const LONGEST_LINE: usize = 100;

pub(crate) fn top_level(item: &Item) -> String {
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

pub(crate) fn value(item: &Item) -> String {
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

pub(crate) fn key(name: &str) -> String {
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
pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => format!("\\u{:04X}", u32::from(c)),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
