//! How many solutions have some lengths.

use super::outlook::{Outlook, has_equal_costs, with_outlook};
use super::routes::Routes;
use super::solve::{FIRST_SURROUNDINGS, improve};
use super::walker::Walker;
use super::ways::ways_by_length;
use super::{Revisit, Scope};
use crate::graph::{FAR, Graph, START};
use crate::{Budget, Counts, Halt, Limit, Verdict, note, planner};
use fewest_model::{Fault, Model};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// How many solutions are in `scope`.
pub fn count_within(
    model: &Model,
    scope: Scope,
    budget: &Budget,
) -> Result<Verdict<Counts>, Fault> {
    let Some(lengths) = scope.moves.lengths() else {
        return planner::count(model, budget);
    };
    with_outlook(model, &lengths, scope.revisit, budget, |outlook| {
        if outlook.only_shortest {
            return Ok(planner::count(model, budget)?);
        }
        // A loop that is more than a move and its undoing needs three spare moves.
        let revisit = match scope.revisit {
            Revisit::Never if lengths.end() - outlook.fewest < 3 => Revisit::NoUndo,
            revisit => revisit,
        };
        let (graph, counts) = count_in_range(model, &outlook, &lengths, revisit, budget)?;
        Ok(match counts.by_length.is_empty() {
            true => outlook.none_in_range(graph, scope.revisit, budget),
            false => Verdict::Solved(counts, graph.proof()),
        })
    })
}

fn count_in_range(
    model: &Model,
    outlook: &Outlook,
    lengths: &RangeInclusive<u64>,
    revisit: Revisit,
    budget: &Budget,
) -> Result<(Graph, Counts), Halt> {
    let most = *lengths.end();
    let must_enumerate = |routes: &Routes| {
        revisit == Revisit::Never && routes.can_recur && routes.may_finish(START, 0, lengths)
    };
    // A loop near a shortest solution shows the need to enumerate before a large graph is built.
    let mut nearby = Graph::until_goals(model, &outlook.cheapest.path, budget)?;
    nearby.grow(most, FIRST_SURROUNDINGS, budget)?;
    let warned = must_enumerate(&Routes::within(&nearby, most, budget)?);
    drop(nearby);
    if warned {
        warn_of_enumeration(budget);
    }

    let mut graph = Graph::until_goals(model, &outlook.cheapest.path[..1], budget)?;
    graph.grow(most, usize::MAX, budget)?;
    let routes = Routes::within(&graph, most, budget)?;
    if must_enumerate(&routes) {
        if !warned {
            warn_of_enumeration(budget);
        }
        return Ok((graph, enumerate(&routes, lengths, budget)?));
    }
    budget.host.explain(note!(
        "Counting move by move, without visiting each solution.",
        "逐步累计解的个数，不必逐个列举。",
    ));
    let no_undo = revisit == Revisit::NoUndo && routes.can_recur;
    let by_length = ways_by_length(&routes, lengths, no_undo, budget)?;
    let cost = match by_length.keys().next() {
        None => 0,
        Some(&length) if length == outlook.cheapest.length() => outlook.cheapest.cost,
        Some(&length) if has_equal_costs(model) => length * routes.edges.cost(0),
        Some(_) => {
            let mut best = None;
            improve(&routes, lengths, revisit, &mut best, budget)?;
            best.map_or(0, |nodes| graph.solution(nodes).cost)
        }
    };
    Ok((graph, Counts { cost, by_length }))
}

fn warn_of_enumeration(budget: &Budget) {
    budget.host.warn(note!(
        "Positions can recur here, so solutions that never revisit one must be enumerated one by one, which can take very long. With --revisit no-undo or --revisit any they are counted without that.",
        "这个谜题的局面可能重复出现，要统计不重复局面的解，只能逐个枚举，可能非常耗时。改用 --revisit no-undo 或 --revisit any 则可以直接算出个数。",
    ));
}

fn enumerate(
    routes: &Routes,
    lengths: &RangeInclusive<u64>,
    budget: &Budget,
) -> Result<Counts, Limit> {
    let mut walker = Walker::new(routes, lengths.clone(), Revisit::Never, budget)?;
    let (mut cost, mut found) = (FAR, 0u64);
    let mut by_length = BTreeMap::<u64, u64>::new();
    while walker.advance(routes, budget)? {
        cost = cost.min(walker.cost());
        *by_length.entry(walker.length()).or_default() += 1;
        found += 1;
        if found.is_multiple_of(1 << 16) {
            budget.report(
                walker.length(),
                (usize::MAX - walker.allowance) as u64,
                None,
            );
        }
    }
    let by_length = by_length.into_iter().map(|(length, n)| (length, n.into()));
    let by_length = by_length.collect();
    Ok(Counts { cost, by_length })
}
