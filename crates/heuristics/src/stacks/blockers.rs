//! Where pieces leave in a fixed order, each that lies above an earlier one must move (Kim and Hong
//! 2006). If only those above the next to leave may move, one must move again when every stack
//! that it could go to has an earlier piece (Zhu and others 2012).

use super::Offer;
use crate::{Estimate, Heuristic, UNIT};
use fewest_model::{Halt, Operation, Take};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Departures, Encoding, Machine, Positions, Strings, Task};
use smallvec::SmallVec;
use std::sync::Arc;

/// When a piece leaves. That of no piece is after all others.
type Turn = u16;

pub(super) fn offer(task: &Task) -> Option<Offer> {
    let (machine, departures) = (&task.machine, Departures::new(task)?);
    let (Some(Operation::Stacks(own)), shape) = (&task.model().operation, machine.strings()?)
    else {
        return None;
    };
    let count = Turn::try_from(departures.order.len()).ok()?;
    let mut turns = [0; 256];
    for (turn, &piece) in (0..count).zip(&departures.order) {
        turns[piece as usize] = turn;
    }
    let mut capacities = vec![0; own.places.len()];
    for (places, &slot) in own.places.iter().zip(&shape.slot_of) {
        capacities[slot] = places.len();
    }
    let mut last_turns = vec![0];
    for &piece in departures.order.iter().rev() {
        last_turns.push(last_turns[last_turns.len() - 1] + u32::from(turns[piece as usize]));
    }
    let bound = Blockers {
        machine: Arc::clone(machine),
        turns,
        last_turns,
        capacities,
        is_restricted: departures.is_restricted,
        takes_one: own.take == Take::One,
        is_guide: false,
    };
    let guide = Blockers {
        is_restricted: departures.order.windows(2).all(|pair| pair[0] != pair[1]),
        is_guide: true,
        ..bound.clone()
    };
    Some(Offer {
        heuristics: vec![Arc::new(bound), Arc::new(guide)],
        work: u64::from(count) * (own.allow.size() + own.vars() as Work) / 2,
        ..Offer::default()
    })
}

#[derive(Clone)]
struct Blockers {
    machine: Arc<Machine>,
    turns: [Turn; 256],
    /// The sum of the turns of the last so many pieces. Any other set of as many has a lesser sum.
    last_turns: Vec<u32>,
    /// By slot.
    capacities: Vec<usize>,
    is_restricted: bool,
    takes_one: bool,
    /// Guidance counts second moves even where they can be avoided, and prefers stacks that are
    /// free for long.
    is_guide: bool,
}

impl Blockers {
    /// In parts of a move; `None` if the pieces are not the last of the order.
    fn parts(&self, strings: &Strings) -> Option<u32> {
        let stacks = self.capacities.len();
        let turn = |piece: &u8| self.turns[usize::from(*piece)];
        // For each piece from the bottom of each stack, the earliest turn at or below it.
        let mut earliest = SmallVec::<[Turn; 128]>::new();
        let mut spans = SmallVec::<[(usize, usize); 16]>::new();
        let mut soonest = SmallVec::<[Turn; 16]>::new();
        let (mut moves, mut total) = (0, 0);
        for slot in 0..stacks {
            let (first, mut least, mut blockers) = (earliest.len(), Turn::MAX, 0);
            for own in strings.stack(slot).iter().rev().map(turn) {
                (blockers, least) = (blockers + u32::from(own > least), least.min(own));
                total += u32::from(own);
                earliest.push(least);
            }
            moves += if self.takes_one {
                blockers
            } else {
                blockers.min(1)
            };
            spans.push((first, earliest.len() - first));
            soonest.push(least);
        }
        (self.last_turns.get(earliest.len()) == Some(&total)).then_some(())?;
        let count = self.last_turns.len() as u32 - 1;
        let freedom = soonest.iter().map(|&turn| u32::from(turn).min(count));
        let crowding = UNIT - UNIT * freedom.sum::<u32>() / (count * stacks as u32).max(1);
        // The pieces are dug out in turn. Those that move are forgotten, which only leaves more room.
        let mut unmoved = moves * u32::from(self.is_restricted && self.takes_one);
        while unmoved > 0 {
            let (slot, &due) = (soonest.iter().enumerate()).min_by_key(|(_, turn)| **turn)?;
            let (pieces, (first, mut height)) = (strings.stack(slot), spans[slot]);
            let mut blockers = pieces[pieces.len() - height..].iter().map(turn);
            let mut latest = None;
            while let Some(own) = blockers.next().filter(|&own| own != due) {
                let has_room =
                    |&other: &usize| other != slot && spans[other].1 < self.capacities[other];
                let best = || (0..stacks).filter(has_room).map(|it| soonest[it]).max();
                moves += u32::from(Some(own) > *latest.get_or_insert_with(best));
                (height, unmoved) = (height - 1, unmoved - 1);
            }
            spans[slot].1 = height - 1;
            soonest[slot] = (height.checked_sub(2)).map_or(Turn::MAX, |top| earliest[first + top]);
        }
        Some(moves * UNIT + 2 * crowding * u32::from(self.is_guide))
    }
}

impl Heuristic for Blockers {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let (machine, step) = (&self.machine, self.machine.least_cost());
        let keys = positions.packed();
        for (key, estimate) in keys.chunks_exact(machine.words()).zip(estimates) {
            let parts = (machine.strings()).and_then(|shape| self.parts(&shape.open(key)));
            *estimate = Estimate::of_parts(u64::from(parts.unwrap_or(0)) * step);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        !self.is_guide
    }

    fn work(&self, _: Encoding) -> Work {
        4 + self.last_turns.len() as Work / if self.is_restricted { 2 } else { 8 }
    }
}
