//! Lower bounds from the sides of small cuts through the variables.
//!
//! Each side is a *pattern* with its own exact distance table, one byte an entry. A step's cost is
//! shared out among the patterns, so their distances add up to a bound that is never too high.

mod cut;
mod projection;

pub(crate) use projection::Target;

use crate::key::{by_width, width};
use crate::machine::Census;
use crate::ranking::Ranking;
use crate::{Batch, Budget, Halt, Machine};
use fewest_model::{Cost, VarId};
use projection::Table;

/// Distances are kept in this many parts of a step.
const SHARES: usize = 2;
const DEAD_END: u8 = u8::MAX;
/// A sum of distances that includes a dead end is at least this.
const HOPELESS: u32 = 1 << 20;

/// A choice of patterns, with no tables yet.
#[derive(PartialEq, Eq)]
pub(crate) struct Plan {
    patterns: Vec<Vec<VarId>>,
    census: Census,
    /// In all tables together.
    pub entries: u64,
}

impl Plan {
    /// Patterns of at most `max_entries` each.
    pub fn new(machine: &Machine, max_entries: u64) -> Option<Self> {
        let model = machine.model();
        if model.has_runs() || !model.interchangeable.is_empty() {
            return None;
        }
        let varies = |&var: &VarId| machine.layout.is_small(var) && machine.layout.size(var) > 1;
        let vars: Vec<VarId> = (0..model.domains.len()).filter(varies).collect();
        // Only scarce values, such as the one hole, rule out enough to be worth tracking.
        let mut census = machine.census();
        census.retain(|_, count| *count * 6 <= vars.len());
        let size = |pattern: &[VarId]| Ranking::size_of(machine, pattern, &census);
        let fits = |pattern: &[VarId]| size(pattern).is_some_and(|size| size <= max_entries);
        let patterns = cut::Links::new(machine)?.patterns(&vars, &fits)?;
        let entries = patterns
            .iter()
            .map(|pattern| size(pattern))
            .sum::<Option<u64>>()?;
        Some(Self {
            patterns,
            census,
            entries,
        })
    }

    pub fn len(&self) -> usize {
        self.patterns.len()
    }
}

pub(crate) struct Tables {
    words: usize,
    tables: Vec<Table>,
}

impl Tables {
    /// Distances to `target`, which `outward` leads away from. `None` if its rules cannot be projected.
    pub fn build(
        plan: &Plan,
        outward: &Machine,
        target: Target,
        budget: &Budget,
    ) -> Result<Option<Self>, Halt> {
        let build = |index: usize| {
            let pattern = &plan.patterns[index];
            let machines = projection::machines(outward, &plan.patterns, index)?;
            let ranking = Ranking::new(outward, pattern, &plan.census)?;
            Some(Table::build(&machines, pattern, ranking, target, budget))
        };
        let tables: Option<Result<_, _>> = budget.run_jobs(plan.len(), build).into_iter().collect();
        Ok(tables.transpose()?.map(|tables| Self {
            words: outward.words(),
            tables,
        }))
    }

    /// The distance of each of `keys` at least, in shares of a step.
    pub fn shares(&self, keys: &[u64]) -> Vec<u32> {
        let mut sums = vec![0; keys.len() / self.words];
        let mut ranks = Vec::new();
        for table in &self.tables {
            for (sum, distance) in sums.iter_mut().zip(table.distances(keys, &mut ranks)) {
                *sum += u32::from(distance) + u32::from(distance == DEAD_END) * HOPELESS;
            }
        }
        sums
    }

    /// The steps that `key` needs at least; `None` if it is a dead end.
    pub fn estimate(&self, key: &[u64]) -> Option<Cost> {
        let shares = self.shares(key)[0];
        (shares < HOPELESS).then(|| shares.div_ceil(SHARES as u32).into())
    }

    /// Keeps the successors that may need at most `steps` more (none, without `steps`), and says
    /// whether it dropped any that is no dead end.
    pub fn prune(&self, batch: &mut Batch, steps: Option<Cost>) -> bool {
        let sums = self.shares(&batch.keys);
        let too_far = steps.map_or(0, |steps| {
            (steps * SHARES as Cost + 1).min(HOPELESS.into()) as u32
        });
        by_width!(self.words, N => keep_below::<N>(batch, self.words, &sums, too_far));
        sums.iter()
            .filter(|&&sum| (sum >= too_far) & (sum < HOPELESS))
            .count()
            > 0
    }
}

fn keep_below<const N: usize>(batch: &mut Batch, words: usize, sums: &[u32], too_far: u32) {
    let words = width::<N>(words);
    let mut kept = 0;
    for (index, &sum) in sums.iter().enumerate() {
        batch
            .keys
            .copy_within(index * words..(index + 1) * words, kept * words);
        batch.sources[kept] = batch.sources[index];
        kept += usize::from(sum < too_far);
    }
    batch.keys.truncate(kept * words);
    batch.sources.truncate(kept);
}
