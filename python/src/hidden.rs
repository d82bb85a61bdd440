//! A player's loop through a level with hidden layers.

use crate::convert::{json, raise};
use crate::puzzle::Puzzle;
use crate::solver::Solver;
use crate::waiting::ask;
use fewest::Lang;
use pyo3::prelude::*;

/// It never changes: each step gives the next game.
#[pyclass(frozen, module = "fewest._native")]
pub struct HiddenGame {
    game: fewest::HiddenGame,
    lang: Lang,
}

impl HiddenGame {
    fn changed<T>(
        &self,
        change: impl FnOnce(&mut fewest::HiddenGame) -> Result<T, fewest::Error>,
    ) -> PyResult<(Self, T)> {
        let (mut game, lang) = (self.game.clone(), self.lang);
        let result = change(&mut game).map_err(raise(lang))?;
        Ok((Self { game, lang }, result))
    }
}

#[pymethods]
impl HiddenGame {
    #[new]
    #[pyo3(signature = (of, saved=None))]
    fn new(of: &Puzzle, saved: Option<&str>) -> PyResult<Self> {
        let game = match saved {
            Some(saved) => fewest::HiddenGame::resume(&of.puzzle, saved).map_err(raise(of.lang))?,
            None => fewest::HiddenGame::new(&of.puzzle),
        };
        Ok(Self {
            game,
            lang: of.lang,
        })
    }

    fn save(&self) -> String {
        self.game.save()
    }

    fn position(&self) -> String {
        self.game.position()
    }

    fn level(&self) -> String {
        self.game.level()
    }

    fn restarts(&self) -> u32 {
        self.game.restarts()
    }

    fn asked(&self) -> Option<usize> {
        self.game.asked()
    }

    fn question(&self) -> Option<String> {
        Some(self.game.question()?.get(self.lang).to_owned())
    }

    fn advise(&self, py: Python<'_>, solver: &Solver) -> PyResult<(Self, String)> {
        ask(py, &solver.0, |solver| {
            self.changed(|game| Ok(json(&game.advise(solver)?)))
        })?
    }

    fn reveal(&self, answer: &str) -> PyResult<Self> {
        Ok(self.changed(|game| game.reveal(answer))?.0)
    }

    fn take_back(&self) -> PyResult<(Self, bool)> {
        self.changed(|game| Ok(game.take_back()))
    }

    fn restart(&self) -> PyResult<Self> {
        Ok(self.changed(fewest::HiddenGame::restart)?.0)
    }
}
