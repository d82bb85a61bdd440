//! Lists or samples the legal positions that meet some conditions, by backtracking over variables.
//!
//! A partial position is dropped as soon as the bounds on a condition's value show that it fails.

use crate::graph::Booked;
use crate::{Budget, Limit, Machine};
use fastrand::Rng;
use fewest_model::{Arithmetic, Comparison, Expr, Model, Op, Position, Value, VarId};

/// Values tried for each position that may be listed, before giving up.
const TRIES_PER_POSITION: usize = 8;
const TRIES_PER_CHECK: usize = 1 << 12;
/// A sample is begun afresh this often, each time after this many values for each variable.
const ATTEMPTS: usize = 40;
const TRIES_PER_VARIABLE: usize = 200;

/// Whether a position may be offered as a start. One in which a condition fails to evaluate may not.
pub(super) fn is_well_formed(model: &Model, position: &[Value]) -> bool {
    let holds = |condition: &Expr| condition.eval(position).is_ok_and(|value| value != 0);
    model.broken_rule(position) == Ok(None) && model.well_formed.iter().all(holds)
}

pub(super) struct Starts<'a> {
    model: &'a Model,
    /// The conditions that read each variable.
    watching: Vec<Vec<Expr>>,
    impossible: bool,
}

/// A search in progress. Each variable's values are tried in a circle from its own first one.
struct Backtracker<'a> {
    starts: &'a Starts<'a>,
    order: Vec<VarId>,
    first: Vec<Value>,
    /// How many values have been tried for each variable of `order` so far.
    tried: Vec<u32>,
    known: Vec<Option<Value>>,
    tries_left: usize,
}

impl<'a> Starts<'a> {
    pub fn new(model: &'a Model, conditions: &[Expr]) -> Self {
        let legality = model.never.iter().map(|rule| rule.clone().negated());
        let mut pending: Vec<Expr> = legality.chain(conditions.iter().cloned()).collect();
        let mut watching = vec![Vec::new(); model.domains.len()];
        let mut impossible = false;
        while let Some(condition) = pending.pop() {
            match condition.op() {
                Op::All(parts) => pending.extend_from_slice(parts),
                Op::Const(value) => impossible |= *value == 0,
                _ => (condition.vars().into_iter())
                    .for_each(|var| watching[var].push(condition.clone())),
            }
        }
        Self {
            model,
            watching,
            impossible,
        }
    }

    /// The keys of them all, unless there are more than `most` or they are too hard to find.
    pub fn all(
        &self,
        machine: &Machine,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Booked<u64>>, Limit> {
        let mut search = self.search();
        let mut keys = Booked::new(budget)?;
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
            tried: vec![0; usize::from(!self.impossible && vars > 0)],
            known: vec![None; vars],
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
            if self.tried[depth] == size {
                self.known[var] = None;
                self.tried.pop();
                continue;
            }
            let value =
                (u64::from(self.first[var]) + u64::from(self.tried[depth])) % u64::from(size);
            self.known[var] = Some(value as Value);
            self.tried[depth] += 1;
            self.tries_left -= 1;
            let fails = |condition| truth(condition, &self.known).1 == 0;
            if self.starts.watching[var].iter().any(fails) {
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

/// The least and the greatest value that something can have.
type Bounds = (i64, i64);

fn truth(expr: &Expr, known: &[Option<Value>]) -> Bounds {
    let (low, high) = bounds(expr, known);
    (
        i64::from(low > 0 || high < 0),
        i64::from((low, high) != (0, 0)),
    )
}

/// Bounds on `expr` wherever it has a value, given the variables that are `known`.
fn bounds(expr: &Expr, known: &[Option<Value>]) -> Bounds {
    let of = |part| bounds(part, known);
    let exactly = |value: i64| (value, value);
    match expr.op() {
        Op::Const(_) | Op::Fail(_) => expr.bounds(),
        Op::Var(var) => known[*var].map_or(expr.bounds(), |value| exactly(value.into())),
        Op::In(var, set) => known[*var].map_or((0, 1), |value| exactly(set.contains(value).into())),
        Op::At(_, inner) => of(inner),
        Op::Sum(parts) => parts.iter().map(of).fold((0, 0), |sum, part| {
            (sum.0.saturating_add(part.0), sum.1.saturating_add(part.1))
        }),
        Op::Min(parts) => {
            (parts.iter().map(of)).fold(exactly(i64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)))
        }
        Op::Max(parts) => {
            (parts.iter().map(of)).fold(exactly(i64::MIN), |a, b| (a.0.max(b.0), a.1.max(b.1)))
        }
        Op::Arithmetic(op, [a, b]) => match (op, of(a), of(b)) {
            (_, a, b) if a.0 == a.1 && b.0 == b.1 => {
                op.apply(a.0, b.0).map_or(expr.bounds(), exactly)
            }
            (Arithmetic::Sub, a, b) => (a.0.saturating_sub(b.1), a.1.saturating_sub(b.0)),
            (Arithmetic::Mul, a, b) if a.0 >= 0 && b.0 >= 0 => {
                (a.0.saturating_mul(b.0), a.1.saturating_mul(b.1))
            }
            _ => expr.bounds(),
        },
        Op::Compare(op, [a, b]) => {
            let (a, b) = (of(a), of(b));
            let (equal, apart) = (a.0 == a.1 && a == b, a.1 < b.0 || b.1 < a.0);
            let (surely, possibly) = match op {
                Comparison::Eq => (equal, !apart),
                Comparison::Ne => (apart, !equal),
                Comparison::Lt | Comparison::Le => (op.apply(a.1, b.0), op.apply(a.0, b.1)),
            };
            (surely.into(), possibly.into())
        }
        Op::Not(inner) => {
            let (surely, possibly) = truth(inner, known);
            (1 - possibly, 1 - surely)
        }
        Op::All(parts) => (parts.iter().map(|part| truth(part, known)))
            .fold((1, 1), |a, b| (a.0 & b.0, a.1 & b.1)),
        Op::Any(parts) => (parts.iter().map(|part| truth(part, known)))
            .fold((0, 0), |a, b| (a.0 | b.0, a.1 | b.1)),
        Op::If([test, yes, no]) => match truth(test, known) {
            (1, _) => of(yes),
            (_, 0) => of(no),
            _ => expr.bounds(),
        },
        Op::Select(parts) => match of(&parts[0]) {
            (index @ 0.., high) if index == high => {
                parts[1..].get(index as usize).map_or(expr.bounds(), of)
            }
            _ => expr.bounds(),
        },
    }
}
