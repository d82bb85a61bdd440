//! Takes pieces off the board of one position, to see what is stuck.
//!
//! Where moves need nothing but room, a piece that has gone is in nobody's way. So a piece that must
//! leave, and can in one step, may as well do so now: any solution spends a step on it, and stays
//! legal if that step comes first and the piece's other steps are dropped.

use super::exits::NO_WAY;
use super::{Exits, NO_STOP, Placements, Tests, by_test_words, combine, overlap};
use crate::key::nth;
use crate::task::members;
use fewest_model::Cost;

/// Pieces by their place in [`Unjammer::origins`]. Any beyond these are never found to be stuck.
type PieceSet = u128;

/// Some of the pieces, and the tests that fail when only they are there.
#[derive(Clone, Copy)]
struct Board<const W: usize> {
    pieces: PieceSet,
    failed: Tests<W>,
}

/// What guidance wants to know of a position.
pub struct Jam {
    /// The steps that the pieces would take to leave, if each were alone.
    pub lone_steps: u32,
    /// The pieces that are left once all have gone that can, one step each.
    pub stuck: u32,
    /// How much is in the way of the least blocked of those, and of them all.
    pub least_blocked: u32,
    pub all_blocked: u32,
}

/// Scratch space. Each thread needs its own.
pub struct Unjammer<'a> {
    exits: &'a Exits,
    view: &'a Placements,
    origins: Vec<u32>,
    /// The pieces that must leave, and would in one step if they were alone.
    ready: PieceSet,
    /// Those of them that have a fence: tests that keep the piece in for as long as they all fail.
    fenced: PieceSet,
    fences: Vec<u64>,
    /// By stop: the number of the last flood to reach it, and what that noted there.
    marks: Vec<(u32, u32)>,
    floods: u32,
    pending: Vec<u32>,
    pub effort: u64,
}

impl<'a> Unjammer<'a> {
    pub fn new(exits: &'a Exits) -> Self {
        let view = &*exits.placements;
        Self {
            exits,
            view,
            origins: Vec::new(),
            ready: 0,
            fenced: 0,
            fences: vec![0; PieceSet::BITS as usize * view.test_words],
            marks: vec![(0, 0); view.stops.len()],
            floods: 0,
            pending: Vec::new(),
            effort: 0,
        }
    }

    pub fn step_cost(&self) -> Cost {
        self.exits.step_cost
    }

    /// If some cheapest solution begins with a piece leaving, appends the key after that step.
    pub fn leave_once(&mut self, key: &[u64], out: &mut Vec<u64>) -> bool {
        let leaver = by_test_words!(self.view, W => {
            let board = self.read::<W>(key);
            members(self.ready).find(|&piece| self.can_leave(piece, &board))
        });
        if let Some(piece) = leaver {
            let flip = nth(&self.view.flips, key.len(), self.origins[piece] as usize);
            out.extend(key.iter().zip(flip).map(|(word, flip)| word ^ flip));
        }
        leaver.is_some()
    }

    /// No solution has fewer steps; `None` if there is none.
    pub fn least_steps(&mut self, key: &[u64]) -> Option<u32> {
        by_test_words!(self.view, W => {
            let board = self.read::<W>(key);
            Some(self.lone_steps()? + self.deadlocks(board))
        })
    }

    /// `None` if there is no solution.
    pub fn jam(&mut self, key: &[u64]) -> Option<Jam> {
        by_test_words!(self.view, W => self.jam_of::<W>(key))
    }

    fn read<const W: usize>(&mut self, key: &[u64]) -> Board<W> {
        let view = self.view;
        self.origins.resize(view.cell_count, NO_STOP);
        let (failed, count) = view.read::<W>(key, &mut self.origins);
        self.origins.truncate(count);
        self.origins.retain(|&origin| view.stands(origin, key));
        self.effort += 1 + view.cell_count as u64 / 8;
        let (mut pieces, mut ready) = (0, 0);
        for (piece, &origin) in (0..PieceSet::BITS).zip(&self.origins) {
            pieces |= 1 << piece;
            let is_ready = view.only_needs_room && self.exits.steps[origin as usize] == 1;
            ready |= PieceSet::from(is_ready) << piece;
        }
        (self.ready, self.fenced) = (ready, 0);
        Board { pieces, failed }
    }

    fn steps_of(&self, piece: usize) -> u32 {
        self.exits.steps[self.origins[piece] as usize]
    }

    fn lone_steps(&self) -> Option<u32> {
        let each = (0..self.origins.len()).map(|piece| self.steps_of(piece));
        each.map(|steps| (steps != NO_WAY).then_some(steps)).sum()
    }

    fn without<const W: usize>(&self, board: &Board<W>, gone: PieceSet) -> Board<W> {
        let lift = |failed, piece| self.view.lifted(&failed, self.origins[piece]);
        Board {
            failed: members(board.pieces & gone).fold(board.failed, lift),
            pieces: board.pieces & !gone,
        }
    }

