//! Where the layers of some tubes are, and which of them hold something.

use crate::colours::{Colour, best, chroma, difference, distance, median, median_colour, quantile};
use crate::picture::{Area, Picture, share};
use crate::{Game, MAX_SIDE};

/// The least change of colour between two layers.
const STEP: f32 = 20.0;
/// A place that is so near to the colour of empty glass is empty.
const CLEAR: f32 = 24.0;
const NO_TINT: Colour = [0.0; 3];
const STRONGEST_TINT: f32 = 100.0;
/// The share of the tubes that must have a border at a line, for the line to be worth assuming.
const LINE_COST: f32 = 0.15;
const SPACINGS_TRIED: usize = 3;
/// How much more of a layer than of the others a sign covers.
const SIGN: f32 = 0.035;

/// The heights of the layers. The lowest often differs, since it is round.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    pub lowest: f32,
    pub pitch: f32,
}

impl Spacing {
    /// A few unlike spacings whose lines meet the most borders between colours, each with how well
    /// it does so beside the best, which has 1.
    pub fn likely(picture: &Picture, game: Game, tubes: &[Area]) -> Vec<(Self, f32)> {
        let width = median(tubes.iter().map(|it| it.width()));
        let height = quantile(tubes.iter().map(|it| it.height()), 0.8);
        let mut borders = vec![0.0; height as usize + 1];
        for border in tubes
            .iter()
            .flat_map(|&tube| borders_in(picture, game, tube))
        {
            borders
                .get_mut(border)
                .into_iter()
                .for_each(|count| *count += 1.0);
        }
        // Balls may have gaps between them, with a border at each side.
        let (pitches, slack) = match game {
            Game::BallSort => (0.62 * width..1.4 * width, 0.2 * width),
            _ => (
                0.25 * width..(2.2 * width).min(0.55 * height),
                1.5 + 0.06 * width,
            ),
        };
        let support = Vec::from_iter((0..borders.len()).map(|line| {
            let near =
                line.saturating_sub(slack as usize)..(line + slack as usize + 1).min(borders.len());
            near.map(|it| borders[it] * (1.0 - (it.abs_diff(line) as f32 / slack).powi(2)))
                .sum::<f32>()
        }));
        let steps = |range: std::ops::Range<f32>, step: f32| {
            (0..((range.end - range.start) / step) as usize)
                .map(move |it| range.start + step * it as f32)
        };
        let spacings = steps(pitches, 0.01 * width).flat_map(|pitch| {
            steps(0.6 * pitch..1.6 * pitch, 0.02 * width).map(move |lowest| Self { lowest, pitch })
        });
        let merit = |spacing: Self| -> f32 {
            let lines =
                (0..).map_while(|layer| support.get(spacing.top_of(layer).round() as usize));
            lines
                .map(|support| support - LINE_COST * tubes.len() as f32)
                .sum()
        };
        let mut spacings = Vec::from_iter(spacings.map(|it| (merit(it), it)));
        let (mut likely, mut most) = (Vec::new(), 0.01f32);
        while likely.len() < SPACINGS_TRIED
            && let Some(&(merit, next)) = best(&spacings, |it| it.0)
        {
            spacings.retain(|it| !(0.85..1.18).contains(&(it.1.pitch / next.pitch)));
            most = most.max(merit);
            likely.push((next, (merit / most).max(0.1)));
        }
        likely
    }

    fn top_of(self, layer: usize) -> f32 {
        self.lowest + layer as f32 * self.pitch
    }

    pub fn place(self, tube: Area, layer: usize) -> Area {
        let top = tube.bottom - self.top_of(layer);
        Area {
            top,
            bottom: (top + self.pitch).min(tube.bottom),
            ..tube
        }
    }

    /// How many layers a tube is high.
    pub fn room(self, tube: Area) -> f32 {
        (tube.height() - self.lowest) / self.pitch + 1.0
    }
}

/// How much the colour changes at a height, across most of a tube. A sign is too narrow for that.
fn step_at(picture: &Picture, game: Game, tube: Area, y: f32) -> f32 {
    let band = if game == Game::BallSort { 0.25 } else { 0.6 } * tube.width();
    let (reach, y) = ((1.5 + 0.03 * tube.width()) as isize, y as isize);
    let mut changes = [-0.5, -0.33, -0.17, 0.0, 0.17, 0.33, 0.5].map(|offset| {
        let x = (tube.centre().0 + band * offset) as isize;
        distance(picture.at(x, y - reach), picture.at(x, y + reach))
    });
    changes.sort_by(f32::total_cmp);
    changes[1]
}

