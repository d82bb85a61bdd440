//! Runs a search without the GIL, and stops it on Ctrl-C.
//!
//! Python handles signals only on its main thread, and a search may block the thread that it runs
//! on for long. So the search gets a thread of its own, and the caller keeps watch.

use fewest::{Error, Limit, Observer, Solver};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long Python's signals may go unattended.
const TICK: Duration = Duration::from_millis(20);
/// A timeout does not stop reading sooner, as on the command line.
const LEAST_READING: Duration = Duration::from_secs(1);
const STACK: usize = 16 << 20;

/// The observer of a search that [`Self::wait`] runs.
#[derive(Default)]
pub struct Waiter {
    interrupted: AtomicBool,
    warnings: Mutex<Vec<String>>,
}

impl Observer for Waiter {
    fn should_stop(&self) -> Option<Limit> {
        self.interrupted.load(Relaxed).then_some(Limit::Interrupt)
    }

    fn warn(&self, sentence: &str) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.push(sentence.to_owned());
    }
}

impl Waiter {
    /// Runs `search`, whose solver must have this as its observer.
    pub fn wait<T: Send>(&self, py: Python<'_>, search: impl FnOnce() -> T + Send) -> PyResult<T> {
        let found = py.detach(|| {
            std::thread::scope(|scope| {
                let (alive, ended) = channel::<()>();
                let thread = std::thread::Builder::new().stack_size(STACK);
                let thread = thread.spawn_scoped(scope, move || {
                    let _alive = alive;
                    search()
                })?;
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    let attended = Python::attach(|py| self.attend(py));
                    attended.inspect_err(|_| self.interrupted.store(true, Relaxed))?;
                }
                let found = thread.join();
                PyResult::Ok(found.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })?;
        self.attend(py).map(|()| found)
    }

    /// Runs Python's signal handlers, and passes on the search's warnings.
    fn attend(&self, py: Python<'_>) -> PyResult<()> {
        py.check_signals()?;
        let warnings = self
            .warnings
            .lock()
            .map(|mut all| std::mem::take(&mut *all));
        for warning in warnings.unwrap_or_default() {
            py.import("warnings")?.call_method1("warn", (warning,))?;
        }
        Ok(())
    }
}

/// Reads and parses a file, which nothing can stop midway. On Ctrl-C or at the timeout, its thread
/// is left to end by itself.
pub fn read<T: Send + 'static>(
    py: Python<'_>,
    timeout: Option<Duration>,
    job: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<Result<T, Error>> {
    let (began, (alive, ended)) = (Instant::now(), channel::<()>());
    let thread = std::thread::Builder::new()
        .stack_size(STACK)
        .spawn(move || {
            let _alive = alive;
            job()
        })?;
    py.detach(move || {
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            Python::attach(|py| py.check_signals())?;
            if timeout.is_some_and(|time| began.elapsed() > time.max(LEAST_READING)) {
                return Ok(Err(Limit::Time.into()));
            }
        }
        Ok(thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Asks a question that may take long.
pub fn ask<T: Send>(
    py: Python<'_>,
    solver: &Solver,
    question: impl FnOnce(&Solver) -> T + Send,
) -> PyResult<T> {
    let waiter = Arc::new(Waiter::default());
    let solver = solver.clone().observer(waiter.clone());
    waiter.wait(py, || question(&solver))
}

/// Asks a question that mostly takes less time than starting a thread. It is tried on this one
/// for a tick, and asked again if that was not enough.
pub fn ask_briefly<T: Send>(
    py: Python<'_>,
    solver: &Solver,
    mut question: impl FnMut(&Solver) -> T + Send,
) -> PyResult<T> {
    let clock = Arc::new(OneTick {
        began: Instant::now(),
        expired: AtomicBool::new(false),
    });
    let hurried = solver.clone().observer(clock.clone());
    let answer = py.detach(|| question(&hurried));
    match clock.expired.load(Relaxed) {
        false => Ok(answer),
        true => ask(py, solver, question),
    }
}

struct OneTick {
    began: Instant,
    expired: AtomicBool,
}

impl Observer for OneTick {
    fn should_stop(&self) -> Option<Limit> {
        let expired = self.began.elapsed() > TICK;
        self.expired.fetch_or(expired, Relaxed);
        expired.then_some(Limit::Interrupt)
    }
}
