//! What a step did: the way of each piece and the cells that changed. In a grid game that comes in
//! phases: the move itself, then each run of consequences. Words, animation and clicks follow from it.

use super::Board;
use super::cycles::Cycle;
use super::geometry::CellId;
use super::moves::Action;
use super::pattern::{Pattern, Token};
use super::piece_classes::VACANT;
use super::rules::How;
use crate::State;
use fewest_model::{Position, Step, Value};
use fewest_scene::{Departure, Gesture, GroupMove, Motion, Spot};
use std::collections::HashMap;

/// Later consequences are told and shown as one phase.
const MOST_PHASES: usize = 12;

/// The way of one piece.
#[derive(Clone)]
pub(super) struct Route {
    pub piece: Value,
    pub cells: Vec<CellId>,
    pub uses_portal: bool,
}

/// What one rule did, once or several times in a row.
#[derive(Clone, Default)]
pub(super) struct Phase {
    /// `None` for several rules.
    pub rule: Option<usize>,
    pub routes: Vec<Route>,
    /// The route of the piece now on each cell, for those that have moved.
    ends: HashMap<CellId, usize>,
    /// Where a piece appeared, vanished or changed: the cell, and its old and new value.
    pub changes: Vec<(CellId, Value, Value)>,
    pub departures: Vec<Departure>,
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
    pub fn len(&self) -> usize {
        self.routes.len() + self.departures.len() + self.changes.len()
    }

    /// The cells whose old and new value pass `test`.
    pub fn changed_cells(&self, test: fn(Value, Value) -> bool) -> Vec<CellId> {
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
    pub fn end(&self) -> CellId {
        self.cells[self.cells.len() - 1]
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
    pub fn rewritten(&self, before: &State, step: &Step, action: &Action) -> Vec<CellId> {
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
    pub fn changes(&self, before: &State, step: &Step) -> (Vec<Vec<CellId>>, Vec<CellId>) {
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

    pub fn phases(&self, before: &[Value], step: &Step) -> Vec<Phase> {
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

    fn traced_motion(&self, before: &State, step: &Step) -> Motion {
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
}
