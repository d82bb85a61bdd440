//! Errors and answers on their way to Python, and names on their way from it.

use fewest::{Error, Lang};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;
use std::time::Duration;

pyo3::import_exception!(fewest._errors, PuzzleError);
pyo3::import_exception!(fewest._errors, LimitError);

/// Turns bad input into a `PuzzleError` that reads as the command line's message, and a
/// limit into a `LimitError`.
pub fn raise(lang: Lang) -> impl Fn(Error) -> PyErr {
    move |error| {
        if let Some(limit) = error.limit() {
            return LimitError::new_err((error.cause().get(lang).to_owned(), limit.name()));
        }
        PuzzleError::new_err((
            error.render(lang, false),
            error.cause().get(lang).to_owned(),
            error.advice().map(|hint| hint.get(lang).to_owned()),
            error.line(),
            error.column(),
        ))
    }
}

pub fn json(answer: &impl Serialize) -> String {
    serde_json::to_string(answer).expect("answers hold only text, numbers and lists")
}

/// The one of `all` that `given` names, for the argument `what`.
pub fn named<T: Copy>(
    what: &str,
    given: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> PyResult<T> {
    all.iter()
        .copied()
        .find(|&value| name(value) == given)
        .ok_or_else(|| {
            let names = Vec::from_iter(all.iter().copied().map(name));
            PyValueError::new_err(format!("{what} must be one of {names:?}, not {given:?}"))
        })
}

pub fn lang(given: &str) -> PyResult<Lang> {
    let name = |lang| if lang == Lang::Zh { "zh" } else { "en" };
    named("lang", given, &[Lang::En, Lang::Zh], name)
}

/// A number of bytes, or a size such as "2G".
#[derive(FromPyObject)]
pub enum Size {
    Bytes(usize),
    Text(String),
}

impl Size {
    pub fn bytes(self) -> PyResult<usize> {
        let bytes = match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::Text(text) => fewest::parse_size(&text),
        };
        bytes.ok_or_else(|| PyValueError::new_err("memory must be a size such as '2G'"))
    }
}

pub fn timeout(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| PyValueError::new_err("timeout must be seconds, from 0"))
}
