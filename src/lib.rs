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

mod analyze;
mod answer;
mod batch;
mod cache;
pub mod catalog;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
mod dot;
mod draft;
mod events;
mod explore;
mod generate;
mod hint;
mod list;
mod machine;
#[cfg(feature = "cli")]
mod marking;
mod mechanics;
mod phrases;
mod pictures;
mod player;
mod puzzle;
mod remarks;
mod session;
mod site;
mod solution;
mod solve;
mod solver;
mod source;
pub mod studio;
mod surplus;
mod trail;
mod verify;
mod walls;

pub use analyze::{Analysis, Bottleneck, Chance, Distance, FirstMove, Hardest, Rating, Survey};
pub use answer::{Answer, Label, Outcome, Verdict};
pub use batch::{Fate, Stoppable};
pub use check::{Check, Figure};
pub use count::Counts;
pub use explore::Exploration;
pub use fewest_puzzle::{Blank, Convention, Error, FileFormat, Import, Pddl};
#[cfg(feature = "cli")]
use fewest_puzzle::{decode, json_text, schema, split_answers};
pub use fewest_search::{BigUint, Engine, Limit, Moves, Progress, Revisit, Scope};
use fewest_words::words;
pub use fewest_words::{Lang, Words};
pub use generate::{Level, LevelPack, LevelSpec};
pub use hint::Hint;
pub use list::Solutions;
pub use mechanics::Mechanic;
pub use puzzle::Puzzle;
pub use session::Session;
pub use site::Site;
pub use solution::{Solution, Walk};
pub use solve::SolveOptions;
pub use solver::{Observer, Solver, parse_size};
pub use source::{Case, Source};
pub use verify::{AnswerFault, Verification, VerifyOptions};

/// Makes the manual's examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
