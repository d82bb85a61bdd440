//! A step as a permutation of cells, and what several of them amount to.

use super::piece_set::{Arrangement, BitSet, PieceSet};
use fewest_model::Expr;
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permutation {
    pub cost: u32,
    /// From which cell to which each moved piece goes. Sorted.
    pub sends: SmallVec<[(u8, u8); 8]>,
    /// Cells, with the pieces that each may hold. Sorted.
    pub tests: SmallVec<[(u8, BitSet); 2]>,
    /// Conditions that tables ignore. None can fail.
    pub when: Vec<Expr>,
}

impl Permutation {
    #[inline(always)]
    pub fn passes_tests(&self, here: &Arrangement) -> bool {
        let holds = |&(cell, pieces): &(u8, BitSet)| pieces >> here.piece_at[index(cell)] & 1 == 1;
        self.tests.iter().all(holds)
    }

    /// Sets `next` to the result, and gives the pieces that moved.
    #[inline(always)]
    pub fn apply(&self, here: &Arrangement, next: &mut Arrangement) -> BitSet {
        *next = *here;
        let mut moved = 0;
        for &(from, to) in &self.sends {
            let piece = here.piece_at[index(from)];
            (next.piece_at[index(to)], next.place_of[index(piece)]) = (piece, to);
            moved |= 1 << piece;
        }
        moved
    }

    pub fn destination(&self, cell: u8) -> u8 {
        let send = self.sends.iter().find(|send| send.0 == cell);
        send.map_or(cell, |send| send.1)
    }

    /// The moved cells that must hold one of `pieces`.
    pub fn cells_moving(&self, pieces: BitSet) -> impl Iterator<Item = u8> {
        let holding = self.tests.iter().filter(move |test| test.1 & !pieces == 0);
        (holding.map(|test| test.0)).filter(|&cell| self.destination(cell) != cell)
    }
}

/// A cell or piece as an index that plainly fits an [`Arrangement`], so needs no bounds check.
#[inline(always)]
pub fn index(number: u8) -> usize {
    usize::from(number) % super::piece_set::MAX_CELLS
}

/// For each cell, the cell whose piece it receives, or [`KNOWN`] plus the first twin of that piece.
pub type Effect = SmallVec<[u8; 32]>;
const KNOWN: u8 = 128;

/// Permutations made one after another, from any arrangement that allows them.
#[derive(Clone)]
pub struct Sequence {
    pub cost: u32,
    /// For each cell, the pieces that it may hold at first.
    possible: Vec<BitSet>,
    /// For each cell, where the piece now on it began.
    origins: SmallVec<[u8; 32]>,
}

impl Sequence {
    /// No permutations yet, where each cell holds one of `possible`.
    pub fn new(possible: Vec<BitSet>) -> Self {
        Self {
            cost: 0,
            origins: (0..possible.len() as u8).collect(),
            possible,
        }
    }

    /// `None` if `permutation` can never follow.
    pub fn then(&self, permutation: &Permutation, piece_set: &PieceSet) -> Option<Self> {
        let origin = |cell: u8| usize::from(self.origins[usize::from(cell)]);
        let fails = |&(cell, pieces): &(u8, BitSet)| self.possible[origin(cell)] & pieces == 0;
        if permutation.tests.iter().any(fails) {
            return None;
        }
        let mut next = self.clone();
        next.cost += permutation.cost;
        for &(cell, pieces) in &permutation.tests {
            next.possible[origin(cell)] &= pieces;
        }
        if next.possible != self.possible {
            piece_set.narrow(&mut next.possible)?;
        }
        for &(from, to) in &permutation.sends {
            next.origins[usize::from(to)] = self.origins[usize::from(from)];
        }
        Some(next)
    }

    /// Sequences with equal outcomes lead to the same position wherever both can be made.
    pub fn outcome(&self, piece_set: &PieceSet) -> Effect {
        let kind = |cell: u8| piece_set.kind(self.possible[usize::from(cell)]);
        let content = |(cell, &origin): (u8, &u8)| match kind(origin) {
            known @ Some(_) if known == kind(cell) => cell,
            Some(piece) => KNOWN + piece as u8,
            None => origin,
        };
        (0..).zip(&self.origins).map(content).collect()
    }

    /// Whether this can be made wherever `other` can.
    pub fn covers(&self, other: &Self) -> bool {
        let pairs = self.possible.iter().zip(&other.possible);
        pairs.into_iter().all(|(own, other)| other & !own == 0)
    }

    /// One permutation that does the same, with no test that the others imply and no twins swapped.
    pub fn as_shuffle(&self, piece_set: &PieceSet) -> Option<Permutation> {
        let outcome = self.outcome(piece_set);
        let changes = || (0..).zip(&outcome).filter(|(cell, got)| cell != *got);
        let mut unclaimed: Vec<u8> = changes().map(|(cell, _)| cell).collect();
        let mut sends = SmallVec::new();
        for (to, &got) in changes() {
            let kind = |cell: u8| piece_set.kind(self.possible[usize::from(cell)]);
            let supplies = |&from: &u8| kind(from).map_or(from, |p| KNOWN + p as u8) == got;
            sends.push((unclaimed.remove(unclaimed.iter().position(supplies)?), to));
        }
        sends.sort_unstable();

        let is_known = |pieces: BitSet| piece_set.kind(pieces).is_some();
        let cells = || (0..).zip(self.possible.iter().zip(&piece_set.visitors));
        let mut implied: Vec<BitSet> = cells()
            .map(|(_, (&own, &any))| if is_known(own) { own } else { any })
            .collect();
        piece_set.narrow(&mut implied)?;
        let needed = cells()
            .zip(implied)
            .filter_map(|((cell, (&own, &any)), implied)| {
                (own != any && (is_known(own) || own != implied)).then_some((cell, own))
            });
        Some(Permutation {
            cost: self.cost,
            sends,
            tests: needed.collect(),
            when: Vec::new(),
        })
    }
}
