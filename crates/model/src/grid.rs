//! The cells of a board, and the regions that their values make.

use crate::{Value, VarId};

/// How a model's first variables lie on a board. Each is a cell, and holds 0 where it is empty.
///
/// A *region* is a largest set of cells that hold one value, other than 0, and are joined through
/// neighbours.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    /// Each cell's row and column. They are no part of what a model means: they only help a search
    /// to see that the same thing happens all over the board.
    pub places: Vec<(usize, usize)>,
    /// The neighbours of each cell. It is a neighbour of each of them in turn.
    pub neighbours: Vec<Vec<VarId>>,
    /// The straight lines, each as long as it can be, and in one of its two directions. A line that
    /// closes on itself ends with its first cell again.
    pub lines: Vec<Vec<VarId>>,
}

impl Grid {
    pub fn cells(&self) -> usize {
        self.neighbours.len()
    }

    /// The region that `cell` is in, in rising order; nothing if the cell is empty.
    pub fn region(&self, position: &[Value], cell: VarId) -> Vec<VarId> {
        let mut region = self.spread(position, cell, &mut vec![false; self.cells()]);
        region.sort_unstable();
        region
    }

    /// Every region, in the order of their first cells, each of which leads its list.
    pub fn regions(&self, position: &[Value]) -> Vec<Vec<VarId>> {
        let mut seen = vec![false; self.cells()];
        let each = (0..self.cells()).map(|cell| self.spread(position, cell, &mut seen));
        each.filter(|region| !region.is_empty()).collect()
    }

    /// The region of `cell`, unless that was `seen` before.
    fn spread(&self, position: &[Value], cell: VarId, seen: &mut [bool]) -> Vec<VarId> {
        let value = position[cell];
        let mut joins = |other: VarId| {
            value != 0 && position[other] == value && !std::mem::replace(&mut seen[other], true)
        };
        let (mut region, mut done) = (Vec::from_iter(joins(cell).then_some(cell)), 0);
        while let Some(&here) = region.get(done) {
            region.extend(self.neighbours[here].iter().filter(|&&next| joins(next)));
            done += 1;
        }
        region
    }

    /// Every longest stretch of a line whose cells hold one value, other than 0.
    pub fn stretches(&self, position: &[Value]) -> Vec<Vec<VarId>> {
        let mut stretches = Vec::new();
        let are_alike = |a: &VarId, b: &VarId| position[*a] == position[*b];
        for line in &self.lines {
            let mut cells = line.clone();
            if is_closed(line) {
                // A loop is cut where its value changes, so that no stretch is cut with it.
                let change = line.windows(2).position(|two| !are_alike(&two[0], &two[1]));
                cells.pop();
                cells.rotate_left(change.map_or(0, |before| before + 1));
            }
            let filled = cells.chunk_by(are_alike).filter(|it| position[it[0]] != 0);
            stretches.extend(filled.map(<[VarId]>::to_vec));
        }
        stretches
    }

    /// Whether it keeps to what the comments on its fields say.
    pub(crate) fn is_sound(&self) -> bool {
        let are_neighbours = |a: VarId, b: VarId| {
            a != b && (self.neighbours.get(a)).is_some_and(|all| all.contains(&b))
        };
        let is_mutual = |cell: VarId| {
            let mut others = self.neighbours[cell].iter();
            others.all(|&other| are_neighbours(other, cell))
        };
        let is_line = |line: &Vec<VarId>| {
            let mut cells = line[usize::from(is_closed(line))..].to_vec();
            cells.sort_unstable();
            cells.is_sorted_by(|a, b| a < b)
                && cells.last().is_some_and(|&last| last < self.cells())
                && line.windows(2).all(|two| are_neighbours(two[0], two[1]))
        };
        self.places.len() == self.cells()
            && (0..self.cells()).all(is_mutual)
            && self.lines.iter().all(is_line)
    }
}

fn is_closed(line: &[VarId]) -> bool {
    line.len() > 1 && line.first() == line.last()
}
