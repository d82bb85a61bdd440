//! Distances to the goal for one group of pieces, with all other pieces made alike.
//!
//! A table is one byte for each way to place the group. It is filled by a search backward from the
//! goals that keeps its layers as bit arrays. A lone blank is followed exactly during that search,
//! with a bit for each cell that it may be in, and the table keeps the least over those cells.

use crate::budget::Budget;
use crate::context::Context;
use crate::cpu::{accelerated, prefetch};
use crate::store::{MAX_GROUP, PlacementRanking, Places};
use crate::task::{BitSet, MAX_CELLS, PermutationTask, index, members, set_of};
use crate::{Limit, tuning};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize};

/// The entry for a placement from which no goal can be reached.
pub(super) const NO_WAY: u8 = u8::MAX;
/// Words of a layer that a thread takes at a time.
const CHUNK: usize = 1024;

/// What a table charges for a permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CostPartition {
    /// Its whole cost.
    Whole,
    /// Its cost times `scale`, divided among the pieces that it carries: the group pays for its
    /// own. Tables of groups that share no piece can then be added up.
    Shared { scale: u32 },
}

/// Which table to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    /// Holds no blank when the charge is shared.
    pub group: BitSet,
    pub partition: CostPartition,
}

impl Pattern {
    pub fn size(&self, task: &PermutationTask) -> u64 {
        PlacementRanking::new(&task.piece_set, self.group).size()
    }

    pub fn scale(&self) -> u32 {
        match self.partition {
            CostPartition::Whole => 1,
            CostPartition::Shared { scale } => scale,
        }
    }

    pub fn follows_blank(&self, task: &PermutationTask) -> bool {
        self.partition != CostPartition::Whole && task.blanks.count_ones() == 1
    }

    /// The bytes that [`Self::fill`] needs beside its result.
    pub fn scratch(&self, task: &PermutationTask) -> u64 {
        (self.words(task) + 1) * 8 * (self.layers(task) as u64 + 1)
    }

    /// The table, indexed by the group's [`PlacementRanking`], and the steps that were undone for it.
    /// The caller reserves the memory.
    pub fn fill(&self, task: &PermutationTask, budget: &Context) -> Result<(Vec<u8>, u64), Limit> {
        let bits = || Vec::from_iter((0..self.words(task)).map(|_| AtomicU64::new(0)));
        let undoings = self.undoings(task);
        let filler = Filler {
            group: members(self.group).collect(),
            others: set_of(0..task.piece_set.len()) & !self.group & !self.followed(task),
            ranking: PlacementRanking::new(&task.piece_set, self.group),
            swaps: Swaps::new(&undoings).filter(|_| self.follows_blank(task)),
            undoings,
            width: self.width(task),
            undone: AtomicU64::new(0),
            reached: bits(),
            layers: (0..self.layers(task)).map(|_| bits()).collect(),
            distances: Vec::from_iter((0..self.size(task)).map(|_| AtomicU8::new(NO_WAY))),
        };
        for goal in &task.goals {
            budget.check()?;
            let blank = self.followed(task);
            filler.seed(
                task,
                (&goal.pieces, blank),
                &mut [0; MAX_GROUP],
                0,
                0,
                budget,
            )?;
        }
        let mut idle = 0;
        for distance in 0..NO_WAY - 1 {
            idle = if filler.layer(distance, budget)? {
                0
            } else {
                idle + 1
            };
            if idle == filler.layers.len() {
                break;
            }
        }
        // Where a byte could not count far enough, what is left is merely very far.
        let limit = NO_WAY - u8::from(idle < filler.layers.len());
        let distances = filler.distances.into_iter();
        let distances = distances.map(|d| d.into_inner().min(limit));
        Ok((distances.collect(), filler.undone.into_inner()))
    }

    fn followed(&self, task: &PermutationTask) -> BitSet {
        if self.follows_blank(task) {
            task.blanks
        } else {
            0
        }
    }

    /// Bits for each placement.
    fn width(&self, task: &PermutationTask) -> usize {
        match self.follows_blank(task) {
            true => task.piece_set.len().next_power_of_two(),
            false => 1,
        }
    }

    fn words(&self, task: &PermutationTask) -> u64 {
        self.size(task).div_ceil(64 / self.width(task) as u64)
    }

    /// How many layers can be waiting at once.
    fn layers(&self, task: &PermutationTask) -> usize {
        let dearest = task
            .permutations
            .iter()
            .map(|permutation| permutation.cost)
            .max();
        (dearest.unwrap_or(1) * self.scale()) as usize + 1
    }

