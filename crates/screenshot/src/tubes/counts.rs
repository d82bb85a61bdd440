//! The colours of the layers and the capacities of the tubes, settled by the rule that every colour
//! fills whole tubes.

use super::layers::{Layer, Spacing};
use crate::MAX_SIDE;
use crate::colours::{Grouping, best, distance, median};
use crate::picture::Area;
use crate::reading::{Content, Place, Sighting, Worry};

/// The furthest that shading takes two layers of one colour apart.
const SAME_COLOUR: f32 = 48.0;
/// The most layers' worth of glass above a full tube's highest.
const HEADROOM: f32 = 1.3;

/// One reading of some tubes.
pub struct Level {
    pub sighting: Sighting,
    /// About the number of its tubes, if it is beyond doubt, and far less if it is not.
    pub merit: f32,
}

/// How well the colours' numbers fit tubes that hold `full`.
struct Fit<'a> {
    grouping: &'a Grouping,
    full: usize,
    hidden: usize,
    /// The tubes differ in height, and each colour has one that it fills exactly.
    is_tailored: bool,
}

impl Fit<'_> {
    fn counts(&self) -> impl Iterator<Item = usize> {
        self.grouping.groups.iter().map(|group| group.members.len())
    }

    fn is_right(&self, count: usize) -> bool {
        self.is_tailored || count.is_multiple_of(self.full) || self.hidden > 0 && count < self.full
    }

    /// Whether the hidden layers can make up what the colours lack, and whole colours besides.
    fn adds_up(&self) -> bool {
        let lacking: usize = self
            .counts()
            .map(|it| it.next_multiple_of(self.full) - it)
            .sum();
        self.is_tailored
            || (self.hidden.checked_sub(lacking)).is_some_and(|rest| rest.is_multiple_of(self.full))
    }

    fn fills_one_tube(&self, count: usize) -> bool {
        self.is_tailored || count == self.full
    }

    fn fills_several(&self, count: usize) -> bool {
        !self.is_tailored && count > self.full
    }

    fn is_sound(&self) -> bool {
        self.adds_up() && self.counts().all(|count| self.is_right(count))
    }

    fn score(&self) -> f32 {
        let exact = self
            .counts()
            .filter(|&count| self.fills_one_tube(count))
            .count() as f32;
        let is_sound = self.is_sound() && self.grouping.clarity() > 1.2;
        100.0 * f32::from(is_sound) + exact + self.grouping.clarity().ln()
    }
}

