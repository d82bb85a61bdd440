//! Runs, free moves, limits and validation, on models small enough to check by eye.

use fewest_model::{
    Condition, Expr, Flaw, Halt, Interchangeable, Interpreter, Limit, Meter, Model, Move, ValueSet,
};

const PLAYER: u32 = 1;
const CRATE: u32 = 2;

fn rewrite(changes: &[(usize, u32, u32)]) -> Move {
    let mut rule = Move::default();
    for &(var, from, to) in changes {
        rule.change(var, from, to);
    }
    rule
}

/// A row of cells where the player steps either way, and pushes crates to the right.
fn corridor(start: &[u32]) -> Model {
    let mut model = Model::default();
    for &value in start {
        model.add_var(3, value);
    }
    for cell in 1..start.len() {
        for (from, to) in [(cell - 1, cell), (cell, cell - 1)] {
            model
                .moves
                .push(rewrite(&[(from, PLAYER, 0), (to, 0, PLAYER)]));
        }
    }
    for cell in 2..start.len() {
        let push = [
            (cell - 2, PLAYER, 0),
            (cell - 1, CRATE, PLAYER),
            (cell, 0, CRATE),
        ];
        model.moves.push(rewrite(&push));
    }
    model
}

fn with_free_walks(mut model: Model) -> Model {
    for rule in &mut model.moves {
        rule.free = rule.effects.len() == 2;
    }
    model
}

fn with_runs(mut model: Model) -> Model {
    for rule in model
        .moves
        .iter_mut()
        .filter(|rule| rule.effects.len() == 2)
    {
        rule.run.continues = vec![rule.effects[0].var as u32];
        rule.run.ends = Some(rule.effects[1].var as u32);
    }
    model
}

fn goal(facts: &[(usize, u32)]) -> Condition {
    let mut goal = Condition::default();
    for &(var, value) in facts {
        goal.require_value(var, value);
    }
    goal
}

#[test]
fn a_step_is_the_fewest_free_moves_and_one_paid_move() {
    let mut model = with_free_walks(corridor(&[1, 0, 0, 2, 0]));
    // A paid move that does nothing must not turn a walk into a step.
    model.moves.push(Move::default());
    let steps = model.steps(&model.start).unwrap();
    let [step] = &steps[..] else {
        panic!("{steps:?}")
    };
    assert_eq!(
        (&step.to[..], step.moves.len(), step.cost),
        (&[0, 0, 0, 1, 2][..], 3, 1)
    );

    model.never.push(Expr::is_in(1, 3, ValueSet::one(PLAYER)));
    assert_eq!(model.steps(&model.start), Ok(Vec::new()));
}

#[test]
fn a_position_is_a_goal_if_free_moves_reach_one() {
    let mut model = with_free_walks(corridor(&[1, 0, 2, 0]));
    model.goals.push(goal(&[(0, PLAYER), (3, CRATE)]));
    let pushed = vec![0, 0, 1, 2];
    assert_eq!(model.is_goal(&model.start), Ok(false));
    assert_eq!(
        (model.meets_goal(&pushed), model.is_goal(&pushed)),
        (Ok(false), Ok(true))
    );
    let home = Interpreter::new(&model, Meter::default()).free_moves_to_goal(&pushed);
    assert_eq!(home.unwrap().unwrap().len(), 2);
    let steps = model.replay(&model.start, &[model.start.clone(), pushed]);
    assert_eq!(steps.unwrap().unwrap().len(), 1);
}

fn long_corridor(cells: usize) -> Model {
    let mut start = vec![0; cells];
    start[0] = PLAYER;
    let mut model = with_runs(corridor(&start));
    model.goals.push(goal(&[(cells - 1, PLAYER)]));
    model
}

#[test]
fn replaying_a_run_takes_work_in_proportion_to_its_length() {
    let work = |cells: usize| {
        let (model, meter) = (long_corridor(cells), Meter::new(|_| Ok(())));
        let path = [
            model.start.clone(),
            model.start.iter().rev().copied().collect(),
        ];
        let steps = Interpreter::new(&model, meter.clone()).replay(&model.start, &path);
        assert_eq!(steps.unwrap().unwrap()[0].moves.len(), cells - 1);
        meter.spent()
    };
    assert!(work(10_000) < 11 * work(1000));
}

#[test]
fn listing_steps_stops_at_a_limit_on_memory() {
    let model = long_corridor(3000);
    let meter = Meter::new(|bytes| (bytes < 4 << 20).then_some(()).ok_or(Limit::Memory));
    let interpreter = Interpreter::new(&model, meter);
    assert_eq!(
        interpreter.steps(&model.start),
        Err(Halt::Limit(Limit::Memory))
    );
    assert!(
        interpreter
            .find_step(&model.start, |_| true)
            .unwrap()
            .is_some()
    );
}

#[test]
fn a_deadline_spares_short_jobs_and_stops_long_ones() {
    let meter = Meter::new(|_| Err(Limit::Time));
    assert_eq!(meter.spend(1_000_000), Ok(()));
    assert_eq!(meter.spend(100_000_000), Err(Limit::Time));
}

#[test]
fn validation_names_the_flaw() {
    let flaw = |spoil: fn(&mut Model)| {
        let mut model = with_runs(corridor(&[1, 0, 0]));
        assert_eq!(model.validate(), Ok(()));
        spoil(&mut model);
        model.validate().unwrap_err()
    };
    assert_eq!(flaw(|model| model.start[0] = 3), Flaw::Start);
    assert_eq!(flaw(|model| model.turn = Some(7)), Flaw::UnknownVariable(7));
    assert_eq!(
        flaw(|model| model.never.push(Expr::var(1, 9))),
        Flaw::WrongDomain(1)
    );
    assert_eq!(
        flaw(|model| model.moves[0].assign(0, Expr::constant(2))),
        Flaw::AssignedTwice(0)
    );
    assert_eq!(
        flaw(|model| model.moves[0].cost = Expr::constant(2)),
        Flaw::RunCost(1)
    );
    assert_eq!(
        flaw(|model| model.moves[0].free = true),
        Flaw::FreeMovesWithRuns
    );
    let uneven = |model: &mut Model| {
        let rows = vec![vec![0], vec![1, 2]];
        model.interchangeable.push(Interchangeable { rows });
    };
    assert_eq!(flaw(uneven), Flaw::UnlikeRows);
}
