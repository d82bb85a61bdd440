//! Numbers the ways to place a group of pieces, from 0 and without gaps.
//!
//! [`super::Ranking`] reads what each variable holds; this reads where each piece is, which takes
//! a step for each piece of the group and not for each cell.

use crate::task::{BitSet, PieceSet, members};

pub const MAX_GROUP: usize = 32;

/// A cell for each piece of a group, in the order of the pieces' numbers.
pub type Places = [u8; MAX_GROUP];

const MOST_TO_CHOOSE_FROM: usize = 128;

/// `CHOOSE[k][n]` ways to choose `k` of `n`, or `u64::MAX` if there are more.
pub static CHOOSE: [[u64; MOST_TO_CHOOSE_FROM + 1]; MAX_GROUP + 1] = {
    let mut table = [[0u64; MOST_TO_CHOOSE_FROM + 1]; MAX_GROUP + 1];
    table[0] = [1; MOST_TO_CHOOSE_FROM + 1];
    let mut k = 1;
    while k <= MAX_GROUP {
        let mut n = 1;
        while n <= MOST_TO_CHOOSE_FROM {
            table[k][n] = table[k][n - 1].saturating_add(table[k - 1][n - 1]);
            n += 1;
        }
        k += 1;
    }
    table
};

/// The choice of cells for some twins, among those of their range that earlier digits leave free.
#[derive(Clone, Copy)]
struct Digit {
    range: BitSet,
    twins: usize,
    radix: u64,
}

#[derive(Clone)]
pub struct PlacementRanking {
    digits: Vec<Digit>,
    has_twins: bool,
}

impl PlacementRanking {
    /// `group` has at most [`MAX_GROUP`] pieces.
    pub fn new(piece_set: &PieceSet, group: BitSet) -> Self {
        let mut digits: Vec<Digit> = Vec::new();
        let mut left = group;
        while let Some(piece) = members(left).next() {
            let (range, twins) = (piece_set.ranges[piece], piece_set.twins[piece] & left);
            let earlier = digits.iter().filter(|digit| digit.range == range);
            let free = range.count_ones() as usize - earlier.map(|d| d.twins).sum::<usize>();
            left &= !twins;
            let twins = twins.count_ones() as usize;
            digits.push(Digit {
                range,
                twins,
                radix: CHOOSE[twins][free],
            });
        }
        let has_twins = digits.iter().any(|digit| digit.twins > 1);
        Self { digits, has_twins }
    }

    /// How many ways there are, or `u64::MAX`.
    pub fn size(&self) -> u64 {
        let radices = self.digits.iter().map(|digit| digit.radix);
        radices.fold(1, u64::saturating_mul)
    }

    /// `place(i)` is the cell of the group's piece number `i`.
    #[inline(always)]
    pub fn rank(&self, place: impl Fn(usize) -> u8) -> usize {
        let (mut free, mut rank) = (BitSet::MAX, 0);
        if !self.has_twins {
            for (piece, digit) in self.digits.iter().enumerate() {
                let cell: BitSet = 1 << place(piece);
                let below = (digit.range & free & (cell - 1)).count_ones();
                rank = rank * digit.radix + u64::from(below);
                free ^= cell;
            }
            return rank as usize;
        }
        let mut first = 0;
        for digit in &self.digits {
            let cells = (first..first + digit.twins).fold(0, |set: BitSet, i| set | 1 << place(i));
            rank *= digit.radix;
            for (choose, cell) in CHOOSE[1..].iter().zip(members(cells)) {
                rank += choose[(digit.range & free & ((1 << cell) - 1)).count_ones() as usize];
            }
            (free, first) = (free ^ cells, first + digit.twins);
        }
        rank as usize
    }

    /// Fills in `places`, and gives them as a set. The size must fit 32 bits.
    #[inline(always)]
    pub fn unrank(&self, mut rank: u32, places: &mut Places) -> BitSet {
        let mut values = [0; MAX_GROUP];
        for (value, digit) in values.iter_mut().zip(&self.digits).rev() {
            (*value, rank) = (rank % digit.radix as u32, rank / digit.radix as u32);
        }
        let (mut taken, mut first) = (0, 0);
        for (&value, digit) in values.iter().zip(&self.digits) {
            let (free, mut value) = (digit.range & !taken, u64::from(value));
            for twin in (0..digit.twins).rev() {
                let choose = &CHOOSE[twin + 1];
                let below = match twin {
                    0 => value as usize,
                    _ => choose.partition_point(|&ways| ways <= value) - 1,
                };
                value -= choose[below];
                let rest = without_lowest(free, below);
                places[first + twin] = rest.trailing_zeros() as u8;
                taken |= rest & rest.wrapping_neg();
            }
            first += digit.twins;
        }
        taken
    }
}

/// `set` without its `count` lowest members. It halves the range without a branch.
#[inline(always)]
fn without_lowest(set: BitSet, count: usize) -> BitSet {
    let mut first = 0;
    for step in [32, 16, 8, 4, 2, 1] {
        let below = set & ((1 << (first + step)) - 1);
        first += step * usize::from(below.count_ones() as usize <= count);
    }
    set >> first << first
}
