//! Conditions on a position, split into what can be indexed and what must be computed.

use crate::{Expr, Fault, Op, Value, ValueSet, VarId};

/// Holds when `var` has one of `values`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Test {
    pub var: VarId,
    pub values: ValueSet,
}

/// Holds when every test passes and then, in order, every expression is not zero.
///
/// Tests are what makes a search fast: say as much as possible with them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Condition {
    /// Sorted by variable, at most one for each.
    tests: Vec<Test>,
    when: Vec<Expr>,
}

impl Condition {
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    pub fn when(&self) -> &[Expr] {
        &self.when
    }

    /// The values that the tests leave to `var`, if any test names it.
    pub fn values_of(&self, var: VarId) -> Option<&ValueSet> {
        let found = self.tests.binary_search_by_key(&var, |test| test.var);
        found.ok().map(|index| &self.tests[index].values)
    }

    pub fn require_value(&mut self, var: VarId, value: Value) {
        self.require_in(var, ValueSet::one(value));
    }

    pub fn require_in(&mut self, var: VarId, values: ValueSet) {
        match self.tests.binary_search_by_key(&var, |test| test.var) {
            Ok(index) => self.tests[index].values = self.tests[index].values.intersection(&values),
            Err(index) => self.tests.insert(index, Test { var, values }),
        }
    }

    /// Adds `expr`, turning as much of it as possible into tests.
    pub fn require(&mut self, expr: Expr) {
        let expr = expr.truth();
        // A test runs first, and would hide a fault that an earlier expression must report.
        let may_hoist = !self.when.last().is_some_and(Expr::can_fail);
        match expr.op() {
            Op::Const(1) => {}
            Op::In(var, values) if may_hoist => self.require_in(*var, values.clone()),
            Op::All(parts) => parts.iter().for_each(|part| self.require(part.clone())),
            _ if may_hoist => self.when.push(expr),
            _ => {
                let fallible = self.when.pop();
                self.when
                    .push(Expr::all(fallible.into_iter().chain([expr])));
            }
        }
    }

    /// Whether it is plain, without a search, that no position passes.
    pub fn is_impossible(&self) -> bool {
        self.tests.iter().any(|test| test.values.is_empty())
            || self.when.iter().any(|expr| expr.as_const() == Some(0))
    }

    /// About how many units of a [`crate::Meter`] one call of [`Self::holds`] takes. Most calls
    /// end at an early test.
    pub(crate) fn work(&self) -> u64 {
        1 + self.tests.len() as u64 / 4 + self.when.iter().map(Expr::size).sum::<u64>()
    }

    pub fn holds(&self, position: &[Value]) -> Result<bool, Fault> {
        let passes = |test: &Test| test.values.contains(position[test.var]);
        if !self.tests.iter().all(passes) {
            return Ok(false);
        }
        for expr in &self.when {
            if expr.eval(position)? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl From<Expr> for Condition {
    fn from(expr: Expr) -> Self {
        let mut condition = Self::default();
        condition.require(expr);
        condition
    }
}
