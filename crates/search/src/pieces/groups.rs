//! Chooses the groups of pieces to make tables for.
//!
//! A table knows how its own pieces get in one another's way, so pieces go together when the same
//! shuffles disturb the cells where they belong.

use super::game::{Game, MAX_COST};
use super::ranking::{MAX_GROUP, Ranking};
use super::stock::{Set, members, set_of};
use super::table::{Charge, Spec};
use super::views::View;

/// Where a shuffle carries more pieces than this, shares of its cost are too thin to be of use.
const MAX_CARRIED: u32 = 4;
const MAX_WHOLE_TABLES: usize = 3;
const MAX_SHARED_TABLES: usize = 16;

/// For each cell, how closely it is tied to each other cell, from 0 to [`CLOSEST`].
pub(super) type Ties = Vec<Vec<u32>>;
const CLOSEST: u32 = 1 << 12;

/// Of the shuffles that move either of two cells, the share that move both.
pub(super) fn ties(game: &Game) -> Ties {
    let count = game.stock.len();
    let mut both = vec![vec![0; count]; count];
    for shuffle in &game.shuffles {
        for a in &shuffle.sends {
            (shuffle.sends.iter()).for_each(|b| both[a.0 as usize][b.0 as usize] += 1);
        }
    }
    let tie =
        |a: usize, b: usize| CLOSEST * both[a][b] / (both[a][a] + both[b][b] - both[a][b]).max(1);
    let row = |a| (0..count).map(|b| tie(a, b)).collect();
    (0..count).map(row).collect()
}

pub(super) struct Grouper<'a> {
    game: &'a Game,
    /// The pieces that the first goal puts somewhere, blanks apart.
    wanted: Set,
    /// How much each piece gains from the company of each other.
    affinity: Vec<Vec<u32>>,
}

impl<'a> Grouper<'a> {
    pub fn new(game: &'a Game, ties: &Ties) -> Self {
        let stock = &game.stock;
        let mut homes: Vec<Option<usize>> = vec![None; stock.len()];
        for (cell, &pieces) in game.goals[0].pieces.iter().enumerate() {
            let mut homeless = members(pieces).filter(|&piece| homes[piece].is_none());
            if let Some(piece) = homeless.next().filter(|_| stock.kind(pieces).is_some()) {
                homes[piece] = Some(cell);
            }
        }
        let blank_homes: Vec<usize> = members(game.blanks).filter_map(|p| homes[p]).collect();
        let affinity = |a: usize, b: usize| match (homes[a], homes[b]) {
            _ if a == b => 0,
            _ if stock.twins[a] == stock.twins[b] => 4 * CLOSEST,
            (Some(a), Some(b)) => {
                // The last shuffle of a solution moves one of the pieces around the blank.
                let around = blank_homes.iter().map(|&c| ties[a][c].min(ties[b][c]));
                ties[a][b] + around.max().unwrap_or(0)
            }
            _ => 0,
        };
        let pieces = || 0..stock.len();
        let at_home = pieces().filter(|&p| homes[p].is_some() && stock.ranges[p].count_ones() > 1);
        Self {
            game,
            wanted: at_home.fold(0, |set, piece| set | stock.twins[piece]) & !game.blanks,
            affinity: (pieces().map(|a| pieces().map(|b| affinity(a, b)).collect())).collect(),
        }
    }

    /// The tables to make when none may have more than `limit` entries.
    pub fn specs(&self, limit: u64, views: &[View]) -> Vec<Spec> {
        let carried = |shuffle| self.game.carried(shuffle).count_ones();
        let counts = set_of((self.game.shuffles.iter()).map(|s| carried(s).min(63) as usize));
        let divides = |scale: &u32| members(counts).all(|n| scale.is_multiple_of(n as u32));
        let dearest = self.game.shuffles.iter().map(|shuffle| shuffle.cost).max();
        let scale = (1..=MAX_COST / dearest.unwrap_or(1)).find(divides);
        let scale = scale.filter(|_| counts < 2 << MAX_CARRIED);

        let mut specs = Vec::new();
        if let Some(scale) = scale {
            let charge = Charge::Shared { scale };
            specs.extend((self.partition(limit).into_iter()).map(|group| Spec { group, charge }));
        }
        if scale != Some(1) {
            let charge = Charge::Whole;
            specs
                .extend((self.cover(limit, views).into_iter()).map(|group| Spec { group, charge }));
        }
        specs
    }

    /// Groups that share no piece.
    fn partition(&self, limit: u64) -> Vec<Set> {
        let mut groups = Vec::new();
        let mut left = self.wanted;
        while groups.len() < MAX_SHARED_TABLES {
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
    fn cover(&self, limit: u64, views: &[View]) -> Vec<Set> {
        let blanks = Some(self.game.blanks).filter(|&blanks| self.fits(blanks, limit.isqrt()));
        let mut groups = Vec::new();
        let mut left = self.wanted;
        while groups.len() < MAX_WHOLE_TABLES {
            let fresh = self.grown(blanks.unwrap_or(0), left, limit);
            if fresh & left == 0 {
                break;
            }
            let group = self.grown(fresh, self.wanted & !fresh, limit);
            left &= views
                .iter()
                .fold(Set::MAX, |rest, view| rest & !view.watched(group));
            groups.push(group);
        }
        groups
    }

    /// `group` with as many of `spare` as fit, from a corner inward.
    fn grown(&self, mut group: Set, mut spare: Set, limit: u64) -> Set {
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

    fn swap_for_the_better(&self, groups: &mut [Set], limit: u64) -> bool {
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

    fn bond(&self, piece: usize, group: Set) -> i64 {
        (members(group).map(|other| i64::from(self.affinity[piece][other]))).sum()
    }

    fn fits(&self, group: Set, limit: u64) -> bool {
        group.count_ones() as usize <= MAX_GROUP
            && Ranking::new(&self.game.stock, group).size() <= limit
    }
}
