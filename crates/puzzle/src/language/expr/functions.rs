//! The built-in functions.

use super::compare::less;
use super::compiler::Here;
use super::junction::Junction;
use super::lists::{is_in_range, stepping};
use super::syntax::{Connective, Function, Operator};

use super::{Cells, Diagnostic, Item, List, Packing, Val};
use crate::words;
use fewest_model::{Arithmetic, Comparison, Expr, FaultKind};
use std::num::IntErrorKind;

fn zero() -> Expr {
    Expr::constant(0)
}

impl Here<'_> {
    /// The parser has checked the number of arguments.
    pub(super) fn call(
        self,
        function: Function,
        arguments: &[Val],
        cells: Option<&dyn Cells>,
    ) -> Result<Val, Diagnostic> {
        let Some(first) = arguments.first() else {
            return Ok(List::fixed([]).into());
        };
        match function {
            Function::Abs => self.absolute(first),
            Function::All => self.join(Connective::And, first),
            Function::Any => self.join(Connective::Or, first),
            Function::Int => self.each_way(first, &|value| self.read_integer(value)),
            Function::Len => self.each_way(first, &|value| self.len(value)),
            Function::List => self.list(first).map(Val::List),
            Function::Max | Function::Min => match arguments {
                [list] => self.each_way(list, &|list| self.extreme(function, list)),
                _ => self.extreme(function, &List::fixed(arguments.to_vec()).into()),
            },
            Function::Range => self.range(arguments),
            Function::Sum => self.each_way(first, &|list| self.sum(list, arguments.get(1))),
            Function::At => self.at(cells, arguments),
            Function::Count => self.count(cells, arguments),
        }
    }

    fn absolute(self, value: &Val) -> Result<Val, Diagnostic> {
        let number = self.number(value)?;
        let negative = self.arithmetic(Operator::Sub, &Val::Int(0), &number.clone().into())?;
        Ok(Expr::max([number, self.number(&negative)?]).into())
    }

    fn join(self, connective: Connective, list: &Val) -> Result<Val, Diagnostic> {
        let mut junction = Junction::new(self, connective);
        for item in &self.list(list)?.items {
            junction.add(item.present.as_ref(), self.truth(&item.value))?;
        }
        junction.finish().map(Val::from)
    }

    fn read_integer(self, value: &Val) -> Result<Val, Diagnostic> {
        let Val::Text(text) = value else {
            return self.number(value).map(Val::from);
        };
        self.spend(text.len() / 16)?;
        let read = text.trim().parse::<i64>().map(Val::Int);
        read.map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                self.fault(FaultKind::Overflow)
            }
            _ => self.failure(
                words!("'{text}' is not a number", "“{text}”不是数字"),
                words!(
                    "rule it out first, as in `x != '{text}' and int(x) > 0`",
                    "请先排除它，例如 `x != '{text}' and int(x) > 0`"
                ),
            ),
        })
    }

    fn len(self, value: &Val) -> Result<Val, Diagnostic> {
        match value {
            Val::Attribute(counted) => {
                self.spend(counted.len())?;
                Ok(Expr::sum(counted.iter().map(|(_, count)| count.clone())).into())
            }
            _ => self.length(&*self.list(value)?).map(Val::from),
        }
    }

    /// An item as a number. One that is not always there is at fault only where it is.
    fn term(self, item: &Item) -> Result<Expr, Diagnostic> {
        match self.number(&item.value) {
            Err(diagnostic) if item.present.is_some() => self.deferred(diagnostic),
            number => number,
        }
    }

    fn sum(self, list: &Val, start: Option<&Val>) -> Result<Val, Diagnostic> {
        if let Some(Val::List(start)) = start {
            return self.concatenated(start, &*self.list(list)?);
        }
        let mut constant = 0i64;
        let mut terms = Vec::from_iter(start.map(|start| self.number(start)).transpose()?);
        if let Val::Attribute(counted) = list {
            for (value, count) in counted.iter() {
                let term = Expr::arithmetic(Arithmetic::Mul, count.clone(), Expr::constant(*value));
                terms.push(self.built(term)?);
            }
        } else {
            for item in &self.list(list)?.items {
                self.spend(1)?;
                if let (None, Val::Int(value)) = (&item.present, &item.value) {
                    let sum = constant.checked_add(*value);
                    constant = sum.ok_or_else(|| self.fault(FaultKind::Overflow))?;
                } else {
                    let term = Expr::if_else(item.presence(), self.term(item)?, zero());
                    terms.push(self.built(term)?);
                }
            }
        }
        terms.push(Expr::constant(constant));
        Ok(self.blame(Expr::sum(terms)).into())
    }

    /// `sum(lists, [])`, Python's way to flatten.
    fn concatenated(self, start: &List, lists: &List) -> Result<Val, Diagnostic> {
        let mut whole = start
            .clone()
            .unordered(start.unordered || lists.unordered)
            .into();
        for item in &lists.items {
            let part = self.branch(item.presence(), item.value.clone(), List::fixed([]).into())?;
            whole = self.arithmetic(Operator::Add, &whole, &Val::List(self.list(&part)?))?;
        }
        Ok(whole)
    }

    /// `max` or `min`, which are 0 of nothing.
    fn extreme(self, function: Function, list: &Val) -> Result<Val, Diagnostic> {
        let items = match list {
            Val::Attribute(counted) => {
                let item = |(value, count): &(i64, Expr)| Item {
                    present: Some(less(&zero(), count)),
                    value: Val::Int(*value),
                };
                counted.iter().map(item).collect()
            }
            _ => self.list(list)?.items.clone(),
        };
        self.spend(8 * items.len())?;
        let is_number = |item: &Item| match &item.value {
            Val::Failed(_) => true,
            value => value.as_number().is_some(),
        };
        if !items.iter().all(is_number) {
            return self.extreme_by_comparing(function, &items);
        }
        let numbers = items.iter().map(|item| self.term(item));
        let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
        let bounds = numbers.iter().map(Expr::bounds);
        // An absent item stands in as a value that cannot win.
        let (loser, extreme): (_, fn(Vec<Expr>) -> Expr) = match function {
            Function::Max => (bounds.map(|(low, _)| low).min(), Expr::max),
            _ => (bounds.map(|(_, high)| high).max(), Expr::min),
        };
        let loser = Expr::constant(loser.unwrap_or(0));
        let candidates = (items.iter().zip(numbers))
            .map(|(item, number)| Expr::if_else(item.presence(), number, loser.clone()));
        let any_present = Expr::any(items.iter().map(Item::presence));
        Ok(Expr::if_else(any_present, extreme(candidates.collect()), zero()).into())
    }

    /// For names and lists: the item that no other beats.
    fn extreme_by_comparing(self, function: Function, items: &[Item]) -> Result<Val, Diagnostic> {
        let mut best = Val::Int(0);
        for candidate in items.iter().rev() {
            let mut wins = Junction::new(self, Connective::And);
            wins.add(None, Ok(candidate.presence()))?;
            for other in items {
                let [low, high] = match function {
                    Function::Max => [&other.value, &candidate.value],
                    _ => [&candidate.value, &other.value],
                };
                if !wins.is_settled() {
                    let holds_its_own = self.ordered(Comparison::Le, low, high);
                    wins.add(other.present.as_ref(), holds_its_own)?;
                }
            }
            best = self.branch(wins.finish()?, candidate.value.clone(), best)?;
        }
        Ok(best)
    }

    fn range(self, arguments: &[Val]) -> Result<Val, Diagnostic> {
        let numbers = arguments.iter().map(|argument| self.number(argument));
        let mut numbers = numbers.collect::<Result<Vec<_>, _>>()?;
        if numbers.len() == 1 {
            numbers.insert(0, zero());
        }
        numbers.resize(3, Expr::constant(1));
        let (start, stop) = (&numbers[0], &numbers[1]);
        self.each_step(&numbers[2], &|step| {
            let (first, limit) = match step {
                1.. => (start.bounds().0, stop.bounds().1),
                _ => (start.bounds().1, stop.bounds().0),
            };
            let (packing, stride) = match (start.as_const(), stop.as_const()) {
                (Some(_), Some(_)) => (Packing::Fixed, step),
                (Some(_), None) => (Packing::Front, step),
                (None, _) => (Packing::Scattered, step.signum()),
            };
            let values = stepping(first, limit, stride);
            self.allocate(values.len().saturating_mul(2))?;
            let mut items = Vec::with_capacity(values.len());
            for value in values {
                let test = || self.built(is_in_range(&Expr::constant(value), start, stop, step));
                items.push(Item {
                    present: (packing != Packing::Fixed).then(test).transpose()?,
                    value: Val::Int(value),
                });
            }
            Ok(List::new(items, packing).into())
        })
    }
}
