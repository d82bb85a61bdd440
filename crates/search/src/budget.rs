//! The one handle through which clocks, files and terminals reach a search.

use crate::Engine;
use fewest_model::Cost;
use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

pub use fewest_model::{Halt, Limit};

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    pub depth: u64,
    /// Positions searched so far.
    pub positions: u64,
    /// Bytes in use.
    pub memory: usize,
    /// No solution costs less; `None` when no solution is sought.
    pub lower_bound: Option<Cost>,
}

/// A sentence for people, in English and in Chinese.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub en: String,
    pub zh: String,
}

/// Builds a [`Note`] from two format strings.
#[macro_export]
macro_rules! note {
    ($en:literal, $zh:literal $(,)?) => {
        $crate::Note {
            en: format!($en),
            zh: format!($zh),
        }
    };
}

/// The world outside a search. Any thread may call these, often: keep them cheap.
pub trait Host: Send + Sync {
    /// Whether time is up or the user wants to stop.
    fn should_stop(&self) -> Option<Limit> {
        None
    }

    fn progress(&self, _progress: Progress) {}

    /// A choice that the planner made, with its reason.
    fn explain(&self, _note: Note) {}

    /// Something to tell the user at once, asked for or not.
    fn warn(&self, _note: Note) {}

    /// What `store_table` was given for exactly this key, if it is kept and undamaged.
    /// The key is a full description of the table, of any length.
    fn load_table(&self, _key: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn store_table(&self, _key: &[u8], _table: &[u8]) {}
}

impl Host for () {}

/// Passes on limits, and nothing else.
struct LimitsOnly(Arc<dyn Host>);

impl Host for LimitsOnly {
    fn should_stop(&self) -> Option<Limit> {
        self.0.should_stop()
    }
}

/// Passes on limits and tables, but says nothing.
struct Quiet(Arc<dyn Host>);

impl Host for Quiet {
    fn should_stop(&self) -> Option<Limit> {
        self.0.should_stop()
    }

    fn load_table(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.0.load_table(key)
    }

    fn store_table(&self, key: &[u8], table: &[u8]) {
        self.0.store_table(key, table);
    }
}

/// What searches may spend. Clones share one memory account, one thread pool and the kept tables,
/// so the cases of one run should use clones of one budget.
#[derive(Clone)]
pub struct Budget {
    pub engine: Engine,
    pub host: Arc<dyn Host>,
    /// Takes the paths meant for large searches on small ones too, so that tests can reach them.
    #[doc(hidden)]
    pub eager: bool,
    shared: Arc<Shared>,
    account: Arc<Account>,
}

type Kept = HashMap<Vec<u8>, Arc<dyn Any + Send + Sync>>;

struct Shared {
    threads: usize,
    pool: OnceLock<Option<rayon::ThreadPool>>,
    kept: Mutex<Kept>,
}

struct Account {
    limit: usize,
    used: AtomicUsize,
}

impl Default for Budget {
    /// One thread and no limits.
    fn default() -> Self {
        Self::new(1, usize::MAX)
    }
}

impl Budget {
    /// `memory` is in bytes, and covers what searches allocate, not the process around them.
    pub fn new(threads: usize, memory: usize) -> Self {
        Self {
            engine: Engine::Auto,
            host: Arc::new(()),
            eager: false,
            shared: Arc::new(Shared {
                threads: threads.max(1),
                pool: OnceLock::new(),
                kept: Mutex::default(),
            }),
            account: Arc::new(Account {
                limit: memory,
                used: AtomicUsize::new(0),
            }),
        }
    }

    /// This budget for a search inside another, whose progress and choices would only confuse.
    pub(crate) fn quiet(&self) -> Self {
        Self {
            host: Arc::new(Quiet(Arc::clone(&self.host))),
            ..self.clone()
        }
    }

    /// As [`Self::quiet`], and without stored tables, so that a second run finds what the first did.
    pub(crate) fn repeatable(&self) -> Self {
        Self {
            host: Arc::new(LimitsOnly(Arc::clone(&self.host))),
            ..self.clone()
        }
    }

    /// These limits, for work that is no search.
    pub fn meter(&self) -> fewest_model::Meter {
        let budget = self.clone();
        fewest_model::Meter::new(move |bytes| match bytes > budget.memory_left() {
            true => Err(Limit::Memory),
            false => budget.check(),
        })
    }

    pub fn threads(&self) -> usize {
        self.shared.threads
    }

    pub fn memory(&self) -> usize {
        self.account.limit
    }

    pub fn memory_used(&self) -> usize {
        self.account.used.load(Relaxed)
    }

    pub fn memory_left(&self) -> usize {
        self.memory().saturating_sub(self.memory_used())
    }

    /// Call this every few thousand positions.
    pub fn check(&self) -> Result<(), Limit> {
        self.host.should_stop().map_or(Ok(()), Err)
    }

    pub fn report(&self, depth: u64, positions: u64, lower_bound: Option<Cost>) {
        self.host.progress(Progress {
            depth,
            positions,
            memory: self.memory_used(),
            lower_bound,
        });
    }

    /// Books memory before it is allocated, until the reservation is dropped.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Limit> {
        let mut reservation = Reservation {
            account: Arc::clone(&self.account),
            bytes: 0,
        };
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// Calls `job(0)` to `job(jobs - 1)`, on this budget's threads, and gives the results in order.
    /// Threads start on the first call with several jobs, so small searches never pay for them.
    pub fn run_jobs<T: Send>(&self, jobs: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        use rayon::prelude::*;
        let start = || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(self.threads())
                .build()
                .ok()
        };
        let wanted = jobs > 1 && self.threads() > 1;
        match wanted.then(|| self.shared.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(|| {
                (0..jobs)
                    .into_par_iter()
                    .with_max_len(1)
                    .map(&job)
                    .collect()
            }),
            _ => (0..jobs).map(job).collect(),
        }
    }

    /// What an earlier search under this budget kept for `key`.
    pub fn recall<T: Any + Send + Sync>(&self, key: &[u8]) -> Option<Arc<T>> {
        let kept = self.shared.kept.lock().ok()?.get(key).cloned()?;
        kept.downcast().ok()
    }

    /// Keeps a table for later searches. It should hold the reservation for its own memory.
    pub fn keep<T: Any + Send + Sync>(&self, key: Vec<u8>, value: Arc<T>) {
        if let Ok(mut kept) = self.shared.kept.lock() {
            kept.insert(key, value);
        }
    }

    /// Drops what [`Self::keep`] holds, and says whether there was anything.
    pub fn forget(&self) -> bool {
        let kept = self.shared.kept.lock();
        kept.is_ok_and(|mut kept| !std::mem::take(&mut *kept).is_empty())
    }
}

/// Memory booked against a [`Budget`].
pub struct Reservation {
    account: Arc<Account>,
    bytes: usize,
}

impl Reservation {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// On failure the reservation stays as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Limit> {
        let within = |used: usize| {
            let total = (used - self.bytes).checked_add(bytes)?;
            (bytes <= self.bytes || total <= self.account.limit).then_some(total)
        };
        let booked = self.account.used.fetch_update(Relaxed, Relaxed, within);
        booked.map_err(|_| Limit::Memory)?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.account.used.fetch_sub(self.bytes, Relaxed);
    }
}
