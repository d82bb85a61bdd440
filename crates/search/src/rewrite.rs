//! Moves in a form that can be reasoned about: tests, and where each new value comes from.

use fewest_model::{Condition, Cost, Expr, MAX_STEP_COST, Model, Move, Op};
use fewest_model::{Run, Value, ValueSet, VarId};

/// An effect that reads one variable is tabulated when that takes at most this many steps.
const TABULATION_WORK: u64 = 1 << 14;
const MAX_ALTERNATIVES: usize = 4;

/// Where an effect takes its value from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Constant(Value),
    Copy(VarId),
    /// The new value for each value of the variable.
    Mapped(VarId, Vec<Value>),
    Unknown,
}

impl Source {
    /// The one variable that it depends on.
    pub fn var(&self) -> Option<VarId> {
        match self {
            Self::Copy(var) | Self::Mapped(var, _) => Some(*var),
            Self::Constant(_) | Self::Unknown => None,
        }
    }

    /// The new value when [`Self::var`] holds `held`.
    pub fn given(&self, held: Value) -> Option<Value> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Copy(_) => Some(held),
            Self::Mapped(_, table) => Some(table[held as usize]),
            Self::Unknown => None,
        }
    }
}

/// A move that some position may allow.
#[derive(Clone, Debug)]
pub(crate) struct Rewrite {
    /// The move's condition, with tests that keep every known effect within its domain.
    pub condition: Condition,
    /// Without those that plainly change nothing.
    pub effects: Vec<(VarId, Source)>,
    /// `None` when it depends on the position.
    pub cost: Option<Cost>,
    pub run: Run,
}

impl Rewrite {
    /// The moves of `model`. `None` if an expression can fail: a fault is an error in the puzzle,
    /// which only a search can find and which an argument about the rules would hide.
    pub fn all(model: &Model) -> Option<Vec<Self>> {
        let goals = model.goals.iter().flat_map(Condition::when);
        if goals.chain(&model.never).any(Expr::can_fail) || model.moves.iter().any(can_fail) {
            return None;
        }
        let cases = |rule| {
            let conditions = alternatives(rule).into_iter();
            conditions.filter_map(move |condition| Self::new(model, rule, &condition))
        };
        Some(model.moves.iter().flat_map(cases).collect())
    }

    fn new(model: &Model, rule: &Move, given: &Condition) -> Option<Self> {
        let mut condition = given.clone();
        for test in given.tests() {
            if test
                .values
                .ranges()
                .any(|r| r.end > model.domains[test.var])
            {
                condition.require_in(test.var, ValueSet::range(0..model.domains[test.var]));
            }
        }
        if condition.is_impossible() {
            return None;
        }
        let known = |var| given.values_of(var)?.single();
        let mut effects = Vec::new();
        for effect in &rule.effects {
            let size = model.domains[effect.var];
            let source = source(model, &effect.value.assuming(&known), size, &mut condition)?;
            let idle = match source {
                Source::Constant(value) => known(effect.var) == Some(value),
                Source::Copy(var) => var == effect.var,
                _ => false,
            };
            if !idle {
                effects.push((effect.var, source));
            }
        }
        (!condition.is_impossible()).then(|| Self {
            condition,
            effects,
            cost: rule.cost.as_const().map(|cost| cost as Cost),
            run: rule.run.clone(),
        })
    }

    /// The value that the tests force on `var`.
    pub fn known(&self, var: VarId) -> Option<Value> {
        self.condition.values_of(var)?.single()
    }

    /// What it does to the variables that are `is_cell`, as pairs `(from, to)`, if it only
    /// rearranges their values.
    pub fn permutation(&self, is_cell: impl Fn(VarId) -> bool) -> Option<Vec<(VarId, VarId)>> {
        let effects = || self.effects.iter().filter(|(var, _)| is_cell(*var));
        let mut unclaimed: Vec<VarId> = effects().map(|(var, _)| *var).collect();
        let mut pairs = Vec::with_capacity(unclaimed.len());
        for (to, source) in effects() {
            let found = unclaimed.iter().position(|&from| match source {
                Source::Copy(var) => from == *var,
                Source::Constant(value) => self.known(from) == Some(*value),
                _ => false,
            });
            pairs.push((unclaimed.swap_remove(found?), *to));
        }
        Some(pairs)
    }
}

/// The values that `condition` leaves to `var`.
pub(crate) fn allowed(model: &Model, condition: &Condition, var: VarId) -> ValueSet {
    let size = model.domains[var];
    match condition.values_of(var) {
        Some(values) if values.ranges().all(|range| range.end <= size) => values.clone(),
        Some(values) => values.intersection(&ValueSet::range(0..size)),
        None => ValueSet::range(0..size),
    }
}

/// Conditions of which one holds just where the move's does: "this or that" becomes two sets of tests.
fn alternatives(rule: &Move) -> Vec<Condition> {
    let parts = match rule.condition.when() {
        [only] if matches!(only.op(), Op::Any(_)) => only.op().operands(),
        _ => &[],
    };
    let with = |part: &Expr| {
        let mut condition = Condition::from(part.clone());
        for test in rule.condition.tests() {
            condition.require_in(test.var, test.values.clone());
        }
        condition
    };
    let cases = Vec::from_iter(parts.iter().take(MAX_ALTERNATIVES).map(with));
    let are_tests = cases.iter().all(|case| case.when().is_empty());
    match are_tests && !parts.is_empty() && cases.len() == parts.len() {
        true => cases,
        false => vec![rule.condition.clone()],
    }
}

fn can_fail(rule: &Move) -> bool {
    let (cheapest, dearest) = rule.cost.bounds();
    let values = rule.effects.iter().map(|effect| &effect.value);
    let mut parts = values.chain(rule.condition.when()).chain([&rule.cost]);
    cheapest < 1 || dearest > MAX_STEP_COST as i64 || parts.any(Expr::can_fail)
}

/// Classifies `value`, and narrows `condition` to where it is below `size`. `None` if it never is.
fn source(model: &Model, value: &Expr, size: u32, condition: &mut Condition) -> Option<Source> {
    let fitting = |value: i64| Value::try_from(value).ok().filter(|&value| value < size);
    if let Some(constant) = value.as_const() {
        return fitting(constant).map(Source::Constant);
    }
    let Some((var, _)) = value.only_var() else {
        return Some(Source::Unknown);
    };
    let values = model.domains[var];
    if let Op::Var(_) = value.op() {
        if values > size {
            condition.require_in(var, ValueSet::range(0..size));
        }
        return Some(Source::Copy(var));
    }
    if value.size().saturating_mul(values.into()) > TABULATION_WORK {
        return Some(Source::Unknown);
    }
    let result = |held| value.eval_with(&|_| held).ok().and_then(fitting);
    let table: Vec<Option<Value>> = (0..values).map(result).collect();
    if table.contains(&None) {
        let legal = (0..values).filter(|&held| table[held as usize].is_some());
        condition.require_in(var, legal.collect());
    }
    let unchanged = |held: Value| table[held as usize] == Some(held);
    Some(match allowed(model, condition, var).iter().all(unchanged) {
        true => Source::Copy(var),
        false => Source::Mapped(var, table.iter().map(|v| v.unwrap_or(0)).collect()),
    })
}
