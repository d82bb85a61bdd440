//! The model that every puzzle compiles to, and the plain interpreter that defines its meaning.
//!
//! A position gives each variable a value in `0..size`. A [`Move`] has a condition, effects and
//! a cost. What a player counts as one move is a [`Step`]: one `Move`, a run of them, or any
//! number of free moves and one that is paid for. A move may have [`Consequence`]s, which are
//! part of it. On a [`Grid`], both may change whole regions. Where rules over single variables would be too many, an [`Operation`] says what the
//! moves do. Every fast engine is tested against this crate.

mod condition;
mod consequence;
mod expr;
mod grid;
mod interpret;
mod meter;
mod model;
mod proof;
mod regions;
mod script;
mod stacks;
mod tree;
mod validate;
mod value_set;

pub use condition::{Condition, Test};
pub use consequence::{Consequence, MAX_CONSEQUENCES, Stage, StageId, Witness};
pub use expr::{Arithmetic, Comparison, Expr, Fault, FaultKind, Op, Site};
pub use grid::Grid;
pub use interpret::{Attempt, Interpreter, Step};
pub use meter::{Booking, Halt, Limit, Meter};
pub use model::{Effect, Interchangeable, Model, Move, Operation, Run, RunKey};
pub use proof::{Proof, Weight, Weights};
pub use regions::{Clear, Fill, Survey};
pub use stacks::{Argument, Hidden, Stacks, Take};
pub use validate::Flaw;
pub use value_set::ValueSet;

/// An index into [`Model::domains`].
pub type VarId = usize;
/// An index into [`Model::moves`].
pub type MoveId = usize;
/// What a variable holds: a number below its domain's size.
pub type Value = u32;
/// A value for each variable.
pub type Position = Vec<Value>;
/// The cost of a step or of a solution.
pub type Cost = u64;

/// The dearest step. Sums of steps then cannot overflow a [`Cost`] in any search that fits a machine.
pub const MAX_STEP_COST: Cost = 1_000_000_000;
