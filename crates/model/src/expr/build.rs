//! Constructors that simplify as they build, without changing any value or hiding any fault.

use super::{Arithmetic, Comparison, Expr, FaultKind, Node, Op, Reads, Site};
use crate::{Grid, Survey, Value, ValueSet, VarId};
use std::sync::Arc;

/// A condition on one variable becomes a set of values when trying them all takes at most this many steps.
const TABULATION_WORK: u64 = 4096;

impl Expr {
    fn leaf(op: Op, (low, high): (i64, i64), reads: Reads) -> Self {
        let can_fail = matches!(op, Op::Fail(_));
        Self(Arc::new(Node {
            op,
            low,
            high,
            can_fail,
            reads,
            size: 1,
            depth: 1,
        }))
    }

    /// `fails` says whether the operation itself can fail, apart from its operands and overflow.
    fn node(op: Op, (low, high): (i128, i128), fails: bool) -> Self {
        let clamp = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let overflows = i128::from(clamp(low)) != low || i128::from(clamp(high)) != high;
        let operands = op.operands();
        let can_fail = fails || overflows || operands.iter().any(Self::can_fail);
        if low == high && !can_fail {
            return Self::constant(clamp(low));
        }
        let reads = operands
            .iter()
            .fold(Reads::Nothing, |all, part| match (all, part.0.reads) {
                (Reads::Nothing, reads) | (reads, Reads::Nothing) => reads,
                (a, b) if a == b => a,
                _ => Reads::Many,
            });
        let size = operands
            .iter()
            .fold(1u64, |size, part| size.saturating_add(part.size()));
        let depth = 1 + operands.iter().map(Self::depth).max().unwrap_or(0);
        let (low, high) = (clamp(low), clamp(high));
        let built = Self(Arc::new(Node {
            op,
            low,
            high,
            can_fail,
            reads,
            size,
            depth,
        }));
        match reads {
            Reads::Nothing => built.eval(&[]).map_or(built, Self::constant),
            _ => built.tabulated().unwrap_or(built),
        }
    }

    /// The same as a set of values, if it is a test of one small variable.
    fn tabulated(&self) -> Option<Self> {
        let (var, size) = self.only_var()?;
        if !self.is_boolean() || self.size().saturating_mul(size.into()) > TABULATION_WORK {
            return None;
        }
        let mut values = Vec::new();
        for value in 0..size {
            if self.eval_with(&|_| value).ok()? != 0 {
                values.push(value);
            }
        }
        Some(Self::is_in(var, size, values.into_iter().collect()))
    }

    fn wide_bounds(&self) -> (i128, i128) {
        (self.0.low.into(), self.0.high.into())
    }

