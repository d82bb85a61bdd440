//! What one move of a grid game did, phase by phase: the move itself, then each run of
//! consequences. Words, animation and clicks all follow from that.

use super::Board;
use super::cycles::Cycle;
use super::direction::Direction;
use super::geometry::CellId;
use super::moves::Action;
use super::pattern::{Pattern, Token};
use super::piece_classes::VACANT;
use super::rules::How;
use crate::{State, Words, words};
use fewest_model::{Position, Step, Value};
use fewest_scene::{Departure, Gesture, GroupMove, Motion, Spot};
use std::collections::HashMap;

/// Later consequences are told and shown as one phase.
const MOST_PHASES: usize = 12;
/// The most pieces that the words for one phase name.
const MOST_NAMED: usize = 8;

/// The way of one piece.
#[derive(Clone)]
struct Route {
    piece: Value,
    cells: Vec<CellId>,
    uses_portal: bool,
}

/// What one rule did, once or several times in a row.
#[derive(Clone, Default)]
struct Phase {
    /// `None` for several rules.
    rule: Option<usize>,
    routes: Vec<Route>,
    /// The route of the piece now on each cell, for those that have moved.
    ends: HashMap<CellId, usize>,
    /// Where a piece appeared, vanished or changed: the cell, and its old and new value.
    changes: Vec<(CellId, Value, Value)>,
    departures: Vec<Departure>,
    after: Position,
}

impl Phase {
    /// Adds pieces that move at once, and what else changes with them.
    fn extend(&mut self, routes: &[Route], changes: &[(CellId, Value, Value)]) {
        let earlier: Vec<_> = routes
            .iter()
            .map(|route| self.ends.remove(&route.cells[0]))
            .collect();
        for (route, earlier) in routes.iter().zip(earlier) {
            let index = earlier.unwrap_or(self.routes.len());
            match self.routes.get_mut(index) {
                Some(begun) => {
                    begun.cells.extend(&route.cells[1..]);
                    begun.uses_portal |= route.uses_portal;
                }
                None => self.routes.push(route.clone()),
            }
            self.ends.insert(route.end(), index);
        }
        for change in changes {
            self.ends.remove(&change.0);
            self.changes.push(*change);
        }
    }

    /// How many things happen in it.
    fn len(&self) -> usize {
        self.routes.len() + self.departures.len() + self.changes.len()
    }

    /// The cells whose old and new value pass `test`.
    fn changed_cells(&self, test: fn(Value, Value) -> bool) -> Vec<CellId> {
        let passing = self.changes.iter().filter(|&&(_, old, new)| test(old, new));
        passing.map(|change| change.0).collect()
    }

    fn cells(&self) -> (Vec<Vec<CellId>>, Vec<CellId>) {
        let mut changed: Vec<CellId> = self.changes.iter().map(|change| change.0).collect();
        changed.sort_unstable();
        changed.dedup();
        (
            self.routes
                .iter()
                .map(|route| route.cells.clone())
                .collect(),
            changed,
        )
    }
}

impl Route {
    fn end(&self) -> CellId {
        self.cells[self.cells.len() - 1]
    }
}

impl Board {
    /// Whether a step is more than one piece's way or a plain pattern, or has a name to be told by.
    pub fn needs_trace(&self, step: &Step) -> bool {
        let [id] = step.moves[..] else { return false };
        let rule = &self.rules[self.actions[id].rule];
        let is_plain = rule
            .pattern()
            .map_or(rule.moves_one_piece(), Pattern::is_plain);
        let has_aftermath = self.model.is_some() || !self.layout.portals.is_empty();
        let has_floor = !self.layout.terrain.is_empty();
        let may_stay = rule.set.is_some() && rule.pattern().is_some();
        !self.layout.blocks
            && (!is_plain || may_stay || has_aftermath || has_floor || rule.name.is_some())
    }

