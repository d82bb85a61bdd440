//! Pattern databases over groups of pieces (Culberson and Schaeffer 1998), added under a cost
//! partition (Korf and Felner 2002) or read through symmetries.

mod max_heuristic;
mod patterns;
mod schedule;
mod symmetric_lookups;
mod table;

pub use max_heuristic::{MaxHeuristic, Readings};
pub use schedule::{Schedule, TableCache};

use super::{Allowance, Offer};
use crate::tuning;
use crate::{Estimate, Heuristic, Request};
use fewest_model::{Halt, VarId};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::resources::context::locked;
use fewest_task::resources::cpu::accelerated;
use fewest_task::{Arrangement, BitSet, Encoding, Field, MAX_CELLS, Positions, members, set_of};
use std::sync::Arc;

pub(super) fn offer(request: &Request, allowance: Allowance) -> Result<Offer, Halt> {
    let machine = &request.task.machine;
    let Some(task) = request
        .task
        .permutations()
        .filter(|task| task.suits_tables())
    else {
        return Ok(Offer::default());
    };
    let Some(start) = task.piece_set.arrangement(&machine.unpack(request.start)) else {
        return Ok(Offer::default());
    };
    let schedule = request.tables.schedule(task);
    let searched = allowance.work / (2 * tuning::WORK_PER_DEPTH_FIRST_POSITION);
    let heuristic = locked(&schedule).pay(task, &start, searched, request.context)?;
    let entries = heuristic.entries;
    let mut offer = Offer {
        entries,
        is_outdated: Some(Box::new(move || locked(&schedule).entries() > entries)),
        work: allowance.work,
        can_grow: true,
        ..Offer::default()
    };
    if heuristic.entries > allowance.entries_so_far && heuristic.sums() > 0 {
        let candidates = |var: VarId| {
            let pieces = |value| {
                set_of(
                    members(task.piece_set.visitors[var])
                        .filter(|&piece| task.piece_set.values[piece] == value),
                )
            };
            (
                machine.layout.fields[var],
                machine.layout.coded(var).iter().map(pieces).collect(),
            )
        };
        for takes_mean in [false, true].into_iter().take(heuristic.sums()) {
            let cells = (0..task.piece_set.len()).map(candidates).collect();
            offer.heuristics.push(Arc::new(OnKeys {
                heuristic: Arc::clone(&heuristic),
                cells,
                words: machine.words(),
                takes_mean,
            }));
        }
    }
    Ok(offer)
}

/// The tables, for engines that hold keys and not arrangements.
struct OnKeys {
    heuristic: Arc<MaxHeuristic>,
    /// For each cell, its field and the pieces that each code may stand for.
    cells: Vec<(Field, Vec<BitSet>)>,
    words: usize,
    /// The mean of the sums is a weaker bound than their greatest, but better guidance.
    takes_mean: bool,
}

impl OnKeys {
    #[inline(always)]
    fn arrangement(&self, key: &[u64]) -> Option<Arrangement> {
        let mut here = Arrangement {
            piece_at: [0; MAX_CELLS],
            place_of: [0; MAX_CELLS],
        };
        let mut unplaced = BitSet::MAX;
        for (cell, (field, candidates)) in self.cells.iter().enumerate() {
            let piece = members(candidates[field.get(key) as usize] & unplaced).next()?;
            (here.piece_at[cell], here.place_of[piece]) = (piece as u8, cell as u8);
            unplaced ^= 1 << piece;
        }
        Some(here)
    }
}

impl Heuristic for OnKeys {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let keys = positions.packed();
        accelerated(
            #[inline(always)]
            || {
                for (key, estimate) in keys.chunks_exact(self.words).zip(estimates) {
                    *estimate = match self.arrangement(key) {
                        Some(here) => self.heuristic.estimate(&here, self.takes_mean),
                        None => Estimate::ZERO,
                    };
                }
            },
        );
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        !self.takes_mean
    }

    fn is_consistent(&self) -> bool {
        !self.takes_mean && self.heuristic.is_consistent
    }

    fn work(&self, encoding: Encoding) -> Work {
        (self.cells.len() / 4 + 2 * self.heuristic.lookups()) as Work + encoding.packing_work()
    }
}
