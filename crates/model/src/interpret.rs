//! The plain interpreter: the definition of what a model means.

use crate::tree::{Changes, End, Flow, Tree, Written, changes_between};
use crate::{
    Cost, Fault, FaultKind, Halt, MAX_STEP_COST, Meter, Model, Move, MoveId, Operation, Position,
    RunKey, Value, VarId,
};
use std::collections::HashMap;

/// What a player counts as one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// One move; or the fewest that make this run; or the fewest free moves, then a paid one.
    pub moves: Vec<MoveId>,
    /// Where it ends, with interchangeable rows left where they are.
    pub to: Position,
    pub cost: Cost,
}

impl Step {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        2 * size_of::<Self>() + size_of_val(&self.moves[..]) + size_of_val(&self.to[..])
    }
}

/// What comes of trying one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    Made(Position),
    /// Its condition does not hold.
    Refused,
    /// It would take this variable outside its domain.
    OutOfDomain(VarId),
    /// It would lead to `position`, where `Model::never[rule]` holds.
    Forbidden {
        rule: usize,
        position: Position,
    },
}

impl Model {
    /// The form in which equal positions are equal vectors: interchangeable rows in rising order.
    pub fn canonical(&self, position: &[Value]) -> Position {
        let mut sorted = position.to_vec();
        for group in &self.interchangeable {
            let read = |row: &Vec<usize>| row.iter().map(|&var| position[var]).collect();
            let mut contents: Vec<Vec<Value>> = group.rows.iter().map(read).collect();
            contents.sort();
            for (&var, &value) in group.rows.iter().flatten().zip(contents.iter().flatten()) {
                sorted[var] = value;
            }
        }
        sorted
    }

    /// Whether two vectors are one position.
    pub fn is_same(&self, a: &[Value], b: &[Value]) -> bool {
        a == b || !self.interchangeable.is_empty() && self.canonical(a) == self.canonical(b)
    }

    /// Whether a run between these positions would only pass the turn.
    pub fn is_pass(&self, from: &[Value], to: &[Value]) -> bool {
        let only = |turn| (0..from.len()).all(|var| var == turn || from[var] == to[var]);
        self.turn.is_some_and(only)
    }

