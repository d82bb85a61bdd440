//! Generated levels, against brute force over every position.

use crate::brute_force::Space;
use crate::engines::answer;
use crate::known_faults::{sliding, switches};
use crate::{assert_replays, searcher};
use fewest_model::{Comparison, Cost, Expr, Model, Position};
use fewest_samples::models;
use fewest_search::{Engine, Keep, Levels, Machine, Searcher, Symmetry, Wanted, generate, solve};
use std::collections::{BTreeMap, BTreeSet};

/// Makes the well-formed positions those with the start's values in any order.
fn with_the_same_pieces(model: &Model) -> Model {
    let mut model = model.clone();
    for value in 0..model.domains.iter().copied().max().unwrap() {
        let is = |var| Expr::compare(Comparison::Eq, model.var(var), Expr::constant(value.into()));
        let pieces = Expr::sum((0..model.start.len()).map(is));
        let wanted = Expr::constant(pieces.eval(&model.start).unwrap());
        (model.well_formed).push(Expr::compare(Comparison::Eq, pieces, wanted));
    }
    model
}

fn well_formed_positions(model: &Model) -> Vec<Position> {
    let mut all = vec![Vec::new()];
    for &size in &model.domains {
        let longer = |start: Position| (0..size).map(move |value| [&start[..], &[value]].concat());
        all = all.into_iter().flat_map(longer).collect();
    }
    all.retain(|position| {
        model
            .well_formed
            .iter()
            .all(|it| it.eval(position) != Ok(0))
            && model.broken_rule(position) == Ok(None)
            && model.canonical(position) == *position
    });
    all
}

fn starting_at(model: &Model, start: &Position) -> Model {
    Model {
        start: start.clone(),
        ..model.clone()
    }
}

fn wanted(costs: std::ops::RangeInclusive<Cost>, count: usize) -> Wanted {
    Wanted {
        costs,
        count,
        seed: 1,
        unique: false,
        hardest: false,
    }
}

#[test]
fn levels_are_as_many_and_as_hard_as_brute_force_allows() {
    let (mut random, mut found) = (fastrand::Rng::with_seed(0), 0);
    models::for_each(8, |model, case| {
        if model
            .domains
            .iter()
            .map(|&it| f64::from(it))
            .product::<f64>()
            > 50_000.0
        {
            return;
        }
        let model = &with_the_same_pieces(model);
        let starts = well_formed_positions(model);
        let mut space = Space::from_seeds(model, starts.clone());
        let wanted = Wanted {
            unique: random.u8(..3) == 0,
            hardest: random.bool(),
            ..wanted(random.u64(1..4)..=random.u64(4..20), random.usize(1..12))
        };
        let machine = Machine::new(model, &Searcher::default()).unwrap();
        let symmetry = Symmetry::find(&machine, Keep::Goal, &Searcher::default()).unwrap();
        let class = |position: &Position| {
            let mut key = machine.pack(position);
            symmetry.canonicalize(&mut key);
            key
        };
        let mut candidates = BTreeMap::new();
        for start in &starts {
            let cost = space.to_goal.get(start).copied();
            space.start.clone_from(start);
            if let Some(cost) = cost.filter(|cost| wanted.costs.contains(cost))
                && (!wanted.unique || space.shortest_solutions().is_some_and(|it| it.len() == 1))
            {
                candidates.insert(class(start), cost);
            }
        }

        let levels = generate(model, &wanted, &Searcher::default()).unwrap();
        assert!(levels.exhaustive, "{case}");
        assert_eq!(
            levels.levels.len(),
            candidates.len().min(wanted.count),
            "{case}"
        );
        for (solution, _) in &levels.levels {
            let start = &solution.path[0];
            assert!(starts.contains(&model.canonical(start)), "{case}");
            assert_eq!(
                candidates.remove(&class(start)),
                Some(solution.cost),
                "{case}"
            );
            assert_replays(&starting_at(model, start), solution, case);
            found += 1;
        }
        if let Some((easiest, _)) = levels.levels.last().filter(|_| wanted.hardest) {
            assert!(candidates.values().all(|&it| it <= easiest.cost), "{case}");
        }
    });
    assert!(found > 100, "{found}");
}

/// With too little memory for a table.
fn assert_found_by_climbing(model: &Model, wanted: &Wanted) {
    let run = |threads| generate(model, wanted, &Searcher::new(threads, 16 << 20)).unwrap();
    let Levels {
        levels,
        exhaustive: false,
        stopped: None,
    } = run(1)
    else {
        panic!("it should have climbed, and to the end");
    };
    let starts = BTreeSet::from_iter(levels.iter().map(|(solution, _)| &solution.path[0]));
    assert_eq!(starts.len(), wanted.count);
    for (solution, _) in &levels {
        let level = starting_at(model, &solution.path[0]);
        let shortest = answer(solve(&level, &searcher(Engine::Auto, 1)).unwrap(), "level");
        assert_eq!(shortest.unwrap().cost, solution.cost);
        assert!(wanted.costs.contains(&solution.cost));
    }
    let solutions = |levels: Vec<_>| Vec::from_iter(levels.into_iter().map(|(it, _)| it));
    assert_eq!(solutions(run(3).levels), solutions(levels));
}

#[test]
fn levels_are_found_where_no_table_fits() {
    let goal: Vec<u32> = (1..16).chain([0]).collect();
    let model = with_the_same_pieces(&sliding(4, &goal, &goal));
    assert_found_by_climbing(&model, &wanted(21..=22, 3));
}

#[test]
fn the_given_start_only_makes_up_a_shortfall() {
    // Up to symmetry, a position is a number of switches that are on.
    let costs = |count| {
        let levels = generate(&switches(4), &wanted(3..=4, count), &Searcher::default());
        Vec::from_iter(levels.unwrap().levels.iter().map(|(it, _)| it.cost))
    };
    assert_eq!([costs(1), costs(5)], [vec![3], vec![3, 4]]);
}

#[test]
fn a_level_has_one_player_though_that_has_two_forms() {
    // 1 and 2 walk along a row, and turn into each other.
    let mut model = models::cells(3, &[1, 0, 0, 0, 0, 0]);
    for (line, _) in models::lines(6, 1, 2) {
        model.moves.extend(
            [1, 2].map(|form| models::changes(&[(line[0], form, 0), (line[1], 0, 3 - form)])),
        );
    }
    let mut goal = fewest_model::Condition::default();
    goal.require_value(5, 2);
    model.goals = vec![goal];
    let levels = generate(&model, &wanted(1..=9, 20), &Searcher::default())
        .unwrap()
        .levels;
    assert_eq!(levels.len(), 5);
    for (solution, _) in levels {
        assert_eq!(
            solution.path[0].iter().filter(|&&value| value != 0).count(),
            1
        );
    }
}
