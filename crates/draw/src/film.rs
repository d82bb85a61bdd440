//! Animation. One timeline serves both an SVG that plays by itself and the frames of a GIF.
//!
//! A sprite that stands still is one actor for as long as it stands. Each move brings on actors of
//! its own, above the others, so nothing needs to know which of two like pieces is which.

use crate::drawing::{Drawing, Meter, Parts};
use crate::figure::{Carry, Figure, Sprite, stretched};
use crate::page::{Page, Panel, paragraph, room_for};
use crate::pen::{Pen, Point, Tone, point};
use fewest_scene::Spot;
use std::ops::Range;

/// Seconds.
const OPENING: f64 = 1.0;
const REST: f64 = 0.25;
const ENDING: f64 = 2.0;
/// What the tags that animate one actor come to.
const ACTOR_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq)]
struct Pose {
    at: Point,
    stretch: f64,
    opacity: f64,
}

struct Actor {
    art: Pen,
    spot: Option<Spot>,
    /// When it is on stage.
    span: Range<f64>,
    /// Poses at rising times; between two it changes steadily.
    poses: Vec<(f64, Pose)>,
}

/// Who is where, and when.
pub(crate) struct Timeline {
    /// The actors that stand still, then those that move, then the captions.
    layers: [Vec<Actor>; 3],
    /// The sprites now standing, with their actors' indices.
    standing: Vec<(Sprite, usize)>,
    /// About how much the actors take, in memory or written out.
    bytes: usize,
}

const STANDING: usize = 0;
const MOVING: usize = 1;
const CAPTIONS: usize = 2;

impl Pose {
    fn of(sprite: &Sprite) -> Self {
        Self {
            stretch: sprite.stretch,
            ..Self::at(sprite.at)
        }
    }

    fn at(at: Point) -> Self {
        Self {
            at,
            stretch: 1.0,
            opacity: 1.0,
        }
    }

    fn faded(self) -> Self {
        let opacity = 0.0;
        Self { opacity, ..self }
    }
}

impl Timeline {
    pub fn new(first: &Figure) -> Self {
        let mut timeline = Self {
            layers: Default::default(),
            standing: Vec::new(),
            bytes: 0,
        };
        for sprite in &first.sprites {
            timeline.stand(sprite, 0.0);
        }
        timeline
    }

    fn add(&mut self, layer: usize, actor: Actor) {
        self.bytes += actor.art.bytes() + ACTOR_BYTES + size_of_val(&actor.poses[..]);
        self.layers[layer].push(actor);
    }

    fn stand(&mut self, sprite: &Sprite, from: f64) {
        self.standing
            .push((sprite.clone(), self.layers[STANDING].len()));
        self.add(
            STANDING,
            Actor {
                art: sprite.art.clone(),
                spot: sprite.spot,
                span: from..f64::INFINITY,
                poses: vec![(from, Pose::of(sprite))],
            },
        );
    }

    /// Takes an actor through `poses` during `span`, gently at both ends.
    fn act(&mut self, art: &Pen, span: &Range<f64>, poses: &[Pose]) {
        let legs = poses.len().saturating_sub(1).max(1) as f64;
        let time = |index: usize| {
            let eased = 0.5 - ((1.0 - 2.0 * index as f64 / legs).asin() / 3.0).sin();
            span.start + (span.end - span.start) * eased.clamp(0.0, 1.0)
        };
        self.add(
            MOVING,
            Actor {
                art: art.clone(),
                spot: None,
                span: span.clone(),
                poses: (0..).map(time).zip(poses.iter().copied()).collect(),
            },
        );
    }

    /// Changes the stage into `next` during `span`.
    pub fn cut_to(&mut self, next: &Figure, span: Range<f64>) {
        if !next.phases.is_empty() {
            let (pace, mut start) = ((span.end - span.start) / duration(next), span.start);
            for phase in &next.phases {
                let end = span.end.min(start + pace * duration(phase));
                self.cut_to(phase, start..end);
                start = end;
            }
            return;
        }
        let is = |sprite: &Sprite, art: &Pen, at: Option<&Point>| {
            Some(&sprite.at) == at && sprite.art == *art
        };
        let leaves = |sprite: &Sprite| {
            next.carried
                .iter()
                .any(|c| is(sprite, &c.art, c.route.first()))
        };
        let lands = |sprite: &Sprite| {
            next.carried
                .iter()
                .any(|c| is(sprite, &c.art, c.route.last()))
        };
        let mut coming: Vec<&Sprite> = next.sprites.iter().rev().collect();
        for (old, actor) in std::mem::take(&mut self.standing) {
            let twin = coming
                .iter()
                .rposition(|new| is(new, &old.art, Some(&old.at)) && !lands(new));
            let twin = twin
                .filter(|_| !leaves(&old))
                .map(|index| coming.remove(index));
            if let Some(new) = twin.filter(|new| new.stretch == old.stretch) {
                self.layers[STANDING][actor].spot = new.spot;
                self.standing.push((old, actor));
                continue;
            }
            self.layers[STANDING][actor].span.end = span.start;
            if let Some(new) = twin {
                self.act(&old.art, &span, &[Pose::of(&old), Pose::of(new)]);
                self.stand(new, span.end);
            } else if !leaves(&old) {
                let pose = Pose::of(&old);
                self.act(&old.art, &span, &[pose, pose, pose.faded(), pose.faded()]);
            }
        }
        for new in coming.into_iter().rev() {
            if !lands(new) {
                let pose = Pose::of(new);
                self.act(&new.art, &span, &[pose.faded(), pose.faded(), pose, pose]);
            }
            self.stand(new, span.end);
        }
        for carry in &next.carried {
            let mut poses = Vec::from_iter(subdivided(&carry.route).into_iter().map(Pose::at));
            if carry.vanishes {
                let last_leg = (poses.len() - 1) / (carry.route.len() - 1);
                for (back, pose) in poses.iter_mut().rev().take(last_leg).enumerate() {
                    pose.opacity = (back as f64 / last_leg as f64).sqrt();
                }
            }
            self.act(&carry.art, &span, &poses);
        }
    }

