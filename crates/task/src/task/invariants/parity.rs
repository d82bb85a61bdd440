//! The parity of a permutation, alone or together with the colour of a blank's place.

use super::goal::Goal;
use crate::task::Action;
use fewest_model::{Model, Proof, Value, VarId};
use std::collections::{BTreeMap, BTreeSet};

/// Fewer cells have no parity worth the name, and more are left to the search.
const CELLS: std::ops::RangeInclusive<usize> = 3..=4096;

/// Variables of one size are tried together, which sets the cells apart from a turn or a counter.
pub(super) fn disprove(model: &Model, actions: &[Action], goals: &[Goal]) -> Option<Proof> {
    let mut by_size: BTreeMap<u32, BTreeSet<VarId>> = BTreeMap::new();
    for (var, _) in actions.iter().flat_map(|action| &action.writes) {
        by_size.entry(model.domains[*var]).or_default().insert(*var);
    }
    let mut candidates = by_size.values().filter(|set| CELLS.contains(&set.len()));
    candidates.find_map(|cells| disprove_on(model, actions, goals, cells))
}

/// A move, with the cell that it sends each changed cell's value to.
struct Permutation<'a> {
    action: &'a Action,
    sends: BTreeMap<VarId, VarId>,
    odd: bool,
}

fn disprove_on(
    model: &Model,
    actions: &[Action],
    goals: &[Goal],
    cells: &BTreeSet<VarId>,
) -> Option<Proof> {
    let home: BTreeMap<Value, VarId> = cells.iter().map(|&c| (model.start[c], c)).collect();
    if home.len() < cells.len() {
        return None;
    }
    let journeys = goals.iter().map(|goal| journeys(&home, cells, goal));
    let journeys: Vec<_> = journeys.collect::<Option<_>>()?;
    let mut permutations = Vec::new();
    for action in actions {
        let sends = BTreeMap::from_iter(action.permutation(|var| cells.contains(&var))?);
        let odd = is_odd(&sends);
        permutations.push(Permutation { action, sends, odd });
    }
    let Some(odd) = permutations.iter().find(|permutation| permutation.odd) else {
        return (journeys.iter().all(is_odd)).then_some(Proof::Parity { blank: None });
    };
    let mut blanks = odd.sends.keys().filter_map(|&cell| odd.action.known(cell));
    let blank = blanks.find(|&blank| {
        let Some(&from) = home.get(&blank) else {
            return false;
        };
        colours(model, &permutations, cells, blank).is_some_and(|dark| {
            (journeys.iter()).all(|sends| is_odd(sends) != (dark[from] != dark[sends[&from]]))
        })
    });
    blank.map(|_| Proof::Parity { blank })
}

/// Where each cell's starting value must end, if `goal` settles that. It may leave one cell open.
fn journeys(
    home: &BTreeMap<Value, VarId>,
    cells: &BTreeSet<VarId>,
    goal: &Goal,
) -> Option<BTreeMap<VarId, VarId>> {
    let mut sends = BTreeMap::new();
    let mut open = None;
    for &cell in cells {
        let counted = goal.counted.iter().any(|(var, _)| *var == cell);
        let clash = match goal.plain[cell].single().filter(|_| !counted) {
            Some(value) => sends.insert(*home.get(&value)?, cell),
            None => open.replace(cell),
        };
        if clash.is_some() {
            return None;
        }
    }
    if let Some(cell) = open {
        sends.insert(*cells.iter().find(|from| !sends.contains_key(from))?, cell);
    }
    Some(sends)
}

fn is_odd(sends: &BTreeMap<VarId, VarId>) -> bool {
    let mut left = sends.clone();
    let mut odd = false;
    while let Some((_, mut next)) = left.pop_first() {
        while let Some(after) = left.remove(&next) {
            (odd, next) = (!odd, after);
        }
    }
    odd
}

/// A colour for each variable, such that just the odd moves take `blank` to the other colour.
fn colours(
    model: &Model,
    permutations: &[Permutation],
    cells: &BTreeSet<VarId>,
    blank: Value,
) -> Option<Vec<bool>> {
    let mut links = vec![Vec::new(); model.domains.len()];
    for permutation in permutations {
        let holds_blank = |cell: &VarId| permutation.action.known(*cell) == Some(blank);
        let place = permutation.sends.keys().copied().find(holds_blank);
        if place.is_none() && permutation.odd {
            return None;
        }
        for (&from, &to) in &permutation.sends {
            let tested = permutation.action.condition.values_of(from);
            if place.map_or(tested.is_none_or(|set| set.contains(blank)), |p| p == from) {
                links[from].push((to, permutation.odd));
                links[to].push((from, permutation.odd));
            }
        }
    }
    let mut dark: Vec<Option<bool>> = vec![None; links.len()];
    for &first in cells {
        let mut pending = Vec::from_iter(dark[first].is_none().then_some((first, false)));
        // Every link is followed from both ends, so a colouring that survives fits every move.
        while let Some((cell, colour)) = pending.pop() {
            match dark[cell].replace(colour) {
                None => pending.extend(links[cell].iter().map(|&(to, odd)| (to, colour != odd))),
                Some(earlier) if earlier != colour => return None,
                Some(_) => {}
            }
        }
    }
    Some(dark.into_iter().map(|c| c == Some(true)).collect())
}
