//! A scene laid out on a page: scenery, the sprites that can move, and what can be clicked.

mod board;
mod board_step;
mod buttons;
mod floor;
mod gates;
mod jugs;
mod regions;
mod river;
mod screen;
mod stacks;
mod variables;

use crate::Colour;
use crate::look::{BLACK, WHITE};
use crate::pen::{Pen, Point, Style, Tone, fill, point, size_to_fit};
use fewest_scene::{Board, Motion, Phase, Scene, Spot};

#[derive(Default)]
pub(crate) struct Figure {
    pub size: Point,
    /// Scenery, the same in every position of a puzzle.
    pub back: Pen,
    pub sprites: Vec<Sprite>,
    pub front: Pen,
    /// Later ones lie on top.
    pub areas: Vec<Area>,
    /// What the step that led here carried.
    pub carried: Vec<Carry>,
    /// What shows that step in a still picture.
    pub arrows: Pen,
    /// For a film of a step with consequences: a figure for the end of each of its phases.
    pub phases: Vec<Figure>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Sprite {
    /// Drawn about the origin. Sprites with equal art are alike.
    pub art: Pen,
    pub at: Point,
    /// How far the art is stretched upward: the level in a jug.
    pub stretch: f64,
    pub spot: Option<Spot>,
}

pub(crate) struct Area {
    pub spot: Spot,
    pub name: String,
    pub centre: Point,
    pub size: Point,
    pub round: bool,
    /// For a page's style sheet: `part` for a cell of a block, which is marked as a whole, and
    /// `plain` for one of many that can all be clicked, which needs no outline.
    pub class: Option<&'static str>,
}

/// A sprite's way from one position to the next. Every leg takes equally long.
pub(crate) struct Carry {
    pub art: Pen,
    pub route: Vec<Point>,
    /// Whether it fades away on its last leg.
    pub vanishes: bool,
}

impl Carry {
    fn new(art: Pen, route: Vec<Point>) -> Self {
        let vanishes = false;
        Self {
            art,
            route,
            vanishes,
        }
    }
}

const ARROW: f64 = 4.0;

impl Figure {
    /// `arrival` is the step that led to `scene`. A board marks the cells that `goal` singles out.
    pub fn new(scene: &Scene, arrival: Option<&Motion>, goal: Option<&Scene>) -> Self {
        match scene {
            Scene::Board(scene) => board::figure(scene, arrival, goal),
            Scene::River(scene) => river::figure(scene, arrival),
            Scene::Stacks(scene) => stacks::figure(scene, arrival, 0.0),
            Scene::Jugs(scene) => jugs::figure(scene, arrival),
            Scene::Variables(scene) => variables::figure(scene, arrival),
            Scene::Screen(scene) => screen::figure(scene, arrival),
        }
    }

    /// A river with `load` in its boat: how many of each name.
    pub fn boarded(river: &fewest_scene::River, load: &[u64]) -> Self {
        river::boarded(river, None, load)
    }

    /// As narrow as the scene can be drawn, for a graph.
    pub fn narrow(scene: &Scene, goal: Option<&Scene>) -> Self {
        match scene {
            Scene::River(scene) => river::sketch(scene),
            _ => Self::new(scene, None, goal),
        }
    }

    /// The figure of `scene`, which `arrival` led to from this one.
    pub fn next(&self, scene: &Scene, arrival: Option<&Motion>, goal: Option<&Scene>) -> Self {
        if let Scene::Stacks(stacks) = scene {
            return stacks::filmed(stacks, arrival, self.size.y);
        }
        let mut next = Self::new(scene, arrival, goal);
        if let Scene::Variables(_) = scene {
            next.carried = variables::reordering(self, &next);
        }
        if let (Scene::Board(board), Some(Motion::Board { phases, .. })) = (scene, arrival) {
            let figure = |phase: &Phase| {
                let after = Board {
                    contents: phase.contents.clone(),
                    ..board.clone()
                };
                board::figure(&after, Some(&phase.motion()), goal)
            };
            next.phases = phases.iter().map(figure).collect();
        }
        next
    }

