//! Rules laid on cells: the model's moves for pieces of one cell.
//!
//! A move is tests and constant effects, and tests every cell that it writes. Where many names
//! share a move, it copies the name instead, so that there is one move for them all.

use super::direction::Direction;
use super::geometry::{CellId, Ray};
use super::moves::{Action, Moves};
use super::pattern::{Pattern, Token};
use super::piece_classes::VACANT;
use super::rules::{How, Jump, Over, Rule};
use crate::error::Result;
use fewest_model::{Expr, Move, Value, ValueSet};

/// Up to this many names get a move each.
const MOST_SPELLED_OUT: u32 = 3;

impl Moves<'_> {
    pub fn ground_on_cells(&mut self, number: usize, rule: &Rule) -> Result<()> {
        let longest = match &rule.how {
            How::Step => 1,
            How::Jump(jump) => jump.spans.last().map_or(0, |span| span + 1),
            How::Slide | How::Glide { .. } => usize::MAX,
            How::Leap(..) => 0,
            How::Pattern(pattern) => pattern.before.len() - 1,
        };
        for (turn, pieces) in self.sides(&rule.pieces) {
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
            for from in 0..self.geometry.len() {
                let action = Action {
                    rule: number,
                    from,
                    to: from,
                    direction: None,
                    course: 0,
                    turn,
                };
                self.spend(4 + self.geometry.lines_through(from))?;
                if let How::Leap(a, b) = rule.how {
                    self.leaps(action, rule, &movers, (a, b))?;
                } else if let (Some(pattern), 0) = (rule.pattern(), longest) {
                    self.rewrite(action, pattern, &pieces, &[from])?;
                }
                for ray in self.geometry.rays(from, rule.directions, longest) {
                    self.spend(ray.cells.len())?;
                    let action = Action {
                        direction: Some(ray.direction),
                        course: ray.course,
                        ..action
                    };
                    match rule.pattern() {
                        Some(pattern) if ray.cells.len() == longest => {
                            let cells = [&[from], &ray.cells[..]].concat();
                            self.rewrite(
                                Action {
                                    to: cells[longest],
                                    ..action
                                },
                                pattern,
                                &pieces,
                                &cells,
                            )?;
                        }
                        Some(_) => {}
                        None => movers
                            .iter()
                            .try_for_each(|mover| self.along(action, rule, mover, &ray))?,
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes one of `mover` from one cell to an empty one.
    fn carry(&self, mover: &ValueSet, from: CellId, to: CellId) -> Move {
        let mut carry = Move::default();
        carry.condition.require_in(from, mover.clone());
        carry.condition.require_value(to, VACANT);
        carry.assign(from, self.constant(VACANT));
        carry.assign(to, self.copy(from, mover));
        carry
    }

    /// What is in a cell that holds one of `values`.
    fn copy(&self, cell: CellId, values: &ValueSet) -> Expr {
        let general = || Expr::var(cell, self.classes.size());
        values
            .single()
            .map_or_else(general, |value| self.constant(value))
    }

    fn along(&mut self, action: Action, rule: &Rule, mover: &ValueSet, ray: &Ray) -> Result<()> {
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
            let mut carry = self.carry(mover, action.from, to);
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
            self.add(Action { to, ..action }, carry)?;
        }
        Ok(())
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
                self.add(action, self.carry(mover, action.from, to))?;
            }
        }
        Ok(())
    }

    /// The moves of a pattern on one line of cells.
    fn rewrite(
        &mut self,
        action: Action,
        pattern: &Pattern,
        movers: &ValueSet,
        cells: &[CellId],
    ) -> Result<()> {
        let mover = &pattern.mover().0;
        let mut choices: Vec<(&Token, Vec<ValueSet>)> = Vec::new();
        for (token, span) in pattern.before.iter().chain(&pattern.after) {
            self.spend(pattern.before.len())?;
            let mut values = match token {
                _ if choices.iter().any(|(seen, _)| *seen == token) => continue,
                Token::Any => continue,
                Token::Empty => ValueSet::one(VACANT),
                Token::Piece(name) => self.classes.first_value(name, *span)?.into_iter().collect(),
                Token::Variable(_) => self.classes.occupied(),
            };
            if token == mover {
                values = values.intersection(movers);
            }
            // Tests cannot say that two cells are alike, so a repeated variable is spelled out.
            let is_repeated = pattern
                .before
                .iter()
                .filter(|(other, _)| other == token)
                .count()
                > 1;
            let spelled_out = is_repeated || values.len() <= MOST_SPELLED_OUT;
            let options = if spelled_out {
                values.iter().map(ValueSet::one).collect()
            } else {
                vec![values]
            };
            choices.push((token, options));
        }
        let combinations = choices.iter().fold(1usize, |all, (_, options)| {
            all.saturating_mul(options.len())
        });
        self.spend(combinations)?;
        for combination in 0..combinations {
            let mut rest = combination;
            let chosen: Vec<(&Token, &ValueSet)> = choices
                .iter()
                .map(|(token, options)| {
                    let values = &options[rest % options.len()];
                    rest /= options.len();
                    (*token, values)
                })
                .collect();
            if let Some(rewrite) = self.instance(pattern, cells, &chosen) {
                self.add(action, rewrite)?;
            }
        }
        Ok(())
    }

    /// A pattern with these values for its tokens, unless that changes nothing.
    fn instance(
        &self,
        pattern: &Pattern,
        cells: &[CellId],
        chosen: &[(&Token, &ValueSet)],
    ) -> Option<Move> {
        let values_of = |token: &Token| Some(chosen.iter().find(|(other, _)| *other == token)?.1);
        let mut rewrite = Move::default();
        for (place, &cell) in cells.iter().enumerate() {
            let (old, new) = (&pattern.before[place].0, &pattern.after[place].0);
            let Some(before) = values_of(old) else {
                continue;
            };
            rewrite.condition.require_in(cell, before.clone());
            let is_same = |after: &&ValueSet| {
                after
                    .single()
                    .is_some_and(|value: Value| before.single() == Some(value))
            };
            if let Some(after) = values_of(new).filter(|after| new != old && !is_same(after)) {
                let source = pattern.source_of(new).map_or(cell, |place| cells[place]);
                rewrite.assign(cell, self.copy(source, after));
            }
        }
        (!rewrite.effects.is_empty()).then_some(rewrite)
    }
}
