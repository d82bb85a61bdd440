//! The levels that one model gives cheaply, for a caller that tries many models.

use super::Wanted;
use super::shortlist::{Level, answered, is_unique};
use super::table::Table;
use crate::portfolio::{Planner, Searcher};
use crate::{Halt, Limit};
use fastrand::Rng;
use fewest_model::{Cost, Model};
use fewest_task::reports::answer::Solution;
use fewest_task::store::{Graph, Rules};

/// What a search of limited size shows of a model's own start.
pub enum Glance {
    Level(Level),
    /// It has no solution, or none that is wanted.
    Unfit,
    TooLarge,
}

/// Looks at about `most` positions for a shortest solution that suits `wanted`. Each move must cost 1.
pub fn glance(
    model: &Model,
    most: usize,
    wanted: &Wanted,
    searcher: &Searcher,
) -> Result<Glance, Halt> {
    let searcher = &searcher.repeatable();
    let rules = Rules::from_start(model, searcher.engine, searcher)?;
    let mut graph = Graph::until_goals(&rules, std::slice::from_ref(&model.start), searcher)?;
    let mut depth = 0;
    while graph.goals().next().is_none() {
        if graph.is_complete() || depth == *wanted.costs.end() {
            return Ok(Glance::Unfit);
        }
        depth += 1;
        if !graph.grow(depth, most, searcher)? {
            return Ok(Glance::TooLarge);
        }
    }
    drop(graph);
    let mut planner = Planner::new(model);
    if depth < *wanted.costs.start()
        || wanted.unique && !is_unique(&mut planner, &model.start, searcher)?
    {
        return Ok(Glance::Unfit);
    }
    Ok(answered(planner.solve(&model.start, searcher)?)?.map_or(Glance::Unfit, Glance::Level))
}

/// Shortest solutions from positions that a model's start reaches: from all of them if they are no
/// more than `most`, and otherwise from those along one shortest solution.
pub struct Nearby {
    table: Option<Table>,
    /// Cheapest first.
    along: Vec<Solution>,
}

impl Nearby {
    pub fn new(
        model: &Model,
        most: usize,
        unique: bool,
        random: &mut Rng,
        searcher: &Searcher,
    ) -> Result<Self, Halt> {
        let searcher = &searcher.repeatable();
        let mut nearby = Self {
            table: None,
            along: Vec::new(),
        };
        if most > 0 {
            let wanted = Wanted {
                costs: 1..=Cost::MAX,
                count: 1,
                seed: 0,
                unique,
                hardest: true,
            };
            let rules = Rules::from_start(model, searcher.engine, searcher)?;
            let start = rules.machine.start();
            match Table::forward(&rules, start, most, &wanted, random, searcher) {
                Ok(None) | Err(Halt::Limit(Limit::Memory)) => {}
                table => return table.map(|table| Self { table, ..nearby }),
            }
        }
        let mut planner = Planner::new(model);
        let Some((whole, _)) = answered(planner.solve(&model.start, searcher)?)? else {
            return Ok(nearby);
        };
        let steps = model.replay(&whole.path[0], &whole.path)?;
        let mut cost = 0;
        // The rest of a shortest solution is a shortest one from where it begins.
        for (index, step) in steps.iter().flat_map(|all| all.iter().enumerate().rev()) {
            cost += step.cost;
            let path = whole.path[index..].to_vec();
            if unique && !is_unique(&mut planner, &path[0], searcher)? {
                break;
            }
            nearby.along.push(Solution { path, cost });
        }
        Ok(nearby)
    }

    /// The costs of the levels that are left, dearest first.
    pub fn costs(&self) -> Vec<Cost> {
        let along = self.along.iter().rev().map(|solution| solution.cost);
        (self.table.iter().flat_map(Table::costs).chain(along)).collect()
    }

    /// Another level of this cost.
    pub fn take(&mut self, cost: Cost) -> Option<Solution> {
        match &mut self.table {
            Some(table) => table.take(cost),
            None => {
                let index = self.along.iter().position(|it| it.cost == cost)?;
                Some(self.along.remove(index))
            }
        }
    }
}
