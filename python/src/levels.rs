//! A file's rules on the levels of other files.

use crate::convert::{self, raise};
use crate::puzzle::Source;
use crate::waiting;
use pyo3::prelude::*;
use std::path::PathBuf;

/// The pack, and its level that `variant` names: by default the first.
#[pyfunction]
pub fn with_levels(
    py: Python<'_>,
    rules: PyRef<'_, Source>,
    paths: Vec<PathBuf>,
    variant: Option<&str>,
    timeout: Option<f64>,
) -> PyResult<(Source, String)> {
    let (own, lang) = (rules.source.clone(), rules.lang);
    let (chosen, level) = variant.map_or((None, None), |name| own.rules_and_level(name));
    let (chosen, timeout) = (chosen.map(str::to_owned), timeout.map(convert::timeout));
    let read = move || own.with_levels(paths, chosen.as_deref());
    let source = waiting::read(py, timeout.transpose()?, read)?.map_err(raise(lang))?;
    Ok((Source { source, lang }, level.unwrap_or("1").to_owned()))
}
