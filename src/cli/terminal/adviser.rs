//! How far a game is from its goal, sought while it goes on.

use super::task::Task;
use crate::cli::allowance::Allowance;
use crate::{Answer, Error, Hint, Outcome, Session, Solver};
use std::time::{Duration, Instant};

/// How long a best move is waited for, before any good one is sought too.
const PATIENCE: Duration = Duration::from_millis(700);

type Advice = Result<Answer<Hint>, Error>;
type Search = Task<Advice>;

pub struct Adviser {
    allowance: Allowance,
    from_start: Option<Search>,
    from_here: Option<Search>,
    /// The game, and when to look for any solution of it.
    fallback: Option<(Session, Instant)>,
    any_from_here: Option<Search>,
    /// The least cost of a whole solution, once known.
    pub best: Option<u64>,
    /// The way on from the present position; `None` while it is being sought.
    pub advice: Option<Answer<Hint>>,
}

fn search(allowance: &Allowance, session: Session, ask: fn(&Solver, &Session) -> Advice) -> Search {
    Task::start(allowance, move |solver| ask(solver, &session))
}

/// A limit outside the search gives no answer, and does not end the game.
fn finished(search: &mut Option<Search>) -> Result<Option<Answer<Hint>>, Error> {
    match Task::finished(search) {
        Some(Err(error)) if error.limit().is_some() => Ok(None),
        advice => advice.transpose(),
    }
}

impl Adviser {
    pub fn new(allowance: Allowance, session: &Session) -> Self {
        // A session of its own, or hints would queue behind this search.
        let from_start = search(&allowance, Session::new(session.puzzle()), Solver::hint);
        let mut adviser = Self {
            allowance,
            from_start: Some(from_start),
            from_here: None,
            fallback: None,
            any_from_here: None,
            best: None,
            advice: None,
        };
        adviser.follow(session);
        adviser
    }

    /// Drops the searches for the last position, and begins them for this.
    pub fn follow(&mut self, session: &Session) {
        let was_hard = self.advice.take().is_some_and(|advice| !is_proven(&advice));
        let wait = if was_hard { Duration::ZERO } else { PATIENCE };
        self.fallback = Some((session.clone(), Instant::now() + wait));
        self.any_from_here = None;
        self.from_here = Some(search(&self.allowance, session.clone(), Solver::hint));
    }

    /// Collects what has been found, and says whether there was anything.
    pub fn listen(&mut self) -> Result<bool, Error> {
        let best = finished(&mut self.from_start)?;
        let mut has_news = best.is_some();
        self.best = (self.best).or(best.and_then(|answer| Some(answer.found()?.cost)));
        let found = [
            finished(&mut self.any_from_here)?,
            finished(&mut self.from_here)?,
        ];
        for advice in found.into_iter().flatten() {
            has_news = true;
            if is_proven(&advice) {
                (self.fallback, self.any_from_here, self.from_here) = (None, None, None);
                self.advice = Some(advice);
                break;
            }
            if advice.advice().is_some() || self.advice.is_none() {
                self.advice = Some(advice);
            }
        }
        if let Some((session, _)) = self.fallback.take_if(|(_, due)| *due <= Instant::now()) {
            self.any_from_here = Some(search(&self.allowance, session, Solver::any_hint));
        }
        Ok(has_news)
    }

    /// The text of the best move known from here.
    pub fn next(&self) -> Option<String> {
        self.advice.as_ref()?.advice()?.next
    }
}

fn is_proven(advice: &Answer<Hint>) -> bool {
    matches!(advice.outcome(), Outcome::Solved | Outcome::Unsolvable)
}
