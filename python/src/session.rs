//! A game in progress.

use crate::convert::raise;
use crate::puzzle::Puzzle;
use fewest::Lang;
use pyo3::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[pyclass(frozen, module = "fewest._native")]
pub struct Session {
    session: Mutex<fewest::Session>,
    pub lang: Lang,
}

impl Session {
    pub fn lock(&self) -> MutexGuard<'_, fewest::Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(of: &Puzzle) -> Self {
        Self {
            session: Mutex::new(fewest::Session::new(&of.puzzle)),
            lang: of.lang,
        }
    }

    fn copy(&self) -> Self {
        Self {
            session: Mutex::new(self.lock().clone()),
            lang: self.lang,
        }
    }

    fn position(&self) -> String {
        self.lock().position()
    }

    fn moves(&self) -> Vec<String> {
        self.lock().moves()
    }

    fn cost(&self) -> u64 {
        self.lock().cost()
    }

    fn is_solved(&self) -> bool {
        self.lock().is_solved()
    }

    fn play(&self, text: &str) -> PyResult<()> {
        self.lock().play(text).map_err(raise(self.lang))
    }

    fn undo(&self) -> bool {
        self.lock().undo()
    }

    fn redo(&self) -> bool {
        self.lock().redo()
    }

    fn restart(&self) {
        self.lock().restart();
    }

    fn svg(&self) -> String {
        self.lock().svg()
    }
}
