//! A run: a set of keys in rising order, as checksummed blocks of one size, in a file or in memory.
//!
//! Equal blocks need no index, and no file is held open between reads, so runs can be many.

use crate::failure::{At, Failure, Fallible};
use crate::runs::block::{self, Encoder, block_bytes};
use crate::work_folder::folder::{FORMAT, RunNames, fresh_tag};
use fewest_search::{Budget, Reservation};
use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const MAGIC: &[u8; 8] = b"FEWESTrn";
const HEADER_BYTES: usize = 32;
const CHECKSUM_BYTES: usize = 8;
/// How many blocks one read or write of a file moves.
pub(crate) const BATCH: usize = 8;

/// Where runs are made.
pub(crate) struct Store {
    pub(crate) words: usize,
    pub(crate) fingerprint: u128,
    /// `None` keeps runs in memory.
    pub(crate) names: Option<RunNames>,
    pub(crate) budget: Budget,
}

/// What a journal records of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    /// Names the file and seeds its checksums, so that no other file can pass for it.
    pub(crate) tag: u64,
    pub(crate) keys: u64,
    pub(crate) bytes: u64,
}

pub(crate) struct Run {
    pub(crate) label: Label,
    pub(crate) words: usize,
    place: Place,
}

enum Place {
    /// The file goes when the run does, unless a journal needs it.
    File { path: PathBuf, kept: AtomicBool },
    Memory {
        blocks: Vec<Vec<u8>>,
        memory: Reservation,
    },
}

impl Store {
    fn header(&self) -> Vec<u8> {
        let (format, words) = (FORMAT.to_le_bytes(), (self.words as u32).to_le_bytes());
        [&MAGIC[..], &format, &words, &self.fingerprint.to_le_bytes()].concat()
    }

    pub(crate) fn writer(&self) -> Writer<'_> {
        Writer {
            encoder: Encoder::new(self.words, block_bytes(self.words) - CHECKSUM_BYTES),
            blocks: BlockWriter::new(self),
        }
    }

    /// A run that an earlier process kept. Each block is checked when it is read.
    pub(crate) fn reopen(&self, names: &RunNames, label: Label) -> Fallible<Arc<Run>> {
        let path = names.path(label.tag);
        if !path.try_exists().at(&path)? {
            return Err(Failure::damaged(&path));
        }
        let mut file = File::open(&path).at(&path)?;
        let mut header = [0; HEADER_BYTES];
        file.read_exact(&mut header).at(&path)?;
        if header[..] != self.header() || file.metadata().at(&path)?.len() != label.bytes {
            return Err(Failure::damaged(&path));
        }
        let kept = true.into();
        let place = Place::File { path, kept };
        let words = self.words;
        Ok(Arc::new(Run {
            label,
            words,
            place,
        }))
    }
}

impl Run {
    pub(crate) fn blocks(&self) -> usize {
        (self.label.bytes - HEADER_BYTES as u64).div_ceil(block_bytes(self.words) as u64) as usize
    }

    fn checksum(&self, index: usize, body: &[u8]) -> [u8; CHECKSUM_BYTES] {
        xxh3_64_with_seed(body, self.label.tag.wrapping_add(index as u64)).to_le_bytes()
    }

    pub(crate) fn damaged(&self) -> Failure {
        match &self.place {
            Place::File { path, .. } => Failure::damaged(path),
            Place::Memory { .. } => Failure::garbled(),
        }
    }

    pub(crate) fn sync(&self) -> Fallible<()> {
        match &self.place {
            Place::File { path, .. } => {
                let file = File::options().write(true).open(path).at(path)?;
                file.sync_all().at(path)
            }
            Place::Memory { .. } => Ok(()),
        }
    }

    /// Whether its file outlives it.
    pub(crate) fn set_kept(&self, keep: bool) {
        if let Place::File { kept, .. } = &self.place {
            kept.store(keep, Relaxed);
        }
    }

    pub(crate) fn first_key(&self, index: usize) -> Fallible<Vec<u64>> {
        let mut key = Vec::new();
        let mut reader = BlockReader::new(self, index..index + 1);
        let body = reader.next()?.unwrap_or_default();
        block::decode(self.words, body, 1, &mut key).ok_or_else(|| self.damaged())?;
        Ok(key)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if let Place::File { path, kept } = &self.place
            && !kept.load(Relaxed)
        {
            // A file that stays is swept up when the folder is next opened.
            let _ = fs::remove_file(path);
        }
    }
}

/// Gives the checked bodies of a range of blocks.
pub(crate) struct BlockReader<'r> {
    pub(crate) run: &'r Run,
    unread: Range<usize>,
    batch: Vec<u8>,
    used: usize,
}

impl<'r> BlockReader<'r> {
    pub(crate) fn new(run: &'r Run, blocks: Range<usize>) -> Self {
        Self {
            run,
            unread: blocks,
            batch: Vec::new(),
            used: 0,
        }
    }

