//! Which values each variable can ever hold, ignoring how variables constrain one another.

use super::regions::has_regions;
use super::rule::{Rule, SMALL_DOMAIN, Write};
use fewest_model::{Model, Test, ValueSet, VarId};

/// For each variable, the values that its field must have codes for. Variables that are copied to
/// or sorted with one another get the same set, so that their bits can be moved as they are,
/// and so do the cells of a board that has regions.
/// With `from_start`, values that cannot be reached are left out, and rules that need them dropped.
pub(super) fn coded_values(
    model: &Model,
    rules: &mut Vec<Rule>,
    from_start: bool,
) -> Vec<ValueSet> {
    let class = classes(model, rules);
    let mut sizes = vec![0; class.len()];
    for (var, &size) in model.domains.iter().enumerate() {
        sizes[class[var]] = size.max(sizes[class[var]]);
    }
    let tracked =
        |&size: &u32| (from_start && size <= SMALL_DOMAIN).then(|| vec![false; size as usize]);
    let mut reach = Reach {
        class,
        held: sizes.iter().map(tracked).collect(),
        grew: true,
    };
    for (var, &value) in model.start.iter().enumerate() {
        reach.add(var, value);
    }
    let filled = model.fills().map(|fill| fill.value);
    // Every cell is then in the class of the first.
    for value in filled.chain(model.clears().map(|_| 0)) {
        reach.add(0, value);
    }
    let mut fired = vec![!from_start; rules.len()];
    while from_start && std::mem::take(&mut reach.grew) {
        for (rule, fired) in rules.iter().zip(&mut fired) {
            let maps = || {
                rule.action
                    .writes
                    .iter()
                    .any(|(_, write)| matches!(write, Write::Map(..)))
            };
            let due = match *fired {
                true => maps(),
                false => rule
                    .action
                    .condition
                    .tests()
                    .iter()
                    .all(|test| reach.can_pass(test)),
            };
            if due {
                *fired = true;
                reach.fire(model, rule);
            }
        }
    }
    let mut fired = fired.into_iter();
    rules.retain(|_| fired.next() == Some(true));
    let values_of = |&class: &usize| match &reach.held[class] {
        Some(held) => (0..sizes[class])
            .filter(|&value| held[value as usize])
            .collect(),
        None => ValueSet::range(0..sizes[class]),
    };
    reach.class.iter().map(values_of).collect()
}

struct Reach {
    class: Vec<usize>,
    /// For each class, which values were reached; `None` stands for all.
    held: Vec<Option<Vec<bool>>>,
    grew: bool,
}

impl Reach {
    fn has(&self, var: VarId, value: u32) -> bool {
        let held = self.held[self.class[var]].as_ref();
        held.is_none_or(|held| held.get(value as usize) == Some(&true))
    }

    fn add(&mut self, var: VarId, value: u32) {
        if let Some(held) = &mut self.held[self.class[var]] {
            self.grew |= !std::mem::replace(&mut held[value as usize], true);
        }
    }

    fn can_pass(&self, test: &Test) -> bool {
        test.values.iter().any(|value| self.has(test.var, value))
    }

    fn fire(&mut self, model: &Model, rule: &Rule) {
        for (target, write) in &rule.action.writes {
            match write {
                Write::Const(value) => self.add(*target, *value),
                Write::Copy(_) => {}
                Write::Map(source, table) => {
                    let tested = rule.action.condition.values_of(*source);
                    for value in 0..model.domains[*source] {
                        if self.has(*source, value) && tested.is_none_or(|set| set.contains(value))
                        {
                            self.add(*target, table[value as usize]);
                        }
                    }
                }
                Write::Add(_) | Write::Compute(_) => {
                    self.grew |= self.held[self.class[*target]].take().is_some();
                }
            }
        }
    }
}

/// A representative for each variable, shared by those that must have the same codes.
fn classes(model: &Model, rules: &[Rule]) -> Vec<usize> {
    let mut sets = crate::task::DisjointSets::new(model.domains.len());
    for (target, write) in rules.iter().flat_map(|rule| &rule.action.writes) {
        if let Write::Copy(source) = write {
            sets.join(*source, *target);
        }
    }
    for (a, b) in crate::task::sorted_together(model) {
        sets.join(a, b);
    }
    if let Some(grid) = model.grid.as_ref().filter(|_| has_regions(model)) {
        (1..grid.cells()).for_each(|cell| sets.join(0, cell));
    }
    (0..model.domains.len()).map(|var| sets.find(var)).collect()
}
