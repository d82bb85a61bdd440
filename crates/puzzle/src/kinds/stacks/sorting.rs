//! The goal `"sorted"`: each name in a stack of its own or, where that cannot be, in several full ones.

use super::setup::{Contents, Setup};
use crate::context::Context;
use crate::language::error::Result;
use crate::{Error, Words, words};
use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

pub struct Sorting {
    /// Whether some name has to be shared out among stacks.
    is_shared_out: bool,
    /// One position that is sorted, unless some pieces are hidden or have to leave for that.
    pub example: Option<Contents>,
}

impl Sorting {
    /// An error if the pieces cannot be sorted into the stacks in any way.
    pub fn new(context: &Context, setup: &Setup) -> Result<Self> {
        if setup.hidden_piece().is_some() {
            return Ok(Self {
                is_shared_out: true,
                example: None,
            });
        }
        let (mut example, mut misfits) = (vec![Vec::new(); setup.names.len()], Vec::new());
        for (piece, &count) in setup.counts.iter().enumerate() {
            let fits = |stack| setup.capacities.is_none() || setup.capacity(stack) == count;
            match (0..example.len()).find(|&stack| example[stack].is_empty() && fits(stack)) {
                Some(stack) => example[stack] = vec![piece; count],
                None => misfits.push(piece),
            }
        }
        let is_shared_out = !misfits.is_empty();
        let example = match is_shared_out {
            true => Sharing::find(context, setup)?,
            false => Some(example),
        };
        if example.is_none() && setup.leave.is_none() {
            return Err(unsortable(setup, &misfits));
        }
        Ok(Self {
            is_shared_out,
            example,
        })
    }

    /// How many of `piece` a sorted `stack` may hold, if it holds any.
    pub fn heights(&self, setup: &Setup, piece: usize, stack: usize) -> RangeInclusive<usize> {
        let (count, capacity) = (setup.most_of(piece), setup.capacity(stack));
        match setup.capacities {
            None if setup.leave.is_some() => 1..=count,
            None => count.max(1)..=count,
            Some(_) if self.is_shared_out => capacity.max(1)..=capacity.min(count),
            Some(_) => capacity.max(count)..=capacity.min(count),
        }
    }
}

/// A search for a way to fill stacks exactly, each with one name. With stacks of one size, the
/// first try succeeds or none does.
struct Sharing<'a> {
    context: &'a Context,
    setup: &'a Setup,
    /// How many of each piece have no stack yet.
    left: Vec<usize>,
    stacks: Contents,
    /// The first stack still to fill, with the counts left in rising order.
    failures: HashSet<(usize, Vec<usize>)>,
}

impl<'a> Sharing<'a> {
    fn find(context: &'a Context, setup: &'a Setup) -> Result<Option<Contents>> {
        let mut sharing = Self {
            context,
            setup,
            left: setup.counts.clone(),
            stacks: vec![Vec::new(); setup.names.len()],
            failures: HashSet::new(),
        };
        let is_possible = (0..setup.counts.len()).all(|piece| fills_some(setup, piece));
        Ok(
            (is_possible && setup.capacities.is_some() && sharing.fill(0)?)
                .then_some(sharing.stacks),
        )
    }

    fn fill(&mut self, stack: usize) -> Result<bool> {
        let mut counts = self.left.clone();
        counts.sort_unstable();
        self.context.keep(counts.len() + 8, self.setup.span)?;
        if counts.last().is_none_or(|&most| most == 0) {
            return Ok(true);
        } else if stack == self.stacks.len() || !self.failures.insert((stack, counts)) {
            return Ok(false);
        }
        let capacity = self.setup.capacity(stack);
        for piece in 0..self.left.len() {
            if (1..=self.left[piece]).contains(&capacity) {
                self.left[piece] -= capacity;
                if self.fill(stack + 1)? {
                    self.stacks[stack] = vec![piece; capacity];
                    return Ok(true);
                }
                self.left[piece] += capacity;
            }
        }
        self.fill(stack + 1)
    }
}

/// Whether the pieces of one name could fill some stacks exactly, if those were all theirs.
fn fills_some(setup: &Setup, piece: usize) -> bool {
    let Some(capacities) = &setup.capacities else {
        return true;
    };
    let count = setup.counts[piece];
    let mut sums = BTreeSet::from([0]);
    for capacity in capacities {
        let more = Vec::from_iter(
            sums.iter()
                .map(|sum| sum + capacity)
                .filter(|&sum| sum <= count),
        );
        sums.extend(more);
    }
    sums.contains(&count)
}

/// `misfits` are the pieces for which no one stack is left.
fn unsortable(setup: &Setup, misfits: &[usize]) -> Error {
    let counted = |pieces: &[usize]| {
        Words::list(pieces.iter().map(|&piece| {
            let (name, count) = (setup.piece_names.shown(piece), setup.counts[piece]);
            words!("{count} of `{name}`", "{count} 个 `{name}`")
        }))
    };
    let sizes: BTreeSet<usize> = setup.capacities.iter().flatten().copied().collect();
    let sizes = sizes.iter().map(|size| words!("{size}", "{size}"));
    let miscounted = Vec::from_iter(
        misfits
            .iter()
            .copied()
            .filter(|&piece| !fills_some(setup, piece)),
    );
    let (cause, hint) = match miscounted.is_empty() {
        true => (
            words!(
                "there are too few stacks to sort into: none is left for {counted}",
                "堆数不够，分不开：{counted} 没有地方可放",
                counted = counted(misfits)
            ),
            words!(
                "check the spelling of the names, and write the empty stacks too",
                "请检查名字有没有写错，空的堆也要写出来"
            ),
        ),
        false => (
            words!(
                "each name must fill stacks of {sizes}, but there are {counted}",
                "每种都要正好装满若干堆（每堆 {sizes} 个），但现在有 {counted}",
                sizes = Words::join(sizes, " or ", " 或 "),
                counted = counted(&miscounted)
            ),
            words!(
                "look for a name that is misspelt, left out or taken for a similar one",
                "请检查有没有写错、漏写，或者把相近的两种弄混"
            ),
        ),
    };
    Error::new(cause).at(setup.span).hint(hint)
}
