//! Keys that list where the pieces are, and their successors: for boards that are mostly empty,
//! or that have a walker.
//!
//! The moves that begin at a cell share their tests in a decision tree, so a glide looks at each
//! cell of its way once. Moves that would leave a piece on a dead cell are left out.

use super::mover::Mover;
use super::regions::Regions;
use super::sparse::SparseMoves;
use super::{Cell, PieceMove, Pieces};
use crate::reports::answer::Solution;
use crate::resources::budget::{Budget, Reservation};
use crate::task::{Encoding, Field, Generator, Transitions};
use fewest_model::{Cost, Halt, Limit, Position, ValueSet};
use foldhash::HashMap;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

/// Tests are masks with a bit for each kind, and the highest for the blank.
const MAX_KINDS: usize = 63;

pub struct PieceLists {
    pub pieces: Arc<Pieces>,
    /// Whether all the places that the walker can walk to are one position. Its walks then cost
    /// nothing to a search, whatever they cost in the puzzle.
    pub(super) by_regions: bool,
    pub fields: Vec<Field>,
    pub(super) words: usize,
    /// For each cell, its part of `tree`.
    pub(super) roots: Vec<Range<usize>>,
    pub(super) tree: Vec<Decision>,
    /// Quicker than the tree, where it applies.
    pub(super) sparse: Option<SparseMoves>,
    pub(super) regions: Option<Regions>,
    /// For each goal, the cells that must not be empty.
    pub(super) needed: Vec<Vec<Cell>>,
    _memory: Reservation,
}

/// A node of a decision tree, which is laid out in preorder.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub kinds: u64,
    pub cell: Cell,
    /// Where to go on if the test fails.
    pub past: u32,
    /// The move whose last test this is.
    pub rule: Option<u32>,
}

/// A move's number, and its tests that no node above has made.
type Pending<'a> = (&'a [(Cell, u64)], u32);

impl PieceLists {
    pub(in crate::task) fn new(
        pieces: &Arc<Pieces>,
        by_regions: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let is_sparse = pieces.len() * 3 <= pieces.cells() && !pieces.machine.has_free_moves();
        if !pieces.is_exact
            || pieces.kinds.len() > MAX_KINDS
            || !(is_sparse || pieces.walker.is_some())
        {
            return Ok(None);
        }
        let _memory = budget.reserve(pieces.machine.bytes() + SparseMoves::bytes(pieces))?;
        Ok(Self::with(pieces, by_regions, _memory))
    }

    fn with(pieces: &Arc<Pieces>, by_regions: bool, _memory: Reservation) -> Option<Self> {
        let mut by_anchor = vec![Vec::new(); pieces.cells()];
        for (rule, number) in pieces.moves.iter().zip(0..) {
            let anchor = match &pieces.walker {
                Some(walker) => walker.strides[number as usize].map(|stride| stride.0),
                None => Some(
                    rule.sends
                        .iter()
                        .find(|send| {
                            pieces
                                .blank
                                .is_some_and(|blank| !rule.admits(send.0, blank))
                        })?
                        .0,
                ),
            };
            if let Some((anchor, tests)) =
                anchor.and_then(|anchor| Some((anchor, masks(pieces, rule, anchor)?)))
            {
                by_anchor[usize::from(anchor)].push((tests, number));
            }
        }
        let (mut roots, mut tree) = (Vec::new(), Vec::new());
        for mut moves in by_anchor {
            let mut shared_by = HashMap::<(Cell, u64), usize>::default();
            moves
                .iter()
                .flat_map(|rule| &rule.0)
                .for_each(|&test| *shared_by.entry(test).or_default() += 1);
            moves
                .iter_mut()
                .for_each(|rule| rule.0.sort_by_key(|test| (Reverse(shared_by[test]), *test)));
            moves.sort();
            let first = tree.len();
            plant(
                &Vec::from_iter(moves.iter().map(|rule| (&rule.0[..], rule.1))),
                &mut tree,
            );
            roots.push(first..tree.len());
        }
        let bits = pieces.cells().next_power_of_two().ilog2().max(1);
        let field = |slot: u32| Field {
            word: slot / (64 / bits),
            shift: slot % (64 / bits) * bits,
            mask: (1 << bits) - 1,
        };
        let fields = Vec::from_iter((0..pieces.len() as u32).map(field));
        let needed = |goal: &Vec<Option<ValueSet>>| {
            let excludes_blank = |&cell: &Cell| {
                goal[usize::from(cell)]
                    .as_ref()
                    .zip(pieces.blank)
                    .is_some_and(|(values, blank)| !values.contains(blank))
            };
            (0..pieces.cells() as Cell).filter(excludes_blank).collect()
        };
        Some(Self {
            pieces: Arc::clone(pieces),
            sparse: SparseMoves::new(pieces),
            regions: pieces.walker.as_ref().and_then(Regions::new),
            needed: pieces.goals.iter().map(needed).collect(),
            by_regions,
            _memory,
            words: fields.last()?.word as usize + 1,
            fields,
            roots,
            tree,
        })
    }

