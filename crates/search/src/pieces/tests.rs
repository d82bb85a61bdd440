use super::ranking::{MAX_GROUP, Ranking};
use super::*;
use crate::samples::*;
use crate::{Host, reference};
use fewest_model::{Comparison, Condition, Expr, Move, Run, Value, ValueSet};
use std::collections::HashMap;

fn flips(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (2..=count).map(move |top| (0..top).rev().chain(top..count).collect())
}

/// Pieces on a random graph, or on a ring, that step and jump into empty cells.
fn random_board(dice: &mut Dice) -> Model {
    let count = 5 + dice.below(3);
    let (blanks, kinds) = (1 + dice.below(3), 2 + dice.below(5));
    let piece = |cell: usize| {
        if cell < blanks {
            0
        } else {
            1 + (cell % kinds) as Value
        }
    };
    let start = dice.shuffled((0..count).map(piece));
    let mut model = cells(kinds as u32 + 1, &start, &dice.shuffled(start.clone()));
    let (joins, costly) = (dice.below(3) == 0, dice.below(4) == 0);
    let mut links: Vec<_> = (0..count).map(|cell| (cell, (cell + 1) % count)).collect();
    for _ in 0..dice.below(4) {
        let ends = dice.shuffled(0..count);
        links.push((ends[0], ends[1]));
    }
    let quirks = dice.below(2) == 0;
    for (from, to) in links.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        let mut rule = shift(&model, from, to);
        let other = (0..count).find(|cell| ![from, to].contains(cell)).unwrap();
        match dice.below(if quirks { 12 } else { 1 }) {
            1 => continue,
            2 => rule.condition.require_in(other, ValueSet::range(1..3)),
            3 => rule.condition.require_in(from, ValueSet::range(2..4)),
            4 => {
                rule.effects[0].value = model.var(other);
                rule.assign(other, Expr::constant(0));
            }
            _ => {}
        }
        if joins {
            rule.run = Run {
                opens: dice.below(8) > 0,
                continues: vec![from as u32],
                ends: Some(to as u32),
            };
        } else if costly {
            rule.cost = Expr::constant(1 + dice.below(3) as i64);
        }
        model.moves.push(rule);
    }
    model
}

/// Flips, turns of a ring, swaps or random cycles, with no blank.
fn random_permutations(dice: &mut Dice) -> Model {
    let (count, kinds) = (4 + dice.below(3), 2 + dice.below(8));
    let start = dice.shuffled((0..count).map(|cell| (cell % kinds) as Value));
    let cycle = |cells: &[usize]| {
        let mut order = Vec::from_iter(0..count);
        (0..cells.len()).for_each(|i| order[cells[i]] = cells[(i + 1) % cells.len()]);
        order
    };
    let (span, family) = (2 + dice.below(2), dice.below(3));
    let around = |first: usize| Vec::from_iter((first..first + span).map(|cell| cell % count));
    let orders: Vec<_> = match family {
        0 => flips(count).collect(),
        1 => (0..count).map(|first| cycle(&around(first))).collect(),
        _ => (2..5)
            .map(|n| cycle(&dice.shuffled(0..count)[..n]))
            .collect(),
    };
    let mut model = shuffles(&start, orders);
    for rule in model.moves.iter_mut().take(dice.below(3)) {
        rule.cost = Expr::constant(2);
    }
    model
}

fn random_model(dice: &mut Dice) -> Model {
    let mut model = match dice.below(2) {
        0 => random_board(dice),
        _ => random_permutations(dice),
    };
    let less = |a, b| Expr::compare(Comparison::Lt, model.var(a), model.var(b));
    let (rising, falling) = (less(0, 2), less(3, 1));
    match dice.below(10) {
        0 => model
            .goals
            .push(exactly(&dice.shuffled(model.start.clone()))),
        1 | 2 => {
            let mut partial = Condition::default();
            for test in model.goals[0].tests().iter().filter(|_| dice.below(2) == 0) {
                partial.require_in(test.var, test.values.clone());
            }
            partial.require(if dice.below(2) == 0 {
                rising
            } else {
                Expr::constant(1)
            });
            model.goals = vec![partial];
        }
        3 => model.moves[0].condition.require(rising),
        4 => model.never.push(Expr::all([rising, falling])),
        6 => {
            let holds = |cell| Expr::is_in(cell, model.domains[cell], ValueSet::one(1));
            let either = Expr::any([holds(0), holds(1)]);
            model.moves[1].condition.require(either);
        }
        5 => model.moves.push(Move::clone(&model.moves[0])),
        _ => {}
    }
    model
}

/// Lets the ladder believe that `searched` positions have paid for tables.
fn funded(model: &Model, searched: u64) -> Option<Pieces> {
    Pieces::new(model).map(|pieces| Pieces {
        untold: searched,
        searched: searched.min(100_000),
        ..pieces
    })
}

