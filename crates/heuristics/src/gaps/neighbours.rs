//! Finds rows and rings of variables from the moves alone. Any answer gives a true bound; a good
//! one gives a strong bound.

use super::Seam;
use fewest_model::Limit;
use fewest_task::resources::budget::Budget;
use fewest_task::{DisjointSets, Ground, Rule};
use std::collections::BTreeSet;

/// Some choices of pairs, each with no variable in more than two.
pub(super) fn candidates(machine: &Ground, budget: &Budget) -> Result<[Vec<Seam>; 2], Limit> {
    Ok([moved_together(machine, budget)?, shifted_along(machine)])
}

/// Rows along which moves shift values, as in a stack whose top is always in one place.
fn shifted_along(machine: &Ground) -> Vec<Seam> {
    let vars = machine.model().domains.len();
    let mut copies = vec![0.0; vars * vars];
    for (to, write) in machine.rules.iter().flat_map(|rule| &rule.action.writes) {
        write
            .source(*to)
            .into_iter()
            .for_each(|from| copies[from.min(*to) * vars + from.max(*to)] += 1.0);
    }
    strongest(&copies, vars)
}

fn moved_together(machine: &Ground, budget: &Budget) -> Result<Vec<Seam>, Limit> {
    let vars = machine.model().domains.len();
    let mut seams = strongest(&ties(machine, budget)?, vars);
    // Moves carry neighbours onto neighbours, which corrects the few that the ties got wrong.
    for _ in 0..2 {
        let mut is_seam = vec![0.0; vars * vars];
        seams
            .iter()
            .for_each(|&(a, b)| (is_seam[a * vars + b], is_seam[b * vars + a]) = (1.0, 1.0));
        let mut votes = Vec::from_iter(is_seam.iter().map(|own| own * machine.rules.len() as f32));
        for Rule { action, .. } in machine.rules {
            budget.check()?;
            let sent = Vec::from_iter(
                action
                    .writes
                    .iter()
                    .filter_map(|(to, write)| Some((write.source(*to)?, *to))),
            );
            for &(a, new_a) in &sent {
                for &(b, new_b) in &sent {
                    votes[a * vars + b] += is_seam[new_a * vars + new_b] - is_seam[a * vars + b];
                }
            }
        }
        seams = strongest(&votes, vars);
    }
    Ok(seams)
}

/// For each pair: of the rules that read or write either, the share that do both.
fn ties(machine: &Ground, budget: &Budget) -> Result<Vec<f32>, Limit> {
    let vars = machine.model().domains.len();
    let mut both = vec![0u32; vars * vars];
    for Rule { action, .. } in machine.rules {
        budget.check()?;
        let tested = action.condition.tests().iter().map(|test| test.var);
        let involved = Vec::from_iter(BTreeSet::from_iter(
            tested.chain(action.writes.iter().map(|write| write.0)),
        ));
        involved
            .iter()
            .for_each(|a| involved.iter().for_each(|b| both[a * vars + b] += 1));
    }
    let tie = |a: usize, b: usize| {
        both[a * vars + b] as f32
            / (both[a * vars + a] + both[b * vars + b] - both[a * vars + b]).max(1) as f32
    };
    Ok((0..vars * vars)
        .map(|pair| tie(pair / vars, pair % vars))
        .collect())
}

/// Takes pairs greedily, and then drops those that are far weaker than most.
fn strongest(weights: &[f32], vars: usize) -> Vec<Seam> {
    let weight = |&(a, b): &Seam| weights[a * vars + b];
    let mut pairs = Vec::from_iter(
        (0..vars)
            .flat_map(|b| (0..b).map(move |a| (a, b)))
            .filter(|pair| weight(pair) > 0.0),
    );
    pairs.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
    let (mut degrees, mut rows, mut lengths) =
        (vec![0; vars], DisjointSets::new(vars), vec![1; vars]);
    pairs.retain(|&(a, b)| {
        let (row_a, row_b) = (rows.find(a), rows.find(b));
        // A ring of three is more likely a mistake than a ring.
        let fits = degrees[a] < 2 && degrees[b] < 2 && (row_a != row_b || lengths[row_a] > 3);
        if fits {
            (degrees[a], degrees[b]) = (degrees[a] + 1, degrees[b] + 1);
            rows.join(a, b);
            lengths[rows.find(a)] = lengths[row_a] + lengths[row_b];
        }
        fits
    });
    let median = pairs.get(pairs.len() / 2).map_or(0.0, weight);
    pairs.retain(|pair| 2.0 * weight(pair) > median);
    pairs
}
