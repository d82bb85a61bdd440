//! Shortens the best solution by the cheapest way through the positions around it: plan
//! neighbourhood graph search (Nakhost and Müller 2010). It cuts loops, and re-solves every window
//! at once.

mod vicinity;

use super::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Solution, tuning};
use fewest_heuristics::Heuristics;
use fewest_task::key::nth;
use fewest_task::reports::event::Method;
use fewest_task::resources::budget::Work;
use fewest_task::store::{Edges, KeySet, Node, START};
use fewest_task::{Batch, Encoding, PieceLists, Positions, Transitions};
use std::sync::Arc;
use vicinity::Vicinity;

/// Positions that a thread expands at a time, and jobs in one wave.
const JOB: usize = 128;
const WAVE: usize = 32;
/// Of the pieces that may stray. Each is a look-up for every successor.
const MOST_CHOICES: usize = 512;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let space = problem.plain_space(false)?;
    Ok(Ok(Box::new(Neighbourhood {
        problem,
        space,
        size: 4,
        strays: 1,
        last_cost: 0,
        work_each: tuning::WORK_PER_GRAPH_POSITION,
        standing: Standing::default(),
    })))
}

struct Neighbourhood<'a> {
    problem: &'a Problem<'a>,
    space: Arc<dyn Transitions + 'a>,
    /// How many positions to take in for each of the solution's, and the work that each last took.
    size: usize,
    work_each: Work,
    /// How many pushed pieces may be out of step with the solution at once.
    strays: usize,
    /// Of the solution as it last left it.
    last_cost: fewest_model::Cost,
    standing: Standing,
}

/// The pieces, if a walker pushes them and `strays` of them are few enough to choose.
fn pushed_pieces(space: &dyn Transitions, strays: usize) -> Option<&PieceLists> {
    let Encoding::Listed(lists) = space.encoding() else {
        return None;
    };
    let are_few =
        strays + 1 < lists.fields.len() && Vicinity::choices(lists, strays) <= MOST_CHOICES;
    (lists.pieces.walker.is_some() && are_few).then_some(lists)
}

impl Neighbourhood<'_> {
    /// Breadth first from all of `best` at once, until there are about `wanted` positions.
    fn surroundings(
        &mut self,
        best: &Solution,
        wanted: usize,
        heuristics: &Heuristics,
    ) -> Result<(KeySet, Edges), Halt> {
        let (context, machine, space) =
            (self.problem.context, self.problem.machine(), &*self.space);
        // Only pushes often lead to dead ends, and an estimate costs more than a position.
        let has_walker = self.problem.has_walker()?;
        let words = space.words();
        let (mut keys, mut edges) = (KeySet::new(words, context)?, Edges::new(false, context)?);
        for position in &best.path {
            keys.insert_all(
                &space.key(&machine.pack(position), context),
                &mut Vec::new(),
            )?;
        }
        // Each step of the solution itself must be in the graph.
        let seeds = keys.len();
        let lists = pushed_pieces(space, self.strays);
        let choices = lists.map_or(0, |lists| Vicinity::choices(lists, self.strays));
        let _memory = context.reserve(24 * seeds * choices)?;
        let vicinity = lists.map(|lists| Vicinity::new(lists, keys.keys(), self.strays));
        while edges.closed_nodes() < keys.len()
            && (edges.closed_nodes() < seeds || keys.len() < wanted)
        {
            let (open, branching) = (
                &keys.keys()[edges.closed_nodes() * words..],
                1 + edges.len() / edges.closed_nodes().max(1),
            );
            let size = if edges.closed_nodes() == 0 {
                1
            } else {
                (JOB * 8 / branching).clamp(1, JOB)
            };
            let jobs = Vec::from_iter(
                open.chunks(size * words)
                    .take((wanted / 8 / size / branching).clamp(1, WAVE)),
            );
            let expansions = context.run_jobs(jobs.len(), |job| {
                context.check()?;
                let mut batch = Batch::default();
                let mut work = space.generator(context).expand(jobs[job], &mut batch)?;
                if let Some(vicinity) = &vicinity {
                    let all = batch.keys.clone();
                    work += (batch.costs.len() * (4 + choices / 2)) as Work;
                    batch.retain(|index, _| vicinity.contains(nth(&all, words, index)));
                }
                let positions = Positions {
                    keys: &batch.keys,
                    encoding: space.encoding(),
                };
                if let Some(bound) = heuristics.bound().filter(|_| has_walker) {
                    let estimates = bound.estimates(positions, context)?;
                    work += estimates.len() as Work * bound.work(positions.encoding);
                    batch.retain(|index, _| !estimates[index].is_dead_end());
                }
                Ok::<_, Halt>((jobs[job].len() / words, batch, work))
            });
            for expansion in expansions {
                let (sources, batch, work) = expansion?;
                self.standing.work +=
                    work + batch.costs.len() as Work * tuning::WORK_PER_GRAPH_STEP;
                edges.add_batch(sources, &batch, &mut keys)?;
            }
        }
        Ok((keys, edges))
    }

    /// The cheapest solution in a graph, unless pruning has left none.
    fn cheapest(&self, keys: &KeySet, edges: &Edges) -> Result<Option<Solution>, Halt> {
        let (context, count) = (self.problem.context, keys.len());
        let (mut generator, mut goals) = (self.space.generator(context), Vec::new());
        for node in 0..count {
            context.check_now_and_then(node)?;
            goals.extend(generator.is_goal(keys.key(node))?.then_some(node as Node));
        }
        let to_goal =
            edges
                .reversed(count, context)?
                .costs_from(goals.into_iter(), count, context)?;
        let chain = Vec::from_iter(
            edges
                .cheapest_way(START, &to_goal)
                .flat_map(|node| keys.key(node as usize))
                .copied(),
        );
        to_goal[START as usize]
            .get()
            .is_some()
            .then(|| self.space.solution(self.problem.start, &chain, context))
            .transpose()
    }
}

impl SearchEngine for Neighbourhood<'_> {
    fn method(&self) -> Method {
        Method::Neighbourhood
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        while let Some(best) = &turn.incumbent.best
            && let (length, cost, before) = (best.path.len(), best.cost, self.standing.work)
            && before + (self.size * length) as Work * self.work_each <= turn.until
        {
            if self.size * length * (96 + 16 * self.space.words())
                > self.problem.context.memory() / 8
            {
                return Ok(Status::Withdrawn);
            }
            if cost != self.last_cost {
                self.strays = 1;
            }
            let (keys, edges) = self.surroundings(best, self.size * length, turn.heuristics)?;
            self.standing.work += keys.len() as Work * tuning::WORK_PER_GRAPH_POSITION;
            self.work_each = (self.standing.work - before) / keys.len() as Work;
            self.cheapest(&keys, &edges)?
                .into_iter()
                .for_each(|solution| turn.incumbent.offer(solution));
            self.last_cost = turn.incumbent.cost();
            let is_whole = edges.closed_nodes() == keys.len();
            if is_whole && pushed_pieces(&*self.space, self.strays).is_none() {
                return Ok(Status::Withdrawn);
            }
            // Small gains are better bought with a wider look.
            if is_whole {
                self.strays += usize::from(turn.incumbent.cost() == cost);
            } else if turn.incumbent.cost() + cost / 64 >= cost {
                self.size = 3 * self.size.max(keys.len() / length);
            }
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
