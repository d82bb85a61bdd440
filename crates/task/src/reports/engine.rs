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
    /// Layers as far as a move that every solution makes, where a mirror gives the rest.
    Halfway,
    /// For permutation groups: some solution, as a product of short sequences of moves.
    Words,
    /// Some solution, by solving for the most hindered variables first.
    Refinement,
    /// Some solution, by putting a few pieces home at a time.
    Stages,
    /// Shortens the solutions that other engines find.
    ShortCuts,
    /// Where a walker pushes pieces: A* from the goal, by pulling them.
    BackwardAStar,
    /// Some solution, by greedy search from the goal in that way.
    BackwardGreedy,
    /// Some solution, by preferring positions unlike those seen so far.
    Novelty,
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
        Self::Halfway,
        Self::Words,
        Self::Refinement,
        Self::Stages,
        Self::ShortCuts,
        Self::BackwardAStar,
        Self::BackwardGreedy,
        Self::Novelty,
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
            Self::Halfway => "halfway",
            Self::Words => "words",
            Self::Refinement => "refinement",
            Self::Stages => "stages",
            Self::ShortCuts => "short-cuts",
            Self::BackwardAStar => "backward-a-star",
            Self::BackwardGreedy => "backward-greedy",
            Self::Novelty => "novelty",
        }
    }
}
