//! Holds drawing to a solver's time and memory.

use crate::{Limit, Solver};
use fewest_draw::{Drawing, Film, Meter};
use fewest_search::{Reservation, Searcher};
use std::time::Duration;
use web_time::Instant;

/// Only memory stops a drawing this soon, so that a solution found at a deadline is still shown.
const GRACE: Duration = Duration::from_millis(250);

pub(super) struct Gauge {
    budget: Searcher,
    began: Instant,
    booked: Option<Reservation>,
}

impl Solver {
    pub(super) fn gauge(&self) -> Gauge {
        Gauge {
            budget: self.budget(),
            began: Instant::now(),
            booked: None,
        }
    }
}

impl Gauge {
    /// Books `bytes` in place of what was booked before.
    fn hold(&mut self, bytes: usize) -> Result<(), Limit> {
        self.booked = None;
        self.booked = Some(self.budget.reserve(bytes)?);
        match self.began.elapsed() > GRACE {
            true => self.budget.check(),
            false => Ok(()),
        }
    }

    /// Runs a job that gives `None` only when its meter ends it.
    pub fn run<T>(&mut self, job: impl FnOnce(Meter) -> Option<T>) -> Result<T, Limit> {
        let mut stopped = Limit::Interrupt;
        let made = job(&mut |bytes| (self.hold(bytes).map_err(|limit| stopped = limit)).is_ok());
        made.ok_or(stopped)
    }

    pub fn svg(&mut self, drawing: &Drawing) -> Result<String, Limit> {
        self.hold(2 * drawing.bytes())?;
        Ok(drawing.svg())
    }

    pub fn film_svg(&mut self, film: Film) -> Result<String, Limit> {
        self.hold(3 * film.bytes())?;
        let drawing = film.drawing();
        drop(film);
        self.svg(&drawing)
    }
}
