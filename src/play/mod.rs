//! A game in progress: its moves, its hints, and making moves by pointing.

pub(crate) mod hint;
pub(crate) mod leg;
pub(crate) mod player;
pub(crate) mod session;
