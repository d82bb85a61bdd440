//! `flood` and `clear`: read, and grounded as operations on the model's grid.

use super::direction::{Direction, Directions};
use super::geometry::{CellId, Geometry};
use super::moves::{Action, Detail, Grounder};
use super::piece_classes::VACANT;
use super::rules::{How, Rule, RuleReader};
use crate::language::error::Result;
use crate::language::file::{Item, MAX_CELLS, Table};
use crate::words;
use fewest_model::{Clear, Fill, Move, ValueSet};
use fewest_scene::Grid;
use std::sync::Arc;

impl Geometry {
    /// Which cells are neighbours, and which lie in a line. On a square grid, diagonals are neither.
    pub fn grid(&self) -> fewest_model::Grid {
        let directions = Directions::usual(self.layout.grid);
        let neighbours = |cell: CellId| {
            let rays = self.rays(cell, directions, 1).into_iter();
            let mut cells = Vec::from_iter(rays.map(|ray| ray.cells[0]));
            cells.sort_unstable();
            cells.dedup();
            cells
        };
        let onward = directions
            .iter()
            .filter(|way| (way.down, way.right) > (0, 0));
        fewest_model::Grid {
            places: self
                .layout
                .cells
                .iter()
                .map(|cell| (cell.row, cell.column))
                .collect(),
            neighbours: (0..self.len()).map(neighbours).collect(),
            lines: match self.layout.grid {
                Grid::Graph => self.layout.lines.clone(),
                _ => onward.flat_map(|way| self.lines(way)).collect(),
            },
        }
    }

    /// The longest lines that run one way. A whole ring ends with its first cell again.
    fn lines(&self, direction: Direction) -> Vec<Vec<CellId>> {
        let is_first = |&cell: &CellId| self.neighbour(cell, direction.reversed()).is_none();
        let mut firsts = Vec::from_iter((0..self.len()).filter(is_first));
        firsts.extend(firsts.is_empty().then_some(0));
        let line = |first: CellId| {
            let ray = self
                .rays(first, Directions::only(direction), usize::MAX)
                .pop()?;
            let closing = ray.is_loop.then_some(first);
            Some(
                [first]
                    .into_iter()
                    .chain(ray.cells)
                    .chain(closing)
                    .collect(),
            )
        };
        firsts.into_iter().filter_map(line).collect()
    }
}

impl RuleReader<'_> {
    pub fn flood(&self, table: &Table) -> Result<How> {
        let at = table
            .get("at")
            .map(|item| self.one_cell(item))
            .transpose()?;
        Ok(How::Flood { at })
    }

    fn one_cell(&self, item: &Item) -> Result<CellId> {
        match self.geometry.cells_named(item.text()?)?[..] {
            [cell] => Ok(cell),
            _ => Err(item
                .error(words!("`at` is one cell", "`at` 应是一个格子"))
                .hint(words!(
                    "write at = \"a1\" for the top left region, or leave it out for any region",
                    "左上角的区域请写 at = \"a1\"；任选一个区域时请去掉它"
                ))),
        }
    }

    pub fn clear(&self, table: &Table) -> Result<How> {
        let least = |item| self.context.integer_within(item, 1..=MAX_CELLS as i64);
        Ok(How::Clear {
            least: table.get("least").map_or(Ok(2), least)? as usize,
            straight: table.flag("straight")?,
        })
    }
}

impl Grounder<'_> {
    /// A move for each name on `at`, or else on each cell that may be the first of a region.
    pub fn floods(&mut self, action: Action, rule: &Rule, at: Option<CellId>) -> Result<()> {
        let stages = self.portal_stages(action, rule)?;
        for cell in at.map_or(0..self.geometry.len(), |at| at..at + 1) {
            for value in rule.pieces.iter() {
                let flood = Move {
                    fill: Some(Fill {
                        value,
                        is_first: at.is_none(),
                        ..self.emptying(cell, 1)
                    }),
                    stages: stages.clone(),
                    ..Move::default()
                };
                let detail = Detail::Paint(value);
                self.add(
                    Action {
                        detail,
                        ..Action::at(action.rule, cell, None)
                    },
                    flood,
                )?;
            }
        }
        Ok(())
    }

    /// A move for each cell that may be the first of a region; or the one consequence, which
    /// [`Self::clear_of`] completes.
    pub fn clears(&mut self, action: Action, pieces: &ValueSet, least: usize) -> Result<()> {
        if self.rules[action.rule].is_consequence {
            return self.add(action, Move::default());
        }
        for cell in 0..self.geometry.len() {
            let mut clear = Move {
                fill: Some(self.emptying(cell, least)),
                ..Move::default()
            };
            clear.condition.require_in(cell, pieces.clone());
            self.add(Action::at(action.rule, cell, action.turn), clear)?;
        }
        Ok(())
    }

    fn emptying(&self, cell: CellId, least: usize) -> Fill {
        Fill {
            grid: Arc::clone(&self.board.grid),
            cell,
            is_first: true,
            least,
            value: VACANT,
        }
    }

    /// What a consequence of this rule empties, if it is a clear.
    pub fn clear_of(&self, rule: &Rule) -> Option<Clear> {
        let How::Clear { least, straight } = rule.how else {
            return None;
        };
        Some(Clear {
            grid: Arc::clone(&self.board.grid),
            values: rule.pieces.clone(),
            least,
            straight,
        })
    }
}
