//! The views of a machine's rules. Each exists only where it is the whole truth, so an argument
//! from the rules cannot overlook a consequence, a flood or an operation.

use super::{Machine, Rule};
use fewest_model::Condition;

/// A machine in which each move is one of `rules`, and does nothing but what that says.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    machine: &'a Machine,
    pub rules: &'a [Rule],
}

impl std::ops::Deref for Ground<'_> {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        self.machine
    }
}

impl Machine {
    pub fn ground(&self) -> Option<Ground<'_>> {
        (self.rules_say_all() && self.stages.is_empty()).then_some(Ground {
            machine: self,
            rules: &self.rules,
        })
    }

    /// The moves and then the consequences, if nothing else changes a position. It does not show
    /// when a consequence must be made.
    pub fn all_rules(&self) -> Option<impl Iterator<Item = &Rule> + Clone> {
        self.rules_say_all().then(|| self.own_rules())
    }

    pub(super) fn own_rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        let consequences = self.stages.iter().flat_map(|stage| &stage.rules);
        self.rules.iter().chain(consequences)
    }

    pub(super) fn rules_say_all(&self) -> bool {
        self.has_fields() && !self.changes_regions
    }

    /// Whether a key holds each variable in a field of the layout. An operation has keys of its own.
    pub fn has_fields(&self) -> bool {
        self.operation.is_none()
    }
}

impl Ground<'_> {
    /// Whether every move is a step on its own, of constant cost, that is legal everywhere.
    pub fn is_always_legal(&self) -> bool {
        let is_plain = |rule: &Rule| {
            rule.action.condition == Condition::default()
                && rule.action.cost.as_const().is_some()
                && !rule.action.is_computed()
                && rule.opens
        };
        self.never.is_none()
            && self.rows.is_empty()
            && self.model.turn.is_none()
            && !self.has_compound_steps()
            && self.rules.iter().all(is_plain)
            && !self.can_fail()
    }
}
