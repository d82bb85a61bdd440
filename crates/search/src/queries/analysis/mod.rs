//! Every reachable position's distance to the goal, and what a designer wants to know of them.

mod shortest;

pub use shortest::Fraction;

use crate::portfolio::Searcher;
use crate::{Halt, Limit, tuning};
use fewest_model::{Cost, Fault, Interpreter, Model, Position, Step};
use fewest_task::reports::answer::Exploration;
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::Event;
use fewest_task::resources::budget::Reservation;
use fewest_task::store::{Distance, Graph, Node, Rules};
use fewest_task::{Keep, Symmetry};
use num_bigint::BigUint;
use shortest::ShortestSolutions;
use std::collections::BTreeMap;
use std::sync::Arc;

const EXAMPLES: usize = 4;
/// An entry of a half-full map, and the size of a layer.
const BYTES_PER_DISTANCE: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    pub exploration: Exploration,
    /// `None` when a limit was met, which `exploration` names.
    pub survey: Option<Survey>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survey {
    /// How many positions lie at each least cost from a goal. No entry is zero.
    pub by_distance: BTreeMap<Cost, BigUint>,
    /// Positions that cannot reach a goal.
    pub dead_ends: BigUint,
    /// `None` when no goal can be reached.
    pub hardest: Option<Hardest>,
    /// The least cost of a solution.
    pub cost: Option<Cost>,
    /// Each step from the start, and the least cost of a solution that begins with it.
    /// Empty if the start is a goal.
    pub first_moves: Vec<(Step, Option<Cost>)>,
    /// How many shortest solutions there are.
    pub solutions: BigUint,
    /// The positions between the start and the end that every shortest solution passes through,
    /// in order, each with the cost of getting there.
    pub bottlenecks: Vec<(Cost, Position)>,
    /// The chance that a player who picks among next positions at random plays a shortest solution.
    pub chance: Fraction,
}

/// The positions farthest from a goal, of those that can reach one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hardest {
    pub cost: Cost,
    pub count: BigUint,
    /// A few of them. In a large space, no two are mirror images.
    pub examples: Vec<Position>,
}

pub fn analyze(model: &Model, searcher: &Searcher) -> Result<Analysis, Fault> {
    let mut graph = None;
    let surveyed = build(model, &mut graph, searcher).and_then(|graph| survey(graph, searcher));
    let (survey, stopped) = match surveyed {
        Ok(survey) => (Some(survey), None),
        Err(Halt::Limit(limit)) => (None, Some(limit)),
        Err(Halt::Fault(fault)) => return Err(fault),
    };
    let sizes = |graph: Graph| graph.layers().map(|layer| graph.size(layer)).collect();
    let layers = graph.map(sizes).unwrap_or_default();
    Ok(Analysis {
        exploration: Exploration { layers, stopped },
        survey,
    })
}

/// Builds the whole graph in `slot`, where as much as was built remains after a halt.
fn build<'a>(
    model: &Model,
    slot: &'a mut Option<Graph>,
    searcher: &Searcher,
) -> Result<&'a Graph, Halt> {
    let mut rules = Rules::from_start(model, searcher.engine, searcher)?;
    rules.past_goals = true;
    let machine = Arc::clone(&rules.machine);
    // Where memory is short symmetry may be what makes it fit.
    let most_without_symmetry = match searcher.engine {
        Engine::Reference => usize::MAX,
        _ if searcher.eager => 0,
        _ => tuning::MOST_WITHOUT_SYMMETRY.min(searcher.memory() / 256),
    };
    let mut graph = Graph::new(rules.clone(), machine.start(), searcher)?;
    let mut grown = graph.grow(u64::MAX, most_without_symmetry, searcher);
    if grown == Ok(false) {
        let symmetry = Symmetry::find(&machine, Keep::StartAndGoal, searcher)?;
        if !symmetry.is_trivial() {
            searcher.host.event(Event::Symmetries(symmetry.order()));
            rules.symmetry = Arc::new(symmetry);
            graph = Graph::new(rules, machine.start(), searcher)?;
        }
        grown = graph.grow(u64::MAX, usize::MAX, searcher);
    }
    let graph = slot.insert(graph);
    grown.map(|_| &*graph)
}

fn survey(graph: &Graph, searcher: &Searcher) -> Result<Survey, Halt> {
    let to_goal = graph.costs_to_goal(searcher)?;
    let mut memory = searcher.empty_reservation();
    let mut sizes = sizes_by_distance(graph, &to_goal, &mut memory, searcher)?;
    let dead_ends = sizes.remove(&None).unwrap_or_default();
    let by_distance = sizes
        .into_iter()
        .filter_map(|(cost, size)| Some((cost?, size)));
    let by_distance = BTreeMap::from_iter(by_distance);
    let hardest = by_distance.last_key_value().map(|(&cost, count)| {
        let nodes = graph
            .nodes()
            .filter(|&node| to_goal[node as usize].get() == Some(cost));
        let examples = nodes.take(EXAMPLES).map(|node| graph.position(node));
        Hardest {
            cost,
            count: count.clone(),
            examples: examples.collect(),
        }
    });
    let model = graph.model();
    let finite = |node: Node| to_goal[node as usize].get();
    let cost = graph.find(&model.start).and_then(finite);
    let mut first_moves = Vec::new();
    if cost != Some(0) {
        for step in Interpreter::new(model, searcher.meter()).steps(&model.start)? {
            let rest = graph.find(&step.to).and_then(finite);
            let total = rest.map(|rest| step.cost + rest);
            first_moves.push((step, total));
        }
    }
    let shortest = ShortestSolutions::new(graph, &to_goal);
    let (solutions, chance) = shortest.count_and_chance(searcher)?;
    Ok(Survey {
        by_distance,
        dead_ends,
        hardest,
        cost,
        first_moves,
        solutions,
        bottlenecks: shortest.bottlenecks(searcher)?,
        chance,
    })
}

fn sizes_by_distance(
    graph: &Graph,
    to_goal: &[Distance],
    memory: &mut Reservation,
    searcher: &Searcher,
) -> Result<BTreeMap<Option<Cost>, BigUint>, Limit> {
    const CHUNK: usize = 1 << 12;
    let mut sizes = BTreeMap::<_, BigUint>::new();
    let distance = |&node: &Node| to_goal[node as usize];
    for first in graph.nodes().step_by(CHUNK) {
        searcher.check_now_and_then(first as usize)?;
        memory.resize(sizes.len() * BYTES_PER_DISTANCE)?;
        let mut nodes: Vec<Node> = (first..graph.len() as Node).take(CHUNK).collect();
        nodes.sort_unstable_by_key(distance);
        for alike in nodes.chunk_by(|a, b| distance(a) == distance(b)) {
            *sizes.entry(distance(&alike[0]).get()).or_default() +=
                graph.size(alike.iter().copied());
        }
    }
    Ok(sizes)
}
