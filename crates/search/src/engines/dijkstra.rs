//! Cheapest solutions where steps differ in cost: Dijkstra's algorithm, from both ends if it can.
//!
//! A position costs its key and about 50 bytes, and 100 more when counting.

use crate::answer::{Counts, Found};
use crate::budget::{Budget, Reservation};
use crate::engines::{Aim, Outcome, SearchEngine, Space, Standing, Status, Turn};
use crate::event::Method;
use crate::store::{KeySet, grow};
use crate::task::{Expander, Machine};
use crate::{Halt, Limit};
use fewest_model::{Cost, Proof};
use num_bigint::BigUint;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many cheapest ways there are of each number of steps.
type Ways = Vec<(u64, BigUint)>;
const WAYS_BYTES: usize = 100;
type Queued = Reverse<(Cost, u32)>;

#[derive(Clone, Copy)]
struct Node {
    cost: Cost,
    /// A seed is its own parent.
    parent: u32,
}

struct Side<'a> {
    expander: Expander<'a>,
    reached: KeySet,
    nodes: Vec<Node>,
    ways: Option<Vec<Ways>>,
    queue: BinaryHeap<Queued>,
    memory: Reservation,
    /// For the queue and the counts.
    queue_memory: Reservation,
    keys: Vec<u64>,
    numbers: Vec<u32>,
}

impl<'a> Side<'a> {
    fn new(
        machine: &'a Machine,
        space: &Space,
        seeds: &[u64],
        aim: Aim,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let twins = (aim != Aim::Count).then(|| space.symmetry.twins(machine));
        let mut side = Self {
            expander: machine.expander(budget).skipping(twins.flatten()),
            reached: KeySet::new(machine.words(), budget)?,
            nodes: Vec::new(),
            ways: (aim == Aim::Count).then(|| vec![vec![(0, 1u8.into())]]),
            queue: BinaryHeap::new(),
            memory: budget.empty_reservation(),
            queue_memory: budget.empty_reservation(),
            keys: seeds.to_vec(),
            numbers: Vec::new(),
        };
        side.admit(space)?;
        for (node, parent) in side.nodes.iter_mut().zip(0..) {
            *node = Node { cost: 0, parent };
            side.queue.push(Reverse((0, parent)));
        }
        Ok(side)
    }

    /// Turns `keys` into classes and puts their `numbers` in place, with a node for each.
    fn admit(&mut self, space: &Space) -> Result<(), Limit> {
        space.symmetry.canonicalize(&mut self.keys);
        self.numbers.clear();
        self.reached.insert_all(&self.keys, &mut self.numbers)?;
        let len = self.reached.len();
        grow(&mut self.nodes, self.numbers.len(), &mut self.memory)?;
        self.nodes.resize(
            len,
            Node {
                cost: Cost::MAX,
                parent: 0,
            },
        );
        self.ways
            .iter_mut()
            .for_each(|ways| ways.resize(len, Vec::new()));
        let counts = if self.ways.is_some() {
            len * WAYS_BYTES
        } else {
            0
        };
        let bytes = counts + (self.queue.len() + self.numbers.len()) * size_of::<Queued>();
        if bytes > self.queue_memory.bytes() {
            self.queue_memory.resize(bytes + bytes / 16)?;
        }
        Ok(())
    }

    /// The cheapest position not yet expanded.
    fn next(&mut self) -> Option<(Cost, u32)> {
        loop {
            let Reverse((cost, number)) = *self.queue.peek()?;
            if cost == self.nodes[number as usize].cost {
                return Some((cost, number));
            }
            self.queue.pop();
        }
    }

    /// Expands what [`Self::next`] gave, and leaves in `numbers` the positions that became cheaper.
    fn expand(&mut self, space: &Space, (cost, parent): (Cost, u32)) -> Result<u64, Halt> {
        self.queue.pop();
        let steps = self
            .expander
            .successors(self.reached.key(parent as usize))?;
        let costs: Vec<Cost> = steps.iter().map(|step| cost + step.1).collect();
        self.keys.clear();
        self.keys.extend_from_slice(steps.keys());
        self.admit(space)?;
        let arriving = self
            .ways
            .as_mut()
            .map(|ways| std::mem::take(&mut ways[parent as usize]));
        let mut each_cost = costs.iter().copied();
        self.numbers.retain(|&number| {
            let (cost, node) = (
                each_cost.next().unwrap_or(Cost::MAX),
                &mut self.nodes[number as usize],
            );
            let cheaper = cost < node.cost;
            if cheaper {
                *node = Node { cost, parent };
                self.queue.push(Reverse((cost, number)));
            }
            if let (Some(ways), Some(arriving)) = (&mut self.ways, &arriving)
                && cost == node.cost
            {
                add_step(&mut ways[number as usize], arriving, cheaper);
            }
            cheaper
        });
        Ok(20
            + self.expander.take_effort()
                * (2 + space.machine.work_per_rule() + space.symmetry.work()))
    }

    /// Classes from `number` back to a seed.
    fn trace(&self, number: u32) -> Vec<&[u64]> {
        let parent = |&number: &u32| {
            Some(self.nodes[number as usize].parent).filter(|&parent| parent != number)
        };
        std::iter::successors(Some(number), parent)
            .map(|number| self.reached.key(number as usize))
            .collect()
    }
}

