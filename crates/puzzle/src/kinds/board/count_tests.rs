//! Conditions on counts, rewritten as tests of single cells.
//!
//! `count('.', 'o') == 0` says something of each cell on its own. Lower bounds, backward search and
//! the tables that pick moves read such tests, and cannot see into a sum.

use super::Board;
use crate::language::error::Result;
use crate::{Error, words};
use fewest_model::{Comparison, Condition, Expr, Op, Value, ValueSet, VarId};
use std::collections::BTreeMap;

/// With more values in a cell, a count stays a sum.
const MOST_VALUES: u32 = 64;
/// The most goals that "one piece is left" may become.
const MOST_GOALS: usize = 128;

/// A constant, plus for each cell an amount that depends only on what it holds.
#[derive(Default)]
struct Linear {
    constant: i64,
    terms: BTreeMap<VarId, Vec<i64>>,
}

impl Linear {
    /// The left side of a comparison less its right side.
    fn difference(expr: &Expr) -> Option<(Comparison, Self)> {
        let (Op::Compare(comparison, [left, right]), false) = (expr.op(), expr.can_fail()) else {
            return None;
        };
        let mut linear = Self::default();
        linear.add(left, 1)?;
        linear.add(right, -1)?;
        Some((*comparison, linear))
    }

    fn add(&mut self, expr: &Expr, sign: i64) -> Option<()> {
        match (expr.op(), expr.only_var()) {
            (Op::Const(value), _) => self.constant += sign * i64::from(i32::try_from(*value).ok()?),
            (Op::Sum(parts), _) => parts.iter().try_for_each(|part| self.add(part, sign))?,
            (Op::In(_, values), Some((var, size @ ..=MOST_VALUES))) => {
                let amounts = self
                    .terms
                    .entry(var)
                    .or_insert_with(|| vec![0; size as usize]);
                values
                    .iter()
                    .for_each(|value| amounts[value as usize] += sign);
            }
            _ => return None,
        }
        Some(())
    }

    /// The least or the greatest that it can be, and what each cell must hold for that.
    fn extreme(&self, pick: fn(i64, i64) -> i64) -> (i64, Expr) {
        let (mut total, mut tests) = (self.constant, Vec::new());
        for (&var, amounts) in &self.terms {
            let best = amounts.iter().copied().fold(amounts[0], pick);
            let values = (0..).zip(amounts).filter(|&(_, &amount)| amount == best);
            tests.push(Expr::is_in(
                var,
                amounts.len() as u32,
                values.map(|(value, _)| value).collect(),
            ));
            total += best;
        }
        (total, Expr::all(tests))
    }

    /// The value and the number, if `self == 0` says that so many of its cells hold that value.
    fn as_count(&self) -> Option<(Value, usize)> {
        let first = self.terms.values().next()?;
        let value = first.iter().position(|&amount| amount != 0)?;
        let is_count = first.iter().map(|amount| amount.abs()).sum::<i64>() == 1
            && self.terms.values().all(|amounts| amounts == first);
        let count = usize::try_from(-self.constant * first[value]).ok()?;
        is_count.then_some((value as Value, count))
    }
}

/// The value, the number and the cells, if `expr` says that so many of them hold that value. The
/// board has `cells` cells, and any later variable is none.
fn as_count(expr: &Expr, cells: usize) -> Option<(Value, usize, BTreeMap<VarId, Vec<i64>>)> {
    let (Comparison::Eq, linear) = Linear::difference(expr)? else {
        return None;
    };
    let (value, count) = linear.as_count()?;
    (linear.terms.keys().all(|&var| var < cells)).then_some((value, count, linear.terms))
}

impl Board {
    /// The same condition, with tests in place of each sum that must be at its least or greatest.
    pub fn counts_as_tests(&self, expr: Expr) -> Expr {
        let parts = || {
            expr.op()
                .operands()
                .iter()
                .map(|part| self.counts_as_tests(part.clone()))
        };
        match expr.op() {
            Op::All(_) => return Expr::all(parts()),
            Op::Any(_) => return Expr::any(parts()),
            _ => {}
        }
        let Some((comparison, linear)) = Linear::difference(&expr) else {
            return expr;
        };
        let ((least, at_least), (most, at_most)) =
            (linear.extreme(i64::min), linear.extreme(i64::max));
        match (comparison, least, most) {
            (Comparison::Eq | Comparison::Le, 0, _) | (Comparison::Lt, -1, _) => at_least,
            (Comparison::Eq, _, 0) => at_most,
            (Comparison::Ne, 0, _) => at_least.negated(),
            (Comparison::Ne | Comparison::Lt, _, 0) => at_most.negated(),
            _ => expr,
        }
    }

