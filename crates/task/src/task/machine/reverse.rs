//! Rules that run backward, and whether they are the same as those that run forward.

use super::rule::{Action, Origin, Rule, Write};
use super::{Ground, Machine};
use fewest_model::{Expr, RunKey, Value, ValueSet, VarId};
use foldhash::{HashMap, HashMapExt};
use std::collections::BTreeSet;

/// An action that forgets a value is undone once for each value; past this many ways, not at all.
const MAX_CASES: usize = 64;

/// Rules that lead from each position to exactly its predecessors, where they can be derived.
pub(super) fn reversed(machine: &Ground) -> Option<Vec<Rule>> {
    // Going back, a run stands at the set of keys that its last rule could continue.
    let mut key_sets: HashMap<&[RunKey], RunKey> = HashMap::new();
    let mut sets_with: HashMap<RunKey, Vec<RunKey>> = HashMap::new();
    for rule in machine
        .rules
        .iter()
        .filter(|rule| !rule.continues.is_empty())
    {
        let fresh = key_sets.len() as RunKey;
        if *key_sets.entry(&rule.continues).or_insert(fresh) == fresh {
            rule.continues
                .iter()
                .for_each(|&key| sets_with.entry(key).or_default().push(fresh));
        }
    }
    let mut rules = Vec::with_capacity(machine.rules.len());
    for rule in machine.rules {
        let continues = rule.ends.and_then(|key| sets_with.get(&key));
        rules.extend(
            undoings(machine, &rule.action)?
                .into_iter()
                .map(|action| Rule {
                    action,
                    opens: rule.closes,
                    closes: rule.opens,
                    continues: continues.cloned().unwrap_or_default(),
                    ends: key_sets.get(&rule.continues[..]).copied(),
                    free: rule.free,
                    origin: Origin::Derived,
                }),
        );
    }
    Some(rules)
}

fn undoings(machine: &Machine, action: &Action) -> Option<Vec<Action>> {
    // Going back meets positions that play never reaches, where a fault would be no fault.
    let may_fault = action.is_computed()
        || !action.after.is_empty()
        || action.condition.when().iter().any(Expr::can_fail);
    if may_fault || action.cost.as_const().is_none() {
        return None;
    }
    let (mut cases, mut undone) = (vec![action.clone()], Vec::new());
    while let Some(case) = cases.pop() {
        let Some(var) = forgotten(machine, &case) else {
            undone.push(undo(machine, &case));
            continue;
        };
        let values = machine.allowed(&case.condition, var);
        if undone.len() + cases.len() + values.len() as usize > MAX_CASES {
            return None;
        }
        cases.extend(values.iter().map(|value| {
            let mut narrower = case.clone();
            narrower.condition.require_value(var, value);
            narrower.simplify();
            narrower
        }));
    }
    Some(undone)
}

/// A variable whose earlier value the result does not show in exactly one place.
fn forgotten(machine: &Machine, action: &Action) -> Option<VarId> {
    let mut read = BTreeSet::new();
    for (target, write) in &action.writes {
        let Some(source) = write.source(*target) else {
            continue;
        };
        let one_to_one = || {
            let values = machine.allowed(&action.condition, source);
            !matches!(write, Write::Map(..))
                || machine.layout.is_small(*target) && image(write, &values).len() == values.len()
        };
        if !read.insert(source) || !action.writes_to(source) || !one_to_one() {
            return Some(source);
        }
    }
    let mut targets = action.writes.iter().map(|write| write.0);
    targets.find(|var| !read.contains(var) && action.known(*var).is_none())
}

fn image(write: &Write, values: &ValueSet) -> ValueSet {
    match write {
        Write::Copy(_) => values.clone(),
        Write::Add(_) => values.ranges().fold(ValueSet::default(), |all, range| {
            all.union(&ValueSet::range(
                write.image(range.start)..write.image(range.end),
            ))
        }),
        _ => values.iter().map(|value| write.image(value)).collect(),
    }
}

/// The inverse of an action that forgets nothing.
fn undo(machine: &Machine, action: &Action) -> Action {
    let mut condition = super::tests_on(&action.condition, |var| !action.writes_to(var));
    let mut writes = Vec::with_capacity(action.writes.len());
    for (target, write) in &action.writes {
        writes.extend(
            action
                .known(*target)
                .map(|old| (*target, Write::Const(old))),
        );
        let Some(source) = write.source(*target) else {
            condition.require_value(*target, write.image(0));
            continue;
        };
        let values = machine.allowed(&action.condition, source);
        condition.require_in(*target, image(write, &values));
        let back = match write {
            Write::Add(amount) => Write::Add(-amount),
            Write::Map(..) => {
                let mut table: Vec<Value> = vec![0; machine.model.domains[*target] as usize];
                values
                    .iter()
                    .for_each(|value| table[write.image(value) as usize] = value);
                Write::Map(*target, table.into())
            }
            _ => Write::Copy(*target),
        };
        writes.push((source, back));
    }
    let untouched = |expr: &&Expr| !expr.vars().iter().any(|&var| action.writes_to(var));
    let (kept, after): (Vec<_>, Vec<_>) = action.condition.when().iter().partition(untouched);
    kept.into_iter()
        .for_each(|expr| condition.require(expr.clone()));
    let after = after.into_iter().cloned().collect();
    let mut undone = Action {
        condition,
        after,
        writes,
        cost: action.cost.clone(),
    };
    undone.simplify();
    undone
}

/// Whether two lists of rules make the same steps, as far as their form shows.
pub(super) fn same_steps(forward: &[Rule], backward: &[Rule]) -> bool {
    let mut numbers = HashMap::new();
    let (forward, backward) = (shape(forward, &mut numbers), shape(backward, &mut numbers));
    // Two rules alike but for what may follow them would make the comparison ambiguous.
    let mut neighbours = forward.iter().zip(forward.iter().skip(1));
    neighbours.all(|(a, b)| a.0 != b.0) && forward == backward
}

/// Each rule as a number that equal rules share, with the numbers of those that may follow it.
fn shape<'a>(
    rules: &'a [Rule],
    numbers: &mut HashMap<(&'a Action, bool, bool), usize>,
) -> BTreeSet<(usize, BTreeSet<usize>)> {
    let mut followers: HashMap<RunKey, BTreeSet<usize>> = HashMap::new();
    let mut numbered = Vec::with_capacity(rules.len());
    for rule in rules {
        let fresh = numbers.len();
        let number = *numbers
            .entry((&rule.action, rule.opens, rule.closes))
            .or_insert(fresh);
        for &key in &rule.continues {
            followers.entry(key).or_default().insert(number);
        }
        numbered.push((number, rule.ends));
    }
    let after = |ends: Option<RunKey>| {
        ends.and_then(|key| followers.get(&key))
            .cloned()
            .unwrap_or_default()
    };
    numbered
        .into_iter()
        .map(|(number, ends)| (number, after(ends)))
        .collect()
}
