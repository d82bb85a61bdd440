//! Sorts keys between two buffers of one size.

const DIGIT_BITS: u32 = 11;
/// Beyond this many passes, or below this many keys, comparing is quicker.
const MOST_PASSES: usize = 4;
const FEWEST_KEYS: usize = 4 << DIGIT_BITS;

/// Gives the buffer that ends up holding the sorted keys.
pub(crate) fn sort<'k>(words: usize, keys: &'k mut [u64], spare: &'k mut [u64]) -> &'k mut [u64] {
    match words {
        1 => sort_words(keys, spare),
        2 => {
            keys.as_chunks_mut::<2>().0.sort_unstable();
            keys
        }
        _ => {
            sort_wide(words, keys, spare);
            spare
        }
    }
}

fn sort_words<'k>(mut keys: &'k mut [u64], mut spare: &'k mut [u64]) -> &'k mut [u64] {
    let bits = 64 - keys.iter().fold(0, |all, key| all | key).leading_zeros();
    let passes = bits.div_ceil(DIGIT_BITS) as usize;
    if passes > MOST_PASSES || keys.len() < FEWEST_KEYS {
        keys.sort_unstable();
        return keys;
    }
    let digit =
        |key: u64, pass: usize| (key >> (pass as u32 * DIGIT_BITS)) as usize % (1 << DIGIT_BITS);
    let mut tallies = vec![[0u32; 1 << DIGIT_BITS]; passes];
    for &key in keys.iter() {
        for (pass, tally) in tallies.iter_mut().enumerate() {
            tally[digit(key, pass)] += 1;
        }
    }
    for (pass, next) in tallies.iter_mut().enumerate() {
        let mut start = 0;
        for count in next.iter_mut() {
            start += std::mem::replace(count, start);
        }
        for &key in keys.iter() {
            let slot = &mut next[digit(key, pass)];
            spare[*slot as usize] = key;
            *slot += 1;
        }
        std::mem::swap(&mut keys, &mut spare);
    }
    keys
}

/// Sorts indices at the end of `sorted`. The keys that then fill it never overtake them.
fn sort_wide(words: usize, keys: &[u64], sorted: &mut [u64]) {
    let key = |index: u64| &keys[index as usize * words..][..words];
    let count = keys.len() / words;
    let first = keys.len() - count;
    (sorted[first..].iter_mut().zip(0..)).for_each(|(slot, index)| *slot = index);
    sorted[first..].sort_unstable_by_key(|&index| key(index));
    for rank in 0..count {
        let key = key(sorted[first + rank]);
        sorted[rank * words..][..words].copy_from_slice(key);
    }
}
