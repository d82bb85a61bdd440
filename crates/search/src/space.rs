//! A machine with what has been derived about it: its symmetry, its reverse and its goals.

use crate::{Fold, Halt, Keep, Machine, Solution};
use fewest_model::{Condition, Model};
use std::borrow::Cow;

/// Symmetries times the square of the key's width, which is what finding a class costs.
const MAX_LOOSE_LOOKUP: usize = 16;
const MAX_PLAIN_GOALS: usize = 64;

pub(crate) struct Space<'a> {
    pub machine: &'a Machine,
    pub backward: Option<&'a Machine>,
    /// Every goal, if a search can start from them.
    pub goals: Option<Vec<u64>>,
    /// Keeps the goal.
    pub fold: Fold,
}

impl<'a> Space<'a> {
    /// Derives nothing, and so costs nothing.
    pub fn plain(machine: &'a Machine) -> Self {
        Self {
            machine,
            backward: None,
            goals: None,
            fold: Fold::none(machine),
        }
    }

    /// Derives all it can, listing the goals if there are at most `max_goals`.
    pub fn studied(machine: &'a Machine, max_goals: usize) -> Self {
        let backward = machine.backward();
        let goals = backward
            .filter(|_| max_goals > 0)
            .and_then(|_| machine.goal_keys(max_goals));
        let mirrored = match &goals {
            Some(goal) if goal.len() == machine.words() && machine.is_reversible() => {
                Some(Fold::find_with_mirror(machine, goal)).filter(Fold::has_mirror)
            }
            _ => None,
        };
        // Symmetries that move the start lose no shortest solution either, but gain only where its
        // images meet: too little to pay for a long list of them.
        let fold = mirrored.unwrap_or_else(|| match Fold::find(machine, Keep::Goal) {
            fold if fold.listed() * machine.words().pow(2) <= MAX_LOOSE_LOOKUP => fold,
            _ => Fold::find(machine, Keep::StartAndGoal),
        });
        Self {
            machine,
            backward,
            goals,
            fold,
        }
    }

    /// The model, with a goal that is a formula replaced by its positions where those are few:
    /// distance tables can only aim at tests.
    pub fn with_plain_goals(&self) -> Cow<'a, Model> {
        let (model, words) = (self.machine.model(), self.machine.words());
        let is_plain = model.goals.iter().all(|goal| goal.when().is_empty());
        let keys = self
            .goals
            .as_ref()
            .filter(|keys| keys.len() <= MAX_PLAIN_GOALS * words);
        let Some(keys) = keys.filter(|_| !is_plain) else {
            return Cow::Borrowed(model);
        };
        let plain = |key| {
            let mut goal = Condition::default();
            let values = self.machine.unpack(key).into_iter().enumerate();
            values.for_each(|(var, value)| goal.require_value(var, value));
            goal
        };
        Cow::Owned(Model {
            goals: keys.chunks_exact(words).map(plain).collect(),
            ..model.clone()
        })
    }

    /// Real positions from the start that pass through `classes`, the first of which is the start's.
    pub fn solution<'k>(&self, classes: impl Iterator<Item = &'k [u64]>) -> Result<Solution, Halt> {
        let mut expander = self.machine.expander();
        let mut here = self.machine.start().to_vec();
        let mut solution = Solution {
            path: vec![self.machine.unpack(&here)],
            cost: 0,
        };
        for class in classes.skip(1) {
            let steps = expander
                .successors(&here)?
                .iter()
                .filter(|(next, _)| self.fold.is_in_class(next, class));
            let (next, cost) = steps
                .min_by_key(|step| step.1)
                .expect("each member of a class has the same steps");
            here.copy_from_slice(next);
            solution.path.push(self.machine.unpack(next));
            solution.cost += cost;
        }
        Ok(solution)
    }
}
