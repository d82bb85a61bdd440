//! A solution's moves without its positions, which are worked out again when they are needed.
//!
//! A solution may have millions of moves, and a position thousands of variables.

use crate::Puzzle;
use fewest_model::{Cost, MoveId, Step};
use fewest_puzzle::State;

/// Legal steps from a start, at 24 bytes each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trail {
    start: Option<State>,
    moves: Vec<MoveId>,
    /// For each step: where its part of `moves` ends, and its cost.
    steps: Vec<(usize, Cost)>,
}

impl Trail {
    pub fn push(&mut self, step: &Step) {
        self.moves.extend(&step.moves);
        self.steps.push((self.moves.len(), step.cost));
    }

    /// Keeps the first `count` steps from the puzzle's start, and gives the position after them.
    pub fn truncate(&mut self, puzzle: &Puzzle, count: usize) -> State {
        self.steps.truncate(count);
        (self.moves).truncate(self.steps.last().map_or(0, |&(end, _)| end));
        self.start = Some(puzzle.inner().start().clone());
        self.states(puzzle).last().expect("it has a start")
    }

    /// The model's moves, of all steps.
    pub fn moves(&self) -> &[MoveId] {
        &self.moves
    }

    /// One for each step. A free one costs 0.
    pub fn costs(&self) -> impl ExactSizeIterator<Item = Cost> {
        self.steps.iter().map(|&(_, cost)| cost)
    }

    /// Each step between the position before it and the one after. `puzzle` may start elsewhere.
    pub fn turns(&self, puzzle: &Puzzle) -> impl Iterator<Item = (State, Step, State)> {
        let (mut here, mut made) = (self.start.clone(), 0);
        self.steps.iter().map_while(move |&(end, cost)| {
            let before = here.take()?;
            let moves = self.moves[std::mem::replace(&mut made, end)..end].to_vec();
            let make = |at: Vec<_>, &id| puzzle.inner().model_of_rules().after(&at, id);
            let to = moves.iter().fold(before.values().to_vec(), make);
            let step = Step { moves, to, cost };
            let after = here.insert(puzzle.inner().after(&before, &step)).clone();
            Some((before, step, after))
        })
    }

    /// The start, and the position after each step.
    pub fn states(&self, puzzle: &Puzzle) -> impl Iterator<Item = State> {
        let later = self.turns(puzzle).map(|(.., after)| after);
        self.start.clone().into_iter().chain(later)
    }
}
