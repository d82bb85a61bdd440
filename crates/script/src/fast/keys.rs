//! Positions packed into records.
//!
//! Bit 0 says whether the level is won. A slot of `n` objects then takes as many planes as `n` has
//! binary digits, each cut down to the range of cells in which no fixed object shuts the slot out.

use super::{Engine, flip, is_set};
use crate::objects::ones;
use crate::{Level, Situation};
use std::ops::Range;

struct Field {
    /// The planes of the slot's objects.
    planes: Range<usize>,
    cells: Range<usize>,
    digits: usize,
    /// Its first bit within a board's part of a record.
    offset: usize,
}

pub(super) struct Fields {
    fields: Vec<Field>,
    board_bits: usize,
}

impl Fields {
    pub fn new(level: &Level) -> Self {
        let (game, cells) = (level.game(), &level.start().board.cells);
        let (mut fields, mut offset, mut plane) = (Vec::new(), 0, 0);
        for slot in &level.slots {
            let rivals = game.layers[game.objects[slot[0]].layer] - level.relevance.changing;
            let is_free = |cell: &crate::Objects| !cell.meets(rivals);
            let first = cells.iter().position(is_free).unwrap_or(0);
            let cells = first..cells.iter().rposition(is_free).map_or(0, |last| last + 1);
            let digits = slot.len().ilog2() as usize + 1;
            let bits = digits * cells.len();
            fields.push(Field {
                planes: plane..plane + slot.len(),
                cells,
                digits,
                offset,
            });
            (offset, plane) = (offset + bits, plane + slot.len());
        }
        let board_bits = offset;
        Self { fields, board_bits }
    }
}

/// A field's cells within one word of its planes.
struct Piece {
    word: usize,
    /// Where the cells begin in that word, and how many they are.
    shift: usize,
    length: usize,
    /// Where they begin in the record's plane for the lowest digit.
    bit: usize,
}

impl Field {
    #[inline]
    fn pieces(&self, base: usize) -> impl Iterator<Item = Piece> {
        let Range { start, end } = self.cells;
        let bit = base + self.offset;
        (start / 64..end.div_ceil(64)).map(move |word| {
            let first = start.max(64 * word);
            Piece {
                word,
                shift: first % 64,
                length: end.min(64 * word + 64) - first,
                bit: bit + first - start,
            }
        })
    }

    /// One binary digit of each cell of a piece, from bit 0.
    #[inline]
    fn read(&self, record: &[u64], piece: &Piece, digit: usize) -> u64 {
        let bit = piece.bit + digit * self.cells.len();
        let high = record.get(bit / 64 + 1).copied().unwrap_or(0);
        let pair = u128::from(high) << 64 | u128::from(record[bit / 64]);
        (pair >> (bit % 64)) as u64 & u64::MAX >> (64 - piece.length)
    }
}

impl Engine {
    /// The length of a record.
    pub fn words(&self) -> usize {
        self.base(self.level.boards()).div_ceil(64)
    }

    /// The first bit of the board, or with 1 of the saved board.
    fn base(&self, board: usize) -> usize {
        1 + board * self.fields.board_bits
    }

    /// Each field of each board, with that board's first bit, in the order of a position.
    fn all_fields(&self) -> impl Iterator<Item = (&Field, usize)> {
        (0..self.level.boards()).flat_map(move |board| {
            self.fields
                .fields
                .iter()
                .map(move |it| (it, self.base(board)))
        })
    }

    /// `None` for a position that has an object where a fixed one leaves no room.
    pub fn pack(&self, position: &[u32]) -> Option<Vec<u64>> {
        let mut record = vec![0; self.words()];
        record[0] = position[0].into();
        let planes = position[1..].chunks(self.level.cells());
        for ((field, base), values) in self.all_fields().zip(planes) {
            for (cell, &value) in values.iter().enumerate() {
                for digit in ones(value.into()) {
                    let index = field
                        .cells
                        .contains(&cell)
                        .then(|| cell - field.cells.start)?;
                    flip(
                        &mut record,
                        base + field.offset + digit * field.cells.len() + index,
                    );
                }
            }
        }
        Some(record)
    }

    pub fn unpack(&self, record: &[u64], position: &mut [u32]) {
        position.fill(0);
        position[0] = is_set(record, 0).into();
        let planes = position[1..].chunks_mut(self.level.cells());
        for ((field, base), values) in self.all_fields().zip(planes) {
            for piece in field.pieces(base) {
                for digit in 0..field.digits {
                    for index in ones(field.read(record, &piece, digit)) {
                        values[64 * piece.word + piece.shift + index] |= 1 << digit;
                    }
                }
            }
        }
    }

    /// Fills `planes` with the board, or with 1 the saved board.
    pub(super) fn read_board(&self, record: &[u64], board: usize, planes: &mut Vec<u64>) {
        planes.clear();
        planes.resize(self.layout.board_words(), 0);
        for field in &self.fields.fields {
            for piece in field.pieces(self.base(board)) {
                let mut digits = [0; 10];
                let digits = &mut digits[..field.digits];
                for (digit, cells) in digits.iter_mut().enumerate() {
                    *cells = field.read(record, &piece, digit) << piece.shift;
                }
                for (plane, value) in field.planes.clone().zip(1_u64..) {
                    let agrees =
                        |(digit, cells): (usize, u64)| cells ^ (value >> digit & 1).wrapping_sub(1);
                    let agreeing = digits.iter().copied().enumerate().map(agrees);
                    planes[plane * self.layout.stride + piece.word] =
                        agreeing.fold(u64::MAX, |a, b| a & b);
                }
            }
        }
    }

    /// Appends a situation's record.
    pub(super) fn write(&self, now: &Situation<Vec<u64>>, records: &mut Vec<u64>) {
        let start = records.len();
        records.resize(start + self.words() + 1, 0);
        let record = &mut records[start..];
        record[0] = now.is_won.into();
        for (board, planes) in [&now.board, &now.saved][..self.level.boards()]
            .iter()
            .enumerate()
        {
            for field in &self.fields.fields {
                for piece in field.pieces(self.base(board)) {
                    for (plane, value) in field.planes.clone().zip(1..) {
                        let cells = planes[plane * self.layout.stride + piece.word] >> piece.shift;
                        for digit in ones(if cells == 0 { 0 } else { value }) {
                            let bit = piece.bit + digit * field.cells.len();
                            let pair = u128::from(cells) << (bit % 64);
                            record[bit / 64] |= pair as u64;
                            record[bit / 64 + 1] |= (pair >> 64) as u64;
                        }
                    }
                }
            }
        }
        records.pop();
    }
}
