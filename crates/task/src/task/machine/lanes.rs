//! Fields of one width in one word, worked on all at once.

use super::layout::Field;

/// Some fields of a word. A set of them is written as the highest bit of each.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes {
    pub all: u64,
    /// How many bits each has below its highest.
    lower: u32,
    lower_bits: u64,
}

impl Lanes {
    /// The bit that stands for `field`, which must have some.
    pub fn bit_of(field: Field) -> u32 {
        field.shift + field.bits() - 1
    }

    pub fn add(&mut self, field: Field) {
        self.lower = field.bits() - 1;
        self.all |= 1 << Self::bit_of(field);
        self.lower_bits |= field.placed(field.mask >> 1);
    }

    /// A word with `code` in each of `lanes`.
    #[inline(always)]
    pub fn filled(&self, lanes: u64, code: u32) -> u64 {
        lanes.wrapping_shr(self.lower).wrapping_mul(code.into())
    }

    /// All the bits of `lanes`.
    #[inline(always)]
    pub fn whole(&self, lanes: u64) -> u64 {
        lanes | lanes.wrapping_sub(lanes.wrapping_shr(self.lower))
    }

    /// The lanes whose code in `word` has this `bit`.
    #[inline(always)]
    pub fn having_bit(&self, word: u64, bit: u32) -> u64 {
        word.wrapping_shl(self.lower.wrapping_sub(bit)) & self.all
    }

    /// The lanes in which `word` holds `code`.
    #[inline(always)]
    pub fn holding(&self, word: u64, code: u32) -> u64 {
        let differing = word ^ self.filled(self.all, code);
        // The sum carries into a lane's highest bit if any bit below that is set.
        let carried = (differing & self.lower_bits).wrapping_add(self.lower_bits);
        !(carried | differing) & self.all
    }
}
