//! Scores an answer that a person or a program wrote.

use crate::answers::answer::optional_limit;
use crate::answers::solution::as_lines;
use crate::{
    Answer, Convention, Error, Label, Limit, Outcome, Puzzle, Solution, SolveOptions, Solver, Walk,
    Words, answers::phrases,
};
use fewest_puzzle::{ReadOptions, Reading, words};
use fewest_search::{DistanceOracle, Verdict};
use serde::{Serialize, Serializer};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// What an answer comes to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The puzzle asked about.
    #[serde(flatten)]
    pub label: Label,
    /// [`Outcome::Valid`], [`Outcome::Illegal`] or [`Outcome::Unfinished`]; or [`Outcome::Limit`]
    /// if a limit leaves that open.
    pub outcome: Outcome,
    /// The number of legal moves, once neighbours are joined as far as the metric allows.
    pub length: u64,
    /// What those cost.
    pub cost: u64,
    /// For Sokoban: their steps and pushes.
    #[serde(flatten)]
    pub walk: Option<Walk>,
    /// Whether this is a shortest solution; `None` if a limit stopped the search for one, or if
    /// the answer is rightly that there is none.
    pub shortest: Option<bool>,
    /// The cost of a shortest solution, where known: for a valid one, or a false "unsolvable".
    pub optimum: Option<u64>,
    /// For an unfinished one, the least cost from its end to a goal, where there is one and it
    /// is known.
    pub remaining: Option<u64>,
    /// For an illegal one, the first bad move as written, from 1.
    pub failed_at: Option<usize>,
    /// For an illegal one, whether it is wrong or only could not be read.
    pub fault: Option<AnswerFault>,
    /// The text that could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
    /// How it was read, where people write in more than one way.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "names")]
    pub conventions: Vec<Convention>,
    /// What left the outcome open.
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "optional_limit"
    )]
    pub limit: Option<Limit>,
    /// The verdict in words: the rule that is broken, or how far it is from the goal or the best.
    pub reason: String,
    /// Sentences that say what was assumed in reading the level.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Why an answer is [`Outcome::Illegal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AnswerFault {
    /// It was read, and breaks a rule or says something untrue.
    Rule,
    /// Part of it could not be read.
    Unreadable,
}

fn names<S: Serializer>(conventions: &[Convention], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(conventions.iter().map(|convention| convention.name()))
}

/// How [`Solver::verify_with`] reads and scores.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// These are taken. Otherwise each is tried, and the one that gets furthest is named.
    pub conventions: Vec<Convention>,
    /// Whether each written move is a whole one, which joins no other in a run.
    pub as_written: bool,
    /// Whether a puzzle gets only one search, however many answers it has and even if a limit
    /// stops that search. [`Verification::remaining`] is then left out.
    pub search_once: bool,
}

/// What is known of a puzzle's shortest solution.
#[derive(Clone, Copy)]
enum Optimum {
    Known(u64),
    Unsolvable,
    /// There is a solution of this cost, and no search has looked for a shorter one.
    AtMost(u64),
    Open {
        limit: Limit,
        least: u64,
        best: Option<u64>,
    },
}

/// What has been proven about a puzzle, kept so that scoring many answers searches once.
#[derive(Default)]
pub(crate) struct Proven {
    optimum: Mutex<Option<Optimum>>,
    distances: OnceLock<Mutex<DistanceOracle>>,
}

impl Puzzle {
    fn keep_optimum(&self, answer: &Answer<Solution>) -> Optimum {
        let optimum = match &answer.verdict {
            crate::Verdict::Found { solution, .. } => Optimum::AtMost(solution.cost),
            crate::Verdict::Solved(best) => Optimum::Known(best.cost),
            crate::Verdict::Limit {
                limit,
                lower_bound,
                best,
            } => Optimum::Open {
                limit: *limit,
                least: *lower_bound,
                best: best.as_ref().map(|best| best.cost),
            },
            crate::Verdict::Unsolvable | crate::Verdict::NoneInRange { .. } => Optimum::Unsolvable,
            crate::Verdict::Uncover(_) => unreachable!("hidden layers were refused"),
        };
        *lock(&self.proven().optimum).insert(optimum)
    }

    /// Lets answers be scored by what a search for a shortest solution has given.
    pub(crate) fn learn(&self, answer: &Answer<Solution>) {
        self.keep_optimum(answer);
    }

    /// Lets answers be scored by an optimum that was proven in another run.
    pub(crate) fn learn_optimum(&self, cost: u64) {
        lock(&self.proven().optimum).get_or_insert(Optimum::Known(cost));
    }

