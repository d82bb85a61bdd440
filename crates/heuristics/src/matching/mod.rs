//! Each piece's own distance from home, with alike pieces sent home by a cheapest matching.
//!
//! A move's cost is divided among the pieces that it carries, so the distances add up. This is
//! the Manhattan distance of sliding tiles, and the usual bound for Sokoban (Junghanns and
//! Schaeffer 2001) and Atomix (Hüffner and others 2001). With several goals the nearest counts.

mod assignment;
mod deadlocks;
mod distances;
mod freeze;
mod packing;

use super::{Allowance, Offer};
use crate::tuning;
use crate::{Estimate, Heuristic, Request};
use assignment::Assignment;
use distances::{Distances, NO_WAY, Zones};
use fewest_model::{Halt, Limit};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::resources::context::locked;
use fewest_task::{Cell, Encoding, PieceLists, Pieces, Positions, Transitions};
use foldhash::HashMap;
use std::sync::{Arc, Mutex};

pub(super) fn offer(request: &Request, allowance: Allowance) -> Result<Offer, Halt> {
    let budget = &request.context.budget;
    let Some(pieces) = request.task.pieces(budget)? else {
        return Ok(Offer::default());
    };
    let retrograde = deadlocks::Retrograde::new(pieces);
    // Groups of this size, with what must have been saved for them.
    let price = |size| {
        let retrograde = retrograde.as_ref()?;
        let groups = retrograde.groups_up_to(size).filter(|&groups| {
            groups <= budget.memory() as u64 / tuning::MEMORY_PER_DEADLOCK_GROUP
        })?;
        Some(
            retrograde.work(groups) * tuning::DEADLOCKS_MARKUP
                + tuning::DEADLOCKS_AFTER * Work::from(!request.context.eager),
        )
    };
    let size = (tuning::SMALLEST_DEADLOCK_GROUP..)
        .take_while(|&size| price(size).is_some_and(|price| price <= allowance.work))
        .last();
    let saving_for = price(size.map_or(tuning::SMALLEST_DEADLOCK_GROUP, |size| size + 1));
    let deadlocks = retrograde
        .as_ref()
        .zip(size)
        .map(|(retrograde, size)| retrograde.deadlocks(size, budget))
        .transpose()?;
    let zones = Arc::new(Zones::new(pieces, budget)?);
    let distances = Distances::new(pieces, &zones, &[], budget)?;
    if distances.kinds.is_empty() {
        return Ok(Offer::default());
    }
    let groups = deadlocks.as_ref().map_or(0, |deadlocks| deadlocks.groups);
    let (entries, work) = (
        distances.entries() + groups,
        distances.work + retrograde.map_or(0, |retrograde| retrograde.work(groups)),
    );
    let with = |distances, deadlocks, is_squared| {
        Arc::new(Matching {
            pieces: Arc::clone(pieces),
            zones: Arc::clone(&zones),
            distances: Arc::new(distances),
            around_frozen: Mutex::default(),
            deadlocks,
            is_squared,
        })
    };
    let squared = pieces
        .walker
        .is_none()
        .then(|| distances.squared(pieces, budget))
        .transpose()?;
    let matching = with(distances, deadlocks, false);
    let packing = packing::Packing::new(&matching, request.start, budget)?;
    let mut heuristics: Vec<Arc<dyn Heuristic>> = vec![matching];
    heuristics.extend(squared.map(|squared| with(squared, None, true) as _));
    heuristics.extend(packing.map(|packing| Arc::new(packing) as _));
    Ok(Offer {
        heuristics,
        entries,
        work,
        can_grow: saving_for.is_some(),
        saving_for,
        ..Offer::default()
    })
}

struct Matching {
    pieces: Arc<Pieces>,
    zones: Arc<Zones>,
    distances: Arc<Distances>,
    /// The distances when the pieces on some cells can never move again.
    around_frozen: Mutex<HashMap<Vec<Cell>, Arc<Distances>>>,
    deadlocks: Option<deadlocks::Deadlocks>,
    is_squared: bool,
}

impl Matching {
    /// The estimates where there is nothing to match or to choose: piece by piece, for all at once.
    fn add_up(&self, lists: &PieceLists, keys: &[u64], estimates: &mut [Estimate]) {
        let mut totals = vec![0; estimates.len()];
        for kind in &self.distances.kinds {
            let field = lists.fields[kind.slots.start];
            for (key, total) in keys.chunks_exact(lists.words()).zip(&mut totals) {
                *total = NO_WAY.min(*total + kind.row(field.get(key))[0]);
            }
        }
        for (estimate, total) in estimates.iter_mut().zip(totals) {
            *estimate = estimate_of(total);
        }
    }

    fn distances_around(&self, frozen: &[Cell], budget: &Budget) -> Result<Arc<Distances>, Limit> {
        if frozen.is_empty() {
            return Ok(Arc::clone(&self.distances));
        }
        if let Some(known) = locked(&self.around_frozen).get(frozen) {
            return Ok(Arc::clone(known));
        }
        let distances = Arc::new(Distances::new(&self.pieces, &self.zones, frozen, budget)?);
        let mut cache = locked(&self.around_frozen);
        if cache.len() as u64 * 4 * distances.entries() > budget.memory() as u64 / 8 {
            cache.clear();
        }
        cache.insert(frozen.to_vec(), Arc::clone(&distances));
        Ok(distances)
    }
}

