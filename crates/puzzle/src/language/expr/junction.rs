//! `and`, `or`, `all`, `any` and `in`: tests that stop at the first part that settles them.

use super::Diagnostic;
use super::compiler::Here;
use super::syntax::Connective;
use fewest_model::Expr;

/// The parts of an `and` or an `or`, in order, up to one that settles it.
pub struct Junction<'a> {
    here: Here<'a>,
    connective: Connective,
    parts: Vec<Expr>,
    settled: bool,
}

impl<'a> Junction<'a> {
    pub fn new(here: Here<'a>, connective: Connective) -> Self {
        Self {
            here,
            connective,
            parts: Vec::new(),
            settled: false,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// Adds a part that counts only where it is `present`.
    pub fn add(
        &mut self,
        present: Option<&Expr>,
        truth: Result<Expr, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let truth = match truth {
            Err(diagnostic) if present.is_some() || !self.parts.is_empty() => {
                self.here.deferred(diagnostic)
            }
            other => other,
        }?;
        let part = match (present, self.connective) {
            (None, _) => truth,
            (Some(present), Connective::And) => Expr::any([present.clone().negated(), truth]),
            (Some(present), Connective::Or) => Expr::all([present.clone(), truth]),
        };
        let neutral = i64::from(self.connective == Connective::And);
        if part.as_const() != Some(neutral) {
            self.settled |= part.as_const().is_some();
            self.parts.push(self.here.built(part)?);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Expr, Diagnostic> {
        self.here.built(match self.connective {
            Connective::And => Expr::all(self.parts),
            Connective::Or => Expr::any(self.parts),
        })
    }
}
