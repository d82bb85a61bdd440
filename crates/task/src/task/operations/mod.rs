//! Fast implementations of the operations that a model may have in place of ground rules.

mod formula;
mod script;
mod stacks;
mod strings;

pub use strings::{Shape, Strings};

use crate::resources::budget::{Reservation, Work};
use fewest_model::{Cost, Fault, Limit, Model, Operation, Value};
use std::sync::Arc;

/// The fast form of an operation. A [`Machine`](super::Machine) that has one answers
/// from it, and has no view of rules.
pub trait CompiledOperation: Send + Sync {
    /// The width of a key.
    fn words(&self) -> usize;

    /// Equal positions have equal keys, and no others do. `None` for one that no start of this
    /// task can reach.
    fn pack(&self, position: &[Value]) -> Option<Vec<u64>>;

    /// In the model's canonical form.
    fn unpack(&self, key: &[u64], position: &mut [Value]);

    /// Appends the key and the cost of each legal move's result. Some may be repeats, or `key` itself.
    fn expand(
        &self,
        key: &[u64],
        keys: &mut Vec<u64>,
        costs: &mut Vec<Cost>,
    ) -> Result<Work, Fault>;

    fn is_goal(&self, key: &[u64]) -> Result<bool, Fault>;

    /// Whether no rule of `never` holds.
    fn is_legal(&self, key: &[u64]) -> Result<bool, Fault>;

    /// Whether every step is known to have an opposite.
    fn is_reversible(&self) -> bool;

    /// The view of keys as stacks.
    fn stacks(&self) -> Option<&Shape> {
        None
    }

    /// The view of keys as the boards of a PuzzleScript level.
    fn script(&self) -> Option<&Arc<fewest_script::Engine>> {
        None
    }
}

pub(super) fn compile(
    model: &Model,
    memory: &mut Reservation,
) -> Result<Option<Box<dyn CompiledOperation>>, Limit> {
    Ok(match &model.operation {
        Some(Operation::Stacks(stacks)) => {
            Some(Box::new(stacks::StackMoves::new(model, stacks, memory)?))
        }
        Some(Operation::Script(level)) => Some(Box::new(script::Keys::new(model, level, memory)?)),
        None => None,
    })
}