#[test]
fn random_puzzles_agree_with_the_reference() {
    let mut dice = Dice(4);
    let (mut solved, mut unsolvable) = (0, 0);
    for case in 0..600 {
        let model = random_model(&mut dice);
        let Some(mut pieces) = funded(&model, [0, 3000, 1 << 20][case % 3]) else {
            continue;
        };
        if model.broken_rule(&model.start).unwrap().is_some() {
            continue;
        }
        let budget = Budget::default();
        let expected = match reference::count(&model, &budget).unwrap() {
            Verdict::Solved(counts, _) => Some(counts),
            _ => None,
        };
        match pieces.solve(150_000, &budget).unwrap() {
            Some(Verdict::Solved(solution, _)) => {
                let steps = model.replay(&model.start, &solution.path).unwrap().unwrap();
                let cost = steps.iter().map(|step| step.cost).sum();
                assert_eq!(solution.cost, cost, "case {case}");
                assert_eq!(Some(cost), expected.as_ref().map(|c| c.cost), "case {case}");
                if let Some(Verdict::Solved(counts, _)) = pieces.count(300_000, &budget).unwrap() {
                    assert_eq!(Some(counts), expected, "case {case}");
                    solved += 1;
                }
            }
            Some(_) => {
                assert_eq!(expected, None, "case {case}");
                unsolvable += 1;
            }
            None => assert!(expected.is_none_or(|counts| pieces.lower_bound() <= counts.cost)),
        }
    }
    assert!(solved > 350 && unsolvable > 20, "{solved} and {unsolvable}");
}

#[test]
fn ranks_have_no_gaps_and_no_repeats() {
    let model = shuffles(&[0, 1, 1, 2, 3, 3, 3, 4], flips(8));
    let (game, _) = Game::new(&model).unwrap();
    for (group, size) in [(0b1000_1001, 336), (0b0111_1110, 1680), (0b0011_0010, 168)] {
        let ranking = Ranking::new(&game.stock, group);
        assert_eq!(ranking.size(), size);
        for rank in 0..size as u32 {
            let mut places = [0; MAX_GROUP];
            let taken = ranking.unrank(rank, &mut places);
            assert_eq!(taken.count_ones(), group.count_ones());
            assert_eq!(ranking.rank(|piece| places[piece]), rank as usize);
        }
    }
}

/// Board 2 of Korf (1985), "Depth-first iterative-deepening", which takes 55 moves.
const HARD_BOARD: [Value; 16] = [13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6];

fn solved(model: &Model, budget: &Budget) -> (Solution, u64) {
    let mut pieces = Pieces::new(model).unwrap();
    match pieces.solve(50_000_000, budget).unwrap() {
        Some(Verdict::Solved(solution, _)) => (solution, pieces.searched),
        other => panic!("not solved: {other:?}"),
    }
}

#[test]
fn threads_and_memory_do_not_change_the_solution() {
    let model = sliding(4, &HARD_BOARD);
    let alone = solved(&model, &Budget::default());
    assert_eq!(alone.0.cost, 55);
    assert_eq!(solved(&model, &Budget::new(3, usize::MAX)), alone);
    assert_eq!(solved(&model, &Budget::new(2, 1 << 20)).0, alone.0);
}

#[test]
fn long_flips_are_bounded_by_their_seams() {
    let model = shuffles(&Dice(5).shuffled(0..24), flips(24));
    let (solution, searched) = solved(&model, &Budget::default());
    assert!(
        model
            .replay(&model.start, &solution.path)
            .unwrap()
            .is_some()
    );
    assert!(searched < 1_000_000, "{searched}");
}

#[derive(Default)]
struct Shelf {
    tables: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
    stores: Mutex<usize>,
}

impl Host for Shelf {
    fn load_table(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.tables.lock().unwrap().get(key).cloned()
    }

    fn store_table(&self, key: &[u8], table: &[u8]) {
        *self.stores.lock().unwrap() += 1;
        self.tables.lock().unwrap().insert(key.into(), table.into());
    }
}

#[test]
fn tables_are_made_once_and_serve_other_starts() {
    let shelf = Arc::new(Shelf::default());
    let fresh_budget = || {
        let mut budget = Budget::new(2, usize::MAX);
        budget.host = shelf.clone();
        budget
    };
    let mut easy = Vec::from_iter(0..16);
    easy.swap(0, 1);
    let (budget, easy) = (fresh_budget(), sliding(4, &easy));
    budget.run_jobs(2, |_| {
        let mut pieces = funded(&easy, 5_000_000).unwrap();
        assert!(pieces.solve(u64::MAX, &budget).unwrap().is_some());
    });
    let stores = *shelf.stores.lock().unwrap();
    assert!(stores > 0 && stores == shelf.tables.lock().unwrap().len());

    let hard = sliding(4, &HARD_BOARD);
    let (cached, cold) = (
        solved(&hard, &fresh_budget()),
        solved(&hard, &Budget::default()),
    );
    assert_eq!(cached.0, cold.0);
    assert!(cached.1 < cold.1);
}
