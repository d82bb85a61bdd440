//! A move that every solution makes, and that needs most of the position to be just so: in the
//! Tower of Hanoi, the first move of the largest disc.

use super::Task;
use crate::resources::budget::Budget;
use crate::task::{Action, Rule};
use fewest_model::{Limit, Model, VarId};
use std::sync::Arc;

/// It holds for the model's own start.
pub struct Landmark {
    /// The variable that the move changes.
    pub var: VarId,
    /// Its goals are the positions that allow such a move.
    pub task: Task,
}

impl Landmark {
    pub(super) fn new(task: &Task, budget: &Budget) -> Result<Option<Self>, Limit> {
        let (machine, model) = (&task.machine, task.model());
        let Some(ground) = machine.ground() else {
            return Ok(None);
        };
        let is_plain = !machine.has_compound_steps() && model.interchangeable.is_empty();
        let Some(goal) = task
            .goals()
            .filter(|goal| is_plain && goal.len() == machine.words())
        else {
            return Ok(None);
        };
        let mut first_moves = vec![Vec::<&Action>::new(); model.domains.len()];
        for Rule { action, .. } in ground.rules {
            let leaves_start = |&var: &VarId| {
                action
                    .condition
                    .values_of(var)
                    .is_none_or(|values| values.contains(model.start[var]))
            };
            action
                .writes
                .iter()
                .map(|write| write.0)
                .filter(leaves_start)
                .for_each(|var| first_moves[var].push(action));
        }
        let fewest_tests = |var: VarId| {
            first_moves[var]
                .iter()
                .map(|action| action.condition.tests().len())
                .min()
        };
        let must_change = (0..model.domains.len())
            .filter(|&var| machine.layout.read(goal, var) != model.start[var]);
        let hardest = must_change
            .filter_map(|var| Some((fewest_tests(var)?, var)))
            .max();
        let Some((_, var)) = hardest.filter(|&(tests, _)| 4 * tests > 3 * model.domains.len())
        else {
            return Ok(None);
        };
        let allowing = |action: &&Action| super::tests_on(&action.condition, |_| true);
        let model = Model {
            goals: first_moves[var].iter().map(allowing).collect(),
            ..model.clone()
        };
        Ok(Some(Self {
            var,
            task: Task::new(Arc::new(model), budget)?,
        }))
    }
}
