//! What a search may use: memory, time, threads and the processor.

pub(crate) mod budget;
pub(crate) mod context;
pub(crate) mod cpu;
