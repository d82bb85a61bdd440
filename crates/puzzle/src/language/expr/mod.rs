//! The expression language: a subset of Python's expressions, with Python's meaning.
//!
//! A [`Formula`] is parsed once. The [`Compiler`] then evaluates it as far as it can without a
//! position: parameters, loops, lists and names fold away, and what is left is an integer
//! [`fewest_model::Expr`]. A mistake that only some positions reach becomes a fault in that
//! expression, and [`Sites`] traces it back to the text.

mod arithmetic;
mod cells;
mod choice;
mod compare;
mod compiler;
mod definitions;
mod diagnostic;
mod eval;
mod functions;
mod junction;
mod lex;
mod lists;
mod parse;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use cells::{Cells, Subject, Vocabulary};
pub use choice::equals;
pub use compare::{at_most, between, less};
pub use compiler::{Compiler, Refusal, Sites};
pub use definitions::{Definition, Definitions};
pub use diagnostic::Diagnostic;
pub use lex::is_name;
pub use scope::Scope;
pub use value::{Datum, Item, List, Packing, Val};

use crate::language::file::Text;
use syntax::{Form, Function, Node, Span};

/// A parsed expression that remembers where in the file it stands.
#[derive(Clone, Debug)]
pub struct Formula {
    text: Text,
    root: Node,
    /// The first use of each name that the expression does not bind itself.
    free_names: Vec<(String, Span)>,
}

impl Formula {
    pub fn parse(text: &Text) -> Result<Self, Diagnostic> {
        let root = parse::parse(text).map_err(|diagnostic| diagnostic.within(text))?;
        Ok(Self {
            text: text.clone(),
            free_names: root.free_names(),
            root,
        })
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The names that it reads from outside.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.free_names.iter().map(|(name, _)| name.as_str())
    }

    pub fn uses(&self, name: &str) -> bool {
        self.place_of(name).is_some()
    }

    /// Where in the file it first reads `name`.
    pub fn place_of(&self, name: &str) -> Option<Span> {
        let (_, span) = self.free_names.iter().find(|(used, _)| used == name)?;
        Some(self.text.span_of(span.start..span.end))
    }

    /// The name and any index, if it is something to assign to: `x` or `p[i + 1]`.
    pub fn as_target(&self) -> Option<(&str, Option<Self>)> {
        let (whole, index) = match &self.root.form {
            Form::Index(parts) => (&parts[0], Some(&parts[1])),
            _ => (&self.root, None),
        };
        // The index also reads whatever its definitions do.
        let others = self
            .free_names
            .iter()
            .filter(|(_, span)| *span != whole.span);
        let part = |root: &Node| Self {
            text: self.text.clone(),
            root: root.clone(),
            free_names: root
                .free_names()
                .into_iter()
                .chain(others.cloned())
                .collect(),
        };
        match &whole.form {
            Form::Name(name) => Some((name, index.map(part))),
            _ => None,
        }
    }
}

/// Whether `name` is a keyword or a function. `at` and `count` are functions only on a board.
pub fn is_reserved(name: &str, on_board: bool) -> bool {
    let is_it =
        |function: &Function| function.name() == name && (on_board || !function.needs_board());
    lex::keyword(name).is_some() || Function::ALL.iter().any(is_it)
}
