//! The cells of a board, their names, and the straight lines through them.

use super::direction::{Direction, Directions};
use super::outline::check_outline;
use super::picture::{Mark, OFF, Picture};
use crate::language::error::Result;
use crate::language::file::{Item, Table, Text, plain_form};
use crate::{Error, words};
use fewest_scene::{Cell, Grid, Layout};
use std::collections::HashSet;

/// An index into the cells on the board, in reading order. It is also the cell's variable.
pub(super) type CellId = usize;

pub(super) struct Geometry {
    /// Its `pieces` and `blocks` are not filled in here.
    pub layout: Layout,
    /// The start's picture, with `None` off the board.
    pub rows: Vec<Vec<Option<CellId>>>,
    /// On a graph, each line through each cell, and the cell's place on it.
    crossings: Vec<Vec<(usize, usize)>>,
}

/// The cells that follow one in a straight line, up to an edge or a wall.
pub(super) struct Ray {
    pub direction: Direction,
    /// The same for all rays that continue one another.
    pub course: usize,
    pub cells: Vec<CellId>,
    /// Whether it ends only because it came round to its first cell.
    pub is_loop: bool,
}

/// `a1`, `z1`, `aa1`.
pub(crate) fn cell_name(row: usize, column: usize) -> String {
    let mut name = (row + 1).to_string();
    let mut rest = column + 1;
    while rest > 0 {
        name.insert(0, char::from(b'a' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    name
}

/// The row and column that a name such as `b4` or `B4` stands for.
pub(super) fn parse_cell_name(name: &str) -> Option<(usize, usize)> {
    let name: String = name
        .chars()
        .map(|c| plain_form(c).to_ascii_lowercase())
        .collect();
    let digits = name.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let letters = &name[..name.len() - digits.len()];
    let column = letters.bytes().try_fold(0usize, |column, letter| {
        column
            .checked_mul(26)?
            .checked_add(usize::from(letter - b'a') + 1)
    })?;
    let row: u32 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some(((row as usize).checked_sub(1)?, column.checked_sub(1)?))
}

impl Geometry {
    pub fn new(grid: Grid, start: &Picture, table: &Table) -> Result<Self> {
        check_outline(grid, start)?;
        let mut cells = Vec::new();
        let mut rows = Vec::new();
        for (row, marks) in start.rows.iter().enumerate() {
            let place = |(index, mark): (usize, &Mark)| {
                (mark.name != OFF).then(|| {
                    let column = if grid == Grid::Hex {
                        mark.indent
                    } else {
                        index
                    };
                    let name = cell_name(row, index);
                    cells.push(Cell { name, row, column });
                    cells.len() - 1
                })
            };
            rows.push(marks.iter().enumerate().map(place).collect());
        }
        if cells.is_empty() {
            let cause = words!("every cell is off the board", "所有格子都在棋盘之外");
            let hint = words!(
                "`#` is off the board and `.` is empty",
                "`#` 表示棋盘之外，`.` 才是空格"
            );
            return Err(Error::new(cause).at(start.span).hint(hint));
        }
        let mut geometry = Self {
            layout: Layout {
                grid,
                cells,
                ..Layout::default()
            },
            rows,
            crossings: Vec::new(),
        };
        match grid {
            Grid::Square => geometry.add_walls(&table.texts("walls")?)?,
            Grid::Graph => geometry.add_lines(table.require("lines", "lines = [\"a1 b2 c3\"]")?)?,
            Grid::Ring | Grid::Hex => {}
        }
        Ok(geometry)
    }

    fn add_walls(&mut self, walls: &[&Text]) -> Result<()> {
        for wall in walls {
            match self.cells_named(wall)?[..] {
                [a, b] if matches!(self.displacement(a, b), (0, -1 | 1) | (-1 | 1, 0)) => {
                    self.layout.walls.push((a.min(b), a.max(b)));
                }
                _ => {
                    let cause = words!(
                        "a wall stands between two cells that share a side",
                        "墙必须位于两个上下或左右相邻的格子之间"
                    );
                    return Err(wall.error(cause).hint(words!(
                        "give each wall its own text, as in [\"b1 c1\", \"b2 c2\"]",
                        "每堵墙单独写一项，例如 [\"b1 c1\", \"b2 c2\"]"
                    )));
                }
            }
        }
        self.layout.walls.sort_unstable();
        self.layout.walls.dedup();
        Ok(())
    }

    fn add_lines(&mut self, lines: &Item) -> Result<()> {
        self.crossings = vec![Vec::new(); self.len()];
        for text in lines.texts()? {
            let line = self.cells_named(text)?;
            let is_closed = line.len() > 3 && line.first() == line.last();
            let distinct = HashSet::<&CellId>::from_iter(&line).len();
            if distinct < 2 || distinct + usize::from(is_closed) < line.len() {
                let cause = words!(
                    "a line needs two or more cells, and only its last may repeat its first",
                    "一条线至少要有两格，且除首尾相接外不能重复"
                );
                return Err(text.error(cause).hint(words!(
                    "write its cells in order in one text, as in \"a1 b2 c3\"",
                    "请把这条线上的格子按顺序写在同一项里，例如 \"a1 b2 c3\""
                )));
            }
            for (place, &cell) in line.iter().enumerate() {
                self.crossings[cell].push((self.layout.lines.len(), place));
            }
            self.layout.lines.push(line);
        }
        Ok(())
    }

    pub fn cells_named(&self, text: &Text) -> Result<Vec<CellId>> {
        let names = text.split(|c| matches!(plain_form(c), ' ' | '\n' | ',' | '-'));
        let find = |name: &str| {
            self.cell_named(name).ok_or_else(|| {
                let (first, last) = (self.name(0), self.name(self.len() - 1));
                Error::new(words!("`{name}` is not a cell of the board", "棋盘上没有 `{name}` 这一格"))
                    .at(text.span_of_part(name))
                    .hint(words!(
                        "the letter is the column and the number the row from the top: {first} to {last}",
                        "字母是列，数字是从上往下数的行：从 {first} 到 {last}"
                    ))
            })
        };
        names.filter(|name| !name.is_empty()).map(find).collect()
    }

    pub fn len(&self) -> usize {
        self.layout.cells.len()
    }

    pub fn name(&self, cell: CellId) -> &str {
        &self.layout.cells[cell].name
    }

    /// The cell that is `index`th in a row of the picture.
    pub fn cell_in_row(&self, row: usize, index: usize) -> Option<CellId> {
        *self.rows.get(row)?.get(index)?
    }

    pub fn cell_named(&self, name: &str) -> Option<CellId> {
        let (row, index) = parse_cell_name(name)?;
        self.cell_in_row(row, index)
    }

    /// Rows down and columns right.
    pub fn displacement(&self, from: CellId, to: CellId) -> (isize, isize) {
        let (from, to) = (&self.layout.cells[from], &self.layout.cells[to]);
        (
            to.row as isize - from.row as isize,
            to.column as isize - from.column as isize,
        )
    }

    /// The cell so many rows down and columns right, whatever lies between.
    pub fn offset(&self, cell: CellId, (down, right): (isize, isize)) -> Option<CellId> {
        let Cell { row, column, .. } = self.layout.cells[cell];
        let row = row.checked_add_signed(down)?;
        match self.layout.grid {
            Grid::Hex => self.layout.cell_at(row, column.checked_add_signed(right)?),
            Grid::Ring => {
                let around = (column as isize + right).rem_euclid(self.rows[0].len() as isize);
                self.cell_in_row(row, around as usize)
            }
            Grid::Square | Grid::Graph => self.cell_in_row(row, column.checked_add_signed(right)?),
        }
    }

    /// How many lines of a graph pass through a cell.
    pub fn lines_through(&self, cell: CellId) -> usize {
        self.crossings.get(cell).map_or(0, Vec::len)
    }

    pub fn has_wall(&self, a: CellId, b: CellId) -> bool {
        self.layout
            .walls
            .binary_search(&(a.min(b), a.max(b)))
            .is_ok()
    }

    /// The next cell on any grid but a graph, unless a wall is in the way.
    pub fn neighbour(&self, cell: CellId, direction: Direction) -> Option<CellId> {
        let Direction { down, right } = direction;
        let stride = if self.layout.grid == Grid::Hex && down == 0 {
            2
        } else {
            1
        };
        let next = self.offset(cell, (down, right * stride))?;
        (!self.has_wall(cell, next)).then_some(next)
    }

    /// The rays from a cell in some directions, each cut at `longest` cells. None is empty.
    pub fn rays(&self, from: CellId, directions: Directions, longest: usize) -> Vec<Ray> {
        let mut rays = Vec::new();
        let mut add = |direction, course, onward: &mut dyn Iterator<Item = CellId>| {
            let mut ray = Ray {
                direction,
                course,
                cells: Vec::new(),
                is_loop: false,
            };
            for cell in onward.take(longest) {
                ray.is_loop = cell == from;
                if ray.is_loop {
                    break;
                }
                ray.cells.push(cell);
            }
            rays.extend((!ray.cells.is_empty()).then_some(ray));
        };
        if self.layout.grid != Grid::Graph {
            for direction in directions.iter() {
                let next = |&cell: &CellId| self.neighbour(cell, direction);
                add(
                    direction,
                    direction.index(),
                    &mut std::iter::successors(next(&from), next),
                );
            }
            return rays;
        }
        for &(number, place) in &self.crossings[from] {
            let line = &self.layout.lines[number];
            let (ahead, behind) = (
                &mut line[place + 1..].iter(),
                &mut line[..place].iter().rev(),
            );
            let both: [&mut dyn Iterator<Item = &CellId>; 2] = [ahead, behind];
            for (way, onward) in both.into_iter().enumerate() {
                let mut onward = onward.copied().peekable();
                let Some(&next) = onward.peek() else { continue };
                let (down, right) = self.displacement(from, next);
                let direction = Direction::towards(down, right);
                if directions.contains(direction) {
                    add(direction, 2 * number + way, &mut onward);
                }
            }
        }
        rays
    }
}
