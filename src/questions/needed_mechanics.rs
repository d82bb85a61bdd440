//! Which of a puzzle's named mechanics its solutions need.

use crate::{Puzzle, Solver};
use fewest_puzzle::{Lang, Words};
use fewest_search::{Limit, Searcher, Stop, Verdict, solve};
use serde::Serialize;
use std::time::Duration;
use web_time::Instant;

/// The most that one brief search takes. All together take at most this part of a timeout.
const BRIEF: Duration = Duration::from_secs(2);
const BRIEF_ONE_IN: u32 = 3;

/// What becomes of a solvable puzzle without one of its named moves or consequences.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mechanic {
    /// As `--without` takes it.
    pub name: String,
    /// Whether the puzzle is unsolvable without it. `None` if a limit stopped the search, or if the
    /// other rules fail without it.
    pub needed: Option<bool>,
    /// The least cost without it, where that is proven.
    pub cost_without: Option<u64>,
}

impl Solver {
    /// What brief searches show. They come before the survey, which a large level never finishes.
    /// None, unless they find a solution with all mechanics.
    pub(super) fn glance_at_mechanics(&self, puzzle: &Puzzle, budget: &Searcher) -> Vec<Mechanic> {
        let names = names(puzzle);
        let share = |time: Duration| time / BRIEF_ONE_IN / (names.len() as u32 + 1);
        let time = budget.timeout.map_or(BRIEF, share).min(BRIEF);
        let is_solvable = || is_solved(solve(puzzle.model(), &within(time, budget)).ok());
        let without = |name| self.try_without(name, puzzle, &within(time, budget));
        match !names.is_empty() && is_solvable() == Some(true) {
            true => names.iter().map(without).collect(),
            false => Vec::new(),
        }
    }

    /// All the mechanics of a solvable puzzle, with no search for those that `glanced` has settled.
    pub(super) fn settle_mechanics(
        &self,
        puzzle: &Puzzle,
        glanced: &[Mechanic],
        budget: &Searcher,
    ) -> Vec<Mechanic> {
        let settle = |(index, name)| match glanced.get(index) {
            Some(
                known @ (Mechanic {
                    needed: Some(true), ..
                }
                | Mechanic {
                    cost_without: Some(_),
                    ..
                }),
            ) => known.clone(),
            earlier => {
                let mut mechanic = self.try_without(name, puzzle, budget);
                mechanic.needed = mechanic.needed.or(earlier.and_then(|it| it.needed));
                mechanic
            }
        };
        names(puzzle).iter().enumerate().map(settle).collect()
    }

    fn try_without(&self, name: &Words, puzzle: &Puzzle, budget: &Searcher) -> Mechanic {
        let rules = puzzle.inner();
        let mut case = rules.case().clone();
        case.without.push(name.get(Lang::En).to_owned());
        // A game's rules may set a level up, so its own start is made anew without each.
        if case.from.is_some() || !rules.has_usual_start() {
            case.from = Some(puzzle.start());
        }
        let reduced = rules.file().compile_within(&case, &budget.meter()).ok();
        let verdict = reduced.and_then(|it| solve(it.model(), budget).ok());
        Mechanic {
            name: name.get(self.lang).to_owned(),
            cost_without: match &verdict {
                Some(Verdict::Solved(solution, _)) => Some(solution.cost),
                _ => None,
            },
            needed: is_solved(verdict).map(|is_solved| !is_solved),
        }
    }
}

fn names(puzzle: &Puzzle) -> &[Words] {
    match puzzle.inner().mechanics() {
        // The only move of a `rules` puzzle has a name because it must.
        [_] if puzzle.kind() == "rules" => &[],
        names => names,
    }
}

/// Whether there is a solution, if the search showed that.
fn is_solved<T>(verdict: Option<Verdict<T>>) -> Option<bool> {
    match verdict? {
        Verdict::Unsolvable(_) => Some(false),
        Verdict::Stopped(Stop { best: None, .. }) => None,
        _ => Some(true),
    }
}

fn within(time: Duration, budget: &Searcher) -> Searcher {
    let (mut brief, whole, end) = (
        budget.clone(),
        budget.context.budget.clone(),
        Instant::now() + time,
    );
    brief.context.budget.timeout = Some(time);
    brief.context.budget.stop_when(move || {
        let is_late = Instant::now() >= end;
        whole.check().err().or(is_late.then_some(Limit::Time))
    });
    brief
}
