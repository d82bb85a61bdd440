//! Chooses the groups of pieces to make tables for.
//!
//! A table knows how its own pieces get in one another's way, so pieces go together when the same
//! permutations disturb the cells where they belong.

use super::symmetric_lookups::SymmetricLookup;
use super::table::{CostPartition, Pattern};
use crate::tuning;
use fewest_task::store::{MAX_GROUP, PlacementRanking};
use fewest_task::{BitSet, MAX_COST, PermutationTask, members, set_of};

/// For each cell, how closely it is tied to each other cell, from 0 to [`CLOSEST`].
type Ties = Vec<Vec<u32>>;
const CLOSEST: u32 = 1 << 12;

/// Of the permutations that move either of two cells, the share that move both.
fn ties(task: &PermutationTask) -> Ties {
    let count = task.piece_set.len();
    let mut both = vec![vec![0; count]; count];
    for permutation in &task.permutations {
        for a in &permutation.sends {
            (permutation.sends.iter()).for_each(|b| both[a.0 as usize][b.0 as usize] += 1);
        }
    }
    let tie =
        |a: usize, b: usize| CLOSEST * both[a][b] / (both[a][a] + both[b][b] - both[a][b]).max(1);
    let row = |a| (0..count).map(|b| tie(a, b)).collect();
    (0..count).map(row).collect()
}

pub(super) struct PatternChooser<'a> {
    task: &'a PermutationTask,
    /// The pieces that the first goal puts somewhere, blanks apart.
    wanted: BitSet,
    /// How much each piece gains from the company of each other.
    affinity: Vec<Vec<u32>>,
}

impl<'a> PatternChooser<'a> {
    pub fn new(task: &'a PermutationTask) -> Self {
        let (piece_set, ties) = (&task.piece_set, ties(task));
        let mut homes: Vec<Option<usize>> = vec![None; piece_set.len()];
        for (cell, &pieces) in task.goals[0].pieces.iter().enumerate() {
            let mut homeless = members(pieces).filter(|&piece| homes[piece].is_none());
            if let Some(piece) = homeless.next().filter(|_| piece_set.kind(pieces).is_some()) {
                homes[piece] = Some(cell);
            }
        }
        let blank_homes: Vec<usize> = members(task.blanks).filter_map(|p| homes[p]).collect();
        let affinity = |a: usize, b: usize| match (homes[a], homes[b]) {
            _ if a == b => 0,
            _ if piece_set.twins[a] == piece_set.twins[b] => 4 * CLOSEST,
            (Some(a), Some(b)) => {
                // The last permutation of a solution moves one of the pieces around the blank.
                let around = blank_homes.iter().map(|&c| ties[a][c].min(ties[b][c]));
                ties[a][b] + around.max().unwrap_or(0)
            }
            _ => 0,
        };
        let pieces = || 0..piece_set.len();
        let at_home =
            pieces().filter(|&p| homes[p].is_some() && piece_set.ranges[p].count_ones() > 1);
        Self {
            task,
            wanted: at_home.fold(0, |set, piece| set | piece_set.twins[piece]) & !task.blanks,
            affinity: (pieces().map(|a| pieces().map(|b| affinity(a, b)).collect())).collect(),
        }
    }

    /// The tables to make when none may have more than `limit` entries.
    pub fn patterns(&self, limit: u64, views: &[SymmetricLookup]) -> Vec<Pattern> {
        let carried = |permutation| self.task.carried(permutation).count_ones();
        let counts = set_of((self.task.permutations.iter()).map(|s| carried(s).min(63) as usize));
        let divides = |scale: &u32| members(counts).all(|n| scale.is_multiple_of(n as u32));
        let dearest = self
            .task
            .permutations
            .iter()
            .map(|permutation| permutation.cost)
            .max();
        let scale = (1..=MAX_COST / dearest.unwrap_or(1)).find(divides);
        let scale = scale.filter(|_| counts < 2 << tuning::MAX_CARRIED);

        let mut patterns = Vec::new();
        if let Some(scale) = scale {
            let partition = CostPartition::Shared { scale };
            patterns.extend(
                (self.partition(limit).into_iter()).map(|group| Pattern { group, partition }),
            );
        }
        if scale != Some(1) {
            let partition = CostPartition::Whole;
            patterns.extend(
                (self.cover(limit, views).into_iter()).map(|group| Pattern { group, partition }),
            );
        }
        patterns
    }

    /// Groups that share no piece.
    fn partition(&self, limit: u64) -> Vec<BitSet> {
        let mut groups = Vec::new();
        let mut left = self.wanted;
        while groups.len() < tuning::MAX_SHARED_TABLES {
            let group = self.grown(0, left, limit);
            if group == 0 {
                break;
            }
            left &= !group;
            groups.push(group);
        }
        while self.swap_for_the_better(&mut groups, limit) {}
        groups
    }

    /// Groups that, seen in all `views`, take in as many pieces as a few tables can.
    fn cover(&self, limit: u64, views: &[SymmetricLookup]) -> Vec<BitSet> {
        let blanks = Some(self.task.blanks).filter(|&blanks| self.fits(blanks, limit.isqrt()));
        let mut groups = Vec::new();
        let mut left = self.wanted;
        while groups.len() < tuning::MAX_WHOLE_TABLES {
            let fresh = self.grown(blanks.unwrap_or(0), left, limit);
            if fresh & left == 0 {
                break;
            }
            let group = self.grown(fresh, self.wanted & !fresh, limit);
            left &= views
                .iter()
                .fold(BitSet::MAX, |rest, view| rest & !view.watched(group));
            groups.push(group);
        }
        groups
    }

    /// `group` with as many of `spare` as fit, from a corner inward.
    fn grown(&self, mut group: BitSet, mut spare: BitSet, limit: u64) -> BitSet {
        loop {
            let fitting = members(spare).filter(|piece| self.fits(group | 1 << piece, limit));
            let pull = |&p: &usize| (2 * self.bond(p, group) - self.bond(p, spare), p);
            let closeness = |p: &usize| (self.bond(*p, group & self.wanted) > 0, pull(p));
            let Some(piece) = fitting.max_by_key(closeness) else {
                return group;
            };
            (group, spare) = (group | 1 << piece, spare & !(1 << piece));
        }
    }

    fn swap_for_the_better(&self, groups: &mut [BitSet], limit: u64) -> bool {
        for (i, j) in (0..groups.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (first, second) = (groups[i], groups[j]);
            for (a, b) in members(first).flat_map(|a| members(second).map(move |b| (a, b))) {
                let both = 1 << a | 1 << b;
                let gain = self.bond(a, second ^ both) + self.bond(b, first ^ both)
                    - (self.bond(a, first) + self.bond(b, second));
                if gain > 0 && self.fits(first ^ both, limit) && self.fits(second ^ both, limit) {
                    (groups[i], groups[j]) = (first ^ both, second ^ both);
                    return true;
                }
            }
        }
        false
    }

    fn bond(&self, piece: usize, group: BitSet) -> i64 {
        (members(group).map(|other| i64::from(self.affinity[piece][other]))).sum()
    }

    fn fits(&self, group: BitSet, limit: u64) -> bool {
        group.count_ones() as usize <= MAX_GROUP
            && PlacementRanking::new(&self.task.piece_set, group).size() <= limit
    }
}
