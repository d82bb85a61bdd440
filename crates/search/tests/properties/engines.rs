//! Every engine, on one thread and on three, says what the reference solver says.

use crate::{assert_replays, budget, models};
use fewest_model::Model;
use fewest_search::{Budget, Engine, Host, Limit, Verdict, count, explore, solve};
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

const SEEDS: u64 = 25;

/// Runs out of time after some number of checks.
pub struct Fuse(pub AtomicIsize);

impl Host for Fuse {
    fn should_stop(&self) -> Option<Limit> {
        (self.0.fetch_sub(1, Relaxed) <= 0).then_some(Limit::Time)
    }
}

fn fast_engines() -> impl Iterator<Item = Engine> {
    let all = Engine::ALL.iter().copied();
    all.filter(|&engine| engine != Engine::Reference)
}

/// The answer, or `None` for unsolvable. Proofs differ from engine to engine.
#[track_caller]
pub fn answer<T: std::fmt::Debug>(verdict: Verdict<T>, case: &str) -> Option<T> {
    match verdict {
        Verdict::Solved(answer, _) => Some(answer),
        Verdict::Unsolvable(_) => None,
        other => panic!("{case}: {other:?}"),
    }
}

/// Gives the least cost.
pub fn assert_solve_agrees(model: &Model, case: &str) -> Option<u64> {
    let expected = answer(solve(model, &budget(Engine::Reference, 1)).unwrap(), case);
    expected
        .iter()
        .for_each(|it| assert_replays(model, it, case));
    let expected = expected.map(|solution| solution.cost);
    for engine in fast_engines() {
        let case = &format!("{case}, {engine:?}");
        let [alone, shared] =
            [1, 3].map(|threads| answer(solve(model, &budget(engine, threads)).unwrap(), case));
        assert_eq!(alone.as_ref().map(|it| it.cost), expected, "{case}");
        assert_eq!(alone, shared, "{case}: threads change the solution");
        alone.iter().for_each(|it| assert_replays(model, it, case));
    }
    expected
}

pub fn assert_count_agrees(model: &Model, case: &str) {
    let expected = answer(count(model, &budget(Engine::Reference, 1)).unwrap(), case);
    for (engine, threads) in fast_engines().flat_map(|engine| [(engine, 1), (engine, 3)]) {
        let case = &format!("{case}, {engine:?} on {threads}");
        let found = answer(count(model, &budget(engine, threads)).unwrap(), case);
        assert_eq!(found, expected, "{case}");
    }
}

pub fn assert_explore_agrees(model: &Model, case: &str) {
    let expected = explore(model, &budget(Engine::Reference, 1)).unwrap();
    assert_eq!(expected.stopped, None, "{case}");
    for (engine, threads) in fast_engines().flat_map(|engine| [(engine, 1), (engine, 3)]) {
        let found = explore(model, &budget(engine, threads)).unwrap();
        assert_eq!(found, expected, "{case}, {engine:?} on {threads}");
    }
}

#[test]
fn every_engine_finds_the_least_cost() {
    let mut costs = Vec::new();
    models::for_each(SEEDS, |model, case| {
        costs.push(assert_solve_agrees(model, case));
    });
    let unsolvable = costs.iter().filter(|cost| cost.is_none()).count();
    let deep = costs.iter().filter(|&&cost| cost >= Some(4)).count();
    assert!(
        unsolvable * 25 > costs.len() && deep * 5 > costs.len(),
        "the models are too tame: of {}, {unsolvable} are unsolvable and {deep} deep",
        costs.len()
    );
}

#[test]
fn every_engine_counts_the_same_solutions() {
    models::for_each(SEEDS, assert_count_agrees);
}

#[test]
fn every_engine_finds_the_same_layers() {
    models::for_each(SEEDS, assert_explore_agrees);
}

#[test]
fn a_limit_never_changes_an_answer_or_overstates_a_bound() {
    let mut stops = 0;
    models::for_each(SEEDS / 5, |model, case| {
        let whole = budget(Engine::Reference, 1);
        let least = answer(solve(model, &whole).unwrap(), case).map(|it| it.cost);
        let layers = explore(model, &whole).unwrap().layers;
        for &engine in Engine::ALL {
            for (checks, memory) in [(1, 1 << 30), (4, 1 << 30), (isize::MAX, 5_000)] {
                let case = &format!("{case}, {engine:?}, {checks} checks, {memory} bytes");
                let tight = || {
                    let mut budget = Budget::new(1, memory);
                    budget.engine = engine;
                    budget.host = Arc::new(Fuse(checks.into()));
                    budget
                };
                match solve(model, &tight()).unwrap() {
                    Verdict::Stopped(stop) => {
                        stops += 1;
                        assert!(least.is_none_or(|it| stop.lower_bound <= it), "{case}");
                        (stop.best.iter()).for_each(|best| assert_replays(model, best, case));
                    }
                    verdict => assert_eq!(answer(verdict, case).map(|it| it.cost), least, "{case}"),
                }
                let explored = explore(model, &tight()).unwrap();
                assert!(layers.starts_with(&explored.layers), "{case}");
                assert!(
                    explored.stopped.is_some() || explored.layers == layers,
                    "{case}"
                );
            }
        }
    });
    assert!(stops > 0);
}
