//! The finished layers of a search: which are still needed, and how they outlive the process.

use crate::failure::{Failure, Fallible};
use crate::runs::run::{BlockReader, Run, Store};
use crate::search::workers::Workers;
use crate::work_folder::folder::Folder;
use crate::work_folder::journal::Entry;
use fewest_model::Cost;
use fewest_search::BigUint;
use fewest_words::words;
use std::sync::Arc;

/// The positions that the start reaches at one cost and no less.
pub(crate) struct Layer {
    pub(crate) cost: Cost,
    /// This host's share, as disjoint runs; dropped when no longer needed.
    pub(crate) runs: Vec<Arc<Run>>,
}

pub(crate) struct Layers {
    pub(crate) all: Vec<Layer>,
    /// The keys and bytes that this host has stored, in all layers.
    pub(crate) keys: u64,
    pub(crate) bytes: u64,
    /// How many of the latest layers keep their runs.
    retained: usize,
    folder: Option<Folder>,
}

impl Layers {
    /// Takes up the layers that every host has finished, and cuts `entries` down to those.
    pub(crate) fn resume(
        mut folder: Option<Folder>,
        entries: &mut Vec<Entry>,
        retained: usize,
        store: &Store,
        workers: &Workers,
    ) -> Fallible<Self> {
        entries.truncate(common_layers(entries.len(), workers)?);
        let mut all = Vec::new();
        if let Some(folder) = &mut folder {
            let first_needed = entries.len().saturating_sub(retained);
            for (index, entry) in entries.iter().enumerate() {
                let needed = entry.parts.iter().filter(|_| index >= first_needed);
                let runs = needed.map(|&label| store.reopen(&folder.names, label));
                let runs = runs.collect::<Fallible<_>>()?;
                all.push(Layer {
                    cost: entry.cost,
                    runs,
                });
            }
            let runs: Vec<_> = all.iter().flat_map(|layer| layer.runs.clone()).collect();
            verify(&runs, workers)?;
            folder.rewind(all.len(), &runs.iter().map(|run| run.label.tag).collect())?;
        }
        let labels = entries.iter().flat_map(|entry| &entry.parts);
        Ok(Self {
            all,
            keys: labels.clone().map(|label| label.keys).sum(),
            bytes: labels.map(|label| label.bytes).sum(),
            retained,
            folder,
        })
    }

    /// Adds a layer of `positions` on all hosts, and lets go of the one that it makes needless.
    pub(crate) fn commit(
        &mut self,
        layer: Layer,
        positions: &BigUint,
        workers: &Workers,
    ) -> Fallible<()> {
        if let Some(folder) = &mut self.folder {
            workers.each(&layer.runs, |run| run.sync())?;
            // First, since a line whose writing fails may still have reached the journal.
            layer.runs.iter().for_each(|run| run.set_kept(true));
            folder.commit(&Entry {
                cost: layer.cost,
                positions: positions.clone(),
                parts: layer.runs.iter().map(|run| run.label).collect(),
            })?;
        }
        // Until every host has this layer, a restart may have to make it again from the old ones.
        workers.peers.gather(Vec::new())?;
        for run in &layer.runs {
            self.keys += run.label.keys;
            self.bytes += run.label.bytes;
        }
        self.all.push(layer);
        if let Some(needless) = self.all.iter_mut().nth_back(self.retained) {
            needless.runs.drain(..).for_each(|run| run.set_kept(false));
        }
        Ok(())
    }

    /// The runs of the last `count` layers.
    pub(crate) fn latest(&self, count: usize) -> Vec<Arc<Run>> {
        let layers = self.all.iter().rev().take(count);
        layers.flat_map(|layer| layer.runs.clone()).collect()
    }
}

/// Hosts finish each layer together, so after any crash they differ by one at most.
fn common_layers(mine: usize, workers: &Workers) -> Fallible<usize> {
    let counts = workers.peers.gather_words(&[mine as u64])?.concat();
    let (least, most) = (counts.iter().min(), counts.iter().max());
    match least.zip(most) {
        Some((&least, &most)) if most - least <= 1 => Ok(least as usize),
        _ => Err(Failure::refused(words!(
            "the hosts' work folders are not from one run: they hold {counts:?} layers; \
             give each host the folder it had before, or give all of them empty ones",
            "各主机的工作文件夹不属于同一次运行：它们分别有 {counts:?} 层；请让每台主机使用原来的文件夹，或全部换成空文件夹"
        ))),
    }
}

/// Damage would show when the block is read; this shows it now rather than days later.
fn verify(runs: &[Arc<Run>], workers: &Workers) -> Fallible<()> {
    let checked = workers.each(&workers.stretches(runs), |(run, blocks)| {
        let mut reader = BlockReader::new(run, blocks.clone());
        while reader.next()?.is_some() {
            workers.check()?;
        }
        Ok(())
    });
    checked.map(drop)
}
