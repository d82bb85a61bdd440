//! Solutions as people see them. None is made without a replay through the plain interpreter.

use crate::{Error, Puzzle};
use fewest_model::{Booking, Interpreter, Meter, Step};
use fewest_puzzle::{ReadOptions, State, Words, words};
use serde::Serialize;

/// A legal way from the start to a goal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The number of moves, free ones aside.
    pub length: u64,
    /// Their total cost, which is the length unless the file gives costs.
    pub cost: u64,
    /// The text of each move, free ones too.
    pub moves: Vec<String>,
    /// The text of each position, the start included.
    pub path: Vec<String>,
    /// The moves in the puzzle's second notation, if it has one: `A+3 B-1`, or LURD.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notation: Option<String>,
    /// The moves as a line of arrows, where one piece walks and there is no `notation`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrows: Option<String>,
    /// For Sokoban: both of its counts, whichever is the length.
    #[serde(flatten)]
    pub walk: Option<Walk>,
    /// One for each of `moves`. A free one costs 0.
    #[serde(skip)]
    pub(crate) steps: Vec<Step>,
    /// One for each of `path`.
    #[serde(skip)]
    pub(crate) states: Vec<State>,
}

/// The two ways in which Sokoban's players count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Walk {
    /// Every step of the player, pushing or not.
    pub steps: u64,
    /// Those that push.
    pub pushes: u64,
}

impl Walk {
    /// "14 steps with 5 pushes".
    pub(crate) fn words(self) -> Words {
        let Self { steps, pushes } = self;
        let (s, es) = (
            if steps == 1 { "" } else { "s" },
            if pushes == 1 { "" } else { "es" },
        );
        words!(
            "{steps} step{s} with {pushes} push{es}",
            "走 {steps} 格，其中推 {pushes} 次"
        )
    }
}

impl Solution {
    /// Makes this the solution that a search found. Its first `kept` steps, which were replayed
    /// before, stay.
    pub(crate) fn rewrite(
        &mut self,
        puzzle: &Puzzle,
        found: &fewest_search::Solution,
        kept: usize,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (rules, model) = (puzzle.inner(), puzzle.model());
        let (interpreter, mut memory) = (Interpreter::new(model, meter.clone()), meter.booking());
        let halted = |halt| rules.halted(halt);
        memory.grow(found.bytes())?;
        let mut paid = (1..).zip(&self.steps).filter(|(_, step)| step.cost > 0);
        let last_kept = kept.checked_sub(1).and_then(|last| paid.nth(last));
        self.truncate(puzzle, last_kept.map_or(0, |(count, _)| count));
        let Some((first, rest)) = found.path[kept..].split_first() else {
            return Err(rejected());
        };
        if !model.is_same(first, self.end().values()) {
            return Err(rejected());
        }
        for next in rest {
            let here = self.end().clone();
            let step = interpreter.step_to(here.values(), next).map_err(halted)?;
            let is_over = interpreter.is_goal(here.values()).map_err(halted)?;
            let step = step.filter(|_| !is_over).ok_or_else(rejected)?;
            for single in rules.spell_out(&here, &step) {
                self.push(puzzle, single, meter, &mut memory)?;
            }
        }
        let last_moves = interpreter.free_moves_to_goal(self.end().values());
        for id in last_moves.map_err(halted)?.ok_or_else(rejected)? {
            let (moves, to, cost) = (vec![id], model.after(self.end().values(), id), 0);
            self.push(puzzle, Step { moves, to, cost }, meter, &mut memory)?;
        }
        self.total_up(puzzle);
        (self.cost == found.cost).then_some(()).ok_or_else(rejected)
    }

    /// Keeps the first `count` moves.
    fn truncate(&mut self, puzzle: &Puzzle, count: usize) {
        self.steps.truncate(count);
        self.moves.truncate(count);
        self.states.truncate(count + 1);
        self.path.truncate(count + 1);
        if self.states.is_empty() {
            self.states.push(puzzle.inner().start().clone());
            self.path.push(puzzle.start());
        }
    }

    fn end(&self) -> &State {
        &self.states[self.steps.len()]
    }

