//! Charges a run's searches for what its process comes to hold beside them: compiled puzzles,
//! answers that wait to be printed, and freed memory that the allocator cannot hand back.
//!
//! That is measured and not counted, so nothing has to declare its size.

use crate::system::memory;
use fewest_search::{Budget, Reservation};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) struct Surplus {
    /// What the process held when the budget was set.
    baseline: usize,
    budget: Budget,
    charged: Mutex<Reservation>,
}

impl Surplus {
    #[cfg(feature = "cli")]
    pub fn new(budget: &Budget) -> Self {
        Self {
            baseline: memory::resident_memory(),
            budget: budget.clone(),
            charged: Mutex::new(budget.empty_reservation()),
        }
    }

    /// Measures again. Searches always keep a sixteenth of their budget.
    pub fn take_stock(&self) {
        let (mut charged, limit) = (self.charged(), self.budget.memory());
        let searches = self.budget.memory_used() - charged.bytes();
        let measure = || memory::resident_memory().saturating_sub(self.baseline + searches);
        let mut bytes = measure();
        if bytes > limit / 64 {
            memory::release_freed();
            bytes = measure();
        }
        charged.overdraw(bytes.min((limit - limit / 16).saturating_sub(searches)));
    }

    /// Whether it has taken a quarter of the budget.
    #[cfg(feature = "cli")]
    pub fn is_large(&self) -> bool {
        self.charged().bytes() > self.budget.memory() / 4
    }

    fn charged(&self) -> MutexGuard<'_, Reservation> {
        self.charged.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
