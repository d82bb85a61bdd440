//! The core of every best-first search: a tree of the positions that it has reached, and an open
//! list of those that wait to be expanded. A*, greedy search, Dijkstra's algorithm, BAE* and the
//! stages differ only in the priority that they give to a successor, and in when they stop.
//!
//! A search goes in rounds. It takes the best few open positions, threads expand them, and the tree
//! takes in their successors in a fixed order, so the number of threads changes nothing.
//!
//! A position in the tree costs its key and about 28 bytes. An open one costs 8 bytes more, or,
//! where repeats are [deferred](Repeats::Deferred), only its key and those 8 bytes.

use crate::engines::Standing;
use crate::{Halt, Limit, tuning};
use fastrand::Rng;
use fewest_model::Cost;
use fewest_task::key::nth;
use fewest_task::resources::budget::{Reservation, Work};
use fewest_task::resources::context::Context;
use fewest_task::store::{Arrival, Candidates, NO_PARENT, NodeId, SearchTree, grow};
use fewest_task::{Batch, Generator, Symmetry, Transitions};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a list of open positions costs beside its entries.
const BYTES_PER_LIST: usize = 100;

/// The lowest goes first, and among equals the newest. Its first part is called its *level*.
pub(super) type Priority = (Cost, u32);

/// A position in the tree, with its cost.
pub(super) type Node = (NodeId, Cost);

/// What becomes of a position that is reached again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    Dropped,
    /// It is opened again if the new way is cheaper.
    Reopened,
    /// Open positions wait outside the tree, and a repeat is dropped only when its turn comes. That
    /// is quicker where most are never expanded. Their costs must fit in 32 bits.
    Deferred,
}

pub(super) struct Frontier<'a> {
    pub space: Arc<dyn Transitions + 'a>,
    pub tree: SearchTree,
    /// How many positions it has taken from the open list: in all, and when a level last ran out.
    pub taken: usize,
    pub taken_below_level: usize,
    context: &'a Context,
    repeats: Repeats,
    /// An [`entry`] for each open node. A deferred position has its key, and then an entry with
    /// its own cost and its parent's node.
    open: BTreeMap<Priority, Vec<u64>>,
    memory: Reservation,
    /// How far down the open list the present dive has come.
    dive: Option<Priority>,
    random: Rng,
}

/// The low 32 bits of a cost, and a node.
fn entry(node: NodeId, cost: Cost) -> u64 {
    cost << 32 | u64::from(node)
}

/// A step that ends a solution, or that meets a search from the other end.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Finish {
    /// That of the whole solution.
    pub cost: Cost,
    parent: NodeId,
    key: Vec<u64>,
}

impl<'a> Frontier<'a> {
    /// `roots` are keys of `space`. They are open, at level 0.
    pub fn new(
        space: Arc<dyn Transitions + 'a>,
        roots: &[u64],
        repeats: Repeats,
        context: &'a Context,
    ) -> Result<Self, Limit> {
        let words = space.words();
        let mut frontier = Self {
            tree: SearchTree::new(words, context)?,
            space,
            taken: 0,
            taken_below_level: 0,
            context,
            repeats,
            open: BTreeMap::new(),
            memory: context.empty_reservation(),
            dive: None,
            random: Rng::with_seed(0),
        };
        let mut rated = Rated::default();
        for (index, key) in roots.chunks_exact(words).enumerate() {
            rated.open(repeats, index, key, (0, NO_PARENT, (0, 0)));
        }
        frontier.queue_all(rated.lists)?;
        frontier.insert(&[Candidates::new(roots, words, words, &rated.arrivals)])?;
        Ok(frontier)
    }

    /// The lowest level of any open position.
    pub fn level(&self) -> Option<Cost> {
        self.open.keys().next().map(|priority| priority.0)
    }

    /// A round grows with the search, so that going too far in the last one wastes little.
    pub fn round_size(&self) -> usize {
        (self.taken / tuning::EXPANSIONS_PER_ROUND_SIZE)
            .clamp(tuning::SMALLEST_ROUND, tuning::LARGEST_ROUND)
            .min(1 + self.context.memory() / 65536 / self.space.words())
    }

