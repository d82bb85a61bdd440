//! Steps of a board in words.

use super::Board;
use super::direction::Direction;
use super::geometry::CellId;
use super::moves::Action;
use super::piece_classes::VACANT;
use super::rules::How;
use super::trace::Phase;
use crate::{State, Words, words};
use fewest_model::{Step, Value};
use std::collections::HashMap;

/// The most pieces that the words for one phase name.
const MOST_NAMED: usize = 8;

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
    pub fn narrate(&self, before: &State, step: &Step) -> Words {
        if self.needs_trace(step) {
            return self.traced_words(before, step);
        }
        let drag = self.drag_words(before, step);
        self.with_names(step, drag.unwrap_or_else(|| self.plain_words(before, step)))
    }

    /// "push right: @ a2 to b2, $ b2 to c2; ice: $ c2 to f2".
    fn traced_words(&self, before: &State, step: &Step) -> Words {
        let phases = self.phases(&before.values, step);
        let action = &self.actions[step.moves[0]];
        let told = self.region_words(&before.values, action);
        let own = match told.or_else(|| self.drag_words(before, step)) {
            Some(told) => self.with_names(step, told),
            None => self.own_words(action, &phases[0]),
        };
        let consequences = phases[1..]
            .iter()
            .filter(|phase| phase.len() > 0)
            .map(|phase| {
                let details = self.details(phase);
                match phase.rule.and_then(|rule| self.rules[rule].name.as_ref()) {
                    Some(name) => words!("{name}: {details}", "{name}：{details}", name, details),
                    None => words!("then {details}", "随后 {details}", details),
                }
            });
        Words::join([own].into_iter().chain(consequences), "; ", "；")
    }

    fn own_words(&self, action: &Action, phase: &Phase) -> Words {
        let rule = &self.rules[action.rule];
        if let Some((cycle, power)) = self.turn_of(action) {
            return cycle.words(power);
        }
        let verb = rule.name.clone().unwrap_or_else(|| rule.how.verb());
        let is_free_form =
            rule.pattern().is_some() && self.layout.grid == fewest_scene::Grid::Square;
        let way = if is_free_form {
            self.pattern_heading(phase)
        } else {
            action.direction
        };
        let (cell, details) = (&self.layout.cells[action.from], self.details(phase));
        let (name, row) = (&cell.name, cell.row + 1);
        let column = name.trim_end_matches(|c: char| c.is_ascii_digit());
        match (&rule.how, way.map(|way| (way.down == 0, way.words()))) {
            (How::Toggle(_), _) => words!("{verb} {name}", "{verb} {name}", verb),
            (How::Shift, Some((true, way))) => words!(
                "{verb} row {row} {way}",
                "第 {row} 行往{way}{verb}",
                verb,
                way
            ),
            (How::Shift, Some((false, way))) => words!(
                "{verb} column {column} {way}",
                "{column} 列往{way}{verb}",
                verb,
                way
            ),
            // Only variables change.
            (_, Some((_, way))) if phase.len() == 0 => {
                words!("{verb} {way}", "往{way}{verb}", verb, way)
            }
            (_, None) if phase.len() == 0 => match &rule.name {
                Some(verb) => words!("{verb} on {name}", "在 {name} {verb}", verb),
                None => words!("act on {name}", "在 {name} 操作"),
            },
            (_, Some((_, way))) => words!(
                "{verb} {way}: {details}",
                "往{way}{verb}：{details}",
                verb,
                way,
                details
            ),
            (_, None) if rule.name.is_some() => {
                words!("{verb}: {details}", "{verb}：{details}", verb, details)
            }
            (_, None) => details,
        }
    }

    /// Where a pattern's first piece goes, which need not be where the pattern faces; or else where
    /// the cells that it fills lie from those that it empties.
    fn pattern_heading(&self, phase: &Phase) -> Option<Direction> {
        let (from, to) = match phase.routes.first() {
            Some(route) => (vec![route.cells[0]], vec![route.cells[1]]),
            None => (
                phase.changed_cells(|_, new| new == VACANT),
                phase.changed_cells(|old, _| old == VACANT),
            ),
        };
        let pairs = from.iter().flat_map(|&from| {
            to.iter()
                .map(move |&to| self.geometry.displacement(from, to))
        });
        let (down, right) = pairs.fold((0, 0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
        ((down, right) != (0, 0)).then(|| Direction::towards(down, right))
    }

    fn details(&self, phase: &Phase) -> Words {
        if phase
            .rule
            .is_some_and(|rule| self.rules[rule].acts_on_regions())
        {
            return self.vanishing_words(phase.changes.iter().map(|&(_, old, _)| old));
        }
        let moved = phase.routes.iter().map(|route| {
            let (from, to) = (
                self.geometry.name(route.cells[0]),
                self.geometry.name(route.end()),
            );
            let name = self.classes.seen_as(route.piece);
            match route.uses_portal {
                true => words!(
                    "{name} {from} to {to} by a portal",
                    "{name} 从 {from} 经传送门到 {to}"
                ),
                false => words!("{name} {from} to {to}", "{name} 从 {from} 到 {to}"),
            }
        });
        let gone = phase.departures.iter().map(|gone| {
            let (name, from) = (
                &self.classes.names[gone.piece],
                self.geometry.name(gone.cells[0]),
            );
            words!("{name} out from {from}", "{name} 从 {from} 出去")
        });
        let changed = self.changes_words(&phase.changes);
        let more = (gone.len() + moved.len() + changed.len()).saturating_sub(MOST_NAMED);
        let rest = (more > 0).then(|| words!("and {more} more", "另有 {more} 处"));
        Words::join(
            gone.chain(moved)
                .chain(changed)
                .take(MOST_NAMED)
                .chain(rest),
            ", ",
            "，",
        )
    }

    /// What is `told` of a step, after the names of its mechanics.
    fn with_names(&self, step: &Step, told: Words) -> Words {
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
    fn changes_words(&self, changes: &[(CellId, Value, Value)]) -> Vec<Words> {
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
