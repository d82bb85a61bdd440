//! A model as ground actions: tests, effects of at most one variable, and a constant cost.
//!
//! Planners have no `never`, no runs and no arithmetic, so two more variables and some actions of
//! cost 0 stand in. After a move, `phase` walks a decision diagram of each `never`, reading one
//! variable an action, and comes back to [`READY`] only if none holds. A goal that is more than a
//! list of facts is walked alike. `run` holds the key that the next move may continue for free.

use super::{MAX_ACTIONS, Stop};
use crate::kinds::ground::{pivot, simplified};
use fewest_model::{
    Booking, Condition, Expr, Meter, Model, Move, MoveId, Position, RunKey, Value, ValueSet, VarId,
};
use std::collections::{BTreeMap, HashMap};

/// The phase in which a move may be made, and the state of `run` outside any run.
const READY: Value = 0;
/// A move becomes one action for each combination of the values it copies, up to this many.
/// Beyond that it has conditional effects, which fewer planners support.
const MOST_COMBINATIONS: u64 = 64;
/// Nodes of expressions rebuilt, in all.
const MOST_WORK: u64 = 30_000_000;

pub struct Task {
    pub domains: Vec<u32>,
    pub start: Position,
    pub actions: Vec<Action>,
    /// Every test has one value.
    pub goal: Condition,
    pub phase: VarId,
    pub run: VarId,
    work: u64,
    pub meter: Meter,
    memory: Booking,
}

pub struct Action {
    pub purpose: Purpose,
    pub rule: Move,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Move(MoveId),
    /// A later move of a run.
    Continue(MoveId),
    EndRun,
    CheckNever,
    CheckGoal,
}

fn free_move() -> Move {
    Move {
        cost: Expr::constant(0),
        ..Move::default()
    }
}

impl Task {
    pub fn new(model: &Model, meter: &Meter) -> Result<Self, Stop> {
        let count = model.domains.len();
        let mut task = Self {
            domains: [&model.domains[..], &[1, 1]].concat(),
            start: [&model.start[..], &[READY, READY]].concat(),
            actions: Vec::new(),
            goal: Condition::default(),
            phase: count,
            run: count + 1,
            work: 0,
            meter: meter.clone(),
            memory: meter.booking(),
        };
        let mut after_move = READY;
        for rule in &model.never {
            let first = task.new_phase();
            let is_legal = rule.clone().negated();
            task.check(is_legal, (first, after_move), Purpose::CheckNever)?;
            after_move = first;
        }
        task.add_moves(model, after_move)?;
        task.add_goal(model)?;
        Ok(task)
    }

    /// The values that `var` can have where `rule` applies.
    pub fn possible(&self, rule: &Move, var: VarId) -> ValueSet {
        let tested = rule.condition.values_of(var).cloned();
        tested.unwrap_or_else(|| ValueSet::range(0..self.domains[var]))
    }

    fn new_phase(&mut self) -> Value {
        self.domains[self.phase] += 1;
        self.domains[self.phase] - 1
    }

    fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.work += work;
        self.meter.spend(work.min(MOST_WORK) * 5)?;
        (self.work <= MOST_WORK).then_some(()).ok_or(Stop::TooLarge)
    }

    fn add(&mut self, purpose: Purpose, rule: Move) -> Result<(), Stop> {
        let parts = rule.condition.tests().len() + rule.effects.len();
        self.memory.grow(2 * size_of::<Action>() + 160 * parts)?;
        self.actions.push(Action { purpose, rule });
        (self.actions.len() <= MAX_ACTIONS)
            .then_some(())
            .ok_or(Stop::TooLarge)
    }

    fn add_moves(&mut self, model: &Model, after_move: Value) -> Result<(), Stop> {
        let continued = model.moves.iter().flat_map(|rule| &rule.run.continues);
        let mut keys: BTreeMap<RunKey, Value> = continued.map(|&key| (key, READY)).collect();
        for (number, state) in (1..).zip(keys.values_mut()) {
            *state = number;
            let mut end = free_move();
            end.change(self.run, number, READY);
            self.add(Purpose::EndRun, end)?;
        }
        self.domains[self.run] += keys.len() as u32;
        for (id, rule) in model.moves.iter().enumerate() {
            let ends = rule.run.ends.and_then(|key| keys.get(&key));
            let continues = rule.run.continues.iter().map(|key| keys[key]);
            for before in rule.run.opens.then_some(READY).into_iter().chain(continues) {
                let (mut rule, mut purpose) = (rule.clone(), Purpose::Move(id));
                if rule.free {
                    rule.cost = Expr::constant(0);
                }
                if before != READY {
                    (rule.cost, purpose) = (Expr::constant(0), Purpose::Continue(id));
                }
                if !keys.is_empty() {
                    rule.change(self.run, before, ends.copied().unwrap_or(READY));
                }
                rule.change(self.phase, READY, after_move);
                self.add_cases(purpose, &rule)?;
            }
        }
        Ok(())
    }

    /// Splits `rule` on one variable after another until each case is a ground action.
    fn add_cases(&mut self, purpose: Purpose, rule: &Move) -> Result<(), Stop> {
        let mut pending = vec![simplified(rule)];
        while let Some(mut rule) = pending.pop() {
            let split_on = match pivot(&rule) {
                _ if rule.condition.is_impossible() => continue,
                Some(var) => var,
                None if !self.keep_in_range(&mut rule)? => continue,
                None => match self.few_sources(&rule) {
                    Some(var) => var,
                    None => {
                        self.add(purpose, simplified(&rule))?;
                        continue;
                    }
                },
            };
            let values = self.possible(&rule, split_on);
            let effects = rule.effects.iter().map(|effect| &effect.value);
            let size: u64 = effects.chain(rule.condition.when()).map(Expr::size).sum();
            let size = size + rule.cost.size() + 4 * rule.condition.tests().len() as u64;
            self.spend(u64::from(values.len()).saturating_mul(size + 30))?;
            for value in values.iter() {
                let mut case = rule.clone();
                case.condition.require_value(split_on, value);
                pending.push(simplified(&case));
            }
        }
        Ok(())
    }

    /// Adds tests so that no effect leaves its domain. False if nothing is left, or if the move
    /// is a fault in every position: a solution cannot use it either.
    fn keep_in_range(&mut self, rule: &mut Move) -> Result<bool, Stop> {
        for effect in rule.effects.clone() {
            let domain = 0..i64::from(self.domains[effect.var]);
            let fits = |held| {
                effect
                    .value
                    .eval_with(&|_| held)
                    .is_ok_and(|new| domain.contains(&new))
            };
            match effect.value.only_var() {
                None if fits(0) => {}
                None => return Ok(false),
                Some((source, size)) => {
                    self.spend(u64::from(size).saturating_mul(effect.value.size()))?;
                    let values = (0..size).filter(|&held| fits(held)).collect();
                    rule.condition.require_in(source, values);
                }
            }
        }
        let condition = &rule.condition;
        Ok(condition.when().is_empty() && !condition.is_impossible() && !rule.cost.can_fail())
    }

    /// A variable that an effect reads, if all those have few combinations.
    fn few_sources(&self, rule: &Move) -> Option<VarId> {
        let sources = rule
            .effects
            .iter()
            .filter_map(|effect| effect.value.only_var());
        let sizes: BTreeMap<VarId, u64> = sources
            .map(|(var, _)| (var, self.possible(rule, var).len().into()))
            .collect();
        let combinations = sizes.values().copied().fold(1, u64::saturating_mul);
        sizes
            .into_keys()
            .next()
            .filter(|_| combinations <= MOST_COMBINATIONS)
    }

    fn add_goal(&mut self, model: &Model) -> Result<(), Stop> {
        let is_facts = |goal: &Condition| {
            let mut tests = goal.tests().iter();
            goal.when().is_empty() && tests.all(|test| test.values.single().is_some())
        };
        if let [goal] = &model.goals[..]
            && is_facts(goal)
        {
            self.goal = goal.clone();
            self.goal.require_value(self.phase, READY);
            return Ok(());
        }
        let done = self.new_phase();
        self.goal.require_value(self.phase, done);
        for goal in &model.goals {
            let tests = goal.tests().iter();
            let tests = tests
                .map(|test| Expr::is_in(test.var, model.domains[test.var], test.values.clone()));
            let holds = Expr::all(tests.chain(goal.when().iter().cloned()));
            self.check(holds, (READY, done), Purpose::CheckGoal)?;
        }
        Ok(())
    }

    /// Adds free actions that lead from one phase to another exactly where `test` holds.
    fn check(
        &mut self,
        test: Expr,
        (from, to): (Value, Value),
        purpose: Purpose,
    ) -> Result<(), Stop> {
        let mut phases = HashMap::from([(Expr::constant(1), to)]);
        if test.as_const() == Some(1) {
            let mut pass = free_move();
            pass.change(self.phase, from, to);
            return self.add(purpose, pass);
        }
        let mut pending = vec![(test, from)];
        while let Some((test, phase)) = pending.pop() {
            let Some(&var) = test.vars().first() else {
                continue;
            };
            for value in 0..self.domains[var] {
                self.spend(2 * test.size())?;
                let rest = test.assuming(&|read| (read == var).then_some(value));
                let next = match phases.get(&rest) {
                    Some(&next) => next,
                    None if rest.bounds().1 == 0 => continue,
                    None => {
                        self.memory.grow(64 + 8 * rest.size() as usize)?;
                        let next = self.new_phase();
                        phases.insert(rest.clone(), next);
                        pending.push((rest, next));
                        next
                    }
                };
                let mut step = free_move();
                step.condition.require_value(var, value);
                step.change(self.phase, phase, next);
                self.add(purpose, step)?;
            }
        }
        Ok(())
    }
}
