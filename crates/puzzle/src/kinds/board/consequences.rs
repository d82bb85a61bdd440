//! What follows a board's move by itself: portals, which become part of the move that feeds them,
//! and `then`, which becomes the last stage of every move.

use super::Board;
use super::direction::Direction;
use super::geometry::CellId;
use super::moves::{Action, Grounder};
use super::piece_classes::VACANT;
use super::rules::Rule;
use crate::language::error::Result;
use fewest_model::{
    Comparison, Consequence, Effect, Expr, Move, Op, Stage, StageId, Value, ValueSet,
};
use std::collections::HashMap;

impl Board {
    pub fn other_end(&self, cell: CellId) -> Option<CellId> {
        let mut ends = self
            .geometry
            .layout
            .portals
            .iter()
            .flat_map(|&(a, b)| [(a, b), (b, a)]);
        ends.find(|&(end, _)| end == cell).map(|(_, other)| other)
    }
}

/// Whether an effect plainly writes what its cell holds already.
pub(super) fn is_idle(rule: &Move, effect: &Effect) -> bool {
    match effect.value.op() {
        Op::Var(source) => *source == effect.var,
        Op::Const(value) => {
            rule.condition
                .values_of(effect.var)
                .and_then(ValueSet::single)
                == Some(*value as Value)
        }
        _ => false,
    }
}

impl Grounder<'_> {
    /// 1 where a rule's own writes change something.
    pub fn changes(&self, rule: &Move) -> Expr {
        let possible = |var| self.board.possible(rule, var);
        let is_certain = |effect: &Effect| match effect.value.op() {
            Op::Const(value) => !possible(effect.var).contains(*value as Value),
            Op::Var(source) => possible(effect.var)
                .intersection(&possible(*source))
                .is_empty(),
            _ => false,
        };
        if rule.effects.iter().any(is_certain) {
            return Expr::constant(1);
        }
        let effects = rule.effects.iter().filter(|effect| !is_idle(rule, effect));
        Expr::any(effects.map(|effect| {
            Expr::compare(
                Comparison::Ne,
                Expr::var(effect.var, self.board.domains[effect.var]),
                effect.value.clone(),
            )
        }))
    }

    /// The rule split by what each portal that it writes to then does.
    pub fn through_portals(&self, rule: Move) -> Result<Vec<Move>> {
        let mut cases = vec![rule];
        for &(a, b) in &self.geometry.layout.portals {
            let mut split = Vec::new();
            for case in cases {
                self.spend(case.effects.len())?;
                self.split_on_portal(case, [a, b], &mut split)?;
            }
            cases = split;
        }
        Ok(cases)
    }

    fn split_on_portal(&self, rule: Move, ends: [CellId; 2], cases: &mut Vec<Move>) -> Result<()> {
        let written = ends.map(|end| {
            rule.effects
                .iter()
                .find(|effect| effect.var == end)
                .map(|effect| effect.value.clone())
        });
        if written
            .iter()
            .flatten()
            .all(|value| value.as_const() == Some(VACANT.into()))
        {
            cases.push(rule);
            return Ok(());
        }
        let after = [0, 1].map(|end| {
            written[end]
                .clone()
                .unwrap_or_else(|| Expr::var(ends[end], self.classes.size()))
        });
        for holds_piece in [[true, false], [false, true], [true, true], [false, false]] {
            self.spend(20 + 3 * (rule.condition.tests().len() + rule.effects.len()))?;
            let mut case = rule.clone();
            for (value, holds_piece) in after.iter().zip(holds_piece) {
                let truth = value.clone().truth();
                case.condition
                    .require(if holds_piece { truth } else { truth.negated() });
            }
            if let Some(from) = (0..2)
                .find(|&end| written[end].is_some() && holds_piece[end] && !holds_piece[1 - end])
            {
                case.effects.retain(|effect| !ends.contains(&effect.var));
                case.assign(ends[from], self.constant(VACANT));
                case.assign(ends[1 - from], after[from].clone());
            }
            cases.extend((!case.condition.is_impossible()).then_some(case));
        }
        Ok(())
    }

    /// The portals as stages, for a move whose effects do not say which cells it writes.
    pub fn portal_stages(&mut self, action: Action, rule: &Rule) -> Result<Vec<StageId>> {
        let mut stages = Vec::new();
        for &(a, b) in &self.geometry.layout.portals {
            let through = |(from, to)| {
                let carry = self.carry(rule, &self.classes.occupied(), from, to);
                (
                    Action {
                        from,
                        to,
                        anchor: from,
                        ..action
                    },
                    carry,
                )
            };
            let parts = [(a, b), (b, a)].map(through).into();
            stages.push(self.add_stage(parts, true)?);
        }
        Ok(stages)
    }

    /// A stage that applies at most one of `parts`; with `is_portal`, only to a piece just put down.
    pub fn add_stage(&mut self, parts: Vec<(Action, Move)>, is_portal: bool) -> Result<StageId> {
        self.stage_of(&parts, false, |_| is_portal)
    }

    fn stage_of<'p>(
        &mut self,
        parts: impl IntoIterator<Item = &'p (Action, Move)>,
        repeats: bool,
        needs_written: impl Fn(&Action) -> bool,
    ) -> Result<StageId> {
        let (mut rules, mut actions) = (Vec::new(), Vec::new());
        for (action, part) in parts {
            // The board keeps a copy of the model, to tell what a step did.
            self.keep(2 * (16 + 4 * (part.condition.tests().len() + part.effects.len())))?;
            let mut condition = part.condition.clone();
            let needs_written = needs_written(action).then_some(action.anchor);
            if let Some(cell) = needs_written {
                condition.require_in(cell, self.classes.occupied());
            }
            if !condition.is_impossible() {
                let site = Some(self.context.compiler.site_of(self.rules[action.rule].span));
                let effects = part.effects.clone();
                rules.push(Consequence {
                    condition,
                    effects,
                    clear: self.clear_of(&self.rules[action.rule]),
                    needs_written,
                    site,
                });
                actions.push(*action);
            }
        }
        self.ground.stages.push(Stage { rules, repeats });
        self.ground.stage_actions.push(actions);
        Ok(self.ground.stages.len() - 1)
    }

    /// Ends every move with the consequences for its direction.
    pub fn attach_consequences(&mut self) -> Result<()> {
        let mut all = std::mem::take(&mut self.consequences);
        // They were grounded by table and cell, and the sort is stable.
        all.sort_by_key(|(action, _)| (action.rule, action.direction.map(Direction::index)));
        let rules = self.rules;
        let follows_move = |action: &Action| rules[action.rule].follows_move;
        let mut stages: HashMap<Option<Direction>, Option<StageId>> = HashMap::new();
        for id in 0..self.ground.moves.len() {
            let direction = self.ground.actions[id]
                .direction
                .filter(|_| self.has_followers);
            let stage = match stages.get(&direction) {
                Some(&stage) => stage,
                None => {
                    let applies = |(action, _): &&(Action, Move)| {
                        !follows_move(action) || action.direction == direction
                    };
                    let parts: Vec<_> = all.iter().filter(applies).collect();
                    let stage =
                        (!parts.is_empty()).then(|| self.stage_of(parts, true, follows_move));
                    *stages.entry(direction).or_insert(stage.transpose()?)
                }
            };
            self.ground.moves[id].stages.extend(stage);
        }
        Ok(())
    }
}
