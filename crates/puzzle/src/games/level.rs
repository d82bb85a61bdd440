//! A level as a player types it, and the pictures that are made of it.

use crate::error::Result;
use crate::file::{Data, Item, MAX_CELLS, Table, plain_form, toml_string};
use crate::{Error, Words, words};
use unicode_segmentation::UnicodeSegmentation;

/// The file of a ready-made game.
pub(super) struct Level<'a> {
    pub table: &'a Table,
    pub start: &'a Item,
}

impl Level<'_> {
    pub fn has_own_goal(&self) -> bool {
        super::GOAL_KEYS
            .iter()
            .any(|key| self.table.get(key).is_some())
    }

    pub fn error(&self, cause: Words, hint: Words) -> Error {
        self.start.error(cause).hint(hint)
    }

    /// The cells of `start`, in rows of one length.
    pub fn grid(&self) -> Result<Grid> {
        Grid::read(self.start)?.rectangular(self.start)
    }

    /// The user's own `goal`, if it is one picture, with its signs replaced as those of the start are.
    pub fn redrawn_goal(&self, sign: impl Fn(&str) -> String) -> Result<String> {
        match self.table.get("goal").filter(|goal| goal.text().is_ok()) {
            Some(goal) => Ok(Grid::read(goal)?.map(sign).line("goal")),
            None => Ok(String::new()),
        }
    }
}

/// Rows of names.
#[derive(Clone)]
pub(super) struct Grid(pub Vec<Vec<String>>);

/// The lines of a text, or of a list of texts, with `/` as a line break.
pub(super) fn lines(item: &Item) -> Result<Vec<String>> {
    let line = |item: &Item| match &item.data {
        Data::List(cells) => Ok(cells
            .iter()
            .map(name_of)
            .collect::<Result<Vec<_>>>()?
            .join(" ")),
        _ => name_of(item),
    };
    let text = item
        .one_or_more()
        .iter()
        .map(line)
        .collect::<Result<Vec<_>>>()?
        .join("\n");
    let text = text.replace(['\u{200b}', '\u{2060}', '\u{feff}'], "");
    let rows = text.split(|c| matches!(plain_form(c), '\n' | '/'));
    Ok(rows
        .filter(|row| !row.trim().is_empty())
        .map(str::to_owned)
        .collect())
}

pub(super) fn name_of(item: &Item) -> Result<String> {
    match item.data {
        Data::Integer(number) => Ok(number.to_string()),
        _ => Ok(item.text()?.to_string()),
    }
}

/// What people write for an empty cell.
pub(super) fn is_gap(name: &str) -> bool {
    matches!(name, "." | "0" | "_" | "-" | "·" | "空" | "口" | "□" | "〇")
}

impl Grid {
    /// Each row on its own is words, if it has spaces or commas, or else characters.
    pub fn read(item: &Item) -> Result<Self> {
        let row = |line: &String| -> Vec<String> {
            let line: String = line.trim().chars().map(plain_form).collect();
            match line.contains([' ', ',']) {
                true => line
                    .split([' ', ','])
                    .filter(|word| !word.is_empty())
                    .map(str::to_owned)
                    .collect(),
                false => line.graphemes(true).map(str::to_owned).collect(),
            }
        };
        let grid = Self(lines(item)?.iter().map(row).collect());
        if !(1..=MAX_CELLS).contains(&grid.cells().count()) || grid.0.iter().any(Vec::is_empty) {
            let cause = words!(
                "a level has from 1 to {MAX_CELLS} cells, and no empty row",
                "关卡应有 1 到 {MAX_CELLS} 格，且不能有空行"
            );
            return Err(item.error(cause).hint(words!(
                "draw it row by row, with `/` between rows",
                "请逐行画出来，各行之间用 `/` 隔开"
            )));
        }
        Ok(grid)
    }

    /// One long row as a square, where it can be one.
    pub fn squared(self) -> Self {
        match &self.0[..] {
            [row] if row.len() > 4 && row.len().isqrt().pow(2) == row.len() => {
                Self(row.chunks(row.len().isqrt()).map(<[_]>::to_vec).collect())
            }
            _ => self,
        }
    }

    /// Blames the first row whose length is not the most common one.
    pub fn rectangular(self, item: &Item) -> Result<Self> {
        let usual = most_common(self.0.iter().map(Vec::len));
        let Some((row, number)) = self.0.iter().zip(1..).find(|(row, _)| row.len() != usual) else {
            return Ok(self);
        };
        let (found, row) = (row.len(), row.join(" "));
        let cause = words!(
            "row {number} ({row}) has {found} cells, and others have {usual}",
            "第 {number} 行（{row}）有 {found} 格，而别的行有 {usual} 格"
        );
        Err(item.error(cause).hint(words!(
            "write `.` for an empty cell, and `#` for a wall or a hole",
            "空格请写 `.`，墙或缺口请写 `#`"
        )))
    }

    pub fn width(&self) -> usize {
        self.0[0].len()
    }

    /// Each name with its row and column, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (&str, (usize, usize))> {
        let rows = self.0.iter().enumerate();
        rows.flat_map(|(row, names)| {
            names
                .iter()
                .enumerate()
                .map(move |(column, name)| (name.as_str(), (row, column)))
        })
    }

    pub fn places(&self, wanted: &str) -> Vec<(usize, usize)> {
        self.cells()
            .filter(|(name, _)| *name == wanted)
            .map(|(_, place)| place)
            .collect()
    }

    pub fn map(&self, sign: impl Fn(&str) -> String) -> Self {
        Self(
            self.0
                .iter()
                .map(|row| row.iter().map(|name| sign(name)).collect())
                .collect(),
        )
    }

    /// A goal that wants these names on these cells, and leaves the rest open.
    pub fn wanting<'a>(&self, wanted: impl IntoIterator<Item = (&'a str, (usize, usize))>) -> Self {
        let mut goal = self.map(|name| if name == "#" { "#" } else { "?" }.to_owned());
        for (name, (row, column)) in wanted {
            goal.0[row][column] = name.to_owned();
        }
        goal
    }

    /// As a TOML string.
    pub fn text(&self) -> String {
        toml_string(&String::from_iter(
            self.0.iter().map(|row| row.join(" ") + "\n"),
        ))
    }

    /// The line of a puzzle file that gives it to `key`.
    pub fn line(&self, key: &str) -> String {
        format!("{key} = {}\n", self.text())
    }
}

/// The greatest of the numbers that occur most often; 0 if there are none.
fn most_common(numbers: impl Iterator<Item = usize>) -> usize {
    let mut counts = std::collections::BTreeMap::new();
    numbers.for_each(|number| *counts.entry(number).or_insert(0) += 1);
    counts
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .map_or(0, |(number, _)| number)
}
