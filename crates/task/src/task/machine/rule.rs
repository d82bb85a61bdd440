//! A model's moves, with each effect sorted into the cheapest form that expresses it.

use crate::resources::budget::Budget;
use fewest_model::{
    Condition, Cost, Effect, Expr, Limit, MAX_STEP_COST, Model, MoveId, Op, RunKey, StageId, Value,
    ValueSet, VarId,
};
use std::sync::Arc;

/// Variables with more values than this are treated as numbers, and never tabulated.
pub const SMALL_DOMAIN: u32 = 256;
const MAX_ALTERNATIVES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Write {
    Const(Value),
    Copy(VarId),
    /// A table from the source's value. Entries that the rule's tests exclude mean nothing.
    Map(VarId, Arc<[Value]>),
    /// Adds to a large variable; the rule's tests keep the sum in range.
    Add(i64),
    Compute(Expr),
}

/// What a rule does to a position, apart from how it joins into runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    pub condition: Condition,
    /// Must hold on the result. Only rules that run backward have these.
    pub after: Vec<Expr>,
    /// Sorted by variable.
    pub writes: Vec<(VarId, Write)>,
    pub cost: Expr,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub action: Action,
    /// Whether a step may begin with this rule.
    pub opens: bool,
    /// Whether a step may end with it.
    pub closes: bool,
    pub continues: Vec<RunKey>,
    pub ends: Option<RunKey>,
    /// Whether it is a free move or a consequence. Its action then costs 0.
    pub free: bool,
    pub origin: Origin,
}

/// Which part of the model a rule stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Move(MoveId),
    /// A stage, and an index into its rules.
    Consequence(StageId, usize),
    Derived,
}

impl Rule {
    /// A rule that is a step on its own.
    pub fn single(action: Action) -> Self {
        Self {
            action,
            opens: true,
            closes: true,
            continues: Vec::new(),
            ends: None,
            free: false,
            origin: Origin::Derived,
        }
    }

    /// Whether an expression in it can fail. A fault is an error in the puzzle, which only a
    /// search can find and which an argument about the rules would hide.
    pub fn can_fail(&self) -> bool {
        let Action {
            condition,
            writes,
            cost,
            ..
        } = &self.action;
        let (cheapest, dearest) = cost.bounds();
        let fails =
            |write: &(VarId, Write)| matches!(&write.1, Write::Compute(value) if value.can_fail());
        (cheapest < 1 && !self.free)
            || dearest > MAX_STEP_COST as i64
            || writes.iter().any(fails)
            || condition.when().iter().chain([cost]).any(Expr::can_fail)
    }

    /// Rules of which one applies just where this does: "this or that" becomes two sets of tests.
    pub fn alternatives(&self) -> Vec<Self> {
        let condition = &self.action.condition;
        let parts = match condition.when() {
            [only] if matches!(only.op(), Op::Any(_)) => only.op().operands(),
            _ => &[],
        };
        let with = |part: &Expr| {
            let mut case = self.clone();
            case.action.condition = Condition::from(part.clone());
            for test in condition.tests() {
                case.action
                    .condition
                    .require_in(test.var, test.values.clone());
            }
            case.action.simplify();
            case
        };
        let mut cases = Vec::from_iter(parts.iter().take(MAX_ALTERNATIVES).map(with));
        let are_tests = cases
            .iter()
            .all(|case| case.action.condition.when().is_empty());
        if !are_tests || parts.is_empty() || cases.len() < parts.len() {
            return vec![self.clone()];
        }
        cases.retain(|case| !case.action.condition.is_impossible());
        cases
    }
}

/// Whether any expression of `model`, whose rules these are, can fail.
pub fn can_fail<'a>(model: &Model, mut rules: impl Iterator<Item = &'a Rule>) -> bool {
    let goals = model.goals.iter().flat_map(Condition::when);
    goals.chain(&model.never).any(Expr::can_fail) || rules.any(Rule::can_fail)
}

