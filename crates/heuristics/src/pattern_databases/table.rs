//! Distances to the goal for one group of pieces, with all other pieces made alike.
//!
//! The [`DistanceTable`] has one byte for each way to place the group. A lone blank is followed
//! exactly while it is built, with a bit for each cell that the blank may be in, and the table keeps
//! the least distance over those cells.

use crate::distance_table::DistanceTable;
use fewest_model::{Halt, Limit};
use fewest_task::resources::budget::Budget;
use fewest_task::resources::context::Context;
use fewest_task::resources::cpu::{accelerated, prefetch};
use fewest_task::store::{BitArray, MAX_GROUP, Numbered, PlacementRanking, Places, Words};
use fewest_task::{BitSet, MAX_CELLS, PermutationTask, index, members, set_of};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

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

    /// The bytes that [`Self::build`] needs beside its result.
    pub fn scratch(&self, task: &PermutationTask) -> usize {
        self.placements(task).bytes()
    }

    /// The table, indexed by the group's [`PlacementRanking`], and the steps that were undone for it.
    pub fn build(
        &self,
        task: &PermutationTask,
        name: Option<&[u8]>,
        context: &Context,
    ) -> Result<(DistanceTable, u64), Halt> {
        let placements = self.placements(task);
        let seed = |array: &BitArray| {
            task.goals.iter().try_for_each(|goal| {
                context.check()?;
                placements.seed(&goal.pieces, &mut [0; MAX_GROUP], 0, 0, array, context)
            })
        };
        let table =
            DistanceTable::build(&placements, &seed, placements.width.ilog2(), name, context)?;
        Ok((table, placements.undone.into_inner()))
    }

    fn placements<'a>(&self, task: &'a PermutationTask) -> Placements<'a> {
        let (undoings, blank) = (self.undoings(task), self.followed(task));
        let costs = task.permutations.iter().map(|permutation| permutation.cost);
        Placements {
            task,
            group: members(self.group).collect(),
            blank,
            others: set_of(0..task.piece_set.len()) & !self.group & !blank,
            ranking: PlacementRanking::new(&task.piece_set, self.group),
            swaps: Swaps::new(&undoings).filter(|_| blank != 0),
            undoings,
            dearest_step: (costs.max().unwrap_or(1) * self.scale()) as usize,
            width: self.width(task),
            undone: AtomicU64::new(0),
        }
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

/// The abstract task, run backward. A placement has `width` numbers, one for each cell of the blank.
struct Placements<'a> {
    task: &'a PermutationTask,
    group: Vec<usize>,
    /// The blank, if it is followed.
    blank: BitSet,
    /// The pieces that are made alike.
    others: BitSet,
    ranking: PlacementRanking,
    undoings: Vec<Vec<Undoing>>,
    swaps: Option<Swaps>,
    dearest_step: usize,
    width: usize,
    undone: AtomicU64,
}

impl Placements<'_> {
    /// Marks in `array` every placement that fits `goal` and begins with `placed` of `places`.
    fn seed(
        &self,
        goal: &[BitSet],
        places: &mut Places,
        placed: usize,
        taken: BitSet,
        array: &BitArray,
        budget: &Budget,
    ) -> Result<(), Limit> {
        if placed + 2 == self.group.len() {
            budget.check()?;
        }
        let accepting = |pieces: BitSet| set_of((0..goal.len()).filter(|&c| goal[c] & pieces != 0));
        let Some(&piece) = self.group.get(placed) else {
            let unfilled = set_of(0..goal.len()) & !taken & !accepting(self.others);
            let blanks = match (self.blank, unfilled.count_ones()) {
                (0, 0) => 1,
                (_, 0) => accepting(self.blank) & !taken,
                (_, 1) => accepting(self.blank) & unfilled,
                _ => 0,
            };
            let bit = self.ranking.rank(|i| places[i]) * self.width;
            array[bit / 64].fetch_or(blanks << (bit % 64), Relaxed);
            return Ok(());
        };
        let is_twin = |other: &&usize| self.task.piece_set.twins[piece] >> **other & 1 == 1;
        let mut cells = accepting(1 << piece) & !taken;
        if self.group[..placed].last().filter(is_twin).is_some() {
            cells &= BitSet::MAX << places[placed - 1];
        }
        let later_twins = self.group[placed + 1..].iter().filter(is_twin).count();
        let choices = (cells.count_ones() as usize).saturating_sub(later_twins);
        for cell in members(cells).take(choices) {
            places[placed] = cell as u8;
            self.seed(goal, places, placed + 1, taken | 1 << cell, array, budget)?;
        }
        Ok(())
    }

    /// Adds to `found` the cost and the bit of each predecessor in which the group stands elsewhere.
    /// Gives `known` and `new` with the other cells that the blank reaches for nothing.
    #[inline(always)]
    fn undo(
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

    /// Marks what was `found`. Doing many at once overlaps their waits for memory.
    #[inline(always)]
    fn file(&self, found: &mut Vec<(u32, usize)>, ahead: &[Vec<AtomicU64>]) {
        self.undone.fetch_add(found.len() as u64, Relaxed);
        let word = |cost: u32, bit: usize| &ahead[cost as usize][bit / 64];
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

impl Numbered for Placements<'_> {
    fn size(&self) -> u64 {
        self.ranking.size() * self.width as u64
    }

    fn dearest_step(&self) -> usize {
        self.dearest_step
    }

    /// Where only the blank moves, it stays within a word, so those steps are settled at once.
    fn expand(
        &self,
        fresh: &Words,
        seen: &BitArray,
        ahead: &[Vec<AtomicU64>],
        _: &Budget,
    ) -> Result<(), Halt> {
        let (all_blanks, mut found) = (BitSet::MAX >> (64 - self.width), Vec::new());
        accelerated(
            #[inline(always)]
            || {
                for &(word, waiting) in fresh {
                    let mut reached = seen[word as usize].load(Relaxed) & !waiting;
                    while waiting & !reached != 0 {
                        let shift =
                            (waiting & !reached).trailing_zeros() as usize & !(self.width - 1);
                        let rank = (word as usize * 64 + shift) >> self.width.trailing_zeros();
                        let known = reached >> shift & all_blanks;
                        let new = waiting >> shift & all_blanks & !known;
                        reached |= self.undo(rank, new, known, &mut found) << shift;
                    }
                    seen[word as usize].store(reached, Relaxed);
                    if found.len() >= 256 {
                        self.file(&mut found, ahead);
                    }
                }
                self.file(&mut found, ahead);
            },
        );
        Ok(())
    }
}
