//! Meets the goal a few pieces at a time, as people solve large sliding puzzles.
//!
//! Each stage is a weighted A* in which the pieces whose turn has not come are made alike, so it is
//! small however large the board. It runs on a [`Frontier`], where a position costs its key and about
//! 36 bytes. Later passes take more pieces at a time.

use super::frontier::{Frontier, Repeats};
use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, tuning};
use fewest_heuristics::Heuristics;
use fewest_model::{Cost, Value};
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::{Reservation, Work};
use fewest_task::{Cell, Kind, PackedSpace, Pieces};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    // A move that carries many pieces disturbs too many that are already home.
    let is_plain = |pieces: &&Arc<Pieces>| {
        pieces.is_exact
            && pieces.moves.iter().all(|rule| rule.sends.len() <= 2)
            && !pieces.machine.has_free_moves()
            && problem.has_unit_costs
    };
    let Some(pieces) = problem.task.pieces(problem.context)?.filter(is_plain) else {
        return Ok(Err(Unfit::Moves));
    };
    let home = |kind: &'a Kind| match pieces.homes(0, kind.value, kind.slots.len()).0[..] {
        [home] if kind.slots.len() == 1 => Some((kind, home)),
        _ => None,
    };
    let homes = Vec::from_iter(
        pieces
            .kinds
            .iter()
            .filter(|_| !pieces.goals.is_empty())
            .filter_map(home),
    );
    if homes.len()
        < pieces.len().max(if problem.context.eager {
            1
        } else {
            tuning::FEWEST_STAGES
        })
    {
        return Ok(Err(Unfit::Goals));
    }
    // The pieces farthest from the empty cells go first, so that the rest stay in one piece around those.
    let spare = (0..pieces.cells() as Cell).filter(|cell| homes.iter().all(|home| home.1 != *cell));
    let remoteness = distances(
        homes[0].0,
        spare.chain([homes[0].1]).take(1),
        pieces.cells(),
    );
    let _memory = problem.context.reserve(2 * homes.len() * pieces.cells())?;
    let mut order = Vec::new();
    for &(kind, home) in &homes {
        problem.context.check()?;
        order.push((
            remoteness[usize::from(home)],
            kind.value,
            distances(kind, [home].into_iter(), pieces.cells()),
        ));
    }
    order.sort_by_key(|piece| Reverse(piece.0));
    let order = Vec::from_iter(order.into_iter().map(|piece| (piece.1, piece.2)));
    let rank_at_home = (0..pieces.cells())
        .map(|cell| order.iter().position(|piece| piece.1[cell] == 0))
        .collect();
    let domains = pieces
        .vars
        .iter()
        .map(|&var| problem.task.model().domains[var]);
    let mut ranks = vec![usize::MAX; domains.max().unwrap_or(0) as usize];
    for (rank, piece) in order.iter().enumerate() {
        ranks[piece.0 as usize] = rank;
    }
    Ok(Ok(Box::new(Stages {
        problem,
        board: Board {
            pieces,
            order,
            rank_at_home,
            ranks,
        },
        at_once: 1,
        placed: 0,
        path: problem.start.to_vec(),
        standing: Standing::default(),
        _memory,
    })))
}

/// The moves that take a piece from each cell to one of `homes`.
fn distances(kind: &Kind, homes: impl Iterator<Item = Cell>, cells: usize) -> Vec<u16> {
    let (mut distances, mut queue) = (vec![u16::MAX; cells], VecDeque::from_iter(homes));
    queue
        .iter()
        .for_each(|&home| distances[usize::from(home)] = 0);
    while let Some(cell) = queue.pop_front() {
        for from in kind.sources(cell).map(usize::from) {
            if distances[from] == u16::MAX {
                distances[from] = distances[usize::from(cell)] + 1;
                queue.push_back(from as Cell);
            }
        }
    }
    distances
}

/// The pieces, in the order in which they are taken home.
struct Board<'a> {
    pieces: &'a Pieces,
    /// Each piece's value, and its distance from home on each cell.
    order: Vec<(Value, Vec<u16>)>,
    /// For each cell, which of `order` belongs there.
    rank_at_home: Vec<Option<usize>>,
    /// For each value, its place in `order`, or `usize::MAX`.
    ranks: Vec<usize>,
}

