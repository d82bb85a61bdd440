//! Floods, clears and surveys on bit planes. The cells that hold one value are gathered from a key
//! into a plane, where a step to all neighbours is a few shifts and masks.

mod cells;
mod links;

use super::layout::{Field, Layout};
use crate::resources::cpu::accelerated;
use crate::task::bits::{Bits, MOST_BITS, by_size};
use cells::Cells;
use fewest_model::{Clear, Fill, Grid, Survey, ValueSet, VarId};
use links::{Axis, LONGEST, Links};
use std::sync::Arc;

/// Changes a key, and says whether there was anything to change.
pub(super) type Rewrite = Box<dyn Fn(&mut [u64]) -> bool + Send + Sync>;
/// Says whether a key has a fitting region, and if so makes a mask of its fields.
pub(super) type Marker = Box<dyn Fn(&[u64], &mut [u64]) -> bool + Send + Sync>;
pub(super) type Reading = Box<dyn Fn(&[u64]) -> i64 + Send + Sync>;

/// Compiles what is done on one grid, for keys of one layout.
pub(super) trait Planes {
    /// The region of `fill`, whatever its value.
    fn region(self: Arc<Self>, fill: &Fill) -> Marker;

    fn clear(self: Arc<Self>, clear: &Clear) -> Rewrite;

    /// A count may stop at `most`.
    fn survey(self: Arc<Self>, survey: &Survey, most: usize) -> Reading;
}

/// `None` if the cells are too many, are coded in different ways, or have very distant neighbours.
pub(super) fn planes(layout: &Layout, grid: &Grid) -> Option<Arc<dyn Planes>> {
    let (count, coded) = (grid.cells(), layout.coded(0));
    let are_alike = (0..count).all(|cell| layout.coded(cell) == coded);
    if !are_alike || coded.len() < 2 || !layout.is_small(0) {
        return None;
    }
    let width = 1 + grid.places.iter().map(|place| place.1).max()?;
    let by_place = grid.places.iter().map(|(row, column)| row * width + column);
    // The first cell of a region must be its lowest bit.
    let fits = |bits: &Vec<usize>| {
        bits.is_sorted_by(|a, b| a < b)
            && bits[count - 1] < MOST_BITS
            && neighbours(grid, bits).all(|(a, b)| a.abs_diff(b) <= LONGEST)
    };
    let bits = [by_place.collect(), Vec::from_iter(0..count)]
        .into_iter()
        .find(fits)?;
    let fields = layout.fields[..count].to_vec();
    Some(by_size!(bits[count - 1] + 1, W => Arc::new(Board::<W> {
        cells: Cells::new(&fields, &bits),
        all: bits.iter().copied().collect(),
        neighbours: Links::new(neighbours(grid, &bits)),
        coded: coded.clone(),
        fields,
        bits,
    })))
}

fn neighbours(grid: &Grid, bits: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let each = grid.neighbours.iter().zip(bits);
    each.flat_map(move |(others, &bit)| others.iter().map(move |&other| (bit, bits[other])))
}

struct Board<const W: usize> {
    cells: Cells,
    all: Bits<W>,
    neighbours: Links<W>,
    /// The values that have codes. An empty cell has code 0, if it has any.
    coded: ValueSet,
    /// Each cell's field in a key, and its bit in a plane.
    fields: Vec<Field>,
    bits: Vec<usize>,
}

impl<const W: usize> Board<W> {
    /// The codes of those of `values` that can make a region.
    fn codes(&self, values: &ValueSet) -> Vec<u32> {
        let each = self.coded.iter().zip(0..);
        let wanted = each.filter(|&(value, _)| value != 0 && values.contains(value));
        wanted.map(|(_, code)| code).collect()
    }

    #[inline(always)]
    fn spread(&self, from: usize, within: Bits<W>) -> Bits<W> {
        self.neighbours.spread(Bits::one(from), within)
    }

