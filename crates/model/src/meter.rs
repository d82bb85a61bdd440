//! Limits on work that is no search: compiling, listing steps and reading answers.

use crate::Fault;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// What stopped a job before it knew the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    Memory,
    Time,
    Interrupt,
    /// The disk is full.
    Disk,
    /// Another host of the same search stopped or was lost.
    Host,
}

impl Limit {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Time => "time",
            Self::Interrupt => "interrupt",
            Self::Disk => "disk",
            Self::Host => "host",
        }
    }
}

/// Why a job cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Limit(Limit),
    Fault(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// Units of work between two looks at the limits: about half a millisecond.
const POLL_WORK: u64 = 50_000;
/// Only memory stops a job within its first fifth of a second, so that a small job is
/// still done at a deadline.
const GRACE_WORK: u64 = 20_000_000;
/// Bytes that are allocated and filled in one unit of work.
const BYTES_PER_UNIT: usize = 32;

/// Counts one job's work and memory, and stops it at a limit. A unit of work is about 10 ns.
///
/// The default has no limits. Clones count together.
#[derive(Clone, Default)]
pub struct Meter(Option<Arc<Account>>);

struct Account {
    work: AtomicU64,
    bytes: AtomicUsize,
    check: Box<dyn Fn(usize) -> Result<(), Limit> + Send + Sync>,
}

impl Meter {
    /// `check` is called now and then with the bytes that the job holds. It should report
    /// [`Limit::Memory`] before any other limit.
    pub fn new(check: impl Fn(usize) -> Result<(), Limit> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(Account {
            work: AtomicU64::new(0),
            bytes: AtomicUsize::new(0),
            check: Box::new(check),
        })))
    }

    /// Call before doing the work, or before each piece of it.
    pub fn spend(&self, units: u64) -> Result<(), Limit> {
        let Some(account) = &self.0 else {
            return Ok(());
        };
        let before = account.work.fetch_add(units, Relaxed);
        let after = before.saturating_add(units);
        if before / POLL_WORK == after / POLL_WORK {
            return Ok(());
        }
        match (account.check)(account.bytes.load(Relaxed)) {
            Err(limit) if limit == Limit::Memory || after > GRACE_WORK => Err(limit),
            _ => Ok(()),
        }
    }

    /// The units spent so far; 0 if it has no limits.
    pub fn spent(&self) -> u64 {
        (self.0.as_ref()).map_or(0, |account| account.work.load(Relaxed))
    }

    /// An empty booking of memory.
    pub fn booking(&self) -> Booking {
        let meter = self.clone();
        Booking { meter, bytes: 0 }
    }
}

/// Memory that a job holds until this is dropped.
pub struct Booking {
    meter: Meter,
    bytes: usize,
}

impl Booking {
    /// Call before allocating.
    pub fn grow(&mut self, bytes: usize) -> Result<(), Limit> {
        if let Some(account) = &self.meter.0 {
            self.bytes += bytes;
            account.bytes.fetch_add(bytes, Relaxed);
        }
        self.meter.spend(bytes.div_ceil(BYTES_PER_UNIT) as u64)
    }
}

impl Drop for Booking {
    fn drop(&mut self) {
        if let Some(account) = &self.meter.0 {
            account.bytes.fetch_sub(self.bytes, Relaxed);
        }
    }
}
