//! Hierarchical refinement (Knoblock 1994), for puzzles like the Tower of Hanoi: each move changes
//! one variable, and the variables can be ordered so that none is hindered by an earlier one.
//!
//! It solves the puzzle of the first few variables, keeps a corridor of the positions on the best
//! solutions, and adds the next variable within that corridor. Each pass keeps a wider one.

use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::heuristics::Heuristics;
use crate::key::nth;
use crate::reports::event::{Method, Unfit};
use crate::resources::budget::Work;
use crate::store::{Edges, KeySet, Node, START};
use crate::task::{Action, Batch, Ground, Machine, Rule, tests_on};
use crate::{Halt, Limit, tuning};
use fewest_model::{Condition, VarId};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let Some(machine) = problem.machine().ground() else {
        return Ok(Err(Unfit::Moves));
    };
    let is_simple = |Rule { action, .. }: &Rule| {
        matches!(action.writes[..], [(var, ref write)] if !action.is_computed() && write.source(var).is_none_or(|source| source == var))
            && action.condition.when().is_empty()
            && action.cost.as_const().is_some()
    };
    let model = machine.model();
    let is_plain =
        !machine.has_compound_steps() && model.never.is_empty() && model.interchangeable.is_empty();
    let Some(order) = (is_plain && machine.rules.iter().all(is_simple))
        .then(|| causal_order(&machine))
        .flatten()
    else {
        return Ok(Err(Unfit::Moves));
    };
    let Some(goal) = problem
        .task
        .plain_goals()
        .iter()
        .find(|goal| goal.when().is_empty())
        .cloned()
    else {
        return Ok(Err(Unfit::Goals));
    };
    Ok(Ok(Box::new(Refinement {
        problem,
        machine,
        order,
        goal,
        added: 0,
        corridor: None,
        width: tuning::FIRST_CORRIDOR,
        standing: Standing::default(),
    })))
}

/// The variables, each before those that its moves test; `None` if there is no such order.
fn causal_order(machine: &Ground) -> Option<Vec<VarId>> {
    let vars = machine.model().domains.len();
    let (mut tested, mut testers) = (vec![BTreeSet::new(); vars], vec![0; vars]);
    for Rule { action, .. } in machine.rules {
        let var = action.writes[0].0;
        for test in action
            .condition
            .tests()
            .iter()
            .filter(|test| test.var != var)
        {
            testers[test.var] += usize::from(tested[var].insert(test.var));
        }
    }
    let (mut order, mut done) = (
        Vec::from_iter((0..vars).filter(|&var| testers[var] == 0)),
        0,
    );
    while let Some(&var) = order.get(done) {
        done += 1;
        for &other in &tested[var] {
            testers[other] -= 1;
            order.extend((testers[other] == 0).then_some(other));
        }
    }
    (order.len() == vars).then_some(order)
}

struct Refinement<'a> {
    machine: Ground<'a>,
    problem: &'a Problem<'a>,
    order: Vec<VarId>,
    goal: Condition,
    /// How many of `order` the corridor is over. The others keep their values from the start.
    added: usize,
    corridor: Option<KeySet>,
    width: usize,
    standing: Standing,
}

