//! Guidance for pushes: the matching, with a charge for each home that is not yet filled in a
//! workable order, and for each region that the walker is shut out of. The features are those of
//! FESS (Shoham and Schaeffer 2020).

use super::Matching;
use crate::tuning;
use crate::{Estimate, Heuristic, UNIT};
use fewest_model::{Halt, Limit};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Cell, Encoding, Kind, Positions, Walker};
use std::collections::VecDeque;
use std::sync::Arc;

pub(super) struct Packing {
    matching: Arc<Matching>,
    /// The homes, in groups that can be filled one after another.
    order: Vec<Vec<Cell>>,
}

impl Packing {
    /// Empties the goal in thought: a home can be filled last if its piece can be pulled out
    /// past all the others, to where a piece starts.
    pub fn new(
        matching: &Arc<Matching>,
        start: &[u64],
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let pieces = &*matching.pieces;
        let Some((walker, pushes)) = pieces
            .walker
            .as_ref()
            .and_then(|walker| Some((walker, walker.pushes.as_ref()?)))
            .filter(|_| pieces.goals.len() == 1 && pieces.cells() <= MAX_CELLS_TO_PACK)
        else {
            return Ok(None);
        };
        let mut starts = vec![0; pieces.len()];
        pieces.read(start, &mut starts);
        starts.remove(walker.slot);
        let mut pulls = vec![Vec::new(); pieces.cells()];
        for (own, cell) in pushes.iter().zip(0..) {
            own.iter()
                .for_each(|push| pulls[usize::from(push.ahead)].push((cell, push.behind)));
        }
        let homes = |kind: &Kind| pieces.homes(0, kind.value, kind.slots.len()).0;
        let (mut filled, mut order) = (
            Vec::from_iter(
                pieces
                    .kinds
                    .iter()
                    .filter(|kind| kind.matters)
                    .flat_map(homes),
            ),
            Vec::new(),
        );
        while !filled.is_empty() {
            let mut last = Vec::new();
            for &home in &filled {
                budget.check()?;
                last.extend(can_pull_out(walker, &pulls, home, &filled, &starts).then_some(home));
            }
            let group = if last.is_empty() {
                filled.clone()
            } else {
                last
            };
            filled.retain(|home| !group.contains(home));
            order.insert(0, group);
        }
        Ok(Some(Self {
            matching: Arc::clone(matching),
            order,
        }))
    }
}

/// The search is over pairs of cells.
const MAX_CELLS_TO_PACK: usize = 1024;

/// `pulls` has, for each cell, where a piece there may have come from, and where the walker then stood.
fn can_pull_out(
    walker: &Walker,
    pulls: &[Vec<(Cell, Cell)>],
    home: Cell,
    filled: &[Cell],
    starts: &[Cell],
) -> bool {
    let cells = pulls.len();
    let mut is_wall = vec![false; cells];
    filled
        .iter()
        .for_each(|&cell| is_wall[usize::from(cell)] = cell != home);
    let mut seen = vec![false; cells * cells];
    let mut pending = VecDeque::from_iter(
        walker.neighbours[usize::from(home)]
            .iter()
            .map(|&beside| (home, beside)),
    );
    while let Some((piece, at)) = pending.pop_front() {
        if at == piece
            || is_wall[usize::from(at)]
            || std::mem::replace(
                &mut seen[usize::from(piece) * cells + usize::from(at)],
                true,
            )
        {
            continue;
        }
        if piece != home && starts.contains(&piece) {
            return true;
        }
        pending.extend(
            walker.neighbours[usize::from(at)]
                .iter()
                .map(|&next| (piece, next)),
        );
        pulls[usize::from(piece)]
            .iter()
            .filter(|pull| pull.0 == at)
            .for_each(|&pull| pending.push_front(pull));
    }
    false
}

impl Heuristic for Packing {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        self.matching.estimate(positions, estimates, budget)?;
        let pieces = &*self.matching.pieces;
        let Some(walker) = &pieces.walker else {
            return Ok(());
        };
        let (mut places, mut is_taken, mut pending) = (
            vec![0; pieces.len()],
            vec![false; pieces.cells()],
            Vec::new(),
        );
        let homes = self.order.iter().map(Vec::len).sum::<usize>();
        for (index, estimate) in estimates.iter_mut().enumerate() {
            let Some(parts) = estimate.parts() else {
                continue;
            };
            positions.places(pieces, index, &mut places);
            is_taken.fill(false);
            places
                .iter()
                .for_each(|&cell| is_taken[usize::from(cell)] = true);
            is_taken[usize::from(places[walker.slot])] = false;
            let (mut packed, mut regions) = (0, 0);
            for group in &self.order {
                let own = group
                    .iter()
                    .filter(|&&home| is_taken[usize::from(home)])
                    .count();
                packed += own;
                if own < group.len() {
                    break;
                }
            }
            for seed in 0..pieces.cells() {
                if std::mem::replace(&mut is_taken[seed], true) {
                    continue;
                }
                regions += 1;
                pending.push(seed as Cell);
                while let Some(cell) = pending.pop() {
                    let neighbours = walker.neighbours[usize::from(cell)].iter();
                    pending.extend(neighbours.filter(|&&next| {
                        !std::mem::replace(&mut is_taken[usize::from(next)], true)
                    }));
                }
            }
            let charge = UNIT
                * (tuning::UNPACKED_HOME * (homes - packed) as u32 + tuning::SHUT_REGION * regions);
            *estimate = Estimate::of_parts(u64::from(parts) + u64::from(charge));
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        false
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.matching.work(encoding) + self.matching.pieces.cells() as Work / 4
    }
}
