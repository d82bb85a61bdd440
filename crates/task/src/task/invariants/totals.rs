//! Weighted counts of values that no move changes, such as "the player, with or without the key".

use super::echelon::{Echelon, LARGE_PRIME, Work, lift};
use crate::resources::budget::Reservation;
use crate::task::Machine;
use fewest_model::{Comparison, Expr, Limit, Value, VarId};
use std::collections::{BTreeMap, BTreeSet};

/// A few milliseconds.
const MAX_WORK: usize = 1_000_000;
const MAX_VALUES: u32 = 256;
/// Its two nodes, without the list of weights.
const BYTES_PER_TERM: usize = 200;

/// Conditions that each such total is what it is at the start. They are added to `memory`.
pub fn conserved_totals(machine: &Machine, memory: &mut Reservation) -> Result<Vec<Expr>, Limit> {
    let model = machine.model();
    let total_is_kept = |weights: Vec<i64>| {
        let term_bytes = |&size: &u32| BYTES_PER_TERM + 2 * size as usize * size_of::<Expr>();
        memory.grow(model.domains.iter().map(term_bytes).sum())?;
        // All the variables share these nodes.
        let constants = Vec::from_iter(weights.iter().map(|&weight| Expr::constant(weight)));
        let term = |var: VarId| {
            let size = model.domains[var] as usize;
            Expr::select(model.var(var), constants[..size].to_vec())
        };
        let total = model.start.iter().map(|&value| weights[value as usize]);
        Ok(Expr::compare(
            Comparison::Eq,
            Expr::sum((0..model.domains.len()).map(term)),
            Expr::constant(total.sum()),
        ))
    };
    conserved_weights(machine)
        .into_iter()
        .flatten()
        .map(total_is_kept)
        .collect()
}

/// For each total, the weight of each value.
fn conserved_weights(machine: &Machine) -> Option<Vec<Vec<i64>>> {
    let model = machine.model();
    let values = model
        .domains
        .iter()
        .copied()
        .max()
        .filter(|&size| size <= MAX_VALUES)? as usize;
    let changes = machine
        .all_rules()?
        .map(|rule| rule.action.count_changes())
        .collect::<Option<BTreeSet<_>>>()?;
    let (mut echelon, work) = (Echelon::new(LARGE_PRIME, values), &mut Work(MAX_WORK));
    for change in &changes {
        echelon.add(
            &Vec::from_iter(change.iter().map(|(&value, &by)| (value as usize, by))),
            work,
        )?;
    }
    let mut free = BTreeSet::new();
    for value in 0..values {
        free.extend(echelon.witnesses(&[(value, 1)], work)?);
    }
    let mut totals = Vec::new();
    for unknown in free {
        let weights = lift(&echelon.solution(unknown, work)?)?;
        let is_kept = |change: &BTreeMap<Value, i64>| {
            change
                .iter()
                .map(|(&value, by)| weights[value as usize] * by)
                .sum::<i64>()
                == 0
        };
        if changes.iter().all(is_kept) {
            totals.push(weights);
        }
    }
    Some(totals)
}