    /// Lengthens the figure by the buttons that floods, cycles and keys are played with.
    pub fn add_buttons(&mut self, scene: &Scene) {
        match scene {
            Scene::Board(board) => buttons::add(self, &board.layout),
            Scene::Screen(screen) => screen::add_buttons(self, screen),
            _ => {}
        }
    }

    /// About how much memory laying out and copying a figure like this one takes.
    pub fn working_bytes(&self) -> usize {
        let art = self.sprites.iter().map(|sprite| sprite.art.bytes());
        let pens = self.back.bytes() + self.front.bytes() + art.sum::<usize>();
        3 * pens + 2 * (size_of_val(&self.sprites[..]) + size_of_val(&self.areas[..]))
    }

    pub fn still(&self) -> Pen {
        let mut pen = self.back.clone();
        for sprite in &self.sprites {
            pen.place(&stretched(&sprite.art, sprite.stretch), sprite.at);
        }
        pen.append(&self.front);
        pen.append(&self.arrows);
        pen
    }

    fn add(&mut self, art: Pen, at: Point, spot: Option<Spot>) {
        self.sprites.push(Sprite {
            art,
            at,
            stretch: 1.0,
            spot,
        });
    }

    fn add_area(&mut self, spot: Spot, name: &str, centre: Point, size: Point, round: bool) {
        self.areas.push(Area {
            spot,
            name: name.into(),
            centre,
            size,
            round,
            class: None,
        });
    }

    /// Shows a piece that leaves play along `route`. A still picture has it faint where it began.
    fn add_leaver(&mut self, art: Pen, route: Vec<Point>) {
        self.arrows.markup(format_args!(r#"<g opacity="0.4">"#));
        self.arrows.place(&art, route[0]);
        self.arrows.markup(format_args!("</g>"));
        let vanishes = true;
        self.carried.push(Carry {
            art,
            route,
            vanishes,
        });
    }

    /// Widens the figure by `other`, which is only to look at.
    fn annex(&mut self, other: Self, top: f64) {
        let corner = point(self.size.x, top);
        self.back.place(&other.back, corner);
        for sprite in other.sprites {
            self.add(sprite.art, sprite.at + corner, None);
        }
        self.size = self.size.max(corner + other.size);
    }

    fn add_arrow(&mut self, points: &[Point]) {
        self.arrows.arrow(points, Tone::Accent, ARROW);
    }
}

pub(crate) fn stretched(art: &Pen, stretch: f64) -> Pen {
    if stretch == 1.0 {
        return art.clone();
    }
    let mut pen = Pen::default();
    pen.markup(format_args!(r#"<g transform="scale(1 {stretch:.4})">"#));
    pen.append(art);
    pen.markup(format_args!("</g>"));
    pen
}

/// A piece's colour, with a rim that parts it from light and dark ground alike.
fn body(colour: Colour) -> Style {
    let rim = match colour {
        BLACK => colour.blend(WHITE, 0.3),
        _ => colour.blend(BLACK, 0.45),
    };
    fill(colour).edged(rim, 1.5)
}

/// A round piece with `label` on it.
fn token(label: &str, colour: Colour, radius: f64) -> Pen {
    let mut art = Pen::default();
    art.circle(Point::default(), radius, body(colour));
    if label.is_empty() {
        let groove = colour.blend(colour.lettering(), 0.2);
        art.circle(
            Point::default(),
            radius * 0.62,
            fill(colour).edged(groove, 1.5),
        );
    } else {
        let size = size_to_fit(label, radius, radius * 1.6);
        art.bold(Point::default(), label, size, colour.lettering());
    }
    art
}

/// An oblong piece with `label` on it.
fn slab(label: &str, colour: Colour, size: Point, radius: f64) -> Pen {
    let mut art = Pen::default();
    art.tile(Point::default(), size, radius, body(colour));
    let lettering = size_to_fit(label, (size.y * 0.62).min(22.0), size.x - 8.0);
    art.bold(Point::default(), label, lettering, colour.lettering());
    art
}
