//! Small models for the tests of the search: families built by hand here, and random ones in
//! [`models`].

pub mod models;

use fewest_model::{Arithmetic, Comparison, Condition, Cost, Expr, Model, Move, Value, ValueSet};
use std::collections::BTreeSet;

/// A seeded source of numbers (SplitMix64).
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
        items
    }
}

/// The least cost to a goal, by Dijkstra's search on the interpreter.
pub fn shortest(model: &Model) -> Option<Cost> {
    let mut open = BTreeSet::from([(0, model.canonical(&model.start))]);
    let mut closed = BTreeSet::new();
    while let Some((cost, position)) = open.pop_first() {
        if model.is_goal(&position).unwrap() {
            return Some(cost);
        }
        if closed.insert(position.clone()) {
            let steps = model.steps(&position).unwrap().into_iter();
            open.extend(steps.map(|step| (cost + step.cost, model.canonical(&step.to))));
        }
    }
    None
}

pub use models::exactly;

/// Cells of `size` values with no moves yet.
pub fn cells(size: u32, start: &[Value], goal: &[Value]) -> Model {
    Model {
        domains: vec![size; start.len()],
        start: start.to_vec(),
        goals: vec![exactly(goal)],
        ..Model::default()
    }
}

/// Any piece goes from one cell to another that is empty.
pub fn shift(model: &Model, from: usize, to: usize) -> Move {
    let mut rule = Move::default();
    let pieces = ValueSet::range(1..model.domains[from]);
    rule.condition.require_in(from, pieces);
    rule.condition.require_value(to, 0);
    rule.assign(from, Expr::constant(0));
    rule.assign(to, model.var(from));
    rule
}

/// Tiles that slide on a grid `width` wide, to stand in order after the blank.
pub fn sliding(width: usize, start: &[Value]) -> Model {
    let count = start.len();
    let mut model = cells(count as u32, start, &Vec::from_iter(0..count as Value));
    for a in 0..count {
        let right = ((a + 1) % width != 0).then_some(a + 1);
        for b in right.into_iter().chain([a + width]).filter(|&b| b < count) {
            let both = [shift(&model, a, b), shift(&model, b, a)];
            model.moves.extend(both);
        }
    }
    model
}

/// Each of `orders` is a move that gives cell `i` what `order[i]` held. The goal is sorted.
pub fn shuffles(start: &[Value], orders: impl IntoIterator<Item = Vec<usize>>) -> Model {
    let mut goal = start.to_vec();
    goal.sort_unstable();
    let mut model = cells(goal[goal.len() - 1] + 1, start, &goal);
    for order in orders {
        let mut rule = Move::default();
        for (to, from) in order.into_iter().enumerate() {
            rule.assign(to, model.var(from));
        }
        model.moves.push(rule);
    }
    model
}

pub const CROSS: &str = "##ooo##/##ooo##/ooooooo/ooo.ooo/ooooooo/##ooo##/##ooo##";
pub const OCTAGON: &str = "##ooo##/#ooooo#/ooooooo/ooo.ooo/ooooooo/#ooooo#/##ooo##";

/// Pegs that jump and capture. The goal swaps pegs and holes.
pub fn pegs(picture: &str) -> Model {
    let mut holes = Vec::new();
    let mut start = Vec::new();
    for (row, line) in (0i32..).zip(picture.split('/')) {
        for (column, cell) in (0i32..).zip(line.chars()).filter(|(_, cell)| *cell != '#') {
            holes.push((row, column));
            start.push(Value::from(cell == 'o'));
        }
    }
    let mut model = cells(2, &start, &Vec::from_iter(start.iter().map(|v| 1 - v)));
    for (from, &(row, column)) in holes.iter().enumerate() {
        for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            let at = |n| (holes.iter()).position(|&h| h == (row + n * down, column + n * right));
            if let (Some(over), Some(to)) = (at(1), at(2)) {
                let mut rule = Move::default();
                rule.change(from, 1, 0);
                rule.change(over, 1, 0);
                rule.change(to, 0, 1);
                model.moves.push(rule);
            }
        }
    }
    model
}

/// A pen (1) that must leave its trail (2) on every other cell of a square.
pub fn stroke(side: usize, from: usize) -> Model {
    let start = Vec::from_iter((0..side * side).map(|cell| Value::from(cell == from)));
    let mut model = cells(3, &start, &[]);
    for (line, _) in models::lines(side, side, 2) {
        let changes = [(line[0], 1, 2), (line[1], 0, 1)];
        model.moves.push(models::changes(&changes));
    }
    (0..start.len()).for_each(|cell| model.goals[0].require_in(cell, [1, 2].into_iter().collect()));
    model
}

/// Exactly `count` cells hold 1.
pub fn ones(model: &Model, count: i64) -> Condition {
    let sizes = model.domains.iter().enumerate();
    let sum = Expr::sum(sizes.map(|(var, &size)| Expr::is_in(var, size, ValueSet::one(1))));
    Expr::compare(Comparison::Eq, sum, Expr::constant(count)).into()
}

/// Dials of `size` values on a square; a move turns one and its neighbours. The goal is all 0.
pub fn dials(size: u32, start: &[Value]) -> Model {
    let side = start.len().isqrt();
    let mut model = cells(size, start, &vec![0; start.len()]);
    for a in 0..start.len() {
        let mut rule = Move::default();
        let near = |b: &usize| (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side) <= 1;
        for b in (0..start.len()).filter(near) {
            let next = Expr::sum([model.var(b), Expr::constant(1)]);
            let turned = Expr::arithmetic(Arithmetic::Mod, next, Expr::constant(size.into()));
            rule.assign(b, turned);
        }
        model.moves.push(rule);
    }
    model
}
