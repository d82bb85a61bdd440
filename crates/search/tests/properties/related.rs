//! One searcher and one store of tables, asked about a series of related puzzles: nothing derived
//! for one may reach another that it does not fit.

use crate::engines::answer;
use crate::{assert_replays, searcher};
use fastrand::Rng;
use fewest_model::{Comparison, Expr, Model, Move, Position, Value};
use fewest_samples::models;
use fewest_search::{DistanceOracle, Engine, Host, Searcher, count, solve};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

#[derive(Default)]
struct StoredTables(Mutex<HashMap<Vec<u8>, Vec<u8>>>);

impl Host for StoredTables {
    fn load_table(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn store_table(&self, key: &[u8], table: &[u8]) {
        self.0.lock().unwrap().insert(key.into(), table.into());
    }
}

/// The model with another start, goal, `never`, `when`, costs or metric.
fn relative(model: &Model, random: &mut Rng) -> Model {
    let mut other = model.clone();
    let [a, b] = [0, 1].map(|_| model.var(random.usize(..model.domains.len())));
    match random.u8(..6) {
        0 => other.start = models::wander(random, model),
        _ if !model.interchangeable.is_empty() => {}
        1 => {
            other = models::with_goals(
                random,
                Model {
                    goals: Vec::new(),
                    ..other
                },
            )
        }
        2 => other = (0..8).fold(other, |other, _| models::with_never(random, other)),
        3 => other.moves.iter_mut().step_by(2).for_each(|rule| {
            rule.condition
                .require(Expr::compare(Comparison::Le, a.clone(), b.clone()))
        }),
        4 if !model.has_runs() => other = models::with_costs(random, other),
        _ => other
            .moves
            .iter_mut()
            .for_each(|rule| rule.run = Default::default()),
    }
    other
}

#[track_caller]
fn assert_agrees(model: &Model, shared: &Searcher, case: &str) {
    let expected = answer(count(model, &searcher(Engine::Reference, 1)).unwrap(), case);
    let solution = answer(solve(model, shared).unwrap(), case);
    assert_eq!(
        solution.as_ref().map(|it| it.cost),
        expected.as_ref().map(|it| it.cost),
        "{case}"
    );
    solution
        .iter()
        .for_each(|it| assert_replays(model, it, case));
    assert_eq!(
        answer(count(model, shared).unwrap(), case),
        expected,
        "{case}"
    );
}

#[test]
fn one_searcher_answers_each_of_a_series_as_if_it_were_alone() {
    let (mut random, stored) = (Rng::with_seed(0), Arc::new(StoredTables::default()));
    // The last has the thresholds that users get.
    let mut searchers = [
        searcher(Engine::IdaStar, 1),
        searcher(Engine::Auto, 1),
        Searcher::default(),
    ];
    searchers
        .iter_mut()
        .for_each(|searcher| searcher.context.host = stored.clone());
    models::for_each(5, |model, case| {
        for turn in 0..5 {
            let model = if turn == 0 {
                model.clone()
            } else {
                relative(model, &mut random)
            };
            searchers.iter().for_each(|shared| {
                assert_agrees(&model, shared, &format!("{case}, relative {turn}"))
            });
        }
    });
}

/// Swaps of neighbours commute, until `never` forbids what one order passes through.
#[test]
fn move_pruning_for_plain_moves_does_not_reach_guarded_ones() {
    let mut plain = models::cells(7, &[6, 5, 4, 3, 2, 1, 0]);
    for cell in 1..7 {
        let mut rule = Move::default();
        rule.assign(cell, plain.var(cell - 1));
        rule.assign(cell - 1, plain.var(cell));
        plain.moves.push(rule);
    }
    plain.goals = vec![models::exactly(&Vec::from_iter(0..7 as Value))];
    let (mut random, mut shared) = (Rng::with_seed(1), Searcher::default());
    shared.engine = Engine::IdaStar;
    for case in 0..40 {
        random.shuffle(&mut plain.start);
        let guarded = (0..40).fold(plain.clone(), |model, _| {
            models::with_never(&mut random, model)
        });
        let least = |model, searcher: &Searcher| {
            answer(solve(model, searcher).unwrap(), "swaps").map(|it| it.cost)
        };
        for model in [&plain, &guarded] {
            if let Some(expected) = least(model, &searcher(Engine::Forward, 1)) {
                assert_eq!(least(model, &shared), Some(expected), "case {case}");
            }
        }
    }
}

/// A position that the start reaches, or one that differs from that in a value or by a swap.
fn any_start(random: &mut Rng, model: &Model) -> Position {
    let reached = models::wander(random, model);
    let mut other = reached.clone();
    let [a, b] = [0, 1].map(|_| random.usize(..other.len()));
    match random.u8(..3) {
        0 => other[a] = random.u32(..model.domains[a]),
        1 if model.domains[a] == model.domains[b] => other.swap(a, b),
        _ => {}
    }
    match model.broken_rule(&other) {
        Ok(None) => other,
        _ => reached,
    }
}

/// Says how many of the starts had a solution.
fn assert_hints_agree(model: &Model, engine: Engine, starts: usize, case: &str) -> usize {
    let (mut random, mut solved) = (Rng::with_seed(0), 0);
    let (mut oracle, shared) = (DistanceOracle::new(model), searcher(engine, 1));
    for _ in 0..starts {
        let start = any_start(&mut random, model);
        let case = &format!("{case}, {engine:?} from {start:?}");
        let hint = answer(oracle.hint(&start, &shared).unwrap(), case);
        let moved = Model {
            start,
            ..model.clone()
        };
        let fresh = answer(
            solve(&moved, &searcher(Engine::Reference, 1)).unwrap(),
            case,
        );
        solved += usize::from(fresh.is_some());
        assert_eq!(hint.map(|it| it.cost), fresh.map(|it| it.cost), "{case}");
    }
    solved
}

#[test]
fn one_oracle_answers_for_any_position_as_a_fresh_search_does() {
    models::for_each(5, |model, case| {
        assert_hints_agree(model, Engine::Auto, 6, case);
    });
}

#[test]
fn what_one_start_settles_does_not_reach_another() {
    let mut solved = 0;
    models::for_each_of("locked", 30, |model, case| {
        for engine in [
            Engine::AStar,
            Engine::IdaStar,
            Engine::Bounded,
            Engine::TwoEndedAStar,
        ] {
            solved += assert_hints_agree(model, engine, 12, case);
        }
    });
    assert!(solved > 500, "{solved}");
}
