//! Families of small random models. Between them they use every feature of a model.

use fastrand::Rng;
use fewest_model::{
    Arithmetic, Comparison, Condition, Expr, Interchangeable, Model, Move, Position, Run, RunKey,
    Value, VarId,
};

type Family = fn(&mut Rng) -> Model;

const FAMILIES: &[(&str, Family)] = &[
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
];

/// Calls `check` with `seeds` models of each family, and a name for each.
pub fn for_each(seeds: u64, mut check: impl FnMut(&Model, &str)) {
    let seeds = std::env::var("FEWEST_SEEDS").map_or(seeds, |text| text.parse().unwrap());
    for seed in 0..seeds {
        for (name, family) in FAMILIES {
            let case = format!("{name} {seed}");
            // Shown only on failure, and tells which model a panic inside an engine met.
            println!("{case}");
            check(&family(&mut Rng::with_seed(seed)), &case);
        }
    }
}

fn constant(value: impl Into<i64>) -> Expr {
    Expr::constant(value.into())
}

fn equals(model: &Model, var: VarId, value: Value) -> Expr {
    Expr::compare(Comparison::Eq, model.var(var), constant(value))
}

pub fn exactly(position: &[Value]) -> Condition {
    let mut condition = Condition::default();
    for (var, &value) in position.iter().enumerate() {
        condition.require_value(var, value);
    }
    condition
}

/// Variables of `size` values that start as `start`.
pub fn cells(size: u32, start: &[Value]) -> Model {
    Model {
        domains: vec![size; start.len()],
        start: start.to_vec(),
        ..Model::default()
    }
}

/// A move made of `(variable, from, to)` changes.
pub fn changes(changes: &[(VarId, Value, Value)]) -> Move {
    let mut rule = Move::default();
    for &(var, from, to) in changes {
        rule.change(var, from, to);
    }
    rule
}

/// Moves whatever is in `from` to `to`, where 0 is empty.
pub fn shift(model: &Model, from: VarId, to: VarId) -> Move {
    let mut rule = Move::default();
    rule.condition.require(equals(model, from, 0).negated());
    rule.condition.require_value(to, 0);
    rule.assign(to, model.var(from));
    rule.assign(from, constant(0));
    rule
}

/// Each straight line of `length` cells in a grid, in all four directions, with its direction.
pub fn lines(width: usize, height: usize, length: usize) -> Vec<(Vec<VarId>, u32)> {
    let mut lines = Vec::new();
    for cell in 0..width * height {
        for (direction, (down, across)) in (0..).zip([(0, 1), (0, -1), (1, 0), (-1, 0)]) {
            let nth = |n: isize| {
                let row = (cell / width).checked_add_signed(n * down)?;
                let column = (cell % width).checked_add_signed(n * across)?;
                (row < height && column < width).then_some(row * width + column)
            };
            if let Some(line) = (0..length as isize).map(nth).collect() {
                lines.push((line, direction));
            }
        }
    }
    lines
}

fn variables(random: &mut Rng, count: usize, largest: u32) -> Model {
    let mut model = Model::default();
    for _ in 0..count {
        let size = random.u32(2..=largest);
        model.add_var(size, random.u32(..size));
    }
    model
}

fn distinct_vars(random: &mut Rng, model: &Model, most: usize) -> Vec<VarId> {
    let mut vars: Vec<VarId> = (0..model.domains.len()).collect();
    random.shuffle(&mut vars);
    vars.truncate(random.usize(1..=most));
    vars
}

fn random_changes(random: &mut Rng, model: &Model) -> Vec<(VarId, Value, Value)> {
    let vars = distinct_vars(random, model, 2).into_iter();
    let sized = vars.map(|var| (var, model.domains[var]));
    let change = |(var, size)| (var, random.u32(..size), random.u32(..size));
    sized.map(change).collect()
}

/// Where a random walk from the start ends.
fn wander(random: &mut Rng, model: &Model) -> Position {
    let mut visited = vec![model.start.clone()];
    for _ in 0..random.usize(1..25) {
        let mut steps = model.steps(&visited[visited.len() - 1]).unwrap();
        steps.retain(|step| !visited.contains(&step.to));
        visited.extend(random.choice(steps).map(|step| step.to));
    }
    visited.pop().unwrap()
}

/// Usually a position that the start reaches; sometimes one with two values exchanged, which it may not.
fn target(random: &mut Rng, model: &Model) -> Position {
    let mut position = wander(random, model);
    let (a, b) = (
        random.usize(..position.len()),
        random.usize(..position.len()),
    );
    if random.u8(..4) == 0 && model.domains[a] == model.domains[b] {
        position.swap(a, b);
    }
    position
}

/// Adds one goal or several, whole, partial or computed.
fn with_goals(random: &mut Rng, mut model: Model) -> Model {
    for _ in 0..[1, 1, 1, 2, 3][random.usize(..5)] {
        let target = target(random, &model);
        let mut goal = Condition::default();
        let style = random.u8(..6);
        for (var, &value) in target.iter().enumerate() {
            if style < 4 || random.u8(..3) > 0 {
                goal.require_value(var, value);
            }
        }
        if style == 5 {
            let weighted = |var: VarId| [model.var(var), model.var(var / 2)];
            let total = Expr::sum((0..target.len()).flat_map(weighted));
            let wanted = constant(total.eval(&target).unwrap());
            goal.require(Expr::compare(Comparison::Eq, total, wanted));
        }
        model.goals.push(goal);
    }
    model
}

/// Sometimes forbids a pair of values that the start does not have.
fn with_never(random: &mut Rng, mut model: Model) -> Model {
    while random.u8(..4) == 0 {
        let mut fact = |_| {
            let var = random.usize(..model.domains.len());
            equals(&model, var, random.u32(..model.domains[var]))
        };
        let rule = Expr::all([0, 1].map(&mut fact));
        if rule.eval(&model.start) == Ok(0) {
            model.never.push(rule);
        }
    }
    model
}

/// Sometimes gives the moves costs: all the same, each its own, or computed.
fn with_costs(random: &mut Rng, mut model: Model) -> Model {
    let style = random.u8(..9);
    for id in 0..model.moves.len() {
        let var = model.var(random.usize(..model.domains.len()));
        model.moves[id].cost = match style {
            0 => constant(3),
            1 | 2 => constant(random.u8(1..5)),
            3 => Expr::sum([var, constant(1)]),
            _ => constant(1),
        };
    }
    model
}

fn finished(random: &mut Rng, model: Model) -> Model {
    let model = with_costs(random, model);
    let model = with_never(random, model);
    with_goals(random, model)
}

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

/// Makes `rule`, which takes a piece along `line`, join runs by one piece: in any direction, or in one.
pub fn joined(rule: Move, line: &[VarId], direction: Option<u32>) -> Move {
    let key = |cell: VarId| cell as RunKey * 4 + direction.unwrap_or(0);
    let run = Run {
        opens: true,
        continues: vec![key(line[0])],
        ends: Some(key(line[line.len() - 1])),
    };
    Move { run, ..rule }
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
