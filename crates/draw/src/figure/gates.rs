//! A board's exits: gates in its wall, in the colours of the pieces that they take.

use super::board::PITCH;
use super::floor::WALL;
use super::{Figure, body};
use crate::Colour;
use crate::look::family;
use crate::pen::{Pen, Point, Tone, fill, point, size_to_fit, stroke};
use crate::text::width;
use fewest_scene::{Exit, Layout, Side, Spot};
use std::collections::BTreeMap;

/// From a cell's centre to the middle of the wall beside it.
pub(super) const REACH: f64 = (PITCH + WALL) / 2.0;

/// One unit towards `side`.
pub(super) fn outward(side: Side) -> Point {
    let (down, right) = side.step();
    point(right as f64, down as f64)
}

/// The size of something in the wall on `side`.
fn lying(side: Side, length: f64, thickness: f64) -> Point {
    match side {
        Side::Up | Side::Down => point(length, thickness),
        Side::Left | Side::Right => point(thickness, length),
    }
}

pub(super) fn add(figure: &mut Figure, layout: &Layout, centres: &[Point], colours: &[Colour]) {
    let mut sharing: BTreeMap<(Side, usize), Vec<&Exit>> = BTreeMap::new();
    for exit in &layout.exits {
        for &cell in &exit.cells {
            sharing.entry((exit.side, cell)).or_default().push(exit);
        }
    }
    let gates = Vec::from_iter(sharing);
    let middle = |(side, cell): (Side, usize)| centres[cell] + outward(side) * REACH;
    for &((side, cell), _) in &gates {
        let name = format!("{} {}", layout.cells[cell].name, side.arrow());
        let (at, size) = (middle((side, cell)), lying(side, PITCH, WALL + 6.0));
        figure.add_area(Spot::Gate { side, cell }, &name, at, size, false);
    }
    // Neighbouring cells of the same exits make one gate.
    let joins = |one: &(_, _), next: &(_, _)| {
        one.1 == next.1 && (middle(one.0) - middle(next.0)).length() < PITCH + 1.0
    };
    for run in gates.chunk_by(joins) {
        let ((side, _), exits) = &run[0];
        let lists = exits.iter().map(|exit| exit.pieces.clone());
        let Some(pieces) = lists.collect::<Option<Vec<_>>>() else {
            run.iter()
                .for_each(|gate| opening(&mut figure.back, middle(gate.0), *side));
            continue;
        };
        let at = middle(run[0].0).towards(middle(run[run.len() - 1].0), 0.5);
        let length = run.len() as f64 * PITCH - 4.0;
        let taken = pieces.concat().into_iter();
        let taken = BTreeMap::from_iter(taken.map(|it| (family(&layout.pieces[it]), colours[it])));
        figure.back.place(&gate(*side, length, &taken), at);
    }
}

/// A gap that lets anything out.
fn opening(pen: &mut Pen, at: Point, side: Side) {
    pen.tile(
        at,
        lying(side, PITCH + 0.5, WALL + 1.0),
        0.0,
        fill(Tone::Paper),
    );
    let (tip, wing) = (outward(side) * 3.0, outward(side).turned() * 7.0);
    let chevron = [at - tip + wing, at + tip, at - tip - wing];
    pen.line(&chevron, stroke(Tone::Faint, 2.5));
}

/// A stripe for each colour that it takes, with its name for those who cannot tell them apart.
fn gate(side: Side, length: f64, taken: &BTreeMap<&str, Colour>) -> Pen {
    let mut art = Pen::default();
    let stripe = length / taken.len() as f64;
    for (index, (name, &colour)) in taken.iter().enumerate() {
        let at = lying(side, (index as f64 + 0.5) * stripe - length / 2.0, 0.0);
        art.tile(at, lying(side, stripe, WALL - 2.0), 4.0, body(colour));
        let is_turned = matches!(side, Side::Left | Side::Right) && width(name) > 2;
        let angle = if is_turned { -90 } else { 0 };
        art.markup(format_args!(
            r#"<g transform="translate({at}) rotate({angle})">"#
        ));
        let size = size_to_fit(name, 13.0, stripe - 2.0);
        art.bold(Point::default(), name, size, colour.lettering());
        art.markup(format_args!("</g>"));
    }
    art
}