    fn push(
        &mut self,
        puzzle: &Puzzle,
        step: Step,
        meter: &Meter,
        memory: &mut Booking,
    ) -> Result<(), Error> {
        let rules = puzzle.inner();
        let after = rules.after(self.end(), &step);
        let (text, position) = (
            rules.step_text_within(self.end(), &step, meter)?,
            rules.position_text(&after),
        );
        // Each of the four lists may be half empty, and each of their entries is an allocation.
        memory.grow(2 * step.bytes() + 160 + text.capacity() + position.capacity())?;
        meter.spend(100 + position.len() as u64)?;
        self.moves.push(text);
        self.path.push(position);
        self.states.push(after);
        self.steps.push(step);
        Ok(())
    }

    /// Fills in what follows from the moves.
    fn total_up(&mut self, puzzle: &Puzzle) {
        let (rules, steps) = (puzzle.inner(), &self.steps);
        self.notation = rules.notation_text(&self.states, steps);
        self.arrows = rules.arrows(&self.states, steps);
        self.length = steps.iter().filter(|step| step.cost > 0).count() as u64;
        self.cost = steps.iter().map(|step| step.cost).sum();
        let singles = Vec::from_iter(steps.iter().flat_map(|step| &step.moves).copied());
        let steps = singles.len() as u64;
        self.walk = rules.pushes(&singles).map(|pushes| Walk { steps, pushes });
    }

    /// What each move goes by in a list: its number, or that it is free.
    pub(crate) fn marks(&self) -> impl Iterator<Item = Words> {
        self.steps.iter().scan(0, |number, step| {
            *number += u64::from(step.cost > 0);
            Some(match step.cost {
                0 => words!("(free)", "（不计）"),
                _ => words!("{number}.", "{number}."),
            })
        })
    }
}

impl Puzzle {
    /// The solution that written moves make, such as one to draw. They are read as by
    /// [`Solver::verify`](crate::Solver::verify).
    ///
    /// # Errors
    /// If a move is illegal, or they do not end at a goal.
    pub fn read_solution(&self, moves: &[impl AsRef<str>]) -> Result<Solution, Error> {
        let meter = Meter::default();
        let options = ReadOptions {
            keeps_steps: true,
            ..ReadOptions::default()
        };
        let reading = self.inner().read(&as_lines(moves), options, &meter)?;
        let cause = match reading.failure {
            Some(failure) => failure.reason,
            None if reading.is_at_goal => {
                let (mut solution, mut memory) = (Solution::default(), meter.booking());
                solution.truncate(self, 0);
                for step in reading.steps {
                    solution.push(self, step, &meter, &mut memory)?;
                }
                solution.total_up(self);
                return Ok(solution);
            }
            None => words!("these moves do not reach the goal", "这些走法没有到达目标"),
        };
        Err(Error::new(cause).hint(words!("`verify` tells more", "可以用 `verify` 查看详情")))
    }

    /// Replays what a search found, and names its moves and positions.
    pub(crate) fn checked(&self, found: &fewest_search::Solution) -> Result<Solution, Error> {
        self.checked_within(found, &Meter::default())
    }

    /// As [`Self::checked`]. Where `meter` stops it, the error has an [`Error::limit`].
    pub(crate) fn checked_within(
        &self,
        found: &fewest_search::Solution,
        meter: &Meter,
    ) -> Result<Solution, Error> {
        let mut solution = Solution::default();
        solution.rewrite(self, found, 0, meter)?;
        Ok(solution)
    }
}

/// A list of moves as one answer.
pub(crate) fn as_lines(moves: &[impl AsRef<str>]) -> String {
    Vec::from_iter(moves.iter().map(AsRef::as_ref)).join("\n")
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
    use fewest_search::Searcher;
    use fewest_search::Verdict::Solved;

    #[test]
    fn a_solution_that_skips_a_move_or_misstates_its_cost_is_rejected() {
        let puzzle = Puzzle::load("ferry").unwrap();
        let Ok(Solved(found, _)) = fewest_search::solve(puzzle.model(), &Searcher::default())
        else {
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
