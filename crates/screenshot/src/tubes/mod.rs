//! Water sort and ball sort: rows of tubes of one width, with layers of one height.
//!
//! Each set of outlines of one width is read as a level, and the one whose colours count best is
//! kept. Counts cannot vouch for empty tubes, which are also the faintest. So those are sought again
//! among all outlines, and the rows must then look complete.

mod counts;
mod layers;
mod outlines;

use crate::colours::{best, median};
use crate::picture::{Area, Lattice, Picture};
use crate::reading::{Sighting, Worry};
use crate::{Game, MAX_SIDE};
use counts::Level;
use layers::Spacing;
use outlines::{CONTRASTS, Outline};
use std::collections::BTreeSet;

/// Any picture has some outlines that read as well as this.
const LEAST_MERIT: f32 = 0.8;
/// At each contrast.
const SETS_TRIED: usize = 8;

struct Reader<'a> {
    picture: &'a Picture,
    game: Game,
    /// What a tube holds, if the player has said.
    capacity: Option<usize>,
}

pub fn find(picture: &Picture, game: Game, size: Option<(usize, usize)>) -> Option<Sighting> {
    let reader = Reader {
        picture,
        game,
        capacity: size.map(|it| it.0),
    };
    let outlines = outlines::outlines(picture);
    let levels = like_sets(&outlines).into_iter().filter_map(|tubes| {
        let spacings = Spacing::likely(picture, game, &tubes).into_iter();
        let levels = spacings.filter_map(|(spacing, fit)| {
            let mut level = reader.level(&tubes, spacing)?;
            level.merit *= fit * fit;
            Some((level, spacing))
        });
        let (level, spacing) = best(levels, |it| it.0.merit)?;
        Some((level, tubes, spacing))
    });
    // Lettering makes small tubes, and faint glass short ones.
    let (level, tubes, spacing) = best(levels, |(level, tubes, _)| {
        level.merit * median(tubes.iter().map(|it| it.width() * it.height())).powf(0.15)
    })?;
    let is_filled = level.sighting.contents.iter().map(|it| !it.is_empty());
    let filled = Vec::from_iter(
        tubes
            .iter()
            .zip(is_filled)
            .filter(|it| it.1)
            .map(|it| *it.0),
    );
    if filled.len() < 2 {
        return None;
    }
    let (others, doubtful) = other_tubes(picture, &filled, &outlines);
    let rows = in_rows([filled, others, doubtful.clone()].concat());
    let tubes = rows.concat();
    let mut sighting = reader.level(&tubes, spacing)?.sighting;
    sighting.rows = rows.iter().map(Vec::len).collect();
    for (number, &tube) in tubes.iter().enumerate() {
        // A lock or a plus sign offers a tube for sale.
        let has_sign = || {
            (0..4).any(|layer| {
                layer as f32 + 1.0 < spacing.room(tube)
                    && picture.ink(spacing.place(tube, layer).middle(0.45, 0.6)) > 0.1
            })
        };
        if doubtful.contains(&tube) || sighting.contents[number].is_empty() && has_sign() {
            sighting.doubt(Worry::Tube, [(number, 0)]);
        }
        let capacity = sighting.areas[number].len();
        let taller = tubes
            .iter()
            .zip(&sighting.areas)
            .filter(|it| it.1.len() > capacity);
        if is_covered(picture, tube, taller.map(|it| *it.0)) {
            sighting.doubt(Worry::Height, [(number, capacity - 1)]);
        }
    }
    let room: usize = sighting
        .areas
        .iter()
        .zip(&sighting.contents)
        .map(|it| it.0.len() - it.1.len())
        .sum();
    let is_cramped = room < sighting.areas.iter().map(Vec::len).min()?;
    sighting.doubt_all_if(
        size.is_none() && (is_cramped || !is_complete(picture, &rows)),
        Worry::MissedTube,
    );
    let is_level = level.merit > LEAST_MERIT || size.is_some();
    (is_level && tubes.len() <= MAX_SIDE && size.is_none_or(|it| it.1 == tubes.len()))
        .then_some(sighting)
}