    /// What is known so far of how far its positions are from a goal.
    fn distances(&self) -> MutexGuard<'_, DistanceOracle> {
        let unknown = || Mutex::new(DistanceOracle::new(self.model()));
        lock(self.proven().distances.get_or_init(unknown))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Solver {
    /// Plays `moves` from the start and compares them with a shortest solution. They may be
    /// written as people write them, and an item may hold several, or a whole answer. The answer
    /// "unsolvable" is valid if it is proven.
    ///
    /// ```
    /// use fewest::{AnswerFault, Outcome, Puzzle, Solver};
    ///
    /// let score = Solver::new().verify(&Puzzle::load("ferry")?, &["1. The farmer takes the dog."])?;
    /// assert_eq!((score.outcome, score.failed_at), (Outcome::Illegal, Some(1)));
    /// assert_eq!(score.fault, Some(AnswerFault::Rule));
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
        self.verify_with(puzzle, &as_lines(moves), &VerifyOptions::default())
    }

    /// As [`Self::verify`], for an answer in one text.
    ///
    /// # Errors
    /// As for [`Self::verify`].
    pub fn verify_with(
        &self,
        puzzle: &Puzzle,
        answer: &str,
        options: &VerifyOptions,
    ) -> Result<Verification, Error> {
        let solver = self.started();
        solver.score(puzzle, solver.read(puzzle, answer, options), options)
    }

    /// The first half of [`Self::verify_with`], which needs no search.
    pub(crate) fn read(
        &self,
        puzzle: &Puzzle,
        answer: &str,
        options: &VerifyOptions,
    ) -> Result<Reading, Error> {
        let options = ReadOptions {
            conventions: &options.conventions,
            is_as_written: options.as_written,
            keeps_steps: false,
        };
        puzzle.inner().read(answer, options, &self.budget().meter())
    }

    /// Its second half.
    pub(crate) fn score(
        &self,
        puzzle: &Puzzle,
        reading: Result<Reading, Error>,
        options: &VerifyOptions,
    ) -> Result<Verification, Error> {
        puzzle.check_nothing_hidden()?;
        puzzle.inner().check_has_task()?;
        let mut scorer = Scorer {
            solver: self,
            puzzle,
            options,
            score: Verification {
                label: puzzle.label().clone(),
                outcome: Outcome::Illegal,
                length: 0,
                cost: 0,
                walk: None,
                shortest: Some(false),
                optimum: None,
                remaining: None,
                failed_at: None,
                fault: None,
                unreadable: None,
                conventions: Vec::new(),
                limit: None,
                reason: String::new(),
                notes: puzzle.assumptions(self.lang),
            },
        };
        let reason = reading
            .and_then(|reading| scorer.judge(&reading))
            .or_else(|error| {
                let unread = words!("The answer is not scored.", "这个答案尚未判定。");
                error
                    .limit()
                    .map(|limit| scorer.stopped(limit, unread))
                    .ok_or(error)
            })?;
        let reason = reason.get(self.lang).to_owned();
        Ok(Verification {
            reason,
            ..scorer.score
        })
    }
}

/// Fills in one score. Each method gives the reason.
struct Scorer<'a> {
    solver: &'a Solver,
    puzzle: &'a Puzzle,
    options: &'a VerifyOptions,
    score: Verification,
}

