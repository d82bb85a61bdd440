//! What shows a step on a board: the pieces that it carries, its arrows and its marks.

use super::board::{BoardPainter, PITCH, RADIUS};
use super::regions::Tiling;
use super::{Carry, Figure, gates};
use crate::pen::{Point, Tone, arc, point, shortened, stroke};
use fewest_scene::{Content, Departure, Grid, GroupMove, Motion, Net, Surface};
use std::f64::consts::TAU;

impl BoardPainter<'_> {
    pub fn show_step(&self, figure: &mut Figure, motion: &Motion, tiling: Option<&Tiling>) {
        let Motion::Board {
            routes,
            changed,
            departures,
            group,
            phases,
            ..
        } = motion
        else {
            return;
        };
        // Among boxes that fall and vanish, only the move itself can be told from arrows.
        if let Some(own) = phases
            .first()
            .filter(|_| self.layout.surface != Surface::Pieces)
        {
            for route in &own.routes {
                let mut way = Vec::from_iter(route.iter().map(|&cell| self.centres[cell]));
                // The arrows of a swap would lie on each other.
                if let [from, to] = route[..]
                    && own.routes.contains(&vec![to, from])
                {
                    way[0] = way[0].towards(way[1], 0.5);
                }
                figure.add_arrow(&way);
            }
            return self.mark(figure, &own.changed, tiling.filter(|_| group.is_some()));
        }
        for departure in departures {
            self.show_departure(figure, departure);
        }
        let spin = self
            .layout
            .net()
            .and_then(|net| self.spin_arrow(net, routes));
        // A trail is floor to the eye: it neither moves nor stands in the way.
        let stands_out = |cell: &usize| !self.is_trail(self.board.contents[*cell]);
        let changed = &Vec::from_iter(changed.iter().copied().filter(stands_out));
        for cells in routes
            .iter()
            .filter(|cells| cells.last().is_some_and(stands_out))
        {
            let Some((end, art)) = cells.last().and_then(|&end| Some((end, self.piece(end)?)))
            else {
                continue;
            };
            let legs = cells
                .windows(2)
                .flat_map(|leg| self.leg(leg[0], leg[1], changed));
            let mut route: Vec<_> = legs.collect();
            route.dedup();
            let offset = self.heart(&self.board.extent(end)) - self.centres[end];
            let arrow: Vec<_> = route.iter().map(|&at| at + offset).collect();
            if spin.is_none() {
                figure.add_arrow(&shortened(&arrow, 14.0));
            }
            figure.carried.push(Carry::new(art, route));
        }
        if let Some(spin) = spin {
            // The usual orange would be lost on two of the faces.
            figure.arrows.arrow(&spin, Tone::Ink, 7.0);
        }
        let is_region = matches!(
            group,
            Some(GroupMove::Flood { .. } | GroupMove::Clear { .. })
        );
        self.mark(figure, changed, tiling.filter(|_| is_region));
    }

    /// Marks the cells that changed: with a `tiling` as one shape, and otherwise one by one.
    fn mark(&self, figure: &mut Figure, changed: &[usize], tiling: Option<&Tiling>) {
        if let Some(tiling) = tiling {
            for style in [stroke(Tone::Paper, 7.0), stroke(Tone::Ink, 3.5).dashed()] {
                tiling.outline(&mut figure.arrows, changed, Point::default(), style);
            }
            return;
        }
        for &cell in changed {
            let outline = stroke(Tone::Accent, 2.0).dashed();
            figure
                .arrows
                .circle(self.centres[cell], RADIUS + 1.5, outline);
        }
    }

    /// A piece drives to its gate and through it.
    fn show_departure(&self, figure: &mut Figure, departure: &Departure) {
        let outward = gates::outward(departure.side);
        let mut route = Vec::from_iter(departure.route.iter().map(|&cell| self.centres[cell]));
        let offset = self.heart(&departure.cells) - route[0];
        let ahead = |at: Point| at.x * outward.x + at.y * outward.y;
        let edge = self
            .centres
            .iter()
            .map(|&at| ahead(at))
            .fold(f64::MIN, f64::max);
        let last = route[route.len() - 1];
        let mut arrow = Vec::from_iter(route.iter().map(|&at| at + offset));
        arrow.push(last + offset + outward * (edge + gates::REACH - ahead(last + offset)));
        route.push(last + outward * (edge + PITCH - ahead(last)).max(1.5 * PITCH));
        figure.add_leaver(self.art(departure.piece, &departure.cells), route);
        figure.add_arrow(&arrow);
    }

    /// A curved arrow on the face of a cube that turns, as far round as the face goes.
    fn spin_arrow(&self, net: Net, routes: &[Vec<usize>]) -> Option<Vec<Point>> {
        let spin = net.spin(routes)?;
        let middle = self.heart(&net.cells_with(spin[0]));
        let [from, to] = [spin[0], spin[1]].map(|cell| (self.centres[cell] - middle).unit());
        let sweep = match from.x * to.y - from.y * to.x {
            cross if cross.abs() < 0.5 => TAU / 2.0,
            cross => cross.signum() * TAU / 4.0,
        };
        let along = |twelfth: i8| {
            let (sin, cos) = (sweep * f64::from(twelfth) / 12.0).sin_cos();
            middle + point(sin, -cos) * (net.size as f64 * PITCH * 0.42)
        };
        Some((-7..=7).map(along).collect())
    }

    /// Straight, unless that would run through a piece.
    fn leg(&self, from: usize, to: usize, captured: &[usize]) -> Vec<Point> {
        let (start, end) = (self.centres[from], self.centres[to]);
        let (along, length) = ((end - start).unit(), (end - start).length());
        let in_the_way = |cell: usize| {
            let offset = self.centres[cell] - start;
            let ahead = offset.x * along.x + offset.y * along.y;
            let content = self.board.contents[cell];
            (content != Content::Empty && !self.is_trail(content) || captured.contains(&cell))
                && (1.0..length - 1.0).contains(&ahead)
                && (offset - along * ahead).length() < RADIUS
        };
        if self.layout.blocks
            || self.layout.grid == Grid::Ring
            || !(0..self.centres.len()).any(in_the_way)
        {
            return vec![start, end];
        }
        let side = along.turned();
        let upward = if side.y > 0.0 { -1.0 } else { 1.0 };
        arc(start, end, side * (upward * 27.0))
    }
}
