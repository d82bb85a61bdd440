//! Cheapest solutions where steps differ in cost: Dijkstra's algorithm (1959), from both ends if it
//! can (Nicholson 1966). It runs on a [`Frontier`], and a position's level is its cost.
//!
//! Counting adds about 150 bytes to each open position.

use super::frontier::{Frontier, Node, Repeats, facing};
use crate::engines::{Aim, Outcome, SearchEngine, Space, Standing, Status, Turn};
use crate::{Halt, Limit, tuning};
use fewest_model::{Cost, Proof};
use fewest_task::reports::answer::{Counts, Found};
use fewest_task::reports::event::Method;
use fewest_task::resources::budget::{Reservation, Work};
use fewest_task::resources::context::{Context, locked};
use fewest_task::store::NodeId;
use fewest_task::{PackedSpace, Transitions};
use foldhash::HashMap;
use num_bigint::BigUint;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// How many cheapest ways there are of each number of steps.
type Ways = Vec<(u64, BigUint)>;
const WAYS_BYTES: usize = 150;

pub(crate) struct Dijkstra<'a> {
    space: &'a Space<'a>,
    context: &'a Context,
    /// From the start, and perhaps from the goals.
    sides: Vec<Frontier<'a>>,
    least_step: Cost,
    /// When counting: for each open position, its cost and the ways to it at that cost.
    ways: Option<HashMap<NodeId, (Cost, Ways)>>,
    ways_memory: Reservation,
    /// The cheapest meeting so far: its cost or else `Cost::MAX`, and the keys of its way.
    best: (Cost, Vec<u64>),
    standing: Standing,
}

impl<'a> Dijkstra<'a> {
    pub fn new(space: &'a Space<'a>, aim: Aim, context: &'a Context) -> Result<Self, Limit> {
        // Counts by length come from one side alone.
        let far_end = space.backward.zip(space.goals).filter(|_| aim == Aim::Path);
        let (mut sides, mut roots) = (Vec::new(), Vec::new());
        for (machine, keys) in [(space.machine, space.start)].into_iter().chain(far_end) {
            let mut steps = PackedSpace::new(machine, Arc::clone(&space.symmetry));
            if aim == Aim::Count {
                steps = steps.for_counting();
            }
            let keys = steps.key(keys, context);
            sides.push(Frontier::new(
                Arc::new(steps),
                &keys,
                Repeats::Reopened,
                context,
            )?);
            roots.push(keys);
        }
        let start = |side: &Frontier| side.tree.find(&roots[0]);
        let (root, met) = (start(&sides[0]), sides.get(1).and_then(start));
        let one_way = |root| HashMap::from_iter([(root, (0, vec![(0, 1u8.into())]))]);
        Ok(Self {
            space,
            context,
            least_step: space.machine.least_cost(),
            ways: root.filter(|_| aim == Aim::Count).map(one_way),
            ways_memory: context.empty_reservation(),
            best: (met.map_or(Cost::MAX, |_| 0), roots.swap_remove(0)),
            standing: Standing {
                searched: sides.iter().map(|side| side.tree.len() as u64).sum(),
                ..Standing::default()
            },
            sides,
        })
    }

    /// Some of the cheapest open positions. They lie less than a step apart, so none can make
    /// another cheaper.
    fn take(&mut self, side: usize, level: Cost) -> Result<Vec<Node>, Limit> {
        self.standing.work += tuning::WORK_PER_ROUND / 4;
        let side = &mut self.sides[side];
        side.take(
            side.round_size(),
            level + self.least_step,
            &mut self.standing,
        )
    }

    /// Expands `nodes` of one side, and notes where they meet the other and the ways that they add.
    fn expand(&mut self, side: usize, nodes: &[Node]) -> Result<Outcome, Halt> {
        let ((own, other), is_counting) = (facing(&mut self.sides, side), self.ways.is_some());
        // When counting: the successors' keys, and their parents and costs. Their order is no matter.
        let steps = Mutex::new((Vec::<u64>::new(), Vec::new()));
        let finish = own.expand(nodes, &mut self.standing, &|successors| {
            successors.retain(|cost, known| cost < known || is_counting && cost == known);
            let all = 0..successors.len();
            for index in all.clone() {
                successors.open(index, (successors.cost(index), 0));
            }
            if let Some(other) = other {
                successors.meet(&Vec::from_iter(all), other, None);
            } else if is_counting {
                let (keys, arrivals) = &mut *locked(&steps);
                keys.extend(&successors.batch.keys);
                arrivals.extend(all.map(|at| (successors.parent(at).0, successors.cost(at))));
            }
            Ok(())
        })?;
        if let Some((finish, other)) = finish.filter(|it| it.cost < self.best.0).zip(other) {
            self.best = (finish.cost, own.way_through(finish, other, None, side == 1));
        }
        if let Some(ways) = &mut self.ways {
            let (keys, arrivals) = &*locked(&steps);
            self.standing.work += tuning::WORK_PER_STORED_POSITION * arrivals.len() as Work;
            self.ways_memory
                .resize((ways.len() + arrivals.len()) * WAYS_BYTES)?;
            let taken = HashMap::from_iter(nodes.iter().filter_map(|it| ways.remove_entry(&it.0)));
            for (key, (parent, cost)) in keys.chunks_exact(own.space.words()).zip(arrivals) {
                if let Some((node, from)) = own.tree.find(key).zip(taken.get(parent)) {
                    add_step(
                        ways.entry(node).or_insert((*cost, Vec::new())),
                        *cost,
                        &from.1,
                    );
                }
            }
        }
        Ok(Outcome::Paused)
    }