    /// Whether one step takes `piece` off `board`.
    fn can_leave<const W: usize>(&mut self, piece: usize, board: &Board<W>) -> bool {
        let (view, origin) = (self.view, self.origins[piece]);
        let known = &mut self.fences.as_chunks_mut::<W>().0[piece];
        if self.fenced >> piece & 1 == 1 && !overlap(known, &board.failed.map(|word| !word)) {
            return false;
        }
        let (rest, mut fence) = (view.lifted(&board.failed, origin), [0; W]);
        self.floods += 1;
        self.pending.clear();
        self.pending.push(origin);
        self.marks[origin as usize].0 = self.floods;
        while let Some(stop) = self.pending.pop() {
            self.effort += 1;
            for (needs, target) in view.moves_of::<W>(stop) {
                if overlap(needs, &fence) || self.marks[target as usize].0 == self.floods {
                    continue;
                }
                let blocking = combine(needs, &rest, |a, b| a & b);
                if let Some(word) = blocking.iter().position(|&word| word != 0) {
                    fence[word] |= 1 << blocking[word].trailing_zeros();
                } else if view.is_off_board(target) {
                    return true;
                } else {
                    self.marks[target as usize].0 = self.floods;
                    self.pending.push(target);
                }
            }
        }
        *known = fence;
        self.fenced |= 1 << piece;
        false
    }

    /// What is left once every piece has gone that can.
    fn drained<const W: usize>(&mut self, mut board: Board<W>) -> Board<W> {
        loop {
            let before = board.pieces;
            for piece in members(board.pieces & self.ready) {
                if self.can_leave(piece, &board) {
                    board = self.without(&board, 1 << piece);
                }
            }
            if board.pieces == before {
                return board;
            }
        }
    }

    /// Counts disjoint sets of pieces in which a ready piece is stuck though all others are gone.
    /// In each, some piece takes a step more than it would alone.
    fn deadlocks<const W: usize>(&mut self, board: Board<W>) -> u32 {
        // These stop on their way in any case, and may make room at no extra cost.
        let slow = members(board.pieces).filter(|&piece| self.steps_of(piece) > 1);
        let slow = slow.fold(0, |set, piece| set | 1 << piece);
        let mut board = self.without(&board, slow);
        // The pieces that a set cannot hold are ignored too.
        for &origin in self.origins.iter().skip(PieceSet::BITS as usize) {
            board.failed = self.view.lifted(&board.failed, origin);
        }
        let mut count = 0;
        loop {
            board = self.drained(board);
            if board.pieces & self.ready == 0 {
                return count;
            }
            let mut core = board;
            for piece in members(board.pieces) {
                if core.pieces >> piece & 1 == 1 {
                    let smaller = self.drained(self.without(&core, 1 << piece));
                    if smaller.pieces & self.ready != 0 {
                        core = smaller;
                    }
                }
            }
            (board, count) = (self.without(&board, core.pieces), count + 1);
        }
    }

    fn jam_of<const W: usize>(&mut self, key: &[u64]) -> Option<Jam> {
        let board = self.read::<W>(key);
        let mut jam = Jam {
            lone_steps: self.lone_steps()?,
            stuck: 0,
            least_blocked: 0,
            all_blocked: 0,
        };
        let board = self.drained(board);
        for piece in members(board.pieces) {
            if self.steps_of(piece) > 0 {
                let origin = self.origins[piece];
                self.floods += 1;
                let blocked = self.blockage(origin, &self.view.lifted(&board.failed, origin));
                if jam.stuck == 0 || blocked < jam.least_blocked {
                    jam.least_blocked = blocked;
                }
                (jam.stuck, jam.all_blocked) = (jam.stuck + 1, jam.all_blocked + blocked);
            }
        }
        Some(jam)
    }

    /// The fewest tests that fail along a shortest way from `stop` off the board.
    fn blockage<const W: usize>(&mut self, stop: u32, rest: &Tests<W>) -> u32 {
        let (view, moves) = (self.view, &self.exits.moves);
        let origin = view.stops[stop as usize].origin;
        if origin == NO_STOP {
            return 0;
        }
        if self.marks[origin as usize].0 != self.floods {
            self.effort += 1;
            let mut least = u32::MAX;
            for (needs, target) in view.moves_of::<W>(origin) {
                if moves[target as usize] < moves[origin as usize] {
                    let failing = combine(needs, rest, |a, b| a & b).map(u64::count_ones);
                    least = least.min(failing.iter().sum::<u32>() + self.blockage(target, rest));
                }
            }
            self.marks[origin as usize] = (self.floods, least);
        }
        self.marks[origin as usize].1
    }
}
