//! Corral pruning (the PI-corrals of Meger and Damgaard), a strong stubborn set for pushes.
//!
//! A corral is some empty cells that the walker cannot reach, with the pieces that shut it out.
//! If the goal needs something in it to change, and each push that could be the first to do so is
//! legal now and goes inward, then one of those can be made before any other without loss.

use super::mover::Board;
use super::{BLANK, Cell, Pieces, Push, Walker};
use smallvec::SmallVec;

pub(super) struct Corrals<'a> {
    pieces: &'a Pieces,
    walker: &'a Walker,
    pushes: &'a [SmallVec<[Push; 4]>],
    /// For each cell, the last corral that held it. Numbers rise from one position to the next.
    marks: Vec<u64>,
    latest: u64,
    members: Vec<Cell>,
    found: Vec<Push>,
    /// The pushes that are enough, after [`Self::narrow`].
    pub enough: Vec<Push>,
}

impl<'a> Corrals<'a> {
    pub fn new(pieces: &'a Pieces) -> Option<Self> {
        let walker = pieces.walker.as_ref()?;
        Some(Self {
            pieces,
            walker,
            pushes: walker.pushes.as_ref()?,
            marks: vec![0; pieces.cells()],
            latest: 0,
            members: Vec::new(),
            found: Vec::new(),
            enough: Vec::new(),
        })
    }

    /// Says whether a corral makes some pushes enough. The board must have been flooded.
    pub fn narrow(&mut self, board: &Board, places: &[Cell]) -> bool {
        let (first, mut any) = (self.latest + 1, false);
        for &place in places {
            for &seed in &self.walker.neighbours[usize::from(place)] {
                let is_new = board.kind(seed) == BLANK
                    && !board.reaches(seed)
                    && self.marks[usize::from(seed)] < first;
                if is_new
                    && self.close(board, seed)
                    && self.must_open(board)
                    && (!any || self.found.len() < self.enough.len())
                {
                    std::mem::swap(&mut self.found, &mut self.enough);
                    any = true;
                }
            }
        }
        any
    }

    fn holds(&self, cell: Cell) -> bool {
        self.marks[usize::from(cell)] == self.latest
    }

    fn add(&mut self, cell: Cell) {
        if std::mem::replace(&mut self.marks[usize::from(cell)], self.latest) != self.latest {
            self.members.push(cell);
        }
    }

    /// Grows a corral from `seed` until each push of its pieces is either legal and inward, or has
    /// to wait for another of them. False if one goes outward.
    fn close(&mut self, board: &Board, seed: Cell) -> bool {
        self.latest += 1;
        self.members.clear();
        self.found.clear();
        self.add(seed);
        let (mut flooded, mut tried) = (0, 0);
        while let Some(&cell) = self.members.get(tried) {
            // Empty cells come first, since they bring in the pieces that others wait for.
            while let Some(&cell) = self.members.get(flooded) {
                flooded += 1;
                if board.kind(cell) == BLANK {
                    self.walker.neighbours[usize::from(cell)]
                        .iter()
                        .for_each(|&other| self.add(other));
                }
            }
            tried += 1;
            for &push in self.pushes[usize::from(cell)]
                .iter()
                .filter(|push| push.kind == board.kind(cell))
            {
                let is_blocked = board.kind(push.ahead) != BLANK;
                if self.holds(push.behind) || is_blocked && self.holds(push.ahead) {
                    continue;
                }
                if !board.reaches(push.behind) {
                    self.add(push.behind);
                } else if board.reaches(push.ahead) {
                    return false;
                } else {
                    self.add(push.ahead);
                    self.found.extend((!is_blocked).then_some(push));
                }
            }
        }
        true
    }

    fn must_open(&self, board: &Board) -> bool {
        let Pieces {
            kinds,
            goals,
            blank,
            ..
        } = self.pieces;
        let value = |cell| {
            kinds
                .get(usize::from(board.kind(cell)))
                .map(|kind| kind.value)
                .or(*blank)
        };
        goals.iter().all(|goal| {
            let fails = |&cell: &Cell| {
                goal[usize::from(cell)]
                    .as_ref()
                    .zip(value(cell))
                    .is_some_and(|(wanted, held)| !wanted.contains(held))
            };
            self.members.iter().any(fails)
        })
    }
}
