//! Stacks as one string of bytes: each stack's pieces from the top, and then a 0.
//!
//! A key takes a byte for each piece and for each stack, however tall the stacks may grow.
//! Interchangeable stacks stand side by side, in rising order.

use fewest_model::{Expr, Model, Stacks, Value, VarId};
use smallvec::SmallVec;
use std::ops::Range;

/// Which stack stands where in a key. A *slot* is a stack's number in that order.
pub struct Shape {
    pub(super) words: usize,
    pub(super) slots: Vec<Slot>,
    /// For each of the model's stacks.
    pub slot_of: Vec<usize>,
    /// Those of the start, in rising order.
    pieces: Vec<Value>,
    /// Whether a position may lack some of them. Its string then ends early.
    may_shrink: bool,
}

pub(super) struct Slot {
    pub stack: usize,
    pub vars: Range<VarId>,
    /// The slots that it is interchangeable with, itself included.
    pub peers: Range<usize>,
}

/// One key, opened for reading.
pub struct Strings {
    bytes: SmallVec<[u8; 256]>,
    /// Where each slot begins, and where the last ends.
    starts: SmallVec<[u32; 96]>,
}

fn pieces_of(position: &[Value]) -> Vec<Value> {
    let mut pieces = Vec::from_iter(position.iter().copied().filter(|&piece| piece != 0));
    pieces.sort_unstable();
    pieces
}

pub(super) fn append_as_words(bytes: &[u8], keys: &mut Vec<u64>) {
    let (words, _) = bytes.as_chunks();
    keys.extend(words.iter().map(|&word| u64::from_le_bytes(word)));
}

impl Shape {
    pub(super) fn new(model: &Model, stacks: &Stacks) -> Self {
        let stack_of = |row: &Vec<VarId>| stacks.places.partition_point(|vars| vars.end <= row[0]);
        let groups = model.interchangeable.iter();
        let mut groups =
            Vec::from_iter(groups.map(|it| Vec::from_iter(it.rows.iter().map(stack_of))));
        let grouped = groups.concat();
        let others = (0..stacks.places.len()).filter(|stack| !grouped.contains(stack));
        groups.extend(others.map(|stack| vec![stack]));
        let (mut slots, mut slot_of) = (Vec::new(), vec![0; stacks.places.len()]);
        for group in groups {
            let peers = slots.len()..slots.len() + group.len();
            for stack in group {
                slot_of[stack] = slots.len();
                let (vars, peers) = (stacks.places[stack].clone(), peers.clone());
                slots.push(Slot { stack, vars, peers });
            }
        }
        let pieces = pieces_of(&model.start);
        Self {
            words: (pieces.len() + slots.len()).div_ceil(8).max(1),
            slots,
            slot_of,
            pieces,
            may_shrink: stacks.leave.is_some(),
        }
    }

    fn has_right_pieces(&self, position: &[Value]) -> bool {
        let (pieces, mut own) = (pieces_of(position), self.pieces.iter());
        (self.may_shrink || pieces.len() == own.len())
            && pieces.iter().all(|piece| own.any(|own| own == piece))
    }

    /// `None` unless it has the pieces of the start, less any that left, with none below an empty place.
    pub(super) fn pack(&self, position: &[Value]) -> Option<Vec<u64>> {
        let row = |slot: &Slot| &position[slot.vars.clone()];
        let mut rows = Vec::from_iter(self.slots.iter().map(row));
        let has_no_gap = |row: &&[Value]| row.is_sorted_by_key(|&piece| piece == 0);
        if !self.has_right_pieces(position) || !rows.iter().all(has_no_gap) {
            return None;
        }
        for group in self.slots.chunk_by(|a, b| a.peers == b.peers) {
            rows[group[0].peers.clone()].sort_unstable();
        }
        let (mut bytes, mut key) = (Vec::new(), Vec::new());
        for row in rows {
            let pieces = row.iter().take_while(|&&piece| piece != 0);
            bytes.extend(pieces.map(|&piece| piece as u8).chain([0]));
        }
        bytes.resize(8 * self.words, 0);
        append_as_words(&bytes, &mut key);
        Some(key)
    }

    /// Whether `expr` asks of the stacks only which pieces are in play.
    pub fn ignores_places(&self, expr: &Expr) -> bool {
        super::formula::Compiler::new(self).ignores_places(expr)
    }

    pub(super) fn unpack(&self, key: &[u64], position: &mut [Value]) {
        let strings = self.open(key);
        position.fill(0);
        for (index, slot) in self.slots.iter().enumerate() {
            for (var, &piece) in slot.vars.clone().zip(strings.stack(index)) {
                position[var] = piece.into();
            }
        }
    }

    #[inline(always)]
    pub fn open(&self, key: &[u64]) -> Strings {
        const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
        let mut strings = Strings {
            bytes: SmallVec::from_elem(0, 8 * key.len()),
            // The zeros that fill the last word are counted too.
            starts: SmallVec::from_elem(0, self.slots.len() + 9),
        };
        let (starts, mut count) = (&mut strings.starts[..], 0);
        for ((word, bytes), first) in (key.iter())
            .zip(strings.bytes.as_chunks_mut().0)
            .zip((0..).step_by(8))
        {
            *bytes = word.to_le_bytes();
            // The top bit of each byte that is 0.
            let mut zeros = !(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
            while zeros != 0 {
                count += 1;
                starts[count] = first + zeros.trailing_zeros() / 8 + 1;
                zeros &= zeros - 1;
            }
            if count >= self.slots.len() {
                break;
            }
        }
        strings
    }
}

impl Strings {
    /// Some neighbouring slots, each with its 0.
    #[inline(always)]
    pub(super) fn span(&self, slots: Range<usize>) -> &[u8] {
        &self.bytes[self.starts[slots.start] as usize..self.starts[slots.end] as usize]
    }

    /// The pieces in a slot, from the top.
    #[inline(always)]
    pub fn stack(&self, slot: usize) -> &[u8] {
        &self.bytes[self.starts[slot] as usize..self.starts[slot + 1] as usize - 1]
    }
}
