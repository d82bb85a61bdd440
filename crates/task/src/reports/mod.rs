//! What a search says to its caller: verdicts, events, and the names of engines.

pub mod answer;
pub mod engine;
pub mod event;