    /// The permutations run backward, by the cell of the followed blank or else all under 0.
    fn undoings(&self, task: &PermutationTask) -> Vec<Vec<Undoing>> {
        let followed = self.followed(task);
        let mut undoings = vec![Vec::new(); self.width(task)];
        for permutation in &task.permutations {
            let mut back = std::array::from_fn(|cell| cell as u8);
            (permutation.sends.iter()).for_each(|&(from, to)| back[index(to)] = from);
            let blank = permutation.cells_moving(followed).next();
            let tests = permutation
                .tests
                .iter()
                .filter(|test| Some(test.0) != blank);
            let (base, each) = match self.partition {
                CostPartition::Whole => (permutation.cost, 0),
                CostPartition::Shared { scale } => (
                    0,
                    permutation.cost * scale / task.carried(permutation).count_ones(),
                ),
            };
            undoings[blank.map_or(0, |cell| index(permutation.destination(cell)))].push(Undoing {
                moved: set_of(permutation.sends.iter().map(|send| send.1.into())),
                blank: blank.unwrap_or(0).into(),
                base,
                each,
                tests: tests.map(|t| (permutation.destination(t.0), t.1)).collect(),
                back,
            });
        }
        undoings
    }
}

#[derive(Clone)]
struct Undoing {
    moved: BitSet,
    /// Where it leaves the followed blank.
    blank: usize,
    /// It costs `base`, and `each` for every piece of the group that it moves.
    base: u32,
    each: u32,
    tests: Vec<(u8, BitSet)>,
    /// For each cell, where its piece came from.
    back: [u8; MAX_CELLS],
}

/// The undoings, if each only exchanges the blank with whatever is on another cell, at one cost.
struct Swaps {
    /// For each cell of the blank, the cells that it can go to; and the other way round.
    to: [BitSet; MAX_CELLS],
    from: [BitSet; MAX_CELLS],
    cost: u32,
}

impl Swaps {
    fn new(undoings: &[Vec<Undoing>]) -> Option<Self> {
        let mut swaps = Self {
            to: [0; MAX_CELLS],
            from: [0; MAX_CELLS],
            cost: undoings.iter().flatten().next()?.each,
        };
        for (blank, own) in undoings.iter().enumerate() {
            for undoing in own {
                if undoing.moved != 1 << blank | 1 << undoing.blank
                    || !undoing.tests.is_empty()
                    || undoing.each != swaps.cost
                {
                    return None;
                }
                swaps.to[blank] |= 1 << undoing.blank;
                swaps.from[undoing.blank] |= 1 << blank;
            }
        }
        Some(swaps)
    }
}

struct Filler {
    group: Vec<usize>,
    /// The pieces that are made alike.
    others: BitSet,
    ranking: PlacementRanking,
    undoings: Vec<Vec<Undoing>>,
    swaps: Option<Swaps>,
    width: usize,
    reached: Vec<AtomicU64>,
    /// What may lie at each distance, modulo their number.
    layers: Vec<Vec<AtomicU64>>,
    distances: Vec<AtomicU8>,
    undone: AtomicU64,
}

impl Filler {
    /// Puts in the first layer every placement that fits `goal` and begins with `placed` of `places`.
    fn seed(
        &self,
        task: &PermutationTask,
        (goal, blank): (&[BitSet], BitSet),
        places: &mut Places,
        placed: usize,
        taken: BitSet,
        budget: &Budget,
    ) -> Result<(), Limit> {
        if placed + 2 == self.group.len() {
            budget.check()?;
        }
        let accepting = |pieces: BitSet| set_of((0..goal.len()).filter(|&c| goal[c] & pieces != 0));
        let Some(&piece) = self.group.get(placed) else {
            let unfilled = set_of(0..goal.len()) & !taken & !accepting(self.others);
            let blanks = match (blank, unfilled.count_ones()) {
                (0, 0) => 1,
                (_, 0) => accepting(blank) & !taken,
                (_, 1) => accepting(blank) & unfilled,
                _ => 0,
            };
            let bit = self.ranking.rank(|i| places[i]) * self.width;
            self.layers[0][bit / 64].fetch_or(blanks << (bit % 64), Relaxed);
            return Ok(());
        };
        let is_twin = |other: &&usize| task.piece_set.twins[piece] >> **other & 1 == 1;
        let mut cells = accepting(1 << piece) & !taken;
        if self.group[..placed].last().filter(is_twin).is_some() {
            cells &= BitSet::MAX << places[placed - 1];
        }
        let later_twins = self.group[placed + 1..].iter().filter(is_twin).count();
        let choices = (cells.count_ones() as usize).saturating_sub(later_twins);
        for cell in members(cells).take(choices) {
            places[placed] = cell as u8;
            self.seed(
                task,
                (goal, blank),
                places,
                placed + 1,
                taken | 1 << cell,
                budget,
            )?;
        }
        Ok(())
    }

