//! A piece that takes part in every move, walks freely through empty cells, and may end anywhere.
//!
//! A search can then go from one move of the other pieces to the next, and treat the walks between
//! as a cost, or as nothing.

use super::{Cell, PieceMove, Pieces};
use fewest_model::ValueSet;
use smallvec::SmallVec;
use std::collections::BTreeSet;

pub struct Walker {
    pub kind: usize,
    /// Its place in a list of places.
    pub slot: usize,
    /// What one step of a walk costs; it may be 0.
    pub step_cost: u32,
    /// Where it can walk from each cell. It can always walk back.
    pub neighbours: Vec<SmallVec<[Cell; 4]>>,
    /// For each move, from which cell to which it takes the walker; `None` for a walk.
    pub strides: Vec<Option<(Cell, Cell)>>,
    /// For each cell, the moves that take a piece from there to a live cell, if all but walks are pushes.
    pub pushes: Option<Vec<SmallVec<[Push; 4]>>>,
}

/// The walker takes a piece's place and sends it on to an empty neighbour.
#[derive(Clone, Copy)]
pub struct Push {
    pub rule: u32,
    pub kind: u16,
    pub behind: Cell,
    pub ahead: Cell,
}

impl Walker {
    pub(super) fn find(pieces: &Pieces) -> Option<Self> {
        let is_lone = |&kind: &usize| pieces.kinds[kind].slots.len() == 1;
        (0..pieces.kinds.len())
            .filter(is_lone)
            .find_map(|kind| Self::of_kind(pieces, kind))
    }

    fn of_kind(pieces: &Pieces, kind: usize) -> Option<Self> {
        let (value, blank) = (pieces.kinds[kind].value, pieces.blank?);
        let is_indifferent = |values: &ValueSet| values.contains(value) == values.contains(blank);
        if !pieces.goals.iter().flatten().flatten().all(is_indifferent) {
            return None;
        }
        let mut neighbours = vec![SmallVec::new(); pieces.cells()];
        let (mut strides, mut costs) = (Vec::new(), BTreeSet::new());
        for rule in &pieces.moves {
            let holds = |cell, value| rule.test(cell).and_then(ValueSet::single) == Some(value);
            let &(from, to) = rule.sends.iter().find(|send| holds(send.0, value))?;
            let is_walk = rule.sends.len() == 1 && rule.tests.len() == 2 && holds(to, blank);
            if is_walk {
                neighbours[usize::from(from)].push(to);
                costs.insert(rule.cost);
            } else if rule.cost == 0 {
                return None;
            }
            strides.push((!is_walk).then_some((from, to)));
        }
        let mut walker = Self {
            kind,
            slot: pieces.kinds[kind].slots.start,
            step_cost: costs.pop_first().filter(|_| costs.is_empty())?,
            neighbours,
            strides,
            pushes: None,
        };
        let mut cells = walker.neighbours.iter().zip(0..);
        if !cells.all(|(others, cell)| {
            others
                .iter()
                .all(|&other| walker.are_neighbours(other, cell))
        }) {
            return None;
        }
        walker.pushes = walker.as_pushes(pieces);
        Some(walker)
    }

    fn are_neighbours(&self, a: Cell, b: Cell) -> bool {
        self.neighbours[usize::from(a)].contains(&b)
    }

    fn as_pushes(&self, pieces: &Pieces) -> Option<Vec<SmallVec<[Push; 4]>>> {
        let mut pushes = vec![SmallVec::new(); pieces.cells()];
        let is_push = |rule: &PieceMove, (behind, cell): (Cell, Cell)| {
            let &(_, ahead) = rule.sends.iter().find(|send| send.0 == cell)?;
            let fits = rule.sends.len() == 2
                && rule.tests.len() == 3
                && !rule.admits(cell, pieces.blank?)
                && rule.test(ahead)?.single() == pieces.blank;
            (fits && self.are_neighbours(behind, cell) && self.are_neighbours(cell, ahead))
                .then_some(ahead)
        };
        for ((rule, stride), number) in pieces.moves.iter().zip(&self.strides).zip(0..) {
            let Some((behind, cell)) = *stride else {
                continue;
            };
            let ahead = is_push(rule, (behind, cell))?;
            for (kind, index) in pieces.kinds.iter().zip(0..) {
                if usize::from(index) != self.kind
                    && rule.admits(cell, kind.value)
                    && kind.live[usize::from(ahead)]
                {
                    pushes[usize::from(cell)].push(Push {
                        rule: number,
                        kind: index,
                        behind,
                        ahead,
                    });
                }
            }
        }
        Some(pushes)
    }
}
