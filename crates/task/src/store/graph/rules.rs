//! Where a graph's edges come from.

use crate::reports::engine::Engine;
use crate::resources::budget::Budget;
use crate::task::{Machine, Symmetry};
use fewest_model::{Cost, Halt, Interpreter, Limit, Model};
use std::sync::Arc;

#[derive(Clone)]
pub struct Rules {
    pub machine: Arc<Machine>,
    pub symmetry: Arc<Symmetry>,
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
    /// Forward, without symmetry, and ending at goals.
    pub fn new(machine: Arc<Machine>, engine: Engine) -> Self {
        Self {
            symmetry: Arc::new(Symmetry::none(&machine)),
            machine,
            past_goals: false,
            backward: false,
            plain: engine == Engine::Reference,
        }
    }

    /// The same, for the positions that the start reaches.
    pub fn from_start(model: &Model, engine: Engine, budget: &Budget) -> Result<Self, Limit> {
        let machine = match engine {
            Engine::Reference => Machine::new(model, budget)?,
            _ => Machine::from_start(model, budget)?,
        };
        Ok(Self::new(Arc::new(machine), engine))
    }

    pub(super) fn is_goal(&self, key: &[u64], budget: &Budget) -> Result<bool, Halt> {
        match self.plain {
            true => Interpreter::new(self.machine.model(), budget.meter())
                .is_goal(&self.machine.unpack(key)),
            false => self.machine.is_goal(key, budget),
        }
    }

    /// `sources` are keys, each with whether it is a goal.
    pub(super) fn expand<'a>(
        &self,
        sources: impl Iterator<Item = (&'a [u64], bool)>,
        budget: &Budget,
    ) -> Result<Expansion, Halt> {
        let backward = self.backward.then(|| self.machine.backward()).flatten();
        let machine = backward.unwrap_or(&self.machine);
        let mut expander = machine.expander(budget);
        let interpreter = (self.plain && !self.backward)
            .then(|| Interpreter::new(machine.model(), budget.meter()));
        let mut memory = budget.empty_reservation();
        let mut found = Expansion::default();
        for (key, is_goal) in sources {
            if is_goal && !self.past_goals {
                found.degrees.push(0);
                continue;
            }
            let before = found.costs.len();
            if let Some(interpreter) = &interpreter {
                for step in interpreter.steps(&machine.unpack(key))? {
                    found.keys.extend(machine.pack(&step.to));
                    found.costs.push(step.cost);
                }
            } else {
                let successors = expander.successors(key)?;
                memory.grow(4 * size_of_val(successors.keys()))?;
                found.keys.extend_from_slice(successors.keys());
                found.costs.extend(successors.iter().map(|(_, cost)| cost));
            }
            found.degrees.push(found.costs.len() - before);
        }
        self.symmetry.canonicalize(&mut found.keys);
        Ok(found)
    }
}
