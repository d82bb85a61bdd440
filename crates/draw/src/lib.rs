//! Draws scenes. Nothing here knows a puzzle's rules.
//!
//! [`text`] is for terminals. A [`Page`] makes SVG: sheets, films, graphs and boards to play on.
//! With the `raster` feature, [`Camera`] turns those into PNG and GIF.

mod drawing;
mod figure;
mod film;
#[cfg(feature = "raster")]
mod gif_frame;
mod graph;
mod look;
mod page;
mod pen;
mod playable;
#[cfg(feature = "raster")]
mod raster;
mod renaming;
pub mod text;

pub use drawing::{Drawing, Meter};
pub use film::Film;
pub use graph::{Edge, Node, Role};
pub use look::{Colour, distinct_colours, stack_colours};
pub use page::{Page, Panel};
pub use pen::Theme;
#[cfg(feature = "raster")]
pub use raster::Camera;
pub use renaming::renamed;
