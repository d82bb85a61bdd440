//! The eight directions, and the sets of them that a file can name.

use crate::{Lang, Words};
use fewest_scene::Grid;

/// Rows down and columns right, each -1, 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Direction {
    pub down: isize,
    pub right: isize,
}

/// In the order in which moves are tried.
static COMPASS: [(Words, isize, isize); 8] = [
    (Words::fixed("up", "上"), -1, 0),
    (Words::fixed("down", "下"), 1, 0),
    (Words::fixed("left", "左"), 0, -1),
    (Words::fixed("right", "右"), 0, 1),
    (Words::fixed("up-left", "左上"), -1, -1),
    (Words::fixed("up-right", "右上"), -1, 1),
    (Words::fixed("down-left", "左下"), 1, -1),
    (Words::fixed("down-right", "右下"), 1, 1),
];

impl Direction {
    /// The general direction of a displacement, which must not be zero.
    pub fn towards(down: isize, right: isize) -> Self {
        let (down, right) = (down.signum(), right.signum());
        Self { down, right }
    }

    pub fn index(self) -> usize {
        let others = COMPASS
            .iter()
            .take_while(|entry| (entry.1, entry.2) != (self.down, self.right));
        others.count()
    }

    pub fn reversed(self) -> Self {
        Self::towards(-self.down, -self.right)
    }

    pub fn is_orthogonal(self) -> bool {
        self.down == 0 || self.right == 0
    }

    pub fn name(self) -> &'static str {
        COMPASS[self.index()].0.get(Lang::En)
    }

    pub fn words(self) -> Words {
        COMPASS[self.index()].0.clone()
    }
}

/// A bit for each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Directions(u8);

impl Directions {
    pub const ALL: Self = Self(0xff);
    pub const ORTHOGONAL: Self = Self(0x0f);
    pub const VERTICAL: Self = Self(0x03);
    pub const HORIZONTAL: Self = Self(0x0c);

    /// What a keyword other than `along` stands for.
    pub fn named(word: &str) -> Self {
        match word {
            "all" => Self::ALL,
            "orthogonal" => Self::ORTHOGONAL,
            "diagonal" => Self(0xf0),
            _ => Self(
                COMPASS
                    .iter()
                    .position(|entry| entry.0.get(Lang::En) == word)
                    .map_or(0, |bit| 1 << bit),
            ),
        }
    }

    pub fn only(direction: Direction) -> Self {
        Self(1 << direction.index())
    }

    /// Those that a grid has.
    pub fn of(grid: Grid) -> Self {
        match grid {
            Grid::Square | Grid::Graph => Self::ALL,
            Grid::Ring => Self::HORIZONTAL,
            Grid::Hex => Self(!Self::VERTICAL.0),
        }
    }

    /// Those of a move that names none.
    pub fn usual(grid: Grid) -> Self {
        match grid {
            Grid::Square => Self::ORTHOGONAL,
            _ => Self::of(grid),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction.index() & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Direction> {
        let chosen = COMPASS
            .iter()
            .enumerate()
            .filter(move |(bit, _)| self.0 >> bit & 1 == 1);
        chosen.map(|(_, &(_, down, right))| Direction { down, right })
    }
}
