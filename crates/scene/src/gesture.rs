//! What can be clicked, and which clicks make a step.

use crate::{Board, Content, GroupMove, Motion, Scene, Side};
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
    /// The part of an exit that lies beside one cell.
    Gate {
        side: Side,
        cell: usize,
    },
    /// The button that floods with one of a board's pieces.
    Paint(usize),
    /// The button for one of [`crate::Layout::turns`] or [`crate::Screen::keys`].
    Turn(usize),
}

/// A short name for pages to use: `p3`, `t0.1`, `boat`, `a1`, `tap`, `drain`, `g0.4`, `c2`, `r5`.
impl fmt::Display for Spot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Place(index) => write!(out, "p{index}"),
            Self::Traveller { bank, name } => write!(out, "t{bank}.{name}"),
            Self::Boat => out.write_str("boat"),
            Self::Aboard(name) => write!(out, "a{name}"),
            Self::Tap => out.write_str("tap"),
            Self::Drain => out.write_str("drain"),
            Self::Gate { side, cell } => write!(out, "g{}.{cell}", *side as usize),
            Self::Paint(piece) => write!(out, "c{piece}"),
            Self::Turn(index) => write!(out, "r{index}"),
        }
    }
}

impl Spot {
    /// Reads what [`fmt::Display`] writes.
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "boat" => return Some(Self::Boat),
            "tap" => return Some(Self::Tap),
            "drain" => return Some(Self::Drain),
            _ => {}
        }
        let (letter, numbers) = text.split_at_checked(1)?;
        let numbers = numbers.split('.').map(|number| number.parse().ok());
        Some(
            match (letter, &numbers.collect::<Option<Vec<usize>>>()?[..]) {
                ("p", &[index]) => Self::Place(index),
                ("a", &[name]) => Self::Aboard(name),
                ("c", &[piece]) => Self::Paint(piece),
                ("r", &[index]) => Self::Turn(index),
                ("t", &[bank, name]) => Self::Traveller { bank, name },
                ("g", &[side, cell]) => {
                    let side = *Side::ALL.get(side)?;
                    Self::Gate { side, cell }
                }
                _ => return None,
            },
        )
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

    /// The most telling way to make a step from this scene by clicking.
    pub fn gesture(&self, motion: &Motion) -> Option<Gesture> {
        self.gestures(motion).into_iter().next()
    }

    /// Every way to make a step from this scene by clicking, the most telling first. There is none
    /// if it can only be chosen by name.
    pub fn gestures(&self, motion: &Motion) -> Vec<Gesture> {
        let (take, put) = match (self, motion) {
            (Self::Board(board), _) => return board.gestures(motion),
            (Self::Screen(screen), &Motion::Key(key)) => return screen.gestures(key),
            (_, &Motion::Variables { tap, .. }) => {
                return Vec::from_iter(tap.map(|entry| touch(entry, entry)));
            }
            (_, &Motion::River { from, to, ref load })
                if load.iter().sum::<u64>() <= MOST_CLICKS =>
            {
                let aboard = load.iter().enumerate().flat_map(|(name, &count)| {
                    (0..count).map(move |_| Spot::Traveller { bank: from, name })
                });
                (aboard.collect(), vec![Spot::Place(to)])
            }
            (Self::Stacks(scene), &Motion::Stacks { from, to, .. }) => {
                let is_table = |stack: usize| scene.has_table && scene.stacks[stack].height() == 0;
                let alike = (0..scene.stacks.len())
                    .filter(|&other| other != to && is_table(to) && is_table(other));
                let places = [to].into_iter().chain(alike).map(Spot::Place);
                (vec![Spot::Place(from)], places.collect())
            }
            (_, &Motion::Jugs { from, to }) => (
                vec![from.map_or(Spot::Tap, Spot::Place)],
                vec![to.map_or(Spot::Drain, Spot::Place)],
            ),
            _ => return Vec::new(),
        };
        vec![Gesture { take, put }]
    }
}

impl Board {
    fn gestures(&self, motion: &Motion) -> Vec<Gesture> {
        let Motion::Board {
            changed,
            group,
            gestures,
            ..
        } = motion
        else {
            return Vec::new();
        };
        let (routes, departures) = motion.own_part();
        if let Some(group) = group {
            return self.group_gestures(group, routes);
        }
        let mut all = gestures.clone();
        all.extend(departures.iter().map(|departure| {
            let gates = self.layout.gates_of(departure);
            clicks(Spot::Place(departure.cells[0]), gates)
        }));
        if all.is_empty() {
            let ends = |cells: &Vec<usize>| Some((*cells.first()?, *cells.last()?));
            all.extend(match routes.first() {
                Some(route) => ends(route).map(|(from, to)| carry(self, from, to)),
                None => ends(changed).map(|(first, last)| touch(first, last)),
            });
        }
        // Either of two pieces that change places may be the one that is dragged.
        if let [one, other] = routes
            && one.iter().eq(other.iter().rev())
            && let [from, to] = other[..]
            && !all.contains(&touch(from, to))
        {
            all.push(touch(from, to));
        }
        all
    }

    fn group_gestures(&self, group: &GroupMove, routes: &[Vec<usize>]) -> Vec<Gesture> {
        let tap = |cell: usize| touch(cell, cell);
        match *group {
            GroupMove::Flood {
                paint,
                is_anchored: true,
                ..
            } => {
                let cells = 0..self.contents.len();
                let samples = cells.filter(|&cell| self.contents[cell] == Content::Piece(paint));
                let button = clicks(Spot::Paint(paint), []);
                [button].into_iter().chain(samples.map(tap)).collect()
            }
            GroupMove::Flood {
                ref region, paint, ..
            } => {
                let cells = || region.iter().map(|&cell| Spot::Place(cell));
                let paint_first = clicks(Spot::Paint(paint), cells());
                let region_first = cells().map(|cell| clicks(cell, [Spot::Paint(paint)]));
                [paint_first].into_iter().chain(region_first).collect()
            }
            GroupMove::Clear { ref region } => region.iter().copied().map(tap).collect(),
            GroupMove::Cycle(index) => {
                let mut all = vec![clicks(Spot::Turn(index), [])];
                let carried = routes.iter().filter(|route| route.first() != route.last());
                all.extend(carried.map(|route| touch(route[0], route[route.len() - 1])));
                if let Some(net) = self.layout.net().filter(|net| net.size % 2 == 1)
                    && let Some(spin) = net.spin(routes)
                {
                    let face = net.cells_with(spin[0]);
                    all.push(tap(face[face.len() / 2]));
                }
                all
            }
        }
    }
}

fn clicks(take: Spot, put: impl IntoIterator<Item = Spot>) -> Gesture {
    Gesture {
        take: vec![take],
        put: put.into_iter().collect(),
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
    clicks(
        Spot::Place(covered[0]),
        reached.into_iter().map(Spot::Place),
    )
}

/// A rewrite that carries no piece is made by its first and last changed cells.
fn touch(first: usize, last: usize) -> Gesture {
    clicks(
        Spot::Place(first),
        (last != first).then_some(Spot::Place(last)),
    )
}