    /// Nothing if the cell is empty.
    #[inline(always)]
    fn region_of(&self, key: &[u64], cell: VarId) -> Bits<W> {
        match self.fields[cell].get(key) {
            0 if self.coded.contains(0) => Bits::EMPTY,
            code => self.spread(self.bits[cell], self.cells.holding(key, code)),
        }
    }

    /// Those of `cells` that make regions of at least `least`.
    #[inline(always)]
    fn in_regions(&self, cells: Bits<W>, least: usize) -> Bits<W> {
        let mut rest = cells & self.neighbours.follow(cells);
        if least <= 2 {
            return if least == 2 { rest } else { cells };
        }
        let mut found = Bits::EMPTY;
        while let Some(first) = rest.first() {
            let region = self.spread(first, rest);
            if region.len() >= least {
                found = found | region;
            }
            rest = rest ^ region;
        }
        found
    }

    #[inline(always)]
    fn count(&self, key: &[u64], codes: &[u32], most: usize) -> usize {
        let (slices, mut count) = (self.cells.slices(key), 0);
        for &code in codes {
            let cells = slices.holding(self.all, code);
            let mut rest = self.in_regions(cells, 2);
            count += (cells ^ rest).len();
            while let Some(first) = rest.first().filter(|_| count < most) {
                rest = rest ^ self.spread(first, rest);
                count += 1;
            }
            if count >= most {
                break;
            }
        }
        count
    }
}

impl<const W: usize> Planes for Board<W> {
    fn region(self: Arc<Self>, fill: &Fill) -> Marker {
        let (cell, is_first, least) = (fill.cell, fill.is_first, fill.least.max(1));
        // Most cells are shown not to be the first of their region by one look at a neighbour.
        let others = fill.grid.neighbours[cell].iter();
        let earlier = others.filter(|&&other| is_first && other < cell);
        let earlier = Vec::from_iter(earlier.map(|&other| self.fields[other]));
        Box::new(move |key, marks| {
            let held = self.fields[cell].get(key);
            if earlier.iter().any(|field| field.get(key) == held) {
                return false;
            }
            accelerated(
                #[inline(always)]
                || {
                    let region = self.region_of(key, cell);
                    let fits = region.len() >= least
                        && (!is_first || region.first() == Some(self.bits[cell]));
                    if fits {
                        marks.fill(0);
                        self.cells.paint(marks, region, self.fields[cell].mask);
                    }
                    fits
                },
            )
        })
    }

    fn clear(self: Arc<Self>, clear: &Clear) -> Rewrite {
        let (codes, least) = (self.codes(&clear.values), clear.least);
        let lines = clear.grid.lines.iter();
        let lines = lines.map(|line| Vec::from_iter(line.iter().map(|&cell| self.bits[cell])));
        let is_long = |line: &Vec<usize>| Bits::<W>::from_iter(line.iter().copied()).len() >= least;
        let axes = (clear.straight && least > 1).then(|| Axis::all(lines.filter(is_long)));
        Box::new(move |key| {
            accelerated(
                #[inline(always)]
                || {
                    let (slices, mut found) = (self.cells.slices(key), Bits::EMPTY);
                    for &code in &codes {
                        let cells = slices.holding(self.all, code);
                        let Some(axes) = &axes else {
                            found = found | self.in_regions(cells, least);
                            continue;
                        };
                        for axis in axes {
                            found = found | axis.in_stretches(cells, least);
                        }
                    }
                    if !found.is_empty() {
                        self.cells.paint(key, found, 0);
                    }
                    !found.is_empty()
                },
            )
        })
    }

    fn survey(self: Arc<Self>, survey: &Survey, most: usize) -> Reading {
        match *survey {
            Survey::Count(ref values) => {
                let codes = self.codes(values);
                Box::new(move |key| {
                    accelerated(
                        #[inline(always)]
                        || self.count(key, &codes, most) as i64,
                    )
                })
            }
            Survey::Joined(a, b) => {
                Box::new(move |key| self.region_of(key, a).contains(self.bits[b]).into())
            }
        }
    }
}
