//! The ways off a board, and the pieces that take them.

use crate::{Board, Content, Layout, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Up,
    Down,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// One step that way, in rows down and columns right.
    pub fn step(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self as usize]
    }

    pub fn arrow(self) -> char {
        ['↑', '↓', '←', '→'][self as usize]
    }

    /// As a puzzle file has it.
    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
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
    pub fn length(self, size: (usize, usize)) -> usize {
        self.line_of(size)
    }

    /// The row or column of a cell that ends at this side.
    pub fn line_of(self, (row, column): (usize, usize)) -> usize {
        if self.ends_rows() { row } else { column }
    }
}

/// An opening in one edge of a square board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exit {
    pub side: Side,
    /// The cells along that edge, in reading order.
    pub cells: Vec<usize>,
    /// The pieces that it takes, as indices into [`Layout::pieces`]; `None` for all.
    pub pieces: Option<Vec<usize>>,
}

impl Exit {
    pub fn takes(&self, piece: usize) -> bool {
        self.pieces.as_ref().is_none_or(|all| all.contains(&piece))
    }
}

/// A piece that leaves the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Departure {
    /// An index into [`Layout::pieces`].
    pub piece: usize,
    /// The cells that it covers before it sets off, in reading order.
    pub cells: Vec<usize>,
    /// The cells that the first of those visits, from itself to its last place on the board.
    pub route: Vec<usize>,
    pub side: Side,
}

impl Layout {
    /// The way that leads straight from one cell to another, if they share a row or a column.
    pub fn heading(&self, from: usize, to: usize) -> Option<Side> {
        let (down, right) = self.displacement(from, to);
        let step = (down.signum(), right.signum());
        Side::ALL.into_iter().find(|side| side.step() == step)
    }

    fn displacement(&self, from: usize, to: usize) -> (isize, isize) {
        let (down, right) = self.place(from);
        let (row, column) = self.place(to);
        (row - down, column - right)
    }

    /// Each part of an exit that takes `piece`, and that some of `cells` face once they are
    /// shifted by `shift`. With it comes how far that cell then lies beyond the edge.
    fn gates_ahead(
        &self,
        piece: usize,
        cells: &[usize],
        shift: (isize, isize),
    ) -> Vec<(Side, usize, isize)> {
        let mut gates = Vec::new();
        for exit in self.exits.iter().filter(|exit| exit.takes(piece)) {
            let way = exit.side.step();
            for &gate in &exit.cells {
                let beyond = cells.iter().filter_map(|&cell| {
                    let (down, right) = self.displacement(gate, cell);
                    let (down, right) = (down + shift.0, right + shift.1);
                    (down * way.1 == right * way.0).then_some(down * way.0 + right * way.1)
                });
                gates.extend(beyond.max().map(|beyond| (exit.side, gate, beyond)));
            }
        }
        gates
    }

    /// The parts of an exit that a departing piece goes through.
    pub fn gates_of(&self, departure: &Departure) -> Vec<Spot> {
        let last = departure.route[departure.route.len() - 1];
        let shift = self.displacement(departure.route[0], last);
        let gates = self.gates_ahead(departure.piece, &departure.cells, shift);
        let passed = gates.into_iter().filter(|gate| gate.0 == departure.side);
        Vec::from_iter(passed.map(|(side, cell, _)| Spot::Gate { side, cell }))
    }
}

impl Board {
    /// The gate that the piece on `from` sticks out of when `from` is dragged to `to`.
    pub fn gate_entered(&self, from: usize, to: usize) -> Option<Spot> {
        let (&Content::Piece(piece), _) = (self.contents.get(from)?, self.contents.get(to)?) else {
            return None;
        };
        let shift = self.layout.displacement(from, to);
        let gates = self.layout.gates_ahead(piece, &self.extent(from), shift);
        let (side, cell, _) = gates.into_iter().find(|gate| gate.2 > 0)?;
        Some(Spot::Gate { side, cell })
    }
}
