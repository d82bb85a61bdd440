//! Compares provers by the work that they needed for the same lower bound.

use crate::engines::Standing;
use fewest_model::Cost;
use fewest_task::resources::budget::Work;

/// How one prover's lower bound has risen with its work.
pub(super) struct Pace {
    /// Less work than this counts as this much, since it shows only how a prover starts.
    least: Work,
    work: Work,
    /// Each of its bounds, with the work that it had done when it got there.
    reached: Vec<(Cost, Work)>,
}

impl Pace {
    pub fn new(least: Work) -> Self {
        Self {
            least,
            work: least,
            reached: vec![(0, least)],
        }
    }

    pub fn note(&mut self, now: Standing) {
        self.work = now.work.max(self.least);
        if now.lower_bound > self.bound() {
            self.reached.push((now.lower_bound, self.work));
        }
    }

    fn bound(&self) -> Cost {
        self.reached[self.reached.len() - 1].0
    }

    /// How far its bound rises at a time. One large step may only be a new heuristic.
    fn stride(&self) -> Cost {
        match self.reached[..] {
            [.., (first, _), (second, _), (third, _)] => (second - first).min(third - second),
            _ => 1,
        }
    }

    fn work_for(&self, bound: Cost) -> Option<f64> {
        let index = self.reached.partition_point(|point| point.0 < bound);
        Some(self.reached.get(index)?.1 as f64)
    }

    /// How many times the work of `other` it needed for the highest bound that both have. If the
    /// one behind has already spent more on its next bound than that suggests, this counts instead.
    pub fn lag_behind(&self, other: &Self) -> f64 {
        let bound = self.bound();
        let Some((own, theirs)) = self.work_for(bound).zip(other.work_for(bound)) else {
            let is_too_early = other.work == other.least;
            return if is_too_early {
                1.0
            } else {
                other.lag_behind(self).recip()
            };
        };
        let for_next = other.work_for(bound.saturating_add(self.stride()));
        (own / theirs).max(for_next.map_or(0.0, |theirs| self.work as f64 / theirs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pace(points: &[(Cost, Work)]) -> Pace {
        let mut pace = Pace::new(10);
        for &(lower_bound, work) in points {
            pace.note(Standing {
                work,
                lower_bound,
                searched: 0,
            });
        }
        pace
    }

    #[test]
    fn provers_are_compared_where_both_have_been() {
        let ahead = pace(&[(5, 100), (6, 400), (9, 90_000)]);
        let quicker = pace(&[(5, 25)]);
        assert_eq!(quicker.lag_behind(&ahead), 0.25);
        assert_eq!(ahead.lag_behind(&quicker), 4.0);
        let stuck = pace(&[(5, 25), (5, 1200)]);
        assert_eq!(stuck.lag_behind(&ahead), 3.0);
        let striding = pace(&[(2, 15), (5, 25), (5, 1200)]);
        assert_eq!(striding.lag_behind(&ahead), 0.25);
        assert_eq!(ahead.lag_behind(&pace(&[(5, 1)])), 1.0);
    }
}
