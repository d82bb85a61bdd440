//! Solutions, one at a time.

use crate::{
    Answer, Error, Lang, Limit, Moves, Puzzle, Scope, Solution, Solver, Verdict, answers::phrases,
    words,
};
use fewest_model::{Meter, Position};
use fewest_search::Halt;
use std::iter::FusedIterator;

/// The work of listing a solution, for each of its moves, in the units of a [`Meter`].
const WORK_PER_MOVE: u64 = 100;

/// Solutions, fewest moves first, each once. They are found as they are asked for.
///
/// Every item is [`Verdict::Solved`], except that the last is [`Verdict::Limit`] if the list is
/// cut short, and that where there are no solutions the only item says why.
pub struct Solutions {
    puzzle: Puzzle,
    lang: Lang,
    /// Ends the list between two solutions, so that none is found and then lost.
    meter: Meter,
    only_prints: bool,
    /// What comes next, with the last solution in it while there are more.
    answer: Option<Answer<Solution>>,
    rest: Option<fewest_search::Solutions>,
    /// The path of the last solution, as the search gave it.
    last_path: Vec<Position>,
    /// Whether no solution is cheaper than the first, and so that one's cost is a lower bound.
    first_is_cheapest: bool,
    least_cost: u64,
}

impl Solver {
    /// Lists the solutions in `scope`. A timeout runs from this call to the end of the list.
    ///
    /// # Errors
    /// If an expression of the puzzle fails in a position that the search meets.
    pub fn list(&self, puzzle: &Puzzle, scope: Scope) -> Result<Solutions, Error> {
        puzzle.check_nothing_hidden()?;
        let found = fewest_search::list(puzzle.model(), scope, &self.budget());
        let mut rest = None;
        let mut answer = self.answer(puzzle, scope, found, |solutions| {
            rest = Some(solutions);
            Ok(Solution::default())
        })?;
        if rest.is_some() && scope.moves != Moves::Shortest {
            answer.proof = phrases::as_asked(scope).get(self.lang).to_owned();
        }
        Ok(Solutions {
            puzzle: puzzle.clone(),
            lang: self.lang,
            meter: self.budget().meter(),
            only_prints: self.only_prints,
            answer: Some(answer),
            rest,
            last_path: Vec::new(),
            first_is_cheapest: scope.moves == Moves::Shortest || puzzle.model().has_unit_costs(),
            least_cost: 0,
        })
    }
}

impl Solutions {
    /// Neighbours in the list mostly begin alike, so only the part that differs is replayed.
    fn advance(&mut self, found: fewest_search::Solution) -> Result<(), Error> {
        let pairs = self.last_path.iter().zip(&found.path);
        let shared = pairs.take_while(|(last, new)| last == new).count();
        if let Some(Verdict::Solved(solution)) = self.answer.as_mut().map(|a| &mut a.verdict) {
            let kept = shared.saturating_sub(1);
            let path = &found.path[kept..];
            solution.rewrite(&self.puzzle, kept, path, found.cost, self.only_prints)?;
        }
        if self.last_path.is_empty() && self.first_is_cheapest {
            self.least_cost = found.cost;
        }
        self.last_path = found.path;
        Ok(())
    }

    fn cut_short(&self, mut answer: Answer<Solution>, limit: Limit) -> Answer<Solution> {
        answer.verdict = Verdict::Limit {
            limit,
            lower_bound: self.least_cost,
            best: None,
        };
        let stopped = phrases::stopped(limit);
        let proof = words!(
            "{stopped} There may be more solutions.",
            "{stopped}可能还有更多的解。",
            stopped
        );
        answer.proof = proof.get(self.lang).to_owned();
        answer
    }
}

impl Iterator for Solutions {
    type Item = Result<Answer<Solution>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(rest) = &mut self.rest else {
            return self.answer.take().map(Ok);
        };
        let next = match (self.meter).spend(WORK_PER_MOVE * self.last_path.len() as u64) {
            Ok(()) => rest.next(),
            Err(limit) => Some(Err(limit.into())),
        };
        let last = match next {
            Some(Ok(found)) => match self.advance(found) {
                Ok(()) => return self.answer.clone().map(Ok),
                Err(error) => Some(Err(error)),
            },
            Some(Err(Halt::Fault(fault))) => Some(Err(self.puzzle.fault(fault))),
            Some(Err(Halt::Limit(limit))) => {
                (self.answer.take()).map(|answer| Ok(self.cut_short(answer, limit)))
            }
            None => None,
        };
        (self.answer, self.rest) = (None, None);
        last
    }
}

impl FusedIterator for Solutions {}

impl std::fmt::Debug for Solutions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Solutions");
        fields.field("puzzle", &self.puzzle).finish_non_exhaustive()
    }
}