/// The tests of `condition` on the variables that are `kept`, and nothing else.
pub fn tests_on(condition: &Condition, kept: impl Fn(VarId) -> bool) -> Condition {
    let mut tests = Condition::default();
    for test in condition.tests().iter().filter(|test| kept(test.var)) {
        tests.require_in(test.var, test.values.clone());
    }
    tests
}

/// The values that `condition` leaves to `var`.
pub fn allowed(model: &Model, condition: &Condition, var: VarId) -> ValueSet {
    let size = model.domains[var];
    match condition.values_of(var) {
        Some(values) if values.ranges().all(|range| range.end <= size) => values.clone(),
        Some(values) => values.intersection(&ValueSet::range(0..size)),
        None => ValueSet::range(0..size),
    }
}

impl Write {
    /// The one variable whose value decides this write to `target`.
    pub fn source(&self, target: VarId) -> Option<VarId> {
        match self {
            Self::Copy(source) | Self::Map(source, _) => Some(*source),
            Self::Add(_) => Some(target),
            Self::Const(_) | Self::Compute(_) => None,
        }
    }

    /// What is written when the source holds `value`.
    pub fn image(&self, value: Value) -> Value {
        match self {
            Self::Const(constant) => *constant,
            Self::Copy(_) | Self::Compute(_) => value,
            Self::Map(_, table) => table[value as usize],
            Self::Add(amount) => (i64::from(value) + amount) as Value,
        }
    }
}

impl Action {
    pub fn writes_to(&self, var: VarId) -> bool {
        self.writes
            .binary_search_by_key(&var, |write| write.0)
            .is_ok()
    }

    /// The value that the tests force on `var`.
    pub fn known(&self, var: VarId) -> Option<Value> {
        self.condition.values_of(var)?.single()
    }

    /// Whether a position can fault on it, so that the order of evaluation matters.
    pub fn is_computed(&self) -> bool {
        self.writes
            .iter()
            .any(|(_, write)| matches!(write, Write::Compute(_)))
    }

    /// Those that are evaluated when it is tried.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let written = self.writes.iter().filter_map(|(_, write)| match write {
            Write::Compute(value) => Some(value),
            _ => None,
        });
        written.chain(self.condition.when())
    }

    /// The least that it can cost.
    pub fn least_cost(&self) -> Cost {
        self.cost.bounds().0.max(0).cast_unsigned()
    }

    /// What it does to the variables that are `is_cell`, as pairs `(from, to)`, if it only
    /// rearranges their values.
    pub fn permutation(&self, is_cell: impl Fn(VarId) -> bool) -> Option<Vec<(VarId, VarId)>> {
        let writes = || self.writes.iter().filter(|(var, _)| is_cell(*var));
        let mut unclaimed: Vec<VarId> = writes().map(|(var, _)| *var).collect();
        let mut pairs = Vec::with_capacity(unclaimed.len());
        for (to, write) in writes() {
            let found = unclaimed.iter().position(|&from| match write {
                Write::Copy(var) => from == *var,
                Write::Const(value) => self.known(from) == Some(*value),
                _ => false,
            });
            pairs.push((unclaimed.swap_remove(found?), *to));
        }
        Some(pairs)
    }

    /// Turns writes from known sources into constants, and drops those that change nothing.
    pub fn simplify(&mut self) {
        let mut writes = std::mem::take(&mut self.writes);
        writes.retain_mut(|(target, write)| {
            if let Some(value) = write.source(*target).and_then(|source| self.known(source)) {
                *write = Write::Const(write.image(value));
            }
            match write {
                Write::Const(value) => self.known(*target) != Some(*value),
                Write::Copy(source) => source != target,
                _ => true,
            }
        });
        writes.sort_by_key(|write| write.0);
        self.writes = writes;
    }
}

