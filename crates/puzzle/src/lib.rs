//! Puzzle files to models, and positions, moves and proofs back to text, words and scenes.
//!
//! [`PuzzleFile::parse`] reads bytes, [`PuzzleFile::compile`] turns one [`Case`] of the file into
//! a [`Puzzle`], and the puzzle puts what a search finds in its model into the file's own terms.

mod board;
mod context;
mod error;
mod expr;
mod file;
mod ground;
mod import;
mod jugs;
mod kind;
mod names;
mod pddl;
mod proof;
mod puzzle;
mod river;
mod rules;
mod schema;
mod stacks;
mod steps;
mod words;

pub use error::{Error, nearest};
pub use file::{Case, Claim, MAX_FILE_BYTES, PackLevel, PuzzleFile, Shortest, decode};
pub use import::{Blank, FileFormat, Import};
pub use pddl::Pddl;
pub use puzzle::{Puzzle, State};
pub use schema::schema;
pub use steps::{Failure, Followed};
pub use words::{Lang, Words};