    #[inline(always)]
    pub fn read(&self, key: &[u64], places: &mut [Cell]) {
        for (place, field) in places.iter_mut().zip(&self.fields) {
            *place = field.get(key) as Cell;
        }
    }

    fn write(&self, places: &[Cell]) -> Vec<u64> {
        let mut key = vec![0; self.words];
        (self.fields.iter().zip(places))
            .for_each(|(field, &place)| field.set(&mut key, place.into()));
        key
    }

    pub fn position(&self, key: &[u64]) -> Position {
        let mut places = vec![0; self.fields.len()];
        self.read(key, &mut places);
        self.pieces.position(&places)
    }

    /// The same positions as keys of the machine.
    pub fn packed(&self, keys: &[u64]) -> Vec<u64> {
        let (keys, words) = (keys.chunks_exact(self.words), self.pieces.machine.words());
        let (mut places, mut packed) = (vec![0; self.fields.len()], vec![0; keys.len() * words]);
        for (key, packed) in keys.zip(packed.chunks_exact_mut(words)) {
            self.read(key, &mut places);
            self.pieces.pack(&places, packed);
        }
        packed
    }

    /// The key of `places`, with the walker on the first cell of its region.
    pub(super) fn normalised(&self, places: &[Cell], budget: &Budget) -> Vec<u64> {
        let mut key = self.write(places);
        Mover::new(self, budget).normalise(&mut key);
        key
    }

    /// Moves a piece within `key`, and keeps its kind in order.
    #[inline(always)]
    pub(super) fn carry(&self, key: &mut [u64], kind: u16, from: Cell, to: Cell) {
        let fields = &self.fields[self.pieces.kinds[usize::from(kind)].slots.clone()];
        let (from, to) = (u32::from(from), u32::from(to));
        let mut slot = 0;
        while slot + 1 < fields.len() && fields[slot].get(key) != from {
            slot += 1;
        }
        while slot + 1 < fields.len() && fields[slot + 1].get(key) < to {
            fields[slot].set(key, fields[slot + 1].get(key));
            slot += 1;
        }
        while slot > 0 && fields[slot - 1].get(key) > to {
            fields[slot].set(key, fields[slot - 1].get(key));
            slot -= 1;
        }
        fields[slot].set(key, to);
    }
}

/// The tests of a move as masks; `None` if it can only lead to a dead cell.
fn masks(pieces: &Pieces, rule: &PieceMove, anchor: Cell) -> Option<Vec<(Cell, u64)>> {
    let walker = pieces
        .walker
        .as_ref()
        .map(|walker| pieces.kinds[walker.kind].value);
    let mut masks = Vec::new();
    for (cell, values) in &rule.tests {
        // The walker is lifted off the board while its moves are sought.
        let is_blank = pieces.blank.is_some_and(|blank| values.contains(blank))
            || *cell == anchor && walker.is_some();
        let to = rule
            .sends
            .iter()
            .find(|send| send.0 == *cell)
            .map_or(*cell, |send| send.1);
        let kinds = pieces.kinds.iter().zip(0..).filter(|(kind, _)| {
            values.contains(kind.value) && Some(kind.value) != walker && kind.live[usize::from(to)]
        });
        let mask = kinds.fold(u64::from(is_blank) << MAX_KINDS, |mask, (_, kind)| {
            mask | 1 << kind
        });
        masks.push((*cell, Some(mask).filter(|&mask| mask != 0)?));
    }
    Some(masks)
}

