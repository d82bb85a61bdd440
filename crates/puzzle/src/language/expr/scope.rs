//! What a kind of puzzle shows to an expression, besides the parameters.

use super::{Cells, Val};
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub(super) names: BTreeMap<String, Val>,
    pub(super) cells: Option<&'a dyn Cells>,
}

impl<'a> Scope<'a> {
    pub fn on_board(cells: &'a dyn Cells) -> Self {
        Self {
            names: BTreeMap::new(),
            cells: Some(cells),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn unbind(&mut self, name: &str) {
        self.names.remove(name);
    }

    /// Gives `name` a value, in place of any it had.
    pub fn bind(&mut self, name: &str, value: Val) {
        match self.names.get_mut(name) {
            Some(bound) => *bound = value,
            None => drop(self.names.insert(name.to_owned(), value)),
        }
    }
}
