//! Consequences, on a row of cells that hold a ball or nothing.

use fewest_model::{Attempt, Consequence, FaultKind, Flaw, Model, Move, Site, Stage};

fn roll(from: usize, to: usize) -> Move {
    let mut rule = Move::default();
    rule.change(from, 1, 0);
    rule.change(to, 0, 1);
    rule
}

fn by_itself(
    Move {
        condition, effects, ..
    }: Move,
) -> Consequence {
    Consequence {
        condition,
        effects,
        ..Consequence::default()
    }
}

/// The only move takes a ball from the first cell to the second.
fn row(start: &[u32], rules: impl IntoIterator<Item = Consequence>, repeats: bool) -> Model {
    let rules = rules.into_iter().collect();
    let model = Model {
        domains: vec![2; start.len()],
        start: start.to_vec(),
        moves: vec![Move {
            stages: vec![0],
            ..roll(0, 1)
        }],
        stages: vec![Stage { rules, repeats }],
        ..Model::default()
    };
    assert_eq!(model.validate(), Ok(()));
    model
}

fn rolling_right() -> impl Iterator<Item = Consequence> {
    (1..5).map(|cell| by_itself(roll(cell, cell + 1)))
}

fn end_of(model: &Model) -> Vec<u32> {
    let step = model.steps(&model.start).unwrap().remove(0);
    assert_eq!(
        model.attempt(&model.start, 0),
        Ok(Attempt::Made(step.to.clone()))
    );
    step.to
}

#[test]
fn the_first_match_is_applied_once_or_until_there_is_none() {
    let start = [1, 0, 0, 1, 0, 0];
    assert_eq!(
        end_of(&row(&start, rolling_right(), false)),
        [0, 0, 1, 1, 0, 0]
    );
    let model = row(&start, rolling_right(), true);
    assert_eq!(end_of(&model), [0, 0, 0, 0, 1, 1]);
    let applied = model.consequences(&start, 0);
    assert_eq!(applied, [0, 2, 1, 3, 2].map(|index| (0, index)));
}

#[test]
fn a_rule_can_ask_for_a_written_variable() {
    let rules = rolling_right().zip(1..).map(|(rule, cell)| Consequence {
        needs_written: Some(cell),
        ..rule
    });
    let model = row(&[1, 0, 0, 1, 0, 0], rules, true);
    assert_eq!(end_of(&model), [0, 0, 1, 1, 0, 0]);
}

#[test]
fn never_is_tested_only_once_all_has_settled() {
    let mut model = row(&[1, 0, 0, 0, 0, 0], rolling_right(), true);
    model.never = vec![model.var(2)];
    assert_eq!(end_of(&model), [0, 0, 0, 0, 0, 1]);
    model.never = vec![model.var(5)];
    assert_eq!(model.steps(&model.start), Ok(Vec::new()));
}

#[test]
fn endless_consequences_are_a_fault_with_a_witness() {
    let site = Some(Site(7));
    let rules = [(1, 2), (2, 3), (3, 2)].map(|(from, to)| Consequence {
        site,
        ..by_itself(roll(from, to))
    });
    let model = row(&[1, 0, 0, 0], rules, true);
    let fault = model.steps(&model.start).unwrap_err();
    assert_eq!((fault.kind, fault.site), (FaultKind::Endless, site));
    assert_eq!(model.endless.get(), Some((model.start.clone(), 0)));
}

#[test]
fn a_move_must_name_a_stage_that_exists() {
    let mut model = row(&[1, 0], [], true);
    model.moves[0].stages = vec![1];
    assert_eq!(model.validate(), Err(Flaw::UnknownStage));
}
