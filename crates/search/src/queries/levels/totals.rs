//! Conditions that bound a sum of one term for each variable, such as a count of pieces. They are
//! kept up to date as values are chosen, in place of being evaluated afresh.

use fewest_model::{Comparison, Expr, Model, Op, Value, VarId};
use foldhash::HashMap;
use std::rc::Rc;

const MOST_VALUES: u32 = 256;

pub(super) struct Totals {
    /// For each variable, its terms: the total that each belongs to, and what each value uses up.
    terms: Vec<Vec<(usize, Rc<[Slack]>)>>,
    /// Before anything is chosen.
    slack: Vec<Slack>,
}

/// How far a total's least value may still rise, and how far its greatest may still fall.
pub(super) type Slack = [i64; 2];

impl Totals {
    /// Takes the conditions that it can follow out of `conditions`.
    pub fn take_from(model: &Model, conditions: &mut Vec<Expr>) -> Self {
        let mut totals = Self {
            terms: vec![Vec::new(); model.domains.len()],
            slack: Vec::new(),
        };
        conditions.retain(|condition| totals.add(condition).is_none());
        totals
    }

    fn add(&mut self, condition: &Expr) -> Option<()> {
        let Op::Compare(comparison, [left, right]) = condition.op() else {
            return None;
        };
        let (sum, bound) = match (left.as_const(), right.as_const()) {
            (None, Some(bound)) => (left, bound),
            (Some(bound), None) => (right, bound),
            _ => return None,
        };
        let (bound, (least, most)) = (i64::from(i32::try_from(bound).ok()?), sum.bounds());
        let (low, high) = match comparison {
            Comparison::Eq => (bound, bound),
            Comparison::Le if right.as_const().is_some() => (least, bound),
            Comparison::Le => (bound, most),
            _ => return None,
        };
        let (Op::Sum(parts), false) = (sum.op(), sum.can_fail()) else {
            return None;
        };
        let terms: Vec<_> = parts.iter().map(tabulate).collect::<Option<_>>()?;
        let mut slack = [high, -low];
        // The terms of a count are all alike.
        let mut shared = HashMap::<_, Rc<[Slack]>>::default();
        for (var, values) in terms {
            let (least, most) = (*values.iter().min()?, *values.iter().max()?);
            slack = [slack[0] - least, slack[1] + most];
            let uses = shared.entry(values).or_insert_with_key(|values| {
                values
                    .iter()
                    .map(|value| [value - least, most - value])
                    .collect()
            });
            self.terms[var].push((self.slack.len(), Rc::clone(uses)));
        }
        self.slack.push(slack);
        Some(())
    }

    pub fn slack(&self) -> Vec<Slack> {
        self.slack.clone()
    }

    /// Gives `var` a value, or with a `sign` of -1 takes it back. Says whether its totals can
    /// still hold.
    pub fn choose(&self, var: VarId, value: Value, sign: i64, slack: &mut [Slack]) -> bool {
        self.terms[var].iter().fold(true, |holds, (total, uses)| {
            let ([rise, fall], used) = (&mut slack[*total], uses[value as usize]);
            (*rise, *fall) = (*rise - sign * used[0], *fall - sign * used[1]);
            holds && *rise >= 0 && *fall >= 0
        })
    }
}

/// A term's variable, and the term for each of its values.
fn tabulate(term: &Expr) -> Option<(VarId, Vec<i64>)> {
    let (var, size) = term.only_var().filter(|&(_, size)| size <= MOST_VALUES)?;
    let small = |value| i32::try_from(term.eval_with(&|_| value).ok()?).ok();
    let values = (0..size).map(|value| small(value).map(i64::from));
    Some((var, values.collect::<Option<_>>()?))
}
