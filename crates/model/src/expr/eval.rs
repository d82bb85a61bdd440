//! The value of an expression, by walking its tree.

use super::{Arithmetic, Comparison, Expr, Op};
use crate::{Value, VarId};

/// A number that the puzzle gave to a place in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FaultKind {
    Overflow,
    DivisionByZero,
    IndexOutOfRange,
    /// A cost outside `1..=MAX_STEP_COST`.
    BadCost,
    /// Two different values for one variable.
    ConflictingEffects,
    /// Consequences that never settle. [`crate::Model::endless`] says where.
    Endless,
    /// A key of a PuzzleScript game sets off too many turns to tell whether they end.
    TooManyTurns,
    /// An error of the puzzle's own, which its site explains.
    Other,
}

/// A mistake in the puzzle that shows only in some position. It is an input error, never a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fault {
    pub kind: FaultKind,
    pub site: Option<Site>,
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self { kind, site: None }
    }
}

impl Arithmetic {
    pub fn apply(self, a: i64, b: i64) -> Result<i64, FaultKind> {
        let rounds_down = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
        let result = match self {
            Self::Div | Self::Mod if b == 0 => return Err(FaultKind::DivisionByZero),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => a.checked_div(b).map(|q| q - i64::from(rounds_down())),
            Self::Mod => Some(a.wrapping_rem(b) + if rounds_down() { b } else { 0 }),
        };
        result.ok_or(FaultKind::Overflow)
    }
}

impl Comparison {
    pub fn apply(self, a: i64, b: i64) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Le => a <= b,
        }
    }
}

impl Expr {
    pub fn eval(&self, position: &[Value]) -> Result<i64, Fault> {
        self.eval_with(&|var| position[var])
    }

    /// Evaluates with `read` giving each variable's value.
    pub fn eval_with(&self, read: &impl Fn(VarId) -> Value) -> Result<i64, Fault> {
        let eval = |expr: &Expr| expr.eval_with(read);
        let first_that_is = |parts: &[Expr], truth: bool| -> Result<bool, Fault> {
            for part in parts {
                if (eval(part)? != 0) == truth {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        Ok(match self.op() {
            Op::Const(value) => *value,
            Op::Var(var) => read(*var).into(),
            Op::In(var, values) => values.contains(read(*var)).into(),
            Op::Sum(parts) => parts.iter().try_fold(0i64, |sum, part| {
                let sum = sum.checked_add(eval(part)?);
                sum.ok_or(Fault::from(FaultKind::Overflow))
            })?,
            Op::Arithmetic(op, [a, b]) => op.apply(eval(a)?, eval(b)?)?,
            Op::Min(parts) => {
                (parts.iter()).try_fold(i64::MAX, |m, p| eval(p).map(|v| v.min(m)))?
            }
            Op::Max(parts) => {
                (parts.iter()).try_fold(i64::MIN, |m, p| eval(p).map(|v| v.max(m)))?
            }
            Op::Compare(op, [a, b]) => op.apply(eval(a)?, eval(b)?).into(),
            Op::Not(inner) => (eval(inner)? == 0).into(),
            Op::All(parts) => (!first_that_is(parts, false)?).into(),
            Op::Any(parts) => first_that_is(parts, true)?.into(),
            Op::If([test, yes, no]) => eval(if eval(test)? != 0 { yes } else { no })?,
            Op::Select(parts) => {
                let index = usize::try_from(eval(&parts[0])?).ok();
                let choice = index.and_then(|index| parts[1..].get(index));
                eval(choice.ok_or(FaultKind::IndexOutOfRange)?)?
            }
            Op::Regions(grid, survey, cells) => {
                let values = cells.iter().map(|cell| Ok(eval(cell)? as Value));
                survey.answer(grid, &values.collect::<Result<Vec<_>, Fault>>()?)
            }
            Op::Fail(kind) => return Err((*kind).into()),
            Op::At(site, inner) => eval(inner).map_err(|fault| Fault {
                site: fault.site.or(Some(*site)),
                ..fault
            })?,
        })
    }
}
