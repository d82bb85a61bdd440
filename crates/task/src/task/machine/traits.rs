//! Properties of a machine's rules that let a search skip work. Each errs on the side of "no".

use super::Machine;
use super::compiled::Patch;
use super::rule::{Action, Write};
use crate::task::Rule;
use fewest_model::{Value, ValueSet};
use foldhash::{HashMap, HashMapExt};
use std::collections::{BTreeMap, BTreeSet};

/// Rules with the same patch are compared pair by pair only up to this many.
const MAX_ALIKE: usize = 64;

/// How many variables hold each of some values.
pub type Census = BTreeMap<Value, usize>;

impl Machine {
    /// The values whose number no rule changes, with that number.
    pub fn census(&self) -> Census {
        let Some(rules) = self.all_rules() else {
            return Census::new();
        };
        let small = (0..self.model.domains.len()).filter(|&var| self.layout.is_small(var));
        let values = small.fold(ValueSet::default(), |all, var| {
            all.union(self.layout.coded(var))
        });
        let mut census: Census = values.iter().map(|value| (value, 0)).collect();
        for value in &self.model.start {
            census.entry(*value).and_modify(|count| *count += 1);
        }
        for rule in rules {
            match rule.action.count_changes() {
                Some(changes) => census.retain(|value, _| !changes.contains_key(value)),
                None => census.clear(),
            }
            if census.is_empty() {
                break;
            }
        }
        census
    }

    /// What an empty place holds: the value that most rules are known to overwrite, if at least
    /// half do. Of several, the commonest.
    pub fn blank(&self) -> Option<Value> {
        let mut overwritten_by = BTreeMap::<Value, usize>::new();
        for Rule { action, .. } in self.all_rules()? {
            let known = BTreeSet::from_iter(
                action
                    .writes
                    .iter()
                    .filter_map(|write| action.known(write.0)),
            );
            known
                .into_iter()
                .for_each(|value| *overwritten_by.entry(value).or_default() += 1);
        }
        let count = |value| {
            self.model
                .start
                .iter()
                .filter(|&&held| held == value)
                .count()
        };
        let all = self.all_rules()?.count();
        let usual = overwritten_by
            .into_iter()
            .filter(|&(_, rules)| 2 * rules >= all);
        usual
            .map(|(value, rules)| (rules, count(value), value))
            .max()
            .map(|best| best.2)
    }

    /// Whether the rules that apply at a position always lead to different, other positions.
    pub(super) fn steps_are_distinct(&self) -> bool {
        *self.distinct.get_or_init(|| {
            let mut alike: HashMap<Vec<(u32, Patch)>, Vec<&Action>> = HashMap::new();
            self.rows.is_empty()
                && self.ground().is_some()
                && self
                    .rules
                    .iter()
                    .zip(&self.compiled)
                    .all(|(rule, compiled)| {
                        let mut patches = compiled.patches.to_vec();
                        patches.retain(|(_, patch)| *patch != Patch::NONE);
                        patches.sort_unstable_by_key(|patch| patch.0);
                        let only_flips = patches.iter().all(|(_, patch)| patch.keep == u64::MAX);
                        if !compiled.is_patch() || !only_flips || patches.is_empty() {
                            return false;
                        }
                        let others = alike.entry(patches).or_default();
                        let apart = others
                            .iter()
                            .all(|other| exclude_each_other(other, &rule.action));
                        others.push(&rule.action);
                        apart && others.len() <= MAX_ALIKE
                    })
        })
    }

    /// Whether all ways to a position take the same number of steps, so that no position lies in
    /// two layers.
    pub fn is_graded(&self) -> bool {
        !self.has_compound_steps() && self.ground().is_some() && self.uses_something_up()
    }

    /// Whether every move makes some one value more or less frequent by the same amount.
    pub fn uses_something_up(&self) -> bool {
        let mut changes = self.rules.iter().map(|rule| rule.action.count_changes());
        let Some(Some(mut shared)) = changes.next().filter(|_| self.rules_say_all()) else {
            return false;
        };
        changes.all(|other| {
            shared.retain(|value, change| {
                other.as_ref().and_then(|all| all.get(value)) == Some(change)
            });
            !shared.is_empty()
        }) && !shared.is_empty()
    }
}

fn exclude_each_other(a: &Action, b: &Action) -> bool {
    a.condition.tests().iter().any(|test| {
        let other = b.condition.values_of(test.var);
        other.is_some_and(|values| values.intersection(&test.values).is_empty())
    })
}

impl Action {
    /// By how much it changes the number of variables that hold each value, where that is not
    /// zero; `None` if it depends on the position.
    pub fn count_changes(&self) -> Option<BTreeMap<Value, i64>> {
        let mut changes = BTreeMap::new();
        let (mut copied, mut unknown) = (Vec::new(), Vec::new());
        for (target, write) in &self.writes {
            match write {
                Write::Const(value) => *changes.entry(*value).or_insert(0) += 1,
                Write::Copy(source) => copied.push(*source),
                _ => return None,
            }
            match self.known(*target) {
                Some(value) => *changes.entry(value).or_insert(0) -= 1,
                None => unknown.push(*target),
            }
        }
        copied.sort_unstable();
        changes.retain(|_, change| *change != 0);
        (copied == unknown).then_some(changes)
    }
}
