//! A cheapest solution among those of some lengths.

use super::outlook::{Outlook, has_equal_costs, with_outlook};
use super::probe::probe;
use super::routes::Routes;
use super::walker::Walker;
use super::{Revisit, Scope};
use crate::graph::{Graph, Node};
use crate::{Budget, Halt, Limit, Solution, Stop, Verdict, note, planner};
use fewest_model::{Fault, Model};
use std::ops::RangeInclusive;

/// The positions in the first graph tried around a shortest solution. Each next has 8 times as many.
pub(super) const FIRST_SURROUNDINGS: usize = 1 << 12;

/// A cheapest solution among those in `scope`.
pub fn solve_within(
    model: &Model,
    scope: Scope,
    budget: &Budget,
) -> Result<Verdict<Solution>, Fault> {
    let Some(lengths) = scope.moves.lengths() else {
        return planner::solve(model, budget);
    };
    with_outlook(model, &lengths, scope.revisit, budget, |outlook| {
        solve_in_range(model, &outlook, &lengths, scope.revisit, budget)
    })
}

pub(super) fn solve_in_range(
    model: &Model,
    outlook: &Outlook,
    lengths: &RangeInclusive<u64>,
    revisit: Revisit,
    budget: &Budget,
) -> Result<Verdict<Solution>, Halt> {
    if lengths.contains(&outlook.cheapest.length()) {
        let Outlook {
            cheapest, proof, ..
        } = outlook;
        return Ok(Verdict::Solved(cheapest.clone(), proof.clone()));
    }
    let most = *lengths.end();
    let mut graph = Graph::until_goals(model, &outlook.cheapest.path, budget)?;
    if has_equal_costs(model)
        && let Some(nodes) = find_detour(&mut graph, most, revisit, budget)?
    {
        return Ok(Verdict::Solved(graph.solution(nodes), graph.proof()));
    }
    graph.grow(most, usize::MAX, budget)?;
    let routes = Routes::within(&graph, most, budget)?;
    let mut best = None;
    let ended = improve(&routes, lengths, revisit, &mut best, budget);
    drop(routes);
    Ok(match (ended, best.map(|nodes| graph.solution(nodes))) {
        (Ok(()), Some(solution)) => Verdict::Solved(solution, graph.proof()),
        (Ok(()), None) => outlook.none_in_range(graph, revisit, budget),
        (Err(limit), best) => Verdict::Stopped(Stop {
            limit,
            lower_bound: outlook.cheapest.cost,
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
    budget: &Budget,
) -> Result<Option<Vec<Node>>, Halt> {
    budget.host.explain(note!(
        "Looking for {length} moves among the positions nearest to a shortest solution.",
        "在最短解附近的局面中寻找恰好 {length} 步的解。",
    ));
    let mut positions = FIRST_SURROUNDINGS;
    while !graph.grow(length, positions, budget)? {
        let routes = Routes::within(graph, length, budget)?;
        let mut found = None;
        if revisit == Revisit::Never && routes.can_recur {
            found = probe(&routes, length, budget)?;
        } else {
            improve(&routes, &(length..=length), revisit, &mut found, budget)?;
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
    budget: &Budget,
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
    let mut walker = Walker::new(routes, lengths.clone(), revisit, budget)?;
    if revisit == Revisit::Never && routes.can_recur {
        walker.guide = probe(routes, *lengths.end(), budget)?.unwrap_or_default();
    }
    while walker.advance(routes, budget)? {
        walker.ceiling = walker.cost();
        *best = Some(walker.nodes().collect());
    }
    Ok(())
}
