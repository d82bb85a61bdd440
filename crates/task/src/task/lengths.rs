//! Whether all solutions cost the same, so that any one is a shortest.

use super::Task;
use super::invariants::equal_lengths;
use crate::resources::budget::Budget;
use fewest_model::{Cost, Halt, Model, Weights};
use std::sync::atomic::Ordering::Relaxed;

const STEPS_TO_FIND_A_CYCLE: usize = 16;

impl Task {
    /// A total that falls with the cost of every step and is the same in every goal, and the cost
    /// that it shows. `model` is this task's, but begins at `start`.
    pub fn equal_lengths(
        &self,
        model: &Model,
        start: &[u64],
        budget: &Budget,
    ) -> Result<Option<(Weights, Cost)>, Halt> {
        let is_worth_trying =
            !self.lengths_may_differ.load(Relaxed) && !self.walks_in_a_cycle(start, budget)?;
        let Some(weights) = is_worth_trying.then(|| equal_lengths(model)).flatten() else {
            self.lengths_may_differ.store(true, Relaxed);
            return Ok(None);
        };
        // Any one step shows at what rate the total falls.
        let mut expander = self.machine.expander(budget);
        let step = expander.successors(start)?.iter().next();
        let cost = step.and_then(|(next, cost)| {
            let fall = weights.start_total - weights.total(&self.machine.unpack(next));
            let whole = i128::from(weights.start_total - weights.goal_total) * i128::from(cost);
            Cost::try_from(whole.checked_div(fall.into())?).ok()
        });
        Ok(Some((weights, cost.unwrap_or(0))))
    }

    /// A short walk mostly shows that some step can be undone, which is far quicker than equations.
    fn walks_in_a_cycle(&self, start: &[u64], budget: &Budget) -> Result<bool, Halt> {
        let mut expander = self.machine.expander(budget);
        let mut walk = vec![start.to_vec()];
        for step in 0..STEPS_TO_FIND_A_CYCLE {
            let successors = expander.successors(&walk[step])?;
            let is_seen = |(next, _)| walk.iter().any(|seen| seen == next);
            if successors.iter().any(is_seen) {
                return Ok(true);
            }
            let Some((next, _)) = successors.iter().nth(step % successors.len().max(1)) else {
                break;
            };
            walk.push(next.to_vec());
        }
        Ok(false)
    }
}
