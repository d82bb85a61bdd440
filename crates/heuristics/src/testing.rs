//! Compiles models for this crate's tests.

use fewest_model::Model;
use fewest_task::Task;
use fewest_task::resources::budget::Budget;

pub fn task(model: &Model) -> Task {
    Task::new(model.clone().into(), &Budget::default()).unwrap()
}
