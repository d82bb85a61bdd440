//! The distances of single variables from what the goal asks of them, added up.
//!
//! Each variable is taken alone, in its domain transition graph (Jonsson and Bäckström 1998), and a
//! rule's cost is shared among the variables that it writes. So where each move changes one of them,
//! as with agents on a map, their whole distances add up, whatever else the move does or tests.
//!
//! The goal may also ask something of a variable by way of another: if every rule that meets a test
//! of the goal needs it to have certain values, it must get there while that test is unmet.

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request, UNIT};
use fewest_model::{Halt, Test, ValueSet, VarId};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Action, Encoding, Field, Machine, Positions, Write};
use std::collections::BTreeMap;
use std::sync::Arc;

/// With more, the graphs would take too long to make.
const MAX_SIZE: u64 = 1 << 20;
const NO_WAY: u64 = u64::MAX;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let (machine, goals) = (&request.task.machine, request.task.plain_goals());
    let applies = machine.model().interchangeable.is_empty()
        && !machine.has_runs()
        && machine.size() <= MAX_SIZE;
    let (Some(rules), [goal], true) = (machine.all_rules(), &goals[..], applies) else {
        return Ok(Offer::default());
    };
    let mut writers = vec![Vec::new(); machine.model().domains.len()];
    for action in rules.map(|rule| &rule.action) {
        (action.writes.iter()).for_each(|(var, write)| writers[*var].push((action, write)));
    }
    let is_small = |test: &&Test| machine.layout.is_small(test.var);
    let mut targets = BTreeMap::<VarId, Vec<(ValueSet, Option<&Test>)>>::new();
    for test in goal.tests().iter().filter(is_small) {
        let own = targets.entry(test.var).or_default();
        own.push((test.values.clone(), None));
        for needed in prerequisites(machine, test, &writers[test.var]) {
            let own = targets.entry(needed.var).or_default();
            own.push((needed.values, Some(test)));
        }
    }
    let distances = |var: VarId, values: &ValueSet, parts: &dyn Fn(&Action) -> u64| {
        distances(machine, var, values, &writers[var], parts)
    };
    // A variable that is never over one move from its target would only thin the others' shares.
    targets.retain(|&var, own| {
        let is_far = |distance: &u64| (2..NO_WAY).contains(distance);
        own.retain(|(values, _)| distances(var, values, &|_| 1).iter().any(is_far));
        !own.is_empty()
    });
    let share = |action: &Action| {
        let sharers = (action.writes.iter()).filter(|write| targets.contains_key(&write.0));
        action.least_cost() * u64::from(UNIT) / sharers.count() as u64
    };
    let mut journeys = Vec::new();
    for (&var, own) in &targets {
        request.context.check()?;
        let target = |(values, until): &(ValueSet, Option<&Test>)| Target {
            distances: distances(var, values, &share),
            until: until.map(|test| (test.var, test.values.clone())),
        };
        journeys.push((machine.layout.fields[var], own.iter().map(target).collect()));
    }
    let machine = Arc::clone(machine);
    Ok(match journeys.is_empty() {
        true => Offer::default(),
        false => Offer {
            work: 4 * machine.size(),
            ..Offer::only(DomainDistances { machine, journeys })
        },
    })
}

/// Pairs of sets of values: `writer` may take `var` from any of the first to any of the second.
fn transitions(machine: &Machine, var: VarId, (action, write): Writer) -> Vec<[ValueSet; 2]> {
    let before = machine.allowed(&action.condition, var);
    let after = match (write.source(var), write) {
        (Some(source), _) if source == var => {
            let each = |value| [value, write.image(value)].map(ValueSet::one);
            return before.iter().map(each).collect();
        }
        (Some(source), _) if machine.layout.is_small(source) => {
            let values = machine.allowed(&action.condition, source);
            values.iter().map(|value| write.image(value)).collect()
        }
        (_, Write::Const(value)) => ValueSet::one(*value),
        _ => machine.possible(var),
    };
    vec![[before, after]]
}

type Writer<'a> = (&'a Action, &'a Write);

