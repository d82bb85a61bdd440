//! A walker's puzzle from the goal back to the start. Pulling meets other dead ends than pushing
//! does, and often far fewer.

use super::{Cell, PieceLists};
use crate::reports::answer::Solution;
use crate::resources::budget::{Budget, Work};
use crate::task::{Batch, Encoding, Generator, Pieces, Task, Transitions};
use fewest_model::{Condition, Halt, Limit};
use std::collections::BTreeSet;
use std::sync::Arc;

pub struct Backward {
    /// Its goal is the start's pieces, wherever the walker is.
    pub task: Task,
    forward: Arc<PieceLists>,
    backward: Arc<PieceLists>,
    /// The goal, with the walker in each of its regions. A key of all ones stands before them.
    roots: Vec<u64>,
    start: Vec<u64>,
}

impl Backward {
    /// `None` unless there is a walker, and one goal that places all the other pieces.
    pub fn new(task: &Task, start: &[u64], budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(forward) = task.piece_lists(true, budget)?.cloned() else {
            return Ok(None);
        };
        let pieces = &*forward.pieces;
        let Some(walker) = pieces.walker.as_ref().filter(|_| pieces.goals.len() == 1) else {
            return Ok(None);
        };
        let (mut places, mut origins) = (vec![0; pieces.len()], vec![0; pieces.len()]);
        pieces.read(start, &mut origins);
        let mut wanted = Condition::default();
        for kind in pieces
            .kinds
            .iter()
            .filter(|kind| kind.slots.start != walker.slot)
        {
            let mut homes = pieces.homes(0, kind.value, kind.slots.len()).0;
            if homes.len() != kind.slots.len() {
                return Ok(None);
            }
            homes.sort_unstable();
            places[kind.slots.clone()].copy_from_slice(&homes);
            origins[kind.slots.clone()]
                .iter()
                .for_each(|&cell| wanted.require_value(pieces.vars[usize::from(cell)], kind.value));
        }
        let mut roots = BTreeSet::new();
        for cell in 0..pieces.cells() as Cell {
            budget.check()?;
            places[walker.slot] = cell;
            // The walker may be shut out of some cells for good, and a piece out of its home.
            let is_possible = || task.machine.try_pack(&pieces.position(&places)).is_some();
            if BTreeSet::from_iter(&places).len() == places.len() && is_possible() {
                roots.insert(forward.normalised(&places, budget));
            }
        }
        let is_goal = |root: &Vec<u64>| forward.generator(budget).is_goal(root) == Ok(true);
        let Some(goal) = roots.first().filter(|_| roots.iter().all(is_goal)) else {
            return Ok(None);
        };
        let Some(task) = task.reversed(forward.position(goal), wanted, budget)? else {
            return Ok(None);
        };
        let is_alike = |other: &Pieces| {
            other.blank == pieces.blank
                && other.walker.as_ref().is_some_and(|other| {
                    other.slot == walker.slot
                        && other
                            .neighbours
                            .iter()
                            .map(|own| own.len())
                            .eq(walker.neighbours.iter().map(|own| own.len()))
                })
        };
        let backward = task
            .piece_lists(true, budget)?
            .filter(|lists| is_alike(&lists.pieces))
            .cloned();
        let (start, roots) = (forward.key(start, budget), Vec::from_iter(roots).concat());
        Ok(backward.map(|backward| Self {
            task,
            forward,
            backward,
            roots,
            start,
        }))
    }
}

impl Transitions for Backward {
    fn words(&self) -> usize {
        self.backward.words()
    }

    fn encoding(&self) -> Encoding<'_> {
        self.backward.encoding()
    }

    fn key(&self, _: &[u64], _: &Budget) -> Vec<u64> {
        vec![u64::MAX; self.words()]
    }

    fn generator<'a>(&'a self, budget: &'a Budget) -> Box<dyn Generator + 'a> {
        Box::new(Puller {
            space: self,
            inner: self.backward.generator(budget),
        })
    }

    fn solution(&self, start: &[u64], chain: &[u64], budget: &Budget) -> Result<Solution, Halt> {
        let keys = chain[self.words()..].rchunks_exact(self.words());
        // The way may pass the goal with the walker elsewhere, and then ends there.
        let is_root = |key: &[u64]| self.roots.chunks_exact(key.len()).any(|root| root == key);
        let length = keys
            .clone()
            .position(is_root)
            .map_or(usize::MAX, |last| last + 1);
        self.forward.solution(
            start,
            &Vec::from_iter(keys.take(length).flatten().copied()),
            budget,
        )
    }
}

struct Puller<'a> {
    space: &'a Backward,
    inner: Box<dyn Generator + 'a>,
}

impl Generator for Puller<'_> {
    fn expand(&mut self, keys: &[u64], batch: &mut Batch) -> Result<Work, Halt> {
        if keys.is_empty() || keys.iter().any(|&word| word != u64::MAX) {
            return self.inner.expand(keys, batch);
        }
        let zeros = vec![0; self.space.roots.len() / keys.len()];
        *batch = Batch {
            keys: self.space.roots.clone(),
            sources: zeros.clone(),
            costs: zeros,
        };
        Ok(1)
    }

    fn is_goal(&mut self, key: &[u64]) -> Result<bool, Halt> {
        Ok(key == self.space.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::task;
    use fewest_samples::models::{cells, changes, lines};

    #[test]
    fn there_is_no_way_back_from_a_home_that_no_piece_can_reach() {
        let mut model = cells(3, &[1, 2, 0, 0]);
        let walk = |(line, _): (Vec<usize>, u32)| changes(&[(line[0], 1, 0), (line[1], 0, 1)]);
        let push = |from: usize| changes(&[(from, 1, 0), (from + 1, 2, 1), (from + 2, 0, 2)]);
        model
            .moves
            .extend(lines(4, 1, 2).into_iter().map(walk).chain([0, 1].map(push)));
        let has_way_back = |home| {
            let mut goal = Condition::default();
            goal.require_value(home, 2);
            let task = task(&fewest_model::Model {
                goals: vec![goal],
                ..model.clone()
            });
            Backward::new(&task, task.machine.start(), &Budget::default())
                .unwrap()
                .is_some()
        };
        assert_eq!([0, 3].map(has_way_back), [false, true]);
    }
}
