//! What a search may use: memory, time, threads and the processor.

pub mod budget;
pub mod context;
pub mod cpu;
