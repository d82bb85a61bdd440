//! Rewrites a table that has the columns "From" and "To" as a numbered list, so that each cell
//! means what its heading says, whatever the order of the columns.

use crate::answers::grammar::{Conventions, Cursor, Lexicon, Script, Term};
use crate::language::error::Result;
use fewest_model::Meter;
use std::borrow::Cow;

const MOST_COLUMNS: usize = 16;
/// A longer heading is no word for what moves. It would be repeated in every row.
const LONGEST_HEADING: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Column<'a> {
    From,
    To,
    Step,
    Amount,
    /// With its heading.
    Other(&'a str),
}

impl<'a> Column<'a> {
    fn of(heading: &'a str, lexicon: &Lexicon, meter: &Meter) -> Result<Self> {
        if heading.len() > LONGEST_HEADING {
            return Ok(Self::Other("?"));
        }
        let script = Script::new(heading, lexicon, meter)?;
        let start = Cursor::new(&script, Conventions::default());
        let has = |term| { start }.has(term);
        let is_among = |words: &str| words.split('|').any(|word| { start }.has_words(word));
        Ok(match () {
            // "from A" is part of a move.
            () if start.mentions_puzzle() || heading.contains(char::is_numeric) => {
                Self::Other(heading)
            }
            () if has(Term::From) || is_among("origin|源|起") => Self::From,
            () if has(Term::To) || is_among("目标|终点") => Self::To,
            () if heading.is_empty() || has(Term::Step) || is_among("no|步|序号") => Self::Step,
            () if has(Term::Unit) || is_among("amount|count|quantity|数量") => Self::Amount,
            () => Self::Other(heading),
        })
    }
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    let row = row.trim();
    let row = row.strip_prefix('|').unwrap_or(row);
    let cells = row.strip_suffix('|').unwrap_or(row).split('|');
    cells.map(|cell| cell.trim().trim_matches(['*', '`']))
}

/// A row as a move in words. A number keeps its heading, since alone it would be taken for a disc.
fn sentence(row: &str, columns: &[Column]) -> String {
    let (mut before, mut from, mut to, mut after) = (String::new(), "", "", String::new());
    let columns = columns.iter().chain(std::iter::repeat(&Column::Other("?")));
    for (cell, column) in cells(row).zip(columns) {
        let is_number = !cell.is_empty() && cell.chars().all(|c| c.is_ascii_digit());
        match column {
            Column::From if from.is_empty() => from = cell,
            Column::To if to.is_empty() => to = cell,
            Column::Step if is_number => {}
            Column::Amount if is_number => before.extend([cell, " units "]),
            Column::Other(heading) if is_number => before.extend([heading, " ", cell, " "]),
            _ if from.is_empty() || to.is_empty() => before.extend([cell, " "]),
            // In brackets, it tells more of this move and is no other.
            _ if cell.is_empty() || cell.starts_with('(') => after.extend([" ", cell]),
            _ => after.extend([" (", cell, ")"]),
        }
    }
    format!("{before}from {from} to {to}{after}")
}

pub(super) fn as_list<'t>(text: &'t str, lexicon: &Lexicon, meter: &Meter) -> Result<Cow<'t, str>> {
    if !text.contains('|') {
        return Ok(text.into());
    }
    let (mut list, mut lines) = (String::new(), text.lines().peekable());
    while let Some(line) = lines.next() {
        list.extend([line, "\n"]);
        let headings = cells(line).take(if line.contains('|') { MOST_COLUMNS } else { 0 });
        let columns = headings.map(|heading| Column::of(heading, lexicon, meter));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        if !(columns.contains(&Column::From) && columns.contains(&Column::To)) {
            continue;
        }
        let rows = std::iter::from_fn(|| lines.next_if(|row| row.contains('|')));
        let is_rule = |row: &str| row.chars().all(|c| "|-:= ".contains(c));
        for (row, number) in rows.filter(|row| !is_rule(row)).zip(1u64..) {
            meter.spend(row.len() as u64)?;
            list += &format!("{number}. {}\n", sentence(row, &columns));
        }
    }
    Ok(list.into())
}
