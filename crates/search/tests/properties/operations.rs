//! The fast implementation of each operation does what the interpreter does.

use crate::engines::{Deciders, assert_count_agrees, assert_explore_agrees, assert_solve_agrees};
use fastrand::Rng;
use fewest_model::{
    Argument, Arithmetic, Comparison, Cost, Expr, Halt, Interchangeable, Model, Operation,
    Position, Stacks, Take,
};
use fewest_samples::models::{cells, exactly};
use fewest_search::{Budget, Machine};
use std::sync::Arc;

/// A condition on `terms`, which may fail if `may_fail`.
fn condition(terms: &[Expr], depth: u32, may_fail: bool, random: &mut Rng) -> Expr {
    let mut part = || condition(terms, depth - 1, may_fail, random);
    if depth > 0 {
        let [a, b, c] = [part(), part(), part()];
        return match random.u8(..4) {
            0 => Expr::all([a, b]),
            1 => Expr::if_else(a, b, c),
            2 => Expr::any([a, b.negated()]),
            _ => Expr::any([a, b, c]),
        };
    }
    let [a, b, c] = [0; 3].map(|_| random.choice(terms).unwrap().clone());
    let left = match random.u8(..if may_fail { 6 } else { 4 }) {
        0 => a,
        1 => Expr::sum([a, b]),
        2 => Expr::min([a, b]),
        3 => Expr::max([a, b]),
        4 => Expr::arithmetic(Arithmetic::Mod, a, b),
        _ => Expr::select(a, vec![b, Expr::constant(1), Expr::constant(2)]),
    };
    let comparisons = [
        Comparison::Eq,
        Comparison::Ne,
        Comparison::Lt,
        Comparison::Le,
    ];
    Expr::compare(random.choice(comparisons).unwrap(), left, c)
}

fn stacks(count: usize, pieces: usize, may_fail: bool, random: &mut Rng) -> Model {
    let (size, any_order) = (random.u32(2..6), random.bool());
    let (mut places, mut start) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let first = start.len();
        start.resize(first + random.usize(2..4), 0);
        places.push(first..start.len());
    }
    for _ in 0..pieces {
        let mut vars = random.choice(&places).unwrap().clone();
        if let Some(var) = vars.find(|&var| start[var] == 0) {
            start[var] = random.u32(1..size);
        }
    }
    let mut model = cells(size, &start);
    let take = random.choice([Take::One, Take::Run, Take::Any]).unwrap();
    let mut stacks = Stacks::new(places, take);
    let height =
        |vars: &std::ops::Range<usize>| Expr::sum(vars.clone().map(|it| model.var(it).truth()));
    let heights = Vec::from_iter(stacks.places.iter().map(height));
    let tops = Vec::from_iter(stacks.places.iter().map(|vars| model.var(vars.start)));
    let mut terms = vec![
        Expr::constant(2),
        Expr::max(heights.clone()),
        Expr::sum(tops.clone()),
    ];
    // Which pieces are in play, wherever they lie.
    let or_else = |var, none| Expr::if_else(model.var(var), model.var(var), Expr::constant(none));
    let stock = vec![
        Expr::min((0..start.len()).map(|var| or_else(var, size.into()))),
        Expr::sum((0..start.len()).map(|var| model.var(var))),
        Expr::sum(heights.clone()),
    ];
    terms.extend(stock.iter().cloned());
    if any_order {
        for length in [2, 3] {
            let alike = stacks.places.iter().filter(|vars| vars.len() == length);
            let rows = alike.map(|vars| vars.clone().collect()).collect();
            model.interchangeable.push(Interchangeable { rows });
        }
        model.interchangeable.retain(|group| group.rows.len() > 1);
    } else {
        terms.extend([heights[0].clone(), tops[1].clone(), model.var(1)]);
    }
    let never = condition(&terms, 0, may_fail, random);
    if random.u8(..3) == 0 && never.eval(&start) == Ok(0) {
        model.never.push(never);
    }
    model.goals.push(condition(&terms, 0, false, random).into());
    if random.bool() {
        let piece = stacks.argument(Argument::Piece, size);
        let due = random.choice([&stock[0], &stock[0], &terms[0], &terms[1]]);
        let is_due = Expr::compare(Comparison::Eq, piece.clone(), due.unwrap().clone());
        let mut seen = random.choice([&stock, &terms]).unwrap().clone();
        seen.push(piece);
        stacks.leave = Some(Expr::all([is_due, condition(&seen, 0, may_fail, random)]));
    }
    let is_number = |it: &Argument| matches!(it, Argument::Source | Argument::Target);
    let arguments = Argument::ALL
        .into_iter()
        .filter(|it| !(any_order && is_number(it)));
    terms.extend(arguments.map(|argument| stacks.argument(argument, size)));
    terms.extend([0, 1].map(|depth| stacks.below(depth, size)));
    if random.u8(..3) == 0 {
        let term = random.choice(&terms).unwrap().clone();
        stacks.cost = Expr::sum([term, Expr::constant(random.i64(i64::from(!may_fail)..3))]);
    }
    if random.u8(..3) > 0 {
        stacks.allow = condition(&terms, random.u32(..3), may_fail, random);
    }
    model.moves = vec![stacks.rule(); stacks.moves()];
    model.operation = Some(Operation::Stacks(stacks));
    assert_eq!(model.validate(), Ok(()));
    model
}

