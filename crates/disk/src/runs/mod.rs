//! Sorted, compressed sets of keys, and reading and writing them.

pub(crate) mod block;
pub(crate) mod cursor;
pub(crate) mod keys;
pub(crate) mod run;
pub(crate) mod sort;
