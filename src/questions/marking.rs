//! Scores many answers: reading them side by side, and searching for one puzzle at a time.

use crate::{Error, Puzzle, Solver, Verification, VerifyOptions};
use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One answer among many.
pub(crate) struct Entry<'a> {
    pub puzzle: Puzzle,
    pub answer: &'a str,
    pub options: VerifyOptions,
}

impl Solver {
    /// Scores answers in order. They are read on every thread first; searches take turns.
    pub(crate) fn verify_each<'a>(
        &'a self,
        entries: &'a [Entry],
    ) -> impl Iterator<Item = Result<Verification, Error>> + 'a {
        // Long answers take turns too, since each may need all the memory.
        const LONGEST_SHARED: usize = 4096;
        const LEAST_SHARE: usize = 64;
        let read = move |entry: &Entry| self.read(&entry.puzzle, entry.answer, &entry.options);
        let readings = Vec::from_iter(entries.iter().map(|_| OnceLock::new()));
        // Many people give the same answer, which is read once.
        let mut firsts = HashMap::new();
        let first = |(index, entry): (usize, &'a Entry)| {
            let key = (
                std::ptr::from_ref(entry.puzzle.inner().model_of_rules()),
                entry.puzzle.inner().start(),
                entry.answer,
                &entry.options,
            );
            *firsts.entry(key).or_insert(index)
        };
        let twins = Vec::from_iter(entries.iter().enumerate().map(first));
        let next = AtomicUsize::new(0);
        let work = || {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(entry) = entries.get(index) else {
                    break;
                };
                if twins[index] == index
                    && entry.answer.len() <= LONGEST_SHARED
                    && self.observer.should_stop().is_none()
                {
                    readings[index].get_or_init(|| read(entry));
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.budget().threads().min(entries.len() / LEAST_SHARE) {
                // If no thread can be had, the others do the work.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        entries.iter().zip(twins).map(move |(entry, twin)| {
            let reading = readings[twin].get().cloned().unwrap_or_else(|| read(entry));
            self.score(&entry.puzzle, reading, &entry.options)
        })
    }
}
