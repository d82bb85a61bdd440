//! Keys that list where the pieces are, and their successors: for boards that are mostly empty,
//! or that have a walker.
//!
//! The moves that begin at a cell share their tests in a decision tree, so a glide looks at each
//! cell of its way once. Moves that would leave a piece on a dead cell are left out.

use super::corrals::Corrals;
use super::{BLANK, Cell, PieceMove, Pieces};
use crate::Halt;
use crate::answer::Solution;
use crate::budget::{Budget, Work};
use crate::task::{Batch, Encoding, Field, Generator, Kind, StateSpace};
use fewest_model::{Cost, Position, ValueSet};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

/// Tests are masks with a bit for each kind, and the highest for the blank.
const MAX_KINDS: usize = 63;

pub(crate) struct PieceLists {
    pub pieces: Arc<Pieces>,
    /// Whether all the places that the walker can walk to are one position. Its walks then cost
    /// nothing to a search, whatever they cost in the puzzle.
    by_regions: bool,
    fields: Vec<Field>,
    words: usize,
    /// For each cell, its part of `tree`.
    roots: Vec<Range<usize>>,
    tree: Vec<Decision>,
    /// For each goal, the cells that must not be empty.
    needed: Vec<Vec<Cell>>,
}

/// A node of a decision tree, which is laid out in preorder.
#[derive(Clone, Copy)]
struct Decision {
    kinds: u64,
    cell: Cell,
    /// Where to go on if the test fails.
    past: u32,
    /// The move whose last test this is.
    rule: Option<u32>,
}

/// A move's number, and its tests that no node above has made.
type Pending<'a> = (&'a [(Cell, u64)], u32);

impl PieceLists {
    /// `None` unless lists are exact and likely to be quicker than packed keys.
    pub fn new(pieces: &Arc<Pieces>, by_regions: bool) -> Option<Self> {
        let is_sparse = pieces.len() * 3 <= pieces.cells() && !pieces.machine.has_free_moves();
        if !pieces.is_exact
            || pieces.kinds.len() > MAX_KINDS
            || !(is_sparse || pieces.walker.is_some())
        {
            return None;
        }
        let mut by_anchor = vec![Vec::new(); pieces.cells()];
        for (rule, number) in pieces.moves.iter().zip(0..) {
            let anchor = match &pieces.walker {
                Some(walker) => walker.strides[number as usize].map(|stride| stride.0),
                None => Some(
                    rule.sends
                        .iter()
                        .find(|send| {
                            pieces
                                .blank
                                .is_some_and(|blank| !rule.admits(send.0, blank))
                        })?
                        .0,
                ),
            };
            if let Some((anchor, tests)) =
                anchor.and_then(|anchor| Some((anchor, masks(pieces, rule, anchor)?)))
            {
                by_anchor[usize::from(anchor)].push((tests, number));
            }
        }
        let (mut roots, mut tree) = (Vec::new(), Vec::new());
        for mut moves in by_anchor {
            let mut shared_by = HashMap::<(Cell, u64), usize>::default();
            moves
                .iter()
                .flat_map(|rule| &rule.0)
                .for_each(|&test| *shared_by.entry(test).or_default() += 1);
            moves
                .iter_mut()
                .for_each(|rule| rule.0.sort_by_key(|test| (Reverse(shared_by[test]), *test)));
            moves.sort();
            let first = tree.len();
            plant(
                &Vec::from_iter(moves.iter().map(|rule| (&rule.0[..], rule.1))),
                &mut tree,
            );
            roots.push(first..tree.len());
        }
        let bits = pieces.cells().next_power_of_two().ilog2().max(1);
        let field = |slot: u32| Field {
            word: slot / (64 / bits),
            shift: slot % (64 / bits) * bits,
            mask: (1 << bits) - 1,
        };
        let fields = Vec::from_iter((0..pieces.len() as u32).map(field));
        let needed = |goal: &Vec<Option<ValueSet>>| {
            let excludes_blank = |&cell: &Cell| {
                goal[usize::from(cell)]
                    .as_ref()
                    .zip(pieces.blank)
                    .is_some_and(|(values, blank)| !values.contains(blank))
            };
            (0..pieces.cells() as Cell).filter(excludes_blank).collect()
        };
        Some(Self {
            pieces: Arc::clone(pieces),
            needed: pieces.goals.iter().map(needed).collect(),
            by_regions: pieces
                .walker
                .as_ref()
                .is_some_and(|walker| by_regions || walker.step_cost == 0),
            words: fields.last()?.word as usize + 1,
            fields,
            roots,
            tree,
        })
    }

