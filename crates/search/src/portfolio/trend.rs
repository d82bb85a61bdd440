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

    /// Its bound after `horizon` work, if each doubling goes on adding as much.
    /// That of a blind search starts from nothing, and in a narrow space each doubling multiplies it.
    pub fn projected(&self, now: Standing, horizon: Work, role: Role) -> Promise {
        let Some(&(reached, bound)) = self.reached.last() else {
            return Promise::default();
        };
        // It is part of the way to its next bound.
        let latest = ((reached as f64).log2() + (now.work.max(reached) as f64).log2()) / 2.0;
        let earlier = self
            .reached
            .iter()
            .rfind(|point| point.0 <= now.work >> tuning::TREND_DOUBLINGS);
        let (earlier_work, earlier_bound) = *earlier.unwrap_or(&self.reached[0]);
        let behind = (latest - (earlier_work as f64).log2()).max(2.0);
        let ahead = ((horizon as f64).log2() - latest).max(0.0);
        let (bound, earlier_bound) = (bound as f64, earlier_bound as f64);
        let slope = (bound - earlier_bound) / behind;
        let bound = match role {
            Role::Blind if earlier_bound >= tuning::NARROW_DEPTH => {
                bound * (bound / earlier_bound).powf(ahead / behind)
            }
            _ => bound + slope * ahead,
        };
        Promise { bound, slope }
    }
}
