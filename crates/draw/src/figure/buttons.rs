//! The buttons under a board that is played: a flood's paints, and the turns of cycles.

use super::{Figure, body};
use crate::Colour;
use crate::look::piece_colours;
use crate::pen::{Pen, Point, Tone, fill, point, size_to_fit};
use fewest_scene::{Layout, Spot};

const MARGIN: f64 = 24.0;
/// The share of a button's place that lies between it and the next.
const GAP: f64 = 0.15;
/// Buttons grow with the board, which a phone shrinks, but are never narrower than this.
const NARROWEST: f64 = 52.0;
const IN_A_ROW: usize = 9;

pub(super) fn add(figure: &mut Figure, layout: &Layout) {
    let colours = piece_colours(layout);
    let paints = (layout.paints.iter()).map(|&piece| {
        (
            Spot::Paint(piece),
            &layout.pieces[piece],
            Some(colours[piece]),
        )
    });
    let turns =
        (layout.turns.iter().enumerate()).map(|(index, text)| (Spot::Turn(index), text, None));
    let width = ((figure.size.x - MARGIN) / IN_A_ROW as f64).max(NARROWEST);
    add_rows(figure, &Vec::from_iter(paints.chain(turns)), MARGIN, width);
}

/// Buttons of this width, centred in what is left of the figure beside `margin`.
pub(super) fn add_rows(
    figure: &mut Figure,
    buttons: &[(Spot, &String, Option<Colour>)],
    margin: f64,
    width: f64,
) {
    let room = figure.size.x - margin;
    let (pitch, across) = (point(width, 0.85 * width), (room / width + 0.01) as usize);
    for row in buttons.chunks(across.max(1)) {
        let left = margin + (room - row.len() as f64 * pitch.x) / 2.0;
        for (index, &(spot, name, colour)) in row.iter().enumerate() {
            let at = point(left + index as f64 * pitch.x, figure.size.y) + pitch * 0.5;
            let size = pitch - point(GAP, GAP) * width;
            let (mut art, middle) = (Pen::default(), Point::default());
            let letters = size_to_fit(name, 0.45 * size.y, size.x - 6.0);
            match colour {
                Some(colour) => {
                    art.tile(middle, size, 8.0, body(colour));
                    art.bold(middle, name, letters, colour.lettering());
                }
                None => {
                    art.tile(middle, size, 8.0, fill(Tone::Paper).edged(Tone::Faint, 1.5));
                    art.bold(middle, name, letters, Tone::Ink);
                }
            }
            figure.back.place(&art, at);
            figure.add_area(spot, name, at, pitch, false);
        }
        figure.size.y += pitch.y;
    }
}