/// Tubes that stand evenly in a frame, in the number of rows that reads best.
pub fn in_frame(
    picture: &Picture,
    game: Game,
    frame: Area,
    (capacity, count): (usize, usize),
) -> Sighting {
    let mut levels = Vec::new();
    for rows in 1..=count.min(4) {
        let columns = count.div_ceil(rows);
        // The share of a row's height that lies between it and the next, and then above its layers.
        for (gap, headroom) in [0.1, 0.25, 0.4, 0.55]
            .into_iter()
            .flat_map(|it| [(it, 0.0), (it, 0.12)])
        {
            let height = frame.height() / (rows as f32 + gap * (rows - 1) as f32);
            let lattice = Lattice::filling(
                Area {
                    bottom: frame.top + height,
                    ..frame
                }
                .middle(1.0 + 0.25 / columns as f32, 1.0),
                (1, columns),
            );
            let tubes = Vec::from_iter((0..count).map(|tube| {
                let row = tube / columns;
                let missing = columns - (count - row * columns).min(columns);
                let cell = lattice.cell(0, (tube % columns) as i32);
                cell.shifted(
                    missing as f32 * cell.width() / 2.0,
                    row as f32 * height * (1.0 + gap),
                )
                .middle(0.7, 1.0)
            }));
            let pitch = height * (1.0 - headroom) / capacity as f32;
            let spacing = Spacing {
                lowest: pitch,
                pitch,
            };
            let layers = layers::layers(picture, game, &tubes, spacing, 0.1);
            let mut level = counts::level(&tubes, &layers, spacing, Some(capacity));
            level.sighting.rows = tubes.chunks(columns).map(<[_]>::len).collect();
            levels.push(level);
        }
    }
    let mut sighting = best(levels, |it| it.merit)
        .map(|it| it.sighting)
        .unwrap_or_default();
    sighting.doubt_all_if(true, Worry::Guessed);
    sighting
}

impl Reader<'_> {
    /// A stopper may look like one more layer, and a full bottle's highest lies above its walls.
    fn level(&self, tubes: &[Area], spacing: Spacing) -> Option<Level> {
        let levels = [0.1, 0.5].map(|overshoot| {
            let mut layers = layers::layers(self.picture, self.game, tubes, spacing, overshoot);
            let level = counts::level(tubes, &layers, spacing, self.capacity);
            let is_marked = self.game == Game::BallSort && !level.sighting.worries.is_empty();
            let by_rims = is_marked.then(|| {
                layers
                    .iter_mut()
                    .flatten()
                    .for_each(|it| it.colour = it.rim);
                counts::level(tubes, &layers, spacing, self.capacity)
            });
            [Some(level), by_rims]
        });
        best(levels.into_iter().flatten().flatten(), |it| it.merit)
    }
}

/// The largest sets of tall outlines that have one width and one contrast, and stand apart.
fn like_sets(outlines: &[Outline]) -> Vec<Vec<Area>> {
    let tall = Vec::from_iter(
        outlines
            .iter()
            .filter(|it| it.area.height() > 1.5 * it.area.width()),
    );
    let at_contrast = |contrast: f32| {
        let mut sets: Vec<Vec<Area>> = Vec::new();
        let seen = Vec::from_iter(tall.iter().filter(|it| it.contrast == contrast));
        for width in BTreeSet::from_iter(seen.iter().map(|it| it.area.width() as usize / 2 * 2)) {
            let off = |it: &Outline| (it.area.width() - width as f32).abs();
            let mut like = Vec::from_iter(
                seen.iter()
                    .filter(|it| off(it) <= 1.0 + 0.02 * width as f32),
            );
            like.sort_by_key(|it| (it.skew + 3.0 * off(it) - it.area.height()) as isize);
            let mut set = apart(like.iter().map(|it| it.area), &[]);
            let height = median(set.iter().map(|it| it.height()));
            set.retain(|it| (0.55..1.7).contains(&(it.height() / height)));
            level_floors(&mut set);
            sets.extend((2..=MAX_SIDE).contains(&set.len()).then_some(set));
        }
        let size = |set: &Vec<Area>| {
            set.iter()
                .map(|it| it.height() * it.width().sqrt())
                .sum::<f32>()
        };
        sets.sort_by_key(|set| std::cmp::Reverse(size(set) as usize));
        sets.dedup();
        sets.truncate(SETS_TRIED);
        sets
    };
    CONTRASTS.into_iter().flat_map(at_contrast).collect()
}

/// Those that touch neither one that is `taken` nor an earlier one.
fn apart(areas: impl Iterator<Item = Area>, taken: &[Area]) -> Vec<Area> {
    let mut kept: Vec<Area> = Vec::new();
    for area in areas {
        if !kept.iter().chain(taken).any(|it| it.overlaps(area)) {
            kept.push(area);
        }
    }
    kept
}

/// Gives tubes whose floors are nearly level the same floor.
fn level_floors(tubes: &mut [Area]) {
    let floors = Vec::from_iter(tubes.iter().map(|it| it.bottom));
    for tube in tubes {
        let near = floors
            .iter()
            .filter(|&floor| (floor - tube.bottom).abs() < 0.3 * tube.width());
        tube.bottom = median(near.copied());
    }
}

/// How plainly both walls of a tube show, near its top, where there is only glass.
fn wall_contrast(picture: &Picture, tube: Area, part: std::ops::Range<f32>) -> f32 {
    let rows = tube.top + part.start * tube.height()..tube.top + part.end * tube.height();
    let wall = |x: f32| picture.upright_edge(x, rows.clone(), 1.0 + 0.08 * tube.width());
    wall(tube.left).min(wall(tube.right - 1.0))
}

