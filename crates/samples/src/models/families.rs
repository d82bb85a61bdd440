//! Families of random models. Between them they use every feature of a model.

use super::*;
use fewest_model::{Arithmetic, Interchangeable};

pub type Family = fn(&mut Rng) -> Model;

pub const FAMILIES: &[(&str, Family)] = &[
    ("one-way", one_way),
    ("reversible", reversible),
    ("computed", computed),
    ("shuffles", shuffles),
    ("tiles", tiles),
    ("counters", counters),
    ("runs", runs),
    ("captures", captures),
    ("rows", rows),
    ("symmetric", symmetric),
    ("wide", wide),
    ("maze", maze),
    ("crowd", crowd),
    ("turns", turns),
];

fn one_way(random: &mut Rng) -> Model {
    let count = random.usize(2..6);
    let mut model = variables(random, count, 4);
    for _ in 0..random.usize(6..30) {
        let mut rule = changes(&random_changes(random, &model));
        // An effect that forgets the old value, and a test of several values.
        let var = random.usize(..count);
        if rule.condition.values_of(var).is_none() {
            let size = model.domains[var];
            match random.u8(..4) {
                0 => rule.assign(var, constant(random.u32(..size))),
                1 => {
                    (rule.condition).require_in(var, (0..size).filter(|_| random.bool()).collect())
                }
                _ => {}
            }
        }
        model.moves.push(rule);
    }
    finished(random, model)
}

fn reversible(random: &mut Rng) -> Model {
    let count = random.usize(2..6);
    let mut model = variables(random, count, 4);
    let dearest = [1, 1, 4][random.usize(..3)];
    for _ in 0..random.usize(5..20) {
        let forth = random_changes(random, &model);
        let back: Vec<_> = forth.iter().map(|&(var, a, b)| (var, b, a)).collect();
        let cost = constant(random.u8(1..=dearest));
        for way in [forth, back] {
            let cost = cost.clone();
            model.moves.push(Move {
                cost,
                ..changes(&way)
            });
        }
    }
    let model = with_never(random, model);
    with_goals(random, model)
}

/// An expression that cannot fail, though its value may lie outside any domain.
fn expression(random: &mut Rng, model: &Model, depth: u32) -> Expr {
    if depth == 0 {
        return match random.u8(..3) {
            0 => constant(random.u8(..3)),
            _ => model.var(random.usize(..model.domains.len())),
        };
    }
    let [a, b, c] = [(); 3].map(|()| expression(random, model, depth - 1));
    match random.u8(..8) {
        0 => Expr::sum([a, b]),
        1 => Expr::arithmetic(Arithmetic::Sub, a, b),
        2 => Expr::arithmetic(Arithmetic::Mul, a, b),
        3 => Expr::min([a, b]),
        4 => Expr::max([a, b]),
        5 => Expr::if_else(a, b, c),
        6 => Expr::select(Expr::compare(Comparison::Lt, a, constant(1)), vec![b, c]),
        _ => Expr::arithmetic(Arithmetic::Mod, Expr::sum([a, constant(1)]), constant(3)),
    }
}

fn computed(random: &mut Rng) -> Model {
    let count = random.usize(2..5);
    let mut model = variables(random, count, 5);
    for _ in 0..random.usize(3..9) {
        let mut rule = Move::default();
        if random.bool() {
            let [a, b] = [1, 0].map(|depth| expression(random, &model, depth));
            rule.condition.require(Expr::compare(Comparison::Le, a, b));
        }
        for var in distinct_vars(random, &model, 2) {
            let depth = random.u32(..3);
            rule.assign(var, expression(random, &model, depth));
        }
        model.moves.push(rule);
    }
    finished(random, model)
}

/// Permutations of the places, which may or may not have their inverses.
fn shuffles(random: &mut Rng) -> Model {
    let count = random.u32(3..6);
    let kinds = count - random.u32(..2);
    let start: Vec<Value> = (0..count).map(|place| place % kinds).collect();
    let mut model = cells(kinds, &start);
    let with_inverses = random.bool();
    for _ in 0..random.usize(2..5) {
        let cycle = distinct_vars(random, &model, 4);
        let (mut forth, mut back) = (Move::default(), Move::default());
        for (index, &var) in cycle.iter().enumerate() {
            let next = cycle[(index + 1) % cycle.len()];
            forth.assign(next, model.var(var));
            back.assign(var, model.var(next));
        }
        model.moves.push(forth);
        model.moves.extend(with_inverses.then_some(back));
    }
    finished(random, model)
}

