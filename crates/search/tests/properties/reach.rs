//! Puzzles far beyond blind search, with the thresholds that users get and their variables
//! shuffled. Each must end within a fixed number of looks at the limits, which is counted work.

use crate::assert_replays;
use crate::engines::run_out_after;
use fastrand::Rng;
use fewest_model::{Cost, Expr, Interchangeable, Model, Move, Proof, Value, ValueSet};
use fewest_samples::models;
use fewest_search::{Searcher, Verdict, solve, solve_any};
use std::time::Duration;

fn searcher() -> Searcher {
    let mut searcher = Searcher::new(2, 256 << 20);
    run_out_after(400_000, &mut searcher);
    searcher
}

#[track_caller]
fn proven(model: &Model) -> Cost {
    let model = &models::shuffled(model, &mut Rng::with_seed(1));
    let Ok(Verdict::Solved(solution, _)) = solve(model, &searcher()) else {
        panic!("not proven")
    };
    assert_replays(model, &solution, "proven");
    solution.cost
}

#[track_caller]
fn found(model: &Model) -> Cost {
    let model = &models::shuffled(model, &mut Rng::with_seed(1));
    let Ok(Verdict::Solved(solution, _) | Verdict::Unproven(solution, _)) =
        solve_any(model, &searcher())
    else {
        panic!("not found")
    };
    assert_replays(model, &solution, "found");
    solution.cost
}

/// Each of `orders` gives cell `i` what `order[i]` held. The goal is sorted.
fn permuting(start: &[Value], orders: impl Iterator<Item = Vec<usize>>) -> Model {
    let mut model = models::cells(start.len() as u32, start);
    for order in orders {
        let mut rule = Move::default();
        order
            .into_iter()
            .enumerate()
            .for_each(|(to, from)| rule.assign(to, model.var(from)));
        model.moves.push(rule);
    }
    model.goals = vec![models::exactly(&Vec::from_iter(0..start.len() as Value))];
    model
}

#[test]
fn gaps_prove_a_tall_stack_of_pancakes() {
    let mut start = Vec::from_iter(0..32 as Value);
    Rng::with_seed(2).shuffle(&mut start);
    let flips = (2..=32).map(|top| (0..top).rev().chain(top..32).collect());
    let below = start.iter().skip(1).chain([&32]);
    let gaps = start
        .iter()
        .zip(below)
        .filter(|(a, b)| a.abs_diff(**b) != 1)
        .count() as Cost;
    assert!((gaps..gaps + 3).contains(&proven(&permuting(&start, flips))));
}

#[test]
fn a_stabiliser_chain_solves_what_is_in_the_group_and_refutes_the_rest() {
    // Turns and reflections of six rings keep neighbours together, whatever the parity.
    let ring = |first: usize, image: fn(usize) -> usize| {
        Vec::from_iter((0..120).map(|cell| {
            if cell / 20 == first {
                first * 20 + image(cell % 20)
            } else {
                cell
            }
        }))
    };
    let moves = || {
        (0..6).flat_map(|first| {
            [
                ring(first, |cell| (cell + 1) % 20),
                ring(first, |cell| 19 - cell),
            ]
        })
    };
    let mut start = Vec::from_iter((0..120).map(|cell| cell / 20 * 20 + (cell + 9) % 20));
    assert!(found(&permuting(&start, moves())) >= 6 * 9);
    start.swap(3, 7);
    let refuted = solve(&permuting(&start, moves()), &searcher());
    assert!(
        matches!(refuted, Ok(Verdict::Unsolvable(Proof::OutsideGroup { order, .. })) if order == 40u64.pow(6).to_string())
    );
}

fn seven_by_seven_tiles() -> Model {
    let (mut tiles, mut blank, mut random) = (Vec::from_iter(0..49), 0, Rng::with_seed(3));
    let (goal, steps) = (models::exactly(&tiles), models::lines(7, 7, 2));
    for (line, _) in (0..200_000).map(|_| &steps[random.usize(..steps.len())]) {
        if line[0] == blank {
            tiles.swap(line[0], line[1]);
            blank = line[1];
        }
    }
    let mut model = models::cells(49, &tiles);
    model.moves = steps
        .iter()
        .map(|(line, _)| models::shift(&model, line[0], line[1]))
        .collect();
    model.goals = vec![goal];
    model
}

#[test]
fn stages_solve_a_large_sliding_puzzle() {
    assert!(found(&seven_by_seven_tiles()) > 100);
}

#[test]
fn a_short_timeout_makes_some_solution_urgent() {
    let model = seven_by_seven_tiles();
    let has_solution = |checks, timeout| {
        let mut searcher = searcher();
        run_out_after(checks, &mut searcher);
        searcher.context.budget.timeout = timeout;
        matches!(solve(&model, &searcher), Ok(Verdict::Stopped(stop)) if stop.best.is_some())
    };
    let mut doublings = (12..19).map(|power| 1 << power);
    let enough = doublings.find(|&checks| has_solution(checks, Some(Duration::from_millis(100))));
    assert!(!has_solution(enough.unwrap(), None));
}

#[test]
fn refinement_moves_a_tall_tower_over_four_pegs() {
    let mut model = models::cells(4, &[0; 18]);
    for (disc, from, to) in (0..18 * 16)
        .map(|n| (n / 16, n as Value / 4 % 4, n as Value % 4))
        .filter(|it| it.1 != it.2)
    {
        let mut rule = models::changes(&[(disc, from, to)]);
        (0..disc).for_each(|smaller| {
            rule.condition
                .require_in(smaller, ValueSet::from_iter([from, to]).complement(4))
        });
        model.moves.push(rule);
    }
    model.goals = vec![models::exactly(&[3; 18])];
    // OEIS A007664.
    assert!((225..1000).contains(&found(&model)));
}

