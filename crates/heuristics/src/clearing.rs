//! Names that must vanish, and can only be cleared in groups. One of which too few are left to make
//! a group is a dead end. Where only moves clear, each name that is left needs a move of its own.

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request};
use fewest_model::{Cost, Halt};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Encoding, Machine, Positions, Vanishing};
use std::sync::Arc;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let machine = Arc::clone(&request.task.machine);
    let names = machine.vanishing();
    if names.is_empty() {
        return Ok(Offer::default());
    }
    let (step, most_steps) = match (
        machine.has_compound_steps(),
        machine.model().clears().next(),
    ) {
        (true, _) => (0, 0),
        (false, Some(_)) => (machine.least_cost(), 1),
        (false, None) => (machine.least_cost(), Cost::MAX),
    };
    Ok(Offer::only(Clearing {
        machine,
        names,
        step,
        most_steps,
    }))
}

struct Clearing {
    machine: Arc<Machine>,
    names: Vec<Vanishing>,
    step: Cost,
    /// The names that are left show that so many steps are needed, but no more than this.
    most_steps: Cost,
}

impl Heuristic for Clearing {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        for (key, estimate) in positions
            .packed()
            .chunks_exact(self.machine.words())
            .zip(estimates)
        {
            let left = self
                .names
                .iter()
                .try_fold(0, |left, name| match name.count(key) {
                    0 => Some(left),
                    count => (count >= name.least).then_some(left + 1),
                });
            let bound = |left: Cost| Estimate::of_cost(left.min(self.most_steps) * self.step, 1);
            *estimate = left.map_or(Estimate::DEAD_END, bound);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn work(&self, encoding: Encoding) -> Work {
        1 + (self.names.len() * self.machine.words()) as Work / 6 + encoding.packing_work()
    }
}
