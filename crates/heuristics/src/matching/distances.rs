//! How far a piece is from each of its homes, if the other cells hold whatever its moves need.
//!
//! A walker is followed too, as far as it matters: by which side of the piece it is on.

use crate::UNIT;
use fewest_model::Limit;
use fewest_task::resources::budget::{Budget, Reservation, Work};
use fewest_task::store::Edges;
use fewest_task::{Cell, DisjointSets, Kind, Pieces};
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::ops::Range;

/// So large that no sum of true distances reaches it, and so small that four of it fit a `u32`.
pub(super) const NO_WAY: u32 = 1 << 29;

/// More cells would make the table of zones too large.
const MAX_ZONED_CELLS: usize = 2048;

/// The parts into which a piece on each cell divides the walker's world. A *node* is a cell and
/// one of its zones.
pub(super) struct Zones {
    /// Each cell's first node, and at the end their number.
    first: Vec<u32>,
    /// By the walker's cell, then the piece's. Empty if every cell has one zone.
    zones: Vec<u8>,
    _memory: Reservation,
}

impl Zones {
    pub fn new(pieces: &Pieces, budget: &Budget) -> Result<Self, Limit> {
        let cells = pieces.cells();
        let Some(walker) = pieces.walker.as_ref().filter(|_| cells <= MAX_ZONED_CELLS) else {
            return Ok(Self {
                first: (0..=cells as u32).collect(),
                zones: Vec::new(),
                _memory: budget.empty_reservation(),
            });
        };
        let walks = walker
            .neighbours
            .iter()
            .zip(0..)
            .flat_map(|(others, cell)| others.iter().map(move |&other| (cell, other)));
        let links = BTreeSet::from_iter(walks.chain(walker.strides.iter().flatten().copied()));
        let mut zones = Self {
            _memory: budget.reserve(cells * cells)?,
            first: vec![0],
            zones: vec![0; cells * cells],
        };
        for cell in 0..cells {
            budget.check()?;
            let mut parts = DisjointSets::new(cells);
            let ends = links.iter().map(|&(a, b)| (usize::from(a), usize::from(b)));
            ends.filter(|&(a, b)| a != cell && b != cell)
                .for_each(|(a, b)| parts.join(a, b));
            // Past 256 zones, the rest count as one, which only loosens the bound.
            let mut count = 0;
            for other in (0..cells).filter(|&other| other != cell) {
                let root = parts.find(other);
                zones.zones[other * cells + cell] = if root == other {
                    count.min(255) as u8
                } else {
                    zones.zones[root * cells + cell]
                };
                count += u32::from(root == other);
            }
            zones.first.push(zones.first[cell] + count.clamp(1, 256));
        }
        Ok(zones)
    }

    #[inline(always)]
    pub fn node(&self, cell: Cell, walker: Option<Cell>) -> u32 {
        let Some(walker) = walker else {
            return cell.into();
        };
        let zone = self
            .zones
            .get(usize::from(walker) * (self.first.len() - 1) + usize::from(cell));
        self.first[usize::from(cell)] + zone.map_or(0, |&zone| u32::from(zone))
    }

    fn nodes(&self, cell: Cell) -> Range<u32> {
        self.first[usize::from(cell)]..self.first[usize::from(cell) + 1]
    }

    fn len(&self) -> usize {
        self.first[self.first.len() - 1] as usize
    }
}

pub(super) struct Distances {
    /// For the kinds that matter.
    pub kinds: Vec<KindDistances>,
    pub work: Work,
    _memory: Reservation,
}

pub(super) struct KindDistances {
    pub slots: Range<usize>,
    /// Estimates by node, then home, then goal. A home is a cell that needs such a piece, or else
    /// the nearest that allows one.
    costs: Vec<u32>,
    stride: usize,
}

impl KindDistances {
    #[inline(always)]
    pub fn row(&self, node: u32) -> &[u32] {
        &self.costs[node as usize * self.stride..][..self.stride]
    }
}

/// The node that a journey leads to, the one that it comes from, and its share of the cost.
type Edge = (u32, u32, u32);

