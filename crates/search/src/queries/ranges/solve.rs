//! A cheapest solution among those of some lengths.

use super::probe::probe;
use super::routes::Routes;
use super::shortest::{Shortest, has_equal_costs, with_shortest};
use super::walker::Walker;
use super::{Revisit, Scope};
use crate::portfolio::{Searcher, solve};
use crate::{Halt, Limit, tuning};
use fewest_model::{Fault, Model};
use fewest_task::reports::answer::{Solution, Stop, Verdict};
use fewest_task::reports::event::Event;
use fewest_task::store::{Graph, Node};
use std::ops::RangeInclusive;

/// A cheapest solution among those in `scope`.
pub fn solve_within(
    model: &Model,
    scope: Scope,
    searcher: &Searcher,
) -> Result<Verdict<Solution>, Fault> {
    let Some(lengths) = scope.moves.lengths() else {
        return solve(model, searcher);
    };
    with_shortest(model, &lengths, scope.revisit, searcher, |shortest| {
        solve_in_range(model, &shortest, &lengths, scope.revisit, searcher)
    })
}

pub(super) fn solve_in_range(
    model: &Model,
    shortest: &Shortest,
    lengths: &RangeInclusive<u64>,
    revisit: Revisit,
    searcher: &Searcher,
) -> Result<Verdict<Solution>, Halt> {
    if lengths.contains(&shortest.cheapest.length()) {
        let Shortest {
            cheapest, proof, ..
        } = shortest;
        return Ok(Verdict::Solved(cheapest.clone(), proof.clone()));
    }
    let most = *lengths.end();
    let mut graph = Graph::until_goals(&shortest.rules, &shortest.cheapest.path, searcher)?;
    if has_equal_costs(model)
        && let Some(nodes) = find_detour(&mut graph, most, revisit, searcher)?
    {
        return Ok(Verdict::Solved(graph.solution(nodes), graph.proof()));
    }
    graph.grow(most, usize::MAX, searcher)?;
    let routes = Routes::within(&graph, most, searcher)?;
    let mut best = None;
    let ended = improve(&routes, lengths, revisit, &mut best, searcher);
    drop(routes);
    Ok(match (ended, best.map(|nodes| graph.solution(nodes))) {
        (Ok(()), Some(solution)) => Verdict::Solved(solution, graph.proof()),
        (Ok(()), None) => shortest.none_in_range(graph, revisit, searcher),
        (Err(limit), best) => Verdict::Stopped(Stop {
            limit,
            lower_bound: shortest.cheapest.cost,
            best,
        }),
    })
}

/// Looks for a solution of `length` moves ever farther from those that `graph` was seeded with.
/// `None` once the graph holds all that such a solution could reach.
fn find_detour(
    graph: &mut Graph,
    length: u64,
    revisit: Revisit,
    searcher: &Searcher,
) -> Result<Option<Vec<Node>>, Halt> {
    searcher.host.event(Event::SeekingDetour(length));
    let mut positions = tuning::FIRST_SURROUNDINGS;
    while !graph.grow(length, positions, searcher)? {
        let routes = Routes::within(graph, length, searcher)?;
        let mut found = None;
        if revisit == Revisit::Never && routes.can_recur {
            found = probe(&routes, length, searcher)?;
        } else {
            improve(&routes, &(length..=length), revisit, &mut found, searcher)?;
        }
        if found.is_some() {
            return Ok(found);
        }
        positions = positions.saturating_mul(8);
    }
    Ok(None)
}

/// Puts ever cheaper solutions in `best`. Unless a limit stops it, the last is a cheapest.
pub(super) fn improve(
    routes: &Routes,
    lengths: &RangeInclusive<u64>,
    revisit: Revisit,
    best: &mut Option<Vec<Node>>,
    searcher: &Searcher,
) -> Result<(), Limit> {
    // With no least length, cutting out a loop always gives a cheaper solution, so the cheapest has
    // none whatever the rule. Only its length needs a cap, and the loosest rule is the fastest.
    let (lengths, revisit) = match lengths.start() {
        0 => (
            0..=*lengths.end().min(&(routes.nodes() as u64)),
            Revisit::Any,
        ),
        _ => (lengths.clone(), revisit),
    };
    let mut walker = Walker::new(routes, lengths.clone(), revisit, searcher)?;
    if revisit == Revisit::Never && routes.can_recur {
        walker.guide = probe(routes, *lengths.end(), searcher)?.unwrap_or_default();
    }
    while walker.advance(routes, searcher)? {
        walker.ceiling = walker.cost();
        *best = Some(walker.nodes().collect());
    }
    Ok(())
}
