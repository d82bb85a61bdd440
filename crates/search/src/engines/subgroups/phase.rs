//! One phase: the words, in a subgroup's moves, that lead into the next subgroup.

use super::chain::Subgroup;
use super::perimeter::{Perimeter, hash_space};
use crate::Limit;
use fewest_task::members;
use fewest_task::resources::budget::Budget;
use fewest_task::resources::cpu::accelerated;
use fewest_task::{Element, PermutationGroup, StabiliserChain, then};
use foldhash::HashSet;

pub(super) struct Phase {
    /// The number of each of its moves among all.
    pub rules: Vec<usize>,
    /// The moves on `points` alone, which are those whose colour can change.
    moves: Vec<Element>,
    points: Vec<usize>,
    /// The colour of what belongs on each point of the group.
    colours: Vec<u8>,
    target: Vec<u8>,
    /// The moves that may follow each move, and then those that may come first. A pair is left
    /// out if a shorter or an earlier word does the same.
    followers: Vec<Vec<u8>>,
    pub perimeter: Perimeter,
    pub next: Subgroup,
    /// Colours do not show parity and the like, so this decides.
    pub membership: StabiliserChain,
}

impl Phase {
    pub fn new(
        group: &PermutationGroup,
        own: &Subgroup,
        next: &Subgroup,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let all_points = 0..group.points.len();
        // Orbits are numbered within the larger orbit that holds them, to keep colours few.
        let is_first = |point: usize| usize::from(next.orbits[point]) == point;
        let parts = |point: usize| {
            all_points
                .clone()
                .filter(move |&other| is_first(other) && own.orbits[other] == own.orbits[point])
        };
        let colours = Vec::from_iter(all_points.clone().map(|point| {
            parts(point)
                .filter(|&first| first < next.orbits[point].into())
                .count() as u8
        }));
        let points = Vec::from_iter(all_points.clone().filter(|&point| parts(point).count() > 1));
        let rules = Vec::from_iter(members(own.moves));
        let whole = Vec::from_iter(rules.iter().map(|&rule| &group.generators[rule]));
        let restricted = |element: &&Element| {
            Vec::from_iter(points.iter().map(|&point| {
                points.partition_point(|&other| other < element[point].into()) as u16
            }))
        };
        let moves = Vec::from_iter(whole.iter().map(restricted));
        let mut known = HashSet::from_iter([Vec::from_iter(0..group.points.len() as u16)]);
        let openers = Vec::from_iter(
            (0..whole.len() as u8).filter(|&first| known.insert(whole[usize::from(first)].clone())),
        );
        let mut followers = vec![Vec::new(); whole.len()];
        for first in openers.iter().copied().map(usize::from) {
            followers[first].extend(
                openers.iter().filter(|&&second| {
                    known.insert(then(whole[first], whole[usize::from(second)]))
                }),
            );
        }
        followers.push(openers);
        let target = Vec::from_iter(points.iter().map(|&point| colours[point]));
        Ok(Self {
            perimeter: Perimeter::new(&moves, &target, budget)?,
            membership: next.stabiliser_chain(group, budget)?,
            next: next.clone(),
            rules,
            moves,
            points,
            colours,
            target,
            followers,
        })
    }

    /// Calls `found` with each word of `length` moves that begins with `prefix` and gives `state` the
    /// subgroup's colours, until `found` says to stop or `allowance` positions are spent.
    /// `state` says where each point's content belongs, after `prefix`. Gives the prefixes that are left.
    pub fn search(
        &self,
        state: &[u16],
        prefix: &[u8],
        length: usize,
        allowance: &mut u64,
        found: &mut dyn FnMut(&[u8], &mut u64) -> bool,
    ) -> Vec<Vec<u8>> {
        let width = self.points.len();
        let mut colourings = Vec::from_iter(
            self.points
                .iter()
                .map(|&point| self.colours[usize::from(state[point])]),
        );
        colourings.resize(width * (length - prefix.len() + 1), 0);
        let (mut word, mut hashes) = (prefix.to_vec(), hash_space(self.moves.len()));
        // Moves still to be tried, each with the length of the word before it.
        let mut pending: Vec<(usize, u8)> = Vec::new();
        accelerated(
            #[inline(always)]
            || loop {
                let here = &colourings[(word.len() - prefix.len()) * width..][..width];
                let options =
                    &self.followers[word.last().map_or(self.moves.len(), |&last| last.into())];
                *allowance = allowance.saturating_sub(1);
                if word.len() == length {
                    if here == self.target && !found(&word, allowance) {
                        return pending.clear();
                    }
                } else if let Some(filter) = self.perimeter.filters.get(length - word.len() - 1) {
                    self.perimeter.forward.of(here, &mut hashes);
                    let hash = |option: u8| hashes.as_flattened()[usize::from(option)];
                    options
                        .iter()
                        .for_each(|&option| filter.prefetch(hash(option)));
                    let near = options
                        .iter()
                        .rev()
                        .filter(|&&option| filter.may_hold(hash(option)));
                    pending.extend(near.map(|&option| (word.len(), option)));
                } else {
                    pending.extend(options.iter().rev().map(|&option| (word.len(), option)));
                }
                let Some((before, option)) = pending.pop_if(|_| *allowance > 0) else {
                    return;
                };
                word.truncate(before);
                word.push(option);
                let (here, next) =
                    colourings[(before - prefix.len()) * width..].split_at_mut(width);
                for (colour, &from) in next.iter_mut().zip(&self.moves[usize::from(option)]) {
                    *colour = here[usize::from(from)];
                }
            },
        );
        pending
            .into_iter()
            .map(|(before, option)| [&word[..before], &[option]].concat())
            .collect()
    }
}
