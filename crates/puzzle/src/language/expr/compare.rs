//! Comparisons and `in`, and the mistakes that would make one false in every position.

use super::compiler::Here;
use super::junction::Junction;
use super::syntax::{Connective, Relation};
use super::value::Choice;
use super::{Datum, Diagnostic, List, Packing, Val};
use crate::words;
use fewest_model::{Comparison, Expr};
use std::collections::HashMap;

pub fn less(a: &Expr, b: &Expr) -> Expr {
    Expr::compare(Comparison::Lt, a.clone(), b.clone())
}

pub fn at_most(a: &Expr, b: &Expr) -> Expr {
    Expr::compare(Comparison::Le, a.clone(), b.clone())
}

/// 1 where `low <= expr <= high`.
pub fn between(expr: &Expr, low: i64, high: i64) -> Expr {
    let (low, high) = (Expr::constant(low), Expr::constant(high));
    Expr::all([at_most(&low, expr), at_most(expr, &high)])
}

fn boolean(holds: bool) -> Expr {
    Expr::constant(holds.into())
}

impl Here<'_> {
    pub(super) fn relate(self, relation: Relation, a: &Val, b: &Val) -> Result<Expr, Diagnostic> {
        let orders_lists =
            a.is_list() && b.is_list() && !matches!(relation, Relation::Eq | Relation::Ne);
        if !matches!(relation, Relation::In | Relation::NotIn) && !orders_lists {
            self.check_comparable(a, b)?;
        }
        self.built(match relation {
            Relation::Eq => self.equal(a, b)?,
            Relation::Ne => self.equal(a, b)?.negated(),
            Relation::Lt => self.ordered(Comparison::Lt, a, b)?,
            Relation::Le => self.ordered(Comparison::Le, a, b)?,
            Relation::Gt => self.ordered(Comparison::Lt, b, a)?,
            Relation::Ge => self.ordered(Comparison::Le, b, a)?,
            Relation::In => self.contains(b, a)?,
            Relation::NotIn => self.contains(b, a)?.negated(),
        })
    }

    /// Python would call these unequal without a word, and the puzzle would seem unsolvable.
    fn check_comparable(self, a: &Val, b: &Val) -> Result<(), Diagnostic> {
        match (a, b) {
            (Val::List(a), Val::List(b))
                if a.packing == Packing::Fixed && b.packing == Packing::Fixed =>
            {
                let (left, right) = (a.items.len(), b.items.len());
                if left == right || a.is_window || b.is_window {
                    return Ok(());
                }
                Err(self.wrong_type(
                    words!(
                        "these lists have different lengths, {left} and {right}, so they are never equal",
                        "两个列表的长度不同（{left} 和 {right}），永远不会相等"
                    ),
                    words!(
                        "make them equally long; a list that is written out does not follow `params`",
                        "请让它们一样长；直接写出来的列表不会随 `params` 变化"
                    ),
                ))
            }
            (list, other) | (other, list) if list.is_list() && other.as_number().is_some() => {
                Err(self.needs(other.described(), list))
            }
            _ => Ok(()),
        }
    }

    fn equal(self, a: &Val, b: &Val) -> Result<Expr, Diagnostic> {
        self.spend(1)?;
        match (a, b) {
            (Val::Failed(diagnostic), _) | (_, Val::Failed(diagnostic)) => Err(diagnostic.clone()),
            (Val::Int(a), Val::Int(b)) => Ok(boolean(a == b)),
            (Val::Text(a), Val::Text(b)) => {
                self.spend(a.len() / 256)?;
                Ok(boolean(a == b))
            }
            (Val::Choice(choice), other) | (other, Val::Choice(choice)) => {
                self.choice_equals(choice, other)
            }
            _ if a.is_list() && b.is_list() => self.lists_equal(&*self.list(a)?, &*self.list(b)?),
            _ => match (a.as_number(), b.as_number()) {
                (Some(a), Some(b)) => self.built(Expr::compare(Comparison::Eq, a, b)),
                _ => Ok(boolean(false)),
            },
        }
    }

    fn choice_equals(self, choice: &Choice, other: &Val) -> Result<Expr, Diagnostic> {
        if let Val::Choice(other) = other {
            let mut codes = HashMap::new();
            if let Some(a) = self.coded(choice, &mut codes)?
                && let Some(b) = self.coded(other, &mut codes)?
            {
                return self.built(Expr::compare(Comparison::Eq, a, b));
            }
        } else if let Some(vocabulary) = &choice.vocabulary {
            self.known_name(other, vocabulary)?;
        }
        self.number(&self.each_option(choice, &|option| Ok(self.equal(option, other)?.into()))?)
    }

    /// A choice of plain names or numbers as one integer, which is equal only for equal options.
    fn coded(
        self,
        choice: &Choice,
        codes: &mut HashMap<Datum, i64>,
    ) -> Result<Option<Expr>, Diagnostic> {
        let mut numbers = Vec::new();
        for option in choice.options.iter() {
            if option.as_atom().is_none() {
                return Ok(None);
            }
            self.spend(8)?;
            let next = codes.len() as i64;
            let code = codes.entry(self.datum(option)?).or_insert(next);
            numbers.push(Expr::constant(*code));
        }
        Ok(Some(choice.selector.select(numbers)))
    }

    fn lists_equal(self, a: &List, b: &List) -> Result<Expr, Diagnostic> {
        // No order can change whether a list equals one of a single entry.
        if a.items.len().min(b.items.len()) > 1 {
            self.check_order(a)?;
            self.check_order(b)?;
        }
        let mut all = Junction::new(self, Connective::And);
        let (a, b) = if a.is_full() { (b, a) } else { (a, b) };
        let b_length = self.length(b)?;
        let known_length = b.is_full().then_some(b.items.len());
        let same_length = match known_length {
            Some(length) => self.has_length(a, length),
            None => Ok(Expr::compare(
                Comparison::Eq,
                self.length(a)?,
                b_length.clone(),
            )),
        };
        all.add(None, same_length)?;
        if all.is_settled() {
            return all.finish();
        }
        let entries = self.entries(a, &b_length)?;
        for (index, (x, y)) in entries.iter().zip(self.entries(b, &b_length)?).enumerate() {
            let inside = less(&Expr::constant(index as i64), &b_length);
            all.add(known_length.is_none().then_some(&inside), self.equal(x, &y))?;
        }
        all.finish()
    }

    /// `a < b` or `a <= b`.
    pub(super) fn ordered(self, order: Comparison, a: &Val, b: &Val) -> Result<Expr, Diagnostic> {
        for (cell, other) in [(a, b), (b, a)] {
            if let (Val::Choice(cell), Some(_)) = (cell, other.as_number())
                && let Some(vocabulary) = &cell.vocabulary
            {
                self.known_name(other, vocabulary)?;
            }
        }
        let compare = |a: &Val, b: &Val| match (a, b) {
            (Val::Int(a), Val::Int(b)) => Ok(boolean(order.apply(*a, *b))),
            (Val::Text(a), Val::Text(b)) => {
                self.spend(a.len() / 256)?;
                Ok(boolean(order.apply(a.cmp(b) as i64, 0)))
            }
            _ if a.is_list() && b.is_list() => {
                self.lists_ordered(order, &*self.list(a)?, &*self.list(b)?)
            }
            _ => self.built(Expr::compare(order, self.number(a)?, self.number(b)?)),
        };
        let with_b = |a: &Val| self.each_way(b, &|b| compare(a, b).map(Val::from));
        self.number(&self.each_way(a, &with_b)?)
    }

    /// As in a dictionary: the first entries that differ decide, or else the lengths.
    fn lists_ordered(self, order: Comparison, a: &List, b: &List) -> Result<Expr, Diagnostic> {
        self.check_order(a)?;
        self.check_order(b)?;
        let (a_length, b_length) = (self.length(a)?, self.length(b)?);
        let shorter = Expr::min([a_length.clone(), b_length.clone()]);
        let pairs = (self.entries(a, &a_length)?.into_iter()).zip(self.entries(b, &b_length)?);
        let mut deciders = Vec::new();
        for (index, (x, y)) in pairs.enumerate() {
            let inside = less(&Expr::constant(index as i64), &shorter);
            let equal = self
                .equal(&x, &y)
                .or_else(|diagnostic| self.deferred(diagnostic))?;
            let decides = self.built(Expr::all([inside, equal.negated()]))?;
            let always = decides.as_const() == Some(1);
            if decides.as_const() != Some(0) {
                let answer = self.ordered(order, &x, &y);
                deciders.push((
                    decides,
                    answer.or_else(|diagnostic| self.deferred(diagnostic))?,
                ));
            }
            if always {
                break;
            }
        }
        let by_length = Expr::compare(order, a_length, b_length);
        (deciders.into_iter()).try_rfold(by_length, |otherwise, (decides, answer)| {
            self.built(Expr::if_else(decides, answer, otherwise))
        })
    }

    fn contains(self, whole: &Val, part: &Val) -> Result<Expr, Diagnostic> {
        self.number(&self.each_way(whole, &|whole| match whole {
            Val::Text(text) => self.text_contains(text, part),
            _ => self.list_contains(&*self.list(whole)?, part).map(Val::from),
        })?)
    }

    fn list_contains(self, list: &List, part: &Val) -> Result<Expr, Diagnostic> {
        self.spend(list.items.len())?;
        let mut checks = list.values().map(|item| self.check_comparable(part, item));
        if let Some(Err(diagnostic)) = checks.next()
            && checks.all(|check| check.is_err())
        {
            return Err(diagnostic);
        }
        let mut any = Junction::new(self, Connective::Or);
        for item in &list.items {
            any.add(item.present.as_ref(), self.equal(part, &item.value))?;
        }
        any.finish()
    }

    fn text_contains(self, text: &str, part: &Val) -> Result<Val, Diagnostic> {
        if let Val::Choice(cell) = part
            && let Some(known) = &cell.vocabulary
        {
            self.spend(text.len().saturating_mul(known.names.len()) / 4)?;
            let is_known = |c: char| c == ' ' || known.names.iter().any(|name| name.contains(c));
            if let Some(stranger) = text.chars().find(|&c| !is_known(c)) {
                self.known_name(&Val::Text(stranger.to_string().into()), known)?;
            }
        }
        self.each_way(part, &|part| match part {
            Val::Text(part) => {
                self.spend(text.len() / 16)?;
                Ok(Val::Int(text.contains(&**part).into()))
            }
            other => Err(self.needs(words!("a name", "名字"), other)),
        })
    }
}
