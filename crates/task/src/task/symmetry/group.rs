//! From generators to a group that a search can use: its elements, or rows to sort.

use super::automorphisms::Vertex;
use crate::task::Layout;
use fewest_model::{Value, VarId};
use std::collections::{BTreeMap, BTreeSet};

type Automorphism = Vec<Vertex>;

/// The elements of a subgroup of at most `max` elements, the identity first, and whether it is
/// the whole group. Generators that would make it larger are passed over.
pub(super) fn elements(
    generators: &[Automorphism],
    facts: usize,
    max: usize,
) -> (Vec<Automorphism>, bool) {
    let mut kept = Vec::new();
    let mut elements = vec![(0..facts as Vertex).collect()];
    for generator in generators {
        kept.push(generator);
        match closure(&elements, &kept, max) {
            Some(larger) => elements = larger,
            None => kept.truncate(kept.len() - 1),
        }
    }
    (elements, kept.len() == generators.len())
}

fn closure(
    known: &[Automorphism],
    generators: &[&Automorphism],
    max: usize,
) -> Option<Vec<Automorphism>> {
    let mut all: BTreeSet<Automorphism> = known.iter().cloned().collect();
    let mut pending = known.to_vec();
    while let Some(element) = pending.pop() {
        for generator in generators {
            let product: Automorphism = element
                .iter()
                .map(|&fact| generator[fact as usize])
                .collect();
            if all.insert(product.clone()) {
                pending.push(product);
            }
        }
        if all.len() > max {
            return None;
        }
    }
    // The identity is the least permutation, so it comes first.
    Some(all.into_iter().collect())
}

/// Variables that change places in pairs, each keeping its value.
type Swap = BTreeMap<VarId, VarId>;

fn as_swap(layout: &Layout, facts: &[(VarId, Value)], symmetry: &Automorphism) -> Option<Swap> {
    let mut swap = Swap::new();
    for (fact, &image) in symmetry
        .iter()
        .enumerate()
        .filter(|&(fact, &image)| fact != image as usize)
    {
        let ((from, value), (to, image_value)) = (facts[fact], facts[image as usize]);
        let mutual = symmetry[image as usize] as usize == fact;
        if !mutual || value != image_value || layout.coded(from) != layout.coded(to) {
            return None;
        }
        swap.insert(from, to);
    }
    Some(swap)
}

/// Groups of rows of variables that the generators allow in any order. No two share a variable.
pub(super) fn rows(
    layout: &Layout,
    facts: &[(VarId, Value)],
    generators: &[Automorphism],
) -> Vec<Vec<Vec<VarId>>> {
    let swaps: Vec<Swap> = generators
        .iter()
        .filter_map(|symmetry| as_swap(layout, facts, symmetry))
        .collect();
    let mut candidates: Vec<Vec<Vec<VarId>>> = Vec::new();
    for swap in &swaps {
        let covered = |rows: &Vec<Vec<VarId>>| {
            swap.keys()
                .all(|var| rows.iter().any(|row| row.contains(var)))
        };
        if !candidates.iter().any(covered) {
            candidates.push(grow(first_row(swap, &swaps), &swaps));
        }
    }
    candidates.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    let mut used = BTreeSet::new();
    candidates.retain(|rows| {
        let free = rows.iter().flatten().all(|var| !used.contains(var));
        used.extend(rows.iter().flatten().copied().filter(|_| free));
        free
    });
    candidates
}

/// One side of `swap`: the side that it shares with another swap, if there is one.
fn first_row(swap: &Swap, swaps: &[Swap]) -> Vec<VarId> {
    let shares_a_side = |other: &&Swap| {
        other.len() == swap.len()
            && swap
                .iter()
                .all(|(a, b)| other.contains_key(a) != other.contains_key(b))
    };
    let neighbour = swaps.iter().find(shares_a_side);
    let on_side =
        |&(a, b): &(&VarId, &VarId)| neighbour.map_or(a < b, |other| other.contains_key(a));
    swap.iter().filter(on_side).map(|(&var, _)| var).collect()
}

/// Adds every row that some swap exchanges, whole and alone, with a row already there.
fn grow(first: Vec<VarId>, swaps: &[Swap]) -> Vec<Vec<VarId>> {
    let mut used: BTreeSet<VarId> = first.iter().copied().collect();
    let mut rows = vec![first];
    let mut done = 0;
    while let Some(row) = rows.get(done).cloned() {
        done += 1;
        for swap in swaps.iter().filter(|swap| swap.len() == 2 * row.len()) {
            let unused = |var| swap.get(var).copied().filter(|image| !used.contains(image));
            if let Some(image) = row.iter().map(unused).collect::<Option<Vec<_>>>() {
                used.extend(&image);
                rows.push(image);
            }
        }
    }
    rows
}
