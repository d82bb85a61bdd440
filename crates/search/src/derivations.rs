//! Tests that what should be derived from a model is derived. The property tests show that
//! answers are right; these show that the fast paths are taken at all.

use crate::engines::Space;
use crate::portfolio::{Searcher, count, solve};
use crate::queries::explore;
use crate::testing::{machine, task};
use fastrand::Rng;
use fewest_model::Expr;
use fewest_model::{Condition, Model, Move, Value};
use fewest_samples::models::stacks::{dealt, equal, in_any_order};
use fewest_samples::shortest;
use fewest_samples::{CROSS, Dice, cells, dials, pegs, shift, shuffles, sliding};
use fewest_task::reports::engine::Engine;
use fewest_task::resources::budget::Budget;
use fewest_task::resources::cpu::PORTABLE_ONLY;
use fewest_task::store::{LehmerCode, Ranking, Unranker};
use fewest_task::{Keep, Symmetry, exactly};
use num_bigint::BigUint;

fn order(model: &Model, keep: Keep) -> BigUint {
    Symmetry::find(&machine(model), keep, &Budget::default())
        .unwrap()
        .order()
}

/// Pieces that step between neighbouring cells of a row.
fn corridor(size: u32, start: &[Value], goal: &[Value]) -> Model {
    let mut model = cells(size, start, goal);
    for cell in 1..start.len() {
        model
            .moves
            .extend([shift(&model, cell - 1, cell), shift(&model, cell, cell - 1)]);
    }
    model
}

/// Switches that each go from 0 to 1, in any order.
fn switches(count: usize) -> Model {
    let mut model = cells(2, &vec![0; count], &vec![1; count]);
    for var in 0..count {
        let mut rule = Move::default();
        rule.change(var, 0, 1);
        model.moves.push(rule);
    }
    model
}

fn with_engine(engine: Engine) -> Searcher {
    let mut searcher = Searcher::default();
    searcher.engine = engine;
    searcher
}

#[track_caller]
fn assert_agrees_with_the_reference(model: &Model) {
    let cost = |searcher: &Searcher| {
        solve(model, searcher)
            .unwrap()
            .solved::<()>()
            .ok()
            .map(|(solution, _)| solution.cost)
    };
    let answers = |engine| {
        let searcher = with_engine(engine);
        (
            cost(&searcher),
            count(model, &searcher)
                .unwrap()
                .solved::<()>()
                .ok()
                .map(|(counts, _)| counts),
            explore(model, &searcher).unwrap(),
        )
    };
    let expected = answers(Engine::Reference);
    for engine in [
        Engine::Forward,
        Engine::TwoEnded,
        Engine::Bounded,
        Engine::Bits,
    ] {
        assert_eq!(answers(engine), expected, "{engine:?}");
    }
}

