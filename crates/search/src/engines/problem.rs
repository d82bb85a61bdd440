//! One question about one start, as engines are given it.

use crate::engines::{Aim, Space};
use crate::{Halt, Limit};
use fewest_heuristics::{Derived, Request, TableCache};
use fewest_model::Cost;
use fewest_task::reports::answer::Solution;
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::Event;
use fewest_task::resources::context::Context;
use fewest_task::{Machine, PackedSpace, PieceLists, Symmetry, Task, Transitions, exactly};
use foldhash::HashMap;
use std::cell::OnceCell;
use std::sync::Arc;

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
    /// Where an engine keeps a smaller question that it asks on the way, and the context of that.
    pub part: OnceCell<Box<Problem<'a>>>,
    pub quiet_context: OnceCell<Context>,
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
            part: OnceCell::new(),
            quiet_context: OnceCell::new(),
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

    /// What `derive` makes of the task of getting back from the first of `goals`, and the work.
    pub fn bound_to_start(
        &self,
        goals: &[u64],
        derive: impl FnOnce(&Request) -> Result<Derived, Halt>,
    ) -> Result<Derived, Halt> {
        let (machine, context) = (self.machine(), &self.context.quiet());
        let Some(goal) = goals.get(..machine.words()) else {
            return Ok((None, 0));
        };
        let start = exactly(&machine.unpack(self.start));
        let Some(task) = self.task.reversed(machine.unpack(goal), start, context)? else {
            return Ok((None, 0));
        };
        let (bound, work) = derive(&Request {
            task: &task,
            start: task.machine.start(),
            context,
            tables: self.tables,
        })?;
        Ok((bound, work + 20 * machine.size()))
    }

    /// Whether best-first search can go from push to push, where others take every step of a walk.
    pub fn has_walker(&self) -> Result<bool, Limit> {
        Ok(self
            .task
            .pieces(self.context)?
            .is_some_and(|pieces| pieces.is_exact && pieces.walker.is_some()))
    }

    /// Lists of places, where those are quicker than packed keys. With `by_regions`, costs are
    /// those of the puzzle only if walking is free.
    pub fn piece_lists(&self, by_regions: bool) -> Result<Option<Arc<PieceLists>>, Limit> {
        let lists = self.task.piece_lists(by_regions, self.context)?.cloned();
        Ok(lists.filter(|lists| {
            self.context.eager
                || lists.pieces.walker.is_some()
                || lists.words() < self.machine().words()
        }))
    }

    /// A space with fewer or quicker steps than the machine's own, if the task has one.
    pub fn special_space(&self, by_regions: bool) -> Result<Option<Arc<dyn Transitions>>, Limit> {
        if let Some(growth) = self.task.growth().filter(|growth| growth.is_exact) {
            return Ok(Some(growth.clone()));
        }
        Ok(match self.task.towers(self.context)? {
            Some(towers) => Some(towers.clone()),
            None => self.piece_lists(by_regions)?.map(|lists| lists as _),
        })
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
            if machine.is_goal(key, &self.context.memory_only())? {
                break;
            }
        }
        Symmetry::none(machine).solution(machine, self.start, chain.into_iter())
    }

    /// The solution that follows `lead` and makes `rules`, which must be legal, in turn. `None` if it ends at no goal,
    /// as when that tests variables that no move changes.
    pub fn solution_by_rules(
        &self,
        lead: &[u64],
        rules: Vec<usize>,
    ) -> Result<Option<Solution>, Halt> {
        let machine = self.machine();
        let _memory = self
            .context
            .reserve(rules.len() * (100 + 8 * machine.model().domains.len()))?;
        let (mut keys, mut next) = (
            lead.to_vec(),
            lead[lead.len() - self.start.len()..].to_vec(),
        );
        for rule in rules {
            machine.make(rule, &keys[keys.len() - next.len()..], &mut next)?;
            keys.extend_from_slice(&next);
        }
        machine
            .is_goal(&next, self.context)?
            .then(|| self.solution_along(&keys))
            .transpose()
    }

    /// The quickest space without symmetry.
    pub fn plain_space(&self, by_regions: bool) -> Result<Arc<dyn Transitions + 'a>, Limit> {
        Ok(match self.special_space(by_regions)? {
            Some(space) => space,
            None => Arc::new(PackedSpace::plain(self.machine())),
        })
    }
}
