//! A picture of a position, as plain data.
//!
//! A kind of puzzle says what stands where (a [`Scene`]) and what a step does (a [`Motion`]).
//! It gives no sizes, and only the colours that the file chooses.
//! The rest follows from those two: what stands out after a move,
//! its arrow, its animation, and the clicks that make it (a [`Gesture`]).
//!
//! All scenes of one puzzle, goals included, list the same names in the same order, so an index
//! means one thing, and has one colour, throughout. Names are as the user wrote them: whoever
//! shows them makes them safe.

mod board;
mod colour;
mod exit;
mod gesture;
mod hand;
mod net;
mod screen;

pub use board::{Board, Cell, Content, Grid, GroupMove, Layout, Phase, Surface, Terrain};
pub use colour::{Palette, Rgb, css_colour, named_colour};
pub use exit::{Departure, Exit, Side};
pub use gesture::{Gesture, Spot};
pub use hand::{Hand, Intent};
pub use net::Net;
pub use screen::{Screen, TILE_SIDE, Tile};
use std::sync::Arc;

/// A position, or a goal, which may leave parts open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scene {
    Board(Board),
    River(River),
    Stacks(Stacks),
    Jugs(Jugs),
    Variables(Vec<Variable>),
    Screen(Screen),
}

/// What one step does. Indices are those of the scene before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Motion {
    Board {
        /// For each piece that moves, the cells it visits from first to last; for a block, those
        /// that its first cell visits. The piece that a player would take hold of comes first.
        routes: Vec<Vec<usize>>,
        /// Cells where a piece is captured, appears or turns into another.
        changed: Vec<usize>,
        /// The pieces that leave the board. They have no part in `routes` or `changed`.
        departures: Vec<Departure>,
        /// Set where the move itself is a flood, a clear or a cycle. Its gestures follow from that.
        group: Option<GroupMove>,
        /// Where the move has consequences: the move itself, then each of those. Otherwise empty.
        phases: Vec<Phase>,
        /// The ways to make it by clicking, where they do not follow from `routes` and `changed`.
        gestures: Vec<Gesture>,
    },
    River {
        from: usize,
        to: usize,
        /// How many of each traveller are aboard.
        load: Vec<u64>,
    },
    /// The top `count` pieces go from one stack to another.
    Stacks {
        from: usize,
        to: usize,
        count: usize,
        /// The pieces that then leave play, first to last, each as its stack and its index.
        leaving: Vec<(usize, usize)>,
    },
    /// `None` is the tap as a source and the drain as a target.
    Jugs {
        from: Option<usize>,
        to: Option<usize>,
    },
    Variables {
        /// The entries that change, each as a variable and an index into its values.
        changed: Vec<(usize, usize)>,
        /// The entry that a player clicks, counted through all variables.
        tap: Option<usize>,
    },
    /// An index into [`Screen::keys`].
    Key(usize),
}

impl Motion {
    /// On a board, the routes and departures of the move itself, without its consequences.
    pub fn own_part(&self) -> (&[Vec<usize>], &[Departure]) {
        match self {
            Self::Board { phases, .. } if let Some(own) = phases.first() => {
                (&own.routes, &own.departures)
            }
            Self::Board {
                routes, departures, ..
            } => (routes, departures),
            _ => (&[], &[]),
        }
    }

    /// A step on a board that has no consequences.
    pub fn on_board(routes: Vec<Vec<usize>>, changed: Vec<usize>) -> Self {
        Self::Board {
            routes,
            changed,
            departures: Vec::new(),
            group: None,
            phases: Vec::new(),
            gestures: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct River {
    pub palette: Palette,
    /// Identical travellers share a name; those told apart have one each (`wife1`).
    pub travellers: Arc<[String]>,
    pub banks: Vec<Bank>,
    /// The boat's bank; `None` in a goal.
    pub boat: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bank {
    pub name: String,
    /// How many of each traveller are here. A goal leaves out those who may end anywhere.
    pub counts: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stacks {
    pub palette: Palette,
    /// The distinct pieces. Numbers, on stacks without a capacity, are drawn as discs by size.
    pub pieces: Arc<[String]>,
    pub stacks: Vec<Stack>,
    /// Whether the pieces are layers of liquid.
    pub is_liquid: bool,
    /// The one of `pieces` that stands for a layer which has not been seen.
    pub hidden: Option<usize>,
    /// Whether the stacks stand on a table, where any empty stack is as good as another.
    /// Every position lists as many stacks as there are pieces, and each keeps its place during a step.
    pub has_table: bool,
    /// How many tubes stand in each row, from the top. Unless they add up, the drawing chooses.
    pub rows: Vec<usize>,
}

impl Stacks {
    /// Whether moves name the pieces and not the stacks, as on a table where all pieces differ.
    pub fn goes_by_pieces(&self) -> bool {
        self.has_table && self.stacks.len() <= self.pieces.len()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stack {
    pub name: String,
    /// Only where the file gives one; such a stack is drawn as a tube.
    pub capacity: Option<usize>,
    /// Indices into [`Stacks::pieces`], bottom first; `None` where a goal does not care.
    pub pieces: Option<Vec<usize>>,
}

impl Stack {
    pub fn height(&self) -> usize {
        self.pieces.as_ref().map_or(0, Vec::len)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jugs {
    pub palette: Palette,
    pub jugs: Vec<Jug>,
    pub tap: bool,
    pub drain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jug {
    pub name: String,
    pub capacity: u64,
    /// `None` where a goal does not care.
    pub level: Option<u64>,
}

/// A variable of a `rules` puzzle or of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub palette: Palette,
    pub name: String,
    /// One value, or the entries of a list.
    pub values: Vec<i64>,
    /// The least and the greatest value that an entry may hold.
    pub range: (i64, i64),
    /// Rows and columns, if the file gives them. One column is a pile.
    pub shape: Option<(usize, usize)>,
}
