//! Small random models, and the parts that they are made of.

pub mod blocks;
pub mod boards;
mod families;
mod scripted;
mod shuffled;
pub mod stacks;
mod structured;

pub use scripted::rolling;
pub use shuffled::shuffled;

use fastrand::Rng;
use fewest_model::{Comparison, Condition, Expr, Model, Move, Position, Run, RunKey, Value, VarId};

/// Calls `check` with `seeds` models of each family, and a name for each.
pub fn for_each(seeds: u64, check: impl FnMut(&Model, &str)) {
    for_each_of("", seeds, check);
}

/// The same for the families whose names begin with `prefix`.
pub fn for_each_of(prefix: &str, seeds: u64, mut check: impl FnMut(&Model, &str)) {
    let seeds = std::env::var("FEWEST_SEEDS").map_or(seeds, |text| text.parse().unwrap());
    for seed in 0..seeds {
        for (name, family) in families::FAMILIES.iter().chain(structured::FAMILIES) {
            // Finding the symmetries of its 150 alike variables takes as long as all other families do.
            if *name == "wide" && seed % 4 != 0 || !name.starts_with(prefix) {
                continue;
            }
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
pub fn wander(random: &mut Rng, model: &Model) -> Position {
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
pub fn with_goals(random: &mut Rng, mut model: Model) -> Model {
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
pub fn with_never(random: &mut Rng, mut model: Model) -> Model {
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
pub fn with_costs(random: &mut Rng, mut model: Model) -> Model {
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
