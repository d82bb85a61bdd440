//! Move pruning (Taylor and Korf 1993; Burch and Holte 2012): an automaton that says which permutation may come next, to spare the search redundant orders.
//!
//! A sequence is redundant when another has the same outcome, can be made wherever it can, and is
//! cheaper, or as cheap and earlier in dictionary order. The first of the cheapest solutions holds
//! no redundant sequence, so it is found however many of them the automaton knows.

use super::PermutationTask;
use super::permutation::{Effect, Sequence};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::ops::Range;

/// The permutations that may come next, as a range of [`MovePruning::edges`] in rising order.
#[derive(Clone, Copy, Default)]
pub struct PruningState {
    pub first: u32,
    pub end: u32,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub permutation: u16,
    pub then: PruningState,
}

pub struct MovePruning {
    pub edges: Vec<Edge>,
    pub start: PruningState,
}

/// A sequence that is not redundant.
struct Known {
    sequence: Sequence,
    permutations: SmallVec<[u16; 16]>,
}

/// A state being built: the latest permutations made, as many as are remembered.
struct Draft {
    known: usize,
    /// The state that remembers less of the same history.
    shorter: usize,
    edges: Range<usize>,
}

impl MovePruning {
    /// The most memory that [`Self::new`] needs for each unit of work.
    pub fn bytes_per_trial(task: &PermutationTask) -> usize {
        400 + 12 * task.piece_set.len()
    }

    /// Tries about `work` sequences. With `keep_ties`, only dearer ones are redundant.
    pub fn new(task: &PermutationTask, work: usize, keep_ties: bool) -> Self {
        let piece_set = &task.piece_set;
        let nothing = Known {
            sequence: Sequence::new(piece_set.visitors.clone()),
            permutations: SmallVec::new(),
        };
        let mut by_outcome = HashMap::<Effect, SmallVec<[usize; 2]>>::default();
        by_outcome.insert(
            nothing.sequence.outcome(piece_set),
            [0].into_iter().collect(),
        );
        let mut known = vec![nothing];
        // State 0 only supplies every permutation to state 1, the start, which remembers nothing.
        let mut edges: Vec<(u16, usize)> = (0..task.permutations.len() as u16)
            .map(|s| (s, 1))
            .collect();
        let draft = |known, shorter, edges| Draft {
            known,
            shorter,
            edges,
        };
        let mut states = vec![draft(0, 0, 0..edges.len()), draft(0, 0, 0..0)];
        let (is_plain, mut promised) = (task.is_plain(), 0);

        let mut state = 1;
        while let Some(next) = states.get(state) {
            let (before, shorter) = (next.known, next.shorter);
            let first = edges.len();
            for edge in states[shorter].edges.clone() {
                let (permutation, fallback) = edges[edge];
                let made = &task.permutations[usize::from(permutation)];
                let Some(sequence) = known[before].sequence.then(made, piece_set) else {
                    continue;
                };
                let mut permutations = known[before].permutations.clone();
                permutations.push(permutation);
                let rivals = by_outcome.entry(sequence.outcome(piece_set)).or_default();
                let beaten = rivals.iter().map(|&rival| &known[rival]).any(|rival| {
                    let wins_tie = !keep_ties && rival.permutations < permutations;
                    // Where more than tests decide, only doing nothing is sure to be legal.
                    (is_plain || rival.permutations.is_empty())
                        && rival.sequence.cost < sequence.cost + u32::from(wins_tie)
                        && rival.sequence.covers(&sequence)
                });
                if beaten {
                    continue;
                }
                rivals.push(known.len());
                let trials = promise(&states, fallback);
                if promised + trials <= work {
                    promised += trials;
                    edges.push((permutation, states.len()));
                    states.push(draft(known.len(), fallback, 0..0));
                } else {
                    edges.push((permutation, fallback));
                }
                known.push(Known {
                    sequence,
                    permutations,
                });
            }
            states[state].edges = first..edges.len();
            state += 1;
        }

        let state = |state: usize| PruningState {
            first: states[state].edges.start as u32,
            end: states[state].edges.end as u32,
        };
        let edge = |&(permutation, to): &(u16, usize)| Edge {
            permutation,
            then: state(to),
        };
        Self {
            edges: edges.iter().map(edge).collect(),
            start: state(1),
        }
    }

    pub fn edges(&self, state: PruningState) -> &[Edge] {
        &self.edges[state.first as usize..state.end as usize]
    }
}

/// At most how many sequences a state that falls back on `shorter` will try.
fn promise(states: &[Draft], mut shorter: usize) -> usize {
    while states[shorter].edges.end == 0 {
        shorter = states[shorter].shorter;
    }
    states[shorter].edges.len().max(1)
}