    #[inline(always)]
    pub fn read(&self, key: &[u64], places: &mut [Cell]) {
        for (place, field) in places.iter_mut().zip(&self.fields) {
            *place = field.get(key) as Cell;
        }
    }

    fn write(&self, places: &[Cell]) -> Vec<u64> {
        let mut key = vec![0; self.words];
        (self.fields.iter().zip(places))
            .for_each(|(field, &place)| field.set(&mut key, place.into()));
        key
    }

    pub fn position(&self, key: &[u64]) -> Position {
        let mut places = vec![0; self.fields.len()];
        self.read(key, &mut places);
        self.pieces.position(&places)
    }

    /// The key of `places`, with the walker on the first cell of its region.
    pub(super) fn normalised(&self, places: &[Cell], budget: &Budget) -> Vec<u64> {
        let mut key = self.write(places);
        self.mover(budget).normalise(&mut key);
        key
    }

    /// Moves a piece within `key`, and keeps its kind in order.
    #[inline(always)]
    fn carry(&self, key: &mut [u64], kind: u16, from: Cell, to: Cell) {
        let fields = &self.fields[self.pieces.kinds[usize::from(kind)].slots.clone()];
        let (from, to) = (u32::from(from), u32::from(to));
        let mut slot = 0;
        while slot + 1 < fields.len() && fields[slot].get(key) != from {
            slot += 1;
        }
        while slot + 1 < fields.len() && fields[slot + 1].get(key) < to {
            fields[slot].set(key, fields[slot + 1].get(key));
            slot += 1;
        }
        while slot > 0 && fields[slot - 1].get(key) > to {
            fields[slot].set(key, fields[slot - 1].get(key));
            slot -= 1;
        }
        fields[slot].set(key, to);
    }

    fn mover<'a>(&'a self, budget: &'a Budget) -> Mover<'a> {
        let board = || Board::new(self.pieces.cells());
        Mover {
            lists: self,
            budget,
            board: board(),
            after: board(),
            places: vec![0; self.fields.len()],
            legal: Vec::new(),
            corrals: Corrals::new(&self.pieces).filter(|_| self.by_regions),
        }
    }
}

/// The tests of a move as masks; `None` if it can only lead to a dead cell.
fn masks(pieces: &Pieces, rule: &PieceMove, anchor: Cell) -> Option<Vec<(Cell, u64)>> {
    let walker = pieces
        .walker
        .as_ref()
        .map(|walker| pieces.kinds[walker.kind].value);
    let mut masks = Vec::new();
    for (cell, values) in &rule.tests {
        // The walker is lifted off the board while its moves are sought.
        let is_blank = pieces.blank.is_some_and(|blank| values.contains(blank))
            || *cell == anchor && walker.is_some();
        let to = rule
            .sends
            .iter()
            .find(|send| send.0 == *cell)
            .map_or(*cell, |send| send.1);
        let kinds = pieces.kinds.iter().zip(0..).filter(|(kind, _)| {
            values.contains(kind.value) && Some(kind.value) != walker && kind.live[usize::from(to)]
        });
        let mask = kinds.fold(u64::from(is_blank) << MAX_KINDS, |mask, (_, kind)| {
            mask | 1 << kind
        });
        masks.push((*cell, Some(mask).filter(|&mask| mask != 0)?));
    }
    Some(masks)
}

/// Appends the trees for `moves`, which are sorted.
fn plant(moves: &[Pending], tree: &mut Vec<Decision>) {
    for alike in moves.chunk_by(|a, b| !a.0.is_empty() && a.0.first() == b.0.first()) {
        let (cell, kinds) = alike[0].0.first().copied().unwrap_or((0, u64::MAX));
        let (node, ends_here) = (tree.len(), alike[0].0.len() <= 1);
        tree.push(Decision {
            kinds,
            cell,
            past: 0,
            rule: ends_here.then_some(alike[0].1),
        });
        let rest = alike[usize::from(ends_here)..]
            .iter()
            .map(|rule| (&rule.0[1..], rule.1));
        plant(&Vec::from_iter(rest), tree);
        tree[node].past = tree.len() as u32;
    }
}

