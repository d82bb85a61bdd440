//! Unites sorted runs and subtracts others. Each thread takes its own span of keys.

use crate::failure::Fallible;
use crate::runs::cursor::{Cursor, Span};
use crate::runs::keys::{subtract, unite};
use crate::runs::run::{Run, Store};
use crate::search::workers::{SMALL_JOB, Workers};
use std::cmp::Reverse;
use std::sync::Arc;

/// How many keys are looked at to place each boundary between threads.
const SAMPLES: usize = 64;

pub(crate) struct Merger<'a> {
    pub(crate) store: &'a Store,
    pub(crate) workers: &'a Workers<'a>,
    pub(crate) fan_in: usize,
}

impl Merger<'_> {
    /// Unites the shortest of `runs` until one merge can read them all.
    pub(crate) fn reduce(&self, runs: &mut Vec<Arc<Run>>) -> Fallible<()> {
        while runs.len() > self.fan_in {
            runs.sort_unstable_by_key(|run| Reverse(run.label.keys));
            let mut groups = Vec::new();
            while groups.len() < self.workers.workers
                && let size @ 2.. = (runs.len() + groups.len() + 1)
                    .saturating_sub(self.fan_in)
                    .min(self.fan_in)
                    .min(runs.len())
            {
                groups.push(runs.split_off(runs.len() - size));
            }
            let merge = |group: &Vec<_>| self.merge_span(group, &[], Span::default(), |_| ());
            runs.extend(self.workers.each(&groups, merge)?.into_iter().flatten());
        }
        Ok(())
    }

    /// The keys of `runs` that `old` lacks, as disjoint runs, each with what `tally` made of it.
    pub(crate) fn merge<T: Default + Send>(
        &self,
        mut runs: Vec<Arc<Run>>,
        old: &mut Vec<Arc<Run>>,
        tally: impl Fn(&mut T, &[u64]) + Sync,
    ) -> Fallible<Vec<(Arc<Run>, T)>> {
        self.reduce(&mut runs)?;
        self.reduce(old)?;
        let boundaries = self.boundaries(&runs)?;
        let inner = boundaries.iter().map(|key| Some(&key[..]));
        let (lows, highs) = ([None].into_iter().chain(inner.clone()), inner.chain([None]));
        let spans: Vec<Span> = lows
            .zip(highs)
            .map(|(low, high)| Span { low, high })
            .collect();
        let parts = self.workers.each(&spans, |&span| {
            let mut total = T::default();
            let run = self.merge_span(&runs, old, span, |keys| tally(&mut total, keys))?;
            Ok(run.map(|run| (run, total)))
        })?;
        Ok(parts.into_iter().flatten().collect())
    }

    /// Keys that cut `runs` into a part for each worker, all about as long.
    fn boundaries(&self, runs: &[Arc<Run>]) -> Fallible<Vec<Vec<u64>>> {
        let count: usize = runs.iter().map(|run| run.blocks()).sum();
        let parts = self.workers.workers.min(count / (4 * SMALL_JOB));
        if parts < 2 {
            return Ok(Vec::new());
        }
        let stride = count.div_ceil(SAMPLES * parts);
        let mut samples: Vec<Vec<u64>> = Vec::new();
        let mut skip = stride / 2;
        for run in runs {
            for index in (skip..run.blocks()).step_by(stride) {
                samples.push(run.first_key(index)?);
            }
            skip = (skip + stride - run.blocks() % stride) % stride;
        }
        samples.sort_unstable();
        let boundary = |part: usize| samples[part * samples.len() / parts].clone();
        Ok((1..parts).map(boundary).collect())
    }

    fn merge_span(
        &self,
        runs: &[Arc<Run>],
        old: &[Arc<Run>],
        span: Span,
        mut inspect: impl FnMut(&[u64]),
    ) -> Fallible<Option<Arc<Run>>> {
        let words = self.store.words;
        let (mut sources, mut old) = (cursors(runs, span)?, cursors(old, span)?);
        let mut writer = self.store.writer();
        let mut union = Union::default();
        let mut last = Vec::new();
        while next_bound(words, &mut sources, &mut last)? {
            self.workers.check()?;
            let pieces = sources.iter_mut().map(|source| source.take_through(&last));
            let keys = union.of(words, pieces.collect::<Fallible<_>>()?);
            for cursor in &mut old {
                let mut from = 0;
                while let known @ [_, ..] = cursor.take_through(&last)? {
                    from = subtract(words, keys, from, known);
                    self.workers.check()?;
                }
            }
            inspect(keys);
            writer.push(keys)?;
        }
        writer.finish()
    }
}

fn cursors<'r>(runs: &'r [Arc<Run>], span: Span<'r>) -> Fallible<Vec<Cursor<'r>>> {
    runs.iter()
        .map(|run| Cursor::over_span(run, span))
        .collect()
}

/// Sets `last` to the highest key up to which every source has its keys at hand; false at the end.
fn next_bound(words: usize, sources: &mut [Cursor], last: &mut Vec<u64>) -> Fallible<bool> {
    last.clear();
    for source in sources {
        if let Some(key) = source.peek()?.rchunks_exact(words).next()
            && (last.is_empty() || key < &last[..])
        {
            key.clone_into(last);
        }
    }
    Ok(!last.is_empty())
}

/// Room to unite sorted sets two by two.
#[derive(Default)]
struct Union {
    keys: Vec<u64>,
    spare: Vec<u64>,
}

impl Union {
    fn of(&mut self, words: usize, mut sets: Vec<&[u64]>) -> &mut Vec<u64> {
        sets.retain(|set| !set.is_empty());
        let mut ends = unite_pairs(words, &sets, &mut self.keys);
        while ends.len() > 2 {
            std::mem::swap(&mut self.keys, &mut self.spare);
            let sets: Vec<_> = ends
                .windows(2)
                .map(|set| &self.spare[set[0]..set[1]])
                .collect();
            ends = unite_pairs(words, &sets, &mut self.keys);
        }
        &mut self.keys
    }
}

/// Fills `out` with half as many sets, and gives their boundaries, from 0.
fn unite_pairs(words: usize, sets: &[&[u64]], out: &mut Vec<u64>) -> Vec<usize> {
    out.clear();
    let mut ends = vec![0];
    for pair in sets.chunks(2) {
        unite(
            words,
            pair[0],
            pair.get(1).copied().unwrap_or_default(),
            out,
        );
        ends.push(out.len());
    }
    ends
}