    fn hull(parts: &[Self]) -> (i128, i128) {
        let bounds = parts.iter().map(Self::wide_bounds);
        bounds
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0, 0))
    }

    /// Whether its value is always 0 or 1.
    pub fn is_boolean(&self) -> bool {
        self.0.low >= 0 && self.0.high <= 1
    }

    pub fn constant(value: i64) -> Self {
        Self::leaf(Op::Const(value), (value, value), Reads::Nothing)
    }

    /// The value of a variable that has `size` values.
    pub fn var(var: VarId, size: u32) -> Self {
        if size <= 1 {
            return Self::constant(0);
        }
        Self::leaf(
            Op::Var(var),
            (0, i64::from(size) - 1),
            Reads::One { var, size },
        )
    }

    /// 1 where a variable that has `size` values holds one of `values`, else 0.
    pub fn is_in(var: VarId, size: u32, values: ValueSet) -> Self {
        let values = values.intersection(&ValueSet::range(0..size));
        if values.is_empty() || values.len() == size {
            return Self::constant((!values.is_empty()).into());
        }
        Self::leaf(Op::In(var, values), (0, 1), Reads::One { var, size })
    }

    /// Fails wherever it is evaluated.
    pub fn fail(kind: FaultKind) -> Self {
        Self::leaf(Op::Fail(kind), (0, 0), Reads::Nothing)
    }

    /// Blames `site` for faults inside. An expression that cannot fail is left alone.
    pub fn at(self, site: Site) -> Self {
        if !self.can_fail() {
            return self;
        }
        let bounds = self.wide_bounds();
        Self::node(Op::At(site, self), bounds, false)
    }

    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts
            .into_iter()
            .filter(|p| p.as_const() != Some(0))
            .collect();
        if parts.len() == 1 {
            return parts.swap_remove(0);
        }
        let small =
            |part: &Self| part.0.low.unsigned_abs().max(part.0.high.unsigned_abs()) < 1 << 40;
        // With small parts no partial sum overflows, so their order and grouping are free.
        let regroupable = parts.len() < 1 << 20 && parts.iter().all(small);
        if regroupable {
            let mut constant = 0;
            for part in std::mem::take(&mut parts) {
                let inner = match part.op() {
                    Op::Sum(inner) if !part.can_fail() => &inner[..],
                    _ => std::slice::from_ref(&part),
                };
                for term in inner {
                    match term.as_const() {
                        Some(value) => constant += value,
                        None => parts.push(term.clone()),
                    }
                }
            }
            parts.extend((constant != 0).then(|| Self::constant(constant)));
            if parts.len() == 1 {
                return parts.swap_remove(0);
            }
        }
        let bounds = parts
            .iter()
            .map(Self::wide_bounds)
            .fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        Self::node(Op::Sum(parts), bounds, !regroupable)
    }

    pub fn arithmetic(op: Arithmetic, a: Self, b: Self) -> Self {
        match (op, a.as_const(), b.as_const()) {
            (Arithmetic::Mul | Arithmetic::Div, _, Some(1)) => return a,
            (Arithmetic::Mul, Some(1), _) => return b,
            (Arithmetic::Sub, _, Some(k)) if k != i64::MIN => {
                return Self::sum([a, Self::constant(-k)]);
            }
            _ => {}
        }
        let ((al, ah), (bl, bh)) = (a.wide_bounds(), b.wide_bounds());
        let bounds = match op {
            Arithmetic::Sub => (al - bh, ah - bl),
            Arithmetic::Mul => {
                let corners = [al * bh, ah * bl, ah * bh];
                corners
                    .iter()
                    .fold((al * bl, al * bl), |(l, h), &c| (l.min(c), h.max(c)))
            }
            Arithmetic::Div if bl > 0 && al >= 0 => (al / bh, ah / bl),
            Arithmetic::Div => (-al.abs().max(ah.abs()), al.abs().max(ah.abs())),
            Arithmetic::Mod => ((bl + 1).min(0), (bh - 1).max(0)),
        };
        let divides = matches!(op, Arithmetic::Div | Arithmetic::Mod);
        Self::node(
            Op::Arithmetic(op, [a, b]),
            bounds,
            divides && bl <= 0 && bh >= 0,
        )
    }

    /// The least of `parts`, or 0 if there are none.
    pub fn min(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::extreme(parts.into_iter().collect(), Op::Min, i128::min)
    }

    /// The greatest of `parts`, or 0 if there are none.
    pub fn max(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::extreme(parts.into_iter().collect(), Op::Max, i128::max)
    }

    fn extreme(
        mut parts: Vec<Self>,
        op: fn(Vec<Self>) -> Op,
        pick: fn(i128, i128) -> i128,
    ) -> Self {
        let bounds = parts.iter().map(Self::wide_bounds);
        match bounds.reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))) {
            None => Self::constant(0),
            Some(_) if parts.len() == 1 => parts.swap_remove(0),
            Some(bounds) => Self::node(op(parts), bounds, false),
        }
    }

    pub fn compare(op: Comparison, a: Self, b: Self) -> Self {
        let ((al, ah), (bl, bh)) = (a.bounds(), b.bounds());
        let (may_equal, may_differ) = (al <= bh && bl <= ah, al != bh || ah != bl);
        let (always, ever) = match op {
            Comparison::Eq => (!may_differ, may_equal),
            Comparison::Ne => (!may_equal, may_differ),
            Comparison::Lt => (ah < bl, al < bh),
            Comparison::Le => (ah <= bl, al <= bh),
        };
        if let Some(test) = Self::compared_with_constant(op, &a, &b) {
            return test;
        }
        Self::node(Op::Compare(op, [a, b]), (always.into(), ever.into()), false)
    }

    /// A variable against a constant is a range of values, however large the variable.
    fn compared_with_constant(op: Comparison, a: &Self, b: &Self) -> Option<Self> {
        let (variable, constant, var_first) = match (a.op(), b.op()) {
            (Op::Var(_), Op::Const(k)) => (a, *k, true),
            (Op::Const(k), Op::Var(_)) => (b, *k, false),
            _ => return None,
        };
        let (var, size) = variable.only_var()?;
        let clamp = |value: i64| value.clamp(0, size.into()) as Value;
        let (at, past) = (clamp(constant), clamp(constant.saturating_add(1)));
        let values = match (op, var_first) {
            (Comparison::Eq, _) => ValueSet::range(at..past),
            (Comparison::Ne, _) => ValueSet::range(at..past).complement(size),
            (Comparison::Lt, true) => ValueSet::range(0..at),
            (Comparison::Le, true) => ValueSet::range(0..past),
            (Comparison::Lt, false) => ValueSet::range(past..size),
            (Comparison::Le, false) => ValueSet::range(at..size),
        };
        Some(Self::is_in(var, size, values))
    }

    /// 1 where it is not zero, else 0.
    pub fn truth(self) -> Self {
        if self.is_boolean() {
            return self.tabulated().unwrap_or(self);
        }
        Self::compare(Comparison::Ne, self, Self::constant(0))
    }

    /// 1 where it is zero, else 0.
    pub fn negated(self) -> Self {
        let inner = self.truth();
        let opposite = |op, a: &Self, b: &Self| Self::compare(op, b.clone(), a.clone());
        match (inner.op(), inner.only_var()) {
            (Op::In(_, values), Some((var, size))) => {
                Self::is_in(var, size, values.complement(size))
            }
            (Op::Not(twice), _) => twice.clone(),
            _ if inner.can_fail() => Self::node(Op::Not(inner), (0, 1), false),
            (Op::Compare(Comparison::Eq, [a, b]), _) => opposite(Comparison::Ne, b, a),
            (Op::Compare(Comparison::Ne, [a, b]), _) => opposite(Comparison::Eq, b, a),
            (Op::Compare(Comparison::Lt, [a, b]), _) => opposite(Comparison::Le, a, b),
            (Op::Compare(Comparison::Le, [a, b]), _) => opposite(Comparison::Lt, a, b),
            (Op::Any(parts), _) => Self::all(parts.iter().cloned().map(Self::negated)),
            _ => Self::node(Op::Not(inner), (0, 1), false),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::connective(parts, 0)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::connective(parts, 1)
    }

    /// `decisive` is the truth of a part that settles the whole: 0 for "all", 1 for "any".
    fn connective(parts: impl IntoIterator<Item = Self>, decisive: i64) -> Self {
        let mut kept = Vec::new();
        for part in parts.into_iter().map(Self::truth) {
            match (part.op(), decisive) {
                (Op::Const(value), _) if *value != decisive => {}
                (Op::Const(_), _) => {
                    kept.push(part);
                    break;
                }
                (Op::All(inner), 0) | (Op::Any(inner), 1) => kept.extend_from_slice(inner),
                _ => kept.push(part),
            }
        }
        let bounds = match kept.last() {
            None => return Self::constant(1 - decisive),
            Some(only) if kept.len() == 1 => return only.clone(),
            Some(last) if last.as_const().is_some() => last.wide_bounds(),
            Some(_) => (0, 1),
        };
        let op = if decisive == 0 { Op::All } else { Op::Any };
        Self::node(op(kept), bounds, false)
    }

    pub fn if_else(test: Self, yes: Self, no: Self) -> Self {
        let test = test.truth();
        match (test.as_const(), yes.as_const(), no.as_const()) {
            (Some(0), ..) => no,
            (Some(_), ..) => yes,
            (_, _, Some(0)) if yes.is_boolean() => Self::all([test, yes]),
            (_, Some(1), _) if no.is_boolean() => Self::any([test, no]),
            (_, Some(0), _) if no.is_boolean() => Self::all([test.negated(), no]),
            (_, _, Some(1)) if yes.is_boolean() => Self::any([test.negated(), yes]),
            _ => {
                let parts = [test, yes, no];
                let bounds = Self::hull(&parts[1..]);
                Self::node(Op::If(parts), bounds, false)
            }
        }
    }

    /// `choices[index]`, counting from 0; any other index is a fault.
    pub fn select(index: Self, mut choices: Vec<Self>) -> Self {
        let (low, high) = index.bounds();
        let in_range = low >= 0 && high < choices.len() as i64;
        if in_range && index.as_const().is_some() {
            return choices.swap_remove(low as usize);
        }
        if in_range && (low..=high).all(|i| choices[i as usize].as_const() == Some(i)) {
            return index;
        }
        let bounds = Self::hull(&choices);
        choices.insert(0, index);
        Self::node(Op::Select(choices), bounds, !in_range)
    }

    /// The answer to `survey` on a grid whose cells each have `size` values.
    pub fn regions(grid: &Arc<Grid>, size: u32, survey: Survey) -> Self {
        let cells = (0..grid.cells()).map(|cell| Self::var(cell, size));
        Self::regions_of(grid, survey, cells.collect())
    }

    fn regions_of(grid: &Arc<Grid>, survey: Survey, cells: Vec<Self>) -> Self {
        let most = match &survey {
            Survey::Count(values) if values.is_empty() => 0,
            Survey::Count(_) => grid.cells() as i128,
            Survey::Joined(..) => 1,
        };
        let op = Op::Regions(Arc::clone(grid), Box::new(survey), cells);
        Self::node(op, (0, most), false)
    }

    /// The expression with the variables that `known` answers for replaced by their values.
    pub fn assuming(&self, known: &impl Fn(VarId) -> Option<Value>) -> Self {
        self.rewritten(&|part| {
            let (var, _) = part.only_var()?;
            let Some(held) = known(var) else {
                return Some(part.clone());
            };
            match part.op() {
                Op::Var(_) => Some(Self::constant(held.into())),
                Op::In(_, values) => Some(Self::constant(values.contains(held).into())),
                _ => None,
            }
        })
    }

    /// The expression with the outermost parts that `replace` answers for replaced, and folded again.
    pub fn rewritten(&self, replace: &impl Fn(&Self) -> Option<Self>) -> Self {
        if let Some(replacement) = replace(self) {
            return replacement;
        }
        let operands = self.op().operands();
        let parts = || operands.iter().map(|part| part.rewritten(replace));
        let part = |index: usize| operands[index].rewritten(replace);
        match self.op() {
            Op::Const(_) | Op::Fail(_) | Op::Var(_) | Op::In(..) => self.clone(),
            Op::Sum(_) => Self::sum(parts()),
            Op::Arithmetic(op, _) => Self::arithmetic(*op, part(0), part(1)),
            Op::Min(_) => Self::min(parts()),
            Op::Max(_) => Self::max(parts()),
            Op::Compare(op, _) => Self::compare(*op, part(0), part(1)),
            Op::Not(_) => part(0).negated(),
            Op::All(_) => Self::all(parts()),
            Op::Any(_) => Self::any(parts()),
            Op::If(_) => Self::if_else(part(0), part(1), part(2)),
            Op::Select(_) => Self::select(part(0), parts().skip(1).collect()),
            Op::Regions(grid, survey, _) => {
                Self::regions_of(grid, Survey::clone(survey), parts().collect())
            }
            Op::At(site, _) => part(0).at(*site),
        }
    }
}
