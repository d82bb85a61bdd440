//! What can be clicked, and which clicks make a step.

use crate::{Board, Motion, Scene};
use std::fmt;

/// A part of a scene that can be clicked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spot {
    /// A cell of a board, a bank, a stack or a jug.
    Place(usize),
    /// One of the travellers of a name on a bank.
    Traveller {
        bank: usize,
        name: usize,
    },
    Boat,
    /// One of the travellers of a name who are chosen to cross.
    Aboard(usize),
    Tap,
    Drain,
}

/// A short name for pages to use: `p3`, `t0.1`, `boat`, `a1`, `tap`, `drain`.
impl fmt::Display for Spot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Place(index) => write!(out, "p{index}"),
            Self::Traveller { bank, name } => write!(out, "t{bank}.{name}"),
            Self::Boat => out.write_str("boat"),
            Self::Aboard(name) => write!(out, "a{name}"),
            Self::Tap => out.write_str("tap"),
            Self::Drain => out.write_str("drain"),
        }
    }
}

impl Spot {
    /// Reads what [`fmt::Display`] writes.
    pub fn parse(text: &str) -> Option<Self> {
        Some(match (text, text.split_once('.')) {
            ("boat", _) => Self::Boat,
            (_, None) if text.starts_with('a') => Self::Aboard(text[1..].parse().ok()?),
            ("tap", _) => Self::Tap,
            ("drain", _) => Self::Drain,
            (_, None) => Self::Place(text.strip_prefix('p')?.parse().ok()?),
            (_, Some((bank, name))) => Self::Traveller {
                bank: bank.strip_prefix('t')?.parse().ok()?,
                name: name.parse().ok()?,
            },
        })
    }
}

/// The clicks that make a step: everything in `take`, in any order, then any one of `put`.
///
/// Several steps may share a gesture; the player then chooses among them by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gesture {
    /// Sorted. A spot appears once for each identical traveller taken from it.
    pub take: Vec<Spot>,
    /// The most telling first. Empty when taking is all there is to do.
    pub put: Vec<Spot>,
}

/// A load of more travellers than this is chosen by name.
pub(crate) const MOST_CLICKS: u64 = 64;

impl Scene {
    /// The spot that stands for `spot` in [`Gesture::take`]: a block is held by its first cell.
    pub fn handle(&self, spot: Spot) -> Spot {
        match (self, spot) {
            (Self::Board(board), Spot::Place(cell)) if cell < board.contents.len() => {
                Spot::Place(board.extent(cell)[0])
            }
            _ => spot,
        }
    }

    /// Every way to make a step from this scene by clicking.
    pub fn gestures(&self, motion: &Motion) -> Vec<Gesture> {
        match motion {
            Motion::Board { gestures, .. } if !gestures.is_empty() => gestures.clone(),
            _ => self.gesture(motion).into_iter().collect(),
        }
    }

    /// How to make a step from this scene by clicking; `None` if it can only be chosen by name.
    pub fn gesture(&self, motion: &Motion) -> Option<Gesture> {
        let (take, put) = match (self, motion) {
            (_, Motion::Board { gestures, .. }) if !gestures.is_empty() => {
                return gestures.first().cloned();
            }
            (
                _,
                &Motion::Variables {
                    tap: Some(entry), ..
                },
            ) => return Some(touch(entry, entry)),
            (
                Self::Board(board),
                Motion::Board {
                    routes, changed, ..
                },
            ) => {
                return match routes.first() {
                    Some(route) => Some(carry(board, *route.first()?, *route.last()?)),
                    None => Some(touch(*changed.first()?, *changed.last()?)),
                };
            }
            (_, &Motion::River { from, to, ref load }) => {
                if load.iter().sum::<u64>() > MOST_CLICKS {
                    return None;
                }
                let aboard = load.iter().enumerate().flat_map(|(name, &count)| {
                    (0..count).map(move |_| Spot::Traveller { bank: from, name })
                });
                (aboard.collect(), Spot::Place(to))
            }
            (_, &Motion::Stacks { from, to, .. }) => (vec![Spot::Place(from)], Spot::Place(to)),
            (_, &Motion::Jugs { from, to }) => (
                vec![from.map_or(Spot::Tap, Spot::Place)],
                to.map_or(Spot::Drain, Spot::Place),
            ),
            _ => return None,
        };
        let put = vec![put];
        Some(Gesture { take, put })
    }
}

/// A piece is put on the cells that it newly covers, the one furthest along its way first.
pub(crate) fn carry(board: &Board, from: usize, to: usize) -> Gesture {
    let layout = &board.layout;
    let covered = board.extent(from);
    let mut reached: Vec<usize> = covered
        .iter()
        .filter_map(|&cell| layout.shifted(cell, from, to))
        .filter(|cell| !covered.contains(cell))
        .collect();
    if to > from {
        reached.reverse();
    }
    Gesture {
        take: vec![Spot::Place(covered[0])],
        put: reached.into_iter().map(Spot::Place).collect(),
    }
}

/// A rewrite that carries no piece is made by its first and last changed cells.
fn touch(first: usize, last: usize) -> Gesture {
    Gesture {
        take: vec![Spot::Place(first)],
        put: Vec::from_iter((last != first).then_some(Spot::Place(last))),
    }
}
