//! The rules as one pattern sees them, each with its share of a step's cost.

use super::SHARES;
use fewest_model::{Expr, Limit, Model, VarId};
use fewest_task::resources::budget::Budget;
use fewest_task::{Action, Ground, Machine, Rule, Write, tests_on};
use foldhash::HashSet;
use std::sync::Arc;

/// A rule that reads a variable outside the pattern becomes one for each value, up to this many.
const MAX_CASES: usize = 256;
/// A pattern with more rules than this, in all or for each of the puzzle's, sees too little of each to be of use.
const MAX_RULES: usize = 1 << 12;
const MAX_CASES_PER_RULE: usize = 16;

/// How many shares of a step's cost pattern `index` may count. Those that see all of the change
/// divide them; if none does, those that see part of it.
fn shares(action: &Action, patterns: &[Vec<VarId>], index: usize) -> usize {
    let seen = |pattern: &Vec<VarId>| {
        action
            .writes
            .iter()
            .filter(|write| pattern.contains(&write.0))
            .count()
    };
    let least = if patterns
        .iter()
        .any(|pattern| seen(pattern) == action.writes.len())
    {
        action.writes.len()
    } else {
        1
    };
    let takers = (0..patterns.len()).filter(|&other| seen(&patterns[other]) >= least);
    takers
        .cycle()
        .take(SHARES)
        .filter(|&taker| taker == index)
        .count()
}

/// What `action` can do to `pattern`, whatever the other variables hold.
fn project(machine: &Machine, action: &Action, pattern: &[VarId]) -> Option<Vec<Action>> {
    let condition = tests_on(&action.condition, |var| pattern.contains(&var));
    let mut cases = vec![Action {
        condition,
        after: Vec::new(),
        writes: Vec::new(),
        cost: Expr::constant(1),
    }];
    for (target, write) in action
        .writes
        .iter()
        .filter(|write| pattern.contains(&write.0))
    {
        let options: Vec<Write> = match (write, write.source(*target)) {
            (Write::Compute(_), _) => return None,
            (_, Some(source)) if !pattern.contains(&source) => {
                let values = machine.allowed(&action.condition, source);
                values
                    .iter()
                    .take(MAX_CASES + 1)
                    .map(|value| Write::Const(write.image(value)))
                    .collect()
            }
            _ => vec![write.clone()],
        };
        if cases.len() * options.len() > MAX_CASES {
            return None;
        }
        let with = |case: &Action, option: &Write| {
            let mut case = case.clone();
            case.writes.push((*target, option.clone()));
            case
        };
        cases = cases
            .iter()
            .flat_map(|case| options.iter().map(|option| with(case, option)))
            .collect();
    }
    cases.iter_mut().for_each(Action::simplify);
    cases.retain(|case| !case.writes.is_empty());
    Some(cases)
}

/// The rules of `machine` within pattern `index`, as a machine for each number of shares.
pub(super) fn machines(
    machine: &Ground,
    patterns: &[Vec<VarId>],
    index: usize,
    budget: &Budget,
) -> Result<Option<Vec<Machine>>, Limit> {
    let mut rules: [Vec<Rule>; SHARES + 1] = Default::default();
    let mut known = HashSet::default();
    for rule in machine.rules {
        let shares = shares(&rule.action, patterns, index);
        budget.check()?;
        let Some(actions) = project(machine, &rule.action, &patterns[index]) else {
            return Ok(None);
        };
        if known.len() > MAX_RULES.min(MAX_CASES + MAX_CASES_PER_RULE * machine.rules.len()) {
            return Ok(None);
        }
        for action in actions {
            if known.insert((shares, action.clone())) {
                rules[shares].push(Rule::single(action));
            }
        }
    }
    let Model { domains, start, .. } = machine.model();
    let model = Arc::new(Model {
        domains: domains.clone(),
        start: start.clone(),
        ..Model::default()
    });
    let build = |rules| {
        Machine::with_rules(
            Arc::clone(&model),
            Arc::clone(&machine.layout),
            rules,
            budget,
        )
    };
    rules
        .into_iter()
        .map(build)
        .collect::<Result<_, _>>()
        .map(Some)
}
