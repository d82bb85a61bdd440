//! Flat lists of keys. A key is a packed position of `words` words, and keys are ordered word by
//! word from the first.

use std::hint::select_unpredictable;

/// Compiles a loop once for each common key width, where `words` is then a constant.
macro_rules! specialised {
    ($words:ident => $body:expr) => {
        match $words {
            1 => {
                let $words = 1;
                $body
            }
            2 => {
                let $words = 2;
                $body
            }
            _ => $body,
        }
    };
}
pub(crate) use specialised;

/// Which of `places` a key falls in. It assigns keys to hosts, so the file format depends on it.
#[inline(always)]
pub(crate) fn place_of(key: &[u64], places: usize) -> usize {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let hash = key.iter().fold(0u64, |hash, &word| {
        let mixed = (hash ^ word).wrapping_mul(GOLDEN);
        (mixed ^ (mixed >> 32)).wrapping_mul(GOLDEN)
    });
    ((u128::from(hash) * places as u128) >> 64) as usize
}

/// The first index below `len` that is not `before`, given that those come first.
pub(crate) fn bisect<E>(
    len: usize,
    mut before: impl FnMut(usize) -> Result<bool, E>,
) -> Result<usize, E> {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low + (high - low) / 2;
        if before(middle)? {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Ok(low)
}

/// How many words the leading keys that satisfy `leads` take up.
pub(crate) fn prefix(words: usize, keys: &[u64], leads: impl Fn(&[u64]) -> bool) -> usize {
    let before = |index| Ok::<_, std::convert::Infallible>(leads(&keys[index * words..][..words]));
    let Ok(count) = bisect(keys.len() / words, before);
    count * words
}

/// Drops repeats from sorted keys, and gives the words left.
pub(crate) fn dedup(words: usize, keys: &mut [u64]) -> usize {
    specialised!(words => {
        let mut kept = words.min(keys.len());
        for at in (1..keys.len() / words).map(|index| index * words) {
            let is_new = keys[at..at + words] != keys[at - words..at];
            // Safe to compare with `at - words` next time: it is overwritten only by itself.
            keys.copy_within(at..at + words, kept);
            kept += words * usize::from(is_new);
        }
        kept
    })
}

/// Appends the union of two sorted sets to `out`.
pub(crate) fn unite(words: usize, left: &[u64], right: &[u64], out: &mut Vec<u64>) {
    let (mut i, mut j, mut filled) = (0, 0, out.len());
    out.resize(filled + left.len() + right.len(), 0);
    let slots = out.as_mut_slice();
    specialised!(words => while i + words <= left.len() && j + words <= right.len() {
        let (a, b) = (&left[i..i + words], &right[j..j + words]);
        let (take_a, take_b) = (!less(b, a), !less(a, b));
        for word in 0..words {
            slots[filled + word] = select_unpredictable(take_a, a[word], b[word]);
        }
        filled += words;
        i += words * usize::from(take_a);
        j += words * usize::from(take_b);
    });
    out.truncate(filled);
    out.extend_from_slice(&left[i..]);
    out.extend_from_slice(&right[j..]);
}

/// Removes the sorted set `old` from the sorted set `keys`, looking only from `from` on.
/// Gives the place in `keys` of the first key above all of `old`.
pub(crate) fn subtract(words: usize, keys: &mut Vec<u64>, from: usize, old: &[u64]) -> usize {
    let (mut i, mut j, mut kept) = (from, 0, from);
    let slots = keys.as_mut_slice();
    specialised!(words => while i + words <= slots.len() && j + words <= old.len() {
        let (a, b) = (&slots[i..i + words], &old[j..j + words]);
        let (is_new, is_ahead) = (less(a, b), less(b, a));
        slots.copy_within(i..i + words, kept);
        kept += words * usize::from(is_new);
        i += words * usize::from(!is_ahead);
        j += words * usize::from(!is_new);
    });
    keys.drain(kept..i);
    kept
}

/// `a < b`, without a branch.
#[inline(always)]
fn less(a: &[u64], b: &[u64]) -> bool {
    let pairs = a.iter().zip(b).rev();
    pairs.fold(false, |rest, (x, y)| (x < y) | ((x == y) & rest))
}
