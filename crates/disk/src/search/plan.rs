//! Divides the memory between threads, and each thread's between sorting and merging.

use crate::runs::block::block_bytes;
use crate::runs::run::{BATCH, Store};
use fewest_search::{Limit, Reservation};

/// The transport's buffers and the parcels in them, for each other host.
const TRANSIT_BYTES: usize = 5 << 20;
const MOST_FAN_IN: usize = 64;
/// Longer runs save little merging.
const MOST_COLLECTOR_BYTES: usize = 1 << 30;

pub(crate) struct Plan {
    pub(crate) workers: usize,
    /// How many runs one merge reads, and how many more it subtracts.
    pub(crate) fan_in: usize,
    /// For each worker.
    pub(crate) collector_bytes: usize,
    _memory: Reservation,
}

impl Plan {
    pub(crate) fn new(store: &Store, hosts: usize, threads: usize) -> Result<Self, Limit> {
        let budget = &store.budget;
        let block = block_bytes(store.words);
        // A cursor holds a batch of blocks and one block's keys, at worst a word for each byte.
        // Merging takes two more copies of those keys.
        let cursor = (BATCH + 8) * block;
        let per_run = 2 * cursor + 16 * block;
        // A writer, the sort's tallies and a batch of successors.
        let working = 64 * block;
        let least_collector = 32 * block;
        let least = working + 2 * per_run + least_collector;

        let fixed = (hosts - 1) * TRANSIT_BYTES;
        let left = budget.memory_left().saturating_sub(fixed);
        // Without a folder, the layers themselves need most of it.
        let usable = if store.names.is_some() {
            left
        } else {
            (left / 4).max(least).min(left)
        };
        let workers = threads.min(usable / least);
        let share = usable.checked_div(workers).ok_or(Limit::Memory)?;
        let fan_in = (share / 6 / per_run).clamp(2, MOST_FAN_IN);
        let merging = working + fan_in * per_run;
        let collector_bytes = (share - merging).min(MOST_COLLECTOR_BYTES.max(least_collector));
        Ok(Self {
            workers,
            fan_in,
            collector_bytes,
            _memory: budget.reserve(fixed + workers * (merging + collector_bytes))?,
        })
    }
}