    /// Takes up to `count` of the best open positions whose levels are below `limit`, and gives
    /// those that are no repeats, the lowest level first.
    pub fn take(
        &mut self,
        count: usize,
        limit: Cost,
        standing: &mut Standing,
    ) -> Result<Vec<Node>, Limit> {
        let (words, is_deferred) = (self.space.words(), self.repeats == Repeats::Deferred);
        let stride = if is_deferred { words + 1 } else { 1 };
        let mut entries = Vec::new();
        while let wanted @ 1.. = count * stride - entries.len()
            && let Some((&priority, list)) = self.open.iter_mut().next()
            && priority.0 < limit
        {
            entries.extend(list.drain(list.len().saturating_sub(wanted)..));
            self.release(priority)?;
        }
        if self.level().is_none_or(|level| level >= limit) {
            self.taken_below_level = self.taken;
        }
        if !is_deferred {
            return Ok(self.still_open(&entries));
        }
        let jobs = Vec::from_iter(entries.chunks(4096 * stride));
        let candidates = self.context.run_jobs(jobs.len(), |job| {
            let arrival = |own: &[u64]| (own[words] >> 32, own[words] as NodeId, ());
            let arrivals = (0..).zip(jobs[job].chunks_exact(stride).map(arrival));
            Candidates::new(jobs[job], words, stride, &Vec::from_iter(arrivals))
        });
        let as_nodes = |new: Vec<_>| Vec::from_iter(new.iter().map(|&(id, cost, ())| (id, cost)));
        let nodes = self
            .tree
            .insert(&candidates, false, self.context, as_nodes)?
            .concat();
        self.taken += nodes.len();
        standing.searched += nodes.len() as u64;
        standing.work += tuning::WORK_PER_LOOKUP * (entries.len() / stride) as Work;
        Ok(nodes)
    }

    /// Takes the next `count` positions of a dive, which begins at a random priority and takes the
    /// newest positions of each lower one (compare Xie and others 2014). Repeats must not be deferred.
    pub fn dive(&mut self, count: usize) -> Result<Vec<Node>, Limit> {
        let below = |above| self.open.range(..above).next_back().map(|list| *list.0);
        let onward = self.dive.and_then(below);
        self.dive = onward.or_else(|| self.random.choice(self.open.keys()).copied());
        let Some(priority) = self.dive else {
            return Ok(Vec::new());
        };
        let list = self.open.entry(priority).or_default();
        let end = onward.map_or_else(|| self.random.usize(1..=list.len()), |_| list.len());
        let newest = (end.saturating_sub(count)..end).rev();
        let entries = Vec::from_iter(newest.map(|index| list.swap_remove(index)));
        self.release(priority)?;
        Ok(self.still_open(&entries))
    }

    /// Takes all open positions of the best priority, and gives its second part, if it is at `level`.
    pub fn take_list(&mut self, level: Cost) -> Result<Option<(u32, Vec<Node>)>, Limit> {
        let first = self.open.iter_mut().next();
        let Some((&priority, list)) = first.filter(|first| first.0.0 == level) else {
            return Ok(None);
        };
        let entries = list.clone();
        list.clear();
        self.release(priority)?;
        Ok(Some((priority.1, self.still_open(&entries))))
    }

    pub fn open_again(&mut self, (node, cost): Node, priority: Priority) -> Result<(), Limit> {
        self.list(priority, 1)?.push(entry(node, cost));
        Ok(())
    }

    /// Forgets the open positions of `level` and above.
    pub fn drop_from(&mut self, level: Cost) -> Result<(), Limit> {
        while let Some((&priority, list)) = self.open.range_mut((level, 0)..).next() {
            list.clear();
            self.release(priority)?;
        }
        Ok(())
    }

    /// The nodes of `entries`, less those to which a cheaper way has been found since.
    fn still_open(&mut self, entries: &[u64]) -> Vec<Node> {
        self.taken += entries.len();
        let tree = &self.tree;
        entries.iter().for_each(|&own| tree.prefetch(own as NodeId));
        let node = |&own: &u64| {
            let (id, cost) = (own as NodeId, tree.cost(own as NodeId));
            (entry(id, cost) == own).then_some((id, cost))
        };
        entries.iter().filter_map(node).collect()
    }

    /// Gives back the memory of a list that is empty, or long and mostly unused.
    fn release(&mut self, priority: Priority) -> Result<(), Limit> {
        let list = self.open.entry(priority).or_default();
        let mut freed = 0;
        if list.is_empty() {
            freed = BYTES_PER_LIST + 8 * list.capacity();
            self.open.remove(&priority);
        } else if list.capacity() > 2 * list.len() + (1 << 16) {
            freed = 8 * list.capacity();
            list.shrink_to_fit();
            freed -= 8 * list.capacity();
        }
        self.memory.resize(self.memory.bytes() - freed)
    }

    /// The open list for `priority`, with room for `more` words.
    fn list(&mut self, priority: Priority, more: usize) -> Result<&mut Vec<u64>, Limit> {
        let list = self.open.entry(priority).or_default();
        if list.capacity() == 0 {
            self.memory.grow(BYTES_PER_LIST)?;
        }
        grow(list, more, &mut self.memory)?;
        Ok(list)
    }

