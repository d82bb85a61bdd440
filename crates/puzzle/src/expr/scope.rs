//! What a kind of puzzle shows to an expression, besides the parameters.

use super::Val;
use fewest_model::Expr;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub(super) names: BTreeMap<String, Val>,
    pub(super) cells: Option<&'a dyn Cells>,
}

/// A board, as `at` and `count` see it.
pub trait Cells {
    /// Every name that a cell may be compared with, including `.`, `#` and `*`.
    fn names(&self) -> Vec<String>;
    /// The row and column of a cell's name, such as `b4`.
    fn locate(&self, cell: &str) -> Option<(i64, i64)>;
    /// Each name that the cell can hold, with the test that it does. Exactly one test holds.
    fn at(&self, row: i64, col: i64) -> Vec<(String, Expr)>;
    /// How many cells hold `name`.
    fn count(&self, name: &str) -> Expr;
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
