//! The two ends of a search in layers, and the symmetries that it may use between them.

use crate::{Halt, Limit, tuning};
use fewest_task::reports::answer::Solution;
use fewest_task::resources::budget::Budget;
use fewest_task::{Keep, Machine, Symmetry, Task};
use std::sync::Arc;

pub(crate) struct Space<'a> {
    pub machine: &'a Machine,
    pub start: &'a [u64],
    pub backward: Option<&'a Machine>,
    /// Every goal, if a search can start from them.
    pub goals: Option<&'a [u64]>,
    /// Keeps the goal.
    pub symmetry: Arc<Symmetry>,
}

impl<'a> Space<'a> {
    /// Derives nothing, and so costs nothing.
    pub fn plain(machine: &'a Machine, start: &'a [u64]) -> Self {
        Self {
            machine,
            start,
            backward: None,
            goals: None,
            symmetry: Arc::new(Symmetry::none(machine)),
        }
    }

    pub fn find_symmetry(&self, task: &Task, budget: &Budget) -> Result<Arc<Symmetry>, Limit> {
        let machine = self.machine;
        let keeping_ends = |goal| {
            Symmetry::find_from(machine, Keep::StartAndGoal, self.start, goal, &[], budget)
                .map(Arc::new)
        };
        if let Some(goal) = self
            .goals
            .filter(|goal| goal.len() == machine.words() && machine.is_reversible())
        {
            let mirrored = keeping_ends(Some(goal))?;
            if mirrored.has_mirror() {
                return Ok(mirrored);
            }
        }
        // Symmetries that move the start lose no shortest solution either, but gain only where its
        // images meet: too little to pay for a long list of them.
        match task.goal_symmetry(budget)? {
            loose if loose.listed() * machine.words().pow(2) <= tuning::MAX_LOOSE_LOOKUP => {
                Ok(loose)
            }
            _ => keeping_ends(None),
        }
    }

    /// Only then has a class one distance from the start.
    pub fn keeps_start(&self) -> bool {
        self.symmetry.class_size(self.start) == 1u8.into()
    }

    /// Real positions from the start that pass through `classes`, the first of which is the start's.
    pub fn solution<'k>(&self, classes: impl Iterator<Item = &'k [u64]>) -> Result<Solution, Halt> {
        self.symmetry.solution(self.machine, self.start, classes)
    }
}
