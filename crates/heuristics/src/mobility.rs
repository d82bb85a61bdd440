//! Guidance for puzzles in which every move uses something up, as in peg solitaire: keep many moves
//! legal, and do first the work that few rules can do.

use super::{Allowance, Offer};
use crate::tuning;
use crate::{Estimate, Heuristic, Request};
use fewest_model::Halt;
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Encoding, Field, Machine, Positions};
use std::sync::Arc;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let machine = &request.task.machine;
    let Some(rules) = machine.all_rules().filter(|_| machine.uses_something_up()) else {
        return Ok(Offer::default());
    };
    let mut targets = Vec::new();
    if let Some(goal) = request
        .task
        .goals()
        .and_then(|goals| goals.get(..machine.words()))
    {
        let target = |&field: &Field| Target {
            field,
            code: field.get(goal),
            ease: 0,
        };
        targets.extend(machine.layout.fields.iter().map(target));
        for (var, _) in rules
            .take(machine.moves())
            .flat_map(|rule| &rule.action.writes)
        {
            targets[*var].ease += 1;
        }
    }
    let weighted = |move_weight| {
        Arc::new(Mobility {
            machine: Arc::clone(machine),
            targets: targets.clone(),
            move_weight,
        }) as _
    };
    Ok(Offer {
        heuristics: tuning::MOBILITY_WEIGHTS.map(weighted).into(),
        ..Offer::default()
    })
}

/// A variable's code in one goal, and how many rules can change it.
#[derive(Clone)]
struct Target {
    field: Field,
    code: u32,
    ease: u32,
}

struct Mobility {
    machine: Arc<Machine>,
    targets: Vec<Target>,
    /// What a legal move is worth beside a point of ease.
    move_weight: u32,
}

impl Heuristic for Mobility {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let machine = &self.machine;

        for (key, estimate) in positions
            .packed()
            .chunks_exact(machine.words())
            .zip(estimates)
        {
            let met =
                |target: &Target| target.ease * u32::from(target.field.get(key) == target.code);
            let immobile = machine.moves() as u32 - machine.moves_to_try(key);
            let parts = self.move_weight * immobile + self.targets.iter().map(met).sum::<u32>();
            *estimate = Estimate::of_parts(parts.into());
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        false
    }

    fn work(&self, encoding: Encoding) -> Work {
        (self.targets.len() + self.machine.moves()) as Work / 12 + encoding.packing_work()
    }
}
