//! Solving, counting and listing within a scope, against brute force.

use crate::brute_force::Space;
use crate::engines::answer;
use crate::known_faults::{graph, sliding};
use crate::{assert_replays, searcher};
use fewest_model::{Cost, Model, Position};
use fewest_samples::models;
use fewest_search::{
    BigUint, Counts, Engine, Event, Halt, Host, Limit, Moves, Revisit, Scope, Searcher, Solution,
    Verdict, count_within, list, solve_within,
};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

const RULES: [Revisit; 3] = [Revisit::Never, Revisit::NoUndo, Revisit::Any];

fn scope(moves: Moves, revisit: Revisit) -> Scope {
    Scope { moves, revisit }
}

fn sorted(model: &Model, solutions: &[Solution]) -> Vec<(Vec<Position>, Cost)> {
    let path = |it: &Solution| it.path.iter().map(|at| model.canonical(at)).collect();
    let mut sorted: Vec<_> = solutions.iter().map(|it| (path(it), it.cost)).collect();
    sorted.sort();
    sorted
}

/// Holds all three questions to `expected`, the solutions in `scope`.
fn assert_scope(model: &Model, space: &Space, scope: Scope, expected: &[Solution], case: &str) {
    let case = &format!("{case}, {scope:?}");
    let engine = [Engine::Auto, Engine::Auto, Engine::Reference][expected.len() % 3];
    let searcher = searcher(engine, 1);
    let solved = solve_within(model, scope, &searcher).unwrap();
    let counted = count_within(model, scope, &searcher).unwrap();
    let listed = list(model, scope, &searcher).unwrap();
    let listed = listed.map(|all| all.map(Result::unwrap).collect::<Vec<_>>());
    let Some(cost) = expected.iter().map(|it| it.cost).min() else {
        for verdict in [solved.map(drop), counted.map(drop), listed.map(drop)] {
            assert_refusal(space, scope.revisit, &verdict, case);
        }
        return;
    };

    let solution = answer(solved, case).expect(case);
    assert_replays(model, &solution, case);
    assert_eq!(solution.cost, cost, "{case}");
    let all = sorted(model, expected);
    assert!(all.contains(&sorted(model, &[solution])[0]), "{case}");

    let mut counts = Counts {
        cost,
        ..Counts::default()
    };
    for solution in expected {
        *counts.by_length.entry(solution.length()).or_default() += 1u8;
    }
    assert_eq!(answer(counted, case), Some(counts), "{case}");

    let listed = answer(listed, case).expect(case);
    assert!(listed.is_sorted_by_key(Solution::length), "{case}");
    assert_eq!(sorted(model, &listed), all, "{case}");
}

fn assert_refusal(space: &Space, revisit: Revisit, verdict: &Verdict<()>, case: &str) {
    let solvable = space.to_goal.contains_key(&space.start);
    match *verdict {
        Verdict::Unsolvable(_) if !solvable => {}
        Verdict::NoneInRange { shortest, longest } if solvable => {
            let lengths = |moves| {
                let solutions = space.solutions(moves, Cost::MAX, revisit)?;
                Some(BTreeSet::from_iter(solutions.iter().map(Solution::length)))
            };
            if let Some(lengths) = lengths(shortest.unwrap()) {
                assert_eq!(lengths.first().copied(), shortest, "{case}");
            }
            if let Some(lengths) = longest.and_then(|longest| lengths(longest + 6)) {
                assert_eq!(lengths.last().copied(), longest, "{case}");
            }
        }
        _ => panic!("{case}: {verdict:?}"),
    }
}

#[test]
fn the_shortest_solutions_are_those_of_brute_force() {
    let mut checked = 0;
    models::for_each(20, |model, case| {
        let space = Space::new(model);
        if let Some(expected) = space.shortest_solutions() {
            assert_scope(model, &space, Scope::default(), &expected, case);
            checked += 1;
        }
    });
    assert!(checked > 150);
}

#[test]
fn the_solutions_in_a_range_are_those_of_brute_force() {
    let (mut random, mut with_several_lengths) = (fastrand::Rng::with_seed(0), 0);
    models::for_each(15, |model, case| {
        let space = Space::new(model);
        let shortest = space.shortest_solutions().unwrap_or_default();
        let usual = shortest.first().map_or(2, Solution::length);
        for revisit in RULES {
            let moves = (usual + random.u64(..8)).saturating_sub(1);
            let Some(mut expected) = space.solutions(moves, Cost::MAX, revisit) else {
                continue;
            };
            let at_most = scope(Moves::AtMost(moves), revisit);
            assert_scope(model, &space, at_most, &expected, case);
            let all = expected.len();
            expected.retain(|solution| solution.length() == moves);
            let exactly = scope(Moves::Exactly(moves), revisit);
            assert_scope(model, &space, exactly, &expected, case);
            with_several_lengths += usize::from((1..all).contains(&expected.len()));
        }
    });
    assert!(with_several_lengths > 50, "{with_several_lengths}");
}

