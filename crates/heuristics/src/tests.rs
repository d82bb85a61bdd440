//! Every heuristic, held to the true distances of seeded random models.

use super::*;
use crate::testing::task;
use fewest_samples::models;
use fewest_task::Transitions;
use fewest_task::reports::engine::Engine;
use fewest_task::store::{Graph, Rules};

#[test]
fn no_bound_is_above_the_true_distance_and_every_dead_end_is_one() {
    // For each source: its estimates that were above 0, and its dead ends.
    let mut said = vec![[0; 2]; SOURCES.len()];
    let mut context = Context::default();
    context.eager = true;
    let (context, tables) = (&context, &TableCache::default());
    let mut check = |models: &[&fewest_model::Model], case: &str| {
        for model in models {
            let task = &task(model);
            let (machine, start) = (&task.machine, task.machine.start());
            let mut rules = Rules::new(Arc::clone(machine), Engine::Reference);
            rules.past_goals = true;
            let mut graph = Graph::new(rules, start, context).unwrap();
            if !graph.grow(u64::MAX, 3000, context).unwrap() {
                continue;
            }
            let distances = graph.costs_to_goal(context).unwrap();
            let keys = Vec::from_iter(graph.nodes().flat_map(|node| graph.key(node)).copied());
            let lists = task.piece_lists(false, context).unwrap();
            let listed = lists.as_ref().map(|lists| {
                Vec::from_iter(
                    graph
                        .nodes()
                        .flat_map(|node| lists.key(graph.key(node), context)),
                )
            });
            for ((kind, _, source), said) in SOURCES.iter().zip(&mut said) {
                let offer = source(
                    &Request {
                        task,
                        start,
                        context,
                        tables,
                    },
                    Allowance {
                        work: 1 << 16,
                        entries_so_far: 0,
                    },
                );
                for heuristic in offer.unwrap().heuristics {
                    let estimates = heuristic
                        .estimates(Positions::of(machine, &keys), context)
                        .unwrap();
                    for (&estimate, &distance) in estimates.iter().zip(distances.iter()) {
                        said[usize::from(estimate.is_dead_end())] +=
                            usize::from(estimate > Estimate::ZERO);
                        assert!(
                            !estimate.is_dead_end() || distance.get().is_none(),
                            "{case}: {kind:?} saw a dead end"
                        );
                        assert!(
                            !heuristic.is_admissible()
                                || (estimate.bound().zip(distance.get()))
                                    .is_none_or(|(bound, cost)| bound <= cost),
                            "{case}: {kind:?} is too high"
                        );
                    }
                    let edges = graph.edges();
                    for node in graph.nodes().filter(|_| heuristic.is_consistent()) {
                        for edge in edges.leaving(node) {
                            let (here, next) = (
                                estimates[node as usize],
                                estimates[edges.target(edge) as usize],
                            );
                            assert!(
                                next.bound().is_none_or(|next| here
                                    .bound()
                                    .is_some_and(|here| here <= edges.cost(edge) + next)),
                                "{case}: {kind:?} is not consistent"
                            );
                        }
                    }
                    if let Some((lists, keys)) = lists
                        .as_ref()
                        .zip(listed.as_ref())
                        .filter(|_| !machine.has_free_moves())
                    {
                        let positions = Positions {
                            keys,
                            encoding: lists.encoding(),
                        };
                        assert_eq!(
                            heuristic.estimates(positions, context),
                            Ok(estimates),
                            "{case}: {kind:?}"
                        );
                    }
                }
            }
        }
    };
    models::for_each(20, |model, case| {
        let model = &fewest_model::Model {
            guide: Some(model.var(0)),
            ..model.clone()
        };
        check(
            &[
                model,
                &models::shuffled(model, &mut fastrand::Rng::with_seed(0)),
            ],
            case,
        );
    });
    (0..12).for_each(|seed| check(&[&models::rolling(seed)], &format!("script {seed}")));
    assert!(
        said.iter().all(|said| said[0] > 100),
        "some heuristic hardly ran: {said:?}"
    );
    assert!(
        said.iter().filter(|said| said[1] > 10).count() >= 2,
        "few dead ends: {said:?}"
    );
}

#[test]
fn a_total_that_no_move_lowers_shows_a_dead_end_and_no_large_bound() {
    for from in 0..25 {
        let task = &task(&fewest_samples::stroke(5, from));
        let (context, start) = (&Context::default(), task.machine.start());
        let request = Request {
            task,
            start,
            context,
            tables: &TableCache::default(),
        };
        let potentials = bound_of_kind(HeuristicKind::Potentials, &request);
        let estimates =
            (potentials.unwrap().unwrap()).estimates(Positions::of(&task.machine, start), context);
        assert_eq!(estimates.unwrap()[0].bound(), (from % 2 == 0).then_some(24));
    }
}

#[test]
fn a_wordwise_table_is_exact_as_far_as_a_byte_counts() {
    // Nine Chinese rings: 512 positions in one line.
    let mut model = models::cells(2, &[1; 9]);
    for (ring, from) in (0..9).flat_map(|ring| [(ring, 0), (ring, 1)]) {
        let mut rule = models::changes(&[(ring, from, 1 - from)]);
        (0..ring).for_each(|other| {
            rule.condition
                .require_value(other, (other + 1 == ring).into())
        });
        model.moves.push(rule);
    }
    model.goals = vec![models::exactly(&[0; 9])];
    let (task, context, tables) = (&task(&model), &Context::default(), &TableCache::default());
    let request = Request {
        task,
        start: task.machine.start(),
        context,
        tables,
    };
    let bound = bound_of_kind(HeuristicKind::Projections, &request)
        .unwrap()
        .unwrap();
    for distance in 0..512 {
        let gray_code = Vec::from_iter((0..9).map(|ring| (distance ^ distance >> 1) >> ring & 1));
        let key = task.machine.pack(&gray_code);
        assert_eq!(
            bound.estimates(Positions::of(&task.machine, &key), context),
            Ok(vec![Estimate::of_cost(distance.min(254).into(), 1)])
        );
    }
}
