//! Where puzzles come from: files, the catalogue, and one case of either, compiled.

pub mod catalog;
pub(crate) mod puzzle;
pub(crate) mod screenshot;
pub(crate) mod source;
