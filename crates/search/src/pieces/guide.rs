//! A lower bound on the cost to the goal: the greatest of a few estimates, each from tables.

use super::game::Game;
use super::ranking::{MAX_GROUP, Places, Ranking};
use super::seams::Seams;
use super::shuffle::index;
use super::stock::{Arrangement, MAX_CELLS, Set, members};
use super::table::{Charge, HOPELESS, Spec};
use super::views::View;
use crate::Reservation;
use crate::key::hash;
use std::sync::Arc;

const MAX_LOOKUPS: usize = 32;
const SAMPLES: usize = 200;
const STEPS_BETWEEN_SAMPLES: usize = 25;
/// An estimate is worth its time if it raises the bound by this much over all the samples.
const WORTHWHILE: u32 = SAMPLES as u32 / 25;

/// The bound where no goal can be reached; adding a cost to it does not overflow.
pub(super) const ENDLESS: u32 = u32::MAX / 2;

/// What each look-up gave for one arrangement, so that the next repeats only those that change.
pub(super) type Readings = [u8; MAX_LOOKUPS];

pub(super) struct Table {
    pub spec: Spec,
    pub distances: Vec<u8>,
    pub _memory: Reservation,
}

/// A table read through a view.
struct Lookup {
    /// The pieces whose places decide it, as a set and in the table's order.
    watched: Set,
    pieces: Places,
    cells: [u8; MAX_CELLS],
    ranking: Ranking,
    table: Arc<Table>,
}

impl Lookup {
    fn new(game: &Game, table: &Arc<Table>, view: &View) -> Self {
        let mut pieces = [0; MAX_GROUP];
        for (slot, piece) in pieces.iter_mut().zip(members(table.spec.group)) {
            *slot = view.original(piece) as u8;
        }
        Self {
            watched: view.watched(table.spec.group),
            pieces,
            cells: view.cells,
            ranking: Ranking::new(&game.stock, table.spec.group),
            table: Arc::clone(table),
        }
    }

    #[inline(always)]
    fn read(&self, here: &Arrangement) -> u8 {
        let place = |i: usize| self.cells[index(here.place_of[index(self.pieces[i % MAX_GROUP])])];
        self.table.distances[self.ranking.rank(place)]
    }
}

/// A sum of look-ups, or a count of seams, divided by a scale and rounded up.
struct Estimate {
    lookups: Vec<Lookup>,
    seams: Option<Seams>,
    scale: u32,
}

impl Estimate {
    #[inline(always)]
    fn update(&self, here: &Arrangement, moved: Set, readings: &mut [u8]) -> u32 {
        let mut sum = self.seams.as_ref().map_or(0, |seams| seams.count(here));
        for (lookup, reading) in self.lookups.iter().zip(readings) {
            if lookup.watched & moved != 0 {
                *reading = lookup.read(here);
                if *reading == HOPELESS {
                    return ENDLESS;
                }
            }
            sum += u32::from(*reading);
        }
        if self.scale == 1 {
            sum
        } else {
            sum.div_ceil(self.scale)
        }
    }
}

#[derive(Default)]
pub(super) struct Guide {
    /// The strongest first.
    estimates: Vec<Estimate>,
}

impl Guide {
    /// Keeps the estimates that do most for positions that a random walk from `start` meets.
    pub fn new(game: &Game, start: &Arrangement, tables: &[Arc<Table>], views: &[View]) -> Self {
        let samples = samples(game, start);
        let rated = |estimate: Estimate| {
            let bound = |here| estimate.update(here, Set::MAX, &mut [0; MAX_LOOKUPS]);
            let bounds = samples.iter().map(|here| bound(here).min(HOPELESS.into()));
            (bounds.collect::<Vec<u32>>(), estimate)
        };
        let mut candidates: Vec<_> = candidates(game, tables, views).map(rated).collect();
        let mut best = vec![0; samples.len()];
        let (mut estimates, mut room) = (Vec::new(), MAX_LOOKUPS);
        loop {
            candidates.retain(|(_, estimate)| estimate.lookups.len() <= room);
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
                    let (bounds, estimate) = candidates.remove(chosen);
                    (best.iter_mut().zip(bounds)).for_each(|(old, new)| *old = new.max(*old));
                    room -= estimate.lookups.len();
                    estimates.push(estimate);
                }
                _ => return Self { estimates },
            }
        }
    }

    pub fn estimates(&self) -> usize {
        self.estimates.len()
    }

    /// A lower bound for `here`, given `readings` from before `moved` pieces moved. It stops early,
    /// and leaves the readings unfit for use, once the bound is above `allowance`.
    #[inline(always)]
    pub fn bound(
        &self,
        here: &Arrangement,
        moved: Set,
        readings: &mut Readings,
        allowance: u32,
    ) -> u32 {
        let (mut best, mut first) = (0, 0);
        for estimate in &self.estimates {
            best = best.max(estimate.update(here, moved, &mut readings[first..]));
            if best > allowance {
                break;
            }
            first += estimate.lookups.len();
        }
        best
    }
}

fn candidates(
    game: &Game,
    tables: &[Arc<Table>],
    views: &[View],
) -> impl Iterator<Item = Estimate> {
    let (whole, shared): (Vec<_>, Vec<_>) =
        (tables.iter()).partition(|table| table.spec.charge == Charge::Whole);
    let mut sums: Vec<Vec<_>> = whole.into_iter().map(|table| vec![table]).collect();
    sums.extend((!shared.is_empty()).then_some(shared));
    let from_tables = sums.into_iter().flat_map(move |sum| {
        views.iter().map(move |view| Estimate {
            lookups: sum.iter().map(|t| Lookup::new(game, t, view)).collect(),
            seams: None,
            scale: sum[0].spec.scale(),
        })
    });
    from_tables.chain(Seams::candidates(game).map(|seams| Estimate {
        lookups: Vec::new(),
        scale: seams.rate,
        seams: Some(seams),
    }))
}

fn samples(game: &Game, start: &Arrangement) -> Vec<Arrangement> {
    let mut turn = 0;
    let step = |here: &Arrangement| {
        turn += 1;
        let legal = Vec::from_iter(game.shuffles.iter().filter(|s| s.passes_tests(here)));
        let chosen = legal.get((hash(&[turn]) >> 32) as usize % legal.len().max(1));
        Some(chosen.and_then(|s| game.after(s, here)).unwrap_or(*start))
    };
    let walk = std::iter::successors(Some(*start), step);
    walk.step_by(STEPS_BETWEEN_SAMPLES).take(SAMPLES).collect()
}
