//! The Cayley distance: how many swaps of any two pieces would put all of them home. No move does
//! more than a few such swaps, so it is a bound where pieces may be exchanged over any distance.

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request};
use fewest_model::{Cost, Halt, VarId};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{DisjointSets, Encoding, Machine, Positions};
use std::sync::Arc;

/// Pairs of values are counted in a table.
const MAX_VALUES: usize = 256;
/// Where a move does more swaps than this, the bound is too low to be of use.
const MAX_SWAPS: usize = 4;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let (machine, model) = (&request.task.machine, request.task.model());
    let Some(ground) = machine.ground() else {
        return Ok(Offer::default());
    };
    // Where a move needs an empty cell, how far pieces must go says more.
    let is_plain = !machine.has_compound_steps()
        && model.interchangeable.is_empty()
        && machine.blank().is_none();
    let Some(goal) = request
        .task
        .goals()
        .filter(|goal| is_plain && goal.len() == machine.words())
    else {
        return Ok(Offer::default());
    };
    let swaps = |sends: Vec<(VarId, VarId)>| {
        let mut cycles = DisjointSets::new(model.domains.len());
        sends.iter().for_each(|&(from, to)| cycles.join(from, to));
        sends
            .iter()
            .filter(|send| cycles.find(send.0) != send.0)
            .count()
    };
    let most_swaps = ground.rules.iter().try_fold(1, |most, rule| {
        Some(swaps(rule.action.permutation(|_| true)?).max(most))
    });
    let values = model.domains.iter().max().map_or(0, |&size| size as usize);
    Ok(
        match most_swaps.filter(|&most| most <= MAX_SWAPS && values <= MAX_VALUES) {
            Some(most_swaps) => Offer::only(Cycles {
                goal: machine
                    .unpack(goal)
                    .into_iter()
                    .map(|value| value as usize)
                    .collect(),
                machine: Arc::clone(machine),
                values,
                most_swaps,
                step: machine.least_cost(),
            }),
            None => Offer::default(),
        },
    )
}

struct Cycles {
    machine: Arc<Machine>,
    goal: Vec<usize>,
    values: usize,
    most_swaps: usize,
    step: Cost,
}

impl Cycles {
    /// At least as many as the cycles that `misplaced` pairs of what is held and what is wanted can
    /// form, and just as many if no two pieces are alike. `pairs` is all zero, before and after.
    fn most_cycles(&self, misplaced: &[(usize, usize)], pairs: &mut [u32]) -> usize {
        // Some best choice of cycles has every pair that one swap puts right.
        let mut cycles = 0;
        for &(held, wanted) in misplaced {
            match &mut pairs[wanted * self.values + held] {
                0 => pairs[held * self.values + wanted] += 1,
                opposite => (*opposite, cycles) = (*opposite - 1, cycles + 1),
            }
        }
        let (mut parts, mut rest) = (DisjointSets::new(self.values), 0);
        let mut joins = 0;
        for &(held, wanted) in misplaced {
            let count = std::mem::take(&mut pairs[held * self.values + wanted]) as usize;
            if count > 0 && parts.find(held) != parts.find(wanted) {
                parts.join(held, wanted);
                joins += 1;
            }
            rest += count;
        }
        // The others have three pieces or more, and each needs an edge outside a spanning forest.
        cycles + (rest / 3).min(rest - joins)
    }
}

impl Heuristic for Cycles {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let (layout, mut pairs, mut misplaced) = (
            &self.machine.layout,
            vec![0; self.values * self.values],
            Vec::new(),
        );
        for (key, estimate) in positions.packed().chunks_exact(layout.words).zip(estimates) {
            let held = (0..self.goal.len()).map(|var| layout.read(key, var) as usize);
            misplaced.clear();
            misplaced.extend(
                held.zip(self.goal.iter().copied())
                    .filter(|(held, wanted)| held != wanted),
            );
            let swaps = misplaced.len() - self.most_cycles(&misplaced, &mut pairs);
            *estimate = Estimate::of_cost(swaps as Cost * self.step, self.most_swaps as u32);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn work(&self, encoding: Encoding) -> Work {
        2 + self.goal.len() as Work / 3 + encoding.packing_work()
    }
}
