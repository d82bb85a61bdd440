//! A move's `set`, grounded. Where it depends on little, the move is split into cases that only
//! test values and write constants, which a search can run from tables and backward.

use super::Board;
use super::moves::{Action, Check, Grounder};
use crate::kinds::ground::{pivot, simplified, tests_of};
use crate::kinds::variables::Assignments;
use crate::language::error::Result;
use crate::language::expr::between;
use crate::{State, Words, words};
use fewest_model::{Effect, Expr, Move, Step, ValueSet, VarId};

/// The most cases that may be tried for one move.
const MOST_CASES: usize = 32;

impl Grounder<'_> {
    /// `ground` with the effects of `set`, as one move or as several that exclude one another.
    pub fn with_settings(
        &mut self,
        action: &Action,
        set: &Assignments,
        ground: &Move,
    ) -> Result<Vec<Move>> {
        let mut setting = self.setting(action, set)?;
        for test in ground.condition.tests() {
            setting.condition.require_in(test.var, test.values.clone());
        }
        let setting = simplified(&setting);
        let cases = self.cases_of(&setting)?.unwrap_or_else(|| vec![setting]);
        let joined = |case: Move| {
            let mut whole = Move {
                condition: tests_of(&case.condition),
                ..ground.clone()
            };
            for when in ground.condition.when().iter().chain(case.condition.when()) {
                whole.condition.require(when.clone());
            }
            whole.effects.extend(case.effects);
            whole
        };
        let is_outside = |effect: &Effect| self.board.fits(effect).as_const() == Some(0);
        let cases = cases
            .into_iter()
            .filter(|case| !case.effects.iter().any(is_outside));
        Ok(cases.map(joined).collect())
    }

    /// What `set` alone does for this action.
    fn setting(&mut self, action: &Action, set: &Assignments) -> Result<Move> {
        let view = self.view_of(action);
        if !self.settings.contains_key(&view) {
            let (scope, mut setting) = (self.board.scope_of(self.context, action), Move::default());
            if let Err(diagnostic) =
                set.assign(self.context, &self.board.variables, &scope, &mut setting)
            {
                // A mistake counts only where the move is otherwise possible.
                setting = Move::default();
                for formula in set.formulas().take(1) {
                    let fault = self
                        .context
                        .compiler
                        .at(formula)
                        .deferred(diagnostic.clone())?;
                    setting.condition.require(fault);
                }
            }
            self.settings.insert(view, setting);
        }
        let setting = self.settings[&view].clone();
        for effect in &setting.effects {
            self.note_check(action, Check::Fits(effect.var), self.board.fits(effect))?;
        }
        Ok(setting)
    }

    /// `None` if they would be too many.
    fn cases_of(&self, setting: &Move) -> Result<Option<Vec<Move>>> {
        let (mut pending, mut cases, mut tried) = (vec![setting.clone()], Vec::new(), 0);
        while let Some(rule) = pending.pop() {
            let values = rule.effects.iter().map(|effect| &effect.value);
            let size: u64 = values
                .clone()
                .chain(rule.condition.when())
                .map(Expr::size)
                .sum();
            self.spend(size as usize + rule.condition.tests().len())?;
            let lone = || values.clone().find_map(|value| Some(value.only_var()?.0));
            let Some(var) = pivot(&rule).or_else(lone) else {
                cases.push(rule);
                continue;
            };
            let values = self.board.possible(&rule, var);
            tried += values.len() as usize;
            if tried > MOST_CASES {
                return Ok(None);
            }
            for value in Vec::from_iter(values.iter()).into_iter().rev() {
                let mut case = rule.clone();
                case.condition.require_value(var, value);
                pending
                    .extend(Some(simplified(&case)).filter(|case| !case.condition.is_impossible()));
            }
        }
        Ok(Some(cases))
    }
}

impl Board {
    /// The values that a move's tests leave to a variable of the model.
    pub fn possible(&self, rule: &Move, var: VarId) -> ValueSet {
        let all = || ValueSet::range(0..self.domains[var]);
        rule.condition.values_of(var).cloned().unwrap_or_else(all)
    }

    /// 1 where an effect stays within its variable's `one_of`.
    fn fits(&self, effect: &Effect) -> Expr {
        between(&effect.value, 0, i64::from(self.domains[effect.var]) - 1)
    }

    /// The model's variables that hold the file's `state`.
    pub fn state_vars(&self) -> std::ops::Range<VarId> {
        self.domains.len() - self.usual_values.len()..self.domains.len()
    }

    /// "; now open = 1". A ready-made game's variables are its own business.
    pub fn setting_words(&self, before: &State, step: &Step) -> Words {
        let changed = self
            .state_vars()
            .filter(|&var| before.values[var] != step.to[var]);
        let facts =
            Vec::from_iter(changed.map(|var| self.variables.fact_words(var, Some(step.to[var]))));
        match facts.is_empty() || self.is_ready_made {
            true => Words::default(),
            false => words!(
                "; now {facts}",
                "；现在 {facts}",
                facts = Words::list(facts)
            ),
        }
    }
}
