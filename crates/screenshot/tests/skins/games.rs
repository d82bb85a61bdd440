//! Seeded levels, each in a skin of its own.

use crate::canvas::{Canvas, between, cover, mix, outside, palette};
use fastrand::Rng;
use fewest_screenshot::{Game, Pixels, Rect};

pub struct Shot {
    pub pixels: Pixels,
    /// As the reader's `start`, with other names for the colours.
    pub start: Vec<Vec<String>>,
    pub capacities: Vec<usize>,
    pub frame: Rect,
}

/// What is unusual about a picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Twist {
    None,
    /// One layer has the colour of others.
    Miscount,
    /// Balls and cells bear signs, and the floor under cars is chequered.
    Marked,
    /// Cars are outlines on the floor's colour, and Flood-It's buttons touch its board.
    Bare,
}

pub fn shot(game: Game, seed: u64, twist: Twist) -> Shot {
    let rng = &mut Rng::with_seed(seed);
    match game {
        Game::WaterSort | Game::BallSort => tubes(rng, game == Game::BallSort, twist),
        Game::RushHour => cars(rng, twist),
        Game::FloodIt => flood(rng, twist),
    }
}

fn rect(sides: [f32; 4]) -> Rect {
    let [x, y, width, height] = sides.map(|it| it as usize);
    Rect {
        x,
        y,
        width,
        height,
    }
}

/// Shuffled layers with some moves made, and `None` for a hidden one.
fn tube_level(
    rng: &mut Rng,
    colours: usize,
    capacity: usize,
    twist: Twist,
) -> Vec<Vec<Option<usize>>> {
    let mut layers = Vec::from_iter((0..colours * capacity).map(|it| Some(it % colours)));
    if twist == Twist::Miscount {
        layers[0] = Some(1);
    }
    rng.shuffle(&mut layers);
    let mut tubes = Vec::from_iter(layers.chunks(capacity).map(<[_]>::to_vec));
    tubes.extend([vec![], vec![]]);
    for _ in 0..[0, 0, 12][rng.usize(..3)] {
        let (from, to) = (rng.usize(..tubes.len()), rng.usize(..tubes.len()));
        if tubes[to].len() < capacity
            && let Some(layer) = tubes[from].pop()
        {
            tubes[to].push(layer);
        }
    }
    if twist == Twist::None && rng.usize(..4) == 0 {
        for tube in tubes.iter_mut().filter(|tube| tube.len() > 1) {
            let hidden = rng.usize(..tube.len());
            tube[..hidden].fill(None);
        }
    }
    tubes
}

