//! An automaton that says which shuffle may come next, to spare the search redundant orders.
//!
//! A sequence is redundant when another has the same outcome, can be made wherever it can, and is
//! cheaper, or as cheap and earlier in dictionary order. The first of the cheapest solutions holds
//! no redundant sequence, so it is found however many of them the automaton knows.

use super::game::Game;
use super::shuffle::{Outcome, Sequence};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::ops::Range;

/// The shuffles that may come next, as a range of [`Order::edges`] in rising order.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub first: u32,
    pub end: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub shuffle: u16,
    pub then: State,
}

pub(super) struct Order {
    pub edges: Vec<Edge>,
    pub start: State,
}

/// A sequence that is not redundant.
struct Known {
    sequence: Sequence,
    shuffles: SmallVec<[u16; 16]>,
}

/// A state being built: the latest shuffles made, as many as are remembered.
struct Draft {
    known: usize,
    /// The state that remembers less of the same history.
    shorter: usize,
    edges: Range<usize>,
}

impl Order {
    /// The most memory that [`Self::new`] needs for each unit of work.
    pub fn bytes_per_trial(game: &Game) -> usize {
        400 + 12 * game.stock.len()
    }

    /// Tries about `work` sequences. With `keep_ties`, only dearer ones are redundant.
    pub fn new(game: &Game, work: usize, keep_ties: bool) -> Self {
        let stock = &game.stock;
        let nothing = Known {
            sequence: Sequence::new(stock.visitors.clone()),
            shuffles: SmallVec::new(),
        };
        let mut by_outcome = HashMap::<Outcome, SmallVec<[usize; 2]>>::default();
        by_outcome.insert(nothing.sequence.outcome(stock), [0].into_iter().collect());
        let mut known = vec![nothing];
        // State 0 only supplies every shuffle to state 1, the start, which remembers nothing.
        let mut edges: Vec<(u16, usize)> =
            (0..game.shuffles.len() as u16).map(|s| (s, 1)).collect();
        let draft = |known, shorter, edges| Draft {
            known,
            shorter,
            edges,
        };
        let mut states = vec![draft(0, 0, 0..edges.len()), draft(0, 0, 0..0)];
        let (is_plain, mut promised) = (game.is_plain(), 0);

        let mut state = 1;
        while let Some(next) = states.get(state) {
            let (before, shorter) = (next.known, next.shorter);
            let first = edges.len();
            for edge in states[shorter].edges.clone() {
                let (shuffle, fallback) = edges[edge];
                let made = &game.shuffles[usize::from(shuffle)];
                let Some(sequence) = known[before].sequence.then(made, stock) else {
                    continue;
                };
                let mut shuffles = known[before].shuffles.clone();
                shuffles.push(shuffle);
                let rivals = by_outcome.entry(sequence.outcome(stock)).or_default();
                let beaten = rivals.iter().map(|&rival| &known[rival]).any(|rival| {
                    let wins_tie = !keep_ties && rival.shuffles < shuffles;
                    // Where more than tests decide, only doing nothing is sure to be legal.
                    (is_plain || rival.shuffles.is_empty())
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
                    edges.push((shuffle, states.len()));
                    states.push(draft(known.len(), fallback, 0..0));
                } else {
                    edges.push((shuffle, fallback));
                }
                known.push(Known { sequence, shuffles });
            }
            states[state].edges = first..edges.len();
            state += 1;
        }

        let state = |state: usize| State {
            first: states[state].edges.start as u32,
            end: states[state].edges.end as u32,
        };
        let edge = |&(shuffle, to): &(u16, usize)| Edge {
            shuffle,
            then: state(to),
        };
        Self {
            edges: edges.iter().map(edge).collect(),
            start: state(1),
        }
    }

    pub fn edges(&self, state: State) -> &[Edge] {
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
