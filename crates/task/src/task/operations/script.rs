//! The keys of a PuzzleScript level, played by its engine on bit planes.

use super::CompiledOperation;
use crate::resources::budget::{Reservation, Work};
use fewest_model::{Cost, Fault, Limit, Model, Value};
use fewest_script::{Engine, Level};
use std::sync::Arc;

/// The words that the engine reads in one unit of work.
const READ_PER_WORK: u64 = 6;

pub(super) struct Keys {
    engine: Arc<Engine>,
    has_goal: bool,
}

impl Keys {
    pub fn new(model: &Model, level: &Arc<Level>, memory: &mut Reservation) -> Result<Self, Limit> {
        let engine = Arc::new(Engine::new(Arc::clone(level)));
        memory.grow(engine.bytes())?;
        let has_goal = !model.goals.is_empty();
        Ok(Self { engine, has_goal })
    }
}

impl CompiledOperation for Keys {
    fn words(&self) -> usize {
        self.engine.words()
    }

    fn pack(&self, position: &[Value]) -> Option<Vec<u64>> {
        self.engine.pack(position)
    }

    fn unpack(&self, key: &[u64], position: &mut [Value]) {
        self.engine.unpack(key, position);
    }

    fn expand(
        &self,
        key: &[u64],
        keys: &mut Vec<u64>,
        costs: &mut Vec<Cost>,
    ) -> Result<Work, Fault> {
        let before = keys.len();
        let read = self.engine.expand(key, keys)?;
        costs.resize(costs.len() + (keys.len() - before) / key.len(), 1);
        Ok(1 + read / READ_PER_WORK)
    }

    fn is_goal(&self, key: &[u64]) -> Result<bool, Fault> {
        Ok(self.has_goal && self.engine.is_won(key))
    }

    fn is_legal(&self, _: &[u64]) -> Result<bool, Fault> {
        Ok(true)
    }

    fn is_reversible(&self) -> bool {
        false
    }

    fn script(&self) -> Option<&Arc<Engine>> {
        Some(&self.engine)
    }
}
