//! Which hidden layer to uncover next, and how, by guessing at all of them (determinisation).
//!
//! Until a layer is uncovered, the moves do not depend on what is hidden. Each way to uncover one is
//! a *plan*. Plans come from a breadth-first search, and from the solutions of the guesses. The plan
//! that has failed the fewest guesses so far is tried on the next, until one has met them all.

mod guess;

use crate::Halt;
use fastrand::Rng;
use fewest_model::{Hidden, Model, MoveId, Operation, Position, Stacks, Value};
use fewest_task::resources::budget::Budget;
use fewest_task::store::{BudgetedVec, KeySet};
use fewest_task::{Machine, any_holds, is_ruled_out};
use guess::{Guess, disorder, filled};

const GUESSES: usize = 256;
/// So many of them offer the beginning of their solution as a plan.
const PLANNING_GUESSES: usize = 24;
/// The breadth-first search pauses after this many positions, and so many of its plans are kept:
/// half of them the shortest, and half the tidiest.
const NEAR_POSITIONS: usize = 1000;
const NEAR_PLANS: usize = 24;
/// The positions that are expanded under all guesses together, about.
const MOST_WORK: usize = 100_000;

/// What can be done about hidden layers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uncovering {
    /// The last of these moves uncovers a layer. Of so many guesses, so many were solved after it.
    Plan {
        moves: Vec<MoveId>,
        guesses: usize,
        solvable: usize,
    },
    /// No layer can be uncovered, and whatever they are, no goal can be reached.
    Lost,
    /// No layer can be uncovered, and whether a goal can be reached depends on what they are.
    Undecided,
}

struct Plan {
    moves: Vec<MoveId>,
    /// The position before the last move, which may take hidden layers along.
    before: Position,
    /// The key of the position after it, if it takes none.
    end: Vec<u64>,
    /// Plans that do equally well go by this, the least first.
    rank: (usize, usize, usize),
    tried: usize,
    failed: usize,
}

/// The positions that are reached without uncovering anything.
struct Known<'a> {
    model: &'a Model,
    stacks: &'a Stacks,
    hidden: &'a Hidden,
    machine: Machine,
    keys: KeySet,
    parents: BudgetedVec<u32>,
    /// How many of `keys` have been looked at.
    visited: usize,
}

/// The start must have hidden layers, none of them on top.
///
/// # Errors
/// If an expression fails, or a limit comes before any plan is known.
pub fn uncover(model: &Model, budget: &Budget) -> Result<Uncovering, Halt> {
    let Some(Operation::Stacks(
        stacks @ Stacks {
            hidden: Some(hidden),
            ..
        },
    )) = &model.operation
    else {
        return Ok(Uncovering::Undecided);
    };
    let mut known = Known::new(model, stacks, hidden, budget)?;
    let mut plans = known.more_plans(budget)?;
    let mut lost = 0;
    match try_guesses(&known, &mut plans, &mut lost, budget) {
        Err(Halt::Limit(_)) if !plans.is_empty() => {}
        result => result?,
    }
    while plans.is_empty() && known.visited < known.keys.len() {
        plans = known.more_plans(budget)?;
    }
    // Where the work ran out, a plan that has met few guesses has shown little.
    let chance = |plan: &Plan| 1_000_000 * (plan.tried - plan.failed + 1) / (plan.tried + 2);
    let best = plans.into_iter().rev().max_by_key(chance);
    Ok(match best {
        Some(plan) => Uncovering::Plan {
            guesses: plan.tried + lost,
            solvable: plan.tried - plan.failed,
            moves: plan.moves,
        },
        None if known.may_hold_goal(budget)? => Uncovering::Undecided,
        None => Uncovering::Lost,
    })
}

/// Adds the plans that solutions begin with, and scores all. `lost` counts the guesses that are not
/// solved from the start, and so tell no plan from another.
fn try_guesses(
    known: &Known,
    plans: &mut Vec<Plan>,
    lost: &mut usize,
    budget: &Budget,
) -> Result<(), Halt> {
    let (model, Hidden { value, bags }) = (known.model, known.hidden);
    let machine = |bag: &Vec<Value>| {
        let start = filled(&model.start, *value, bag);
        Machine::from_start(
            &Model {
                start,
                ..model.clone()
            },
            budget,
        )
    };
    let machines = bags.iter().map(machine).collect::<Result<Vec<_>, _>>()?;
    let (mut guesses, mut random, mut work) = (Vec::new(), Rng::with_seed(0), 0);
    for (bag, machine) in bags.iter().zip(&machines).cycle().take(GUESSES) {
        if work > MOST_WORK / 3 {
            break;
        }
        let mut layers = bag.clone();
        random.shuffle(&mut layers);
        let mut guess = Guess::new(machine, *value, layers, budget)?;
        let start = guess.fill(&model.start);
        if !guess.solves(&start, &mut work, budget)? {
            *lost += 1;
            continue;
        }
        if guesses.len() < PLANNING_GUESSES
            && let Some(plan) = known.plan(&start, guess.solution(&start))?
            && plans.iter().all(|old| old.end != plan.end)
        {
            plans.push(plan);
        }
        guesses.push(guess);
    }
    plans.sort_by_key(|plan| plan.rank);
    while let Some(plan) = plans.iter_mut().min_by_key(|plan| plan.failed)
        && let Some(guess) = guesses.get_mut(plan.tried)
        && work < MOST_WORK
    {
        let after = model.after(&guess.fill(&plan.before), plan.moves[plan.moves.len() - 1]);
        plan.failed += usize::from(!guess.solves(&after, &mut work, budget)?);
        plan.tried += 1;
    }
    Ok(())
}

