//! What is wrong with a source, and where.

use fewest_words::Words;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Bytes of the text that was read. Empty where no one place is to blame.
    pub span: Range<usize>,
    pub cause: Words,
    pub hint: Option<Words>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(span: Range<usize>, cause: Words) -> Self {
        let hint = None;
        Self { span, cause, hint }
    }

    pub(crate) fn hint(self, hint: Words) -> Self {
        let hint = Some(hint);
        Self { hint, ..self }
    }
}
