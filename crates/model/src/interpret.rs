//! The plain interpreter: the definition of what a model means.

use crate::{Cost, Fault, FaultKind, MAX_STEP_COST, Model, MoveId, Position, Value};
use std::collections::{HashMap, HashSet, VecDeque};

/// What a player counts as one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// One move, or the fewest that make this run.
    pub moves: Vec<MoveId>,
    /// Where it ends, with interchangeable rows left where they are.
    pub to: Position,
    pub cost: Cost,
}

/// What comes of trying one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    Made(Position),
    /// Its condition does not hold.
    Refused,
    /// It would take this variable outside its domain.
    OutOfDomain(crate::VarId),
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

    /// Whether a run between these positions would only pass the turn.
    pub fn is_pass(&self, from: &[Value], to: &[Value]) -> bool {
        let only = |turn| (0..from.len()).all(|var| var == turn || from[var] == to[var]);
        self.turn.is_some_and(only)
    }

    pub fn is_goal(&self, position: &[Value]) -> Result<bool, Fault> {
        for goal in &self.goals {
            if goal.holds(position)? {
                return Ok(true);
            }
        }
        Ok(false)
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

    /// Tries one move, whatever its place in a run.
    pub fn attempt(&self, position: &[Value], id: MoveId) -> Result<Attempt, Fault> {
        Ok(match self.apply(position, id)? {
            Attempt::Made(position) => match self.broken_rule(&position)? {
                Some(rule) => Attempt::Forbidden { rule, position },
                None => Attempt::Made(position),
            },
            failed => failed,
        })
    }

    /// As [`Self::attempt`], without regard to `never`.
    fn apply(&self, position: &[Value], id: MoveId) -> Result<Attempt, Fault> {
        let rule = &self.moves[id];
        if !rule.condition.holds(position)? {
            return Ok(Attempt::Refused);
        }
        let mut next = position.to_vec();
        for effect in &rule.effects {
            match Value::try_from(effect.value.eval(position)?) {
                Ok(value) if value < self.domains[effect.var] => next[effect.var] = value,
                _ => return Ok(Attempt::OutOfDomain(effect.var)),
            }
        }
        Ok(Attempt::Made(next))
    }

    /// What a step that begins with move `id` costs.
    pub fn cost(&self, position: &[Value], id: MoveId) -> Result<Cost, Fault> {
        let cost = &self.moves[id].cost;
        match Cost::try_from(cost.eval(position)?) {
            Ok(value @ 1..=MAX_STEP_COST) => Ok(value),
            _ => Err(Fault {
                kind: FaultKind::BadCost,
                site: cost.site(),
            }),
        }
    }

    /// The cheapest step to each other position, in a fixed order: fewest moves, then move order.
    pub fn steps(&self, position: &[Value]) -> Result<Vec<Step>, Fault> {
        let here = self.canonical(position);
        let mut steps: Vec<Step> = Vec::new();
        let mut index_of = HashMap::new();
        for step in self.all_runs(position)? {
            let to = self.canonical(&step.to);
            if to == here {
                continue;
            }
            let index = *index_of.entry(to).or_insert(steps.len());
            match steps.get_mut(index) {
                None => steps.push(step),
                Some(kept) if step.cost < kept.cost => *kept = step,
                Some(_) => {}
            }
        }
        Ok(steps)
    }

    /// Every step but a pass, before those that end alike are merged or those that change nothing
    /// dropped.
    pub fn all_runs(&self, position: &[Value]) -> Result<Vec<Step>, Fault> {
        let mut queue = VecDeque::new();
        for id in (0..self.moves.len()).filter(|&id| self.moves[id].run.opens) {
            if let Attempt::Made(to) = self.attempt(position, id)? {
                let cost = self.cost(position, id)?;
                let moves = vec![id];
                queue.push_back((self.moves[id].run.ends, Step { moves, to, cost }));
            }
        }
        let mut runs = Vec::new();
        let mut extended = HashSet::new();
        while let Some((ends, step)) = queue.pop_front() {
            if let Some(key) = ends
                && extended.insert((key, step.cost, step.to.clone()))
            {
                for (id, rule) in self.moves.iter().enumerate() {
                    if rule.run.continues.contains(&key)
                        && let Attempt::Made(to) = self.attempt(&step.to, id)?
                    {
                        let moves = [&step.moves[..], &[id]].concat();
                        let cost = step.cost;
                        queue.push_back((rule.run.ends, Step { moves, to, cost }));
                    }
                }
            }
            runs.extend((!self.is_pass(position, &step.to)).then_some(step));
        }
        Ok(runs)
    }

    /// The steps to a position whose canonical form is `wanted`, in a model without runs.
    fn moves_to(&self, here: &[Value], wanted: &[Value]) -> Result<Vec<Step>, Fault> {
        let mut steps = Vec::new();
        for id in (0..self.moves.len()).filter(|&id| self.moves[id].run.opens) {
            if let Attempt::Made(to) = self.apply(here, id)?
                && self.canonical(&to) == wanted
                && self.broken_rule(&to)?.is_none()
                && !self.is_pass(here, &to)
            {
                let (moves, cost) = (vec![id], self.cost(here, id)?);
                steps.push(Step { moves, to, cost });
            }
        }
        Ok(steps)
    }

    /// The steps that lead from `start` along `path`, which begins with `start` and may give
    /// interchangeable rows in any order. `None` unless it is legal and first meets a goal at its end.
    pub fn replay(&self, start: &[Value], path: &[Position]) -> Result<Option<Vec<Step>>, Fault> {
        let Some((first, rest)) = path.split_first() else {
            return Ok(None);
        };
        if self.canonical(first) != self.canonical(start) {
            return Ok(None);
        }
        let mut steps: Vec<Step> = Vec::with_capacity(rest.len());
        let has_runs = self.has_runs();
        for next in rest {
            let here = steps.last().map_or(start, |step| &step.to);
            let wanted = self.canonical(next);
            if self.is_goal(here)? || wanted == self.canonical(here) {
                return Ok(None);
            }
            let runs = match has_runs {
                true => self.all_runs(here)?,
                false => self.moves_to(here, &wanted)?,
            };
            let matching = runs
                .into_iter()
                .filter(|step| self.canonical(&step.to) == wanted);
            match matching.min_by_key(|step| step.cost) {
                Some(step) => steps.push(step),
                None => return Ok(None),
            }
        }
        let end = steps.last().map_or(start, |step| &step.to);
        Ok(self.is_goal(end)?.then_some(steps))
    }
}
