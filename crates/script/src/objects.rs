//! Sets of objects.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// An index into [`Game::objects`](crate::Game::objects).
pub type ObjectId = usize;

pub(crate) const MOST_OBJECTS: usize = 512;

/// What a cell holds, or what a name stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Objects([u64; MOST_OBJECTS / 64]);

/// The places of a word's ones, from the lowest.
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

impl Objects {
    pub fn one(object: ObjectId) -> Self {
        let mut set = Self::default();
        set.0[object / 64] = 1 << (object % 64);
        set
    }

    pub fn contains(&self, object: ObjectId) -> bool {
        self.0[object / 64] >> (object % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn meets(&self, other: Self) -> bool {
        !(*self & other).is_empty()
    }

    pub fn includes(&self, other: Self) -> bool {
        (other - *self).is_empty()
    }

    pub fn iter(self) -> impl Iterator<Item = ObjectId> {
        (self.0.into_iter().enumerate())
            .flat_map(|(index, word)| ones(word).map(move |bit| 64 * index + bit))
    }

    fn combined(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|i| combine(self.0[i], other.0[i])))
    }
}

impl BitOr for Objects {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.combined(other, |a, b| a | b)
    }
}

impl BitOrAssign for Objects {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Objects {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.combined(other, |a, b| a & b)
    }
}

impl Sub for Objects {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.combined(other, |a, b| a & !b)
    }
}

impl FromIterator<ObjectId> for Objects {
    fn from_iter<I: IntoIterator<Item = ObjectId>>(objects: I) -> Self {
        objects.into_iter().map(Self::one).collect()
    }
}

/// The union.
impl FromIterator<Self> for Objects {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), Self::bitor)
    }
}
