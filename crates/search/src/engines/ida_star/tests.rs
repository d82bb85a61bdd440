use super::*;
use crate::engines::{Incumbent, reference};
use crate::testing::task;
use fewest_heuristics::{Request, TableCache};
use fewest_model::{Comparison, Condition, Expr, Move, Run, Value, ValueSet};
use fewest_samples::*;
use fewest_task::resources::budget::Budget;
use fewest_task::resources::context::{Context, Host};
use fewest_task::store::{MAX_GROUP, PlacementRanking};
use std::collections::HashMap;

fn flips(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (2..=count).map(move |top| (0..top).rev().chain(top..count).collect())
}

/// IdaStar on a random graph, or on a ring, that step and jump into empty cells.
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

/// Runs IDA* alone until it has searched about `cap` positions, after `paid` have paid for tables.
fn run(
    model: &Model,
    aim: Aim,
    [paid, cap]: [u64; 2],
    context: &Context,
    tables: &TableCache,
) -> Option<(Status, Standing)> {
    let task = &task(model);
    let problem = Problem::new(
        Request {
            task,
            start: task.machine.start(),
            context,
            tables,
        },
        aim,
        Engine::IdaStar,
    );
    let mut engine = IdaStar {
        untold: paid,
        searched: paid.min(100_000),
        ..IdaStar::new(&problem).unwrap()?
    };
    let until = cap * tuning::WORK_PER_DEPTH_FIRST_POSITION;
    let status = engine.run(&mut Turn {
        until,
        incumbent: &mut Incumbent::default(),
        heuristics: &Heuristics::default(),
        start_bound: 0,
    });
    Some((status.unwrap(), engine.standing()))
}

#[test]
fn random_puzzles_agree_with_the_reference() {
    let mut dice = Dice(4);
    let (mut solved, mut unsolvable) = (0, 0);
    for case in 0..600 {
        let model = random_model(&mut dice);
        if model.broken_rule(&model.start).unwrap().is_some() {
            continue;
        }
        let (context, tables, paid) = (
            Context::default(),
            TableCache::default(),
            [0, 3000, 1 << 20][case % 3],
        );
        let Some((status, standing)) = run(&model, Aim::Path, [paid, 150_000], &context, &tables)
        else {
            continue;
        };
        let expected = match reference::count(&model, &context).unwrap() {
            Verdict::Solved(counts, _) => Some(counts),
            _ => None,
        };
        match status {
            Status::Decided(Verdict::Solved(Found::Solution(solution), _)) => {
                let steps = model.replay(&model.start, &solution.path).unwrap().unwrap();
                let cost = steps.iter().map(|step| step.cost).sum();
                assert_eq!(solution.cost, cost, "case {case}");
                assert_eq!(Some(cost), expected.as_ref().map(|c| c.cost), "case {case}");
                if let Some((Status::Decided(Verdict::Solved(Found::Counts(counts), _)), _)) =
                    run(&model, Aim::Count, [0, 300_000], &context, &tables)
                {
                    assert_eq!(Some(counts), expected, "case {case}");
                    solved += 1;
                }
            }
            Status::Decided(_) => {
                assert_eq!(expected, None, "case {case}");
                unsolvable += 1;
            }
            _ => assert!(expected.is_none_or(|counts| standing.lower_bound <= counts.cost)),
        }
    }
    assert!(solved > 350 && unsolvable > 20, "{solved} and {unsolvable}");
}

#[test]
fn ranks_have_no_gaps_and_no_repeats() {
    let model = shuffles(&[0, 1, 1, 2, 3, 3, 3, 4], flips(8));
    let task = PermutationTask::new(&task(&model)).unwrap();
    for (group, size) in [(0b1000_1001, 336), (0b0111_1110, 1680), (0b0011_0010, 168)] {
        let ranking = PlacementRanking::new(&task.piece_set, group);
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

fn solved(model: &Model, context: &Context) -> (Solution, u64) {
    match run(
        model,
        Aim::Path,
        [0, 50_000_000],
        context,
        &TableCache::default(),
    ) {
        Some((Status::Decided(Verdict::Solved(Found::Solution(solution), _)), standing)) => {
            (solution, standing.searched)
        }
        _ => panic!("not solved"),
    }
}

#[test]
fn threads_and_memory_do_not_change_the_solution() {
    let model = sliding(4, &HARD_BOARD);
    let alone = solved(&model, &Context::default());
    assert_eq!(alone.0.cost, 55);
    assert_eq!(
        solved(&model, &Context::new(3, Budget::new(usize::MAX))),
        alone
    );
    assert_eq!(
        solved(&model, &Context::new(2, Budget::new(1 << 20))).0,
        alone.0
    );
}

#[test]
fn long_flips_are_bounded_by_their_gaps() {
    let model = shuffles(&Dice(5).shuffled(0..24), flips(24));
    let (solution, searched) = solved(&model, &Context::default());
    assert!(
        model
            .replay(&model.start, &solution.path)
            .unwrap()
            .is_some()
    );
    assert!(searched < 1_000_000, "{searched}");
}

#[derive(Default)]
struct StoredTables {
    tables: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
    stores: Mutex<usize>,
}

impl Host for StoredTables {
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
    let stored = Arc::new(StoredTables::default());
    let fresh_context = || {
        let mut context = Context::new(2, Budget::new(usize::MAX));
        context.host = stored.clone();
        context
    };
    let mut easy = Vec::from_iter(0..16);
    easy.swap(0, 1);
    let (context, easy) = (fresh_context(), sliding(4, &easy));
    let tables = TableCache::default();
    context.run_jobs(2, |_| {
        let ran = run(&easy, Aim::Path, [5_000_000, 50_000_000], &context, &tables);
        assert!(matches!(ran, Some((Status::Decided(_), _))));
    });
    let stores = *stored.stores.lock().unwrap();
    assert!(stores > 0 && stores == stored.tables.lock().unwrap().len());

    let hard = sliding(4, &HARD_BOARD);
    let (cached, cold) = (
        solved(&hard, &fresh_context()),
        solved(&hard, &Context::default()),
    );
    assert_eq!(cached.0, cold.0);
    assert!(cached.1 < cold.1);
}
