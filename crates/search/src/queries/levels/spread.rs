//! A fixed number of levels, kept as even over their costs as what is offered allows.

use super::Wanted;
use fastrand::Rng;
use fewest_model::Cost;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

/// Once it is full, a level comes in only in place of one whose cost has too many or, for the
/// hardest, in place of the easiest.
pub struct Spread<T> {
    count: usize,
    hardest: bool,
    /// No list is empty.
    by_cost: BTreeMap<Cost, Vec<T>>,
    len: usize,
    /// The length of the longest list.
    fullest: usize,
    /// How often each cost has been sought since it was last found.
    misses: HashMap<Cost, usize>,
}

impl<T> Spread<T> {
    pub fn new(wanted: &Wanted) -> Self {
        Self {
            count: wanted.count,
            hardest: wanted.hardest,
            by_cost: BTreeMap::new(),
            len: 0,
            fullest: 0,
            misses: HashMap::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.len >= self.count
    }

    /// How many have this cost.
    pub fn held(&self, cost: Cost) -> usize {
        self.by_cost.get(&cost).map_or(0, Vec::len)
    }

    /// The least and the greatest cost so far.
    pub fn ends(&self) -> Option<(Cost, Cost)> {
        let mut costs = self.by_cost.keys().copied();
        costs.clone().next().zip(costs.next_back())
    }

    pub fn has_room_for(&self, cost: Cost) -> bool {
        match self.hardest {
            _ if !self.is_full() => true,
            true => self.ends().is_some_and(|(easiest, _)| cost > easiest),
            false => self.held(cost) + 1 < self.fullest,
        }
    }

    /// Adds a level for which there is room, and gives the one that it displaces.
    pub fn insert(&mut self, cost: Cost, level: T) -> Option<T> {
        let displaced = self.is_full().then(|| self.displace()).flatten();
        let alike = self.by_cost.entry(cost).or_default();
        alike.push(level);
        (self.len, self.fullest) = (self.len + 1, self.fullest.max(alike.len()));
        self.misses.remove(&cost);
        displaced
    }

    fn displace(&mut self) -> Option<T> {
        let mut lists = self.by_cost.iter_mut();
        let (&cost, alike) = lists.find(|(_, it)| self.hardest || it.len() == self.fullest)?;
        let level = alike.pop();
        if alike.is_empty() {
            self.by_cost.remove(&cost);
        }
        self.len -= 1;
        self.fullest = self.by_cost.values().map(Vec::len).max().unwrap_or(0);
        level
    }

    /// A cost to look for next: one of `costs` with room and the fewest levels, which has not been
    /// sought in vain `patience` times. This counts as one more such time, until a level has it.
    pub fn seek(
        &mut self,
        costs: RangeInclusive<Cost>,
        patience: usize,
        random: &mut Rng,
    ) -> Option<Cost> {
        /// Of a wider range, so many are drawn.
        const MOST_COMPARED: usize = 256;
        let drawn = match costs.clone().nth(MOST_COMPARED) {
            None => Vec::from_iter(costs),
            Some(_) => Vec::from_iter((0..MOST_COMPARED).map(|_| random.u64(costs.clone()))),
        };
        let misses = |cost: &Cost| self.misses.get(cost).copied().unwrap_or(0);
        let open = drawn.into_iter();
        let open = open.filter(|cost| self.has_room_for(*cost) && misses(cost) < patience);
        let cost = open.min_by_key(|cost| (self.held(*cost) + misses(cost), random.u32(..)))?;
        *self.misses.entry(cost).or_default() += 1;
        Some(cost)
    }

    /// The cost to [`Self::seek`] for a more even spread. The levels creep towards
    /// each end that the range of `costs` has.
    pub fn seek_evener(
        &mut self,
        costs: &RangeInclusive<Cost>,
        patience: usize,
        random: &mut Rng,
    ) -> Option<Cost> {
        let (least, most) = self.ends()?;
        let most = most + u64::from(most < *costs.end() && *costs.end() < Cost::MAX);
        self.seek(
            least.saturating_sub(1).max(*costs.start())..=most,
            patience,
            random,
        )
    }

    /// Any level of the nearest cost below `cost`, or of the nearest above.
    pub fn near(&self, cost: Cost, random: &mut Rng) -> Option<&T> {
        let below = self.by_cost.range(..cost).next_back();
        let above = self.by_cost.range(cost.saturating_add(1)..).next();
        let lists = [below, above, self.by_cost.get_key_value(&cost)];
        let (_, alike) = random.choice(Vec::from_iter(lists.into_iter().flatten()))?;
        random.choice(alike)
    }

    /// Easiest first, unless the hardest are wanted.
    pub fn into_levels(self) -> Vec<T> {
        let lists = self.by_cost.into_values();
        match self.hardest {
            true => lists.rev().flatten().collect(),
            false => lists.flatten().collect(),
        }
    }
}
