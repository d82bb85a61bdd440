//! Habits of writing that a text does not declare, and that change what it means.

use crate::{Words, words};

/// One way to take something that people write in more than one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// With one gap, a direction is the one in which the gap goes.
    Gap,
    /// It is the one in which the tile goes.
    Tile,
    /// Stacks, jugs, rows and columns are numbered from 0.
    FromZero,
    FromOne,
    /// A jug's number is its capacity.
    Capacity,
    /// `3r` is `rrr`.
    CountBefore,
    /// `r3` is `rrr`.
    CountAfter,
    /// Travellers on one line, or between two commas, cross together.
    Together,
    /// Travellers cross together only where `+` or a word joins them.
    Apart,
}

impl Convention {
    pub const ALL: &[Self] = &[
        Self::Gap,
        Self::Tile,
        Self::FromZero,
        Self::FromOne,
        Self::Capacity,
        Self::CountBefore,
        Self::CountAfter,
        Self::Together,
        Self::Apart,
    ];

    /// As `--convention` and JSON have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gap => "gap",
            Self::Tile => "tile",
            Self::FromZero => "from-0",
            Self::FromOne => "from-1",
            Self::Capacity => "capacity",
            Self::CountBefore => "count-before",
            Self::CountAfter => "count-after",
            Self::Together => "together",
            Self::Apart => "apart",
        }
    }

    /// Whether the two answer one question in different ways.
    pub fn contradicts(self, other: Self) -> bool {
        let question = |convention| match convention {
            Self::Gap | Self::Tile => 0,
            Self::FromZero | Self::FromOne | Self::Capacity => 1,
            Self::CountBefore | Self::CountAfter => 2,
            Self::Together | Self::Apart => 3,
        };
        self != other && question(self) == question(other)
    }

    /// A sentence that says that it was taken.
    pub fn words(self) -> Words {
        let what = match self {
            Self::Gap => words!("Directions were read as the gap's", "方向按空位的移动理解"),
            Self::Tile => words!("Directions were read as the tile's", "方向按滑块的移动理解"),
            Self::FromZero => words!("Places were numbered from 0", "位置按从 0 开始编号理解"),
            Self::FromOne => words!("Places were numbered from 1", "位置按从 1 开始编号理解"),
            Self::Capacity => words!("Jugs were named by their capacity", "数字按壶的容量理解"),
            Self::CountBefore => words!("Counts were read as in 3r", "次数按写在方向之前理解"),
            Self::CountAfter => words!("Counts were read as in r3", "次数按写在方向之后理解"),
            Self::Together => words!(
                "Names side by side were read as one trip",
                "并排的名字按同船过河理解"
            ),
            Self::Apart => words!(
                "Names side by side were read as separate trips",
                "并排的名字按各自过河理解"
            ),
        };
        let name = self.name();
        words!(
            "{what} (`--convention {name}`).",
            "{what}（`--convention {name}`）。",
            what
        )
    }
}

/// A set of conventions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Conventions(u16);

impl Conventions {
    pub fn with(self, convention: Convention) -> Self {
        Self(self.0 | 1 << convention as u16)
    }

    pub fn has(self, convention: Convention) -> bool {
        self.with(convention) == self
    }

    pub fn iter(self) -> impl Iterator<Item = Convention> {
        (Convention::ALL.iter().copied()).filter(move |&convention| self.has(convention))
    }
}

impl FromIterator<Convention> for Conventions {
    fn from_iter<I: IntoIterator<Item = Convention>>(conventions: I) -> Self {
        conventions.into_iter().fold(Self::default(), Self::with)
    }
}
