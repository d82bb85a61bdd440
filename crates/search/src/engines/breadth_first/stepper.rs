//! One step of a sweep: stored keys in, the stored classes of their successors out.

use crate::Halt;
use fewest_heuristics::{Estimate, Heuristic};
use fewest_model::Cost;
use fewest_task::key::{by_width, nth, same, width};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::store::Codec;
use fewest_task::{Batch, Expander, Machine, Positions, Symmetry, Twins};
use foldhash::HashSet;
use std::sync::Arc;

/// Positions expanded at a time in the search for a parent.
const SCANNED: usize = 16;

/// Leaves out positions that cannot lie on a solution of at most `bound` steps.
#[derive(Clone)]
pub(crate) struct Pruning {
    pub heuristic: Arc<dyn Heuristic>,
    pub bound: Cost,
}

/// What expanding some positions came to, besides their successors.
#[derive(Clone, Copy, Default)]
pub(super) struct Yield {
    pub generated: usize,
    pub effort: u64,
    /// Whether the bound, and not only a dead end, cut something off.
    pub cut: bool,
}

impl std::ops::AddAssign for Yield {
    fn add_assign(&mut self, other: Self) {
        self.generated += other.generated;
        self.effort += other.effort;
        self.cut |= other.cut;
    }
}

pub(super) struct Stepper<'a> {
    pub machine: &'a Machine,
    pub budget: &'a Budget,
    /// Undoes the steps of `machine`.
    pub opposite: Option<&'a Machine>,
    pub symmetry: &'a Symmetry,
    pub codec: Codec,
    pub pruning: Option<Pruning>,
    /// Whether each step must appear exactly once.
    pub counting: bool,
    pub twins: Option<Arc<Twins>>,
}

impl<'a> Stepper<'a> {
    /// What [`Self::expand`] works in.
    pub fn scratch(&self) -> (Expander<'a>, Batch) {
        let expander = self
            .machine
            .expander(self.budget)
            .skipping(self.twins.clone());
        (expander, Batch::default())
    }

    /// Turns full keys into their stored classes.
    pub fn store(&self, keys: &mut Vec<u64>) {
        self.symmetry.canonicalize(keys);
        self.codec.shorten(keys);
    }

    /// Fills `batch` with the successors of `stored`, which lie at `depth`, that survive pruning.
    pub fn expand(
        &self,
        stored: &[u64],
        depth: usize,
        (expander, batch): &mut (Expander, Batch),
    ) -> Result<Yield, Halt> {
        expander.expand(&self.codec.restore(stored), self.counting, batch)?;
        let generated = batch.sources.len();
        let (mut work_each, words) = (0, self.machine.words());
        let mut cut = false;
        if let Some(Pruning { heuristic, bound }) = &self.pruning {
            let positions = Positions::of(self.machine, &batch.keys);
            let estimates = heuristic.estimates(positions, self.budget)?;
            work_each += heuristic.work(positions.encoding);
            let left = bound.checked_sub(depth as Cost + 1);
            let too_far = left.map_or(Estimate::ZERO, Estimate::beyond);
            by_width!(words, N => keep_below::<N>(batch, words, &estimates, too_far));
            cut = estimates.iter().fold(false, |cut, &estimate| {
                cut | (estimate >= too_far) & !estimate.is_dead_end()
            });
        }
        self.store(&mut batch.keys);
        let work_to_store = 2 + self.symmetry.work() + self.codec.words as Work / 2;
        Ok(Yield {
            generated,
            effort: expander.take_effort() * self.machine.work_per_rule()
                + generated as Work * work_each
                + (batch.keys.len() / self.codec.words) as Work * work_to_store,
            cut,
        })
    }

    /// Classes, as full keys, from `end` back through `layers`. No parent is stored: each layer
    /// is searched for one.
    pub fn trace<'k>(
        &self,
        end: &[u64],
        layers: impl Iterator<Item = &'k [u64]>,
    ) -> Result<Vec<u64>, Halt> {
        let words = self.codec.words;
        let mut chain = end.to_vec();
        self.codec.shorten(&mut chain);
        let mut expander = self.opposite.unwrap_or(self.machine).expander(self.budget);
        let mut batch = Batch::default();
        let mut expand = |stored: &[u64], batch: &mut Batch| {
            let expanded = expander.expand(&self.codec.restore(stored), false, batch);
            expanded.map(|()| self.store(&mut batch.keys))
        };
        // How far through its layer the last class lay. Its parent tends to lie as far through its own.
        let mut through = 0.0;
        for layer in layers {
            self.budget.check()?;
            let here = &chain[chain.len() - words..];
            let mut parent = None;
            if self.opposite.is_some() {
                expand(here, &mut batch)?;
                parent = by_width!(words, N => first_among::<N>(layer, &batch.keys, words));
            } else {
                let count = layer.len().div_ceil(SCANNED * words);
                for chunk in outward((through * count as f64) as usize, count) {
                    self.budget.check_now_and_then(chunk * SCANNED * 4)?;
                    let keys = &layer[chunk * SCANNED * words..];
                    let keys = &keys[..keys.len().min(SCANNED * words)];
                    expand(keys, &mut batch)?;
                    if let Some(found) = batch
                        .keys
                        .chunks_exact(words)
                        .position(|key| same(key, here))
                    {
                        let source = batch.sources[found] as usize;
                        parent = Some(nth(keys, words, source));
                        through = ((chunk * SCANNED + source) * words) as f64 / layer.len() as f64;
                        break;
                    }
                }
            }
            chain
                .extend_from_slice(parent.expect("each position has a parent in the layer before"));
        }
        Ok(self.codec.restore(&chain).into_owned())
    }
}

/// The numbers below `count`, the nearest to `centre` first.
fn outward(centre: usize, count: usize) -> impl Iterator<Item = usize> {
    let sides = move |away| [Some(centre + away), centre.checked_sub(away + 1)];
    let all = (0..count).flat_map(sides).flatten();
    all.filter(move |&number| number < count)
}

fn first_among<'a, const N: usize>(
    layer: &'a [u64],
    wanted: &[u64],
    words: usize,
) -> Option<&'a [u64]> {
    let words = width::<N>(words);
    let (mut keys, wanted) = (layer.chunks_exact(words), wanted.chunks_exact(words));
    if wanted.len() <= 4 {
        return keys.find(|key| wanted.clone().any(|other| same(key, other)));
    }
    let wanted: HashSet<&[u64]> = wanted.collect();
    keys.find(|key| wanted.contains(key))
}

fn keep_below<const N: usize>(
    batch: &mut Batch,
    words: usize,
    estimates: &[Estimate],
    too_far: Estimate,
) {
    let words = width::<N>(words);
    let mut kept = 0;
    for (index, &estimate) in estimates.iter().enumerate() {
        batch
            .keys
            .copy_within(index * words..(index + 1) * words, kept * words);
        batch.sources[kept] = batch.sources[index];
        kept += usize::from(estimate < too_far);
    }
    batch.keys.truncate(kept * words);
    batch.sources.truncate(kept);
}
