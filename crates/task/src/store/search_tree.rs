//! The positions that a best-first search has reached, each with its cost and its parent.
//!
//! They are split by hash into shards that threads fill without locks, in a fixed order. A position
//! costs its key and about 28 bytes.

use crate::key::{by_width, hash, width};
use crate::resources::budget::Budget;
use crate::resources::context::{Context, locked};
use crate::resources::cpu::prefetch;
use crate::store::{BudgetedVec, KeySet};
use fewest_model::{Cost, Limit};
use std::ops::Range;
use std::sync::Mutex;

const SHARDS: usize = 16;

/// A position's number in its shard, times [`SHARDS`], plus the shard.
pub type NodeId = u32;

/// The parent of a root.
pub const NO_PARENT: NodeId = NodeId::MAX;

pub struct SearchTree {
    words: usize,
    shards: Vec<Shard>,
}

struct Shard {
    keys: KeySet,
    links: BudgetedVec<Link>,
}

/// Packed, so that it takes 12 bytes and not 16.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Link {
    cost: Cost,
    parent: NodeId,
}

/// A position on its way into the tree: its cost, its parent and a tag.
pub type Arrival<T> = (Cost, NodeId, T);

/// Such positions, in order of their shards.
pub struct Candidates<T> {
    keys: Vec<u64>,
    arrivals: Vec<Arrival<T>>,
    /// Where each shard's begin, and at the end their number.
    firsts: [u32; SHARDS + 1],
}

impl<T: Copy> Candidates<T> {
    /// Each arrival comes with the index of its key among `keys`, which are `stride` words apart.
    pub fn new(keys: &[u64], words: usize, stride: usize, arrivals: &[(u32, Arrival<T>)]) -> Self {
        by_width!(words, N => Self::sorted::<N>(keys, words, stride, arrivals))
    }

    fn sorted<const N: usize>(
        keys: &[u64],
        words: usize,
        stride: usize,
        arrivals: &[(u32, Arrival<T>)],
    ) -> Self {
        let (words, mut firsts) = (width::<N>(words), [0; SHARDS + 1]);
        let key = |index: u32| &keys[index as usize * stride..][..words];
        let shards = Vec::from_iter(
            arrivals
                .iter()
                .map(|arrival| shard_of(key(arrival.0)) as u8),
        );
        shards
            .iter()
            .for_each(|&shard| firsts[usize::from(shard) % SHARDS + 1] += 1);
        (0..SHARDS).for_each(|shard| firsts[shard + 1] += firsts[shard]);
        let mut sorted = Self {
            keys: vec![0; arrivals.len() * words],
            arrivals: arrivals.iter().map(|arrival| arrival.1).collect(),
            firsts,
        };
        for (&(index, arrival), shard) in arrivals.iter().zip(shards) {
            let place = &mut firsts[usize::from(shard) % SHARDS];
            sorted.keys[*place as usize * words..][..words].copy_from_slice(key(index));
            sorted.arrivals[*place as usize] = arrival;
            *place += 1;
        }
        sorted
    }

    pub fn len(&self) -> usize {
        self.arrivals.len()
    }

    fn of_shard(&self, shard: usize) -> Range<usize> {
        self.firsts[shard] as usize..self.firsts[shard + 1] as usize
    }
}

#[inline(always)]
fn shard_of(key: &[u64]) -> usize {
    (hash(key) >> 56) as usize % SHARDS
}

