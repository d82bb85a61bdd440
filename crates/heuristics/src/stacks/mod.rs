//! For stacks: whatever lies above the part of a stack that a goal could keep must move.
//!
//! Where pieces move one at a time, each such piece is a move, and one that lies above a piece that
//! must end below it is two (a singleton deadlock; Slaney and Thiébaux 2001). Where several move at
//! once, a move still parts only one pair of neighbours, or one piece from the floor.

mod aims;
mod automaton;
mod blockers;
mod endings;
mod layers;
mod room;
#[cfg(test)]
mod tests;

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request};
use aims::{Aims, Survey};
use automaton::Endings;
use endings::Lister;
use fewest_model::{Cost, Halt, Value};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Encoding, Machine, Positions, Stacks};
use std::sync::Arc;

/// Values as bits.
type Values = u128;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let (machine, budget) = (&request.task.machine, &request.context.budget);
    let model = machine.model();
    let Some(stacks) = request.task.stacks(budget)? else {
        return Ok(blockers::offer(request.task).unwrap_or_default());
    };
    let values = stacks
        .stacks
        .iter()
        .flatten()
        .map(|&var| model.domains[var])
        .fold(stacks.blank + 1, u32::max);
    if values > Values::BITS {
        return Ok(Offer::default());
    }
    let mut copies = vec![0; values as usize];
    (stacks.stacks.iter().flatten()).for_each(|&var| copies[model.start[var] as usize] += 1);
    let is_piece = |&value: &Value| value != stacks.blank && copies[value as usize] > 0;
    let pieces: Values = (0..values).filter(is_piece).map(|value| 1 << value).sum();
    let (mut lister, mut work) = (Lister::new(machine, stacks, &copies), 0);
    let arrivals = layers::arrivals(machine, stacks, pieces, &mut work);
    let (pictures, mut endings) = (stacks.pictures(model), Vec::<Endings>::new());
    for (index, vars) in stacks.stacks.iter().enumerate() {
        let twin = (0..index).find(|&other| are_interchangeable(machine, stacks, other, index));
        endings.push(match (twin, &pictures) {
            (Some(twin), _) => endings[twin].clone(),
            (None, Some(pictures)) => Endings::Listed([&pictures[..], &[Vec::new()]].concat()),
            (None, None) => {
                let goal = lister.aim_at(vars, &arrivals[index]);
                let layers = layers::goal_layers(goal, vars, (pieces, stacks.blank), &mut work);
                let listed = match &layers {
                    // Listing would show nothing more.
                    Some(layers) if layers.say_all && layers.are_loose(stacks.blank) => None,
                    _ => lister.endings(vars, budget)?,
                };
                (listed.map(Endings::Listed))
                    .unwrap_or(layers.map_or(Endings::Free, Endings::Layered))
            }
        });
    }
    let work = (work + lister.work) / 4;
    let Some(aims) = Aims::new(machine, stacks, &copies, &endings, arrivals) else {
        return Ok(Offer {
            work,
            ..Offer::default()
        });
    };
    let aims = Arc::new(aims);
    let heuristics = [Purpose::Bound, Purpose::Building, Purpose::Guidance].map(|purpose| {
        Arc::new(Digging {
            aims: Arc::clone(&aims),
            purpose,
        }) as _
    });
    Ok(Offer {
        heuristics: heuristics.into(),
        work,
        ..Offer::default()
    })
}

/// Whether the two stacks are whole rows of one group, with their columns alike.
fn are_interchangeable(machine: &Machine, stacks: &Stacks, a: usize, b: usize) -> bool {
    machine.model().interchangeable.iter().any(|group| {
        let columns = |stack: usize| {
            let vars = &stacks.stacks[stack];
            let row = group
                .rows
                .iter()
                .find(|row| row.len() == vars.len() && row.contains(&vars[0]))?;
            vars.iter()
                .map(|var| row.iter().position(|other| other == var))
                .collect::<Option<Vec<_>>>()
        };
        columns(a).is_some() && columns(a) == columns(b)
    })
}

struct Digging {
    aims: Arc<Aims>,
    purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Bound,
    /// Puts one piece in place after another, whatever that does to the rest. With few stacks,
    /// digging raises the bound, and guidance that minds it never begins.
    Building,
    /// Also prefers few cuts, and a position where some piece can soon be put in place.
    Guidance,
}

impl Heuristic for Digging {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let (
            Aims {
                machine, stacks, ..
            },
            mut survey,
        ) = (&*self.aims, Survey::default());
        let step = machine.least_cost();
        let tallest = stacks.stacks.iter().map(Vec::len).max().unwrap_or(0);
        for (key, estimate) in positions
            .packed()
            .chunks_exact(machine.words())
            .zip(estimates)
        {
            *estimate = Estimate::ZERO;
            let surveyed = match self.is_admissible() && stacks.most_carried == 1 {
                true => self.aims.survey::<false>(key, &mut survey),
                false => self.aims.survey::<true>(key, &mut survey),
            };
            if surveyed.is_none() {
                continue;
            }
            let bound = survey.moves.div_ceil(stacks.most_carried).max(survey.cuts);
            let (moves, parts) = match self.purpose {
                Purpose::Bound => (bound, 1),
                Purpose::Building => (2 * tallest * survey.unsettled + survey.soonest(), 4),
                Purpose::Guidance => (6 * bound + survey.cuts + survey.soonest(), 4),
            };
            *estimate = Estimate::of_cost(moves as Cost * step, parts);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        self.purpose == Purpose::Bound
    }

    fn work(&self, encoding: Encoding) -> Work {
        let Aims {
            machine, stacks, ..
        } = &*self.aims;
        let places = match machine.strings() {
            Some(_) => 8 * machine.words(),
            None => stacks.stacks.iter().map(Vec::len).sum(),
        };
        (4 + places / 2 * (2 + usize::from(!self.is_admissible())) / 2) as Work
            + encoding.packing_work()
    }
}
