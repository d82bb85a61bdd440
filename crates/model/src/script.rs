//! A level of a PuzzleScript game as an operation. Its own crate has the interpreter that defines a key.

use crate::{Condition, Fault, FaultKind, Model, Move, MoveId, Operation, Value, VarId};
use fewest_script::{Level, TooLong};
use std::sync::Arc;

/// The variable that is 1 once the level is won.
const WON: VarId = 0;

impl From<TooLong> for Fault {
    fn from(_: TooLong) -> Self {
        FaultKind::TooManyTurns.into()
    }
}

impl Model {
    /// The level's variables and start, and a move for each of its game's keys.
    pub fn of_script(level: Arc<Level>) -> Self {
        let mut is_won = Condition::default();
        is_won.require_value(WON, 1);
        Self {
            domains: level.domains(),
            start: level.position(level.start()),
            moves: vec![Move::default(); level.game().keys().len()],
            goals: vec![is_won],
            operation: Some(Operation::Script(level)),
            ..Self::default()
        }
    }

    /// Whether it is [`Self::of_script`], but for its start and for having no goal.
    pub(crate) fn is_of_script(&self, level: &Arc<Level>) -> bool {
        let mut expected = Self::of_script(Arc::clone(level));
        expected.start.clone_from(&self.start);
        expected.goals.truncate(self.goals.len());
        *self == expected
    }
}

/// As [`Model::write_effects`]. A key whose turns never end gives no variable a value.
pub(crate) fn press(
    level: &Level,
    id: MoveId,
    position: &[Value],
    next: &mut [Value],
) -> Result<Option<VarId>, Fault> {
    let Some(after) = level.after(position, level.game().keys()[id])? else {
        return Ok(Some(WON));
    };
    next.copy_from_slice(&after);
    Ok(None)
}