pub fn level(
    tubes: &[Area],
    layers: &[Vec<Layer>],
    spacing: Spacing,
    told: Option<usize>,
) -> Level {
    let all = layers
        .iter()
        .enumerate()
        .flat_map(|(tube, layers)| (0..layers.len()).map(move |it| (tube, it)));
    let (hidden, seen): (Vec<Place>, Vec<Place>) = all.partition(|it| layers[it.0][it.1].is_hidden);
    let colours = Vec::from_iter(seen.iter().map(|it| layers[it.0][it.1].colour));
    let groupings = Grouping::all(&colours, SAME_COLOUR);

    // Tubes differ from the usual one by whole layers.
    let rooms = Vec::from_iter(tubes.iter().map(|&tube| spacing.room(tube)));
    let filled = rooms.iter().zip(layers).filter(|it| !it.1.is_empty());
    let usual_room = median(filled.map(|it| *it.0));
    let extras = Vec::from_iter(
        rooms
            .iter()
            .map(|room| ((room - usual_room) * 0.85).round() as isize),
    );
    let needs = layers
        .iter()
        .zip(&extras)
        .map(|(layers, extra)| layers.len().saturating_add_signed(-extra));
    let least = needs
        .zip(layers)
        .filter(|it| !it.1.is_empty())
        .map(|it| it.0)
        .max()
        .unwrap_or(0)
        .max(1);
    let usuals = told.map_or(
        least..=least.max((usual_room + 0.3) as usize).min(MAX_SIDE),
        |it| it..=it,
    );
    let is_level = extras.iter().all(|&extra| extra == 0);
    let fits = usuals.flat_map(|usual| {
        let fulls = if is_level {
            usual..=usual
        } else {
            usual.max(3) - 1..=usual + 1
        };
        fulls.map(move |full| (usual, full))
    });
    let fits = fits.flat_map(|(usual, full)| {
        let hidden = hidden.len();
        let extras = &extras;
        groupings.iter().map(move |grouping| {
            let counts = || grouping.groups.iter().map(|group| group.members.len());
            let has_tube = |count: usize| {
                let tubes = extras
                    .iter()
                    .filter(|&&extra| usual.saturating_add_signed(extra) == count);
                counts().filter(|&it| it == count).count() <= tubes.count()
            };
            let is_tailored = !is_level && hidden == 0 && counts().all(has_tube);
            (
                usual,
                Fit {
                    grouping,
                    full,
                    hidden,
                    is_tailored,
                },
            )
        })
    });
    let fallback = (
        least,
        Fit {
            grouping: &groupings[0],
            full: least,
            hidden: hidden.len(),
            is_tailored: false,
        },
    );
    let (usual, fit) = best(fits, |(_, fit)| fit.score()).unwrap_or(fallback);

    let capacity = |tube: usize| {
        usual
            .saturating_add_signed(extras[tube])
            .max(layers[tube].len())
            .clamp(1, MAX_SIDE)
    };
    let places = |tube: usize| {
        (0..capacity(tube))
            .map(|it| spacing.place(tubes[tube], it))
            .collect()
    };
    let mut sighting = Sighting {
        contents: layers
            .iter()
            .map(|it| vec![Content::Sign('?'); it.len()])
            .collect(),
        areas: (0..tubes.len()).map(places).collect(),
        palette: fit.grouping.palette(),
        ..Sighting::default()
    };
    let leeway = if fit.is_sound() && hidden.is_empty() {
        0.7
    } else {
        0.4
    };
    for ((&(tube, layer), label), &colour) in seen.iter().zip(fit.grouping.labels()).zip(&colours) {
        sighting.contents[tube][layer] = Content::Piece(label);
        if layers[tube][layer].is_odd || fit.grouping.ambiguity(colour, label) > leeway {
            sighting.doubt(Worry::Colour, [(tube, layer)]);
        }
    }
    for (colour, group) in fit.grouping.groups.iter().enumerate() {
        let (count, places) = (
            group.members.len(),
            group.members.iter().map(|&it| seen[it]),
        );
        if !fit.is_right(count) {
            sighting.doubt(Worry::Count { colour, count }, places);
            continue;
        }
        // Two colours that are nearly alike may have been taken for one.
        let is_wide = group
            .members
            .iter()
            .any(|&it| distance(colours[it], group.colour) > 10.0);
        if fit.fills_several(count) && is_wide || fit.grouping.clarity() <= 1.2 {
            sighting.doubt(Worry::Colour, places);
        }
    }
    // A glint may pass for a sign, and a faint sign be missed. Then like layers are read two ways.
    let colour = |it: &Place| layers[it.0][it.1].colour;
    for place in &hidden {
        let twins = Vec::from_iter(
            seen.iter()
                .filter(|it| distance(colour(it), colour(place)) < 14.0)
                .copied(),
        );
        let own = twins.first().map(|_| *place);
        sighting.doubt(Worry::Colour, twins.into_iter().chain(own));
    }
    if !fit.adds_up() {
        sighting.doubt(Worry::HiddenCount, hidden.iter().copied());
    }
    // Walls that seem longer or shorter may be the background's. Only full tubes vouch for theirs.
    let are_full = (0..tubes.len()).all(|it| [0, capacity(it)].contains(&layers[it].len()));
    // A tube whose foot is covered ends above its neighbours.
    let hangs = |tube: usize| {
        let is_level =
            |other: usize| (tubes[other].bottom - tubes[tube].bottom).abs() < spacing.pitch / 2.0;
        !(0..tubes.len()).any(|other| extras[other] == 0 && is_level(other))
    };
    for (tube, room) in rooms.iter().enumerate() {
        let is_between = (room - usual_room - extras[tube] as f32).abs() > 0.45;
        let is_roomy = told.is_none() && room - capacity(tube) as f32 > HEADROOM;
        if is_between
            || is_roomy
            || extras[tube] != 0 && (layers[tube].is_empty() || !are_full || hangs(tube))
        {
            sighting.doubt(Worry::Height, [(tube, capacity(tube) - 1)]);
        }
    }
    // Layers that always come in twos or threes may each be one.
    let runs = || {
        sighting
            .contents
            .iter()
            .flat_map(|tube| tube.chunk_by(|a, b| a == b))
    };
    let is_too_fine = [2, 3]
        .iter()
        .any(|&times| runs().all(|run| run.len().is_multiple_of(times)));
    sighting.doubt_all_if(told.is_none() && (is_too_fine || usual < 3), Worry::Height);
    let merit = merit(&sighting, &fit);
    Level { sighting, merit }
}

fn merit(sighting: &Sighting, fit: &Fit) -> f32 {
    let layers = sighting.contents.iter().map(Vec::len).sum::<usize>().max(1) as f32;
    let exact = match fit.is_sound() {
        // Hidden layers, and colours that fill several tubes, fit by chance more easily.
        true => {
            let plentiful: usize = fit.counts().filter(|&it| fit.fills_several(it)).sum();
            layers as usize - plentiful / 2 - fit.hidden / 3
        }
        // One colour too many and another too few is still likelier than other layers altogether.
        false => {
            let near = fit
                .counts()
                .filter(|it| it.abs_diff(fit.full) <= 1 && *it > 1);
            near.sum::<usize>() * 5 / 6
        }
    };
    let unclear = sighting
        .worries
        .iter()
        .filter(|it| it.0 == Worry::Colour)
        .map(|it| it.1.len());
    let clear = (1.0 - unclear.sum::<usize>() as f32 / layers).max(0.0);
    let is_count = |worry: Worry| matches!(worry, Worry::Count { .. });
    let others = sighting.worries.iter().filter(|it| !is_count(it.0)).count();
    let quality = (0.2 + 0.8 * exact as f32 / layers) * clear * 0.9f32.powi(others.min(3) as i32);
    // A tube of one colour may be an empty one of tinted glass, so it says little.
    let weight = |tube: &Vec<Content>| {
        if tube.iter().all(|it| *it == tube[0]) {
            0.2
        } else {
            1.0
        }
    };
    quality * sighting.contents.iter().map(weight).sum::<f32>()
}
