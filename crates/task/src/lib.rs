//! A model made ready for search: lowered once, with all that its rules show, and the stores in
//! which searches keep its positions.
//!
//! Each folder imports only from those before it: `reports`, `resources`, `task`, `store`.

#![expect(clippy::len_without_is_empty, reason = "no search asks that")]

pub mod key;
pub mod reports;
pub mod resources;
pub mod store;
mod task;
#[cfg(test)]
mod testing;

pub use task::*;
