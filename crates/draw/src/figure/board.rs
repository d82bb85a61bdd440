//! Boards: square, hex, ring and line grids, with round pieces, tiles or blocks.

use super::regions::{Tiling, polygon};
use super::{Figure, body, floor, gates, slab, token, variables};
use crate::Colour;
use crate::look::{block_colours, piece_colours};
use crate::pen::{Pen, Point, Tone, fill, point, size_to_fit, stroke};
use fewest_scene::{Board, Content, Grid, Layout, Motion, Scene, Spot, Surface};
use std::f64::consts::TAU;

/// From one cell's centre to the next.
pub(super) const PITCH: f64 = 56.0;
pub(super) const RADIUS: f64 = 21.5;
/// From the edge of the figure to the first centre, leaving room for letters and numbers.
const MARGIN: f64 = 54.0;
const LETTERS: f64 = 13.0;
/// The further room between the faces of a cube.
const FOLD: f64 = 16.0;

pub(super) struct BoardPainter<'a> {
    pub board: &'a Board,
    pub layout: &'a Layout,
    pub centres: Vec<Point>,
    colours: Vec<Colour>,
}

pub(super) fn figure(board: &Board, arrival: Option<&Motion>, goal: Option<&Scene>) -> Figure {
    let layout = &*board.layout;
    let targets = targets(goal);
    let painter = BoardPainter {
        board,
        layout,
        centres: centres(layout),
        colours: match layout.blocks {
            true => block_colours(layout, |piece| targets.iter().any(|t| t.1 == piece)),
            false => piece_colours(layout),
        },
    };
    let furthest = painter
        .centres
        .iter()
        .fold(Point::default(), |a, &b| a.max(b));
    let below = if layout.grid == Grid::Ring {
        MARGIN
    } else {
        40.0
    };
    let mut figure = Figure {
        size: furthest + point(MARGIN, below) + inset(layout),
        ..Figure::default()
    };
    floor::walls(&mut figure.back, layout, &painter.centres);
    painter.ground(&mut figure.back);
    floor::terrain(&mut figure, layout, &painter.centres);
    painter.headings(&mut figure.back);
    // A floor shows the targets itself.
    for (cell, piece) in targets.into_iter().filter(|(cell, _)| {
        !layout
            .terrain
            .iter()
            .any(|terrain| terrain.cells.contains(cell))
    }) {
        let outline = stroke(painter.colours[piece], 2.5).dashed();
        (figure.back).tile(painter.centres[cell], point(47.0, 47.0), 9.0, outline);
    }
    for &(a, b) in &layout.walls {
        let (a, b) = (painter.centres[a], painter.centres[b]);
        let (middle, half) = (a.towards(b, 0.5), (b - a).turned() * 0.5);
        (figure.front).line(&[middle - half, middle + half], stroke(Tone::Ink, 6.0));
    }
    let tiling = Tiling::new(layout, &painter.centres);
    let regions = tiling
        .as_ref()
        .filter(|_| layout.surface == Surface::Regions);
    if let Some(tiling) = regions {
        for (piece, cells) in tiling.regions(board) {
            let art = tiling.art(&cells, &layout.pieces[piece], painter.colours[piece]);
            figure.add(art, painter.centres[cells[0]], None);
        }
    }
    for (cell, &centre) in painter.centres.iter().enumerate() {
        let mut name = layout.cells[cell].name.clone();
        match board.contents[cell] {
            Content::Piece(piece) => name = format!("{name} {}", layout.pieces[piece]),
            Content::Any if layout.portals.iter().any(|&(a, b)| a == cell || b == cell) => {}
            Content::Any => figure.back.text(centre, "?", 18.0, Tone::Faint),
            Content::Empty => {}
        }
        if regions.is_none()
            && let Some(art) = painter.piece(cell)
        {
            figure.add(art, centre, Some(Spot::Place(cell)));
        }
        let round = layout.grid != Grid::Square;
        figure.add_area(Spot::Place(cell), &name, centre, point(PITCH, PITCH), round);
    }
    for (area, content) in figure.areas.iter_mut().zip(&board.contents) {
        area.class = match content {
            Content::Piece(_) if layout.blocks => Some("part"),
            _ => (layout.surface != Surface::Pieces).then_some("plain"),
        };
    }
    gates::add(&mut figure, layout, &painter.centres, &painter.colours);
    if !board.variables.is_empty() {
        figure.annex(
            variables::figure(&board.variables, None),
            MARGIN - PITCH / 2.0,
        );
    }
    if let Some(motion) = arrival {
        painter.show_step(&mut figure, motion, tiling.as_ref());
    }
    figure
}

