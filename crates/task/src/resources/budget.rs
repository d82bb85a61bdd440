//! Memory, time and cancelling: the limits that every part of a search keeps to.

use fewest_model::{Limit, Meter};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Counted effort, which stands in for time so that a search takes the same course on any
/// machine. A unit is about 20 ns of one thread.
pub type Work = u64;

/// Clones share one memory account, so the cases of one run should use clones of one budget.
#[derive(Clone)]
pub struct Budget {
    account: Arc<Account>,
    should_stop: Arc<dyn Fn() -> Option<Limit> + Send + Sync>,
    /// The time that the question was given. It only shapes the plan: `should_stop` ends the search.
    pub timeout: Option<Duration>,
}

struct Account {
    limit: usize,
    used: AtomicUsize,
}

impl Default for Budget {
    /// No limits.
    fn default() -> Self {
        Self::new(usize::MAX)
    }
}

impl Budget {
    /// `memory` is in bytes, and covers what searches allocate, not the process around them.
    pub fn new(memory: usize) -> Self {
        Self {
            account: Arc::new(Account {
                limit: memory,
                used: AtomicUsize::new(0),
            }),
            should_stop: Arc::new(|| None),
            timeout: None,
        }
    }

    /// Sets what says that time is up or the user wants to stop. Any thread may call it, often.
    pub fn stop_when(&mut self, should_stop: impl Fn() -> Option<Limit> + Send + Sync + 'static) {
        self.should_stop = Arc::new(should_stop);
    }

    /// The same memory account, with no deadline: for what outlives one question.
    pub fn memory_only(&self) -> Self {
        Self {
            should_stop: Arc::new(|| None),
            timeout: None,
            ..self.clone()
        }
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
        (self.should_stop)().map_or(Ok(()), Err)
    }

    /// Checks once in a while, in a loop of short turns that has gone round `turns` times.
    #[inline]
    pub fn check_now_and_then(&self, turns: usize) -> Result<(), Limit> {
        if turns.is_multiple_of(1 << 14) {
            self.check()?;
        }
        Ok(())
    }

    /// These limits, for the plain interpreter.
    pub fn meter(&self) -> Meter {
        let budget = self.clone();
        Meter::new(move |bytes| match bytes > budget.memory_left() {
            true => Err(Limit::Memory),
            false => budget.check(),
        })
    }

    /// Reserves memory before it is allocated, until the reservation is dropped.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Limit> {
        let mut reservation = self.empty_reservation();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    pub fn empty_reservation(&self) -> Reservation {
        Reservation {
            account: Arc::clone(&self.account),
            bytes: 0,
        }
    }
}

/// Memory reserved from a [`Budget`].
pub struct Reservation {
    account: Arc<Account>,
    bytes: usize,
}

impl Reservation {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn grow(&mut self, more: usize) -> Result<(), Limit> {
        self.resize(self.bytes.saturating_add(more))
    }

    /// Resizes even past the limit, for memory that is held already and cannot be given up.
    pub fn overdraw(&mut self, bytes: usize) {
        self.account.used.fetch_add(bytes, Relaxed);
        (self.account.used).fetch_sub(std::mem::replace(&mut self.bytes, bytes), Relaxed);
    }

    /// On failure the reservation stays as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Limit> {
        let within = |used: usize| {
            let total = (used - self.bytes).checked_add(bytes)?;
            (bytes <= self.bytes || total <= self.account.limit).then_some(total)
        };
        let memory = self.account.used.fetch_update(Relaxed, Relaxed, within);
        memory.map_err(|_| Limit::Memory)?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.account.used.fetch_sub(self.bytes, Relaxed);
    }
}
