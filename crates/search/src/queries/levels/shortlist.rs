//! The levels chosen so far. Each is well formed, unlike the others, and solved by the planner.

use super::Wanted;
use super::starts::is_well_formed;
use crate::portfolio::{Planner, Searcher};
use crate::reports::answer::{Solution, Verdict};
use crate::resources::budget::Reservation;
use crate::task::{Keep, Machine, Symmetry};
use crate::{Halt, Limit};
use fewest_model::{Cost, Expr, Position, Proof, Value};
use hashbrown::HashSet;
use std::sync::Arc;

pub(super) type Level = (Solution, Proof);

pub(super) struct Shortlist<'a> {
    wanted: &'a Wanted,
    machine: Arc<Machine>,
    symmetry: Symmetry,
    planner: Planner,
    /// The model's own conditions on a start, and the totals that moves keep.
    pub well_formed: Vec<Expr>,
    searcher: Searcher,
    classes: HashSet<Vec<u64>>,
    /// For the hardest, dearest first.
    levels: Vec<Level>,
    /// A level like the model's own start. It is not new, so it only makes up a shortfall.
    given: Option<Level>,
    memory: Reservation,
}

impl<'a> Shortlist<'a> {
    pub fn new(
        machine: &Arc<Machine>,
        well_formed: Vec<Expr>,
        wanted: &'a Wanted,
        searcher: &Searcher,
    ) -> Result<Self, Limit> {
        Ok(Self {
            wanted,
            well_formed,
            machine: Arc::clone(machine),
            symmetry: Symmetry::find(machine, Keep::Goal, searcher)?,
            planner: Planner::sharing(Arc::clone(&machine.model)),
            searcher: searcher.repeatable(),
            classes: HashSet::new(),
            levels: Vec::new(),
            given: None,
            memory: searcher.empty_reservation(),
        })
    }

    /// Whether nothing could improve it.
    pub fn is_settled(&self) -> bool {
        !self.has_room_for(*self.wanted.costs.end())
    }

    pub fn has_room_for(&self, cost: Cost) -> bool {
        let displaces = |(easiest, _): &Level| self.wanted.hardest && cost > easiest.cost;
        self.levels.len() < self.wanted.count || self.levels.last().is_some_and(displaces)
    }

    /// A shortest solution from `position`, if there is any.
    pub fn solve(&mut self, position: &[Value]) -> Result<Option<Level>, Halt> {
        answered(self.planner.solve(position, &self.searcher)?)
    }

    /// Offers a start whose cost is in range and that is known to be unique if it must be.
    /// Says whether it was taken.
    pub fn offer_start(&mut self, start: &Position) -> Result<bool, Halt> {
        let Some(class) = self.new_class(start) else {
            return Ok(false);
        };
        self.solve(start)?
            .map_or(Ok(false), |it| self.take(it, &class))
    }

    /// Offers any solved start, and says whether it was taken.
    pub fn offer_level(&mut self, level: &Level) -> Result<bool, Halt> {
        let (start, cost) = (&level.0.path[0], level.0.cost);
        if !self.wanted.costs.contains(&cost) || !self.has_room_for(cost) {
            return Ok(false);
        }
        let Some(class) = self.new_class(start) else {
            return Ok(false);
        };
        if self.wanted.unique {
            let counted = answered(self.planner.count(start, &self.searcher)?)?;
            if counted.is_none_or(|(counts, _)| counts.total() != 1u8.into()) {
                return Ok(false);
            }
        }
        self.take(level.clone(), &class)
    }

    /// The class of a well-formed start, the first time that it is asked for.
    fn new_class(&mut self, start: &[Value]) -> Option<Vec<u64>> {
        let mut class = self.machine.pack(start);
        self.symmetry.canonicalize(&mut class);
        (is_well_formed(self.machine.model(), &self.well_formed, start)
            && self.classes.insert(class.clone()))
        .then_some(class)
    }

    fn take(&mut self, level: Level, class: &[u64]) -> Result<bool, Halt> {
        self.memory.grow(room_for(&level))?;
        if self.wanted.hardest {
            let place = self.levels.partition_point(|it| it.0.cost >= level.0.cost);
            self.levels.insert(place, level);
            if self.levels.len() > self.wanted.count
                && let Some(easiest) = self.levels.pop()
            {
                self.memory
                    .resize(self.memory.bytes() - room_for(&easiest))?;
            }
        } else if self.symmetry.is_in_class(self.machine.start(), class) {
            self.given = Some(level);
            return Ok(false);
        } else {
            self.levels.push(level);
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Vec<Level> {
        self.levels.extend(self.given);
        self.levels.truncate(self.wanted.count);
        if !self.wanted.hardest {
            self.levels.sort_by_key(|(solution, _)| solution.cost);
        }
        self.levels
    }
}

/// The caller will replay each level, and keep its moves and positions as text too.
fn room_for(level: &Level) -> usize {
    8 * level.0.bytes()
}

fn answered<T>(verdict: Verdict<T>) -> Result<Option<(T, Proof)>, Halt> {
    match verdict {
        Verdict::Solved(answer, proof) => Ok(Some((answer, proof))),
        Verdict::Stopped(stop) => Err(stop.limit.into()),
        _ => Ok(None),
    }
}
