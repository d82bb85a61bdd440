//! Stacks: discs on pegs, pieces in tubes, or blocks on a table.

use super::{Carry, Figure, slab};
use crate::look::{disc_sizes, stack_colours, tube_room};
use crate::pen::{Pen, Point, Tone, arc, fill, point, size_to_fit, stroke, text_width};
use fewest_scene::{Motion, Spot, Stack, Stacks};

/// Room above the stacks for a piece to pass.
const SKY: f64 = 44.0;
const FOOT: f64 = 42.0;
const GAP: f64 = 22.0;
/// The most tubes side by side.
const SHELF: usize = 7;

/// As [`figure`], for a film: pieces that leave play do so once the move has been made.
pub(super) fn filmed(scene: &Stacks, arrival: Option<&Motion>, least_height: f64) -> Figure {
    let mut whole = figure(scene, arrival, least_height);
    if let Some(&Motion::Stacks {
        from,
        to,
        count,
        ref leaving,
    }) = arrival
        && !leaving.is_empty()
    {
        let only = |count, leaving| Motion::Stacks {
            from,
            to,
            count,
            leaving,
        };
        let (moving, parting) = (only(count, Vec::new()), only(0, leaving.clone()));
        whole.phases = vec![
            figure(&with_leavers(scene, leaving), Some(&moving), least_height),
            figure(scene, Some(&parting), least_height),
        ];
    }
    whole
}

/// The stacks as they were just before these pieces left.
fn with_leavers(scene: &Stacks, leaving: &[(usize, usize)]) -> Stacks {
    let mut scene = scene.clone();
    for &(stack, piece) in leaving.iter().rev() {
        scene.stacks[stack]
            .pieces
            .get_or_insert_default()
            .push(piece);
    }
    scene
}

/// How many stacks stand on each shelf. Many tubes take several, as in the games, so that they
/// stay large on a phone.
fn rows(scene: &Stacks) -> Vec<usize> {
    let count = scene.stacks.len().max(1);
    let is_row = |length: &usize| (1..=count).contains(length);
    if scene.rows.iter().all(is_row) && scene.rows.iter().sum::<usize>() == count {
        return scene.rows.clone();
    }
    let are_tubes = scene.stacks.iter().all(|stack| stack.capacity.is_some());
    let shelves = if are_tubes { count.div_ceil(SHELF) } else { 1 };
    let across = count.div_ceil(shelves);
    let firsts = (0..count).step_by(across);
    firsts.map(|first| across.min(count - first)).collect()
}

