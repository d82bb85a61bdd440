//! Evens out sampled levels, which crowd round the commonest costs, by small changes to those
//! whose cost is next to one that has too few.

use super::Generator;
use crate::{Halt, tuning};
use fewest_model::{Cost, Position};

impl Generator<'_> {
    /// Adds levels too, while there are too few.
    pub(super) fn even_out(&mut self) -> Result<(), Halt> {
        let (costs, count) = (&self.wanted.costs, self.wanted.count);
        let searches = count.saturating_mul(tuning::EVENING_SEARCHES);
        // What the last random start cost. Levels near that need not be like any other.
        let mut usual = self.shortlist.levels.ends().map_or(0, |(_, most)| most);
        for _ in 0..searches.max(tuning::LEAST_EVENING_SEARCHES) {
            let (spread, patience) = (
                &mut self.shortlist.levels,
                count.min(tuning::EVENING_PATIENCE),
            );
            let Some(target) = spread.seek_evener(costs, patience, &mut self.random) else {
                break;
            };
            let is_fresh = !spread.is_full() && target.abs_diff(usual) <= 1;
            let start = match is_fresh {
                true => self.starts.any(&mut self.random),
                false => self.neighbour(target)?,
            };
            if let Some(start) = start
                && let Some(level) = self.shortlist.solve(&start)?
            {
                usual = if is_fresh { level.0.cost } else { usual };
                self.shortlist.offer_level(&level)?;
            }
        }
        Ok(())
    }

    /// A new start that may well cost `target`.
    fn neighbour(&mut self, target: Cost) -> Result<Option<Position>, Halt> {
        for draw in 0..tuning::EVENING_DRAWS {
            self.searcher.check()?;
            let random = &mut self.random;
            let Some((solution, _)) = self.shortlist.levels.near(target, random) else {
                break;
            };
            let (mut start, model) = (solution.path[0].clone(), self.rules.machine.model());
            let [a, b] = [(); 2].map(|()| random.usize(..start.len().max(1)));
            // A swap could be far harder, so it waits until walks have led to no new start.
            if draw >= tuning::EVENING_WALKS {
                if a != b && model.domains[a] == model.domains[b] {
                    start.swap(a, b);
                }
            } else if solution.cost > target {
                start.clone_from(&solution.path[1]);
            } else {
                let distance = (target - solution.cost).clamp(1, tuning::LONGEST_WALK);
                let distance = distance + random.u64(..2);
                start = self.walk(start, distance)?;
            }
            if self.shortlist.is_new(&start) {
                return Ok(Some(start));
            }
        }
        Ok(None)
    }
}
