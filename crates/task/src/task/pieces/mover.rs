//! Finds and makes the moves of a list of places.

use super::corrals::Corrals;
use super::{BLANK, Cell, PieceLists};
use crate::resources::budget::{Budget, Work};
use crate::task::{Batch, Generator, Kind};
use fewest_model::{Halt, ValueSet};
use smallvec::SmallVec;
use std::ops::Range;

/// What stands on each cell but the walker, and where that can walk.
pub(super) struct Board {
    kinds: Vec<u16>,
    /// The steps to each cell of `region`, and `Cell::MAX` elsewhere.
    pub steps: Vec<Cell>,
    /// The nearest cells first.
    region: Vec<Cell>,
}

impl Board {
    fn new(cells: usize) -> Self {
        Self {
            kinds: vec![BLANK; cells],
            steps: vec![Cell::MAX; cells],
            region: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn kind(&self, cell: Cell) -> u16 {
        self.kinds[usize::from(cell)]
    }

    #[inline(always)]
    pub fn reaches(&self, cell: Cell) -> bool {
        self.steps[usize::from(cell)] != Cell::MAX
    }

    /// Finds the region around `from`, and gives its first cell.
    #[inline(always)]
    fn flood(&mut self, neighbours: &[SmallVec<[Cell; 4]>], from: Cell) -> Cell {
        self.region
            .drain(..)
            .for_each(|cell| self.steps[usize::from(cell)] = Cell::MAX);
        self.region.push(from);
        self.steps[usize::from(from)] = 0;
        let (mut done, mut first) = (0, from);
        while let Some(&cell) = self.region.get(done) {
            (done, first) = (done + 1, first.min(cell));
            let further = self.steps[usize::from(cell)] + 1;
            for &next in &neighbours[usize::from(cell)] {
                if self.kind(next) & self.steps[usize::from(next)] == Cell::MAX {
                    self.steps[usize::from(next)] = further;
                    self.region.push(next);
                }
            }
        }
        first
    }
}

pub(super) struct Mover<'a> {
    lists: &'a PieceLists,
    budget: &'a Budget,
    pub board: Board,
    /// For the region that a move leaves the walker in.
    after: Board,
    places: Vec<Cell>,
    pub legal: Vec<u32>,
    pub corrals: Option<Corrals<'a>>,
}

impl<'a> Mover<'a> {
    pub fn new(lists: &'a PieceLists, budget: &'a Budget) -> Self {
        let board = || Board::new(lists.pieces.cells());
        Self {
            lists,
            budget,
            board: board(),
            after: board(),
            places: vec![0; lists.fields.len()],
            legal: Vec::new(),
            corrals: Corrals::new(&lists.pieces).filter(|_| lists.by_regions),
        }
    }

    /// Sets the board up as `key`, and lists its `legal` moves.
    #[inline(always)]
    pub fn set_up(&mut self, key: &[u64]) {
        let (
            PieceLists {
                pieces,
                roots,
                tree,
                ..
            },
            board,
        ) = (self.lists, &mut self.board);
        self.places
            .iter()
            .for_each(|&cell| board.kinds[usize::from(cell)] = BLANK);
        self.lists.read(key, &mut self.places);
        for (kind, number) in pieces.kinds.iter().zip(0..) {
            self.places[kind.slots.clone()]
                .iter()
                .for_each(|&cell| board.kinds[usize::from(cell)] = number);
        }
        self.legal.clear();
        let mut anchors = &self.places;
        if let Some(walker) = &pieces.walker {
            board.kinds[usize::from(self.places[walker.slot])] = BLANK;
            board.flood(&walker.neighbours, self.places[walker.slot]);
            if let Some(corrals) = &mut self.corrals
                && corrals.narrow(board, &self.places)
            {
                return self
                    .legal
                    .extend(corrals.enough.iter().map(|push| push.rule));
            }
            anchors = &board.region;
        }
        for &anchor in anchors {
            let Range { mut start, end } = roots[usize::from(anchor)];
            while start < end {
                let decision = &tree[start];
                if decision.kinds >> (board.kind(decision.cell) % 64) & 1 == 0 {
                    start = decision.past as usize;
                } else {
                    self.legal.extend(decision.rule);
                    start += 1;
                }
            }
        }
    }

