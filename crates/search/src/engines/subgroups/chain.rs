//! Chooses a chain of subgroups, each made by some of the moves.
//!
//! A subgroup is known by its orbits: it has every move that keeps each point in its orbit.

use crate::{Limit, tuning};
use fewest_task::members;
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::resources::context::Context;
use fewest_task::{DisjointSets, Element, PermutationGroup, StabiliserChain};
use foldhash::{HashMap, HashSet};

/// Moves by number.
pub(super) type MoveSet = u128;

const MAX_SUBGROUPS: usize = 4096;
/// Orders are found for this many shapes of subgroup at most.
const MAX_SHAPES: usize = 256;

#[derive(Clone)]
pub(super) struct Subgroup {
    pub moves: MoveSet,
    /// For each point, the first of its orbit.
    pub orbits: Vec<u8>,
}

impl Subgroup {
    fn trivial(points: usize) -> Self {
        Self {
            moves: 0,
            orbits: (0..points as u8).collect(),
        }
    }

    /// The least one that has these moves and `extra`.
    fn with(&self, extra: &Element, generators: &[Element]) -> Self {
        let mut sets = DisjointSets::new(extra.len());
        for (point, (&from, &first)) in extra.iter().zip(&self.orbits).enumerate() {
            sets.join(point, from.into());
            sets.join(point, first.into());
        }
        let orbits = Vec::from_iter((0..extra.len()).map(|point| sets.find(point) as u8));
        let keeps = |generator: &Element| {
            generator
                .iter()
                .zip(&orbits)
                .all(|(&from, &orbit)| orbits[usize::from(from)] == orbit)
        };
        let moves = generators.iter().rev().fold(0, |moves, generator| {
            moves << 1 | MoveSet::from(keeps(generator))
        });
        Self { moves, orbits }
    }

    /// What images under a symmetry share, so that one's order can stand for all.
    fn shape(&self) -> (u32, Vec<usize>) {
        let mut sizes = vec![0; self.orbits.len()];
        self.orbits
            .iter()
            .for_each(|&orbit| sizes[usize::from(orbit)] += 1);
        sizes.sort_unstable();
        (self.moves.count_ones(), sizes)
    }

    pub fn stabiliser_chain(
        &self,
        group: &PermutationGroup,
        budget: &Budget,
    ) -> Result<StabiliserChain, Limit> {
        let generators = members(self.moves)
            .map(|number| group.generators[number].clone())
            .collect();
        PermutationGroup {
            points: group.points.clone(),
            generators,
        }
        .stabiliser_chain(budget)
    }
}

/// From the whole group down to the trivial one, with about the fewest moves in all; and the work.
/// The chain is empty if each has a phase that is too wide.
pub(super) fn choose(
    group: &PermutationGroup,
    budget: &Context,
) -> Result<(Vec<Subgroup>, Work), Limit> {
    let widest = if budget.eager {
        6.0
    } else {
        tuning::MAX_PHASE_BITS
    };
    let (generators, points) = (&group.generators, group.points.len());
    let (mut all, mut seen) = (vec![Subgroup::trivial(points)], HashSet::default());
    let (mut done, mut work) = (0, 0);
    while done < all.len() && all.len() < MAX_SUBGROUPS {
        budget.check()?;
        for number in (0..generators.len())
            .filter(|&number| all[done].moves >> number & 1 == 0)
            .collect::<Vec<_>>()
        {
            let larger = all[done].with(&generators[number], generators);
            work += (points + generators.len()) as Work / 2;
            all.extend(seen.insert(larger.moves).then_some(larger));
        }
        done += 1;
    }
    all.push(generators.iter().fold(all[0].clone(), |so_far, generator| {
        so_far.with(generator, generators)
    }));
    all.sort_by_key(|subgroup| subgroup.moves.count_ones());
    let mut bits_by_shape = HashMap::default();
    // For each: its order as a power of 2, the moves from there, and the next subgroup on the way.
    let mut ways: Vec<(f64, f64, usize)> = Vec::new();
    for (index, subgroup) in all.iter().enumerate() {
        budget.check()?;
        let shape = subgroup.shape();
        if !bits_by_shape.contains_key(&shape) {
            if bits_by_shape.len() == MAX_SHAPES {
                return Ok((Vec::new(), work));
            }
            let chain = subgroup.stabiliser_chain(group, budget)?;
            let sizes = chain
                .transversals
                .iter()
                .map(|level| level.iter().flatten().count() as f64);
            bits_by_shape.insert(shape.clone(), sizes.map(f64::log2).sum::<f64>());
            work += chain.work;
        }
        let bits: f64 = bits_by_shape[&shape];
        // Some moves undo or commute with the last. A phase is also worth about one move.
        let bits_per_move = (0.75 * f64::from(shape.0)).max(1.2).log2();
        let is_below = |&below: &usize| {
            all[below].moves & !subgroup.moves == 0 && bits - ways[below].0 <= widest
        };
        let through = |below: usize| {
            (
                1.0 + (bits - ways[below].0) / bits_per_move + ways[below].1,
                below,
            )
        };
        let best = (0..index)
            .filter(is_below)
            .map(through)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let (moves, next) = best.unwrap_or((if index == 0 { 0.0 } else { f64::INFINITY }, 0));
        ways.push((bits, moves, next));
        work += index as Work / 16;
    }
    let whole = Some(all.len() - 1).filter(|&whole| ways[whole].1.is_finite());
    let chain = std::iter::successors(whole, |&index| (index > 0).then(|| ways[index].2));
    Ok((chain.map(|index| all[index].clone()).collect(), work))
}
