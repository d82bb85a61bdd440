//! Puzzle files to models, and positions, moves and proofs back to text, words and scenes.
//!
//! [`PuzzleFile::parse`] reads bytes, [`PuzzleFile::compile`] turns one [`Case`] of the file into
//! a [`Puzzle`], and the puzzle puts what a search finds in its model into the file's own terms.

mod answers;
mod context;
mod formats;
mod kinds;
mod language;
mod puzzle;
mod puzzle_file;

pub use answers::follow::{Failure, Followed};
pub use answers::grammar::Convention;
pub use answers::reading::{ReadOptions, Reading, json_text, split_answers};
pub use fewest_words::{Lang, Part, Words, words};
pub use formats::games::{GAMES, Game, PastedLevel};
pub use formats::import::{Blank, FileFormat, Import};
pub use formats::pddl::Pddl;
pub use formats::schema::schema;
pub use language::error::{Error, nearest};
pub use language::file::{MAX_FILE_BYTES, decode};
pub use puzzle::Puzzle;
pub use puzzle::prompt::Statement;
pub use puzzle::state::State;
pub use puzzle::wall_plan::WallPlan;
pub use puzzle_file::{Case, Claim, PackLevel, PuzzleFile, Shortest, Variations};
