//! Searches in the background, so that the game never waits for one.

use crate::cli::allowance::{Allowance, Errand};
use crate::{Answer, Error, Hint, Lang, Session};
use std::thread::JoinHandle;

type Advice = Result<Answer<Hint>, Error>;

pub struct Adviser {
    allowance: Allowance,
    from_start: Option<Search>,
    from_here: Option<Search>,
    /// The least cost of a whole solution, once known.
    pub best: Option<u64>,
    /// The way on from the present position; `None` while it is being sought.
    pub advice: Option<Answer<Hint>>,
}

/// Stops when dropped.
struct Search {
    thread: JoinHandle<Advice>,
    _errand: Errand,
}

impl Search {
    fn start(allowance: &Allowance, session: Session) -> Self {
        let errand = Errand::default();
        // The game has words of its own for every verdict.
        let solver = allowance.solver(Lang::En, &errand);
        Self {
            thread: std::thread::spawn(move || solver.hint(&session)),
            _errand: errand,
        }
    }

    fn finished(search: &mut Option<Self>) -> Option<Advice> {
        let search = search.take_if(|search| search.thread.is_finished())?;
        Some(
            search
                .thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    }
}

impl Adviser {
    pub fn new(allowance: Allowance, session: &Session) -> Self {
        Self {
            // A session of its own, or hints would queue behind this search.
            from_start: Some(Search::start(&allowance, Session::new(session.puzzle()))),
            from_here: Some(Search::start(&allowance, session.clone())),
            allowance,
            best: None,
            advice: None,
        }
    }

    /// Drops the search for the last position, and begins one for this.
    pub fn follow(&mut self, session: &Session) {
        self.advice = None;
        self.from_here = Some(Search::start(&self.allowance, session.clone()));
    }

    /// Collects what has been found, and says whether there was anything.
    pub fn listen(&mut self) -> Result<bool, Error> {
        let best = Search::finished(&mut self.from_start).transpose()?;
        let advice = Search::finished(&mut self.from_here).transpose()?;
        let news = best.is_some() || advice.is_some();
        self.best = self
            .best
            .or(best.and_then(|answer| Some(answer.found()?.cost)));
        self.advice = advice.or(self.advice.take());
        Ok(news)
    }

    /// The text of a best move from here.
    pub fn next(&self) -> Option<&str> {
        self.advice.as_ref()?.found()?.next.as_deref()
    }
}