impl<'a> Known<'a> {
    fn new(
        model: &'a Model,
        stacks: &'a Stacks,
        hidden: &'a Hidden,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let machine = Machine::from_start(model, budget)?;
        let mut keys = KeySet::new(machine.words(), budget)?;
        keys.insert_all(machine.start(), &mut Vec::new())?;
        Ok(Self {
            model,
            stacks,
            hidden,
            machine,
            keys,
            parents: BudgetedVec::filled(1, 0, budget)?,
            visited: 0,
        })
    }

    fn position(&self, number: usize) -> Position {
        self.machine.unpack(self.keys.key(number))
    }

    /// Searches on for a while, and gives the best of the plans that it meets.
    fn more_plans(&mut self, budget: &Budget) -> Result<Vec<Plan>, Halt> {
        let (mut expander, mut numbers) = (self.machine.expander(budget), Vec::new());
        let (until, mut uncovering) = (self.visited + NEAR_POSITIONS, Vec::new());
        while self.visited < until.min(self.keys.len()) {
            budget.check()?;
            let here = self.visited;
            self.visited += 1;
            if self.stacks.uncovered(&self.position(here)).is_some() {
                uncovering.push(here);
                continue;
            }
            numbers.clear();
            let successors = expander.successors(self.keys.key(here))?;
            self.keys.insert_all(successors.keys(), &mut numbers)?;
            while self.parents.len() < self.keys.len() {
                self.parents.push(here as u32)?;
            }
        }
        let shortest = uncovering.len().min(NEAR_PLANS / 2);
        uncovering[shortest..].sort_by_cached_key(|&end| self.untidiness(self.keys.key(end)));
        let plan = |end: usize| {
            let earlier =
                |&number: &usize| Some(self.parents[number] as usize).filter(|&it| it > 0);
            let path = Vec::from_iter(std::iter::successors(Some(end), earlier));
            let path = path.into_iter().rev().map(|number| self.position(number));
            self.plan(&self.model.start, path).transpose()
        };
        uncovering
            .into_iter()
            .take(NEAR_PLANS)
            .filter_map(plan)
            .collect()
    }

    /// Empty stacks count most, since they can take whatever appears.
    fn untidiness(&self, key: &[u64]) -> (usize, usize) {
        let (runs, used) = disorder(&self.machine, key);
        (used, runs)
    }

    /// The moves along `path` up to the first that uncovers a layer. In `start` and `path` the hidden
    /// layers may be guessed, and interchangeable stacks in any order.
    fn plan(
        &self,
        start: &[Value],
        path: impl Iterator<Item = Position>,
    ) -> Result<Option<Plan>, Halt> {
        let (model, mut moves) = (self.model, Vec::new());
        let interpreter = fewest_model::Interpreter::new(model, Default::default());
        let (mut here, mut before) = (start.to_vec(), model.start.clone());
        for next in path {
            let Some(step) = interpreter.step_to(&here, &next)? else {
                break;
            };
            moves.extend(&step.moves);
            let after = model.after(&before, step.moves[0]);
            if self.stacks.uncovered(&after).is_some() {
                let end = self.machine.pack(&after);
                let (used, runs) = self.untidiness(&end);
                return Ok(Some(Plan {
                    rank: (used, runs, moves.len()),
                    moves,
                    before,
                    end,
                    tried: 0,
                    failed: 0,
                }));
            }
            (here, before) = (step.to, after);
        }
        Ok(None)
    }

    /// False only if none of its positions is a goal, whatever the hidden layers are.
    fn may_hold_goal(&self, budget: &Budget) -> Result<bool, Halt> {
        let goal = any_holds(&self.model.domains, &self.model.goals);
        for number in 0..self.keys.len() {
            budget.check()?;
            let shown = |value| (value != self.hidden.value).then_some(value);
            let known = Vec::from_iter(self.position(number).into_iter().map(shown));
            if !is_ruled_out(&goal, &known) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
