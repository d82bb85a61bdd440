//! Chooses how to answer each question.
//!
//! It starts with the cheapest search, and spends on invariants, symmetry and tables only in
//! proportion to the work already done. Work is counted in rules tried, never by the clock, so the
//! same input always takes the same course.

mod contenders;
mod contest;
mod explore;

pub use explore::explore;

use crate::answer::Found;
use crate::layers::Aim;
use crate::space::Space;
use crate::{
    Budget, Counts, Engine, Limit, Machine, Solution, Stop, Verdict, invariants, note, reference,
};
use contenders::Turn;
use fewest_model::{Fault, Model, Proof};

/// Goal positions that a search from the goal may start from.
const MAX_GOALS: usize = 4096;

/// One cheapest solution.
pub fn solve(model: &Model, budget: &Budget) -> Result<Verdict<Solution>, Fault> {
    if is_for_reference(budget) {
        return reference::solve(model, budget);
    }
    Ok(shortest(model, Aim::Path, budget)?.map(Found::into_solution))
}

/// How many cheapest solutions there are.
pub fn count(model: &Model, budget: &Budget) -> Result<Verdict<Counts>, Fault> {
    if is_for_reference(budget) {
        return reference::count(model, budget);
    }
    Ok(shortest(model, Aim::Count, budget)?.map(Found::into_counts))
}

fn is_for_reference(budget: &Budget) -> bool {
    let asked = budget.engine == Engine::Reference;
    if asked {
        budget.host.explain(note!(
            "reference: a plain search on the interpreter, as asked",
            "reference：按要求用解释器做最朴素的搜索",
        ));
    }
    asked
}

fn explain_passed_over(budget: &Budget) {
    let name = budget.engine.name();
    budget.host.explain(note!(
        "{name} does not apply to this puzzle and question",
        "{name} 不适用于这个谜题或这个问题",
    ));
}

/// The work that a plain search gets before anything is derived: about what deriving costs.
fn first_allowance(machine: &Machine, budget: &Budget) -> u64 {
    if budget.engine == Engine::Auto && !budget.eager {
        100_000 + 100 * machine.rules.len() as u64
    } else {
        0
    }
}

/// About what the reversed machine and the search for symmetries take.
fn study_bytes(machine: &Machine) -> usize {
    2 * machine.bytes()
}

fn shortest(model: &Model, aim: Aim, budget: &Budget) -> Result<Verdict<Found>, Fault> {
    let machine = Machine::from_start(model);
    let _booked = match budget.reserve(machine.bytes()) {
        Ok(booked) => booked,
        Err(limit) => return Stop::verdict(limit.into(), 0),
    };
    let plain = Space::plain(&machine);
    let allowance = first_allowance(&machine, budget);
    let lower_bound = match contest::single(&plain, aim, allowance, budget)? {
        // An argument from the rules says more than "every position was tried".
        (Turn::Decided(Verdict::Unsolvable(proof)), _) => {
            return Ok(Verdict::Unsolvable(disprove(&machine).unwrap_or(proof)));
        }
        (Turn::Decided(verdict), _) => {
            budget.host.explain(note!(
                "forward: a plain search from the start ended before anything else was worth deriving",
                "forward：从起点出发的简单搜索很快就结束了，无需其他推导",
            ));
            return Ok(verdict);
        }
        (_, lower_bound) => lower_bound,
    };
    if let Some(proof) = disprove(&machine) {
        budget.host.explain(note!(
            "an invariant of the moves tells the start from every goal, so no search is needed",
            "走法的不变量把起点和所有目标区分开了，无需搜索",
        ));
        return Ok(Verdict::Unsolvable(proof));
    }
    let Ok(_studying) = budget.reserve(study_bytes(&machine)) else {
        return contest::run(&plain, aim, lower_bound, budget);
    };
    let space = Space::studied(
        &machine,
        if budget.engine == Engine::Forward {
            0
        } else {
            MAX_GOALS
        },
    );
    let Ok(_fold_booked) = budget.reserve(space.fold.bytes()) else {
        return Stop::verdict(Limit::Memory.into(), lower_bound);
    };
    explain_symmetry(&space.fold, budget);
    match contest::run(&space, aim, lower_bound, budget) {
        // The fault may lie in an image that play never reaches.
        Err(_) if !space.fold.is_trivial() => contest::run(&plain, aim, lower_bound, budget),
        verdict => verdict,
    }
}

/// Why no goal can be reached, if the rules alone show it.
fn disprove(machine: &Machine) -> Option<Proof> {
    let out_of_reach = |goal: &fewest_model::Condition| {
        let mut tests = goal.tests().iter();
        tests
            .find(|test| {
                test.values
                    .intersection(&machine.possible(test.var))
                    .is_empty()
            })
            .map(|test| test.var)
    };
    let vars: Option<Vec<_>> = machine.model().goals.iter().map(out_of_reach).collect();
    match vars.as_deref() {
        Some(&[var]) => Some(Proof::OutOfReach { var }),
        _ => invariants::disprove(machine.model()),
    }
}

fn explain_symmetry(fold: &crate::Fold, budget: &Budget) {
    if !fold.is_trivial() {
        let order = fold.order();
        budget.host.explain(note!(
            "symmetry: the rules have {order} symmetries, so one position stands for each class",
            "对称性：规则有 {order} 个对称变换，每一类局面只存一个",
        ));
    }
}
