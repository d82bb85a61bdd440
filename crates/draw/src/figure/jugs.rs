//! Jugs, as tall as they are large, with a tap to their left and a drain to their right.

use super::stacks::tube;
use super::{Figure, Sprite};
use crate::look::SKY;
use crate::pen::{Pen, Point, Tone, arc, fill, point, size_to_fit, stroke};
use fewest_scene::{Jug, Jugs, Motion, Spot};

const PITCH: f64 = 88.0;
const BODY: f64 = 62.0;
const TALLEST: f64 = 150.0;
const TOP: f64 = 48.0;
const FLOOR: f64 = TOP + TALLEST;
const HEIGHT: f64 = FLOOR + 50.0;
/// A larger jug has no marks up its side.
const MOST_MARKS: u64 = 24;

pub(super) fn figure(scene: &Jugs, arrival: Option<&Motion>) -> Figure {
    let first = usize::from(scene.tap);
    let after_last = first + scene.jugs.len();
    let middle = |column: usize| (column as f64 + 0.5) * PITCH;
    let largest = scene
        .jugs
        .iter()
        .map(|jug| jug.capacity)
        .max()
        .unwrap_or(0)
        .max(1);
    let depth = |jug: &Jug| (TALLEST * jug.capacity as f64 / largest as f64).max(14.0);
    let mut figure = Figure {
        size: point(
            (after_last + usize::from(scene.drain)) as f64 * PITCH,
            HEIGHT,
        ),
        ..Figure::default()
    };
    let add_column = |figure: &mut Figure, spot, name: &str, column| {
        let size = point(PITCH - 4.0, HEIGHT - 24.0);
        figure.add_area(
            spot,
            name,
            point(middle(column), HEIGHT / 2.0 + 12.0),
            size,
            false,
        );
    };
    if scene.tap {
        tap(&mut figure.back, point(middle(0), TOP + 22.0));
        add_column(&mut figure, Spot::Tap, "tap", 0);
    }
    for (index, jug) in scene.jugs.iter().enumerate() {
        vessel(
            &mut figure,
            jug,
            scene.palette.get(&jug.name).map_or(SKY, Into::into),
            point(middle(first + index), FLOOR),
            depth(jug),
        );
        add_column(&mut figure, Spot::Place(index), &jug.name, first + index);
    }
    if scene.drain {
        drain(&mut figure.back, point(middle(after_last), FLOOR - 12.0));
        add_column(&mut figure, Spot::Drain, "drain", after_last);
    }
    if let Some(&Motion::Jugs { from, to }) = arrival {
        let mouth = |jug: usize| point(middle(first + jug), FLOOR - depth(&scene.jugs[jug]) - 12.0);
        let start = from.map_or(point(middle(0) + 18.0, TOP), mouth);
        let end = to.map_or(point(middle(after_last), FLOOR - 30.0), mouth);
        // The height that puts the top of the curve just above the tallest jug.
        let [rise, fall] = [start.y, end.y].map(|y| (y - 12.0).sqrt());
        figure.add_arrow(&arc(start, end, point(0.0, -(rise + fall).powi(2) / 4.0)));
    }
    figure
}

fn vessel(figure: &mut Figure, jug: &Jug, colour: crate::Colour, foot: Point, depth: f64) {
    let mut water = Pen::default();
    water.rect(
        point(-BODY / 2.0, -depth),
        point(BODY, depth),
        3.0,
        fill(colour),
    );
    figure.sprites.push(Sprite {
        art: water,
        at: foot,
        stretch: jug.level.unwrap_or(0) as f64 / jug.capacity.max(1) as f64,
        spot: None,
    });
    tube(
        &mut figure.front,
        foot + point(0.0, 3.5),
        point(BODY + 7.0, depth + 11.0),
    );
    let is_legible = jug.capacity <= MOST_MARKS && depth >= 4.0 * jug.capacity as f64;
    for mark in (1..=jug.capacity).take_while(|_| is_legible) {
        let left = foot - point(BODY / 2.0 + 3.0, depth * mark as f64 / jug.capacity as f64);
        figure
            .front
            .line(&[left, left + point(11.0, 0.0)], stroke(Tone::Faint, 1.2));
    }
    let level = jug.level.map_or("?".into(), |level| level.to_string());
    let reading = format!("{level} / {}", jug.capacity);
    let mut art = Pen::default();
    art.bold(
        Point::default(),
        &reading,
        size_to_fit(&reading, 17.0, PITCH - 6.0),
        Tone::Ink,
    );
    figure.add(art, foot + point(0.0, 20.0), None);
    let size = size_to_fit(&jug.name, 14.0, PITCH - 6.0);
    figure
        .back
        .text(foot + point(0.0, 39.0), &jug.name, size, Tone::Faint);
}

fn tap(pen: &mut Pen, at: Point) {
    let mut art = Pen::default();
    art.path("M-26 128V0H4q14 0 14 14v6", stroke(Tone::Faint, 10.0));
    art.path("M-6 -4v-12m-10 0h20", stroke(Tone::Faint, 5.0));
    art.path("M18 32q-12 18 0 18t0 -18", fill(SKY));
    pen.place(&art, at);
}

fn drain(pen: &mut Pen, at: Point) {
    let mut art = Pen::default();
    art.path(
        "M-30 0a30 13 0 1 0 60 0a30 13 0 1 0 -60 0",
        fill(Tone::Rule).edged(Tone::Faint, 2.5),
    );
    art.path(
        "M-16 -4v8M-8 -6v12M0 -7v14M8 -6v12M16 -4v8",
        stroke(Tone::Faint, 3.0),
    );
    pen.place(&art, at);
}
