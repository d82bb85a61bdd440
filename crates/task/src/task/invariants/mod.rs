//! Arguments from the rules alone, which need no search: that no goal can be reached, or that
//! all solutions cost the same.
//!
//! They ignore `never` and every condition that is not a test. That only adds moves and goals,
//! so what is proven without them holds with them.

mod echelon;
mod goal;
mod linear;
mod parity;
#[cfg(test)]
mod tests;
mod totals;
mod verify;

pub use totals::conserved_totals;

use crate::resources::budget::Budget;
use crate::task::{Action, Rule, can_fail, lower};
use fewest_model::{Model, Proof, Weights};
use goal::Goal;
use linear::Equations;

/// Models with more tests and writes than this are left to the search.
const MAX_MODEL_SIZE: usize = 200_000;

/// A proof that no goal can be reached from the start. `None` proves nothing.
pub fn disprove(model: &Model) -> Option<Proof> {
    let (actions, goals) = prepare(model)?;
    parity::disprove(model, &actions, &goals).or_else(|| {
        let mut invariants = Equations::new(model, &actions)?.rule_out(&goals)?;
        match invariants.len() {
            1 => invariants.pop().map(Proof::Invariant),
            _ => Some(Proof::Invariants(invariants)),
        }
    })
}

/// Weights whose total falls in proportion to the cost of each step and is the same in every goal,
/// so that all solutions, if there are any, cost the same.
pub fn equal_lengths(model: &Model) -> Option<Weights> {
    if model.has_runs() {
        return None;
    }
    let (actions, goals) = prepare(model)?;
    Equations::new(model, &actions)?.countdown(&goals)
}

fn prepare(model: &Model) -> Option<(Vec<Action>, Vec<Goal>)> {
    let size = |rule: &fewest_model::Move| rule.effects.len() + rule.condition.tests().len();
    let goals_size = model.goals.len() * model.domains.len();
    if model.moves.iter().map(size).sum::<usize>() + goals_size > MAX_MODEL_SIZE
        || model.changes_regions()
    {
        return None;
    }
    let goals: Vec<Goal> = (model.goals.iter())
        .filter_map(|goal| Goal::new(model, goal))
        .collect();
    // The size of the model bounds the work.
    let rules = lower(model, &Budget::default())
        .ok()?
        .filter(|rules| !can_fail(model, rules.iter()))?;
    let cases = rules
        .iter()
        .flat_map(Rule::alternatives)
        .map(|rule| rule.action);
    (!goals.is_empty()).then(|| (cases.collect(), goals))
}
