//! Runs many cases: small ones side by side, large ones in turn with all the resources.
//!
//! Each case first gets a trial on one thread, with a little memory and a fixed amount of work.
//! One that does not finish there is asked again of the run's own solver, alone. A trial's limits
//! depend on neither the clock nor the other cases, so the threads never change an answer.

use crate::{Analysis, Answer, Error, Exploration, Limit, Observer, Outcome, Solver};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

const TRIAL_MEMORY: usize = 32 << 20;
/// A trial's work, in calls to `should_stop`, which come every few thousand positions.
const TRIAL_WORK: usize = 512;
/// Batches double from the first size to the last, so the first answers come soon.
const FIRST_BATCH: usize = 8;
const LAST_BATCH: usize = 256;

/// An answer that a limit may have cut short.
pub trait Stoppable {
    /// Whether more time or memory could give more.
    fn was_stopped(&self) -> bool;
}

impl<T> Stoppable for Answer<T> {
    fn was_stopped(&self) -> bool {
        self.outcome() == Outcome::Limit
    }
}

impl Stoppable for Exploration {
    fn was_stopped(&self) -> bool {
        self.limit.is_some()
    }
}

impl Stoppable for Analysis {
    fn was_stopped(&self) -> bool {
        self.exploration.was_stopped()
    }
}

/// What became of one case of [`Solver::ask_each`].
#[derive(Clone, Debug)]
pub enum Fate<T> {
    /// It was asked, with this result.
    Asked(Result<T, Error>),
    /// The observer ended the run before its turn, so nothing is known of it.
    NotRun(Limit),
}

impl Solver {
    /// Asks one question of many cases, and gives `deliver` the fate of each, in order. The
    /// solver's timeout runs for each case, and its observer can end the whole run.
    ///
    /// ```
    /// use fewest::{Case, Fate, Solver, Source};
    ///
    /// let source = Source::open("hanoi")?;
    /// let cases = [2, 3, 4].map(|n| Case::default().set("n", n));
    /// let mut lengths = Vec::new();
    /// Solver::new().ask_each(
    ///     &cases,
    ///     |solver, case| solver.solve(&solver.compile(&source, case)?),
    ///     |_, fate| {
    ///         if let Fate::Asked(answer) = fate {
    ///             lengths.extend(answer?.found().map(|solution| solution.length));
    ///         }
    ///         Ok::<(), fewest::Error>(())
    ///     },
    /// )?;
    /// assert_eq!(lengths, [3, 7, 15]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    /// The first that `deliver` gives, which ends the run.
    pub fn ask_each<C: Sync, T: Stoppable + Send + Sync, E>(
        &self,
        cases: &[C],
        question: impl Fn(&Solver, &C) -> Result<T, Error> + Sync,
        mut deliver: impl FnMut(&C, Fate<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.ask_in_turn(
            cases.iter(),
            |solver, case| question(solver, case),
            |case, fate| deliver(case, fate),
        )
    }

    /// As [`Self::ask_each`], holding only a batch of the cases at a time.
    pub(crate) fn ask_in_turn<C: Sync, T: Stoppable + Send + Sync, E>(
        &self,
        cases: impl Iterator<Item = C>,
        question: impl Fn(&Solver, &C) -> Result<T, Error> + Sync,
        mut deliver: impl FnMut(&C, Fate<T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut cases, mut size) = (cases.fuse(), FIRST_BATCH);
        let (mut is_first, mut trying) = (true, true);
        while let batch @ [_, ..] = &Vec::from_iter(cases.by_ref().take(size))[..] {
            size = LAST_BATCH.min(size * 2);
            trying &= !is_first || batch.len() > 1;
            let mut tried = Vec::new();
            if trying {
                tried = self.try_all(batch, &question);
                trying = tried.iter().flatten().count() * 4 >= batch.len();
            }
            tried.resize_with(batch.len(), || None);
            for (case, tried) in batch.iter().zip(tried) {
                let fate = match (tried, self.observer.should_stop()) {
                    (Some((result, trial)), _) => {
                        trial.pass_on_notes();
                        Fate::Asked(result)
                    }
                    (None, Some(limit)) if !is_first => Fate::NotRun(limit),
                    (None, _) => Fate::Asked(question(&self.started(), case)),
                };
                is_first = false;
                deliver(case, fate)?;
            }
        }
        Ok(())
    }

    fn try_all<C: Sync, T: Stoppable + Send + Sync>(
        &self,
        cases: &[C],
        question: &(impl Fn(&Solver, &C) -> Result<T, Error> + Sync),
    ) -> Vec<Tried<T>> {
        self.take_stock();
        let budget = self.budget();
        let memory = TRIAL_MEMORY.min(budget.memory() / 16).max(1);
        let attempt = |case: &C| {
            let trial = Arc::new(Trial {
                run: Arc::clone(&self.observer),
                work: AtomicUsize::new(0),
                was_cut_short: AtomicBool::new(false),
                notes: Mutex::default(),
            });
            let small = self.clone().threads(1).cache(None).memory(memory);
            let result = question(&small.observer(trial.clone()).started(), case);
            // What the run's own limit cut short will get no second try, so it stands.
            let stands = !was_stopped(&result) || trial.was_cut_short.load(Relaxed);
            stands.then_some((result, trial))
        };
        let results = Vec::from_iter(cases.iter().map(|_| OnceLock::new()));
        let next = AtomicUsize::new(0);
        let work = || {
            while self.observer.should_stop().is_none() {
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
}

fn was_stopped(result: &Result<impl Stoppable, Error>) -> bool {
    (result.as_ref()).map_or_else(|error| error.limit().is_some(), Stoppable::was_stopped)
}

/// A trial whose result stands; `None` if the case needs more.
type Tried<T> = Option<(Result<T, Error>, Arc<Trial>)>;

/// Ends a trial after its share of work, and holds back what it says until it is known to count.
struct Trial {
    run: Arc<dyn Observer>,
    work: AtomicUsize,
    was_cut_short: AtomicBool,
    notes: Mutex<Vec<String>>,
}

impl Trial {
    fn pass_on_notes(&self) {
        if let Ok(notes) = self.notes.lock() {
            notes.iter().for_each(|note| self.run.explain(note));
        }
    }
}

impl Observer for Trial {
    fn should_stop(&self) -> Option<Limit> {
        let spent = self.work.fetch_add(1, Relaxed) >= TRIAL_WORK;
        let outside = self.run.should_stop();
        self.was_cut_short.fetch_or(outside.is_some(), Relaxed);
        outside.or(spent.then_some(Limit::Time))
    }

    fn explain(&self, sentence: &str) {
        if let Ok(mut notes) = self.notes.lock() {
            notes.push(sentence.to_owned());
        }
    }

    fn warn(&self, sentence: &str) {
        self.run.warn(sentence);
    }
}
