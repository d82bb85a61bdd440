//! Moves that change many cells at once: `toggle`, `shift` and `together`.

use super::direction::{Direction, Directions};
use super::geometry::{CellId, Geometry};
use super::ground::reach;
use super::moves::{Action, Grounder};
use super::rules::{How, Rule, Toggle};
use crate::language::error::Result;
use fewest_model::{Condition, Expr, Move, ValueSet};

impl Geometry {
    /// The cells of the row or column through `cell`, in reading order.
    pub fn line_through(&self, cell: CellId, direction: Direction) -> Vec<CellId> {
        let place = &self.layout.cells[cell];
        match direction.down {
            0 => self.rows[place.row].iter().flatten().copied().collect(),
            _ => self
                .rows
                .iter()
                .filter_map(|row| row[place.column])
                .collect(),
        }
    }

    /// Where a shift takes what each cell of that row or column holds.
    pub fn shifted_cells(&self, cell: CellId, direction: Direction) -> Vec<(CellId, CellId)> {
        let mut line = self.line_through(cell, direction);
        if direction.down + direction.right < 0 {
            line.reverse();
        }
        let onward = line.iter().cycle().skip(1);
        line.iter().copied().zip(onward.copied()).collect()
    }
}

impl Grounder<'_> {
    /// The tap on `action.from`.
    pub fn toggle(&mut self, action: Action, toggle: &Toggle, pieces: &ValueSet) -> Result<()> {
        let size = self.classes.size();
        let mut next: Vec<Expr> = (0..size).map(|value| self.constant(value)).collect();
        for (&value, &successor) in toggle.cycle.iter().zip(toggle.cycle.iter().cycle().skip(1)) {
            next[value as usize] = self.constant(successor);
        }
        let cycle: ValueSet = toggle.cycle.iter().copied().collect();
        let mut taps = vec![Move::default()];
        if self.rules[action.rule].names_pieces {
            taps[0].condition.require_in(action.from, pieces.clone());
        }
        self.spend(toggle.shape.len())?;
        for cell in toggle
            .shape
            .iter()
            .filter_map(|&part| self.geometry.offset(action.from, part))
        {
            self.keep(taps.len() * (8 + next.len()))?;
            // A cell that holds no name of the cycle is not written, which a portal can tell.
            let mut unaffected = Vec::new();
            if cycle.len() < size && self.board.other_end(cell).is_some() {
                unaffected.clone_from(&taps);
                taps.iter_mut()
                    .for_each(|tap| tap.condition.require_in(cell, cycle.clone()));
                unaffected
                    .iter_mut()
                    .for_each(|tap| tap.condition.require_in(cell, cycle.complement(size)));
            }
            let toggled = Expr::select(Expr::var(cell, size), next.clone());
            taps.iter_mut()
                .for_each(|tap| tap.assign(cell, toggled.clone()));
            taps.append(&mut unaffected);
        }
        taps.into_iter().try_for_each(|tap| self.add(action, tap))
    }

    /// The shifts of the row and the column that begin on `action.from`.
    pub fn shifts(&mut self, action: Action, directions: Directions) -> Result<()> {
        for direction in directions.iter() {
            let line = self.geometry.line_through(action.from, direction);
            self.spend(line.len() / 8)?;
            if line[0] != action.from {
                continue;
            }
            let mut shift = Move::default();
            for (from, to) in self.geometry.shifted_cells(action.from, direction) {
                shift.assign(to, Expr::var(from, self.classes.size()));
            }
            let to = line[line.len() - 1];
            self.add(
                Action {
                    to,
                    ..action.heading(direction, direction.index())
                },
                shift,
            )?;
        }
        Ok(())
    }

    /// One move for each direction, which does nothing itself. Its stages move the piece on each
    /// cell, the foremost first, and then let the portals act.
    pub fn together(&mut self, action: Action, rule: &Rule, movers: &[ValueSet]) -> Result<()> {
        let all = movers
            .iter()
            .fold(ValueSet::default(), |all, mover| all.union(mover));
        for direction in rule.directions.iter() {
            let action = action.heading(direction, direction.index());
            let mut cells: Vec<CellId> = (0..self.geometry.len()).collect();
            cells.sort_by_key(|&cell| {
                let (down, right) = self.geometry.displacement(0, cell);
                -(down * direction.down + right * direction.right)
            });
            let (mut whole, mut can_move) = (Move::default(), Vec::new());
            for from in cells {
                let part = Action {
                    from,
                    anchor: from,
                    ..action
                };
                let leave =
                    self.departure(Action { to: from, ..part }, &all, &[from], direction)?;
                if let Some(leave) = leave {
                    can_move.push(self.as_expr(&leave.1.condition));
                    whole.stages.push(self.add_stage(vec![leave], false)?);
                }
                let Some(ray) = self
                    .geometry
                    .rays(from, Directions::only(direction), reach(rule))
                    .pop()
                else {
                    continue;
                };
                let parts = self.along(part, rule, &all, &ray)?;
                match rule.how {
                    How::Glide { needs_piece: true } => {
                        can_move.extend(parts.iter().map(|(_, part)| self.as_expr(&part.condition)))
                    }
                    _ => can_move
                        .push(self.as_expr(&self.carry(rule, &all, from, ray.cells[0]).condition)),
                }
                whole.stages.push(self.add_stage(parts, false)?);
            }
            whole.stages.extend(self.portal_stages(action, rule)?);
            self.add_staged(action, whole, Some(Expr::any(can_move)))?;
        }
        Ok(())
    }

    fn as_expr(&self, tests: &Condition) -> Expr {
        Expr::all(
            tests
                .tests()
                .iter()
                .map(|test| self.board.holds(test.var, &test.values)),
        )
    }
}
