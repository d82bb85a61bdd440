//! Where searches keep positions and what they know of them. All of it is reserved from the budget.

mod bit_arrays;
mod budgeted;
mod codec;
mod graph;
mod key_set;
mod ranking;
mod search_tree;
mod tally;

pub(crate) use bit_arrays::{
    BitArray, Numbered, Numbering, Ranked, Renumbering, SLICE, Seed, Words, Wordwise, mark, sweep,
};
pub(crate) use budgeted::{BudgetedVec, grow};
pub(crate) use codec::Codec;
pub(crate) use graph::{Distance, Edges, Graph, Node, Rules, START};
pub(crate) use key_set::KeySet;
pub(crate) use ranking::{
    CHOOSE, LehmerCode, MAX_GROUP, PlacementRanking, Places, Ranking, Unranker,
};
pub(crate) use search_tree::{Arrival, Candidates, NO_PARENT, NodeId, SearchTree};
pub(crate) use tally::{Tally, big};
