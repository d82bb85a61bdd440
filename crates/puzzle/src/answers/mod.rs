//! Reading an answer that a person or a program wrote. `reading` finds its moves, each kind puts them in
//! Fewest's own text with the tools of `grammar`, and `follow` plays that text.

pub(crate) mod follow;
pub(crate) mod grammar;
pub(crate) mod reading;
