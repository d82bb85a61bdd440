//! The way on from a game's position: a best move, or else a move of the best solution known.

use crate::{
    Answer, Error, Puzzle, Scope, Session, Solution, SolveOptions, Solver, Verdict,
    answers::phrases, words,
};
use fewest_model::{Interpreter, Meter, Position, Step};
use fewest_search::{DistanceOracle, Stop, Verdict as Found};
use serde::Serialize;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The way on from a position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// The least cost still to pay, which is a number of moves unless the file gives costs.
    pub cost: u64,
    /// The text of a move that keeps to that cost; `None` at a goal.
    pub next: Option<String>,
}

impl Answer<Hint> {
    /// The way on, whether or not it is proven shortest. If it is not, its cost is an upper bound.
    pub fn advice(&self) -> Option<Hint> {
        match &self.verdict {
            Verdict::Found { solution, .. }
            | Verdict::Limit {
                best: Some(solution),
                ..
            } => Some(Hint {
                cost: solution.cost,
                next: solution.moves.first().cloned(),
            }),
            _ => self.found().cloned(),
        }
    }
}

/// What hints have found out, which the clones of a session share.
pub(crate) struct Knowledge {
    oracle: Mutex<DistanceOracle>,
    /// The hints along the free moves of the last step that was hinted. Searching again from each
    /// could choose another step that is as good, and send the player to and fro.
    walk: Mutex<HashMap<Position, Answer<Hint>>>,
    /// A solution that is not proven shortest. Hints keep to it until they know a shorter one, so
    /// that following them ends at a goal.
    plan: Mutex<Option<Solution>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Knowledge {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            oracle: Mutex::new(DistanceOracle::new(puzzle.model())),
            walk: Mutex::default(),
            plan: Mutex::default(),
        }
    }

    /// The shorter of `found` and what is left of the plan at the start of `here`.
    fn best(&self, here: &Puzzle, found: Option<Solution>) -> Option<Solution> {
        let mut plan = lock(&self.plan);
        let rest = plan.as_ref().and_then(|plan| {
            let start = here.inner().start();
            let made = (plan.trail.states(here).enumerate())
                .filter_map(|(made, state)| (state == *start).then_some(made))
                .last()?;
            here.read_solution(&plan.moves[made..]).ok()
        });
        match found.filter(|found| rest.as_ref().is_none_or(|rest| found.cost < rest.cost)) {
            Some(found) => Some(plan.insert(found).clone()),
            None => rest,
        }
    }
}

impl Session {
    /// The puzzle that starts at the present position.
    fn rest(&self) -> Puzzle {
        let rules = self.puzzle().inner().starting_at(self.state().clone());
        Puzzle::new(&self.puzzle().label().puzzle, rules)
    }

    /// The moves that a player makes to get to `next`, or without one to a goal for nothing.
    fn moves_to(&self, next: Option<&Position>) -> Result<Vec<Step>, Error> {
        let (rules, here) = (self.puzzle().inner(), self.state().values());
        let (model, halted) = (rules.model(), |halt| rules.halted(halt));
        let interpreter = Interpreter::new(model, Meter::default());
        let step = match next {
            Some(next) => interpreter.step_to(here, next).map_err(halted)?,
            None => {
                let moves = interpreter.free_moves_to_goal(here).map_err(halted)?;
                moves.filter(|moves| !moves.is_empty()).map(|moves| {
                    let to = moves
                        .iter()
                        .fold(here.to_vec(), |at, &id| model.after(&at, id));
                    Step { moves, to, cost: 0 }
                })
            }
        };
        Ok(Vec::from_iter(
            step.iter()
                .flat_map(|step| rules.spell_out(self.state(), step)),
        ))
    }
}

