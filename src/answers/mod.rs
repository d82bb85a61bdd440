//! What questions come to, and the words in which that is said.

pub(crate) mod answer;
pub(crate) mod events;
pub(crate) mod notes;
pub(crate) mod phrases;
pub(crate) mod solution;
pub(crate) mod trail;
