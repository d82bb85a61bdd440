//! Puzzle files to models, and positions, moves and proofs back to text, words and scenes.
//!
//! [`PuzzleFile::parse`] reads bytes, [`PuzzleFile::compile`] turns one [`Case`] of the file into
//! a [`Puzzle`], and the puzzle puts what a search finds in its model into the file's own terms.

mod board;
mod colours;
mod context;
mod error;
mod expr;
mod file;
mod follow;
mod games;
mod grammar;
mod ground;
mod import;
mod jugs;
mod kind;
mod kinds;
mod mechanics;
mod names;
mod own_names;
mod pddl;
mod proof;
mod puzzle;
mod puzzle_file;
mod reading;
mod remarks;
mod river;
mod rules;
mod schema;
mod stacks;
mod state;
mod steps;
mod wall_plan;

pub use error::{Error, nearest};
pub use fewest_words::{Lang, Part, Words, words};
pub use file::{MAX_FILE_BYTES, decode};
pub use follow::{Failure, Followed};
pub use games::{GAMES, Game, PastedLevel};
pub use grammar::Convention;
pub use import::{Blank, FileFormat, Import};
pub use pddl::Pddl;
pub use puzzle::Puzzle;
pub use puzzle_file::{Case, Claim, PackLevel, PuzzleFile, Shortest};
pub use reading::{ReadOptions, Reading, json_text, split_answers};
pub use schema::schema;
pub use state::State;
pub use wall_plan::WallPlan;