#[test]
fn the_symmetries_of_a_square_are_found() {
    assert_eq!(order(&pegs(CROSS), Keep::StartAndGoal), 8u8.into());
    assert_eq!(order(&dials(3, &[1; 16]), Keep::StartAndGoal), 8u8.into());
    // Turning the tiles over the diagonal renames them too.
    let tiles = sliding(3, &[1, 0, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(order(&tiles, Keep::Goal), 2u8.into());
    assert_eq!(order(&tiles, Keep::StartAndGoal), 1u8.into());
}

#[test]
fn interchangeable_variables_are_sorted_and_still_counted_exactly() {
    let (model, factorial) = (switches(40), (1..=40u8).product::<BigUint>());
    assert_eq!(order(&model, Keep::StartAndGoal), factorial);
    let counts = count(&model, &Searcher::default())
        .unwrap()
        .solved::<()>()
        .ok()
        .unwrap();
    assert_eq!(counts.0.total(), factorial);
    assert_eq!(
        explore(&model, &Searcher::default()).unwrap().positions(),
        (1u64 << 40).into()
    );
}

#[test]
fn a_mirror_is_found_only_where_it_exchanges_start_and_goal() {
    let has_mirror = |goal: &[Value]| {
        let task = task(&corridor(2, &[1, 1, 0, 0, 0], goal));
        let space = Space {
            goals: task.goals(),
            ..Space::plain(&task.machine, task.machine.start())
        };
        space
            .find_symmetry(&task, &Budget::default())
            .unwrap()
            .has_mirror()
    };
    assert!(has_mirror(&[0, 0, 0, 1, 1]));
    assert!(!has_mirror(&[0, 0, 1, 0, 1]));
}

#[test]
fn a_symmetry_that_moves_the_start_keeps_the_numbers_of_pieces() {
    // The goal treats 1 and 2 alike, but there are two of one and one of the other.
    let mut model = corridor(3, &[1, 1, 2, 0, 0, 0], &[0; 6]);
    let mut goal = Condition::default();
    (0..3).for_each(|cell| goal.require_value(cell, 0));
    model.goals = vec![goal];
    assert_eq!(order(&model, Keep::Goal), 1u8.into());
    assert_agrees_with_the_reference(&model);
}

#[test]
fn reversible_and_graded_rules_are_recognised() {
    let traits = |model: &Model| {
        let machine = machine(model);
        (
            machine.backward().is_some(),
            machine.is_reversible(),
            machine.is_graded(),
        )
    };
    assert_eq!(traits(&sliding(2, &[1, 0, 2, 3])), (true, true, false));
    assert_eq!(traits(&dials(2, &[1; 9])), (true, true, false));
    assert_eq!(traits(&dials(3, &[1; 9])), (true, false, false));
    assert_eq!(traits(&pegs(CROSS)), (true, false, true));
}

#[test]
fn a_ranking_numbers_exactly_the_arrangements() {
    let machine = machine(&shuffles(
        &[0, 1, 1, 2, 2, 2, 3],
        [vec![1, 2, 3, 4, 5, 6, 0]],
    ));
    let ranking = Ranking::new(&machine, &Vec::from_iter(0..7), &machine.census()).unwrap();
    assert_eq!(ranking.size(), 5040 / 2 / 6);
    let mut keys = vec![0; 420];
    keys.chunks_mut(1)
        .zip(0..)
        .for_each(|(key, rank)| ranking.unrank(rank, key));
    let unranker = Unranker::new(ranking);
    let (mut listed, ranking) = (Vec::new(), &unranker.ranking);
    unranker.unrank_all(0..420, &mut listed);
    assert_eq!(listed, keys);
    // All zeros is no arrangement of these pieces.
    keys.push(0);
    let mut ranks = Vec::new();
    ranking.rank_all(&keys, &mut ranks);
    assert_eq!(ranks, Vec::from_iter(0..=420));
}

#[test]
fn rising_ranks_give_the_same_keys_as_each_alone() {
    let machine = machine(&shuffles(
        &Vec::from_iter(0..10),
        [vec![1, 2, 3, 4, 5, 6, 7, 8, 9, 0]],
    ));
    let ranking = Ranking::new(&machine, &Vec::from_iter(0..10), &machine.census()).unwrap();
    let (unranker, mut dice) = (Unranker::new(ranking), Dice(1));
    let next = |rank: &u64| Some(rank + (1 << dice.below(16)));
    let ranks = std::iter::successors(Some(0), next).take_while(|&rank| rank < 3_628_800);
    let (ranks, mut keys) = (Vec::from_iter(ranks.chain([3_628_799])), Vec::new());
    unranker.unrank_all(ranks.iter().copied(), &mut keys);
    let mut again = Vec::new();
    unranker.ranking.rank_all(&keys, &mut again);
    assert_eq!(again, ranks);
    let by_arithmetic = LehmerCode::new(&machine, &unranker.ranking).unwrap();
    again.clear();
    by_arithmetic.rank_all(&keys, &mut again);
    assert_eq!(again, ranks);
}

#[test]
fn a_long_empty_board_is_stored_as_a_list_of_pieces() {
    let mut dice = Dice(1);
    for _ in 0..3 {
        let mut places = || {
            let (mut cells, first) = (vec![0; 70], dice.below(60));
            (cells[first], cells[first + 1 + dice.below(9)]) = (1, 2);
            cells
        };
        let mut model = corridor(3, &places(), &places());
        model.goals.push(exactly(&places()));
        assert_eq!(machine(&model).words(), 3);
        assert_agrees_with_the_reference(&model);
    }
}

#[test]
fn the_portable_path_gives_what_the_vector_path_does() {
    let models = [
        dials(2, &[1; 16]),
        sliding(3, &[1, 0, 2, 3, 4, 5]),
        pegs("#ooo#/ooooo/oo.oo/#ooo#"),
    ];
    let answers = |portable| {
        PORTABLE_ONLY.store(portable, std::sync::atomic::Ordering::Relaxed);
        let both = |model| {
            [Engine::TwoEnded, Engine::Bits]
                .map(with_engine)
                .map(|b| (solve(model, &b), explore(model, &b)))
        };
        models.each_ref().map(both)
    };
    assert_eq!(answers(true), answers(false));
}

#[test]
fn the_few_moves_tried_on_a_table_lose_no_shortest_solution() {
    let mut with_a_cycle = 0;
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let [mut model, end] =
            [0; 2].map(|_| dealt(&[1, 2, 3, 4, 5, 6], &[6; 6], 3 + seed as usize % 2, random));
        let shows = |stack: usize, picture: &[Value]| {
            Expr::all((0..6).map(|depth| equal(model.var(6 * stack + depth), picture[depth])))
        };
        let somewhere = |picture| Expr::any((0..6).map(|stack| shows(stack, picture)));
        model.goals = vec![Expr::all(end.start.chunks(6).map(somewhere)).into()];
        let (model, mut searcher) = (in_any_order(model), Searcher::default());
        assert!(task(&model).towers(&searcher).unwrap().is_some());
        searcher.engine = Engine::AStar;
        let Ok(crate::Verdict::Solved(solution, _)) = solve(&model, &searcher) else {
            panic!("{seed}");
        };
        assert_eq!(Some(solution.cost), shortest(&model), "{seed}");
        with_a_cycle += usize::from(solution.cost > 6);
    }
    assert!(with_a_cycle > 10, "{with_a_cycle}");
}
