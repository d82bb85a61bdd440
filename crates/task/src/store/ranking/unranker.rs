//! Turns rising ranks into keys. Neighbouring ranks differ only in their last few variables, so
//! the assignments to those are listed, and the others are worked out only when they change.

use super::Ranking;
use crate::key::nth;
use std::ops::Range;

const MAX_ENDING_WORDS: usize = 1 << 16;

pub struct Unranker {
    pub ranking: Ranking,
    /// How many levels come before the listed ones.
    unlisted: usize,
    /// For each state after those, the ways to end, as keys in rank order.
    endings: Vec<Vec<u64>>,
}

impl Unranker {
    pub fn new(ranking: Ranking) -> Self {
        let (words, mut levels) = (ranking.words, &ranking.levels[..]);
        let mut endings = vec![Vec::new(), vec![0; words]];
        while let Some((level, earlier)) = levels.split_last() {
            let transitions = level.transitions.iter();
            let size: usize = transitions.map(|to| endings[to.1 as usize].len()).sum();
            if size > MAX_ENDING_WORDS {
                break;
            }
            let longer = |row: &[(u64, u32)]| {
                let mut keys = Vec::new();
                for (&(_, next), code) in row.iter().zip(0..) {
                    let first = keys.len();
                    keys.extend_from_slice(&endings[next as usize]);
                    let added = keys[first..].chunks_exact_mut(words);
                    added.for_each(|key| level.field.set(key, code));
                }
                keys
            };
            endings = level
                .transitions
                .chunks_exact(level.codes)
                .map(longer)
                .collect();
            levels = earlier;
        }
        Self {
            unlisted: levels.len(),
            ranking,
            endings,
        }
    }

    /// Fills `keys` with the keys of `ranks`, which must rise.
    #[inline(always)]
    pub fn unrank_all(&self, ranks: impl Iterator<Item = u64>, keys: &mut Vec<u64>) {
        let (words, levels) = (self.ranking.words, &self.ranking.levels[..self.unlisted]);
        keys.clear();
        let mut beginning = vec![0; words];
        // Before each level and after the last: the state, and the ranks that begin so.
        let mut trail = vec![(1, 0..0); levels.len() + 1];
        trail[0].1.end = u64::MAX;
        for rank in ranks {
            let shared = trail.iter().rposition(|(_, ranks)| rank < ranks.end);
            for (depth, level) in levels.iter().enumerate().skip(shared.unwrap_or(0)) {
                let (state, Range { start, end }) = trail[depth];
                let (code, lower, next) = level.step(state, rank - start);
                let following = level.row(state).get(code as usize + 1);
                level.field.set(&mut beginning, code);
                trail[depth + 1] = (
                    next,
                    start + lower..following.map_or(end, |to| start + to.0),
                );
            }
            let (state, ranks) = &trail[levels.len()];
            let ending = nth(&self.endings[*state], words, (rank - ranks.start) as usize);
            for (beginning, ending) in beginning.iter().zip(ending) {
                keys.push(beginning | ending);
            }
        }
    }
}
