//! Mistakes that other solvers have made, and sizes that have broken them, each under every engine.

use crate::engines::{answer, assert_count_agrees, assert_explore_agrees, assert_solve_agrees};
use crate::searcher;
use fewest_model::{Expr, Interchangeable, Model, Move, Value};
use fewest_samples::models::{cells, changes, exactly, joined, lines, shift};
use fewest_search::{BigUint, Engine, Searcher, Verdict, count, explore, solve};

/// A walker on a graph of `(from, to, cost)` edges, from node 0 to `goal`.
pub fn graph(edges: &[(Value, Value, i64)], goal: Value) -> Model {
    let size = edges.iter().map(|&(from, to, _)| from.max(to)).max();
    let mut model = cells(size.unwrap() + 1, &[0]);
    for &(from, to, cost) in edges {
        model.moves.push(Move {
            cost: Expr::constant(cost),
            ..changes(&[(0, from, to)])
        });
    }
    model.goals.push(exactly(&[goal]));
    model
}

pub fn sliding(width: usize, start: &[Value], goal: &[Value]) -> Model {
    let mut model = cells(start.iter().max().unwrap() + 1, start);
    for (line, _) in lines(width, start.len() / width, 2) {
        model.moves.push(shift(&model, line[0], line[1]));
    }
    model.goals.push(exactly(goal));
    model
}

/// Switches that must all be turned on, in any order.
pub fn switches(count: usize) -> Model {
    let mut model = cells(2, &vec![0; count]);
    model.moves = (0..count).map(|var| changes(&[(var, 0, 1)])).collect();
    model.goals.push(exactly(&vec![1; count]));
    model
}

#[track_caller]
fn assert_least_cost(model: &Model, cost: Option<u64>) {
    assert_eq!(
        assert_solve_agrees(model, "solve", &Default::default()),
        cost
    );
    assert_count_agrees(model, "count", &Default::default());
    assert_explore_agrees(model, "explore");
}

#[test]
fn costs_add_up_beyond_32_bits() {
    let steps = (0..12).flat_map(|at| [(at, at + 1, 500_000_001), (at, at + 2, 1_000_000_000)]);
    assert_least_cost(&graph(&Vec::from_iter(steps), 11), Some(5_500_000_001));
}

#[test]
fn the_first_meeting_of_two_ends_is_not_the_cheapest() {
    let forth = [
        (0, 1, 6),
        (1, 5, 6),
        (0, 2, 4),
        (2, 3, 1),
        (3, 4, 1),
        (4, 5, 5),
    ];
    let back = forth.map(|(from, to, cost)| (to, from, cost));
    assert_least_cost(&graph(&[forth, back].concat(), 5), Some(11));
}

#[test]
fn values_of_a_large_variable_that_share_their_low_bits_are_told_apart() {
    let mut edges = Vec::from_iter((0..600).map(|node| (node, node + 1, 1)));
    edges.push((300, 599, 1));
    assert_least_cost(&graph(&edges, 600), Some(302));
}

#[test]
fn a_one_way_move_is_not_taken_backward() {
    let ring = [(0, 1, 1), (1, 2, 1), (2, 3, 1), (3, 4, 1), (4, 0, 1)];
    assert_least_cost(&graph(&ring, 4), Some(4));
    assert_least_cost(&graph(&[(0, 1, 1), (2, 1, 1), (2, 0, 1)], 2), None);
}

#[test]
fn a_run_goes_on_through_a_position_already_seen() {
    // Nodes 1 and 2 are each one step from the start, but only a run through them reaches 3 in one.
    let mut model = graph(&[(0, 1, 1), (0, 2, 1)], 3);
    model.domains[0] = 4;
    for line in [[0, 1], [1, 2], [2, 3]] {
        let rule = changes(&[(0, line[0] as Value, line[1] as Value)]);
        model.moves.push(joined(rule, &line, None));
    }
    assert_least_cost(&model, Some(1));
}

#[test]
fn symmetry_and_threads_change_no_count() {
    // Large enough that engines symmetry it and share its layers between threads.
    let model = switches(18);
    let orders: BigUint = (1..=18u32).product();
    for &engine in Engine::ALL.iter().filter(|&&it| it != Engine::Reference) {
        for searcher in [searcher(engine, 1), searcher(engine, 3)] {
            let counts = answer(count(&model, &searcher).unwrap(), engine.name());
            assert_eq!(counts.unwrap().total(), orders, "{engine:?}");
            let layers = explore(&model, &searcher).unwrap().layers;
            assert_eq!((layers.len(), &layers[9]), (19, &48_620u32.into()));
        }
    }
}

#[test]
fn interchangeable_pieces_keep_their_names_in_the_answer() {
    // Two pieces on a track, the one ahead named first. Sorted rows would exchange them.
    let mut model = cells(6, &[3, 0]);
    let rows = vec![vec![0], vec![1]];
    model.interchangeable.push(Interchangeable { rows });
    for (piece, place) in [(0, 3), (1, 3), (0, 4), (1, 4), (0, 0), (1, 0)] {
        model.moves.push(changes(&[(piece, place, place + 1)]));
    }
    model.goals = vec![exactly(&[5, 1]), exactly(&[1, 5])];
    assert_least_cost(&model, Some(3));
    for &engine in Engine::ALL {
        let solution = answer(solve(&model, &searcher(engine, 1)).unwrap(), engine.name());
        let steps = model.replay(&model.start, &solution.unwrap().path);
        assert_eq!(steps.unwrap().unwrap()[2].to, [5, 1], "{engine:?}");
    }
}

#[test]
fn an_unsolvable_fifteen_puzzle_is_refused_without_a_search() {
    let goal: Vec<Value> = (1..16).chain([0]).collect();
    let mut start = goal.clone();
    start.swap(13, 14);
    let verdict = solve(&sliding(4, &start, &goal), &Searcher::new(1, 64 << 20));
    assert!(matches!(verdict, Ok(Verdict::Unsolvable(_))), "{verdict:?}");
}

#[test]
fn a_solution_may_have_more_than_65535_moves() {
    let mut model = cells(70_001, &[0]);
    let mut rule = Move::default();
    rule.assign(0, Expr::sum([model.var(0), Expr::constant(1)]));
    model.moves.push(rule);
    model.goals.push(exactly(&[70_000]));
    for &engine in Engine::ALL {
        let solution = answer(solve(&model, &searcher(engine, 1)).unwrap(), engine.name());
        assert_eq!(solution.unwrap().length(), 70_000, "{engine:?}");
    }
}

#[test]
fn a_count_may_need_more_than_128_bits() {
    let diamond =
        |n: Value| [(0, 1), (0, 2), (1, 3), (2, 3)].map(|(a, b)| (3 * n + a, 3 * n + b, 1));
    let model = graph(&(0..140).flat_map(diamond).collect::<Vec<_>>(), 420);
    for &engine in Engine::ALL {
        let counts = answer(count(&model, &searcher(engine, 1)).unwrap(), engine.name());
        assert_eq!(counts.unwrap().total(), BigUint::from(1u8) << 140);
    }
}
