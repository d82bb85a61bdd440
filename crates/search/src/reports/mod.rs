//! What a search says to its caller: verdicts, events, and the names of engines.

pub(crate) mod answer;
pub(crate) mod engine;
pub(crate) mod event;
