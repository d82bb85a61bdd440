//! How layers store keys: as they are, or, on a large and nearly empty board, as a list of the
//! few fields that are not zero.

use crate::task::{Field, Machine};
use std::borrow::Cow;

/// Listing the fields of a narrower key costs more time than it saves.
const MIN_WORDS: usize = 3;

pub struct Codec {
    /// The width of a stored key.
    pub words: usize,
    list: Option<List>,
}

/// An entry is a field's number, then its code. A code is never zero, so neither is an entry.
struct List {
    full_words: usize,
    fields: Vec<Field>,
    /// The number of the field that holds each bit of a full key.
    owners: Vec<u32>,
    code_bits: u32,
    entry_bits: u32,
}

impl Codec {
    pub fn new(machine: &Machine) -> Self {
        Self::listing(machine).unwrap_or(Self {
            words: machine.words(),
            list: None,
        })
    }

    fn listing(machine: &Machine) -> Option<Self> {
        let layout = &machine.layout;
        let vars = layout.fields.len();
        // Where a variable can hold 0, that value has the code 0.
        let entries = vars
            - Some(machine)
                .filter(|_| layout.words >= MIN_WORDS)?
                .census()
                .get(&0)?;
        let code_bits = layout.fields.iter().map(|field| field.bits()).max()?;
        let entry_bits = code_bits + vars.next_power_of_two().ilog2();
        let words = (entries * entry_bits as usize).div_ceil(64).max(1);
        let mut owners = vec![0; 64 * layout.words];
        for (field, number) in layout.fields.iter().zip(0..) {
            let first = (64 * field.word + field.shift) as usize;
            owners[first..first + field.bits() as usize].fill(number);
        }
        let list = List {
            full_words: layout.words,
            fields: layout.fields.clone(),
            owners,
            code_bits,
            entry_bits,
        };
        (words <= 2).then_some(Self {
            words,
            list: Some(list),
        })
    }

    /// Turns full keys into stored ones.
    pub fn shorten(&self, keys: &mut Vec<u64>) {
        let Some(list) = &self.list else { return };
        let count = keys.len() / list.full_words;
        for index in 0..count {
            let mut entries = 0u128;
            for (word, owners) in list.owners.chunks_exact(64).enumerate() {
                let mut bits = keys[index * list.full_words + word];
                while bits != 0 {
                    let number = owners[bits.trailing_zeros() as usize];
                    let field = list.fields[number as usize];
                    let entry = u64::from(number) << list.code_bits | u64::from(field.get(&[bits]));
                    entries = entries << list.entry_bits | u128::from(entry);
                    bits &= !field.in_place();
                }
            }
            for word in 0..self.words {
                keys[index * self.words + word] = (entries >> (64 * word)) as u64;
            }
        }
        keys.truncate(count * self.words);
    }

    /// Stored keys as full ones.
    pub fn restore<'a>(&self, stored: &'a [u64]) -> Cow<'a, [u64]> {
        let Some(list) = &self.list else {
            return stored.into();
        };
        let mut keys = vec![0; stored.len() / self.words * list.full_words];
        for (stored, key) in stored
            .chunks_exact(self.words)
            .zip(keys.chunks_exact_mut(list.full_words))
        {
            let mut entries = stored
                .iter()
                .rev()
                .fold(0u128, |all, &word| all << 64 | u128::from(word));
            while entries != 0 {
                let entry = entries as u64 & ((1 << list.entry_bits) - 1);
                let field = list.fields[(entry >> list.code_bits) as usize];
                field.set(key, entry as u32 & field.mask);
                entries >>= list.entry_bits;
            }
        }
        keys.into()
    }
}
