//! Distinct pieces on a table: any top piece may go anywhere, there is always room, and the goal
//! places every piece. Few moves are then worth trying (Gupta and Nau 1992; Slaney and Thiébaux 2001).
//!
//! A piece that can be put in place for good is put there at once. If none can, each top piece
//! *waits* for another to get out of its way, so some wait in a cycle. One of those must move
//! twice, and its first move may as well be to the table.

use super::Stacks;
use crate::reports::answer::Solution;
use crate::resources::budget::{Budget, Work};
use crate::task::{Batch, Encoding, Generator, Machine, Symmetry, Task, Transitions};
use fewest_model::{Halt, Limit, Operation, Take, Value};
use std::sync::Arc;

pub struct Towers {
    machine: Arc<Machine>,
    stacks: Arc<Stacks>,
    /// For each piece, the one that it lies on in the goal, or the blank for the table.
    supports: Vec<Value>,
}

/// Where a piece lies.
#[derive(Clone, Copy, Default)]
struct Place {
    stack: usize,
    /// Whether it and all below it lie as in the goal.
    is_settled: bool,
}

impl Towers {
    pub fn new(task: &Task, budget: &Budget) -> Result<Option<Self>, Limit> {
        let model = task.model();
        let Some(Operation::Stacks(own)) = &model.operation else {
            return Ok(None);
        };
        let pieces = model.start.iter().filter(|&&piece| piece != 0).count();
        let is_table = own.take == Take::One
            && own.allow.as_const() == Some(1)
            && model.never.is_empty()
            && model.has_unit_costs()
            && own.places.len() >= pieces
            && own.places.iter().all(|places| places.len() >= pieces)
            && matches!(&model.interchangeable[..], [all] if all.rows.len() == own.places.len());
        let Some(stacks) = is_table.then(|| task.stacks(budget)).transpose()? else {
            return Ok(None);
        };
        let towers = || {
            let stacks = Arc::clone(stacks?);
            let mut supports = vec![None; model.domains[0] as usize];
            for picture in stacks.pictures(model)? {
                for (&below, &piece) in [stacks.blank].iter().chain(&picture).zip(&picture) {
                    supports[piece as usize]
                        .replace(below)
                        .is_none()
                        .then_some(())?;
                }
            }
            Some(Self {
                machine: Arc::clone(&task.machine),
                supports: Vec::from_iter(supports.iter().map(|it| it.unwrap_or(stacks.blank))),
                stacks,
            })
        };
        Ok(towers())
    }

    /// The moves worth trying, each from one stack to another.
    fn choices(&self, position: &[Value]) -> Vec<(usize, usize)> {
        let Stacks { stacks, blank, .. } = &*self.stacks;
        let support = |piece: Value| self.supports[piece as usize];
        let top = |stack: usize| position[stacks[stack][0]];
        let mut places = vec![Place::default(); self.supports.len()];
        for (stack, vars) in stacks.iter().enumerate() {
            let height = vars.partition_point(|&var| position[var] != *blank);
            let (mut below, mut is_settled) = (*blank, true);
            for piece in vars[..height].iter().rev().map(|&var| position[var]) {
                is_settled &= support(piece) == below;
                (places[piece as usize], below) = (Place { stack, is_settled }, piece);
            }
        }
        // The table is like a piece that is in place, and whose stack is an empty one.
        let table = (0..stacks.len()).find(|&stack| top(stack) == *blank);
        places[*blank as usize] = Place {
            stack: table.unwrap_or(0),
            is_settled: true,
        };
        let place = |piece: Value| places[piece as usize];
        let unsettled = Vec::from_iter((0..stacks.len()).filter(|&it| !place(top(it)).is_settled));
        let mut waits_for = vec![0; stacks.len()];
        for &stack in &unsettled {
            // The lowest piece of its goal tower that is not yet in place.
            let mut next = top(stack);
            while !place(support(next)).is_settled {
                next = support(next);
            }
            let (from, to) = (place(next).stack, place(support(next)).stack);
            waits_for[stack] = match (top(from) == next, top(to) == support(next)) {
                (true, true) => return vec![(from, to)],
                (true, false) => to,
                (false, _) => from,
            };
        }
        let cycle = |&first: &usize| {
            let others = std::iter::successors(Some(waits_for[first]), |&it| Some(waits_for[it]));
            let length = 1 + others
                .clone()
                .take(stacks.len())
                .position(|it| it == first)?;
            Some(Vec::from_iter(others.take(length)))
        };
        let shortest = unsettled.iter().filter_map(cycle).min_by_key(Vec::len);
        let to_table = |from| Some((from, table?));
        shortest
            .into_iter()
            .flatten()
            .filter_map(to_table)
            .collect()
    }
}

impl Transitions for Towers {
    fn words(&self) -> usize {
        self.machine.words()
    }

    fn encoding(&self) -> Encoding<'_> {
        Encoding::Packed(&self.machine)
    }

    fn key(&self, packed: &[u64], _: &Budget) -> Vec<u64> {
        packed.to_vec()
    }

    fn generator<'a>(&'a self, budget: &'a Budget) -> Box<dyn Generator + 'a> {
        Box::new((self, budget))
    }

    fn solution(&self, start: &[u64], chain: &[u64], _: &Budget) -> Result<Solution, Halt> {
        let keys = chain.chunks_exact(self.words());
        Symmetry::none(&self.machine).solution(&self.machine, start, keys)
    }
}

impl Generator for (&Towers, &Budget) {
    fn expand(&mut self, keys: &[u64], batch: &mut Batch) -> Result<Work, Halt> {
        let Towers {
            machine, stacks, ..
        } = self.0;
        batch.clear();
        for (key, source) in keys.chunks_exact(machine.words()).zip(0..) {
            let position = machine.unpack(key);
            for (from, to) in self.0.choices(&position) {
                let (from, to) = (&stacks.stacks[from], &stacks.stacks[to]);
                let mut next = position.clone();
                from.windows(2).for_each(|it| next[it[0]] = position[it[1]]);
                to.windows(2).for_each(|it| next[it[1]] = position[it[0]]);
                (next[to[0]], next[from[from.len() - 1]]) = (position[from[0]], stacks.blank);
                batch.keys.extend(machine.pack(&next));
                batch.sources.push(source);
                batch.costs.push(1);
            }
        }
        Ok((batch.costs.len() * (40 + machine.model().domains.len() / 4)) as Work)
    }

    fn is_goal(&mut self, key: &[u64]) -> Result<bool, Halt> {
        self.0.machine.is_goal(key, self.1)
    }
}
