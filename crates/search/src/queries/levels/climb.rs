//! Levels in a space too large for tables: walk at random, ask the planner how far that got from
//! the goal, and keep the walk unless it lost ground.
//!
//! Where moves can be run backward, walks begin at a goal and go backward, so the planner is only
//! asked about positions that are solvable and hardly harder than the range.

use super::Generator;
use super::shortlist::Level;
use super::starts::Starts;
use crate::{Halt, tuning};
use fewest_model::{Cost, Expr, Position};

impl Generator<'_> {
    /// `goals` are keys, where the goals could be listed.
    pub(super) fn climb(&mut self, goals: Option<&[u64]>) -> Result<(), Halt> {
        let allowance = match self.wanted.hardest {
            true => tuning::SEARCHES_FOR_HARDEST + self.wanted.count,
            false => tuning::CLIMB_PATIENCE,
        };
        let mut searches_left = allowance;
        while searches_left > 0 && !self.shortlist.is_settled() {
            searches_left -= 1;
            let foot = self.foot(goals);
            if let Some(level) = self.shortlist.solve(&foot)?
                && self.climb_from(level, &mut searches_left)?
            {
                searches_left = allowance;
            }
        }
        Ok(())
    }

    /// Where a climb begins: at a goal if it can go backward, else at any start.
    fn foot(&mut self, goals: Option<&[u64]>) -> Position {
        let (machine, random) = (&self.rules.machine, &mut self.random);
        let model = machine.model();
        let foot = match (machine.backward(), goals) {
            (Some(_), Some(goals)) => {
                let goal = random.choice(goals.chunks_exact(machine.words()));
                goal.map(|key| machine.unpack(key))
            }
            (Some(_), None) => random.choice(&model.goals).and_then(|goal| {
                let tests = goal.tests().iter();
                let tests =
                    tests.map(|it| Expr::is_in(it.var, model.domains[it.var], it.values.clone()));
                let mut conditions: Vec<Expr> = tests.collect();
                conditions.extend(
                    goal.when()
                        .iter()
                        .chain(&self.shortlist.well_formed)
                        .cloned(),
                );
                Starts::new(model, &conditions).any(random)
            }),
            (None, _) if random.u8(..4) > 0 => self.starts.any(random),
            (None, _) => None,
        };
        foot.unwrap_or_else(|| model.start.clone())
    }

    /// Says whether it ended by adding a level. For the hardest it adds them as it goes, and never says so.
    fn climb_from(&mut self, mut level: Level, searches_left: &mut usize) -> Result<bool, Halt> {
        let (costs, hardest) = (self.wanted.costs.clone(), self.wanted.hardest);
        let target = match hardest {
            true => *costs.end(),
            false => (self.shortlist.levels)
                .seek(self.wanted.aimed_costs(), usize::MAX, &mut self.random)
                .unwrap_or(*costs.start()),
        };
        if level.0.cost > *costs.end() {
            level = self.descend(level, target)?;
        }
        let mut stalled = 0;
        while stalled < tuning::STALLED_WALKS && *searches_left > 0 {
            let cost = level.0.cost;
            self.searcher.report(cost, 0, None);
            if hardest {
                self.shortlist.offer_level(&level)?;
            } else if cost >= target && self.shortlist.offer_level(&level)? {
                return Ok(true);
            }
            *searches_left -= 1;
            stalled += 1;
            // Once far enough it only wanders, in search of a level that is new or unique.
            let (wanted_gain, give) = match target.checked_sub(cost) {
                Some(gap @ 1..) => (gap.min(tuning::LONGEST_WALK.max(cost / 4)), 0),
                _ => (4, 2),
            };
            let least = if stalled == 1 { wanted_gain } else { 1 };
            let distance = self.random.u64(least..=wanted_gain.max(3));
            let reached = self.walk(level.0.path[0].clone(), distance)?;
            if let Some(next) = self.shortlist.solve(&reached)?
                && (cost.saturating_sub(give)..=*costs.end()).contains(&next.0.cost)
            {
                if next.0.cost > cost && give == 0 {
                    stalled = 0;
                }
                level = next;
            }
        }
        Ok(self.shortlist.offer_level(&level)? && !hardest)
    }

    /// The first position along a solution that is no dearer than `target`.
    fn descend(&mut self, level: Level, target: Cost) -> Result<Level, Halt> {
        let (solution, model) = (&level.0, self.rules.machine.model());
        let mut left = solution.cost;
        let steps = model.replay(&solution.path[0], &solution.path)?;
        let mut steps = steps.into_iter().flatten();
        let near_enough = steps.find(|step| {
            left -= step.cost;
            left <= target
        });
        let lower = near_enough.map(|step| self.shortlist.solve(&step.to));
        Ok(lower.transpose()?.flatten().unwrap_or(level))
    }

    /// Where a walk that never crosses itself ends, once it has cost `distance` or is stuck.
    pub(super) fn walk(&mut self, from: Position, distance: Cost) -> Result<Position, Halt> {
        let machine = &self.rules.machine;
        let mut expander = machine
            .backward()
            .unwrap_or(machine)
            .expander(self.searcher);
        let mut here = machine.pack(&from);
        let mut visited = hashbrown::HashSet::new();
        let mut walked = 0;
        while walked < distance {
            self.searcher.check()?;
            let steps = expander.successors(&here)?.iter();
            let fresh: Vec<_> = steps.filter(|(key, _)| !visited.contains(*key)).collect();
            let Some((key, cost)) = self.random.choice(fresh) else {
                break;
            };
            visited.insert(std::mem::replace(&mut here, key.to_vec()));
            walked += cost;
        }
        Ok(machine.unpack(&here))
    }
}
