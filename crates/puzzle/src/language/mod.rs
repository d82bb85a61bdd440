//! What puzzle files are made of: a tree of items that know their places, expressions, and errors.

pub(crate) mod error;
pub(crate) mod expr;
pub(crate) mod file;
