//! Puzzle files to models, and positions, moves and proofs back to text, words and scenes.

mod words;

pub use words::{Lang, Words};
