//! A drag across several cells, where each cell is a move of its own.

use super::offer;
use crate::{Error, Session};
use fewest_model::Step;
use fewest_scene::{Departure, Motion, Scene, Spot};
use std::collections::{HashSet, VecDeque};

/// How many places of the piece are tried.
const MOST_PLACES: usize = 200;

/// Takes the piece on `from` to the cell or through the gate `to`, by the fewest steps that move
/// nothing else, and says whether there was such a way.
/// A block that would overhang the edge stops where it covers `to`.
pub fn follow(session: &mut Session, from: Spot, to: Spot) -> Result<bool, Error> {
    let rules = session.puzzle().inner().clone();
    let (Scene::Board(board), Spot::Place(from)) = (rules.scene(session.state()), from) else {
        return Ok(false);
    };
    let (to, gate) = match to {
        Spot::Place(cell) => (cell, None),
        Spot::Gate { cell, .. } => (cell, Some(to)),
        _ => return Ok(false),
    };
    if from.max(to) >= board.contents.len() {
        return Ok(false);
    }
    let (layout, extent) = (&board.layout, board.extent(from));
    let (first, end) = (extent[0], board.dragged_to(from, to));
    let has_arrived = |at| match end {
        _ if gate.is_some() => false,
        Some(end) => at == end,
        None => (extent.iter()).any(|&cell| layout.shifted(cell, first, at) == Some(to)),
    };
    let are_neighbours = |a: usize, b: usize| {
        let (a, b) = (&layout.cells[a], &layout.cells[b]);
        a.row.abs_diff(b.row) + a.column.abs_diff(b.column) == 1
    };
    let mut reached = HashSet::from([first]);
    let name = |cell: usize| layout.cells[cell].name.as_str();
    let start = (
        first,
        session.clone(),
        Vec::<Step>::new(),
        vec![name(first)],
    );
    let mut frontier = VecDeque::from([start]);
    while let Some((at, game, way, mut visited)) = frontier.pop_front()
        && reached.len() < MOST_PLACES
    {
        // Two ways out lead to one position, so only one of them is among the steps on offer.
        let steps = match gate {
            Some(_) if !game.is_solved() => offer::openings(&game)?,
            _ => offer::steps(&game)?,
        };
        for (_, step) in steps {
            let Motion::Board {
                routes,
                changed,
                departures,
                ..
            } = rules.motion(game.state(), &step)
            else {
                continue;
            };
            let passes = |leaving: &Departure| {
                leaving.route[0] == at
                    && gate.is_some_and(|it| layout.gates_of(leaving).contains(&it))
            };
            if departures.iter().any(passes) {
                visited.push("out");
                return finish(session, &visited, [way, vec![step]].concat());
            }
            let next = match (&routes[..], changed.is_empty()) {
                ([route], true) if route.len() == 2 && route[0] == at => route[1],
                _ => continue,
            };
            if !are_neighbours(at, next) || !reached.insert(next) {
                continue;
            }
            let way = [&way[..], std::slice::from_ref(&step)].concat();
            let visited = [&visited[..], &[name(next)]].concat();
            if has_arrived(next) {
                return finish(session, &visited, way);
            }
            let mut onward = game.clone();
            onward.make(step)?;
            frontier.push_back((next, onward, way, visited));
        }
    }
    Ok(false)
}

/// Makes the steps of `way`. Where moves join into runs, its route says how they do.
fn finish(session: &mut Session, route: &[&str], way: Vec<Step>) -> Result<bool, Error> {
    let end = |steps: &[Step]| steps.last().map(|step| step.to.clone());
    let runs = (session.puzzle().model().has_runs()).then(|| session.read(&route.join("-")).ok());
    let runs = runs.flatten().filter(|runs| end(runs) == end(&way));
    (runs.unwrap_or(way).into_iter()).try_for_each(|step| session.advance(step))?;
    Ok(true)
}