/// What stands on each cell but the walker, and where that can walk.
pub(super) struct Board {
    kinds: Vec<u16>,
    /// The steps to each cell of `region`, and `Cell::MAX` elsewhere.
    steps: Vec<Cell>,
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

struct Mover<'a> {
    lists: &'a PieceLists,
    budget: &'a Budget,
    board: Board,
    /// For the region that a move leaves the walker in.
    after: Board,
    places: Vec<Cell>,
    legal: Vec<u32>,
    corrals: Option<Corrals<'a>>,
}

impl Mover<'_> {
    /// Sets the board up as `key`, and lists its `legal` moves.
    #[inline(always)]
    fn set_up(&mut self, key: &[u64]) {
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
    fn make(&self, rule: u32, key: &mut [u64]) -> u32 {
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
    fn normalise(&mut self, key: &mut [u64]) {
        let PieceLists { pieces, fields, .. } = self.lists;
        let Some(walker) = pieces.walker.as_ref().filter(|_| self.lists.by_regions) else {
            return;
        };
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
                work += 3 + self.after.region.len() / 2;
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
        let machine = &pieces.machine;
        machine.is_goal(&machine.pack(&self.lists.position(key)), self.budget)
    }
}

impl StateSpace for PieceLists {
    fn words(&self) -> usize {
        self.words
    }

    fn encoding(&self) -> Encoding<'_> {
        Encoding::Listed(self)
    }

    fn key(&self, packed: &[u64], budget: &Budget) -> Vec<u64> {
        let mut places = vec![0; self.fields.len()];
        self.pieces.read(packed, &mut places);
        self.normalised(&places, budget)
    }

    fn generator<'a>(&'a self, budget: &'a Budget) -> Box<dyn Generator + 'a> {
        Box::new(self.mover(budget))
    }

    fn solution(&self, start: &[u64], chain: &[u64], budget: &Budget) -> Result<Solution, Halt> {
        let (pieces, mut mover) = (&self.pieces, self.mover(budget));
        mover.corrals = None;
        let mut places = vec![0; self.fields.len()];
        pieces.read(start, &mut places);
        let mut here = self.write(&places);
        let mut solution = Solution {
            path: vec![self.position(&here)],
            cost: 0,
        };
        let walker = pieces.walker.as_ref().filter(|walker| walker.step_cost > 0);
        for wanted in chain.chunks_exact(self.words).skip(1) {
            mover.set_up(&here);
            let ways = mover.legal.clone().into_iter().filter_map(|rule| {
                let mut next = here.clone();
                let walked = Cost::from(mover.make(rule, &mut next))
                    * walker.map_or(0, |walker| Cost::from(walker.step_cost));
                let mut class = next.clone();
                mover.normalise(&mut class);
                (class == wanted).then(|| {
                    (
                        walked + Cost::from(pieces.moves[rule as usize].cost),
                        rule,
                        next,
                    )
                })
            });
            let (cost, rule, next) = ways
                .min()
                .expect("each position of a chain leads to the next");
            if let Some(walker) = walker
                && let Some((end, _)) = walker.strides[rule as usize]
            {
                let steps = |cell: Cell| mover.board.steps[usize::from(cell)];
                let back = |&cell: &Cell| {
                    walker.neighbours[usize::from(cell)]
                        .iter()
                        .copied()
                        .find(|&other| steps(other) < steps(cell))
                };
                for &cell in Vec::from_iter(std::iter::successors(Some(end), back))
                    .iter()
                    .rev()
                    .skip(1)
                {
                    self.fields[walker.slot].set(&mut here, cell.into());
                    solution.path.push(self.position(&here));
                }
            }
            here = next;
            solution.path.push(self.position(&here));
            solution.cost += cost;
        }
        Ok(solution)
    }
}
