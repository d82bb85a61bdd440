//! The count of gaps after a permutation, from the few seams that it changes and before it is made.

use super::{Gaps, Seam};
use fewest_model::{Cost, Value};
use fewest_task::{
    Arrangement, BitSet, MAX_CELLS, Permutation, PermutationTask, index, members, set_of,
};
use smallvec::SmallVec;
use std::collections::BTreeMap;

pub struct IncrementalGaps {
    /// Tables of which pieces each piece does not belong beside. Most seams share one.
    strangers: Vec<[BitSet; MAX_CELLS]>,
    seams: Vec<Pair>,
    /// For each permutation, the pairs that it parts and joins.
    changes: Vec<SmallVec<[(Pair, Pair); 2]>>,
    anchors: Vec<Anchor>,
    pieces: BitSet,
    rate: (Cost, u32),
}

/// A cell whose piece some permutations give a new neighbour.
struct Anchor {
    cell: u8,
    table: u16,
    /// By the cell of that neighbour.
    permutations: [PermutationSet; MAX_CELLS],
}

/// Permutations by number. The last bit stands for all that have no bit of their own.
pub type PermutationSet = u128;

/// Two cells, and the table to judge their pieces by.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pair(u8, u8, u16);

impl IncrementalGaps {
    pub fn new(gaps: &Gaps, task: &PermutationTask) -> Self {
        let values = &task.piece_set.values;
        let mut strangers = Vec::new();
        let mut pair = |seam: usize, (a, b): Seam, is_reversed: bool| {
            let belongs = |x: Value, y: Value| {
                gaps.belongs[if is_reversed {
                    gaps.index(seam, y, x)
                } else {
                    gaps.index(seam, x, y)
                }]
            };
            let row =
                |&x: &Value| set_of((0..values.len()).filter(|&other| !belongs(x, values[other])));
            let table = std::array::from_fn(|piece| values.get(piece).map_or(0, row));
            let known = strangers
                .iter()
                .position(|other| *other == table)
                .unwrap_or_else(|| {
                    strangers.push(table);
                    strangers.len() - 1
                });
            Pair(a as u8, b as u8, known as u16)
        };
        let both_ways = Vec::from_iter(
            gaps.seams
                .iter()
                .enumerate()
                .map(|(seam, &(a, b))| [pair(seam, (a, b), false), pair(seam, (b, a), true)]),
        );
        let changes = |permutation: &Permutation| {
            let origin = |cell: u8| {
                permutation
                    .sends
                    .iter()
                    .find(|send| send.1 == cell)
                    .map_or(cell, |send| send.0)
            };
            let (mut parted, mut joined) = (both_ways.clone(), Vec::new());
            for &[Pair(a, b, table), _] in &both_ways {
                let before = Pair(origin(a), origin(b), table);
                match parted.iter().position(|ways| ways.contains(&before)) {
                    Some(carried) => _ = parted.swap_remove(carried),
                    None => joined.push(before),
                }
            }
            parted.iter().map(|ways| ways[0]).zip(joined).collect()
        };
        let changes: Vec<SmallVec<[(Pair, Pair); 2]>> =
            task.permutations.iter().map(changes).collect();
        let joins = || {
            changes
                .iter()
                .zip(0..)
                .flat_map(|(own, number)| own.iter().map(move |change| (change.1, number)))
        };
        let mut uses = [0; MAX_CELLS];
        joins()
            .flat_map(|(Pair(a, b, _), _)| [a, b])
            .for_each(|cell| uses[index(cell)] += 1);
        let mut anchors = BTreeMap::new();
        for (Pair(a, b, table), number) in joins() {
            let reversed = both_ways
                .iter()
                .find(|ways| ways[0].2 == table)
                .map_or(table, |ways| ways[1].2);
            let (cell, other, table) = if uses[index(a)] >= uses[index(b)] {
                (a, b, table)
            } else {
                (b, a, reversed)
            };
            let anchor = anchors.entry((cell, table)).or_insert(Anchor {
                cell,
                table,
                permutations: [0; MAX_CELLS],
            });
            anchor.permutations[index(other)] |= 1 << (PermutationSet::BITS - 1).min(number);
        }
        Self {
            pieces: set_of(0..values.len()),
            anchors: anchors.into_values().collect(),
            changes,
            seams: both_ways.iter().map(|ways| ways[0]).collect(),
            strangers,
            rate: gaps.rate,
        }
    }

    #[inline(always)]
    fn is_gap(&self, Pair(a, b, table): Pair, here: &Arrangement) -> u32 {
        (self.strangers[usize::from(table)][index(here.piece_at[index(a)])]
            >> index(here.piece_at[index(b)])) as u32
            & 1
    }

    pub fn count(&self, here: &Arrangement) -> u32 {
        self.seams.iter().map(|&pair| self.is_gap(pair, here)).sum()
    }

    /// The permutations that bring together pieces that belong together. No other closes a gap.
    #[inline(always)]
    pub fn joining(&self, here: &Arrangement) -> PermutationSet {
        let mut joining = 0;
        for Anchor {
            cell,
            table,
            permutations,
        } in &self.anchors
        {
            let friends = !self.strangers[usize::from(*table)][index(here.piece_at[index(*cell)])];
            members(friends & self.pieces)
                .for_each(|friend| joining |= permutations[index(here.place_of[friend])]);
        }
        joining
    }

    /// How many there will be after a permutation, if there are `count` now.
    #[inline(always)]
    pub fn after(&self, permutation: usize, here: &Arrangement, count: u32) -> u32 {
        let changes = self.changes[permutation].iter();
        changes.fold(count, |count, &(parted, joined)| {
            count + self.is_gap(joined, here) - self.is_gap(parted, here)
        })
    }

    /// The least cost of closing `count` gaps.
    #[inline(always)]
    pub fn bound(&self, count: u32) -> u32 {
        let cost = count * self.rate.0 as u32;
        if self.rate.1 == 1 {
            cost
        } else {
            cost.div_ceil(self.rate.1)
        }
    }
}
