use crate::models::{dial_layers, dials, random};
use crate::{alone, hosts, tight};
use fewest_disk::{Error, explore, solve};
use fewest_model::Model;
use fewest_search::{Engine, Limit, Searcher, Solution, Verdict};
use fewest_words::Lang;
use tempfile::tempdir;

fn reference() -> Searcher {
    let mut budget = Searcher::default();
    budget.engine = Engine::Reference;
    budget
}

fn roomy() -> Searcher {
    Searcher::new(2, 24 << 20)
}

/// The cost of a solution that replays, or `None` for "unsolvable".
fn checked_cost(model: &Model, verdict: &Verdict<Solution>) -> Option<u64> {
    let Verdict::Solved(solution, _) = verdict else {
        assert!(matches!(verdict, Verdict::Unsolvable(_)), "{verdict:?}");
        return None;
    };
    let steps = model.replay(&model.start, &solution.path).unwrap().unwrap();
    assert_eq!(
        steps.iter().map(|step| step.cost).sum::<u64>(),
        solution.cost
    );
    Some(solution.cost)
}

#[test]
fn random_models_have_the_reference_layers_on_any_number_of_hosts() {
    for seed in 0..150 {
        let model = random(seed);
        let expected = fewest_search::explore(&model, &reference()).unwrap();
        for found in hosts::on_each(1 + seed as usize % 3, None, |site| {
            explore(&model, site, &roomy())
        }) {
            assert_eq!(found.unwrap(), expected, "seed {seed}");
        }
    }
}

#[test]
fn random_models_get_one_cheapest_solution_on_any_number_of_hosts() {
    let mut solved = 0;
    for seed in 0..150 {
        let model = random(seed);
        let expected = checked_cost(&model, &fewest_search::solve(&model, &reference()).unwrap());
        let on = |count| hosts::on_each(count, None, |site| solve(&model, site, &roomy()).unwrap());
        let one = on(1).remove(0);
        assert_eq!(checked_cost(&model, &one), expected, "seed {seed}");
        assert_eq!(on(3), vec![one; 3], "seed {seed}");
        solved += usize::from(expected.is_some());
    }
    assert!(
        (30..140).contains(&solved),
        "both verdicts must be tried: {solved}"
    );
}

#[test]
fn layers_larger_than_the_memory_are_exact() {
    let sizes = [3, 4, 5, 6, 7, 8, 9];
    for (both_ways, copies, threads) in [(false, 1, 1), (true, 1, 3), (true, 4, 2), (false, 7, 1)] {
        let folder = tempdir().unwrap();
        let model = dials(&sizes, both_ways, copies);
        let found = explore(&model, alone(folder.path()), &tight(threads)).unwrap();
        assert_eq!(found.stopped, None);
        assert_eq!(found.layers, dial_layers(&sizes));
    }
}

#[test]
fn hosts_hand_over_layers_of_many_parcels() {
    let sizes = [3, 4, 5, 6, 7, 8];
    let model = dials(&sizes, true, 40);
    let folder = tempdir().unwrap();
    for found in hosts::on_each(2, Some(folder.path()), |site| {
        explore(&model, site, &roomy())
    }) {
        assert_eq!(found.unwrap().layers, dial_layers(&sizes));
    }
}

#[test]
fn a_solution_does_not_depend_on_the_threads() {
    let model = dials(&[3, 4, 5, 6, 7, 8, 9], false, 3);
    let [one, three] = [1, 3]
        .map(|threads| solve(&model, alone(tempdir().unwrap().path()), &tight(threads)).unwrap());
    assert_eq!(checked_cost(&model, &one), Some(35));
    assert_eq!(one, three);
}

#[test]
fn hosts_with_different_models_all_refuse() {
    let models = [dials(&[3, 4], true, 1), dials(&[3, 4], false, 1)];
    let explore =
        |site: fewest_disk::Site| explore(&models[site.peers.index() / 2], site, &roomy());
    for found in hosts::on_each(3, None, explore) {
        assert!(
            matches!(found, Err(Error::Refused(why)) if why.get(Lang::En).contains("different puzzle"))
        );
    }
}

#[test]
fn too_little_memory_is_a_limit() {
    let folder = tempdir().unwrap();
    let found = explore(
        &dials(&[3], true, 1),
        alone(folder.path()),
        &Searcher::new(1, 1000),
    );
    assert_eq!(found.unwrap().stopped, Some(Limit::Memory));
}
