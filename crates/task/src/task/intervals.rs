//! What an expression can still come to when only some of its variables are known.

use fewest_model::{Arithmetic, Comparison, Expr, Op, Value, ValueSet, VarId};

/// Whether `condition` fails, wherever it has a value, given the variables that are `known`.
pub fn is_ruled_out(condition: &Expr, known: &[Option<Value>]) -> bool {
    Known {
        values: known,
        ..Known::default()
    }
    .rules_out(condition)
}

#[derive(Clone, Copy, Default)]
pub struct Known<'a> {
    pub values: &'a [Option<Value>],
    /// How often the other variables can still hold each value, if that is known.
    pub spare: &'a [usize],
    /// Some of the others, and a value that they do not hold.
    pub filled: (&'a [VarId], Value),
}

impl Known<'_> {
    pub fn rules_out(self, condition: &Expr) -> bool {
        truth(condition, self).1 == 0
    }

    fn is_in(self, var: VarId, set: &ValueSet) -> Bounds {
        let (filled, blank) = self.filled;
        match self.values[var] {
            Some(value) => (set.contains(value).into(), set.contains(value).into()),
            None if filled.contains(&var) => {
                let mut others = (0..self.spare.len() as Value).filter(|&value| value != blank);
                (
                    others.clone().all(|value| set.contains(value)).into(),
                    others.any(|value| set.contains(value)).into(),
                )
            }
            None => (0, 1),
        }
    }

    /// Whether `tests` together ask for more of some value than is left.
    fn lacks(self, tests: &[Expr]) -> bool {
        let wanted = |test: &Expr| match test.op() {
            Op::In(var, values) if self.values[*var].is_none() => Some((
                values
                    .single()
                    .filter(|&value| (value as usize) < self.spare.len())?,
                *var,
            )),
            _ => None,
        };
        let mut wanted = Vec::from_iter(tests.iter().filter_map(wanted));
        wanted.sort_unstable();
        wanted.dedup();
        wanted
            .chunk_by(|a, b| a.0 == b.0)
            .any(|alike| alike.len() > self.spare[alike[0].0 as usize])
    }
}

/// The parts that must all hold for `condition` to, however deeply they are nested.
pub fn conjuncts(condition: &Expr) -> impl Iterator<Item = &Expr> {
    let mut pending = vec![condition];
    std::iter::from_fn(move || {
        loop {
            let part = pending.pop()?;
            match part.op() {
                Op::All(_) | Op::At(..) => pending.extend(part.op().operands().iter().rev()),
                _ => return Some(part),
            }
        }
    })
}

/// For each of `vars` variables, the parts of `conditions` that read it; `None` if one never holds.
pub fn watchers(mut conditions: Vec<Expr>, vars: usize) -> Option<Vec<Vec<Expr>>> {
    let mut watching = vec![Vec::new(); vars];
    while let Some(condition) = conditions.pop() {
        match condition.op() {
            Op::All(parts) => conditions.extend_from_slice(parts),
            Op::Const(0) => return None,
            _ => {
                (condition.vars().into_iter()).for_each(|var| watching[var].push(condition.clone()))
            }
        }
    }
    Some(watching)
}

/// The least and the greatest value that something can have.
type Bounds = (i64, i64);

fn truth(expr: &Expr, known: Known) -> Bounds {
    let (low, high) = bounds(expr, known);
    (
        i64::from(low > 0 || high < 0),
        i64::from((low, high) != (0, 0)),
    )
}

/// Bounds on `expr` wherever it has a value, given the variables that are `known`.
fn bounds(expr: &Expr, known: Known) -> Bounds {
    let of = |part| bounds(part, known);
    let exactly = |value: i64| (value, value);
    match expr.op() {
        Op::Const(_) | Op::Fail(_) | Op::Regions(..) => expr.bounds(),
        Op::Var(var) => known.values[*var].map_or(expr.bounds(), |value| exactly(value.into())),
        Op::In(var, set) => known.is_in(*var, set),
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
        Op::All(parts) if !known.spare.is_empty() && known.lacks(parts) => exactly(0),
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