impl SearchTree {
    pub fn new(words: usize, budget: &Budget) -> Result<Self, Limit> {
        let shard = |_| {
            Ok(Shard {
                keys: KeySet::new(words, budget)?,
                links: BudgetedVec::new(budget)?,
            })
        };
        Ok(Self {
            words,
            shards: (0..SHARDS).map(shard).collect::<Result<_, Limit>>()?,
        })
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.links.len()).sum()
    }

    #[inline]
    pub fn key(&self, node: NodeId) -> &[u64] {
        self.shards[node as usize % SHARDS]
            .keys
            .key(node as usize / SHARDS)
    }

    #[inline]
    fn link(&self, node: NodeId) -> &Link {
        &self.shards[node as usize % SHARDS].links[node as usize / SHARDS]
    }

    #[inline]
    pub fn cost(&self, node: NodeId) -> Cost {
        self.link(node).cost
    }

    #[inline]
    pub fn prefetch(&self, node: NodeId) {
        prefetch(self.link(node));
        prefetch(&self.key(node)[0]);
    }

    /// The cost of each of `keys`, or `Cost::MAX` where it is new.
    pub fn costs_of(&self, keys: &[u64]) -> Vec<Cost> {
        by_width!(self.words, N => self.costs_by_width::<N>(keys))
    }

    /// In passes, so that the waits for memory overlap.
    fn costs_by_width<const N: usize>(&self, keys: &[u64]) -> Vec<Cost> {
        let (words, mut costs) = (
            width::<N>(self.words),
            Vec::with_capacity(keys.len() / self.words),
        );
        for group in keys.chunks(64 * words) {
            let each = || {
                group
                    .chunks_exact(words)
                    .map(|key| (key, &self.shards[shard_of(key)]))
            };
            each().for_each(|(key, shard)| shard.keys.prefetch(key));
            for (key, shard) in each() {
                if let Some(number) = shard.keys.first_candidate(key) {
                    prefetch(&shard.keys.key(number)[0]);
                    prefetch(&shard.links[number]);
                }
            }
            costs.extend(each().map(|(key, shard)| {
                shard
                    .keys
                    .find(key)
                    .map_or(Cost::MAX, |number| shard.links[number].cost)
            }));
        }
        costs
    }

    pub fn find(&self, key: &[u64]) -> Option<NodeId> {
        let shard = shard_of(key);
        Some((self.shards[shard].keys.find(key)? * SHARDS + shard) as NodeId)
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        Some(self.link(node).parent).filter(|&parent| parent != NO_PARENT)
    }

    /// The keys from the root to `node`.
    pub fn chain(&self, node: NodeId) -> Vec<u64> {
        let nodes = Vec::from_iter(std::iter::successors(Some(node), |&node| self.parent(node)));
        nodes
            .iter()
            .rev()
            .flat_map(|&node| self.key(node))
            .copied()
            .collect()
    }

    /// Takes in the candidates that are new or, if it `reopens`, cheaper than before. For each
    /// shard that has any, `file` is given those: each as its node, its cost and its tag.
    pub fn insert<T: Copy + Sync, R: Send>(
        &mut self,
        all: &[Candidates<T>],
        reopens: bool,
        context: &Context,
        file: impl Fn(Vec<(NodeId, Cost, T)>) -> R + Sync,
    ) -> Result<Vec<R>, Limit> {
        let words = self.words;
        let shards = Vec::from_iter(self.shards.iter_mut().map(Mutex::new));
        let count = |index| {
            all.iter()
                .map(|some| some.of_shard(index).len())
                .sum::<usize>()
        };
        let insert = |index: usize| {
            let Shard { keys, links } = &mut **locked(&shards[index]);
            let count = count(index);
            let (mut numbers, mut taken) = (Vec::with_capacity(count), Vec::with_capacity(count));
            let mut new_keys = Vec::with_capacity(count * words);
            for some in all {
                let own = some.of_shard(index);
                new_keys.extend_from_slice(&some.keys[own.start * words..own.end * words]);
            }
            keys.insert_all(&new_keys, &mut numbers)?;
            numbers
                .iter()
                .filter_map(|&number| links.get(number as usize))
                .filter(|_| reopens)
                .for_each(prefetch);
            if keys.len() >= NodeId::MAX as usize / SHARDS {
                return Err(Limit::Memory);
            }
            for (&number, &(cost, parent, tag)) in numbers.iter().zip(
                all.iter()
                    .flat_map(|some| &some.arrivals[some.of_shard(index)]),
            ) {
                let link = Link { cost, parent };
                match links.get_mut(number as usize) {
                    None => links.push(link)?,
                    Some(known) if reopens && cost < known.cost => *known = link,
                    Some(_) => continue,
                }
                taken.push((number * SHARDS as u32 + index as u32, cost, tag));
            }
            Ok(file(taken))
        };
        let busy = Vec::from_iter((0..SHARDS).filter(|&index| count(index) > 0));
        match all.len() {
            1 => busy.into_iter().map(insert).collect(),
            _ => (context
                .run_jobs(busy.len(), |job| insert(busy[job]))
                .into_iter())
            .collect(),
        }
    }
}