/// A line of three rooms, then the goal.
fn corridor() -> Model {
    graph(&[(0, 1, 1), (1, 0, 1), (1, 2, 1), (2, 1, 1), (2, 3, 1)], 3)
}

#[test]
fn a_range_without_end_stops_when_the_solutions_do() {
    for revisit in [Revisit::Never, Revisit::NoUndo] {
        let scope = scope(Moves::AtMost(u64::MAX), revisit);
        let listed = list(&corridor(), scope, &Searcher::default()).unwrap();
        assert_eq!(answer(listed.map(Iterator::count), "list"), Some(1));
        let counted = count_within(&corridor(), scope, &Searcher::default()).unwrap();
        assert_eq!(answer(counted, "count").unwrap().total(), 1u8.into());
    }
}

#[test]
fn counts_in_a_range_grow_past_any_word() {
    // Each two spare moves double the ways: back from the second room, or from the third.
    let scope = scope(Moves::Exactly(3 + 2 * 200), Revisit::Any);
    let counted = count_within(&corridor(), scope, &Searcher::default()).unwrap();
    let total = answer(counted, "count").unwrap().total();
    assert_eq!(total, BigUint::from(1u8) << 200);
}

#[derive(Default)]
struct Warnings(Mutex<Vec<Event>>);

impl Host for Warnings {
    fn event(&self, event: Event) {
        self.0
            .lock()
            .unwrap()
            .extend((event == Event::MustEnumerate).then_some(event));
    }
}

#[test]
fn only_a_count_that_must_enumerate_warns() {
    let warnings = |model: &Model, revisit| {
        let (host, mut searcher) = (Arc::new(Warnings::default()), Searcher::default());
        searcher.context.host = host.clone();
        count_within(model, scope(Moves::AtMost(9), revisit), &searcher).unwrap();
        host.0.lock().unwrap().len()
    };
    assert_eq!(RULES.map(|rule| warnings(&corridor(), rule)), [1, 0, 0]);
    let one_way = graph(&[(0, 1, 1), (0, 2, 1), (1, 2, 1)], 2);
    assert_eq!(warnings(&one_way, Revisit::Never), 0);
}

/// Ten trillion positions, and a start four moves from the goal.
fn vast() -> Model {
    let goal: Vec<u32> = (1..16).chain([0]).collect();
    let start = [1, 2, 3, 4, 5, 0, 6, 8, 9, 10, 7, 11, 13, 14, 15, 12];
    sliding(4, &start, &goal)
}

#[test]
fn parity_rules_out_a_length_without_the_whole_graph() {
    let scope = scope(Moves::Exactly(61), Revisit::Any);
    let verdict = solve_within(&vast(), scope, &Searcher::new(1, 4 << 20));
    let (shortest, longest) = (Some(4), None);
    assert_eq!(verdict, Ok(Verdict::NoneInRange { shortest, longest }));
}

#[test]
fn a_long_exact_solution_is_found_without_the_whole_graph() {
    let model = vast();
    let scope = scope(Moves::Exactly(60), Revisit::Never);
    let solved = solve_within(&model, scope, &Searcher::new(1, 64 << 20)).unwrap();
    let solution = answer(solved, "solve").unwrap();
    assert_replays(&model, &solution, "solve");
    assert_eq!(BTreeSet::from_iter(&solution.path).len(), 61);
}

#[test]
fn a_listing_ends_at_a_limit() {
    let scope = scope(Moves::AtMost(u64::MAX), Revisit::Any);
    let mut searcher = Searcher::default();
    crate::engines::run_out_after(500, &mut searcher);
    let listed = list(&corridor(), scope, &searcher).unwrap();
    let listed = answer(listed.map(Vec::from_iter), "list").unwrap();
    let (last, found) = listed.split_last().unwrap();
    assert_eq!(last, &Err(Halt::Limit(Limit::Time)));
    assert!(found.len() > 10 && found.iter().all(Result::is_ok));
}