fn tubes(rng: &mut Rng, has_balls: bool, twist: Twist) -> Shot {
    let (mut canvas, background) = Canvas::new(rng);
    let (count, capacity) = (rng.usize(3..=12), [3, 4, 4, 4, 5][rng.usize(..5)]);
    let tubes = tube_level(rng, count, capacity, twist);
    let hidden = [70.0, 72.0, 80.0];
    let colours = palette(rng, count, &[background, hidden]);
    let columns = if tubes.len() > 6 {
        tubes.len().div_ceil(2)
    } else {
        tubes.len()
    };
    let step = canvas.width as f32 / (columns.max(6) as f32 + 0.4);
    let width = step * between(rng, 0.5, 0.8);
    let (line, shading) = (between(rng, 1.2, 3.5), [0.0, 0.25][rng.usize(..2)]);
    let pitch = if has_balls {
        (width - 2.0 * line) * between(rng, 0.88, 1.0)
    } else {
        width * between(rng, 0.6, 1.1)
    };
    let height = pitch * (capacity as f32 + between(rng, 0.2, 0.7)) + line;
    let radius = width * [0.08, 0.3, 0.5][rng.usize(..3)];
    let ink = if background[0] < 128.0 {
        [235.0; 3]
    } else {
        [30.0; 3]
    };
    let (boldness, tint) = (between(rng, 0.3, 1.0), [0.0, 0.08, 0.15][rng.usize(..3)]);
    let (has_streak, has_neck, is_centred) = (rng.bool(), rng.usize(..3) == 0, rng.usize(..4) > 0);
    let first_top = 0.22 * canvas.height as f32;
    let row_step = height + width * between(rng, 0.9, 1.5);
    for (number, tube) in tubes.iter().enumerate() {
        let (row, column) = (number / columns, number % columns);
        let in_row = if is_centred {
            (tubes.len() - row * columns).min(columns)
        } else {
            columns
        };
        let left = (canvas.width as f32 - width) / 2.0
            + step * (column as f32 - (in_row - 1) as f32 / 2.0);
        let top = first_top + row as f32 * row_step;
        let (middle, floor) = (left + width / 2.0, top + height - line);
        let bounds = [left, top - width, width, height + width];
        let glass = |point: (f32, f32)| {
            let body = outside(point, bounds, radius).max(top - point.1);
            let neck = outside(
                point,
                [
                    middle - 0.22 * width,
                    top - 0.5 * width,
                    0.44 * width,
                    width,
                ],
                2.0,
            );
            if has_neck { body.min(neck) } else { body }
        };
        canvas.paint(bounds, |point| (ink, tint * cover(glass(point))));
        for (layer, colour) in tube.iter().enumerate() {
            let centre = floor - (layer as f32 + 0.5) * pitch;
            let paint = colour.map_or(hidden, |it| colours[it]);
            canvas.paint([left, centre - pitch / 2.0, width, pitch], |(x, y)| {
                let (across, down) = ((x - middle) / pitch, (y - centre) / pitch);
                let (shape, shade) = match has_balls {
                    true => (
                        (across.hypot(down) - 0.47) * pitch,
                        1.5 * (across + 0.15).hypot(down + 0.15),
                    ),
                    false => (
                        ((down.abs() - 0.5) * pitch - 0.5).max(glass((x, y)) + line),
                        (2.0 * (x - middle) / width).powi(2),
                    ),
                };
                let is_glint = has_balls && has_streak && (across + 0.17).hypot(down + 0.2) < 0.09;
                (
                    if is_glint {
                        [255.0; 3]
                    } else {
                        mix(paint, [0.0; 3], shading * shade)
                    },
                    cover(shape),
                )
            });
            if twist == Twist::Marked {
                let side = 0.46 * pitch;
                canvas.rectangle(
                    [middle - side / 2.0, centre - side / 2.0, side, side],
                    side / 2.0,
                    [250.0; 3],
                );
            }
            if colour.is_none() {
                canvas.question_mark((middle, centre), 0.55 * pitch);
            }
        }
        canvas.paint(bounds, |point| {
            (
                ink,
                boldness * cover((glass(point) + line / 2.0).abs() - line / 2.0),
            )
        });
        if has_streak && !has_balls {
            let streak = [
                left + 0.18 * width,
                top + 0.15 * height,
                0.1 * width,
                0.65 * height,
            ];
            canvas.paint(streak, |point| {
                ([255.0; 3], 0.35 * cover(outside(point, streak, 2.0)))
            });
        }
    }
    let name = |layer: &Option<usize>| layer.map_or("?".into(), |it| it.to_string());
    let span = step * (columns - 1) as f32 + width;
    let rows = tubes.len().div_ceil(columns) as f32;
    Shot {
        pixels: canvas.pixels(rng),
        start: tubes
            .iter()
            .map(|tube| tube.iter().map(name).collect())
            .collect(),
        capacities: vec![capacity; tubes.len()],
        frame: rect([
            (canvas.width as f32 - span) / 2.0,
            first_top,
            span,
            (rows - 1.0) * row_step + height,
        ]),
    }
}

/// A square for a board, in a frame or not.
fn board(rng: &mut Rng, canvas: &mut Canvas, background: [f32; 3]) -> [f32; 4] {
    let side = canvas.width as f32 * between(rng, 0.7, 0.94);
    let (left, top) = (
        (canvas.width as f32 - side) / 2.0,
        side * between(rng, 0.4, 0.8),
    );
    if rng.bool() {
        let frame = mix(background, [128.0; 3], 0.6);
        canvas.rectangle(
            [left - 6.0, top - 6.0, side + 12.0, side + 12.0],
            4.0,
            frame,
        );
    }
    [left, top, side, side]
}

