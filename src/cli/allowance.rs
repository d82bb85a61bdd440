//! What each background search of `play` and `serve` may spend, and how one is called off.

use super::args::{parse_seconds, parse_size};
use super::usage::say;
use crate::{Lang, Limit, Observer, Progress, Solution, Solver, system::memory, words};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// The most searches that run at one time.
pub const MOST_SEARCHES: usize = 6;
const USUAL_MEMORY: usize = 1 << 30;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = say(words!("Resources", "资源")))]
pub struct Allowance {
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "30")]
    #[arg(hide_default_value = true, allow_negative_numbers = true)]
    #[arg(help = say(words!("Time for each search (default: 30)", "每次搜索可用的时间（默认 30）")))]
    timeout: Duration,
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    #[arg(help = say(words!(
        "Memory for each search (default: 1G, or less where little is free)",
        "每次搜索可用的内存（默认 1G，空闲内存不足时更少）",
    )))]
    memory: Option<usize>,
}

impl Allowance {
    /// A solver with one thread and memory of its own, so that no search starves another.
    pub fn solver(&self, lang: Lang, cancel: &CancelOnDrop) -> Solver {
        let share = || USUAL_MEMORY.min(memory::free_memory() / (MOST_SEARCHES + 2));
        Solver::new()
            .threads(1)
            .memory(self.memory.unwrap_or_else(share))
            .timeout(self.timeout)
            .lang(lang)
            .observer(cancel.0.clone())
    }
}

/// Held by whoever wants a search's answer. Dropping it stops the search.
#[derive(Default)]
pub struct CancelOnDrop(pub Arc<SearchControl>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[derive(Default)]
pub struct SearchControl {
    cancelled: AtomicBool,
    pub progress: Mutex<Progress>,
    /// The cost and the moves of the best solution so far.
    pub best: Mutex<Option<(u64, Vec<String>)>>,
}

impl SearchControl {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

impl Observer for SearchControl {
    fn should_stop(&self) -> Option<Limit> {
        self.cancelled.load(Relaxed).then_some(Limit::Interrupt)
    }

    fn found(&self, solution: &Solution) {
        let best = Some((solution.cost, solution.moves.clone()));
        *self.best.lock().unwrap_or_else(PoisonError::into_inner) = best;
    }

    fn progress(&self, progress: Progress) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }
}
