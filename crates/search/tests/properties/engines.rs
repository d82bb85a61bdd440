//! Every engine, on one thread and on three, says what the reference solver says.

use crate::{assert_replays, models, searcher};
use fewest_model::Model;
use fewest_search::{
    Engine, Event, Host, Limit, Searcher, Verdict, count, explore, solve, solve_any,
};

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

const SEEDS: u64 = 25;

/// Makes time run out after some number of checks.
pub fn run_out_after(checks: isize, searcher: &mut Searcher) {
    let left = AtomicIsize::new(checks);
    searcher
        .context
        .budget
        .stop_when(move || (left.fetch_sub(1, Relaxed) <= 0).then_some(Limit::Time));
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

/// Counts the questions that each engine decided.
#[derive(Default)]
pub struct Deciders(Mutex<BTreeMap<&'static str, usize>>);

impl Host for Deciders {
    fn event(&self, event: Event) {
        if let Event::Decided(engine) = event {
            *self.0.lock().unwrap().entry(engine.name()).or_default() += 1;
        }
    }
}

impl Deciders {
    fn watching(self: &Arc<Self>, engine: Engine, threads: usize) -> Searcher {
        let mut searcher = searcher(engine, threads);
        searcher.context.host = self.clone();
        searcher
    }

    /// An engine that does not apply gives way, so agreement alone would not show that it ran.
    #[track_caller]
    pub fn assert_each_decided(&self, engines: &[&str]) {
        let decided = self.0.lock().unwrap();
        for engine in engines {
            assert!(
                decided.get(engine) >= Some(&10),
                "{engine} hardly ran: {decided:?}"
            );
        }
    }
}

/// Gives the least cost.
pub fn assert_solve_agrees(model: &Model, case: &str, deciders: &Arc<Deciders>) -> Option<u64> {
    let expected = answer(solve(model, &searcher(Engine::Reference, 1)).unwrap(), case);
    expected
        .iter()
        .for_each(|it| assert_replays(model, it, case));
    let expected = expected.map(|solution| solution.cost);
    let shuffled = models::shuffled(model, &mut fastrand::Rng::with_seed(0));
    for engine in fast_engines() {
        let case = &format!("{case}, {engine:?}");
        let solved = |model, threads| {
            answer(
                solve(model, &deciders.watching(engine, threads)).unwrap(),
                case,
            )
        };
        let alone = solved(model, 1);
        assert_eq!(alone.as_ref().map(|it| it.cost), expected, "{case}");
        assert_eq!(
            alone,
            solved(model, 3),
            "{case}: threads change the solution"
        );
        assert_eq!(
            solved(&shuffled, 1).map(|it| it.cost),
            expected,
            "{case}, shuffled"
        );
        alone.iter().for_each(|it| assert_replays(model, it, case));
    }
    expected
}

pub fn assert_count_agrees(model: &Model, case: &str, deciders: &Arc<Deciders>) {
    let expected = answer(count(model, &searcher(Engine::Reference, 1)).unwrap(), case);
    for (engine, threads) in fast_engines().flat_map(|engine| [(engine, 1), (engine, 3)]) {
        let case = &format!("{case}, {engine:?} on {threads}");
        let found = answer(
            count(model, &deciders.watching(engine, threads)).unwrap(),
            case,
        );
        assert_eq!(found, expected, "{case}");
    }
}

pub fn assert_explore_agrees(model: &Model, case: &str) {
    let expected = explore(model, &searcher(Engine::Reference, 1)).unwrap();
    assert_eq!(expected.stopped, None, "{case}");
    for (engine, threads) in fast_engines().flat_map(|engine| [(engine, 1), (engine, 3)]) {
        let found = explore(model, &searcher(engine, threads)).unwrap();
        assert_eq!(found, expected, "{case}, {engine:?} on {threads}");
    }
}

#[test]
fn every_engine_finds_the_least_cost() {
    let (mut costs, deciders) = (Vec::new(), Arc::default());
    models::for_each(SEEDS, |model, case| {
        costs.push(assert_solve_agrees(model, case, &deciders));
    });
    deciders.assert_each_decided(&[
        "forward",
        "two-ended",
        "bounded",
        "ida-star",
        "a-star",
        "beam",
        "greedy",
        "algebra",
        "two-ended-a-star",
    ]);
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
    let deciders = Arc::default();
    models::for_each(SEEDS, |model, case| {
        assert_count_agrees(model, case, &deciders)
    });
    deciders.assert_each_decided(&["forward", "two-ended", "bounded", "ida-star", "algebra"]);
}

#[test]
fn every_engine_finds_the_same_layers() {
    models::for_each(SEEDS, assert_explore_agrees);
}

#[test]
fn a_limit_never_changes_an_answer_or_overstates_a_bound() {
    let mut stops = 0;
    models::for_each(SEEDS / 5, |model, case| {
        let whole = searcher(Engine::Reference, 1);
        let least = answer(solve(model, &whole).unwrap(), case).map(|it| it.cost);
        let layers = explore(model, &whole).unwrap().layers;
        for &engine in Engine::ALL {
            for (checks, memory) in [(1, 1 << 30), (4, 1 << 30), (isize::MAX, 5_000)] {
                let case = &format!("{case}, {engine:?}, {checks} checks, {memory} bytes");
                let tight = || {
                    let mut searcher = Searcher::new(1, memory);
                    searcher.engine = engine;
                    run_out_after(checks, &mut searcher);
                    searcher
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

#[test]
fn any_solution_replays_and_is_called_shortest_only_if_it_is() {
    let mut unproven = 0;
    models::for_each(SEEDS, |model, case| {
        let least =
            answer(solve(model, &searcher(Engine::Reference, 1)).unwrap(), case).map(|it| it.cost);
        for engine in [Engine::Auto, Engine::Beam, Engine::Greedy] {
            match solve_any(model, &searcher(engine, 1)).unwrap() {
                Verdict::Unproven(solution, lower_bound) => {
                    unproven += 1;
                    assert_replays(model, &solution, case);
                    assert!(
                        least.is_some_and(|least| lower_bound <= least),
                        "{case}, {engine:?}"
                    );
                }
                verdict => assert_eq!(
                    answer(verdict, case).map(|it| it.cost),
                    least,
                    "{case}, {engine:?}"
                ),
            }
        }
    });
    assert!(unproven > 10, "{unproven}");
}

#[test]
fn an_engine_that_does_not_apply_gives_way_to_the_automatic_choice() {
    // Blind search would need 2^36 positions, and only algebra is quick.
    let mut model = models::cells(2, &[0; 36]);
    for var in 0..36 {
        let mut rule = fewest_model::Move::default();
        for other in var..36.min(var + 3) {
            rule.assign(other, model.var(other).negated());
        }
        model.moves.push(rule);
    }
    model.goals = vec![models::exactly(&Vec::from_iter(
        (0..36).map(|var| u32::from(var % 5 == 0)),
    ))];
    for engine in [Engine::IdaStar, Engine::Bits] {
        let (deciders, mut searcher) = (Arc::new(Deciders::default()), Searcher::new(1, 16 << 20));
        (searcher.engine, searcher.context.host) = (engine, deciders.clone());
        assert!(matches!(solve(&model, &searcher), Ok(Verdict::Solved(..))));
        assert_eq!(deciders.0.lock().unwrap()["algebra"], 1);
    }
}
