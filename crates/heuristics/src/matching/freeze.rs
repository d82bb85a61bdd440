//! Pieces that can never be pushed again, since each push is blocked by another of them or leads
//! to a dead cell.

use fewest_model::ValueSet;
use fewest_task::{Cell, Pieces, Push, Walker};
use smallvec::SmallVec;

pub(super) struct Freeze<'a> {
    pieces: &'a Pieces,
    walker: &'a Walker,
    pushes: &'a [SmallVec<[Push; 4]>],
    is_stuck: Vec<bool>,
    /// Each with its kind.
    stuck: Vec<(Cell, u16)>,
    frozen: Vec<Cell>,
}

impl<'a> Freeze<'a> {
    pub fn new(pieces: &'a Pieces) -> Option<Self> {
        let walker = pieces.walker.as_ref()?;
        let pushes = walker.pushes.as_ref()?;
        Some(Self {
            pieces,
            walker,
            pushes,
            is_stuck: vec![false; pieces.cells()],
            stuck: Vec::new(),
            frozen: Vec::new(),
        })
    }

    /// Their cells; `None` if no goal allows them there.
    #[inline(always)]
    pub fn frozen(&mut self, places: &[Cell]) -> Option<&[Cell]> {
        let Self {
            pieces,
            is_stuck,
            stuck,
            ..
        } = self;
        stuck.clear();
        for (kind, number) in pieces
            .kinds
            .iter()
            .zip(0..)
            .filter(|kind| usize::from(kind.1) != self.walker.kind)
        {
            stuck.extend(
                places[kind.slots.clone()]
                    .iter()
                    .map(|&cell| (cell, number)),
            );
        }
        stuck
            .iter()
            .for_each(|&(cell, _)| is_stuck[usize::from(cell)] = true);
        // All are stuck until shown otherwise: the greatest fixed point.
        loop {
            let before = stuck.len();
            stuck.retain(|&(cell, kind)| {
                let is_open = |push: &Push| {
                    push.kind == kind
                        && !is_stuck[usize::from(push.behind)]
                        && !is_stuck[usize::from(push.ahead)]
                };
                is_stuck[usize::from(cell)] = !self.pushes[usize::from(cell)].iter().any(is_open);
                is_stuck[usize::from(cell)]
            });
            if stuck.len() == before || stuck.is_empty() {
                break;
            }
        }
        self.frozen.clear();
        for &(cell, _) in stuck.iter() {
            is_stuck[usize::from(cell)] = false;
            self.frozen.push(cell);
        }
        let allows = |goal: &Vec<Option<ValueSet>>| {
            let fits = |&(cell, kind): &(Cell, u16)| {
                goal[usize::from(cell)]
                    .as_ref()
                    .is_none_or(|values| values.contains(pieces.kinds[usize::from(kind)].value))
            };
            stuck.iter().all(fits)
        };
        pieces.goals.iter().any(allows).then_some(&self.frozen)
    }
}
