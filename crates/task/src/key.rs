//! Packed positions as slices of words.
//!
//! Hot loops take the width as a constant `N`, so that one or two words compile to plain integer
//! code; `N = 0` stands for any width.

/// Evaluates `$body` with the constant `$n` set for positions of `$words` words.
#[macro_export]
macro_rules! by_width {
    ($words:expr, $n:ident => $body:expr) => {
        match $words {
            1 => {
                const $n: usize = 1;
                $body
            }
            2 => {
                const $n: usize = 2;
                $body
            }
            _ => {
                const $n: usize = 0;
                $body
            }
        }
    };
}
pub use by_width;

#[inline(always)]
pub fn width<const N: usize>(words: usize) -> usize {
    if N == 0 { words } else { N }
}

/// The position at `index` among `keys`.
#[inline(always)]
pub fn nth(keys: &[u64], words: usize, index: usize) -> &[u64] {
    &keys[index * words..][..words]
}

/// Quicker than `==` on slices, which calls `memcmp`.
#[inline(always)]
pub fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |differ, (a, b)| differ | (a ^ b)) == 0
}

/// A fixed hash, so that searches are repeatable. It places positions and never identifies them.
#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    let folded = key.iter().fold(0x243f_6a88_85a3_08d3, |hash: u64, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    });
    folded.wrapping_mul(0xd6e8_feb8_6659_fd93)
}
