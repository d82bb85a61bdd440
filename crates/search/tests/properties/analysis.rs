//! Analysis, diagrams and hints, against brute force.

use crate::brute_force::Space;
use crate::engines::answer;
use crate::known_faults::switches;
use crate::searcher;
use fewest_model::{Cost, Model, Position, Step};
use fewest_samples::models;
use fewest_search::{
    BigUint, DistanceOracle, Engine, Fraction, Limit, Searcher, Solution, Survey, analyze, diagram,
    explore,
};
use std::collections::{BTreeMap, BTreeSet};

fn assert_distances(model: &Model, space: &Space, survey: &Survey, case: &str) {
    let mut by_distance = BTreeMap::<Cost, BigUint>::new();
    for &cost in space.to_goal.values() {
        *by_distance.entry(cost).or_default() += 1u8;
    }
    assert_eq!(survey.by_distance, by_distance, "{case}");
    let dead_ends = space.steps.len() - space.to_goal.len();
    assert_eq!(survey.dead_ends, dead_ends.into(), "{case}");
    assert_eq!(
        survey.cost.as_ref(),
        space.to_goal.get(&space.start),
        "{case}"
    );

    let hardest = survey.hardest.as_ref().map(|it| (&it.cost, &it.count));
    assert_eq!(hardest, by_distance.last_key_value(), "{case}");
    if let Some(hardest) = &survey.hardest {
        let costs = hardest.examples.iter().map(|at| space.to_goal[at]);
        assert_eq!(BTreeSet::from_iter(costs), [hardest.cost].into(), "{case}");
    }

    let mut first_steps = model.steps(&model.start).unwrap();
    first_steps.retain(|_| survey.cost != Some(0));
    let rest = |to: &Position| space.to_goal.get(&model.canonical(to));
    let rated = |step: &Step| (step.clone(), rest(&step.to).map(|rest| step.cost + rest));
    let first_moves = first_steps.iter().map(rated);
    assert_eq!(survey.first_moves, Vec::from_iter(first_moves), "{case}");
}

fn assert_shortest(space: &Space, shortest: &[Solution], survey: &Survey, case: &str) {
    assert_eq!(survey.solutions, shortest.len().into(), "{case}");

    let mut chance = Fraction::new(0u8.into(), 1u8.into());
    for solution in shortest {
        let choices = solution.path.iter().rev().skip(1);
        let one_in: BigUint = choices.map(|at| space.steps[at].len()).product();
        let numerator = chance.numerator * &one_in + &chance.denominator;
        chance = Fraction::new(numerator, chance.denominator * one_in);
    }
    assert_eq!(survey.chance, chance, "{case}");

    let on_all = |at: &&Position| shortest.iter().all(|it| it.path.contains(at));
    let inner = shortest
        .first()
        .and_then(|it| it.path.get(1..it.path.len() - 1));
    let bottlenecks = inner.unwrap_or_default().iter().filter(on_all);
    let bottlenecks = bottlenecks.map(|at| (shortest[0].cost - space.to_goal[at], at.clone()));
    assert_eq!(survey.bottlenecks, Vec::from_iter(bottlenecks), "{case}");
}

#[test]
fn analysis_is_that_of_brute_force_folded_or_not() {
    models::for_each(20, |model, case| {
        let space = Space::new(model);
        let explored = explore(model, &searcher(Engine::Reference, 1)).unwrap();
        let shortest = space.shortest_solutions();
        for (engine, threads) in [
            (Engine::Auto, 1),
            (Engine::Forward, 3),
            (Engine::Reference, 1),
        ] {
            let case = &format!("{case}, {engine:?}");
            let analysis = analyze(model, &searcher(engine, threads)).unwrap();
            assert_eq!(analysis.exploration, explored, "{case}");
            let survey = analysis.survey.unwrap();
            assert_distances(model, &space, &survey, case);
            if let Some(shortest) = &shortest {
                assert_shortest(&space, shortest, &survey, case);
            }
        }
    });
}

#[test]
fn analysis_at_a_limit_keeps_the_whole_layers() {
    // Each switch costs something else, so that no symmetry makes the space fit.
    let mut model = switches(20);
    for (rule, cost) in model.moves.iter_mut().zip(1..) {
        rule.cost = fewest_model::Expr::constant(cost);
    }
    let analysis = analyze(&model, &Searcher::new(1, 1 << 20)).unwrap();
    assert_eq!(analysis.survey, None);
    assert_eq!(analysis.exploration.stopped, Some(Limit::Memory));
    let layers = [1u32, 20, 190, 1140, 4845, 15504].map(BigUint::from);
    assert!(analysis.exploration.layers.len() > 2);
    assert!(layers.starts_with(&analysis.exploration.layers));
}

#[test]
fn a_diagram_has_every_step_and_marks_the_shortest_solutions() {
    models::for_each(10, |model, case| {
        let (space, searcher) = (Space::new(model), Searcher::default());
        let size = space.steps.len();
        assert_eq!(diagram(model, size - 1, &searcher), Ok(None), "{case}");
        let diagram = diagram(model, size, &searcher).unwrap().expect(case);
        let at = |node: usize| &diagram.nodes[node].position;
        for place in &diagram.nodes {
            let to_goal = space.to_goal.get(&place.position).copied();
            assert_eq!(place.to_goal, to_goal, "{case}");
        }
        let steps = space.steps.iter();
        let steps = steps.flat_map(|(from, all)| all.iter().map(move |(to, n)| (from, to, *n)));
        let drawn = diagram
            .edges
            .iter()
            .map(|it| (at(it.from), at(it.to), it.cost));
        assert_eq!(BTreeSet::from_iter(drawn), BTreeSet::from_iter(steps));

        let Some(shortest) = space.shortest_solutions() else {
            return;
        };
        let used = shortest.iter().flat_map(|it| it.path.windows(2));
        let used = BTreeSet::from_iter(used.map(|pair| (&pair[0], &pair[1])));
        let marked = diagram.edges.iter().filter(|it| it.on_shortest);
        let marked = BTreeSet::from_iter(marked.map(|it| (at(it.from), at(it.to))));
        assert_eq!(marked, used, "{case}");
    });
}

#[test]
fn hints_give_the_distance_and_a_best_step_from_anywhere() {
    models::for_each(6, |model, case| {
        let (space, mut distances) = (Space::new(model), DistanceOracle::new(model));
        for (position, steps) in space.steps.iter().step_by(1 + space.steps.len() / 12) {
            let hint = answer(
                distances.hint(position, &Searcher::default()).unwrap(),
                case,
            );
            let cost = hint.as_ref().map(|hint| hint.cost);
            assert_eq!(cost.as_ref(), space.to_goal.get(position), "{case}");
            match hint.and_then(|hint| hint.next) {
                None => assert!(matches!(cost, None | Some(0)), "{case}"),
                Some(next) => {
                    let step = (next.clone(), cost.unwrap() - space.to_goal[&next]);
                    assert!(steps.contains(&step), "{case}");
                }
            }
        }
    });
}
