//! Which of a puzzle's named mechanics its solutions need.

use crate::{Puzzle, Scope, Solver};
use fewest_puzzle::Lang;
use fewest_search::Verdict;
use serde::Serialize;

/// What becomes of a solvable puzzle without one of its named moves or consequences.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mechanic {
    /// As `--without` takes it.
    pub name: String,
    /// Whether the puzzle is unsolvable without it. `None` if a limit stopped the search, or if the
    /// other rules fail without it.
    pub needed: Option<bool>,
    /// The least cost without it, where there is a solution.
    pub cost_without: Option<u64>,
}

/// Solves the puzzle once without each mechanic.
pub(crate) fn try_without_each(
    solver: &Solver,
    puzzle: &Puzzle,
    budget: &fewest_search::Searcher,
) -> Vec<Mechanic> {
    let rules = puzzle.inner();
    let without = |name: &fewest_puzzle::Words| {
        let mut case = rules.case().clone();
        case.without.push(name.get(Lang::En).to_owned());
        // A game's rules may set a level up, so its own start is made anew without each.
        if case.from.is_some() || !rules.has_usual_start() {
            case.from = Some(puzzle.start());
        }
        let reduced = rules.file().compile_within(&case, &budget.meter());
        let verdict = reduced
            .ok()
            .and_then(|it| fewest_search::solve_within(it.model(), Scope::default(), budget).ok());
        let (needed, cost_without) = match verdict {
            Some(Verdict::Solved(solution, _)) => (Some(false), Some(solution.cost)),
            Some(Verdict::Unsolvable(_)) => (Some(true), None),
            _ => (None, None),
        };
        let name = name.get(solver.lang).to_owned();
        Mechanic {
            name,
            needed,
            cost_without,
        }
    };
    // The only move of a `rules` puzzle has a name because it must.
    let is_trivial = puzzle.kind() == "rules" && rules.mechanics().len() == 1;
    rules
        .mechanics()
        .iter()
        .filter(|_| !is_trivial)
        .map(without)
        .collect()
}