impl Board<'_> {
    /// `key` with the pieces after the first `count` made alike.
    fn blurred(&self, key: &[u64], count: usize) -> Vec<u64> {
        let (layout, mut key) = (&self.pieces.machine.layout, key.to_vec());
        for &var in &self.pieces.vars {
            if (count..self.order.len()).contains(&self.ranks[layout.read(&key, var) as usize]) {
                layout
                    .code(var, self.order[count].0)
                    .into_iter()
                    .for_each(|code| layout.fields[var].set(&mut key, code));
            }
        }
        key
    }

    /// How far the first `count` pieces are from home in all, and how far an empty cell is from the
    /// nearest of those that are not home.
    fn away(&self, key: &[u64], count: usize) -> (u32, u32) {
        let layout = &self.pieces.machine.layout;
        let (mut total, mut strays, mut empty) = (
            0,
            SmallVec::<[usize; 16]>::new(),
            SmallVec::<[usize; 4]>::new(),
        );
        for (cell, &var) in self.pieces.vars.iter().enumerate() {
            let value = layout.read(key, var);
            match self.order[..count].get(self.ranks[value as usize]) {
                Some(piece) if piece.1[cell] > 0 => {
                    total += u32::from(piece.1[cell]);
                    strays.push(cell);
                }
                None if Some(value) == self.pieces.blank => empty.push(cell),
                _ => {}
            }
        }
        let apart = |from: usize, to: usize| match self.rank_at_home[to] {
            Some(rank) => self.order[rank].1[from],
            None => self.rank_at_home[from].map_or(1, |rank| self.order[rank].1[to]),
        };
        let gaps = strays
            .iter()
            .flat_map(|&stray| empty.iter().map(move |&cell| apart(cell, stray)));
        (total, gaps.min().map_or(0, u32::from))
    }
}

struct Stages<'a> {
    problem: &'a Problem<'a>,
    board: Board<'a>,
    at_once: usize,
    placed: usize,
    /// Real keys, from the start.
    path: Vec<u64>,
    standing: Standing,
    _memory: Reservation,
}

impl Stages<'_> {
    /// Blurred keys from `start` to where the first `count` pieces are home; `None` if that is too far.
    fn search(&mut self, start: &[u64], count: usize) -> Result<Option<Vec<u64>>, Halt> {
        if self.board.away(start, count).0 == 0 {
            return Ok(Some(start.to_vec()));
        }
        let space = Arc::new(PackedSpace::plain(self.problem.machine()));
        let mut frontier = Frontier::new(space, start, Repeats::Dropped, self.problem.context)?;
        let (mut standing, mut finish) = (self.standing, None);
        let board = &self.board;
        while finish.is_none()
            && frontier.level().is_some()
            && frontier.tree.len() < tuning::LARGEST_STAGE
        {
            // Most stages are so short that a round of several positions would be wasted.
            let size = frontier.round_size().min(1 + frontier.taken / 16);
            let nodes = frontier.take(size, Cost::MAX, &mut standing)?;
            finish = frontier.expand(&nodes, &mut standing, &|successors| {
                successors.drop_repeats();
                successors.work += (successors.len() * board.pieces.cells() / 12) as Work;
                for index in 0..successors.len() {
                    let (left, approach) = board.away(successors.key(index), count);
                    let ahead = tuning::STAGE_WEIGHT * left + tuning::APPROACH_WEIGHT * approach;
                    match left {
                        0 => successors.finish(index, 0),
                        _ => successors
                            .open(index, (successors.cost(index) + Cost::from(ahead), left)),
                    }
                }
                Ok(())
            })?;
        }
        self.standing.work = standing.work;
        Ok(finish.map(|finish| frontier.way(finish)))
    }

    /// Places the next pieces, and says whether it could.
    fn stage(&mut self) -> Result<bool, Halt> {
        let machine = self.problem.machine();
        let count = self.board.order.len().min(self.placed + self.at_once);
        let mut here = self.path[self.path.len() - machine.words()..].to_vec();
        let Some(chain) = self.search(&self.board.blurred(&here, count), count)? else {
            return Ok(false);
        };
        let mut expander = machine.expander(self.problem.context);
        for wanted in chain.chunks_exact(here.len()).skip(1) {
            let mut successors = expander.successors(&here)?.iter();
            // Moves that tell the blurred pieces apart may not follow.
            let Some((next, _)) =
                successors.find(|(next, _)| self.board.blurred(next, count) == wanted)
            else {
                return Ok(false);
            };
            here.copy_from_slice(next);
            self.path.extend_from_slice(next);
        }
        (self.placed, self.standing.work) = (count, self.standing.work + tuning::WORK_PER_ROUND);
        Ok(true)
    }
}

impl SearchEngine for Stages<'_> {
    fn method(&self) -> Method {
        Method::Stages
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let (machine, context) = (self.problem.machine(), self.problem.context);
        while self.standing.work < turn.until {
            if !self.stage()? {
                return Ok(Status::Withdrawn);
            }
            if self.placed == self.board.order.len() {
                if !machine.is_goal(&self.path[self.path.len() - machine.words()..], context)? {
                    return Ok(Status::Withdrawn);
                }
                turn.incumbent
                    .offer(self.problem.solution_along(&self.path)?);
                if self.at_once >= self.board.order.len() {
                    return Ok(Status::Withdrawn);
                }
                (self.at_once, self.placed) = (self.at_once + 1 + self.at_once / 3, 0);
                self.path.truncate(machine.words());
            }
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
