//! Which pieces must leave the board, and how far each would have to go if it were alone.

use super::{NO_STOP, Placements};
use crate::task::{Machine, Rule, Write};
use fewest_model::{Condition, Cost};
use std::collections::VecDeque;
use std::sync::Arc;

/// As a distance: the piece cannot get off the board.
pub(super) const NO_WAY: u32 = u32::MAX;

pub struct Exits {
    pub(super) placements: Arc<Placements>,
    /// What every step costs.
    pub(super) step_cost: Cost,
    /// By origin: the steps that take the piece off the board, or 0 if some goal may do without that.
    pub(super) steps: Vec<u32>,
    /// By stop: the same in single moves.
    pub(super) moves: Vec<u32>,
}

impl Exits {
    pub(super) fn new(machine: &Machine) -> Option<Self> {
        let only_fills = |Rule { action, .. }: &Rule| {
            let mut writes = action.writes.iter().map(|write| &write.1);
            matches!(writes.next(), Some(first @ Write::Const(_)) if writes.all(|it| it == first))
        };
        // Most puzzles fail these tests, which are far quicker than finding placements.
        let step_cost = machine.least_cost();
        (step_cost == machine.greatest_cost() && machine.rules.iter().any(only_fills))
            .then_some(())?;
        let placements = Arc::clone(machine.placements()?);
        let view = &*placements;
        let all = || 0..view.stops.len() as u32;
        let off_board = Vec::from_iter(all().filter(|&stop| view.is_off_board(stop)));
        let may_stay = |&stop: &u32| {
            let tolerates = |goal| tolerates(machine, view, goal, stop);
            !view.is_off_board(stop) && machine.model.goals.iter().any(tolerates)
        };
        let homes = Vec::from_iter(all().filter(may_stay));
        let arrivals = Arrivals::new(view);
        let to_home = arrivals.distances(&homes, [0, 0]);
        let mut steps = arrivals.distances(&off_board, [1, 0]);
        for (steps, to_home) in steps.iter_mut().zip(to_home) {
            *steps *= u32::from(to_home == NO_WAY);
        }
        let steps = steps.split_off(view.stops.len());
        let mut moves = arrivals.distances(&off_board, [1, 1]);
        moves.truncate(view.stops.len());
        let must_leave = steps.iter().any(|steps| (1..NO_WAY).contains(steps));
        must_leave.then_some(Self {
            placements,
            step_cost,
            steps,
            moves,
        })
    }
}

/// Whether the tests of `goal` allow a piece on `stop`.
fn tolerates(machine: &Machine, view: &Placements, goal: &Condition, stop: u32) -> bool {
    let [cover, flip] = [&view.covers, &view.flips].map(|it| &it[stop as usize * view.key_words..]);
    goal.tests().iter().all(|test| {
        let field = machine.layout.fields[test.var];
        let code = field.get(flip) ^ field.get(&view.blank);
        field.get(cover) == 0 || test.values.contains(machine.layout.value(test.var, code))
    })
}

/// The moves of a lone piece, backward. Each stop is two nodes: first all stops in the middle of a
/// step, and then all at the beginning of one.
struct Arrivals(Vec<Vec<usize>>);

impl Arrivals {
    fn new(view: &Placements) -> Self {
        let count = view.stops.len();
        let mut from = vec![Vec::new(); 2 * count];
        for (index, stop) in view.stops.iter().enumerate() {
            let is_origin = stop.origin as usize == index;
            for &target in view.targets_of(index as u32) {
                from[target as usize].push(index);
                from[target as usize].extend(is_origin.then_some(count + index));
            }
            if stop.origin != NO_STOP {
                from[count + stop.origin as usize].push(index);
            }
        }
        Self(from)
    }

    /// For each node, the way to the nearest of `ends`, given what the first move of a step counts
    /// for and what a later one does.
    fn distances(&self, ends: &[u32], [first, later]: [u32; 2]) -> Vec<u32> {
        let count = self.0.len() / 2;
        let mut distances = vec![NO_WAY; 2 * count];
        let mut pending = VecDeque::from_iter(ends.iter().map(|&end| (end as usize, 0)));
        while let Some((node, distance)) = pending.pop_front() {
            if distances[node] != NO_WAY {
                continue;
            }
            distances[node] = distance;
            for &before in &self.0[node] {
                let length = if before >= count { first } else { later };
                match node >= count || length == 0 {
                    true => pending.push_front((before, distance)),
                    false => pending.push_back((before, distance + 1)),
                }
            }
        }
        distances
    }
}
