//! Where a graph's edges come from.

use crate::{Budget, Engine, Fold, Machine};
use fewest_model::{Cost, Fault, Model};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Rules {
    pub machine: Arc<Machine>,
    pub fold: Arc<Fold>,
    /// Whether steps leave goals too.
    pub past_goals: bool,
    /// Whether edges lead to predecessors. Only for a machine that can run backward.
    pub backward: bool,
    /// Whether the plain interpreter finds the steps, and the machine only packs them.
    plain: bool,
}

/// The steps from several positions, those of each together.
#[derive(Default)]
pub(super) struct Expansion {
    pub degrees: Vec<usize>,
    pub keys: Vec<u64>,
    pub costs: Vec<Cost>,
}

impl Rules {
    /// Forward, unfolded and ending at goals.
    pub fn new(machine: Machine, budget: &Budget) -> Self {
        Self {
            fold: Arc::new(Fold::none(&machine)),
            machine: Arc::new(machine),
            past_goals: false,
            backward: false,
            plain: budget.engine == Engine::Reference,
        }
    }

    /// The same, for the positions that the start reaches.
    pub fn from_start(model: &Model, budget: &Budget) -> Self {
        match budget.engine {
            Engine::Reference => Self::new(Machine::new(model), budget),
            _ => Self::new(Machine::from_start(model), budget),
        }
    }

    pub(super) fn is_goal(&self, key: &[u64]) -> Result<bool, Fault> {
        match self.plain {
            true => self.machine.model().is_goal(&self.machine.unpack(key)),
            false => self.machine.is_goal(key),
        }
    }

    /// `sources` are keys, each with whether it is a goal.
    pub(super) fn expand<'a>(
        &self,
        sources: impl Iterator<Item = (&'a [u64], bool)>,
    ) -> Result<Expansion, Fault> {
        let backward = self.backward.then(|| self.machine.backward()).flatten();
        let machine = backward.unwrap_or(&self.machine);
        let mut expander = machine.expander();
        let mut found = Expansion::default();
        for (key, is_goal) in sources {
            if is_goal && !self.past_goals {
                found.degrees.push(0);
                continue;
            }
            let before = found.costs.len();
            if self.plain && !self.backward {
                for step in machine.model().steps(&machine.unpack(key))? {
                    found.keys.extend(machine.pack(&step.to));
                    found.costs.push(step.cost);
                }
            } else {
                let successors = expander.successors(key)?;
                found.keys.extend_from_slice(successors.keys());
                found.costs.extend(successors.iter().map(|(_, cost)| cost));
            }
            found.degrees.push(found.costs.len() - before);
        }
        self.fold.canonicalize(&mut found.keys);
        Ok(found)
    }
}
