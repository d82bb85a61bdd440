//! Planes, falls and diagrams, held to the interpreter on seeded random models.

use super::program::Program;
use super::{Batch, Layout, Machine};
use crate::key::nth;
use crate::resources::budget::Budget;
use crate::testing::machine;
use fastrand::Rng;
use fewest_model::{Arithmetic, Comparison, Consequence, Expr, Model, ValueSet};
use fewest_samples::models::boards;
use std::collections::BTreeSet;

/// Compares the steps and the goal test along a random walk, and gives the number of steps compared.
fn walk(model: &Model, machine: &Machine, length: usize, random: &mut Rng, case: u64) -> usize {
    let budget = Budget::default();
    let (mut expander, mut here, mut compared) =
        (machine.expander(&budget), model.start.clone(), 0);
    let (mut keys, mut all) = (Vec::new(), BTreeSet::new());
    for source in 0..length as u32 {
        let key = machine.pack(&here);
        assert_eq!(
            machine.is_goal(&key, &budget).ok(),
            model.is_goal(&here).ok(),
            "{case}"
        );
        let found = expander.successors(&key).unwrap().iter();
        let mut found = Vec::from_iter(found.map(|(key, cost)| (machine.unpack(key), cost)));
        let steps = model.steps(&here).unwrap().into_iter();
        let mut expected = Vec::from_iter(steps.map(|step| (step.to, step.cost)));
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{case}: from {here:?}");
        compared += expected.len();
        all.extend(
            expected
                .iter()
                .map(|(next, _)| (source, machine.pack(next))),
        );
        keys.extend(key);
        let Some((next, _)) = random.choice(expected) else {
            break;
        };
        here = next;
    }
    let (mut batch, words) = (Batch::default(), machine.words());
    expander.expand(&keys, false, &mut batch).unwrap();
    let found = batch.sources.iter().zip(batch.keys.chunks_exact(words));
    let moved = found.filter(|&(&source, next)| next != nth(&keys, words, source as usize));
    assert_eq!(
        BTreeSet::from_iter(moved.map(|(&source, next)| (source, next.to_vec()))),
        all,
        "{case}: as a batch"
    );
    compared
}

#[test]
fn planes_flood_clear_and_survey_as_the_interpreter_does() {
    // Steps on planes, steps left to the interpreter, and goals that were surveyed on planes.
    let (mut on_planes, mut interpreted, mut surveyed) = (0, 0, 0);
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let (height, width, length) = match seed % 80 {
            0 => (17, 17, 1),
            1 => (2, 66, 1),
            2..5 => (12, 12, 1),
            5..10 => (9, 9, 2),
            _ => (random.usize(1..6), random.usize(2..7), 6),
        };
        let names = random.choice([1, 2, 2, 3, 4, 9]).unwrap();
        let model = &boards::mixed(random, height, width, names);
        let machine = &machine(model);
        assert_eq!(machine.all_rules().is_none(), model.changes_regions());
        let compared = walk(model, machine, length, random, seed);
        match machine.region_rules {
            Some(_) => on_planes += compared,
            None => interpreted += compared * usize::from(model.changes_regions()),
        }
        surveyed += usize::from(machine.goal.has_surveys());
    }
    assert!(
        on_planes > 10_000 && interpreted > 100 && surveyed > 200,
        "{on_planes} {interpreted} {surveyed}"
    );
}

#[test]
fn pieces_that_fall_together_land_as_they_do_one_by_one() {
    let mut together = 0;
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let (height, width, names) = (random.usize(2..9), random.usize(2..9), random.u32(1..6));
        let grid = boards::grid(random, height, width);
        let mut model = boards::board(random, &grid, names, 4);
        boards::add_steps_and_swaps(&mut model, false);
        let mut rules = boards::gravity(random, &model);
        // A second way to fall competes with the first for pieces and for empty cells.
        let rises = |rule: &Consequence| {
            rule.effects.iter().all(|it| {
                (it.value.as_const() == Some(0)) == (it.var == rule.condition.tests()[0].var)
            })
        };
        let second = boards::gravity(random, &model);
        if rules.iter().chain(&second).all(rises) && seed % 2 == 0 {
            rules.extend(second);
            random.shuffle(&mut rules);
        }
        boards::add_stage(&mut model, rules, true);
        let machine = &machine(&model);
        let compared = walk(&model, machine, 3, random, seed);
        together += compared * usize::from(machine.stages[0].falling > 0);
    }
    assert!(together > 1000, "{together}");
}

fn formula(random: &mut Rng, sizes: &[u32], depth: u32) -> Expr {
    if depth == 0 {
        let var = random.usize(..sizes.len() + 1);
        return sizes
            .get(var)
            .map_or(Expr::constant(2), |&size| Expr::var(var, size));
    }
    let [a, b, c] = [0; 3].map(|_| {
        let depth = random.u32(depth / 2..depth);
        formula(random, sizes, depth)
    });
    match random.u8(..11) {
        0 => Expr::sum([a, b, c]),
        1 => Expr::min([a, b]),
        2 => Expr::max([a, b]),
        3 => Expr::all([a, b, c]),
        4 => Expr::any([a, b.negated()]),
        5 => Expr::if_else(a, b, c),
        6 => Expr::select(a, vec![b, Expr::constant(7), c]),
        7 => Expr::arithmetic(Arithmetic::Mod, a, b),
        8 => Expr::arithmetic(Arithmetic::Sub, a, b),
        9 => Expr::compare(Comparison::Lt, a, b),
        _ => Expr::compare(Comparison::Eq, a, b).negated(),
    }
}

#[test]
fn a_program_gives_the_same_values_and_faults_once_it_has_diagrams() {
    let (mut with_diagrams, mut faults) = (0, 0);
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let sizes = [2, 3, 5, 2, 4, 17, 2, 300];
        let mut coded = sizes.map(|size| ValueSet::range(0..size));
        (coded[2], coded[3]) = (ValueSet::from_iter([1, 3, 4]), ValueSet::one(1));
        let layout = Layout::new(coded.to_vec(), &[7, 1, 0, 2, 3, 4, 5, 6]);
        let expr = formula(random, &sizes[..7 + seed as usize % 2], 4);
        let (program, mut checked) = (Program::new(&layout, expr.clone()), 0);
        for _ in 0..3000 {
            let position = coded
                .each_ref()
                .map(|it| it.iter().nth(random.usize(..it.len() as usize)).unwrap());
            let found = program.eval(&layout, &layout.pack(&position).unwrap());
            assert_eq!(found, expr.eval(&position), "{seed}: at {position:?}");
            if program.has_diagrams() {
                checked += 1;
                faults += usize::from(found.is_err());
            }
        }
        with_diagrams += usize::from(checked > 500);
    }
    assert!(
        with_diagrams > 30 && faults > 100,
        "{with_diagrams} {faults}"
    );
}
