//! One question about one start, as engines are given it.

use crate::answer::Solution;
use crate::context::Context;
use crate::engine::Engine;
use crate::engines::{Aim, Space};
use crate::event::Event;
use crate::heuristics::{Request, TableCache};
use crate::task::{Machine, PackedSpace, PieceLists, StateSpace, Symmetry, Task};
use crate::{Halt, Limit};
use fewest_model::Cost;
use foldhash::HashMap;
use std::cell::OnceCell;

pub(crate) struct Problem<'a> {
    pub task: &'a Task,
    pub start: &'a [u64],
    pub aim: Aim,
    pub context: &'a Context,
    pub tables: &'a TableCache,
    /// The engine that was asked for.
    pub engine: Engine,
    pub may_use_symmetry: bool,
    /// [`Machine::size`].
    pub machine_size: u64,
    /// No step costs less.
    pub least_step: Cost,
    pub has_unit_costs: bool,
    pub space: OnceCell<Space<'a>>,
}

impl<'a> Problem<'a> {
    pub fn new(request: Request<'a>, aim: Aim, engine: Engine) -> Self {
        let Request {
            task,
            start,
            context,
            tables,
        } = request;
        Self {
            task,
            start,
            aim,
            context,
            tables,
            engine,
            may_use_symmetry: true,
            machine_size: task.machine.size(),
            least_step: task.machine.least_cost(),
            has_unit_costs: task.model().has_unit_costs(),
            space: OnceCell::new(),
        }
    }

    pub fn machine(&self) -> &'a Machine {
        &self.task.machine
    }

    pub fn request(&self) -> Request<'a> {
        Request {
            task: self.task,
            start: self.start,
            context: self.context,
            tables: self.tables,
        }
    }

    /// The goals and symmetries for searches in layers, found when first asked for.
    pub fn space(&self) -> Result<&Space<'a>, Limit> {
        if let Some(space) = self.space.get() {
            return Ok(space);
        }
        let mut space = Space::plain(self.machine(), self.start);
        space.backward = self.machine().backward();
        if self.engine != Engine::Forward && space.backward.is_some() {
            space.goals = self.task.goals();
        }
        if self.may_use_symmetry {
            match space.find_symmetry(self.task, self.context) {
                Err(Limit::Memory) => {}
                found => space.symmetry = found?,
            }
        }
        if !space.symmetry.is_trivial() {
            self.context
                .host
                .event(Event::Symmetries(space.symmetry.order()));
        }
        Ok(self.space.get_or_init(|| space))
    }

    /// Lists of places, where those are quicker than packed keys. With `by_regions`, costs are
    /// those of the puzzle only if walking is free.
    pub fn piece_lists(&self, by_regions: bool) -> Result<Option<PieceLists>, Limit> {
        let pieces = self.task.pieces(self.context)?;
        let lists = pieces.and_then(|pieces| PieceLists::new(pieces, by_regions));
        Ok(lists.filter(|lists| {
            self.context.eager
                || lists.pieces.walker.is_some()
                || lists.words() < self.machine().words()
        }))
    }

    /// The solution along `keys`, which lead from the start to a goal: as far as the first goal,
    /// and without loops.
    pub fn solution_along(&self, keys: &[u64]) -> Result<Solution, Halt> {
        let machine = self.machine();
        let (mut chain, mut place) = (Vec::new(), HashMap::default());
        for key in keys.chunks_exact(machine.words()) {
            let first = *place.entry(key).or_insert(chain.len());
            chain
                .drain(first..)
                .skip(1)
                .for_each(|dropped| _ = place.remove(dropped));
            chain.push(key);
            if machine.is_goal(key, self.context)? {
                break;
            }
        }
        Symmetry::none(machine).solution(machine, self.start, chain.into_iter(), self.context)
    }

    /// The quickest space in which to look for any solution.
    pub fn space_for_finding(&self) -> Result<Box<dyn StateSpace + 'a>, Limit> {
        Ok(match self.piece_lists(true)? {
            Some(lists) => Box::new(lists),
            None => Box::new(PackedSpace::plain(self.machine())),
        })
    }
}
