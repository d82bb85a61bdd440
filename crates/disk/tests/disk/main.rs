//! The search over runs, held to the reference solver and to counts known by arithmetic.

mod agreement;
mod hosts;
mod models;
mod resuming;

use fewest_disk::{Alone, Site};
use fewest_search::Searcher;
use std::path::Path;

/// About the least that one thread can work in, so that small models already spill many runs.
const TIGHT: usize = 1 << 20;

fn tight(threads: usize) -> Searcher {
    Searcher::new(threads, threads * TIGHT)
}

fn alone(work_dir: &Path) -> Site<'_> {
    Site {
        work_dir: Some(work_dir),
        peers: &Alone,
        listener: &(),
    }
}
