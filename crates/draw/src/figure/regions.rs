//! Neighbouring cells of one colour, drawn as one shape.

use super::board::PITCH;
use crate::Colour;
use crate::look::BLACK;
use crate::pen::{Pen, Point, Style, fill, point, size_to_fit, stroke};
use fewest_scene::{Board, Content, Grid, Layout};
use std::collections::HashSet;
use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::fmt::Write as _;

/// The cells of a grid that cover the page without gaps.
pub(super) struct Tiling<'a> {
    layout: &'a Layout,
    centres: &'a [Point],
    /// From a cell's centre, anticlockwise.
    corners: Vec<Point>,
    /// The neighbour across the edge that begins at each corner, in rows down and columns right.
    neighbours: &'static [(isize, isize)],
}

/// The corners of a regular polygon about the origin, anticlockwise from `turn` past the bottom.
pub(super) fn polygon(sides: usize, radius: f64, turn: f64) -> Vec<Point> {
    let corner = |corner: usize| {
        let (sin, cos) = (TAU * (turn + corner as f64 / sides as f64)).sin_cos();
        point(sin, cos) * radius
    };
    (0..sides).map(corner).collect()
}

impl<'a> Tiling<'a> {
    pub fn new(layout: &'a Layout, centres: &'a [Point]) -> Option<Self> {
        let (corners, neighbours): (_, &[_]) = match layout.grid {
            Grid::Square => (
                polygon(4, PITCH * FRAC_1_SQRT_2, 0.125),
                &[(0, 1), (-1, 0), (0, -1), (1, 0)],
            ),
            Grid::Hex => (
                polygon(6, PITCH * 0.577, 0.0),
                &[(1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1)],
            ),
            Grid::Ring | Grid::Graph => return None,
        };
        Some(Self {
            layout,
            centres,
            corners,
            neighbours,
        })
    }

    /// Each region's piece and cells, its first cell first.
    pub fn regions(&self, board: &Board) -> Vec<(usize, Vec<usize>)> {
        let walls = self.layout.walls.iter();
        let walls: HashSet<_> = walls.flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        let mut is_taken = vec![false; board.contents.len()];
        let mut regions = Vec::new();
        for (first, &content) in board.contents.iter().enumerate() {
            let (Content::Piece(piece), false) = (content, is_taken[first]) else {
                continue;
            };
            is_taken[first] = true;
            let (mut cells, mut done) = (vec![first], 0);
            while let Some(&cell) = cells.get(done) {
                let around = self.neighbours.iter();
                for next in around.filter_map(|&way| self.layout.beside(cell, way)) {
                    let joins = board.contents[next] == content && !walls.contains(&(cell, next));
                    if joins && !std::mem::replace(&mut is_taken[next], true) {
                        cells.push(next);
                    }
                }
                done += 1;
            }
            regions.push((piece, cells));
        }
        regions
    }

    /// A region about its first cell, with its name once, for those who cannot tell colours apart.
    pub fn art(&self, cells: &[usize], name: &str, colour: Colour) -> Pen {
        let origin = self.centres[cells[0]];
        let places = || cells.iter().map(|&cell| self.centres[cell] - origin);
        let mut faces = String::new();
        for at in places() {
            for (index, &corner) in self.corners.iter().enumerate() {
                let _ = write!(
                    faces,
                    "{}{}",
                    if index == 0 { 'M' } else { 'L' },
                    at + corner
                );
            }
        }
        let mut art = Pen::default();
        art.path(faces, fill(colour));
        self.outline(
            &mut art,
            cells,
            origin,
            stroke(colour.blend(BLACK, 0.6), 1.5),
        );
        let mean = places().fold(Point::default(), |sum, at| sum + at) * (1.0 / cells.len() as f64);
        let heart = places().min_by(|a, b| (*a - mean).length().total_cmp(&(*b - mean).length()));
        let size = size_to_fit(name, 20.0, PITCH - 10.0);
        art.bold(heart.unwrap_or_default(), name, size, colour.lettering());
        art
    }

    /// Draws the edges that part `cells` from the rest of the board, about `origin`.
    pub fn outline(&self, pen: &mut Pen, cells: &[usize], origin: Point, style: Style) {
        let inside = HashSet::<&usize>::from_iter(cells);
        let mut edges = String::new();
        for &cell in cells {
            let corner = |index: usize| {
                self.centres[cell] - origin + self.corners[index % self.corners.len()]
            };
            for (index, &way) in self.neighbours.iter().enumerate() {
                let next = self.layout.beside(cell, way);
                if next.is_none_or(|next| !inside.contains(&next)) {
                    let _ = write!(edges, "M{}L{}", corner(index), corner(index + 1));
                }
            }
        }
        pen.path(edges, style);
    }
}
