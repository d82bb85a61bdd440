//! How far any position is from the goal, for hints.
//!
//! The planner answers each new position. Every position on the solution it finds is then known
//! too, so following hints, undoing and redoing cost nothing.

use crate::portfolio::{Planner, Searcher};
use crate::{Halt, tuning};
use fewest_model::{Cost, Fault, Interpreter, Model, Position, Proof, Value};
use fewest_task::reports::answer::{Solution, Stop, Verdict};
use fewest_task::resources::budget::Budget;
use hashbrown::HashMap;

pub struct DistanceOracle {
    planner: Planner,
    known: HashMap<Position, (Option<Hint>, usize)>,
    proofs: Vec<Proof>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// The least cost to a goal.
    pub cost: Cost,
    /// The next position on a cheapest way there, in canonical form; `None` at a goal.
    pub next: Option<Position>,
}

impl DistanceOracle {
    /// One that goes on with what `planner` has derived.
    pub(crate) fn with(planner: Planner) -> Self {
        Self {
            planner,
            known: HashMap::new(),
            proofs: Vec::new(),
        }
    }

    pub fn new(model: &Model) -> Self {
        Self::with(Planner::new(model))
    }

    /// The way on from a legal `position`. The verdict is never `NoneInRange`.
    pub fn hint(
        &mut self,
        position: &[Value],
        searcher: &Searcher,
    ) -> Result<Verdict<Hint>, Fault> {
        let position = self.planner.model().canonical(position);
        if !self.known.contains_key(&position) {
            let bytes_each = 200 + 2 * size_of_val(&position[..]);
            if self.known.len() * bytes_each > tuning::ORACLE_BYTES.min(searcher.memory() / 8) {
                self.known.clear();
                self.proofs.clear();
            }
            match self.planner.solve(&position, &searcher.quiet())?.solved() {
                Ok((solution, proof)) => {
                    if let Err(halt) = self.learn(&position, &solution, proof, searcher) {
                        let mut verdict = Stop::verdict(halt, solution.cost)?;
                        if let Verdict::Stopped(stop) = &mut verdict {
                            stop.best = Some(solution);
                        }
                        return Ok(verdict);
                    }
                }
                Err(Verdict::Unsolvable(proof)) => {
                    let dead_end = (None, self.proofs.len());
                    self.known.insert(position.clone(), dead_end);
                    self.proofs.push(proof);
                }
                Err(other) => return Ok(other),
            }
        }
        let (hint, proof) = &self.known[&position];
        let proof = self.proofs[*proof].clone();
        Ok(match hint {
            Some(hint) => Verdict::Solved(hint.clone(), proof),
            None => Verdict::Unsolvable(proof),
        })
    }

    fn learn(
        &mut self,
        start: &[Value],
        solution: &Solution,
        proof: Proof,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let steps =
            Interpreter::new(self.planner.model(), budget.meter()).replay(start, &solution.path)?;
        let steps = steps.expect("the planner's solutions replay");
        let (mut here, mut cost) = (start.to_vec(), solution.cost);
        let source = self.proofs.len();
        self.proofs.push(proof);
        for step in steps {
            let to = self.planner.model().canonical(&step.to);
            let next = Some(to.clone());
            let known = self.known.entry(std::mem::replace(&mut here, to));
            known.or_insert((Some(Hint { cost, next }), source));
            cost -= step.cost;
        }
        let arrived = Hint { cost, next: None };
        self.known.insert(here, (Some(arrived), source));
        Ok(())
    }
}
