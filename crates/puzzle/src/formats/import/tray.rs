//! A tray of sliding tiles, the goals that people give it, and which of them it can reach.

use super::{Blank, check_cells};
use crate::formats::games::{Assumption, Grid, ReadLevel};
use crate::language::error::Result;
use crate::{Error, words};

pub(super) const RULES: &str = "kind = \"board\"\nmoves = [\"step\"]\n";

/// Rows, then columns.
pub(super) type Size = (usize, usize);

/// Each of `0..tiles.len()` once, in reading order, with 0 for the gap.
#[derive(Clone, Debug)]
pub(crate) struct Tray {
    tiles: Vec<usize>,
    columns: usize,
    /// What was written for the gap: 0, or the number after the last tile.
    gap: usize,
}

/// A goal, for a tray of any size but `Position`.
#[derive(Clone)]
pub(super) enum TileGoal {
    InOrder(Blank),
    Spiral,
    Position(Vec<Vec<usize>>),
}

#[derive(Clone, Debug)]
pub(crate) struct TilePuzzle {
    pub start: Tray,
    pub goal: Tray,
}

impl Tray {
    pub fn new(numbers: &[usize], columns: usize) -> Result<Self> {
        let count = numbers.len();
        check_cells(count)?;
        // Some write the gap as the number after the last tile.
        let gap = if numbers.contains(&0) { 0 } else { count };
        let tiles: Vec<usize> = numbers
            .iter()
            .map(|&tile| if tile == gap { 0 } else { tile })
            .collect();
        let mut seen = vec![false; count];
        let odd_one = tiles.iter().find(|&&tile| {
            seen.get_mut(tile)
                .is_none_or(|seen| std::mem::replace(seen, true))
        });
        let cause = match odd_one {
            None if count > 1 => {
                return Ok(Self {
                    tiles,
                    columns,
                    gap,
                });
            }
            None => words!("this puzzle has no tiles", "这个谜题一块数字也没有"),
            Some(&tile) if tile < count => words!("{tile} appears twice", "{tile} 出现了两次"),
            Some(tile) => words!(
                "a puzzle of {count} cells has no tile {tile}",
                "{count} 格的谜题里不该有 {tile}"
            ),
        };
        Err(Error::new(cause).hint(words!(
            "write each tile from 1 up once, and 0 for the gap",
            "从 1 开始的每个数各写一次，空位写 0"
        )))
    }

    /// From a grid, or from one row that holds a square or `size`.
    pub(super) fn from_rows(rows: &[Vec<usize>], size: Option<Size>) -> Result<Self> {
        if let [numbers] = rows {
            return Self::from_line(numbers, size);
        }
        let (height, columns) = (rows.len(), rows.first().map_or(0, Vec::len));
        if rows.iter().any(|row| row.len() != columns) {
            let cause = words!(
                "the rows of this grid differ in length",
                "这个方阵各行的长度不同"
            );
            return Err(Error::new(cause).hint(words!("write 0 for the gap", "空位请写 0")));
        }
        if let Some((r, c)) = size.filter(|&size| size != (height, columns)) {
            let cause = words!(
                "this grid is {height}x{columns}, not {r}x{c}",
                "这个方阵是 {height}x{columns}，不是 {r}x{c}"
            );
            return Err(Error::new(cause).hint(words!(
                "`--size` gives rows, then columns; a grid needs none",
                "`--size` 先写行数，再写列数；方阵不需要这个选项"
            )));
        }
        Self::new(&rows.concat(), columns)
    }

    pub(super) fn from_line(numbers: &[usize], size: Option<Size>) -> Result<Self> {
        let count = numbers.len();
        let (rows, columns) = size.unwrap_or((count.isqrt(), count.isqrt()));
        if count == rows.saturating_mul(columns) {
            return Self::new(numbers, columns);
        }
        let cause = match size {
            Some(_) => words!(
                "{count} numbers do not fill {rows}x{columns}",
                "{count} 个数与 {rows}x{columns} 的大小不符"
            ),
            None => words!(
                "{count} numbers do not make a square",
                "{count} 个数排不成正方形"
            ),
        };
        Err(Error::new(cause).hint(words!(
            "write every tile and 0 for the gap; put `/` after each row, or give rows and columns as in `--size 3x4`",
            "请写出每一块，空位写 0；每行之后加上 `/`，或用 `--size 3x4` 这样的选项给出行数和列数"
        )))
    }

