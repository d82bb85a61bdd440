//! A lower bound on the cost to the goal: the greatest of a few sums of table look-ups.

use super::symmetric_lookups::SymmetricLookup;
use super::table::{CostPartition, Pattern};
use crate::distance_table::{DistanceTable, NO_WAY};
use crate::{Estimate, UNIT};
use fewest_task::key::hash;
use fewest_task::store::{MAX_GROUP, PlacementRanking, Places};
use fewest_task::{Arrangement, BitSet, MAX_CELLS, PermutationTask, index, members};
use std::sync::Arc;

const MAX_LOOKUPS: usize = 32;
const SAMPLES: usize = 200;
const STEPS_BETWEEN_SAMPLES: usize = 25;
/// A sum is worth its time if it raises the bound by this much over all the samples.
const WORTHWHILE: u32 = SAMPLES as u32 / 25;

/// What each look-up gave for one arrangement, so that the next repeats only those that change.
pub type Readings = [u8; MAX_LOOKUPS];

pub(super) struct PatternDatabase {
    pub pattern: Pattern,
    pub distances: DistanceTable,
}

/// A table read through a view.
struct Lookup {
    /// The pieces whose places decide it, as a set and in the table's order.
    watched: BitSet,
    pieces: Places,
    cells: [u8; MAX_CELLS],
    ranking: PlacementRanking,
    table: Arc<PatternDatabase>,
}

impl Lookup {
    fn new(task: &PermutationTask, table: &Arc<PatternDatabase>, view: &SymmetricLookup) -> Self {
        let mut pieces = [0; MAX_GROUP];
        for (slot, piece) in pieces.iter_mut().zip(members(table.pattern.group)) {
            *slot = view.original(piece) as u8;
        }
        Self {
            watched: view.watched(table.pattern.group),
            pieces,
            cells: view.cells,
            ranking: PlacementRanking::new(&task.piece_set, table.pattern.group),
            table: Arc::clone(table),
        }
    }

    #[inline(always)]
    fn read(&self, here: &Arrangement) -> u8 {
        let place = |i: usize| self.cells[index(here.place_of[index(self.pieces[i % MAX_GROUP])])];
        self.table.distances[self.ranking.rank(place)]
    }
}

/// A sum of look-ups, divided by a scale and rounded up.
struct Sum {
    lookups: Vec<Lookup>,

    scale: u32,
}

impl Sum {
    /// `None` at a dead end.
    #[inline(always)]
    fn update(&self, here: &Arrangement, moved: BitSet, readings: &mut [u8]) -> Option<u32> {
        let mut sum = 0;
        for (lookup, reading) in self.lookups.iter().zip(readings) {
            if lookup.watched & moved != 0 {
                *reading = lookup.read(here);
                if *reading == NO_WAY {
                    return None;
                }
            }
            sum += u32::from(*reading);
        }
        Some(match self.scale {
            1 => sum,
            scale => sum.div_ceil(scale),
        })
    }
}

#[derive(Default)]
pub struct MaxHeuristic {
    /// Of all the tables that it was chosen from.
    pub entries: u64,
    pub is_consistent: bool,
    /// The strongest first.
    sums: Vec<Sum>,
}

