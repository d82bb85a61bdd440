//! Follows written moves, and remembers where each one led.
//!
//! Reading a move means trying every rule. The candidate solutions of one puzzle mostly tread the
//! same few positions, so from the second time on a move costs one look-up.

use crate::{Error, Puzzle};
use fewest_puzzle::{Failure, Followed, State};
use std::collections::HashMap;

/// Past about this many bytes, all is forgotten.
const MOST_BYTES: usize = 32 << 20;
/// What a position or a move takes beside its own values or text.
const ENTRY_BYTES: usize = 160;
/// A longer solution would only fill the memory.
const MOST_MOVES: usize = 2000;

/// Where written moves lead, up to the first bad one.
pub(crate) struct Walk {
    pub length: u64,
    pub cost: u64,
    pub end: State,
    pub failure: Option<Failure>,
}

impl From<Followed> for Walk {
    fn from(followed: Followed) -> Self {
        Self {
            length: followed.steps.len() as u64,
            cost: followed.steps.iter().map(|step| step.cost).sum(),
            end: followed.end,
            failure: followed.failure,
        }
    }
}

/// The legal moves read so far, for one puzzle.
#[derive(Default)]
pub(crate) struct Trodden {
    places: Vec<Place>,
    index: HashMap<State, usize>,
    bytes: usize,
}

struct Place {
    state: State,
    exits: HashMap<String, Exit>,
}

#[derive(Clone, Copy)]
struct Exit {
    to: usize,
    length: u64,
    cost: u64,
}

impl Trodden {
    /// `written` holds one move an item.
    pub fn walk(&mut self, puzzle: &Puzzle, written: &[String]) -> Result<Walk, Error> {
        let rules = puzzle.inner();
        // Where moves join into runs, what one costs depends on those around it.
        if written.len() > MOST_MOVES || puzzle.model().has_runs() {
            return rules.follow(written).map(Walk::from);
        }
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
        let (mut here, mut length, mut cost) = (self.place(rules.start()), 0, 0);
        let mut failure = None;
        for (index, text) in written.iter().enumerate() {
            let Place { state, exits } = &self.places[here];
            let exit = match exits.get(text) {
                Some(&exit) => exit,
                None => {
                    let walk = Walk::from(rules.follow_from(state, index, &[text])?);
                    let exit = self.note(here, text, &walk);
                    failure = walk.failure;
                    exit
                }
            };
            (here, length, cost) = (exit.to, length + exit.length, cost + exit.cost);
            if failure.is_some() {
                break;
            }
        }
        Ok(Walk {
            length,
            cost,
            end: self.places[here].state.clone(),
            failure,
        })
    }

    /// Remembers a move from place `from`, unless it failed.
    fn note(&mut self, from: usize, text: &str, walk: &Walk) -> Exit {
        let exit = Exit {
            to: self.place(&walk.end),
            length: walk.length,
            cost: walk.cost,
        };
        if walk.failure.is_none() {
            self.bytes += ENTRY_BYTES + text.len();
            self.places[from].exits.insert(text.to_owned(), exit);
        }
        exit
    }

    fn place(&mut self, state: &State) -> usize {
        if let Some(&known) = self.index.get(state) {
            return known;
        }
        self.bytes += 2 * (ENTRY_BYTES + size_of_val(state.values()));
        self.index.insert(state.clone(), self.places.len());
        self.places.push(Place {
            state: state.clone(),
            exits: HashMap::new(),
        });
        self.places.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::{Trodden, Walk};
    use crate::{Puzzle, Solver};

    #[test]
    fn remembered_moves_lead_where_moves_read_afresh_do() {
        let summary = |walk: Walk| {
            let failure = walk.failure.map(|failure| (failure.index, failure.reason));
            (walk.length, walk.cost, walk.end, failure)
        };
        for name in [
            "ferry",
            "bridge-and-torch",
            "star-coins",
            "ball-sort",
            "pancakes",
        ] {
            let puzzle = Puzzle::load(name).unwrap();
            let answer = Solver::new().solve(&puzzle).unwrap();
            let best = &answer.found().unwrap().moves;
            let mut trodden = Trodden::default();
            // Each move put in at each place makes detours, illegal moves and moves past the goal.
            for (place, extra) in (0..=best.len()).flat_map(|at| best.iter().map(move |m| (at, m)))
            {
                let mut written = best.clone();
                written.insert(place, extra.clone());
                let afresh = puzzle.inner().follow(&written).unwrap().into();
                assert_eq!(
                    summary(trodden.walk(&puzzle, &written).unwrap()),
                    summary(afresh)
                );
            }
        }
    }
}