    /// The same tiles in reading order, in rows of another length.
    pub(super) fn reshaped(self, size: Size) -> Result<Self> {
        let columns = Self::from_line(&self.tiles, Some(size))?.columns;
        Ok(Self { columns, ..self })
    }

    pub fn size(&self) -> Size {
        (self.tiles.len() / self.columns, self.columns)
    }

    /// The same tiles in reading order.
    pub fn in_order(&self, blank: Blank) -> Self {
        let count = self.tiles.len();
        let shift = usize::from(blank == Blank::Last);
        let tiles = (0..count).map(|cell| (cell + shift) % count).collect();
        Self { tiles, ..*self }
    }

    /// The same tiles clockwise from the top left corner, with the gap at the spiral's end.
    pub fn spiral(&self) -> Self {
        let (rows, columns) = self.size();
        let mut tiles = vec![0; self.tiles.len()];
        let (mut cell, mut way) = ((0usize, 0usize), (0isize, 1isize));
        for tile in 1..tiles.len() {
            tiles[cell.0 * columns + cell.1] = tile;
            let ahead = |(down, right)| {
                let row = cell.0.checked_add_signed(down).filter(|&row| row < rows)?;
                let column = (cell.1.checked_add_signed(right)).filter(|&at| at < columns)?;
                (tiles[row * columns + column] == 0).then_some((row, column))
            };
            if ahead(way).is_none() {
                way = (way.1, -way.0);
            }
            cell = ahead(way).unwrap_or(cell);
        }
        Self { tiles, ..*self }
    }

    /// The cells as a board's picture has them.
    fn grid(&self) -> Grid {
        let name = |&tile: &usize| match tile {
            0 => ".".to_owned(),
            _ => tile.to_string(),
        };
        let rows = self.tiles.chunks(self.columns);
        Vec::from_iter(rows.map(|row| row.iter().map(name).collect())).into()
    }

    /// As the text of a board's position.
    pub fn text(&self) -> String {
        self.grid().position()
    }

    /// What no move changes: the parity of the arrangement plus that of the gap's row and column.
    fn parity(&self) -> usize {
        let gap = self.tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        let (mut tiles, mut swaps) = (self.tiles.clone(), 0);
        for cell in 0..tiles.len() {
            while tiles[cell] != cell {
                let home = tiles[cell];
                tiles.swap(cell, home);
                swaps += 1;
            }
        }
        (swaps + gap / self.columns + gap % self.columns) % 2
    }

    /// On two or more rows and columns, equal parity is all that a solution needs (Johnson and
    /// Story, 1879). In a single line, tiles cannot pass each other.
    pub fn can_reach(&self, goal: &Self) -> bool {
        let order = |tray: &Self| Vec::from_iter(tray.tiles.iter().copied().filter(|&t| t != 0));
        match self.size() {
            (1, _) | (_, 1) => order(self) == order(goal),
            _ => self.parity() == goal.parity(),
        }
    }
}

impl TileGoal {
    pub fn on(&self, start: &Tray) -> Result<Tray> {
        match self {
            Self::InOrder(blank) => Ok(start.in_order(*blank)),
            Self::Spiral => Ok(start.spiral()),
            Self::Position(rows) => Tray::from_rows(rows, Some(start.size())).map_err(|_| {
                let (rows, columns) = start.size();
                let cause = words!(
                    "this puzzle is {rows}x{columns}, and the goal is not",
                    "这个谜题是 {rows}x{columns} 的，而目标不是"
                );
                Error::new(cause).hint(words!(
                    "give a goal with the same tiles",
                    "目标里的数字应与谜题相同"
                ))
            }),
        }
    }
}

impl TilePuzzle {
    fn keys(&self) -> String {
        self.start.grid().line("start") + &self.goal.grid().line("goal")
    }

    /// As a whole puzzle file.
    pub fn file(&self) -> String {
        RULES.to_owned() + &self.keys()
    }

    /// `is_given` says whether the goal is the user's own.
    pub(super) fn convert(self, is_given: bool, shortest: Option<i64>) -> ReadLevel {
        let claim = shortest.map(|length| format!("expect = [{{ shortest = {length} }}]\n"));
        let keys = self.keys() + &claim.unwrap_or_default();
        let gap = self.start.gap;
        let gap =
            (gap != 0).then(|| words!("{gap} was read as the gap.", "{gap} 被当作空位。").into());
        let goal = Assumption::Tiles {
            puzzle: self,
            is_given,
        };
        ReadLevel::new(keys, gap.into_iter().chain([goal]))
    }
}