impl MaxHeuristic {
    /// Keeps the sums that do most for positions that a random walk from `start` meets.
    pub(super) fn new(
        task: &PermutationTask,
        start: &Arrangement,
        tables: &[Arc<PatternDatabase>],
        views: &[SymmetricLookup],
    ) -> Self {
        let samples = samples(task, start);
        let rated = |sum: Sum| {
            let bound = |here| sum.update(here, BitSet::MAX, &mut [0; MAX_LOOKUPS]);
            let best = u32::from(NO_WAY);
            let bounds = samples
                .iter()
                .map(|here| bound(here).map_or(best, |it| it.min(best)));
            (bounds.collect::<Vec<u32>>(), sum)
        };
        let mut candidates: Vec<_> = candidates(task, tables, views).map(rated).collect();
        let mut best = vec![0; samples.len()];
        let (mut sums, mut room) = (Vec::new(), MAX_LOOKUPS);
        loop {
            candidates.retain(|(_, sum)| sum.lookups.len() <= room);
            let gain = |bounds: &Vec<u32>| -> u32 {
                (bounds
                    .iter()
                    .zip(&best)
                    .map(|(new, old)| new.saturating_sub(*old)))
                .sum()
            };
            let gains = candidates
                .iter()
                .map(|(bounds, _)| gain(bounds))
                .enumerate();
            match gains.rev().max_by_key(|&(_, gain)| gain) {
                Some((chosen, WORTHWHILE..)) => {
                    let (bounds, sum) = candidates.remove(chosen);
                    (best.iter_mut().zip(bounds)).for_each(|(old, new)| *old = new.max(*old));
                    room -= sum.lookups.len();
                    sums.push(sum);
                }
                _ => {
                    // The least over a blank's cells may jump, and so may which twins a table sees.
                    let is_exact = |table: &Arc<PatternDatabase>| {
                        !table.pattern.follows_blank(task)
                            && members(table.pattern.group).all(|piece| {
                                task.piece_set.twins[piece] & !table.pattern.group == 0
                            })
                    };
                    return Self {
                        sums,
                        is_consistent: tables.iter().all(is_exact),
                        entries: tables
                            .iter()
                            .map(|table| table.distances.len() as u64)
                            .sum(),
                    };
                }
            }
        }
    }

    pub fn sums(&self) -> usize {
        self.sums.len()
    }

    pub fn lookups(&self) -> usize {
        self.sums.iter().map(|sum| sum.lookups.len()).sum()
    }

    /// The greatest of the sums, or their mean.
    #[inline(always)]
    pub(super) fn estimate(&self, here: &Arrangement, takes_mean: bool) -> Estimate {
        let (mut greatest, mut all) = (0, 0);
        for sum in &self.sums {
            let mut total = 0;
            for lookup in &sum.lookups {
                match lookup.read(here) {
                    NO_WAY => return Estimate::DEAD_END,
                    distance => total += u32::from(distance),
                }
            }
            let estimate = (total * UNIT).div_ceil(sum.scale);
            (greatest, all) = (estimate.max(greatest), all + estimate);
        }
        Estimate::of_parts(u64::from(match takes_mean {
            true => all / self.sums.len() as u32,
            false => greatest,
        }))
    }

    /// A lower bound for `here`, given `readings` from before `moved` pieces moved. It stops early,
    /// and leaves the readings unfit for use, once the bound is above `allowance`. `None` at a dead end.
    #[inline(always)]
    pub fn bound(
        &self,
        here: &Arrangement,
        moved: BitSet,
        readings: &mut Readings,
        allowance: u32,
    ) -> Option<u32> {
        let (mut best, mut first) = (0, 0);
        for sum in &self.sums {
            best = best.max(sum.update(here, moved, &mut readings[first..])?);
            if best > allowance {
                break;
            }
            first += sum.lookups.len();
        }
        Some(best)
    }
}

fn candidates(
    task: &PermutationTask,
    tables: &[Arc<PatternDatabase>],
    views: &[SymmetricLookup],
) -> impl Iterator<Item = Sum> {
    let (whole, shared): (Vec<_>, Vec<_>) =
        (tables.iter()).partition(|table| table.pattern.partition == CostPartition::Whole);
    let mut sums: Vec<Vec<_>> = whole.into_iter().map(|table| vec![table]).collect();
    sums.extend((!shared.is_empty()).then_some(shared));
    sums.into_iter().flat_map(move |sum| {
        views.iter().map(move |view| Sum {
            lookups: sum.iter().map(|t| Lookup::new(task, t, view)).collect(),

            scale: sum[0].pattern.scale(),
        })
    })
}

fn samples(task: &PermutationTask, start: &Arrangement) -> Vec<Arrangement> {
    let mut turn = 0;
    let step = |here: &Arrangement| {
        turn += 1;
        let legal = Vec::from_iter(task.permutations.iter().filter(|s| s.passes_tests(here)));
        let chosen = legal.get((hash(&[turn]) >> 32) as usize % legal.len().max(1));
        Some(chosen.and_then(|s| task.after(s, here)).unwrap_or(*start))
    };
    let walk = std::iter::successors(Some(*start), step);
    walk.step_by(STEPS_BETWEEN_SAMPLES).take(SAMPLES).collect()
}