/// Appends the trees for `moves`, which are sorted.
fn plant(moves: &[Pending], tree: &mut Vec<Decision>) {
    for alike in moves.chunk_by(|a, b| !a.0.is_empty() && a.0.first() == b.0.first()) {
        let (cell, kinds) = alike[0].0.first().copied().unwrap_or((0, u64::MAX));
        let (node, ends_here) = (tree.len(), alike[0].0.len() <= 1);
        tree.push(Decision {
            kinds,
            cell,
            past: 0,
            rule: ends_here.then_some(alike[0].1),
        });
        let rest = alike[usize::from(ends_here)..]
            .iter()
            .map(|rule| (&rule.0[1..], rule.1));
        plant(&Vec::from_iter(rest), tree);
        tree[node].past = tree.len() as u32;
    }
}

impl Transitions for PieceLists {
    fn words(&self) -> usize {
        self.words
    }

    fn encoding(&self) -> Encoding<'_> {
        Encoding::Listed(self)
    }

    fn key(&self, packed: &[u64], budget: &Budget) -> Vec<u64> {
        let mut places = vec![0; self.fields.len()];
        self.pieces.read(packed, &mut places);
        self.normalised(&places, budget)
    }

    fn generator<'a>(&'a self, budget: &'a Budget) -> Box<dyn Generator + 'a> {
        Box::new(Mover::new(self, budget))
    }

    fn solution(&self, start: &[u64], chain: &[u64], budget: &Budget) -> Result<Solution, Halt> {
        let (pieces, mut mover) = (&self.pieces, Mover::new(self, budget));
        mover.corrals = None;
        let mut places = vec![0; self.fields.len()];
        pieces.read(start, &mut places);
        let mut here = self.write(&places);
        let mut solution = Solution {
            path: vec![self.position(&here)],
            cost: 0,
        };
        let walker = pieces.walker.as_ref().filter(|walker| walker.step_cost > 0);
        for wanted in chain.chunks_exact(self.words).skip(1) {
            mover.set_up(&here);
            let ways = mover.legal.clone().into_iter().filter_map(|rule| {
                let mut next = here.clone();
                let walked = Cost::from(mover.make(rule, &mut next))
                    * walker.map_or(0, |walker| Cost::from(walker.step_cost));
                let mut class = next.clone();
                mover.normalise(&mut class);
                (class == wanted).then(|| {
                    (
                        walked + Cost::from(pieces.moves[rule as usize].cost),
                        rule,
                        next,
                    )
                })
            });
            let (cost, rule, next) = ways
                .min()
                .expect("each position of a chain leads to the next");
            if let Some(walker) = walker
                && let Some((end, _)) = walker.strides[rule as usize]
            {
                let steps = |cell: Cell| mover.board.steps[usize::from(cell)];
                let back = |&cell: &Cell| {
                    walker.neighbours[usize::from(cell)]
                        .iter()
                        .copied()
                        .find(|&other| steps(other) < steps(cell))
                };
                for &cell in Vec::from_iter(std::iter::successors(Some(end), back))
                    .iter()
                    .rev()
                    .skip(1)
                {
                    self.fields[walker.slot].set(&mut here, cell.into());
                    solution.path.push(self.position(&here));
                }
            }
            here = next;
            solution.path.push(self.position(&here));
            solution.cost += cost;
        }
        Ok(solution)
    }
}

#[cfg(test)]
mod tests {
    use crate::resources::budget::Budget;
    use crate::{Transitions, testing::task};
    use fewest_samples::{Dice, cells, shift};

    #[test]
    fn a_list_packs_into_the_key_that_it_came_from() {
        let start = [&[1, 2, 2, 3][..], &[0; 36]].concat();
        let mut model = cells(4, &start, &Vec::from_iter(start.iter().rev().copied()));
        let steps = (1..start.len()).flat_map(|cell| [(cell - 1, cell), (cell, cell - 1)]);
        model.moves = steps.map(|(from, to)| shift(&model, from, to)).collect();
        let (budget, mut dice) = (Budget::default(), Dice(1));
        let task = task(&model);
        let lists = task.piece_lists(false, &budget).unwrap().unwrap();
        let positions = (0..50).map(|_| dice.shuffled(start.clone()));
        let packed = Vec::from_iter(positions.flat_map(|position| task.machine.pack(&position)));
        let keys = packed.chunks_exact(task.machine.words());
        let listed = Vec::from_iter(keys.flat_map(|key| lists.key(key, &budget)));
        assert_eq!(lists.packed(&listed), packed);
    }
}
