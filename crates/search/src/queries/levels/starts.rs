//! Lists or samples the legal positions that meet some conditions, by backtracking over variables.
//!
//! A partial position is dropped as soon as the bounds on a condition's value show that it fails.

use super::totals::{Slack, Totals};
use crate::Limit;
use fastrand::Rng;
use fewest_model::{Expr, Model, Position, Value, VarId};
use fewest_task::resources::budget::Budget;
use fewest_task::store::BudgetedVec;
use fewest_task::{Machine, is_ruled_out, watchers};

/// Values tried for each position that may be listed, before giving up.
const TRIES_PER_POSITION: usize = 8;
const TRIES_PER_CHECK: usize = 1 << 12;
/// A sample is begun afresh this often, each time after this many values for each variable.
const ATTEMPTS: usize = 40;
const TRIES_PER_VARIABLE: usize = 200;

/// Whether a position may be offered as a start. One in which a condition fails to evaluate may not.
/// The condition that fails goes to the front, since it is likely to refuse the next position too.
pub(super) fn is_well_formed(model: &Model, conditions: &mut [Expr], position: &[Value]) -> bool {
    let position = &model.canonical(position);
    let holds = |condition: &Expr| condition.eval(position).is_ok_and(|value| value != 0);
    if let Some(index) = conditions.iter().position(|it| !holds(it)) {
        conditions[..=index].rotate_right(1);
        return false;
    }
    model.broken_rule(position) == Ok(None) && model.is_settled(position)
}

pub(super) struct Starts<'a> {
    model: &'a Model,
    /// The conditions that read each variable; empty if there is no such position.
    watching: Vec<Vec<Expr>>,
    totals: Totals,
}

/// A search in progress. Each variable's values are tried in a circle from its own first one.
struct Backtracker<'a> {
    starts: &'a Starts<'a>,
    order: Vec<VarId>,
    first: Vec<Value>,
    /// How many values have been tried for each variable of `order` so far.
    tried: Vec<u32>,
    known: Vec<Option<Value>>,
    slack: Vec<Slack>,
    tries_left: usize,
}

impl<'a> Starts<'a> {
    pub fn new(model: &'a Model, conditions: &[Expr]) -> Self {
        let legality = model.never.iter().map(|rule| rule.clone().negated());
        let mut conditions = legality.chain(conditions.iter().cloned()).collect();
        let totals = Totals::take_from(model, &mut conditions);
        let watching = watchers(conditions, model.domains.len()).unwrap_or_default();
        Self {
            model,
            watching,
            totals,
        }
    }

    /// The keys of them all, unless there are more than `most` or they are too hard to find.
    pub fn all(
        &self,
        machine: &Machine,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<BudgetedVec<u64>>, Limit> {
        let mut search = self.search();
        let mut keys = BudgetedVec::new(budget)?;
        for _ in 0..most * TRIES_PER_POSITION / TRIES_PER_CHECK {
            budget.check()?;
            search.tries_left = TRIES_PER_CHECK;
            for position in search.by_ref() {
                keys.extend(&machine.pack(&position))?;
            }
            if search.tried.is_empty() {
                return Ok(Some(keys));
            }
            if keys.len() > most * machine.words() {
                break;
            }
        }
        Ok(None)
    }

    /// A random one, unless they are too hard to find.
    pub fn any(&self, random: &mut Rng) -> Option<Position> {
        (0..ATTEMPTS).find_map(|attempt| {
            let mut search = self.search();
            search.tries_left = TRIES_PER_VARIABLE * (search.order.len() + 1);
            search.first = (self.model.domains.iter().map(|&size| random.u32(..size))).collect();
            // A random order is fairer, but the model's own keeps related variables together.
            if attempt % 2 == 0 {
                random.shuffle(&mut search.order);
            }
            search.next()
        })
    }

    fn search(&self) -> Backtracker<'_> {
        let vars = self.model.domains.len();
        Backtracker {
            starts: self,
            order: (0..vars).collect(),
            first: vec![0; vars],
            tried: vec![0; usize::from(!self.watching.is_empty())],
            known: vec![None; vars],
            slack: self.totals.slack(),
            tries_left: 0,
        }
    }
}

impl Iterator for Backtracker<'_> {
    type Item = Position;

    /// `None` when the tries run out, after which it can go on; or at the end, when `tried` is empty.
    fn next(&mut self) -> Option<Position> {
        while self.tries_left > 0 {
            let depth = self.tried.len().checked_sub(1)?;
            let var = self.order[depth];
            let size = self.starts.model.domains[var];
            let totals = &self.starts.totals;
            if let Some(old) = self.known[var].take() {
                totals.choose(var, old, -1, &mut self.slack);
            }
            if self.tried[depth] == size {
                self.tried.pop();
                continue;
            }
            let value =
                (u64::from(self.first[var]) + u64::from(self.tried[depth])) % u64::from(size);
            self.known[var] = Some(value as Value);
            self.tried[depth] += 1;
            self.tries_left -= 1;
            let fails = |condition| is_ruled_out(condition, &self.known);
            if !totals.choose(var, value as Value, 1, &mut self.slack)
                || self.starts.watching[var].iter().any(fails)
            {
                continue;
            }
            if depth + 1 == self.order.len() {
                return self.known.iter().copied().collect();
            }
            self.tried.push(0);
        }
        None
    }
}
