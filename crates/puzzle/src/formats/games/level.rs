//! A level as a player types it: lines of text, or lists, which may themselves stand in quotes.

use super::grid::Grid;
use crate::language::error::Result;
use crate::language::file::{Data, Item, Table, plain_form, toml_string};

/// The file of a ready-made game.
pub(super) struct Level<'a> {
    pub table: &'a Table,
    pub start: &'a Item,
    /// The one that the case or the file asks for.
    pub metric: Option<&'a str>,
}

impl Level<'_> {
    pub fn has(&self, key: &str) -> bool {
        self.table.get(key).is_some()
    }

    pub fn has_own_goal(&self) -> bool {
        super::GOAL_KEYS.iter().any(|key| self.has(key))
    }

    /// The user's own `goal`, if it is one picture.
    pub fn drawn_goal(&self) -> Option<&Item> {
        self.table
            .get("goal")
            .filter(|goal| goal.text().is_ok() && !goal.is_word("empty"))
    }

    /// The line for [`Self::drawn_goal`], with its signs replaced as those of the start are.
    pub fn redrawn_goal(&self, sign: impl Fn(&str) -> String) -> Result<String> {
        let Some(goal) = self.drawn_goal() else {
            return Ok(String::new());
        };
        let grid = Grid::read(goal).map_err(|error| error.at(goal.span))?;
        Ok(grid.map(sign).line("goal"))
    }
}

/// The names as a list in a puzzle file.
pub(super) fn toml_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names = names.into_iter().map(|name| toml_string(name.as_ref()));
    format!("[{}]", Vec::from_iter(names).join(", "))
}

pub(super) fn name_of(item: &Item) -> Result<String> {
    match item.data {
        Data::Integer(number) => Ok(number.to_string()),
        _ => Ok(item.text()?.to_string()),
    }
}

/// The entries of each inner list, if the level is written as lists. In a flat list, each entry
/// stands for a list of itself.
pub(super) fn lists(item: &Item) -> Result<Option<Vec<Vec<String>>>> {
    let Data::List(entries) = &item.data else {
        return Ok(quoted_lists(&name_of(item)?));
    };
    let inner = |entry: &Item| entry.one_or_more().iter().map(name_of).collect();
    entries.iter().map(inner).collect::<Result<_>>().map(Some)
}

/// Lists as a program prints them, such as `[[1, 2], []]`, with nothing else around them.
fn quoted_lists(text: &str) -> Option<Vec<Vec<String>>> {
    let text: String = text.trim().chars().map(plain_form).collect();
    let entries = |list: &str| {
        let list = list.trim().trim_end_matches(',');
        let entries = list.split(',').filter(|_| !list.is_empty());
        Vec::from_iter(entries.map(|entry| entry.trim().trim_matches(['"', '\'']).to_owned()))
    };
    let is_filler = |text: &str| text.chars().all(|c| "]), \n".contains(c));
    let mut parts = text.split(['[', '(']);
    parts.next().filter(|before| before.is_empty())?;
    let (mut lists, mut is_nested) = (Vec::new(), false);
    for part in parts {
        match part.split_once([']', ')']) {
            Some((list, after)) if is_filler(after) => lists.push(entries(list)),
            None if is_filler(part) => is_nested = true,
            _ => return None,
        }
    }
    match &lists[..] {
        [] => None,
        [flat] if !is_nested => Some(flat.iter().map(|entry| vec![entry.clone()]).collect()),
        _ => Some(lists),
    }
}

/// A board's text with a line for each row, or one line with `/` between its rows. The cells of a
/// list are joined by `between`.
pub(super) fn board_text(item: &Item, between: &str) -> Result<String> {
    let Some(mut rows) = lists(item)? else {
        let is_invisible = |c| matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}');
        return Ok(name_of(item)?.replace(is_invisible, ""));
    };
    // `[123, 406, 758]` is three rows, and `[1, 2, 3, 4, 0, 6, 7, 5, 8]` a line of cells.
    let is_cell = |row: &Vec<String>| matches!(&row[..], [cell] if cell.chars().count() == 1);
    if rows.iter().all(|row| row.len() == 1) && rows.iter().any(is_cell) {
        let is_number = |row: &Vec<String>| row[0].parse::<u32>().is_ok();
        let is_numbered = |row: &Vec<String>| is_number(row) || is_cell(row);
        if rows.iter().all(is_numbered) {
            rows = vec![rows.concat()];
        }
    }
    let cell = |cell: String| match cell.trim().is_empty() && !between.is_empty() {
        true => ".".to_owned(),
        false => cell,
    };
    let row = |row: Vec<String>| Vec::from_iter(row.into_iter().map(cell)).join(between);
    Ok(Vec::from_iter(rows.into_iter().map(row)).join("\n"))
}

/// The parts of a board's text between line breaks and `/`, blank ones too.
pub(super) fn split_rows(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| matches!(plain_form(c), '\n' | '/'))
}

/// Whether a `/` at its end says that a text of one row is no square written in one line.
pub(super) fn is_closed_row(text: &str) -> bool {
    text.trim_end().ends_with(|c| plain_form(c) == '/')
        && split_rows(text)
            .filter(|row| !row.trim().is_empty())
            .count()
            == 1
}
