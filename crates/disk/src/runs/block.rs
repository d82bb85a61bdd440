//! Sorted keys as bytes: each key is written as its difference from the one before.
//!
//! A block's body is a 4-byte count and that many keys, the first measured from zero, so any block
//! can be read alone. docs/large-searches.md gives the format.

use crate::runs::keys::specialised;

const COUNT_BYTES: usize = 4;
const LONGEST_NUMBER: usize = 9;

fn longest_key(words: usize) -> usize {
    LONGEST_NUMBER * (words + 1)
}

/// The size of a stored block, its checksum included.
pub(crate) fn block_bytes(words: usize) -> usize {
    (8 * longest_key(words)).next_power_of_two().max(4096)
}

/// Fills the body of one block at a time.
pub(crate) struct Encoder {
    body: Vec<u8>,
    filled: usize,
    count: u32,
    previous: Vec<u64>,
}

impl Encoder {
    pub(crate) fn new(words: usize, body_bytes: usize) -> Self {
        Self {
            body: vec![0; body_bytes],
            filled: COUNT_BYTES,
            count: 0,
            previous: vec![0; words],
        }
    }

    /// Takes rising keys until the block is full, and gives back the rest.
    pub(crate) fn fill<'k>(&mut self, keys: &'k [u64]) -> &'k [u64] {
        let words = self.previous.len();
        let last_start = self.body.len() - longest_key(words);
        let (body, mut at, mut taken) = (self.body.as_mut_slice(), self.filled, 0);
        let mut previous = self.previous.as_slice();
        specialised!(words => for key in keys.chunks_exact(words) {
            if at > last_start {
                break;
            }
            let shared = (0..words - 1).take_while(|&word| key[word] == previous[word]).count();
            if words > 1 {
                at = put(body, at, shared as u64);
            }
            at = put(body, at, key[shared] - previous[shared]);
            for word in shared + 1..words {
                at = put(body, at, key[word] ^ previous[word]);
            }
            previous = key;
            taken += words;
        });
        if taken > 0 {
            self.previous.copy_from_slice(&keys[taken - words..taken]);
        }
        self.filled = at;
        self.count += (taken / words) as u32;
        &keys[taken..]
    }

    /// The body so far, unless it holds no key. The next key begins a new block.
    pub(crate) fn take(&mut self) -> Option<&[u8]> {
        let count = std::mem::take(&mut self.count);
        let filled = std::mem::replace(&mut self.filled, COUNT_BYTES);
        self.previous.fill(0);
        self.body[..COUNT_BYTES].copy_from_slice(&count.to_le_bytes());
        (count > 0).then(|| &self.body[..filled])
    }
}

/// How many keys a body holds, if it can hold so many.
pub(crate) fn count(body: &[u8]) -> Option<usize> {
    let count = u32::from_le_bytes(*body.first_chunk()?) as usize;
    (1..body.len()).contains(&count).then_some(count)
}

/// Puts the first `most` keys of a body in `keys`. `None` if the bytes are no block.
pub(crate) fn decode(words: usize, body: &[u8], most: usize, keys: &mut Vec<u64>) -> Option<()> {
    let count = count(body)?.min(most);
    keys.resize(count * words, 0);
    let (keys, mut at) = (keys.as_mut_slice(), COUNT_BYTES);
    if words == 1 {
        let mut previous = 0u64;
        for key in keys {
            previous = previous.wrapping_add(get(body, &mut at)?);
            *key = previous;
        }
        return Some(());
    }
    keys[..words].fill(0);
    for index in 0..count {
        let before = index.saturating_sub(1) * words;
        keys.copy_within(before..before + words, index * words);
        let shared = usize::try_from(get(body, &mut at)?).ok()?;
        let (first, rest) = keys[index * words..][..words]
            .get_mut(shared..)?
            .split_first_mut()?;
        *first = first.wrapping_add(get(body, &mut at)?);
        for word in rest {
            *word ^= get(body, &mut at)?;
        }
    }
    Some(())
}

/// Writes a number in 1 to 9 bytes. The first byte's trailing zeros count the bytes that follow,
/// so that neither side branches on a length.
#[inline(always)]
fn put(bytes: &mut [u8], at: usize, number: u64) -> usize {
    let more = (number | 1).ilog2() / 7;
    if more >= 8 {
        bytes[at] = 0;
        bytes[at + 1..at + LONGEST_NUMBER].copy_from_slice(&number.to_le_bytes());
        return at + LONGEST_NUMBER;
    }
    bytes[at..at + 8].copy_from_slice(&((number << 1 | 1) << more).to_le_bytes());
    at + more as usize + 1
}

#[inline(always)]
fn get(bytes: &[u8], at: &mut usize) -> Option<u64> {
    let rest = bytes.get(*at..)?;
    let word = match rest.first_chunk() {
        Some(&chunk) => u64::from_le_bytes(chunk),
        None => (rest.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let length = word.trailing_zeros() + 1;
    if length > 8 {
        *at += LONGEST_NUMBER;
        return Some(u64::from_le_bytes(*rest.get(1..)?.first_chunk()?));
    }
    *at += length as usize;
    Some((word >> length) & ((1 << (7 * length)) - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_read_back() {
        for number in (0..64).flat_map(|bit| [1 << bit, (1 << bit) - 1, u64::MAX >> bit]) {
            let mut bytes = [0xff; LONGEST_NUMBER];
            let end = put(&mut bytes, 0, number);
            let mut at = 0;
            assert_eq!(get(&bytes[..end], &mut at), Some(number));
            assert_eq!(at, end);
        }
    }

    #[test]
    fn keys_of_any_width_read_back_across_blocks() {
        let values = [0, 1, 127, 128, 1 << 40, u64::MAX];
        for words in 1..=4 {
            let digit = |n: usize, place: u32| values[n / values.len().pow(place) % values.len()];
            let keys: Vec<u64> = (0..values.len().pow(words))
                .flat_map(|n| (0..words).rev().map(move |place| digit(n, place)))
                .collect();
            let words = words as usize;
            let mut encoder = Encoder::new(words, 100);
            let (mut rest, mut read, mut block) = (&keys[..], Vec::new(), Vec::new());
            while !rest.is_empty() {
                rest = encoder.fill(rest);
                decode(words, encoder.take().unwrap(), usize::MAX, &mut block).unwrap();
                read.extend_from_slice(&block);
            }
            assert_eq!(read, keys);
        }
    }

    #[test]
    fn a_count_beyond_the_bytes_is_no_block() {
        assert_eq!(decode(1, &[4, 0, 0, 0, 3], 9, &mut Vec::new()), None);
        assert_eq!(decode(1, &[255; 12], 9, &mut Vec::new()), None);
    }
}
