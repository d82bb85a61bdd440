//! `+ - * // %` on numbers, and `+` and `*` on lists and strings.

use super::compare::less;
use super::compiler::Here;
use super::syntax::Operator;
use super::{Diagnostic, Item, List, Packing, Val};
use crate::words;
use fewest_model::{Arithmetic, Expr, FaultKind};

impl Operator {
    /// `None` for addition, which the model has as a sum of any length.
    fn binary(self) -> Option<Arithmetic> {
        match self {
            Self::Add => None,
            Self::Sub => Some(Arithmetic::Sub),
            Self::Mul => Some(Arithmetic::Mul),
            Self::Div => Some(Arithmetic::Div),
            Self::Mod => Some(Arithmetic::Mod),
        }
    }
}

impl Here<'_> {
    pub(super) fn arithmetic(
        self,
        operator: Operator,
        a: &Val,
        b: &Val,
    ) -> Result<Val, Diagnostic> {
        self.each_way(a, &|a| self.each_way(b, &|b| self.apply(operator, a, b)))
    }

    fn apply(self, operator: Operator, a: &Val, b: &Val) -> Result<Val, Diagnostic> {
        match (operator, a, b) {
            (_, &Val::Int(a), &Val::Int(b)) => {
                let result = match operator.binary() {
                    Some(operator) => operator.apply(a, b),
                    None => a.checked_add(b).ok_or(FaultKind::Overflow),
                };
                result.map(Val::Int).map_err(|kind| self.fault(kind))
            }
            (Operator::Add, Val::Text(a), Val::Text(b)) => {
                self.allocate((a.len() + b.len()) / 8)?;
                Ok(Val::Text(format!("{a}{b}").into()))
            }
            (Operator::Add, a, b) if a.is_list() && b.is_list() => {
                self.joined(&*self.list(a)?, &*self.list(b)?)
            }
            (Operator::Mul, Val::Text(text), times) | (Operator::Mul, times, Val::Text(text)) => {
                self.each_integer(&self.number(times)?, &|times| {
                    let times = usize::try_from(times).unwrap_or(0);
                    self.allocate(text.len().saturating_mul(times) / 4)?;
                    Ok(Val::Text(text.repeat(times).into()))
                })
            }
            (Operator::Mul, list @ Val::List(_), times)
            | (Operator::Mul, times, list @ Val::List(_)) => {
                self.repeated(&*self.list(list)?, &self.number(times)?)
            }
            (Operator::Add, Val::List(_), other) => {
                Err(self.needs(words!("a list", "列表"), other))
            }
            _ => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                if matches!(operator, Operator::Div | Operator::Mod) && b.as_const() == Some(0) {
                    return Err(self.fault(FaultKind::DivisionByZero));
                }
                let result = match operator.binary() {
                    Some(operator) => Expr::arithmetic(operator, a, b),
                    None => Expr::sum([a, b]),
                };
                self.built(self.blame(result)).map(Val::from)
            }
        }
    }

    fn joined(self, a: &List, b: &List) -> Result<Val, Diagnostic> {
        self.allocate(2 * (a.items.len() + b.items.len()))?;
        let packing = match (a.packing, b.packing) {
            (Packing::Fixed, packing @ (Packing::Fixed | Packing::Front)) => packing,
            (Packing::Back, Packing::Fixed) => Packing::Back,
            _ => Packing::Scattered,
        };
        let items = [&a.items[..], &b.items[..]].concat();
        let unordered = a.unordered || b.unordered;
        Ok(List::new(items, packing).unordered(unordered).into())
    }

    fn repeated(self, list: &List, times: &Expr) -> Result<Val, Diagnostic> {
        let most = match list.items.len() {
            0 => 0,
            _ => times.bounds().1.max(0),
        };
        self.allocate((2 * list.items.len()).saturating_mul(most as usize))?;
        let mut items = Vec::new();
        for round in 0..most {
            if times.as_const().is_some() {
                items.extend_from_slice(&list.items);
                continue;
            }
            let reached = less(&Expr::constant(round), times);
            for item in &list.items {
                items.push(Item {
                    present: Some(self.built(Expr::all([reached.clone(), item.presence()]))?),
                    value: item.value.clone(),
                });
            }
        }
        let packing = match (list.packing, times.as_const()) {
            (Packing::Fixed, Some(_)) => Packing::Fixed,
            (Packing::Fixed, None) => Packing::Front,
            _ => Packing::Scattered,
        };
        Ok(List::new(items, packing).unordered(list.unordered).into())
    }
}
