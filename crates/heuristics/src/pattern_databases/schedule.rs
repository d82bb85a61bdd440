//! Ever larger tables, each set made once the searches have done about as much work as it costs.
//!
//! All searches with equal tables share a schedule, and their work counts together.

use super::max_heuristic::{MaxHeuristic, PatternDatabase};
use super::patterns::PatternChooser;
use super::symmetric_lookups::{self, SymmetricLookup};
use super::table::{CostPartition, Pattern};
use crate::distance_table::DistanceTable;
use crate::tuning;
use fewest_model::{Halt, Limit};
use fewest_task::resources::budget::Work;
use fewest_task::resources::context::{Context, locked};
use fewest_task::{Arrangement, MovePruning, PermutationTask};
use foldhash::HashMap;
use std::sync::{Arc, Mutex};

/// The tables of one stage of the schedule.
struct Stage {
    patterns: Vec<Pattern>,
    entries: u64,
    /// How many positions must have been searched before they are made.
    price: u64,
    sought_in_cache: bool,
}

/// All that a schedule depends on. The tables depend on `description` alone, and move pruning also
/// on whether tests decide which steps are legal.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    description: Vec<u8>,
    is_plain: bool,
}

/// The tables that cross from one task to another. Clones share them.
#[derive(Clone, Default)]
pub struct TableCache(Arc<Mutex<HashMap<Key, Arc<Mutex<Schedule>>>>>);

impl TableCache {
    pub fn schedule(&self, task: &PermutationTask) -> Arc<Mutex<Schedule>> {
        let key = Key {
            description: task.description(),
            is_plain: task.is_plain(),
        };
        let create = |key: &Key| Arc::new(Mutex::new(Schedule::new(task, key.description.clone())));
        Arc::clone(locked(&self.0).entry(key).or_insert_with_key(create))
    }
}

pub struct Schedule {
    description: Vec<u8>,
    views: Vec<SymmetricLookup>,
    /// Those not yet reached, the smallest first.
    stages: Vec<Stage>,
    searched: u64,
    /// Of making tables.
    pub work: Work,
    heuristic: Arc<MaxHeuristic>,
    /// For solving and for counting, each with the number of trials that made it.
    move_pruning: [Option<(usize, Arc<MovePruning>)>; 2],
}

type Tables = Vec<Arc<PatternDatabase>>;

impl Schedule {
    fn new(task: &PermutationTask, description: Vec<u8>) -> Self {
        let (views, chooser) = (symmetric_lookups::find(task), PatternChooser::new(task));
        let mut stages: Vec<Stage> = Vec::new();
        for power in (tuning::SMALLEST_TABLE_BITS..=tuning::LARGEST_TABLE_BITS).step_by(2) {
            let patterns = chooser.patterns(1 << power, &views);
            let entries = patterns.iter().map(|pattern| pattern.size(task)).sum();
            if stages
                .last()
                .is_none_or(|last| entries >= 2 * last.entries.max(1))
            {
                let price = |pattern: &Pattern| match pattern.follows_blank(task) {
                    true => pattern.size(task) * tuning::POSITIONS_PER_ENTRY_WITH_BLANK,
                    false => pattern.size(task) * (1 + task.permutations.len() as u64 / 8),
                };
                stages.push(Stage {
                    price: patterns.iter().map(price).sum(),
                    sought_in_cache: entries < tuning::WORTH_STORING,
                    patterns,
                    entries,
                });
            }
        }
        Self {
            description,
            views,
            stages,
            searched: 0,
            work: 0,
            heuristic: Arc::default(),
            move_pruning: [None, None],
        }
    }

    /// Those of its present tables.
    pub fn entries(&self) -> u64 {
        self.heuristic.entries
    }