    /// Expands the layer at `distance`, and says whether it held anything new.
    fn layer(&self, distance: u8, budget: &Context) -> Result<bool, Limit> {
        let (next_chunk, expanded) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let mut found = Vec::new();
            loop {
                let first = next_chunk.fetch_add(CHUNK, Relaxed);
                if first >= self.reached.len() {
                    return Ok(());
                }
                budget.check()?;
                let words = first..self.reached.len().min(first + CHUNK);
                let count = accelerated(
                    #[inline(always)]
                    || self.chunk(words, distance, &mut found),
                );
                expanded.fetch_add(count, Relaxed);
            }
        };
        // Not the budget's pool: its threads may be waiting for this very table.
        let helpers = (budget.threads() - 1).min(self.distances.len() / tuning::THREADED_TABLE);
        std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
            let own = work();
            let joined = helpers.into_iter().map(|helper| helper.join());
            joined.fold(own, |all, one| {
                all.and(one.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })?;
        Ok(expanded.into_inner() > 0)
    }

    /// Gives the number of placements expanded. Only this call touches `words` of the layer.
    #[inline(always)]
    fn chunk(
        &self,
        words: std::ops::Range<usize>,
        distance: u8,
        found: &mut Vec<(u32, usize)>,
    ) -> usize {
        let layer = usize::from(distance) % self.layers.len();
        let (all_blanks, mut count) = (BitSet::MAX >> (64 - self.width), 0);
        let width_bits = self.width.trailing_zeros();
        for word in words {
            let waiting = self.layers[layer][word].load(Relaxed);
            if waiting == 0 {
                continue;
            }
            self.layers[layer][word].store(0, Relaxed);
            let mut reached = self.reached[word].load(Relaxed);
            while waiting & !reached != 0 {
                let shift = (waiting & !reached).trailing_zeros() as usize & !(self.width - 1);
                let rank = (word * 64 + shift) >> width_bits;
                let known = reached >> shift & all_blanks;
                if known == 0 {
                    self.distances[rank].store(distance, Relaxed);
                }
                let new = waiting >> shift & all_blanks & !known;
                reached |= self.expand(rank, new, known, found) << shift;
                count += 1;
            }
            self.reached[word].store(reached, Relaxed);
            if found.len() >= 256 {
                self.file(layer, found);
            }
        }
        self.file(layer, found);
        count
    }

    /// Adds to `found` the cost and the bit of each predecessor in which the group stands elsewhere.
    /// Gives `known` and `new` with the other cells that the blank reaches for nothing.
    #[inline(always)]
    fn expand(
        &self,
        rank: usize,
        mut new: BitSet,
        known: BitSet,
        found: &mut Vec<(u32, usize)>,
    ) -> BitSet {
        let mut places = [0; MAX_GROUP];
        let taken = self.ranking.unrank(rank as u32, &mut places);
        if let Some(swaps) = &self.swaps {
            let mut region = new;
            while new != 0 {
                let free = swaps.to[index(new.trailing_zeros() as u8)] & !taken & !known & !region;
                (new, region) = (new & (new - 1) | free, region | free);
            }
            for piece in 0..self.group.len() {
                let cell = places[piece % MAX_GROUP];
                for blank in members(swaps.from[index(cell)] & region) {
                    let before = self.ranking.rank(|i| {
                        if i == piece {
                            blank as u8
                        } else {
                            places[i % MAX_GROUP]
                        }
                    });
                    found.push((swaps.cost, before * self.width + usize::from(cell)));
                }
            }
            return known | region;
        }
        let passes = |&(cell, pieces): &(u8, BitSet)| match taken >> cell & 1 {
            0 => pieces & self.others != 0,
            _ => (self.group.iter().zip(places)).any(|(p, at)| at == cell && pieces >> p & 1 == 1),
        };
        let mut reached = known | new;
        while new != 0 {
            let blank = new.trailing_zeros() as usize;
            new &= new - 1;
            for undoing in &self.undoings[blank] {
                if !undoing.tests.iter().all(passes) {
                    continue;
                }
                let moved = (undoing.moved & taken).count_ones();
                let free = BitSet::from(moved == 0) << undoing.blank & !reached;
                (new, reached) = (new | free, reached | free);
                if moved > 0 {
                    let before = self
                        .ranking
                        .rank(|i| undoing.back[index(places[i % MAX_GROUP])]);
                    let cost = undoing.base + undoing.each * moved;
                    found.push((cost, before * self.width + undoing.blank));
                }
            }
        }
        reached
    }

    /// Moves `found` into the layers. Doing many at once overlaps their waits for memory.
    #[inline(always)]
    fn file(&self, layer: usize, found: &mut Vec<(u32, usize)>) {
        self.undone.fetch_add(found.len() as u64, Relaxed);
        let word = |cost: u32, bit: usize| {
            let later = layer + cost as usize;
            &self.layers[later.checked_sub(self.layers.len()).unwrap_or(later)][bit / 64]
        };
        found
            .iter()
            .for_each(|&(cost, bit)| prefetch(word(cost, bit)));
        for (cost, bit) in found.drain(..) {
            let (word, mask) = (word(cost, bit), 1 << (bit % 64));
            if word.load(Relaxed) & mask == 0 {
                word.fetch_or(mask, Relaxed);
            }
        }
    }
}