fn cars(rng: &mut Rng, twist: Twist) -> Shot {
    let (mut canvas, background) = Canvas::new(rng);
    let square @ [left, top, side, _] = board(rng, &mut canvas, background);
    let (pitch, red) = (side / 6.0, [220.0, 30.0, 35.0]);
    let floor = mix(background, [120.0, 115.0, 105.0], between(rng, 0.4, 0.9));
    canvas.rectangle(square, 0.0, floor);
    for line in (1..6)
        .filter(|_| rng.clone().bool())
        .map(|it| it as f32 * pitch)
    {
        let colour = mix(floor, [0.0; 3], 0.25);
        canvas.rectangle([left + line - 1.0, top, 2.0, side], 0.0, colour);
        canvas.rectangle([left, top + line - 1.0, side, 2.0], 0.0, colour);
    }
    for cell in (0..36).filter(|it| twist == Twist::Marked && (it + it / 6) % 2 == 0) {
        let [x, y] = [cell % 6, cell / 6].map(|it| it as f32 * pitch);
        canvas.rectangle(
            [left + x, top + y, pitch, pitch],
            0.0,
            mix(floor, [255.0; 3], 0.2),
        );
    }
    let kinds = [1, 3, 12][rng.usize(..3)];
    let colours = palette(rng, kinds, &[floor, red]);
    let (gap, radius) = (
        pitch * between(rng, 0.03, 0.12),
        pitch * between(rng, 0.0, 0.3),
    );
    let (has_windows, has_rim) = (rng.usize(..3) == 0, rng.bool());
    let mut start = vec![vec![".".to_owned(); 6]; 6];
    for number in 0..rng.usize(25..60) {
        let (length, is_upright) = (
            if number > 0 && rng.usize(..4) == 0 {
                3
            } else {
                2
            },
            number > 0 && rng.bool(),
        );
        let (row, column) = if number == 0 {
            (2, rng.usize(..4))
        } else {
            (rng.usize(..6), rng.usize(..6))
        };
        let (rows, columns) = if is_upright { (length, 1) } else { (1, length) };
        let cells = Vec::from_iter((0..length).map(|it| (row + it % rows, column + it % columns)));
        let is_free = cells
            .iter()
            .all(|it| it.0 < 6 && it.1 < 6 && start[it.0][it.1] == ".");
        if !is_free || number > 0 && row == 2 && !is_upright {
            continue;
        }
        let (name, colour) = if number == 0 {
            ("X".into(), red)
        } else {
            (number.to_string(), colours[number % kinds])
        };
        cells
            .iter()
            .for_each(|it| start[it.0][it.1].clone_from(&name));
        let [x, y, width, height] = [column, row, columns, rows].map(|it| it as f32 * pitch);
        let body = [
            left + x + gap,
            top + y + gap,
            width - 2.0 * gap,
            height - 2.0 * gap,
        ];
        canvas.paint(body, |point| {
            let depth = -outside(point, body, radius);
            let along = if is_upright {
                (point.1 - body[1]) / body[3]
            } else {
                (point.0 - body[0]) / body[2]
            };
            let is_window =
                has_windows && depth > 0.1 * pitch && (0.15..0.25).contains(&(along - 0.47).abs());
            let shade = if is_window {
                0.75
            } else if has_rim && depth < 2.5 {
                0.4
            } else {
                0.1 * along
            };
            let is_hollow = twist == Twist::Bare && number % 3 == 1 && depth > 0.07 * pitch;
            (
                if is_hollow {
                    floor
                } else {
                    mix(colour, [0.0; 3], shade)
                },
                cover(-depth),
            )
        });
    }
    Shot {
        pixels: canvas.pixels(rng),
        start,
        capacities: Vec::new(),
        frame: rect(square),
    }
}

fn flood(rng: &mut Rng, twist: Twist) -> Shot {
    let (mut canvas, background) = Canvas::new(rng);
    let square @ [left, top, side, _] = board(rng, &mut canvas, background);
    let (size, count) = (rng.usize(6..=24), rng.usize(4..=8));
    let (colours, pitch) = (palette(rng, count, &[background]), side / size as f32);
    let gap = [-0.5, -0.5, 0.04 * pitch + 0.3][rng.usize(..3)];
    let radius = if gap > 0.0 {
        pitch * between(rng, 0.0, 0.4)
    } else {
        0.0
    };
    let flooded = [0, size][rng.usize(..2)];
    let mut cell = |row: usize, column: usize| {
        let colour = if row + column < flooded {
            0
        } else {
            rng.usize(..count)
        };
        let (x, y) = (
            left + column as f32 * pitch + gap,
            top + row as f32 * pitch + gap,
        );
        canvas.rectangle(
            [x, y, pitch - 2.0 * gap, pitch - 2.0 * gap],
            radius,
            colours[colour],
        );
        if twist == Twist::Marked {
            canvas.question_mark((x - gap + pitch / 2.0, y - gap + pitch / 2.0), 0.55 * pitch);
        }
        colour.to_string()
    };
    let start = (0..size)
        .map(|row| (0..size).map(|it| cell(row, it)).collect())
        .collect();
    for (number, &colour) in colours.iter().enumerate() {
        let step = side / count as f32;
        let (below, width) = if twist == Twist::Bare {
            (1.0, 1.0)
        } else {
            (1.15, 0.8)
        };
        canvas.rectangle(
            [
                left + number as f32 * step,
                top + below * side,
                width * step,
                0.8 * step,
            ],
            8.0,
            colour,
        );
    }
    Shot {
        pixels: canvas.pixels(rng),
        start,
        capacities: Vec::new(),
        frame: rect(square),
    }
}
