//! One task and its heuristics, kept from question to question.

use super::scheduler::{Scheduler, Wish};
use crate::engines::{Aim, Incumbent, Problem, Space, Status, Turn, blind, reference};
use crate::portfolio::Searcher;
use crate::{Halt, Limit, tuning};
use fewest_heuristics::{Heuristics, Request};
use fewest_model::{Condition, Cost, Fault, Model, Proof, Test, Value};
use fewest_task::reports::answer::{Counts, Found, Solution, Stop, Verdict};
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::{Event, Method};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::store::Rules;
use fewest_task::{Machine, Task, disprove, reserve_copy};
use std::sync::Arc;

pub(crate) struct Planner {
    model: Arc<Model>,
    compiled: Option<(Task, Heuristics)>,
}

impl Planner {
    /// Compiles nothing until it is asked.
    pub fn new(model: &Model) -> Self {
        Self::sharing(Arc::new(model.clone()))
    }

    pub fn sharing(model: Arc<Model>) -> Self {
        Self {
            model,
            compiled: None,
        }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn solve(
        &mut self,
        start: &[Value],
        searcher: &Searcher,
    ) -> Result<Verdict<Solution>, Fault> {
        Ok(self
            .answer(start, Wish::Shortest, searcher)?
            .map(Found::into_solution))
    }

    pub fn solve_any(
        &mut self,
        start: &[Value],
        searcher: &Searcher,
    ) -> Result<Verdict<Solution>, Fault> {
        Ok(self
            .answer(start, Wish::Any, searcher)?
            .map(Found::into_solution))
    }

    pub fn count(
        &mut self,
        start: &[Value],
        searcher: &Searcher,
    ) -> Result<Verdict<Counts>, Fault> {
        Ok(self
            .answer(start, Wish::Count, searcher)?
            .map(Found::into_counts))
    }

    /// The rules for a graph of what the model's own start reaches.
    pub fn rules(&mut self, searcher: &Searcher) -> Result<Rules, Limit> {
        if searcher.engine == Engine::Reference {
            return Rules::from_start(&self.model, searcher.engine, searcher);
        }
        let (task, ..) = self.compile(&self.model.start.clone(), searcher)?;
        Ok(Rules::new(Arc::clone(&task.machine), searcher.engine))
    }

    /// A task that admits `start`, and the key of that.
    fn compile(
        &mut self,
        start: &[Value],
        budget: &Budget,
    ) -> Result<(&Task, &mut Heuristics, Vec<u64>), Limit> {
        let admitted = self
            .compiled
            .take()
            .and_then(|compiled| Some((compiled.0.admits(start)?, compiled)));
        let (key, compiled) = match admitted {
            Some(admitted) => admitted,
            None => {
                let task = Task::new(with_start(&self.model, start), budget)?;
                (task.machine.start().to_vec(), (task, Heuristics::default()))
            }
        };
        let (task, heuristics) = self.compiled.insert(compiled);
        Ok((task, heuristics, key))
    }

    fn answer(
        &mut self,
        start: &[Value],
        wish: Wish,
        searcher: &Searcher,
    ) -> Result<Verdict<Found>, Fault> {
        if searcher.engine == Engine::Reference {
            searcher.host.event(Event::Started(Method::Reference));
            let model = with_start(&self.model, start);
            return Ok(match wish {
                Wish::Count => reference::count(&model, searcher)?.map(Found::Counts),
                Wish::Shortest | Wish::Any => {
                    reference::solve(&model, searcher)?.map(Found::Solution)
                }
            });
        }
        let model = Arc::clone(&self.model);
        let _copy = match reserve_copy(&model, searcher) {
            Ok(reserved) => reserved,
            Err(limit) => return Stop::verdict(limit.into(), 0),
        };
        let (task, heuristics, key) = match self.compile(start, searcher) {
            Ok(compiled) => compiled,
            Err(limit) => return Stop::verdict(limit.into(), 0),
        };
        let aim = if wish == Wish::Count {
            Aim::Count
        } else {
            Aim::Path
        };
        let mut allowance = searcher.plain_allowance(&task.machine);
        if heuristics.bound().is_some() {
            allowance /= tuning::PLAIN_SEARCH_ONCE_DERIVED;
        }
        let (decided, lower_bound) =
            plain_search(&Space::plain(&task.machine, &key), aim, allowance, searcher)?;
        if let Some(verdict @ (Verdict::Solved(..) | Verdict::Stopped(_))) = decided {
            return Ok(verdict);
        }
        // An argument from the rules says more than "every position was tried".
        let model = with_start(&model, start);
        let price = task.machine.size() * tuning::INVARIANTS_PRICE;
        let is_due = decided.is_some() || price <= tuning::PROMPT_INVARIANTS;
        let by_invariants = || is_due.then(|| disproof(&model, searcher)).flatten();
        if let Some(proof) = out_of_reach(&task.machine).or_else(by_invariants) {
            searcher.host.event(Event::Disproved);
            return Ok(Verdict::Unsolvable(proof));
        }
        if let Some(verdict) = decided {
            return Ok(verdict);
        }
        let mut search = |may_use_symmetry| {
            let request = Request {
                task,
                start: &key,
                context: searcher,
                tables: &searcher.tables,
            };
            let problem = Problem {
                may_use_symmetry,
                ..Problem::new(request, aim, searcher.engine)
            };
            let verdict = Scheduler::new(&problem, heuristics, wish, lower_bound)
                .run(&model, (!is_due).then_some(price));
            (
                verdict,
                problem
                    .space
                    .get()
                    .is_some_and(|space| !space.symmetry.is_trivial()),
            )
        };
        searcher.enter(|| match search(true) {
            // The fault may lie in an image that play never reaches.
            (Err(_), true) => search(false).0,
            (verdict, _) => verdict,
        })
    }
}

/// An argument from the rules alone that no goal can be reached.
pub(super) fn disproof(model: &Model, budget: &Budget) -> Option<Proof> {
    let _lowered = [
        reserve_copy(model, budget).ok()?,
        reserve_copy(model, budget).ok()?,
    ];
    disprove(model)
}

fn with_start(model: &Arc<Model>, start: &[Value]) -> Arc<Model> {
    match model.start == start {
        true => Arc::clone(model),
        false => Arc::new(Model {
            start: start.to_vec(),
            ..Model::clone(model)
        }),
    }
}

/// Runs blind search from the start for a little while, and gives its lower bound too.
fn plain_search(
    space: &Space,
    aim: Aim,
    allowance: Work,
    searcher: &Searcher,
) -> Result<(Option<Verdict<Found>>, Cost), Fault> {
    let Ok(mut engine) = blind(space, aim, searcher) else {
        return Ok((None, 0));
    };
    let model = space.machine.model();
    let is_whole = |goal: &Condition| goal.tests().len() + 1 >= model.domains.len();
    let parts = if model.goals.iter().all(is_whole) {
        tuning::PLAIN_SEARCH_PARTS
    } else {
        1
    };
    let heuristics = Heuristics::default();
    let mut lower_bound = 0;
    for part in 1..=parts {
        let status = engine.run(&mut Turn {
            until: allowance * part / parts,
            incumbent: &mut Incumbent::default(),
            heuristics: &heuristics,
            start_bound: 0,
        });
        let before = std::mem::replace(&mut lower_bound, engine.standing().lower_bound);
        match status {
            Ok(Status::Paused) if lower_bound > before => {}
            Ok(Status::Decided(verdict)) => {
                searcher.host.event(Event::Small);
                return Ok((Some(verdict), lower_bound));
            }
            Ok(_) | Err(Halt::Limit(Limit::Memory)) => break,
            Err(halt) => return Ok((Some(Stop::verdict(halt, lower_bound)?), lower_bound)),
        }
    }
    Ok((None, lower_bound))
}

/// The only goal needs a value that its variable can never hold.
fn out_of_reach(machine: &Machine) -> Option<Proof> {
    let [goal] = &machine.model().goals[..] else {
        return None;
    };
    let is_hopeless = |test: &&Test| {
        test.values
            .intersection(&machine.possible(test.var))
            .is_empty()
    };
    goal.tests()
        .iter()
        .find(is_hopeless)
        .map(|test| Proof::OutOfReach { var: test.var })
}
