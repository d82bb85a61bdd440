//! A game that brings its own sprites, and is played with keys.

use crate::{Gesture, Rgb, Side, Spot};

/// The pixels along each side of a [`Tile`].
pub const TILE_SIDE: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    pub columns: usize,
    /// Each different thing that a cell shows.
    pub tiles: Vec<Tile>,
    /// An index into `tiles` for each cell, in reading order.
    pub cells: Vec<usize>,
    /// The player's cell, if there is exactly one.
    pub player: Option<usize>,
    /// The text of each key's move. They are those of [`Side::ALL`], and then perhaps the action.
    pub keys: Vec<&'static str>,
}

/// All that is in one cell, drawn one over another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    /// By rows.
    pub pixels: [Rgb; TILE_SIDE * TILE_SIDE],
    /// What stands for it in text, and on which colour.
    pub sign: char,
    pub colour: Rgb,
    pub name: String,
}

impl Screen {
    /// The index of the action key.
    pub const ACTION: usize = Side::ALL.len();

    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    /// What a key's button shows.
    pub fn key_sign(key: usize) -> char {
        Side::ALL.get(key).map_or('X', |side| side.arrow())
    }

    /// The cell that stands for a key: beside the player, or for the action the player's own.
    pub fn cell_of(&self, key: usize) -> Option<usize> {
        let (down, right) = Side::ALL.get(key).map_or((0, 0), |side| side.step());
        let row = (self.player? / self.columns).checked_add_signed(down)?;
        let column = (self.player? % self.columns).checked_add_signed(right)?;
        (row < self.rows() && column < self.columns).then_some(row * self.columns + column)
    }

    pub(crate) fn gestures(&self, key: usize) -> Vec<Gesture> {
        let spots = [Spot::Turn(key)]
            .into_iter()
            .chain(self.cell_of(key).map(Spot::Place));
        let tap = |spot| Gesture {
            take: vec![spot],
            put: Vec::new(),
        };
        spots.map(tap).collect()
    }
}