    /// Counts `searched` more positions, and gives the best heuristic that all the work has paid for.
    pub fn pay(
        &mut self,
        task: &PermutationTask,
        start: &Arrangement,
        searched: u64,
        budget: &Context,
    ) -> Result<Arc<MaxHeuristic>, Halt> {
        self.searched += searched;
        for height in (0..self.stages.len()).rev() {
            let stage = &mut self.stages[height];
            let may_make = self.searched >= stage.price;
            let may_load = self.searched >= stage.entries / tuning::LOADED_PER_POSITION;
            if !may_make && (!may_load || std::mem::replace(&mut stage.sought_in_cache, true)) {
                continue;
            }
            if let Some((tables, undone)) =
                self.tables(task, &self.stages[height], may_make, budget)?
            {
                let heuristic = MaxHeuristic::new(task, start, &tables, &self.views);
                self.heuristic = Arc::new(heuristic);
                self.work += undone * tuning::WORK_PER_UNDONE_STEP;
                let entries = self.stages[height].entries;
                self.stages.drain(..=height);
                // Larger tables take about as many steps for each entry.
                for stage in self.stages.iter_mut().filter(|_| undone > 0) {
                    stage.price = stage.price.max(
                        undone.div_ceil(entries) * stage.entries
                            / tuning::UNDONE_STEPS_PER_POSITION,
                    );
                }
                break;
            }
        }
        Ok(Arc::clone(&self.heuristic))
    }

    /// The best move pruning that all the work has paid for. It grows in large steps, as each starts afresh.
    pub fn move_pruning(
        &mut self,
        task: &PermutationTask,
        counting: bool,
        budget: &Context,
    ) -> Arc<MovePruning> {
        let earned = 8u64
            .pow((self.searched / 128).max(1).ilog(8))
            .min(tuning::MAX_PRUNING_TRIALS) as usize;
        let trials = earned.min(budget.memory_left() / 4 / MovePruning::bytes_per_trial(task));
        let kept = &mut self.move_pruning[usize::from(counting)];
        kept.take_if(|(tried, _)| *tried * 4 < trials);
        let make = || (trials, Arc::new(MovePruning::new(task, trials, counting)));
        Arc::clone(&kept.get_or_insert_with(make).1)
    }

    /// With the steps undone for them. `None` if they do not fit, or are not all in the cache and may not be made.
    fn tables(
        &self,
        task: &PermutationTask,
        stage: &Stage,
        may_make: bool,
        budget: &Context,
    ) -> Result<Option<(Tables, u64)>, Halt> {
        let scratch = stage.patterns.iter().map(|pattern| pattern.scratch(task));
        // Tables stay for the rest of the run, and must leave other searches room.
        if stage.entries > budget.memory() as u64 / 2
            || stage.entries + scratch.max().unwrap_or(0) as u64 > budget.memory_left() as u64
        {
            return Ok(None);
        }
        let (mut tables, mut undone) = (Vec::new(), 0);
        for &pattern in &stage.patterns {
            let name = (stage.entries >= tuning::WORTH_STORING).then(|| self.name(&pattern));
            let (name, size) = (name.as_deref(), pattern.size(task));
            // The context's own threads may be waiting for this very schedule.
            let threads = budget
                .threads()
                .min(1 + size as usize / tuning::THREADED_TABLE);
            let (distances, steps) =
                match name.and_then(|name| DistanceTable::load(name, size, budget)) {
                    Some(distances) => (distances, 0),
                    None if !may_make => return Ok(None),
                    None => match budget.apart(threads, |own| pattern.build(task, name, own)) {
                        Err(Halt::Limit(Limit::Memory)) => return Ok(None),
                        built => built?,
                    },
                };
            undone += steps;
            tables.push(Arc::new(PatternDatabase { pattern, distances }));
        }
        Ok(Some((tables, undone)))
    }

    fn name(&self, pattern: &Pattern) -> Vec<u8> {
        let partition = match pattern.partition {
            CostPartition::Whole => 0,
            CostPartition::Shared { scale } => scale,
        };
        let (group, partition) = (pattern.group.to_le_bytes(), partition.to_le_bytes());
        [b"pieces\n", &self.description[..], &group, &partition].concat()
    }
}
