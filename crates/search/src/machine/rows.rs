//! Sorts interchangeable rows of a packed position.

use super::layout::{Field, Layout};
use fewest_model::VarId;
use num_bigint::BigUint;
use smallvec::SmallVec;

/// Rows of fields, with the same codes column by column.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Rows {
    fields: Vec<Field>,
    columns: usize,
    /// Whether a row fits one word.
    narrow: bool,
}

impl Rows {
    pub fn new(layout: &Layout, rows: &[Vec<VarId>]) -> Self {
        let fields: Vec<Field> = rows
            .iter()
            .flatten()
            .map(|&var| layout.fields[var])
            .collect();
        let columns = rows.first().map_or(0, Vec::len).max(1);
        let narrow = fields
            .iter()
            .take(columns)
            .map(|field| field.bits())
            .sum::<u32>()
            <= 64;
        Self {
            fields,
            columns,
            narrow,
        }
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
        if !self.narrow {
            let mut contents = self.contents(key);
            contents.sort_unstable();
            let codes = contents.into_iter().flatten();
            return self
                .fields
                .iter()
                .zip(codes)
                .for_each(|(field, code)| field.set(key, code));
        }
        let read = |row: &[Field]| {
            row.iter()
                .fold(0, |all, f| all << f.bits() | u64::from(f.get(key)))
        };
        let before: SmallVec<[u64; 32]> = self.rows().map(read).collect();
        if before.is_sorted() {
            return;
        }
        let mut sorted = before.clone();
        sorted.sort_unstable();
        for ((row, mut content), old) in self.rows().zip(sorted).zip(before) {
            if content != old {
                for field in row.iter().rev() {
                    field.set(key, content as u32 & field.mask);
                    content >>= field.bits();
                }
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