/// The heights above its floor at which a tube's colour changes.
fn borders_in(picture: &Picture, game: Game, tube: Area) -> Vec<usize> {
    let heights = (0.25 * tube.width()) as usize..(tube.height() - 0.1 * tube.width()) as usize;
    let is_step =
        |&height: &usize| step_at(picture, game, tube, tube.bottom - height as f32) > STEP;
    let steps = Vec::from_iter(heights.filter(is_step));
    let runs = steps.chunk_by(|a, b| b - a <= 2);
    runs.map(|run| run[0].midpoint(run[run.len() - 1]))
        .collect()
}

#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub colour: Colour,
    /// A ball's colour near its edge, clear of any number or face on it.
    pub rim: Colour,
    /// It is grey and bears a sign.
    pub is_hidden: bool,
    /// It is not of one colour from top to bottom, bears a sign that others lack, or may be glass.
    pub is_odd: bool,
}

/// What is behind a tube at some height, and what is seen in it.
#[derive(Clone, Copy)]
struct View {
    inside: Colour,
    beside: [Colour; 2],
}

impl View {
    fn of(picture: &Picture, place: Area, margin: f32) -> Self {
        let strip = Area::around(place.centre(), 2.0, 0.4 * place.height());
        let away = place.width() / 2.0 + margin;
        Self {
            inside: picture.colour(place.middle(0.5, 0.4)),
            beside: [-away, away].map(|it| picture.colour(strip.shifted(it, 0.0))),
        }
    }

    fn tint(self) -> Colour {
        difference(self.inside, self.beside[0])
    }

    /// How far it is from the background seen through glass of this tint.
    fn off_background(self, tint: Colour) -> f32 {
        let [left, right] = self.beside;
        let between = [0, 1, 2].map(|part| left[part].midpoint(right[part]));
        let behind = difference(self.inside, tint);
        [left, right, between]
            .map(|it| distance(it, behind))
            .into_iter()
            .fold(f32::MAX, f32::min)
    }
}

/// The ways that an empty place may look.
struct Glass {
    /// What glass may add to the background.
    tints: Vec<Colour>,
    /// Its colour, if that is the same in front of any background.
    colour: Option<Colour>,
}

impl Glass {
    /// Judges by the glass above the highest layers, and by the emptiest of the tubes.
    fn of(
        picture: &Picture,
        game: Game,
        tubes: &[Area],
        spacing: Spacing,
        views: &[Vec<View>],
    ) -> Self {
        let margin = margin(tubes);
        let below_rim = |tube: Area| tube.top + 4.0 + 0.05 * tube.width();
        let necks = Vec::from_iter(tubes.iter().filter_map(|&tube| {
            let highest = (spacing.room(tube) - 0.2).max(1.0) as usize - 1;
            let bottom = spacing.place(tube, highest).top;
            let top = below_rim(tube);
            (bottom > top + 1.0).then(|| {
                View::of(
                    picture,
                    Area {
                        top,
                        bottom,
                        ..tube
                    },
                    margin,
                )
            })
        }));
        let colour = median_colour(necks.iter().map(|it| it.inside));
        let tint = median_colour(necks.iter().map(|it| it.tint()));
        let is_opaque = share(necks.iter().map(|it| distance(it.inside, colour) < CLEAR)) > 0.6;
        let is_tinted = share(necks.iter().map(|it| it.off_background(tint) < CLEAR)) > 0.6;
        let emptiest = tubes.iter().zip(views).filter_map(|(&tube, views)| {
            let layer = views.len().checked_sub(2)?;
            let rows = (below_rim(tube) + 0.1 * tube.width()) as usize
                ..spacing.place(tube, layer).centre().1 as usize;
            let mut steps = rows
                .step_by(2)
                .map(|y| step_at(picture, game, tube, y as f32));
            let is_faint = views[layer].off_background(NO_TINT) < STRONGEST_TINT;
            (is_faint && steps.all(|step| step <= STEP)).then_some(views[layer])
        });
        let emptiest = best(emptiest, |it| -it.off_background(NO_TINT));
        let tints = [
            Some(NO_TINT),
            is_tinted.then_some(tint),
            emptiest.map(View::tint),
        ];
        Self {
            tints: tints.into_iter().flatten().collect(),
            colour: is_opaque.then_some(colour),
        }
    }

    fn distance(&self, view: View) -> f32 {
        let tinted = self.tints.iter().map(|&tint| view.off_background(tint));
        tinted
            .chain(self.colour.map(|it| distance(view.inside, it)))
            .fold(f32::MAX, f32::min)
    }
}

