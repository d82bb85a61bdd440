//! Pieces on stacks, moved by an operation.

use fastrand::Rng;
use fewest_model::{Comparison, Expr, Interchangeable, Model, Operation, Take, Value};
use std::ops::Range;

/// `pieces` dealt at random onto stacks of these capacities, but none onto the first `spared`.
pub fn dealt(pieces: &[Value], capacities: &[usize], spared: usize, random: &mut Rng) -> Model {
    let (mut places, mut start) = (Vec::new(), Vec::new());
    for capacity in capacities {
        places.push(start.len()..start.len() + capacity);
        start.resize(start.len() + capacity, 0);
    }
    let mut pieces = pieces.to_vec();
    random.shuffle(&mut pieces);
    for &piece in &pieces {
        let has_room = |vars: &&Range<usize>| start[vars.end - 1] == 0;
        let open = Vec::from_iter(places[spared..].iter().filter(has_room));
        let vars = (*random.choice(open).unwrap()).clone();
        start[vars.clone()].rotate_right(1);
        start[vars.start] = piece;
    }
    let stacks = fewest_model::Stacks::new(places, Take::One);
    Model {
        moves: vec![stacks.rule(); stacks.moves()],
        operation: Some(Operation::Stacks(stacks)),
        ..super::cells(1 + pieces.iter().max().unwrap(), &start)
    }
}

pub fn operation(model: &mut Model) -> &mut fewest_model::Stacks {
    match &mut model.operation {
        Some(Operation::Stacks(stacks)) => stacks,
        _ => unreachable!(),
    }
}

pub fn in_any_order(mut model: Model) -> Model {
    let places = operation(&mut model).places.iter();
    let rows = places.map(|vars| vars.clone().collect()).collect();
    model.interchangeable = vec![Interchangeable { rows }];
    model
}

pub fn equal(a: Expr, b: impl Into<i64>) -> Expr {
    Expr::compare(Comparison::Eq, a, Expr::constant(b.into()))
}
