//! Guidance from formulas: the author's own `guide`, and how much of the nearest goal is unmet.
//!
//! In a goal, a test counts 1 and a count how far it is from its value. "All" is the sum of its
//! parts, and "any" the nearest of them.

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request};
use fewest_model::{Arithmetic, Comparison, Cost, Expr, Halt, Op};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Encoding, Machine, Positions, Program, any_holds, conjuncts};
use std::sync::Arc;

/// A larger part of a goal is only true or false.
const MAX_OPENED_SIZE: u64 = 1 << 18;
/// How far below its value at the start a guide is followed.
const MAX_FALL: i64 = 1 << 24;

pub(super) fn offer_guide(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let machine = &request.task.machine;
    let Some(guide) = &machine.model().guide else {
        return Ok(Offer::default());
    };
    let at_start = guide.eval(&machine.unpack(request.start)).unwrap_or(0);
    let least = guide.bounds().0.max(at_start.saturating_sub(MAX_FALL));
    let above = Expr::arithmetic(Arithmetic::Sub, guide.clone(), Expr::constant(least));
    // A position where it fails is tried last. The fault is no error, since no answer depends on it.
    let term = Term::new(machine, above, Expr::constant(2 * MAX_FALL));
    Ok(Offer::only(Formulas::new(machine, vec![vec![term]], 1)))
}

pub(super) fn offer_goal_count(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let machine = &request.task.machine;
    let terms = |goal| {
        let whole = any_holds(&machine.model().domains, std::slice::from_ref(goal));
        let (mut safe, mut terms) = (Vec::new(), Vec::new());
        for conjunct in conjuncts(&whole) {
            match shortfall(conjunct, true) {
                own if own.can_fail() => {
                    terms.push(Term::new(machine, own, conjunct.clone().negated()));
                }
                own => safe.push(own),
            }
        }
        terms.push(Term::new(machine, Expr::sum(safe), Expr::constant(1)));
        terms
    };
    let goals = request.task.plain_goals();
    let (sums, step) = (goals.iter().map(terms).collect(), machine.least_cost());
    Ok(Offer::only(Formulas::new(machine, sums, step)))
}

/// How far `expr` is from being true, if that is `wanted`, or else from being false.
fn shortfall(expr: &Expr, wanted: bool) -> Expr {
    let of = |part| shortfall(part, wanted);
    let truth = expr.clone().truth();
    let is_unmet = if wanted { truth.negated() } else { truth };
    // Variables may hold names, between which there is no distance.
    let is_amount = |side: &Expr| {
        !matches!(
            side.op(),
            Op::Const(_) | Op::Var(_) | Op::Select(_) | Op::If(_)
        )
    };
    match (expr.op(), wanted) {
        _ if expr.size() > MAX_OPENED_SIZE => is_unmet,
        (Op::At(_, inner), _) => of(inner),
        (Op::Not(inner), _) => shortfall(inner, !wanted),
        (Op::All(parts), true) | (Op::Any(parts), false) => Expr::sum(parts.iter().map(of)),
        (Op::All(parts), false) | (Op::Any(parts), true) => Expr::min(parts.iter().map(of)),
        (Op::If([test, yes, no]), _) => Expr::if_else(test.clone(), of(yes), of(no)),
        (Op::Compare(comparison, [a, b]), _) if is_amount(a) || is_amount(b) => {
            let excess = |a: &Expr, b: &Expr, more| {
                let difference = Expr::arithmetic(Arithmetic::Sub, a.clone(), b.clone());
                Expr::sum([difference, Expr::constant(more)])
            };
            let at_least_0 = |excess| Expr::max([excess, Expr::constant(0)]);
            match (comparison, wanted) {
                (Comparison::Eq, true) | (Comparison::Ne, false) => {
                    let sides = [(a, b), (b, a)].into_iter();
                    let can_exceed = sides.filter(|(a, b)| a.bounds().1 > b.bounds().0);
                    Expr::max(can_exceed.map(|(a, b)| excess(a, b, 0)))
                }
                (Comparison::Eq | Comparison::Ne, _) => is_unmet,
                (Comparison::Le, true) => at_least_0(excess(a, b, 0)),
                (Comparison::Lt, true) => at_least_0(excess(a, b, 1)),
                (Comparison::Le, false) => at_least_0(excess(b, a, 1)),
                (Comparison::Lt, false) => at_least_0(excess(b, a, 0)),
            }
        }
        _ => is_unmet,
    }
}

struct Term {
    expr: Expr,
    /// Where keys hold the variables as fields.
    program: Option<Program>,
    /// What counts where `expr` fails. It evaluates parts that the goal itself would skip.
    instead: Expr,
}

impl Term {
    fn new(machine: &Machine, expr: Expr, instead: Expr) -> Self {
        Self {
            program: (machine.has_fields()).then(|| Program::new(&machine.layout, expr.clone())),
            expr,
            instead,
        }
    }
}

/// The least of some sums of terms.
struct Formulas {
    machine: Arc<Machine>,
    sums: Vec<Vec<Term>>,
    /// What 1 of a sum is worth.
    step: Cost,
    work: Work,
}

impl Formulas {
    fn new(machine: &Arc<Machine>, sums: Vec<Vec<Term>>, step: Cost) -> Self {
        let size: u64 = sums.iter().flatten().map(|term| term.expr.size()).sum();
        let work = match machine.has_fields() {
            true => 2 + size / 6,
            false => 2 + size / 3 + machine.model().domains.len() as Work / 16,
        };
        Self {
            machine: Arc::clone(machine),
            sums,
            step,
            work,
        }
    }
}

impl Heuristic for Formulas {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (machine, keys) = (&self.machine, positions.packed());
        let mut position = vec![0; machine.model().domains.len()];
        for (index, (key, estimate)) in (0..).zip(keys.chunks_exact(machine.words()).zip(estimates))
        {
            if index % (1 + (1 << 20) / self.work) == 0 {
                budget.check()?;
            }
            if !machine.has_fields() {
                machine.unpack_into(key, &mut position);
            }
            let value = |term: &Term| {
                let value = match &term.program {
                    Some(program) => program.eval(&machine.layout, key),
                    None => term.expr.eval(&position),
                };
                let value = value.or_else(|_| term.instead.eval(&machine.unpack(key)));
                value.unwrap_or(1).max(0).cast_unsigned()
            };
            let total = |terms: &Vec<Term>| terms.iter().map(value).fold(0, u64::saturating_add);
            let least = self.sums.iter().map(total).min().unwrap_or(0);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortfall_is_how_far_a_count_is_from_its_value_on_the_nearer_side_of_an_or() {
        let count = |vars: std::ops::Range<usize>| Expr::sum(vars.map(|var| Expr::var(var, 2)));
        let compare = |how, a, b: i64| Expr::compare(how, a, Expr::constant(b));
        let either = Expr::any([
            compare(Comparison::Eq, count(0..5), 2),
            compare(Comparison::Lt, count(5..10), 4).negated(),
        ]);
        for bits in 0..1u32 << 10 {
            let position = Vec::from_iter((0..10).map(|var| bits >> var & 1));
            let [low, high] = [bits & 31, bits >> 5].map(|bits| i64::from(bits.count_ones()));
            let expected = (low - 2).abs().min((4 - high).max(0));
            assert_eq!(shortfall(&either, true).eval(&position), Ok(expected));
            let expected = i64::from(low == 2) + (high - 3).max(0);
            assert_eq!(shortfall(&either, false).eval(&position), Ok(expected));
        }
    }
}
