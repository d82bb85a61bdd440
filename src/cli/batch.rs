//! Runs the cases of one run: small ones side by side, large ones in turn with all the resources.
//!
//! Each case first gets a trial on one thread, with a little memory and a fixed amount of work.
//! One that does not finish there is asked again of the run's own solver, alone. A trial's limits
//! depend on neither the clock nor the other cases, so the threads never change what is printed.

use super::Failure;
use super::args::Resources;
use super::watch::Watch;
use crate::{Error, Limit, Observer, Puzzle, Solver};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

const TRIAL_MEMORY: usize = 32 << 20;
/// A trial's work, in calls to `should_stop`, which come every few thousand positions.
const TRIAL_WORK: usize = 256;
/// Batches double from the first size to the last, so the first answers come soon.
const FIRST_BATCH: usize = 8;
const LAST_BATCH: usize = 256;

/// What to do for each case of type `C`.
pub trait Task<C>: Sync {
    type Done: Send + Sync;

    fn compile(&self, case: &C) -> Result<Puzzle, Error>;

    fn ask(&self, solver: &Solver, case: &C, puzzle: &Puzzle) -> Result<Self::Done, Error>;

    /// Whether a limit cut the answer short.
    fn was_stopped(done: &Self::Done) -> bool;
}

/// Gives `deliver` each case's result, in order. Says whether Ctrl-C left some cases out.
pub fn run<C: Sync, T: Task<C>>(
    task: &T,
    cases: &[C],
    resources: &Resources,
    mut deliver: impl FnMut(&C, Result<T::Done, Error>) -> Result<(), Failure>,
) -> Result<bool, Failure> {
    let watch = &resources.watch;
    let (mut rest, mut size, mut trying) = (cases, FIRST_BATCH, cases.len() > 1);
    let mut has_stopped = false;
    while !rest.is_empty() {
        let batch;
        (batch, rest) = rest.split_at(size.min(rest.len()));
        size = LAST_BATCH.min(size * 2);
        let mut tried = Vec::new();
        if trying {
            tried = try_all(task, batch, resources.solver(), watch);
            trying = tried.iter().flatten().count() * 4 >= batch.len();
        }
        tried.resize_with(batch.len(), || None);
        for (case, tried) in batch.iter().zip(tried) {
            let result = match tried {
                Some((result, trial)) => {
                    trial.pass_on_notes();
                    result
                }
                None if has_stopped && watch.was_interrupted() => return Ok(true),
                None => (task.compile(case))
                    .and_then(|puzzle| task.ask(resources.solver(), case, &puzzle)),
            };
            has_stopped |= result.as_ref().is_ok_and(T::was_stopped);
            watch.clear();
            deliver(case, result)?;
        }
    }
    Ok(false)
}

/// A trial whose result stands; `None` if the case needs more.
type Tried<D> = Option<(Result<D, Error>, Arc<Trial>)>;

fn try_all<C: Sync, T: Task<C>>(
    task: &T,
    cases: &[C],
    solver: &Solver,
    watch: &Arc<Watch>,
) -> Vec<Tried<T::Done>> {
    let budget = solver.budget();
    let memory = TRIAL_MEMORY.min(budget.memory() / 16).max(1);
    let attempt = |case: &C| {
        let trial = Arc::new(Trial {
            watch: Arc::clone(watch),
            work: AtomicUsize::new(0),
            was_cut_short: AtomicBool::new(false),
            notes: Mutex::default(),
        });
        let small = solver
            .clone()
            .threads(1)
            .cache(None)
            .memory(memory)
            .observer(trial.clone());
        let result = (task.compile(case)).and_then(|puzzle| task.ask(&small, case, &puzzle));
        // What the run's own limit cut short will get no second try, so it stands.
        let stands =
            !result.as_ref().is_ok_and(T::was_stopped) || trial.was_cut_short.load(Relaxed);
        stands.then_some((result, trial))
    };
    let results = Vec::from_iter(cases.iter().map(|_| OnceLock::new()));
    let next = AtomicUsize::new(0);
    let work = || {
        while watch.should_stop().is_none() {
            let index = next.fetch_add(1, Relaxed);
            let Some(case) = cases.get(index) else { break };
            results[index].get_or_init(|| attempt(case));
        }
    };
    let room = budget.memory_left() / memory / 2;
    std::thread::scope(|scope| {
        for _ in 1..budget.threads().min(room).min(cases.len()) {
            // As deep a stack as the main thread's. If none can be had, the others do the work.
            let thread = std::thread::Builder::new().stack_size(8 << 20);
            let _ = thread.spawn_scoped(scope, work);
        }
        work();
    });
    results
        .into_iter()
        .map(|cell| cell.into_inner().flatten())
        .collect()
}

/// Ends a trial after its share of work, and holds back what it says until it is known to count.
struct Trial {
    watch: Arc<Watch>,
    work: AtomicUsize,
    was_cut_short: AtomicBool,
    notes: Mutex<Vec<String>>,
}

impl Trial {
    fn pass_on_notes(&self) {
        if let Ok(notes) = self.notes.lock() {
            notes.iter().for_each(|note| self.watch.explain(note));
        }
    }
}

impl Observer for Trial {
    fn should_stop(&self) -> Option<Limit> {
        let spent = self.work.fetch_add(1, Relaxed) >= TRIAL_WORK;
        let outside = self.watch.should_stop();
        self.was_cut_short.fetch_or(outside.is_some(), Relaxed);
        outside.or(spent.then_some(Limit::Time))
    }

    fn explain(&self, sentence: &str) {
        if let Ok(mut notes) = self.notes.lock() {
            notes.push(sentence.to_owned());
        }
    }

    fn warn(&self, sentence: &str) {
        self.watch.warn(sentence);
    }
}
