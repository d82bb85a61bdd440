//! A small puzzle's positions, in layers by their distance from the start.

use crate::drawing::{Drawing, Meter, Parts};
use crate::figure::Figure;
use crate::page::{CAPTION, LEADING, OVERHANG, Page};
use crate::pen::{Pen, Point, Tone, arc, fill, point, size_to_fit, stroke};
use fewest_scene::Scene;
use std::collections::HashSet;

#[derive(Clone, Debug)]
pub struct Node {
    pub scene: Scene,
    /// Moves from the start.
    pub depth: usize,
    pub role: Role,
    pub caption: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// On a shortest solution.
    Shortest,
    Detour,
    /// No goal can be reached from it.
    DeadEnd,
}

/// A move between two nodes, by index.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub cost: u64,
    pub on_shortest: bool,
}

const PADDING: f64 = 7.0;
const HEADING: f64 = 30.0;
const SLIDE: f64 = 16.0 / 9.0;

/// Where the cards go.
struct Plan {
    card: Point,
    /// From a layer to the next, and from a card to the next in its layer.
    onward: Point,
    sideways: Point,
    size: Point,
}

impl Plan {
    fn new(card: Point, layers: usize, widest: usize, rightward: bool) -> Self {
        let between = 44.0 + 10.0 * (widest.min(12) as f64 - 1.0);
        let (onward, sideways) = match rightward {
            true => (point(card.x + between, 0.0), point(0.0, card.y + 20.0)),
            false => (point(0.0, card.y + between), point(card.x + 30.0, 0.0)),
        };
        let spread = onward * (layers as f64 - 1.0) + sideways * (widest as f64 - 1.0);
        Self {
            card,
            onward,
            sideways,
            size: spread + card + sideways.unit() * HEADING + point(4.0, 4.0),
        }
    }

    fn misfit(&self) -> f64 {
        (self.size.x / self.size.y / SLIDE).ln().abs()
    }

    /// Half a card, in `direction`.
    fn half(&self, direction: Point) -> Point {
        let unit = direction.unit();
        point(unit.x * self.card.x, unit.y * self.card.y) * 0.5
    }

    fn centre(&self, depth: usize, rank: f64) -> Point {
        let first = self.card * 0.5 + self.sideways.unit() * HEADING + point(2.0, 2.0);
        first + self.onward * depth as f64 + self.sideways * rank
    }
}

impl Page {
    /// Shortest solutions are drawn bold. A move that can be undone has no arrowhead otherwise.
    /// `None` if `meter` ends it.
    pub fn graph(&self, nodes: &[Node], edges: &[Edge], meter: Meter) -> Option<Drawing> {
        let (mut stills, mut stage, mut bytes) = (Vec::new(), Point::default(), 0);
        for node in nodes {
            let figure = Figure::narrow(&node.scene, self.goal.as_ref());
            let still = figure.still();
            (stage, bytes) = (stage.max(figure.size), bytes + still.bytes());
            meter(bytes + figure.working_bytes()).then_some(())?;
            stills.push((still, figure.size));
        }
        // An arrow back across whole layers would pass behind cards, so it is written instead.
        let is_far =
            |edge: &Edge| nodes[edge.from].depth > nodes[edge.to].depth + 1 && !edge.on_shortest;
        let (far, edges): (Vec<Edge>, Vec<Edge>) = edges.iter().copied().partition(is_far);
        let captions = if far.is_empty() {
            LEADING
        } else {
            2.0 * LEADING
        };
        let card = stage + point(2.0 * PADDING, 2.0 * PADDING + captions);
        let layers = nodes.iter().map(|node| node.depth + 1).max().unwrap_or(1);
        let ranks = ranks(nodes, &edges, layers);
        let widest = ranks.iter().fold(0.0, |most, &rank| rank.max(most)) as usize + 1;
        let [across, down] = [true, false].map(|way| Plan::new(card, layers, widest, way));
        let plan = if across.misfit() <= down.misfit() {
            across
        } else {
            down
        };
        let centre = |node: usize| plan.centre(nodes[node].depth, ranks[node]);

        let mut pen = Pen::default();
        for depth in 0..layers {
            let at =
                plan.centre(depth, 0.0) - plan.half(plan.sideways) - plan.sideways.unit() * 18.0;
            pen.bold(at, &depth.to_string(), 17.0, Tone::Faint);
        }
        let mut parts = Parts::whole(pen);
        let pairs: HashSet<_> = edges
            .iter()
            .map(|edge| (edge.from, edge.to, edge.cost))
            .collect();
        for bold in [false, true] {
            for edge in edges.iter().filter(|edge| edge.on_shortest == bold) {
                let (from, to) = (nodes[edge.from].depth, nodes[edge.to].depth);
                let two_way = pairs.contains(&(edge.to, edge.from, edge.cost));
                if !bold && two_way && (from, edge.from) > (to, edge.to) {
                    continue;
                }
                let way = way(&plan, centre(edge.from), centre(edge.to), from.abs_diff(to));
                let mut pen = Pen::default();
                match (bold, two_way) {
                    (true, _) => pen.arrow(&way, Tone::Accent, 4.0),
                    (false, true) => pen.line(&way, stroke(Tone::Faint, 1.5)),
                    (false, false) => pen.arrow(&way, Tone::Faint, 1.5),
                }
                if edge.cost != 1 {
                    let at = way[way.len() / 3];
                    pen.circle(at, 10.0, fill(Tone::Paper));
                    pen.text(at, &edge.cost.to_string(), CAPTION, Tone::Ink);
                }
                let heights = || way.iter().map(|at| at.y);
                let (top, bottom) = (
                    heights().fold(f64::MAX, f64::min),
                    heights().fold(0.0, f64::max),
                );
                parts.push(pen, top - OVERHANG..bottom + OVERHANG);
                meter(bytes + parts.bytes()).then_some(())?;
            }
        }
        for (index, (node, (still, size))) in nodes.iter().zip(stills).enumerate() {
            let frame = match node.role {
                Role::Shortest => fill(Tone::Paper).edged(Tone::Accent, 3.0),
                Role::Detour => fill(Tone::Paper).edged(Tone::Rule, 1.5),
                Role::DeadEnd => fill(Tone::Paper).edged(Tone::Faint, 1.5).dashed(),
            };
            let (centre, mut pen) = (centre(index), Pen::default());
            pen.tile(centre, card, 10.0, frame);
            let corner = centre - (size + point(0.0, captions)) * 0.5;
            pen.place(&still, corner);
            let mut write = |line: f64, text: &str, tone| {
                let at = centre + point(0.0, (stage.y - captions) / 2.0 + LEADING * line + 3.0);
                pen.text(at, text, size_to_fit(text, CAPTION, card.x - 6.0), tone);
            };
            write(0.5, &node.caption, Tone::Ink);
            write(1.5, &returns(&far, index), Tone::Faint);
            if far.iter().any(|edge| edge.to == index) {
                let at = centre - card * 0.5 + point(22.0, 16.0);
                pen.bold(at, &format!("#{}", index + 1), CAPTION, Tone::Faint);
            }
            let reach = card.y / 2.0 + OVERHANG;
            parts.push(pen, centre.y - reach..centre.y + reach);
        }
        Some(self.around(parts, plan.size))
    }
}

