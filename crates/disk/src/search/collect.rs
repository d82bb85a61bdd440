//! Turns one thread's successors into sorted runs, one for each host that owns some of them.
//!
//! Most successors are repeats, and near in time. A table of recent keys, small enough for the
//! processor's cache, drops those before they cost a sort; the merge catches the rest.

use crate::failure::Fallible;
use crate::runs::keys::{dedup, place_of, specialised};
use crate::runs::run::{Run, Store};
use crate::runs::sort::sort;
use fewest_search::{Limit, prefetch};
use memmap2::MmapMut;
use std::sync::Arc;

const MOST_FILTER_BYTES: usize = 4 << 20;
/// Short runs sort within the cache. They lengthen as a search proves large, so as to stay few.
const FIRST_RUN_WORDS: usize = 1 << 19;
/// How many keys' slots are fetched together.
const GROUP: usize = 128;

pub(crate) struct Collector {
    /// The filter, the pending keys, and as much again to sort them in. It is mapped, so only
    /// what a search touches becomes memory.
    area: MmapMut,
    filter_words: usize,
    capacity: usize,
    /// How many words may be pending, for now.
    run_words: usize,
    pending: usize,
    /// The filter holds keys xor the start, so its zeros stand for a position already stored.
    /// It is never cleared, since all that has passed it is stored, or soon will be.
    start: Vec<u64>,
    /// By host.
    runs: Vec<Vec<Arc<Run>>>,
}

impl Collector {
    pub(crate) fn new(bytes: usize, start: &[u64], hosts: usize) -> Result<Self, Limit> {
        let key_bytes = size_of_val(start);
        let filter_bytes = (bytes / 4).min(MOST_FILTER_BYTES);
        let area = MmapMut::map_anon(bytes / key_bytes * key_bytes).map_err(|_| Limit::Memory)?;
        #[cfg(target_os = "linux")]
        let _ = area.advise(memmap2::Advice::HugePage);
        let capacity = (bytes - filter_bytes) / 2 / key_bytes * start.len();
        Ok(Self {
            area,
            filter_words: (filter_bytes / key_bytes).max(1) * start.len(),
            capacity,
            run_words: FIRST_RUN_WORDS.min(capacity),
            pending: 0,
            start: start.to_vec(),
            runs: vec![Vec::new(); hosts],
        })
    }

    pub(crate) fn add(&mut self, store: &Store, mut keys: &[u64]) -> Fallible<()> {
        while !keys.is_empty() {
            if self.pending + keys.len() > self.run_words {
                self.spill(store)?;
                self.run_words = self.capacity.min(self.run_words + self.run_words / 32);
            }
            let (now, later) = keys.split_at(keys.len().min(self.capacity));
            self.sift(now);
            keys = later;
        }
        Ok(())
    }

    /// The runs made since the last call, by host.
    pub(crate) fn finish(&mut self, store: &Store) -> Fallible<Vec<Vec<Arc<Run>>>> {
        self.spill(store)?;
        Ok(self.runs.iter_mut().map(std::mem::take).collect())
    }

    fn sift(&mut self, keys: &[u64]) {
        let area: &mut [u64] = bytemuck::cast_slice_mut(&mut self.area);
        let (filter, buffer) = area.split_at_mut(self.filter_words);
        let (words, mut pending) = (self.start.len(), self.pending);
        let (slots, start) = (filter.len() / words, self.start.as_slice());
        specialised!(words => for group in keys.chunks(GROUP * words) {
            let mut places = [0; GROUP];
            for (place, key) in places.iter_mut().zip(group.chunks_exact(words)) {
                *place = place_of(key, slots) * words;
                prefetch(&filter[*place]);
            }
            for (&place, key) in places.iter().zip(group.chunks_exact(words)) {
                let recent = &mut filter[place..place + words];
                let mut differs = 0;
                for word in 0..words {
                    let marked = key[word] ^ start[word];
                    differs |= std::mem::replace(&mut recent[word], marked) ^ marked;
                }
                buffer[pending..pending + words].copy_from_slice(key);
                pending += words * usize::from(differs != 0);
            }
        });
        self.pending = pending;
    }

    fn spill(&mut self, store: &Store) -> Fallible<()> {
        let (words, length) = (self.start.len(), std::mem::take(&mut self.pending));
        let area: &mut [u64] = bytemuck::cast_slice_mut(&mut self.area);
        let (keys, spare) = area[self.filter_words..].split_at_mut(self.capacity);
        let (mut keys, mut spare) = (&mut keys[..length], &mut spare[..length]);
        let mut ends = vec![length];
        if self.runs.len() > 1 {
            ends = group_by_owner(words, keys, spare, self.runs.len());
            std::mem::swap(&mut keys, &mut spare);
        }
        let mut first = 0;
        for (runs, end) in self.runs.iter_mut().zip(ends) {
            let sorted = sort(words, &mut keys[first..end], &mut spare[first..end]);
            let distinct = dedup(words, sorted);
            let mut writer = store.writer();
            writer.push(&sorted[..distinct])?;
            runs.extend(writer.finish()?);
            first = end;
        }
        Ok(())
    }
}

/// Copies `keys` to `grouped`, host by host, and gives where each host's keys end.
fn group_by_owner(words: usize, keys: &[u64], grouped: &mut [u64], hosts: usize) -> Vec<usize> {
    let mut next = vec![0; hosts];
    specialised!(words => {
        for key in keys.chunks_exact(words) {
            next[place_of(key, hosts)] += words;
        }
        let mut start = 0;
        for length in &mut next {
            start += std::mem::replace(length, start);
        }
        for key in keys.chunks_exact(words) {
            let slot = &mut next[place_of(key, hosts)];
            grouped[*slot..*slot + words].copy_from_slice(key);
            *slot += words;
        }
    });
    next
}
