//! Values that the position chooses between, and turning any value into what a key needs.
//!
//! An operation on a [`Choice`] is done on each option, and the results are chosen between alike.

use super::compiler::Here;
use super::diagnostic::Timing;
use super::value::{Choice, Selector};
use super::{Datum, Diagnostic, Val};
use crate::{Words, words};
use fewest_model::{Comparison, Expr, Op, Value};
use std::rc::Rc;

impl Val {
    /// The value, unless it is an error that was put off.
    pub(super) fn raised(self) -> Result<Self, Diagnostic> {
        match self {
            Self::Failed(diagnostic) => Err(diagnostic),
            value => Ok(value),
        }
    }
}

impl Selector {
    /// 1 where option `index` is the chosen one.
    pub(super) fn picks(&self, index: usize) -> Expr {
        match self {
            Self::Index(chosen) => equals(chosen, index as i64),
            Self::Cases(tests) => tests[index].clone(),
        }
    }

    /// The chosen one of `results`, as a plain test where that is possible.
    pub(super) fn select(&self, results: Vec<Expr>) -> Expr {
        let count = results.len();
        let giving = |value| -> Vec<usize> {
            let gives = |&index: &usize| results[index].as_const() == Some(value);
            (0..count).filter(gives).collect()
        };
        let (ones, zeros) = (giving(1), giving(0));
        let is_test = ones.len() + zeros.len() == count;
        let any_of = |options: &[usize]| Expr::any(options.iter().map(|&index| self.picks(index)));
        match self {
            Self::Cases(_) if is_test && ones.len() <= zeros.len() => any_of(&ones),
            Self::Cases(_) if is_test => any_of(&zeros).negated(),
            Self::Cases(tests) => {
                let term = |(test, result)| Expr::if_else(test, result, Expr::constant(0));
                Expr::sum(tests.iter().cloned().zip(results).map(term))
            }
            Self::Index(index) => match (index.op(), index.only_var()) {
                _ if !index.can_fail() && results.iter().all(|other| *other == results[0]) => {
                    results[0].clone()
                }
                (Op::Var(_), Some((var, size))) if is_test => {
                    Expr::is_in(var, size, ones.iter().map(|&one| one as Value).collect())
                }
                _ if count == 2 && index.is_boolean() => {
                    Expr::if_else(index.clone(), results[1].clone(), results[0].clone())
                }
                _ if is_test && ones.len() == 1 => any_of(&ones),
                _ if is_test && zeros.len() == 1 => any_of(&zeros).negated(),
                _ => Expr::select(index.clone(), results),
            },
        }
    }
}

pub fn equals(expr: &Expr, constant: i64) -> Expr {
    Expr::compare(Comparison::Eq, expr.clone(), Expr::constant(constant))
}

