//! The other hosts of a search, and what hosts do together: compare notes and hand over runs.

use crate::failure::{Failure, Fallible};
use crate::runs::run::{BlockReader, BlockWriter, Run, Store};
use std::sync::Arc;

/// How much one host sends to one other before all wait, which bounds the memory in transit.
const PARCEL_BYTES: usize = 200 << 10;

/// The hosts of one search. All of them call [`Self::exchange`] the same number of times.
pub trait Peers: Sync {
    /// This host, from 0.
    fn index(&self) -> usize;

    fn count(&self) -> usize;

    /// Gives a parcel to each host, this one included, and waits for the parcel from each.
    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Failure>;

    /// Fails once another host has stopped or been lost. It is called often.
    fn check(&self) -> Result<(), Failure>;

    /// Tells the others why this host is stopping early.
    fn abandon(&self, failure: &Failure);
}

/// A search on one machine.
pub struct Alone;

impl Peers for Alone {
    fn index(&self) -> usize {
        0
    }

    fn count(&self) -> usize {
        1
    }

    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Fallible<Vec<Vec<u8>>> {
        Ok(parcels)
    }

    fn check(&self) -> Fallible<()> {
        Ok(())
    }

    fn abandon(&self, _failure: &Failure) {}
}

impl dyn Peers + '_ {
    /// What each host says, in order.
    pub(crate) fn gather(&self, bytes: Vec<u8>) -> Fallible<Vec<Vec<u8>>> {
        self.exchange(vec![bytes; self.count()])
    }

    /// Each host's words, in order.
    pub(crate) fn gather_words(&self, words: &[u64]) -> Fallible<Vec<Vec<u64>>> {
        let said = self.gather(words.iter().flat_map(|word| word.to_le_bytes()).collect())?;
        let read = |bytes: &Vec<u8>| {
            let chunks = bytes.as_chunks().0.iter();
            chunks.map(|&chunk| u64::from_le_bytes(chunk)).collect()
        };
        Ok(said.iter().map(read).collect())
    }

    /// The least of the hosts' offers, where any has one.
    pub(crate) fn least(&self, offer: Option<&[u64]>) -> Fallible<Option<Vec<u64>>> {
        let offers = self.gather_words(offer.unwrap_or_default())?;
        Ok(offers.into_iter().filter(|offer| !offer.is_empty()).min())
    }

    /// Sends `runs[host]` to each host, and gives all the runs that are meant for this one.
    ///
    /// A parcel is a list of block bodies, each after its 4-byte length, in which an empty body
    /// ends a run. Its last byte says whether the sender has more for any host.
    pub(crate) fn shuffle(
        &self,
        store: &Store,
        mut runs: Vec<Vec<Arc<Run>>>,
    ) -> Fallible<Vec<Arc<Run>>> {
        let mut mine = std::mem::take(&mut runs[self.index()]);
        let mut outgoing: Vec<Vec<_>> = runs.iter().map(|runs| readers(runs)).collect();
        let mut incoming: Vec<_> = runs.iter().map(|_| BlockWriter::new(store)).collect();
        loop {
            store.budget.check()?;
            let mut parcels = outgoing
                .iter_mut()
                .map(pack)
                .collect::<Fallible<Vec<_>>>()?;
            let more = outgoing.iter().any(|readers| !readers.is_empty());
            parcels
                .iter_mut()
                .for_each(|parcel| parcel.push(more.into()));
            let mut any_more = false;
            for (mut parcel, writer) in self.exchange(parcels)?.into_iter().zip(&mut incoming) {
                any_more |= parcel.pop().ok_or_else(Failure::garbled)? != 0;
                unpack(&parcel, store, writer, &mut mine)?;
            }
            if !any_more {
                return Ok(mine);
            }
        }
    }
}

fn readers(runs: &[Arc<Run>]) -> Vec<BlockReader<'_>> {
    runs.iter()
        .map(|run| BlockReader::new(run, 0..run.blocks()))
        .collect()
}

fn pack(readers: &mut Vec<BlockReader>) -> Fallible<Vec<u8>> {
    let mut parcel = Vec::new();
    while parcel.len() < PARCEL_BYTES
        && let Some(reader) = readers.last_mut()
    {
        let body = reader.next()?.unwrap_or_default();
        parcel.extend((body.len() as u32).to_le_bytes());
        parcel.extend(body);
        if body.is_empty() {
            readers.pop();
        }
    }
    Ok(parcel)
}

fn unpack<'s>(
    mut parcel: &[u8],
    store: &'s Store,
    writer: &mut BlockWriter<'s>,
    runs: &mut Vec<Arc<Run>>,
) -> Fallible<()> {
    while let Some((&length, rest)) = parcel.split_first_chunk() {
        let split = rest.split_at_checked(u32::from_le_bytes(length) as usize);
        let (body, rest) = split.ok_or_else(Failure::garbled)?;
        if body.is_empty() {
            runs.extend(std::mem::replace(writer, BlockWriter::new(store)).finish()?);
        } else {
            writer.push(body)?;
        }
        parcel = rest;
    }
    Ok(())
}
