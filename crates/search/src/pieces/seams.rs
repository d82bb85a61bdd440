//! A bound that needs no table: neighbours that do not belong together must be parted, and one
//! shuffle can part only so many.
//!
//! It is strong where shuffles move long stretches of a row as they stand, or reversed, which is
//! just where tables of a few pieces are weak.

use super::game::Game;
use super::shuffle::{Shuffle, index};
use super::stock::{Arrangement, Set, members};

/// Two cells. A cell paired with itself stands for an end of the row, which moving it parts.
type Seam = (u8, u8);

pub(super) struct Seams {
    seams: Vec<Seam>,
    /// For each piece, those that a goal may put across a seam from it, and itself if a goal may
    /// put it at an end.
    matches: Vec<Set>,
    /// The most seams that a shuffle parts for each unit of its cost, rounded up.
    pub rate: u32,
}

impl Seams {
    /// The variables in their order, as a ring and as a row with and without its ends.
    pub fn candidates(game: &Game) -> impl Iterator<Item = Self> {
        let last = game.stock.len() as u8 - 1;
        let closings = [
            vec![],
            vec![(0, last)],
            vec![(0, 0)],
            vec![(last, last)],
            vec![(0, 0), (last, last)],
        ];
        closings.into_iter().map(move |closing| {
            let row = (0..last).map(|cell| (cell, cell + 1));
            Self::new(game, row.chain(closing).collect())
        })
    }

    fn new(game: &Game, seams: Vec<Seam>) -> Self {
        let mut matches = vec![0; game.stock.len()];
        for (goal, &(a, b)) in (game.goals.iter()).flat_map(|g| seams.iter().map(move |s| (g, s))) {
            for (near, far) in [(a, b), (b, a)] {
                for piece in members(goal.pieces[index(near)]) {
                    matches[piece] |= match a == b {
                        true => 1 << piece,
                        false => goal.pieces[index(far)] & !(1 << piece),
                    };
                }
            }
        }
        let rate = |shuffle: &Shuffle| {
            let parted = seams.iter().filter(|&&(a, b)| {
                let (a, b) = (shuffle.destination(a), shuffle.destination(b));
                !seams.contains(&(a, b)) && !seams.contains(&(b, a))
            });
            (parted.count() as u32).div_ceil(shuffle.cost)
        };
        Self {
            rate: game.shuffles.iter().map(rate).fold(1, u32::max),
            seams,
            matches,
        }
    }

    /// How many seams must yet be parted.
    #[inline(always)]
    pub fn count(&self, here: &Arrangement) -> u32 {
        let piece = |cell: u8| here.piece_at[index(cell)];
        let is_wrong = |&(a, b): &Seam| !(self.matches[index(piece(a))] >> piece(b)) as u32 & 1;
        self.seams.iter().map(is_wrong).sum()
    }
}
