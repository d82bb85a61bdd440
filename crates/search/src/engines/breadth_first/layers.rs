//! Breadth-first layers in one direction.
//!
//! Small layers are filled as they are expanded. Large ones alternate two parallel phases: jobs
//! expand slices of the frontier into a bin for each shard, then each shard takes in its bins in
//! job order. The layers' order therefore never depends on the threads.

use super::history::History;
use super::shard::{Shard, shard_of};
use super::stepper::{Pruning, Stepper, Yield};
use crate::{Halt, Limit, tuning};
use fewest_task::key::{by_width, nth, width};
use fewest_task::resources::budget::{Reservation, Work};
use fewest_task::resources::context::{Context, locked};
use fewest_task::resources::cpu::prefetch;
use fewest_task::store::{Codec, Tally};
use fewest_task::{Batch, Expander, Machine, Symmetry};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Mutex;

/// Successors in one batch, in one job, and in one round of jobs.
const BATCH: usize = 2048;
const JOB: usize = 1 << 16;
const ROUND: usize = 1 << 22;
/// How many shards a layer of at least so many successors gets. This must not depend on the
/// number of threads, or the results would.
const SHARDS: [(usize, usize); 3] = [(0, 1), (1 << 16, 8), (1 << 21, 256)];
const EAGER_SHARDS: [(usize, usize); 3] = [(0, 1), (32, 2), (256, 8)];
/// Below this many keys, forgetting old layers costs more than it saves.
const FEW_KEYS: usize = 6000;

/// What the layers are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// One solution: all layers are kept.
    Path,
    /// The number of shortest ways to each class.
    Count,
    Sizes,
}

/// Which earlier layers a successor can lie in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Recurrence {
    None,
    LastTwo,
    Any,
}

pub(crate) struct Layers<'a> {
    stepper: Stepper<'a>,
    budget: &'a Context,
    recurrence: Recurrence,
    shards: Vec<Shard>,
    history: History,
    /// The counts of the newest layer, in the history's order.
    ways: Option<Tally>,
    scratch: (Expander<'a>, Batch),
    bins: Vec<Bins>,
    bins_memory: Reservation,
    /// Successors for each position: the more of the last two layers', which may alternate, and
    /// the last layer's.
    branching: usize,
    last_branching: usize,
    /// Work for each position, as last seen.
    effort_each: u64,
    /// The width of the layer before the newest.
    last_width: usize,
    pub depth: usize,
    /// Classes stored, and work done, so far.
    pub searched: u64,
    pub work: u64,
    /// Whether the bound has cut anything off.
    pub cut: bool,
}

/// One job's successors, by shard.
type Bins = Vec<Batch>;

impl<'a> Layers<'a> {
    /// Layer 0 is `seeds`: each of these distinct keys has one way into it.
    /// `opposite` undoes the steps of `machine`.
    pub fn new(
        (machine, opposite): (&'a Machine, Option<&'a Machine>),
        symmetry: &'a Symmetry,
        seeds: &[u64],
        aim: Aim,
        pruning: Option<Pruning>,
        budget: &'a Context,
    ) -> Result<Self, Limit> {
        let recurrence = match opposite {
            Some(opposite) if std::ptr::eq(opposite, machine) => Recurrence::LastTwo,
            // Seeds may differ in grade, which only delays a repeat of what was already found.
            _ if machine.is_graded() => Recurrence::None,
            _ => Recurrence::Any,
        };
        let (codec, counting) = (Codec::new(machine), aim == Aim::Count);
        let words = codec.words;
        let stepper = Stepper {
            machine,
            budget,
            opposite,
            symmetry,
            codec,
            pruning,
            counting,
            twins: if counting {
                None
            } else {
                symmetry.twins(machine)
            },
        };
        let mut shard = Shard::new(words, counting, budget)?;
        let mut seeds = seeds.to_vec();
        stepper.store(&mut seeds);
        shard.absorb(&seeds, |_| &[1])?;
        let mut layers = Self {
            scratch: stepper.scratch(),
            stepper,
            budget,
            recurrence,
            shards: vec![shard],
            history: History::new(aim == Aim::Path, budget)?,
            ways: counting.then(|| Tally::new(budget)).transpose()?,
            bins: Vec::new(),
            bins_memory: budget.empty_reservation(),
            branching: machine.moves().max(1),
            last_branching: 0,
            effort_each: 1,
            last_width: 1,
            depth: 0,
            searched: 0,
            work: 0,
            cut: false,
        };
        layers.finish_layer()?;
        Ok(layers)
    }

