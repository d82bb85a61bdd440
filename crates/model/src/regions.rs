//! What moves and consequences do to whole regions of a [`Grid`], and what expressions ask of them.

use crate::{Grid, Model, Value, ValueSet, VarId};
use std::sync::Arc;

/// The part of a move that gives one region another value: a flood or, with 0, a clear.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fill {
    pub grid: Arc<Grid>,
    /// A cell of the region.
    pub cell: VarId,
    /// Whether that must be the region's first cell, so that no two moves do the same.
    pub is_first: bool,
    /// The fewest cells that the region may have.
    pub least: usize,
    pub value: Value,
}

impl Fill {
    /// The cells that it changes, in rising order. Where there are none, its move is not allowed.
    pub fn cells(&self, position: &[Value]) -> Vec<VarId> {
        let held = position[self.cell];
        let goes_before = |&other: &VarId| other < self.cell && position[other] == held;
        // Most cells of a large region are plainly not its first.
        if held == self.value
            || self.is_first && self.grid.neighbours[self.cell].iter().any(goes_before)
        {
            return Vec::new();
        }
        let region = self.grid.region(position, self.cell);
        match region.len() < self.least || self.is_first && region.iter().any(goes_before) {
            true => Vec::new(),
            false => region,
        }
    }
}

/// The part of a consequence that empties, all at once, every group that is large enough.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clear {
    pub grid: Arc<Grid>,
    /// The values that vanish.
    pub values: ValueSet,
    /// The fewest cells that a group may have.
    pub least: usize,
    /// Whether the groups are [`Grid::stretches`], and not regions.
    pub straight: bool,
}

impl Clear {
    /// The cells that it empties, in rising order. Where there are none, it does not match.
    pub fn cells(&self, position: &[Value]) -> Vec<VarId> {
        let mut groups = match self.straight {
            // A cell alone is a stretch of one, even where no line passes through it.
            true if self.least > 1 => self.grid.stretches(position),
            _ => self.grid.regions(position),
        };
        groups.retain(|it| it.len() >= self.least && self.values.contains(position[it[0]]));
        let mut cells = groups.concat();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

/// What an expression asks about regions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Survey {
    /// How many regions hold one of these values.
    Count(ValueSet),
    /// 1 where two cells are in one region, else 0. An empty cell is in none.
    Joined(VarId, VarId),
}

impl Survey {
    /// `cells` has the value of each cell of `grid`.
    pub fn answer(&self, grid: &Grid, cells: &[Value]) -> i64 {
        match self {
            Self::Count(values) => {
                let regions = grid.regions(cells).into_iter();
                regions.filter(|it| values.contains(cells[it[0]])).count() as i64
            }
            Self::Joined(a, b) => grid.region(cells, *a).contains(b).into(),
        }
    }
}

impl Model {
    pub fn fills(&self) -> impl Iterator<Item = &Fill> {
        self.moves.iter().filter_map(|rule| rule.fill.as_ref())
    }

    pub fn clears(&self) -> impl Iterator<Item = &Clear> {
        let rules = self.stages.iter().flat_map(|stage| &stage.rules);
        rules.filter_map(|rule| rule.clear.as_ref())
    }

    /// Whether some move or consequence changes more than its `effects` say.
    pub fn changes_regions(&self) -> bool {
        self.fills().next().is_some() || self.clears().next().is_some()
    }
}
