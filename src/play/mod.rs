//! A game in progress: its moves, its hints, and making moves by pointing.

mod colour_names;
pub(crate) mod hint;
pub(crate) mod leg;
pub(crate) mod player;
pub(crate) mod session;
pub(crate) mod wording;