    /// Whether one of the goals holds here, with no free move made.
    pub fn meets_goal(&self, position: &[Value]) -> Result<bool, Fault> {
        for goal in &self.goals {
            if goal.holds(position)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether nothing here would leave play by itself, as nothing does after a move.
    pub fn is_settled(&self, position: &[Value]) -> bool {
        match &self.operation {
            Some(Operation::Stacks(stacks)) => stacks.leaving(position) == Ok(Vec::new()),
            Some(Operation::Script(_)) | None => true,
        }
    }

    /// The first rule of `never` that holds.
    pub fn broken_rule(&self, position: &[Value]) -> Result<Option<usize>, Fault> {
        for (index, rule) in self.never.iter().enumerate() {
            if rule.eval(position)? != 0 {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Tries one move with its consequences, whatever its place in a step.
    pub fn attempt(&self, position: &[Value], id: MoveId) -> Result<Attempt, Fault> {
        self.attempt_within(position, id, &Meter::default())
            .map_err(fault_of)
    }

    fn attempt_within(
        &self,
        position: &[Value],
        id: MoveId,
        meter: &Meter,
    ) -> Result<Attempt, Halt> {
        if !self.allows(id, position)? {
            return Ok(Attempt::Refused);
        }
        let mut next = position.to_vec();
        if let Some(var) = self.write_effects(id, position, &mut next)? {
            return Ok(Attempt::OutOfDomain(var));
        }
        self.settle(id, position, &mut next, meter, |_, _, _| {})?;
        Ok(match self.broken_rule(&next)? {
            Some(rule) => Attempt::Forbidden {
                rule,
                position: next,
            },
            None => Attempt::Made(next),
        })
    }

    pub(crate) fn allows(&self, id: MoveId, position: &[Value]) -> Result<bool, Fault> {
        match &self.operation {
            Some(Operation::Stacks(stacks)) => stacks.allows(id, position),
            Some(Operation::Script(_)) => Ok(true),
            None => match &self.moves[id] {
                Move {
                    fill: Some(fill), ..
                } if fill.cells(position).is_empty() => Ok(false),
                rule => rule.condition.holds(position),
            },
        }
    }

    /// About the work of [`Self::allows`], in the units of a [`Meter`].
    pub(crate) fn allowing_work(&self, id: MoveId) -> u64 {
        match &self.operation {
            Some(Operation::Stacks(stacks)) => stacks.work(),
            Some(Operation::Script(level)) => level.work() / 8,
            None => {
                let rule = &self.moves[id];
                let filling = rule.fill.as_ref().map_or(0, |it| 8 + it.grid.cells() / 4);
                rule.condition.work() + filling as u64
            }
        }
    }

    /// The variables that [`Self::write_effects`] assigns to.
    pub(crate) fn written(&self, id: MoveId, position: &[Value]) -> Written {
        match &self.operation {
            Some(Operation::Stacks(stacks)) => stacks.written(id).collect(),
            Some(Operation::Script(_)) => (0..position.len()).collect(),
            None => {
                let Move { effects, fill, .. } = &self.moves[id];
                let filled = fill.iter().flat_map(|fill| fill.cells(position));
                effects.iter().map(|it| it.var).chain(filled).collect()
            }
        }
    }

    /// Writes a move's effects into `next`, up to the first variable that would leave its domain.
    pub(crate) fn write_effects(
        &self,
        id: MoveId,
        position: &[Value],
        next: &mut [Value],
    ) -> Result<Option<VarId>, Fault> {
        match &self.operation {
            Some(Operation::Stacks(stacks)) => stacks.apply(id, position, next)?,
            Some(Operation::Script(level)) => {
                return crate::script::press(level, id, position, next);
            }
            None => {}
        }
        if let Some(fill) = &self.moves[id].fill {
            (fill.cells(position).into_iter()).for_each(|cell| next[cell] = fill.value);
        }
        for effect in &self.moves[id].effects {
            match Value::try_from(effect.value.eval(position)?) {
                Ok(value) if value < self.domains[effect.var] => next[effect.var] = value,
                _ => return Ok(Some(effect.var)),
            }
        }
        Ok(None)
    }

    /// The position after a move that is known to be legal.
    pub fn after(&self, position: &[Value], id: MoveId) -> Position {
        let mut next = position.to_vec();
        let written = self.write_effects(id, position, &mut next);
        debug_assert_eq!(written, Ok(None));
        let settled = self.settle(id, position, &mut next, &Meter::default(), |_, _, _| {});
        debug_assert_eq!(settled, Ok(()));
        next
    }

    /// What move `id` costs where it is made, unless it continues a run.
    pub fn cost(&self, position: &[Value], id: MoveId) -> Result<Cost, Fault> {
        let rule = &self.moves[id];
        if rule.free {
            return Ok(0);
        }
        let cost = match &self.operation {
            Some(Operation::Stacks(stacks)) => stacks.cost(id, position),
            Some(Operation::Script(_)) | None => rule.cost.eval(position),
        };
        match Cost::try_from(cost?) {
            Ok(value @ 1..=MAX_STEP_COST) => Ok(value),
            _ => Err(Fault {
                kind: FaultKind::BadCost,
                site: rule.cost.site(),
            }),
        }
    }

    /// [`Interpreter::is_goal`] with no limits. It looks at every move, so in a loop keep an
    /// [`Interpreter`].
    pub fn is_goal(&self, position: &[Value]) -> Result<bool, Fault> {
        self.unlimited(|interpreter| interpreter.is_goal(position))
    }

    /// [`Interpreter::steps`] with no limits.
    pub fn steps(&self, position: &[Value]) -> Result<Vec<Step>, Fault> {
        self.unlimited(|interpreter| interpreter.steps(position))
    }

    /// [`Interpreter::replay`] with no limits.
    pub fn replay(&self, start: &[Value], path: &[Position]) -> Result<Option<Vec<Step>>, Fault> {
        self.unlimited(|interpreter| interpreter.replay(start, path))
    }

    fn unlimited<T>(&self, job: impl FnOnce(&Interpreter) -> Result<T, Halt>) -> Result<T, Fault> {
        job(&Interpreter::new(self, Meter::default())).map_err(fault_of)
    }
}

fn fault_of(halt: Halt) -> Fault {
    match halt {
        Halt::Fault(fault) => fault,
        Halt::Limit(_) => unreachable!("the default meter has no limits"),
    }
}

/// Finds a model's steps, within the limits of a [`Meter`]: one position may have millions.
pub struct Interpreter<'a> {
    pub(crate) model: &'a Model,
    pub(crate) meter: Meter,
    /// The moves that continue each run key.
    pub(crate) followers: HashMap<RunKey, Vec<MoveId>>,
    pub(crate) has_free_moves: bool,
    /// The work of testing `never` once, and the goals once.
    pub(crate) never_work: u64,
    goal_work: u64,
    /// No step is cheaper.
    least_cost: Cost,
}

impl<'a> Interpreter<'a> {
    pub fn new(model: &'a Model, meter: Meter) -> Self {
        let mut followers: HashMap<RunKey, Vec<MoveId>> = HashMap::new();
        let (mut has_free_moves, mut least_cost) = (false, i64::MAX);
        for (id, rule) in model.moves.iter().enumerate() {
            for &key in &rule.run.continues {
                followers.entry(key).or_default().push(id);
            }
            has_free_moves |= rule.free;
            if !rule.free {
                least_cost = least_cost.min(rule.cost.bounds().0);
            }
        }
        Self {
            model,
            meter,
            followers,
            has_free_moves,
            never_work: model.never.iter().map(|rule| rule.size()).sum(),
            goal_work: model.goals.iter().map(|goal| goal.work()).sum(),
            least_cost: least_cost.max(1).cast_unsigned(),
        }
    }

    pub fn has_free_moves(&self) -> bool {
        self.has_free_moves
    }

    /// [`Model::attempt`], counted as work.
    pub fn attempt(&self, position: &[Value], id: MoveId) -> Result<Attempt, Halt> {
        let work = self.model.allowing_work(id) + self.never_work;
        self.meter.spend(work + position.len() as u64 / 8)?;
        self.model.attempt_within(position, id, &self.meter)
    }

    /// [`Model::meets_goal`], counted as work.
    pub fn meets_goal(&self, position: &[Value]) -> Result<bool, Halt> {
        self.meter.spend(self.goal_work)?;
        Ok(self.model.meets_goal(position)?)
    }

    /// Whether a goal holds here, or after free moves alone.
    pub fn is_goal(&self, position: &[Value]) -> Result<bool, Halt> {
        Ok(self.free_moves_to_goal(position)?.is_some())
    }

    /// The fewest free moves after which a goal holds, if any do.
    pub fn free_moves_to_goal(&self, position: &[Value]) -> Result<Option<Vec<MoveId>>, Halt> {
        let mut found = self.meets_goal(position)?.then(Vec::new);
        if found.is_none() && self.has_free_moves {
            Tree::new(self, position).each_free_end(|end| {
                found = self.meets_goal(end.position)?.then(|| end.moves());
                Ok(Flow::stop_if(found.is_some()))
            })?;
        }
        Ok(found)
    }

    /// The cheapest step to each other position, in a fixed order: fewest moves, then move order.
    pub fn steps(&self, position: &[Value]) -> Result<Vec<Step>, Halt> {
        let mut memory = self.meter.booking();
        let mut steps: Vec<Step> = Vec::new();
        let mut index_of = HashMap::new();
        let here = self.model.canonical(position);
        Tree::new(self, position).each_step(None, |end| {
            let identity = self.identity(&here, end);
            if identity.is_empty() {
                return Ok(Flow::Continue);
            }
            let identity_bytes = 128 + size_of_val(&identity[..]);
            let index = *index_of.entry(identity).or_insert(steps.len());
            match steps.get_mut(index) {
                None => {
                    let step = end.step();
                    memory.grow(identity_bytes + step.bytes())?;
                    steps.push(step);
                }
                Some(kept) if end.cost < kept.cost => *kept = end.step(),
                Some(_) => {}
            }
            Ok(Flow::Continue)
        })?;
        Ok(steps)
    }

    /// The first step for which `is_wanted` holds, among all that change the position. Steps that
    /// end alike are not merged, and only one is held at a time.
    pub fn find_step(
        &self,
        position: &[Value],
        mut is_wanted: impl FnMut(&Step) -> bool,
    ) -> Result<Option<Step>, Halt> {
        let (here, mut found) = (self.model.canonical(position), None);
        Tree::new(self, position).each_step(None, |end| {
            if !self.identity(&here, end).is_empty() {
                self.meter.spend(position.len() as u64)?;
                found = Some(end.step()).filter(&mut is_wanted);
            }
            Ok(Flow::stop_if(found.is_some()))
        })?;
        Ok(found)
    }

    /// The step of [`Self::steps`] that leads to `wanted`, found without listing the others.
    pub fn step_to(&self, position: &[Value], wanted: &[Value]) -> Result<Option<Step>, Halt> {
        let here = self.model.canonical(position);
        let wanted = changes_between(&here, &self.model.canonical(wanted));
        let mut best: Option<Step> = None;
        if wanted.is_empty() {
            return Ok(None);
        }
        let is_wanted = |end: &End| self.identity(&here, end) == wanted;
        Tree::new(self, position).each_step(Some(&is_wanted), |end| {
            if best.as_ref().is_none_or(|best| end.cost < best.cost) {
                best = Some(end.step());
            }
            Ok(Flow::stop_if(end.cost <= self.least_cost))
        })?;
        Ok(best)
    }

    /// The steps that lead from `start` along `path`, which begins with `start` and may give
    /// interchangeable rows in any order. `None` unless it is legal and first meets a goal at its end.
    pub fn replay(&self, start: &[Value], path: &[Position]) -> Result<Option<Vec<Step>>, Halt> {
        let Some((first, rest)) = path.split_first() else {
            return Ok(None);
        };
        if !self.model.is_same(first, start) {
            return Ok(None);
        }
        let mut memory = self.meter.booking();
        let mut steps: Vec<Step> = Vec::new();
        for next in rest {
            let here = steps.last().map_or(start, |step| &step.to);
            if self.is_goal(here)? {
                return Ok(None);
            }
            let Some(step) = self.step_to(here, next)? else {
                return Ok(None);
            };
            memory.grow(step.bytes())?;
            steps.push(step);
        }
        let end = steps.last().map_or(start, |step| &step.to);
        Ok(self.is_goal(end)?.then_some(steps))
    }

    /// What tells the position at `end` from all others; empty for `here`, which is canonical.
    fn identity(&self, here: &[Value], end: &End) -> Changes {
        match self.model.interchangeable.is_empty() {
            true => end.changes.clone(),
            false => changes_between(here, &self.model.canonical(end.position)),
        }
    }
}