/// The cells and pieces of a goal that leaves other cells open.
fn targets(goal: Option<&Scene>) -> Vec<(usize, usize)> {
    let contents = match goal {
        Some(Scene::Board(goal)) if goal.contents.contains(&Content::Any) => &goal.contents[..],
        _ => &[],
    };
    let wanted = |(cell, content): (usize, &Content)| match *content {
        Content::Piece(piece) => Some((cell, piece)),
        _ => None,
    };
    contents.iter().enumerate().filter_map(wanted).collect()
}

/// The further room on each side that a wall takes.
fn inset(layout: &Layout) -> Point {
    let room = if layout.is_walled() {
        floor::WALL - 6.0
    } else {
        0.0
    };
    point(room, room)
}

fn pitch(grid: Grid) -> Point {
    match grid {
        Grid::Square | Grid::Ring => point(PITCH, PITCH),
        Grid::Hex => point(PITCH / 2.0, PITCH * 0.866),
        Grid::Graph => point(PITCH, PITCH) * 1.25,
    }
}

fn ring_radius(layout: &Layout) -> f64 {
    (layout.columns() as f64 * PITCH * 1.1 / TAU).max(PITCH)
}

fn ring_centre(layout: &Layout) -> Point {
    point(1.0, 1.0) * (MARGIN + ring_radius(layout))
}

/// A ring runs clockwise from the top.
fn centres(layout: &Layout) -> Vec<Point> {
    let (pitch, columns) = (pitch(layout.grid), layout.columns() as f64);
    let (middle, radius) = (ring_centre(layout), ring_radius(layout));
    let centre = |(row, column): (f64, f64)| match layout.grid {
        Grid::Ring => {
            let (sin, cos) = (TAU * column / columns).sin_cos();
            middle + point(sin, -cos) * radius
        }
        _ => point(MARGIN + column * pitch.x, MARGIN + row * pitch.y) + inset(layout),
    };
    let places = layout
        .cells
        .iter()
        .map(|cell| (cell.row as f64, cell.column as f64));
    let mut centres = Vec::from_iter(places.map(centre));
    if let Some(net) = layout.net() {
        for (cell, centre) in centres.iter_mut().enumerate() {
            let (row, column) = net.face(cell);
            *centre = *centre + point(column as f64, row as f64) * FOLD;
        }
    }
    centres
}

fn hexagon(centre: Point, radius: f64) -> Vec<Point> {
    let corners = polygon(6, radius, 0.0).into_iter();
    corners.map(|corner| centre + corner).collect()
}

