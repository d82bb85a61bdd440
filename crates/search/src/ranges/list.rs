//! Solutions one at a time, fewest moves first. No work is done for those that are never asked for.

use super::asker::Asker;
use super::by_length::ByLength;
use super::outlook::{Outlook, has_equal_costs, with_outlook};
use super::solve::solve_in_range;
use super::{Moves, Revisit, Scope};
use crate::{Budget, Halt, Limit, Solution, Verdict, planner};
use fewest_model::{Fault, Model, Position};
use std::ops::RangeInclusive;

/// Past this many positions, asking the planner about each turning beats building the graph.
const MOST_POSITIONS_FOR_SHORTEST: usize = 1 << 21;

/// The solutions in a scope, each once: at least one, unless a halt comes first. It ends after a halt.
pub struct Solutions {
    /// Known before any listing began, and given first.
    first: Option<Solution>,
    /// The path of `first`, until the listing meets it again.
    given: Option<Vec<Position>>,
    /// Last first.
    stages: Vec<Stage>,
    model: Model,
    budget: Budget,
}

enum Stage {
    /// The cheapest solutions, of which the longest has this many moves.
    Cheapest(u64),
    Range(RangeInclusive<u64>, Revisit),
    OnGraph(Box<ByLength>),
    ByAsking(Box<Asker>),
}

/// The solutions in `scope`, fewest moves first.
pub fn list(model: &Model, scope: Scope, budget: &Budget) -> Result<Verdict<Solutions>, Fault> {
    let solutions = |first: Option<Solution>, stages| Solutions {
        given: first.as_ref().map(|first| {
            let path = first.path.iter();
            path.map(|position| model.canonical(position)).collect()
        }),
        first,
        stages,
        model: model.clone(),
        budget: budget.clone(),
    };
    let from_shortest = |first: Solution, mut later: Vec<Stage>| {
        later.push(Stage::Cheapest(first.length()));
        solutions(Some(first), later)
    };
    let equal_costs = has_equal_costs(model);
    let Some(lengths) = scope.moves.lengths() else {
        return Ok(match equal_costs {
            true => planner::solve(model, budget)?.map(|first| from_shortest(first, Vec::new())),
            false => planner::count(model, budget)?.map(|counts| {
                let longest = counts.by_length.into_keys().next_back().unwrap_or(0);
                solutions(None, vec![Stage::Cheapest(longest)])
            }),
        });
    };
    let (most, revisit) = (*lengths.end(), scope.revisit);
    with_outlook(model, &lengths, scope.revisit, budget, |outlook| {
        let exact = matches!(scope.moves, Moves::Exactly(_));
        if exact && !outlook.only_shortest {
            let found = solve_in_range(model, &outlook, &lengths, revisit, budget)?;
            let rest = vec![Stage::Range(most..=most, revisit)];
            return Ok(found.map(|first| solutions(Some(first), rest)));
        }
        let Outlook { fewest, .. } = outlook;
        let listed = match (outlook.only_shortest, equal_costs) {
            (true, _) => from_shortest(outlook.cheapest, Vec::new()),
            (false, true) => {
                let longer = Stage::Range(fewest + 1..=most, revisit);
                from_shortest(outlook.cheapest, vec![longer])
            }
            (false, false) => solutions(None, vec![Stage::Range(fewest..=most, revisit)]),
        };
        Ok(Verdict::Solved(listed, outlook.proof))
    })
}

impl Iterator for Solutions {
    type Item = Result<Solution, Halt>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self
            .first
            .take()
            .map(Ok)
            .or_else(|| self.find().transpose());
        if let Some(Err(_)) = next {
            self.stages.clear();
        }
        next
    }
}

impl Solutions {
    fn find(&mut self) -> Result<Option<Solution>, Halt> {
        while let Some(stage) = self.stages.last_mut() {
            self.budget.check()?;
            let (model, budget, guide) = (&self.model, &self.budget, self.given.as_deref());
            let found = match stage {
                Stage::Cheapest(longest) => {
                    *stage = Stage::for_cheapest(model, *longest, guide, budget)?;
                    continue;
                }
                Stage::Range(lengths, revisit) => {
                    let listing = ByLength::in_range(model, lengths, *revisit, guide, budget)?;
                    *stage = Stage::OnGraph(Box::new(listing));
                    continue;
                }
                Stage::OnGraph(listing) => listing.next(budget)?,
                Stage::ByAsking(asker) => asker.next(model, budget)?,
            };
            match found {
                None => drop(self.stages.pop()),
                Some(solution) if Some(&solution.path[..]) == guide => self.given = None,
                Some(solution) => return Ok(Some(solution)),
            }
        }
        Ok(None)
    }
}

impl Stage {
    fn for_cheapest(
        model: &Model,
        longest: u64,
        known: Option<&[Position]>,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let most_positions = known.map_or(usize::MAX, |_| MOST_POSITIONS_FOR_SHORTEST);
        match (
            ByLength::cheapest(model, longest, most_positions, budget),
            known,
        ) {
            (Err(Halt::Limit(Limit::Memory)), Some(path)) => {
                Ok(Self::ByAsking(Box::new(Asker::new(model, path, budget)?)))
            }
            (listing, _) => Ok(Self::OnGraph(Box::new(listing?))),
        }
    }
}