impl Here<'_> {
    /// `yes` where `test` holds, else `no`.
    pub(super) fn branch(self, test: Expr, yes: Val, no: Val) -> Result<Val, Diagnostic> {
        self.choose(Selector::Index(test), vec![no, yes])
    }

    /// The option that `selector` picks, in the simplest form that can hold it.
    pub(super) fn choose(
        self,
        selector: Selector,
        mut options: Vec<Val>,
    ) -> Result<Val, Diagnostic> {
        self.spend(4 * options.len())?;
        if let Selector::Index(index) = &selector
            && let Some(index) = index.as_const()
        {
            return options.swap_remove(index as usize).raised();
        }
        let failed = |option: &Val| matches!(option, Val::Failed(_));
        if options.iter().all(failed) {
            return options.swap_remove(0).raised();
        }
        for option in &mut options {
            if let Val::Failed(diagnostic) = option {
                *diagnostic = diagnostic.clone().conditional();
            }
        }
        let is_number = |option: &Val| failed(option) || option.as_number().is_some();
        if options.iter().all(is_number) {
            let lowered = |option: &Val| {
                self.number(option)
                    .or_else(|diagnostic| self.deferred(diagnostic))
            };
            let numbers = options.iter().map(lowered).collect::<Result<_, _>>()?;
            return self.built(selector.select(numbers)).map(Val::from);
        }
        self.made(match shared_options(&options) {
            Some((shared, indexes)) => {
                let index = self.built(selector.select(indexes))?;
                Val::one_of(index, &shared)
            }
            None => Choice::new(selector, options.into()).into(),
        })
    }

    /// Applies `operation` to `value`, or to each value that it may turn out to be.
    pub(super) fn each_way(
        self,
        value: &Val,
        operation: &dyn Fn(&Val) -> Result<Val, Diagnostic>,
    ) -> Result<Val, Diagnostic> {
        match value {
            Val::Choice(choice) => {
                self.each_option(choice, &|option| self.each_way(option, operation))
            }
            Val::Failed(diagnostic) => Err(diagnostic.clone()),
            plain => operation(plain),
        }
    }

    pub(super) fn each_option(
        self,
        choice: &Choice,
        operation: &dyn Fn(&Val) -> Result<Val, Diagnostic>,
    ) -> Result<Val, Diagnostic> {
        let outcome = |option: &Val| match operation(option) {
            Err(diagnostic) if diagnostic.timing() != Timing::Always => {
                self.spend(50).map(|()| Val::Failed(diagnostic))
            }
            outcome => outcome,
        };
        let results: Result<_, _> = choice.options.iter().map(outcome).collect();
        self.choose(choice.selector.clone(), results?)
    }

    /// Applies an operation that needs a constant to each value that `number` can have.
    pub(super) fn each_integer(
        self,
        number: &Expr,
        operation: &dyn Fn(i64) -> Result<Val, Diagnostic>,
    ) -> Result<Val, Diagnostic> {
        if let Some(value) = number.as_const() {
            return operation(value);
        }
        let (low, high) = number.bounds();
        self.spend((high.abs_diff(low) as usize).saturating_mul(8))?;
        let tests = (low..=high).map(|value| self.built(equals(number, value)));
        let selector = Selector::Cases(tests.collect::<Result<_, _>>()?);
        let choice = Choice::new(selector, (low..=high).map(Val::Int).collect());
        self.each_option(&choice, &|value| operation(self.integer(value)?))
    }

    /// 1 where Python would take `value` as true, else 0.
    pub(super) fn truth(self, value: &Val) -> Result<Expr, Diagnostic> {
        let truth = self.each_way(value, &|value| match value {
            Val::Text(text) => Ok(Val::Int((!text.is_empty()).into())),
            Val::List(list) => Ok(self.is_longer(list, 0)?.into()),
            Val::Attribute(_) => Err(self.error(
                words!(
                    "an attribute is a list of values, so it cannot be a condition",
                    "属性是一组数值（列表），不能直接当作条件"
                ),
                attribute_hint(),
            )),
            number => Ok(self.number(number)?.truth().into()),
        })?;
        self.built(self.number(&truth)?.truth())
    }

    pub fn number(self, value: &Val) -> Result<Expr, Diagnostic> {
        if let Some(number) = value.as_number() {
            return Ok(number);
        }
        self.number(&self.each_way(value, &|value| match value.as_number() {
            Some(number) => Ok(number.into()),
            None => Err(self.needs(words!("a number", "数"), value)),
        })?)
    }

    pub(super) fn integer(self, value: &Val) -> Result<i64, Diagnostic> {
        match value {
            Val::Int(value) => Ok(*value),
            _ => (self.number(value)?.as_const()).ok_or_else(|| self.not_constant()),
        }
    }

    pub(super) fn datum(self, value: &Val) -> Result<Datum, Diagnostic> {
        self.spend(3)?;
        match value {
            Val::Text(text) => {
                self.spend(text.len() / 8)?;
                Ok(Datum::Text(text.to_string()))
            }
            Val::List(_) => {
                let list = self.full_list(value)?;
                let items = list.values().map(|item| self.datum(item));
                items.collect::<Result<_, _>>().map(Datum::List)
            }
            _ => self.integer(value).map(Datum::Int),
        }
    }

    pub(super) fn not_constant(self) -> Diagnostic {
        self.error(
            words!(
                "this must not depend on the position",
                "这里的值不能随局面变化"
            ),
            words!("use only numbers and `params`", "只能用数字和 `params`"),
        )
    }

    /// The error for `found` where `wanted` should stand.
    pub(super) fn needs(self, wanted: Words, found: &Val) -> Diagnostic {
        let hint = match found {
            Val::Attribute(_) => attribute_hint(),
            Val::List(_) => words!(
                "take one entry with `[i]`, or use `sum`, `len`, `max` or `min`",
                "可以用 `[i]` 取出一项，或者用 `sum`、`len`、`max`、`min`"
            ),
            Val::Text(_) | Val::Choice(_) => words!(
                "compare names with `==`; `int(...)` reads a name made of digits",
                "名字要用 `==` 比较；由数字组成的名字可以用 `int(...)` 转换"
            ),
            _ => words!(
                "a list is written `[a, b]` or `range(n)`",
                "列表要写成 `[a, b]` 或 `range(n)`"
            ),
        };
        let found = found.described();
        let cause = words!(
            "{wanted} is needed here, not {found}",
            "这里需要{wanted}，而不是{found}",
            wanted,
            found
        );
        self.wrong_type(cause, hint)
    }
}

fn attribute_hint() -> Words {
    words!(
        "add it up or take its greatest, as in `sum(weight) > 100` or `max(time)`",
        "请先求和或取最大值，例如 `sum(weight) > 100` 或 `max(time)`"
    )
}

/// The one table that all of `values` choose from, if there is one, and their indexes into it.
fn shared_options(values: &[Val]) -> Option<(Rc<[Val]>, Vec<Expr>)> {
    let Val::Choice(first) = values.first()? else {
        return None;
    };
    let index = |value: &Val| match value {
        Val::Choice(choice) if Rc::ptr_eq(&choice.options, &first.options) => {
            match &choice.selector {
                Selector::Index(index) => Some(index.clone()),
                Selector::Cases(_) => None,
            }
        }
        _ => None,
    };
    let indexes = values.iter().map(index).collect::<Option<_>>()?;
    Some((first.options.clone(), indexes))
}
