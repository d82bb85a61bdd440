//! Puzzle files through the crate's public interface, searched with the plain interpreter.

mod answers;
mod boards;
mod definitions;
mod exits;
mod files;
mod fuzz;
mod games;
mod grid_games;
mod grid_oracle;
mod imports;
mod kinds;
mod large_stacks;
mod limits;
mod misreadings;
mod pddl;
mod random_games;
mod regions;
mod schema;
mod slips;
mod support;
