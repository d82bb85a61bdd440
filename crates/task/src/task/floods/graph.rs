//! The regions of a position, and which of them touch.

use fewest_model::{Grid, Value, VarId};

/// It keeps its lists from one position to the next.
#[derive(Default)]
pub struct RegionGraph {
    /// Each cell's region, unless it is empty. Regions are numbered in the order of their first cells.
    pub region_of: Vec<Option<u32>>,
    pub first_cells: Vec<VarId>,
    /// Pairs of regions that touch, each once.
    pub borders: Vec<(u32, u32)>,
    /// For each region, the latest that is known to touch it, or else itself.
    last_beside: Vec<u32>,
    pending: Vec<VarId>,
}

impl RegionGraph {
    pub fn len(&self) -> usize {
        self.first_cells.len()
    }

    pub fn read(&mut self, grid: &Grid, position: &[Value]) {
        self.region_of.clear();
        self.region_of.resize(grid.cells(), None);
        self.first_cells.clear();
        self.borders.clear();
        self.last_beside.clear();
        for (first, &value) in position.iter().enumerate().take(grid.cells()) {
            if value == 0 || self.region_of[first].is_some() {
                continue;
            }
            let region = self.len() as u32;
            self.first_cells.push(first);
            self.last_beside.push(region);
            self.region_of[first] = Some(region);
            self.pending.push(first);
            while let Some(cell) = self.pending.pop() {
                for &next in &grid.neighbours[cell] {
                    match self.region_of[next] {
                        None if position[next] == value => {
                            self.region_of[next] = Some(region);
                            self.pending.push(next);
                        }
                        Some(other) if self.last_beside[other as usize] != region => {
                            self.last_beside[other as usize] = region;
                            self.borders.push((other, region));
                        }
                        _ => {}
                    }
                }
            }
        }
    }
}
