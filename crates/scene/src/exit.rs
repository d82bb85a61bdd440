//! The ways off a board, and the pieces that take them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Up,
    Down,
    Left,
    Right,
}

/// An opening in one edge of a square board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exit {
    pub side: Side,
    /// The cells along that edge, in reading order.
    pub cells: Vec<usize>,
    /// The pieces that it takes, as indices into [`crate::Layout::pieces`]; `None` for all.
    pub pieces: Option<Vec<usize>>,
}

/// A piece that leaves the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Departure {
    /// An index into [`crate::Layout::pieces`].
    pub piece: usize,
    /// The cells that it covers before it sets off, in reading order.
    pub cells: Vec<usize>,
    /// The cells that the first of those visits, from itself to its last place on the board.
    pub route: Vec<usize>,
    pub side: Side,
}
