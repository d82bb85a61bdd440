//! Boards: a layout that all positions share, and what stands on it.

use crate::{Departure, Exit, Motion, Palette, Variable};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub layout: Arc<Layout>,
    /// One for each of [`Layout::cells`].
    pub contents: Vec<Content>,
    /// The file's `state`. A goal has none.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Empty,
    /// An index into [`Layout::pieces`]. Every cell of a block holds the block's own name.
    Piece(usize),
    /// What a goal does not care about.
    Any,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub grid: Grid,
    /// The cells on the board, in reading order.
    pub cells: Vec<Cell>,
    /// Every name that a piece can have.
    pub pieces: Vec<String>,
    /// Whether cells of one name form a rigid block.
    pub blocks: bool,
    /// Pairs of neighbouring cells with a thin wall between them.
    pub walls: Vec<(usize, usize)>,
    /// On a [`Grid::Graph`], the cells along each line.
    pub lines: Vec<Vec<usize>>,
    /// Each floor but the plain one.
    pub terrain: Vec<Terrain>,
    pub portals: Vec<(usize, usize)>,
    /// Whether it is a level with a wall round it, rather than a board that lies on a table.
    pub has_walls: bool,
    /// In such a level, the cells on which the goal wants a piece, unless the floor shows them.
    pub targets: Vec<usize>,
    pub palette: Palette,
    pub exits: Vec<Exit>,
    pub surface: Surface,
    /// The pieces that a flood can paint with.
    pub paints: Vec<usize>,
    /// The text of each move that turns a cycle: `R`, `R2`, `R'`.
    pub turns: Vec<String>,
}

/// What the names on a board's cells stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Surface {
    /// Pieces that stand on the cells.
    #[default]
    Pieces,
    /// Colours that fill one cell each, as boxes and a cube's stickers do.
    Tiles,
    /// Colours that run together where neighbours have the same one.
    Regions,
}

/// A move that acts on many cells at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GroupMove {
    Flood {
        region: Vec<usize>,
        /// An index into [`Layout::pieces`].
        paint: usize,
        /// Whether the rule fixes the region, so that a player chooses only the paint.
        is_anchored: bool,
    },
    Clear {
        region: Vec<usize>,
    },
    /// An index into [`Layout::turns`].
    Cycle(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    pub name: String,
    pub cells: Vec<usize>,
    /// For a legend: the mechanics that act on it. It may be empty.
    pub meaning: String,
}

/// One part of a step that has consequences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phase {
    /// As in [`Motion::Board`].
    pub routes: Vec<Vec<usize>>,
    pub changed: Vec<usize>,
    pub departures: Vec<Departure>,
    /// The board after it.
    pub contents: Vec<Content>,
}

impl Phase {
    /// This phase as a step of its own.
    pub fn motion(&self) -> Motion {
        let mut motion = Motion::on_board(self.routes.clone(), self.changed.clone());
        if let Motion::Board { departures, .. } = &mut motion {
            departures.clone_from(&self.departures);
        }
        motion
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grid {
    #[default]
    Square,
    /// One row whose ends meet.
    Ring,
    Hex,
    Graph,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// As moves call it: `c3`.
    pub name: String,
    pub row: usize,
    /// On a [`Grid::Hex`] this counts half cells, so neighbours in a row are 2 apart.
    pub column: usize,
}

impl Layout {
    pub fn rows(&self) -> usize {
        self.cells.last().map_or(0, |cell| cell.row + 1)
    }

    pub fn columns(&self) -> usize {
        let ends = self.cells.iter().map(|cell| cell.column + 1);
        ends.max().unwrap_or(0)
    }

    /// The heading of each column, as in a spreadsheet: `a` to `z`, then `aa`.
    pub fn column_letters(&self) -> impl DoubleEndedIterator<Item = String> {
        (1..=self.columns()).map(|mut number| {
            let mut letters = String::new();
            while number > 0 {
                letters.insert(0, char::from(b'a' + ((number - 1) % 26) as u8));
                number = (number - 1) / 26;
            }
            letters
        })
    }

    /// The cell at this place, if it is on the board.
    pub fn cell_at(&self, row: usize, column: usize) -> Option<usize> {
        let place = |cell: &Cell| (cell.row, cell.column);
        self.cells.binary_search_by_key(&(row, column), place).ok()
    }

    /// The row and the column of a cell.
    pub fn place(&self, cell: usize) -> (isize, isize) {
        let cell = &self.cells[cell];
        (cell.row as isize, cell.column as isize)
    }

    /// The cell so many rows down and columns right of `cell`, if it is on the board.
    pub fn beside(&self, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
        let Cell { row, column, .. } = self.cells[cell];
        self.cell_at(
            row.checked_add_signed(down)?,
            column.checked_add_signed(right)?,
        )
    }

    /// Whether a wall is drawn round it: it is a level, or has exits to set in one.
    pub fn is_walled(&self) -> bool {
        self.has_walls || !self.exits.is_empty()
    }

    /// Whether a level has a wall here: off the board, and next to it. Rows and columns begin at -1.
    pub fn is_wall(&self, row: isize, column: isize) -> bool {
        let is_cell = |row: isize, column: isize| {
            row.min(column) >= 0 && self.cell_at(row as usize, column as usize).is_some()
        };
        let mut around =
            (-1..=1).flat_map(|down| (-1..=1).map(move |right| (row + down, column + right)));
        self.is_walled()
            && !is_cell(row, column)
            && around.any(|(row, column)| is_cell(row, column))
    }

    /// The cell that lies from `cell` as `to` lies from `from`.
    pub fn shifted(&self, cell: usize, from: usize, to: usize) -> Option<usize> {
        let [cell, from, to] = [cell, from, to].map(|index| &self.cells[index]);
        let row = (cell.row + to.row).checked_sub(from.row)?;
        let column = (cell.column + to.column).checked_sub(from.column)?;
        self.cell_at(row, column)
    }
}

impl Board {
    /// The cells on which `motion`, which led to this board, left a piece.
    pub fn arrivals(&self, motion: &Motion) -> Vec<usize> {
        let Motion::Board {
            routes, changed, ..
        } = motion
        else {
            return Vec::new();
        };
        let ends = routes.iter().filter_map(|route| route.last());
        ends.chain(changed)
            .filter(|&&cell| self.contents[cell] != Content::Empty)
            .flat_map(|&cell| self.extent(cell))
            .collect()
    }

    /// Where the first cell of the piece on `from` ends when `from` is dragged to `to`; `None` if
    /// any of the piece would leave the board.
    pub fn dragged_to(&self, from: usize, to: usize) -> Option<usize> {
        let cells = self.extent(from).into_iter();
        let moved = cells.map(|cell| self.layout.shifted(cell, from, to));
        moved.collect::<Option<Vec<_>>>()?.first().copied()
    }

    /// The cells covered by the piece on `cell`: that cell alone, unless it is part of a block.
    pub fn extent(&self, cell: usize) -> Vec<usize> {
        match self.contents[cell] {
            piece @ Content::Piece(_) if self.layout.blocks => (0..self.contents.len())
                .filter(|&other| self.contents[other] == piece)
                .collect(),
            _ => vec![cell],
        }
    }
}