fn add_step(ways: &mut Ways, arriving: &Ways, afresh: bool) {
    if afresh {
        ways.clear();
    }
    for (steps, count) in arriving {
        match ways.iter_mut().find(|entry| entry.0 == steps + 1) {
            Some(entry) => entry.1 += count,
            None => ways.push((steps + 1, count.clone())),
        }
    }
}

pub(crate) struct Dijkstra<'a> {
    space: &'a Space<'a>,
    budget: &'a Budget,
    near: Side<'a>,
    far: Option<Side<'a>>,
    /// The cheapest meeting so far: its cost, and its number on each side.
    best: Option<(Cost, u32, u32)>,
    lower_bound: Cost,
    work: u64,
}

impl<'a> Dijkstra<'a> {
    pub fn new(space: &'a Space<'a>, aim: Aim, budget: &'a Budget) -> Result<Self, Limit> {
        let machine = space.machine;
        let near = Side::new(machine, space, space.start, aim, budget)?;
        // Counts by length come from one side alone.
        let far_end = space.backward.zip(space.goals).filter(|_| aim == Aim::Path);
        let far = far_end
            .map(|(backward, goals)| Side::new(backward, space, goals, aim, budget))
            .transpose()?;
        let at_once = far
            .as_ref()
            .and_then(|far| far.reached.find(near.reached.key(0)));
        let best = at_once.map(|number| (0, 0, number as u32));
        Ok(Self {
            space,
            budget,
            near,
            far,
            best,
            lower_bound: 0,
            work: 0,
        })
    }

    pub fn searched(&self) -> u64 {
        (self.near.reached.len() + self.far.as_ref().map_or(0, |far| far.reached.len())) as u64
    }

    /// Goes on until `work` has been done in all.
    fn run_until(&mut self, work: u64) -> Result<Outcome, Halt> {
        let mut next_check = self.work;
        while self.work < work {
            if self.work >= next_check {
                self.budget.check()?;

                next_check = self.work + (1 << 16);
            }
            let ended = if self.far.is_some() {
                self.step_either()?
            } else {
                self.step_forward()?
            };
            if let Some(outcome) = ended {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Paused)
    }

    fn step_forward(&mut self) -> Result<Option<Outcome>, Halt> {
        let Some((cost, number)) = self.near.next() else {
            return Ok(Some(Outcome::Exhausted));
        };
        self.lower_bound = cost;
        let machine = self.space.machine;
        if !machine.is_goal(self.near.reached.key(number as usize), self.budget)? {
            self.work += self.near.expand(self.space, (cost, number))?;
            return Ok(None);
        }
        let Some(ways) = self.near.ways.take() else {
            let solution = self
                .space
                .solution(self.near.trace(number).into_iter().rev())?;
            return Ok(Some(Outcome::Found(Found::Solution(solution))));
        };
        let mut counts = Counts {
            cost,
            ..Counts::default()
        };
        while let Some((_, number)) = self.near.next().filter(|next| next.0 == cost) {
            self.near.queue.pop();
            if machine.is_goal(self.near.reached.key(number as usize), self.budget)? {
                for (steps, count) in &ways[number as usize] {
                    *counts.by_length.entry(*steps).or_default() += count;
                }
            }
        }
        Ok(Some(Outcome::Found(Found::Counts(counts))))
    }

    fn step_either(&mut self) -> Result<Option<Outcome>, Halt> {
        let (near, Some(far)) = (&mut self.near, &mut self.far) else {
            return Ok(None);
        };
        // The first meeting need not be the cheapest: only the two fronts together can prove that.
        let open = near
            .next()
            .zip(far.next())
            .filter(|(a, b)| self.best.is_none_or(|best| a.0 + b.0 < best.0));
        let Some((near_next, far_next)) = open else {
            let Some((_, near_end, far_end)) = self.best else {
                return Ok(Some(Outcome::Exhausted));
            };
            let classes = near
                .trace(near_end)
                .into_iter()
                .rev()
                .chain(far.trace(far_end).into_iter().skip(1));
            return Ok(Some(Outcome::Found(Found::Solution(
                self.space.solution(classes)?,
            ))));
        };
        self.lower_bound = near_next.0 + far_next.0;
        let forward = near.queue.len() <= far.queue.len();
        let (side, other, next) = if forward {
            (near, far, near_next)
        } else {
            (far, near, far_next)
        };
        self.work += side.expand(self.space, next)?;
        for &ours in &side.numbers {
            let Some(theirs) = other.reached.find(side.reached.key(ours as usize)) else {
                continue;
            };
            let cost = side.nodes[ours as usize].cost + other.nodes[theirs].cost;
            if self.best.is_none_or(|best| cost < best.0) {
                self.best = Some(if forward {
                    (cost, ours, theirs as u32)
                } else {
                    (cost, theirs as u32, ours)
                });
            }
        }
        Ok(None)
    }
}

impl SearchEngine for Dijkstra<'_> {
    fn method(&self) -> Method {
        if self.far.is_some() {
            Method::BidirectionalDijkstra
        } else {
            Method::Dijkstra
        }
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let outcome = self.run_until(turn.until)?;
        Ok(outcome.status(Proof::Exhausted {
            searched: self.searched(),
        }))
    }

    fn standing(&self) -> Standing {
        Standing {
            work: self.work,
            searched: self.searched(),
            lower_bound: self.lower_bound,
        }
    }
}
