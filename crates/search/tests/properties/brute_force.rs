//! Answers taken straight from the definitions, for models small enough to try everything.

use fewest_model::{Cost, Model, Position};
use fewest_search::{Revisit, Solution};
use std::collections::BTreeMap;

/// Every reachable position, in canonical form, with its steps.
pub struct Space {
    pub start: Position,
    pub steps: BTreeMap<Position, Vec<(Position, Cost)>>,
    /// The least cost to a goal, of those that can reach one.
    pub to_goal: BTreeMap<Position, Cost>,
}

impl Space {
    pub fn new(model: &Model) -> Self {
        Self::from_seeds(model, vec![model.canonical(&model.start)])
    }

    pub fn from_seeds(model: &Model, mut pending: Vec<Position>) -> Self {
        let (mut steps, mut to_goal) = (BTreeMap::new(), BTreeMap::new());
        while let Some(position) = pending.pop() {
            if steps.contains_key(&position) {
                continue;
            }
            let found = model.steps(&position).unwrap().into_iter();
            let found: Vec<_> = found.map(|it| (model.canonical(&it.to), it.cost)).collect();
            pending.extend(found.iter().map(|(to, _)| to.clone()));
            if model.is_goal(&position).unwrap() {
                to_goal.insert(position.clone(), 0);
            }
            steps.insert(position, found);
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (from, steps) in &steps {
                let through = |(to, cost): &(Position, Cost)| Some(to_goal.get(to)? + cost);
                if let Some(least) = steps.iter().filter_map(through).min()
                    && to_goal.get(from).is_none_or(|&known| least < known)
                {
                    to_goal.insert(from.clone(), least);
                    changed = true;
                }
            }
        }
        Self {
            start: model.canonical(&model.start),
            steps,
            to_goal,
        }
    }

    /// Every solution within both `moves` and `cost`; `None` if that is too much work.
    pub fn solutions(&self, moves: u64, cost: Cost, revisit: Revisit) -> Option<Vec<Solution>> {
        let path = vec![self.start.clone()];
        let (mut pending, mut solutions) = (vec![Solution { path, cost: 0 }], Vec::new());
        for _ in 0..3_000 {
            let Some(walk) = pending.pop() else {
                return Some(solutions);
            };
            let (here, before) = walk.path.split_last().unwrap();
            match self.to_goal.get(here) {
                None => continue,
                Some(rest) if walk.cost + rest > cost || walk.length() > moves => continue,
                Some(0) => solutions.push(walk),
                Some(_) => {
                    for (next, step_cost) in &self.steps[here] {
                        let allowed = match revisit {
                            Revisit::Never => !before.contains(next),
                            Revisit::NoUndo => before.last() != Some(next),
                            Revisit::Any => true,
                        };
                        if allowed {
                            let mut longer = walk.clone();
                            longer.path.push(next.clone());
                            longer.cost += step_cost;
                            pending.push(longer);
                        }
                    }
                }
            }
        }
        None
    }

    pub fn shortest_solutions(&self) -> Option<Vec<Solution>> {
        let least = self.to_goal.get(&self.start).copied();
        self.solutions(u64::MAX, least.unwrap_or(0), Revisit::Any)
    }
}
