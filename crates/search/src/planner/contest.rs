//! Lets the engines take turns with a growing allowance of work. The one that has proven the
//! highest lower bound gets most of it.

use super::contenders::{self, Entry, Turn};
use crate::answer::Found;
use crate::layers::Aim;
use crate::space::Space;
use crate::{Budget, Engine, Halt, Limit, Solution, Stop, Verdict, note};
use fewest_model::{Condition, Cost, Fault};

const FIRST_TURN: u64 = 1 << 20;
const GROWTH: u64 = 2;
const PARTS: u64 = 20;

/// Runs the blind search alone for `work`, and gives its lower bound too. Where a search from
/// both ends awaits, it gives up as soon as one layer takes much of that work.
pub(super) fn single(
    space: &Space,
    aim: Aim,
    work: u64,
    budget: &Budget,
) -> Result<(Turn, Cost), Fault> {
    let Ok(mut entry) = contenders::blind(space, aim, budget) else {
        return Ok((Turn::Withdrawn, 0));
    };
    let model = space.machine.model();
    let is_whole = |goal: &Condition| goal.tests().len() + 1 >= model.domains.len();
    let parts = if model.goals.iter().all(is_whole) {
        PARTS
    } else {
        1
    };
    for part in 1..=parts {
        let before = entry.lower_bound();
        let turn = match entry.run(work * part / parts) {
            Ok(Turn::Paused) if entry.lower_bound() > before => continue,
            Ok(turn) => turn,
            Err(Halt::Limit(Limit::Memory)) => Turn::Withdrawn,
            Err(halt) => Turn::Decided(Stop::verdict(halt, entry.lower_bound())?),
        };
        return Ok((turn, entry.lower_bound()));
    }
    Ok((Turn::Paused, entry.lower_bound()))
}

/// What all engines together have shown.
struct Standing {
    lower_bound: Cost,
    best: Option<Solution>,
}

impl Standing {
    fn note(&mut self, entry: &Entry) {
        self.lower_bound = self.lower_bound.max(entry.lower_bound());
        if let Some(found) = entry
            .best()
            .filter(|found| self.best.as_ref().is_none_or(|best| found.cost < best.cost))
        {
            self.best = Some(found.clone());
        }
    }

    fn stopped(self, limit: Limit) -> Verdict<Found> {
        Verdict::Stopped(Stop {
            limit,
            lower_bound: self.lower_bound,
            best: self.best,
        })
    }
}

/// `lower_bound` is already proven.
pub(super) fn run(
    space: &Space,
    aim: Aim,
    lower_bound: Cost,
    budget: &Budget,
) -> Result<Verdict<Found>, Fault> {
    let mut standing = Standing {
        lower_bound,
        best: None,
    };
    let mut entries = contenders::informed(space, aim, budget);
    // An engine that was asked for by name goes first, and the blind search only stands behind it.
    let favoured = budget.engine != Engine::Auto && !entries.is_empty();
    if !favoured
        && !matches!(
            budget.engine,
            Engine::Auto | Engine::Forward | Engine::TwoEnded
        )
    {
        super::explain_passed_over(budget);
    }
    if let Ok(blind) = contenders::blind(space, aim, budget) {
        entries.insert(if favoured { entries.len() } else { 0 }, blind);
    }
    entries
        .iter()
        .for_each(|entry| budget.host.explain(entry.introduction()));
    let mut allowance = if budget.eager && !favoured {
        16
    } else {
        FIRST_TURN
    };
    // The bound reached by an engine that ran out of memory; those behind it have no hope.
    let mut to_beat = 0;
    while !entries.is_empty() {
        let mut index = 0;
        while index < entries.len() {
            let leader = (0..entries.len())
                .rev()
                .max_by_key(|&other| entries[other].lower_bound());
            let leads = if favoured {
                index == 0
            } else {
                leader == Some(index)
            };
            let entry = &mut entries[index];
            if !favoured {
                entry.learn(standing.lower_bound);
            }
            let turn = entry.run(if leads {
                allowance
            } else {
                allowance / entry.trailing_share()
            });
            standing.note(entry);
            match turn {
                Ok(Turn::Decided(verdict)) => {
                    explain_winner(entry, budget);
                    return Ok(verdict);
                }
                Ok(Turn::Paused) if entry.lower_bound() >= to_beat => index += 1,
                Ok(_) => drop(entries.remove(index)),
                Err(Halt::Limit(Limit::Memory)) => {
                    to_beat = to_beat.max(entries.remove(index).lower_bound())
                }
                Err(Halt::Limit(limit)) => return Ok(standing.stopped(limit)),
                Err(Halt::Fault(fault)) => return Err(fault),
            }
        }
        allowance = allowance.saturating_mul(GROWTH);
    }
    Ok(standing.stopped(Limit::Memory))
}

fn explain_winner(entry: &Entry, budget: &Budget) {
    let introduction = entry.introduction().en;
    let name = introduction.split(':').next().unwrap_or_default();
    budget
        .host
        .explain(note!("{name} gave the answer", "答案由 {name} 给出"));
}