/// What every rule that can make `test` pass needs of other small variables.
fn prerequisites(machine: &Machine, test: &Test, writers: &[Writer]) -> Vec<Test> {
    let meets = |&&writer: &&Writer| {
        (transitions(machine, test.var, writer).iter()).any(|[before, after]| {
            before.intersection(&test.values) != *before
                && !after.intersection(&test.values).is_empty()
        })
    };
    let conditions = Vec::from_iter(writers.iter().filter(meets).map(|it| &it.0.condition));
    let common = |&Test { var, .. }: &Test| {
        let sets = conditions.iter().map(|condition| condition.values_of(var));
        let sets: Vec<_> = sets.collect::<Option<_>>()?;
        let values = sets.iter().flat_map(|set| set.iter()).collect();
        Some(Test { var, values })
    };
    let tests = conditions.first().into_iter().flat_map(|it| it.tests());
    let others = tests.filter(|it| it.var != test.var && machine.layout.is_small(it.var));
    others.filter_map(common).collect()
}

/// For each code of `var`, the least sum of `parts` over rules that take it to one of `values`.
fn distances(
    machine: &Machine,
    var: VarId,
    values: &ValueSet,
    writers: &[Writer],
    parts: &dyn Fn(&Action) -> u64,
) -> Vec<u64> {
    let layout = &machine.layout;
    let codes = |values: &ValueSet| {
        Vec::from_iter(
            values
                .iter()
                .filter_map(|it| Some(layout.code(var, it)? as usize)),
        )
    };
    // For each code, the transitions that can give it; and for each of those, its sources and cost.
    let (mut arrivals, mut sources) = (vec![Vec::new(); layout.size(var) as usize], Vec::new());
    for &writer in writers {
        for [before, after] in transitions(machine, var, writer) {
            (codes(&after).into_iter()).for_each(|to| arrivals[to].push(sources.len()));
            sources.push((codes(&before), parts(writer.0)));
        }
    }
    let at_first = |value| if values.contains(value) { 0 } else { NO_WAY };
    let mut distances = Vec::from_iter(layout.coded(var).iter().map(at_first));
    // Dijkstra's algorithm, on too few codes to need a heap.
    let mut open = Vec::from_iter(0..distances.len());
    while let Some(nearest) = (0..open.len()).min_by_key(|&index| distances[open[index]]) {
        let to = open.swap_remove(nearest);
        for &transition in &arrivals[to] {
            // The first of its results to be reached is the nearest.
            let (codes, parts) = std::mem::take(&mut sources[transition]);
            let distance = distances[to].saturating_add(parts);
            (codes.into_iter()).for_each(|from| distances[from] = distances[from].min(distance));
        }
    }
    distances
}

struct Target {
    /// For each code.
    distances: Vec<u64>,
    /// It counts only until this variable has one of these values.
    until: Option<(VarId, ValueSet)>,
}

struct DomainDistances {
    machine: Arc<Machine>,
    /// Of each variable's targets, the furthest counts.
    journeys: Vec<(Field, Vec<Target>)>,
}

impl Heuristic for DomainDistances {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let (layout, keys) = (&self.machine.layout, positions.packed());
        for (key, estimate) in keys.chunks_exact(layout.words).zip(estimates) {
            let is_met =
                |(var, values): &(VarId, ValueSet)| values.contains(layout.read(key, *var));
            let furthest = |(field, targets): &(Field, Vec<Target>)| {
                let open = (targets.iter()).filter(|it| !it.until.as_ref().is_some_and(is_met));
                let distances = open.map(|it| it.distances[field.get(key) as usize]);
                distances.max().unwrap_or(0)
            };
            let each = self.journeys.iter().map(furthest);
            *estimate = match each.fold(0, u64::saturating_add) {
                NO_WAY => Estimate::DEAD_END,
                parts => Estimate::of_parts(parts),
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
        let targets = self.journeys.iter().map(|journey| journey.1.len());
        1 + targets.sum::<usize>() as Work / 3 + encoding.packing_work()
    }
}