/// Numbered tiles that slide, by copying a cell or by one move for each tile.
fn tiles(random: &mut Rng) -> Model {
    let (width, height) = [(2, 2), (3, 2), (3, 2), (2, 3)][random.usize(..4)];
    let size = (width * height) as u32 - u32::from(random.u8(..4) == 0);
    let mut start: Vec<Value> = (0..(width * height) as u32).map(|n| n % size).collect();
    random.shuffle(&mut start);
    let mut model = cells(size, &start);
    let by_copying = random.bool();
    for (line, _) in lines(width, height, 2) {
        match by_copying {
            true => model.moves.push(shift(&model, line[0], line[1])),
            false => (model.moves)
                .extend((1..size).map(|tile| changes(&[(line[0], tile, 0), (line[1], 0, tile)]))),
        }
    }
    if random.u8(..3) == 0 {
        return finished(random, model);
    }
    model.goals.push(exactly(&target(random, &model)));
    model
}

/// Two colours that step and jump to change sides, perhaps only forward.
fn counters(random: &mut Rng) -> Model {
    let (width, height) = [(5, 1), (7, 1), (3, 2), (4, 2), (3, 3)][random.usize(..5)];
    let count = width * height;
    let each = if height == 1 { count / 2 } else { 2 };
    let colour = |cell: usize| u32::from(cell < each) + 2 * u32::from(cell >= count - each);
    let mut model = cells(3, &(0..count).map(colour).collect::<Vec<_>>());
    let forward_only = random.bool();
    for (line, direction) in [2, 3].into_iter().flat_map(|n| lines(width, height, n)) {
        for colour in (1..=2).filter(|colour| !forward_only || direction % 2 == colour - 1) {
            let mut rule = changes(&[(line[0], colour, 0), (line[line.len() - 1], 0, colour)]);
            if let [_, over, _] = line[..] {
                rule.condition.require(equals(&model, over, 0).negated());
            }
            model.moves.push(rule);
        }
    }
    if random.bool() {
        return finished(random, model);
    }
    let crossed: Vec<Value> = model.start.iter().rev().copied().collect();
    model.goals.push(exactly(&crossed));
    model
}

fn runs(random: &mut Rng) -> Model {
    let (width, height) = [(3, 2), (3, 2), (4, 2)][random.usize(..3)];
    let mut start = vec![0; width * height];
    start[..3].copy_from_slice(&[1, 2, random.u32(..3)]);
    random.shuffle(&mut start);
    let mut model = cells(3, &start);
    let (straight, with_gaps) = (random.bool(), random.bool());
    let cost = constant([1, 1, 2][random.usize(..3)]);
    for (line, direction) in lines(width, height, 2) {
        let mut rule = shift(&model, line[0], line[1]);
        rule = joined(rule, &line, straight.then_some(direction));
        rule.cost = cost.clone();
        rule.run.opens = !with_gaps || random.u8(..8) > 0;
        if !with_gaps || random.u8(..5) > 0 {
            model.moves.push(rule);
        }
    }
    let model = with_never(random, model);
    with_goals(random, model)
}

/// Pegs that jump and capture, sometimes with a piece's jumps joined into runs.
fn captures(random: &mut Rng) -> Model {
    let (width, height) = [(4, 3), (4, 3), (5, 2), (3, 3)][random.usize(..4)];
    let mut start = vec![1; width * height];
    for _ in 0..random.usize(1..4) {
        start[random.usize(..width * height)] = 0;
    }
    let mut model = cells(2, &start);
    let with_runs = random.u8(..3) == 0;
    for (line, _) in lines(width, height, 3) {
        let jump = changes(&[(line[0], 1, 0), (line[1], 1, 0), (line[2], 0, 1)]);
        model.moves.push(match with_runs {
            true => joined(jump, &line, None),
            false => jump,
        });
    }
    if random.u8(..3) > 0 {
        return with_goals(random, model);
    }
    let pegs = Expr::sum((0..start.len()).map(|cell| equals(&model, cell, 1)));
    let left = constant(random.u8(1..4));
    model.goals = vec![Expr::compare(Comparison::Eq, pegs, left).into()];
    model
}

/// Copies of one small machine, whose rules hold for every copy and every pair of copies.
fn copies(random: &mut Rng, count: usize) -> (Model, Vec<Vec<VarId>>) {
    let pair = variables(random, 2, 3);
    let columns = pair.domains.len();
    let mut model = Model {
        domains: pair.domains.repeat(count),
        start: pair.start.repeat(count),
        ..Model::default()
    };
    let both_ways = random.bool();
    let dearest = [1, 1, 3][random.usize(..3)];
    for _ in 0..random.usize(4..9) {
        let own = random_changes(random, &pair);
        let other = random.bool().then(|| random_changes(random, &pair));
        let cost = constant(random.u8(1..=dearest));
        for (a, b) in (0..count * count).map(|n| (n / count, n % count)) {
            if (a == b) == other.is_some() {
                continue;
            }
            let own = own.iter().map(|&(var, x, y)| (a * columns + var, x, y));
            let other = other.iter().flatten();
            let other = other.map(|&(var, x, y)| (b * columns + var, x, y));
            let forth: Vec<_> = own.chain(other).collect();
            let back = forth.iter().map(|&(var, x, y)| (var, y, x)).collect();
            for way in [Some(forth), both_ways.then_some(back)].iter().flatten() {
                let cost = cost.clone();
                model.moves.push(Move {
                    cost,
                    ..changes(way)
                });
            }
        }
    }
    let row = |copy: usize| (copy * columns..(copy + 1) * columns).collect();
    (model, (0..count).map(row).collect())
}

