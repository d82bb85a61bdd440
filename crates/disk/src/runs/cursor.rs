//! Reads a run's keys in order, a block at a time.

use crate::failure::Fallible;
use crate::runs::block;
use crate::runs::keys::{bisect, prefix};
use crate::runs::run::{BlockReader, Run};
use std::ops::Range;

/// The keys from `low` up to but not including `high`; `None` leaves that end open.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span<'k> {
    pub(crate) low: Option<&'k [u64]>,
    pub(crate) high: Option<&'k [u64]>,
}

pub(crate) struct Cursor<'r> {
    blocks: BlockReader<'r>,
    span: Span<'r>,
    keys: Vec<u64>,
    used: usize,
}

impl<'r> Cursor<'r> {
    pub(crate) fn over_blocks(run: &'r Run, blocks: Range<usize>) -> Self {
        Self {
            blocks: BlockReader::new(run, blocks),
            span: Span::default(),
            keys: Vec::new(),
            used: 0,
        }
    }

    pub(crate) fn over_span(run: &'r Run, span: Span<'r>) -> Fallible<Self> {
        let blocks_below = |key: &[u64]| {
            bisect(run.blocks(), |index| {
                run.first_key(index).map(|first| *first < *key)
            })
        };
        let first = span.low.map_or(Ok(0), blocks_below)?.saturating_sub(1);
        let end = span.high.map_or(Ok(run.blocks()), blocks_below)?;
        Ok(Self {
            span,
            ..Self::over_blocks(run, first..end)
        })
    }

    /// The next keys, which stay until they are taken. Empty only at the end.
    pub(crate) fn peek(&mut self) -> Fallible<&[u64]> {
        let run = self.blocks.run;
        while self.used >= self.keys.len()
            && let Some(body) = self.blocks.next()?
        {
            let words = run.words;
            block::decode(words, body, usize::MAX, &mut self.keys).ok_or_else(|| run.damaged())?;
            let below = |bound: &[u64]| prefix(words, &self.keys, |key| key < bound);
            let end = self.span.high.map_or(self.keys.len(), below);
            self.used = self.span.low.map_or(0, below).min(end);
            self.keys.truncate(end);
        }
        Ok(&self.keys[self.used..])
    }

    /// Takes the next keys, from one block. Empty only at the end.
    pub(crate) fn take(&mut self) -> Fallible<&[u64]> {
        self.peek()?;
        let from = std::mem::replace(&mut self.used, self.keys.len());
        Ok(&self.keys[from..])
    }

    /// Takes those of the next keys, from one block, that are not above `last`.
    pub(crate) fn take_through(&mut self, last: &[u64]) -> Fallible<&[u64]> {
        let length = prefix(last.len(), self.peek()?, |key| key <= last);
        self.used += length;
        Ok(&self.keys[self.used - length..self.used])
    }
}
