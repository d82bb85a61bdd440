//! Additive pattern databases over variables (Edelkamp 2001), for the sides of small cuts.
//!
//! Each side is a *pattern* with its own exact distance table, at one byte an entry. A step's cost is
//! shared out among the patterns, so their distances add up to a bound that is never too high.

mod cut;
mod rules;
mod table;

use super::distance_table::NO_WAY;
use super::{Allowance, Offer};
use crate::tuning;
use crate::{Estimate, Heuristic, Request, UNIT};
use fewest_model::{Halt, Limit, VarId};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::store::Ranking;
use fewest_task::{Batch, Census, Encoding, Ground, Machine, Positions};
use foldhash::HashSet;
use table::{Projection, Target};

/// A step's cost is divided among the patterns in this many shares.
const SHARES: usize = 2;

pub(super) fn offer(request: &Request, allowance: Allowance) -> Result<Offer, Halt> {
    let (machine, context) = (&*request.task.machine, request.context);
    let applies =
        !machine.has_runs() && machine.model().interchangeable.is_empty() && !machine.can_fail();
    let views = || machine.ground().zip(machine.backward()?.ground());
    let Some((machine, backward)) = &applies.then(views).flatten() else {
        return Ok(Offer::default());
    };
    let is_dense = is_dense(backward);
    let (bytes_per_entry, work_per_entry) = match is_dense {
        true => (tuning::MEMORY_PER_DENSE_ENTRY, tuning::WORK_PER_DENSE_ENTRY),
        false => (
            tuning::MEMORY_PER_PROJECTED_ENTRY,
            tuning::WORK_PER_PROJECTED_ENTRY,
        ),
    };
    // The tables stay, and must leave the searches room.
    let room = context.memory() as u64 / bytes_per_entry;
    let mut work_per_entry = work_per_entry * (1 + machine.rules.len() as u64 / 512);
    // Smaller tables say little about what those for the two sides of a waist will.
    let halves = cut::may_have_waist(machine)
        .then(|| Plan::new(machine, room, context))
        .transpose()?
        .flatten()
        .filter(|plan| plan.has_waist(machine));
    let saving_for = halves
        .map(|halves| halves.largest * work_per_entry)
        .filter(|&price| price > allowance.work);
    // The machines show what an entry really costs. If that is more, smaller patterns are planned.
    let (mut patterns, mut machines) = (Vec::new(), Vec::new());
    let (plan, can_grow) = loop {
        let affordable = allowance.work / work_per_entry;
        let max_entries = affordable.min(room).max(tuning::SMALLEST_PROJECTION);
        let Some(plan) = Plan::new(machine, max_entries, context)? else {
            return Ok(Offer::default());
        };
        let can_grow = affordable < room && !plan.is_largest;
        if plan.entries <= 2 * allowance.entries_so_far {
            return Ok(Offer {
                can_grow,
                saving_for,
                ..Offer::default()
            });
        }
        if plan.patterns == patterns {
            break (plan, can_grow);
        }
        patterns.clone_from(&plan.patterns);
        let project = |index| rules::machines(backward, &patterns, index, context);
        let projected = context.run_jobs(patterns.len(), project).into_iter();
        let Some(projected) = projected.collect::<Result<_, Limit>>()? else {
            return Ok(Offer::default());
        };
        machines = projected;
        if is_dense {
            break (plan, can_grow);
        }
        let price = price_by_successors(&machines, request)?;
        if price <= work_per_entry {
            break (plan, can_grow);
        }
        work_per_entry = price;
    };
    let target = request
        .task
        .goals()
        .map_or(Target::Tests(&machine.model().goals), Target::Keys);
    let build = |index: usize| {
        let (pattern, machines) = (&plan.patterns[index], &machines[index]);
        match is_dense {
            true => Projection::build_wordwise(machines, pattern, target, context),
            false => Projection::build(machines, pattern, &plan.census, target, context),
        }
    };
    let tables: Result<Option<_>, Halt> = context
        .run_jobs(plan.patterns.len(), build)
        .into_iter()
        .collect();
    let Some(tables) = tables? else {
        return Ok(Offer::default());
    };
    Ok(Offer {
        entries: plan.entries,
        work: plan.entries * work_per_entry,
        can_grow,
        saving_for,
        ..Offer::only(Projections {
            tables,
            parts: machine.least_cost().min(256) * u64::from(UNIT)
                / if is_dense { 1 } else { SHARES as u64 },
        })
    })
}

/// The work of an entry, judged by the successors that the start has in each pattern's machines.
fn price_by_successors(machines: &[Vec<Machine>], request: &Request) -> Result<Work, Halt> {
    let (mut batch, mut successors) = (Batch::default(), 0);
    for machine in machines.iter().flatten() {
        machine
            .expander(request.context)
            .expand(request.start, false, &mut batch)?;
        successors += batch.keys.len() / machine.words();
    }
    let mean = (successors / machines.len()) as u64;
    Ok(mean / tuning::SUCCESSORS_PER_PROJECTED_ENTRY * tuning::WORK_PER_PROJECTED_ENTRY)
}

/// Whether each move sets one variable, and every code of their equally wide fields is in use.
fn is_dense(machine: &Ground) -> bool {
    let sizes = HashSet::from_iter(
        (0..machine.layout.fields.len())
            .map(|var| machine.layout.size(var))
            .filter(|&size| size > 1),
    );
    sizes.len() == 1
        && sizes.iter().all(|size| [2, 4, 8].contains(size))
        && machine.plain_patches().is_some()
        && !machine.has_compound_steps()
        && machine
            .rules
            .iter()
            .all(|rule| rule.action.writes.len() == 1)
}

