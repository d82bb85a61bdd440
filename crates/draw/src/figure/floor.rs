//! What lies under and around a board's pieces: walls, terrain, portals, and their legend.

use super::Figure;
use super::board::PITCH;
use crate::Colour;
use crate::look::{PURPLE, terrain_colours};
use crate::pen::{Pen, Point, Tone, fill, point, size_to_fit, stroke, text_width};
use fewest_scene::{Grid, Layout};

/// How thick the wall round a level is.
pub(super) const WALL: f64 = 20.0;
const LEGEND_LINE: f64 = 26.0;
const LETTERS: f64 = 13.0;

pub(super) fn walls(pen: &mut Pen, layout: &Layout, centres: &[Point]) {
    let (Some(first), true) = (layout.cells.first(), layout.is_walled()) else {
        return;
    };
    let side = PITCH + 2.0 * WALL;
    for &centre in centres {
        pen.tile(centre, point(side, side), 6.0, fill(Tone::Wall));
    }
    // Between the first and the last row and column that have floor, a wall fills its cell.
    let origin = centres[0] - point(first.column as f64, first.row as f64) * PITCH;
    let left = layout
        .cells
        .iter()
        .map(|cell| cell.column)
        .min()
        .unwrap_or(0);
    let (rows, columns) = (first.row..layout.rows(), left..layout.columns());
    let beyond = |is_edge: bool| if is_edge { WALL } else { 0.5 };
    for (row, column) in rows
        .clone()
        .flat_map(|row| columns.clone().map(move |column| (row, column)))
    {
        if layout.is_wall(row as isize, column as isize) {
            let before = point(beyond(column == columns.start), beyond(row == rows.start));
            let after = point(
                beyond(column + 1 == columns.end),
                beyond(row + 1 == rows.end),
            );
            let corner = origin + point(column as f64 - 0.5, row as f64 - 0.5) * PITCH - before;
            pen.rect(
                corner,
                point(PITCH, PITCH) + before + after,
                0.0,
                fill(Tone::Wall),
            );
        }
    }
}

/// A tint that lets the ground show through, so that it suits light and dark pages.
fn tint(pen: &mut Pen, centre: Point, side: f64, is_round: bool, colour: Colour) {
    pen.markup(format_args!(r#"<g opacity="0.5">"#));
    pen.tile(
        centre,
        point(side, side),
        if is_round { side / 2.0 } else { 6.0 },
        fill(colour),
    );
    pen.markup(format_args!("</g>"));
}

fn portal(pen: &mut Pen, centre: Point, radius: f64) {
    pen.circle(centre, radius, stroke(PURPLE, radius / 7.0));
}

/// Draws the floor, and lengthens the figure by a legend.
pub(super) fn terrain(figure: &mut Figure, layout: &Layout, centres: &[Point]) {
    let is_round = layout.grid != Grid::Square;
    let mut legend: Vec<(Pen, String)> = Vec::new();
    for (terrain, colour) in layout.terrain.iter().zip(terrain_colours(layout)) {
        let size = size_to_fit(&terrain.name, LETTERS, PITCH - 14.0);
        // In the corner, where a piece does not hide it.
        let corner = point(text_width(&terrain.name, size) / 2.0 - 24.0, -19.5);
        for &cell in &terrain.cells {
            tint(
                &mut figure.back,
                centres[cell],
                PITCH - 4.0,
                is_round,
                colour,
            );
            figure
                .back
                .bold(centres[cell] + corner, &terrain.name, size, Tone::Ink);
        }
        // One sign can be read on the cells, so a legend would only repeat it.
        if terrain.meaning.is_empty() && terrain.name.chars().count() == 1 {
            continue;
        }
        let mut swatch = Pen::default();
        tint(&mut swatch, Point::default(), 18.0, is_round, colour);
        legend.push((swatch, format!("{} {}", terrain.name, terrain.meaning)));
    }
    for (&(a, b), number) in layout.portals.iter().zip(1..) {
        for end in [a, b] {
            portal(&mut figure.back, centres[end], 23.0);
            figure
                .back
                .bold(centres[end], &number.to_string(), 16.0, Tone::Faint);
        }
        let mut swatch = Pen::default();
        portal(&mut swatch, Point::default(), 9.0);
        swatch.text(Point::default(), &number.to_string(), 11.0, Tone::Ink);
        legend.push((
            swatch,
            format!("{} ↔ {}", layout.cells[a].name, layout.cells[b].name),
        ));
    }
    let (left, mut x) = (28.0, f64::INFINITY);
    for (swatch, text) in &legend {
        let size = size_to_fit(text.trim(), LETTERS, figure.size.x - left - 24.0);
        let width = text_width(text.trim(), size);
        if x + 24.0 + width > figure.size.x {
            (x, figure.size.y) = (left, figure.size.y + LEGEND_LINE);
        }
        let y = figure.size.y - LEGEND_LINE / 2.0;
        figure.back.place(swatch, point(x + 9.0, y));
        figure.back.text(
            point(x + 24.0 + width / 2.0, y),
            text.trim(),
            size,
            Tone::Ink,
        );
        x += width + 40.0;
    }
}