    /// Where an action takes pieces from and to, before any portal.
    pub fn hops(&self, action: &Action, before: &[Value]) -> Vec<(CellId, CellId)> {
        let mut hops = match (&self.rules[action.rule].how, action.direction) {
            (How::Cycle(_), _) => Vec::from_iter(
                self.turn_of(action)
                    .into_iter()
                    .flat_map(|(cycle, power)| cycle.hops(power)),
            ),
            (How::Pattern(pattern), _) => {
                self.pattern_hops(action, &pattern.stretched(action.run), before)
            }
            (How::Shift, Some(direction)) => self.geometry.shifted_cells(action.from, direction),
            _ => vec![(action.from, action.to)],
        };
        hops.retain(|&(from, to)| from != to && before[from] != VACANT);
        hops
    }

    /// The first piece of a name on the left becomes the first of that name on the right, and so on.
    fn pattern_hops(
        &self,
        action: &Action,
        pattern: &Pattern,
        before: &[Value],
    ) -> Vec<(CellId, CellId)> {
        let cells = self.placement(action, pattern).unwrap_or_default();
        let written = cells
            .iter()
            .enumerate()
            .filter(|&(place, _)| pattern.writes(place));
        let written: Vec<(usize, CellId)> = written
            .filter_map(|(place, cell)| Some((place, (*cell)?)))
            .collect();
        let mut free = written.clone();
        let hop = |&(place, from): &(usize, CellId)| {
            let is_same = |&(other, _): &(usize, CellId)| match &pattern.after[other].0 {
                Token::Piece(name) => name == self.classes.seen_as(before[from]),
                token => matches!(token, Token::Variable(_)) && *token == pattern.before[place].0,
            };
            Some((from, free.remove(free.iter().position(is_same)?).1))
        };
        // What may as well be missing is written over, as paint is, and goes nowhere.
        let is_needed = |(place, _): &&(usize, CellId)| {
            !pattern.before[*place].0.options().contains(&Token::Empty)
        };
        written.iter().filter(is_needed).filter_map(hop).collect()
    }

    /// Adds one action to a phase. `touched` are the cells in which the two positions may differ.
    fn record(
        &self,
        phase: &mut Phase,
        action: &Action,
        [before, after]: [&[Value]; 2],
        touched: impl Iterator<Item = CellId>,
    ) {
        let route = |(from, to): (CellId, CellId)| {
            let exit = self.other_end(to).filter(|_| after[to] == VACANT);
            let is_portal_itself = self.rules[action.rule].together
                && self.other_end(from) == Some(to)
                && phase.ends.contains_key(&from);
            let cells = [from, to].into_iter().chain(exit).collect();
            Route {
                piece: before[from],
                cells,
                uses_portal: exit.is_some() || is_portal_itself,
            }
        };
        let routes: Vec<Route> = self.hops(action, before).into_iter().map(route).collect();
        let expected = |cell: CellId| match routes.iter().find(|route| route.end() == cell) {
            Some(route) => route.piece,
            None if routes.iter().any(|route| route.cells[0] == cell) => VACANT,
            None if action.is_exit() && cell == action.from => VACANT,
            None => before[cell],
        };
        if action.is_exit() {
            let departure = self.departure(&State::new(before.to_vec()), vec![action.from], action);
            phase.departures.extend(departure);
        }
        let changes = touched.map(|cell| (cell, expected(cell), after[cell]));
        phase.extend(
            &routes,
            &Vec::from_iter(changes.filter(|(_, old, new)| old != new)),
        );
    }