/// The moves of `model` and then its consequences, without those that plainly never apply.
/// To an argument about the rules, a consequence is one more free move. `None` for an operation.
/// Floods and clears do not show in them.
pub fn lower(model: &Model, budget: &Budget) -> Result<Option<Vec<Rule>>, Limit> {
    if model.operation.is_some() {
        return Ok(None);
    }
    let mut rules = Vec::with_capacity(model.moves.len());
    for (id, source) in model.moves.iter().enumerate() {
        if id % 64 == 0 {
            budget.check()?;
        }
        let cost = if source.free {
            Expr::constant(0)
        } else {
            source.cost.clone()
        };
        rules.extend(
            lower_action(model, &source.condition, &source.effects, cost).map(|action| Rule {
                action,
                opens: source.run.opens,
                closes: true,
                continues: source.run.continues.clone(),
                ends: source.run.ends,
                free: source.free,
                origin: Origin::Move(id),
            }),
        );
    }
    for (id, stage) in model.stages.iter().enumerate() {
        budget.check()?;
        for (index, source) in stage.rules.iter().enumerate() {
            let action = lower_action(model, &source.condition, &source.effects, Expr::constant(0));
            let origin = Origin::Consequence(id, index);
            rules.extend(action.map(|action| Rule {
                free: true,
                origin,
                ..Rule::single(action)
            }));
        }
    }
    Ok(Some(rules))
}

fn lower_action(
    model: &Model,
    condition: &Condition,
    effects: &[Effect],
    cost: Expr,
) -> Option<Action> {
    let mut condition = condition.clone();
    // A range test runs before everything else, so it could hide a fault that the move must report.
    let fallible = condition.when().iter().any(Expr::can_fail)
        || effects.iter().any(|effect| effect.value.can_fail());
    let mut writes = Vec::with_capacity(effects.len());
    for effect in effects {
        let size = model.domains[effect.var];
        let (low, high) = effect.value.bounds();
        let write = match classify(effect.var, &effect.value, size) {
            Some((write, None)) => write,
            Some((write, Some((var, in_range)))) if !fallible => {
                condition.require_in(var, in_range);
                write
            }
            _ if !fallible && (high < 0 || low >= size.into()) => return None,
            _ => Write::Compute(effect.value.clone()),
        };
        writes.push((effect.var, write));
    }
    if condition.tests().iter().any(|test| test.values.is_empty()) {
        return None;
    }
    let mut action = Action {
        condition,
        after: Vec::new(),
        writes,
        cost,
    };
    action.simplify();
    Some(action)
}

/// The values of one variable that keep a write inside its target's domain, when not all do.
type RangeTest = Option<(VarId, ValueSet)>;

fn classify(target: VarId, value: &Expr, size: u32) -> Option<(Write, RangeTest)> {
    let fits = |value: i64| Value::try_from(value).ok().filter(|&value| value < size);
    if let Some(constant) = value.as_const() {
        return Some((Write::Const(fits(constant)?), None));
    }
    let (source, source_size) = value.only_var()?;
    let limited = |values: ValueSet| (values.len() < source_size).then_some((source, values));
    if matches!(value.op(), Op::Var(_)) {
        return Some((Write::Copy(source), limited(ValueSet::range(0..size))));
    }
    if source_size <= SMALL_DOMAIN {
        let results = (0..source_size).map(|held| value.eval_with(&|_| held).ok());
        let results: Vec<Option<Value>> = results.map(|r| r.map(fits)).collect::<Option<_>>()?;
        let allowed: ValueSet = (0..source_size)
            .filter(|&v| results[v as usize].is_some())
            .collect();
        let write = if allowed
            .iter()
            .all(|held| results[held as usize] == Some(held))
        {
            Write::Copy(source)
        } else {
            Write::Map(
                source,
                results.iter().map(|result| result.unwrap_or(0)).collect(),
            )
        };
        return Some((write, limited(allowed)));
    }
    let Op::Sum(parts) = value.op() else {
        return None;
    };
    match &parts[..] {
        [first, amount] if *first.op() == Op::Var(target) && !value.can_fail() => {
            let amount = amount.as_const()?;
            let clamp = |bound: i64| bound.clamp(0, size.into()) as Value;
            let allowed = ValueSet::range(clamp(-amount)..clamp(i64::from(size) - amount));
            Some((Write::Add(amount), limited(allowed)))
        }
        _ => None,
    }
}
