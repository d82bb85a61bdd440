//! What the planner's shortest solution says about a range of lengths, and how a "no" is worded.

use super::Revisit;
use super::routes::Routes;
use super::walker::Walker;
use crate::portfolio::{Planner, Searcher, solve};
use crate::{Halt, Limit, tuning};
use fewest_model::{Expr, Fault, Model, Move, Proof, Value};
use fewest_task::disprove;
use fewest_task::reports::answer::{Solution, Stop, Verdict};
use fewest_task::store::{Graph, Rules, START};
use std::ops::RangeInclusive;

/// A solvable puzzle whose range is not yet ruled out.
pub(super) struct Shortest {
    pub planner: Planner,
    pub rules: Rules,
    pub cheapest: Solution,
    pub proof: Proof,
    /// The fewest moves of any solution.
    pub fewest: u64,
    /// The range holds the cheapest solutions and no others.
    pub only_shortest: bool,
}

/// Calls `answer` unless the planner alone proves that the range holds no solution.
pub(super) fn with_shortest<T>(
    model: &Model,
    lengths: &RangeInclusive<u64>,
    revisit: Revisit,
    searcher: &Searcher,
    answer: impl FnOnce(Shortest) -> Result<Verdict<T>, Halt>,
) -> Result<Verdict<T>, Fault> {
    let mut planner = Planner::new(model);
    let (cheapest, proof) = match planner.solve(&model.start, searcher)?.solved() {
        Ok(solved) => solved,
        Err(Verdict::Stopped(mut stop)) => {
            stop.best.take_if(|best| !lengths.contains(&best.length()));
            return Ok(Verdict::Stopped(stop));
        }
        Err(other) => return Ok(other),
    };
    let lower_bound = cheapest.cost;
    let equal_costs = has_equal_costs(model);
    let fewest = match equal_costs {
        true => cheapest.length(),
        false => match fewest_moves(model, searcher) {
            Ok(fewest) => fewest.unwrap_or(cheapest.length()),
            Err(halt) => return Stop::verdict(halt, lower_bound),
        },
    };
    let one_length = equal_costs && matches!(proof, Proof::EqualLengths(_));
    if fewest > *lengths.end() || (one_length && fewest < *lengths.start()) {
        return Ok(Verdict::NoneInRange {
            shortest: Some(fewest),
            longest: one_length.then_some(fewest),
        });
    }
    let rules = match planner.rules(searcher) {
        Ok(rules) => rules,
        Err(limit) => return Stop::verdict(limit.into(), lower_bound),
    };
    let shortest = Shortest {
        planner,
        rules,
        only_shortest: one_length || (equal_costs && fewest == *lengths.end()),
        cheapest,
        proof,
        fewest,
    };
    let exact = lengths.start() == lengths.end();
    let answer = |shortest: Shortest| {
        if exact && (lengths.end() - fewest) % 2 == 1 && has_wrong_parity(model, *lengths.end()) {
            let graph =
                Graph::until_goals(&shortest.rules, &shortest.cheapest.path[..1], searcher)?;
            return Ok(shortest.none_in_range(graph, revisit, searcher));
        }
        answer(shortest)
    };
    answer(shortest).or_else(|halt| Stop::verdict(halt, lower_bound))
}

/// Whether the cheapest solutions are those of fewest moves.
pub(super) fn has_equal_costs(model: &Model) -> bool {
    let mut costs = model
        .moves
        .iter()
        .filter(|rule| !rule.free)
        .map(|rule| rule.cost.as_const());
    let first = costs.next().unwrap_or(Some(1));
    first.is_some() && costs.all(|cost| cost == first)
}

/// Whether the rules alone show that no solution is odd or even as `length` is: they do if an
/// invariant rules out the same puzzle with a switch that every move flips.
fn has_wrong_parity(model: &Model, length: u64) -> bool {
    if model.has_runs() {
        return false;
    }
    let mut switched = model.clone();
    let switch = switched.add_var(2, 0);
    let flipping = |rule: &Move| {
        [0, 1].map(|before| {
            let mut rule = rule.clone();
            rule.change(switch, before, if rule.free { before } else { 1 - before });
            rule
        })
    };
    switched.moves = model.moves.iter().flat_map(flipping).collect();
    for goal in &mut switched.goals {
        goal.require_value(switch, (length % 2) as Value);
    }
    disprove(&switched).is_some()
}

fn fewest_moves(model: &Model, searcher: &Searcher) -> Result<Option<u64>, Halt> {
    let mut uncosted = model.clone();
    for rule in &mut uncosted.moves {
        rule.cost = Expr::constant(1);
    }
    match solve(&uncosted, &searcher.quiet())? {
        Verdict::Solved(solution, _) => Ok(Some(solution.length())),
        Verdict::Stopped(stop) => Err(stop.limit.into()),
        _ => Ok(None),
    }
}

impl Shortest {
    /// The answer once `graph` has been shown to hold no solution in the range.
    pub fn none_in_range<T>(
        &self,
        graph: Graph,
        revisit: Revisit,
        searcher: &Searcher,
    ) -> Verdict<T> {
        Verdict::NoneInRange {
            shortest: Some(self.fewest),
            longest: longest(graph, revisit, searcher).ok().flatten(),
        }
    }
}

/// The most moves of any solution, if that is cheap to learn.
fn longest(mut graph: Graph, revisit: Revisit, searcher: &Searcher) -> Result<Option<u64>, Halt> {
    graph.grow(u64::MAX, tuning::LONGEST_POSITIONS, searcher)?;
    if !graph.is_complete() {
        return Ok(None);
    }
    let routes = Routes::within(&graph, u64::MAX, searcher)?;
    Ok(match (routes.can_recur, revisit) {
        (false, _) => Some(routes.most(START)),
        (true, Revisit::Never) => longest_by_enumeration(&routes, searcher)?,
        (true, _) => None,
    })
}

fn longest_by_enumeration(routes: &Routes, searcher: &Searcher) -> Result<Option<u64>, Limit> {
    let mut walker = Walker::new(routes, 0..=u64::MAX, Revisit::Never, searcher)?;
    walker.allowance = tuning::LONGEST_STEPS;
    let mut longest = 0;
    while walker.advance(routes, searcher)? {
        longest = longest.max(walker.length());
    }
    Ok((walker.allowance > 0).then_some(longest))
}