impl BoardPainter<'_> {
    fn ground(&self, pen: &mut Pen) {
        if self.layout.grid == Grid::Ring {
            let (centre, radius) = (ring_centre(self.layout), ring_radius(self.layout));
            pen.circle(centre, radius, stroke(Tone::Slab, 12.0));
        }
        for line in &self.layout.lines {
            let points: Vec<_> = line.iter().map(|&cell| self.centres[cell]).collect();
            pen.line(&points, stroke(Tone::Slab, 8.0));
        }
        let (rim, rounding) = if self.layout.is_walled() {
            (0.5, 0.0)
        } else {
            (10.0, 9.0)
        };
        for (tone, size, corner) in [
            (Tone::Slab, PITCH + rim, rounding),
            (Tone::Hollow, PITCH - 4.0, 6.0),
        ] {
            for &centre in &self.centres {
                match self.layout.grid {
                    Grid::Square => pen.tile(centre, point(size, size), corner, fill(tone)),
                    Grid::Hex => pen.polygon(&hexagon(centre, size * 0.577), fill(tone)),
                    Grid::Ring | Grid::Graph => pen.circle(centre, size * 0.3 + 8.0, fill(tone)),
                }
            }
        }
    }

    fn headings(&self, pen: &mut Pen) {
        let layout = self.layout;
        if layout.grid == Grid::Ring {
            let middle = ring_centre(layout);
            for (cell, &centre) in layout.cells.iter().zip(&self.centres) {
                let outside = centre + (centre - middle).unit() * 41.0;
                pen.text(outside, &cell.name, LETTERS, Tone::Faint);
            }
            return;
        }
        // No move of a cube names a cell.
        if layout.net().is_some() {
            return;
        }
        let pitch = pitch(layout.grid);
        for row in 0..layout.rows() {
            let at = point(10.0, MARGIN + inset(layout).y + row as f64 * pitch.y);
            pen.text(at, &(row + 1).to_string(), LETTERS, Tone::Faint);
        }
        if layout.grid != Grid::Hex {
            for (column, letters) in layout.column_letters().enumerate() {
                let at = point(MARGIN + inset(layout).x + column as f64 * pitch.x, 9.0);
                pen.text(at, &letters, LETTERS, Tone::Faint);
            }
        }
    }

    /// The art of the piece on `cell`; a block belongs to its first cell.
    pub fn piece(&self, cell: usize) -> Option<Pen> {
        let Content::Piece(piece) = self.board.contents[cell] else {
            return None;
        };
        let cells = self.board.extent(cell);
        (cells[0] == cell).then(|| self.art(piece, &cells))
    }

    /// Whether this is paint that a walker leaves behind: a `*` with a colour, in a level.
    pub fn is_trail(&self, content: Content) -> bool {
        let layout = self.layout;
        matches!(content, Content::Piece(piece) if layout.pieces[piece] == "*")
            && layout.has_walls
            && layout.palette.get("*").is_some()
    }

    /// A piece that covers `cells`, about the first of them.
    pub fn art(&self, piece: usize, cells: &[usize]) -> Pen {
        let (name, colour) = (self.layout.pieces[piece].as_str(), self.colours[piece]);
        if self.layout.blocks {
            return self.block(cells, name, colour);
        }
        let is_square = self.layout.grid == Grid::Square;
        let is_tile = self.layout.surface != Surface::Pieces || name.parse::<u32>().is_ok();
        let is_peg = name == "o" && self.layout.pieces.len() == 1;
        match name {
            _ if is_peg => token("", colour, RADIUS),
            "○" | "●" | "⚪" | "⚫" => token("", colour, RADIUS),
            "■" => slab("", colour, point(42.0, 42.0), 4.0),
            _ if self.is_trail(Content::Piece(piece)) => {
                slab("", colour, point(PITCH - 4.0, PITCH - 4.0), 6.0)
            }
            "$" if self.layout.has_walls => slab(name, colour, point(38.0, 38.0), 4.0),
            _ if !self.layout.terrain.is_empty() => token(name, colour, RADIUS - 2.5),
            _ if is_square && is_tile => slab(name, colour, point(48.0, 48.0), 7.0),
            _ => token(name, colour, RADIUS),
        }
    }

    /// Each cell's tile reaches over its neighbours to the right and below. All rims are drawn
    /// before any face, so only the outer rim shows.
    fn block(&self, cells: &[usize], name: &str, colour: Colour) -> Pen {
        const SIDE: f64 = PITCH - 8.0;
        let has = |cell: usize, down: isize, right: isize| {
            let other = self.layout.beside(cell, (down, right));
            other.is_some_and(|other| cells.contains(&other))
        };
        let mut art = Pen::default();
        for style in [body(colour).thickened(), fill(colour)] {
            for &cell in cells {
                let corner = self.centres[cell] - self.centres[cells[0]] - point(SIDE, SIDE) * 0.5;
                let (right, down) = (has(cell, 0, 1), has(cell, 1, 0));
                let reach = |joined: bool| if joined { SIDE + PITCH } else { SIDE };
                if right && down && !has(cell, 1, 1) {
                    art.rect(corner, point(reach(true), SIDE), 8.0, style);
                    art.rect(corner, point(SIDE, reach(true)), 8.0, style);
                } else {
                    art.rect(corner, point(reach(right), reach(down)), 8.0, style);
                }
            }
        }
        let at = self.heart(cells) - self.centres[cells[0]];
        art.bold(
            at,
            name,
            size_to_fit(name, 22.0, SIDE - 6.0),
            colour.lettering(),
        );
        art
    }

    /// The middle of a block, or the nearest centre of a cell where a bent block misses it.
    pub fn heart(&self, cells: &[usize]) -> Point {
        let centres = || cells.iter().map(|&cell| self.centres[cell]);
        let middle = centres().fold(Point::default(), |sum, centre| sum + centre)
            * (1.0 / cells.len() as f64);
        let mirrored =
            |centre: Point| centres().any(|other| (centre + other - middle * 2.0).length() < 1.0);
        let distance = |centre: &Point| (*centre - middle).length();
        match centres().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(nearest) if !centres().all(mirrored) || distance(&nearest) > 0.8 * PITCH => {
                nearest
            }
            _ => middle,
        }
    }
}