impl Solver {
    /// How far a game is from the goal, and a best move; unsolvable once the goal is out of reach.
    /// At a limit, `best` is the shortest solution known from the game's position.
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn hint(&self, session: &Session) -> Result<Answer<Hint>, Error> {
        session.puzzle().check_nothing_hidden()?;
        let (knowledge, state) = (session.knowledge(), session.state());
        if let Some(known) = lock(&knowledge.walk).get(state.values()) {
            return Ok(known.clone());
        }
        let budget = self.budget();
        let found = lock(&knowledge.oracle).hint(state.values(), &budget);
        if let Ok(Found::Stopped(stop)) = found {
            return self.stopped_hint(session, stop);
        }
        let (puzzle, mut moves) = (session.puzzle(), Vec::new());
        let mut answer = self.answer(puzzle, Scope::default(), found, |hint| {
            moves = session.moves_to(hint.next.as_ref())?;
            let (cost, next) = (hint.cost, None);
            Ok(Hint { cost, next })
        })?;
        let (mut walk, mut before) = (HashMap::new(), state.clone());
        for step in &moves {
            let mut there = answer.clone();
            if let Verdict::Solved(hint) = &mut there.verdict {
                hint.next = Some(puzzle.inner().step_text(&before, step));
            }
            walk.insert(before.values().to_vec(), there);
            before = puzzle.inner().after(&before, step);
        }
        answer = walk.remove(state.values()).unwrap_or(answer);
        *lock(&knowledge.walk) = walk;
        Ok(answer)
    }

    fn stopped_hint(&self, session: &Session, stop: Stop) -> Result<Answer<Hint>, Error> {
        let (here, stopped) = (session.rest(), Ok(Found::<Hint>::Stopped(stop)));
        let mut answer = self.answer(&here, Scope::default(), stopped, Ok)?;
        if let Verdict::Limit {
            limit,
            lower_bound,
            best,
        } = &mut answer.verdict
        {
            let found = best.take().map(|found| *found);
            *best = session.knowledge().best(&here, found).map(Box::new);
            let unit_costs = here.has_unit_costs();
            let so_far = phrases::proven_so_far(*limit, *lower_bound, unit_costs);
            let found = best
                .iter()
                .map(|best| phrases::best_found(best.cost, unit_costs));
            answer.proof_words = found.fold(so_far, crate::Words::then);
            answer.proof = answer.proof_words.get(self.lang).to_owned();
        }
        Ok(answer)
    }

    /// As [`Self::hint`], but soon: a move of any solution will do. Unless that is proven shortest,
    /// the verdict is [`Verdict::Found`], with the solution from the game's position.
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn any_hint(&self, session: &Session) -> Result<Answer<Hint>, Error> {
        session.puzzle().check_nothing_hidden()?;
        let (here, knowledge) = (session.rest(), session.knowledge());
        let unproven = |solution: Solution, lower_bound| match solution.moves.is_empty() {
            true => Verdict::Solved(Hint {
                cost: 0,
                next: None,
            }),
            false => Verdict::Found {
                solution: Box::new(solution),
                lower_bound,
            },
        };
        let (verdict, proof) = match knowledge.best(&here, None) {
            Some(rest) => {
                let caveat = words!("Not proven shortest.", "未证明最短。");
                (unproven(rest, 0), caveat)
            }
            None => {
                let answer = self.solve_with(&here, &SolveOptions::new().any(true))?;
                knowledge.best(&here, answer.best().cloned());
                let verdict = match answer.verdict {
                    Verdict::Solved(solution) => Verdict::Solved(Hint {
                        cost: solution.cost,
                        next: solution.moves.into_iter().next(),
                    }),
                    Verdict::Found {
                        solution,
                        lower_bound,
                    } => unproven(*solution, lower_bound),
                    Verdict::Limit {
                        limit,
                        lower_bound,
                        best,
                    } => Verdict::Limit {
                        limit,
                        lower_bound,
                        best,
                    },
                    Verdict::Unsolvable | Verdict::NoneInRange { .. } => Verdict::Unsolvable,
                    Verdict::Uncover(uncover) => Verdict::Uncover(uncover),
                };
                (verdict, answer.proof_words)
            }
        };
        Ok(Answer {
            label: here.label().clone(),
            verdict,
            proof: proof.get(self.lang).to_owned(),
            proof_words: proof,
            notes: Vec::new(),
            zero: None,
        })
    }
}
