//! How far any position is from the goal, for hints.
//!
//! The planner answers each new position. Every position on the solution it finds is then known
//! too, so following hints, undoing and redoing cost nothing.

use crate::{Budget, Verdict, planner};
use fewest_model::{Cost, Fault, Model, Position, Proof, Value};
use hashbrown::HashMap;

/// What is remembered is dropped when it outgrows this many bytes, or an eighth of the budget.
const MOST_BYTES: usize = 64 << 20;

pub struct Distances {
    /// Its start is whichever position was last asked about.
    model: Model,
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

impl Distances {
    pub fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            known: HashMap::new(),
            proofs: Vec::new(),
        }
    }

    /// The way on from a legal `position`. The verdict is never `NoneInRange`.
    pub fn hint(&mut self, position: &[Value], budget: &Budget) -> Result<Verdict<Hint>, Fault> {
        let position = self.model.canonical(position);
        if !self.known.contains_key(&position) {
            self.model.start.clone_from(&position);
            let bytes_each = 200 + 2 * size_of_val(&position[..]);
            if self.known.len() * bytes_each > MOST_BYTES.min(budget.memory() / 8) {
                self.known.clear();
                self.proofs.clear();
            }
            match planner::solve(&self.model, &budget.quiet())?.solved() {
                Ok((solution, proof)) => self.learn(&solution.path, solution.cost, proof)?,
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

    fn learn(&mut self, path: &[Position], mut cost: Cost, proof: Proof) -> Result<(), Fault> {
        let steps = self.model.replay(&self.model.start, path)?;
        let steps = steps.expect("the planner's solutions replay");
        let mut here = self.model.start.clone();
        let source = self.proofs.len();
        self.proofs.push(proof);
        for step in steps {
            let to = self.model.canonical(&step.to);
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
