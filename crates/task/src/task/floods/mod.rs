//! Tasks in which every move floods a region, and every goal has one region left.

mod graph;
mod growth;
mod nodes;
#[cfg(test)]
mod tests;

pub use graph::RegionGraph;
pub use growth::Growth;

use super::Machine;
use fewest_model::{Comparison, Condition, Expr, Grid, Move, Op, Survey, ValueSet};
use std::sync::Arc;

/// The view of such a task. Regions then only merge, and one step floods just one of them.
/// Conditions, other variables and `never` may still forbid moves, and a goal may ask for more.
pub struct Floods<'a> {
    pub grid: &'a Arc<Grid>,
    /// What a cell that is not empty may hold.
    pub names: ValueSet,
    /// Whether nothing of that sort is there, and every step costs 1.
    pub is_plain: bool,
}

impl<'a> Floods<'a> {
    pub fn new(machine: &'a Machine) -> Option<Self> {
        let model = machine.model();
        let grid = model.grid.as_ref()?;
        let only_floods = |rule: &Move| {
            rule.fill.as_ref().is_some_and(|it| it.value != 0)
                && rule.stages.is_empty()
                && !rule.free
        };
        let names = machine
            .possible(0)
            .intersection(&ValueSet::range(1..model.domains[0]));
        let wants_one = |goal: &Condition| goal.when().iter().any(|it| is_one_region(it, &names));
        let applies = !model.moves.is_empty()
            && model.moves.iter().all(only_floods)
            && !model.has_runs()
            && !machine.rules_can_fail()
            && model.goals.iter().all(wants_one);
        let is_bare = |rule: &Move| {
            let is_free = rule
                .fill
                .as_ref()
                .is_some_and(|it| !it.is_first && it.least <= 1);
            is_free
                && *rule
                    == Move {
                        fill: rule.fill.clone(),
                        ..Move::default()
                    }
        };
        let asks_no_more = |goal: &Condition| goal.tests().is_empty() && goal.when().len() == 1;
        applies.then(|| Self {
            grid,
            names,
            is_plain: model.moves.iter().all(is_bare)
                && model.domains.len() == grid.cells()
                && model.never.is_empty()
                && model.goals.iter().any(asks_no_more),
        })
    }
}

/// Whether `expr` holds just where a board that is not empty, and has no values but `names`, is one region.
fn is_one_region(expr: &Expr, names: &ValueSet) -> bool {
    let counts_all = |side: &Expr| match side.op() {
        Op::Regions(_, survey, cells) => {
            matches!(&**survey, Survey::Count(values) if values.intersection(names) == *names)
                && (0..)
                    .zip(cells)
                    .all(|(var, cell)| *cell.op() == Op::Var(var))
        }
        _ => false,
    };
    let Op::Compare(comparison, [a, b]) = expr.op() else {
        return false;
    };
    match (comparison, a.as_const(), b.as_const()) {
        (Comparison::Eq | Comparison::Le, _, Some(1)) | (Comparison::Lt, _, Some(2)) => {
            counts_all(a)
        }
        (Comparison::Eq, Some(1), _) => counts_all(b),
        _ => false,
    }
}
