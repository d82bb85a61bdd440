//! The space of flooded sets, held to the reference solver on seeded random boards.

use crate::resources::budget::Budget;
use crate::task::{Batch, Transitions};
use crate::testing::task;
use fastrand::Rng;
use fewest_model::{Comparison, Model};
use fewest_samples::models::{self, boards};
use fewest_samples::shortest;

fn flood_it(random: &mut Rng, height: usize, width: usize, names: u32) -> Model {
    let grid = boards::grid(random, height, width);
    let mut model = boards::board(random, &grid, names, 0);
    let cell = random.usize(..grid.cells());
    boards::add_fills(&mut model, Some(cell), &Vec::from_iter(1..=names), 1);
    model.goals = vec![boards::at_most_regions(&model, Comparison::Eq, 1).into()];
    model
}

#[test]
fn the_floods_that_are_left_out_shorten_no_solution() {
    let (budget, mut solved) = (&Budget::default(), 0);
    for seed in 0..60 {
        let model = &flood_it(&mut Rng::with_seed(seed), 4, 4, 3 + seed as u32 % 2);
        let task = task(model);
        let (space, start) = (task.growth().unwrap(), task.machine.start());
        assert!(space.is_exact);
        let (mut generator, mut batch) = (space.generator(budget), Batch::default());
        let mut ways = std::collections::VecDeque::from([space.key(start, budget)]);
        let mut cost = None;
        while let Some(way) = ways.pop_front() {
            let end = &way[way.len() - 1..];
            if generator.is_goal(end).unwrap() {
                let solution = space.solution(start, &way, budget).unwrap();
                assert!(
                    model
                        .replay(&model.start, &solution.path)
                        .unwrap()
                        .is_some(),
                    "{seed}"
                );
                (cost, solved) = (Some(solution.cost), solved + 1);
                break;
            }
            generator.expand(end, &mut batch).unwrap();
            ways.extend(batch.keys.iter().map(|&next| [&way[..], &[next]].concat()));
        }
        assert_eq!(cost, shortest(model), "{seed}");
    }
    assert!(solved > 40, "{solved}");
}

#[test]
fn a_task_admits_the_positions_of_its_own_game_and_no_other_board() {
    for (seed, side) in [(0, 5), (1, 10), (2, 14), (3, 22)] {
        let random = &mut Rng::with_seed(seed);
        let model = &flood_it(random, side, side, 5);
        let (task, later) = (task(model), models::wander(random, model));
        let (space, key) = (task.growth().unwrap(), task.admits(&later).unwrap());
        let flooded = space.key(&key, &Budget::default());
        assert_eq!(
            space.key(&space.packed(&flooded), &Budget::default()),
            flooded
        );
        let other = Vec::from_iter(model.start.iter().rev().copied());
        assert_eq!(task.admits(&other), None, "{seed}");
    }
}
