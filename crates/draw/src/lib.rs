//! Draws scenes. Nothing here knows a puzzle's rules.

mod look;
pub mod text;

pub use look::Colour;
