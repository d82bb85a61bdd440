//! Positions with the names of their pieces.

use fewest_model::{Position, Value};

/// A position as people see it: the model's values, and which of its identical pieces is which.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(crate) values: Position,
    /// The kind's own record of names that the values leave out. Usually empty.
    pub(crate) names: Vec<u32>,
}

impl State {
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// A position whose values say everything.
    pub(crate) fn new(values: Position) -> Self {
        let names = Vec::new();
        Self { values, names }
    }
}
