//! What an answer says beside its verdict, so that it is about what the user meant.

use crate::{Lang, Limit, Observer, Puzzle, Solution, Solver, Verdict, Walk, Words};
use fewest_model::Proof;
use fewest_puzzle::words;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A search that only serves a remark gets this much memory, and this many looks at its limits.
const REMARK_MEMORY: usize = 16 << 20;
const REMARK_POLLS: usize = 64;

/// Stops a search after a fixed amount of work, so that a remark is the same on every machine.
struct Allowance(AtomicUsize);

impl Observer for Allowance {
    fn should_stop(&self) -> Option<Limit> {
        (self.0.fetch_add(1, Relaxed) >= REMARK_POLLS).then_some(Limit::Time)
    }
}

impl Solver {
    /// The proof, then what was assumed and what looks like a mistake.
    pub(crate) fn why_unsolvable(&self, puzzle: &Puzzle, proof: &Proof) -> Words {
        let distance = |other: &fewest_puzzle::Puzzle| {
            let memory = REMARK_MEMORY.min(self.budget().memory_left());
            let small = self.clone().threads(1).memory(memory).cache(None);
            let small = small.observer(Arc::new(Allowance(AtomicUsize::new(0))));
            let answer = small.solve(&Puzzle::new("", other.clone())).ok()?;
            Some(answer.found()?.cost)
        };
        let why = puzzle.inner().proof_words(proof, false);
        let verdict = words!("Unsolvable: {why}.", "无解：{why}。", why);
        let doubts = puzzle.inner().doubts(distance);
        Words::join([verdict].into_iter().chain(doubts), " ", "")
    }

    /// What was assumed in reading the level, and how to read a length. "Unsolvable" has no length.
    pub(crate) fn notes<T>(&self, puzzle: &Puzzle, verdict: &Verdict<T>) -> Vec<String> {
        let counting = puzzle.inner().counting();
        let counting = counting.filter(|_| !matches!(verdict, Verdict::Unsolvable));
        let mut notes = puzzle.assumptions(self.lang);
        notes.extend(counting.map(|note| note.get(self.lang).to_owned()));
        notes
    }
}

impl Puzzle {
    /// Sentences that say what was assumed in reading the level.
    pub(crate) fn assumptions(&self, lang: Lang) -> Vec<String> {
        let notes = self.inner().assumptions();
        let seen = self.label().level.as_ref().map(|level| {
            words!(
                "The picture was read as `{level}`.",
                "图片识别为 `{level}`。"
            )
        });
        let notes = seen.iter().chain(notes.iter());
        notes.map(|note| note.get(lang).to_owned()).collect()
    }

    /// The few words that an answer of one line needs in place of its notes.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn aside(&self, solution: &Solution) -> Option<Words> {
        let car = self.inner().car().filter(|&car| car != "A");
        let car = car.map(|car| words!("car {car}", "{car} 车"));
        car.or(solution.walk.map(Walk::words))
    }
}
