//! Levels and puzzles in other forms: ready-made games, other communities' files, PDDL and the schema.

pub(crate) mod games;
pub(crate) mod import;
pub(crate) mod pddl;
pub(crate) mod schema;
