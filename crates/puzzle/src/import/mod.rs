//! Files in other communities' formats, rewritten as puzzle files.

mod run_length;

pub(crate) use run_length::expand_runs;