impl Distances {
    /// No move may touch the `frozen` cells.
    pub fn new(
        pieces: &Pieces,
        zones: &Zones,
        frozen: &[Cell],
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let counted = || pieces.kinds.iter().filter(|kind| kind.matters);
        let carried = Vec::from_iter(pieces.moves.iter().map(|rule| {
            let sends = rule.sends.iter();
            sends
                .filter(|send| counted().any(|kind| rule.admits(send.0, kind.value)))
                .count() as u64
        }));
        let farthest = NO_WAY / (pieces.len() as u32 + 1);
        let mut distances = Self {
            kinds: Vec::new(),
            work: 0,
            _memory: budget.empty_reservation(),
        };
        for kind in counted() {
            let edge = |&(number, from, to): &(u32, Cell, Cell)| {
                let (rule, stride) = (
                    &pieces.moves[number as usize],
                    pieces
                        .walker
                        .as_ref()
                        .and_then(|walker| walker.strides[number as usize]),
                );
                let share = u64::from(rule.cost) * u64::from(UNIT) / carried[number as usize];
                let is_free =
                    frozen.is_empty() || !rule.tests.iter().any(|test| frozen.contains(&test.0));
                is_free.then(|| {
                    (
                        zones.node(to, stride.map(|it| it.1)),
                        zones.node(from, stride.map(|it| it.0)),
                        share.min(farthest.into()) as u32,
                    )
                })
            };
            let mut edges = Vec::from_iter(kind.journeys.iter().filter_map(edge));
            edges.sort_unstable();
            distances.add(pieces, kind, zones, &edges, farthest, budget)?;
        }
        Ok(distances)
    }

    fn add(
        &mut self,
        pieces: &Pieces,
        kind: &Kind,
        zones: &Zones,
        edges: &[Edge],
        farthest: u32,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let (goals, count) = (pieces.goals.len(), kind.slots.len());
        let stride = goals * count;
        self._memory.grow(zones.len() * stride * size_of::<u32>())?;
        let mut costs = vec![NO_WAY; zones.len() * stride];
        let mut backward = Edges::new(false, budget)?;
        for &(to, from, share) in edges {
            (backward.closed_nodes()..to as usize).try_for_each(|_| backward.close_node())?;
            backward.add(from, share.into())?;
        }
        backward.close_node()?;
        let mut column_of = HashMap::<Vec<Cell>, usize>::default();
        for goal in 0..goals {
            let (required, allowed) = pieces.homes(goal, kind.value, count);
            for home in (0..count).filter(|_| required.len() <= count) {
                let column = home * goals + goal;
                let cells = required.get(home..=home).unwrap_or(&allowed);
                let known = *column_of.entry(cells.to_vec()).or_insert(column);
                if known != column {
                    costs
                        .chunks_exact_mut(stride)
                        .for_each(|row| row[column] = row[known]);
                    continue;
                }
                self.work += (edges.len() + 2 * zones.len()) as Work;
                let homes = cells.iter().flat_map(|&cell| zones.nodes(cell));
                let least = backward.costs_from(homes, zones.len(), budget)?;
                for (row, least) in costs.chunks_exact_mut(stride).zip(&*least) {
                    row[column] = least
                        .get()
                        .map_or(NO_WAY, |it| it.min(farthest.into()) as u32);
                }
            }
        }
        self.kinds.push(KindDistances {
            slots: kind.slots.clone(),
            costs,
            stride,
        });
        Ok(())
    }

    /// With the square of each distance added, as guidance that leaves no piece far behind.
    pub fn squared(&self, pieces: &Pieces, budget: &Budget) -> Result<Self, Limit> {
        let (farthest, step) = (
            u64::from(NO_WAY) / (pieces.len() as u64 + 1),
            pieces.machine.least_cost() * u64::from(UNIT),
        );

        let squared = |&cost: &u32| match u64::from(cost) {
            _ if cost == NO_WAY => NO_WAY,
            cost => farthest.min(cost + cost * cost / step) as u32,
        };
        let kinds = self.kinds.iter().map(|kind| KindDistances {
            costs: kind.costs.iter().map(squared).collect(),
            slots: kind.slots.clone(),
            stride: kind.stride,
        });
        Ok(Self {
            _memory: budget.reserve(self._memory.bytes())?,
            kinds: kinds.collect(),
            work: 0,
        })
    }

    pub fn entries(&self) -> u64 {
        self.kinds.iter().map(|kind| kind.costs.len() as u64).sum()
    }
}
