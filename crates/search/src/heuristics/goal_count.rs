//! Guidance for any puzzle: how much of the nearest goal is unmet.
//!
//! A test counts 1. A comparison counts the distance between its sides, "all" the sum of its
//! parts, and "any" the least.

use super::{Allowance, Offer};
use crate::Halt;
use crate::heuristics::{Estimate, Heuristic, Request};
use crate::resources::budget::{Budget, Work};
use crate::task::{Encoding, Machine, Positions};
use fewest_model::{Condition, Cost, Expr, Op, Value};
use std::sync::Arc;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let machine = Arc::clone(&request.task.machine);
    let goals = request.task.plain_goals().into_owned();
    let size = |goal: &Condition| {
        goal.tests().len() as u64 / 4 + goal.when().iter().map(Expr::size).sum::<u64>()
    };
    Ok(Offer::only(GoalCount {
        work: 2
            + machine.model().domains.len() as Work / 6
            + goals.iter().map(size).sum::<u64>() / 2,
        step: machine.least_cost(),
        machine,
        goals,
    }))
}

struct GoalCount {
    machine: Arc<Machine>,
    goals: Vec<Condition>,
    step: Cost,
    work: Work,
}

impl Heuristic for GoalCount {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let mut position = vec![0; self.machine.model().domains.len()];
        for (index, (key, estimate)) in positions
            .packed()
            .chunks_exact(self.machine.words())
            .zip(estimates)
            .enumerate()
        {
            if (index as Work).is_multiple_of(1 + (1 << 20) / self.work) {
                budget.check()?;
            }
            self.machine.unpack_into(key, &mut position);
            let unmet = |goal: &Condition| {
                let tests = goal
                    .tests()
                    .iter()
                    .filter(|test| !test.values.contains(position[test.var]));
                goal.when()
                    .iter()
                    .map(|when| shortfall(when, true, &position))
                    .fold(tests.count() as u64, u64::saturating_add)
            };
            let least = self.goals.iter().map(unmet).min().unwrap_or(0);
            *estimate = Estimate::of_cost(least.saturating_mul(self.step), 1);
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        false
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.work + encoding.packing_work()
    }
}

/// How far `expr` is from being true, if that is `wanted`, or else from being false.
fn shortfall(expr: &Expr, wanted: bool, position: &[Value]) -> u64 {
    let of = |part| shortfall(part, wanted, position);
    match (expr.op(), wanted) {
        (Op::At(_, inner), _) => of(inner),
        (Op::Not(inner), _) => shortfall(inner, !wanted, position),
        (Op::All(parts), true) | (Op::Any(parts), false) => {
            parts.iter().map(of).fold(0, u64::saturating_add)
        }
        (Op::All(parts), false) | (Op::Any(parts), true) => parts.iter().map(of).min().unwrap_or(1),
        (Op::Compare(comparison, [a, b]), _) => match (a.eval(position), b.eval(position)) {
            (Ok(a), Ok(b)) if comparison.apply(a, b) == wanted => 0,
            (Ok(a), Ok(b)) => a.abs_diff(b).max(1),
            _ => 1,
        },
        _ => (expr.eval(position).is_ok_and(|value| value != 0) != wanted).into(),
    }
}
