//! A cheapest perfect matching of pieces to homes, by the Hungarian method (Kuhn 1955).
//!
//! It keeps its last solution. The next position mostly has the same pieces, and only those that
//! are new need an augmenting path.

use super::distances::NO_WAY;
use std::hint::select_unpredictable;

const FREE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Assignment {
    homes: Vec<Home>,
    /// By node: 1 for a piece of the present position, and 2 once it has a home.
    marks: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Home {
    /// The node of the piece that is matched to it.
    piece: u32,
    potential: i64,
    /// In the search for an augmenting path: its distance, the home before it, and whether that is final.
    distance: i64,
    before: Option<u32>,
    is_settled: bool,
}

impl Assignment {
    pub fn forget(&mut self) {
        self.homes.clear();
    }

    /// The least total of `cost(piece, home)`, or [`NO_WAY`]. `pieces` are in rising order.
    #[inline(always)]
    pub fn solve(&mut self, pieces: &[u32], cost: impl Fn(u32, usize) -> u32) -> u32 {
        let free = Home {
            piece: FREE,
            potential: 0,
            distance: 0,
            before: None,
            is_settled: false,
        };
        self.homes.resize(pieces.len(), free);
        self.marks.resize(
            self.marks
                .len()
                .max(pieces.last().map_or(0, |&last| last as usize + 1)),
            0,
        );
        pieces
            .iter()
            .for_each(|&piece| self.marks[piece as usize] = 1);
        for home in &mut self.homes {
            match self.marks.get_mut(home.piece as usize) {
                Some(mark @ 1) => *mark = 2,
                _ => home.piece = FREE,
            }
        }
        for &piece in pieces {
            if std::mem::take(&mut self.marks[piece as usize]) == 1 {
                self.augment(piece, &cost);
            }
        }
        let costs = self
            .homes
            .iter()
            .enumerate()
            .map(|(index, home)| u64::from(cost(home.piece, index)));
        costs.sum::<u64>().min(NO_WAY.into()) as u32
    }

    /// Dijkstra's search over reduced costs, from `piece` to a free home.
    #[inline(always)]
    fn augment(&mut self, piece: u32, cost: &impl Fn(u32, usize) -> u32) {
        let homes = &mut self.homes[..];
        for home in homes.iter_mut() {
            (home.distance, home.is_settled) = (i64::MAX, false);
        }
        let (mut through, mut moved, mut base) = (None, piece, 0);
        let (mut last, length) = loop {
            let mut nearest = (i64::MAX, 0);
            // Without branches. No reduced cost is negative, so a settled home stays as it is.
            for (index, home) in homes.iter_mut().enumerate() {
                let distance = base + i64::from(cost(moved, index)) - home.potential;
                home.before = select_unpredictable(distance < home.distance, through, home.before);
                home.distance = home.distance.min(distance);
                // Among equals a free home ends the search at once.
                let rank = select_unpredictable(
                    home.is_settled,
                    i64::MAX,
                    2 * home.distance + i64::from(home.piece != FREE),
                );
                nearest = select_unpredictable(rank < nearest.0, (rank, index), nearest);
            }
            let home = &mut homes[nearest.1];
            if home.piece == FREE {
                break (nearest.1, home.distance);
            }
            home.is_settled = true;
            (through, moved) = (Some(nearest.1 as u32), home.piece);
            base = home.distance - (i64::from(cost(moved, nearest.1)) - home.potential);
        };
        for home in homes.iter_mut() {
            home.potential += i64::from(home.is_settled) * (home.distance - length);
        }
        while let Some(before) = homes[last].before {
            homes[last].piece = homes[before as usize].piece;
            last = before as usize;
        }
        homes[last].piece = piece;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cheapest(pieces: &[u32], homes: u32, costs: &[Vec<u32>]) -> u32 {
        let Some((&piece, rest)) = pieces.split_first() else {
            return 0;
        };
        let free = (0..5).filter(|home| homes >> home & 1 == 0);
        free.map(|home| costs[piece as usize][home] + cheapest(rest, homes | 1 << home, costs))
            .min()
            .unwrap()
    }

    #[test]
    fn a_series_of_related_matchings_agrees_with_trying_every_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut cost = || {
            if random.u8(..3) == 0 {
                NO_WAY
            } else {
                random.u32(..20)
            }
        };
        let costs = Vec::from_iter((0..9).map(|_| Vec::from_iter((0..5).map(|_| cost()))));
        let mut assignment = Assignment::default();
        for _ in 0..500 {
            let mut pieces = random.choose_multiple(0..9, 5);
            pieces.sort_unstable();
            let found = assignment.solve(&pieces, |piece, home| costs[piece as usize][home]);
            assert_eq!(found, cheapest(&pieces, 0, &costs).min(NO_WAY));
        }
    }
}
