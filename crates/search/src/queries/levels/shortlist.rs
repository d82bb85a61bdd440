//! The levels chosen so far. Each is well formed, unlike the others, and solved by the planner.

use super::Wanted;
use super::spread::Spread;
use super::starts::is_well_formed;
use crate::portfolio::{Planner, Searcher};
use crate::{Halt, Limit};
use fewest_model::{Expr, Position, Proof, Value};
use fewest_task::reports::answer::{Solution, Verdict};
use fewest_task::resources::budget::Reservation;
use fewest_task::{Keep, Machine, Symmetry};
use hashbrown::HashSet;
use std::sync::Arc;

pub(super) type Level = (Solution, Proof);

pub(super) struct Shortlist<'a> {
    pub wanted: &'a Wanted,
    machine: Arc<Machine>,
    symmetry: Symmetry,
    planner: Planner,
    /// The model's own conditions on a start, and the totals that moves keep.
    pub well_formed: Vec<Expr>,
    searcher: Searcher,
    classes: HashSet<Vec<u64>>,
    pub levels: Spread<Level>,
    /// A level like the model's own start. It is not new, so it only makes up a shortfall.
    given: Option<Level>,
    /// How many of the starts that were offered were ill formed, and how many were not.
    offers: [usize; 2],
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
            levels: Spread::new(wanted),
            given: None,
            offers: [0; 2],
            memory: searcher.empty_reservation(),
        })
    }

    /// Whether it is full and, for the hardest, nothing could improve it.
    pub fn is_settled(&self) -> bool {
        match self.wanted.hardest {
            true => !self.levels.has_room_for(*self.wanted.costs.end()),
            false => self.levels.is_full(),
        }
    }

    /// Whether it has levels, though nearly all that it was offered could be none.
    pub fn are_starts_rare(&self) -> bool {
        const ONE_IN: usize = 20;
        self.levels.ends().is_some() && self.offers[0] > ONE_IN * self.offers[1]
    }

    /// A shortest solution from `position`, if there is any.
    pub fn solve(&mut self, position: &[Value]) -> Result<Option<Level>, Halt> {
        answered(self.planner.solve(position, &self.searcher)?)
    }

    /// Offers a start whose cost is in range and that is known to be unique if it must be.
    /// `known` gives its solution, where that needs no search. Says whether it was taken.
    pub fn offer_start(
        &mut self,
        start: &Position,
        known: impl FnOnce() -> Option<Level>,
    ) -> Result<bool, Halt> {
        let Some(class) = self.new_class(start) else {
            return Ok(false);
        };
        let level = known().map_or_else(|| self.solve(start), |level| Ok(Some(level)))?;
        level.map_or(Ok(false), |it| self.take(it, &class))
    }

    /// Offers any solved start, and says whether it was taken.
    pub fn offer_level(&mut self, level: &Level) -> Result<bool, Halt> {
        let (start, cost) = (&level.0.path[0], level.0.cost);
        if !self.wanted.costs.contains(&cost) || !self.levels.has_room_for(cost) {
            return Ok(false);
        }
        let Some(class) = self.new_class(start) else {
            return Ok(false);
        };
        if self.wanted.unique && !is_unique(&mut self.planner, start, &self.searcher)? {
            return Ok(false);
        }
        self.take(level.clone(), &class)
    }

    fn class(&self, start: &[Value]) -> Vec<u64> {
        let mut class = self.machine.pack(start);
        self.symmetry.canonicalize(&mut class);
        class
    }

    /// Whether a start is well formed, and unlike all that were offered.
    pub fn is_new(&mut self, start: &[Value]) -> bool {
        is_well_formed(self.machine.model(), &mut self.well_formed, start)
            && !self.classes.contains(&self.class(start))
    }

    /// The class of a well-formed start, the first time that it is asked for.
    fn new_class(&mut self, start: &[Value]) -> Option<Vec<u64>> {
        let is_fit = is_well_formed(self.machine.model(), &mut self.well_formed, start);
        self.offers[usize::from(is_fit)] += 1;
        is_fit.then_some(())?;
        let class = self.class(start);
        self.classes.insert(class.clone()).then_some(class)
    }

    fn take(&mut self, level: Level, class: &[u64]) -> Result<bool, Halt> {
        self.memory.grow(room_for(&level))?;
        if !self.wanted.hardest && self.symmetry.is_in_class(self.machine.start(), class) {
            self.given = Some(level);
            return Ok(false);
        }
        if let Some(displaced) = self.levels.insert(level.0.cost, level) {
            (self.memory).resize(self.memory.bytes() - room_for(&displaced))?;
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Vec<Level> {
        if let Some(given) = self.given.filter(|_| !self.levels.is_full()) {
            self.levels.insert(given.0.cost, given);
        }
        self.levels.into_levels()
    }
}

/// Whether `start` has one shortest solution.
pub(super) fn is_unique(
    planner: &mut Planner,
    start: &[Value],
    searcher: &Searcher,
) -> Result<bool, Halt> {
    let counted = answered(planner.count(start, searcher)?)?;
    Ok(counted.is_some_and(|(counts, _)| counts.total() == 1u8.into()))
}

/// The caller will replay each level, and keep its moves and positions as text too.
fn room_for(level: &Level) -> usize {
    8 * level.0.bytes()
}

pub(super) fn answered<T>(verdict: Verdict<T>) -> Result<Option<(T, Proof)>, Halt> {
    match verdict {
        Verdict::Solved(answer, proof) => Ok(Some((answer, proof))),
        Verdict::Stopped(stop) => Err(stop.limit.into()),
        _ => Ok(None),
    }
}
