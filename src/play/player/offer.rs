//! The moves that a player is offered.

use crate::{Error, Limit, Session};
use fewest_model::{Attempt, Halt, Interpreter, Meter, Step};

/// A position whose runs take more than this to list has too many to choose among.
const MOST_BYTES: usize = 4 << 20;
const MOST_WORK: u64 = 5_000_000;

/// Every step with its text; where the runs are too many, only the moves that begin one.
pub fn steps(session: &Session) -> Result<Vec<(String, Step)>, Error> {
    if session.puzzle().has_hidden() {
        return Ok(Vec::new());
    }
    if !session.puzzle().model().has_runs() || session.is_solved() || has_few_runs(session) {
        return session.steps();
    }
    openings(session)
}

/// Every single move that can begin a step, even where two come to the same.
pub fn openings(session: &Session) -> Result<Vec<(String, Step)>, Error> {
    let (rules, state) = (session.puzzle().inner(), session.state());
    let model = rules.model();
    let mut steps = Vec::new();
    for id in (0..model.moves.len()).filter(|&id| model.moves[id].run.opens) {
        let fault = |fault| rules.fault(fault);
        if let Attempt::Made(to) = model.attempt(state.values(), id).map_err(fault)? {
            let (moves, cost) = (vec![id], model.cost(state.values(), id).map_err(fault)?);
            let step = Step { moves, to, cost };
            steps.push((rules.step_text(state, &step), step));
        }
    }
    Ok(steps)
}

fn has_few_runs(session: &Session) -> bool {
    let meter = Meter::new(|bytes| match bytes > MOST_BYTES {
        true => Err(Limit::Memory),
        false => Ok(()),
    });
    let interpreter = Interpreter::new(session.puzzle().model(), meter.clone());
    let mut bytes = 0;
    let excess = interpreter.find_step(session.state().values(), |step| {
        bytes += step.bytes();
        bytes > MOST_BYTES || meter.spent() > MOST_WORK
    });
    !matches!(excess, Ok(Some(_)) | Err(Halt::Limit(_)))
}
