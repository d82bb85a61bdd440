//! A drag across several cells, where each cell is a move of its own.

use super::offer;
use crate::{Error, Session};
use fewest_model::Step;
use fewest_scene::{Motion, Scene, Spot};
use std::collections::{HashSet, VecDeque};

/// How many places of the piece are tried.
const MOST_PLACES: usize = 200;

/// Takes the piece on `from` to `to` by the fewest steps that move nothing else, and says whether
/// there was such a way. A block that would overhang the edge stops where it covers `to`.
pub fn follow(session: &mut Session, from: Spot, to: Spot) -> Result<bool, Error> {
    let rules = session.puzzle().inner().clone();
    let (Scene::Board(board), Spot::Place(from), Spot::Place(to)) =
        (rules.scene(session.state()), from, to)
    else {
        return Ok(false);
    };
    if from.max(to) >= board.contents.len() {
        return Ok(false);
    }
    let (layout, extent) = (&board.layout, board.extent(from));
    let (first, end) = (extent[0], board.dragged_to(from, to));
    let has_arrived = |at| match end {
        Some(end) => at == end,
        None => (extent.iter()).any(|&cell| layout.shifted(cell, first, at) == Some(to)),
    };
    let are_neighbours = |a: usize, b: usize| {
        let (a, b) = (&layout.cells[a], &layout.cells[b]);
        a.row.abs_diff(b.row) + a.column.abs_diff(b.column) == 1
    };
    let mut reached = HashSet::from([first]);
    let mut frontier = VecDeque::from([(first, session.clone(), Vec::<Step>::new())]);
    while let Some((at, game, way)) = frontier.pop_front()
        && reached.len() < MOST_PLACES
    {
        for (_, step) in offer::steps(&game)? {
            let Motion::Board {
                routes, changed, ..
            } = rules.motion(game.state(), &step)
            else {
                continue;
            };
            let next = match (&routes[..], changed.is_empty()) {
                ([route], true) if route.len() == 2 && route[0] == at => route[1],
                _ => continue,
            };
            if !are_neighbours(at, next) || !reached.insert(next) {
                continue;
            }
            let way = [&way[..], std::slice::from_ref(&step)].concat();
            if has_arrived(next) {
                way.into_iter().try_for_each(|step| session.advance(step))?;
                return Ok(true);
            }
            let mut onward = game.clone();
            onward.make(step)?;
            frontier.push_back((next, onward, way));
        }
    }
    Ok(false)
}
