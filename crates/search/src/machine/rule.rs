//! A model's moves, with each effect sorted into the cheapest form that expresses it.

use fewest_model::{Condition, Expr, Model, Move, Op, RunKey, Value, ValueSet, VarId};
use std::sync::Arc;

/// Variables with more values than this are treated as numbers, and never tabulated.
pub(crate) const SMALL_DOMAIN: u32 = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Write {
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
pub(crate) struct Action {
    pub condition: Condition,
    /// Must hold on the result. Only rules that run backward have these.
    pub after: Vec<Expr>,
    /// Sorted by variable.
    pub writes: Vec<(VarId, Write)>,
    pub cost: Expr,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    pub action: Action,
    /// Whether a step may begin with this rule.
    pub opens: bool,
    /// Whether a step may end with it.
    pub closes: bool,
    pub continues: Vec<RunKey>,
    pub ends: Option<RunKey>,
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

/// The rules of `model`, without those that plainly never apply.
pub(super) fn lower(model: &Model) -> Vec<Rule> {
    let rule = |source: &Move| {
        Some(Rule {
            action: lower_action(model, source)?,
            opens: source.run.opens,
            closes: true,
            continues: source.run.continues.clone(),
            ends: source.run.ends,
        })
    };
    model.moves.iter().filter_map(rule).collect()
}

fn lower_action(model: &Model, source: &Move) -> Option<Action> {
    let mut condition = source.condition.clone();
    // A range test runs before everything else, so it could hide a fault that the move must report.
    let fallible = condition.when().iter().any(Expr::can_fail)
        || source.effects.iter().any(|effect| effect.value.can_fail());
    let mut writes = Vec::with_capacity(source.effects.len());
    for effect in &source.effects {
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
        cost: source.cost.clone(),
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