/// "→ #1 #4": the cards that `far` edges lead to from node `from`, each with any cost.
fn returns(far: &[Edge], from: usize) -> String {
    let targets = far.iter().filter(|edge| edge.from == from);
    let targets = Vec::from_iter(targets.map(|edge| match edge.cost {
        1 => format!("#{}", edge.to + 1),
        cost => format!("#{} ({cost})", edge.to + 1),
    }));
    match targets.is_empty() {
        true => String::new(),
        false => format!("→ {}", targets.join(" ")),
    }
}

/// From the edge of one card to the edge of another that is `layers` away.
fn way(plan: &Plan, from: Point, to: Point, layers: usize) -> Vec<Point> {
    let (ahead, side) = (plan.onward.unit(), plan.sideways.unit());
    if layers == 0 {
        let (edge, lean) = (plan.half(ahead), plan.half(to - from) * 0.6);
        return arc(from + edge + lean, to + edge - lean, ahead * 18.0);
    }
    let forward = (to.x - from.x) * ahead.x + (to.y - from.y) * ahead.y > 0.0;
    let edge = plan.half(ahead) * if forward { 1.0 } else { -1.0 };
    // Moves back keep to one side, so that their arrowheads stay clear of the moves onward.
    let aside = if forward {
        Point::default()
    } else {
        plan.half(side) * 0.4
    };
    let bulge = if layers > 1 {
        plan.half(side) * 0.7
    } else {
        Point::default()
    };
    arc(from + edge + aside, to - edge + aside, bulge)
}

/// Each node's place in its layer. Layers are centred, and sorted again and again by the mean
/// place of each node's neighbours, which removes most crossings.
fn ranks(nodes: &[Node], edges: &[Edge], depths: usize) -> Vec<f64> {
    let mut layers = vec![Vec::new(); depths];
    for (index, node) in nodes.iter().enumerate() {
        layers[node.depth].push(index);
    }
    let mut neighbours = vec![Vec::new(); nodes.len()];
    for edge in edges {
        neighbours[edge.from].push(edge.to);
        neighbours[edge.to].push(edge.from);
    }
    let widest = layers.iter().map(Vec::len).max().unwrap_or(0);
    let mut ranks = vec![0.0; nodes.len()];
    for sweep in 0..5 {
        for step in 0..depths {
            let (depth, settled) = match sweep % 2 {
                0 => (step, step.wrapping_sub(1)),
                _ => (depths - 1 - step, depths - step),
            };
            let pull = |node: usize| {
                let near = || {
                    neighbours[node]
                        .iter()
                        .filter(|&&other| nodes[other].depth == settled)
                };
                match near().count() {
                    0 => ranks[node],
                    count => near().map(|&other| ranks[other]).sum::<f64>() / count as f64,
                }
            };
            layers[depth].sort_by(|&a, &b| f64::total_cmp(&pull(a), &pull(b)));
            let first = (widest - layers[depth].len()) as f64 / 2.0;
            for (place, &node) in layers[depth].iter().enumerate() {
                ranks[node] = first + place as f64;
            }
        }
    }
    ranks
}