    /// Makes a legal move in `key`, which is what was set up, and gives the steps walked before it.
    #[inline(always)]
    pub fn make(&self, rule: u32, key: &mut [u64]) -> u32 {
        let pieces = &self.lists.pieces;
        for &(from, to) in &pieces.moves[rule as usize].sends {
            if self.board.kind(from) != BLANK {
                self.lists.carry(key, self.board.kind(from), from, to);
            }
        }
        let Some((walker, (from, to))) = pieces
            .walker
            .as_ref()
            .and_then(|walker| Some((walker, walker.strides[rule as usize]?)))
        else {
            return 0;
        };
        self.lists.fields[walker.slot].set(key, to.into());
        self.board.steps[usize::from(from)].into()
    }

    /// Puts the walker of `key` on the first cell of its region.
    #[inline(always)]
    pub fn normalise(&mut self, key: &mut [u64]) {
        let PieceLists { pieces, fields, .. } = self.lists;
        let Some(walker) = pieces.walker.as_ref().filter(|_| self.lists.by_regions) else {
            return;
        };
        if let Some(regions) = &self.lists.regions {
            let places = fields.iter().map(|field| field.get(key) as Cell);
            return fields[walker.slot].set(
                key,
                regions
                    .first(fields[walker.slot].get(key) as Cell, places)
                    .into(),
            );
        }
        fields
            .iter()
            .for_each(|field| self.after.kinds[field.get(key) as usize] = 0);
        let first = self
            .after
            .flood(&walker.neighbours, fields[walker.slot].get(key) as Cell);
        fields
            .iter()
            .for_each(|field| self.after.kinds[field.get(key) as usize] = BLANK);
        fields[walker.slot].set(key, first.into());
    }
}

impl Generator for Mover<'_> {
    fn expand(&mut self, keys: &[u64], batch: &mut Batch) -> Result<Work, Halt> {
        let PieceLists {
            pieces,
            words,
            by_regions,
            ..
        } = self.lists;
        let step_cost = pieces
            .walker
            .as_ref()
            .filter(|_| !by_regions)
            .map_or(0, |walker| walker.step_cost);
        let mut work = 0;
        batch.clear();
        if let Some(sparse) = &self.lists.sparse {
            return Ok(sparse.expand(self.lists, keys, batch));
        }
        for (key, source) in keys.chunks_exact(*words).zip(0..) {
            self.set_up(key);
            for index in 0..self.legal.len() {
                let (rule, first) = (self.legal[index], batch.keys.len());
                key.iter().for_each(|&word| batch.keys.push(word));
                let steps = self.make(rule, &mut batch.keys[first..]);
                self.normalise(&mut batch.keys[first..]);
                batch.sources.push(source);
                batch.costs.push(
                    steps
                        .saturating_mul(step_cost)
                        .saturating_add(pieces.moves[rule as usize].cost),
                );
                work += 3
                    + self.after.region.len() / 2
                    + usize::from(*by_regions) * self.board.region.len() / 6;
            }
            work += self.places.len() + 2 * self.board.region.len();
        }
        Ok(work as Work)
    }

    fn is_goal(&mut self, key: &[u64]) -> Result<bool, Halt> {
        let PieceLists { pieces, fields, .. } = self.lists;
        // A quick look rules out most positions.
        let allows = |goal: &Vec<Option<ValueSet>>| {
            let fits = |kind: &Kind| {
                fields[kind.slots.clone()].iter().all(|field| {
                    goal[field.get(key) as usize]
                        .as_ref()
                        .is_none_or(|values| values.contains(kind.value))
                })
            };
            pieces.kinds.iter().all(fits)
        };
        let has_empty_home = |needed: &Vec<Cell>| {
            needed
                .iter()
                .any(|&cell| fields.iter().all(|field| field.get(key) != cell.into()))
        };
        if pieces
            .goals
            .iter()
            .zip(&self.lists.needed)
            .all(|(goal, needed)| has_empty_home(needed) || !allows(goal))
        {
            return Ok(false);
        }
        pieces.machine.is_goal(&self.lists.packed(key), self.budget)
    }
}
