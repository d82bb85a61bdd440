//! A finished picture, kept in parts so that a large one can be rendered a band at a time.

use crate::pen::{Pen, Point, Theme};
use std::ops::Range;

/// Is told, between two pieces of work, how many bytes a picture now takes, and says whether
/// to go on.
pub type Meter<'a> = &'a mut dyn FnMut(usize) -> bool;

/// A still picture, or one that plays itself.
pub struct Drawing {
    pub(crate) size: Point,
    pub(crate) title: String,
    pub(crate) theme: Theme,
    /// The paper, the title and the notes.
    pub(crate) backdrop: Pen,
    /// Where on the paper the parts have their origin.
    pub(crate) origin: Point,
    pub(crate) parts: Parts,
}

/// Elements in the order that they are painted.
#[derive(Default)]
pub(crate) struct Parts {
    pub list: Vec<Part>,
    bytes: usize,
}

pub(crate) struct Part {
    pub pen: Pen,
    /// It paints nothing above or below these heights.
    #[cfg_attr(not(feature = "raster"), expect(dead_code))]
    pub heights: Range<f64>,
}

impl Parts {
    pub fn push(&mut self, pen: Pen, heights: Range<f64>) {
        self.bytes += pen.bytes() + size_of::<Part>();
        self.list.push(Part { pen, heights });
    }

    /// One part that may paint anywhere.
    pub fn whole(pen: Pen) -> Self {
        let mut parts = Self::default();
        parts.push(pen, f64::NEG_INFINITY..f64::INFINITY);
        parts
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drawing {
    /// About how much memory it takes. Its SVG takes as much again.
    pub fn bytes(&self) -> usize {
        self.backdrop.bytes() + self.parts.bytes()
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        self.document(&self.backdrop, &self.parts.list)
    }

    /// An SVG file of this picture's size, with only `parts` over `backdrop`.
    pub(crate) fn document(&self, backdrop: &Pen, parts: &[Part]) -> String {
        let mut pen = Pen::open_document(self.size, &self.title, self.theme);
        pen.reserve(backdrop.bytes() + parts.iter().map(|part| part.pen.bytes()).sum::<usize>());
        pen.append(backdrop);
        pen.place_all(parts.iter().map(|part| &part.pen), self.origin);
        pen.close_document()
    }
}
