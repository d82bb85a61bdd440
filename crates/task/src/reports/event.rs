//! What happens in a search, as data. The library puts it into words.

use crate::reports::engine::Engine;
use fewest_model::Cost;
use num_bigint::BigUint;

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    pub depth: u64,
    /// Positions searched so far.
    pub positions: u64,
    /// Bytes in use.
    pub memory: usize,
    /// No solution costs less; `None` when no solution is sought.
    pub lower_bound: Option<Cost>,
    /// What the best solution found so far costs.
    pub upper_bound: Option<Cost>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Started(Method),
    /// The engine that was asked for gives way to the automatic choice.
    DoesNotApply(Engine, Unfit),
    /// A solution cheaper than any before, which is not yet proven shortest.
    Found(Engine, Cost),
    Decided(Engine),
    /// A plain search ended before anything was worth deriving.
    Small,
    /// An invariant tells the start from every goal.
    Disproved,
    /// One position stands for each class under this many symmetries.
    Symmetries(BigUint),
    /// A new or better heuristic, with the entries of its tables and its bound for the start.
    Heuristic {
        kind: HeuristicKind,
        entries: u64,
        bound: Cost,
    },
    /// Solutions of several lengths are counted by dynamic programming.
    CountingByLength,
    /// They must be visited one by one, which the user should hear at once.
    MustEnumerate,
    /// A solution of this length is sought near a shortest one.
    SeekingDetour(u64),
    /// Whether every candidate level fits in one table.
    LevelsFromTable(bool),
}

/// How an engine goes about its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Reference,
    BreadthFirst,
    Bidirectional,
    /// Bidirectional, with one side the mirror image of the other.
    Mirrored,
    Dijkstra,
    BidirectionalDijkstra,
    /// A bit for each of this many keys.
    BitsByKey(u64),
    /// A bit for each of this many arrangements.
    BitsByRank(u64),
    BoundedLayers,
    /// Those, as far as a move that every solution makes; a mirror gives the rest.
    Halfway,
    AStar,
    BackwardAStar,
    TwoEndedAStar,
    IdaStar,
    Beam,
    Greedy,
    BackwardGreedy,
    Novelty,
    Neighbourhood,
    Refinement,
    Stages,
    Linear,
    StabiliserChain,
    Words,
    Subgroups,
}

impl Method {
    pub fn engine(self) -> Engine {
        match self {
            Self::Reference => Engine::Reference,
            Self::BreadthFirst | Self::Dijkstra => Engine::Forward,
            Self::Bidirectional | Self::Mirrored | Self::BidirectionalDijkstra => Engine::TwoEnded,
            Self::BitsByKey(_) | Self::BitsByRank(_) => Engine::Bits,
            Self::BoundedLayers => Engine::Bounded,
            Self::Halfway => Engine::Halfway,
            Self::AStar => Engine::AStar,
            Self::TwoEndedAStar => Engine::TwoEndedAStar,
            Self::Subgroups => Engine::Subgroups,
            Self::IdaStar => Engine::IdaStar,
            Self::Beam => Engine::Beam,
            Self::Neighbourhood => Engine::ShortCuts,
            Self::Refinement => Engine::Refinement,
            Self::Stages => Engine::Stages,
            Self::Words => Engine::Words,
            Self::BackwardAStar => Engine::BackwardAStar,
            Self::BackwardGreedy => Engine::BackwardGreedy,
            Self::Greedy => Engine::Greedy,
            Self::Novelty => Engine::Novelty,
            Self::Linear | Self::StabiliserChain => Engine::Algebra,
        }
    }
}

/// Why an engine does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    /// It answers other questions.
    Question,
    /// Moves are not of the form that it needs.
    Moves,
    /// It cannot start from the goals.
    Goals,
    /// No heuristic gives a lower bound.
    NoHeuristic,
    /// It would not fit in memory.
    Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeuristicKind {
    Guide,
    GoalCount,
    Mobility,
    Floods,
    Clearing,
    WinConditions,
    Gaps,
    Stacks,
    Matching,
    PatternDatabases,
    Projections,
    DomainDistances,
    Potentials,
    Relaxation,
    Cycles,
    Exits,
}
