//! Levels that add one variable each. Every move must change one variable, and the variables must
//! have an order in which none is hindered by an earlier one.

use super::{Hierarchy, Level};
use crate::Limit;
use crate::engines::Problem;
use fewest_model::{Condition, VarId};
use fewest_task::{Action, Ground, Machine, Rule, tests_on};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Those that a level lacks keep their values from the start.
pub(super) struct Variables<'a> {
    problem: &'a Problem<'a>,
    machine: Ground<'a>,
    order: Vec<VarId>,
    goal: Condition,
}

impl<'a> Variables<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Option<Self> {
        let machine = problem.machine().ground()?;
        let is_simple = |Rule { action, .. }: &Rule| {
            matches!(action.writes[..], [(var, ref write)] if !action.is_computed() && write.source(var).is_none_or(|source| source == var))
                && action.condition.when().is_empty()
                && action.cost.as_const().is_some()
        };
        let model = machine.model();
        let is_plain = !machine.has_compound_steps()
            && model.never.is_empty()
            && model.interchangeable.is_empty();
        (is_plain && machine.rules.iter().all(is_simple)).then_some(())?;
        let goals = problem.task.plain_goals();
        Some(Self {
            problem,
            order: causal_order(&machine)?,
            goal: goals.iter().find(|goal| goal.when().is_empty())?.clone(),
            machine,
        })
    }
}

/// The variables, each before those that its moves test; `None` if there is no such order.
fn causal_order(machine: &Ground) -> Option<Vec<VarId>> {
    let vars = machine.model().domains.len();
    let (mut tested, mut testers) = (vec![BTreeSet::new(); vars], vec![0; vars]);
    for Rule { action, .. } in machine.rules {
        let var = action.writes[0].0;
        for test in action
            .condition
            .tests()
            .iter()
            .filter(|test| test.var != var)
        {
            testers[test.var] += usize::from(tested[var].insert(test.var));
        }
    }
    let (mut order, mut done) = (
        Vec::from_iter((0..vars).filter(|&var| testers[var] == 0)),
        0,
    );
    while let Some(&var) = order.get(done) {
        done += 1;
        for &other in &tested[var] {
            testers[other] -= 1;
            order.extend((testers[other] == 0).then_some(other));
        }
    }
    (order.len() == vars).then_some(order)
}

impl Hierarchy for Variables<'_> {
    fn levels(&self) -> usize {
        self.order.len()
    }

    fn level(&self, index: usize) -> Result<Level, Limit> {
        let (machine, vars) = (self.machine, &self.order[..=index]);
        let project = |rule: &Rule| {
            let condition = tests_on(&rule.action.condition, |var| vars.contains(&var));
            Rule::single(Action {
                condition,
                ..rule.action.clone()
            })
        };
        let own = (machine.rules.iter()).filter(|rule| vars.contains(&rule.action.writes[0].0));
        let (model, layout) = (Arc::clone(&machine.model), Arc::clone(&machine.layout));
        let rules = own.map(project).collect();
        Ok(Level {
            machine: Machine::with_rules(model, layout, rules, self.problem.context)?,
            start: self.problem.start.to_vec(),
            goal: tests_on(&self.goal, |var| vars.contains(&var)),
        })
    }

    fn coarsen(
        &self,
        index: usize,
        [_, level]: [&Level; 2],
        key: &[u64],
        coarse: &mut [u64],
    ) -> bool {
        let field = level.machine.layout.fields[self.order[index]];
        coarse.copy_from_slice(key);
        field.set(coarse, field.get(&level.start));
        true
    }
}