#[test]
fn potentials_prove_a_long_crossing() {
    let (mut model, people) = (models::cells(2, &[0; 21]), 20);
    for (slow, quick, side) in (0..people)
        .flat_map(|slow| (0..=slow).flat_map(move |quick| [(slow, quick, 0), (slow, quick, 1)]))
    {
        let aboard = std::collections::BTreeSet::from([slow, quick, people]);
        let rule = models::changes(&Vec::from_iter(
            aboard.into_iter().map(|var| (var, side, 1 - side)),
        ));
        model.moves.push(Move {
            cost: Expr::constant(slow as i64 + 1),
            ..rule
        });
    }
    model.goals = vec![models::exactly(&[1; 21])];
    // Rote (2002), "Crossing the bridge at night".
    assert_eq!(proven(&model), 155);
}

#[test]
fn subgroups_solve_a_torus_of_shifting_rows_in_few_moves() {
    let shift = |line: usize, by: usize, is_row: bool| {
        let source = |cell: usize| match (cell / 5, cell % 5) {
            (row, column) if is_row && row == line => 5 * row + (column + by) % 5,
            (row, column) if !is_row && column == line => 5 * ((row + by) % 5) + column,
            _ => cell,
        };
        Vec::from_iter((0..25).map(source))
    };
    let moves = Vec::from_iter((0..20).map(|n| shift(n % 5, [1, 4][n / 5 % 2], n < 10)));
    let (mut start, mut random) = (Vec::from_iter(0..25 as Value), Rng::with_seed(4));
    for order in (0..500).map(|_| &moves[random.usize(..20)]) {
        start = order.iter().map(|&from| start[from]).collect();
    }
    // Words from a stabiliser chain take about 55.
    assert!(found(&permuting(&start, moves.into_iter())) <= 42);
}

/// Empty stacks, each from its top down, and the moves of `height` blocks between them.
fn stacks(count: usize, height: usize) -> Model {
    let mut model = models::cells(height as u32 + 1, &vec![0; count * height]);
    let stacks = || (0..count).map(|stack| stack * height);
    for (from, to) in stacks()
        .flat_map(|from| stacks().map(move |to| (from, to)))
        .filter(|pair| pair.0 != pair.1)
    {
        let mut rule = Move::default();
        rule.condition
            .require_in(from, ValueSet::range(1..height as Value + 1));
        rule.condition.require_value(to + height - 1, 0);
        for depth in 0..height {
            rule.assign(
                from + depth,
                if depth + 1 < height {
                    model.var(from + depth + 1)
                } else {
                    Expr::constant(0)
                },
            );
            rule.assign(
                to + depth,
                model.var(if depth == 0 { from } else { to + depth - 1 }),
            );
        }
        model.moves.push(rule);
    }
    model
}

#[test]
fn many_blocks_are_rebuilt_on_three_stacks() {
    let (mut model, mut random) = (stacks(3, 30), Rng::with_seed(5));
    let mut dealt = || {
        let mut blocks = Vec::from_iter(1..=30);
        random.shuffle(&mut blocks);
        Vec::from_iter(
            blocks
                .chunks(10)
                .flat_map(|stack| [stack, &[0; 20]].concat()),
        )
    };
    (model.start, model.goals) = (dealt(), vec![models::exactly(&dealt())]);
    assert!(found(&model) < 400);
}

#[test]
fn stacks_in_any_order_prove_a_rebuilt_tower() {
    let height = 14;
    let mut model = stacks(height, height);
    (0..height).for_each(|depth| model.start[depth] = depth as Value + 1);
    let stacks = || (0..height).map(|stack| stack * height);
    // The top block goes to the bottom, and the others keep their order above it.
    let wanted = |depth: usize| ValueSet::one(((depth + 1) % height) as Value + 1);
    let holds = |first: usize| {
        Expr::all(
            (0..height).map(|depth| Expr::is_in(first + depth, height as u32 + 1, wanted(depth))),
        )
    };
    model.goals = vec![Expr::any(stacks().map(holds)).into()];
    let rows = stacks()
        .map(|first| Vec::from_iter(first..first + height))
        .collect();
    model.interchangeable.push(Interchangeable { rows });
    // The top and the bottom block move once, and all between them twice.
    assert_eq!(proven(&model), 2 * height as Cost - 2);
}

#[test]
fn cycles_prove_the_fewest_swaps() {
    // Three cycles of eight.
    let start = Vec::from_iter((0..24).map(|place| (place + 3) % 24));
    let pairs = (0..24).flat_map(|a| (0..a).map(move |b| (a, b)));
    let swap = |(a, b)| {
        let mut order = Vec::from_iter(0..24);
        order.swap(a, b);
        order
    };
    assert_eq!(proven(&permuting(&start, pairs.map(swap))), 21);
}

#[test]
fn scarcity_finds_a_path_through_every_cell() {
    let mut start = vec![0; 121];
    start[0] = 1;
    let mut model = models::cells(3, &start);
    let step = |(line, _): (Vec<usize>, u32)| models::changes(&[(line[0], 1, 2), (line[1], 0, 1)]);
    model
        .moves
        .extend(models::lines(11, 11, 2).into_iter().map(step));
    model.goals.push(Default::default());
    (0..121).for_each(|cell| model.goals[0].require_in(cell, ValueSet::range(1..3)));
    assert_eq!(proven(&model), 120);
}
