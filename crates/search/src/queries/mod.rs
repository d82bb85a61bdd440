//! The questions beyond one shortest solution or their number, built on the portfolio and the
//! explicit graph.

mod analysis;
mod diagram;
mod explore;
mod levels;
mod ranges;
mod uncover;

pub use analysis::{Analysis, Fraction, Hardest, Survey, analyze};
pub use diagram::{Arrow, Diagram, Place, diagram};
pub use explore::explore;
pub use levels::{Glance, Levels, Nearby, Spread, Wanted, generate, glance};
pub use ranges::{Moves, Revisit, Scope, Solutions, count_within, list, solve_within};
pub use uncover::{Uncovering, uncover};
