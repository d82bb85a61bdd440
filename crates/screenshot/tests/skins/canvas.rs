//! Draws screenshots of games that do not exist.

use fastrand::Rng;
use fewest_screenshot::Pixels;

pub type Colour = [f32; 3];

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    colours: Vec<Colour>,
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

pub fn mix(a: Colour, b: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|part| a[part] + share * (b[part] - a[part]))
}

/// Colours that a player could tell from each other and from those in `avoid`.
pub fn palette(rng: &mut Rng, count: usize, avoid: &[Colour]) -> Vec<Colour> {
    let mut all = avoid.to_vec();
    while all.len() < avoid.len() + count {
        let new = [(); 3].map(|()| between(rng, 10.0, 250.0));
        let is_far = |(index, old): (usize, &Colour)| {
            let least = if index < avoid.len() { 90.0 } else { 55.0 };
            (0..3)
                .map(|part| (old[part] - new[part]).powi(2))
                .sum::<f32>()
                .sqrt()
                > least
        };
        if all.iter().enumerate().all(is_far) {
            all.push(new);
        }
    }
    all.split_off(avoid.len())
}

/// How far a point is outside a rectangle whose corners are rounded by `radius`.
pub fn outside((x, y): (f32, f32), [left, top, width, height]: [f32; 4], radius: f32) -> f32 {
    let across = (x - left - width / 2.0).abs() - width / 2.0 + radius;
    let down = (y - top - height / 2.0).abs() - height / 2.0 + radius;
    across.max(0.0).hypot(down.max(0.0)) + across.max(down).min(0.0) - radius
}

/// How much of a pixel a shape covers, from its distance outside.
pub fn cover(outside: f32) -> f32 {
    (0.5 - outside).clamp(0.0, 1.0)
}

impl Canvas {
    /// A phone's screen, dark or light, with a gradient, perhaps a pattern, and a row of buttons.
    pub fn new(rng: &mut Rng) -> (Self, Colour) {
        let width = rng.usize(340..520);
        let height = 2 * width;
        let (low, high) = if rng.bool() {
            (5.0, 60.0)
        } else {
            (205.0, 250.0)
        };
        let [top, bottom] = [(); 2].map(|()| [(); 3].map(|()| between(rng, low, high)));
        let (pattern, period) = ([0.0, 5.0][rng.usize(..2)], between(rng, 4.0, 20.0));
        let colours = (0..width * height).map(|pixel| {
            let (x, y) = ((pixel % width) as f32, (pixel / width) as f32);
            let wave = pattern * (x / period + 2.0 * (y / 70.0).sin()).sin();
            mix(top, bottom, y / height as f32).map(|part| part + wave)
        });
        let mut canvas = Self {
            width,
            height,
            colours: colours.collect(),
        };
        let (background, side) = (mix(top, bottom, 0.5), width as f32 / 9.0);
        let (colour, stretch) = (palette(rng, 1, &[background])[0], between(rng, 1.0, 1.7));
        for button in 0..4 {
            let rect = [
                side * (0.5 + 2.1 * button as f32),
                side / 2.0,
                stretch * side,
                side,
            ];
            canvas.rectangle(rect, side / 5.0, colour);
            canvas.question_mark((rect[0] + rect[2] / 2.0, side), 0.6 * side);
        }
        (canvas, background)
    }

    /// `paint` gives the colour and the opacity at each point in and just round a rectangle.
    pub fn paint(
        &mut self,
        [left, top, width, height]: [f32; 4],
        paint: impl Fn((f32, f32)) -> (Colour, f32),
    ) {
        for y in (top - 2.0) as usize..((top + height + 3.0) as usize).min(self.height) {
            for x in (left - 2.0) as usize..((left + width + 3.0) as usize).min(self.width) {
                let (colour, opacity) = paint((x as f32 + 0.5, y as f32 + 0.5));
                let pixel = &mut self.colours[y * self.width + x];
                *pixel = mix(*pixel, colour, opacity);
            }
        }
    }

    pub fn rectangle(&mut self, rect: [f32; 4], radius: f32, colour: Colour) {
        self.paint(rect, |point| (colour, cover(outside(point, rect, radius))));
    }

    pub fn question_mark(&mut self, (x, y): (f32, f32), height: f32) {
        let unit = height / 7.0;
        for (row, dots) in [
            ".###.", "#...#", "....#", "..##.", "..#..", ".....", "..#..",
        ]
        .iter()
        .enumerate()
        {
            for (column, _) in dots.match_indices('#') {
                let (left, top) = (
                    x + (column as f32 - 2.5) * unit,
                    y + (row as f32 - 3.5) * unit,
                );
                self.rectangle([left, top, unit + 0.5, unit + 0.5], 0.0, [255.0; 3]);
            }
        }
    }

    /// With a little noise, or none.
    pub fn pixels(&self, rng: &mut Rng) -> Pixels {
        let noise = [0.0, 3.0][rng.usize(..2)];
        let rgba = self.colours.iter().flat_map(|colour| {
            let [red, green, blue] = colour.map(|part| (part + between(rng, -noise, noise)) as u8);
            [red, green, blue, 255]
        });
        Pixels {
            width: self.width,
            height: self.height,
            rgba: rgba.collect(),
        }
    }
}