impl Heuristic for Matching {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (pieces, goals) = (&*self.pieces, self.pieces.goals.len());
        if let Encoding::Listed(lists) = positions.encoding
            && goals == 1
            && pieces.walker.is_none()
            && self
                .distances
                .kinds
                .iter()
                .all(|kind| kind.slots.len() == 1)
        {
            self.add_up(lists, positions.keys, estimates);
            return Ok(());
        }
        let mut freeze = freeze::Freeze::new(pieces);
        let (mut distances, mut frozen) = (Arc::clone(&self.distances), Vec::new());
        let mut assignments = Vec::from_iter(distances.kinds.iter().map(|_| Assignment::default()));
        let (mut places, mut totals) = (vec![0; pieces.len()], vec![0; goals]);
        let mut nodes = Vec::new();
        for (index, estimate) in estimates.iter_mut().enumerate() {
            positions.places(pieces, index, &mut places);
            if let Some((deadlocks, walker)) = self.deadlocks.as_ref().zip(pieces.walker.as_ref())
                && deadlocks.holds_one(
                    &places[pieces.kinds[1 - walker.kind].slots.clone()],
                    places[walker.slot],
                )
            {
                *estimate = Estimate::DEAD_END;
                continue;
            }
            if let Some(freeze) = &mut freeze {
                let Some(now) = freeze.frozen(&places) else {
                    *estimate = Estimate::DEAD_END;
                    continue;
                };
                if now != frozen {
                    now.clone_into(&mut frozen);
                    distances = self.distances_around(&frozen, budget)?;
                    assignments.iter_mut().for_each(Assignment::forget);
                }
            }
            let walker = pieces.walker.as_ref().map(|walker| places[walker.slot]);
            totals.fill(0);
            for (kind, assignment) in distances.kinds.iter().zip(&mut assignments) {
                let node = |&cell: &Cell| self.zones.node(cell, walker);
                let row = |cell: &Cell| kind.row(node(cell));
                match &places[kind.slots.clone()] {
                    [only] => add(&mut totals, row(only).iter().copied()),
                    [a, b] => {
                        let ((a0, a1), (b0, b1)) = (row(a).split_at(goals), row(b).split_at(goals));
                        let (straight, crossed) = (a0.iter().zip(b1), a1.iter().zip(b0));
                        add(
                            &mut totals,
                            straight
                                .zip(crossed)
                                .map(|(one, other)| (one.0 + one.1).min(other.0 + other.1)),
                        );
                    }
                    [a, b, c] if goals > 1 => {
                        let [a, b, c] = [a, b, c]
                            .map(|cell| [0, 1, 2].map(|home| &row(cell)[home * goals..][..goals]));
                        let last_two = |i: usize, j: usize, goal: usize| {
                            (b[i][goal] + c[j][goal]).min(b[j][goal] + c[i][goal])
                        };
                        add(
                            &mut totals,
                            (0..goals).map(|goal| {
                                (a[0][goal] + last_two(1, 2, goal))
                                    .min(a[1][goal] + last_two(0, 2, goal))
                                    .min(a[2][goal] + last_two(0, 1, goal))
                            }),
                        );
                    }
                    cells => {
                        nodes.clear();
                        nodes.extend(cells.iter().map(node));
                        add(
                            &mut totals,
                            (0..goals).map(|goal| {
                                if goals > 1 {
                                    assignment.forget();
                                }
                                assignment
                                    .solve(&nodes, |node, home| kind.row(node)[home * goals + goal])
                            }),
                        );
                    }
                }
            }
            *estimate = estimate_of(totals.iter().copied().min().unwrap_or(NO_WAY));
        }
        Ok(())
    }

    /// A run carries a piece many moves for the cost of one.
    fn is_admissible(&self) -> bool {
        !self.pieces.machine.has_runs() && !self.is_squared
    }

    /// Frozen pieces change the distances of the others.
    fn is_consistent(&self) -> bool {
        self.is_admissible() && self.pieces.walker.is_none()
    }

    fn work(&self, encoding: Encoding) -> Work {
        let goals = self.pieces.goals.len();
        let of_kind = |count: usize| match count {
            ..=3 => count * count * (8 + goals) / 32,
            _ if goals == 1 => count * count / 3,
            _ => count * count * goals,
        };
        let reading = if let Encoding::Packed(_) = encoding {
            self.pieces.len() / 2 + self.pieces.cells() / 32
        } else {
            0
        };
        let kinds = self.distances.kinds.iter().map(|kind| kind.slots.len());
        (1 + reading + self.pieces.len() / 3 + kinds.map(of_kind).sum::<usize>()) as Work
    }
}

#[inline(always)]
fn estimate_of(total: u32) -> Estimate {
    match total {
        NO_WAY.. => Estimate::DEAD_END,
        _ => Estimate::of_parts(total.into()),
    }
}

#[inline(always)]
fn add(totals: &mut [u32], costs: impl Iterator<Item = u32>) {
    for (total, cost) in totals.iter_mut().zip(costs) {
        *total = (*total + cost).min(NO_WAY);
    }
}
