//! The solver that every other is tested against: textbook searches over the interpreter.
//!
//! Keep it plain. It stores whole positions, a few hundred bytes each.

use crate::{Halt, Limit};
use fewest_model::{Cost, Fault, Interpreter, Model, Position, Proof};
use fewest_task::reports::answer::{Counts, Exploration, Solution, Stop, Verdict};
use fewest_task::resources::budget::{Budget, Reservation};
use num_bigint::BigUint;
use std::collections::{BTreeMap, BTreeSet};

pub fn solve(model: &Model, budget: &Budget) -> Result<Verdict<Solution>, Fault> {
    search(model, budget, |reached, goals| {
        let back = |position: &Position| reached[position].parent.clone();
        let mut path: Vec<_> = std::iter::successors(Some(goals[0].clone()), back).collect();
        path.reverse();
        let cost = reached[&goals[0]].cost;
        Solution { path, cost }
    })
}

pub fn count(model: &Model, budget: &Budget) -> Result<Verdict<Counts>, Fault> {
    search(model, budget, |reached, goals| {
        let mut by_length = BTreeMap::new();
        for (&length, ways) in goals.iter().flat_map(|goal| &reached[goal].ways) {
            *by_length.entry(length).or_default() += ways;
        }
        let cost = reached[&goals[0]].cost;
        Counts { cost, by_length }
    })
}

pub fn explore(model: &Model, budget: &Budget) -> Result<Exploration, Fault> {
    let mut layers = Vec::new();
    let stopped = match breadth_first(model, budget, &mut layers) {
        Ok(()) => None,
        Err(Halt::Limit(limit)) => Some(limit),
        Err(Halt::Fault(fault)) => return Err(fault),
    };
    Ok(Exploration { layers, stopped })
}

fn breadth_first(model: &Model, budget: &Budget, layers: &mut Vec<BigUint>) -> Result<(), Halt> {
    let mut memory = budget.empty_reservation();
    let interpreter = Interpreter::new(model, budget.meter());
    let mut layer = vec![model.canonical(&model.start)];
    let mut reached = BTreeSet::from_iter(layer.clone());
    while !layer.is_empty() {
        layers.push(layer.len().into());
        for position in std::mem::take(&mut layer) {
            reserve_for(model, budget, &mut memory, reached.len())?;
            for step in interpreter.steps(&position)? {
                let next = model.canonical(&step.to);
                if reached.insert(next.clone()) {
                    layer.push(next);
                }
            }
        }
    }
    Ok(())
}

/// The cheapest ways known to one position.
struct Node {
    cost: Cost,
    parent: Option<Position>,
    /// How many there are of each number of moves.
    ways: BTreeMap<u64, BigUint>,
}

type Reached = BTreeMap<Position, Node>;

/// Finds the cheapest goals, and has `answer` read what it wants from them.
fn search<T>(
    model: &Model,
    budget: &Budget,
    answer: impl Fn(&Reached, &[Position]) -> T,
) -> Result<Verdict<T>, Fault> {
    let mut reached = Reached::new();
    let mut lower_bound = 0;
    let goals = cheapest_first(model, budget, &mut reached, &mut lower_bound);
    let searched = reached.len() as u64;
    let proof = Proof::Exhausted { searched };
    match goals {
        Ok(goals) if goals.is_empty() => Ok(Verdict::Unsolvable(proof)),
        Ok(goals) => Ok(Verdict::Solved(answer(&reached, &goals), proof)),
        Err(halt) => Stop::verdict(halt, lower_bound),
    }
}

/// Dijkstra's search, taking all the positions of one cost at a time.
fn cheapest_first(
    model: &Model,
    budget: &Budget,
    reached: &mut Reached,
    lower_bound: &mut Cost,
) -> Result<Vec<Position>, Halt> {
    let mut memory = budget.empty_reservation();
    let interpreter = Interpreter::new(model, budget.meter());
    let start = model.canonical(&model.start);
    let node = Node {
        cost: 0,
        parent: None,
        ways: [(0, 1u8.into())].into(),
    };
    reached.insert(start.clone(), node);
    let mut frontier = BTreeMap::from([(0, vec![start])]);

    while let Some((cost, mut positions)) = frontier.pop_first() {
        *lower_bound = cost;
        positions.retain(|position| reached[position].cost == cost);
        let mut goals = Vec::new();
        for position in &positions {
            if interpreter.is_goal(position)? {
                goals.push(position.clone());
            }
        }
        if !goals.is_empty() {
            return Ok(goals);
        }
        for position in positions {
            reserve_for(model, budget, &mut memory, reached.len())?;
            let ways = reached[&position].ways.clone();
            for step in interpreter.steps(&position)? {
                let (next, cost) = (model.canonical(&step.to), cost + step.cost);
                if reached.get(&next).is_none_or(|known| cost < known.cost) {
                    let node = Node {
                        cost,
                        parent: Some(position.clone()),
                        ways: BTreeMap::new(),
                    };
                    reached.insert(next.clone(), node);
                    frontier.entry(cost).or_default().push(next.clone());
                }
                if let Some(node) = reached.get_mut(&next).filter(|node| node.cost == cost) {
                    for (length, ways) in &ways {
                        *node.ways.entry(length + 1).or_default() += ways;
                    }
                }
            }
        }
    }
    Ok(Vec::new())
}

/// Checks the limits, and reserves a generous estimate for `stored` positions.
fn reserve_for(
    model: &Model,
    budget: &Budget,
    memory: &mut Reservation,
    stored: usize,
) -> Result<(), Limit> {
    budget.check()?;
    memory.resize(stored * (800 + 3 * size_of_val(&model.start[..])))
}
