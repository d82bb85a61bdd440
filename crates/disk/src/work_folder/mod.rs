//! What outlives the process: the finished layers, and the journal that lists them.

pub(crate) mod folder;
pub(crate) mod journal;
pub(crate) mod layers;
