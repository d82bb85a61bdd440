//! Solutions as people see them. None is made without a replay through the plain interpreter.

use crate::answers::trail::Trail;
use crate::{Error, Puzzle, Solver};
use fewest_model::{Attempt, Cost, Interpreter, Meter, MoveId, Step, Value};
use fewest_puzzle::{ReadOptions, State, Words, words};
use serde::{Serialize, Serializer};
use std::borrow::Cow;

/// A solution that takes about this many bytes is long.
const LONG_SOLUTION: usize = 1 << 20;
/// What a move's two texts take beside the position in them.
const MOVE_BYTES: usize = 100;

/// A legal way from the start to a goal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    pub notation: Option<String>,
    /// The moves as a line of arrows, where one piece walks and there is no `notation`.
    pub arrows: Option<String>,
    /// For Sokoban: both of its counts, whichever is the length.
    pub walk: Option<Walk>,
    /// A step for each of `moves`.
    pub(crate) trail: Trail,
    deferred: Deferred,
}

/// The puzzle, where `moves` and `path` are left empty and are worked out as they are printed.
#[derive(Clone, Debug, Default)]
struct Deferred(Option<Puzzle>);

impl PartialEq for Deferred {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_some() == other.0.is_some()
    }
}

impl Eq for Deferred {}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record<'a> {
            length: u64,
            cost: u64,
            #[serde(serialize_with = "moves")]
            moves: &'a Solution,
            #[serde(serialize_with = "path")]
            path: &'a Solution,
            #[serde(skip_serializing_if = "Option::is_none")]
            notation: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            arrows: Option<&'a str>,
            #[serde(flatten)]
            walk: Option<Walk>,
        }
        fn moves<S: Serializer>(solution: &Solution, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(solution.texts())
        }
        fn path<S: Serializer>(solution: &Solution, serializer: S) -> Result<S::Ok, S::Error> {
            let Some(puzzle) = &solution.deferred.0 else {
                return solution.path.serialize(serializer);
            };
            let states = solution.trail.states(puzzle);
            serializer.collect_seq(states.map(|state| puzzle.inner().position_text(&state)))
        }
        let record = Record {
            length: self.length,
            cost: self.cost,
            moves: self,
            path: self,
            notation: self.notation.as_deref(),
            arrows: self.arrows.as_deref(),
            walk: self.walk,
        };
        record.serialize(serializer)
    }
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
    /// Makes this a solution that a search found at `cost`. Its first `kept` paid steps, which were
    /// replayed before, stay, and `path` goes on from where they end. If it is long and will only
    /// be printed, it is [deferred](Self::defer).
    ///
    /// No limit stops this, so that a solution is never lost. It does again, more plainly, a part
    /// of what the search did within its limits.
    pub(crate) fn rewrite(
        &mut self,
        puzzle: &Puzzle,
        kept: usize,
        path: impl IntoIterator<Item = impl AsRef<[Value]>>,
        cost: Cost,
        only_printed: bool,
    ) -> Result<(), Error> {
        let (rules, model) = (puzzle.inner(), puzzle.inner().model_of_rules());
        let interpreter = Interpreter::new(model, Meter::default());
        let halted = |halt| rules.halted(halt);
        let mut paid = (1..).zip(self.trail.costs()).filter(|&(_, cost)| cost > 0);
        let last_kept = kept.checked_sub(1).and_then(move |last| paid.nth(last));
        let mut here = self.truncate(puzzle, last_kept.map_or(0, |(count, _)| count));
        let mut path = path.into_iter();
        if !(path.next()).is_some_and(|first| model.is_same(first.as_ref(), here.values())) {
            return Err(rejected());
        }
        for next in path {
            let step = (interpreter.step_to(here.values(), next.as_ref())).map_err(halted)?;
            let is_over = interpreter.is_goal(here.values()).map_err(halted)?;
            let step = step.filter(|_| !is_over).ok_or_else(rejected)?;
            for single in rules.spell_out(&here.clone(), &step) {
                self.push(puzzle, &mut here, &single)?;
                let bytes = self.moves.len() * (MOVE_BYTES + size_of_val(here.values()));
                if only_printed && bytes > LONG_SOLUTION {
                    self.defer(puzzle);
                }
            }
        }
        let last_moves = interpreter.free_moves_to_goal(here.values());
        for id in last_moves.map_err(halted)?.ok_or_else(rejected)? {
            let (moves, to, cost) = (vec![id], model.after(here.values(), id), 0);
            self.push(puzzle, &mut here, &Step { moves, to, cost })?;
        }
        self.total_up(puzzle);
        (self.cost == cost).then_some(()).ok_or_else(rejected)
    }

    /// From now on `moves` and `path` are empty, though its JSON and [`Self::texts`] are whole.
    fn defer(&mut self, puzzle: &Puzzle) {
        (self.moves, self.path) = Default::default();
        self.deferred = Deferred(Some(puzzle.clone()));
    }

    pub(crate) fn is_deferred(&self) -> bool {
        self.deferred.0.is_some()
    }

    /// The number of moves, free ones too.
    pub(crate) fn move_count(&self) -> usize {
        self.moves.len().max(self.trail.costs().len())
    }

    /// The text of each move.
    pub(crate) fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let deferred = self.deferred.0.iter().flat_map(|puzzle| {
            let turns = self.trail.turns(puzzle);
            turns.map(|(before, step, _)| puzzle.inner().step_text(&before, &step).into())
        });
        self.moves.iter().map(Cow::from).chain(deferred)
    }

    /// Keeps the first `count` moves, and gives the position after them.
    fn truncate(&mut self, puzzle: &Puzzle, count: usize) -> State {
        self.moves.truncate(count);
        self.path.truncate(count + 1);
        if self.path.is_empty() && !self.is_deferred() {
            self.path.push(puzzle.start());
        }
        self.trail.truncate(puzzle, count)
    }

    /// Makes a step from `here`, which is where the solution ends.
    fn push(&mut self, puzzle: &Puzzle, here: &mut State, step: &Step) -> Result<(), Error> {
        let rules = puzzle.inner();
        let after = rules.after(here, step);
        if !self.is_deferred() {
            (self.moves).push(rules.step_text_within(here, step, &Meter::default())?);
            let mut position = rules.position_text(&after);
            position.shrink_to_fit();
            self.path.push(position);
        }
        *here = after;
        self.trail.push(step);
        Ok(())
    }

    /// Fills in what follows from the moves.
    fn total_up(&mut self, puzzle: &Puzzle) {
        let (rules, trail) = (puzzle.inner(), &self.trail);
        let steps = || trail.turns(puzzle).map(|(before, step, _)| (before, step));
        self.notation = rules.notation_text(steps());
        self.arrows = rules.arrows(steps());
        self.length = trail.costs().filter(|&cost| cost > 0).count() as u64;
        self.cost = trail.costs().sum();
        let steps = trail.moves().len() as u64;
        self.walk = (rules.pushes(trail.moves())).map(|pushes| Walk { steps, pushes });
    }

    /// What each move goes by in a list: its number, or that it is free.
    pub(crate) fn marks(&self) -> impl Iterator<Item = Words> {
        self.trail.costs().scan(0, |number, cost| {
            *number += u64::from(cost > 0);
            Some(match cost {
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
                let mut solution = Solution::default();
                let mut here = solution.truncate(self, 0);
                for step in &reading.steps {
                    solution.push(self, &mut here, step)?;
                }
                solution.total_up(self);
                return Ok(solution);
            }
            None => words!("these moves do not reach the goal", "这些走法没有到达目标"),
        };
        Err(Error::new(cause).hint(words!("`verify` tells more", "可以用 `verify` 查看详情")))
    }

    /// Replays moves that need not end at a goal, and gives where they do end.
    pub(crate) fn partial_solution(&self, moves: &[MoveId]) -> Result<(Solution, State), Error> {
        let (model, fault) = (self.model(), |fault| self.fault(fault));
        let mut solution = Solution::default();
        let mut here = solution.truncate(self, 0);
        for &id in moves {
            let Attempt::Made(to) = model.attempt(here.values(), id).map_err(fault)? else {
                return Err(rejected());
            };
            let (moves, cost) = (vec![id], model.cost(here.values(), id).map_err(fault)?);
            solution.push(self, &mut here, &Step { moves, to, cost })?;
        }
        solution.total_up(self);
        Ok((solution, here))
    }

    /// Replays what a search found, and names its moves and positions.
    pub(crate) fn checked(&self, found: fewest_search::Solution) -> Result<Solution, Error> {
        let mut solution = Solution::default();
        solution.rewrite(self, 0, found.path, found.cost, false)?;
        Ok(solution)
    }
}

impl Solver {
    /// As [`Puzzle::checked`], in as little memory as this solver's caller allows.
    pub(crate) fn replay(
        &self,
        puzzle: &Puzzle,
        found: fewest_search::Solution,
    ) -> Result<Solution, Error> {
        if found.bytes() > LONG_SOLUTION {
            self.take_stock();
        }
        let mut solution = Solution::default();
        solution.rewrite(puzzle, 0, found.path, found.cost, self.only_prints)?;
        Ok(solution)
    }
}

/// A list of moves as one answer.
pub(crate) fn as_lines(moves: &[impl AsRef<str>]) -> String {
    Vec::from_iter(moves.iter().map(AsRef::as_ref)).join("\n")
}

pub(crate) fn rejected() -> Error {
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
        assert_eq!(puzzle.checked(found.clone()).unwrap().length, 7);
        let mut cheaper = found.clone();
        cheaper.cost -= 1;
        assert!(puzzle.checked(cheaper.clone()).is_err());
        cheaper.path.remove(3);
        assert!(puzzle.checked(cheaper).is_err());
    }
}
