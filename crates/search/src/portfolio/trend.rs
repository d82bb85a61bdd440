//! How a prover's lower bound has risen with its work, and where that is heading.

use crate::budget::Work;
use crate::engines::{Role, Standing};
use crate::tuning;
use fewest_model::Cost;

/// A lower bound to come, and what each doubling of the work adds to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Promise {
    pub bound: f64,
    pub slope: f64,
}

/// The work at which a prover reached each of its lower bounds.
#[derive(Default)]
pub(super) struct Trend {
    reached: Vec<(Work, Cost)>,
    pub is_hopeless: bool,
}

impl Trend {
    pub fn note(
        &mut self,
        Standing {
            work, lower_bound, ..
        }: Standing,
    ) {
        if self.reached.last().is_none_or(|last| lower_bound > last.1) {
            self.reached.push((work.max(1), lower_bound));
        }
    }

    /// The work that it took to prove `bound`, if it has.
    pub fn work_for(&self, bound: Cost) -> Option<Work> {
        self.reached
            .iter()
            .find(|point| point.1 >= bound)
            .map(|point| point.0)
    }

    /// A bound that it had some doublings of its work ago, and how many doublings that was.
    fn earlier(&self, now: Standing) -> Option<(f64, f64)> {
        let reached = self.reached.last()?.0;
        let earlier = self
            .reached
            .iter()
            .rfind(|point| point.0 <= now.work >> tuning::TREND_DOUBLINGS);
        let (work, bound) = *earlier.unwrap_or(&self.reached[0]);
        // It is part of the way to its next bound.
        let latest = (log(reached) + log(now.work.max(reached))) / 2.0;
        Some((bound as f64, (latest - log(work)).max(2.0)))
    }

    /// What each doubling of its work has added of late.
    pub fn slope(&self, now: Standing) -> Option<f64> {
        let (bound, doublings) = self.earlier(now)?;
        Some((self.reached.last()?.1 as f64 - bound) / doublings)
    }

    /// Its bound after `horizon` work, if each doubling adds `slope`. That of a blind search starts
    /// from nothing, and in a narrow space each doubling multiplies it.
    pub fn projected(&self, now: Standing, slope: f64, horizon: Work, role: Role) -> Promise {
        let Some((&(reached, bound), (earlier, behind))) =
            self.reached.last().zip(self.earlier(now))
        else {
            return Promise::default();
        };
        // Until the next bound is overdue, more work is no mark against it. Provers on one bound would
        // otherwise take turns.
        let step = self
            .reached
            .iter()
            .nth_back(1)
            .map_or(1, |before| bound - before.1);
        let due = (step as f64 / slope).clamp(0.5, tuning::DOUBLINGS_FOR_A_BOUND);
        let ahead = (log(horizon) - log(reached).max(log(now.work) - due)).max(0.0);
        let bound = match (role, bound as f64) {
            (Role::Blind, bound) if earlier >= tuning::NARROW_DEPTH => {
                bound * (bound / earlier).powf(ahead / behind)
            }
            (_, bound) => bound + slope * ahead,
        };
        Promise { bound, slope }
    }
}

fn log(work: Work) -> f64 {
    (work as f64).log2()
}
