//! Puzzle files through the crate's public interface, searched with the plain interpreter.

mod fuzz;
mod kinds;
mod limits;
mod pddl;
mod slips;
mod support;