impl Refinement<'_> {
    /// The moves of `vars`, whatever the others hold.
    fn projected(&self, vars: &[VarId]) -> Result<Machine, Limit> {
        let machine = self.machine;
        let project = |rule: &Rule| {
            let condition = tests_on(&rule.action.condition, |var| vars.contains(&var));
            Rule::single(Action {
                condition,
                ..rule.action.clone()
            })
        };
        let rules = machine
            .rules
            .iter()
            .filter(|rule| vars.contains(&rule.action.writes[0].0))
            .map(project);
        Machine::with_rules(
            Arc::clone(&machine.model),
            Arc::clone(&machine.layout),
            rules.collect(),
            self.problem.context,
        )
    }

    /// Every position of the next level whose earlier variables lie in the corridor, and its steps.
    fn explore(&mut self) -> Result<(KeySet, Edges), Halt> {
        let Problem {
            context,
            start,
            has_unit_costs,
            ..
        } = *self.problem;
        let machine = self.projected(&self.order[..=self.added])?;
        let (field, words) = (
            machine.layout.fields[self.order[self.added]],
            machine.words(),
        );
        let (mut keys, mut edges) = (
            KeySet::new(words, context)?,
            Edges::new(has_unit_costs, context)?,
        );
        let (mut expander, mut batch) = (machine.expander(context), Batch::default());
        keys.insert_all(start, &mut Vec::new())?;
        while let sources @ [_, ..] = &keys.keys()[edges.closed_nodes() * words..] {
            context.check()?;
            let sources = sources[..sources.len().min(256 * words)].to_vec();
            expander.expand_with_costs(&sources, &mut batch)?;
            self.standing.work += 2 * tuning::WORK_PER_STORED_POSITION * batch.costs.len() as Work;
            if let Some(corridor) = &self.corridor {
                let mut coarse = batch.keys.clone();
                coarse
                    .chunks_exact_mut(words)
                    .for_each(|key| field.set(key, field.get(start)));
                batch.retain(|index, _| corridor.find(nth(&coarse, words, index)).is_some());
            }
            edges.add_batch(sources.len() / words, &batch, &mut keys)?;
        }
        self.standing.work += 20 * machine.size();
        Ok((keys, edges))
    }

    /// Adds a variable, and gives the keys of a cheapest way to the goal so far, if there is one.
    fn refine(&mut self) -> Result<Option<Vec<u64>>, Halt> {
        let (context, layout) = (self.problem.context, &self.problem.machine().layout);
        let (keys, edges) = self.explore()?;
        self.added += 1;
        let tests = Vec::from_iter(
            self.goal
                .tests()
                .iter()
                .filter(|test| self.order[..self.added].contains(&test.var)),
        );
        let is_goal = |&node: &Node| {
            tests.iter().all(|test| {
                test.values
                    .contains(layout.read(keys.key(node as usize), test.var))
            })
        };
        let (nodes, count) = (0..keys.len() as Node, keys.len());
        let to_goal = edges.reversed(count, context)?.costs_from(
            nodes.clone().filter(is_goal),
            count,
            context,
        )?;
        if to_goal[START as usize].get().is_none() {
            return Ok(None);
        }
        let from_start = edges.costs_from([START].into_iter(), count, context)?;

        let keys_of = |nodes: &mut dyn Iterator<Item = Node>| {
            Vec::from_iter(nodes.flat_map(|node| keys.key(node as usize)).copied())
        };
        let _memory = context.reserve(count * (8 + 16 * layout.words))?;
        let (path, mut best) = (
            keys_of(&mut edges.cheapest_way(START, &to_goal)),
            Vec::from_iter(nodes),
        );
        if count > self.width {
            best.select_nth_unstable_by_key(self.width, |&node| {
                (from_start[node as usize].then(to_goal[node as usize]), node)
            });
            best.truncate(self.width);
        }
        let mut corridor = KeySet::new(layout.words, context)?;
        corridor.insert_all(&path, &mut Vec::new())?;
        corridor.insert_all(&keys_of(&mut best.into_iter()), &mut Vec::new())?;
        self.corridor = Some(corridor);
        self.standing.searched += count as u64;
        Ok(Some(path))
    }
}

impl SearchEngine for Refinement<'_> {
    fn method(&self) -> Method {
        Method::Refinement
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let Problem { context, .. } = self.problem;
        while self.standing.work < turn.until {
            if self.corridor.as_ref().map_or(0, KeySet::len) * (200 + 8 * self.order.len())
                > context.memory() / 4
            {
                return Ok(Status::Withdrawn);
            }
            match self.refine()? {
                Some(_) if self.added < self.order.len() => continue,
                Some(path) => turn.incumbent.offer(self.problem.solution_along(&path)?),
                None => {}
            }
            // A corridor that is not full held all there is.
            if self
                .corridor
                .take()
                .is_none_or(|corridor| corridor.len() < self.width)
            {
                return Ok(Status::Withdrawn);
            }
            (self.added, self.width) = (0, self.width * 3);
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