    /// Some classes of the newest layer.
    pub fn frontier(&self, indices: Range<usize>) -> Cow<'_, [u64]> {
        self.stepper.codec.restore(self.stored(indices))
    }

    fn stored(&self, indices: Range<usize>) -> &[u64] {
        let place = |index: usize| index.min(self.width()) * self.words();
        &self.history.newest()[place(indices.start)..place(indices.end)]
    }

    fn words(&self) -> usize {
        self.stepper.codec.words
    }

    pub fn width(&self) -> usize {
        self.history.newest().len() / self.words()
    }

    /// About how much work the next layer will take.
    pub fn work_ahead(&self) -> u64 {
        self.width() as u64 * self.effort_each
    }

    /// Whether the next layer, if it grows as the last did, is sure not to fit.
    pub fn would_overflow(&self) -> bool {
        let ahead = self.width().saturating_mul(self.width() / self.last_width);
        ahead.saturating_mul(16 * self.words() + 8) > self.budget.memory_left()
    }

    /// The classes that some of the newest layer lead to, without storing them; and the work.
    pub fn peek(&self, indices: Range<usize>) -> Result<(Batch, Work), Halt> {
        let mut scratch = self.stepper.scratch();
        let made = self
            .stepper
            .expand(self.stored(indices), self.depth, &mut scratch)?;
        if let Cow::Owned(keys) = self.stepper.codec.restore(&scratch.1.keys) {
            scratch.1.keys = keys;
        }
        Ok((scratch.1, made.effort))
    }

    /// About how many successors the next layer will take.
    fn successors_ahead(&self) -> usize {
        self.width() * self.branching
    }

    /// The number of shortest ways into the frontier's class at `index`; empty unless counting.
    pub fn ways(&self, index: usize) -> &[u64] {
        self.ways.as_ref().map_or(&[], |ways| ways.get(index))
    }

    /// Calls `found` for those of `classes` that lie in the newest layer or the one before,
    /// with their index, depth and ways.
    pub fn look_up(&self, mut classes: Vec<u64>, mut found: impl FnMut(usize, usize, &[u64])) {
        self.stepper.codec.shorten(&mut classes);
        by_width!(self.words(), N => {
            let words = width::<N>(self.words());
            let shard = |key| &self.shards[shard_of(key, self.shards.len())];
            for (index, key) in classes.chunks_exact(words).enumerate() {
                if let Some(later) = classes.get((index + 16) * words..(index + 17) * words) {
                    shard(later).set.prefetch(later);
                }
                let shard = shard(key);
                if let Some(number) = shard.set.find(key).filter(|&number| number >= shard.previous) {
                    let ways = shard.ways_into(number);
                    found(index, self.depth - usize::from(number < shard.newest), ways);
                }
            }
        });
    }

    /// Classes from `end`, which lies at `depth`, back to a seed.
    pub fn trace(&self, end: &[u64], depth: usize) -> Result<Vec<u64>, Halt> {
        self.stepper.trace(end, self.history.below(depth))
    }

    /// Makes the next layer. After an error the sweep is of no further use.
    pub fn advance(&mut self) -> Result<(), Halt> {
        let expanded = self.width();
        self.fit_shards()?;
        let mut made = match self.shards.len() {
            1 => self.fill_directly()?,
            _ => self.fill_in_rounds()?,
        };
        // Wide keys that are kept take time in fresh memory.
        let kept = self.shards.iter().map(|shard| shard.newest_keys().len());
        made.effort +=
            kept.sum::<usize>() as Work * Work::from(self.words() > 1) * tuning::WORK_PER_KEPT_WORD;
        let branching = made.generated / expanded.max(1) + 1;
        self.branching = branching.max(std::mem::replace(&mut self.last_branching, branching));
        self.effort_each = made.effort / expanded.max(1) as u64 + 1;
        self.work += made.effort + 1;
        self.cut |= made.cut;
        self.last_width = expanded.max(1);
        self.depth += 1;
        Ok(self.finish_layer()?)
    }

    fn finish_layer(&mut self) -> Result<(), Limit> {
        self.history
            .push(self.shards.iter().map(Shard::newest_keys))?;
        if let Some(ways) = &mut self.ways {
            ways.resize(0)?;
            for shard in &self.shards {
                shard
                    .ways
                    .iter()
                    .try_for_each(|own| ways.extend(own, shard.newest - shard.previous))?;
            }
        }
        self.searched += self.width() as u64;
        Ok(())
    }

    /// How many of a shard's oldest keys to forget before the next layer.
    fn stale(&self, shard: &Shard) -> usize {
        let len = shard.set.len();
        let few = if self.shards.len() == 1 && !self.budget.eager {
            FEW_KEYS
        } else {
            0
        };
        match self.recurrence {
            Recurrence::None => len,
            Recurrence::LastTwo if len > few && shard.previous * 3 > len => shard.previous,
            Recurrence::LastTwo | Recurrence::Any => 0,
        }
    }

    /// Has more shards as soon as the layer calls for them, and fewer once it has shrunk well below.
    fn fit_shards(&mut self) -> Result<(), Limit> {
        let steps = if self.budget.eager {
            EAGER_SHARDS
        } else {
            SHARDS
        };
        let suited = |work: usize| {
            steps
                .iter()
                .rfind(|step| work >= step.0)
                .map_or(1, |step| step.1)
        };
        let count = self.shards.len().clamp(
            suited(self.successors_ahead()),
            suited(8 * self.successors_ahead()),
        );
        if count == self.shards.len() || self.depth == 0 {
            return Ok(());
        }
        let held: usize = self.shards.iter().map(|shard| shard.set.len()).sum();
        // The contents exist twice while they move, and moving many for a thin layer does not pay.
        let affordable = held * 16 * (self.words() + 3) < self.budget.memory_left();
        if affordable && (count > self.shards.len() || held < 1 << 20) {
            self.bins.clear();
            self.shards = Shard::redivide(std::mem::take(&mut self.shards), count, self.budget)?;
        }
        Ok(())
    }

    pub fn batch_size(&self) -> usize {
        (BATCH / self.branching).clamp(1, 256)
    }

    fn fill_directly(&mut self) -> Result<Yield, Halt> {
        let stale = self.stale(&self.shards[0]);
        self.shards[0].begin_layer(stale)?;
        let mut scratch = std::mem::replace(&mut self.scratch, self.stepper.scratch());
        let (words, size) = (self.words(), self.batch_size());
        let mut made = Yield::default();
        for (index, keys) in self.history.newest().chunks(size * words).enumerate() {
            if (index + self.depth).is_multiple_of(8) {
                self.budget.check()?;
            }
            made += self.stepper.expand(keys, self.depth, &mut scratch)?;
            let (batch, ways) = (&scratch.1, self.ways.as_ref());
            let source = |at: usize| index * size + batch.sources[at] as usize;
            self.shards[0].absorb(&batch.keys, |at| {
                ways.map_or(&[], |ways| ways.get(source(at)))
            })?;
        }
        self.scratch = scratch;
        Ok(made)
    }

    fn fill_in_rounds(&mut self) -> Result<Yield, Halt> {
        let words = self.words();
        let bytes_each = 2 * (words * size_of::<u64>() + size_of::<u32>());
        let round = ROUND.min(self.budget.memory() / 8 / bytes_each);
        let size = self.batch_size();
        let per_job = (JOB.min(round / 4).min(self.successors_ahead() / 8) / self.branching)
            .max(1)
            .next_multiple_of(size);
        let all_jobs = self.width().div_ceil(per_job);
        let jobs = (round / (per_job * self.branching)).clamp(1, all_jobs.max(1));
        let needed = jobs * per_job * self.branching * bytes_each;
        self.bins_memory
            .resize(needed.max(self.bins_memory.bytes()))?;
        // A job may yield far more than the layers so far suggest.
        let most = (self.bins_memory.bytes() + self.budget.memory_left()) / jobs / bytes_each;
        let mut bins = std::mem::take(&mut self.bins);
        bins.resize_with(jobs, || {
            self.shards.iter().map(|_| Batch::default()).collect()
        });
        let shards: Vec<Mutex<Shard>> = std::mem::take(&mut self.shards)
            .into_iter()
            .map(Mutex::new)
            .collect();
        let mut made = Yield::default();
        for first_job in (0..all_jobs.max(1)).step_by(jobs) {
            let width = self.width();
            let first = |job: usize| ((first_job + job) * per_job).min(width);
            let slots: Vec<Mutex<&mut Bins>> = bins.iter_mut().map(Mutex::new).collect();
            let expand = |job| {
                self.expand_into(
                    self.stored(first(job)..first(job + 1)),
                    &mut locked(&slots[job]),
                    most,
                )
            };
            let before = made.generated;
            for result in self.share(jobs, expand) {
                made += result?;
            }
            drop(slots);
            let filled = (made.generated - before) * bytes_each;
            (self.bins_memory).resize(filled.max(self.bins_memory.bytes()))?;
            let absorb = |index: usize| {
                let shard = &mut *locked(&shards[index]);
                if first_job == 0 {
                    shard.begin_layer(self.stale(shard))?;
                }
                shard
                    .set
                    .warm(bins.iter().map(|bins| bins[index].keys.len()).sum());
                bins.iter().enumerate().try_for_each(|(job, own)| {
                    if let Some(later) = bins.get(job + 1) {
                        later[index]
                            .keys
                            .iter()
                            .step_by(8)
                            .take(64)
                            .for_each(prefetch);
                    }
                    let (bin, first) = (&own[index], first(job));
                    shard.absorb(&bin.keys, |at| self.ways(first + bin.sources[at] as usize))
                })
            };
            self.share(shards.len(), absorb)
                .into_iter()
                .try_for_each(|result| result)?;
        }
        self.shards = shards
            .into_iter()
            .filter_map(|shard| shard.into_inner().ok())
            .collect();
        self.bins = bins;
        Ok(made)
    }

    /// Runs jobs on all threads, unless the layer has become too small for that to pay.
    fn share<T: Send>(&self, jobs: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        if self.successors_ahead() < SHARDS[1].0 / 4 && !self.budget.eager {
            return (0..jobs).map(job).collect();
        }
        self.budget.run_jobs(jobs, job)
    }

    /// Stops at the memory limit if there are more than `most` successors.
    fn expand_into(&self, keys: &[u64], bins: &mut Bins, most: usize) -> Result<Yield, Halt> {
        for bin in bins.iter_mut() {
            bin.keys.clear();
            bin.sources.clear();
        }
        let (words, size) = (self.words(), self.batch_size());
        let mut scratch = self.stepper.scratch();
        let mut made = Yield::default();
        self.budget.check()?;
        for (index, keys) in keys.chunks(size * words).enumerate() {
            made += self.stepper.expand(keys, self.depth, &mut scratch)?;
            if made.generated > most {
                return Err(Limit::Memory.into());
            }
            let first = self.ways.is_some().then_some((index * size) as u32);
            by_width!(words, N => scatter::<N>(&scratch.1, words, first, bins));
        }
        Ok(made)
    }
}

/// Sources are passed on, counted from `first`, only if that is given.
fn scatter<const N: usize>(batch: &Batch, words: usize, first: Option<u32>, bins: &mut [Batch]) {
    let words = width::<N>(words);
    for (index, source) in batch.sources.iter().enumerate() {
        let key = nth(&batch.keys, words, index);
        let bin = &mut bins[shard_of(key, bins.len())];
        match N {
            0 => bin.keys.extend_from_slice(key),
            _ => key.iter().for_each(|&word| bin.keys.push(word)),
        }
        if let Some(first) = first {
            bin.sources.push(first + source);
        }
    }
}
