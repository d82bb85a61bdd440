//! Every position of a small puzzle in one picture.

use super::gauge::Gauge;
use super::{Artist, Undrawn, translated};
use crate::{Error, Solver, Words, answers::phrases, words};
use fewest_draw::{Drawing, Edge, Node, Role};
use fewest_search::Halt;

/// A graph of more positions than this is a tangle.
const MOST_NODES: usize = 300;

pub(super) fn graph(
    artist: &Artist,
    solver: &Solver,
    gauge: &mut Gauge,
) -> Result<Drawing, Undrawn> {
    artist.puzzle.check_nothing_hidden()?;
    let (rules, model) = (artist.puzzle.inner(), artist.puzzle.model());
    let diagram = match fewest_search::diagram(model, MOST_NODES, &solver.budget()) {
        Ok(diagram) => diagram.ok_or_else(too_many_positions)?,
        Err(Halt::Limit(limit)) => return Err(Undrawn::Stopped(limit)),
        Err(Halt::Fault(fault)) => return Err(artist.puzzle.fault(fault).into()),
    };
    let node = |place: &fewest_search::Place| Node {
        scene: translated(rules.scene(&rules.state(&place.position)), artist.lang),
        depth: place.depth as usize,
        role: match place.to_goal {
            _ if place.on_shortest => Role::Shortest,
            Some(_) => Role::Detour,
            None => Role::DeadEnd,
        },
        caption: artist.say(caption(place.depth, place.to_goal)),
    };
    let edge = |arrow: &fewest_search::Arrow| Edge {
        from: arrow.from,
        to: arrow.to,
        cost: arrow.cost,
        on_shortest: arrow.on_shortest,
    };
    let nodes: Vec<_> = diagram.nodes.iter().map(node).collect();
    let edges: Vec<_> = diagram.edges.iter().map(edge).collect();
    let count = nodes.len();
    let note = match diagram.nodes.first().and_then(|start| start.to_goal) {
        Some(cost) => {
            let least = phrases::cost(cost, model.has_unit_costs());
            words!(
                "{count} positions, by moves from the start. Bold arrows mark the shortest solutions: {least}.",
                "共 {count} 个局面，按离起点的步数排列。粗箭头是最短解：{least}。",
                least
            )
        }
        None => words!(
            "{count} positions, by moves from the start. None is a goal.",
            "共 {count} 个局面，按离起点的步数排列，其中没有目标局面。"
        ),
    };
    let page = artist.page(vec![artist.say(note)]);
    Ok(gauge.run(|meter| page.graph(&nodes, &edges, meter))?)
}

fn caption(depth: u64, to_goal: Option<u64>) -> Words {
    match (depth, to_goal) {
        (0, _) => words!("Start", "起始"),
        (_, Some(0)) => words!("Goal", "目标"),
        (_, Some(cost)) => words!("{cost} to go", "还需 {cost}"),
        (_, None) => words!("dead end", "死局"),
    }
}

fn too_many_positions() -> Error {
    Error::new(words!(
        "this puzzle has more than {MOST_NODES} positions, too many for a graph",
        "这个谜题的局面超过 {MOST_NODES} 个，画不成局面图"
    ))
    .hint(words!(
        "draw a smaller case, or use `fewest export --to dot`",
        "请换一个规模更小的情形，或使用 `fewest export --to dot`"
    ))
}
