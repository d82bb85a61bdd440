//! Steps of a board in words and as motions.

use super::Board;
use super::geometry::CellId;
use super::moves::Action;
use super::piece_classes::VACANT;
use super::rules::How;
use crate::{State, Words, words};
use fewest_model::{Step, Value};
use fewest_scene::Motion;
use std::collections::HashMap;

impl How {
    pub fn verb(&self) -> Words {
        match self {
            Self::Step => Words::fixed("step", "走"),
            Self::Jump(_) => Words::fixed("jump", "跳"),
            Self::Slide => Words::fixed("slide", "滑"),
            Self::Glide { .. } => Words::fixed("glide", "滑到底"),
            Self::Leap(..) => Words::fixed("leap", "跃"),
            Self::Toggle(_) => Words::fixed("tap", "点"),
            Self::Shift => Words::fixed("shift", "移"),
            Self::Cycle(_) => Words::fixed("turn", "转动"),
            Self::Flood { .. } => Words::fixed("flood", "涂色"),
            Self::Clear { .. } => Words::fixed("clear", "消除"),
            Self::Pattern(_) => Words::fixed("move", "走"),
        }
    }
}

impl Board {
    /// The cells that a step's piece visits; for a pattern, its first and last.
    pub fn route(&self, step: &Step) -> Vec<CellId> {
        let first = step.moves.first().map(|&id| self.actions[id].from);
        let actions = step.moves.iter().map(|&id| &self.actions[id]);
        let ends = actions
            .filter(|action| !action.is_exit())
            .map(|action| action.to);
        first.into_iter().chain(ends).collect()
    }

    /// The cells of a pattern that changed, in the order of the pattern.
    fn rewritten(&self, before: &State, step: &Step, action: &Action) -> Vec<CellId> {
        let differs = |&cell: &CellId| before.values[cell] != step.to[cell];
        let mut cells: Vec<CellId> = (0..self.geometry.len()).filter(differs).collect();
        let length = self.rules[action.rule]
            .pattern()
            .map_or(0, |pattern| pattern.before.len() - 1);
        let rays = self
            .geometry
            .rays(action.from, self.rules[action.rule].directions, length);
        if let Some(ray) = rays.iter().find(|ray| ray.course == action.course) {
            cells.sort_by_key(|cell| ray.cells.iter().position(|other| other == cell));
        }
        cells
    }

    /// The route of each piece that moves, and the other cells that change.
    fn changes(&self, before: &State, step: &Step) -> (Vec<Vec<CellId>>, Vec<CellId>) {
        let action = &self.actions[step.moves[0]];
        if self.rules[action.rule].pattern().is_none() {
            let route = self.route(step);
            let (from, to) = (route[0], route[route.len() - 1]);
            let is_taken = |&cell: &CellId| {
                cell != from
                    && before.values[cell] != VACANT
                    && (step.to[cell] == VACANT || cell == to)
            };
            let cells = if self.layout.blocks {
                0
            } else {
                self.geometry.len()
            };
            return (vec![route], (0..cells).filter(is_taken).collect());
        }
        let cells = self.rewritten(before, step, action);
        let mut routes: Vec<Vec<CellId>> = Vec::new();
        let mut changed = Vec::new();
        for &from in cells.iter().filter(|&&cell| before.values[cell] != VACANT) {
            let is_free = |cell: CellId| routes.iter().all(|route| route[1] != cell);
            match cells
                .iter()
                .find(|&&to| step.to[to] == before.values[from] && is_free(to))
            {
                Some(&to) => routes.push(vec![from, to]),
                None => changed.push(from),
            }
        }
        let has_appeared =
            |&cell: &CellId| step.to[cell] != VACANT && routes.iter().all(|route| route[1] != cell);
        changed.extend(cells.iter().copied().filter(has_appeared));
        changed.sort_unstable();
        changed.dedup();
        (routes, changed)
    }

    pub fn motion_of(&self, before: &State, step: &Step) -> Motion {
        if self.needs_trace(step) {
            return self.traced_motion(before, step);
        }
        let (mut routes, changed) = self.changes(before, step);
        let departure =
            (self.exit_of(step)).and_then(|exit| self.departure(before, routes.pop()?, exit));
        Motion::Board {
            routes,
            changed,
            departures: Vec::from_iter(departure),
            group: None,
            phases: Vec::new(),
            gestures: Vec::new(),
        }
    }

    pub fn narrate(&self, before: &State, step: &Step) -> Words {
        if self.needs_trace(step) {
            return self.traced_words(before, step);
        }
        let drag = self.drag_words(before, step);
        self.with_names(step, drag.unwrap_or_else(|| self.plain_words(before, step)))
    }

    /// What is `told` of a step, after the names of its mechanics.
    pub fn with_names(&self, step: &Step, told: Words) -> Words {
        let mut names: Vec<Words> = step
            .moves
            .iter()
            .filter_map(|&id| self.rules[self.actions[id].rule].name.clone())
            .collect();
        names.dedup();
        match names.is_empty() {
            true => told,
            false => words!(
                "{names}: {told}",
                "{names}：{told}",
                names = Words::list(names),
                told
            ),
        }
    }

