//! As much of a goal as linear algebra can use: values for each variable, and one count.

use crate::task::allowed;
use fewest_model::{Comparison, Condition, Expr, Model, Op, Value, ValueSet, VarId};

/// A set of positions that includes all those of one goal.
#[derive(Clone)]
pub(super) struct Goal {
    /// For each variable, the values that it may hold without adding to the count. Never empty.
    pub plain: Vec<ValueSet>,
    /// The variables that may instead hold a value that adds one to the count, with those values.
    pub counted: Vec<(VarId, ValueSet)>,
    /// What the count must be: above 0 and below `counted.len()`, unless both are 0.
    pub count: usize,
}

impl Goal {
    /// `None` if plainly no position meets `condition`.
    pub fn new(model: &Model, condition: &Condition) -> Option<Self> {
        let vars = 0..model.domains.len();
        let mut goal = Self {
            plain: vars.map(|var| allowed(model, condition, var)).collect(),
            counted: Vec::new(),
            count: 0,
        };
        if condition.is_impossible() || goal.plain.iter().any(ValueSet::is_empty) {
            return None;
        }
        let mut counts: Vec<_> = condition.when().iter().filter_map(as_count).collect();
        // Counts of nothing become tests, which leaves room for another.
        counts.sort_by_key(|&(_, count)| count);
        for (terms, count) in counts {
            if goal.counted.is_empty() {
                goal.require_count(model, terms, count)?;
            }
        }
        Some(goal)
    }

    fn require_count(&mut self, model: &Model, terms: Terms, mut count: i64) -> Option<()> {
        for (var, values) in terms {
            let inside = self.plain[var].intersection(&values);
            let outside = self.plain[var].intersection(&values.complement(model.domains[var]));
            if outside.is_empty() {
                count -= 1;
            } else if !inside.is_empty() {
                self.plain[var] = outside;
                self.counted.push((var, inside));
            }
        }
        self.count = usize::try_from(count).ok()?;
        if self.count == 0 {
            self.counted.clear();
        } else if self.count == self.counted.len() {
            self.count = 0;
            for (var, values) in self.counted.drain(..) {
                self.plain[var] = values;
            }
        }
        (self.count <= self.counted.len()).then_some(())
    }

    /// The same goal for positions that hold each of the `lone` values once, if that says more.
    pub fn with_lone(&self, model: &Model, lone: &[Value]) -> Option<Self> {
        let places = |value: Value| {
            let own = self.plain.iter().filter(|values| values.contains(value));
            match own.clone().any(|values| values.single().is_some()) {
                true => 1,
                false => own.count(),
            }
        };
        // Those that have their place leave room for one that has a choice.
        let (mut goal, mut lone) = (self.clone(), lone.to_vec());
        lone.sort_by_cached_key(|&value| places(value));
        for value in lone {
            if goal.counted.is_empty() {
                let anywhere = (0..goal.plain.len()).map(|var| (var, ValueSet::one(value)));
                goal.require_count(model, anywhere.collect(), 1)?;
            }
        }
        (goal.plain != self.plain).then_some(goal)
    }

    /// For a count of one, a goal for each variable that may be the one. One that counts in
    /// `start` comes first: it is the least likely to be ruled out, which ends the attempt.
    pub fn cases(&self, start: &[Value]) -> Option<impl Iterator<Item = Self>> {
        let case = |(var, values): &(VarId, ValueSet)| {
            let mut plain = self.plain.clone();
            plain[*var] = values.clone();
            Self {
                plain,
                counted: Vec::new(),
                count: 0,
            }
        };
        let mut places = Vec::from_iter(self.counted.iter().rev());
        places.sort_by_key(|(var, values)| !values.contains(start[*var]));
        (self.count == 1).then(|| places.into_iter().map(case))
    }
}

/// Tests of distinct variables.
type Terms = Vec<(VarId, ValueSet)>;

/// Reads `expr` as "exactly this many of these tests pass".
fn as_count(expr: &Expr) -> Option<(Terms, i64)> {
    let Op::Compare(Comparison::Eq, [a, b]) = expr.op() else {
        return None;
    };
    let (sum, mut count) = match (a.op(), b.op()) {
        (Op::Sum(sum), Op::Const(count)) | (Op::Const(count), Op::Sum(sum)) => (sum, *count),
        _ => return None,
    };
    let mut terms = Terms::new();
    for part in sum {
        match part.op() {
            Op::Const(value) => count = count.checked_sub(*value)?,
            Op::In(var, values) => terms.push((*var, values.clone())),
            Op::Var(var) if part.is_boolean() => terms.push((*var, ValueSet::one(1))),
            _ => return None,
        }
    }
    terms.sort();
    let distinct = terms.windows(2).all(|pair| pair[0].0 != pair[1].0);
    (distinct && count >= 0).then_some((terms, count))
}
