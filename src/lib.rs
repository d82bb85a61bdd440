//! Shortest solutions, with proof, and exact counts for move puzzles.
//!
//! A [`Source`] is a puzzle file. One [`Case`] of it compiles to a [`Puzzle`], and a [`Solver`]
//! answers questions about that. Every answer serialises to the JSON of the `fewest` command.
//!
//! ```
//! use fewest::{Puzzle, Solver, Verdict};
//!
//! let puzzle = Puzzle::load("ferry")?;
//! match Solver::new().solve(&puzzle)?.verdict {
//!     Verdict::Solved(solution) => assert_eq!(solution.length, 7),
//!     Verdict::Unsolvable => unreachable!("proven impossible"),
//!     _ => unreachable!("stopped at a limit, which proves nothing"),
//! }
//! # Ok::<(), fewest::Error>(())
//! ```

#![warn(missing_docs)]

mod answers;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod pictures;
mod play;
mod puzzles;
mod questions;
mod solver;
pub mod studio;
mod system;

pub use answers::answer::{Answer, Label, Outcome, Verdict};
pub use answers::solution::{Solution, Walk};
pub use fewest_puzzle::{Blank, Convention, Error, FileFormat, Import, Pddl};
#[cfg(feature = "cli")]
use fewest_puzzle::{decode, json_text, schema, split_answers};
pub use fewest_search::{BigUint, Engine, Limit, Moves, Progress, Revisit, Scope};
use fewest_words::words;
pub use fewest_words::{Lang, Words};
pub use play::hint::Hint;
pub use play::session::Session;
pub use puzzles::catalog;
pub use puzzles::puzzle::Puzzle;
pub use puzzles::screenshot::Screenshot;
pub use puzzles::source::{Case, Source};
pub use questions::analyze::{
    Analysis, Bottleneck, Chance, Distance, FirstMove, Hardest, Rating, Survey,
};
pub use questions::batch::{Fate, Stoppable};
pub use questions::check::{Check, Figure};
pub use questions::count::Counts;
pub use questions::explore::Exploration;
pub use questions::generate::{Level, LevelPack, LevelSpec};
pub use questions::hidden_game::{Advice, HiddenGame, Next};
pub use questions::list::Solutions;
pub use questions::needed_mechanics::Mechanic;
pub use questions::solve::SolveOptions;
pub use questions::tasks::{Task, TaskSet};
pub use questions::uncover::Uncover;
pub use questions::verify::{AnswerFault, Verification, VerifyOptions};
pub use solver::{Observer, Solver, parse_size};
pub use system::site::Site;

/// Makes the manual's examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
