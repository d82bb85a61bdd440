//! The distance table of one pattern: the puzzle as seen through some of its variables.
//!
//! Unlike the tables over groups of pieces, it runs the machine itself, so it suits any rules.

use super::{NO_WAY, SHARES};
use crate::Halt;
use crate::budget::{Budget, Reservation};
use crate::context::Context;
use crate::key::nth;
use crate::store::{Numbering, Ranking, Renumbering, Wordwise, grow, mark};
use crate::task::{Batch, Machine};
use fewest_model::{Condition, VarId};

/// How a key gives its entry.
enum Index {
    Ranks(Ranking),
    Bits(Renumbering),
}

pub(super) struct Projection {
    index: Index,
    /// In shares of a step; the greatest stands for that or more. With ranks, the last entry is
    /// for keys that break the census.
    distances: Vec<u8>,
    _memory: Reservation,
}

/// Where distances are measured to.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Keys(&'a [u64]),
    /// Whatever passes the tests of one of these.
    Tests(&'a [Condition]),
}

impl Projection {
    /// Searches out from `target`, 64 entries at a time, with a machine whose steps count in full.
    pub fn build_wordwise(
        machine: &Machine,
        pattern: &[VarId],
        target: Target,
        context: &Context,
    ) -> Result<Option<Self>, Halt> {
        let Some(wordwise) = Wordwise::new(machine, pattern, context)? else {
            return Ok(None);
        };
        let (_memory, renumbering) = (
            context.reserve(wordwise.size() as usize)?,
            wordwise.renumbering(&machine.layout),
        );
        let numbering = Numbering::Keys(wordwise);
        let seed = |array: &[_]| match (target, &numbering) {
            (Target::Tests(goals), Numbering::Keys(wordwise)) => {
                goals.iter().for_each(|goal| wordwise.mark_all(goal, array))
            }
            (Target::Keys(keys), _) => {
                let mut numbers = Vec::new();
                renumbering.number_all(keys, &mut numbers);
                numbers.into_iter().for_each(|number| mark(array, number));
            }
            _ => {}
        };
        let distances = numbering.distances(&seed, SHARES as u8, context)?;
        Ok(Some(Self {
            index: Index::Bits(renumbering),
            distances,
            _memory,
        }))
    }

    /// Searches out from `target` with `machines`, cheapest first.
    pub fn build(
        machines: &[Machine],
        pattern: &[VarId],
        ranking: Ranking,
        target: Target,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let size = ranking.size() as usize;
        let (_memory, mut table) = (
            budget.reserve(size)?,
            Builder {
                distances: vec![NO_WAY; size + 1],
                ranking,
            },
        );
        let (layout, words) = (&machines[0].layout, machines[0].words());
        let mut memory = budget.empty_reservation();
        // Keys waiting at the present distance and at each of the next few.
        let mut waiting: [Vec<u64>; SHARES + 1] = Default::default();
        match target {
            Target::Keys(keys) => table.offer(keys, words, 0, &mut waiting[0], &mut memory)?,
            Target::Tests(goals) => {
                let mut key = vec![0; words];
                for rank in 0..size as u64 {
                    table.ranking.unrank(rank, &mut key);
                    let passes = |goal: &Condition| {
                        let mut tests = goal
                            .tests()
                            .iter()
                            .filter(|test| pattern.contains(&test.var));
                        tests.all(|test| test.values.contains(layout.read(&key, test.var)))
                    };
                    if goals.iter().any(passes) {
                        table.offer(&key, words, 0, &mut waiting[0], &mut memory)?;
                    }
                    if rank.is_multiple_of(1 << 16) {
                        budget.check()?;
                    }
                }
            }
        }
        let mut expanders: Vec<_> = machines
            .iter()
            .map(|machine| machine.expander(budget))
            .collect();
        let (mut keys, mut batch, mut distance) = (Vec::new(), Batch::default(), 0u8);
        let mut ranks = Vec::new();
        while waiting.iter().any(|keys| !keys.is_empty()) {
            while !waiting[0].is_empty() {
                budget.check()?;
                let first = waiting[0].len().saturating_sub(256 * words);
                keys.clear();
                let due = &waiting[0][first..];
                table.ranking.rank_all(due, &mut ranks);
                for (key, &rank) in due.chunks_exact(words).zip(&ranks) {
                    if table.distances[rank as usize] == distance {
                        key.iter().for_each(|&word| keys.push(word));
                    }
                }
                waiting[0].truncate(first);
                for (shares, expander) in expanders.iter_mut().enumerate() {
                    expander.expand(&keys, false, &mut batch)?;
                    let further = distance.saturating_add(shares as u8).min(NO_WAY - 1);
                    let queue = &mut waiting[usize::from(further - distance)];
                    table.offer(&batch.keys, words, further, queue, &mut memory)?;
                }
            }
            waiting.rotate_left(1);
            distance += 1;
        }
        Ok(Self {
            index: Index::Ranks(table.ranking),
            distances: table.distances,
            _memory,
        })
    }

    /// The distance of each of `keys`. `entries` is scratch space.
    #[inline(always)]
    pub fn distances(&self, keys: &[u64], entries: &mut Vec<u64>) -> impl Iterator<Item = u8> {
        match &self.index {
            Index::Ranks(ranking) => ranking.rank_all(keys, entries),
            Index::Bits(renumbering) => renumbering.number_all(keys, entries),
        }
        entries.iter().map(|&entry| self.distances[entry as usize])
    }
}

struct Builder {
    ranking: Ranking,
    distances: Vec<u8>,
}

impl Builder {
    fn offer(
        &mut self,
        keys: &[u64],
        words: usize,
        distance: u8,
        queue: &mut Vec<u64>,
        memory: &mut Reservation,
    ) -> Result<(), Halt> {
        grow(queue, keys.len(), memory)?;
        let mut ranks = Vec::new();
        self.ranking.rank_all(keys, &mut ranks);
        ranks
            .iter()
            .for_each(|&rank| crate::cpu::prefetch(&self.distances[rank as usize]));
        for (index, rank) in ranks.into_iter().enumerate() {
            if self.distances[rank as usize] > distance && rank < self.ranking.size() {
                self.distances[rank as usize] = distance;
                nth(keys, words, index)
                    .iter()
                    .for_each(|&word| queue.push(word));
            }
        }
        Ok(())
    }
}
