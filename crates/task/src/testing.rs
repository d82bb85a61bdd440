//! Compiles models for this crate's tests.

use crate::Task;
use crate::resources::budget::Budget;
use fewest_model::Model;

pub fn task(model: &Model) -> Task {
    Task::new(model.clone().into(), &Budget::default()).unwrap()
}

pub fn machine(model: &Model) -> crate::Machine {
    crate::Machine::from_start(model, &Budget::default()).unwrap()
}
