//! The engines that a caller can ask for by name.

/// A way to search. One that does not apply to a puzzle or a question gives way to the automatic
/// choice, so the engine never changes a length or a count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    #[default]
    Auto,
    /// The plain interpreter and a plain search.
    Reference,
    /// Layers of packed positions, from the start only.
    Forward,
    /// Layers from the start and from the goal, until they meet.
    TwoEnded,
    /// One bit for each possible position.
    Bits,
    /// Layers pruned by distance tables, under a rising bound.
    Bounded,
    /// Depth-first search under a rising bound, with distance tables.
    IdaStar,
    /// Some solution, by ever wider beams. It ends a search whose lower bound it meets.
    Beam,
    /// Best-first search with lower bounds.
    AStar,
    /// Some solution, by following the most promising position.
    Greedy,
    /// Elimination for linear puzzles, and stabiliser chains for permutation groups.
    Algebra,
    /// Best-first search from the start and from the goal, with lower bounds toward each.
    TwoEndedAStar,
    /// For permutation groups: into a subgroup, and on within it, with a table around each.
    Subgroups,
}

impl Engine {
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::Reference,
        Self::Forward,
        Self::TwoEnded,
        Self::Bits,
        Self::Bounded,
        Self::IdaStar,
        Self::Beam,
        Self::AStar,
        Self::Greedy,
        Self::Algebra,
        Self::TwoEndedAStar,
        Self::Subgroups,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Reference => "reference",
            Self::Forward => "forward",
            Self::TwoEnded => "two-ended",
            Self::Bits => "bits",
            Self::Bounded => "bounded",
            Self::IdaStar => "ida-star",
            Self::Beam => "beam",
            Self::AStar => "a-star",
            Self::Greedy => "greedy",
            Self::Algebra => "algebra",
            Self::TwoEndedAStar => "two-ended-a-star",
            Self::Subgroups => "subgroups",
        }
    }
}
