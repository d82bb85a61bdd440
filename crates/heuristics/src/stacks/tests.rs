//! The bounds for stacks, held to true distances on seeded operations.

use super::*;
use crate::TableCache;
use crate::testing::task;
use fastrand::Rng;
use fewest_model::{Argument, Comparison, Expr, Model, Take};
use fewest_samples::models;
use fewest_samples::models::stacks::{dealt, in_any_order, operation};
use fewest_task::reports::engine::Engine;
use fewest_task::resources::context::Context;
use fewest_task::store::{Graph, Rules};

/// How many estimates there were, and how many of them were exact and above `plain`'s.
fn exact_bounds(model: &Model, plain: impl Fn(&[Value]) -> Cost, seed: u64) -> usize {
    let (task, context, tables) = (&task(model), &Context::default(), &TableCache::default());
    let (machine, start) = (&task.machine, task.machine.start());
    let mut rules = Rules::new(Arc::clone(machine), Engine::Reference);
    rules.past_goals = true;
    let mut graph = Graph::new(rules, start, context).unwrap();
    assert!(graph.grow(u64::MAX, 1 << 20, context).unwrap());
    let request = Request {
        task,
        start,
        context,
        tables,
    };
    let kind = fewest_task::reports::event::HeuristicKind::Stacks;
    let Some(bound) = crate::bound_of_kind(kind, &request).unwrap() else {
        return 0;
    };
    let distances = graph.costs_to_goal(context).unwrap();
    let is_exact = |&node: &u32| {
        let key = graph.key(node);
        let estimate = bound
            .estimates(Positions::of(machine, key), context)
            .unwrap()[0]
            .bound();
        let (position, distance) = (machine.unpack(key), distances[node as usize].get());
        assert!(
            distance.is_none() || estimate.is_some() && estimate <= distance,
            "{seed}: {position:?}"
        );
        estimate == distance && estimate > Some(plain(&position))
    };
    graph.nodes().filter(is_exact).count()
}

/// How many pieces lie above the first that `may_lie_on` refuses.
fn above_a_bad_pair(position: &[Value], may_lie_on: impl Fn(Value, Value) -> bool) -> Cost {
    let above = |stack: &[Value]| {
        let is_bad = |pair: &[Value]| pair[1] != 0 && !may_lie_on(pair[0], pair[1]);
        stack
            .windows(2)
            .rposition(is_bad)
            .map_or(0, |depth| depth as Cost + 1)
    };
    position.chunks(4).map(above).sum()
}

#[test]
fn a_goal_about_neighbours_counts_detours_and_lack_of_room() {
    let mut exact = 0;
    for seed in 0..24 {
        let random = &mut Rng::with_seed(seed);
        let pieces =
            Vec::from_iter((1..=7).map(|it| if seed % 4 < 2 { it } else { random.u32(1..6) }));
        let mut model = in_any_order(dealt(&pieces, &[4; 3], 0, random));
        // A shuffled order, or any relation at all.
        let mut ranks = Vec::from_iter(0..8);
        random.shuffle(&mut ranks);
        let table = Vec::from_iter((0..64).map(|pair| match seed % 3 {
            0 => random.u8(..3) > 0,
            strict => ranks[pair / 8] + strict <= ranks[pair % 8] + 1,
        }));
        let allowed = |var: usize| {
            let row = |upper: usize| {
                Vec::from_iter((0..8).map(|lower| Expr::constant(table[8 * upper + lower].into())))
            };
            let rows = (0..8).map(|upper| Expr::select(model.var(var + 1), row(upper)));
            Expr::any([
                model.var(var + 1).negated(),
                Expr::select(model.var(var), rows.collect()),
            ])
        };
        model.goals = vec![Expr::all((0..12).filter(|var| var % 4 < 3).map(allowed)).into()];
        let plain =
            |position: &[Value]| above_a_bad_pair(position, |a, b| table[(8 * a + b) as usize]);
        exact += exact_bounds(&model, plain, seed);
    }
    assert!(exact > 1000, "{exact}");
}

#[test]
fn what_a_stack_accepts_shows_the_order_in_which_it_must_be_filled() {
    let mut exact = 0;
    for seed in 0..20 {
        let random = &mut Rng::with_seed(seed);
        let mut model = dealt(
            &[1, 2, 3, 4, 5],
            &[5, 3, 3],
            (seed % 4).min(1) as usize,
            random,
        );
        let stacks = operation(&mut model);
        let [piece, target, height] =
            [Argument::Piece, Argument::Target, Argument::Height].map(|it| stacks.argument(it, 6));
        let is_next = Expr::compare(
            Comparison::Eq,
            piece,
            Expr::sum([height, Expr::constant(1)]),
        );
        stacks.allow = Expr::any([target, is_next]);
        model.goals = vec![model.var(4).into()];
        let outside =
            |position: &[Value]| position[5..].iter().filter(|&&it| it != 0).count() as Cost;
        exact += exact_bounds(&model, outside, seed);
    }
    assert!(exact > 1000, "{exact}");
}

#[test]
fn pieces_that_leave_in_order_count_their_blockers_and_second_moves() {
    let mut exact = 0;
    for seed in 0..90 {
        let random = &mut Rng::with_seed(seed);
        let (is_restricted, has_twins) = (seed % 3 > 0, seed % 5 == 0);
        let count = if is_restricted { 9 } else { 6 };
        let pieces =
            Vec::from_iter((1..=count).map(|it: u32| it.div_ceil(1 + u32::from(has_twins))));
        let mut model = in_any_order(dealt(&pieces, &[4; 3], 0, random));
        let size = model.domains[0];
        let or_none =
            |var| Expr::if_else(model.var(var), model.var(var), Expr::constant(size.into()));
        let due = Expr::min((0..12).map(or_none));
        let is_due = |piece| Expr::compare(Comparison::Eq, piece, due.clone());
        model.goals = vec![models::exactly(&[0; 12])];
        let mut start = model.start.clone();
        let stacks = operation(&mut model);
        stacks.leave = Some(is_due(stacks.argument(Argument::Piece, size)));
        if is_restricted {
            stacks.allow = Expr::any((0..3).map(|depth| is_due(stacks.below(depth, size))));
        } else if seed % 2 == 0 {
            stacks.take = Take::Any;
        }
        stacks.settle(&mut start).unwrap();
        (model.moves, model.start) = (vec![stacks.rule(); stacks.moves()], start);
        let blockers = |position: &[Value]| {
            let is_blocker = |&var: &usize| {
                (var..var / 4 * 4 + 4).any(|it| (1..position[var]).contains(&position[it]))
            };
            (0..12).filter(is_blocker).count() as Cost
        };
        exact += exact_bounds(&model, blockers, seed);
    }
    assert!(exact > 100, "{exact}");
}
