//! Lists the shortest solutions of a space too large for a graph, where all steps cost the same.
//!
//! It goes depth first, and asks the planner whether each turning stays on a shortest solution.
//! The turnings nearest the goal, which are the cheapest to ask about, come first.

use crate::Halt;
use crate::portfolio::{DistanceOracle, Searcher};
use fewest_model::{Cost, Interpreter, Model, Position};
use fewest_task::reports::answer::{Solution, Verdict};
use fewest_task::resources::budget::Budget;

pub(super) struct ByOracle {
    oracle: DistanceOracle,
    cost: Cost,
    stack: Vec<Turning>,
}

struct Turning {
    position: Position,
    /// Next positions, and what must be left from each if it is on a shortest solution.
    untried: Vec<(Position, Cost)>,
}

impl ByOracle {
    /// Lists every shortest solution but `path`, which is one, in canonical form.
    pub fn new(
        model: &Model,
        oracle: DistanceOracle,
        path: &[Position],
        searcher: &Searcher,
    ) -> Result<Self, Halt> {
        let step = model
            .moves
            .iter()
            .find(|rule| !rule.free)
            .and_then(|rule| rule.cost.as_const());
        let step = step.map_or(1, i64::unsigned_abs);
        let cost = step * (path.len() as u64 - 1);
        let mut stack = Vec::new();
        for (made, pair) in path.windows(2).enumerate() {
            searcher.check()?;
            let mut turning =
                Turning::new(model, pair[0].clone(), cost - made as u64 * step, searcher)?;
            turning.untried.retain(|(next, _)| *next != pair[1]);
            stack.push(turning);
        }
        Ok(Self {
            oracle,
            cost,
            stack,
        })
    }

    pub fn next(&mut self, model: &Model, searcher: &Searcher) -> Result<Option<Solution>, Halt> {
        while let Some(turning) = self.stack.last_mut() {
            searcher.check()?;
            let Some((next, to_goal)) = turning.untried.pop() else {
                self.stack.pop();
                continue;
            };
            if to_goal == 0 && Interpreter::new(model, searcher.meter()).is_goal(&next)? {
                let before = self.stack.iter().map(|turning| turning.position.clone());
                let (path, cost) = (before.chain([next]).collect(), self.cost);
                return Ok(Some(Solution { path, cost }));
            }
            if to_goal == 0 || self.stack.iter().any(|turning| turning.position == next) {
                continue;
            }
            match self.oracle.hint(&next, searcher)? {
                Verdict::Solved(hint, _) if hint.cost == to_goal => {
                    let mut turning = Turning::new(model, next, to_goal, searcher)?;
                    let is_hinted = |(next, _): &(Position, Cost)| Some(next) == hint.next.as_ref();
                    turning.untried.sort_by_key(is_hinted);
                    self.stack.push(turning);
                }
                Verdict::Stopped(stop) => return Err(stop.limit.into()),
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Turning {
    fn new(
        model: &Model,
        position: Position,
        to_goal: Cost,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let steps = Interpreter::new(model, budget.meter())
            .steps(&position)?
            .into_iter()
            .rev();
        let untried = steps.map(|step| (model.canonical(&step.to), to_goal - step.cost));
        Ok(Self {
            untried: untried.collect(),
            position,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Scope, list};
    use fewest_samples::dials;

    #[test]
    fn lists_what_the_graph_lists() {
        let (model, searcher) = (dials(5, &[2, 2, 2, 2]), Searcher::default());
        let listed = list(&model, Scope::default(), &searcher).unwrap();
        let (listed, _) = listed.solved::<()>().unwrap();
        let mut expected: Vec<_> = listed.map(|solution| solution.unwrap().path).collect();
        let mut found = vec![expected[0].clone()];
        let mut by_oracle =
            ByOracle::new(&model, DistanceOracle::new(&model), &found[0], &searcher).unwrap();
        while let Some(solution) = by_oracle.next(&model, &searcher).unwrap() {
            found.push(solution.path);
        }
        expected.sort();
        found.sort();
        assert!(found.len() > 10);
        assert_eq!(found, expected);
    }
}
