//! Where searches keep positions and what they know of them. All of it is reserved from the budget.

mod bit_arrays;
mod budgeted;
mod codec;
mod graph;
mod key_set;
mod ranking;
mod search_tree;
mod tally;

pub use bit_arrays::{
    BitArray, Numbered, Numbering, Ranked, Renumbering, SLICE, Seed, Words, Wordwise, mark, sweep,
};
pub use budgeted::{BudgetedVec, grow};
pub use codec::Codec;
pub use graph::{Distance, Edges, Graph, Node, Rules, START};
pub use key_set::KeySet;
pub use ranking::{CHOOSE, LehmerCode, MAX_GROUP, PlacementRanking, Places, Ranking, Unranker};
pub use search_tree::{Arrival, Candidates, NO_PARENT, NodeId, SearchTree};
pub use tally::{Tally, big};
