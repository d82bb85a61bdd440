//! What a task takes from its start, and so what another start must share with it.
//!
//! Variables fall into *pools*, between which no move carries anything. A pool holds some values
//! equally often in every position of a game. A variable that no move changes is a pool of its own.
//! The values that variables can reach are a premise too, which the machine's layout states.

use super::{DisjointSets, Machine, Rule};
use fewest_model::{Value, ValueSet, VarId};
use std::collections::BTreeSet;

pub struct Premises {
    pub pools: Vec<Pool>,
}

pub struct Pool {
    pub vars: Vec<VarId>,
    /// The values whose number in these variables no move changes.
    pub kept: ValueSet,
    /// Those that the start has, in order.
    held: Vec<Value>,
}

impl Pool {
    fn new(vars: Vec<VarId>, kept: ValueSet, start: &[Value]) -> Self {
        let mut pool = Self {
            vars,
            kept,
            held: Vec::new(),
        };
        pool.held = pool.held_in(start);
        pool
    }

    /// All the variables as one, which says only how many pieces of each kind there are.
    pub fn whole(machine: &Machine) -> Self {
        let start = &machine.model().start;
        let kept = machine.census().into_keys().collect();
        Self::new((0..start.len()).collect(), kept, start)
    }

    fn held_in(&self, position: &[Value]) -> Vec<Value> {
        let values = self.vars.iter().map(|&var| position[var]);
        let mut held = Vec::from_iter(values.filter(|&value| self.kept.contains(value)));
        held.sort_unstable();
        held
    }
}

impl Premises {
    pub fn new(machine: &Machine) -> Self {
        let model = machine.model();
        // An operation states its premises by refusing to pack what does not agree with them.
        let Some(rules) = machine.all_rules() else {
            return Self { pools: Vec::new() };
        };
        let count = model.domains.len();
        let mut sets = DisjointSets::new(count);
        // For some variable of each rule, the values whose number it may change; `None` for any.
        let mut changing = vec![Some(BTreeSet::new()); count];
        for Rule { action, .. } in rules {
            let written = || action.writes.iter().map(|write| write.0);
            if let Some(sends) = action.permutation(|_| true) {
                sends.into_iter().for_each(|(from, to)| sets.join(from, to));
            } else if let Some((changes, first)) = action.count_changes().zip(written().next()) {
                written().for_each(|var| sets.join(first, var));
                if let Some(values) = &mut changing[first] {
                    values.extend(changes.into_keys());
                }
            } else {
                written().for_each(|var| changing[var] = None);
            }
        }
        for (a, b) in super::sorted_together(model) {
            sets.join(a, b);
        }
        let mut members = vec![Vec::new(); count];
        (0..count).for_each(|var| members[sets.find(var)].push(var));
        let pool = |vars: Vec<VarId>| {
            let each: Option<Vec<_>> = vars.iter().map(|&var| changing[var].as_ref()).collect();
            let changed = ValueSet::from_iter(each?.into_iter().flatten().copied());
            Some(Pool::new(
                vars,
                changed.complement(Value::MAX),
                &model.start,
            ))
        };
        let pools = members.into_iter().filter(|vars| !vars.is_empty());
        Self {
            pools: pools.filter_map(pool).collect(),
        }
    }

    pub fn hold_in(&self, position: &[Value]) -> bool {
        (self.pools.iter()).all(|pool| pool.held_in(position) == pool.held)
    }

    /// Whether every position in which they hold is the start with `cells` in some other order.
    /// Only then may a derivation read from the start which pieces there are, and what the other
    /// variables hold.
    pub fn only_rearrange(&self, cells: &BTreeSet<VarId>, start: &[Value]) -> bool {
        let is_settled =
            |pool: &Pool| pool.vars.len() == 1 || pool.vars.iter().all(|var| cells.contains(var));
        let stated = self.pools.iter().filter(|pool| is_settled(pool));
        stated.map(|pool| pool.held.len()).sum::<usize>() == start.len()
    }
}