/// A choice of patterns, with no tables yet.
struct Plan {
    patterns: Vec<Vec<VarId>>,
    census: Census,
    /// In all tables together.
    entries: u64,
    largest: u64,
    /// Whether more room would change nothing.
    is_largest: bool,
}

impl Plan {
    /// Whether it has two patterns, and few moves go from one to the other.
    fn has_waist(&self, machine: &Ground) -> bool {
        self.patterns.len() == 2
            && cut::are_few_crossing(machine, &self.patterns, tuning::WAIST_ONE_IN)
    }

    /// Patterns of at most `max_entries` each.
    fn new(machine: &Ground, max_entries: u64, budget: &Budget) -> Result<Option<Self>, Limit> {
        let varies = |&var: &VarId| machine.layout.is_small(var) && machine.layout.size(var) > 1;
        let vars: Vec<VarId> = (0..machine.model().domains.len()).filter(varies).collect();
        // Only scarce values, such as the one hole, rule out enough to be worth tracking.
        let mut census = machine.census();
        census.retain(|_, count| *count * 6 <= vars.len());
        if census.len() > tuning::MAX_COUNTED_VALUES {
            census.clear();
        }
        let size = |pattern: &[VarId]| Ranking::size_of(machine, pattern, &census);
        let fits = |pattern: &[VarId]| {
            budget.check().is_ok() && size(pattern).is_some_and(|size| size <= max_entries)
        };
        let patterns = match machine
            .rules
            .iter()
            .all(|rule| rule.action.writes.len() == 1)
        {
            true => cut::largest(machine, &vars, &fits),
            false => cut::Links::new(machine).and_then(|links| links.patterns(&vars, &fits)),
        };
        budget.check()?;
        let entries = patterns
            .iter()
            .flatten()
            .map(|pattern| size(pattern))
            .sum::<Option<u64>>();
        let largest = patterns
            .iter()
            .flatten()
            .filter_map(|pattern| size(pattern))
            .max();
        Ok(patterns.zip(entries).map(|(patterns, entries)| Self {
            largest: largest.unwrap_or(0),
            is_largest: patterns.len() == 1
                || patterns.len() == 2 && patterns[0].len() == patterns[1].len(),
            patterns,
            census,
            entries,
        }))
    }
}

struct Projections {
    tables: Vec<Projection>,
    /// What a table's distance of 1 adds to an estimate.
    parts: u64,
}

impl Heuristic for Projections {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let (keys, mut ranks) = (positions.packed(), Vec::new());
        let (mut sums, mut is_lost) = (vec![0u32; estimates.len()], vec![false; estimates.len()]);
        for table in &self.tables {
            let totals = sums.iter_mut().zip(&mut is_lost);
            for ((sum, is_lost), distance) in totals.zip(table.distances(&keys, &mut ranks)) {
                *sum += u32::from(distance);
                *is_lost |= distance == NO_WAY;
            }
        }
        for ((estimate, sum), is_lost) in estimates.iter_mut().zip(sums).zip(is_lost) {
            *estimate = match is_lost {
                true => Estimate::DEAD_END,
                false => Estimate::of_parts(u64::from(sum) * self.parts),
            };
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.tables.len() as Work / 2 + encoding.packing_work()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TableCache;
    use crate::testing::task;
    use fewest_samples::{cells, shift};
    use fewest_task::resources::context::{Context, Host, locked};
    use std::sync::{Arc, Mutex};

    /// A cache that counts the tables which it is given.
    #[derive(Default)]
    struct Shelf(Mutex<Vec<(Vec<u8>, Vec<u8>)>>);

    impl Host for Shelf {
        fn load_table(&self, key: &[u8]) -> Option<Vec<u8>> {
            let tables = locked(&self.0);
            Some(tables.iter().find(|table| table.0 == key)?.1.clone())
        }

        fn store_table(&self, key: &[u8], table: &[u8]) {
            locked(&self.0).push((key.to_vec(), table.to_vec()));
        }
    }

    #[test]
    fn tables_on_two_sides_of_a_cut_add_up_and_are_cached_for_their_own_goal() {
        let (shelf, mut context) = (Arc::new(Shelf::default()), Context::default());
        (context.host, context.eager) = (shelf.clone(), true);
        for (shift, stored) in [(22, 2), (22, 2), (20, 4)] {
            let estimate = estimate_of_shifting_two_pieces(shift, &context);
            assert_eq!(estimate, Estimate::of_cost(2 * shift as u64, 1));
            assert_eq!(locked(&shelf.0).len(), stored);
        }
    }

    fn estimate_of_shifting_two_pieces(by: usize, context: &Context) -> Estimate {
        let mut model = cells(2, &[0; 24], &[0; 24]);
        model.start[..2].fill(1);
        let mut goal = model.start.clone();
        goal.rotate_right(by);
        model.goals = vec![fewest_task::exactly(&goal)];
        for cell in 1..24 {
            model
                .moves
                .extend([shift(&model, cell - 1, cell), shift(&model, cell, cell - 1)]);
        }
        let (task, tables) = (&task(&model), &TableCache::default());
        let request = Request {
            task,
            start: task.machine.start(),
            context,
            tables,
        };
        let offer = offer(
            &request,
            Allowance {
                work: 0,
                entries_so_far: 0,
            },
        )
        .unwrap();
        let estimates =
            offer.heuristics[0].estimates(Positions::of(&task.machine, request.start), context);
        estimates.unwrap()[0]
    }
}