    fn plain_words(&self, before: &State, step: &Step) -> Words {
        let action = &self.actions[step.moves[0]];
        let (routes, changed) = self.changes(before, step);
        let is_pattern = self.rules[action.rule].pattern().is_some();
        if is_pattern && !changed.is_empty() {
            return self.rewrite_words(before, step, action);
        }
        let pieces = self.pieces(before);
        let ends = |route: &[CellId]| {
            let name = self.piece_name(pieces[route[0]]);
            (
                name,
                self.geometry.name(route[0]),
                self.geometry.name(route[route.len() - 1]),
            )
        };
        let (name, from, to) = ends(&routes[0]);
        let mut said = if is_pattern {
            // The first piece to move may go against the pattern's own direction.
            let cells = self.rewritten(before, step, action);
            let place = |cell| cells.iter().position(|&other| other == cell);
            let is_forward = place(routes[0][0]) < place(routes[0][1]);
            let direction = action
                .direction
                .map(|way| if is_forward { way } else { way.reversed() });
            self.leg_words(
                &Action {
                    direction,
                    ..*action
                },
                1,
            )
        } else {
            self.run_words(step)
        };
        said = said.then(words!(", {from} to {to}", "，{from} 到 {to}"));
        for route in &routes[1..] {
            let (other, from, to) = ends(route);
            said = said.then(words!(
                ", and {other} {from} to {to}",
                "，{other} 从 {from} 到 {to}"
            ));
        }
        if !changed.is_empty() {
            let taken = Words::list(
                changed
                    .iter()
                    .map(|&cell| self.fact(cell, before.values[cell])),
            );
            said = said.then(words!(", taking ", "，吃掉 ")).then(taken);
        }
        words!("{name} ", "{name} ").then(said)
    }

    /// "steps right twice, then down".
    fn run_words(&self, step: &Step) -> Words {
        let manner = |&id: &usize| {
            (
                self.rules[self.actions[id].rule].how.verb(),
                self.actions[id].direction,
            )
        };
        let mut said = Words::default();
        for (index, legs) in step
            .moves
            .chunk_by(|a, b| manner(a) == manner(b))
            .enumerate()
        {
            if index > 0 {
                said = said.then(words!(", then ", "，再"));
            }
            said = said.then(self.leg_words(&self.actions[legs[0]], legs.len()));
        }
        said
    }

    fn leg_words(&self, action: &Action, times: usize) -> Words {
        let how = &self.rules[action.rule].how;
        let verb = how.verb();
        let way = action
            .direction
            .map(|direction| direction.words())
            .unwrap_or_default();

        let unit = if matches!(how, How::Step) {
            "格"
        } else {
            "次"
        };
        words!("{verb}s {way}", "往{way}{verb}", verb, way).then(match times {
            1 => Words::default(),
            2 => words!(" twice", " 2 {unit}"),
            _ => words!(" {times} times", " {times} {unit}"),
        })
    }

    /// "a1 becomes B, b1 is emptied".
    fn rewrite_words(&self, before: &State, step: &Step, action: &Action) -> Words {
        let cells = self.rewritten(before, step, action).into_iter();
        let changes = Vec::from_iter(cells.map(|cell| (cell, before.values[cell], step.to[cell])));
        Words::join(self.changes_words(&changes), ", ", "，")
    }

    /// Each cell with its old and new value. Three or more that change alike are told as one.
    pub fn changes_words(&self, changes: &[(CellId, Value, Value)]) -> Vec<Words> {
        let mut counts = HashMap::new();
        for &(_, old, new) in changes {
            *counts.entry((old, new)).or_insert(0usize) += 1;
        }
        let told = |&(cell, old, new): &(CellId, Value, Value)| {
            let count = *counts.get(&(old, new))?;
            if count < 3 {
                return Some(self.change_words(cell, old, new));
            }
            counts.remove(&(old, new));
            let (was, is) = (self.classes.seen_as(old), self.classes.seen_as(new));
            Some(match (old, new) {
                (VACANT, _) => words!("{is} appears on {count} cells", "{count} 格放上 {is}"),
                (_, VACANT) => words!("{was} leaves {count} cells", "{count} 格的 {was} 拿走"),
                _ => words!(
                    "{was} on {count} cells becomes {is}",
                    "{count} 格的 {was} 变成 {is}"
                ),
            })
        };
        changes.iter().filter_map(told).collect()
    }

    fn change_words(&self, cell: CellId, old: Value, new: Value) -> Words {
        let (cell, was, is) = (
            self.geometry.name(cell),
            self.classes.seen_as(old),
            self.classes.seen_as(new),
        );
        match (old, new) {
            (VACANT, _) => words!("{is} appears on {cell}", "{cell} 放上 {is}"),
            (_, VACANT) => words!("{was} leaves {cell}", "{cell} 的 {was} 拿走"),
            _ => words!("{was} on {cell} becomes {is}", "{cell} 的 {was} 变成 {is}"),
        }
    }

    /// "o on c3".
    pub fn fact(&self, cell: CellId, value: Value) -> Words {
        let (cell, name) = (self.geometry.name(cell), self.value_words(value));
        words!("{name} on {cell}", "{cell} 的 {name}", name)
    }

    pub fn value_words(&self, value: Value) -> Words {
        if value == VACANT {
            return words!("a gap", "空位");
        }
        let class = self.classes.class_of_value(value);
        let names: Vec<&str> = class
            .members
            .iter()
            .map(|&piece| &*self.classes.names[piece])
            .collect();
        let (names, part) = (names.join("/"), value - class.first + 1);
        match class.shape.len() {
            1 => words!("{names}", "{names}"),
            _ => words!("cell {part} of {names}", "{names} 的第 {part} 格"),
        }
    }
}