fn next_positions(model: &Model, here: &Position) -> Option<Vec<(Position, Cost)>> {
    let steps = model.steps(here).ok()?;
    let mut next = Vec::from_iter(
        steps
            .iter()
            .map(|step| (model.canonical(&step.to), step.cost)),
    );
    next.sort();
    Some(next)
}

#[test]
fn strings_of_stacks_have_the_interpreters_steps_goals_and_faults() {
    let (budget, mut compared, mut faults, mut reversible) = (Budget::default(), 0, 0, 0);
    let (mut shrunk, mut dear) = (0, 0);
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let count = if seed % 100 == 0 {
            70
        } else {
            random.usize(2..8)
        };
        let model = &stacks(count, 2 * count - 1, seed % 3 == 1, random);
        let machine = Machine::from_start(model, &budget).unwrap();
        let bytes = count + model.start.iter().filter(|&&piece| piece != 0).count();
        assert_eq!(
            machine.bits() as usize,
            64 * bytes.div_ceil(8),
            "{seed}: no strings"
        );
        let (mut expander, mut here) = (machine.expander(&budget), model.canonical(&model.start));
        for _ in 0..100 / count {
            let key = machine.pack(&here);
            assert_eq!(machine.unpack(&key), here, "{seed}");
            assert_eq!(
                machine.is_goal(&key, &budget).ok(),
                model.is_goal(&here).ok(),
                "{seed}"
            );
            let (found, expected) = (expander.successors(&key), next_positions(model, &here));
            let Some(expected) = expected else {
                assert!(matches!(found, Err(Halt::Fault(_))), "{seed}");
                faults += 1;
                break;
            };
            let mut found = Vec::from_iter(
                found
                    .unwrap()
                    .iter()
                    .map(|(key, cost)| (key.to_vec(), cost)),
            );
            found.sort_by_cached_key(|(key, _)| machine.unpack(key));
            let keys = Vec::from_iter(
                expected
                    .iter()
                    .map(|(next, cost)| (machine.pack(next), *cost)),
            );
            assert_eq!(found, keys, "{seed}: from {here:?}");
            compared += keys.len();
            let Some((next, cost)) = random.choice(expected) else {
                break;
            };
            shrunk += usize::from(next.iter().sum::<u32>() < here.iter().sum());
            dear += usize::from(cost > 1);
            if machine.is_reversible() {
                assert!(
                    next_positions(model, &next)
                        .unwrap()
                        .contains(&(here, cost)),
                    "{seed}"
                );
                reversible += 1;
            }
            here = next;
        }
    }
    assert!(
        compared > 10_000 && faults > 10 && reversible > 100 && shrunk > 100 && dear > 100,
        "{compared} {faults} {reversible} {shrunk} {dear}"
    );
}

#[test]
fn every_engine_agrees_with_the_reference_on_stacks() {
    let (deciders, mut lengths) = (Arc::<Deciders>::default(), Vec::new());
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let mut model = stacks(random.usize(3..5), 5, false, random);
        if model.interchangeable.is_empty() {
            let mut end = model.start.clone();
            for _ in 0..12 {
                end = random
                    .choice(next_positions(&model, &end).unwrap())
                    .map_or(end, |(next, _)| next);
            }
            model.goals = vec![exactly(&end)];
        }
        let case = &format!("stacks {seed}");
        lengths.push(assert_solve_agrees(&model, case, &deciders));
        assert_count_agrees(&model, case, &deciders);
        assert_explore_agrees(&model, case);
    }
    assert!(lengths.contains(&None), "{lengths:?}");
    assert!(
        lengths.iter().filter(|&&length| length >= Some(3)).count() >= 5,
        "{lengths:?}"
    );
    deciders.assert_each_decided(&["forward", "a-star"]);
}

#[test]
fn every_engine_agrees_with_the_reference_on_puzzlescript() {
    let (deciders, mut lengths) = (Arc::<Deciders>::default(), Vec::new());
    for seed in 0..12 {
        let model = fewest_samples::models::rolling(seed);
        assert_eq!(model.validate(), Ok(()));
        let case = &format!("puzzlescript {seed}");
        lengths.push(assert_solve_agrees(&model, case, &deciders));
        assert_count_agrees(&model, case, &deciders);
        assert_explore_agrees(&model, case);
    }
    assert!(
        lengths.contains(&None) && lengths.iter().any(|&it| it >= Some(3)),
        "{lengths:?}"
    );
    deciders.assert_each_decided(&["forward"]);
}
