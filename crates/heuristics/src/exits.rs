//! For pieces that must leave the board.
//!
//! The bound is the steps that each would take alone, and one more for each of some disjoint sets
//! of pieces that block one another. The guidance counts the pieces that are stuck, and what is in
//! their way.

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request, UNIT};
use fewest_model::Halt;
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Encoding, Exits, Machine, Positions, Unjammer};
use std::sync::Arc;

/// What guidance charges, in parts of a step: for a stuck piece, for each thing in the way of the
/// least blocked one, and for each in the way of any.
const STUCK: u32 = 2 * UNIT;
const NEXT_BLOCKED: u32 = UNIT / 2;
const ANY_BLOCKED: u32 = UNIT / 6;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let machine = &request.task.machine;
    let Some(exits) = machine.exits() else {
        return Ok(Offer::default());
    };
    let heuristic = |is_bound| {
        let mut leaving = Leaving {
            machine: Arc::clone(machine),
            exits: Arc::clone(exits),
            is_bound,
            work: 0,
        };
        let mut unjammer = Unjammer::new(exits);
        leaving.estimate_one(&mut unjammer, request.start);
        leaving.work = unjammer.effort;
        Arc::new(leaving) as _
    };
    Ok(Offer {
        heuristics: [true, false].map(heuristic).into(),
        ..Offer::default()
    })
}

struct Leaving {
    machine: Arc<Machine>,
    exits: Arc<Exits>,
    is_bound: bool,
    /// What the start took.
    work: Work,
}

impl Leaving {
    fn estimate_one(&self, unjammer: &mut Unjammer, key: &[u64]) -> Estimate {
        let parts = match self.is_bound {
            true => unjammer.least_steps(key).map(|steps| UNIT * steps),
            false => unjammer.jam(key).map(|jam| {
                UNIT * jam.lone_steps
                    + STUCK * jam.stuck
                    + NEXT_BLOCKED * jam.least_blocked
                    + ANY_BLOCKED * jam.all_blocked
            }),
        };
        parts.map_or(Estimate::DEAD_END, |parts| {
            Estimate::of_parts(unjammer.step_cost().saturating_mul(parts.into()))
        })
    }
}

impl Heuristic for Leaving {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (mut unjammer, keys) = (Unjammer::new(&self.exits), positions.packed());
        let keys = keys.chunks_exact(self.machine.words());
        for (index, (key, estimate)) in keys.zip(estimates).enumerate() {
            budget.check_now_and_then(64 * (index + 1))?;
            *estimate = self.estimate_one(&mut unjammer, key);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        self.is_bound
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.work + encoding.packing_work()
    }
}
