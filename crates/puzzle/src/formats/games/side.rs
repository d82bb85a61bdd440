//! The sides of a board, as players name them.

use crate::language::error::Result;
use crate::language::file::{Item, keyword};
use crate::{Words, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Up,
    Down,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
    pub const NAMES: [&str; 4] = ["up", "down", "left", "right"];

    /// As `exits` has it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(word: &str) -> Option<Self> {
        let others = [
            ["top", "上"],
            ["bottom", "下"],
            ["左", "左手"],
            ["右", "右手"],
        ];
        let word = word.trim().trim_end_matches(['边', '侧', '面', '方']);
        Self::ALL.into_iter().find(|&side| {
            keyword(word, others[side as usize].into_iter().chain([side.name()])).is_some()
        })
    }

    pub fn read(item: &Item) -> Result<Self> {
        let word = item.text()?;
        Self::named(word).ok_or_else(|| {
            let cause = words!("`{word}` is not a side", "`{word}` 不是棋盘的一边");
            item.error(cause).suggest(word, Self::NAMES)
        })
    }

    /// Whether a piece goes along a row to reach it.
    pub fn ends_rows(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// The cell that lies `depth` cells in from this side, in row or column `line`, on a board of
    /// so many rows and columns.
    pub fn cell(
        self,
        line: usize,
        depth: usize,
        (rows, columns): (usize, usize),
    ) -> (usize, usize) {
        match self {
            Self::Up => (depth, line),
            Self::Down => (rows - 1 - depth, line),
            Self::Left => (line, depth),
            Self::Right => (line, columns - 1 - depth),
        }
    }

    /// How many cells lie along it.
    pub fn length(self, (rows, columns): (usize, usize)) -> usize {
        if self.ends_rows() { rows } else { columns }
    }

    /// The row or column of a cell that ends at this side.
    pub fn line_of(self, (row, column): (usize, usize)) -> usize {
        if self.ends_rows() { row } else { column }
    }

    pub fn words(self) -> Words {
        match self {
            Self::Up => words!("top", "上"),
            Self::Down => words!("bottom", "下"),
            Self::Left => words!("left", "左"),
            Self::Right => words!("right", "右"),
        }
    }
}