    fn queue_all(&mut self, lists: Vec<(Priority, Vec<u64>)>) -> Result<(), Limit> {
        for (priority, words) in lists {
            self.list(priority, words.len())?.extend(words);
        }
        Ok(())
    }

    /// Puts `candidates` in the tree, and opens those that it takes.
    fn insert(&mut self, candidates: &[Candidates<Priority>]) -> Result<(), Limit> {
        let sorted = |mut new: Vec<(NodeId, Cost, Priority)>| {
            new.sort_by_key(|node| node.2);
            new
        };
        let reopens = self.repeats == Repeats::Reopened;
        let shards = self
            .tree
            .insert(candidates, reopens, self.context, sorted)?;
        for new in shards {
            for alike in new.chunk_by(|a, b| a.2 == b.2) {
                let entries = alike.iter().map(|node| entry(node.0, node.1));
                self.list(alike[0].2, alike.len())?.extend(entries);
            }
        }
        Ok(())
    }

    /// Expands `nodes` in a few jobs. `rate` says which of each job's successors to open. It gives
    /// the cheapest finish that `rate` noted.
    pub fn expand(
        &mut self,
        nodes: &[Node],
        standing: &mut Standing,
        rate: &(dyn Fn(&mut Successors) -> Result<(), Halt> + Sync),
    ) -> Result<Option<Finish>, Halt> {
        let (space, tree, context) = (&*self.space, &self.tree, self.context);
        let (words, repeats) = (space.words(), self.repeats);
        let jobs = Vec::from_iter(nodes.chunks((nodes.len() / 8).clamp(16, 256)));
        let expansions = context.run_jobs(jobs.len(), |job| {
            context.check()?;
            let (nodes, mut keys) = (jobs[job], Vec::with_capacity(jobs[job].len() * words));
            nodes.iter().for_each(|node| keys.extend(tree.key(node.0)));
            let (mut generator, mut batch) = (space.generator(context), Batch::default());
            let mut successors = Successors {
                work: generator.expand(&keys, &mut batch)? + 4 * nodes.len() as Work,
                tree,
                nodes,
                generator,
                batch,
                words,
                repeats,
                rated: Rated::default(),
            };
            rate(&mut successors)?;
            let arrivals = std::mem::take(&mut successors.rated.arrivals);
            let found = Candidates::new(&successors.batch.keys, words, words, &arrivals);
            Ok::<_, Halt>((found, successors.rated, successors.work))
        });
        let (mut candidates, mut finishes) = (Vec::new(), Vec::new());
        let mut memory = context.empty_reservation();
        for expansion in expansions {
            let (found, rated, work) = expansion?;
            memory.grow(found.len() * (64 + 16 * words))?;
            standing.work += work + found.len() as Work * tuning::WORK_PER_STORED_POSITION;
            candidates.extend((found.len() > 0).then_some(found));
            finishes.extend(rated.finish);
            self.queue_all(rated.lists)?;
        }
        let before = self.tree.len();
        self.insert(&candidates)?;
        standing.searched += (self.tree.len() - before) as u64;
        Ok(finishes.into_iter().min())
    }

    /// The keys from a root to `finish`.
    pub fn way(&self, finish: Finish) -> Vec<u64> {
        [self.tree.chain(finish.parent), finish.key].concat()
    }

    /// The keys from the start to a goal, where `finish` [meets](Successors::meet) `other`.
    pub fn way_through(
        &self,
        mut finish: Finish,
        other: &SearchTree,
        mirror: Option<&Symmetry>,
        is_backward: bool,
    ) -> Vec<u64> {
        mirror.inspect(|mirror| mirror.reflect(&mut finish.key));
        let own = self.tree.chain(finish.parent);
        let mut theirs = other.chain(other.find(&finish.key).expect("they met there"));
        mirror.inspect(|mirror| mirror.reflect(&mut theirs));
        let [first, last] = match is_backward {
            true => [theirs, own],
            false => [own, theirs],
        };
        let onward = last.rchunks_exact(self.space.words()).flatten();
        first.iter().chain(onward).copied().collect()
    }
}

/// One of `sides`, and the tree of the other if there are two.
pub(super) fn facing<'s, 'a>(
    sides: &'s mut [Frontier<'a>],
    side: usize,
) -> (&'s mut Frontier<'a>, Option<&'s SearchTree>) {
    match (sides, side) {
        ([own, other], 0) | ([other, own], _) => (own, Some(&other.tree)),
        (sides, _) => (&mut sides[0], None),
    }
}

