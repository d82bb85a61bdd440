//! A game's own sprites, pixel for pixel.

use super::Figure;
use crate::Colour;
use crate::pen::{Pen, Point, fill, point};
use fewest_scene::{Motion, Rgb, Screen, Side, Spot, TILE_SIDE, Tile};
use std::collections::BTreeMap;
use std::fmt::Write;

/// Pixels shrink from the largest size to the smallest as a board grows past this many on a side.
const USUAL_SIDE: usize = 160;
const LARGEST_PIXEL: usize = 8;
const SMALLEST_PIXEL: usize = 2;
const MARGIN: f64 = 8.0;

pub(super) fn figure(screen: &Screen, arrival: Option<&Motion>) -> Figure {
    let pixels = TILE_SIDE * screen.columns.max(screen.rows());
    let pixel = (LARGEST_PIXEL * USUAL_SIDE / pixels).clamp(SMALLEST_PIXEL, LARGEST_PIXEL);
    let side = (pixel * TILE_SIDE) as f64;
    let board = point(screen.columns as f64, screen.rows() as f64) * side;
    let corner = point(MARGIN, MARGIN);
    let centre = |cell: usize| {
        let (column, row) = (cell % screen.columns, cell / screen.columns);
        corner + point(column as f64 + 0.5, row as f64 + 0.5) * side
    };
    let mut figure = Figure {
        size: board + corner * 2.0,
        ..Figure::default()
    };
    // One tile fades into the next over this.
    figure
        .back
        .rect(corner, board, 0.0, fill(Colour(64, 64, 64)));
    let arts = Vec::from_iter(screen.tiles.iter().map(|tile| art(tile, pixel)));
    for (cell, &tile) in screen.cells.iter().enumerate() {
        figure.add(arts[tile].clone(), centre(cell), None);
    }
    for cell in (0..screen.keys.len()).filter_map(|key| screen.cell_of(key)) {
        let name = &screen.tiles[screen.cells[cell]].name;
        figure.add_area(
            Spot::Place(cell),
            name,
            centre(cell),
            point(side, side),
            false,
        );
    }
    figure
        .areas
        .iter_mut()
        .for_each(|area| area.class = Some("plain"));
    if let (Some(&Motion::Key(key)), Some(player)) = (arrival, screen.player)
        && let Some((down, right)) = Side::ALL.get(key).map(|side| side.step())
    {
        let step = point(right as f64, down as f64) * side;
        figure.add_arrow(&[centre(player) - step * 1.1, centre(player) - step * 0.45]);
    }
    figure
}

pub(super) fn add_buttons(figure: &mut Figure, screen: &Screen) {
    // The keys fill the board's width, so that they fit a thumb however a phone scales it.
    let width = figure.size.x / (Screen::ACTION + 1) as f64;
    let signs = Vec::from_iter((0..screen.keys.len()).map(|key| Screen::key_sign(key).to_string()));
    let buttons = signs
        .iter()
        .enumerate()
        .map(|(key, sign)| (Spot::Turn(key), sign, None));
    super::buttons::add_rows(figure, &Vec::from_iter(buttons), 0.0, width);
}

/// A square of the commonest colour, and a path for each other one.
fn art(tile: &Tile, pixel: usize) -> Pen {
    let mut paths = BTreeMap::<Rgb, String>::new();
    for (row, colours) in tile.pixels.chunks(TILE_SIDE).enumerate() {
        let mut column = 0;
        for run in colours.chunk_by(Rgb::eq) {
            let length = run.len();
            _ = write!(
                paths.entry(run[0]).or_default(),
                "M{column} {row}h{length}v1h-{length}z"
            );
            column += length;
        }
    }
    let ground = paths.iter().max_by_key(|(_, path)| path.len());
    let ground = ground.map_or(tile.colour, |(&colour, _)| colour);
    let (mut pen, side) = (Pen::default(), TILE_SIDE as f64);
    let half = side / 2.0;
    pen.markup(format_args!(
        r#"<g transform="scale({pixel}) translate(-{half} -{half})" shape-rendering="crispEdges">"#
    ));
    pen.rect(
        Point::default(),
        point(side, side),
        0.0,
        fill(Colour::from(ground)),
    );
    for (colour, path) in paths.into_iter().filter(|(colour, _)| *colour != ground) {
        pen.path(path, fill(Colour::from(colour)));
    }
    pen.markup(format_args!("</g>"));
    pen
}
