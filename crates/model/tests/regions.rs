//! Floods, clears and surveys, on two rows of four cells.

use fewest_model::{
    Attempt, Clear, Consequence, Expr, Fill, Flaw, Grid, Model, Move, Stage, Survey, Value,
    ValueSet,
};
use std::sync::Arc;

/// With `is_ring`, the upper row closes on itself.
fn grid(is_ring: bool) -> Arc<Grid> {
    let mut lines = vec![vec![0, 1, 2, 3], vec![4, 5, 6, 7]];
    lines[0].extend(is_ring.then_some(0));
    lines.extend((0..4).map(|column| vec![column, column + 4]));
    let mut neighbours = vec![Vec::new(); 8];
    for two in lines.iter().flat_map(|line| line.windows(2)) {
        neighbours[two[0]].push(two[1]);
        neighbours[two[1]].push(two[0]);
    }
    let places = (0..8).map(|cell| (cell / 4, cell % 4)).collect();
    Arc::new(Grid {
        places,
        neighbours,
        lines,
    })
}

fn flood(cell: usize, is_first: bool, least: usize, value: Value) -> Model {
    let grid = grid(false);
    let fill = Some(Fill {
        grid: grid.clone(),
        cell,
        is_first,
        least,
        value,
    });
    Model {
        domains: vec![4; 8],
        start: vec![1, 2, 1, 0, 1, 1, 1, 2],
        grid: Some(grid),
        moves: vec![Move {
            fill,
            ..Move::default()
        }],
        ..Model::default()
    }
}

fn attempt(model: &Model) -> Attempt {
    assert_eq!(model.validate(), Ok(()));
    model.attempt(&model.start, 0).unwrap()
}

#[test]
fn a_fill_changes_one_whole_region_or_is_refused() {
    let flooded = Attempt::Made(vec![3, 2, 3, 0, 3, 3, 3, 2]);
    assert_eq!(attempt(&flood(2, false, 1, 3)), flooded);
    assert_eq!(attempt(&flood(0, true, 5, 3)), flooded);
    for (cell, is_first, least, value) in [
        (2, true, 1, 3),
        (0, true, 6, 3),
        (0, true, 1, 1),
        (3, false, 1, 1),
    ] {
        assert_eq!(
            attempt(&flood(cell, is_first, least, value)),
            Attempt::Refused
        );
    }
}

#[test]
fn a_stretch_goes_round_a_loop_and_a_region_round_a_corner() {
    let cleared = |is_ring, straight, least, position: [Value; 8]| {
        let (grid, values) = (grid(is_ring), ValueSet::one(1));
        Clear {
            grid,
            values,
            least,
            straight,
        }
        .cells(&position)
    };
    let position = [1, 1, 2, 1, 1, 2, 2, 2];
    assert_eq!(cleared(false, true, 3, position), []);
    assert_eq!(cleared(true, true, 3, position), [0, 1, 3]);
    assert_eq!(cleared(false, false, 3, position), [0, 1, 4]);
    assert_eq!(cleared(true, true, 4, [1; 8]).len(), 8);
    assert_eq!(cleared(true, true, 5, [1; 8]), []);
}

#[test]
fn a_clear_takes_its_turn_among_ground_consequences() {
    let mut model = flood(1, true, 1, 0);
    model.start = vec![1, 3, 2, 0, 0, 1, 2, 1];
    let falls = (0..4).map(|cell| {
        let mut rule = Move::default();
        rule.change(cell, 1, 0);
        rule.change(cell + 4, 0, 1);
        Consequence {
            condition: rule.condition,
            effects: rule.effects,
            ..Consequence::default()
        }
    });
    let (grid, values) = (grid(false), ValueSet::range(1..4));
    let clear = Some(Clear {
        grid,
        values,
        least: 2,
        straight: false,
    });
    let rules = falls
        .chain([Consequence {
            clear,
            ..Consequence::default()
        }])
        .collect();
    model.stages.push(Stage {
        rules,
        repeats: true,
    });
    model.moves[0].stages.push(0);
    let settled = vec![0, 0, 0, 0, 0, 0, 0, 1];
    assert_eq!(attempt(&model), Attempt::Made(settled.clone()));
    assert_eq!(model.consequences(&model.start, 0), [(0, 0), (0, 4)]);
    assert_eq!(model.steps(&model.start).unwrap()[0].to, settled);
}

#[test]
fn surveys_count_and_join_regions_but_never_empty_cells() {
    let start = flood(0, true, 1, 3).start;
    let answer = |survey| Expr::regions(&grid(false), 4, survey).eval(&start).unwrap();
    assert_eq!(answer(Survey::Count(ValueSet::range(0..4))), 3);
    assert_eq!(answer(Survey::Count(ValueSet::one(2))), 2);
    assert_eq!(
        [(0, 2), (1, 7), (3, 3)].map(|(a, b)| answer(Survey::Joined(a, b))),
        [1, 0, 0]
    );
}

#[test]
fn a_fill_must_be_on_the_models_own_sound_grid() {
    let mut model = flood(0, true, 1, 3);
    model.grid = Some(grid(true));
    assert_eq!(model.validate(), Err(Flaw::Regions));
    Arc::make_mut(model.grid.as_mut().unwrap()).neighbours[0].pop();
    assert_eq!(model.validate(), Err(Flaw::Grid));
}
