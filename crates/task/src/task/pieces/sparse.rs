//! Successors where a few pieces move one at a time, and care only whether other cells are empty.
//!
//! The moves from a cell are the bits of a word. Each other piece blocks some and allows others, so
//! a glide costs the same however far it goes.

use super::{Cell, PieceLists, PieceMove, Pieces};
use crate::key::{by_width, width};
use crate::resources::budget::Work;
use crate::task::{Batch, members};
use foldhash::HashMap;
use std::collections::hash_map::Entry;

/// Each pair of pieces costs a look-up, and each pair of cells an entry.
const MAX_PIECES: usize = 20;
const MAX_CELLS: usize = 512;

pub(super) struct SparseMoves {
    /// For each slot of a list of places, its kind.
    kinds: Vec<u16>,
    /// By cell, then bit: where the move ends, and its cost.
    ends: Vec<Vec<(Cell, u32)>>,
    /// By kind, then cell: the moves that take such a piece to a live cell.
    open: Vec<u64>,
    /// By cell: the moves that need no other piece.
    unaided: Vec<u64>,
    /// By cell, then another: the moves that a piece there blocks, and those that it allows.
    effects: Vec<[u64; 2]>,
}

impl SparseMoves {
    /// At most.
    pub fn bytes(pieces: &Pieces) -> usize {
        pieces.cells().min(MAX_CELLS).pow(2)
            * size_of::<[u64; 2]>()
            * usize::from(pieces.walker.is_none())
    }

    pub fn new(pieces: &Pieces) -> Option<Self> {
        let (cells, blank) = (pieces.cells(), pieces.blank?);
        if pieces.walker.is_some() || pieces.len() > MAX_PIECES || cells > MAX_CELLS {
            return None;
        }
        let kinds = pieces
            .kinds
            .iter()
            .zip(0..)
            .flat_map(|(kind, number)| kind.slots.clone().map(move |_| number));
        let mut moves = Self {
            kinds: kinds.collect(),
            ends: vec![Vec::new(); cells],
            open: vec![0; pieces.kinds.len() * cells],
            unaided: vec![0; cells],
            effects: vec![[0; 2]; cells * cells],
        };
        // A move may come once for each kind of piece.
        let mut bits = HashMap::default();
        for rule in &pieces.moves {
            let [(from, to)] = rule.sends[..] else {
                return None;
            };
            if rule.admits(from, blank) {
                return None;
            }
            let others = Vec::from_iter(rule.tests.iter().filter(|test| test.0 != from));
            let bit = match bits.entry((from, to, rule.cost, others)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(moves.add(pieces, rule, from.into(), to)?),
            };
            for (number, kind) in pieces.kinds.iter().enumerate() {
                if rule.admits(from, kind.value) && kind.live[usize::from(to)] {
                    moves.open[number * cells + usize::from(from)] |= bit;
                }
            }
        }
        Some(moves)
    }

    /// Gives the move its bit.
    fn add(&mut self, pieces: &Pieces, rule: &PieceMove, from: usize, to: Cell) -> Option<u64> {
        let (cells, bit) = (
            pieces.cells(),
            1u64.checked_shl(self.ends[from].len() as u32)?,
        );
        self.ends[from].push((to, rule.cost));
        let mut helpers = 0;
        for (cell, values) in rule.tests.iter().filter(|test| usize::from(test.0) != from) {
            let possible = pieces.machine.possible(pieces.vars[usize::from(*cell)]);
            let visitors = pieces
                .kinds
                .iter()
                .filter(|kind| possible.contains(kind.value));
            let admitted = visitors
                .clone()
                .filter(|kind| values.contains(kind.value))
                .count();
            let needs_piece = match values.contains(pieces.blank?) {
                true if admitted == 0 => false,
                false if admitted == visitors.count() => true,
                _ => return None,
            };
            helpers += usize::from(needs_piece);
            self.effects[from * cells + usize::from(*cell)][usize::from(needs_piece)] |= bit;
        }
        self.unaided[from] |= bit * u64::from(helpers == 0);
        (helpers <= 1).then_some(bit)
    }

    pub fn expand(&self, lists: &PieceLists, keys: &[u64], batch: &mut Batch) -> Work {
        by_width!(lists.words, N => self.expand_keys::<N>(lists, keys, batch));
        let pairs = keys.len() / lists.words * self.kinds.len().pow(2);
        (pairs / 12 + batch.costs.len() / 2) as Work
    }

    fn expand_keys<const N: usize>(&self, lists: &PieceLists, keys: &[u64], batch: &mut Batch) {
        let (cells, words) = (self.unaided.len(), width::<N>(lists.words));
        batch.reserve(keys.len() / words * 4 * self.kinds.len(), words);
        let places = &mut [0; MAX_PIECES][..self.kinds.len()];
        for (key, source) in keys.chunks_exact(words).zip(0..) {
            lists.read(key, places);
            for (slot, (&from, &kind)) in places.iter().zip(&self.kinds).enumerate() {
                let (from, kind) = (usize::from(from), usize::from(kind));
                let effects = &self.effects[from * cells..][..cells];
                let [blocked, allowed] =
                    places
                        .iter()
                        .fold([0, self.unaided[from]], |[blocked, allowed], &other| {
                            let effect = effects[usize::from(other)];
                            [blocked | effect[0], allowed | effect[1]]
                        });
                let slots = lists.pieces.kinds[kind].slots.clone();
                for bit in members(self.open[kind * cells + from] & allowed & !blocked) {
                    let ((to, cost), first) = (self.ends[from][bit], batch.keys.len());
                    batch.keys.extend_from_slice(&key[..words]);
                    let next = &mut batch.keys[first..];
                    // Without branches: each slot of the kind takes the middle one of `to` and the
                    // two places that are left around it.
                    let mut below = 0;
                    for own in slots.clone() {
                        let left = own + usize::from(own >= slot);
                        let above = if left < slots.end {
                            places[left]
                        } else {
                            Cell::MAX
                        };
                        lists.fields[own].set(next, to.max(below).min(above).into());
                        below = above;
                    }
                    batch.sources.push(source);
                    batch.costs.push(cost);
                }
            }
        }
    }
}
