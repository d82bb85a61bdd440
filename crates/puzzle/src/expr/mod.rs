//! The expression language: a subset of Python's expressions, with Python's meaning.
//!
//! A [`Formula`] is parsed once. The [`Compiler`] then evaluates it as far as it can without a
//! position: parameters, loops, lists and names fold away, and what is left is an integer
//! [`fewest_model::Expr`]. A mistake that only some positions reach becomes a fault in that
//! expression, and [`Sites`] traces it back to the text.

mod arithmetic;
mod choice;
mod compare;
mod compiler;
mod eval;
mod functions;
mod junction;
mod lex;
mod lists;
mod parse;
mod scope;
mod slip;
mod syntax;
mod value;

pub use compiler::{Compiler, Here, Sites, TooMuchWork};
pub use lex::is_name;
pub use scope::{Cells, Scope};
pub use slip::Slip;
pub use value::{Datum, Item, List, Packing, Val};

use crate::file::Text;
use syntax::{Function, Node, Span};

/// A parsed expression that remembers where in the file it stands.
#[derive(Clone, Debug)]
pub struct Formula {
    text: Text,
    root: Node,
    /// The first use of each name that the expression does not bind itself.
    free_names: Vec<(String, Span)>,
}

impl Formula {
    pub fn parse(text: &Text) -> Result<Self, Slip> {
        let root = parse::parse(text).map_err(|slip| slip.within(text))?;
        Ok(Self {
            text: text.clone(),
            free_names: root.free_names(),
            root,
        })
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Whether it reads `name` from outside.
    pub fn uses(&self, name: &str) -> bool {
        self.free_names.iter().any(|(used, _)| used == name)
    }
}

/// Whether `name` is a keyword or a function. `at` and `count` are functions only on a board.
pub fn is_reserved(name: &str, on_board: bool) -> bool {
    let is_it =
        |function: &Function| function.name() == name && (on_board || !function.needs_board());
    lex::keyword(name).is_some() || Function::ALL.iter().any(is_it)
}