/// What has been decided about the successors of one job.
#[derive(Default)]
struct Rated {
    /// Those bound for the tree, each after its index.
    arrivals: Vec<(u32, Arrival<Priority>)>,
    /// What goes straight to the open list.
    lists: Vec<(Priority, Vec<u64>)>,
    finish: Option<Finish>,
}

impl Rated {
    #[inline(always)]
    fn list(&mut self, priority: Priority) -> &mut Vec<u64> {
        let known = self.lists.iter().position(|list| list.0 == priority);
        let place = known.unwrap_or_else(|| {
            self.lists.push((priority, Vec::with_capacity(32)));
            self.lists.len() - 1
        });
        &mut self.lists[place].1
    }

    #[inline(always)]
    fn open(&mut self, repeats: Repeats, index: usize, key: &[u64], arrival: Arrival<Priority>) {
        if repeats == Repeats::Deferred {
            let list = self.list(arrival.2);
            key.iter().for_each(|&word| list.push(word));
            list.push(entry(arrival.1, arrival.0));
        } else {
            self.arrivals.push((index as u32, arrival));
        }
    }
}

/// The successors of one job's `nodes`, for a search to rate. Those that it does not open are dropped.
pub(super) struct Successors<'r> {
    pub tree: &'r SearchTree,
    pub nodes: &'r [Node],
    pub generator: Box<dyn Generator + 'r>,
    pub batch: Batch,
    pub work: Work,
    words: usize,
    repeats: Repeats,
    rated: Rated,
}

impl Successors<'_> {
    pub fn len(&self) -> usize {
        self.batch.costs.len()
    }

    #[inline(always)]
    pub fn key(&self, index: usize) -> &[u64] {
        nth(&self.batch.keys, self.words, index)
    }

    #[inline(always)]
    pub fn parent(&self, index: usize) -> Node {
        self.nodes[self.batch.sources[index] as usize]
    }

    /// The cost from a root.
    #[inline(always)]
    pub fn cost(&self, index: usize) -> Cost {
        self.parent(index).1 + Cost::from(self.batch.costs[index])
    }

    pub fn is_goal(&mut self, index: usize) -> Result<bool, Halt> {
        self.generator
            .is_goal(nth(&self.batch.keys, self.words, index))
    }

    /// Leaves out those that the tree would not take, so that no work is spent on rating them.
    pub fn drop_repeats(&mut self) {
        let reopens = self.repeats == Repeats::Reopened;
        self.retain(|cost, known| known == Cost::MAX || reopens && cost < known);
    }

    /// `keep` is given each one's cost, and that which the tree has for it or else `Cost::MAX`.
    pub fn retain(&mut self, keep: impl Fn(Cost, Cost) -> bool) {
        self.work += tuning::WORK_PER_LOOKUP * self.len() as Work;
        let known = self.tree.costs_of(&self.batch.keys).into_iter().enumerate();
        let kept = Vec::from_iter(known.map(|(index, known)| keep(self.cost(index), known)));
        self.batch.retain(|index, _| kept[index]);
    }

    #[inline(always)]
    pub fn open(&mut self, index: usize, priority: Priority) {
        let arrival = (self.cost(index), self.parent(index).0, priority);
        let key = nth(&self.batch.keys, self.words, index);
        self.rated.open(self.repeats, index, key, arrival);
    }

    /// Has one of `nodes` expanded again later. Repeats must not be deferred.
    pub fn postpone(&mut self, (node, cost): Node, priority: Priority) {
        self.rated.list(priority).push(entry(node, cost));
    }

    /// Notes a solution that goes on from this successor at a further cost of `rest`.
    pub fn finish(&mut self, index: usize, rest: Cost) {
        let cost = self.cost(index) + rest;
        if self
            .rated
            .finish
            .as_ref()
            .is_none_or(|best| cost < best.cost)
        {
            let (parent, key) = (self.parent(index).0, self.key(index).to_vec());
            self.rated.finish = Some(Finish { cost, parent, key });
        }
    }

    /// Notes a finish for each of `indices` that `other` has reached from the other end. With a
    /// `mirror`, a search from the start stands for that.
    pub fn meet(&mut self, indices: &[usize], other: &SearchTree, mirror: Option<&Symmetry>) {
        let mut keys = Vec::with_capacity(indices.len() * self.words);
        indices
            .iter()
            .for_each(|&index| keys.extend(self.key(index)));
        mirror.inspect(|mirror| mirror.reflect(&mut keys));
        self.work += indices.len() as Work;
        for (&index, rest) in indices.iter().zip(other.costs_of(&keys)) {
            if rest != Cost::MAX {
                self.finish(index, rest);
            }
        }
    }
}
