//! A small puzzle's whole graph as plain data, for drawing.

use crate::Halt;
use crate::portfolio::Searcher;
use fewest_model::{Cost, Model, Position};
use fewest_task::store::{Graph, Node, Rules, START};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    /// Nearest to the start first.
    pub nodes: Vec<Place>,
    /// In order of `from`. A step that can be undone appears in both directions.
    pub edges: Vec<Arrow>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// In canonical form.
    pub position: Position,
    /// The fewest moves from the start.
    pub depth: u64,
    /// The least cost to a goal; `None` at a dead end.
    pub to_goal: Option<Cost>,
    pub on_shortest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrow {
    /// Indices into [`Diagram::nodes`].
    pub from: usize,
    pub to: usize,
    pub cost: Cost,
    pub on_shortest: bool,
}

/// Every position that the start reaches, or `None` if there are more than `max_positions`.
pub fn diagram(
    model: &Model,
    max_positions: usize,
    searcher: &Searcher,
) -> Result<Option<Diagram>, Halt> {
    let mut rules = Rules::from_start(model, searcher.engine, searcher)?;
    rules.past_goals = true;
    let start = rules.machine.start().to_vec();
    let mut graph = Graph::new(rules, &start, searcher)?;
    graph.grow(u64::MAX, max_positions.saturating_add(1), searcher)?;
    if graph.len() > max_positions {
        return Ok(None);
    }
    let (edges, to_goal) = (graph.edges(), graph.costs_to_goal(searcher)?);
    let place_bytes = size_of::<Place>() + size_of_val(&model.start[..]);
    let _memory = searcher.reserve(graph.len() * place_bytes + edges.len() * size_of::<Arrow>())?;
    let tight = |from: Node, edge| edges.is_tight(from, edge, &to_goal);
    let solvable = [START]
        .into_iter()
        .filter(|_| to_goal[START as usize].get().is_some());
    let along_shortest = edges.filtered(tight, searcher)?;
    let along_shortest = along_shortest.moves_from(solvable, graph.len(), searcher)?;
    let mut diagram = Diagram {
        nodes: Vec::with_capacity(graph.len()),
        edges: Vec::with_capacity(edges.len()),
    };
    for (layer, depth) in graph.layers().zip(0..) {
        for node in layer {
            let on_shortest = along_shortest[node as usize].get().is_some();
            diagram.nodes.push(Place {
                position: graph.position(node),
                depth,
                to_goal: to_goal[node as usize].get(),
                on_shortest,
            });
            diagram.edges.extend(edges.leaving(node).map(|edge| Arrow {
                from: node as usize,
                to: edges.target(edge) as usize,
                cost: edges.cost(edge),
                on_shortest: on_shortest && tight(node, edge),
            }));
        }
    }
    Ok(Some(diagram))
}
