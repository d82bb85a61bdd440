//! The part of a screenshot that is searched, at a size that is quick to search.

use crate::colours::{Colour, distance, median, median_colour};
use crate::{Pixels, Rect};
use std::ops::Range;

/// A larger picture is scaled down to about so many pixels.
const WORKING_PIXELS: f32 = 1_000_000.0;
/// A player's frame may cut into the level, so this share of it is searched beyond each side.
const FRAME_SLACK: f32 = 0.06;
/// A pixel that is so far from the colour round it belongs to a sign.
const INK: f32 = 70.0;

/// A rectangle in a [`Picture`]. It may reach outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Area {
    pub fn around((x, y): (f32, f32), width: f32, height: f32) -> Self {
        Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            right: x + width / 2.0,
            bottom: y + height / 2.0,
        }
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> (f32, f32) {
        (
            self.left.midpoint(self.right),
            self.top.midpoint(self.bottom),
        )
    }

    /// The middle, with these shares of the width and the height.
    pub fn middle(self, across: f32, down: f32) -> Self {
        Self::around(self.centre(), across * self.width(), down * self.height())
    }

    pub fn shifted(self, across: f32, down: f32) -> Self {
        let (x, y) = self.centre();
        Self::around((x + across, y + down), self.width(), self.height())
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

/// Equal cells without end. Rows and columns count from the cell `origin`.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub origin: Area,
}

impl Lattice {
    pub fn filling(frame: Area, (rows, columns): (usize, usize)) -> Self {
        let origin = Area {
            right: frame.left + frame.width() / columns as f32,
            bottom: frame.top + frame.height() / rows as f32,
            ..frame
        };
        Self { origin }
    }

    pub fn cell(self, row: i32, column: i32) -> Area {
        let origin = self.origin;
        origin.shifted(column as f32 * origin.width(), row as f32 * origin.height())
    }

    /// The row and column of a point; whole numbers at the centre of a cell.
    pub fn locate(self, (x, y): (f32, f32)) -> (f32, f32) {
        let centre = self.origin.centre();
        (
            (y - centre.1) / self.origin.height(),
            (x - centre.0) / self.origin.width(),
        )
    }
}

pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub colours: Vec<Colour>,
    /// What it shows of the screenshot.
    source: Rect,
}

impl Picture {
    pub fn new(pixels: &Pixels, frame: Option<Rect>) -> Self {
        let widened = |from: usize, length: usize, all: usize| {
            let slack = (FRAME_SLACK * length as f32) as usize;
            let start = from.saturating_sub(slack);
            (start, (from + length + slack).min(all) - start)
        };
        let (all_across, all_down) = (pixels.width, pixels.height);
        let (x, width) = frame.map_or((0, all_across), |it| widened(it.x, it.width, all_across));
        let (y, height) = frame.map_or((0, all_down), |it| widened(it.y, it.height, all_down));
        let source = Rect {
            x,
            y,
            width,
            height,
        };
        let scale = (WORKING_PIXELS / (width * height) as f32).sqrt().min(1.0);
        let [width, height] = [width, height].map(|side| ((side as f32 * scale) as usize).max(1));
        let shares = |from: usize, length: usize, parts: usize| {
            let edge =
                move |part: usize| from + (part as u64 * length as u64 / parts as u64) as usize;
            (0..parts).map(move |part| edge(part)..edge(part + 1))
        };
        let mut colours = Vec::with_capacity(width * height);
        for rows in shares(y, source.height, height) {
            let columns = shares(x, source.width, width);
            colours.extend(columns.map(|columns| mean_on_white(pixels, columns, rows.clone())));
        }
        Self {
            width,
            height,
            colours,
            source,
        }
    }

    fn scales(&self) -> (f32, f32) {
        (
            self.source.width as f32 / self.width as f32,
            self.source.height as f32 / self.height as f32,
        )
    }

    pub fn area_of(&self, rect: Rect) -> Area {
        let (across, down) = self.scales();
        let (x, y) = (rect.x - self.source.x, rect.y - self.source.y);
        Area {
            left: x as f32 / across,
            top: y as f32 / down,
            right: (x + rect.width) as f32 / across,
            bottom: (y + rect.height) as f32 / down,
        }
    }

    /// Where an area is in the screenshot.
    pub fn rect_of(&self, area: Area) -> Rect {
        let ((across, down), source) = (self.scales(), self.source);
        let columns = span(area.left * across, area.right * across, source.width);
        let rows = span(area.top * down, area.bottom * down, source.height);
        Rect {
            x: source.x + columns.start,
            y: source.y + rows.start,
            width: columns.len(),
            height: rows.len(),
        }
    }

    pub fn holds(&self, area: Area) -> bool {
        area.left >= 0.0
            && area.top >= 0.0
            && area.right <= self.width as f32
            && area.bottom <= self.height as f32
    }

