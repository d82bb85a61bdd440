//! Checks weights against every move and goal in exact arithmetic, however they were found.

use super::goal::Goal;
use crate::task::{Action, Write, allowed};
use fewest_model::{Model, Value, ValueSet, VarId, Weight, Weights};

/// A weight for each value of each variable.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Weighting {
    weights: Vec<Vec<i64>>,
    modulus: Option<u32>,
}

impl Weighting {
    pub fn new(weights: Vec<Vec<i64>>, modulus: Option<u32>) -> Self {
        Self { weights, modulus }
    }

    pub fn total(&self, position: &[Value]) -> i64 {
        let weights = position.iter().enumerate();
        self.reduced(weights.map(|(var, &value)| self.of(var, value)).sum())
    }

    /// The total that all positions of `goal` share, if they do.
    pub fn goal_total(&self, goal: &Goal) -> Option<i64> {
        let common = |var, values: &ValueSet| self.common(values.iter().map(|v| self.of(var, v)));
        let plain = goal.plain.iter().enumerate();
        let plain: Vec<i64> = (plain.map(|(var, set)| common(var, set))).collect::<Option<_>>()?;
        let gains = (goal.counted.iter()).map(|(var, set)| Some(common(*var, set)? - plain[*var]));
        let gain = self.common(gains.collect::<Option<Vec<_>>>()?.into_iter())?;
        Some(self.reduced(plain.iter().sum::<i64>() + gain * goal.count as i64))
    }

    /// Whether every move lowers the total by `rate` times its cost, wherever its tests pass.
    pub fn falls_at(&self, rate: i64, model: &Model, actions: &[Action]) -> bool {
        actions.iter().all(|action| {
            let cost = action.cost.as_const().or((rate == 0).then_some(0));
            let change = self.change(model, action).zip(cost);
            change.is_some_and(|(change, cost)| self.reduced(change + rate * cost) == 0)
        })
    }

    pub fn into_weights(self, model: &Model, goal_total: i64) -> Weights {
        let mut weights = Vec::new();
        for (var, row) in self.weights.iter().enumerate() {
            let all = (0..)
                .zip(row)
                .map(|(value, &weight)| Weight { var, value, weight });
            weights.extend(all.filter(|entry| entry.weight != 0));
        }
        Weights {
            weights,
            modulus: self.modulus,
            start_total: self.total(&model.start),
            goal_total,
        }
    }

    /// What `action` adds to the total, if that is the same wherever its tests pass.
    fn change(&self, model: &Model, action: &Action) -> Option<i64> {
        let weighs = |var: VarId| self.weights[var].iter().any(|&weight| weight != 0);
        let writes: Vec<_> = action.writes.iter().filter(|e| weighs(e.0)).collect();
        let mut involved = Vec::new();
        let mut change = 0;
        for (var, source) in &writes {
            match source {
                Write::Compute(_) => return None,
                Write::Const(value) => change += self.of(*var, *value),
                _ => involved.extend(source.source(*var)),
            }
            involved.push(*var);
        }
        involved.sort_unstable();
        involved.dedup();
        for var in involved {
            let overwritten = writes.iter().any(|effect| effect.0 == var);
            let readers: Vec<_> = writes
                .iter()
                .filter(|e| e.1.source(e.0) == Some(var))
                .collect();
            let part = |held| {
                let gained = (readers.iter()).map(|e| self.of(e.0, e.1.image(held)));
                gained.sum::<i64>() - i64::from(overwritten) * self.of(var, held)
            };
            change += self.common(allowed(model, &action.condition, var).iter().map(part))?;
        }
        Some(change)
    }

    fn of(&self, var: VarId, value: Value) -> i64 {
        self.weights[var][value as usize]
    }

    fn reduced(&self, total: i64) -> i64 {
        self.modulus.map_or(total, |m| total.rem_euclid(m.into()))
    }

    /// The one value of all `totals`, which is 0 if there are none.
    fn common(&self, totals: impl Iterator<Item = i64>) -> Option<i64> {
        let mut totals = totals.map(|total| self.reduced(total));
        let first = totals.next().unwrap_or(0);
        totals.all(|total| total == first).then_some(first)
    }
}
