//! Sets of a few hundred small numbers, held in registers.

use num_traits::PrimInt;
use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn members<Set: PrimInt>(mut set: Set) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (!set.is_zero()).then(|| set.trailing_zeros() as usize)?;
        set = set & (set - Set::one());
        Some(lowest)
    })
}

/// The most members that [`by_size`] has a width for.
pub const MOST_BITS: usize = 1024;

/// Evaluates `$body` with the constant `$w` set to the words of a set of `$count` members.
#[macro_export]
macro_rules! by_size {
    ($count:expr, $w:ident => $body:expr) => {
        $crate::by_size!($count, $w => $body; 0..=64 => 1, 65..=128 => 2, 129..=192 => 3, 193..=256 => 4, _ => 16)
    };
    ($count:expr, $w:ident => $body:expr; $($range:pat => $words:literal),*) => {
        match $count {
            $($range => {
                const $w: usize = $words;
                $body
            })*
        }
    };
}
pub use by_size;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bits<const W: usize>(pub [u64; W]);

impl<const W: usize> Bits<W> {
    pub const EMPTY: Self = Self([0; W]);

    /// The set whose first words are `words`.
    #[inline(always)]
    pub fn from_words(words: &[u64]) -> Self {
        Self(from_fn(|word| words.get(word).copied().unwrap_or(0)))
    }

    #[inline(always)]
    pub fn one(member: usize) -> Self {
        Self(from_fn(|word| {
            u64::from(word == member / 64) << (member % 64)
        }))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// Itself or nothing, without a branch.
    #[inline(always)]
    pub fn only_if(self, is_kept: bool) -> Self {
        self & Self([u64::from(is_kept).wrapping_neg(); W])
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn contains(self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self;
        std::iter::from_fn(move || {
            rest.first()
                .inspect(|&first| rest = rest ^ Self::one(first))
        })
    }

    /// Each member raised by `by`, which is from 1 to 63.
    #[inline(always)]
    pub fn raised(self, by: u32) -> Self {
        let below = |word: usize| if word == 0 { 0 } else { self.0[word - 1] };
        Self(from_fn(|word| {
            self.0[word].wrapping_shl(by) | below(word).wrapping_shr(by.wrapping_neg())
        }))
    }

    #[inline(always)]
    pub fn lowered(self, by: u32) -> Self {
        let above = |word: usize| self.0.get(word + 1).copied().unwrap_or(0);
        Self(from_fn(|word| {
            self.0[word].wrapping_shr(by) | above(word).wrapping_shl(by.wrapping_neg())
        }))
    }

    /// The least set that holds this one and all that `grow` adds to it.
    #[inline(always)]
    pub fn closed_under(mut self, grow: impl Fn(Self) -> Self) -> Self {
        loop {
            let grown = self | grow(self);
            if (grown ^ self).is_empty() {
                return self;
            }
            self = grown;
        }
    }
}

impl<const W: usize> FromIterator<usize> for Bits<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut words = [0; W];
        for member in members {
            words[member / 64] |= 1 << (member % 64);
        }
        Self(words)
    }
}

macro_rules! word_by_word {
    ($($name:ident $method:ident),*) => {$(
        impl<const W: usize> $name for Bits<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const W: usize> Not for Bits<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|word| !self.0[word]))
    }
}
