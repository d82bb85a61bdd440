//! Solutions one at a time, fewest moves first. No work is done for those that are never asked for.

use super::by_length::ByLength;
use super::by_oracle::ByOracle;
use super::shortest::{Shortest, has_equal_costs, with_shortest};
use super::solve::solve_in_range;
use super::{Moves, Revisit, Scope};
use crate::portfolio::{DistanceOracle, Planner, Searcher};
use crate::{Halt, Limit, tuning};
use fewest_model::{Fault, Model, Position};
use fewest_task::reports::answer::{Solution, Verdict};
use std::ops::RangeInclusive;

/// The solutions in a scope, each once: at least one, unless a halt comes first. It ends after a halt.
pub struct Solutions {
    /// Known before any listing began, and given first.
    first: Option<Solution>,
    /// The path of `first`, until the listing meets it again.
    given: Option<Vec<Position>>,
    /// Last first.
    stages: Vec<Stage>,
    model: Model,
    searcher: Searcher,

    planner: Planner,
}

enum Stage {
    /// The cheapest solutions, of which the longest has this many moves.
    Cheapest(u64),
    Range(RangeInclusive<u64>, Revisit),
    OnGraph(Box<ByLength>),
    ByOracle(Box<ByOracle>),
}

/// The solutions in `scope`, fewest moves first.
pub fn list(model: &Model, scope: Scope, searcher: &Searcher) -> Result<Verdict<Solutions>, Fault> {
    let solutions = |planner, first: Option<Solution>, stages| Solutions {
        planner,
        given: first.as_ref().map(|first| {
            let path = first.path.iter();
            path.map(|position| model.canonical(position)).collect()
        }),
        first,
        stages,
        model: model.clone(),
        searcher: searcher.clone(),
    };
    let from_shortest = |planner, first: Solution, mut later: Vec<Stage>| {
        later.push(Stage::Cheapest(first.length()));
        solutions(planner, Some(first), later)
    };
    let equal_costs = has_equal_costs(model);
    let Some(lengths) = scope.moves.lengths() else {
        let mut planner = Planner::new(model);
        return Ok(match equal_costs {
            true => planner
                .solve(&model.start, searcher)?
                .map(|first| from_shortest(planner, first, Vec::new())),
            false => planner.count(&model.start, searcher)?.map(|counts| {
                let longest = counts.by_length.into_keys().next_back().unwrap_or(0);
                solutions(planner, None, vec![Stage::Cheapest(longest)])
            }),
        });
    };
    let (most, revisit) = (*lengths.end(), scope.revisit);
    with_shortest(model, &lengths, scope.revisit, searcher, |shortest| {
        let exact = matches!(scope.moves, Moves::Exactly(_));
        if exact && !shortest.only_shortest {
            let found = solve_in_range(model, &shortest, &lengths, revisit, searcher)?;
            let rest = vec![Stage::Range(most..=most, revisit)];
            return Ok(found.map(|first| solutions(shortest.planner, Some(first), rest)));
        }
        let Shortest { fewest, .. } = shortest;
        let listed = match (shortest.only_shortest, equal_costs) {
            (true, _) => from_shortest(shortest.planner, shortest.cheapest, Vec::new()),
            (false, true) => {
                let longer = Stage::Range(fewest + 1..=most, revisit);
                from_shortest(shortest.planner, shortest.cheapest, vec![longer])
            }
            (false, false) => solutions(
                shortest.planner,
                None,
                vec![Stage::Range(fewest..=most, revisit)],
            ),
        };
        Ok(Verdict::Solved(listed, shortest.proof))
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
            self.searcher.check()?;
            let (model, searcher, guide) = (&self.model, &self.searcher, self.given.as_deref());
            let found = match stage {
                Stage::Cheapest(longest) => {
                    *stage =
                        Stage::for_cheapest(model, &mut self.planner, *longest, guide, searcher)?;
                    continue;
                }
                Stage::Range(lengths, revisit) => {
                    let listing = ByLength::in_range(
                        &self.planner.rules(searcher)?,
                        &model.start,
                        lengths,
                        *revisit,
                        guide,
                        searcher,
                    )?;
                    *stage = Stage::OnGraph(Box::new(listing));
                    continue;
                }
                Stage::OnGraph(listing) => listing.next(searcher)?,
                Stage::ByOracle(by_oracle) => by_oracle.next(model, searcher)?,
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
        planner: &mut Planner,
        longest: u64,
        known: Option<&[Position]>,
        searcher: &Searcher,
    ) -> Result<Self, Halt> {
        let most_positions = known.map_or(usize::MAX, |_| tuning::MOST_POSITIONS_FOR_SHORTEST);
        match (
            ByLength::cheapest(
                &planner.rules(searcher)?,
                &model.start,
                longest,
                most_positions,
                searcher,
            ),
            known,
        ) {
            (Err(Halt::Limit(Limit::Memory)), Some(path)) => {
                let oracle = DistanceOracle::with(std::mem::replace(planner, Planner::new(model)));
                Ok(Self::ByOracle(Box::new(ByOracle::new(
                    model, oracle, path, searcher,
                )?)))
            }
            (listing, _) => Ok(Self::OnGraph(Box::new(listing?))),
        }
    }
}
