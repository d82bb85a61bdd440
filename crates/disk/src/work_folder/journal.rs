//! The text of a journal: a heading, then a line for each finished layer.
//!
//! Each line ends in a checksum that is seeded with the one before, so no line can be changed,
//! dropped or moved unnoticed. A last line without its line end was cut short and does not count.

use crate::runs::run::Label;
use fewest_model::Cost;
use fewest_search::BigUint;
use std::fmt::Write;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) const MAGIC: &str = "fewest-work ";

/// Which search a folder belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    /// Of the model and the question.
    pub(crate) puzzle: u128,
    /// Of the way positions become keys.
    pub(crate) encoding: u128,
    pub(crate) host: usize,
    pub(crate) hosts: usize,
}

/// A finished layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) cost: Cost,
    /// On all hosts, with every member of a symmetry class.
    pub(crate) positions: BigUint,
    /// This host's share.
    pub(crate) parts: Vec<Label>,
}

impl Identity {
    pub(crate) fn heading(&self, format: u32, id: u64) -> String {
        let Self {
            puzzle,
            encoding,
            host,
            hosts,
        } = self;
        format!(
            "{MAGIC}format={format} id={id:016x} puzzle={puzzle:032x} encoding={encoding:032x} \
             host={host} hosts={hosts}"
        )
    }

    /// The identity and the folder's id.
    pub(crate) fn parse(heading: &str) -> Option<(Self, u64)> {
        let wide = |name| u128::from_str_radix(field(heading, name)?, 16).ok();
        let identity = Self {
            puzzle: wide("puzzle")?,
            encoding: wide("encoding")?,
            host: field(heading, "host")?.parse().ok()?,
            hosts: field(heading, "hosts")?.parse().ok()?,
        };
        Some((identity, wide("id")?.try_into().ok()?))
    }
}

impl Entry {
    pub(crate) fn line(&self) -> String {
        let mut line = format!("layer cost={} positions={}", self.cost, self.positions);
        for Label { tag, keys, bytes } in &self.parts {
            let _ = write!(line, " part={keys}:{bytes}:{tag:016x}");
        }
        line
    }

    pub(crate) fn parse(line: &str) -> Option<Self> {
        let label = |text: &str| {
            let (keys, rest) = text.split_once(':')?;
            let (bytes, tag) = rest.split_once(':')?;
            Some(Label {
                tag: u64::from_str_radix(tag, 16).ok()?,
                keys: keys.parse().ok()?,
                bytes: bytes.parse().ok()?,
            })
        };
        Some(Self {
            cost: field(line, "cost")?.parse().ok()?,
            positions: field(line, "positions")?.parse().ok()?,
            parts: fields(line, "part").map(label).collect::<Option<_>>()?,
        })
    }
}

fn fields<'t>(line: &'t str, name: &str) -> impl Iterator<Item = &'t str> {
    let values = line.split(' ').filter_map(|word| word.split_once('='));
    values.filter_map(move |(key, value)| (key == name).then_some(value))
}

pub(crate) fn field<'t>(line: &'t str, name: &str) -> Option<&'t str> {
    fields(line, name).next()
}

/// Where a journal stands after some of its lines.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pub(crate) bytes: u64,
    checksum: u64,
}

impl Mark {
    /// A line as it is stored here, and the mark after it.
    pub(crate) fn seal(self, line: &str) -> (String, Self) {
        let checksum = xxh3_64_with_seed(line.as_bytes(), self.checksum);
        let sealed = format!("{line} sum={checksum:016x}\n");
        let bytes = self.bytes + sealed.len() as u64;
        (sealed, Self { bytes, checksum })
    }
}

/// The whole lines, each with the mark after it. `None` if one is damaged.
pub(crate) fn unseal(text: &str) -> Option<Vec<(&str, Mark)>> {
    let mut mark = Mark::default();
    let whole = text
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'));
    whole
        .map(|stored| {
            let (line, _) = stored.rsplit_once(" sum=")?;
            let (sealed, after) = mark.seal(line);
            mark = after;
            (sealed == stored).then_some((line, mark))
        })
        .collect()
}