/// `least_height` keeps the floor where it was while pieces leave.
pub(super) fn figure(scene: &Stacks, arrival: Option<&Motion>, least_height: f64) -> Figure {
    let leaving = match arrival {
        Some(Motion::Stacks { leaving, .. }) => &leaving[..],
        _ => &[],
    };
    let made = with_leavers(scene, leaving);
    let colours = stack_colours(scene);
    let discs = disc_sizes(scene);
    let full = match &discs {
        Some(sizes) => point((40.0 + 14.0 * sizes.len() as f64).min(170.0), 22.0),
        None => {
            let widths = scene
                .pieces
                .iter()
                .map(|name| text_width(name, 15.0) + 10.0);
            // Liquid is known by its colour, so a long name must not shrink the whole picture.
            let widest = if scene.is_liquid { 64.0 } else { 140.0 };
            point(widths.fold(46.0, f64::max).min(widest), 36.0)
        }
    };
    let art = |piece: usize| -> Pen {
        let (name, colour) = (&scene.pieces[piece], colours[piece]);
        match &discs {
            _ if scene.hidden == Some(piece) => unseen(full - point(0.0, 2.5)),
            Some(sizes) => slab(
                name,
                colour,
                point(38.0 + (full.x - 38.0) * sizes[piece], full.y - 1.5),
                10.0,
            ),
            None if scene.is_liquid => slab(name, colour, full, 2.0),
            None => slab(name, colour, full - point(0.0, 2.5), 8.0),
        }
    };
    let total: usize = made.stacks.iter().map(Stack::height).sum();
    let total = total.max(scene.pieces.len()).max(1);
    let room = |stack: &Stack| {
        stack
            .capacity
            .map_or(total, |capacity| tube_room(capacity, total))
    };
    let tallest = scene.stacks.iter().map(room).max().unwrap_or(0);
    let rows = rows(scene);
    let shelves = rows.len();
    let floor = (SKY + tallest as f64 * full.y + 6.0).max(least_height / shelves as f64 - FOOT);
    let (pitch, is_named) = (full.x + GAP, !scene.goes_by_pieces());
    let (across, storey) = (rows.iter().copied().fold(1, usize::max), floor + FOOT);
    let stands = rows.iter().enumerate().flat_map(|(shelf, &length)| {
        let indent = (across - length) as f64 / 2.0;
        (0..length).map(move |at| point((indent + at as f64 + 0.5) * pitch, shelf as f64 * storey))
    });
    let stands = Vec::from_iter(stands);
    let middle = |stack: usize| stands[stack].x;
    let top = |stack: usize| stands[stack].y;
    let place = |stack: usize, level: usize| {
        point(
            middle(stack),
            top(stack) + floor - (level as f64 + 0.5) * full.y,
        )
    };

    let mut figure = Figure {
        size: point(across as f64 * pitch, shelves as f64 * storey),
        ..Figure::default()
    };
    for shelf in 0..shelves {
        let (corner, base) = (
            point(0.0, shelf as f64 * storey + floor + 5.0),
            point(figure.size.x, 9.0),
        );
        figure.back.rect(corner, base, 4.0, fill(Tone::Slab));
    }
    for (index, stack) in scene.stacks.iter().enumerate() {
        let (x, floor, spot) = (middle(index), top(index) + floor, Spot::Place(index));
        let height = room(stack) as f64 * full.y + 10.0;
        if stack.capacity.is_some() {
            tube(
                &mut figure.back,
                point(x, floor + 3.0),
                point(full.x + 9.0, height + 2.0),
            );
        } else if discs.is_some() {
            let peg = point(9.0, height + 10.0);
            figure
                .back
                .rect(point(x - 4.5, floor - height), peg, 4.0, fill(Tone::Slab));
        }
        if is_named {
            let size = size_to_fit(&stack.name, 15.0, pitch - 4.0);
            (figure.back).bold(point(x, floor + 27.0), &stack.name, size, Tone::Ink);
        }
        if stack.pieces.is_none() {
            figure.front.bold(place(index, 0), "?", 20.0, Tone::Faint);
        }
        for (level, &piece) in stack.pieces.iter().flatten().enumerate() {
            let on_top = level + 1 == stack.height();
            figure.add(art(piece), place(index, level), on_top.then_some(spot));
        }
        let area = point(pitch - 4.0, storey - 22.0);
        figure.add_area(
            spot,
            &stack.name,
            point(x, top(index) + 20.0 + area.y / 2.0),
            area,
            false,
        );
    }
    let mut heights = Vec::from_iter(made.stacks.iter().map(Stack::height));
    for &(stack, piece) in leaving {
        heights[stack] -= 1;
        let sky = point(middle(stack), top(stack) + full.y / 2.0);
        figure.add_leaver(art(piece), vec![place(stack, heights[stack]), sky]);
    }
    if let Some(&Motion::Stacks {
        from,
        to,
        count: count @ 1..,
        ..
    }) = arrival
    {
        let (source, target) = (&made.stacks[from], &made.stacks[to]);
        let over = |stack: usize| point(middle(stack), top(stack) + SKY - 14.0);
        let landed = target.pieces.iter().flatten().enumerate();
        for (order, (level, &piece)) in landed
            .skip(target.height().saturating_sub(count))
            .enumerate()
        {
            let (start, end) = (place(from, source.height() + order), place(to, level));
            // Fanned out, so that pieces which move together can be counted.
            let fan = point(12.0, -5.0) * order as f64;
            let route = vec![start, over(from) + fan, over(to) + fan, end];
            figure.carried.push(Carry::new(art(piece), route));
        }
        // A table has room for one tower of all the blocks, far above most towers.
        let passed = made.stacks[from.min(to)..=from.max(to)]
            .iter()
            .map(Stack::height);
        let clearance = passed.max().unwrap_or(0).max(source.height() + count);
        let tip = |stack: usize| match scene.has_table {
            true => place(stack, clearance),
            false => over(stack),
        };
        figure.add_arrow(&arc(tip(from), tip(to), point(0.0, -20.0)));
    }
    figure
}

/// A layer that has not been seen has no colour that could be taken for its own.
fn unseen(size: Point) -> Pen {
    let (mut art, style) = (Pen::default(), fill(Tone::Paper).edged(Tone::Faint, 1.5));
    art.tile(Point::default(), size, 6.0, style.dashed());
    art.bold(Point::default(), "?", 20.0, Tone::Faint);
    art
}

/// An open vessel whose bottom has its middle at `foot`.
pub(super) fn tube(pen: &mut Pen, foot: Point, size: Point) {
    let (lip, wall, bottom) = (
        foot - point(size.x / 2.0, size.y),
        size.y - 10.0,
        size.x - 20.0,
    );
    let outline = format_args!("M{lip}v{wall:.1}q0 10 10 10h{bottom:.1}q10 0 10 -10v-{wall:.1}");
    pen.path(outline, stroke(Tone::Faint, 2.5));
}
