//! A search in the background, so that the screen never waits for one.

use crate::cli::allowance::{Allowance, CancelOnDrop};
use crate::{Lang, Solver};
use std::thread::JoinHandle;

/// Stops when dropped.
pub struct Task<T> {
    thread: JoinHandle<T>,
    _cancel: CancelOnDrop,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(allowance: &Allowance, work: impl FnOnce(&Solver) -> T + Send + 'static) -> Self {
        let cancel = CancelOnDrop::default();
        // The screens have words of their own for every verdict.
        let solver = allowance.solver(Lang::En, &cancel);
        Self {
            thread: std::thread::spawn(move || work(&solver)),
            _cancel: cancel,
        }
    }

    /// Takes the task's result, if it has one by now.
    pub fn finished(task: &mut Option<Self>) -> Option<T> {
        let result = task
            .take_if(|task| task.thread.is_finished())?
            .thread
            .join();
        Some(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
