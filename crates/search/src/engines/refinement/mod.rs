//! Hierarchical refinement (Knoblock 1994), for puzzles like the Tower of Hanoi, whose parts can be
//! ordered from the most hindered to the least.
//!
//! It solves the puzzle of the first few parts, keeps a corridor of the positions on the best
//! solutions, and adds the next part within that corridor. Each pass keeps a wider one. Only the last
//! level has all the rules, so a corridor may lead nowhere, but no solution is false.

mod pieces;
mod variables;

use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit, Solution, tuning};
use fewest_heuristics::Heuristics;
use fewest_model::Condition;
use fewest_task::key::nth;
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::Work;
use fewest_task::store::{Edges, KeySet, Node, START};
use fewest_task::{Batch, Machine};
use std::sync::Arc;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let hierarchy: Box<dyn Hierarchy> = match variables::Variables::new(problem) {
        Some(variables) => Box::new(variables),
        None => match pieces::Pieces::new(problem)? {
            Some(pieces) => Box::new(pieces),
            None => return Ok(Err(Unfit::Moves)),
        },
    };
    Ok(Ok(Box::new(Refinement {
        problem,
        hierarchy,
        added: 0,
        corridor: None,
        width: tuning::FIRST_CORRIDOR,
        standing: Standing::default(),
    })))
}

/// Ever larger parts of a puzzle. The last is all of it.
trait Hierarchy {
    fn levels(&self) -> usize;

    fn level(&self, index: usize) -> Result<Level, Limit>;

    /// Writes what `key`, of level `index`, is at the level before; false if that has no such key.
    /// `levels` are those two.
    fn coarsen(&self, index: usize, levels: [&Level; 2], key: &[u64], coarse: &mut [u64]) -> bool;

    fn coarsening_work(&self) -> Work {
        0
    }
}

struct Level {
    machine: Machine,
    start: Vec<u64>,
    /// It has only tests.
    goal: Condition,
}

struct Refinement<'a> {
    problem: &'a Problem<'a>,
    hierarchy: Box<dyn Hierarchy + 'a>,
    /// How many levels this pass has solved, and the last of them with its corridor.
    added: usize,
    corridor: Option<(Level, KeySet)>,
    width: usize,
    standing: Standing,
}

impl Refinement<'_> {
    /// Every position of `level` that lies over the corridor, and its steps; `None` if they are far
    /// more than those of the corridor.
    fn explore(&mut self, level: &Level) -> Result<Option<(KeySet, Edges)>, Halt> {
        let (context, machine) = (self.problem.context, &level.machine);
        let words = machine.words();
        let mut keys = KeySet::new(words, context)?;
        let mut edges = Edges::new(self.problem.has_unit_costs, context)?;
        let (mut expander, mut batch) = (machine.expander(context), Batch::default());
        let work_each = 2 * tuning::WORK_PER_STORED_POSITION + self.hierarchy.coarsening_work();
        let below = self.corridor.as_ref().map_or(0, |it| it.1.len());
        keys.insert_all(&level.start, &mut Vec::new())?;
        self.standing.work += 20 * machine.size();
        while let sources @ [_, ..] = &keys.keys()[edges.closed_nodes() * words..] {
            context.check()?;
            if keys.len() > tuning::LEVEL_GROWTH * below.max(self.width) {
                return Ok(None);
            }
            let sources = sources[..sources.len().min(256 * words)].to_vec();
            expander.expand_with_costs(&sources, &mut batch)?;
            self.standing.work += work_each * batch.costs.len() as Work;
            if let Some((coarser, corridor)) = &self.corridor {
                let (fine, mut coarse) = (batch.keys.clone(), coarser.start.clone());
                batch.retain(|index, _| {
                    let key = nth(&fine, words, index);
                    (self.hierarchy).coarsen(self.added, [coarser, level], key, &mut coarse)
                        && corridor.find(&coarse).is_some()
                });
            }
            edges.add_batch(sources.len() / words, &batch, &mut keys)?;
        }
        Ok(Some((keys, edges)))
    }

    /// Adds a level, and gives the keys of a cheapest way to its goal, if there is one.
    fn refine(&mut self) -> Result<Option<Vec<u64>>, Halt> {
        let (context, level) = (self.problem.context, self.hierarchy.level(self.added)?);
        let Some((keys, edges)) = self.explore(&level)? else {
            return Ok(None);
        };
        self.added += 1;
        let machine = &level.machine;
        let mut position = machine.unpack(&level.start);
        let is_goal = |&node: &Node| {
            let key = keys.key(node as usize);
            if machine.has_fields() {
                let mut tests = level.goal.tests().iter();
                return tests.all(|test| test.values.contains(machine.layout.read(key, test.var)));
            }
            machine.unpack_into(key, &mut position);
            level.goal.holds(&position) == Ok(true)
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
        let _memory = context.reserve(count * (8 + 16 * machine.words()))?;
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
        let mut corridor = KeySet::new(machine.words(), context)?;
        corridor.insert_all(&path, &mut Vec::new())?;
        corridor.insert_all(&keys_of(&mut best.into_iter()), &mut Vec::new())?;
        self.corridor = Some((level, corridor));
        self.standing.searched += count as u64;
        Ok(Some(path))
    }

    /// `path` has keys of the last level, which may be packed in another way than the task's.
    fn solution(&self, mut path: Vec<u64>) -> Result<Solution, Halt> {
        let whole = self.problem.machine();
        if let Some((Level { machine, .. }, _)) = &self.corridor
            && !Arc::ptr_eq(&machine.layout, &whole.layout)
        {
            let keys = path.chunks_exact(machine.words());
            path = keys
                .flat_map(|key| whole.pack(&machine.unpack(key)))
                .collect();
        }
        self.problem.solution_along(&path)
    }
}

impl SearchEngine for Refinement<'_> {
    fn method(&self) -> Method {
        Method::Refinement
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let Problem { context, .. } = self.problem;
        while self.standing.work < turn.until {
            if self.corridor.as_ref().map_or(0, |it| it.1.len())
                * (200 + 8 * self.hierarchy.levels())
                > context.memory() / 4
            {
                return Ok(Status::Withdrawn);
            }
            match self.refine()? {
                Some(_) if self.added < self.hierarchy.levels() => continue,
                Some(path) => turn.incumbent.offer(self.solution(path)?),
                None => {}
            }
            // A corridor that is not full held all there is.
            if self
                .corridor
                .take()
                .is_none_or(|(_, corridor)| corridor.len() < self.width)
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