    /// The stage at one moment.
    fn at(&self, time: f64) -> Pen {
        let mut pen = Pen::default();
        for actor in self
            .layers
            .iter()
            .flatten()
            .filter(|actor| actor.span.contains(&time))
        {
            let pose = actor.pose(time);
            pen.markup(format_args!(r#"<g opacity="{:.2}">"#, pose.opacity));
            pen.place(&stretched(&actor.art, pose.stretch), pose.at);
            pen.markup(format_args!("</g>"));
        }
        pen
    }

    /// The whole of it as SMIL, which plays even where scripts and styles may not.
    pub fn played(&self, length: f64, looping: bool) -> Pen {
        let ending = if looping {
            r#"repeatCount="indefinite""#
        } else {
            r#"fill="freeze""#
        };
        let clock = Clock {
            length,
            timing: format!(r#"dur="{length:.2}s" {ending}"#),
        };
        let mut pen = Pen::default();
        for actor in self
            .layers
            .iter()
            .flatten()
            .filter(|actor| !actor.span.is_empty())
        {
            actor.play(&mut pen, &clock);
        }
        pen
    }
}

/// Enough points that easing can be seen.
fn subdivided(route: &[Point]) -> Vec<Point> {
    let parts = 6_usize.div_ceil(route.len().saturating_sub(1).max(1));
    let leg = |leg: &[Point]| {
        let (from, to) = (leg[0], leg[1]);
        (0..parts).map(move |part| from.towards(to, part as f64 / parts as f64))
    };
    route
        .windows(2)
        .flat_map(leg)
        .chain(route.last().copied())
        .collect()
}

struct Clock {
    length: f64,
    timing: String,
}

impl Clock {
    /// `element` names what is animated; `keys` are times in seconds, with values.
    fn animate(&self, pen: &mut Pen, element: &str, keys: &[(f64, String)]) {
        let share = |time: f64| (time / self.length * 1e6).round() / 1e6;
        let times: Vec<_> = keys.iter().map(|key| share(key.0).to_string()).collect();
        let values: Vec<_> = keys.iter().map(|key| key.1.as_str()).collect();
        let (times, values, timing) = (times.join(";"), values.join(";"), &self.timing);
        pen.markup(format_args!(
            r#"<{element} keyTimes="{times}" values="{values}" {timing}/>"#
        ));
    }
}

impl Actor {
    fn pose(&self, time: f64) -> Pose {
        let next = self.poses.partition_point(|key| key.0 <= time);
        let (start, from) = self.poses[next.saturating_sub(1)];
        let Some(&(end, to)) = self.poses.get(next) else {
            return from;
        };
        let share = (time - start) / (end - start).max(f64::EPSILON);
        Pose {
            at: from.at.towards(to.at, share),
            stretch: from.stretch + (to.stretch - from.stretch) * share,
            opacity: from.opacity + (to.opacity - from.opacity) * share,
        }
    }

    /// A viewer that cannot animate shows the first scene.
    fn play(&self, pen: &mut Pen, clock: &Clock) {
        let (start, end, first) = (self.span.start, self.span.end, self.poses[0].1);
        pen.markup(format_args!("<g"));
        if let Some(spot) = self.spot {
            pen.markup(format_args!(r#" data-piece="{spot}""#));
        }
        let mut shown = vec![(0.0, "visible".to_owned())];
        if start > 0.0 {
            pen.markup(format_args!(r#" visibility="hidden""#));
            shown = vec![(0.0, "hidden".into()), (start, "visible".into())];
        }
        pen.markup(format_args!(r#"><g transform="translate({})">"#, first.at));
        shown.extend(end.is_finite().then(|| (end, "hidden".into())));
        if shown.len() > 1 {
            clock.animate(
                pen,
                r#"animate attributeName="visibility" calcMode="discrete""#,
                &shown,
            );
        }
        let mut vary = |element: &str, value: fn(Pose) -> String| {
            let last = self.poses[self.poses.len() - 1].1;
            let keys = [(0.0, first)].into_iter().chain(self.poses.iter().copied());
            let keys = keys.chain([(clock.length, last)]);
            let keys: Vec<_> = keys.map(|(time, pose)| (time, value(pose))).collect();
            let varies = keys.iter().any(|key| key.1 != keys[0].1);
            if varies {
                clock.animate(pen, element, &keys);
            }
            varies
        };
        vary(r#"animate attributeName="opacity""#, |pose| {
            pose.opacity.to_string()
        });
        vary(
            r#"animateTransform attributeName="transform" type="translate""#,
            |pose| pose.at.to_string(),
        );
        let scale = r#"animateTransform attributeName="transform" type="scale" additive="sum""#;
        let stretches = vary(scale, |pose| format!("1 {:.4}", pose.stretch));
        pen.append(&stretched(
            &self.art,
            if stretches { 1.0 } else { first.stretch },
        ));
        pen.markup(format_args!("</g></g>"));
    }
}

/// How many seconds the step into `figure` takes: longer for a longer way.
pub(crate) fn duration(figure: &Figure) -> f64 {
    if !figure.phases.is_empty() {
        return figure.phases.iter().map(duration).sum();
    }
    let length = |carry: &Carry| {
        carry
            .route
            .windows(2)
            .map(|leg| (leg[1] - leg[0]).length())
            .sum()
    };
    match figure.carried.iter().map(length).reduce(f64::max) {
        Some(way) => (0.25 + way / 400.0).min(1.4),
        None => 0.7,
    }
}

/// Scenes that turn into one another.
pub struct Film {
    page: Page,
    first: Figure,
    size: Point,
    timeline: Timeline,
    /// When each step is under way.
    steps: Vec<Range<f64>>,
}

impl Page {
    /// A film of `panels`, each of which follows from the one before. `None` if `meter` ends it.
    pub fn film(&self, panels: impl IntoIterator<Item = Panel>, meter: Meter) -> Option<Film> {
        let (mut panels, goal) = (panels.into_iter(), self.goal.as_ref());
        let opening = panels.next()?;
        let first = Figure::new(&opening.scene, None, goal);
        let (mut timeline, mut captions) = (Timeline::new(&first), vec![opening.caption]);
        let (mut stage, mut last) = (first.size, None);
        let mut steps: Vec<Range<f64>> = Vec::new();
        for panel in panels {
            meter(timeline.bytes + first.working_bytes()).then_some(())?;
            let before = last.as_ref().unwrap_or(&first);
            let figure = before.next(&panel.scene, panel.arrival.as_ref(), goal);
            let start = steps.last().map_or(OPENING, |step| step.end + REST);
            let span = start..start + duration(&figure);
            timeline.cut_to(&figure, span.clone());
            steps.push(span);
            captions.push(panel.caption);
            stage = stage.max(figure.size);
            last = Some(figure);
        }
        let size = room_for(stage, &captions);
        let starts = || steps.iter().map(|step| step.start);
        let spans = [0.0]
            .into_iter()
            .chain(starts())
            .zip(starts().chain([f64::INFINITY]));
        for (caption, (start, end)) in captions.iter().zip(spans) {
            timeline.add(
                CAPTIONS,
                Actor {
                    art: paragraph(caption, size.x, Tone::Ink),
                    spot: None,
                    span: start..end,
                    poses: vec![(start, Pose::at(point(first.size.x / 2.0, stage.y)))],
                },
            );
        }
        Some(Film {
            page: self.clone(),
            first,
            size,
            timeline,
            steps,
        })
    }
}

impl Film {
    fn length(&self) -> f64 {
        self.steps.last().map_or(0.0, |step| step.end) + ENDING
    }

    /// About how much memory it takes. Its drawing takes twice as much again while it is made.
    pub fn bytes(&self) -> usize {
        self.timeline.bytes + self.first.working_bytes()
    }

    fn staged(&self, actors: &Pen) -> Drawing {
        let left = (self.size.x - self.first.size.x) / 2.0;
        let mut pen = Pen::default();
        pen.place_all(
            [&self.first.back, actors, &self.first.front],
            point(left, 0.0),
        );
        self.page.around(Parts::whole(pen), self.size)
    }

    /// One picture that plays in a loop, with no script and nothing to fetch.
    pub fn drawing(&self) -> Drawing {
        self.staged(&self.timeline.played(self.length(), true))
    }

    /// Still pictures, each with the seconds for which it shows. Long films get fewer to a step.
    pub fn frames(&self) -> impl Iterator<Item = (Drawing, f64)> {
        const PER_SECOND: f64 = 25.0;
        const MOST_FRAMES: usize = 1500;
        let most = (MOST_FRAMES / self.steps.len().max(1)).max(1);
        let mut times = vec![0.0];
        for step in &self.steps {
            let seconds = step.end - step.start;
            let count = ((seconds * PER_SECOND) as usize).clamp(1, most);
            let earlier = (1..count)
                .rev()
                .map(|back| seconds * back as f64 / count as f64);
            times.extend(earlier.map(|back| step.end - back).chain([step.end]));
        }
        times.push(self.length());
        (1..times.len()).map(move |next| {
            let time = times[next - 1];
            (self.staged(&self.timeline.at(time)), times[next] - time)
        })
    }
}
