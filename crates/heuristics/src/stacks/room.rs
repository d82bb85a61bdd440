//! Where a goal orders the pieces, as with "none lies on a smaller one", those that must move may
//! lack room on stacks that can carry them. Pieces that are in place must then make way (Bortfeldt
//! and Forster 2012).

use super::Values;
use super::layers::{Layers, members};
use fewest_model::Value;
use smallvec::SmallVec;

/// The higher a piece's *rank*, the fewer others may lie anywhere below it.
pub(super) struct Ranks {
    of: Vec<usize>,
    /// For each piece, how many ranks it can carry: always the lowest.
    carried: Vec<usize>,
    count: usize,
}

impl Ranks {
    /// `None` unless, of any two pieces, one may lie on all that the other may.
    pub fn new(stacks: &[&Layers], pieces: Values) -> Option<Self> {
        let mut below: Vec<Values> = vec![0; pieces.checked_ilog2()? as usize + 1];
        for layer in stacks
            .iter()
            .flat_map(|layers| layers.allowed.iter().skip(1))
        {
            for lower in members(pieces) {
                members(layer[lower as usize]).for_each(|it| below[it as usize] |= 1 << lower);
            }
        }
        for middle in members(pieces) {
            let further = below[middle as usize];
            let above = below.iter_mut().filter(|below| **below >> middle & 1 == 1);
            above.for_each(|below| *below |= further);
        }
        let mut sets = Vec::from_iter(members(pieces).map(|piece| below[piece as usize]));
        sets.sort_unstable_by(|a, b| b.cmp(a));
        sets.dedup();
        let carried = |piece: usize| sets.iter().filter(|&set| set >> piece & 1 == 1).count();
        let is_chain = sets.windows(2).all(|pair| pair[1] & !pair[0] == 0);
        is_chain.then(|| Self {
            of: Vec::from_iter(
                below
                    .iter()
                    .map(|own| sets.partition_point(|set| set > own)),
            ),
            carried: (0..below.len()).map(carried).collect(),
            count: sets.len(),
        })
    }

    /// How many pieces that are in place must move. Each stack comes with its pieces from the
    /// bottom, how many of them are in place, and its capacity.
    pub fn displaced<'a>(
        &self,
        stacks: impl Iterator<Item = (&'a [Value], usize, usize)> + Clone,
    ) -> usize {
        // At each rank, the pieces that need room, less the room that can take no higher rank.
        let (mut lack, mut tallest) = (SmallVec::<[isize; 64]>::from_elem(0, self.count + 1), 1);
        for (pieces, kept, capacity) in stacks.clone() {
            let (kept, moving) = pieces.split_at(kept);
            moving
                .iter()
                .for_each(|&it| lack[self.of[it as usize] + 1] += 1);
            let carried = kept
                .last()
                .map_or(self.count, |&top| self.carried[top as usize]);
            lack[carried] -= (capacity - kept.len()) as isize;
            tallest = tallest.max(capacity);
        }
        let (mut total, mut worst) = (0, (0, 0));
        for rank in (0..self.count).rev() {
            total += lack[rank + 1];
            worst = worst.max((total, rank));
        }
        let (surplus @ 1.., rank) = worst else {
            return 0;
        };
        let in_the_way = |(pieces, kept, _): (&[Value], usize, usize)| {
            let is_weak = |&&piece: &&Value| self.carried[piece as usize] <= rank;
            Some(pieces[..kept].iter().filter(is_weak).count()).filter(|&count| count > 0)
        };
        let mut counts = SmallVec::<[usize; 32]>::from_iter(stacks.filter_map(in_the_way));
        counts.sort_unstable();
        (counts
            .iter()
            .take(surplus.cast_unsigned().div_ceil(tallest)))
        .sum()
    }
}
