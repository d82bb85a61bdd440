//! The distance table of one pattern: the puzzle as seen through some of its variables.
//!
//! Unlike the tables over groups of pieces, it runs the machine itself, so it suits any rules.

use super::SHARES;
use crate::distance_table::{DistanceTable, NO_WAY};
use crate::tuning;
use fewest_model::{Condition, Halt, VarId};
use fewest_task::resources::context::Context;
use fewest_task::store::{BitArray, Numbered, Ranked, Ranking, Renumbering, Wordwise, mark};
use fewest_task::{Census, Description, Machine};
use std::hash::Hash;

/// How a key gives its entry.
enum Index {
    Ranks(Ranking),
    Bits(Renumbering),
}

pub(super) struct Projection {
    index: Index,
    table: DistanceTable,
}

/// Where distances are measured to.
#[derive(Clone, Copy, Hash)]
pub(super) enum Target<'a> {
    Keys(&'a [u64]),
    /// Whatever passes the tests of one of these.
    Tests(&'a [Condition]),
}

impl Projection {
    /// Counts whole steps, 64 entries at a time. That is about as quick as reading a table from the
    /// cache, so none is kept there.
    pub fn build_wordwise(
        machines: &[Machine],
        pattern: &[VarId],
        target: Target,
        context: &Context,
    ) -> Result<Option<Self>, Halt> {
        let Some(wordwise) = Wordwise::new(&machines[SHARES], pattern, context)? else {
            return Ok(None);
        };
        let renumbering = wordwise.renumbering(&machines[SHARES].layout);
        let seed = |array: &BitArray| match target {
            Target::Tests(goals) => {
                (goals.iter()).try_for_each(|goal| wordwise.mark_all(goal, array, context))
            }
            Target::Keys(keys) => {
                let mut numbers = Vec::new();
                renumbering.number_all(keys, &mut numbers);
                numbers.into_iter().for_each(|number| mark(array, number));
                Ok(())
            }
        };
        Ok(Some(Self {
            table: DistanceTable::build(&wordwise, &seed, 0, None, context)?,
            index: Index::Bits(renumbering),
        }))
    }

    /// Counts shares of a step. Each of `machines` has the steps that cost as many as its index.
    pub fn build(
        machines: &[Machine],
        pattern: &[VarId],
        census: &Census,
        target: Target,
        context: &Context,
    ) -> Result<Option<Self>, Halt> {
        let Some(ranking) = Ranking::new(&machines[0], pattern, census) else {
            return Ok(None);
        };
        let (ranked, layout) = (Ranked::new(machines, ranking), &machines[0].layout);
        let passes = |key: &[u64], goal: &Condition| {
            let mut tests = goal
                .tests()
                .iter()
                .filter(|test| pattern.contains(&test.var));
            tests.all(|test| test.values.contains(layout.read(key, test.var)))
        };
        let seed = |array: &BitArray| {
            match target {
                Target::Keys(keys) => ranked.mark_all(keys, array, array, &mut Vec::new()),
                Target::Tests(goals) => {
                    let mut key = vec![0; layout.words];
                    for rank in 0..ranked.size() {
                        context.check_now_and_then(rank as usize)?;
                        ranked.unranker.ranking.unrank(rank, &mut key);
                        if goals.iter().any(|goal| passes(&key, goal)) {
                            mark(array, rank);
                        }
                    }
                }
            }
            Ok(())
        };
        let name = (context.eager || ranked.size() >= tuning::WORTH_STORING)
            .then(|| name(machines, pattern, census, target));
        let name = name.as_ref().and_then(Option::as_deref);
        let table = match name.and_then(|name| DistanceTable::load(name, ranked.size(), context)) {
            Some(table) => table,
            None => DistanceTable::build(&ranked, &seed, 0, name, context)?,
        };
        Ok(Some(Self {
            index: Index::Ranks(ranked.unranker.ranking),
            table,
        }))
    }

    /// The distance of each of `keys`. `entries` is scratch space.
    #[inline(always)]
    pub fn distances(&self, keys: &[u64], entries: &mut Vec<u64>) -> impl Iterator<Item = u8> {
        match &self.index {
            Index::Ranks(ranking) => ranking.rank_all(keys, entries),
            Index::Bits(renumbering) => renumbering.number_all(keys, entries),
        }
        // A key that breaks the census has no entry.
        let distance = |&entry: &u64| self.table.get(entry as usize).copied().unwrap_or(NO_WAY);
        entries.iter().map(distance)
    }
}

/// All that a table depends on: the rules of its `machines`, its target, and how it numbers keys.
fn name(
    machines: &[Machine],
    pattern: &[VarId],
    census: &Census,
    target: Target,
) -> Option<Vec<u8>> {
    let mut name = Description(b"variables\n".into());
    machines[0].describe_keys(&mut name);
    (&machines[0].model().domains, pattern, census, target).hash(&mut name);
    for machine in machines {
        Vec::from_iter(machine.ground()?.rules.iter().map(|rule| &rule.action)).hash(&mut name);
    }
    Some(name.0)
}