    fn goals_among(&self, nodes: &[Node]) -> Result<Vec<Node>, Halt> {
        let near = &self.sides[0];
        let (mut generator, mut goals) = (near.space.generator(self.context), Vec::new());
        for &node in nodes {
            goals.extend(generator.is_goal(near.tree.key(node.0))?.then_some(node));
        }
        Ok(goals)
    }

    fn solved(&self, way: &[u64]) -> Result<Outcome, Halt> {
        let (space, start) = (&self.sides[0].space, self.space.start);
        let solution = space.solution(start, way, self.context)?;
        Ok(Outcome::Found(Found::Solution(solution)))
    }

    fn round_from_start(&mut self) -> Result<Outcome, Halt> {
        let Some(level) = self.sides[0].level() else {
            return Ok(Outcome::Exhausted);
        };
        self.standing.lower_bound = level;
        let mut nodes = self.take(0, level)?;
        let Some(&(goal, cost)) = self.goals_among(&nodes)?.first() else {
            return self.expand(0, &nodes);
        };
        let Some(ways) = self.ways.take() else {
            return self.solved(&self.sides[0].tree.chain(goal));
        };
        while self.sides[0].level() == Some(cost) {
            nodes.extend(self.take(0, cost)?);
        }
        nodes.retain(|node| node.1 == cost);
        let (goals, mut by_length) = (self.goals_among(&nodes)?, BTreeMap::new());
        for (steps, count) in goals.iter().flat_map(|goal| &ways[&goal.0].1) {
            *by_length.entry(*steps).or_default() += count;
        }
        Ok(Outcome::Found(Found::Counts(Counts { cost, by_length })))
    }

    /// The first meeting need not be the cheapest: only the two fronts together can prove that. A way
    /// on which they have not met passes an open position of each, and those are a step or more apart.
    fn round_from_either_end(&mut self) -> Result<Outcome, Halt> {
        let levels = [0, 1].map(|side| self.sides[side].level().unwrap_or(Cost::MAX));
        let unmet = levels
            .into_iter()
            .fold(self.least_step, Cost::saturating_add);
        match self.best.0 {
            Cost::MAX if unmet == Cost::MAX => return Ok(Outcome::Exhausted),
            best if unmet >= best => return self.solved(&self.best.1),
            _ => self.standing.lower_bound = unmet,
        }
        let side = usize::from(self.sides[1].tree.len() < self.sides[0].tree.len());
        let nodes = self.take(side, levels[side])?;
        self.expand(side, &nodes)
    }
}

/// Adds the ways that are `arriving` by one more step at `cost`, unless cheaper ones are known.
fn add_step((least, ways): &mut (Cost, Ways), cost: Cost, arriving: &Ways) {
    if cost < *least {
        (*least, *ways) = (cost, Vec::new());
    }
    for (steps, count) in arriving.iter().filter(|_| cost == *least) {
        match ways.iter_mut().find(|entry| entry.0 == steps + 1) {
            Some(entry) => entry.1 += count,
            None => ways.push((steps + 1, count.clone())),
        }
    }
}

impl SearchEngine for Dijkstra<'_> {
    fn method(&self) -> Method {
        match self.sides.len() {
            1 => Method::Dijkstra,
            _ => Method::BidirectionalDijkstra,
        }
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let mut outcome = Outcome::Paused;
        while matches!(outcome, Outcome::Paused) && self.standing.work < turn.until {
            outcome = match self.sides.len() {
                1 => self.round_from_start()?,
                _ => self.round_from_either_end()?,
            };
        }
        let searched = self.standing.searched;
        Ok(outcome.status(Proof::Exhausted { searched }))
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