    fn phases(&self, before: &[Value], step: &Step) -> Vec<Phase> {
        let (id, cells) = (step.moves[0], 0..self.geometry.len());
        let action = &self.actions[id];
        let mut phases = vec![Phase {
            rule: Some(action.rule),
            ..Phase::default()
        }];
        let mut here = step.to.clone();
        let Some(model) = &self.model else {
            self.record(&mut phases[0], action, [before, &here], cells);
            phases[0].after = here;
            return phases;
        };
        here = before.to_vec();
        if let Some(fill) = &model.moves[id].fill {
            (fill.cells(before).into_iter()).for_each(|cell| here[cell] = fill.value);
        }
        for effect in &model.moves[id].effects {
            here[effect.var] = effect
                .value
                .eval(before)
                .map_or(VACANT, |value| value as Value);
        }
        self.record(&mut phases[0], action, [before, &here], cells);
        let mut next = here.clone();
        for (stage, index) in model.consequences(before, id) {
            let (consequence, action) = (
                &model.stages[stage].rules[index],
                &self.stage_actions[stage][index],
            );
            let (mut last, rule) = (phases.len() - 1, Some(action.rule));
            if phases[last].rule != rule && phases.len() < MOST_PHASES {
                phases[last].after = here.clone();
                phases.push(Phase {
                    rule,
                    ..Phase::default()
                });
                last += 1;
            }
            phases[last].rule = rule.filter(|_| phases[last].rule == rule);
            consequence.apply(&mut next);
            let touched = consequence.written(&here).into_iter();
            self.record(&mut phases[last], action, [&here, &next], touched.clone());
            touched.for_each(|cell| here[cell] = next[cell]);
        }
        let last = phases.len() - 1;
        phases[last].after = here;
        phases
    }

    pub fn traced_motion(&self, before: &State, step: &Step) -> Motion {
        let phases = self.phases(&before.values, step);
        let action = &self.actions[step.moves[0]];
        let group = self
            .region_move(&before.values, action)
            .or_else(|| self.cycle_move(action));
        // The scene knows how to point at these.
        let gestures = match group.is_some() || action.is_exit() {
            true => Vec::new(),
            false => self.gestures(action, &phases[0]),
        };
        let departures = phases[0].departures.clone();
        let mut whole = Phase::default();
        phases
            .iter()
            .for_each(|phase| whole.extend(&phase.routes, &phase.changes));
        let shown = |phase: &Phase| {
            let contents = self.contents(&State::new(phase.after.clone()));
            let (routes, changed) = phase.cells();
            fewest_scene::Phase {
                routes,
                changed,
                departures: phase.departures.clone(),
                contents,
            }
        };
        let (routes, changed) = whole.cells();
        let phases = phases
            .iter()
            .filter(|_| phases.len() > 1)
            .map(shown)
            .collect();
        Motion::Board {
            routes,
            changed,
            departures,
            group,
            phases,
            gestures,
        }
    }

    fn cycle_move(&self, action: &Action) -> Option<GroupMove> {
        let (cycle, power) = self.turn_of(action)?;
        let is_it = |(other, times): (&Cycle, i64)| std::ptr::eq(other, cycle) && times == power;
        self.cycle_moves().position(is_it).map(GroupMove::Cycle)
    }

    fn gestures(&self, action: &Action, own: &Phase) -> Vec<Gesture> {
        let drag = |from: CellId, to: &[CellId]| Gesture {
            take: vec![Spot::Place(from)],
            put: to
                .iter()
                .filter(|&&to| to != from)
                .map(|&to| Spot::Place(to))
                .collect(),
        };
        let carry = |route: &Route| drag(route.cells[0], &route.cells[1..]);
        let rule = &self.rules[action.rule];
        match (&rule.how, action.direction, own.routes.first()) {
            (How::Toggle(_), ..) => vec![drag(action.from, &[])],
            (How::Shift, Some(direction), _) => {
                let mut hops = self.geometry.shifted_cells(action.from, direction);
                // The last wraps round. A line of one cell, which only sets variables, is tapped.
                hops.truncate(hops.len().max(2) - 1);
                hops.into_iter()
                    .map(|(from, to)| drag(from, &[to]))
                    .collect()
            }
            _ if rule.together => own.routes.iter().map(carry).collect(),
            (_, _, Some(route)) => vec![carry(route)],
            _ => {
                let filled = own.changed_cells(|old, _| old == VACANT);
                match (own.changed_cells(|old, _| old != VACANT), filled) {
                    (old, new) if old.is_empty() || new.is_empty() => {
                        vec![drag(action.from, &[action.to])]
                    }
                    (old, new) => old.iter().map(|&from| drag(from, &new)).collect(),
                }
            }
        }
    }

    /// "push right: @ a2 to b2, $ b2 to c2; ice: $ c2 to f2".
    pub fn traced_words(&self, before: &State, step: &Step) -> Words {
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
}
