//! The questions.

use crate::convert::{self, Size, json, named, raise};
use crate::puzzle::{Choice, Puzzle, Source};
use crate::session::Session;
use crate::waiting::{Waiter, ask, ask_briefly};
use fewest::{
    Convention, Engine, Fate, Lang, LevelSpec, Limit, Moves, Revisit, Scope, SolveOptions,
    VerifyOptions,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

#[pyclass(frozen, module = "fewest._native")]
pub struct Solver(pub fewest::Solver);

/// `(exactly, max_moves, revisit)`
#[derive(FromPyObject)]
struct Range(Option<i64>, Option<i64>, String);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Wanted {
    moves: Option<(u64, u64)>,
    walls: Option<(u64, u64)>,
    count: usize,
    seed: u64,
    unique: bool,
    hardest: bool,
}

impl Wanted {
    fn spec(self) -> LevelSpec {
        let mut spec = (LevelSpec::default().count(self.count))
            .seed(self.seed)
            .unique(self.unique)
            .hardest(self.hardest);
        if let Some((least, most)) = self.moves {
            spec = spec.moves(least..=most);
        }
        if let Some((least, most)) = self.walls {
            spec = spec.walls(least..=most);
        }
        spec
    }
}

impl Range {
    fn scope(self) -> PyResult<Scope> {
        let count = |moves: i64| {
            u64::try_from(moves).map_err(|_| invalid("a number of moves cannot be negative"))
        };
        let moves = match (self.0, self.1) {
            (None, None) => Moves::Shortest,
            (Some(exactly), None) => Moves::Exactly(count(exactly)?),
            (None, Some(most)) => Moves::AtMost(count(most)?),
            _ => return Err(invalid("give exactly or max_moves, not both")),
        };
        let revisit = named("revisit", &self.2, Revisit::ALL, Revisit::name)?;
        Ok(Scope { moves, revisit })
    }
}

fn invalid(message: &'static str) -> PyErr {
    PyValueError::new_err(message)
}

#[pymethods]
impl Solver {
    #[new]
    fn new(lang: &str) -> PyResult<Self> {
        Ok(Self(fewest::Solver::new().lang(convert::lang(lang)?)))
    }

    #[pyo3(signature = (*, threads=None, memory=None, timeout=None, engine=None))]
    fn limited(
        &self,
        threads: Option<i64>,
        memory: Option<Size>,
        timeout: Option<f64>,
        engine: Option<&str>,
    ) -> PyResult<Self> {
        let mut solver = self.0.clone();
        if let Some(threads) = threads {
            let threads = usize::try_from(threads).ok().filter(|&threads| threads > 0);
            solver = solver.threads(threads.ok_or_else(|| invalid("threads must be at least 1"))?);
        }
        if let Some(size) = memory {
            solver = solver.memory(size.bytes()?);
        }
        if let Some(seconds) = timeout {
            solver = solver.timeout(convert::timeout(seconds)?);
        }
        if let Some(name) = engine {
            solver = solver.engine(named("engine", name, Engine::ALL, Engine::name)?);
        }
        Ok(Self(solver))
    }

    fn compile(
        &self,
        py: Python<'_>,
        file: &Source,
        choice: Choice,
        needs_goal: bool,
    ) -> PyResult<Puzzle> {
        let (mut case, lang) = (choice.case(), file.lang);
        case.goal_optional = !needs_goal;
        let puzzle = ask(py, &self.0, |solver| solver.compile(&file.source, &case))?;
        let puzzle = puzzle.map_err(raise(lang))?;
        Ok(Puzzle { puzzle, lang })
    }

    fn solve(&self, py: Python<'_>, of: &Puzzle, range: Range, any: bool) -> PyResult<String> {
        let options = SolveOptions::new().scope(range.scope()?).any(any);
        let answer = ask(py, &self.0, |solver| {
            solver.solve_with(&of.puzzle, &options)
        })?;
        Ok(json(&answer.map_err(raise(of.lang))?))
    }

    fn solve_each(
        &self,
        py: Python<'_>,
        puzzles: Vec<Py<Puzzle>>,
        any: bool,
    ) -> PyResult<Vec<String>> {
        let (options, mut records) = (SolveOptions::new().any(any), Vec::new());
        let solve = |solver: &fewest::Solver, of: &Py<Puzzle>| {
            (solver.clone().lang(of.get().lang)).solve_with(&of.get().puzzle, &options)
        };
        // Only Ctrl-C leaves a puzzle out, and that raises.
        let deliver = |of: &Py<Puzzle>, fate| {
            if let Fate::Asked(answer) = fate {
                records.push(json(&answer.map_err(raise(of.get().lang))?));
            }
            PyResult::Ok(())
        };
        ask(py, &self.0, |solver| {
            solver.ask_each(&puzzles, solve, deliver)
        })??;
        Ok(records)
    }

    fn draw(
        &self,
        py: Python<'_>,
        of: &Puzzle,
        moves: Vec<String>,
        animated: bool,
    ) -> PyResult<String> {
        let drawn = ask(py, &self.0, |solver| {
            solver.draw_moves(&of.puzzle, &moves, animated)
        })?;
        drawn.and_then(|svg| Ok(svg?)).map_err(raise(of.lang))
    }

    fn legal_moves(&self, py: Python<'_>, game: &Session) -> PyResult<Vec<String>> {
        let session = game.lock().clone();
        let moves = ask_briefly(py, &self.0, |solver| solver.legal_moves(&session))?;
        moves.map_err(raise(game.lang))
    }

    fn count(&self, py: Python<'_>, of: &Puzzle, range: Range) -> PyResult<String> {
        let scope = range.scope()?;
        let answer = ask(py, &self.0, |solver| solver.count_with(&of.puzzle, scope))?;
        Ok(json(&answer.map_err(raise(of.lang))?))
    }

    fn list(&self, py: Python<'_>, of: &Puzzle, range: Range) -> PyResult<Solutions> {
        let (scope, waiter) = (range.scope()?, Arc::new(Waiter::default()));
        let solver = self.0.clone().observer(waiter.clone());
        let solutions = waiter.wait(py, || solver.list(&of.puzzle, scope))?;
        Ok(Solutions {
            solutions: Mutex::new(solutions.map_err(raise(of.lang))?),
            waiter,
            lang: of.lang,
        })
    }

    fn explore(&self, py: Python<'_>, of: &Puzzle) -> PyResult<String> {
        let answer = ask(py, &self.0, |solver| solver.explore(&of.puzzle))?;
        Ok(json(&answer.map_err(raise(of.lang))?))
    }

    fn analyze(&self, py: Python<'_>, of: &Puzzle) -> PyResult<String> {
        let answer = ask(py, &self.0, |solver| solver.analyze(&of.puzzle))?;
        Ok(json(&answer.map_err(raise(of.lang))?))
    }

    fn generate(&self, py: Python<'_>, of: &Puzzle, wanted: Wanted) -> PyResult<String> {
        let spec = wanted.spec();
        let pack = ask(py, &self.0, |solver| solver.generate(&of.puzzle, &spec))?;
        let pack = pack.map_err(raise(of.lang))?;
        Ok(json(&serde_json::json!({
            "levels": pack.levels,
            "exhaustive": pack.exhaustive,
            "limit": pack.limit.map(Limit::name),
            "summary": pack.summary,
            "toml": pack.toml,
        })))
    }

    fn tasks(&self, py: Python<'_>, of: Vec<Py<Puzzle>>, wanted: Wanted) -> PyResult<String> {
        let lang = of.first().map_or(Lang::En, |first| first.get().lang);
        let puzzles = Vec::from_iter(of.iter().map(|it| it.get().puzzle.clone()));
        let spec = wanted.spec();
        let set = ask(py, &self.0, |solver| solver.tasks(&puzzles, &spec))?;
        Ok(json(&set.map_err(raise(lang))?))
    }

    fn verify_task(
        &self,
        py: Python<'_>,
        file: &Source,
        task: &str,
        answer: &str,
    ) -> PyResult<String> {
        let task: fewest::Task = serde_json::from_str(task)
            .map_err(|cause| PyValueError::new_err(format!("this is not a task: {cause}")))?;
        let verify = |solver: &fewest::Solver| solver.verify_task(&file.source, &task, answer);
        let score = ask_briefly(py, &self.0, verify)?;
        Ok(json(&score.map_err(raise(file.lang))?))
    }

    fn hint(&self, py: Python<'_>, game: &Session, any: bool) -> PyResult<String> {
        let session = game.lock().clone();
        let hint = if any {
            fewest::Solver::any_hint
        } else {
            fewest::Solver::hint
        };
        let answer = ask_briefly(py, &self.0, |solver| hint(solver, &session))?;
        Ok(json(&answer.map_err(raise(game.lang))?))
    }

    fn verify(
        &self,
        py: Python<'_>,
        of: &Puzzle,
        answer: &str,
        conventions: Vec<String>,
        as_written: bool,
    ) -> PyResult<String> {
        let convention =
            |name: &String| named("convention", name, Convention::ALL, Convention::name);
        let mut options = VerifyOptions::default();
        options.conventions = conventions
            .iter()
            .map(convention)
            .collect::<PyResult<_>>()?;
        options.as_written = as_written;
        let verify = |solver: &fewest::Solver| solver.verify_with(&of.puzzle, answer, &options);
        let answer = ask_briefly(py, &self.0, verify)?;
        Ok(json(&answer.map_err(raise(of.lang))?))
    }
}

#[pyclass(frozen, module = "fewest._native")]
pub struct Solutions {
    solutions: Mutex<fewest::Solutions>,
    waiter: Arc<Waiter>,
    lang: Lang,
}

#[pymethods]
impl Solutions {
    fn next(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let next = || {
            self.solutions
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .next()
        };
        let answer = self.waiter.wait(py, next)?.transpose();
        Ok(answer.map_err(raise(self.lang))?.as_ref().map(json))
    }
}
