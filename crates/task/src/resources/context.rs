//! What a search runs in: its budget, its threads, and the host that hears of it.

use crate::reports::answer::Solution;
use crate::reports::event::{Event, Progress};
use crate::resources::budget::{Budget, Work};
use fewest_model::Cost;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// The world outside a search. Any thread may call these, often: keep them cheap.
pub trait Host: Send + Sync {
    fn progress(&self, _progress: Progress) {}

    fn event(&self, _event: Event) {}

    /// A solution cheaper than any before, while the search goes on.
    fn found(&self, _solution: &Solution) {}

    /// What `store_table` was given for exactly this key, if it is kept and undamaged.
    /// The key is a full description of the table, of any length.
    fn load_table(&self, _key: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn store_table(&self, _key: &[u8], _table: &[u8]) {}
}

impl Host for () {}

/// Passes on tables, but says nothing.
struct Quiet(Arc<dyn Host>);

impl Host for Quiet {
    fn load_table(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.0.load_table(key)
    }

    fn store_table(&self, key: &[u8], table: &[u8]) {
        self.0.store_table(key, table);
    }
}

/// Clones share one memory account and one thread pool.
#[derive(Clone)]
pub struct Context {
    pub budget: Budget,
    pub host: Arc<dyn Host>,
    /// Takes the paths meant for large searches on small ones too, so that tests can reach them.
    #[doc(hidden)]
    pub eager: bool,
    /// The schedule counts each unit of work as this many, so that a test's small puzzle takes the
    /// course of one that is so many times larger.
    #[doc(hidden)]
    pub work_scale: Work,
    threads: usize,
    pool: Arc<OnceLock<Option<rayon::ThreadPool>>>,
    entry: Arc<Mutex<()>>,
}

impl Deref for Context {
    type Target = Budget;

    fn deref(&self) -> &Budget {
        &self.budget
    }
}

impl Default for Context {
    /// One thread and no limits.
    fn default() -> Self {
        Self::new(1, Budget::default())
    }
}

impl Context {
    pub fn new(threads: usize, budget: Budget) -> Self {
        Self {
            budget,
            host: Arc::new(()),
            eager: false,
            work_scale: 1,
            threads: threads.max(1),
            pool: Arc::default(),
            entry: Arc::default(),
        }
    }

    /// This context for a search inside another, whose progress and choices would only confuse.
    pub fn quiet(&self) -> Self {
        Self {
            host: Arc::new(Quiet(Arc::clone(&self.host))),
            ..self.clone()
        }
    }

    /// The work that the schedule counts as `work`.
    pub fn scaled(&self, work: Work) -> Work {
        work / self.work_scale
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn report(&self, depth: u64, positions: u64, lower_bound: Option<Cost>) {
        self.host
            .progress(self.progress(depth, positions, lower_bound));
    }

    pub fn report_bounds(&self, positions: u64, lower_bound: Cost, upper_bound: Option<Cost>) {
        self.host.progress(Progress {
            upper_bound,
            ..self.progress(lower_bound, positions, Some(lower_bound))
        });
    }

    fn progress(&self, depth: u64, positions: u64, lower_bound: Option<Cost>) -> Progress {
        Progress {
            depth,
            positions,
            memory: self.memory_used(),
            lower_bound,
            upper_bound: None,
        }
    }

    /// Calls `job(0)` to `job(jobs - 1)`, on this context's threads, and gives the results in order.
    /// Threads start on the first call with several jobs, so small searches never pay for them.
    pub fn run_jobs<T: Send>(&self, jobs: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let results = Vec::from_iter((0..jobs).map(|_| Mutex::new(None)));
        self.run_each(jobs, &|index| *locked(&results[index]) = Some(job(index)));
        results
            .iter()
            .filter_map(|result| locked(result).take())
            .collect()
    }

    /// Runs `search` on one of this context's threads, where sharing out short jobs wakes no other.
    pub fn enter<T: Send>(&self, search: impl FnOnce() -> T + Send) -> T {
        // Only one may, or a thread that waits for a job could take up a whole other search.
        let entry = self.entry.try_lock();
        match self.pool().filter(|_| entry.is_ok()) {
            Some(pool) => pool.install(search),
            None => search(),
        }
    }

    /// Runs `work` in a context with `threads` new threads. The caller sleeps meanwhile and takes up
    /// no other job, so it may hold a lock that those jobs need.
    pub fn apart<T: Send>(&self, threads: usize, work: impl Fn(&Self) -> T + Sync) -> T {
        let with = |threads| {
            work(&Self {
                threads,
                pool: Arc::default(),
                ..self.clone()
            })
        };
        std::thread::scope(|scope| {
            let spawn = || {
                std::thread::Builder::new()
                    .spawn_scoped(scope, || with(threads))
                    .ok()
            };
            match (threads > 1).then(spawn).flatten() {
                Some(thread) => thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                None => with(1),
            }
        })
    }

    fn pool(&self) -> Option<&rayon::ThreadPool> {
        let start = || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(self.threads)
                .stack_size(8 << 20)
                .build()
                .ok()
        };
        (self.threads > 1)
            .then(|| self.pool.get_or_init(start))?
            .as_ref()
    }

    /// Not generic, so that the pool's machinery is compiled once.
    fn run_each(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        use rayon::prelude::*;
        match (jobs > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| (0..jobs).into_par_iter().with_max_len(1).for_each(job)),
            None => (0..jobs).for_each(job),
        }
    }
}

/// A panic in one job ends the search anyway, so a poisoned lock needs no care.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
