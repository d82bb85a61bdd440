//! How many solutions have some lengths.

use super::routes::Routes;
use super::shortest::{Shortest, has_equal_costs, with_shortest};
use super::solve::improve;
use super::walker::Walker;
use super::ways::ways_by_length;
use super::{Revisit, Scope};
use crate::portfolio::{Searcher, count};
use crate::{Halt, Limit, tuning};
use fewest_model::{Fault, Model};
use fewest_task::reports::answer::{Counts, Verdict};
use fewest_task::reports::event::Event;
use fewest_task::store::{Graph, START};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// How many solutions are in `scope`.
pub fn count_within(
    model: &Model,
    scope: Scope,
    searcher: &Searcher,
) -> Result<Verdict<Counts>, Fault> {
    let Some(lengths) = scope.moves.lengths() else {
        return count(model, searcher);
    };
    with_shortest(model, &lengths, scope.revisit, searcher, |mut shortest| {
        if shortest.only_shortest {
            return Ok(shortest.planner.count(&model.start, searcher)?);
        }
        // A loop that is more than a move and its undoing needs three spare moves.
        let revisit = match scope.revisit {
            Revisit::Never if lengths.end() - shortest.fewest < 3 => Revisit::NoUndo,
            revisit => revisit,
        };
        let (graph, counts) = count_in_range(model, &shortest, &lengths, revisit, searcher)?;
        Ok(match counts.by_length.is_empty() {
            true => shortest.none_in_range(graph, scope.revisit, searcher),
            false => Verdict::Solved(counts, graph.proof()),
        })
    })
}

fn count_in_range(
    model: &Model,
    shortest: &Shortest,
    lengths: &RangeInclusive<u64>,
    revisit: Revisit,
    searcher: &Searcher,
) -> Result<(Graph, Counts), Halt> {
    let most = *lengths.end();
    let must_enumerate = |routes: &Routes| {
        revisit == Revisit::Never && routes.can_recur && routes.may_finish(START, 0, lengths)
    };
    // A loop near a shortest solution shows the need to enumerate before a large graph is built.
    let mut nearby = Graph::until_goals(&shortest.rules, &shortest.cheapest.path, searcher)?;
    nearby.grow(most, tuning::FIRST_SURROUNDINGS, searcher)?;
    let warned = must_enumerate(&Routes::within(&nearby, most, searcher)?);
    drop(nearby);
    if warned {
        searcher.host.event(Event::MustEnumerate);
    }

    let mut graph = Graph::until_goals(&shortest.rules, &shortest.cheapest.path[..1], searcher)?;
    graph.grow(most, usize::MAX, searcher)?;
    let routes = Routes::within(&graph, most, searcher)?;
    if must_enumerate(&routes) {
        if !warned {
            searcher.host.event(Event::MustEnumerate);
        }
        return Ok((graph, enumerate(&routes, lengths, searcher)?));
    }
    searcher.host.event(Event::CountingByLength);
    let no_undo = revisit == Revisit::NoUndo && routes.can_recur;
    let by_length = ways_by_length(&routes, lengths, no_undo, searcher)?;
    let cost = match by_length.keys().next() {
        None => 0,
        Some(&length) if length == shortest.cheapest.length() => shortest.cheapest.cost,
        Some(&length) if has_equal_costs(model) => length * routes.edges.cost(0),
        Some(_) => {
            let mut best = None;
            improve(&routes, lengths, revisit, &mut best, searcher)?;
            best.map_or(0, |nodes| graph.solution(nodes).cost)
        }
    };
    Ok((graph, Counts { cost, by_length }))
}

fn enumerate(
    routes: &Routes,
    lengths: &RangeInclusive<u64>,
    searcher: &Searcher,
) -> Result<Counts, Limit> {
    let mut walker = Walker::new(routes, lengths.clone(), Revisit::Never, searcher)?;
    let (mut cost, mut found) = (None, 0u64);
    let mut by_length = BTreeMap::<u64, u64>::new();
    while walker.advance(routes, searcher)? {
        cost = cost.into_iter().chain([walker.cost()]).min();
        *by_length.entry(walker.length()).or_default() += 1;
        found += 1;
        if found.is_multiple_of(1 << 16) {
            searcher.report(
                walker.length(),
                (usize::MAX - walker.allowance) as u64,
                None,
            );
        }
    }
    let by_length = by_length.into_iter().map(|(length, n)| (length, n.into()));
    let by_length = by_length.collect();
    Ok(Counts {
        cost: cost.unwrap_or(0),
        by_length,
    })
}
