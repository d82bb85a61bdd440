//! Models to search.

use fewest_model::{Condition, Expr, Model, Move, Value};
use fewest_search::BigUint;

/// A change of some variables, each from one value to another.
type Changes = Vec<Change>;
type Change = (usize, Value, Value);

/// Each variable is kept `copies` times over, which widens the keys and changes no count.
fn build(sizes: &[u32], copies: usize, rules: &[(Changes, i64)], goal: &[(usize, Value)]) -> Model {
    let mut model = Model::default();
    for &size in sizes {
        (0..copies).for_each(|_| _ = model.add_var(size.max(3), 0));
    }
    // Copies are always equal, so these never apply. They only keep the copies from being symmetric.
    for var in (0..model.domains.len()).filter(|var| var % copies > 0) {
        for (from, to) in [(1, 2), (2, 1)] {
            let mut rule = Move::default();
            rule.change(var - 1, 0, 0);
            rule.change(var, from, to);
            model.moves.push(rule);
        }
    }
    for (changes, cost) in rules {
        let cost = Expr::constant(*cost);
        let mut rule = Move {
            cost,
            ..Move::default()
        };
        for &(var, from, to) in changes {
            (0..copies).for_each(|copy| rule.change(var * copies + copy, from, to));
        }
        model.moves.push(rule);
    }
    let mut condition = Condition::default();
    goal.iter()
        .for_each(|&(var, value)| condition.require_value(var * copies, value));
    model.goals.push(condition);
    model
}

/// Dials that turn a notch at a time: `both_ways` between two stops, or else one way and round.
/// The goal has each on its last notch.
pub fn dials(sizes: &[u32], both_ways: bool, copies: usize) -> Model {
    let mut rules = Vec::new();
    for (var, &size) in sizes.iter().enumerate() {
        for from in 0..size - u32::from(both_ways) {
            let to = (from + 1) % size;
            rules.push((vec![(var, from, to)], 1));
            rules.extend(both_ways.then(|| (vec![(var, to, from)], 1)));
        }
    }
    let goal: Vec<_> = sizes.iter().map(|size| size - 1).enumerate().collect();
    build(sizes, copies, &rules, &goal)
}

/// The layers of [`dials`]: distances add up, dial by dial.
pub fn dial_layers(sizes: &[u32]) -> Vec<BigUint> {
    let mut layers = vec![1u64];
    for &size in sizes {
        let mut next = vec![0; layers.len() + size as usize];
        for (moves, count) in layers.iter().enumerate() {
            (0..size).for_each(|notch| next[moves + notch as usize] += count);
        }
        next.retain(|&count| count > 0);
        layers = next;
    }
    layers.into_iter().map(BigUint::from).collect()
}

/// A small model whose moves may be one-way or cost more, with a partial goal. Some are wider than
/// a word, and some have two variables that mirror each other.
pub fn random(seed: u64) -> Model {
    let mut random = fastrand::Rng::with_seed(seed);
    let (size, vars) = (random.u32(2..5), random.usize(2..5));
    let (reversible, mirrored, dearest) = (random.bool(), random.bool(), [1, 5][random.usize(..2)]);
    let mut rules: Vec<(Changes, i64)> = Vec::new();
    for _ in 0..random.usize(6..20) {
        let first = random.usize(..vars);
        let changed = (first..first + random.usize(1..=2)).map(|var| var % vars);
        let changes = changed.map(|var| (var, random.u32(..size), random.u32(..size)));
        rules.push((changes.collect(), random.i64(1..=dearest)));
    }
    let mut add_images = |image: fn(Change) -> Change| {
        for (changes, cost) in rules.clone() {
            rules.push((changes.into_iter().map(image).collect(), cost));
        }
    };
    if reversible {
        add_images(|(var, from, to)| (var, to, from));
    }
    if mirrored {
        add_images(|(var, from, to)| (if var < 2 { 1 - var } else { var }, from, to));
    }
    let goal = [0, 1].map(|var| (var, size - 1));
    build(
        &vec![size; vars],
        [1, 1, 20, 50][random.usize(..4)],
        &rules,
        &goal,
    )
}
