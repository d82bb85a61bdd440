//! The positions that a best-first search has reached, each with its cost and its parent.
//!
//! They are split by hash into shards that threads fill without locks, in a fixed order. A position
//! costs its key and about 24 bytes.

use crate::Limit;
use crate::budget::Budget;
use crate::context::{Context, locked};
use crate::cpu::prefetch;
use crate::key::hash;
use crate::store::{BudgetedVec, KeySet};
use std::num::NonZero;
use std::sync::Mutex;

const SHARDS: usize = 16;

/// A position's number in its shard, times [`SHARDS`], plus the shard.
pub(crate) type NodeId = u32;

pub(crate) struct SearchTree {
    words: usize,
    shards: Vec<Shard>,
}

struct Shard {
    keys: KeySet,
    /// The cost, and the parent.
    links: BudgetedVec<(u32, Option<NonZero<NodeId>>)>,
}

/// Positions on their way into the tree, by shard. Each has a cost, a parent and a tag.
pub(crate) struct Candidates<T>([Bin<T>; SHARDS]);

type Bin<T> = (Vec<u64>, Vec<(u32, Option<NodeId>, T)>);

impl<T> Candidates<T> {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| Default::default()))
    }

    #[inline]
    pub fn push(&mut self, key: &[u64], cost: u32, parent: Option<NodeId>, tag: T) {
        let (keys, links) = &mut self.0[shard_of(key)];
        key.iter().for_each(|&word| keys.push(word));
        links.push((cost, parent, tag));
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|bin| bin.1.len()).sum()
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
    fn link(&self, node: NodeId) -> &(u32, Option<NonZero<NodeId>>) {
        &self.shards[node as usize % SHARDS].links[node as usize / SHARDS]
    }

    #[inline]
    pub fn cost(&self, node: NodeId) -> u32 {
        self.link(node).0
    }

    #[inline]
    pub fn prefetch(&self, node: NodeId) {
        prefetch(self.link(node));
        prefetch(&self.key(node)[0]);
    }

    /// The cost of each of `keys`, or `u32::MAX` where it is new.
    pub fn costs_of(&self, keys: &[u64]) -> impl Iterator<Item = u32> {
        let keys = keys.chunks_exact(self.words);
        keys.clone()
            .for_each(|key| self.shards[shard_of(key)].keys.prefetch(key));
        keys.map(|key| {
            let shard = &self.shards[shard_of(key)];
            shard
                .keys
                .find(key)
                .map_or(u32::MAX, |number| shard.links[number].0)
        })
    }

    /// The keys from the root to `node`.
    pub fn chain(&self, node: NodeId) -> Vec<u64> {
        let parent = |&node: &NodeId| self.link(node).1.map(|parent| parent.get() - 1);
        let nodes = Vec::from_iter(std::iter::successors(Some(node), parent));
        nodes
            .iter()
            .rev()
            .flat_map(|&node| self.key(node))
            .copied()
            .collect()
    }

    /// Takes in the candidates that are new or, if it `reopens`, cheaper than before. For each
    /// shard, `file` is given those: each as its node, its cost and its tag.
    pub fn insert<T: Copy + Sync, R: Send>(
        &mut self,
        all: &[Candidates<T>],
        reopens: bool,
        context: &Context,
        file: impl Fn(Vec<(NodeId, u32, T)>) -> R + Sync,
    ) -> Result<Vec<R>, Limit> {
        let shards = Vec::from_iter(self.shards.iter_mut().map(Mutex::new));
        let insert = |index: usize| {
            let Shard { keys, links } = &mut **locked(&shards[index]);
            let (mut numbers, mut taken) = (Vec::new(), Vec::new());
            for (new_keys, _) in all
                .iter()
                .map(|candidates| &candidates.0[index])
                .filter(|bin| !bin.0.is_empty())
            {
                keys.insert_all(new_keys, &mut numbers)?;
            }
            if keys.len() >= NodeId::MAX as usize / SHARDS {
                return Err(Limit::Memory);
            }
            for (&number, &(cost, parent, tag)) in numbers
                .iter()
                .zip(all.iter().flat_map(|candidates| &candidates.0[index].1))
            {
                let link = (cost, parent.and_then(|parent| NonZero::new(parent + 1)));
                match links.get_mut(number as usize) {
                    None => links.push(link)?,
                    Some(known) if reopens && cost < known.0 => *known = link,
                    Some(_) => continue,
                }
                taken.push((number * SHARDS as u32 + index as u32, cost, tag));
            }
            Ok(file(taken))
        };
        match all.len() {
            1 => (0..SHARDS).map(insert).collect(),
            _ => context.run_jobs(SHARDS, insert).into_iter().collect(),
        }
    }
}