/// Adds as goals one position of three rows in every order.
fn with_goals_in_any_order(random: &mut Rng, mut model: Model) -> Model {
    let target = wander(random, &model);
    let rows: Vec<&[Value]> = target.chunks(target.len() / 3).collect();
    for order in [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ] {
        model.goals.push(exactly(&order.map(|n| rows[n]).concat()));
    }
    model
}

fn rows(random: &mut Rng) -> Model {
    let (mut model, rows) = copies(random, 3);
    for var in 0..model.start.len() {
        model.start[var] = random.u32(..model.domains[var]);
    }
    model.interchangeable.push(Interchangeable { rows });
    with_goals_in_any_order(random, model)
}

/// Symmetric rules and start, with goals that keep all of the symmetry, some or none.
fn symmetric(random: &mut Rng) -> Model {
    let (mut model, _) = copies(random, 3);
    match random.u8(..3) {
        0 => with_goals(random, model),
        1 => with_goals_in_any_order(random, model),
        _ => {
            let target = wander(random, &model);
            model.goals.push(exactly(&target[..2].repeat(3)));
            model
        }
    }
}

/// Another family's model, with 150 bits more that all change with one of its moves.
fn wide(random: &mut Rng) -> Model {
    let mut model = [one_way, reversible, tiles, captures][random.usize(..4)](random);
    let (first, chosen) = (model.domains.len(), random.usize(..model.moves.len()));
    for _ in 0..150 {
        let var = model.add_var(2, random.u32(..2));
        let flipped = Expr::arithmetic(Arithmetic::Sub, constant(1), model.var(var));
        model.moves[chosen].assign(var, flipped);
    }
    if random.bool() {
        let last = model.domains.len() - 1;
        model.goals[0].require_value(first, model.start[first]);
        model.goals[0].require_value(last, model.start[last]);
    }
    model
}

/// One variable, so that its moves are the edges of any small graph.
fn maze(random: &mut Rng) -> Model {
    let size = random.u32(4..14);
    let mut model = cells(size, &[0]);
    let (both_ways, reach) = (random.u8(..4), random.u32(2..5));
    for _ in 0..2 * size {
        let from = random.u32(..size - 1);
        let to = (from + random.u32(1..=reach)).min(size - 1);
        model.moves.push(changes(&[(0, from, to)]));
        if random.u8(..3) < both_ways {
            model.moves.push(changes(&[(0, to, from)]));
        }
    }
    model.goals.push(exactly(&[size - random.u32(1..3)]));
    with_costs(random, model)
}

/// Too many like travellers for their symmetries to be listed, and a boat for one or two.
fn crowd(random: &mut Rng) -> Model {
    const BOAT: VarId = 0;
    let (count, banks) = (random.usize(6..8), 2);
    let mut model = cells(banks, &vec![0; count + 1]);
    let costs = [1, [1, 1, 3][random.usize(..3)]].map(constant);
    let pairs_return = random.bool();
    for (a, b) in (1..=count).flat_map(|a| (a..=count).map(move |b| (a, b))) {
        for from in (0..banks).filter(|&from| from == 0 || a == b || pairs_return) {
            let mut aboard = vec![BOAT, a, b];
            aboard.dedup();
            let trip = Vec::from_iter(aboard.into_iter().map(|var| (var, from, 1 - from)));
            let cost = costs[usize::from(a != b)].clone();
            model.moves.push(Move {
                cost,
                ..changes(&trip)
            });
        }
    }
    let across = Expr::sum((1..=count).map(|var| model.var(var)));
    let has =
        |number: usize| Expr::compare(Comparison::Eq, across.clone(), constant(number as i64));
    model
        .never
        .extend(random.bool().then(|| has(random.usize(1..count))));
    model.goals.push(has(count - random.usize(..2)).into());
    model
}

/// Two sides whose pieces make runs in turn, and may not pass.
fn turns(random: &mut Rng) -> Model {
    let (width, height) = [(3, 2), (5, 1)][random.usize(..2)];
    let mut start = vec![0; width * height];
    start[..3].copy_from_slice(&[1, 2, random.u32(..3)]);
    random.shuffle(&mut start);
    let mut model = cells(3, &start);
    let turn = model.add_var(2, 0);
    model.turn = Some(turn);
    for (line, _) in lines(width, height, 2) {
        for side in 0..2 {
            let step = changes(&[(line[0], side + 1, 0), (line[1], 0, side + 1)]);
            let [mut first, mut later] = [(); 2].map(|()| joined(step.clone(), &line, None));
            first.run.continues.clear();
            first.change(turn, side, 1 - side);
            later.run.opens = false;
            model.moves.extend([first, later]);
        }
    }
    with_goals(random, model)
}
