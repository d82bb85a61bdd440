//! Evens out sampled levels, which crowd round the commonest costs, by small changes to those
//! whose cost is next to one that has too few.

use super::Generator;
use crate::{Halt, tuning};
use fewest_model::{Cost, Position};

impl Generator<'_> {
    pub(super) fn even_out(&mut self) -> Result<(), Halt> {
        let (costs, count) = (&self.wanted.costs, self.wanted.count);
        let searches = count.saturating_mul(tuning::EVENING_SEARCHES);
        for _ in 0..searches.max(tuning::LEAST_EVENING_SEARCHES) {
            let spread = &mut self.shortlist.levels;
            let Some((least, most)) = spread.ends().filter(|_| spread.is_full()) else {
                break;
            };
            // The levels creep towards each end that the range has.
            let most = most + u64::from(most < *costs.end() && *costs.end() < Cost::MAX);
            let sought = least.saturating_sub(1).max(*costs.start())..=most;
            let patience = count.min(tuning::EVENING_PATIENCE);
            let Some(target) = spread.seek(sought, patience, &mut self.random) else {
                break;
            };
            if let Some(start) = self.neighbour(target)?
                && let Some(level) = self.shortlist.solve(&start)?
            {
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
