//! Every engine, on one thread and on three, says what the reference solver says.

use crate::{assert_replays, searcher};
use fewest_model::Model;
use fewest_samples::models;
use fewest_search::{
    Engine, Event, Host, Limit, Searcher, Solution, Verdict, count, explore, solve, solve_any,
};

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

const SEEDS: u64 = 25;

const COUNTERS: [Engine; 6] = [
    Engine::Auto,
    Engine::Forward,
    Engine::TwoEnded,
    Engine::Bounded,
    Engine::IdaStar,
    Engine::Algebra,
];
/// The last stands for all the engines that answer other questions, and so give way.
const EXPLORERS: [Engine; 4] = [Engine::Auto, Engine::Forward, Engine::Bits, Engine::Beam];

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

/// As [`searcher`], with turns of the size that users get. Under those the automatic choice would
/// end with its plain search, which is tested apart, so that keeps its scale.
fn unscaled(engine: Engine, threads: usize) -> Searcher {
    let mut searcher = searcher(engine, threads);
    if engine != Engine::Auto {
        searcher.context.work_scale = 1;
    }
    searcher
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

/// Hears what becomes of the engines that are asked for.
#[derive(Default)]
pub struct Deciders {
    /// How many questions each engine has decided.
    decided: Mutex<BTreeMap<&'static str, usize>>,
    gave_way: AtomicBool,
    has_started: AtomicBool,
    /// How many questions it has heard.
    questions: AtomicUsize,
}

impl Host for Deciders {
    fn event(&self, event: Event) {
        match event {
            Event::Decided(engine) => {
                let mut decided = self.decided.lock().unwrap();
                *decided.entry(engine.name()).or_default() += 1;
            }
            Event::DoesNotApply(..) => self.gave_way.store(true, Relaxed),
            Event::Started(_) => self.has_started.store(true, Relaxed),
            _ => {}
        }
    }
}

impl Deciders {
    /// Calls `check` with the verdict on one thread of each engine that applies, and says whether
    /// it came from a search. An engine that gives way would only repeat the automatic choice, so
    /// it is stopped there, except that each in turn is let go on to the end.
    fn for_each_engine<T>(
        self: &Arc<Self>,
        may_apply: impl Fn(Engine) -> bool,
        ask: impl Fn(&Searcher) -> Verdict<T>,
        mut check: impl FnMut(Engine, Verdict<T>, bool),
    ) {
        let turn = self.questions.fetch_add(1, Relaxed) % fast_engines().count();
        let engines = fast_engines().enumerate();
        for (index, engine) in engines.filter(|&(index, it)| index == turn || may_apply(it)) {
            let (mut searcher, heard) = (searcher(engine, 1), self.clone());
            searcher.context.host = self.clone();
            let must_stop = move || index != turn && heard.gave_way.load(Relaxed);
            let budget = &mut searcher.context.budget;
            budget.stop_when(move || must_stop().then_some(Limit::Interrupt));
            let verdict = ask(&searcher);
            let [gave_way, has_started] =
                [&self.gave_way, &self.has_started].map(|flag| flag.swap(false, Relaxed));
            if !(gave_way && index != turn && matches!(verdict, Verdict::Stopped(_))) {
                let has_searched = has_started && !gave_way;
                check(engine, verdict, has_searched || engine == Engine::Auto);
            }
        }
    }

    /// An engine that does not apply gives way, so agreement alone would not show that it ran.
    #[track_caller]
    pub fn assert_each_decided(&self, engines: &[&str]) {
        let decided = self.decided.lock().unwrap();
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
    let solved =
        |model, searcher: Searcher, case: &str| answer(solve(model, &searcher).unwrap(), case);
    let cost = |found: &Option<Solution>, case: &str| {
        found.iter().for_each(|it| assert_replays(model, it, case));
        found.as_ref().map(|solution| solution.cost)
    };
    let expected = cost(&solved(model, searcher(Engine::Reference, 1), case), case);
    let as_shipped = solved(model, Searcher::default(), case);
    assert_eq!(cost(&as_shipped, case), expected, "{case}, as shipped");
    let shuffled = models::shuffled(model, &mut fastrand::Rng::with_seed(0));
    let ask = |searcher: &Searcher| solve(model, searcher).unwrap();
    deciders.for_each_engine(
        |_| true,
        ask,
        |engine, verdict, has_searched| {
            let case = &format!("{case}, {engine:?}");
            let alone = answer(verdict, case);
            assert_eq!(cost(&alone, case), expected, "{case}");
            if has_searched {
                let together = solved(model, searcher(engine, 3), case);
                assert_eq!(alone, together, "{case}: threads change the solution");
                let found = solved(&shuffled, unscaled(engine, 1), case);
                assert_eq!(found.map(|it| it.cost), expected, "{case}, shuffled");
            }
        },
    );
    expected
}

pub fn assert_count_agrees(model: &Model, case: &str, deciders: &Arc<Deciders>) {
    let ask = |searcher: &Searcher| count(model, searcher).unwrap();
    let expected = answer(ask(&searcher(Engine::Reference, 1)), case);
    let as_shipped = answer(ask(&Searcher::default()), case);
    assert_eq!(as_shipped, expected, "{case}, as shipped");
    deciders.for_each_engine(
        |it| COUNTERS.contains(&it),
        ask,
        |engine, verdict, has_searched| {
            let case = &format!("{case}, {engine:?}");
            assert_eq!(answer(verdict, case), expected, "{case}");
            if has_searched {
                let together = answer(ask(&unscaled(engine, 3)), case);
                assert_eq!(together, expected, "{case} on three threads");
            }
        },
    );
}

pub fn assert_explore_agrees(model: &Model, case: &str) {
    let expected = explore(model, &searcher(Engine::Reference, 1)).unwrap();
    assert_eq!(expected.stopped, None, "{case}");
    for engine in EXPLORERS {
        for threads in [1, 3] {
            let found = explore(model, &searcher(engine, threads)).unwrap();
            assert_eq!(found, expected, "{case}, {engine:?} on {threads}");
        }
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
                if engine != Engine::Reference && !EXPLORERS.contains(&engine) {
                    continue;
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
        assert_eq!(deciders.decided.lock().unwrap()["algebra"], 1);
    }
}