    /// The same goal for positions with the pieces of `start`, saying where each piece must be if
    /// its number never changes and leaves no choice. Notes the numbers that this relies on.
    pub fn pin_pieces(&mut self, goal: &Condition, start: &[Value]) -> Condition {
        let (size, cells, tally) = (self.classes.size(), self.geometry.len(), self.tally(start));
        if self.layout.blocks || size > MOST_VALUES {
            return goal.clone();
        }
        let all = ValueSet::range(0..size);
        let mut allowed: Vec<ValueSet> = (0..cells)
            .map(|cell| goal.values_of(cell).unwrap_or(&all).clone())
            .collect();
        let is_steady = |value: Value| self.trends[value as usize].is_steady();
        let (mut fixed, mut rest) = (Vec::new(), Vec::new());
        for when in goal.when() {
            match as_count(when, cells) {
                Some((value, count, counted))
                    if is_steady(value) && count == tally[value as usize] =>
                {
                    let others = ValueSet::one(value).complement(size);
                    for cell in (0..cells).filter(|cell| !counted.contains_key(cell)) {
                        allowed[cell] = allowed[cell].intersection(&others);
                    }
                    fixed.push(value);
                }
                _ => rest.push(when.clone()),
            }
        }
        for value in (1..size).filter(|&value| is_steady(value)) {
            let only = ValueSet::one(value);
            let homes: Vec<usize> = (0..cells)
                .filter(|&cell| allowed[cell].contains(value))
                .collect();
            if homes.len() == tally[value as usize]
                && homes.iter().any(|&cell| allowed[cell] != only)
            {
                // With every one of them at home, no other cell needs a test against it.
                let is_loose = |values: &&mut ValueSet| values.len() == size - 1;
                allowed
                    .iter_mut()
                    .filter(is_loose)
                    .for_each(|values| *values = values.union(&only));
                homes.iter().for_each(|&cell| allowed[cell] = only.clone());
                fixed.push(value);
            }
        }
        self.fixed_counts.extend(
            fixed
                .into_iter()
                .map(|value| (value, tally[value as usize])),
        );
        let mut pinned = Condition::default();
        for (cell, values) in allowed
            .into_iter()
            .enumerate()
            .filter(|(_, values)| *values != all)
        {
            pinned.require_in(cell, values);
        }
        for test in goal.tests().iter().filter(|test| test.var >= cells) {
            pinned.require_in(test.var, test.values.clone());
        }
        rest.into_iter().for_each(|when| pinned.require(when));
        pinned
    }

    /// One goal for each cell, if `goal` only says that just one cell holds some piece.
    pub fn last_piece_goals(&self, goal: Condition) -> Vec<Condition> {
        let counted = match goal.when() {
            [only] => as_count(only, self.geometry.len())
                .filter(|(_, count, cells)| *count == 1 && cells.len() <= MOST_GOALS),
            _ => None,
        };
        let Some((value, _, cells)) = counted else {
            return vec![goal];
        };
        let (only, size) = (ValueSet::one(value), self.classes.size());
        let ending_on = |last: &VarId| {
            let mut ending = Condition::default();
            for test in goal.tests() {
                ending.require_in(test.var, test.values.clone());
            }
            for cell in cells.keys() {
                ending.require_in(
                    *cell,
                    if cell == last {
                        only.clone()
                    } else {
                        only.complement(size)
                    },
                );
            }
            ending
        };
        cells
            .keys()
            .map(ending_on)
            .filter(|goal| !goal.is_impossible())
            .collect()
    }

    /// Checks that a position has the numbers of pieces that [`Self::pin_pieces`] relied on.
    pub fn check_fixed_counts(&self, values: &[Value]) -> Result<()> {
        let tally = self.tally(values);
        let Some(&(value, count)) = self
            .fixed_counts
            .iter()
            .find(|&&(value, count)| tally[value as usize] != count)
        else {
            return Ok(());
        };
        let (name, found) = (self.classes.seen_as(value), tally[value as usize]);
        let cause = words!(
            "the position has {found} of `{name}`, and the puzzle has {count}",
            "这个局面里有 {found} 个 `{name}`，而谜题里是 {count} 个"
        );
        Err(Error::new(cause).hint(words!(
            "to begin there all the same, give this position as `from`",
            "如果一定要从这里开始，请用 `from` 指定这个局面"
        )))
    }
}
