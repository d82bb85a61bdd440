//! Sorts interchangeable rows of a packed position.

use super::layout::{Field, Layout};
use crate::task::Description;
use fewest_model::VarId;
use num_bigint::BigUint;
use smallvec::SmallVec;

/// Rows of fields, with the same codes column by column.
#[derive(Clone, Debug)]
pub struct Rows {
    fields: Vec<Field>,
    columns: usize,
    /// Where a row fits one word.
    narrow: Option<Narrow>,
}

/// Each row as one number, with its first column in the lowest bits.
#[derive(Clone, Debug)]
struct Narrow {
    stretches: Vec<Stretch>,
    /// For each bit of such a number, all the bits of its column.
    columns: Vec<u64>,
}

/// Bits that lie together both in a key and in a row's number.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    row: usize,
    word: usize,
    in_key: u32,
    in_row: u32,
    mask: u64,
}

impl Narrow {
    fn new(fields: &[Field], columns: usize) -> Option<Self> {
        let mut narrow = Self {
            stretches: Vec::new(),
            columns: Vec::new(),
        };
        for field in fields.iter().take(columns).filter(|field| field.mask != 0) {
            let first = narrow.columns.len();
            let end = Some(first + field.bits() as usize).filter(|&end| end <= 64)?;
            narrow.columns.resize(end, u64::from(field.mask) << first);
        }
        for (row, fields) in fields.chunks_exact(columns).enumerate() {
            let mut in_row = 0;
            for field in fields.iter().filter(|field| field.mask != 0) {
                let (word, mask) = (field.word as usize, u64::from(field.mask));
                match narrow.stretches.last_mut() {
                    Some(last)
                        if (last.row, last.word) == (row, word)
                            && last.in_key + last.mask.count_ones() == field.shift =>
                    {
                        last.mask |= mask << (field.shift - last.in_key);
                    }
                    _ => narrow.stretches.push(Stretch {
                        row,
                        word,
                        in_key: field.shift,
                        in_row,
                        mask,
                    }),
                }
                in_row += field.bits();
            }
        }
        Some(narrow)
    }

    /// The first column in which two rows differ decides.
    #[inline(always)]
    fn precedes(&self, a: u64, b: u64) -> bool {
        let column = self.columns.get((a ^ b).trailing_zeros() as usize);
        column.is_some_and(|column| a & column < b & column)
    }

    fn sort(&self, key: &mut [u64], count: usize) {
        let mut rows = SmallVec::<[u64; 32]>::from_elem(0, count);
        let rows = &mut rows[..];
        for part in &self.stretches {
            rows[part.row] |= (key[part.word] >> part.in_key & part.mask) << part.in_row;
        }
        // By insertion, since a move puts only a row or two out of place.
        let mut has_moved = false;
        for next in 1..count {
            let (row, mut place) = (rows[next], next);
            while place > 0 && self.precedes(row, rows[place - 1]) {
                rows[place] = rows[place - 1];
                (place, has_moved) = (place - 1, true);
            }
            rows[place] = row;
        }
        for part in self.stretches.iter().filter(|_| has_moved) {
            let bits = (rows[part.row] >> part.in_row & part.mask) << part.in_key;
            key[part.word] = key[part.word] & !(part.mask << part.in_key) | bits;
        }
    }
}

impl Rows {
    pub fn new(layout: &Layout, rows: &[Vec<VarId>]) -> Self {
        let fields = Vec::from_iter(rows.iter().flatten().map(|&var| layout.fields[var]));
        let columns = rows.first().map_or(0, Vec::len).max(1);
        Self {
            narrow: Narrow::new(&fields, columns),
            fields,
            columns,
        }
    }

    /// Adds what is sorted, and not how.
    pub fn describe(&self, description: &mut Description) {
        description.fields(&self.fields);
        description.count(self.columns);
    }

    pub fn len(&self) -> usize {
        self.rows().len()
    }

    fn rows(&self) -> std::slice::ChunksExact<'_, Field> {
        self.fields.chunks_exact(self.columns)
    }

    /// Each row but the last with the next, field by field.
    pub fn neighbours(&self) -> impl Iterator<Item = Vec<(Field, Field)>> {
        let pairs = self.rows().zip(self.rows().skip(1));
        pairs.map(|(row, next)| row.iter().copied().zip(next.iter().copied()).collect())
    }

    fn contents(&self, key: &[u64]) -> Vec<Vec<u32>> {
        self.rows()
            .map(|row| row.iter().map(|field| field.get(key)).collect())
            .collect()
    }

    pub fn sort(&self, key: &mut [u64]) {
        if let Some(narrow) = &self.narrow {
            return narrow.sort(key, self.len());
        }
        let codes =
            SmallVec::<[u32; 512]>::from_iter(self.fields.iter().map(|field| field.get(key)));
        let mut contents = SmallVec::<[&[u32]; 32]>::from_iter(codes.chunks_exact(self.columns));
        contents.sort_unstable();
        for ((fields, new), old) in self
            .rows()
            .zip(contents)
            .zip(codes.chunks_exact(self.columns))
        {
            if new != old {
                fields
                    .iter()
                    .zip(new)
                    .for_each(|(field, &code)| field.set(key, code));
            }
        }
    }

    /// In how many different orders the rows of a sorted position can stand.
    pub fn arrangements(&self, key: &[u64]) -> BigUint {
        let contents = self.contents(key);
        let (mut count, mut placed) = (BigUint::from(1u8), 0usize);
        for equal in contents.chunk_by(|a, b| a == b) {
            for repeat in 1..=equal.len() {
                placed += 1;
                count = count * placed / repeat;
            }
        }
        count
    }
}
