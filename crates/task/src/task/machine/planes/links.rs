//! Pairs of cells, grouped by how far apart they lie in a plane, so that one shift and one mask
//! follow many pairs at once. A square board has two such groups, whatever its walls.

use crate::task::bits::Bits;
use std::collections::BTreeMap;

/// Each group's distance, and the cells from which it leads.
pub(super) struct Links<const W: usize> {
    rising: Vec<(u32, Bits<W>)>,
    falling: Vec<(u32, Bits<W>)>,
}

/// No link may be longer, so that a shift reaches only into the next word.
pub(super) const LONGEST: usize = 63;

impl<const W: usize> Links<W> {
    /// From the first bit of each pair to the second.
    pub fn new(pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut groups = [BTreeMap::new(), BTreeMap::new()];
        for (from, to) in pairs {
            let group = groups[usize::from(to < from)].entry(from.abs_diff(to) as u32);
            let sources = group.or_insert(Bits::EMPTY);
            *sources = *sources | Bits::one(from);
        }
        let [rising, falling] = groups.map(Vec::from_iter);
        Self { rising, falling }
    }

    /// Where they lead from `cells`.
    #[inline(always)]
    pub fn follow(&self, cells: Bits<W>) -> Bits<W> {
        self.fold(Bits::EMPTY, |_| cells, |next| next)
    }

    /// All that they lead to from `cells` without leaving `within`.
    #[inline(always)]
    pub fn spread(&self, cells: Bits<W>, within: Bits<W>) -> Bits<W> {
        // Each group goes on from what those before it found, which halves the rounds.
        cells.closed_under(
            #[inline(always)]
            |cells| self.fold(cells, |found| found, |next| next & within),
        )
    }

    /// Adds to `found` what `keep` leaves of where each group leads `from` it.
    #[inline(always)]
    fn fold(
        &self,
        mut found: Bits<W>,
        from: impl Fn(Bits<W>) -> Bits<W>,
        keep: impl Fn(Bits<W>) -> Bits<W>,
    ) -> Bits<W> {
        for &(distance, sources) in &self.rising {
            found = found | keep((from(found) & sources).raised(distance));
        }
        for &(distance, sources) in &self.falling {
            found = found | keep((from(found) & sources).lowered(distance));
        }
        found
    }
}

/// Lines of which no two cross, such as all rows.
pub(super) struct Axis<const W: usize> {
    forward: Links<W>,
    backward: Links<W>,
}

impl<const W: usize> Axis<W> {
    /// Sorts `lines` of bits into few axes.
    pub fn all(lines: impl Iterator<Item = Vec<usize>>) -> Vec<Self> {
        let mut axes: Vec<(Bits<W>, Vec<(usize, usize)>)> = Vec::new();
        for line in lines {
            let cells = Bits::from_iter(line.iter().copied());
            let pairs = line.windows(2).map(|two| (two[0], two[1]));
            match axes.iter_mut().find(|axis| (axis.0 & cells).is_empty()) {
                Some((taken, all)) => {
                    *taken = *taken | cells;
                    all.extend(pairs);
                }
                None => axes.push((cells, pairs.collect())),
            }
        }
        let axis = |(_, pairs): (_, Vec<(usize, usize)>)| Self {
            forward: Links::new(pairs.iter().copied()),
            backward: Links::new(pairs.iter().map(|&(from, to)| (to, from))),
        };
        axes.into_iter().map(axis).collect()
    }

    /// Those of `cells` that lie in an unbroken stretch of at least `least` of them. No line may
    /// be a loop of fewer.
    #[inline(always)]
    pub fn in_stretches(&self, cells: Bits<W>, least: usize) -> Bits<W> {
        let mut found = cells;
        for _ in 1..least {
            found = self.forward.follow(found) & cells;
        }
        if !found.is_empty() {
            for _ in 1..least {
                found = found | self.backward.follow(found);
            }
        }
        found
    }
}
