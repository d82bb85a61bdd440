//! A board that is a cube laid flat: six square faces in a cross.

use crate::{Grid, Layout};

/// The row and the column of each face of the cross.
const FACES: [(usize, usize); 6] = [(0, 1), (1, 0), (1, 1), (1, 2), (1, 3), (2, 1)];

#[derive(Clone, Copy, Debug)]
pub struct Net<'a> {
    layout: &'a Layout,
    /// How many cells lie along a face.
    pub size: usize,
}

impl Layout {
    /// The board as a cube, if it has that shape and its moves are turns.
    pub fn net(&self) -> Option<Net<'_>> {
        let size = (self.cells.len() / FACES.len()).isqrt();
        let net = Net { layout: self, size };
        let is_cross = !self.turns.is_empty()
            && self.grid == Grid::Square
            && self.cells.len() == FACES.len() * size * size
            && (0..self.cells.len()).all(|cell| FACES.contains(&net.face(cell)));
        is_cross.then_some(net)
    }
}

impl Net<'_> {
    /// The row and the column of the face that has `cell`.
    pub fn face(&self, cell: usize) -> (usize, usize) {
        let cell = &self.layout.cells[cell];
        (cell.row / self.size, cell.column / self.size)
    }

    /// A route that stays on its face, which is then the face that turns.
    pub fn spin<'r>(&self, routes: &'r [Vec<usize>]) -> Option<&'r [usize]> {
        let stays = |route: &&Vec<usize>| matches!(route[..], [from, to] if self.face(from) == self.face(to));
        routes.iter().find(stays).map(Vec::as_slice)
    }

    /// The cells of the face that has `cell`, in reading order.
    pub fn cells_with(&self, cell: usize) -> Vec<usize> {
        let cells = 0..self.layout.cells.len();
        Vec::from_iter(cells.filter(|&other| self.face(other) == self.face(cell)))
    }
}
