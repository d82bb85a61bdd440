//! The variables of a `rules` puzzle or a board, as labelled cells shaded by value.

use super::{Carry, Figure, Sprite, slab};
use crate::look::{BLACK, BLUE, YELLOW, row_length, shade, share};
use crate::pen::{Pen, Point, Tone, arc, point, stroke, text_width};
use fewest_scene::{Motion, Spot, Variable};

const PITCH: f64 = 52.0;
const TILE: Point = point(45.0, 45.0);
const GAP: f64 = 10.0;
/// The room for one entry of a pile.
const LAYER: Point = point(190.0, 30.0);

pub(super) fn figure(variables: &[Variable], arrival: Option<&Motion>) -> Figure {
    let changed = match arrival {
        Some(Motion::Variables { changed, .. }) => &changed[..],
        _ => &[],
    };
    let widths = variables
        .iter()
        .map(|variable| text_width(&variable.name, 16.0));
    let margin = widths.fold(0.0, f64::max) + 14.0;
    let mut figure = Figure::default();
    let mut top = GAP / 2.0;
    for (index, variable) in variables.iter().enumerate() {
        let length = row_length(variable);
        let is_pile = matches!(variable.shape, Some((2.., 1)));
        let pitch = if is_pile { LAYER } else { point(PITCH, PITCH) };
        let heading = point(margin / 2.0 - 3.0, top + pitch.y / 2.0);
        figure.back.bold(heading, &variable.name, 16.0, Tone::Ink);
        for (entry, &value) in variable.values.iter().enumerate() {
            let (row, column) = ((entry / length) as f64, (entry % length) as f64);
            let at = point(
                margin + (column + 0.5) * pitch.x,
                top + (row + 0.5) * pitch.y,
            );
            let size = match is_pile {
                true => point(
                    50.0 + (LAYER.x - 60.0) * share(value, variable.range),
                    LAYER.y - 5.0,
                ),
                false => TILE,
            };
            let spot = Spot::Place(figure.areas.len());
            figure.add(cell(value, variable, size), at, Some(spot));
            figure.add_area(
                spot,
                &format!("{}[{entry}]", variable.name),
                at,
                pitch,
                false,
            );
            if changed.contains(&(index, entry)) {
                let frame = size + point(5.0, 5.0);
                figure
                    .arrows
                    .tile(at, frame, 9.0, stroke(Tone::Accent, 3.0));
            }
        }
        top += variable.values.len().div_ceil(length).max(1) as f64 * pitch.y + GAP;
        figure.size = figure.size.max(point(
            margin + length as f64 * pitch.x + 2.0,
            top - GAP / 2.0,
        ));
    }
    figure
}

fn cell(value: i64, variable: &Variable, size: Point) -> Pen {
    let (name, range) = (value.to_string(), variable.range);
    let colour = match (range, value) {
        ((0, 1), 0) => BLUE.blend(BLACK, 0.55),
        ((0, 1), _) => YELLOW,
        _ => shade(value, range),
    };
    slab(
        &name,
        variable.palette.get(&name).map_or(colour, Into::into),
        size,
        7.0,
    )
}

/// Where a step only reorders cells that all differ, each can be seen going to its new place.
pub(super) fn reordering(before: &Figure, after: &Figure) -> Vec<Carry> {
    let pairs = || {
        before
            .sprites
            .iter()
            .zip(&after.sprites)
            .filter(|(old, new)| old != new)
    };
    let way = |(old, _): (&Sprite, _)| {
        let mut alike = pairs().filter(|(_, new)| new.art == old.art);
        let (Some((_, new)), None) = (alike.next(), alike.next()) else {
            return None;
        };
        let bulge = (new.at - old.at).unit().turned() * 16.0;
        let (art, route) = (old.art.clone(), arc(old.at, new.at, bulge));
        Some(Carry::new(art, route))
    };
    pairs().map(way).collect::<Option<_>>().unwrap_or_default()
}
