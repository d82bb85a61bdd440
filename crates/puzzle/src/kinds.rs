//! The list of kinds. Only reading a file and the schema need it.

use crate::kind::Format;

pub(crate) const FORMATS: &[&Format] = &[
    &crate::river::FORMAT,
    &crate::board::FORMAT,
    &crate::stacks::FORMAT,
    &crate::jugs::FORMAT,
    &crate::rules::FORMAT,
];
