//! PuzzleScript, Stephen Lavelle's language for games on a grid.
//!
//! [`Game::parse`] reads a source and expands its rules. [`Game::press`] is the plain interpreter,
//! which defines what a key does. A [`Level`] is one board with what its rules show: which objects
//! make up a position. [`Engine`] plays the same turns on bit planes, and is tested against the interpreter.

mod board_text;
mod error;
mod fast;
mod game;
mod level;
mod objects;
mod plain;
mod relevance;
mod rule;
mod source;
mod turn;

pub use error::Error;
pub use fast::{Engine, Guide};
pub use game::{Board, Colour, Game, Map, Object, SPRITE_SIDE, Situation};
pub use level::Level;
pub use objects::{ObjectId, Objects};
pub use rule::Key;
pub use source::resembles;
pub use turn::{MOST_TURNS, TooLong};
