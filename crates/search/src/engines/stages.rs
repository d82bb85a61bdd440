//! Meets the goal a few pieces at a time, as people solve large sliding puzzles.
//!
//! Each stage is a weighted A* in which the pieces whose turn has not come are made alike, so it is
//! small however large the board. Later passes take more pieces at a time.

use crate::budget::{Reservation, Work};
use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::event::{Method, Unfit};
use crate::heuristics::Heuristics;
use crate::store::{BudgetedVec, KeySet};
use crate::task::{Cell, Kind, Pieces};
use crate::{Halt, tuning};
use fewest_model::Value;
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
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
    Ok(Ok(Box::new(Stages {
        problem,
        pieces,
        order,
        rank_at_home,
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

struct Stages<'a> {
    problem: &'a Problem<'a>,
    pieces: &'a Pieces,
    /// Each piece's value, and its distance from home on each cell.
    order: Vec<(Value, Vec<u16>)>,
    /// For each cell, which of `order` belongs there.
    rank_at_home: Vec<Option<usize>>,
    at_once: usize,
    placed: usize,
    /// Real keys, from the start.
    path: Vec<u64>,
    standing: Standing,
    _memory: Reservation,
}

impl Stages<'_> {
    /// `key` with the pieces after the first `count` made alike.
    fn blurred(&self, key: &[u64], ranks: &[usize], count: usize) -> Vec<u64> {
        let (layout, mut key) = (&self.problem.machine().layout, key.to_vec());
        for &var in &self.pieces.vars {
            if (count..self.order.len()).contains(&ranks[layout.read(&key, var) as usize]) {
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
    fn away(&self, key: &[u64], ranks: &[usize], count: usize) -> (u32, u32) {
        let layout = &self.problem.machine().layout;
        let (mut total, mut strays, mut empty) = (
            0,
            SmallVec::<[usize; 16]>::new(),
            SmallVec::<[usize; 4]>::new(),
        );
        for (cell, &var) in self.pieces.vars.iter().enumerate() {
            let value = layout.read(key, var);
            match self.order[..count].get(ranks[value as usize]) {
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

    /// Blurred keys from `start` to where the first `count` pieces are home; `None` if that is too far.
    fn search(
        &mut self,
        start: &[u64],
        ranks: &[usize],
        count: usize,
    ) -> Result<Option<Vec<u64>>, Halt> {
        let (machine, context) = (self.problem.machine(), self.problem.context);
        let (mut keys, mut parents) = (
            KeySet::new(start.len(), context)?,
            BudgetedVec::filled(1, 0, context)?,
        );
        let (mut expander, mut numbers) = (machine.expander(context), Vec::new());
        keys.insert_all(start, &mut numbers)?;
        let mut open = BinaryHeap::from([Reverse((0, self.away(start, ranks, count).0, 0, 0))]);
        while let Some(Reverse((_, left, cost, node))) =
            open.pop().filter(|_| keys.len() < tuning::LARGEST_STAGE)
        {
            if left == 0 {
                let nodes = Vec::from_iter(std::iter::successors(Some(node), |&node| {
                    (node != 0).then(|| parents[node as usize])
                }));
                return Ok(Some(
                    nodes
                        .iter()
                        .rev()
                        .flat_map(|&node| keys.key(node as usize))
                        .copied()
                        .collect(),
                ));
            }
            context.check_now_and_then(node as usize * 64)?;
            numbers.clear();
            keys.insert_all(
                expander.successors(keys.key(node as usize))?.keys(),
                &mut numbers,
            )?;
            for &number in &numbers {
                self.standing.work += 4 + self.pieces.cells() as Work / 12;
                if number as usize == parents.len() {
                    parents.push(node)?;
                    let (left, approach) = self.away(keys.key(number as usize), ranks, count);
                    open.push(Reverse((
                        cost + 1 + tuning::STAGE_WEIGHT * left + tuning::APPROACH_WEIGHT * approach,
                        left,
                        cost + 1,
                        number,
                    )));
                }
            }
        }
        Ok(None)
    }

    /// Places the next pieces, and says whether it could.
    fn stage(&mut self) -> Result<bool, Halt> {
        let (machine, count) = (
            self.problem.machine(),
            self.order.len().min(self.placed + self.at_once),
        );
        let mut ranks = vec![
            usize::MAX;
            self.pieces
                .vars
                .iter()
                .map(|&var| machine.model().domains[var])
                .max()
                .unwrap_or(0) as usize
        ];
        self.order
            .iter()
            .enumerate()
            .for_each(|(rank, piece)| ranks[piece.0 as usize] = rank);
        let mut here = self.path[self.path.len() - machine.words()..].to_vec();
        let Some(chain) = self.search(&self.blurred(&here, &ranks, count), &ranks, count)? else {
            return Ok(false);
        };
        let mut expander = machine.expander(self.problem.context);
        for wanted in chain.chunks_exact(here.len()).skip(1) {
            let mut successors = expander.successors(&here)?.iter();
            // Moves that tell the blurred pieces apart may not follow.
            let Some((next, _)) =
                successors.find(|(next, _)| self.blurred(next, &ranks, count) == wanted)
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
            if self.placed == self.order.len() {
                if !machine.is_goal(&self.path[self.path.len() - machine.words()..], context)? {
                    return Ok(Status::Withdrawn);
                }
                turn.incumbent
                    .offer(self.problem.solution_along(&self.path)?);
                if self.at_once >= self.order.len() {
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
