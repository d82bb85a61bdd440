//! Solutions as people see them. None is made without a replay through the plain interpreter.

use crate::{Error, Puzzle};
use fewest_model::{Position, Step};
use fewest_puzzle::{State, Words, words};
use serde::Serialize;

/// A legal way from the start to a goal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The number of moves.
    pub length: u64,
    /// Their total cost, which is the length unless the file gives costs.
    pub cost: u64,
    /// The text of each move.
    pub moves: Vec<String>,
    /// The text of each position, the start included.
    pub path: Vec<String>,
    /// The moves in the puzzle's second notation, if it has one: `A+3 B-1`, or LURD.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notation: Option<String>,
    #[serde(skip)]
    pub(crate) steps: Vec<Step>,
    /// One for each of `path`.
    #[serde(skip)]
    pub(crate) states: Vec<State>,
}

impl Solution {
    /// Makes this the solution that a search found. Its first `kept` moves, which were replayed
    /// before, stay.
    pub(crate) fn rewrite(
        &mut self,
        puzzle: &Puzzle,
        found: &fewest_search::Solution,
        kept: usize,
    ) -> Result<(), Error> {
        let rules = puzzle.inner();
        self.steps.truncate(kept);
        self.moves.truncate(kept);
        self.states.truncate(kept + 1);
        self.path.truncate(kept + 1);
        if self.states.is_empty() {
            self.states.push(rules.start().clone());
            self.path.push(puzzle.start());
        }
        let rest: &[Position] = &found.path[kept..];
        let steps = puzzle.model().replay(self.states[kept].values(), rest);
        for step in steps
            .map_err(|fault| puzzle.fault(fault))?
            .ok_or_else(rejected)?
        {
            let before = &self.states[self.steps.len()];
            let after = rules.after(before, &step);
            self.moves.push(rules.step_text(before, &step));
            self.path.push(rules.position_text(&after));
            self.states.push(after);
            self.steps.push(step);
        }
        self.notation = rules.notation_text(&self.steps);
        self.length = self.steps.len() as u64;
        self.cost = self.steps.iter().map(|step| step.cost).sum();
        if self.cost == found.cost {
            Ok(())
        } else {
            Err(rejected())
        }
    }
}

impl Puzzle {
    /// The solution that written moves make, such as one to draw.
    ///
    /// # Errors
    /// If a move is illegal, or they do not end at a goal.
    pub fn read_solution(&self, moves: &[impl AsRef<str>]) -> Result<Solution, Error> {
        let followed = self.inner().follow(&self.split(moves))?;
        let finished = self.model().is_goal(followed.end.values());
        let cause = match followed.failure {
            Some(failure) => failure.reason,
            None if finished.map_err(|fault| self.fault(fault))? => {
                let ends = followed.steps.iter().map(|step| step.to.clone());
                return self.checked(&fewest_search::Solution {
                    path: [self.model().start.clone()]
                        .into_iter()
                        .chain(ends)
                        .collect(),
                    cost: followed.steps.iter().map(|step| step.cost).sum(),
                });
            }
            None => words!("these moves do not reach the goal", "这些走法没有到达目标"),
        };
        Err(Error::new(cause).hint(words!("`verify` tells more", "可以用 `verify` 查看详情")))
    }

    /// Written moves, one an item, from items that may hold several.
    pub(crate) fn split(&self, moves: &[impl AsRef<str>]) -> Vec<String> {
        let rules = self.inner();
        let written = moves
            .iter()
            .flat_map(|text| rules.split_moves(text.as_ref()));
        written.collect()
    }

    /// Replays what a search found, and names its moves and positions.
    pub(crate) fn checked(&self, found: &fewest_search::Solution) -> Result<Solution, Error> {
        let mut solution = Solution::default();
        solution.rewrite(self, found, 0)?;
        Ok(solution)
    }
}

fn rejected() -> Error {
    bug(words!(
        "the search gave a solution that fails when replayed, so it is not shown",
        "搜索给出的解没有通过回放检验，因此不予显示"
    ))
}

/// The error for a search that is caught out.
pub(crate) fn bug(cause: Words) -> Error {
    Error::new(cause).hint(words!(
        "this is a bug in Fewest: please report it with the puzzle, and try `--engine reference`",
        "这是 Fewest 的缺陷：请连同谜题一起报告，并试试 `--engine reference`"
    ))
}

#[cfg(test)]
mod tests {
    use crate::Puzzle;
    use fewest_search::Budget;
    use fewest_search::Verdict::Solved;

    #[test]
    fn a_solution_that_skips_a_move_or_misstates_its_cost_is_rejected() {
        let puzzle = Puzzle::load("ferry").unwrap();
        let Ok(Solved(found, _)) = fewest_search::solve(puzzle.model(), &Budget::default()) else {
            panic!("the ferry is solvable");
        };
        assert_eq!(puzzle.checked(&found).unwrap().length, 7);
        let mut cheaper = found.clone();
        cheaper.cost -= 1;
        assert!(puzzle.checked(&cheaper).is_err());
        cheaper.path.remove(3);
        assert!(puzzle.checked(&cheaper).is_err());
    }
}
