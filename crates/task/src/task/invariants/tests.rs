use super::*;
use fewest_model::{Arithmetic, Condition, Expr, Move, Value, ValueSet};
use fewest_samples::*;
use std::collections::BTreeMap;

#[test]
fn parity_settles_every_small_sliding_puzzle() {
    let mut dice = Dice(1);
    for _ in 0..40 {
        let model = sliding(3, &dice.shuffled(0..6));
        let expected = Proof::Parity { blank: Some(0) };
        assert_eq!(
            disprove(&model),
            shortest(&model).is_none().then_some(expected)
        );
    }
}

#[test]
fn a_diagonal_step_or_a_second_goal_voids_parity() {
    let swapped = sliding(3, &[0, 2, 1, 3, 4, 5]);
    assert!(disprove(&swapped).is_some());
    let mut model = swapped.clone();
    model.moves.push(shift(&swapped, 4, 0));
    assert_eq!(disprove(&model), None);
    let mut model = swapped;
    model.goals.push(exactly(&[2, 0, 1, 3, 4, 5]));
    assert_eq!(disprove(&model), None);
}

#[test]
fn even_moves_cannot_make_a_swap() {
    let turns = [vec![1, 2, 0, 3, 4], vec![1, 2, 3, 4, 0]];
    let odd = shuffles(&[1, 0, 2, 3, 4], turns.clone());
    assert_eq!(disprove(&odd), Some(Proof::Parity { blank: None }));
    assert_eq!(disprove(&shuffles(&[1, 0, 3, 2, 4], turns)), None);
}

#[test]
fn colouring_rules_out_the_octagon_wherever_the_last_peg_stands() {
    let mut model = pegs(OCTAGON);
    let proof = disprove(&model);
    assert!(matches!(proof, Some(Proof::Invariant(found)) if found.modulus == Some(2)));
    model.goals = vec![ones(&model, 1)];
    assert!(matches!(disprove(&model), Some(Proof::Invariants(_))));

    let mut model = pegs(CROSS);
    assert_eq!(disprove(&model), None);
    model.goals = vec![ones(&model, 1)];
    assert_eq!(disprove(&model), None);
}

#[test]
fn colouring_rules_out_a_stroke_from_the_rarer_colour_wherever_it_ends() {
    for (side, from) in [(3, 1), (7, 1), (15, 3), (7, 0), (6, 1)] {
        let model = stroke(side, from);
        assert_eq!(disprove(&model).is_some(), side * from % 2 == 1, "{side}");
    }
    let mut to_a_set_end = stroke(6, 0);
    to_a_set_end.goals[0].require_value(35, 1);
    assert!(matches!(disprove(&to_a_set_end), Some(Proof::Invariant(_))));
}

#[test]
fn one_lit_corner_cannot_be_put_out() {
    for size in [2, 3] {
        let mut start = [0; 25];
        start[0] = 1;
        let proof = disprove(&dials(size, &start));
        assert!(matches!(proof, Some(Proof::Invariant(found)) if found.modulus == Some(size)));
    }
    assert_eq!(disprove(&dials(2, &[1; 25])), None);
}

#[test]
fn pegs_count_down_unless_jumps_join_or_differ_in_cost() {
    let mut model = pegs(CROSS);
    for goal in [model.goals[0].clone(), ones(&model, 1)] {
        model.goals = vec![goal];
        let found = equal_lengths(&model).unwrap();
        assert_eq!((found.start_total, found.goal_total), (32, 1));
    }
    let changed = |change: &dyn Fn(&mut Model)| {
        let mut model = model.clone();
        change(&mut model);
        equal_lengths(&model)
    };
    assert_eq!(changed(&|m| m.goals.push(ones(m, 2))), None);
    assert_eq!(changed(&|m| m.moves[0].cost = Expr::constant(2)), None);
    assert_eq!(changed(&|m| m.moves[0].run.continues = vec![0]), None);
}

fn random_model(dice: &mut Dice) -> Model {
    let (count, size) = (3 + dice.below(3), 2 + dice.below(3));
    let value = |dice: &mut Dice| dice.below(size) as Value;
    let start: Vec<Value> = (0..count).map(|_| value(dice)).collect();
    let mut model = cells(size as u32, &start, &[]);
    for _ in 0..1 + dice.below(5) {
        let mut rule = Move::default();
        let vars = dice.shuffled(0..count);
        for (index, &var) in vars[..1 + dice.below(3)].iter().enumerate() {
            let other = model.var(vars[(index ^ 1) % count]);
            let raised = Expr::sum([other.clone(), Expr::constant(1)]);
            let limit = Expr::constant(size as i64);
            match dice.below(12) {
                0 | 1 => rule.assign(var, other),
                2 => rule.assign(var, raised),
                3 => rule.assign(var, Expr::arithmetic(Arithmetic::Mod, raised, limit)),
                4 => rule.assign(var, Expr::max([other, model.var(var)])),
                5 => rule.assign(var, Expr::constant(value(dice).into())),
                _ => rule.change(var, value(dice), value(dice)),
            }
        }
        rule.cost = Expr::constant(1 + (dice.below(4) / 3) as i64);
        model.moves.push(rule);
    }
    model.goals.clear();
    for _ in 0..1 + dice.below(4) / 3 {
        let counted = dice.below(3) == 0;
        let mut goal = match counted {
            true => ones(&model, dice.below(3) as i64),
            false => Condition::default(),
        };
        for var in 0..count {
            match dice.below(if counted { 12 } else { 4 }) {
                0 => goal.require_in(var, ValueSet::from_iter([value(dice), value(dice)])),
                1..4 => goal.require_value(var, value(dice)),
                _ => {}
            }
        }
        model.goals.push(goal);
    }
    model
}

/// Every position within reach, with every cost up to 12 at which it can be reached.
fn walks(model: &Model) -> BTreeMap<(u64, Vec<Value>), bool> {
    let mut reached = BTreeMap::new();
    let mut pending = vec![(0, model.start.clone())];
    while let Some((cost, position)) = pending.pop() {
        let is_goal = model.is_goal(&position).unwrap();
        if cost <= 12 && reached.insert((cost, position.clone()), is_goal).is_none() {
            let steps = model.steps(&position).unwrap().into_iter();
            pending.extend(steps.map(|step| (cost + step.cost, step.to)));
        }
    }
    reached
}

#[test]
fn proofs_about_random_models_are_true() {
    let mut dice = Dice(2);
    let (mut disproven, mut equal) = (0, 0);
    for _ in 0..4000 {
        let model = random_model(&mut dice);
        if let Some(proof) = disprove(&model) {
            assert_eq!(shortest(&model), None, "{proof:?} for {model:?}");
            if let Proof::Invariant(found) = proof {
                let kept = |(_, at): (u64, Vec<Value>)| found.total(&at) == found.start_total;
                assert!(walks(&model).into_keys().all(kept), "{model:?}");
            }
            disproven += 1;
        }
        if equal_lengths(&model).is_some() {
            for ((cost, _), _) in walks(&model).into_iter().filter(|walk| walk.1) {
                assert_eq!(Some(cost), shortest(&model), "{model:?}");
                equal += 1;
            }
        }
    }
    assert!(disproven > 500 && equal > 10, "{disproven} and {equal}");
}
