//! Scores a solution that a person or a program wrote.

use crate::trodden::Trodden;
use crate::{Error, Label, Outcome, Puzzle, Solver, Words, phrases};
use fewest_model::Value;
use fewest_puzzle::words;
use fewest_search::{Distances, Verdict};
use serde::Serialize;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// What written moves come to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The puzzle asked about.
    #[serde(flatten)]
    pub label: Label,
    /// [`Outcome::Valid`], [`Outcome::Illegal`] or [`Outcome::Unfinished`].
    pub outcome: Outcome,
    /// The number of legal moves, once neighbours are joined as far as the metric allows.
    pub length: u64,
    /// What those cost.
    pub cost: u64,
    /// Whether this is a shortest solution; `None` if a limit stopped the search for one.
    pub shortest: Option<bool>,
    /// For a valid solution, the cost of a shortest one, where known.
    pub optimum: Option<u64>,
    /// For an unfinished one, the least cost from its end to a goal, where there is one and it
    /// is known.
    pub remaining: Option<u64>,
    /// For an illegal one, the first bad move as written, from 1.
    pub failed_at: Option<usize>,
    /// The verdict in words: the rule that is broken, or how far it is from the goal or the best.
    pub reason: String,
}

/// What has been proven about a puzzle, kept so that scoring many candidates searches once.
#[derive(Default)]
pub(crate) struct Proven {
    optimum: OnceLock<u64>,
    trodden: Mutex<Trodden>,
    distances: OnceLock<Mutex<Distances>>,
}

impl Puzzle {
    /// What is known so far of how far its positions are from a goal.
    fn distances(&self) -> MutexGuard<'_, Distances> {
        let unknown = || Mutex::new(Distances::new(self.model()));
        lock(self.proven().distances.get_or_init(unknown))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Solver {
    /// Plays `moves` from the start and compares them with a shortest solution. An item may hold
    /// several moves with white space between, and a run may be written move by move.
    ///
    /// ```
    /// use fewest::{Outcome, Puzzle, Solver};
    ///
    /// let score = Solver::new().verify(&Puzzle::load("ferry")?, &["farmer+dog"])?;
    /// assert_eq!((score.outcome, score.failed_at), (Outcome::Illegal, Some(1)));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an expression of the puzzle fails. A move that cannot be read is only illegal.
    pub fn verify(
        &self,
        puzzle: &Puzzle,
        moves: &[impl AsRef<str>],
    ) -> Result<Verification, Error> {
        let walk = lock(&puzzle.proven().trodden).walk(puzzle, &puzzle.split(moves))?;
        let mut score = Verification {
            label: puzzle.label().clone(),
            outcome: Outcome::Illegal,
            length: walk.length,
            cost: walk.cost,
            shortest: Some(false),
            optimum: None,
            remaining: None,
            failed_at: None,
            reason: String::new(),
        };
        let end = walk.end.values();
        let reason = if let Some(failure) = walk.failure {
            score.failed_at = Some(failure.index + 1);
            let why = failure.reason;
            phrases::sentence(&words!("Not a solution: {why}", "不是有效的解：{why}", why))
        } else if puzzle
            .model()
            .is_goal(end)
            .map_err(|fault| puzzle.fault(fault))?
        {
            self.score_finished(puzzle, &mut score)?
        } else {
            self.score_unfinished(puzzle, end, &mut score)?
        };
        score.reason = reason.get(self.lang).to_owned();
        Ok(score)
    }

    fn score_finished(&self, puzzle: &Puzzle, score: &mut Verification) -> Result<Words, Error> {
        score.outcome = Outcome::Valid;
        let (least, most) = self.optimum_bounds(puzzle, score.cost)?;
        score.optimum = (least == most).then_some(least);
        score.shortest = (least == most || most < score.cost).then_some(most == score.cost);
        let unit_costs = puzzle.model().has_unit_costs();
        let size = phrases::size(score.length, score.cost, unit_costs);
        let (best, excess) = (phrases::cost(least, unit_costs), score.cost - most);
        Ok(match (score.shortest, score.optimum) {
            (Some(true), _) => words!(
                "Valid and shortest: {size}.",
                "正确，而且最短：{size}。",
                size
            ),
            (_, Some(_)) => words!(
                "Valid: {size}, {excess} more than the shortest ({best}).",
                "正确：{size}，比最短解多 {excess}（最短只需 {best}）。",
                size,
                best
            ),
            (Some(false), None) => words!(
                "Valid: {size}, at least {excess} more than the shortest.",
                "正确：{size}，比最短解至少多 {excess}。",
                size
            ),
            (None, None) => words!(
                "Valid: {size}. A limit stopped the search for a shorter solution.",
                "正确：{size}。搜索因达到限制而停止，尚不知道是否最短。",
                size
            ),
        })
    }

    /// The least and the most that a shortest solution can cost, given one that costs `known`.
    fn optimum_bounds(&self, puzzle: &Puzzle, known: u64) -> Result<(u64, u64), Error> {
        let kept = &puzzle.proven().optimum;
        let found = match kept.get() {
            Some(&optimum) => (optimum, optimum),
            None => match self.solve(puzzle)?.verdict {
                crate::Verdict::Solved(best) => (*kept.get_or_init(|| best.cost), best.cost),
                crate::Verdict::Limit {
                    lower_bound, best, ..
                } => (lower_bound, best.map_or(known, |best| best.cost)),
                _ => (u64::MAX, u64::MAX),
            },
        };
        match found {
            (least, most) if least <= known => Ok((least, most.min(known))),
            _ => Err(crate::solution::bug(words!(
                "these moves are legal, and beat what the search proved",
                "这些走法是合法的，却比搜索所证明的结果更好"
            ))),
        }
    }

    fn score_unfinished(
        &self,
        puzzle: &Puzzle,
        end: &[Value],
        score: &mut Verification,
    ) -> Result<Words, Error> {
        score.outcome = Outcome::Unfinished;
        let hint = puzzle.distances().hint(end, &self.budget());
        let unit_costs = puzzle.model().has_unit_costs();
        let rest = match hint.map_err(|fault| puzzle.fault(fault))? {
            Verdict::Solved(hint, _) => {
                score.remaining = Some(hint.cost);
                let far = phrases::cost(hint.cost, unit_costs);
                words!("the goal still needs {far}", "离目标还差 {far}", far)
            }
            Verdict::Stopped(stop) => {
                let far = phrases::cost(stop.lower_bound.max(1), unit_costs);
                words!(
                    "the goal still needs at least {far}",
                    "离目标至少还差 {far}",
                    far
                )
            }
            _ => words!("the goal can no longer be reached", "已经无法到达目标"),
        };
        let size = phrases::size(score.length, score.cost, unit_costs);
        Ok(words!(
            "Unfinished: after {size}, {rest}.",
            "未完成：已走 {size}，{rest}。",
            size,
            rest
        ))
    }
}