/// The layers in each tube, from the bottom. The highest may rise by `overshoot` layers above the walls.
pub fn layers(
    picture: &Picture,
    game: Game,
    tubes: &[Area],
    spacing: Spacing,
    overshoot: f32,
) -> Vec<Vec<Layer>> {
    let margin = margin(tubes);
    let count = |tube: Area| ((spacing.room(tube) + overshoot) as usize).clamp(1, MAX_SIDE);
    let view = |tube: Area, layer| View::of(picture, spacing.place(tube, layer), margin);
    let views = Vec::from_iter(
        tubes
            .iter()
            .map(|&tube| Vec::from_iter((0..count(tube)).map(|it| view(tube, it)))),
    );
    let glass = Glass::of(picture, game, tubes, spacing, &views);
    let fill = |(&tube, views): (&Area, &Vec<View>)| {
        let is_filled = |&layer: &usize| {
            let (off, top) = (glass.distance(views[layer]), spacing.place(tube, layer).top);
            let near = (-4..=4).map(|step| top + 0.06 * spacing.pitch * step as f32);
            let has_surface = || near.clone().any(|y| step_at(picture, game, tube, y) > STEP);
            off > CLEAR && (layer + 1 == views.len() && off > 2.0 * CLEAR || has_surface())
        };
        (0..views.len())
            .rfind(is_filled)
            .map_or(0, |layer| layer + 1)
    };
    let fills = Vec::from_iter(tubes.iter().zip(&views).map(fill));
    let ink = |tube: Area, layer| {
        let place = spacing.place(tube, layer);
        let face = if game == Game::BallSort {
            place.middle(0.4, 0.5)
        } else {
            place.middle(0.45, 0.56)
        };
        picture.ink(face.shifted(
            0.0,
            if layer == 0 {
                -0.06 * spacing.pitch
            } else {
                0.0
            },
        ))
    };
    let inks = Vec::from_iter(
        tubes
            .iter()
            .zip(&fills)
            .map(|(&tube, &fill)| Vec::from_iter((0..fill).map(|it| ink(tube, it)))),
    );
    // A layer on top is never hidden.
    let usual_ink = quantile(inks.iter().filter_map(|it| it.last().copied()), 0.7);
    let rim = 0.66 * spacing.pitch.min(tubes[0].width());
    let layer = |tube: usize, layer: usize| {
        let (place, colour) = (spacing.place(tubes[tube], layer), views[tube][layer].inside);
        let has_sign = inks[tube][layer] > 1.5 * usual_ink + SIGN && layer + 1 < fills[tube];
        let has_border = |shifts: std::ops::Range<i32>| {
            let heights = shifts.map(|it| place.centre().1 + 0.04 * it as f32 * place.height());
            heights
                .map(|y| step_at(picture, game, tubes[tube], y))
                .any(|step| step > 2.0 * STEP)
        };
        let is_hidden = has_sign && chroma(colour) < 50.0;
        // The surface of the highest layer may be drawn lighter.
        let shifts = if layer + 1 == fills[tube] {
            -2..5
        } else {
            -4..5
        };
        let is_uneven = usual_ink < SIGN && has_border(shifts);
        let has_bold_sign = has_sign && inks[tube][layer] > usual_ink + 3.0 * SIGN;
        let may_be_glass = || {
            // Scenery behind a tube varies with the height, so a plainly clear place counts for more.
            let views = &views[tube];
            let is_even = |tolerance| {
                views
                    .iter()
                    .all(|it| distance(it.inside, colour) < tolerance)
            };
            let offs = || views.iter().map(|&it| glass.distance(it));
            is_even(CLEAR) && offs().all(|off| off < 2.0 * CLEAR)
                || is_even(2.0 * CLEAR) && offs().take(fills[tube]).any(|off| off < CLEAR)
        };
        let is_odd = !is_hidden && (is_uneven || has_bold_sign || layer == 0 && may_be_glass());
        Layer {
            colour,
            rim: picture.colour_round(Area::around(place.centre(), rim, rim)),
            is_hidden,
            is_odd,
        }
    };
    (0..tubes.len())
        .map(|tube| (0..fills[tube]).map(|it| layer(tube, it)).collect())
        .collect()
}

/// How far from a wall the background is seen, short of the next tube.
fn margin(tubes: &[Area]) -> f32 {
    let gaps = tubes.iter().flat_map(|a| {
        let beside = tubes
            .iter()
            .filter(|b| b.left >= a.right && b.top < a.bottom && a.top < b.bottom);
        beside.map(|b| (b.left - a.right) / 2.0)
    });
    gaps.fold(0.25 * tubes[0].width(), f32::min)
}
