//! What keys mean, as bytes that never change. Work folders record their hash.

use super::layout::Field;

/// Numbers in little-endian order: lengths and counts in eight bytes, all else in four.
#[derive(Default)]
pub struct Description(pub Vec<u8>);

/// What is hashed into it is kept whole. Those bytes may differ between builds, so they can name a
/// cached table but must never reach a work folder.
impl std::hash::Hasher for Description {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

impl Description {
    pub fn count(&mut self, count: usize) {
        self.0.extend((count as u64).to_le_bytes());
    }

    pub fn number(&mut self, number: u32) {
        self.0.extend(number.to_le_bytes());
    }

    /// The length, then each item.
    pub fn list<T>(&mut self, items: &[T], each: impl Fn(&mut Self, &T)) {
        self.count(items.len());
        items.iter().for_each(|item| each(self, item));
    }

    pub fn numbers(&mut self, numbers: &[u32]) {
        self.list(numbers, |this, &number| this.number(number));
    }

    pub fn fields(&mut self, fields: &[Field]) {
        self.list(fields, |this, field| {
            [field.word, field.shift, field.mask]
                .into_iter()
                .for_each(|number| this.number(number));
        });
    }
}