impl Scorer<'_> {
    fn judge(&mut self, reading: &Reading) -> Result<Words, Error> {
        if reading.claims_unsolvable {
            return self.claim_of_none();
        }
        let (score, steps) = (&mut self.score, reading.moves);
        (score.length, score.cost) = (reading.length, reading.cost);
        score.walk = reading.pushes.map(|pushes| Walk { steps, pushes });
        score.conventions.clone_from(&reading.conventions);
        let verdict = match &reading.failure {
            Some(failure) => {
                score.failed_at = Some(failure.index + 1);
                score.unreadable.clone_from(&failure.unread);
                score.fault = Some(
                    failure
                        .unread
                        .as_ref()
                        .map_or(AnswerFault::Rule, |_| AnswerFault::Unreadable),
                );
                let why = failure.reason.clone();
                phrases::sentence(&words!("Not a solution: {why}", "不是有效的解：{why}", why))
            }
            None if reading.is_at_goal => self.finished()?,
            None => self.unfinished(reading)?,
        };
        let conventions = reading.conventions.iter().map(|it| it.words());
        Ok(Words::join(
            [verdict].into_iter().chain(conventions),
            " ",
            "",
        ))
    }

    fn size(&self) -> Words {
        phrases::size(
            self.score.length,
            self.score.cost,
            self.puzzle.has_unit_costs(),
        )
    }

    fn amount(&self, cost: u64) -> Words {
        phrases::cost(cost, self.puzzle.has_unit_costs())
    }

    fn stopped(&mut self, limit: Limit, open: Words) -> Words {
        let score = &mut self.score;
        (score.outcome, score.limit, score.shortest) = (Outcome::Limit, Some(limit), None);
        words!(
            "{stopped} {open}",
            "{stopped}{open}",
            stopped = phrases::stopped(limit),
            open
        )
    }

    /// With `any`, it is enough to know whether there is a solution.
    fn optimum(&self, any: bool) -> Result<Optimum, Error> {
        let kept = *lock(&self.puzzle.proven().optimum);
        let is_final = |kept: &Optimum| match kept {
            Optimum::Known(_) | Optimum::Unsolvable => true,
            Optimum::AtMost(_) => any,
            Optimum::Open { .. } => self.options.search_once,
        };
        if let Some(optimum) = kept.filter(is_final) {
            return Ok(optimum);
        }
        let answer = (self.solver).solve_with(self.puzzle, &SolveOptions::new().any(any))?;
        Ok(self.puzzle.keep_optimum(&answer))
    }

    fn claim_of_none(&mut self) -> Result<Words, Error> {
        let cost = match self.optimum(true)? {
            Optimum::Unsolvable => {
                (self.score.outcome, self.score.shortest) = (Outcome::Valid, None);
                return Ok(words!(
                    "Valid: it is proven that there is no solution.",
                    "正确：已证明无解。"
                ));
            }
            Optimum::Open {
                limit, best: None, ..
            } => {
                let open = words!(
                    "Whether there is a solution is still open.",
                    "尚不知道是否有解。"
                );
                return Ok(self.stopped(limit, open));
            }
            Optimum::Known(cost) => *self.score.optimum.insert(cost),
            Optimum::AtMost(cost)
            | Optimum::Open {
                best: Some(cost), ..
            } => cost,
        };
        self.score.fault = Some(AnswerFault::Rule);
        Ok(words!(
            "Not right: it can be solved with {size}.",
            "不正确：这道题有解，用 {size} 即可。",
            size = self.amount(cost)
        ))
    }

    fn finished(&mut self) -> Result<Words, Error> {
        let own = self.score.cost;
        let (least, most) = match self.optimum(false)? {
            Optimum::AtMost(cost) => (0, cost.min(own)),
            Optimum::Known(cost) => (cost, cost),
            Optimum::Open { least, best, .. } => (least, best.map_or(own, |best| best.min(own))),
            Optimum::Unsolvable => (u64::MAX, u64::MAX),
        };
        if own < least {
            return Err(crate::answers::solution::bug(words!(
                "these moves are legal, and beat what the search proved",
                "这些走法是合法的，却比搜索所证明的结果更好"
            )));
        }
        let (size, best, excess) = (self.size(), self.amount(least), own - most);
        let score = &mut self.score;
        score.outcome = Outcome::Valid;
        score.optimum = (least == most).then_some(least);
        score.shortest = (least == most || most < own).then_some(most == own);
        let verdict = match (score.shortest, score.optimum) {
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
        };
        let walk = score
            .walk
            .map(|walk| words!(" That is {walk}.", "即{walk}。", walk = walk.words()));
        Ok(verdict.then(walk.unwrap_or_default()))
    }

    fn unfinished(&mut self, reading: &Reading) -> Result<Words, Error> {
        self.score.outcome = Outcome::Unfinished;
        let hint = || {
            self.puzzle
                .distances()
                .hint(reading.end.values(), &self.solver.budget())
        };
        let hint = (!self.options.search_once).then(hint).transpose();
        let rest = match hint.map_err(|fault| self.puzzle.fault(fault))? {
            None => words!("the goal is not reached", "还没有到达目标"),
            Some(Verdict::Solved(hint, _)) => match *self.score.remaining.insert(hint.cost) {
                0 => words!("the goal still needs free moves", "还差几步不计步数的走法"),
                cost => words!(
                    "the goal still needs {far}",
                    "离目标还差 {far}",
                    far = self.amount(cost)
                ),
            },
            Some(Verdict::Stopped(stop)) => words!(
                "the goal still needs at least {far}",
                "离目标至少还差 {far}",
                far = self.amount(stop.lower_bound.max(1))
            ),
            Some(_) => words!("the goal can no longer be reached", "已经无法到达目标"),
        };
        Ok(words!(
            "Unfinished: after {size}, {rest}.",
            "未完成：已走 {size}，{rest}。",
            size = self.size(),
            rest
        ))
    }
}
