//! `fewest._native`: the library's types and questions, as the Python package needs them.
//!
//! Answers cross as the command line's JSON, and the package gives them their Python form.

#![cfg(feature = "extension")]

mod convert;
mod hidden;
mod levels;
mod puzzle;
mod session;
mod solver;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::hidden::HiddenGame;
    #[pymodule_export]
    use crate::levels::with_levels;
    #[pymodule_export]
    use crate::puzzle::{Puzzle, Source};
    #[pymodule_export]
    use crate::session::Session;
    #[pymodule_export]
    use crate::solver::{Solutions, Solver};
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The names of the built-in puzzles.
    #[pyfunction]
    fn catalog() -> Vec<&'static str> {
        fewest::catalog::entries()
            .map(|entry| entry.name())
            .collect()
    }

    /// Runs the command line and gives its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| fewest::cli::main(arguments))
    }
}
