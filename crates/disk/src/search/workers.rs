//! Shares jobs between a host's threads, and stops them all when one fails.

use crate::failure::{Failure, Fallible};
use crate::peers::Peers;
use crate::runs::run::Run;
use fewest_search::Context;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// Fewer blocks than this are not worth another thread.
pub(crate) const SMALL_JOB: usize = 4;

pub(crate) struct Workers<'a> {
    pub(crate) budget: &'a Context,
    pub(crate) peers: &'a dyn Peers,
    pub(crate) workers: usize,
    failed: OnceLock<Failure>,
}

/// Some neighbouring blocks of a run.
pub(crate) type Stretch<'r> = (&'r Run, Range<usize>);

impl<'a> Workers<'a> {
    pub(crate) fn new(budget: &'a Context, peers: &'a dyn Peers, workers: usize) -> Self {
        let failed = OnceLock::new();
        Self {
            budget,
            peers,
            workers,
            failed,
        }
    }

    /// Jobs call this every few thousand keys.
    pub(crate) fn check(&self) -> Fallible<()> {
        self.failed.get().cloned().map_or(Ok(()), Err)?;
        self.budget.check()?;
        self.peers.check()
    }

    /// Calls `work` on each worker that is needed, with its number and the jobs that fall to it.
    pub(crate) fn share<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        work: impl Fn(usize, &mut dyn Iterator<Item = &J>) -> Fallible<T> + Sync,
    ) -> Fallible<Vec<T>> {
        let next = AtomicUsize::new(0);
        let results = self
            .budget
            .run_jobs(self.workers.min(jobs.len()), |worker| {
                let mut mine = std::iter::from_fn(|| jobs.get(next.fetch_add(1, Relaxed)));
                work(worker, &mut mine)
                    .map_err(|failure| self.failed.get_or_init(|| failure).clone())
            });
        results.into_iter().collect()
    }

    /// Does each job, and gives the results in no set order.
    pub(crate) fn each<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        work: impl Fn(&J) -> Fallible<T> + Sync,
    ) -> Fallible<Vec<T>> {
        let lists = self.share(jobs, |_, mine| {
            mine.map(&work).collect::<Fallible<Vec<T>>>()
        })?;
        Ok(lists.into_iter().flatten().collect())
    }

    /// Cuts runs into jobs: long at first, since neighbouring keys share successors, then ever
    /// shorter, so that the workers finish together.
    pub(crate) fn stretches<'r>(&self, runs: &'r [Arc<Run>]) -> Vec<Stretch<'r>> {
        let mut left: usize = runs.iter().map(|run| run.blocks()).sum();
        let mut stretches = Vec::new();
        for run in runs {
            let mut first = 0;
            while first < run.blocks() {
                let length = (left / (2 * self.workers)).max(SMALL_JOB);
                let end = run.blocks().min(first + length);
                stretches.push((&**run, first..end));
                left -= end - first;
                first = end;
            }
        }
        stretches
    }
}
