//! Shortens the best solution by the cheapest way through the positions around it: plan
//! neighbourhood graph search (Nakhost and Müller 2010). It cuts loops, and re-solves every window
//! at once.

use crate::budget::Work;
use crate::engine::Engine;
use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::event::Method;
use crate::heuristics::Heuristics;
use crate::store::{Graph, Node, Rules, START};
use crate::{Halt, tuning};
use std::sync::Arc;

pub(super) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    Ok(Ok(Box::new(Neighbourhood {
        problem,
        size: 4,
        standing: Standing::default(),
    })))
}

struct Neighbourhood<'a> {
    problem: &'a Problem<'a>,
    /// How many positions to take in for each of the solution's.
    size: usize,
    standing: Standing,
}

impl SearchEngine for Neighbourhood<'_> {
    fn method(&self) -> Method {
        Method::Neighbourhood
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let (context, machine) = (self.problem.context, &self.problem.task.machine);
        let work_each = tuning::WORK_PER_GRAPH_POSITION + 4 * machine.work_per_rule();
        while let Some(best) = &turn.incumbent.best
            && let positions = self.size * best.path.len()
            && self.standing.work + positions as Work * work_each <= turn.until
        {
            if positions * (64 + 16 * machine.words()) > context.memory() / 8 {
                return Ok(Status::Withdrawn);
            }
            let mut graph = Graph::until_goals(
                &Rules::new(Arc::clone(machine), Engine::Auto),
                &best.path,
                context,
            )?;
            // The first layer is whole, so the solution itself is in the graph.
            graph.grow(1, usize::MAX, &context.quiet())?;
            graph.grow(u64::MAX, positions, &context.quiet())?;
            self.standing.work += graph.len() as Work * work_each + 4 * graph.edges().len() as Work;
            let (edges, to_goal) = (graph.edges(), graph.costs_to_goal(context)?);
            // Small gains are better bought with a wider look.
            if to_goal[START as usize] + best.cost / 64 >= best.cost {
                self.size = 3 * self.size.max(graph.len() / best.path.len());
            }
            let next = |&node: &Node| {
                edges
                    .leaving(node)
                    .find(|&edge| edges.is_tight(node, edge, &to_goal))
                    .map(|edge| edges.target(edge))
            };
            turn.incumbent
                .offer(graph.solution(std::iter::successors(Some(START), next)));
            if graph.is_complete() {
                return Ok(Status::Withdrawn);
            }
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
