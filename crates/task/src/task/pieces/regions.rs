//! The region that a walker can reach, by flooding sets of cells as bits.

use super::{Cell, Walker};

/// A bit for each cell.
pub type CellSet = [u64; MAX_WORDS];

pub struct Regions {
    /// The words of one set.
    words: usize,
    /// A set for each cell.
    neighbours: Vec<u64>,
}

/// Sets are as wide as the board, so on larger ones a plain flood is quicker.
const MAX_WORDS: usize = 4;

impl Regions {
    pub fn new(walker: &Walker) -> Option<Self> {
        let words =
            Some(walker.neighbours.len().div_ceil(64)).filter(|&words| words <= MAX_WORDS)?;
        let mut neighbours = vec![0; walker.neighbours.len() * words];
        for (set, own) in neighbours.chunks_exact_mut(words).zip(&walker.neighbours) {
            own.iter()
                .for_each(|&cell| set[usize::from(cell) / 64] |= 1 << (cell % 64));
        }
        Some(Self { words, neighbours })
    }

    /// `taken` may include `from`.
    #[inline(always)]
    pub fn first(&self, from: Cell, taken: impl Iterator<Item = Cell>) -> Cell {
        let region = self.around(from, taken);
        let word = region.iter().position(|&bits| bits != 0).unwrap_or(0);
        (64 * word as u32 + region[word].trailing_zeros()) as Cell
    }

    #[inline(always)]
    pub fn around(&self, from: Cell, taken: impl Iterator<Item = Cell>) -> CellSet {
        match self.words {
            1 => self.flood::<1>(from, taken),
            2 => self.flood::<2>(from, taken),
            3 => self.flood::<3>(from, taken),
            _ => self.flood::<MAX_WORDS>(from, taken),
        }
    }

    #[inline(always)]
    fn flood<const N: usize>(&self, from: Cell, taken: impl Iterator<Item = Cell>) -> CellSet {
        let only = |cell: Cell| {
            std::array::from_fn::<u64, N, _>(|word| {
                u64::from(usize::from(cell) / 64 == word) << (cell % 64)
            })
        };
        let walls = taken.fold([0; N], |set, cell| {
            std::array::from_fn(|word| set[word] | only(cell)[word])
        });
        let (neighbours, mut reached) = (self.neighbours.as_chunks::<N>().0, only(from));
        let mut done = walls;
        let (mut word, mut open) = (usize::from(from) / 64, 1u64 << (from % 64));
        done[word] &= !open;
        // One cell at a time and a word at a time, with no branch that depends on a neighbour.
        loop {
            let mut spent = done[word];
            while open != 0 {
                let around = &neighbours[64 * word + open.trailing_zeros() as usize];
                spent |= open & open.wrapping_neg();
                reached = std::array::from_fn(|index| reached[index] | around[index]);
                open = (open | around[word]) & !spent;
            }
            done[word] = spent;
            match (0..N).find(|&next| reached[next] & !done[next] != 0) {
                Some(next) => (word, open) = (next, reached[next] & !done[next]),
                None => break,
            }
        }
        std::array::from_fn(|word| {
            if word < N {
                reached[word] & !walls[word] | only(from)[word]
            } else {
                0
            }
        })
    }
}
