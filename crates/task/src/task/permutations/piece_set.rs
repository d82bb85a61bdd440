//! The cells and pieces of a puzzle whose moves only rearrange values.

use crate::task::{DisjointSets, allowed, members};
use fewest_model::{Condition, Model, Position, Value, VarId};

pub const MAX_CELLS: usize = 64;

/// A set of cells, or of pieces.
pub type BitSet = u64;

pub fn set_of(members: impl IntoIterator<Item = usize>) -> BitSet {
    members.into_iter().fold(0, |set, member| set | 1 << member)
}

/// Each variable is a cell and holds one piece; what an empty cell holds is a piece too.
/// Pieces are numbered alike for all starts that moves can turn into one another.
pub struct PieceSet {
    /// For each piece, its value.
    pub values: Vec<Value>,
    /// For each piece, itself and those that no test can tell from it. Their numbers are consecutive.
    pub twins: Vec<BitSet>,
    /// For each piece, the cells that moves may take it to.
    pub ranges: Vec<BitSet>,
    /// For each cell, the pieces that moves may bring to it.
    pub visitors: Vec<BitSet>,
}

/// Where every piece stands.
#[derive(Clone, Copy)]
pub struct Arrangement {
    pub piece_at: [u8; MAX_CELLS],
    pub place_of: [u8; MAX_CELLS],
}

impl PieceSet {
    /// The pieces of the start, given every pair of cells between which a move takes a value.
    pub fn new(
        model: &Model,
        goals: &[Condition],
        links: impl Iterator<Item = (VarId, VarId)>,
    ) -> Self {
        let count = model.domains.len();
        let mut orbits = DisjointSets::new(count);
        links.for_each(|(from, to)| orbits.join(from, to));
        let orbit: Vec<usize> = (0..count).map(|cell| orbits.find(cell)).collect();
        let kind = |cell: usize| (orbit[cell], model.start[cell]);
        let mut places = Vec::from_iter(0..count);
        // Values may be numbered as the start lists them, so the goal decides where it can.
        let goal = goals.first().map_or(&[][..], Condition::tests);
        let home = |value| {
            goal.iter()
                .position(|test| test.values.single() == Some(value))
        };
        places.sort_by_cached_key(|&cell| (home(model.start[cell]), kind(cell)));

        let each = |related: &dyn Fn(usize, usize) -> bool| {
            let row = |a| set_of((0..count).filter(|&b| related(a, b)));
            (0..count).map(row).collect()
        };
        Self {
            values: places.iter().map(|&cell| model.start[cell]).collect(),
            twins: each(&|piece, other| kind(places[piece]) == kind(places[other])),
            ranges: each(&|piece, cell| orbit[places[piece]] == orbit[cell]),
            visitors: each(&|cell, piece| orbit[places[piece]] == orbit[cell]),
        }
    }

    /// Where each piece stands in `position`; `None` if moves cannot turn it into the start.
    pub fn arrangement(&self, position: &[Value]) -> Option<Arrangement> {
        let mut arrangement = Arrangement {
            piece_at: [0; MAX_CELLS],
            place_of: [0; MAX_CELLS],
        };
        let mut unplaced = BitSet::MAX;
        for (cell, &value) in position.iter().enumerate() {
            let piece = members(self.visitors[cell] & unplaced)
                .find(|&piece| self.values[piece] == value)?;
            (arrangement.piece_at[cell], arrangement.place_of[piece]) = (piece as u8, cell as u8);
            unplaced &= !(1 << piece);
        }
        Some(arrangement)
    }

    /// How many cells there are, and so how many pieces.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn position(&self, arrangement: &Arrangement) -> Position {
        let pieces = &arrangement.piece_at[..self.len()];
        pieces.iter().map(|&p| self.values[p as usize]).collect()
    }

    /// Whether two arrangements differ only among twins, and so are one position.
    pub fn look_alike(&self, a: &Arrangement, b: &Arrangement) -> bool {
        let mut pairs = a.piece_at.iter().zip(b.piece_at).take(self.len());
        pairs.all(|(&a, b)| self.twins[usize::from(a)] >> b & 1 == 1)
    }

    /// For each cell, the pieces that pass the tests of `condition`; `None` if no arrangement can.
    pub fn passing(&self, model: &Model, condition: &Condition) -> Option<Vec<BitSet>> {
        let mut passing = self.visitors.clone();
        for test in condition.tests() {
            let values = allowed(model, condition, test.var);
            let fits = |&piece: &usize| values.contains(self.values[piece]);
            passing[test.var] = set_of(members(passing[test.var]).filter(fits));
        }
        self.narrow(&mut passing)?;
        Some(passing)
    }

    /// The first of `pieces`, if they are all twins.
    pub fn kind(&self, pieces: BitSet) -> Option<usize> {
        members(pieces).next().filter(|&p| pieces == self.twins[p])
    }

    /// Strikes out the pieces that are all needed in other cells. `None` if there are too few.
    pub fn narrow(&self, possible: &mut [BitSet]) -> Option<()> {
        loop {
            let (mut needed, mut taken) = ([0; MAX_CELLS], 0);
            for kind in possible.iter().filter_map(|&pieces| self.kind(pieces)) {
                needed[kind] += 1;
                if self.twins[kind].count_ones().checked_sub(needed[kind])? == 0 {
                    taken |= self.twins[kind];
                }
            }
            let mut changed = false;
            for pieces in possible.iter_mut() {
                if *pieces & taken != 0 && self.kind(*pieces).is_none() {
                    (*pieces, changed) = (*pieces & !taken, true);
                }
            }
            if !changed {
                return (!possible.contains(&0)).then_some(());
            }
        }
    }
}
