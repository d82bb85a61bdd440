//! Lengths, indexes and slices, also of lists whose length depends on the position.

use super::compare::{at_most, less};
use super::compiler::Here;
use super::value::{Choice, Family, Selector};
use super::{Diagnostic, Item, List, Packing, Val};
use crate::words;
use fewest_model::{Arithmetic, Comparison, Expr, FaultKind};
use std::rc::Rc;

fn size(count: usize) -> Expr {
    Expr::constant(count as i64)
}

fn minus(a: Expr, b: Expr) -> Expr {
    Expr::arithmetic(Arithmetic::Sub, a, b)
}

/// A negative index counts from the end.
fn from_front(index: &Expr, length: &Expr) -> Expr {
    let wrapped = Expr::sum([index.clone(), length.clone()]);
    Expr::if_else(less(index, &size(0)), wrapped, index.clone())
}

impl Here<'_> {
    /// The items that a `for` would go through.
    pub(super) fn list(self, value: &Val) -> Result<Rc<List>, Diagnostic> {
        let list = match value {
            Val::List(list) => return Ok(list.clone()),
            Val::Text(text) => {
                self.allocate(4 * text.len())?;
                List::fixed(text.chars().map(|c| Val::Text(c.to_string().into())))
            }
            Val::Attribute(counted) => self.spelled_out(counted)?,
            Val::Choice(choice) => self.chosen_list(choice)?,
            Val::Failed(diagnostic) => return Err(diagnostic.clone()),
            other => return Err(self.needs(words!("a list", "列表"), other)),
        };
        Ok(Rc::new(list))
    }

    fn spelled_out(self, counted: &[(i64, Expr)]) -> Result<List, Diagnostic> {
        let mut items = Vec::new();
        for (value, count) in counted {
            for copy in 0..count.bounds().1 {
                items.push(Item {
                    present: Some(self.built(less(&Expr::constant(copy), count))?),
                    value: Val::Int(*value),
                });
            }
        }
        Ok(List::new(items, Packing::Scattered))
    }

    fn chosen_list(self, choice: &Choice) -> Result<List, Diagnostic> {
        let lists: Vec<_> = choice.options.iter().map(|list| self.list(list)).collect();
        let fixed_length = |list: &Result<Rc<List>, Diagnostic>| {
            let list = list.as_ref().ok()?;
            (list.packing == Packing::Fixed).then_some(list.items.len())
        };
        let unordered = lists.iter().flatten().any(|list| list.unordered);
        if let Some(length) = fixed_length(&lists[0])
            && lists.iter().all(|list| fixed_length(list) == Some(length))
        {
            let entry = |index: usize| {
                let lists = lists.iter().flatten();
                let options = lists.map(|list| list.items[index].value.clone());
                self.choose(choice.selector.clone(), options.collect())
            };
            let entries: Result<Vec<_>, _> = (0..length).map(entry).collect();
            return Ok(List::fixed(entries?).unordered(unordered));
        }
        if let (Err(diagnostic), true) = (&lists[0], lists.iter().all(Result::is_err)) {
            return Err(diagnostic.clone());
        }
        let mut items = Vec::new();
        for (index, list) in lists.into_iter().enumerate() {
            let picked = self.built(choice.selector.picks(index))?;
            let mut push = |present: Expr, value: Val| {
                let present = Some(self.built(Expr::all([picked.clone(), present]))?);
                items.push(Item { present, value });
                Ok(())
            };
            match list {
                Ok(list) => (list.items.iter())
                    .try_for_each(|item| push(item.presence(), item.value.clone()))?,
                Err(diagnostic) => {
                    let diagnostic = diagnostic.conditional();
                    push(self.deferred(diagnostic.clone())?, Val::Failed(diagnostic))?;
                }
            }
        }
        Ok(List::new(items, Packing::Scattered).unordered(unordered))
    }

    /// A list whose length is the same in every position.
    pub(super) fn full_list(self, value: &Val) -> Result<Rc<List>, Diagnostic> {
        if let Val::Text(_) = value {
            return Err(self.needs(words!("a list", "列表"), value));
        }
        let list = self.list(value)?;
        self.check_order(&list)?;
        self.spend(list.items.len())?;
        list.is_full()
            .then_some(list)
            .ok_or_else(|| self.not_constant())
    }

    /// The entries of a list that must be `length` long. Where it is not, they raise an error.
    pub fn numbers(self, value: &Val, length: usize) -> Result<Vec<Expr>, Diagnostic> {
        let list = self.list(value)?;
        let wrong_length = || {
            self.failure(
                words!(
                    "this list must have {length} entries, as its variable has",
                    "这个列表必须和变量一样，有 {length} 项"
                ),
                words!(
                    "a variable keeps the length of its `start`",
                    "变量的长度由 `start` 决定，不能改变"
                ),
            )
        };
        let fits = self.has_length(&list, length)?;
        let fault = match fits.as_const() {
            Some(0) => return Err(wrong_length()),
            Some(_) => size(0),
            None => self.deferred(wrong_length())?,
        };
        let entry = |value: &Val| {
            let number = self
                .number(value)
                .or_else(|diagnostic| self.deferred(diagnostic))?;
            self.kept(Expr::if_else(fits.clone(), number, fault.clone()))
        };
        let entries = self.entries(&list, &size(length))?;
        entries.iter().map(entry).collect()
    }

    pub(super) fn check_order(self, list: &List) -> Result<(), Diagnostic> {
        if !list.unordered {
            return Ok(());
        }
        Err(self.error(
            words!(
                "under `any_order` the stacks have no order, so nothing may index or compare `stacks`",
                "设了 `any_order` 后各堆不分先后，不能对 `stacks` 取下标或整体比较"
            ),
            words!(
                "go through them, as in `any(... for s in stacks)`, or remove `any_order`",
                "请改用 `any(... for s in stacks)` 这样的写法，或者去掉 `any_order`"
            ),
        ))
    }

    pub(super) fn length(self, list: &List) -> Result<Expr, Diagnostic> {
        if list.packing == Packing::Fixed {
            return Ok(size(list.items.len()));
        }
        self.count_present(&list.items)
    }

    fn count_present(self, items: &[Item]) -> Result<Expr, Diagnostic> {
        self.spend(2 * items.len())?;
        self.built(Expr::sum(items.iter().map(Item::presence)))
    }

    /// 1 where the list has more than `length` entries.
    pub(super) fn is_longer(self, list: &List, length: usize) -> Result<Expr, Diagnostic> {
        let items = &list.items;
        self.spend(items.len())?;
        Ok(match list.packing {
            _ if length >= items.len() => size(0),
            Packing::Fixed | Packing::Front => items[length].presence(),
            Packing::Back => items[items.len() - 1 - length].presence(),
            _ if length == 0 => Expr::any(items.iter().map(Item::presence)),
            _ if length == items.len() - 1 => Expr::all(items.iter().map(Item::presence)),
            _ => less(&size(length), &self.length(list)?),
        })
    }

    pub(super) fn has_length(self, list: &List, length: usize) -> Result<Expr, Diagnostic> {
        let not_longer = self.is_longer(list, length)?.negated();
        Ok(match length.checked_sub(1) {
            Some(shorter) => Expr::all([self.is_longer(list, shorter)?, not_longer]),
            None => not_longer,
        })
    }

    /// Every entry that the list can have, given its `length`. Those past the end mean nothing.
    pub(super) fn entries(self, list: &List, length: &Expr) -> Result<Vec<Val>, Diagnostic> {
        let most = list.items.len().min(length.bounds().1.max(0) as usize);
        self.spend(2 * most)?;
        let entry = |index| {
            let place = self.place(list, &size(index), length)?;
            self.item_at(list, place).or_else(super::eval::put_off)
        };
        (0..most).map(entry).collect()
    }

    /// Which item is the entry at `index`, if the list has that entry.
    fn place(self, list: &List, index: &Expr, length: &Expr) -> Result<Expr, Diagnostic> {
        let slots = list.items.len();
        Ok(match list.packing {
            _ if length.as_const() == Some(slots as i64) => index.clone(),
            Packing::Fixed | Packing::Front => index.clone(),
            Packing::Back => minus(Expr::sum([index.clone(), size(slots)]), length.clone()),
            // As many items lie before it as there are prefixes that hold too few entries.
            Packing::Scattered => {
                let too_few =
                    |end| self.built(at_most(&self.count_present(&list.items[..end])?, index));
                Expr::sum((1..slots).map(too_few).collect::<Result<Vec<_>, _>>()?)
            }
        })
    }

    fn item_at(self, list: &List, place: Expr) -> Result<Val, Diagnostic> {
        let Some(place) = place.as_const() else {
            let options = list.values().cloned().collect();
            return self.choose(Selector::Index(self.built(place)?), options);
        };
        let item = usize::try_from(place)
            .ok()
            .and_then(|at| list.items.get(at));
        let item = item.ok_or_else(|| self.fault(FaultKind::IndexOutOfRange))?;
        item.value.clone().raised()
    }

    pub(super) fn index(self, whole: &Val, index: &Val) -> Result<Val, Diagnostic> {
        self.each_way(whole, &|whole| match whole {
            Val::Family(family) => self.member(family, index),
            _ => self.entry(&*self.list(whole)?, &self.number(index)?),
        })
    }

    fn entry(self, list: &List, index: &Expr) -> Result<Val, Diagnostic> {
        self.check_order(list)?;
        let (length, slots) = (self.length(list)?, list.items.len() as i64);
        let inside = match index.as_const() {
            Some(index) if list.packing == Packing::Fixed => {
                let place = if index < 0 { index + slots } else { index };
                return self.item_at(list, Expr::constant(place));
            }
            Some(index) => self.is_longer(list, index.max(!index) as usize)?,
            None => Expr::all([
                at_most(&minus(size(0), length.clone()), index),
                less(index, &length),
            ]),
        };
        if inside.as_const() == Some(0) || slots == 0 {
            return Err(self.fault(FaultKind::IndexOutOfRange));
        }
        let place = match index.as_const() {
            Some(index @ ..0) if list.packing == Packing::Back => Expr::constant(index + slots),
            _ => self.place(list, &from_front(index, &length), &length)?,
        };
        let outside = self.blame(Expr::fail(FaultKind::IndexOutOfRange));
        self.item_at(list, Expr::if_else(inside, place, outside))
    }

    fn member(self, family: &Family, key: &Val) -> Result<Val, Diagnostic> {
        let find = |key: &Val| {
            let key = self.datum(key)?;
            match family
                .members
                .binary_search_by(|(known, _)| known.cmp(&key))
            {
                Ok(index) => Ok(family.members[index].1.clone().into()),
                Err(_) => Err(self.failure(
                    words!(
                        "this index is out of range: `each` has no {key}",
                        "下标超出范围：`each` 里没有 {key}"
                    ),
                    words!(
                        "index these travellers by the values of their `each`",
                        "请用 `each` 里的值作下标"
                    ),
                )),
            }
        };
        self.each_way(key, &|key| match key.as_number() {
            Some(number) => self.each_integer(&number, &|key| find(&Val::Int(key))),
            None => find(key),
        })
    }

    /// `whole[start:stop:step]`.
    pub(super) fn slice(self, whole: &Val, bounds: &[Option<Expr>; 3]) -> Result<Val, Diagnostic> {
        let [start, stop, step] = bounds;
        let step = step.clone().unwrap_or_else(|| size(1));
        self.each_way(whole, &|whole| {
            let list = self.list(whole)?;
            self.check_order(&list)?;
            self.each_step(&step, &|step| match whole {
                Val::Text(_) => self.each_bound(start, &|start| {
                    self.each_bound(stop, &|stop| {
                        let part = self.part(&list, start, stop, step)?;
                        let letters = part.values().filter_map(Val::as_atom);
                        let text: String = letters.map(|letter| letter.to_string()).collect();
                        Ok(Val::Text(text.into()))
                    })
                }),
                _ => self.part(&list, start, stop, step).map(Val::from),
            })
        })
    }

    fn each_bound(
        self,
        bound: &Option<Expr>,
        operation: &dyn Fn(&Option<Expr>) -> Result<Val, Diagnostic>,
    ) -> Result<Val, Diagnostic> {
        match bound {
            Some(bound) => self.each_integer(bound, &|at| operation(&Some(Expr::constant(at)))),
            None => operation(&None),
        }
    }

    /// Applies `operation` to each value that the step of a slice or a range can have.
    pub(super) fn each_step(
        self,
        step: &Expr,
        operation: &dyn Fn(i64) -> Result<Val, Diagnostic>,
    ) -> Result<Val, Diagnostic> {
        self.each_integer(step, &|step| match step {
            0 => Err(self.failure(
                words!("the step is 0", "步长是 0"),
                words!("use 1 to go up or -1 to go down", "递增用 1，递减用 -1"),
            )),
            _ => operation(step),
        })
    }

    fn part(
        self,
        list: &List,
        start: &Option<Expr>,
        stop: &Option<Expr>,
        step: i64,
    ) -> Result<List, Diagnostic> {
        let length = self.length(list)?;
        // Going down, the bounds lie one place lower: from the last entry to before the first.
        let shift = Expr::constant(-i64::from(step < 0));
        let ends = [shift.clone(), Expr::sum([length.clone(), shift])];
        let clamped = |bound: &Option<Expr>, default: usize| match bound {
            None => ends[default].clone(),
            Some(bound) => {
                let above = Expr::max([from_front(bound, &length), ends[0].clone()]);
                Expr::min([above, ends[1].clone()])
            }
        };
        let first = clamped(start, usize::from(step < 0));
        let limit = clamped(stop, usize::from(step > 0));
        if let (Some(first), Some(limit), true) =
            (first.as_const(), limit.as_const(), list.is_full())
        {
            let places = stepping(first, limit, step);
            self.allocate(2 * places.len())?;
            let items = places.map(|place| list.items[place as usize].clone());
            return Ok(List::new(items.collect(), list.packing));
        }
        let mut items = list.items.clone();
        let takes_all = start.is_none() && stop.is_none() && step.unsigned_abs() == 1;
        self.spend(if takes_all { 2 } else { 40 } * items.len())?;
        for (slot, item) in items.iter_mut().enumerate().filter(|_| !takes_all) {
            let index = self.count_present(&list.items[..slot])?;
            let taken = is_in_range(&index, &first, &limit, step);
            item.present = Some(self.built(Expr::all([item.presence(), taken]))?);
        }
        if step < 0 {
            items.reverse();
        }
        let packing = match list.packing {
            Packing::Front if takes_all && step < 0 => Packing::Back,
            Packing::Back if takes_all && step < 0 => Packing::Front,
            packing if takes_all => packing,
            _ => Packing::Scattered,
        };
        Ok(List::new(items, packing))
    }
}

/// The numbers of `range(start, stop, step)`, where `step` is not 0.
pub fn stepping(start: i64, stop: i64, step: i64) -> impl ExactSizeIterator<Item = i64> {
    let goes = if step > 0 { start < stop } else { start > stop };
    let count = start.abs_diff(stop).div_ceil(step.unsigned_abs()) * u64::from(goes);
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    (0..count).map(move |index| start.wrapping_add(step.wrapping_mul(index as i64)))
}

/// 1 where `value` is in `range(start, stop, step)`.
pub fn is_in_range(value: &Expr, start: &Expr, stop: &Expr, step: i64) -> Expr {
    let mut tests = match step {
        1.. => vec![at_most(start, value), less(value, stop)],
        _ => vec![at_most(value, start), less(stop, value)],
    };
    if step.unsigned_abs() != 1 {
        let rest = |of: &Expr| Expr::arithmetic(Arithmetic::Mod, of.clone(), Expr::constant(step));
        tests.push(Expr::compare(Comparison::Eq, rest(value), rest(start)));
    }
    Expr::all(tests)
}