/// A tube whose top is covered passes for a shorter one, but its mouth is like that of no taller one.
fn is_covered(picture: &Picture, tube: Area, taller: impl Iterator<Item = Area>) -> bool {
    let width = tube.width();
    let mouth = |it: Area| {
        Area::around(
            (it.centre().0, it.top - 0.35 * width),
            1.1 * width,
            0.5 * width,
        )
    };
    let likenesses = taller.map(|other| picture.likeness(mouth(tube), mouth(other), 40.0));
    likenesses.reduce(f32::max).is_some_and(|best| best < 0.88)
}

/// The outlines that are like the filled tubes, and those that only may be tubes.
fn other_tubes(picture: &Picture, filled: &[Area], outlines: &[Outline]) -> (Vec<Area>, Vec<Area>) {
    let width = median(filled.iter().map(|it| it.width()));
    let glass = median(
        filled
            .iter()
            .map(|&it| wall_contrast(picture, it, 0.02..0.1)),
    );
    let unlikeness = |area: Area| {
        let heights = filled.iter().map(|it| (it.height() - area.height()).abs());
        (heights.fold(f32::MAX, f32::min) + 2.0 * (area.width() - width).abs()) / width
    };
    let is_in_row = |area: Area| {
        let is_near = |a: f32, b: f32| (a - b).abs() < 0.2 * width;
        filled
            .iter()
            .any(|it| is_near(it.bottom, area.bottom) || is_near(it.top, area.top))
    };
    let mut like = Vec::from_iter(
        outlines
            .iter()
            .map(|it| it.area)
            .filter(|it| (0.85..1.2).contains(&(it.width() / width))),
    );
    like.sort_by_key(|&it| (100.0 * unlikeness(it)) as usize);
    let plainness = |area: Area| wall_contrast(picture, area, 0.1..0.7) / glass.max(1.0);
    let is_sure =
        |&it: &Area| unlikeness(it) < 0.6 && plainness(it) > if is_in_row(it) { 0.2 } else { 0.4 };
    let sure = apart(like.iter().copied().filter(is_sure), filled);
    let may_be = |&it: &Area| {
        let is_tall = it.height() > 2.0 * width && unlikeness(it) < 1.5;
        (is_in_row(it) || is_tall) && plainness(it) > if unlikeness(it) < 0.6 { 0.1 } else { 0.35 }
    };
    let doubtful = apart(
        like.iter().copied().filter(may_be),
        &[filled, &sure].concat(),
    );
    (sure, doubtful)
}

/// In reading order. A tube that is lifted, or taller, stays in its row.
fn in_rows(mut tubes: Vec<Area>) -> Vec<Vec<Area>> {
    level_floors(&mut tubes);
    tubes.sort_by(|a, b| a.bottom.total_cmp(&b.bottom));
    let is_beside =
        |a: &Area, b: &Area| a.bottom - a.top.max(b.top) > 0.5 * a.height().min(b.height());
    let mut rows = Vec::from_iter(tubes.chunk_by(is_beside).map(<[_]>::to_vec));
    rows.iter_mut()
        .for_each(|row| row.sort_by(|a, b| a.left.total_cmp(&b.left)));
    rows
}

/// Whether every row is evenly spaced, is centred or begins under the first, and has neither walls
/// nor the picture's edge where its next tube would stand.
fn is_complete(picture: &Picture, rows: &[Vec<Area>]) -> bool {
    let steps =
        |row: &[Area]| Vec::from_iter(row.windows(2).map(|it| it[1].centre().0 - it[0].centre().0));
    let usual_step = median(rows.iter().flat_map(|row| steps(row)));
    let ends = |row: &[Area]| (row[0], row[row.len() - 1]);
    let (first, last) = ends(&rows[0]);
    let slack = 0.3 * first.width();
    rows.iter().all(|row| {
        let ((left, right), steps) = (ends(row), steps(row));
        let step = steps.first().copied().unwrap_or(usual_step);
        let is_centred =
            (left.left.midpoint(right.right) - first.left.midpoint(last.right)).abs() < slack;
        let is_flush = (left.left - first.left).abs() < slack && row.len() < rows[0].len();
        let own = wall_contrast(picture, right, 0.1..0.7);
        let goes_on = [left.shifted(-step, 0.0), right.shifted(step, 0.0)]
            .into_iter()
            .any(|next| {
                let wall = |x: f32| {
                    picture.upright_edge(x, next.top..next.bottom - next.width() / 2.0, 2.0)
                };
                let is_cut = !picture.holds(next);
                match is_cut {
                    true => {
                        picture.holds(next.middle(0.0, 1.0))
                            && wall(next.left).max(wall(next.right - 1.0)) > 0.6 * own
                    }
                    false => wall(next.left).min(wall(next.right - 1.0)) > 0.3 * own,
                }
            });
        steps.iter().all(|it| (it - step).abs() < slack) && (is_centred || is_flush) && !goes_on
    })
}
