//! Rules grounded on cells: the model's moves for pieces of one cell.
//!
//! A move is tests and constant effects, and tests every cell that it writes. Where many names
//! share a move, it copies the name instead, so that there is one move for them all.

use super::direction::Direction;
use super::geometry::{CellId, Ray};
use super::moves::{Action, Grounder};

use super::piece_classes::VACANT;
use super::rules::{How, Jump, Over, Rule};
use crate::language::error::Result;
use fewest_model::{Expr, Move, ValueSet};

/// Up to this many names get a move each.
pub(super) const MOST_SPELLED_OUT: u32 = 3;

/// How far along a line one piece may go.
pub(super) fn reach(rule: &Rule) -> usize {
    match &rule.how {
        How::Step => 1,
        How::Jump(jump) => jump.spans.last().map_or(0, |span| span + 1),
        _ => usize::MAX,
    }
}

impl Grounder<'_> {
    pub fn ground_on_cells(&mut self, number: usize, rule: &Rule) -> Result<()> {
        for (turn, pieces) in self.sides(rule) {
            let is_personal = matches!(
                rule.how,
                How::Jump(Jump {
                    over: Over::Own | Over::Other,
                    ..
                })
            );
            let movers: Vec<ValueSet> = if is_personal || pieces.len() <= MOST_SPELLED_OUT {
                pieces.iter().map(ValueSet::one).collect()
            } else {
                vec![pieces.clone()]
            };
            let at = |from| Action::at(number, from, turn);
            match &rule.how {
                _ if rule.together => self.together(at(0), rule, &movers)?,
                How::Cycle(cycle) => self.cycle(at(cycle.rings[0][0]), cycle)?,
                How::Flood { at: cell } => self.floods(at(0), rule, *cell)?,
                How::Clear { least, .. } => self.clears(at(0), &pieces, *least)?,
                _ => {
                    for action in (0..self.geometry.len()).map(at) {
                        self.moves_from(action, rule, &pieces, &movers)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A rule's moves on one cell. `movers` are its `pieces`, one by one or all in one.
    fn moves_from(
        &mut self,
        action: Action,
        rule: &Rule,
        pieces: &ValueSet,
        movers: &[ValueSet],
    ) -> Result<()> {
        self.spend(4 + self.geometry.lines_through(action.from))?;
        match &rule.how {
            How::Leap(a, b) => self.leaps(action, rule, movers, (*a, *b)),
            How::Pattern(pattern) => self.patterns_from(action, rule, pattern, pieces),
            How::Toggle(toggle) => self.toggle(action, toggle, pieces),
            How::Shift => self.shifts(action, rule.directions),
            _ => {
                for ray in self
                    .geometry
                    .rays(action.from, rule.directions, reach(rule))
                {
                    for mover in movers {
                        for (action, carry) in self.along(action, rule, mover, &ray)? {
                            self.add(action, carry)?;
                        }
                    }
                }
                self.exits_from(action, rule, movers)
            }
        }
    }

    /// The moves that leave the board from one cell.
    fn exits_from(&mut self, action: Action, rule: &Rule, movers: &[ValueSet]) -> Result<()> {
        for direction in rule.directions.iter() {
            for mover in movers {
                if let Some((action, leave)) =
                    self.departure(action, mover, &[action.from], direction)?
                {
                    self.add(action, leave)?;
                }
            }
        }
        Ok(())
    }

    /// Takes one of `mover` from one cell to an empty one.
    pub fn carry(&self, rule: &Rule, mover: &ValueSet, from: CellId, to: CellId) -> Move {
        let mut carry = Move::default();
        carry.condition.require_in(from, mover.clone());
        carry.condition.require_value(to, VACANT);
        carry.assign(from, self.constant(rule.leaves.unwrap_or(VACANT)));
        carry.assign(to, self.copy(from, mover));
        carry
    }

    /// What is in a cell that holds one of `values`.
    pub fn copy(&self, cell: CellId, values: &ValueSet) -> Expr {
        let general = || Expr::var(cell, self.classes.size());
        values
            .single()
            .map_or_else(general, |value| self.constant(value))
    }

    /// The moves of one piece along one ray.
    pub fn along(
        &self,
        action: Action,
        rule: &Rule,
        mover: &ValueSet,
        ray: &Ray,
    ) -> Result<Vec<(Action, Move)>> {
        let (action, mut moves) = (action.heading(ray.direction, ray.course), Vec::new());
        self.spend(ray.cells.len())?;
        for (passed, &to) in ray.cells.iter().enumerate() {
            let (between, next) = (&ray.cells[..passed], ray.cells.get(passed + 1));
            let fits = match &rule.how {
                How::Jump(jump) => jump.spans.binary_search(&passed).is_ok(),
                How::Glide { needs_piece } => next.is_some() || !(*needs_piece || ray.is_loop),
                _ => true,
            };
            if !fits {
                continue;
            }
            let mut carry = self.carry(rule, mover, action.from, to);
            let crossed = match &rule.how {
                How::Jump(jump) => match &jump.over {
                    Over::Own => mover.clone(),
                    Over::Other => self
                        .classes
                        .occupied()
                        .intersection(&mover.complement(self.classes.size())),
                    Over::These(values) => values.clone(),
                },
                _ => ValueSet::one(VACANT),
            };
            for &cell in between {
                carry.condition.require_in(cell, crossed.clone());
                if rule.captures() {
                    carry.assign(cell, self.constant(VACANT));
                }
            }
            if let (How::Glide { .. }, Some(&stopper)) = (&rule.how, next) {
                carry.condition.require_in(stopper, self.classes.occupied());
            }
            self.spend(between.len())?;
            moves.push((Action { to, ..action }, carry));
        }
        Ok(moves)
    }

    fn leaps(
        &mut self,
        action: Action,
        rule: &Rule,
        movers: &[ValueSet],
        (a, b): (isize, isize),
    ) -> Result<()> {
        let mut turnings = vec![
            (a, b),
            (a, -b),
            (-a, b),
            (-a, -b),
            (b, a),
            (b, -a),
            (-b, a),
            (-b, -a),
        ];
        turnings.sort_unstable();
        turnings.dedup();
        for (down, right) in turnings {
            let direction = Direction::towards(down, right);
            // A knight's leap is both `up-left` and, by its longer side, `up`.
            let mainly = match down.abs().cmp(&right.abs()) {
                std::cmp::Ordering::Greater => Direction::towards(down, 0),
                std::cmp::Ordering::Less => Direction::towards(0, right),
                std::cmp::Ordering::Equal => direction,
            };
            let is_allowed =
                rule.directions.contains(direction) || rule.directions.contains(mainly);
            let to = self.geometry.offset(action.from, (down, right));
            let Some(to) = to.filter(|&to| is_allowed && to != action.from) else {
                continue;
            };
            let course = self.course_of_leap(down, right);
            let action = Action {
                to,
                direction: Some(direction),
                course,
                ..action
            };
            for mover in movers {
                self.add(action, self.carry(rule, mover, action.from, to))?;
            }
        }
        Ok(())
    }
}
