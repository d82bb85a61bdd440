//! Sums, extremes and tests over whole stacks, such as the least piece in play, as one loop over bytes.

use super::{Leaf, Shape};
use fewest_model::{Expr, Op, Value};
use std::collections::BTreeMap;

/// An operation whose operands are the same function of each place of some stacks.
pub(super) struct Fold {
    how: How,
    /// What an operand is, for each value of its place.
    table: Vec<i64>,
    /// Each with its number of places.
    slots: Vec<(usize, usize)>,
}

#[derive(Clone, Copy)]
enum How {
    /// From this constant.
    Sum(i64),
    /// The result is known once it reaches this bound.
    Min(i64),
    Max(i64),
}

/// The value of an expression of one variable, for each value of that.
pub(super) fn values(expr: &Expr, size: Value) -> impl Iterator<Item = i64> {
    (0..size).map(|value| expr.eval_with(&|_| value).unwrap_or(0))
}

impl Fold {
    pub fn find(expr: &Expr, shape: &Shape, leaves: &[Leaf]) -> Option<Self> {
        let (mut parts, (low, high)) = (expr.op().operands(), expr.bounds());
        let how = match expr.op() {
            _ if expr.can_fail() => return None,
            Op::Sum(_) => {
                let constant = parts.last()?.as_const();
                parts = &parts[..parts.len() - usize::from(constant.is_some())];
                How::Sum(constant.unwrap_or(0))
            }
            Op::Min(_) | Op::All(_) => How::Min(low),
            Op::Max(_) | Op::Any(_) => How::Max(high),
            _ => return None,
        };
        let mut depths = BTreeMap::<usize, Vec<usize>>::new();
        for part in parts {
            let Leaf::Place(slot, depth) = leaves[part.only_var()?.0] else {
                return None;
            };
            depths.entry(slot).or_default().push(depth);
        }
        let whole = |(slot, mut depths): (usize, Vec<usize>)| {
            let places = shape.slots[slot].vars.len();
            depths.sort_unstable();
            depths.into_iter().eq(0..places).then_some((slot, places))
        };
        let slots = depths.into_iter().map(whole).collect::<Option<_>>()?;
        let (_, size) = parts.first()?.only_var()?;
        let table = Vec::from_iter(values(&parts[0], size));
        let is_alike = |part: &Expr| {
            part.only_var().is_some_and(|(_, own)| own == size)
                && values(part, size).eq(table.iter().copied())
        };
        (parts.iter().all(is_alike)).then_some(Self { how, table, slots })
    }

    /// Whether it depends only on which pieces are in play, wherever they lie.
    pub fn covers(&self, shape: &Shape) -> bool {
        let with_room = shape.slots.iter().filter(|slot| !slot.vars.is_empty());
        self.slots.len() == with_room.count()
    }

    pub fn eval(&self, stacks: &[&[u8]]) -> i64 {
        match self.how {
            How::Sum(constant) => self.slots.iter().fold(constant, |sum, &(slot, places)| {
                let empty = self.table[0].wrapping_mul((places - stacks[slot].len()) as i64);
                (self.terms(stacks[slot])).fold(sum.wrapping_add(empty), i64::wrapping_add)
            }),
            How::Min(bound) => self.extreme(stacks, i64::MAX, bound, i64::min),
            How::Max(bound) => self.extreme(stacks, i64::MIN, bound, i64::max),
        }
    }

    #[inline(always)]
    fn terms(&self, pieces: &[u8]) -> impl Iterator<Item = i64> {
        pieces.iter().map(|&piece| self.table[usize::from(piece)])
    }

    #[inline(always)]
    fn extreme(
        &self,
        stacks: &[&[u8]],
        mut best: i64,
        bound: i64,
        pick: impl Fn(i64, i64) -> i64,
    ) -> i64 {
        for &(slot, places) in &self.slots {
            if stacks[slot].len() < places {
                best = pick(best, self.table[0]);
            }
            best = self.terms(stacks[slot]).fold(best, &pick);
            if best == bound {
                break;
            }
        }
        best
    }
}