    pub(crate) fn next(&mut self) -> Fallible<Option<&[u8]>> {
        let Some(index) = self.unread.next() else {
            return Ok(None);
        };
        let size = block_bytes(self.run.words);
        let block = match &self.run.place {
            Place::Memory { blocks, .. } => &blocks[index][..],
            Place::File { path, .. } => {
                if self.used >= self.batch.len() {
                    let offset = HEADER_BYTES as u64 + index as u64 * size as u64;
                    let wanted = size * BATCH.min(self.unread.len() + 1);
                    let length = (self.run.label.bytes - offset).min(wanted as u64);
                    self.batch.resize(length as usize, 0);
                    let mut file = File::open(path).at(path)?;
                    file.seek(SeekFrom::Start(offset)).at(path)?;
                    file.read_exact(&mut self.batch).at(path)?;
                    self.used = 0;
                }
                self.used += size;
                &self.batch[self.used - size..self.used.min(self.batch.len())]
            }
        };
        match block.split_first_chunk() {
            Some((checksum, body)) if *checksum == self.run.checksum(index, body) => Ok(Some(body)),
            _ => Err(self.run.damaged()),
        }
    }
}

/// Makes a run from the bodies of its blocks.
pub(crate) struct BlockWriter<'s> {
    store: &'s Store,
    /// Held back until it is known whether it is the last, which alone is not padded.
    body: Vec<u8>,
    file: Option<BufWriter<File>>,
    run: Option<Run>,
}

impl<'s> BlockWriter<'s> {
    pub(crate) fn new(store: &'s Store) -> Self {
        Self {
            store,
            body: Vec::new(),
            file: None,
            run: None,
        }
    }

    pub(crate) fn push(&mut self, body: &[u8]) -> Fallible<()> {
        let full = block_bytes(self.store.words) - CHECKSUM_BYTES;
        let count = block::count(body).filter(|_| body.len() <= full);
        let count = count.ok_or_else(Failure::garbled)?;
        let mut run = match self.run.take() {
            None => self.create()?,
            Some(mut run) => {
                self.body.resize(full, 0);
                self.write_held(&mut run)?;
                run
            }
        };
        run.label.keys += count as u64;
        self.run = Some(run);
        body.clone_into(&mut self.body);
        Ok(())
    }

    /// The run, unless it would be empty.
    pub(crate) fn finish(mut self) -> Fallible<Option<Arc<Run>>> {
        let Some(mut run) = self.run.take() else {
            return Ok(None);
        };
        self.write_held(&mut run)?;
        if let (Some(file), Place::File { path, .. }) = (&mut self.file, &run.place) {
            file.flush().at(path)?;
        }
        Ok(Some(Arc::new(run)))
    }

    fn create(&mut self) -> Fallible<Run> {
        let Store { words, .. } = *self.store;
        let tag = fresh_tag();
        let place = match &self.store.names {
            None => Place::Memory {
                blocks: Vec::new(),
                memory: self.store.budget.reserve(0)?,
            },
            Some(names) => {
                let path = names.path(tag);
                let file = File::create_new(&path).at(&path)?;
                let file = BufWriter::with_capacity(BATCH * block_bytes(words), file);
                self.file
                    .insert(file)
                    .write_all(&self.store.header())
                    .at(&path)?;
                let kept = false.into();
                Place::File { path, kept }
            }
        };
        let (keys, bytes) = (0, HEADER_BYTES as u64);
        let label = Label { tag, keys, bytes };
        Ok(Run {
            label,
            words,
            place,
        })
    }

    fn write_held(&mut self, run: &mut Run) -> Fallible<()> {
        let block = [&run.checksum(run.blocks(), &self.body), &self.body[..]].concat();
        run.label.bytes += block.len() as u64;
        match &mut run.place {
            Place::File { path, .. } => {
                let file = self.file.as_mut().expect("opened with the run");
                file.write_all(&block).at(path)
            }
            Place::Memory { blocks, memory } => {
                memory.resize(memory.bytes() + block.len() + 3 * size_of::<Vec<u8>>())?;
                blocks.push(block);
                Ok(())
            }
        }
    }
}

/// Makes a run from strictly rising keys.
pub(crate) struct Writer<'s> {
    encoder: Encoder,
    blocks: BlockWriter<'s>,
}

impl Writer<'_> {
    pub(crate) fn push(&mut self, mut keys: &[u64]) -> Fallible<()> {
        loop {
            keys = self.encoder.fill(keys);
            if keys.is_empty() {
                return Ok(());
            }
            self.end_block()?;
        }
    }

    /// The run, unless it would be empty.
    pub(crate) fn finish(mut self) -> Fallible<Option<Arc<Run>>> {
        self.end_block()?;
        self.blocks.finish()
    }

    fn end_block(&mut self) -> Fallible<()> {
        self.encoder
            .take()
            .map_or(Ok(()), |body| self.blocks.push(body))
    }
}
