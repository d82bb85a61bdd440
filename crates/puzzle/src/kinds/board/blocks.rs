//! Rigid blocks: where each can ever stand, and the model's moves between those places.

use super::direction::{Direction, Directions};
use super::geometry::{CellId, Geometry};
use super::moves::{Action, Grounder};
use super::piece_classes::{Class, PieceClasses, PieceId, VACANT};
use super::rules::{How, Rule};
use crate::context::Context;
use crate::language::error::Result;
use fewest_model::{Move, ValueSet};

/// The cells of a block whose first cell is on `anchor`, if it fits there with no wall through it.
pub(super) fn placed(geometry: &Geometry, class: &Class, anchor: CellId) -> Option<Vec<CellId>> {
    let cells = class
        .shape
        .iter()
        .map(|&part| geometry.offset(anchor, part));
    let cells: Vec<CellId> = cells.collect::<Option<_>>()?;
    let is_cut = |&cell: &CellId| {
        let onward = [(0, 1), (1, 0)]
            .into_iter()
            .filter_map(|way| geometry.offset(cell, way));
        onward
            .filter(|next| cells.binary_search(next).is_ok())
            .any(|next| geometry.has_wall(cell, next))
    };
    (geometry.layout.walls.is_empty() || !cells.iter().any(is_cut)).then_some(cells)
}

/// The cells of a block one step on, unless an edge or a wall stops it.
fn shifted(
    geometry: &Geometry,
    class: &Class,
    cells: &[CellId],
    direction: Direction,
) -> Option<Vec<CellId>> {
    let is_free = cells
        .iter()
        .all(|&cell| geometry.neighbour(cell, direction).is_some());
    let anchor = geometry
        .neighbour(cells[0], direction)
        .filter(|_| is_free)?;
    placed(geometry, class, anchor)
}

/// For each block, the cells that its first cell could reach if it were alone on the board.
pub(super) struct BlockRanges(Vec<Vec<bool>>);

impl BlockRanges {
    /// `starts` gives blocks and their first cells, in any number of positions.
    pub fn new(
        context: &Context,
        geometry: &Geometry,
        classes: &PieceClasses,
        rules: &[Rule],
        starts: &[(PieceId, CellId)],
    ) -> Result<Self> {
        let span = context.table.span;
        context.spend(classes.names.len() * (geometry.len() + rules.len()), span)?;
        let mut ranges = vec![vec![false; geometry.len()]; classes.names.len()];
        for &(piece, anchor) in starts {
            let class = classes.class_of_piece(piece);
            let own = rules
                .iter()
                .filter(|rule| rule.pieces.contains(class.first));
            let directions = own.fold(Directions::default(), |all, rule| {
                all.or(rule.directions_for(class))
            });
            let mut pending = Vec::from_iter(placed(geometry, class, anchor));
            while let Some(cells) = pending.pop() {
                if !std::mem::replace(&mut ranges[piece][cells[0]], true) {
                    context.spend(4 * cells.len(), span)?;
                    pending.extend(
                        directions
                            .iter()
                            .filter_map(|way| shifted(geometry, class, &cells, way)),
                    );
                }
            }
        }
        Ok(Self(ranges))
    }

    pub fn reaches(&self, piece: PieceId, anchor: CellId) -> bool {
        self.0[piece][anchor]
    }

    /// The cells of each place where a block of this class can stand.
    pub fn places(&self, geometry: &Geometry, class: &Class) -> Vec<Vec<CellId>> {
        let is_reached = |&anchor: &CellId| {
            class
                .members
                .iter()
                .any(|&piece| self.reaches(piece, anchor))
        };
        let anchors = (0..geometry.len()).filter(is_reached);
        anchors
            .filter_map(|anchor| placed(geometry, class, anchor))
            .collect()
    }
}

impl Grounder<'_> {
    pub fn ground_on_blocks(
        &mut self,
        number: usize,
        rule: &Rule,
        ranges: &BlockRanges,
    ) -> Result<()> {
        for (turn, pieces) in self.sides(rule) {
            for class in pieces
                .iter()
                .map(|value| self.classes.class_of_value(value))
            {
                self.spend(self.geometry.len() * (class.members.len() + class.shape.len()))?;
                for origin in ranges.places(self.geometry, class) {
                    for direction in rule.directions_for(class).iter() {
                        let action = Action::at(number, origin[0], turn)
                            .heading(direction, direction.index());
                        self.push_block(action, &rule.how, class, &origin, direction)?;
                        let mover = ValueSet::one(class.first);
                        if let Some((action, leave)) =
                            self.departure(action, &mover, &origin, direction)?
                        {
                            self.add(action, leave)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// The moves of one block from one place in one direction.
    fn push_block(
        &mut self,
        action: Action,
        how: &How,
        class: &Class,
        origin: &[CellId],
        direction: Direction,
    ) -> Result<()> {
        let is_own = |cell: &CellId| origin.binary_search(cell).is_ok();
        let mut way = Move::default();
        for (&cell, value) in origin.iter().zip(class.values()) {
            way.condition.require_value(cell, value);
        }
        let mut next = shifted(self.geometry, class, origin, direction);
        while let Some(cells) = next {
            self.spend(way.condition.tests().len())?;
            next = shifted(self.geometry, class, &cells, direction);
            for &cell in cells.iter().filter(|cell| !is_own(cell)) {
                way.condition.require_value(cell, VACANT);
            }
            let mut push = way.clone();
            for &cell in origin
                .iter()
                .filter(|cell| cells.binary_search(cell).is_err())
            {
                push.assign(cell, self.constant(VACANT));
            }
            for (&cell, value) in cells.iter().zip(class.values()) {
                push.assign(cell, self.constant(value));
            }
            let action = Action {
                to: cells[0],
                ..action
            };
            match *how {
                How::Step => return self.add(action, push),
                How::Glide { needs_piece } if needs_piece || next.is_some() => {
                    let ahead = cells
                        .iter()
                        .filter_map(|&cell| self.geometry.neighbour(cell, direction));
                    let ahead: Vec<CellId> = ahead
                        .filter(|&cell| way.condition.values_of(cell).is_none())
                        .collect();
                    self.stopped_by(action, push, &ahead)?;
                }
                _ => self.add(action, push)?,
            }
        }
        Ok(())
    }

    /// One move for each of `ahead` being the first that holds a piece.
    fn stopped_by(&mut self, action: Action, mut glide: Move, ahead: &[CellId]) -> Result<()> {
        for &cell in ahead {
            let mut stopped = glide.clone();
            stopped.condition.require_in(cell, self.classes.occupied());
            self.add(action, stopped)?;
            glide.condition.require_in(cell, ValueSet::one(VACANT));
        }
        Ok(())
    }
}