    /// The nearest pixel, for a point outside.
    pub fn at(&self, x: isize, y: isize) -> Colour {
        let x = x.clamp(0, self.width as isize - 1) as usize;
        let y = y.clamp(0, self.height as isize - 1) as usize;
        self.colours[y * self.width + x]
    }

    /// For each pixel, how much the colour changes there in the direction in which it changes more.
    pub fn edges(&self) -> Vec<f32> {
        let mut edges = Vec::with_capacity(self.colours.len());
        for y in 0..self.height as isize {
            edges.extend((0..self.width as isize).map(|x| {
                let across = distance(self.at(x - 1, y), self.at(x + 1, y));
                across.max(distance(self.at(x, y - 1), self.at(x, y + 1)))
            }));
        }
        edges
    }

    /// Up to `most` columns of up to `most` pixels, spread over an area.
    fn samples(
        &self,
        area: Area,
        most: usize,
    ) -> impl Iterator<Item = impl Iterator<Item = Colour> + Clone> {
        let spread = move |range: Range<usize>| {
            let count = range.len().min(most);
            (0..count).map(move |it| range.start + (2 * it + 1) * range.len() / (2 * count))
        };
        let rows = spread(span(area.top, area.bottom, self.height));
        spread(span(area.left, area.right, self.width))
            .map(move |x| rows.clone().map(move |y| self.colours[y * self.width + x]))
    }

    /// The usual colour of an area, whatever small signs and highlights it has.
    pub fn colour(&self, area: Area) -> Colour {
        median_colour(self.samples(area, 7).flatten())
    }

    /// The usual colour on the ellipse that fills an area.
    pub fn colour_round(&self, area: Area) -> Colour {
        let (x, y) = area.centre();
        median_colour((0..24).map(|step| {
            let (down, across) = (step as f32 * std::f32::consts::TAU / 24.0).sin_cos();
            self.at(
                (x + across * area.width() / 2.0) as isize,
                (y + down * area.height() / 2.0) as isize,
            )
        }))
    }

    /// The share of an area that is within `tolerance` of a colour.
    pub fn share_near(&self, area: Area, colour: Colour, tolerance: f32) -> f32 {
        let pixels = self.samples(area, 9).flatten();
        share(pixels.map(|it| distance(it, colour) <= tolerance))
    }

    /// The share of two areas of one size in which they are within `tolerance` of each other.
    pub fn likeness(&self, one: Area, other: Area, tolerance: f32) -> f32 {
        let [one, other] = [one, other].map(|area| self.samples(area, 15).flatten());
        share(one.zip(other).map(|(a, b)| distance(a, b) <= tolerance))
    }

    /// The share of an area that a sign covers. The upright streaks of glass are no sign.
    pub fn ink(&self, area: Area) -> f32 {
        share(self.samples(area, 13).flat_map(|column| {
            let usual = median_colour(column.clone());
            column.map(move |it| distance(it, usual) > INK)
        }))
    }

    /// How sharply the colour changes across the line at `x`, along most of `rows`.
    pub fn upright_edge(&self, x: f32, rows: Range<f32>, slack: f32) -> f32 {
        let at_row = |step: usize| {
            let y = (rows.start + (rows.end - rows.start) * (step as f32 + 0.5) / 15.0) as isize;
            move |x: isize| distance(self.at(x - 1, y), self.at(x + 1, y))
        };
        ((x - slack) as isize..=(x + slack) as isize)
            .map(|x| median((0..15).map(|step| at_row(step)(x))))
            .fold(0.0, f32::max)
    }
}

/// The share of the answers that are yes.
pub fn share(answers: impl Iterator<Item = bool>) -> f32 {
    let (yes, all) = answers.fold((0, 0), |(yes, all), it| (yes + u32::from(it), all + 1));
    yes as f32 / all.max(1) as f32
}

/// The pixels between two coordinates: at least one, and none past `all`.
fn span(from: f32, to: f32, all: usize) -> Range<usize> {
    let start = (from.round() as usize).min(all - 1);
    start..(to.round() as usize).clamp(start + 1, all)
}

fn mean_on_white(pixels: &Pixels, columns: Range<usize>, rows: Range<usize>) -> Colour {
    let count = (columns.len() * rows.len()) as f32;
    let mut darkness = [0.0; 3];
    for y in rows {
        let row = &pixels.rgba[4 * y * pixels.width..];
        for pixel in row[4 * columns.start..4 * columns.end].chunks_exact(4) {
            for (sum, part) in darkness.iter_mut().zip(pixel) {
                *sum += f32::from(255 - part) * f32::from(pixel[3]);
            }
        }
    }
    darkness.map(|sum| 255.0 - sum / (255.0 * count))
}
