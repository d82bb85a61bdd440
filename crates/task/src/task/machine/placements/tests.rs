//! Floods and exits, held to the interpreter on seeded random models.

use super::*;
use crate::reports::engine::Engine;
use crate::resources::budget::Budget;
use crate::resources::context::Context;
use crate::store::{Graph, Rules};
use crate::task::Batch;
use fastrand::Rng;
use fewest_model::{Cost, Model, Position};
use fewest_samples::models::{self, blocks::blocks_on};
use std::collections::{BTreeMap, BTreeSet};

/// Compares the steps along a random walk. Gives the words in a set of tests, if floods found them.
fn assert_floods_agree(model: &Model, case: &str, length: usize) -> Option<usize> {
    let (budget, random) = (&Budget::default(), &mut Rng::with_seed(0));
    let machine = Machine::from_start(model, budget).unwrap();
    let view = machine.placements().filter(|_| machine.has_runs())?;
    let mut expander = machine.expander(budget);
    let (mut here, mut keys, mut expected) = (model.start.clone(), Vec::new(), BTreeSet::new());
    for source in 0..length as u32 {
        let steps = model.steps(&here).unwrap().into_iter();
        let steps = BTreeMap::<Position, Cost>::from_iter(steps.map(|step| (step.to, step.cost)));
        let key = machine.pack(&here);
        let found = expander.successors(&key).unwrap();
        assert_eq!(found.len(), steps.len(), "{case}: from {here:?}");
        let found = found.iter().map(|(key, cost)| (machine.unpack(key), cost));
        assert_eq!(BTreeMap::from_iter(found), steps, "{case}: from {here:?}");
        expected.extend(steps.keys().map(|next| (source, machine.pack(next))));
        keys.extend(key);
        here.clone_from(random.choice(steps.keys()).unwrap_or(&model.start));
    }
    let mut batch = Batch::default();
    expander.expand(&keys, false, &mut batch).unwrap();
    let found = batch
        .keys
        .chunks_exact(machine.words())
        .map(<[u64]>::to_vec);
    let found = batch.sources.iter().copied().zip(found);
    assert_eq!(BTreeSet::from_iter(found), expected, "{case}");
    assert!(expander.has_flooded(), "{case}");
    Some(view.test_words)
}

#[test]
fn floods_find_the_interpreters_steps() {
    let mut flooded = BTreeMap::<&str, usize>::new();
    for family in ["blocks", "runs", "captures"] {
        models::for_each_of(family, 100, |model, case| {
            let shuffled = models::shuffled(model, &mut Rng::with_seed(0));
            for model in [model, &shuffled] {
                let ran = assert_floods_agree(model, case, 12).is_some();
                *flooded.entry(family).or_default() += usize::from(ran);
            }
        });
    }
    assert!(
        flooded["blocks"] > 100 && flooded["runs"] > 20,
        "{flooded:?}"
    );
}

#[test]
fn floods_find_them_on_boards_of_every_width() {
    let mut widths = BTreeSet::new();
    for (seed, side) in (0..).zip([7, 10, 13, 18].repeat(3)) {
        let model = blocks_on(&mut Rng::with_seed(seed), side, side, 5);
        widths.extend(assert_floods_agree(&model, &format!("{seed}"), 3));
    }
    assert_eq!(widths, BTreeSet::from([1, 2, 4, 8]));
}

#[test]
fn leaving_at_once_loses_nothing_and_deadlocks_cost_a_step_each() {
    let (context, mut left, mut deadlocked) = (&Context::default(), 0, 0);
    models::for_each_of("blocks", 150, |model, case| {
        let machine = Arc::new(Machine::from_start(model, context).unwrap());
        let Some(exits) = machine.exits() else { return };
        let mut rules = Rules::new(Arc::clone(&machine), Engine::Auto);
        rules.past_goals = true;
        let mut graph = Graph::new(rules, machine.start(), context).unwrap();
        if !graph.grow(u64::MAX, 5000, context).unwrap() {
            return;
        }
        let costs = graph.costs_to_goal(context).unwrap();
        let steps = costs.iter().map(|it| Some(it.get()? / exits.step_cost));
        let distances = BTreeMap::from_iter(graph.nodes().map(|it| graph.key(it)).zip(steps));
        let mut unjammer = Unjammer::new(exits);
        for (key, &distance) in &distances {
            let (bound, mut next) = (unjammer.least_steps(key), Vec::new());
            let is_below = |distance| bound.is_some_and(|it| Cost::from(it) <= distance);
            assert!(distance.is_none_or(is_below), "{case}: {bound:?}");
            deadlocked += usize::from(bound > unjammer.jam(key).map(|jam| jam.lone_steps));
            if unjammer.leave_once(key, &mut next) {
                assert_eq!(distances[&next[..]].map(|it| it + 1), distance, "{case}");
                left += 1;
            }
        }
    });
    assert!(left > 1000 && deadlocked > 100, "{left} {deadlocked}");
}
