//! A step as a permutation of cells, and what several of them amount to.

use super::stock::{Arrangement, Set, Stock};
use fewest_model::Expr;
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shuffle {
    pub cost: u32,
    /// From which cell to which each moved piece goes. Sorted.
    pub sends: SmallVec<[(u8, u8); 8]>,
    /// Cells, with the pieces that each may hold. Sorted.
    pub tests: SmallVec<[(u8, Set); 2]>,
    /// Conditions that tables ignore. None can fail.
    pub when: Vec<Expr>,
}

impl Shuffle {
    #[inline(always)]
    pub fn passes_tests(&self, here: &Arrangement) -> bool {
        let holds = |&(cell, pieces): &(u8, Set)| pieces >> here.piece_at[index(cell)] & 1 == 1;
        self.tests.iter().all(holds)
    }

    /// Sets `next` to the result, and gives the pieces that moved.
    #[inline(always)]
    pub fn apply(&self, here: &Arrangement, next: &mut Arrangement) -> Set {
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
    pub fn cells_moving(&self, pieces: Set) -> impl Iterator<Item = u8> {
        let holding = self.tests.iter().filter(move |test| test.1 & !pieces == 0);
        (holding.map(|test| test.0)).filter(|&cell| self.destination(cell) != cell)
    }
}

/// A cell or piece as an index that plainly fits an [`Arrangement`], so needs no bounds check.
#[inline(always)]
pub(super) fn index(number: u8) -> usize {
    usize::from(number) % super::stock::MAX_CELLS
}

/// For each cell, the cell whose piece it receives, or [`KNOWN`] plus the first twin of that piece.
pub(super) type Outcome = SmallVec<[u8; 32]>;
const KNOWN: u8 = 128;

/// Shuffles made one after another, from any arrangement that allows them.
#[derive(Clone)]
pub(super) struct Sequence {
    pub cost: u32,
    /// For each cell, the pieces that it may hold at first.
    possible: Vec<Set>,
    /// For each cell, where the piece now on it began.
    origins: SmallVec<[u8; 32]>,
}

impl Sequence {
    /// No shuffles yet, where each cell holds one of `possible`.
    pub fn new(possible: Vec<Set>) -> Self {
        Self {
            cost: 0,
            origins: (0..possible.len() as u8).collect(),
            possible,
        }
    }

    /// `None` if `shuffle` can never follow.
    pub fn then(&self, shuffle: &Shuffle, stock: &Stock) -> Option<Self> {
        let origin = |cell: u8| usize::from(self.origins[usize::from(cell)]);
        let fails = |&(cell, pieces): &(u8, Set)| self.possible[origin(cell)] & pieces == 0;
        if shuffle.tests.iter().any(fails) {
            return None;
        }
        let mut next = self.clone();
        next.cost += shuffle.cost;
        for &(cell, pieces) in &shuffle.tests {
            next.possible[origin(cell)] &= pieces;
        }
        if next.possible != self.possible {
            stock.narrow(&mut next.possible)?;
        }
        for &(from, to) in &shuffle.sends {
            next.origins[usize::from(to)] = self.origins[usize::from(from)];
        }
        Some(next)
    }

    /// Sequences with equal outcomes lead to the same position wherever both can be made.
    pub fn outcome(&self, stock: &Stock) -> Outcome {
        let kind = |cell: u8| stock.kind(self.possible[usize::from(cell)]);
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

    /// One shuffle that does the same, with no test that the others imply and no twins swapped.
    pub fn as_shuffle(&self, stock: &Stock) -> Option<Shuffle> {
        let outcome = self.outcome(stock);
        let changes = || (0..).zip(&outcome).filter(|(cell, got)| cell != *got);
        let mut unclaimed: Vec<u8> = changes().map(|(cell, _)| cell).collect();
        let mut sends = SmallVec::new();
        for (to, &got) in changes() {
            let kind = |cell: u8| stock.kind(self.possible[usize::from(cell)]);
            let supplies = |&from: &u8| kind(from).map_or(from, |p| KNOWN + p as u8) == got;
            sends.push((unclaimed.remove(unclaimed.iter().position(supplies)?), to));
        }
        sends.sort_unstable();

        let is_known = |pieces: Set| stock.kind(pieces).is_some();
        let cells = || (0..).zip(self.possible.iter().zip(&stock.visitors));
        let mut implied: Vec<Set> = cells()
            .map(|(_, (&own, &any))| if is_known(own) { own } else { any })
            .collect();
        stock.narrow(&mut implied)?;
        let needed = cells()
            .zip(implied)
            .filter_map(|((cell, (&own, &any)), implied)| {
                (own != any && (is_known(own) || own != implied)).then_some((cell, own))
            });
        Some(Shuffle {
            cost: self.cost,
            sends,
            tests: needed.collect(),
            when: Vec::new(),
        })
    }
}
