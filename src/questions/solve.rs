//! One solution, and the words for what a search proved.

use crate::{
    Answer, Error, Moves, Puzzle, Scope, Site, Solution, Solver, Verdict, Words, answers::phrases,
    words,
};
use fewest_model::{Fault, Proof};
use fewest_search::{Stop, Verdict as Found};

/// Which solution [`Solver::solve_with`] is to find. The default is a shortest one.
///
/// ```
/// use fewest::{Puzzle, SolveOptions, Solver};
///
/// let answer = Solver::new().solve_with(&Puzzle::load("hanoi")?, &SolveOptions::new().any(true))?;
/// assert!(answer.best().is_some());
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    scope: Scope,
    any: bool,
    site: Site,
}

impl SolveOptions {
    /// A shortest solution.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for a cheapest solution among those in `scope`.
    #[must_use]
    pub fn scope(mut self, scope: Scope) -> Self {
        self.scope = scope;
        self
    }

    /// Stops at the first reasonable solution. The verdict is then [`Verdict::Found`], or
    /// [`Verdict::Solved`] if it happens to be proven. With a range of lengths it changes nothing.
    #[must_use]
    pub fn any(mut self, any: bool) -> Self {
        self.any = any;
        self
    }

    /// Keeps the layers at `site`. With a folder or hosts, the search is breadth-first from the
    /// start, and so is only for a shortest solution.
    #[must_use]
    pub fn site(mut self, site: Site) -> Self {
        self.site = site;
        self
    }
}

impl Solver {
    /// Finds a shortest solution, or proves that there is none. Where layers are hidden, it gives
    /// [`Verdict::Uncover`].
    ///
    /// # Errors
    /// If an expression of the puzzle fails in a position that the search meets.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Answer<Solution>, Error> {
        self.solve_with(puzzle, &SolveOptions::new())
    }

    /// Finds a solution as `options` say.
    ///
    /// # Errors
    /// As for [`Self::solve`]; with a site, as for [`Self::explore_with`].
    pub fn solve_with(
        &self,
        puzzle: &Puzzle,
        options: &SolveOptions,
    ) -> Result<Answer<Solution>, Error> {
        if puzzle.has_hidden()
            && options.scope.moves == Moves::Shortest
            && options.site.is_in_memory()
        {
            return self.started().uncover(puzzle);
        }
        puzzle.check_nothing_hidden()?;
        if !options.site.is_in_memory() {
            return match options.scope.moves == Moves::Shortest && !options.any {
                true => self.solve_in_layers(puzzle, &options.site),
                false => Err(Site::only_for_one_search()),
            };
        }
        let solver = self.started();
        solver.take_stock();
        let (scope, searcher) = (options.scope, &solver.budget());
        let found = match scope.moves {
            Moves::Shortest if options.any => fewest_search::solve_any(puzzle.model(), searcher),
            _ => fewest_search::solve_within(puzzle.model(), scope, searcher),
        };
        solver.answer(puzzle, scope, found, |found| solver.replay(puzzle, found))
    }

    /// Puts a search's verdict in the puzzle's terms.
    pub(crate) fn answer<Raw, T>(
        &self,
        puzzle: &Puzzle,
        scope: Scope,
        found: Result<Found<Raw>, Fault>,
        convert: impl FnOnce(Raw) -> Result<T, Error>,
    ) -> Result<Answer<T>, Error> {
        puzzle.inner().check_has_task()?;
        let (verdict, proof) = match found.map_err(|fault| puzzle.fault(fault))? {
            Found::Solved(raw, proof) => (
                Verdict::Solved(convert(raw)?),
                why_solved(puzzle, scope, &proof),
            ),
            Found::Unproven(solution, lower_bound) => {
                let least = phrases::cost(lower_bound, puzzle.model().has_unit_costs());
                let solution = Box::new(self.replay(puzzle, solution)?);
                let proof = words!(
                    "Not proven shortest: any solution needs at least {least}.",
                    "未证明最短：任何解都至少需要 {least}。",
                    least
                );
                (
                    Verdict::Found {
                        solution,
                        lower_bound,
                    },
                    proof,
                )
            }
            Found::Unsolvable(proof) => (Verdict::Unsolvable, self.why_unsolvable(puzzle, &proof)),
            Found::NoneInRange { shortest, longest } => (
                Verdict::NoneInRange { shortest, longest },
                phrases::none_in_range(scope, shortest, longest),
            ),
            Found::Stopped(stop) => stopped(self, puzzle, stop)?,
        };
        Ok(Answer {
            notes: self.notes(puzzle, &verdict),
            label: puzzle.label().clone(),
            verdict,
            proof: proof.get(self.lang).to_owned(),
            proof_words: proof,
            zero: None,
        })
    }
}

fn why_solved(puzzle: &Puzzle, scope: Scope, proof: &Proof) -> Words {
    let range = phrases::range(scope.moves);
    match (scope.moves, puzzle.model().has_unit_costs()) {
        (Moves::Shortest, _) | (Moves::AtMost(_), true) => {
            let why = puzzle.inner().proof_words(proof, true);
            words!("Proven shortest: {why}.", "已证明最短：{why}。", why)
        }
        (_, true) => phrases::as_asked(scope),
        (_, false) => words!(
            "Proven cheapest among the solutions of {range}.",
            "已证明在{range}的解中代价最小。",
            range
        ),
    }
}

/// The verdict of a search that a limit ended, and what it had proven.
fn stopped<T>(solver: &Solver, puzzle: &Puzzle, stop: Stop) -> Result<(Verdict<T>, Words), Error> {
    let unit_costs = puzzle.model().has_unit_costs();
    let best = (stop.best.map(|best| solver.replay(puzzle, best))).transpose()?;
    let upper = best.as_ref().map_or_else(Words::default, |best| {
        phrases::best_found(best.cost, unit_costs)
    });
    let lower = phrases::proven_so_far(stop.limit, stop.lower_bound, unit_costs);
    let verdict = Verdict::Limit {
        limit: stop.limit,
        lower_bound: stop.lower_bound,
        best: best.map(Box::new),
    };
    Ok((
        verdict,
        words!("{lower}{upper}", "{lower}{upper}", lower, upper),
    ))
}
